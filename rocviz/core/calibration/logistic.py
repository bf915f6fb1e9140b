"""Many small logistic regressions at once, each with a normal prior."""

import numpy as np

from rocviz.core.arrays import Floats

_CLOSE_ENOUGH = 1e-3
"""Newton's method stops when it expects to gain less than this, in nats."""


def log_loss(logits: Floats, positives: Floats, rows: Floats) -> Floats:
    """The negative log-likelihood of `positives` out of `rows`, summed along the last axis."""
    softplus = np.maximum(logits, 0) + np.log1p(np.exp(-abs(logits)))
    loss: Floats = (rows * softplus - positives * logits).sum(axis=-1)
    return loss


def chance(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def fit_logistic(
    design: Floats, positives: Floats, rows: Floats, mean: Floats, precision: Floats
) -> tuple[Floats, Floats]:
    """Each fit's most probable coefficients, and its loss with the prior's penalty added.

    `design` is (fits, coefficients, points), `positives` and `rows` are (fits, points), and the
    prior's `mean` and `precision` are (fits, coefficients). The search starts at the mean.
    """

    def assess(coefficients: Floats) -> tuple[Floats, Floats]:
        logits = (coefficients[:, None] @ design)[:, 0]
        penalty = 0.5 * (precision * (coefficients - mean) ** 2).sum(axis=1)
        return logits, log_loss(logits, positives, rows) + penalty

    ridge = precision[:, None] * np.eye(mean.shape[1])
    across = design.transpose(0, 2, 1)
    fitted = mean
    logits, loss = assess(fitted)
    for _ in range(40):
        chances = chance(logits)
        expected = rows * chances
        gradient = design @ (positives - expected)[..., None]
        gradient -= (precision * (fitted - mean))[..., None]
        hessian = (design * (expected * (1 - chances))[:, None]) @ across + ridge
        step = np.linalg.solve(hessian, gradient)
        if (step * gradient).sum(axis=1).max() < 2 * _CLOSE_ENOUGH:
            break
        for _ in range(40):
            logits, new_loss = assess(fitted + step[..., 0])
            overshot = new_loss > loss + _CLOSE_ENOUGH
            if not overshot.any():
                break
            step[overshot] /= 4
        fitted, loss = fitted + step[..., 0], new_loss
    return fitted, loss
