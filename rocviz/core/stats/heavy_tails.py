"""The error of a mean that a few cases may outweigh."""

import math

from rocviz.core.arrays import Floats
from rocviz.core.stats.binomial import Interval, Z


def heavy_error(deviations: Floats, least: float = 0.0, z: float = Z) -> Interval:
    """How far the true mean may lie below and above, from each unit's part in its error.

    A sample of heavy-tailed values usually lacks the largest, so each side allows for one more case
    like its most extreme one, as Fay and Feuer (1997) do. Upwards that is at `least` this much.
    """
    unseen = -float(deviations.min()), max(float(deviations.max()), least)
    down, up = (one + z * math.sqrt(deviations @ deviations + one**2) for one in unseen)
    return down, up
