"""The beta distribution's quantiles. Loading SciPy for them takes as long as checking a file."""

import math
from statistics import NormalDist

_LARGE = 300
"""With both shapes this large, the expansion alone is right to about eight digits."""
_PRECISION, _MOST_STEPS = 1e-13, 10_000


def beta_quantile(a: float, b: float, tail: float) -> float:
    """The value that has `tail`, which is below a half, of Beta(a, b) below it."""
    z = NormalDist().inv_cdf(tail)
    if min(a, b) >= _LARGE:
        return 1 / (1 + math.exp(-_log_odds(a, b, z)))
    scale = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    # The log of the distribution function is concave in the log-odds, so Newton's method converges.
    log_odds = math.log(a / b) + z * math.sqrt(1 / a + 1 / b)
    for _ in range(_MOST_STEPS):
        soft = math.log1p(math.exp(-abs(log_odds)))
        log_x, log_rest = min(log_odds, 0) - soft, min(-log_odds, 0) - soft
        below_over_density = _fraction(a, b, math.exp(log_x)) / a
        log_below = scale + a * log_x + b * log_rest + math.log(below_over_density)
        step = (log_below - math.log(tail)) * below_over_density
        log_odds -= step
        if abs(step) < 1e-5:
            break
    return math.exp(min(log_odds, 0)) / (1 + math.exp(-abs(log_odds)))


def _log_odds(a: float, b: float, z: float) -> float:
    """Cornish and Fisher's expansion. The cumulants of the log-odds are polygamma functions."""
    mean, variance, *higher = (_polygamma(k, a) - (-1) ** k * _polygamma(k, b) for k in range(5))
    g1, g2, g3 = (value / variance ** (k / 2) for k, value in enumerate(higher, 3))
    h2, h3, h4 = z * z - 1, z**3 - 3 * z, z**4 - 6 * z * z + 3
    first = g1 * h2 / 6
    second = g2 * h3 / 24 - g1**2 * (2 * h3 + z) / 36
    third = g3 * h4 / 120 - g1 * g2 * (h4 + h2) / 24 + g1**3 * (12 * h4 + 19 * h2) / 324
    return float(mean + math.sqrt(variance) * (z + first + second + third))


def _polygamma(order: int, x: float) -> float:
    """For a large `x`."""
    if not order:
        return math.log(x) - 1 / (2 * x) - 1 / (12 * x * x)
    series = 1 + order / (2 * x) + order * (order + 1) / (12 * x * x)
    return (1 if order % 2 else -1) * math.factorial(order - 1) / x**order * series


def _fraction(a: float, b: float, x: float) -> float:
    """The incomplete beta function's continued fraction (DLMF 8.17.22), by Lentz's method."""
    value, above, below = 1.0, 1.0, 0.0
    for n in range(1, _MOST_STEPS):
        m = n // 2
        term = (-(a + m) * (a + b + m) if n % 2 else m * (b - m)) * x / ((a + n - 1) * (a + n))
        below, above = 1 / (1 + term * below or 1e-300), 1 + term / above or 1e-300
        value *= above * below
        if abs(above * below - 1) < _PRECISION:
            break
    return 1 / value
