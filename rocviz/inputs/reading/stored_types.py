"""Text for the types of Parquet that Arrow prints wrongly or not at all."""

import json
from collections.abc import Callable
from typing import Any
from uuid import UUID

import pyarrow as pa
import pyarrow.compute as pc

from rocviz.inputs.reading.arrow import Cells, from_texts


def as_text(cells: Cells, field: Any, *, is_uuid: bool) -> Cells:
    """Each cell as people know it, and empty where it is null. Bytes that are no text are hex."""
    extension = (field.metadata or {}).get(b"ARROW:extension:name", b"").decode()
    settings = (field.metadata or {}).get(b"ARROW:extension:metadata")
    if isinstance(cells.type, pa.BaseExtensionType):
        extension = cells.type.extension_name
        settings = getattr(cells.type, "__arrow_ext_serialize__", bytes)()
        cells = pa.chunked_array([chunk.storage for chunk in cells.chunks], cells.type.storage_type)
    if is_uuid or extension == "arrow.uuid":
        return _spelt(cells, lambda value: str(UUID(bytes=value)))
    if extension == "pandas.period":
        from pandas import Period

        frequency = json.loads(settings or "")["freq"]
        return _spelt(cells, lambda ordinal: str(Period(ordinal=ordinal, freq=frequency)))
    if pa.types.is_duration(cells.type):
        return _spelt(cells, str)
    try:
        return pc.coalesce(cells.cast(pa.string()), from_texts([""])[0])
    except pa.ArrowInvalid:
        return _spelt(cells, bytes.hex)


def _spelt(cells: Cells, spell: Callable[[Any], str]) -> Cells:
    encoded = cells.combine_chunks()
    if not pa.types.is_dictionary(encoded.type):
        encoded = encoded.dictionary_encode()
    texts = from_texts(map(spell, encoded.dictionary.to_pylist())).take(encoded.indices)
    return pa.chunked_array([pc.coalesce(texts, from_texts([""])[0])])


def is_plain_number(field: Any) -> bool:
    """A period is kept as a whole number, with a note that says so."""
    is_number = pa.types.is_floating(field.type) or pa.types.is_integer(field.type)
    return is_number and b"ARROW:extension:name" not in (field.metadata or {})
