import numpy as np
import pytest
from sklearn.metrics import precision_recall_curve

import rocviz

ROWS = np.arange(200)
RISK = ROWS * 37 % 101 / 100
LABELS = ROWS * 53 % 97 / 97 < RISK**2
SCORES = {"risk": RISK, "coarse": np.round((ROWS * 29 % 41 / 40 + RISK) / 2, 1)}
THRESHOLDS = [0.01, 0.1, 0.25, 0.5, 0.7, 0.9]
# What dcurves 1.1.7 gives for these rows: dca(..., thresholds=THRESHOLDS, prevalence=prior).
DCURVES = {
    (None, "risk"): [0.3435353535, 0.2833333333, 0.21, 0.125, 0.06, -0.04],
    (None, "coarse"): [0.3436868687, 0.2805555556, 0.1783333333, 0.01, -0.075, -0.005],
    (0.05, "risk"): [0.04055167, -0.04084249, -0.14802198, -0.23269231, -0.2221978, -0.18373626],
    (0.05, "coarse"): [0.04077312, -0.05149573, -0.19430403, -0.38758242, -0.33379121, -0.06005495],
}


@pytest.mark.parametrize(("prior", "model"), DCURVES)
def test_net_benefit_agrees_with_dcurves(prior, model):
    curves = rocviz.select(LABELS, SCORES, prior=prior).curves(THRESHOLDS)
    own = curves[curves.model == model]
    assert own.net_benefit.tolist() == pytest.approx(DCURVES[prior, model], abs=1e-8)


def test_every_threshold_agrees_with_scikit_learn_and_holds_the_pick():
    decision = rocviz.select(LABELS, SCORES, cost_fn=3)
    curves = decision.curves()

    for model, own in curves.groupby("model"):
        precision, recall, thresholds = precision_recall_curve(LABELS, SCORES[model])
        assert own.threshold.tolist() == thresholds[::-1].tolist()
        assert own.ppv.to_numpy() == pytest.approx(precision[-2::-1])
        assert own.tpr.to_numpy() == pytest.approx(recall[-2::-1])
    assert curves.expected_cost.min() == pytest.approx(decision.pick.expected_cost)


def test_scores_that_are_no_probabilities_have_no_net_benefit():
    decision = rocviz.select(LABELS, {"wide": 3 * RISK, "low": 1 - RISK}, lower_is_positive=["low"])
    curves = decision.curves([0.3]).set_index("model")

    assert curves.net_benefit.isna().all()
    assert curves.operator["low"] == "<="
    assert curves.tpr["low"] == np.mean(1 - RISK[LABELS] <= 0.3)
    with pytest.raises(rocviz.InputError, match="not all numbers"):
        decision.curves(["high"])
