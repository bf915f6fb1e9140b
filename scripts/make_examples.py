"""Write the simulated example files in assets/examples: `python scripts/make_examples.py`."""

import numpy as np
import pandas as pd
from scipy.special import expit

from rocviz.paths import ASSETS


def scores(rng, rows):
    """Three models whose curves cross, so that the best one depends on the conditions."""
    label = (rng.random(rows) < 0.25).astype(int)
    difficulty = rng.normal(size=rows)
    table = {"id": np.arange(1001, 1001 + rows), "label": label}
    for model, shift, spread in (
        ("logistic", 1.5, 1),
        ("forest", 2.1, 1.9),
        ("boosting", 1.3, 0.6),
    ):
        noise = 0.6 * difficulty + 0.8 * rng.normal(size=rows)
        table[model] = expit(np.where(label, shift + spread * noise, noise) - 1.8).round(4)
    return pd.DataFrame(table)


def long_scores(rng, rows):
    wide = scores(rng, rows).rename(columns={"label": "y_true"})
    wide["fold"] = np.arange(rows) % 5 + 1
    long = wide.melt(["id", "fold", "y_true"], var_name="model", value_name="y_score")
    return long[["model", "fold", "id", "y_true", "y_score"]]


def classifiers():
    return pd.DataFrame(
        [
            ("strict rule", 70, 16, 130, 784),
            ("checklist", 104, 120, 96, 680),
            ("expert", 146, 104, 54, 696),
            ("screening test", 184, 336, 16, 464),
            ("broad rule", 188, 560, 12, 240),
        ],
        columns=["name", "tp", "fp", "fn", "tn"],
    )


def features(rng, rows):
    months = rng.integers(1, 73, rows)
    bill = rng.normal(65, 20, rows).clip(15).round(2)
    calls = rng.poisson(1.5, rows)
    contract = rng.choice(["monthly", "one year", "two years"], rows, p=[0.5, 0.3, 0.2])
    odds = (
        -1.6 - 0.045 * months + 0.025 * (bill - 65) + 0.55 * calls + 1.5 * (contract == "monthly")
    )
    return pd.DataFrame(
        {
            "customer_id": [f"C{number:04}" for number in range(1, rows + 1)],
            "months": months,
            "monthly_bill": bill,
            "support_calls": calls,
            "contract": contract,
            "region": rng.choice(["north", "south", "east", "west"], rows),
            "churned": np.where(rng.random(rows) < expit(odds), "yes", "no"),
        }
    )


def amounts(rng, rows):
    """Payments, a tenth of them fraud, with amounts from a few to many thousands."""
    table = scores(rng, rows).rename(columns={"label": "fraud"})
    table["amount"] = rng.lognormal(3.5, 1.6, rows).round(2)
    return table[(table["fraud"] == 0) | (rng.random(rows) < 1 / 3)]


def main():
    rng = np.random.default_rng(0)
    wide = scores(rng, 1200)
    wide.insert(1, "split", np.where(np.arange(len(wide)) < 600, "validation", "test"))
    tables = {
        "scores": wide,
        "scores-long": long_scores(rng, 400),
        "classifiers": classifiers(),
        "features": features(rng, 1000),
        "amounts": amounts(rng, 2400),
    }
    for name, table in tables.items():
        table.to_csv(ASSETS / "examples" / f"{name}.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
