"""Numbers as a reader wants them: rounded, in captions and in small tables."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape
from numbers import Integral, Real

import numpy as np


def readable(value: object, digits: int = 4) -> str:
    """Whole numbers in full, others to a few significant digits, and text as it is."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return "(" + ", ".join(readable(item, digits) for item in value) + ")"
    if isinstance(value, bool | Fraction) or not isinstance(value, Real):
        return str(value)
    if isinstance(value, Integral):
        return f"{value:,}"
    # Rounding twice keeps a value such as 0.15625 from tipping either way on its last bit.
    number = float(f"{float(value):.{max(digits, 11)}g}") + 0.0
    if math.isinf(number):
        return "∞" if number > 0 else "-∞"
    if 10**digits - 0.5 <= abs(number) < 1e9:
        return f"{number:,.0f}"
    return f"{number:.{digits}g}"


def distinct(values: Sequence[object]) -> list[str]:
    """A different name for each value: with more digits if need be, or else with a number."""
    for digits in range(4, 18):
        names = [readable(value, digits) for value in values]
        if len(set(names)) == len(names):
            return names
    names = [readable(value) for value in values]
    return [
        f"{name} [{i}]" if names.count(name) > 1 else name for i, name in enumerate(names, start=1)
    ]


def typed_number(text: str) -> float | None:
    """The number that someone meant by 1,000, 0,5, 1e3, ½ or 35%, or None if it is no number."""
    text = "".join(unicodedata.normalize("NFKC", text).split())
    text = text.translate({ord("−"): "-", ord("⁄"): "/", ord("∞"): "inf"})
    grouped = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
    top, _, bottom = text.replace(",", "" if grouped else ".").replace("%", "/100").partition("/")
    try:
        number = float(top) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        return None
    return None if math.isnan(number) else number


def as_html(text: str) -> str:
    """Text that stays text: neither markup nor, between two dollar signs, a formula."""
    return escape(text).replace("$", "<span>$</span>")


def caption(numbers: Mapping[str, str]) -> str:
    """A row of named numbers. Its height depends on the names alone, so it never jumps."""
    cells = "".join(
        '<div style="min-width:0;display:flex;flex-direction:column;justify-content:flex-end">'
        f'<div style="font-size:0.9em">{as_html(name)}</div>'
        '<div style="font-size:1.15em;font-weight:600;height:1.4em;white-space:nowrap;'
        f'overflow:hidden;text-overflow:ellipsis">{as_html(value)}</div></div>'
        for name, value in numbers.items()
    )
    return (
        '<div class="bayesinv-numbers" role="status" style="display:grid;gap:0.3em 1em;'
        "grid-template-columns:repeat(auto-fit,minmax(9em,1fr));max-width:900px;"
        f'line-height:1.3;text-align:center;margin:0.3em 0">{cells}</div>'
    )


@dataclass(frozen=True, repr=False)
class _Table:
    rows: list[list[str]]

    def __repr__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.rows, strict=True)]
        return "\n".join("  ".join(map(str.rjust, row, widths)) for row in self.rows)

    def _repr_html_(self) -> str:
        def line(row: list[str], tag: str) -> str:
            return "<tr>" + "".join(f"<{tag}>{as_html(cell)}</{tag}>" for cell in row) + "</tr>"

        body = "".join(line(row, "td") for row in self.rows[1:])
        return (
            '<table class="bayesinv-table" style="font-size:1em">'
            f"<thead>{line(self.rows[0], 'th')}</thead><tbody>{body}</tbody></table>"
        )


def table(header: Iterable[object], rows: Iterable[Iterable[object]], *, digits: int = 4) -> object:
    """A table to end a cell with, its numbers rounded to so many significant digits.

    >>> table(["tosses", "share"], [(3, 0.0), (10_000, 0.50671)])
    tosses   share
         3       0
    10,000  0.5067
    """
    cells = [[readable(value, digits) for value in row] for row in (header, *rows)]
    for number, row in enumerate(cells):
        if len(row) != len(cells[0]):
            raise ValueError(f"row {number} has {len(row)} entries; the header has {len(cells[0])}")
    return _Table(cells)
