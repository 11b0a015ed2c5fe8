"""The columns of a table, and what each is for."""

import re
from numbers import Integral
from operator import itemgetter

from bayesinv.reading import _cells
from bayesinv.reading._cells import SAMPLE, Row, filled, key, quote, some
from bayesinv.reading._sheet import Refusal, Sheet, listed

_ASIDE = ("stamp", "percent", "aside", "sum")
WHO = ("index", "person")
#: Cells, each before a slash, that hold tosses or rolls rather than a count, as 0110 does.
_TYPED = re.compile(r"(?>([0-6 ]{8,}|\d([,; ]+\d){3,})/)+|(?=(.*/)?0\d)([01]+/)+")


class Column:
    def __init__(self, number: int, heading: str, cells: list[str], cased: bool) -> None:
        self.number, self.heading, self.cells = number, heading, cells  # counted from 1
        self.sample = filled(cells[:SAMPLE]) or filled(cells)[:SAMPLE]
        self.values = [n for n in map(_cells.integer, self.sample) if n is not None]
        self.sort = _cells.commonest(self.sample)
        self.typed = bool(_TYPED.fullmatch("/".join([*self.sample, ""])))
        self.role = self._role()
        many = filled(cells[:10_000]) or self.sample
        self.variety = len(set(map(str if cased else key, set(many))))
        self.distinct = self.variety == len(many)
        #: Whether it counts up, as an index and the faces of a die do. A few rows prove little.
        runs = self.values in ([1], [0, 1], [1, 0], [1, 2]) or _cells.counts_up(self.sample)
        rising = len(self.values) == len(self.sample) >= 10 and self.values == sorted(
            {*self.values}
        )
        runs = runs or (rising and self.values[-1] < 1.2 * len(self.values))  # rows were deleted
        self.numbering = runs and (number == 1 or not heading or len(self.values) > 4)

    def __str__(self) -> str:
        return quote(self.heading) if self.heading else str(self.number)

    def _role(self) -> str:
        """What the heading says, where the cells bear it out."""
        told = _cells.role(self.heading)
        if self.sort in ("stamp", "percent", "person"):
            return self.sort
        if told in ("", "trials") and self.typed:
            return "outcome"
        if self.sort == "word" and key(self.heading) == "tally":
            return "aside"
        needs_digits = told in ("count", "trials", "index", "percent", "stamp")
        return "" if needs_digits and not re.search(r"\d", "".join(self.sample)) else told


class Table:
    """The columns that have a heading or a cell, sorted by what they can be for."""

    def __init__(self, sheet: Sheet, header: Row, names: list[str]) -> None:
        self.columns, self.size, self.ask = _columns(sheet, header), len(sheet.rows), sheet.ask
        _mark_sums(self.columns)
        self.spaced = sheet.separator == " "
        self.has_replies = any(c.role in ("stamp", "person") for c in self.columns)
        self.named = list(dict.fromkeys(self._look_up(name, sheet) for name in names))
        self.useful = [c for c in self.columns if c.sort and c.role not in _ASIDE]
        self.countable = [c for c in self.named or self.columns if c.sort in ("number", "")]
        #: Those that may hold observations or counts.
        self.answers = self.named or self._answers()
        self.numbers = [c for c in self.answers if c.sort in ("number", "percent", "")]

    def _answers(self) -> list[Column]:
        def is_dull(c: Column) -> bool:
            """Whether it holds row numbers, or words of its own that never recur or never vary."""
            if c.sort != "word":
                return c.numbering and c.role != "repeat" and c is not found[-1]
            shared = any(o is not c and set(o.sample) & set(c.sample) for o in found[:20])
            return (c.distinct or c.variety == 1) and not shared and c.role != "repeat"

        found = [c for c in self.useful if c.role not in WHO]
        shares = [c for c in self.columns if c.sort == "percent" and not c.distinct]
        return [c for c in found if not is_dull(c)] or found[-1:] or shares

    def labels_for(self, counts: Column) -> list[Column]:
        """The columns that are likeliest to say what this one counts."""

        def merit(c: Column) -> tuple[bool, ...]:
            naming = c.variety > 1 and c.role not in WHO
            return c in self.named, naming, c.sort != "number", c.role == "outcome", c.numbering

        labels = [c for c in self.useful if c is not counts and c.role not in ("repeat", "count")]
        if counts.role != "count":  # numbers are labels only if they come first and never recur
            labels = [
                c for c in labels if c.sort != "number" or (c is self.useful[0] and c.distinct)
            ]
        best = max(map(merit, labels), default=())
        return [c for c in labels if merit(c) == best]

    def name_of(self, column: Column) -> str | int:
        """Its heading, if that is enough to find it by, or else its number."""
        alone = sum(key(c.heading) == key(column.heading) for c in self.columns) == 1
        plain = re.fullmatch(r"[^\d,][^,]{0,60}", column.heading)
        return column.heading if alone and plain else column.number

    def _look_up(self, name: str, sheet: Sheet) -> Column:
        found = [c for c in self.columns if str(c.number) == name]
        found = found or [c for c in self.columns if key(c.heading) == key(name)]
        if len(found) == 1:
            return found[0]
        choices = some((f"{c.number} ({c})" if c.heading else c for c in found or self.columns), 20)
        cause = f"There is {'more than one' if found else 'no'} column {quote(name)}"
        remedies = [sheet.naming(c.number) for c in found] or [{"column": None}]
        raise Refusal(f"{cause}. The columns are: {choices}.", *remedies)


