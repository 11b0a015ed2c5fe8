"""The reader for a student's own data."""

import os
from collections.abc import Iterable
from typing import IO, Any, Literal

from bayesinv.reading import _source
from bayesinv.reading._columns import read_table
from bayesinv.reading._labels import Reading, listed, tally
from bayesinv.reading._lists import is_list, read_list
from bayesinv.reading._rows import from_text
from bayesinv.reading._workbook import from_workbook


def read_counts(
    source: str | os.PathLike[str] | IO[Any] | bytes | bytearray | memoryview | None = None,
    *,
    text: str | None = None,
    column: str | int | Iterable[str | int] | None = None,
    outcomes: Iterable[str | int] | None = None,
    kind: Literal["observations", "counts"] | None = None,
) -> Reading:
    """Count the outcomes in a typed sequence, a CSV file or an .xlsx workbook of up to 50 MB.

    Give either `source`, which is a path, an open file or bytes, or `text`. The data may be a
    sequence (HTHH, 0/1, words, rolls), a column of observations, a table of labels and counts,
    or a column of counts for each outcome. The result has `.labels`, `.counts`, `.sequence`
    and `.notes`, which say how the data were read.

    What is wrong or ambiguous raises `ValueError`, which names the line and the remedy:

    - `column` is a heading, a number counted from 1, or a list of them. In a workbook,
      ``"Monday!"`` or ``"Monday!Coin"`` also chooses the sheet.
    - `outcomes` lists all that could have occurred, in the order wanted: a list, or a string
      such as ``"H, T"`` or ``"1-6"``.
    - `kind` says whether numbers are ``"observations"`` or ``"counts"``.

    >>> reading = read_counts(text="TTTHH HTHTT")
    >>> reading.labels, reading.counts
    (('H', 'T'), (4, 6))
    >>> read_counts(text="3 6 1 6", kind="observations", outcomes="1-6").counts
    (1, 0, 1, 0, 0, 2)
    """
    if (source is None) == (text is None):
        raise ValueError("Give either source (a path, an open file or bytes) or text=, not both.")
    if not isinstance(text, str | None):
        raise ValueError(f"text must be a string, not {type(text).__name__}.")
    if kind not in (None, "observations", "counts"):
        raise ValueError(f"kind must be 'observations' or 'counts', not {kind!r:.60}.")
    declared = None if outcomes is None else listed(outcomes, "outcomes")
    content = _source.load(source) if text is None else text
    notes: list[str] = []
    if isinstance(content, bytes) and content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        sheet, column = from_workbook(content, column, notes)
    else:
        _source.check_size(len(content), "The text")
        decoded = content if isinstance(content, str) else _source.decode(content, notes)
        sheet = from_text(decoded, notes)
    if not sheet.rows:
        if declared and text is not None:
            return tally({}, declared, str, [*notes, "There are no observations yet."], [])
        raise ValueError(f"The {'file' if text is None else 'text'} is empty.")
    if column is None and is_list(sheet):
        return read_list(sheet, declared, kind)
    return read_table(sheet, column, declared, kind)
