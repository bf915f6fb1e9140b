"""Saved pages: a live view in one HTML file, which needs no Python and no network."""

import json
from collections.abc import Mapping
from datetime import date

from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.live.rules import Json


def saved_page(
    scene: str, saved: Json, *, title: str, holds: str, glossary: Mapping[str, str] | None = None
) -> str:
    """`saved` is what `assets/live/offline/SCENE.js` reads, and `holds` says what that reveals."""
    from rocviz.report.rendering import render  # the first plot must not wait for Jinja

    today = date.today().isoformat()
    fields = {"title": title, "holds": holds, "glossary": glossary, "today": today}
    return render("page.html", scene=scene, saved=saved, **fields)


def explore_page(scene: str, values: Mapping[str, object], *, title: str, holds: str) -> str:
    """`scene` is from `explore_scene`. What the dashboard offers around it stays behind."""
    saved = {"content": json.loads(scene) | {"page": {}}, "values": dict(values)}
    return saved_page("explore", saved, title=title, holds=holds)


def what_explore_holds(space: RocSpace | None) -> str:
    """What a file with the live view of this data reveals of it."""
    if not isinstance(space, ScoreSpace):
        return (
            "It holds no rows. It reveals the data's name, and its rules' names, rates and counts."
        )
    return (
        "It holds no rows. It reveals the names of the data and its models, and how many cases of "
        "each class pass each of a few hundred thresholds. With few rows, that shows about where "
        "each score lies, and its class, but not whose it is."
    )
