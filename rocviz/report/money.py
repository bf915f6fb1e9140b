"""Costs for each case, in words that a manager can follow."""

import numpy as np

from rocviz.core.case_costs import CaseCosts, Cost
from rocviz.core.numbers import exact, percent, significant
from rocviz.core.phrases import listed, ppv_phrase, tpr_phrase
from rocviz.core.rules.saving import SavingRule
from rocviz.record.record import Record


def by_saving_sentence(rule: SavingRule, record: Record) -> str:
    tpr, ppv = tpr_phrase(record.forecast), ppv_phrase(rule, record.forecast)
    return (
        f"{'Use' if rule.model else 'Blend'} {listed(rule.models)}, and flag when {_test(rule)}"
        f"{_examples(rule, record.data.example_costs)}. On new cases it catches {tpr} of "
        f"positives{money_caught(record)}, and {ppv} of its flags are right."
    )


def sentence_at_any_scale(record: Record) -> list[str]:
    """The answer around its PPV, in words that hold for all conditions with the same slope."""
    text, rule = record.sentence, record.pick.rule
    if isinstance(rule, SavingRule):
        text = text.replace(f"when {_test(rule)}", "by expected saving")
    before, found, after = text.rpartition(f"and {ppv_phrase(rule, record.forecast)} of ")
    return [f"{before}and ", f" of {after}"] if found else [text]


def gain_and_loss(costs: CaseCosts) -> tuple[str, str]:
    return (
        _difference(costs.cost_fn, costs.cost_tp, costs.gain_scale),
        _difference(costs.cost_fp, costs.cost_tn, costs.loss_scale),
    )


def money_caught(record: Record) -> str:
    money = record.forecast.money
    if money is None or not 0 < money.caught < 1:
        return ""
    return f", with about {percent(money.caught)} of the money at stake"


def cost_words(cost: Cost) -> str:
    return f"its {cost}" if isinstance(cost, str) else significant(cost, 6)


def _test(rule: SavingRule) -> str:
    costs = rule.costs
    if not any(isinstance(cost, str) for cost in (costs.cost_fp, costs.cost_tp, costs.cost_tn)):
        # With one column, p * gain - (1 - p) * loss is p * (the column + extra) - loss.
        zero = {costs.columns[0]: 0.0}
        extra, bar = costs.gain(zero) + costs.loss(zero), costs.loss(zero) + rule.cutoff
        extra, bar, amount = extra / costs.gain_scale, bar / costs.gain_scale, str(costs.cost_fn)
        digits = 6 if costs.gain_scale == 1 else 4
        if extra:
            amount = f"({amount} {'+' if extra > 0 else '-'} {significant(abs(extra), digits)})"
        return f"the chance of a positive times {amount} passes {significant(bar, digits)}"
    gain, loss = gain_and_loss(costs)
    lead = f"{'by over' if rule.cutoff > 0 else 'or trails it by under'} {exact(abs(rule.cutoff))}"
    return (
        f"the chance of a positive times the gain ({gain}) passes the chance of a negative times "
        f"the loss ({loss}){f' {lead}' * bool(rule.cutoff)}"
    )


def _difference(wrong: Cost, right: Cost, scale: float) -> str:
    if not (isinstance(wrong, str) or isinstance(right, str)):
        return significant(scale * (wrong - right), 6)
    parts = [cost if isinstance(cost, str) else significant(cost, 6) for cost in (wrong, right)]
    text = parts[0] if right == 0 else " less ".join(parts)
    return text if scale == 1 else f"{text}, times {significant(scale, 4)}"


def _examples(rule: SavingRule, values: tuple[float, ...]) -> str:
    if not values:
        return ""
    scores = [significant(score, 3) for score in rule.score_at(np.array(values)).tolist()]
    places = [f"where {rule.costs.columns[0]} is {significant(value, 6)}" for value in values]
    if rule.costs.columns[1:]:
        places = [f"at a gain of {significant(value, 6)} times the loss" for value in values]
    side = "from" if rule.rises else "up to"
    first = f": {side} a {'score' if rule.model else 'total'} of {scores[0]} {places[0]}"
    return first + (f", and {side} {scores[1]} {places[1]}" if values[1:] else "")
