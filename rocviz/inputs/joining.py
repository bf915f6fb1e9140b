"""Several files, one for each model, as one table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rocviz.core.arrays import Ints
from rocviz.core.errors import InputError
from rocviz.inputs.cells import counted, listed, quoted
from rocviz.inputs.levels import key_of
from rocviz.inputs.reading import Column, Table
from rocviz.inputs.reading.arrow import from_codes, from_texts
from rocviz.inputs.roles import columns as kinds
from rocviz.inputs.roles.label_column import label_candidates
from rocviz.inputs.roles.predictions import is_named_as_prediction
from rocviz.inputs.roles.vocabulary import SCORE_WORDS, has_word
from rocviz.inputs.size_limits import check_shape


def joined(tables: Sequence[Table], id_name: str | None = None, names: Sequence[str] = ()) -> Table:
    """Rows are matched by id. A column that differs from file to file takes its file's name.

    `names` overrule the files' own, so that test files name their models as the first ones did.
    """
    if len(tables) == 1:
        return tables[0]
    stems = _stems(names or [table.name for table in tables])
    keys = _key_names(tables, id_name)
    rows = _matched_rows(tables, keys)
    check_shape(rows.shape[1], sum(len(table.columns) for table in tables))
    alike: dict[str, dict[int, Column]] = defaultdict(dict)
    for file, table in enumerate(tables):
        for column in table.columns:
            alike[column.name.casefold()][file] = _at(column, rows[file])
    labels = [[c.name.casefold() for c in label_candidates(t.columns, None)] for t in tables]
    columns: list[Column] = []
    own: dict[int, list[Column]] = defaultdict(list)
    for name, parts in alike.items():
        fault = _first_difference(list(parts.values()))
        if fault is None and (len(parts) == 1 or not _is_a_models(next(iter(parts.values())))):
            columns.append(_merged(list(parts.values())))
        elif fault is not None and all(labels[file] == [name] for file in parts):
            raise _labels_differ(tables, parts, fault, keys)
        elif not any(map(kinds.is_row_number, parts.values())):
            for file, column in parts.items():
                own[file].append(column)
    for file, theirs in sorted(own.items()):
        for column in theirs:
            name = stems[file] if len(theirs) == 1 else f"{stems[file]}: {column.name}"
            source = replace(column.field, column=name, alone=column.field.column)
            columns.append(replace(column, name=name, header=name, source=source))
    files = listed(table.name for table in tables)
    notes = [f"In {quoted(table.name)}: {note}" for table in tables for note in table.notes]
    notes.append(
        f"Joined {files} {f'on {listed(keys)}' if keys else 'by the order of their rows'}."
    )
    if lacking := int((rows < 0).any(axis=0).sum()):
        notes.append(f"Not in every file: {counted(lacking, 'case')}.")
    return Table(", ".join(table.name for table in tables), tuple(columns), tuple(notes))


def _stems(names: Sequence[str]) -> list[str]:
    stems = [PurePath(name.removesuffix(".gz")).with_suffix("").as_posix() for name in names]
    return [s if stems.count(s) == 1 else f"{s} {at}" for at, s in enumerate(stems, 1)]


def _key_names(tables: Sequence[Table], id_name: str | None) -> list[str]:
    """One id that tells all rows apart, or else all ids and folds together."""
    if id_name is not None:
        return [tables[0][id_name].name] if id_name else []
    shared = [c for c in tables[0].columns if all(table.find(c.name) for table in tables)]
    ids = [column for column in shared if kinds.is_id(column)]
    ids = ids or [c for c in shared if c.distinct == len(c.rows) and not kinds.is_numeric(c)]
    ids = ids or [c for c in shared if kinds.is_row_number(c) and c.header.strip()]
    # A count of the rows may differ from file to file, so any other id comes first.
    for column in sorted(ids, key=kinds.is_row_number):
        if all(table[column.name].distinct == len(table) for table in tables):
            return [column.name]
    return [column.name for column in shared if ids and (column in ids or kinds.is_fold(column))]


def _matched_rows(tables: Sequence[Table], keys: Sequence[str]) -> Ints:
    """For each file and case, the case's row, or -1."""
    sizes = [len(table) for table in tables]
    if not keys:
        labelled = all(label_candidates(table.columns, None) for table in tables)
        if len(set(sizes)) > 1 or not labelled:
            raise InputError(
                "The files share no id column, so their rows cannot be matched. Give each case "
                "the same id in every file, in a column called id."
            )
        return np.tile(np.arange(sizes[0]), (len(tables), 1))
    cases = np.zeros(sum(sizes), np.int64)
    for key in keys:
        # 7 and 7.0 are one id: a gap makes pandas write whole numbers so.
        parts = (pc.utf8_trim_whitespace(_as_text(table[key])) for table in tables)
        texts = pa.chunked_array([chunk for part in parts for chunk in part.chunks])
        cells = pc.replace_substring_regex(texts, r"^(\d+)\.0$", r"\1")
        codes = Column(key, key, cells, range(len(cells))).identities()
        cases = np.unique(cases * (int(codes.max()) + 1) + codes, return_inverse=True)[1]
    rows = np.full((len(tables), cases.max() + 1), -1)
    for file, own in enumerate(np.split(cases, np.cumsum(sizes)[:-1])):
        rows[file, own] = np.arange(len(own))
        if (again := rows[file, own] != np.arange(len(own))).any():
            cell = tables[file][keys[0]].describe(int(again.argmax()))
            raise InputError(
                f"In {quoted(tables[file].name)}: {cell}, and so does a later row. "
                "To join files, give each case an id of its own."
            )
    if not (rows >= 0).all(axis=0).any():
        raise InputError(
            f"No value of {listed(keys)} is in every file. Models are compared on the same cases: "
            "score them all on one set of rows."
        )
    return rows


