"""The report's first page against the library's forecast, and the size of the whole."""

import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import rocviz
from rocviz.cli.main import main
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.decision.making import decide
from rocviz.decision.options import request_from
from rocviz.paths import ASSETS
from rocviz.report.manager import Vocabulary

RNG = np.random.default_rng(1)
LABELS = RNG.random(1500) < 0.25
SCORES = {name: gap * LABELS + RNG.normal(size=1500) for name, gap in (("new", 2), ("old", 1))}
FRAUD = {"prior": 0.02, "cost_fn": 120, "cost_fp": 4, "volume": 300_000, "current": ("old", 1.0)}


def part(decision, name, **words):
    return BeautifulSoup(decision.to_html(**words), "html.parser").find(id=name)


def numbers(text):
    return [float(n.replace(",", "")) for n in re.findall(r"\d[\d,]*(?:\.\d+)?", text)]


def figures(section):
    """Each card's value, and the ends of its range."""
    cards = section.select(".card")
    return [numbers(" ".join(each.text for each in card.select("b, small"))) for card in cards]


def test_a_manager_reads_the_forecast_in_their_own_words():
    decision = rocviz.select(LABELS, SCORES, **FRAUD)
    page = part(decision, "summary", title="Cards", currency="$", positive_name="fraud")
    forecast = decision.forecast
    tpr, fpr, flags, cost = (
        np.array([getattr(forecast, name), *forecast.intervals[name]])
        for name in ("tpr", "fpr", "flag_rate", "expected_cost")
    )
    assert forecast.tpr != decision.pick.tpr
    counts = [300_000 * flags, 6000 * tpr, 6000 * (1 - tpr[[0, 2, 1]]), 294_000 * fpr]
    assert figures(page.find(id="volume")) == pytest.approx(np.array(counts), abs=0.5)
    today, _, own = figures(page.find(id="saving"))
    saving = forecast.savings["current"]
    assert today == pytest.approx([saving.value, *saving.interval], abs=0.5)
    assert own == pytest.approx(300_000 * cost, abs=0.5)
    assert page.h1.text == "Cards" and "positive" not in page.text
    assert f"${round(saving.value):,} saved against today's rule, old ≥ 1" in page.text

    band = decision.robustness.band
    prior, ratio, _ = (numbers(item.text) for item in page.find(id="again").select("li"))
    assert prior == pytest.approx([*(100 * end for end in band.prior), 2], rel=0.05)
    assert ratio == pytest.approx([*band.cost_ratio, 30], rel=0.05)


def test_a_loss_is_called_one_and_no_change_is_no_saving():
    free = rocviz.select(LABELS, SCORES, **FRAUD)
    today = {"current": ("new", free.pick.threshold)}
    assert "nothing changes" in part(free.under(**today), "saving").text
    dearer = free.under(**today, min_sensitivity=0.98)
    card = part(dearer, "saving").select_one(".card")
    assert card.span.text.startswith("more than today's rule") and "breaks a limit" in card.text
    assert numbers(card.b.text) == pytest.approx([-dearer.forecast.saving("current")], abs=0.5)


@pytest.mark.parametrize("limit", [{"min_sensitivity": 0.8}, {"min_ppv": 0.3}])
def test_without_costs_the_first_page_speaks_of_none(limit):
    page = part(rocviz.select(LABELS, SCORES, prior=0.1, **limit), "summary", currency="$")
    assert not re.search(r"cost|sav|cheap|\$", page.text)
    assert ("moves away from 10%" in page.text) == ("min_ppv" in limit)


