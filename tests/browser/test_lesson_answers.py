"""Each lesson's answer at every setting of its controls, against counting in whole numbers."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from rocviz.ui.learn.content import lessons_page
from rocviz.ui.learn.lessons import LESSONS, example, hull, oracle, scores
from tests import confusion
from tests.browser import driver

TABLES = {
    "made up": None,
    # A twin, a point on an edge, an edge of slope 1, and points on the upright side and flat top.
    "awkward": "name,fpr,tpr\nA,0,0.2\nB,0,0.4\nC,0.1,0.7\nD,0.1,0.7\nE,0.2,0.8\nF,0.4,1\n"
    "G,0.6,1\nH,0.5,0.3",
    "weak": "name,fpr,tpr\nA,0.45,0.6",
}
ASK_EVERYWHERE = """async ([number, name, grid, worded]) => {
  const { ask } = await import(`rocviz/lessons/${name}.js`);
  const question = await import("rocviz/lessons/question.js");
  const { content } = (await import("rocviz/offline/host.js")).saved.lessons[number - 1];
  const answers = [];
  (function walk(values, [axis, ...rest]) {
    const onwards = (stop) => walk(Object.assign(values, { [axis[0]]: stop }), rest);
    if (axis) return axis[1].forEach(onwards);
    const asked = ask(content, values);
    const words = worded ? question.worded(content.phrases, asked)[1] : "";
    answers.push(`${asked.correct}|${words}`);
  })({}, grid);
  return answers.join("\\n");
}"""


class Course:
    """A saved page of lessons, and its rules as (name, false alarms, catches) in 100 of each."""

    def __init__(self, page, table):
        self.page = page
        self.example = example.typed(table) if table else example.made_up()
        if table:
            rows = [line.split(",") for line in table.splitlines()[1:]]
            own = [(name, round(100 * float(x)), round(100 * float(y))) for name, x, y in rows]
        else:
            sample = self.example.space.sample
            own = [
                (model, sum(values[100:] >= cut), sum(values[:100] >= cut))
                for model, values in sample.scores.items()
                for cut in np.unique(values)[:0:-1]
            ]
        self.rules = [(None, 0, 0), *own, (None, 100, 100)]
        self.points = np.array([rule[1:] for rule in self.rules])
        self.corners = np.array(corners_of(self.points))

    def stops(self, number, name):
        control = next(c for c in LESSONS[number].controls(self.example) if c.name == name)
        return list(getattr(control, "options", None) or control.stops)

    def answers(self, number, *names, worded=True, **narrowed):
        """The right options, and the answer's words, at each setting of the named controls."""
        grid = [[name, narrowed.get(name) or self.stops(number, name)] for name in names]
        text = self.page.evaluate(ASK_EVERYWHERE, [number, LESSONS[number].name, grid, worded])
        assert not any(gap in text for gap in ("undefined", "NaN", "null", "{"))
        if not worded:
            return text.replace("|", "").split("\n")
        settings = product(*(stops for _, stops in grid))
        return dict(zip(settings, (line.split("|") for line in text.split("\n")), strict=True))


def corners_of(points):
    """The two ends, and the points that are the only cheapest one at some slope."""
    unique = sorted(set(map(tuple, points.tolist())))
    slopes = np.geomspace(1e-3, 1e3, 2000)[:, None]
    winners = (np.array(unique)[:, 1] - slopes * np.array(unique)[:, 0]).argmax(axis=1)
    return sorted({unique[0], unique[-1], *(unique[place] for place in winners)})


def costs_of(points, percent, fn=1, fp=1):
    return percent * fn * (100 - points[:, 1]) + (100 - percent) * fp * points[:, 0]


def numbers_of_least(losses, slack=0):
    return ",".join(str(1 + place) for place in np.flatnonzero(losses <= min(losses) + slack))


@pytest.fixture(scope="module", params=TABLES)
def course(request, browser, tmp_path_factory):
    course = Course(driver.new_page(browser), TABLES[request.param])
    saved = tmp_path_factory.mktemp("lessons") / "lessons.html"
    saved.write_text(lessons_page(course.example, 1, {}), encoding="utf-8")
    course.page.goto(saved.as_uri())
    yield course
    course.page.context.close()


def test_the_next_case_decides_the_move(course):
    sample = scores.cases(9)
    for (threshold,), (correct, _) in course.answers(1, "threshold").items():
        spared = sample.labels[sample.scores["model"] < threshold]
        assert correct == (("up" if spared[-1] else "right") if len(spared) else "nowhere")


def test_the_cheapest_models_in_each_environment(course):
    for (name,), (correct, words) in course.answers(2, "environment").items():
        stated = hull.ENVIRONMENTS[name]
        costs = costs_of(course.points, 100 * stated.prior, stated.cost_fn, stated.cost_fp)
        winners = {course.rules[place][0] for place in np.flatnonzero(costs == costs.min())}
        assert correct == ",".join(sorted(winners - {None}))
        assert f"a cost of {costs.min() / 10_000:.3g} a case" in words