def _columns(sheet: Sheet, header: Row) -> list[Column]:
    columns, rows = [], _padded(sheet, header)
    cased = len(sheet.ask.known) < len(sheet.ask.declared)  # as AA, Aa and aa are
    for i in range(len(rows[0])):
        heading, cells = "".join(header[i : i + 1]), [*map(itemgetter(i), rows)]
        if heading or any(cells):
            columns.append(column := Column(i + 1, heading, cells, cased))
            stray = any(header) and not heading and 2 * cells.count("") >= len(cells)
            if sheet.header and heading == "count":
                column.sort, column.role = "number", "count"
            elif key(heading) == "no" and "yes" in map(key, header):
                column.role = ""  # an answer, and not a row number
            elif stray or (len(columns) > 2 and _is_share(column)):
                column.role = "aside"
    return columns


def _padded(sheet: Sheet, header: Row) -> list[Row]:
    """The rows, all of one length. One that is too long may have a comma in a cell."""
    rows, size, lengths = sheet.rows, len(header), set(map(len, sheet.rows))
    if lengths == {width := max(size, *lengths)} and size in (0, width) and width <= 20_000:
        return rows
    last = {row[size - 1] for row in rows[:SAMPLE] if len(row) == size > 0}
    for i, row in enumerate(rows if sheet.separator and width > size > 0 else []):
        if (extra := filled(row[size:])) and (_cells.sort(extra[0]) != "word" or extra[0] in last):
            cause = f"There are {len(row)} cells on {sheet.place(i)}, but {size} in the header."
            if sheet.separator == " ":
                raise Refusal(f"{cause} Give each column a heading, and set them two spaces apart.")
            raise Refusal(f"{cause} Put quotes around a cell that holds {sheet.separator!r}.")
    if width * len(rows) > 100_000 + 10 * sum(map(len, rows)) or width > 20_000:
        raise Refusal("Some rows are far too long. Remove the cells that stand out to the right.")
    return [row + ("",) * (width - len(row)) for row in rows]


def _is_share(column: Column) -> bool:
    """Whether its numbers are fractions that add up to 1 or 100."""
    plain = all(re.fullmatch(r"[0-9]*[.,]?[0-9]+", cell) for cell in column.sample)
    total = sum(float(cell.replace(",", ".")) for cell in column.sample if plain)
    return len(column.values) < len(column.sample) and (0.97 < total < 1.03 or 99 < total < 101)


def _mark_sums(columns: list[Column]) -> None:
    """Mark a first or last column that is, in each row, the sum of the others."""
    numbers = [c for c in columns if c.sort == "number" and c.role not in (*WHO, *_ASIDE)]
    numbers = [c for c in numbers if not (c.numbering and c is columns[0] and c.cells[1:])]
    for whole in numbers[:1] + numbers[-1:] if len(numbers) > 2 else []:
        rows = zip(whole.values, *(c.values for c in numbers if c is not whole), strict=False)
        adds = [n == sum(rest) for n, *rest in rows]
        headed = whole is numbers[-1] and _cells.is_total(whole.heading)
        if whole.role != "repeat" and (headed or sum(adds) >= 0.9 * len(adds) > 2):
            whole.role = "sum"


def names_in(sheet: Sheet) -> list[str]:
    """The headings or numbers that `column` lists. A heading may itself hold a comma."""
    if (column := sheet.ask.column) is None:
        return []
    name = _cells.clean(str(column)).strip("'\"")
    tops = {key(cell) for row in [sheet.header, *sheet.rows[:20]] for cell in filled(row)}
    single = isinstance(column, str) and name[:1].isalpha() and "," not in name
    if single or isinstance(column, Integral) or key(name) in tops:
        return [name]
    return listed(column, "column")
