"""Files as people save them give the same numbers as a clean file."""

import datetime
import gzip
import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocviz.core.errors import InputError
from rocviz.inputs.questions import Question
from rocviz.inputs.roles.classifiers import understand_classifiers
from rocviz.inputs.roles.features import understand_features
from tests.inputs.tables import (
    CLEAN,
    FOREST,
    LABELS,
    SVM,
    contents,
    roles_of,
    table_of,
    text_of,
    understood,
)

FRAME = pd.DataFrame({"label": LABELS, "forest": FOREST, "svm": SVM})
HEADER, *ROWS = CLEAN.splitlines()


def lines(*parts):
    return "\n".join(parts) + "\n"


def with_column(**changed):
    return text_of({"label": LABELS, "forest": FOREST, "svm": SVM} | changed)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


SHEET = [list(FRAME), *zip(LABELS, FOREST, SVM, strict=True)]
SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "lined up with spaces": FRAME.to_string(index=False),
    "decimal commas": FRAME.to_csv(sep=";", decimal=",", index=False),
    "decimal commas and tabs": FRAME.to_csv(sep="\t", decimal=",", index=False),
    "quoted decimal commas": FRAME.to_csv(decimal=",", index=False),
    "both decimal marks": CLEAN.replace(",", ";").replace("0.35;", "0,35;"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "Windows-1252": lines("Résultats – été", CLEAN).encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "title": lines("Validation scores, March", "", CLEAN),
    "padded title": lines("Validation scores,,", ",,", CLEAN),
    "details of the export": lines("Exported,2024-03-01,", "Rows,8,", "By,Sam,Risk team", CLEAN),
    "group names": lines("Truth,Models,Models", CLEAN),
    "title with an odd quote": lines('Scores for the 5" part', CLEAN),
    "units": lines(HEADER, "-,(probability),logit", *ROWS),
    "colour codes": CLEAN.replace("forest", "\x1b[1mforest\x1b[0m"),
    "sep line": lines("sep=;", CLEAN.replace(",", ";")),
    "savetxt": "# " + CLEAN,
    "code fence": lines("```csv", CLEAN.strip(), "```"),
    "totals": CLEAN + "Total,3.561,1.65\n",
    "footnote": CLEAN + "\nSource: the warehouse\n",
    "empty rows": lines(HEADER, "", *ROWS[:3], ",,", "   ", ",", *ROWS[3:], ",,", ""),
    "empty columns": lines(*(f",{row},," for row in (HEADER, *ROWS))),
    "separator after each data row": lines(HEADER, *(f"{row}," for row in ROWS)),
    "separator after the header": lines(HEADER + ",", *ROWS),
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "all quoted": FRAME.to_csv(index=False, quoting=1),
    "space, then quotes": FRAME.to_csv(index=False, quoting=1).replace(",", ", "),
    "labels as 1.0": with_column(label=map(float, LABELS)),
    "labels as 1 and 1.0": with_column(label=["1.0", "0", "1", "0.0", "0", "+1", "-0.0", "0"]),
    "labels in any case": with_column(label=["Yes", "no ", " YES", "No", "NO", "yes", "no", "no"]),
    "labels as TRUE": with_column(label=[str(bool(label)).upper() for label in LABELS]),
    "labels as -1": with_column(label=[2 * label - 1 for label in LABELS]),
    "labels as signs": with_column(label=["-+"[label] for label in LABELS]),
    "percentages": with_column(forest=[f"{100 * score:.1f}%" for score in FOREST]),
    "some percentages": CLEAN.replace("0.351", "35.1 %"),
    "exponents": with_column(forest=[f"{score:.3E}" for score in FOREST]),
    "minus signs": CLEAN.replace("-", "−"),
    "pandas' index": FRAME.set_axis([14, 3, 8, 27, 1, 9, 40, 22]).to_csv(),
    "pandas' index, read back": FRAME.rename_axis("Unnamed: 0").to_csv(),
    "R's write.table": lines(HEADER, *(f'"{n}",{row}' for n, row in enumerate(ROWS, 11))),
    "a column twice": FRAME[["label", "forest", "svm", "forest", "label"]].to_csv(index=False),
    "line breaks in a cell": FRAME.assign(remark='one,\n"two"').to_csv(index=False),
    "gzip": gzip.compress(CLEAN.encode()),
    "Parquet": FRAME.set_axis([5, 1, 9, 2, 7, 0, 3, 11]).to_parquet(),
    "Parquet with types": FRAME.assign(
        label=FRAME.label.astype(bool),
        when=pd.Timestamp("2024-01-01"),
        site=pd.Categorical(list("aabbbbbb")),
        vector=[[1.0, 2.0]] * 8,
    ).to_parquet(),
    "xlsx": workbook(Scores=SHEET),
    "xlsx with a cover and a title": workbook(
        Cover=[["Report"], ["Version", 2]],
        Scores=[["Scores", datetime.date(2024, 1, 1)], [], *([None, *row] for row in SHEET)],
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_same_as_the_clean_file(how):
    space = understood(SAVED[how]).validation
    assert contents(space) == (LABELS, {"forest": FOREST, "svm": SVM})
    assert space.sample.rows_dropped == 0


def test_names_keep_their_letters_and_are_found_in_any_case():
    table = table_of(" Étiquette ;Forêt\n1;0,5\n0;0,25\n".encode("cp1252"))
    assert table.names == ("Étiquette", "Forêt")
    assert table["FORE\u0302T "].numbers().tolist() == [0.5, 0.25]
    with pytest.raises(InputError, match="Did you mean 'Forêt'"):
        table["Foret"]


def test_different_columns_of_one_name_are_both_kept():
    space = understood(CLEAN.replace("forest", "score").replace("svm", "score")).validation
    assert contents(space)[1] == {"score": FOREST, "score (2)": SVM}


def test_a_file_without_a_header_keeps_its_first_row():
    result = understood(lines(*(row.rpartition(",")[0] for row in ROWS)))
    assert contents(result.validation) == (LABELS, {"column 2": FOREST})
    assert "no header" in result.account.notes[0]


def test_a_file_of_words_without_a_header_keeps_its_first_row():
    assert len(table_of("red,yes\nblue,no\nred,no\nblue,yes\n")) == 4


def test_what_is_passed_over_is_said():
    notes = " ".join(understood(lines("Title", "", CLEAN.strip(), "Total,3,4")).account.notes)
    assert "starts at row 3" in notes and "'Total,3,4'" in notes


def test_a_sheet_can_be_chosen():
    book = workbook(First=SHEET, Second=[["y", "s"], [1, 1.234], [0, 2.5]])
    assert "sheet 'First', and not 'Second'" in understood(book).account.notes[0]
    assert table_of(book, sheet="second")["s"].numbers().tolist() == [1.234, 2.5]
    with pytest.raises(InputError, match="'First' and 'Second'"):
        table_of(book, sheet="Third")


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "?", "NaN", "NULL", "None", "#N/A", " na ", "-"])
def test_gaps_drop_their_row(gap):
    content = with_column(svm=[gap, *SVM[1:]], label=[*LABELS[:-1], gap])
    result = understood(content)
    assert contents(result.validation) == (LABELS[1:-1], {"forest": FOREST[1:-1], "svm": SVM[1:-1]})
    assert "Dropped 2 rows with a missing value: 1 in 'label', 1 in 'svm'." in result.account.notes


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234.5", "12", "2,000"], [1234.5, 12, 2000]),
        (["1.234,5", "12", "2.000"], [1234.5, 12, 2000]),
        (["1\u00a0234,5", "0,25", "1'000"], [1234.5, 0.25, 1000]),
        (["1,234", "0,5", "7"], [1.234, 0.5, 7]),
        (["1,234", "1,234,567", "7"], [1234, 1234567, 7]),
        (["1.234", "2.50", "7"], [1.234, 2.5, 7]),
        (["$1,200.50", "-$3", "$0.5"], [1200.5, -3, 0.5]),
        (["12.5 kg", "3 kg", "4"], [12.5, 3, 4]),
        (["Inf", "-inf", "1,5e-3"], [np.inf, -np.inf, 0.0015]),
    ],
)
def test_numbers_as_people_type_them(cells, numbers):
    table = table_of(text_of({"y": [1, 0, 1], "x": cells}, "\t"))
    assert table["x"].numbers().tolist() == numbers


