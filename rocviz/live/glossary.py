"""The terms of `assets/glossary.md`, so that each is defined once."""

from functools import cache

from rocviz.paths import ASSETS


@cache
def glossary() -> dict[str, str]:
    """Each term with its definition, in plain text."""
    sections = (ASSETS / "glossary.md").read_text(encoding="utf-8").split("\n## ")[1:]
    parts = (section.partition("\n") for section in sections)
    return {term: " ".join(definition.split()) for term, _, definition in parts}


def define(term: str) -> str:
    """A definition, by its term in any case, or by the anchor of its heading."""
    return {_anchor(name): text for name, text in glossary().items()}[_anchor(term)]


def _anchor(term: str) -> str:
    return term.casefold().replace("'", "").replace(" ", "-")
