"""From a path, an open file or an upload to text, and from a Python collection to rows."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from bayesinv.reading._sheet import Refusal, Sheet

LIMIT = 50_000_000  # bytes

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_FOREIGN = {
    "an old Excel file (.xls), or a workbook with a password": rb"\xd0\xcf\x11\xe0",
    "a PDF": rb"%PDF",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "rich text (.rtf)": rb"\{\\rtf",
    "a web page or XML": rb"(?i)\s*<(!doctype|html|\?xml|table)",
    "JSON": rb"\s*(\[\s*)?\{\s*[\"']",
}
SAVE_AS = "Save it as .xlsx or CSV, or paste its cells as text."


def check_size(size: int, what: str) -> None:
    if size > LIMIT:
        raise Refusal(
            f"{what} is over the limit of 50 MB. Keep only the column that you need, or give a "
            "table of counts."
        )


def load(source: Any) -> bytes | str:
    """The contents, of which no more than the limit is ever read."""
    if isinstance(source, str | os.PathLike):
        try:
            with open(source, "rb") as file:
                check_size(os.fstat(file.fileno()).st_size, "The file")
                return load(file)
        except OSError as error:
            raise Refusal(
                f"Cannot open {os.fspath(source)!r:.200}: {error.strerror}. A string is taken as "
                "a path; pass the data themselves as text=."
            ) from None
    if hasattr(source, "read"):
        try:
            content = source.read(LIMIT + 1)
            parts, size = [content], len(content)
            while parts[-1] and size <= LIMIT:  # a pipe delivers a piece at a time
                parts.append(source.read(LIMIT + 1 - size))
                size += len(parts[-1])
        except (OSError, UnicodeError) as error:
            raise Refusal(f"Cannot read the file ({error}). Open it with mode 'rb'.") from None
        check_size(size, "The file")
        return "".join(parts) if isinstance(content, str) else b"".join(parts)
    check_size(memoryview(source).nbytes, "The file")
    return bytes(source)


def decode(data: bytes) -> str:
    import chardet

    for name, start in _FOREIGN.items():
        if re.match(start, data[:200]):
            raise Refusal(f"The file is {name}, which cannot be read. {SAVE_AS}")
    # All of it, since the first accent may come late.
    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=LIMIT)
    try:
        return data.decode(found["encoding"] or "")
    except (LookupError, UnicodeError):
        raise Refusal(f"The file is not text in UTF-8, UTF-16 or cp1252. {SAVE_AS}") from None


def from_collection(data: Any) -> Sheet:
    """The rows of a list, an array, a mapping, or a pandas Series or DataFrame."""
    odd = isinstance(data, set | frozenset) or getattr(data, "ndim", 1) not in (1, 2)
    if odd or not (hasattr(data, "__len__") and hasattr(data, "__iter__")):
        raise Refusal(
            "source must be a path, an open file, bytes, a list, an array, a Series or a mapping "
            f"of counts, not {type(data).__name__}. Pass typed or pasted data as text=."
        )
    check_size(getattr(data, "size", len(data)), "The collection")
    rows: Iterable[Any]
    if isinstance(data, Mapping):
        rows, header = data.items(), ["label", "count"]
    elif hasattr(data, "itertuples"):
        labelled = bool(data.index.name) or type(data.index).__name__ != "RangeIndex"
        rows = data.itertuples(index=labelled)
        header = [data.index.name or "index"] * labelled + [*data.columns]
    elif hasattr(data, "items"):
        rows, header = data.items(), [data.index.name or "index", data.name]
    elif all(isinstance(row, list | tuple | np.ndarray) for row in data):
        rows, header = data, []
    else:
        rows, header = zip(data), [""]
    sheet = Sheet(unit="item", header=tuple(map(_text, header)))
    return sheet.fill(enumerate(([*map(_text, row)] for row in rows), 1))


def _text(value: object) -> str:
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else f"{value:.15g}"
    if isinstance(value, tuple):  # as in the index of a DataFrame's value_counts()
        return " ".join(map(_text, value))
    if isinstance(value, dict | list | np.ndarray):
        raise Refusal(f"An item is a {type(value).__name__}. Give only the values to be counted.")
    return "" if value is None or type(value).__name__ in ("NAType", "NaTType") else str(value)
