"""Metrics as the textbooks define them on a confusion matrix. Shares no code with rocviz."""

from math import sqrt


def metric(name, prior, cost_fn, cost_fp, fpr, tpr, cases=1000):
    """The metric's value, or None where it divides by zero."""
    positives, negatives = prior * cases, (1 - prior) * cases
    tp, fp = tpr * positives, fpr * negatives
    fn, tn = positives - tp, negatives - fp
    formulas = {
        "accuracy": lambda: (tp + tn) / cases,
        "expected": lambda: (fn * cost_fn + fp * cost_fp) / cases,
        "normalized": lambda: fn / (tp + fn) * cost_fn + fp / (fp + tn) * cost_fp,
        "precision": lambda: tp / (tp + fp),
        "f1": lambda: 2 * tp / (2 * tp + fp + fn),
        "youden": lambda: tp / (tp + fn) + tn / (tn + fp) - 1,
        "mcc": lambda: (tp * tn - fp * fn) / sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)),
    }
    try:
        return formulas[name]()
    except ZeroDivisionError:
        return None


def best_place(name, prior, cost_fn, cost_fp, points):
    """The first of the (fpr, tpr) points with the best value."""
    sign = 1 if name in ("expected", "normalized") else -1
    values = [metric(name, prior, cost_fn, cost_fp, *point) for point in points]
    losses = [float("inf") if value is None else round(sign * value, 11) for value in values]
    return losses.index(min(losses))
