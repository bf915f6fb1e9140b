import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.known_truth import World, cost_coverage
from rocviz.core.conditions import Conditions
from rocviz.core.errors import InputError
from rocviz.core.methods.selectors import SELECTORS, CornerSelector
from rocviz.core.resampling.bootstrap import Choice, bootstrap, percentile_interval
from rocviz.core.resampling.resamples import Strata
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from tests import brute_force

CORNERS = {name: s for name, s in SELECTORS.items() if isinstance(s, CornerSelector)}
AT = Conditions(0.3, 2)


@settings(max_examples=60)
@given(st.booleans().flatmap(brute_force.labelled_scores), st.booleans(), st.sampled_from([1, 3]))
def test_sorting_once_picks_what_each_resample_s_own_hull_picks(data, lower, cost_fn):
    sample = Sample(*data, frozenset("a" * lower))
    at = Conditions(0.5, cost_fn)
    replays = bootstrap(ScoreSpace(sample), CORNERS, at, "expected", replicates=4, seed=3)
    for k, resample in enumerate(Strata(sample).resamples(4, seed=3)):
        for name, selector in CORNERS.items():
            assert replays[name].picks[k] == Choice.of(selector.fit(resample.space, at))


@pytest.mark.parametrize("weighted", [False, True])
def test_costs_are_counted_on_the_rows_left_out(weighted):
    space = World(20, 30, weighted=weighted).space(np.random.default_rng(0))
    replays = bootstrap(space, SELECTORS, AT, "normalized", replicates=3, seed=1)
    strata = Strata(space.sample)
    sample = strata.sample
    for k, resample in enumerate(strata.resamples(3, seed=1)):
        assert sample.labels[resample.rows].sum() == 20 and len(resample.rows) == 50
        out = sorted(set(range(50)) - set(resample.rows))
        for name, selector in SELECTORS.items():
            flags = selector.fit(resample.space, AT, "normalized").flags(sample.scores, 50)
            weights = sample.weights[out] if weighted else None
            fpr, tpr = brute_force.rates(flags[out], sample.labels[out], weights)
            assert replays[name].costs[k] == pytest.approx(2 * (1 - tpr) + fpr)


def test_the_seed_fixes_the_resamples_whichever_selectors_run():
    space = World(20, 30).space(np.random.default_rng(0))
    alone, together, other = (
        bootstrap(space, methods, AT, "expected", replicates=10, seed=seed)["rocch"].picks
        for methods, seed in (({"rocch": SELECTORS["rocch"]}, 1), (SELECTORS, 1), (CORNERS, 2))
    )
    assert alone == together != other


def test_perfect_separation_does_not_prove_a_cost_of_nothing():
    labels = np.arange(40) < 20
    space = ScoreSpace(Sample(labels, {"a": labels * 1.0}))
    replays = bootstrap(space, CORNERS, Conditions(0.5), "expected", replicates=50)["rocch"]
    unseen = 1 - 0.025 ** (1 / 20)
    assert replays.cost == 0
    assert replays.interval == pytest.approx((0, unseen / 2**0.5), rel=1e-3)


def test_a_single_positive_is_never_left_out():
    space = World(1, 30).space(np.random.default_rng(0))
    replays = bootstrap(space, CORNERS, AT, "expected", replicates=10)["rocch"]
    assert (replays.cost, replays.interval) == (None, None)


def test_percentiles_round_outwards():
    assert percentile_interval(np.arange(1.0, 1000)) == (25, 975)
    assert percentile_interval(np.array([2, np.nan, 1, 3])) == (1, 3)


@pytest.mark.parametrize(
    "options", [{"replicates": n} for n in (0, -5, 2.5, 10**9)] + [{"seed": -1}]
)
def test_impossible_settings_are_refused(options):
    space = World(5, 5).space(np.random.default_rng(0))
    with pytest.raises(InputError, match="whole number"):
        bootstrap(space, CORNERS, AT, "expected", **({"replicates": 10} | options))


@pytest.mark.parametrize("world", [World(41, 72), World(30, 60, (3.5, 3.2))], ids=str)
def test_the_interval_covers_the_true_cost(world):
    assert cost_coverage(world, ["rocch"], trials=60, replicates=80)[0] >= 0.95
