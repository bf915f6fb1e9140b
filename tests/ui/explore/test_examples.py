"""Each chosen example's story is true."""

from rocviz.core.conditions import Conditions
from rocviz.core.methods.picks import all_picks
from rocviz.core.methods.selectors import SELECTORS, CornerSelector
from rocviz.ui.explore import scene
from rocviz.ui.learn.lessons import LESSONS
from rocviz.ui.sidebar.opening import EXAMPLE_SEED, EXAMPLES
from rocviz.ui.sidebar.trained import opening_source


def picks_in(name):
    source, example = opening_source(EXAMPLE_SEED), EXAMPLES[name]
    return all_picks(source.validation, Conditions(example.prior, example.fn), test=source.test)


def test_selectors_blind_to_the_prior_pay_more_in_screening():
    picks = picks_in("screening")
    for blind in ("norm-cost-min", "accuracy-max", "f1-max"):
        assert picks[blind].test.expected_cost > 1.2 * picks["rocch"].test.expected_cost


def test_costly_misses_bring_another_model_and_a_low_threshold():
    pick = picks_in("costly")["rocch"]
    assert pick.model != picks_in("screening")["rocch"].model
    assert pick.threshold < 0.3


def test_the_pick_for_a_rare_disease_loses_to_flagging_nobody():
    assert picks_in("rare")["rocch"].test.expected_cost > EXAMPLES["rare"].prior


def test_the_hull_selectors_agree_at_the_datas_own_prior():
    picks = picks_in("even")
    assert round(opening_source(EXAMPLE_SEED).prior, 2) == EXAMPLES["even"].prior
    assert len({picks[n].rule for n, s in SELECTORS.items() if isinstance(s, CornerSelector)}) == 1


def test_terms_link_to_their_own_lessons():
    assert {LESSONS[number].name: number for number in scene.LESSONS.values()} == scene.LESSONS