def test_a_mark_that_could_mean_either_is_asked_about():
    content = text_of({"y": [1, 0], "x": ["1,234", "17"]}, "\t")
    with pytest.raises(Question, match="Row 2, column 'x', holds '1,234'"):
        table_of(content)["x"].numbers()
    assert table_of(content, decimal=",")["x"].numbers()[0] == 1.234
    assert table_of(content, decimal=".")["x"].numbers()[0] == 1234


def test_points_between_semicolons_are_asked_about_too():
    content = "tp;fp\n700;1.040\n"
    with pytest.raises(Question, match="column 'fp'"):
        table_of(content)["fp"].numbers()
    assert table_of(content.replace(";", ","))["fp"].numbers() == [1.04]


def test_a_file_read_in_pieces_loses_no_row(monkeypatch):
    monkeypatch.setattr("rocviz.inputs.reading.delimited._PIECE_BYTES", 20)
    assert contents(understood(SAVED["CRLF"]).validation) == (
        LABELS,
        {"forest": FOREST, "svm": SVM},
    )


def test_one_column_of_decimal_commas_is_one_column():
    np.testing.assert_equal(
        table_of("score\n0,5\n\n1,25\n")["score"].numbers(), [0.5, np.nan, 1.25]
    )


@settings(max_examples=40)
@given(st.lists(st.floats(allow_nan=False), min_size=2, max_size=20), st.sampled_from(".,"))
def test_every_float_is_read_exactly(values, mark):
    cells = [repr(value).replace(".", mark) for value in values]
    content = text_of({"y": ["a"] * len(cells), "x": cells}, ";")
    for verbatim in (False, True):
        assert table_of(content, decimal=mark, verbatim=verbatim)["x"].numbers().tolist() == values


