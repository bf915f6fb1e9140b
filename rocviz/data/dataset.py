"""A table to train on: built in, simulated or uploaded."""

from dataclasses import dataclass

import pandas as pd

from rocviz.core.arrays import Bools


@dataclass(frozen=True, eq=False)
class Dataset:
    """Complete rows of features, each column float64 or categorical, and their labels."""

    name: str
    features: pd.DataFrame
    labels: Bools

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def prior(self) -> float:
        return float(self.labels.mean())
