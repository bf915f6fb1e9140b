"""Every kind of rule, by its name in a record."""

from rocviz.core.rules.base import Data, Rule, damaged
from rocviz.core.rules.blend import BlendRule
from rocviz.core.rules.classifier import ClassifierRule
from rocviz.core.rules.constant import FlagEverybody, FlagNobody
from rocviz.core.rules.saving import SavingRule
from rocviz.core.rules.threshold import ThresholdRule

KINDS: dict[str, type[Rule]] = {
    rule.kind: rule
    for rule in (ThresholdRule, FlagNobody, FlagEverybody, ClassifierRule, BlendRule, SavingRule)
}


def rule_from_dict(data: Data) -> Rule:
    if (kind := str(data.get("kind"))) not in KINDS:
        raise damaged("kind", f"one of {', '.join(KINDS)}")
    return KINDS[kind].from_dict(data)
