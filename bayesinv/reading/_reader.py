"""The reader for a student's own data."""

import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any, Literal

from bayesinv.reading import _observations, _tallies
from bayesinv.reading import _words as words
from bayesinv.reading._layout import Table, lay_out
from bayesinv.reading._outcomes import Reading, gather
from bayesinv.reading._selection import select
from bayesinv.reading._shapes import choose
from bayesinv.reading._sheet import Arguments, Question, Sheet, some
from bayesinv.reading._source import open_sheets

MOST_OFFERS = 6
#: Arguments that answer a question, and what they give, or None if another question follows.
Offer = tuple[Arguments, Reading | None]


def read_counts(
    source: str | os.PathLike[str] | IO[Any] | bytes | Collection[Any] | None = None,
    *,
    text: str | None = None,
    column: str | int | Iterable[str | int] | None = None,
    outcomes: Iterable[str | int] | None = None,
    kind: Literal["observations", "counts"] | None = None,
    rows: str | None = None,
    skip: str | int | Iterable[int] | None = None,
    header: bool | None = None,
) -> Reading:
    """Count the outcomes in typed text, a CSV file, an .xlsx workbook or a Python collection.

    Give either `text` or `source`: a path, an open file or bytes, of up to 50 MB, or else a list,
    an array, a pandas Series or DataFrame, or a mapping of counts. The data may be a sequence
    (HTHH, 0/1, words, rolls), columns of observations, labels and counts, or a column of counts
    for each outcome. The result has `.labels`, `.counts`, `.sequence` and `.notes`.

    Data that are wrong, or can mean two things, raise `ValueError`. It names the cause, and the
    arguments that settle it:

    - `column` is a heading, a number counted from 1, a list of them, or cells such as
      ``"B1:C9"``. ``"Monday!"`` or ``"Monday!Coin"`` also chooses a sheet.
    - `outcomes` lists all that could have occurred, in the order wanted: a list, or a string
      such as ``"H, T"`` or ``"1-6"``.
    - `kind` says whether numbers are ``"observations"`` or ``"counts"``.
    - `rows` gives the first and last lines of the table, header included, as in ``"2:9"``.
    - `skip` lists lines to leave out.
    - `header` says whether the first line of the table holds headings.

    >>> reading = read_counts(text="TTTHH HTHTT")
    >>> reading.labels, reading.counts
    (('H', 'T'), (4, 6))
    >>> read_counts([3, 6, 1, 6], kind="observations").counts
    (1, 0, 1, 0, 0, 2)
    """
    if (source is None) == (text is None):
        raise ValueError("Give either source (a path, an open file or bytes) or text=, not both.")
    if not isinstance(text, str | None):
        raise ValueError(f"text must be a string, not {type(text).__name__}.")
    given = {"column": column, "outcomes": outcomes, "skip": skip}
    given = {name: list(x) if isinstance(x, Iterator) else x for name, x in given.items()}
    arguments = given | {"kind": kind, "rows": rows, "header": header}
    try:
        sheets = open_sheets(source, text)
    except Question as question:
        raise ValueError(str(question)) from None
    result = attempt(sheets, arguments)
    if isinstance(result.outcome, Reading):
        return result.outcome
    message = str(result.outcome)
    if found := offers(result.outcome, sheets, arguments):
        says = (", ".join(f"{name}={x!r}" for name, x in way.items()) for way, _ in found)
        gives = (brief(reading) if reading else "a further question" for _, reading in found)
        message += f" Say {' or '.join(says)}. That gives {'; or '.join(gives)}."
    raise ValueError(message)


@dataclass
class Attempt:
    """A reading or a question, and the table as far as it was understood."""

    outcome: Reading | Question
    table: Table | None


def attempt(sheets: list[Sheet], arguments: Arguments) -> Attempt:
    table = None
    try:
        table = Table(select(sheets, arguments))
        return Attempt(_read(table), table)
    except Question as question:
        return Attempt(question.with_traceback(None), table)


def _read(table: Table) -> Reading:
    lay_out(table)
    if not table.lines and table.selection.outcomes:
        return gather({}, table, sequence=())
    if not table.lines:
        raise Question("There are no data: the text, or the part that was chosen, is empty.")
    if table.selection.sheet.name:
        table.notes.insert(0, f"Read the sheet {table.selection.sheet.name!r}.")
    kind = choose(table)
    shares = [c for c in table.counted if c.is_headed(words.SHARE) and c.is_numeric]
    if shares and not table.selection.kind:
        cause = f"Column {shares[0]} holds percentages, not counts, so the sample size is unknown."
        raise Question(cause)
    used = {table.labels, *table.counted}
    if unused := some(column for column in table.columns if column not in used):
        table.notes.append(f"Columns not used: {unused}.")
    return _tallies.add_up(table) if kind == "counts" else _observations.count(table)


def offers(question: Question, sheets: list[Sheet], arguments: Arguments) -> list[Offer]:
    """The answers to a question that lead somewhere, each tried once."""
    found: list[Offer] = []
    seen = set()
    for answer in question.answers[:MOST_OFFERS]:
        if len(str(answer)) > 1000:  # too long to type
            continue
        outcome = attempt(sheets, arguments | answer).outcome
        if isinstance(outcome, Question):
            if outcome.answers and str(outcome) != str(question):
                found.append((answer, None))
        elif (outcome.labels, outcome.counts) not in seen:
            seen.add((outcome.labels, outcome.counts))
            found.append((answer, outcome))
    return sorted(found, key=lambda offer: offer[1] is None)


def brief(reading: Reading) -> str:
    pairs = zip(reading.labels, reading.counts, strict=True)
    return some((f"{label:.200}: {count:,}" for label, count in pairs), 7)
