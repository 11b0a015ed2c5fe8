"""From a path, an open file, bytes, text or a Python collection to sheets."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from bayesinv.reading._limits import LIMIT, SAVE_AS, check_size
from bayesinv.reading._sheet import Question, Sheet, clean, tidy
from bayesinv.reading._text import from_text
from bayesinv.reading._workbook import from_workbook

_FOREIGN = {
    "an old Excel file (.xls), or a workbook with a password": rb"\xd0\xcf\x11\xe0",
    "a PDF": rb"%PDF",
    "rich text (.rtf)": rb"\{\\rtf",
    "a web page or XML": rb"(?i)\s*<(!doctype|html|\?xml|table)",
}


def open_sheets(source: Any, text: str | None) -> list[Sheet]:
    is_file = isinstance(source, str | os.PathLike | bytes | bytearray | memoryview)
    if text is None and not (is_file or callable(getattr(source, "read", None))):
        return [_from_collection(source)]
    content = load(source) if text is None else text
    if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
        return from_workbook(content)
    check_size(len(content), "The text")
    sheet = from_text(content if isinstance(content, str) else _decode(content))
    if text is None and not sheet.rows:
        raise Question("The file is empty.")
    return [sheet]


def load(source: Any) -> bytes | str:
    """The contents, of which no more than the limit is ever read."""
    if isinstance(source, str | os.PathLike):
        try:
            with open(source, "rb") as file:
                check_size(os.fstat(file.fileno()).st_size, "The file")
                return load(file)
        except OSError as error:
            raise Question(
                f"Cannot open {os.fspath(source)!r:.200}: {error.strerror}. A string is taken as "
                "a path; pass the data themselves as text=."
            ) from None
    if hasattr(source, "read"):
        try:
            parts = [source.read(LIMIT + 1)]
            size = len(parts[0])
            while parts[-1] and size <= LIMIT:  # a pipe delivers a piece at a time
                parts.append(source.read(LIMIT + 1 - size))
                size += len(parts[-1])
        except (OSError, UnicodeError) as error:
            raise Question(f"Cannot read the file ({error}). Open it with mode 'rb'.") from None
        check_size(size, "The file")
        return "".join(parts) if isinstance(parts[0], str) else b"".join(parts)
    check_size(memoryview(source).nbytes, "The file")
    return bytes(source)


def _decode(data: bytes) -> str:
    import chardet

    for name, start in _FOREIGN.items():
        if re.match(start, data[:200]):
            raise Question(f"The file is {name}, which cannot be read. {SAVE_AS}")
    found = chardet.detect(data, max_bytes=LIMIT)  # all of it, since an accent may come late
    try:
        return data.decode(found["encoding"] or "")
    except (LookupError, UnicodeError):
        raise Question(f"The file is not text. {SAVE_AS}") from None


def _from_collection(data: Any) -> Sheet:
    """The rows of a list, an array, a mapping, or a pandas Series or DataFrame."""
    odd = isinstance(data, set | frozenset) or getattr(data, "ndim", 1) not in (1, 2)
    if odd or not (hasattr(data, "__len__") and hasattr(data, "__iter__")):
        raise Question(
            "source must be a path, an open file, bytes, a list, an array, a Series or a mapping "
            f"of counts, not {type(data).__name__}. Pass typed or pasted data as text=."
        )
    check_size(getattr(data, "size", len(data)), "The collection")
    rows: Iterable[Any]
    headings: list[Any] | None
    if isinstance(data, Mapping):
        rows, headings = data.items(), ["label", "count"]
    elif hasattr(data, "to_frame") or hasattr(data, "itertuples"):
        frame = data.to_frame(data.name or "") if data.ndim == 1 else data
        index, headings = frame.index, list(frame.columns)
        # A numbered index is left over from filtering or sorting, unless it may label counts.
        is_default = type(index).__name__ == "RangeIndex" and index.start == 0
        may_label = headings == [""] and len(index) <= 12 and not is_default
        labelled = bool(index.name) or headings == ["count"] or may_label or index.dtype.kind != "i"
        if type(frame.columns).__name__ == "RangeIndex" and frame.columns.start == 0:
            headings = [""] * len(headings)
        rows = frame.itertuples(index=labelled)
        headings = [index.name, *headings] if labelled else headings
    elif all(isinstance(row, list | tuple | np.ndarray) for row in data):
        rows, headings = data, None
    else:
        rows, headings = zip(data), [""]
    cells = tidy(enumerate(([_as_text(value) for value in row] for row in rows), 1))
    if headings is None:
        return Sheet(*cells)
    return Sheet(*cells, headings=tuple(clean(_as_text(heading)) for heading in headings))


def _as_text(value: object) -> str:
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else f"{value:.15g}"
    if isinstance(value, tuple):  # as in the index of a DataFrame's value_counts()
        return " ".join(map(_as_text, value))
    if isinstance(value, dict | list | np.ndarray):
        raise Question(f"An item is a {type(value).__name__}. Give only the values to be counted.")
    return "" if value is None or type(value).__name__ in ("NAType", "NaTType") else str(value)
