"""Saved pages: a live view in one HTML file, which needs no Python and no network."""

from collections.abc import Mapping
from datetime import date

from rocviz.live.rules import Json
from rocviz.report.rendering import render


def saved_page(
    scene: str, saved: Json, *, title: str, holds: str, glossary: Mapping[str, str] | None = None
) -> str:
    """`saved` is what `assets/live/offline/SCENE.js` reads, and `holds` says what that reveals."""
    today = date.today().isoformat()
    fields = {"title": title, "holds": holds, "glossary": glossary, "today": today}
    return render("page.html", scene=scene, saved=saved, **fields)


def what_explore_holds(content: Json) -> str:
    """What a file with this scene reveals of the data."""
    if not any("thresholds" in model for model in content["models"]):
        return "It holds the classifiers' names and rates, and no rows."
    return (
        "It holds no rows, ids or features. It reveals the models' names, the size of each class, "
        "and how many of each class score above each of a few hundred thresholds. With few rows, "
        "that comes close to listing the scores of each class."
    )
