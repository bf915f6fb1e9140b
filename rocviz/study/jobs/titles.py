"""Words that tell runs apart in a list."""

from collections.abc import Sequence
from typing import Any

from rocviz.study.jobs.store import Run

_NOUNS = {"costs_fn": "FN costs", "datasets": "sets", "estimators": "own models"}
_MOST_VALUES = 4


def titles_of(runs: Sequence[Run[Any]]) -> list[str]:
    """Each run's description. Runs that share one also say how they differ."""
    descriptions, facts = list(map(_described, runs)), list(map(_facts, runs))
    titles = []
    for run, description, own in zip(runs, descriptions, facts, strict=True):
        alike = [other for other, d in zip(facts, descriptions, strict=True) if d == description]
        differences = [
            _difference(name, value, values)
            for name, value in own.items()
            for values in [[other.get(name, value) for other in alike]]
            if values.count(value) < len(values) and not run.precomputed
        ]
        titles.append("; ".join([description, *differences]))
    return titles


def _described(run: Run[Any]) -> str:
    description, name = run.manifest.description, run.manifest.upload_title
    if name is None:
        return description
    if description.startswith("your table"):
        return name + description.removeprefix("your table")
    return f"{name} among {description}"


def _facts(run: Run[Any]) -> dict[str, Any]:
    """All that makes a run the one it is. Of digests, the start is enough to tell two apart."""
    manifest = run.manifest
    facts: dict[str, Any] = manifest.settings | {"contents": manifest.upload_digest}
    facts |= {name: facts[name][:6] for name in ("code", "contents") if facts.get(name)}
    if not run.precomputed:
        facts |= {name: value for name, value in manifest.versions.items() if name != "rocviz"}
    return facts


def _difference(name: str, value: Any, values: Sequence[Any]) -> str:
    noun = _NOUNS.get(name, name.replace("_", " "))
    if not isinstance(value, list):
        return f"{noun} {value}"
    if len(value) <= _MOST_VALUES:
        return f"{noun} {_listed(value)}"
    lacking = [item for other in values for item in other if item not in value]
    unshared = [item for item in value if any(item not in other for other in values)]
    if lacking and (not unshared or len(set(lacking)) < len(unshared)):
        return f"{noun} without {_listed(list(dict.fromkeys(lacking)))}"
    more = ", …" * (len(unshared) > _MOST_VALUES)
    return f"{noun} with {_listed(unshared[:_MOST_VALUES] or value)}{more}"


def _listed(items: Sequence[Any]) -> str:
    return ", ".join(f"{item:g}" if isinstance(item, float) else item for item in items) or "none"
