"""What a lesson is made of, and its words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt

from rocviz.core.lazy import lazy
from rocviz.live.glossary import define
from rocviz.live.rules import Json
from rocviz.paths import ASSETS
from rocviz.ui.learn.lessons.controls import Control
from rocviz.ui.learn.lessons.example import Example

_TERM_LINK = re.compile(r"\.\./glossary\.md#([\w-]+)")
_MARKDOWN = MarkdownIt("commonmark", {"html": False})


@dataclass(frozen=True, eq=False)
class Lesson:
    """One idea. `facts(example, seed)` is all that its picture needs to follow any drag."""

    name: str
    controls: Callable[[Example], Sequence[Control]]
    facts: Callable[[Example, int], Json]

    @lazy
    def text(self) -> Json:
        """`assets/lessons/NAME.md`, cut at its headings.

        The opening and "Try this" become HTML. The other sections are `phrases` in plain text,
        whose {fields} the picture fills in. `terms` defines what the links point at.
        """
        source = (ASSETS / "lessons" / f"{self.name}.md").read_text(encoding="utf-8")
        (title, _, opening), *rest = (part.partition("\n") for part in source.split("\n## "))
        sections = {heading: body for heading, _, body in rest}
        return {
            "title": title.removeprefix("# "),
            "opening": _MARKDOWN.render(opening),
            "exercises": _MARKDOWN.render(sections.pop("Try this")),
            "phrases": {heading: " ".join(body.split()) for heading, body in sections.items()},
            "terms": {link[0]: define(link[1]) for link in _TERM_LINK.finditer(source)},
        }
