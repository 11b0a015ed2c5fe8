"""What the caller said about the data: the arguments of `read_counts`, parsed."""

import ast
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import Any

from bayesinv.reading._sheet import (
    Arguments,
    Question,
    Row,
    Sheet,
    clean,
    filled,
    quote,
    some,
    tidy,
)
from bayesinv.reading._words import key

_LETTERS = [a + b for a in ["", *ascii_uppercase] for b in ascii_uppercase]  # of columns
_CELLS = re.compile(r"(?:(.+), *)?([A-Z]{0,2})(\d{1,9}):([A-Z]{0,2})(\d{1,9})")


@dataclass
class Selection:
    """The part of the data to count, and how. What is empty or None is left to the reader."""

    sheet: Sheet
    lines: range | None
    skip: set[int]
    #: The numbers of the columns that may be looked at, as in B1:C9.
    within: range
    column: Any
    header: bool | None
    kind: str | None
    outcomes: list[str]
    #: What surrounds a column's name in an argument that keeps to this sheet and these cells.
    around: tuple[str, str]

    @cached_property
    def keys(self) -> set[str]:
        return set(map(key, self.outcomes))

    def cut(self, row: Row) -> Row:
        return row[self.within.start - 1 : self.within.stop - 1]

    def cells(self) -> tuple[Sequence[int], list[Row]]:
        """The lines that are selected and hold something, and their cells."""
        if self.lines is None and not self.skip:
            return self.sheet.lines, self.sheet.rows
        return tidy(
            (line, self.cut(row))
            for line, row in zip(self.sheet.lines, self.sheet.rows, strict=True)
            if line not in self.skip and (self.lines is None or line in self.lines)
        )

    def choosing(self, names: list[Any]) -> Arguments:
        """The argument that chooses these columns."""
        if any(self.around):
            return {"column": ", ".join(map(str, names)).join(self.around)}
        return {"column": names[0] if len(names) == 1 else names}

    def skipping(self, lines: Iterable[int]) -> Arguments:
        """The argument that leaves out these lines too."""
        return {"skip": sorted(self.skip.union(lines))}


def select(sheets: list[Sheet], arguments: Arguments) -> Selection:
    column, rows, header, kind = map(arguments.get, ("column", "rows", "header", "kind"))
    if kind not in (None, "observations", "counts"):
        raise Question(f"kind must be 'observations' or 'counts', not {kind!r:.60}.")
    if header not in (None, True, False):
        raise Question(f"header must be True or False, not {header!r:.60}.")
    sheet, column = _sheet(sheets, column)
    within, after = range(1, 2**31), ""
    if isinstance(column, str) and (cells := _CELLS.fullmatch(column)):
        column, left, top, right, bottom = cells.groups()
        last = _LETTERS.index(right) + 2 if right else within.stop
        within = range(_LETTERS.index(left or "A") + 1, last)
        rows, after = rows or f"{top}:{bottom}", f", {left}{top}:{right}{bottom}"
    skip = listed(arguments.get("skip"), "skip")
    if not all(map(str.isdecimal, skip)):
        raise Question("skip must be the numbers of lines, such as '3, 7'.")
    outcomes = listed(arguments.get("outcomes"), "outcomes")
    if len(set(outcomes)) < len(outcomes) or isinstance(arguments.get("outcomes"), int):
        raise Question("outcomes must be a list of the outcomes, each once, such as 'H, T'.")
    around = f"{sheet.name}!" if len(sheets) > 1 else "", after
    lines = None if rows is None else _lines(rows)
    return Selection(
        sheet, lines, set(map(int, skip)), within, column, header, kind, outcomes, around
    )


def listed(value: Any, name: str) -> list[str]:
    """The items of a list, or of a string such as "H, T" or "1-6"."""
    if value is None:
        return []
    if isinstance(value, str) and value.startswith(("['", '["')):  # a list, as the box shows it
        with suppress(ValueError, SyntaxError):
            value = ast.literal_eval(value)
    if isinstance(value, str):
        text = value.strip("'\"[] ")
        if span := re.fullmatch(r"(\d{1,4}) ?(?:-|–|\.\.+|to) ?(\d{1,4})", text):
            value = range(int(span[1]), int(span[2]) + 1)
        else:
            parts = re.split("[,;]" if re.search("[,;]", text) else " ", text)
            value = [part.strip("'\" ") for part in parts]
    items = value if isinstance(value, Iterable) else [value]
    if not (found := filled(clean(str(item)) for item in items)) and name != "skip":
        raise Question(f"{name} must be a list with something in it.")
    return found


def declaring(labels: Iterable[str]) -> Arguments:
    """The argument that makes these the outcomes."""
    items = list(labels)
    plain = len(items) > 1 and not re.search(r"[][,;'\"]", "".join(items))
    return {"outcomes": ", ".join(items) if plain else items}


def _lines(rows: object) -> range:
    if not (said := re.fullmatch(r" *(\d*) *[-–:] *(\d*) *", str(rows))):
        raise Question(f"rows must be a first and a last line, such as '2:9', not {rows!r:.60}.")
    return range(int(said[1] or 0), int(said[2] or 2**31 - 2) + 1)


def _sheet(sheets: list[Sheet], column: Any) -> tuple[Sheet, Any]:
    """The sheet with the data, or the one that "Monday!Coin" names, and the rest of `column`."""
    for sheet in sorted(sheets, key=lambda sheet: -len(sheet.name)):
        named = re.match(rf"(?i)['\" ]*{re.escape(sheet.name.strip())}['\" ]*!", str(column))
        if named and sheet.name:
            return sheet, column[named.end() :].strip("'\" ") or None
    found = [sheet for sheet in sheets if not _is_prose(sheet)] or sheets
    if len(found) > 1:
        names = [sheet.name for sheet in found]
        cause = f"Several sheets hold data: {some(map(quote, names))}."
        raise Question(cause, *({"column": f"{name}!"} for name in names))
    return found[0], column


def _is_prose(sheet: Sheet) -> bool:
    """Whether a sheet holds just a few different lines of words, such as instructions."""
    rows = sheet.rows
    if len(rows) > 10 or len(set(rows)) < len(rows) or any(filled(row)[1:] for row in rows):
        return False
    return any(re.search(r"[^\W\d]{4} \w", "".join(row)) for row in rows)
