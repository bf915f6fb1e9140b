"""A table of discrete classifiers: a row for each, with its rates or its counts."""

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
        fpr = _rates(measures["fpr"]) if "fpr" in measures else _complement(measures["tnr"])
        space = ClassifierSpace(names, fpr, _rates(measures["tpr"]))
    return space, tuple(column.name for column in (*name_columns, *measures.values())), notes


def _found(table: Table) -> dict[str, Column]:
    found: dict[str, Column] = {}
    for column in table.columns:
        for measure, spellings in _SPELLINGS.items():
            if squeezed(column.name) in spellings:
                found.setdefault(measure, column)
    return found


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


def _rates(column: Column) -> Floats:
    in_percent = "%" in column.name and not any("%" in text for text in column.peek)
    return _numbers(column, 100) / 100 if in_percent else _numbers(column, 1)


def _complement(column: Column) -> Floats:
    return np.round(1 - _rates(column), 15)  # so that 1 - 0.9 is 0.1