def test_the_last_corners_that_a_line_touches(course):
    whole = course.example.table is None  # typed points add nothing to 820,000 settings but time
    tenths = np.arange(10, 101, 1 if whole else 5)
    grid = np.meshgrid(np.arange(1, 100), tenths, tenths, indexing="ij")
    costs = costs_of(course.corners, *(axis.reshape(-1, 1) for axis in grid))
    sets = (costs == costs.min(axis=1, keepdims=True)) @ 2 ** np.arange(costs.shape[1])
    bits = np.arange(costs.shape[1])
    named = {each: numbers_of_least(-(each >> bits & 1)) for each in np.unique(sets).tolist()}
    narrowed = {} if whole else dict.fromkeys(("fn", "fp"), (tenths / 10).tolist())
    answers = course.answers(3, "prior", "fn", "fp", worded=False, **narrowed)
    assert np.array_equal(answers, [named[each] for each in sets.tolist()])

    for (prior, fn, _), (correct, words) in course.answers(3, "prior", "fn", "fp", fp=[1]).items():
        assert (" tie, " in words) == ("," in correct)
        least = costs_of(course.points, 100 * prior, fn).min() / 10_000
        assert float(words.split("cost of ")[1].split()[0]) == pytest.approx(least, rel=0.006)


def test_the_best_corners_once_positives_are_rarer(course):
    corners, known = (course.corners / 100).tolist(), {}

    def best(metric, prior, fn):
        sign, fn = (1, fn) if metric in ("expected", "normalized") else (-1, 1)
        if (metric, prior, fn) not in known:
            values = [confusion.metric(metric, prior, fn, 1, *corner) for corner in corners]
            losses = np.array([np.inf if value is None else sign * value for value in values])
            known[metric, prior, fn] = numbers_of_least(losses, slack=1e-12)
        return known[metric, prior, fn]

    narrowed = {"fn": [1, 2, 2.5, 5, 10]} if course.example.table else {}
    answers = course.answers(4, "metric", "prior", "fn", **narrowed)
    for (metric, prior, fn), (correct, words) in answers.items():
        assert correct == best(metric, prior / (prior + 5 * (1 - prior)), fn)
        if "," not in correct:
            assert words.startswith("Still") == (correct in best(metric, prior, fn).split(","))
        assert not (correct == "1" and "to a stricter corner" in words)


def test_the_priors_at_which_a_rule_is_the_cheapest(course):
    points = course.points.astype(object)
    crossings = {
        Fraction(100 * (b[0] - a[0]), b[0] - a[0] + b[1] - a[1])
        for a, b in product(points, repeat=2)
        if b[0] > a[0] and b[1] >= a[1]
    }
    percents = sorted(crossings | {0, 50, 100})
    costs = np.array([costs_of(points, percent) for percent in percents])
    for (number,), (correct, words) in course.answers(5, "rule").items():
        wins = costs[:, int(number) - 1] == costs.min(axis=1)
        won = [percent for percent, win in zip(percents, wins, strict=True) if win]
        assert ("under the hull" in words) == (not won)
        expected = [] if len(won) > 1 else ["never"]
        if len(won) > 1 or (won and 0 < won[0] < 100):
            inside = won[0] < 50 < won[-1] or won == [50]
            expected.append("around" if inside else "below" if won[-1] <= 50 else "above")
        assert correct.split(",") == expected


def test_the_corners_that_risk_least(course):
    for ends, (correct, words) in course.answers(6, "low", "high").items():
        low, high = sorted(round(100 * end) for end in ends)
        percents = np.arange(low, high + 1)[:, None]
        least = costs_of(course.points, percents).min(axis=1, keepdims=True)
        worst = (costs_of(course.corners, percents) - least).max(axis=0)
        assert correct == numbers_of_least(worst)
        assert (" tie." in words) == ("," in correct)
        assert ("At worst" in words) == (worst.min() > 0)


@pytest.mark.parametrize("course", ["made up"], indirect=True)
def test_how_often_the_pick_is_the_oracles(course):
    test = oracle.population().sample
    ordered = {
        model: (np.sort(values[~test.labels]), np.sort(values[test.labels]))
        for model, values in test.scores.items()
    }

    def mistakes_on_test(rule):
        if rule.model is None:
            return len(test) // 2
        cleared, missed = (side.searchsorted(rule.threshold) for side in ordered[rule.model])
        return len(test) // 2 - cleared + missed

    for (size,), (correct, words) in course.answers(7, "size").items():
        hits = 0
        for draw in range(oracle.DRAWS):
            space = oracle.validation(0, size, draw)
            rules, sample = space.hull.rules, space.sample
            wrong = [np.sum(rule.flags(sample.scores, size) != sample.labels) for rule in rules]
            on_test = [mistakes_on_test(rule) for rule in rules]
            hits += on_test[np.argmin(wrong)] == min(on_test)
        assert words.startswith(f"In {hits} of 20.")
        assert correct == ("seldom" if hits < 7 else "sometimes" if hits < 14 else "mostly")
