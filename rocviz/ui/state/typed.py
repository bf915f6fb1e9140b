"""A typed table of classifiers, as it travels in a link: its CSV, with ";" for line breaks."""

from rocviz.ui.state.settings import Setting

STARTER = "name,fpr,tpr\nA,0.1,0.5\nB,0.3,0.8\nC,0.6,0.9"
LONGEST = 2000
"""Characters. Proxies and mail programs cut longer links."""


def in_link(table: str) -> str:
    """A table on one line. One whose cells are parted by semicolons keeps its line breaks."""
    lines = [line.strip() for line in table.splitlines() if line.strip()]
    return ("\n" if ";" in table else ";").join(lines)


def table_of(value: str) -> str:
    """The table that `in_link` was given."""
    return value if "\n" in value else value.replace(";", "\n")


def _checked(value: str) -> str:
    if not 0 < len(value) <= LONGEST:
        raise ValueError(value)
    return value


CLASSIFIERS: Setting[str | None] = Setting("classifiers", None, _checked)
