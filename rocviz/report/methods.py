"""What a decision assumes, and a paragraph on its methods for a paper or an audit."""

from collections.abc import Iterator

from rocviz.core.methods.given import GIVEN
from rocviz.core.methods.limited import LIMITS
from rocviz.core.methods.minimax import MINIMAX
from rocviz.core.methods.selectors import DEFAULT_SELECTOR
from rocviz.core.numbers import percent, significant
from rocviz.core.performance import Performance
from rocviz.core.phrases import listed, rule_label
from rocviz.core.rules.blend import BlendRule
from rocviz.core.rules.constant import ConstantRule
from rocviz.core.rules.saving import SavingRule
from rocviz.record.record import Record
from rocviz.report.layout import share_span
from rocviz.report.wording import basis_sentence, conditions_sentence, limits_phrase, ranges_phrase

_SELECTORS = {
    DEFAULT_SELECTOR: (
        "for the lowest expected cost, by the ROC convex hull method (Provost and Fawcett, 2001)"
    ),
    "calibrated": (
        "by calibrating each model (a sigmoid, moved towards the isotonic fit where that is "
        "clearly better) and cutting the best one where a flag pays"
    ),
    "blend": (
        "by calibrating each model (a sigmoid, moved towards the isotonic fit where that is "
        "clearly better), stacking them by penalised logistic regression, and cutting where a "
        "flag pays"
    ),
}
_MOST_NAMED = 30


def assumptions(record: Record) -> list[str]:
    return [
        conditions_sentence(record),
        "Each class's scores will be distributed in use as they are in the validation data; only "
        "the share of positives may differ.",
        "PPV, NPV and the flag rate are computed at that share, and not from the data's counts.",
        basis_sentence(record),
    ]


def methods(record: Record) -> str:
    """It names every method that was used."""
    parts = (_comparison, _choice, _guarantee, _results, _extras)
    return " ".join(sentence for part in parts for sentence in part(record))


def _comparison(record: Record) -> Iterator[str]:
    data, at = record.data, record.conditions
    named = listed(data.models[:_MOST_NAMED])
    if others := len(data.models[_MOST_NAMED:]):
        named = f"{', '.join(data.models[:_MOST_NAMED])} and {others:,} more"
    rivals = f"The classifiers {named} were compared"
    if data.rows_used and (counts := record.statistics.evidence):
        rivals = (
            f"All thresholds of {named} were compared on {data.rows_used:,} "
            f"{'weighted ' * data.weighted}validation cases ({counts.positives.rows:,} positive"
            + (f"; in {data.clusters:,} clusters" if data.clusters else "")
            + (f"; {data.rows_dropped:,} incomplete excluded)" if data.rows_dropped else ")")
        )
    yield f"{rivals} in ROC space, with rocviz {record.version or '0.1.0'}."
    if data.refitted:
        yield (
            "Their scores came from cross-validation, and the models were then refitted on all "
            "those cases. A forecast without test data allows for what the refit gains."
        )
    costs = (
        f", and a false negative to cost {significant(at.cost_ratio, 4)} times as much as a "
        "false positive"
    )
    if at.per_case:
        costs = ", and each case to have its own costs"
    yield (
        f"The prevalence was taken to be {percent(at.prior, 4)}"
        f"{' (assumed)' * record.request.prior_assumed}{costs * (record.request.aim == 'cost')}."
    )


def _choice(record: Record) -> Iterator[str]:
    request, pick = record.request, record.pick
    aim = "lowest expected cost" if request.aim == "cost" else f"highest {request.aim}"
    criterion = _SELECTORS | {
        MINIMAX: f"for the least worst-case regret in expected cost for {ranges_phrase(record)}",
        LIMITS: f"for the {aim}",
        GIVEN: "by the user, and no correction was made for that choice",
    }
    criterion |= {
        "threshold": (
            "for the lowest expected cost under each case's own costs, and was forecast to "
            "cost no more than a rule by expected saving"
        ),
        "expected-saving": (
            "to flag by expected saving (Bayes minimum risk), from calibrated probabilities at "
            "that prevalence and each case's own costs"
        ),
    }
    subject = f", subject to {limits_phrase(record)}" if request.limits else ""
    chosen = rule_label(pick.rule) + (
        f", of {listed(pick.rule.models)}" if pick.rule.models[1:] else ""
    )
    how = criterion.get(pick.selector, f"by the {pick.selector} selector")
    yield f"The rule ({chosen}) was chosen {how}{subject}."


def _guarantee(record: Record) -> Iterator[str]:
    if record.guarantee and record.guarantee.guaranteed:
        unseen = ", on 5-fold cross-fitted totals" * isinstance(
            record.pick.rule, BlendRule | SavingRule
        )
        yield (
            f"The limits were required to hold with {percent(record.request.confidence or 0, 4)} "
            "confidence, by one-sided Clopper-Pearson bounds with a Bonferroni correction for the "
            f"models and the limits{unseen}."
        )
    elif record.guarantee:
        yield "The limits were judged on the validation data as measured, with no guarantee."


def _results(record: Record) -> Iterator[str]:
    pick, forecast = record.pick, record.forecast

    def rates(point: Performance) -> str:
        sensitivity, specificity = percent(point.tpr, 3), percent(1 - point.fpr, 3)
        return f"a sensitivity of {sensitivity} and a specificity of {specificity}"

    yield f"It had {rates(pick)} on the validation data."
    if pick.test:
        yield f"On separate test data it had {rates(pick.test)}."
    if isinstance(pick.rule, ConstantRule):
        return
    if forecast.basis == "corrected":
        yield (
            "Corrected for the choice of model and threshold by Harrell's optimism bootstrap, "
            f"scaled up for its known bias, it is forecast to have {rates(forecast)}."
        )
    if bounds := forecast.bounds:
        sizes = ", on Korn and Graubard's effective sample sizes," * bool(
            record.data.weighted or record.data.clusters
        )
        yield (
            f"Clopper-Pearson 95% intervals around the last of these{sizes} were "
            f"{share_span(bounds.tpr)} for sensitivity and "
            f"{share_span((1 - bounds.fpr[1], 1 - bounds.fpr[0]))} for specificity. Those of "
            "derived measures combine the two by the method of variance estimates recovery."
        )
    if forecast.money:
        yield (
            "The cost's interval is a normal one that allows for one more extreme case (Fay "
            "and Feuer, 1997)."
        )


def _extras(record: Record) -> Iterator[str]:
    statistics, clustered = record.statistics, bool(record.data.clusters)
    if statistics.comparison:
        robust = ", with variances summed over clusters (Obuchowski, 1997)" * clustered
        yield f"AUCs were compared by DeLong's method with Holm's adjustment{robust}."
    if report := statistics.bootstrap:
        yield (
            f"The whole selection was repeated on {report.replicates:,} stratified bootstrap "
            f"resamples{' of clusters' * clustered} (seed {report.seed}), and costed out of bag."
        )
    if estimate := statistics.prior_estimate:
        yield (
            f"The prevalence among {estimate.rows:,} unlabelled cases was estimated by "
            "Saerens' EM, "
            "with Fieller's interval."
        )
