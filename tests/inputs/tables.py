"""Small tables for the reader's tests."""

from rocviz.inputs.reading import read_table
from rocviz.inputs.roles.roles import Choices, Roles
from rocviz.inputs.roles.scores import understand_scores

LABELS = [1, 0, 1, 0, 0, 1, 0, 0]
FOREST = [0.91, 0.35, 0.62, 0.1, 0.55, 0.48, 0.2, 0.351]
SVM = [1.25, -0.4, 0.3, -1.125, 1.125, 2.5, -2.0, 0.0]


def text_of(columns, separator=",", ending="\n"):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(separator.join(map(str, row)) + ending for row in rows)


CLEAN = text_of({"label": LABELS, "forest": FOREST, "svm": SVM})


def table_of(content, **options):
    if isinstance(content, dict):
        content = text_of(content)
    return read_table(content.encode() if isinstance(content, str) else content, "t.csv", **options)


def roles_of(content, **choices):
    return Roles(table_of(content), Choices(**choices))


def understood(content, test=None, **choices):
    return understand_scores(roles_of(content, **choices), None if test is None else table_of(test))


def contents(space):
    """A space's labels and scores as plain lists."""
    sample = space.sample
    return sample.labels.astype(int).tolist(), {k: v.tolist() for k, v in sample.scores.items()}
