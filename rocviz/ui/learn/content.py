"""The lessons as their script reads them: one at a time, or all in a saved page."""

import json
from collections.abc import Mapping

from rocviz.live.glossary import glossary
from rocviz.live.rules import Json
from rocviz.report.pages import saved_page
from rocviz.ui.learn.lessons import LESSONS
from rocviz.ui.learn.lessons.controls import Seed
from rocviz.ui.learn.lessons.example import Example
from rocviz.ui.state.cache import remembered
from rocviz.ui.state.typed import in_link


def lesson_content(number: int, example: Example, seed: int = 0) -> str:
    """A lesson as JSON, worked out once for all visitors."""

    def build() -> str:
        return json.dumps(_content(number, example, seed), separators=(",", ":"))

    return remembered(LESSONS[number], (example, seed), build)


def lessons_page(example: Example, first: int, values: Mapping[int, Json]) -> str:
    """All the lessons in one HTML file, which opens at `first`. Each starts at its `values`."""
    lessons = [_saved(number, example, values.get(number, {})) for number in LESSONS]
    saved = {"lesson": first, "lessons": lessons}
    title = "Seven lessons on ROC analysis"
    return saved_page("learn", saved, title=title, holds=_holds(example), glossary=glossary())


def _content(number: int, example: Example, seed: int) -> Json:
    lesson = LESSONS[number]
    content = {
        "number": number,
        "name": lesson.name,
        "titles": [each.text["title"] for each in LESSONS.values()],
        "controls": [control.describe() for control in lesson.controls(example)],
        "classifiers": example.table and in_link(example.table),
        "holds": _holds(example),
    }
    return {**content, **lesson.text, **lesson.facts(example, seed)}


def _saved(number: int, example: Example, chosen: Json) -> Json:
    controls = LESSONS[number].controls(example)
    values = {control.name: control.default for control in controls} | chosen
    count = next((control.saved for control in controls if isinstance(control, Seed)), 1)
    seeds = (int(values.get("seed", 0)) + draw for draw in range(count))
    first, *others = (_content(number, example, seed) for seed in seeds)
    changes = [{key: part for key, part in other.items() if part != first[key]} for other in others]
    return {"content": first, "values": values, "draws": [{}, *changes]}


def _holds(example: Example) -> str:
    data = "the typed classifiers' names and rates" if example.table else "made-up data only"
    return f"It holds all seven lessons with their answers, and {data}."
