"""Cells that hold a short vector, such as Spark's [0.8,0.2] or NumPy's [0.8 0.2]."""

import re

import pyarrow.compute as pc

from rocviz.inputs.cells import is_missing, is_number
from rocviz.inputs.reading.arrow import Cells, from_codes, from_texts
from rocviz.inputs.size_limits import check_shape

MOST_ELEMENTS = 32
"""A longer vector is an embedding, rather than a value for each class."""
_VECTOR = r"^\s*[A-Za-z.]*[\[({]+\s*([^\[\](){}]*?)\s*[\])}].*$"
_ENTRY = r"""[{,]\s*(["']?[\w -]+["']?)\s*:\s*[-\d.e]+(?=\s*[,}])"""
_BETWEEN = r"\s*[,;]\s*|\s+"


def vector_elements(cells: Cells) -> list[Cells]:
    """The text of each element. A cell of another form is left whole, to be reported."""
    head = [text for text in cells.slice(0, 50).to_pylist() if text and not is_missing(text)]
    if head and (keys := re.findall(_ENTRY, head[0])) and head[0].count(":") == len(keys) > 1:
        # A value for each class by name. A row that has other names, or another order, is at fault.
        entries = ",".join(rf"\s*{re.escape(key)}\s*:\s*([^,]+)" for key in keys[:9])
        vector = ",".join(rf"\{at}" for at in range(1, len(keys) + 1)[:9])
        cells = pc.replace_substring_regex(cells, rf"^\{{{entries}\}}$", f"[{vector}]")
        head = [text for text in cells.slice(0, 50).to_pylist() if text and not is_missing(text)]
    found = re.match(_VECTOR, head[0], re.DOTALL) if head else None
    parts = re.split(_BETWEEN, found[1]) if found else []
    if not 0 < len(parts) <= MOST_ELEMENTS or not all(map(is_number, parts)):
        return []
    # Round brackets also hold negative amounts, and half-open ranges such as (0.2, 0.4].
    if re.fullmatch(r"\([^\[]*\]|\[[^(]*\)|\(\S+\)", head[0]) or not all(
        re.match(_VECTOR, text, re.DOTALL) for text in head[:5]
    ):
        return []
    check_shape(len(cells), len(parts))
    inner = pc.replace_substring_regex(cells, f"(?s){_VECTOR}", r"\1")
    split = pc.split_pattern_regex(inner, _BETWEEN)
    fits = pc.equal(pc.list_value_length(split), from_codes([len(parts)])[0])
    padded = pc.list_slice(split, 0, len(parts), return_fixed_size_list=True)
    positions, empty = from_codes(range(len(parts))), from_texts([""])[0]
    return [
        pc.coalesce(pc.if_else(fits, pc.list_element(padded, at), cells), empty) for at in positions
    ]
