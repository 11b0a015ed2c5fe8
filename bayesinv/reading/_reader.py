"""The reader for a student's own data."""

import os
from collections.abc import Collection, Iterable, Iterator
from typing import IO, Any, Literal

from bayesinv.reading import _source
from bayesinv.reading._attempt import brief, read, remedies
from bayesinv.reading._outcomes import Reading
from bayesinv.reading._sheet import Ask, Refusal, Sheet, written
from bayesinv.reading._text import from_text
from bayesinv.reading._workbook import from_workbook


def read_counts(
    source: str | os.PathLike[str] | IO[Any] | bytes | Collection[Any] | None = None,
    *,
    text: str | None = None,
    column: str | int | Iterable[str | int] | None = None,
    outcomes: Iterable[str | int] | None = None,
    kind: Literal["observations", "counts"] | None = None,
) -> Reading:
    """Count the outcomes in typed text, a CSV file, an .xlsx workbook or a Python collection.

    Give either `text` or `source`: a path, an open file or bytes, of up to 50 MB, or else a list,
    an array, a pandas Series or a mapping of counts. The data may be a sequence (HTHH, 0/1, words,
    rolls), columns of observations, labels and counts, or a column of counts for each outcome.
    The result has `.labels`, `.counts`, `.sequence` and `.notes`, which say how they were read.

    What is wrong or ambiguous raises `ValueError`. It names the line, and the arguments that
    would give a reading:

    - `column` is a heading, a number counted from 1, a list of them, cells such as ``"B1:C9"``
      or lines such as ``"2:9"``, or columns and then lines, as in ``"Coin, 1:9"``. ``"Monday!"``
      or ``"Monday!Coin"`` also chooses a sheet.
    - `outcomes` lists all that could have occurred, in the order wanted: a list, or a string
      such as ``"H, T"`` or ``"1-6"``.
    - `kind` says whether numbers are ``"observations"`` or ``"counts"``.

    >>> reading = read_counts(text="TTTHH HTHTT")
    >>> reading.labels, reading.counts
    (('H', 'T'), (4, 6))
    >>> read_counts([3, 6, 1, 6], kind="observations", outcomes="1-6").counts
    (1, 0, 1, 0, 0, 2)
    """
    if (source is None) == (text is None):
        raise ValueError("Give either source (a path, an open file or bytes) or text=, not both.")
    if not isinstance(text, str | None):
        raise ValueError(f"text must be a string, not {type(text).__name__}.")
    if kind not in (None, "observations", "counts"):
        raise ValueError(f"kind must be 'observations' or 'counts', not {kind!r:.60}.")
    given = [[*x] if isinstance(x, Iterator) else x for x in (column, outcomes)]  # to use again
    ask, sheets = Ask(given[0], given[1], kind), []
    try:
        sheets = open_sheets(source, text)
        return read(sheets, ask)[0]
    except Refusal as refusal:
        cause, found = str(refusal), remedies(refusal, sheets, ask)
    offers = " or ".join(written(change) for change, _ in found)
    gives = "; or ".join(brief(reading) for _, reading in found)
    raise ValueError(cause + f" Say {offers}. That gives {gives}." * bool(found))


def open_sheets(source: Any, text: str | None) -> list[Sheet]:
    is_file = isinstance(source, str | os.PathLike | bytes | bytearray | memoryview)
    if text is None and not (is_file or callable(getattr(source, "read", None))):
        return [_source.from_collection(source)]
    content = _source.load(source) if text is None else text
    if isinstance(content, bytes) and content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return from_workbook(content)
    _source.check_size(len(content), "The text")
    sheet = from_text(content if isinstance(content, str) else _source.decode(content))
    if text is None and not sheet.rows:
        raise Refusal("The file is empty.")
    return [sheet]
