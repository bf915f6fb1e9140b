"""A decision, or a check, as plain text."""

import re
from collections.abc import Mapping, Sequence
from textwrap import fill

from rocviz.record.record import Record
from rocviz.report.layout import Block, Table
from rocviz.report.sections import asked_for, grounds, sections, summary

_SIGNS = str.maketrans({"≥": ">=", "≤": "<=", "“": '"', "”": '"'})
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def decision_text(record: Record, width: int | None = None, *, details: bool = False) -> str:
    opening = [record.sentence, " ".join(grounds(record)), *([] if details else summary(record))]
    return account_text(
        opening, record.warnings, (sections if details else asked_for)(record), width
    )


def account_text(
    opening: Sequence[Block],
    warnings: Sequence[str],
    titled: Mapping[str, Sequence[Block]],
    width: int | None,
) -> str:
    """Prose is wrapped only if `width` is given, so that a script finds each sentence whole."""
    parts = [_block(block, width, "") for block in opening]
    if warnings:
        parts.append("\n".join(_block(f"Warning: {text}", width, "", "  ") for text in warnings))
    for title, blocks in titled.items():
        body = "\n\n".join(_block(block, width, "  ") for block in blocks)
        parts.append(f"{_printable(title)}\n{body}")
    return "\n\n".join(parts)


def _printable(text: str) -> str:
    """A column's name must not move the cursor or recolour the terminal."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text.translate(_SIGNS))


def _block(block: Block, width: int | None, indent: str, hanging: str = "") -> str:
    if isinstance(block, Table):
        return "\n".join((indent + line).rstrip() for line in _table_lines(block))
    if width is None:
        return indent + _printable(block)
    return fill(
        _printable(block),
        width,
        initial_indent=indent,
        subsequent_indent=indent + hanging,
        break_on_hyphens=False,
        break_long_words=False,
    )


def _table_lines(table: Table) -> list[str]:
    rows = [[_printable(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.rjust(width) if table.is_numeric(column) else cell.ljust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    ]
