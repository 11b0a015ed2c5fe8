"""The columns of a table, and what each is for."""

import re
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

from bayesinv.reading import _cells
from bayesinv.reading._cells import SAMPLE, Row, filled, key, quote, some
from bayesinv.reading._sheet import Refusal, Sheet, listed

ASIDE = ("stamp", "percent", "aside")
WHO = ("index", "person")
_TYPED = re.compile(r"([0-6 ]{8,},)+|(?=(.*,)?0\d)([01]+,)+")  # 0110 is tosses, not a count


@dataclass(eq=False)
class Column:
    number: int  # counted from 1, as the user does
    heading: str
    cells: list[str]

    def __post_init__(self) -> None:
        self.sample = filled(self.cells[:SAMPLE]) or filled(self.cells)[:SAMPLE]
        self.values = [n for n in map(_cells.integer, self.sample) if n is not None]
        self.sort = _cells.commonest(self.sample)
        self.role = self._role()
        many = filled(self.cells[:10_000]) or self.sample
        self.variety = len(set(map(key, set(many))))
        self.distinct = self.variety == len(many)

    def __str__(self) -> str:
        return quote(self.heading) if self.heading else str(self.number)

    def _role(self) -> str:
        """What the heading says, where the cells bear it out."""
        told = _cells.role(self.heading)
        if self.sort in ("stamp", "percent", "person"):
            return self.sort
        typed = _TYPED.fullmatch(",".join([*self.sample, ""])) and told in ("", "trials")
        if typed or (self.sort == "coin" and told not in ("person", "repeat")):
            return "outcome"
        if self.sort == "word" and key(self.heading) == "tally":
            return "aside"
        numeric = told in ("count", "trials", "index", "percent") and self.sort != "number"
        timeless = told == "stamp" and not re.search(r"\d", "".join(self.sample))
        return "" if numeric or timeless else told

    @cached_property
    def numbering(self) -> bool:
        """Whether it counts up, as an index and the faces of a die do."""
        values, size = self.values, len(self.sample)
        if (
            len(values) < size
            or self.role == "count"
            or (size < 5 and self.number > 1 and self.heading)
        ):
            return False
        patchy = size >= 10 and values == sorted(set(values)) and values[-1] < 1.2 * size
        short = values in ([1], [1, 2], [0, 1]) and (not self.heading or self.role == "outcome")
        return _cells.counts_up(self.sample) or patchy or short


def find_columns(sheet: Sheet, header: Row, names: list[str]) -> tuple[list[Column], list[Column]]:
    """The columns that have a heading or a cell, and those of them that the user has named."""
    columns = []
    for i in range(_width(sheet, header)):
        cells = [row[i] if i < len(row) else "" for row in sheet.rows]
        if any(cells) or any(header[i : i + 1]):
            columns.append(column := Column(i + 1, "".join(header[i : i + 1]), cells))
            stray = any(header) and not column.heading and 2 * cells.count("") >= len(cells)
            if sheet.header and _cells.role(column.heading) == "count":
                column.sort, column.role = "number", "count"
            elif key(column.heading) == "no" and "yes" in map(key, header):
                column.role = ""  # an answer, and not a row number
            elif stray or (len(columns) > 2 and _is_share(column)):
                column.role = "aside"
    numbers = [c for c in columns if c.sort == "number" and not c.numbering]
    numbers = [c for c in numbers if c.role not in (*WHO, *ASIDE)]
    for whole in numbers[:1] + numbers[-1:] if len(numbers) > 2 else []:
        rows = zip(whole.values, *(c.values for c in numbers if c is not whole), strict=False)
        adds = [n == sum(rest) for n, *rest in rows]
        headed = whole is numbers[-1] and _cells.is_total(whole.heading)
        if headed or (whole.role != "repeat" and sum(adds) >= 0.9 * len(adds) > 2):
            whole.role = "sum"  # of the other columns, in each row
    return columns, list(dict.fromkeys(_look_up(name, columns, sheet) for name in names))


def _width(sheet: Sheet, header: Row) -> int:
    rows, size = sheet.rows, len(header)
    width = max(size, max(map(len, rows)))
    last = {row[size - 1] for row in rows[:SAMPLE] if len(row) == size > 0}
    for i, row in enumerate(rows if sheet.separator and width > size > 0 else []):
        if (extra := filled(row[size:])) and (_cells.sort(extra[0]) != "word" or extra[0] in last):
            cause = f"There are {len(row)} cells on {sheet.place(i)}, but {size} in the header."
            raise Refusal(f"{cause} Put quotes around a cell that holds {sheet.separator!r}.")
    if width * len(rows) > 100_000 + 10 * sum(map(len, rows)) or width > 20_000:
        raise Refusal("Some rows are far too long. Remove the cells that stand out to the right.")
    return width


def _is_share(column: Column) -> bool:
    """Whether its numbers are fractions that add up to 1 or 100."""
    plain = all(re.fullmatch(r"[0-9]*[.,]?[0-9]+", cell) for cell in column.sample)
    total = sum(float(cell.replace(",", ".")) for cell in column.sample if plain)
    return len(column.values) < len(column.sample) and (0.97 < total < 1.03 or 99 < total < 101)


def names_in(sheet: Sheet) -> list[str]:
    if (column := sheet.ask.column) is None or isinstance(column, Integral):
        return [str(column)] * (column is not None)
    if isinstance(column, str) and (name := _cells.clean(column)):
        tops = {key(cell) for row in [sheet.header, *sheet.rows[:20]] for cell in row}
        for whole in (whole for whole in (name, name.strip("'\"")) if key(whole) in tops):
            return [whole]
        if "," not in name and not name.lstrip("'[")[:1].isdigit():
            return [name]
    return listed(column, "column")


def _look_up(name: str, columns: list[Column], sheet: Sheet) -> Column:
    """A column by its number, or else by its heading."""
    found = [c for c in columns if str(c.number) == name]
    found = found or [c for c in columns if key(c.heading) == key(name)]
    if len(found) == 1:
        return found[0]
    choices = some((f"{c.number} ({c})" if c.heading else c for c in found or columns), 20)
    cause = f"There is {'more than one' if found else 'no'} column {quote(name)}"
    remedies = [sheet.naming(c.number) for c in found] or [{"column": None}]
    raise Refusal(f"{cause}. The columns are: {choices}.", *remedies)
