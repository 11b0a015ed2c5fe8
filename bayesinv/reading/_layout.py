"""Find a table's header and body among its titles, totals and notes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bayesinv.reading import _cells, _headings
from bayesinv.reading._cells import MISSING, STAMP, family, integer, is_percentage, key, quote
from bayesinv.reading._rows import SAMPLE, Row, Sheet, filled


@dataclass(eq=False)
class Column:
    number: int  # counted from 1, as the user does
    heading: str
    cells: list[str]
    total: tuple[str, str] | None = None  # what a Total row says, and where

    def __str__(self) -> str:
        return quote(self.heading) if self.heading else str(self.number)

    @property
    def argument(self) -> str:
        """What to give `column` to get this one."""
        usable = 0 < len(self.heading) <= 60 and integer(self.heading) is None
        return repr(self.heading) if usable else str(self.number)

    @cached_property
    def sort(self) -> str:
        sample = filled(self.cells[: 5 * SAMPLE]) or filled(self.cells)[:SAMPLE]
        return _commonest(sample)

    @cached_property
    def role(self) -> str:
        """What the column is for, as far as its heading and its cells tell."""
        if self.sort in ("stamp", "percent", "person"):
            return self.sort
        told = _headings.role(self.heading)
        if self.sort == "word" and key(self.heading) == "tally":
            return "aside"
        if self.sort == "coin" and told not in ("person", "repeat"):
            return "outcome"
        numeric = told in ("count", "trials", "index", "percent")
        return "" if numeric and self.sort != "number" else told

    @cached_property
    def variety(self) -> int:
        return len(set(map(key, set(self.cells) - {""})))

    @cached_property
    def distinct(self) -> bool:
        return self.variety == len(self.cells) - self.cells.count("")

    @cached_property
    def numbering(self) -> bool:
        """Whether it runs 1, 2, 3, as both an index and the faces of a die do."""
        values = [integer(cell) for cell in filled(self.cells[:SAMPLE])]
        known = [value for value in values if value is not None]
        rising = known == sorted(set(known)) and len(known) == len(values) >= 10
        patchy = rising and known[0] < 2 and known[-1] < 1.2 * len(known)  # rows were deleted
        if len(values) < 3:
            leading = self.number == 1 and (not self.heading or self.role == "outcome")
            return leading and sorted(known) in ([1], [1, 2], [0, 1]) and None not in values
        return self.role != "count" and (counts_up(self.cells[:SAMPLE]) or patchy)


def counts_up(cells: Sequence[str]) -> bool:
    values = [integer(cell) for cell in cells]
    return len(values) > 2 and any(values == list(range(a, a + len(values))) for a in (0, 1, 2))


def _sort(cell: str) -> str:
    if is_percentage(cell):
        return "percent"
    if not _cells.is_number(cell) and STAMP.fullmatch(cell):
        return "stamp"
    if cell == _cells.UNSAVED:
        return "number"
    return "person" if "@" in cell[1:-3] and " " not in cell else family(cell)


def _commonest(cells: list[str]) -> str:
    sorts = Counter(map(_sort, cells))
    return max(sorts, key=lambda sort: (sorts[sort], sort != "word"), default="")


def find_columns(sheet: Sheet, names: list[str], known: set[str]) -> list[Column]:
    """Cut the sheet down to its body, and return the columns that have a heading or a cell."""
    top = _header(sheet, set(map(key, names)))
    header = sheet.rows[top] if top is not None else ()
    if top is not None:
        sheet.leave_out(range(top), "a title")
        sheet.notes.append(f"Took {sheet.place(0)} as the header.")
        del sheet.rows[0], sheet.lines[0]
        again = [i for i, row in enumerate(sheet.rows) if row == header] if len(header) > 1 else []
        sheet.leave_out(again * (family(header[-1]) != "number"), "a repeat of the header")
    else:
        wide = (i for i, row in enumerate(sheet.rows[:10]) if len(filled(row)) > 1)
        start = next(wide, 0)
        titles = all(family(filled(row)[0]) == "word" for row in sheet.rows[:start])
        sheet.leave_out(range(start * titles), "a title")
    _drop_notes(sheet)
    total = _drop_totals(sheet, known)
    if not sheet.rows:
        raise ValueError("There is a header, but no data under it yet.")
    width = max(len(header), max(map(len, sheet.rows)))
    _check_shape(sheet, header, width)
    columns = []
    for i in range(width):
        cells = [row[i] if i < len(row) else "" for row in sheet.rows]
        stated = (total[0][i], total[1]) if total and i < len(total[0]) else None
        if any(cells) or any(header[i : i + 1]):
            columns.append(Column(i + 1, "".join(header[i : i + 1]), cells, stated))
    return columns


def _header(sheet: Sheet, names: set[str]) -> int | None:
    """The index of the header, which is the likeliest row that does not resemble the body."""
    rows = [row[:SAMPLE] for row in sheet.rows[:SAMPLE]]
    for i, row in enumerate(rows[:20]):
        if not names.isdisjoint(key(cell) for cell in filled(row) if integer(cell) is None):
            return i
    width = max(map(len, rows))
    columns = [[row[i] for row in rows if i < len(row) and row[i]] for i in range(width)]
    sorts = [_commonest(cells[len(cells) // 3 or 1 :] or cells) for cells in columns]
    seen = [Counter(map(key, cells)) for cells in columns]
    usual = Counter(len(filled(row)) for row in reversed(rows)).most_common(1)[0][0]

    def is_data(row: Row) -> bool:
        numbers = [cell for cell in filled(row) if _sort(cell) == "number"]
        faces = counts_up(numbers) or (len(rows) == 2 == len(row) and set(row) == {"0", "1"})
        named = _headings.is_header(filled(row)) or (
            _headings.role(row[0]) == "outcome" and integer(row[-1]) in range(1990, 2100)
        )
        if (faces and row is not rows[-1]) or (named and row == rows[0]):
            return False
        return any(
            cell and (_sort(cell) == sort != "word" or (sort == "word" and times[key(cell)] > 1))
            for cell, sort, times in zip(row, sorts, seen, strict=False)
        ) and (len(filled(row)) > 1 or usual == 1)

    def merit(i: int) -> tuple[bool, int, bool]:
        roles = sum(bool(_headings.role(cell)) for cell in filled(rows[i]))
        fits = len(filled(rows[i])) >= min(usual, 2) or not rows[i][0] and bool(roles)
        return fits, roles, not sheet.after_gap(i + 1)

    start = next((i for i, row in enumerate(rows) if is_data(row)), min(len(rows), 4))
    above = list(range(min(start, 20)))
    # Details such as "Class, 4" may stand above the header, and look like data.
    above += [
        i
        for i in range(start + 1, min(len(rows) - 1, 8))
        if not is_data(rows[i])
        and merit(i)[0]
        and (merit(i)[1] > 1 or (sheet.after_gap(i) and is_data(rows[i + 1]) and merit(i)[1]))
        and rows[i] not in rows[:i]
    ]
    best = max(above, key=merit, default=None)
    if best is None or not merit(best)[0]:
        return None
    numeric = [cell for cell, sort in zip(rows[best], sorts, strict=False) if sort == "number"]
    spoilt = any(c and (key(c) in MISSING or _cells.ERROR.fullmatch(c)) for c in numeric)
    return None if spoilt and not merit(best)[1] else best


def _drop_notes(sheet: Sheet) -> None:
    rows, end = sheet.rows, len(sheet.rows)
    gap = next((i for i in range(end - 1, max(end - 10, 0), -1) if sheet.after_gap(i)), end)
    earlier = {cell for row in rows[: min(gap, end - 1, SAMPLE)] for cell in row}
    usual = max((len(filled(row)) for row in rows[:SAMPLE]), default=0)
    while end > max(1, len(rows) - 20):
        cells = filled(rows[end - 1])
        if any(_sort(cell) != "word" or cell in earlier for cell in cells[1:]):
            break
        prose = _headings.is_prose(cells[0]) and _sort(cells[0]) == "word"
        short = len(cells) < usual and _sort(cells[0]) == "word"
        apart = end > gap and (usual > 1 or prose) and (short or prose or cells[0].endswith(":"))
        sentence = prose and (": " in cells[0] or cells[0].count(" ") > 2 or cells[0][0] in "*(#")
        if not (apart or sentence) or (len(cells) == 1 and rows[: end - 1].count(rows[end - 1])):
            break
        end -= 1
    sheet.leave_out(range(end, len(rows)), "a note at the foot")


def _drop_totals(sheet: Sheet, known: set[str]) -> tuple[Row, str] | None:
    """Leave out totals and averages, and return the only Total row for checking."""
    totals, others = [], []
    verdicts: dict[str, int] = {}
    for i, row in enumerate(sheet.rows):
        for cell in row[:3]:
            if cell[:1].isalpha() or cell == "%":
                if cell not in verdicts:
                    sums = _headings.is_total(cell) + 2 * _headings.is_summary(cell)
                    verdicts[cell] = 0 if key(cell) in known else sums
                if verdicts[cell] == 1:
                    totals.append(i)
                elif verdicts[cell] and i >= len(sheet.rows) - 3 and len(filled(row)) > 2:
                    others.append(i)
                break
    total = (sheet.rows[totals[0]], sheet.place(totals[0])) if len(totals) == 1 else None
    sheet.leave_out(totals + others, "a total or summary")
    return total


def _check_shape(sheet: Sheet, header: Row, width: int) -> None:
    rows = sheet.rows
    if header and sheet.separator and width > len(header):
        last = {row[len(header) - 1] for row in rows[:SAMPLE] if len(row) == len(header)}
        for i, row in enumerate(rows):
            extra = filled(row[len(header) :])
            if extra and (family(extra[0]) != "word" or extra[0] in last):
                raise ValueError(
                    f"There are {len(row)} cells on {sheet.place(i)}, but {len(header)} in the "
                    f"header. If a label or a number holds {sheet.separator!r}, put it in quotes."
                )
    if width * len(rows) > 100_000 + 10 * sum(map(len, rows)):
        longest = max(range(len(rows)), key=lambda i: len(rows[i]))
        raise ValueError(
            f"The header or {sheet.place(longest)} is far longer than the other rows. "
            "Remove the cells that stand out to the right."
        )