def _as_text(column: Column) -> pa.ChunkedArray:
    return pc.coalesce(column.cells.cast(pa.string()), from_texts([""])[0])


def _at(column: Column, rows: Ints) -> Column:
    """These rows, with a gap and the row number 0 for each -1."""
    gap = from_texts([""]) if column.is_text else pa.nulls(1, column.cells.type)
    cells = pa.chunked_array([*column.cells.chunks, gap]).take(
        from_codes(rows % (len(column.rows) + 1))
    )
    return replace(column, cells=cells, rows=np.append(np.asarray(column.rows), 0)[rows])


def _is_a_models(column: Column) -> bool:
    """Two files' scores stay two models, even if they are the same."""
    return has_word(column.name, SCORE_WORDS) or is_named_as_prediction(column)


def _first_difference(parts: Sequence[Column]) -> int | None:
    """The first case for which two of the files hold different values."""
    if all(kinds.is_numeric(part) for part in parts):
        values = np.array([part.values for part in parts])
    else:
        known: dict[str, int] = {}
        codes = [[known.setdefault(_meaning(k), len(known)) for k in p.levels.keys] for p in parts]
        values = np.array(
            [np.append(own, np.nan)[p.levels.codes] for own, p in zip(codes, parts, strict=True)]
        )
    differs = np.fmin.reduce(values) < np.fmax.reduce(values)
    return int(differs.argmax()) if differs.any() else None


def _meaning(key: str) -> str:
    return {"true": "1", "false": "0"}.get(key, key_of(key))


def _merged(parts: Sequence[Column]) -> Column:
    """The fullest column. A case that it lacks is lacking in a file, and will be dropped."""
    return min(parts, key=lambda column: int(column.gaps.sum()))


def _labels_differ(
    tables: Sequence[Table], parts: dict[int, Column], case: int, keys: Sequence[str]
) -> InputError:
    cells = [
        f"In {quoted(tables[file].name)}: {column.describe(case)}."
        for file, column in parts.items()
        if column.rows[case]
    ]
    remedy = "Check the ids." if keys else "Add an id column to each file."
    return InputError(f"The files disagree about a case's label. {' '.join(cells)} {remedy}")
