import numpy as np
import pytest

import rocviz

RNG = np.random.default_rng(0)
LABELS = RNG.random(300) < 0.3
SCORES = {name: RNG.normal(LABELS) for name in "ab"}


def test_a_given_rule_is_judged_as_it_is_and_not_corrected(tmp_path):
    decision = rocviz.select(LABELS, SCORES, rule=("b", 0.25), prior=0.1)

    assert decision.predict(SCORES).tolist() == (SCORES["b"] >= 0.25).tolist()
    assert decision.forecast.tpr == np.mean(SCORES["b"][LABELS] >= 0.25)
    assert decision.forecast.basis == "measured"
    assert "given, not chosen" in decision.to_text(details=True)
    decision.save(tmp_path / "rule.json")
    assert rocviz.load(tmp_path / "rule.json").pick.rule == decision.pick.rule


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rule": ("c", 0.5)}, "not among the models"),
        ({"rule": "a"}, "Give its threshold too"),
        ({"rule": ("a", 0.5), "max_fpr": 0.1}, "nothing for a selector, limits or ranges"),
    ],
)
def test_a_rule_that_cannot_be_used_is_refused(options, message):
    with pytest.raises(rocviz.InputError, match=message):
        rocviz.select(LABELS, SCORES, **options)