def test_costs_for_each_case_get_their_boundary_and_no_sliders(tmp_path):
    amounts = np.random.default_rng(2).lognormal(4, 1.5, 1500).round(2)
    space = ScoreSpace(Sample(LABELS, SCORES, costs={"amount": amounts}))
    options = {"prior": 0.02, "cost_fn": "amount", "cost_fp": 4, "cost_tp": 4}
    decision = decide(space, request_from(options, space.prior))
    assert decision.pick.kind == "expected-saving"
    decision.save(tmp_path / "decision.json")
    for each in (decision, rocviz.load(tmp_path / "decision.json")):
        page = part(each, "summary", currency="$", positive_name="fraud")
        assert "the chance of fraud times" in page.text and "a catch $4" in page.text
        drawn = page.find_next(id="boundary")
        assert drawn.select("path")[0]["d"].count(",") > 50 and not drawn.select("circle")
        assert page.find_next(id="live") is None
        assert "<iframe" not in each._repr_html_() and "this line" in each._repr_html_()


def test_the_command_reports_on_amounts_against_the_best_single_threshold(tmp_path):
    costs = ["--cost-fn", "amount", "--cost-fp", "4", "--cost-tp", "4"]
    report, record = tmp_path / "report.html", tmp_path / "decision.json"
    exports = ["--export", str(report), "--export", str(record)]
    assert main(["select", str(ASSETS / "examples" / "amounts.csv"), *costs, *exports]) == 0
    page = BeautifulSoup(report.read_text(encoding="utf-8"), "html.parser")
    saving = rocviz.load(record).forecast.saving("threshold")
    assert f"{saving:,.0f} saved against the best single threshold" in page.find(id="saving").text
    assert "times as much as a false positive" not in page.text


def test_a_loaded_decision_has_the_same_first_page(tmp_path):
    decision = rocviz.select(LABELS, SCORES, **FRAUD, max_flag_rate=0.05)
    decision.save(tmp_path / "decision.json")
    assert part(rocviz.load(tmp_path / "decision.json"), "summary") == part(decision, "summary")


@pytest.mark.parametrize(
    ("unit", "written"),
    [(None, "−1,200"), ("€", "−€1,200"), ("R$", "−R$1,200"), ("EUR", "−1,200 EUR")],
)
def test_a_symbol_goes_before_an_amount_and_a_name_after_it(unit, written):
    assert Vocabulary(currency=unit).money(-1200) == written


def test_an_amount_has_both_digits_of_its_cents():
    assert Vocabulary(currency="$").money(27.8) == "$27.80"


def test_a_rule_that_is_far_from_the_best_says_so_at_once():
    decision = rocviz.select(LABELS, SCORES, prior=0.2, cost_fn=3, rule=("old", 2.0))
    first = part(decision, "again").li.text
    assert first.startswith("Now") and f"new ≥ {decision.picks['rocch'].threshold}" in first


def test_the_command_words_the_report(tmp_path, capsys):
    pd.DataFrame({"label": LABELS} | SCORES).to_csv(file := tmp_path / "scores.csv", index=False)
    words = [
        "select",
        str(file),
        "--title",
        "Cards",
        "--currency",
        "EUR",
        "--positive-name",
        "fraud",
    ]
    main([*words, "--export", str(report := tmp_path / "report.html")])
    text = report.read_text(encoding="utf-8")
    assert "<h1>Cards</h1>" in text and "1 EUR" in text and "fraud cases caught" in text
    assert main(words) == 2
    assert "Add --export report.html" in capsys.readouterr().err


def test_a_report_of_classifiers_that_are_all_on_the_hull_stays_small():
    rates = np.linspace(0, 1, 4002)[1:-1]
    table = {f"classifier {place}": (fpr, fpr**0.3) for place, fpr in enumerate(rates)}
    assert len(rocviz.select(classifiers=table, prior=0.3).to_html().encode()) < 1_000_000


@pytest.mark.parametrize("models", [30, 300])
def test_a_report_of_many_models_is_under_a_megabyte_and_holds_no_score(models):
    rng = np.random.default_rng(models)
    scores = {f"model {k}": LABELS + rng.normal(size=1500) for k in range(models)}
    decision = rocviz.select(LABELS, scores, cost_fn=2, min_sensitivity=0.5, test=(LABELS, scores))
    report = decision.to_html()
    assert len(report.encode()) < 1_000_000
    written = set(map(float, re.findall(r"-?\d\.\d{6,}", report)))
    assert not written & set(np.concatenate(list(scores.values())).tolist())