def test_a_late_fraction_is_not_rounded():
    assert table_of("y,s\n" + "1,1\n0,0\n" * 5000 + "1,0.7\n")["s"].numbers()[-1] == 0.7


FAULTS = {
    "stray word": (CLEAN.replace("0.62", "high"), "Row 4, column 'forest', holds 'high'"),
    "stray word in the first row": (CLEAN.replace("0.91", "oops"), "Row 2, column 'forest'"),
    "stray word beside a word": ("y,s\nyes,oops\n" + "no,0.2\nyes,0.7\n" * 3, "Row 2, column 's'"),
    "stray word below blanks": (
        lines("Title", "", HEADER, ROWS[0], " ", "", ",,", "0,0.3,#DIV/0!", *ROWS[2:]),
        "Row 8, column 'svm', holds '#DIV/0!'",
    ),
    "late stray word": (
        CLEAN + "\n".join(ROWS * 2000) + "\n1,~0.1,2",
        "Row 16,010, column 'forest'",
    ),
    "error in a sheet": (workbook(S=[*SHEET, [1, "#DIV/0!", 2]]), "Row 10, column 'forest'"),
    "stray label": (CLEAN + "l,0.3,0.2\n", "Row 10, column 'label', holds 'l'"),
    "two files in one": (CLEAN + CLEAN, "Row 10, column 'label', holds 'label'"),
    "percentage without its sign": (
        with_column(forest=["91", *["5%"] * 7]),
        "Row 2, column 'forest'",
    ),
    "short row": (CLEAN.replace("0.62,", ""), "Row 4 has 2 cells .* before column 'svm'"),
    "long row": (CLEAN.replace("0.62", "0,62"), "Row 4 has 4 cells .* column 4"),
    "cut short": (CLEAN + "1", "Row 10 has 1 cell "),
    "unquoted decimal commas": ("label,score\n1,0,9\n0,0,2\n1,0,7\n0,0,4\n", "Row 2 has 3 cells"),
    "open quote": (
        'y,s,note\n1,0.9,a\n0,0.2,b\n1,0.5,"c\n0,0.7,d\n',
        "Row 4, column 'note', opens",
    ),
    "empty": ("", "is empty"),
    "blank": (" \n,,\n\n", "is empty"),
    "header only": (HEADER, "no rows of data"),
    "one column": ("score\n0.1\n0.2\n", "only one column"),
    "an image": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a table"),
    "damaged gzip": (SAVED["gzip"][:-9], "gzip file is damaged"),
    "damaged Parquet": (SAVED["Parquet"][:-20], "Parquet file is damaged"),
    "damaged xlsx": (SAVED["xlsx"][:-200], "Excel file is damaged"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named(fault):
    content, message = FAULTS[fault]
    with pytest.raises(InputError) as error:
        understood(content)
    assert re.search(message, str(error.value))


def test_a_stray_word_matters_only_in_a_column_that_is_used():
    content = with_column(age=[41, 52, "unknown", 33, 60, 28, 47, 39])
    assert understood(content).validation.models == ("forest", "svm")


PIECES = [
    "label",
    "score",
    "model",
    "id",
    "tpr",
    "fpr",
    "split",
    "test",
    "1",
    "0",
    "0.5",
    "1,5",
    "NA",
]
PIECES += [",", ",", ",", "\n", "\n", "\n", ";", '"', " ", "%", "inf", "-", "é", "\r", "\t"]


@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from(["", CLEAN]))
def test_any_text_gives_a_result_or_a_message(pieces, rest):
    content = "".join(pieces) + rest
    for read in (
        understood,
        lambda content: understand_classifiers(table_of(content)),
        lambda content: understand_features(roles_of(content)),
        lambda content: roles_of(content).kind,
    ):
        try:
            assert read(content)
        except InputError as error:
            assert str(error).endswith((".", "?"))
