"""A table of discrete classifiers: a row for each, with its rates or its counts."""

import re

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.errors import InputError
from rocviz.core.numbers import percent
from rocviz.core.roc.spaces import ClassifierSpace
from rocviz.inputs.cells import counted, listed, quoted, tidy
from rocviz.inputs.questions import in_test_file
from rocviz.inputs.reading import Column, Table
from rocviz.inputs.roles import account
from rocviz.inputs.roles.account import Account, Understood
from rocviz.inputs.roles.columns import is_binary
from rocviz.inputs.roles.hints import hints_for
from rocviz.inputs.roles.vocabulary import LABEL_NAMES, MODEL_COLUMN_NAMES, squeezed
from rocviz.inputs.size_limits import MODELS

_SPELLINGS = {
    "tpr": ("tpr", "tprate", "truepositiverate", "sensitivity", "sens", "recall", "hitrate"),
    "fpr": ("fpr", "fprate", "falsepositiverate", "falsealarmrate", "1specificity"),
    "tnr": ("tnr", "truenegativerate", "specificity", "spec"),
    "tp": ("tp", "truepositives", "truepositive"),
    "fp": ("fp", "falsepositives", "falsepositive"),
    "fn": ("fn", "falsenegatives", "falsenegative"),
    "tn": ("tn", "truenegatives", "truenegative"),
}
_COUNTS = ("tp", "fp", "fn", "tn")


def is_classifier_table(table: Table) -> bool:
    """True also where a column is lacking, so that the message can name it."""
    if _measures(table):
        return True
    found = _found(table)
    labelled = any(squeezed(name) in LABEL_NAMES for name in table.names)
    return bool(found) and not labelled and 2 * len(found) >= len(table.columns) - 1


def understand_classifiers(table: Table, test_table: Table | None = None) -> Understood:
    space, used, notes = _read(table)
    test = None
    if test_table:
        with in_test_file():
            test = _read(test_table)[0]
        if lacking := [name for name in space.models if name not in test.models]:
            raise InputError(f"The test file has no row for {listed(lacking)}. Add one for each.")
        notes.append(f"Test rates: {quoted(test_table.name)}.")
    skipped = {name: "not needed" for name in table.names if name not in used}
    summary = counted(len(space.models), "classifier")
    if space.prior is not None:
        summary += f", measured on cases that are {percent(space.prior)} positive"
    notes = [*account.reading_notes(table), *notes, *account.skipped_notes(skipped)]
    told = Account(summary, tuple(notes), hints_for(space), used=used, skipped=skipped)
    return Understood(space, test, told)


def _read(table: Table) -> tuple[ClassifierSpace, tuple[str, ...], list[str]]:
    measures = _measures(table)
    if not measures:
        raise InputError(
            "A table of classifiers needs the columns name, fpr and tpr, or name, tp, fp, fn and "
            f"tn. This one has {listed(table.names)}. Add or rename the others."
        )
    MODELS.check(len(table), "The table has")
    names, name_columns = _names(table, list(measures.values()))
    notes = [f"Classifiers: {listed(names)}, from {listed(c.name for c in measures.values())}."]
    if "tp" in measures:
        tp, fp, fn, tn = (_numbers(measures[count], np.inf) for count in _COUNTS)
        negatives, positives = fp + tn, tp + fn
        if (lacking := (negatives == 0) | (positives == 0)).any():
            raise InputError(
                f"The counts of {quoted(names[lacking.argmax()])} hold only one class, so it has "
                "no place in ROC space. Use cases of both classes."
            )
        alike = np.allclose(negatives, negatives[0], 1e-9) and np.allclose(
            positives, positives[0], 1e-9
        )
        if not alike:
            notes.append("The counts do not add up to the same cases, so only the rates are used.")
        sizes = (float(negatives[0]), float(positives[0])) if alike else None
        space = ClassifierSpace(names, fp / negatives, tp / positives, sizes)
    else:
        in_percent = _are_percentages(list(measures.values()))
        first, tpr = (_rates(column, in_percent) for column in measures.values())
        # Rounded, so that 1 - 0.9 is 0.1.
        space = ClassifierSpace(names, first if "fpr" in measures else np.round(1 - first, 15), tpr)
        notes += ["The rates are above 1, so they are read as percentages."] * in_percent
    if not any(column.header.strip() for column in measures.values()):
        notes.append(f"With no header, the columns are taken as name, {', '.join(measures)}.")
    return space, tuple(column.name for column in (*name_columns, *measures.values())), notes


def _found(table: Table) -> dict[str, Column]:
    found: dict[str, Column] = {}
    for column in table.columns:
        # A header may say it twice, or add a remark: "False positive rate (FPR)".
        for part in map(squeezed, (column.name, *re.split(r"[(\[/,=:]", column.name))):
            if measure := next((m for m, names in _SPELLINGS.items() if part in names), None):
                found.setdefault(measure, column)
                break
    return found or _by_position(table)


def _by_position(table: Table) -> dict[str, Column]:
    """Without a header, names and then two rates or four counts, in the documented order."""
    names, *numbers = table.columns
    if any(column.header.strip() for column in table.columns) or len(numbers) not in (2, 4):
        return {}
    if names.number_share == 1 or names.distinct < len(table) or len(table) > MODELS.value:
        return {}
    has_label = len(table) > 3 and any(
        column.distinct == 2 and is_binary(column) for column in numbers
    )
    if has_label or any(column.number_share < 1 for column in numbers):
        return {}
    return dict(zip(_COUNTS if len(numbers) == 4 else ("fpr", "tpr"), numbers, strict=True))


def _measures(table: Table) -> dict[str, Column]:
    found = _found(table)
    for needed in (_COUNTS, ("fpr", "tpr"), ("tnr", "tpr")):
        if all(measure in found for measure in needed):
            return {measure: found[measure] for measure in needed}
    return {}


def _names(table: Table, measures: list[Column]) -> tuple[list[str], list[Column]]:
    """Each row's name. One model at several thresholds is a classifier at each."""
    others = [column for column in table.columns if column not in measures and not column.is_empty]
    named = [column for column in others if squeezed(column.name) in MODEL_COLUMN_NAMES | {"name"}]
    columns = (named or [column for column in others if column.number_share < 0.5])[:1]
    if not columns or columns[0].distinct < len(table):
        columns += [c for c in others if squeezed(c.name) in ("threshold", "cutoff")][:1]
    texts = [["" if c is None else tidy(str(c)) for c in one.cells.to_pylist()] for one in columns]
    names = [" at ".join(filter(None, (text[row] for text in texts))) for row in range(len(table))]
    return [name or f"classifier {row}" for row, name in enumerate(names, 1)], columns


def _numbers(column: Column, most: float) -> Floats:
    values = column.numbers()
    if (invalid := ~(np.isfinite(values) & (values >= 0) & (values <= most))).any():
        wanted = "a count of 0 or more" if most == np.inf else "a rate such as 0.25 or 25%"
        raise InputError(f"{column.describe(int(invalid.argmax()))}. Write {wanted} there.")
    return values


def _are_percentages(rates: list[Column]) -> bool:
    """One slip above 1 is an error. A share of 0.5 beside 80 and 10, though, is half a percent."""
    if any(column.is_percent for column in rates):
        return False
    others, tpr = (column.values for column in rates)
    return bool(((tpr > 1) | (tpr == 0)).all() and (others > 1).any())


def _rates(column: Column, in_percent: bool) -> Floats:
    in_percent = in_percent or ("%" in column.name and not column.is_percent)
    return _numbers(column, 100) / 100 if in_percent else _numbers(column, 1)
