"""Unpacking in memory, never past the limit on size."""

import gzip
import io
import zlib

from rocviz.core.errors import InputError
from rocviz.inputs.size_limits import MEGABYTE, check_size

UNPACKED = "Unpacked, the file has"


def gunzip(data: bytes) -> bytes:
    unpacked = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(data)) as stream:
            while block := stream.read(MEGABYTE):
                unpacked.write(block)
                check_size(unpacked.tell(), UNPACKED)
    except (OSError, EOFError, zlib.error):
        raise damaged("gzip") from None
    return unpacked.getvalue()


def damaged(kind: str) -> InputError:
    return InputError(f"The {kind} file is damaged or cut short. Save or copy it again.")
