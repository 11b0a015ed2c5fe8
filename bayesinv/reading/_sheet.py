"""A sheet of cells, and the question that is raised where it cannot be read."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

Row = tuple[str, ...]
Arguments = dict[str, Any]

#: How many rows are looked at to tell what a column holds. All are checked as they are counted.
SAMPLE = 200


class Question(ValueError):
    """Why the data were not read, the arguments that may settle it, and the lines at fault."""

    def __init__(self, cause: str, *answers: Arguments, lines: Sequence[int] = ()) -> None:
        super().__init__(cause)
        self.answers, self.lines = answers, lines


@dataclass
class Sheet:
    """The rows that hold something, and the numbers of their lines."""

    lines: Sequence[int]
    rows: list[Row]
    name: str = ""
    #: A Python collection knows its headings, and has no title or footer. A file has None here.
    headings: Row | None = None
    #: Whether 5,067 may be a fraction, as it may where semicolons separate the cells.
    decimal_comma: bool = False


def tidy(numbered: Iterable[tuple[int, Sequence[str]]]) -> tuple[Sequence[int], list[Row]]:
    """The lines that hold something, and their cells, cleaned."""
    # Equal rows share one tuple, or a long column would take a hundred times its size.
    cell = lru_cache(4096)(clean)
    row = lru_cache(4096)(lambda *cells: tuple(map(cell, cells)))
    lines, rows = array("i"), []
    for line, raw in numbered:
        if any(cells := row(*raw)):
            lines.append(line)
            rows.append(cells)
    return lines, rows


def clean(cell: str) -> str:
    """The cell without the differences that cannot be seen, and with 3.0 written as 3."""
    if cell.isascii() and cell.isalnum():
        return cell
    cell = unicodedata.normalize("NFC", re.sub("[\u200b\ufeff\xad]", "", cell))
    cell = re.sub(r"\s{2,}|[^\S ]", " ", cell).strip()
    # Not 5.000, which may be thousands, nor 1.1E+09, which a spreadsheet has rounded.
    if re.fullmatch(r"[0-9]{1,15}\.(0{0,2}|0{4,})|[0-9](\.[0-9]+)?[eE]\+0[0-5]", cell):
        return str(int(float(cell))) if float(cell).is_integer() else cell
    return cell


def filled(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell]


def quote(cell: str, at: int = 0) -> str:
    """The cell in quotation marks. Of a long one, the part around position `at`."""
    start = max(0, at - 30) if len(cell) > 80 else 0
    before, after = "…" if start else "", "…" if len(cell) > start + 80 else ""
    shown = before + cell[start : start + 80] + after
    return repr(re.sub(r"\S+@\S+", "(an address)", shown))


def some(items: Iterable[object], most: int = 8) -> str:
    """The first few items, joined by commas."""
    shown = [str(item) for item in islice(items, most + 1)]
    return ", ".join(shown[:most]) + (", …" if len(shown) > most else "")
