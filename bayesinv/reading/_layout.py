"""Find the data among titles, a header, totals and notes.

A row has a level: 2 if it holds a number, 1 if a toss or a time, and 0 if only words. The data
begin with the first row that reaches the level of most, or, among words, with one that recurs.
"""

import re
from collections import Counter
from itertools import chain

from bayesinv.reading import _cells, _totals
from bayesinv.reading._cells import SAMPLE, Row, counts_up, filled, key, quote, role, sort
from bayesinv.reading._outcomes import pair_of
from bayesinv.reading._sheet import Refusal, Sheet

_LEVELS = {"stamp": 1, "coin": 1, "number": 2, "percent": 2}


class Body:
    """What the rows of data are like, judged by the first and the last of the sheet."""

    def __init__(self, sheet: Sheet) -> None:
        ends = sheet.rows[:SAMPLE] + sheet.rows[max(SAMPLE, len(sheet.rows) - 20) :]
        self.rows = [filled(row)[:SAMPLE] for row in ends]
        self.seen = Counter(map(key, chain(*self.rows)))
        votes = Counter[int]()
        for row in self.rows:  # the words of a title do not recur, and so count for little
            votes[_level(row)] += 3 if _level(row) or self.recurs(row) else 1 - _is_caption(row)
        self.level = max(votes, key=lambda level: (votes[level], level))
        self.seen.update([*sheet.ask.known, *pair_of(self.seen)] * 2)
        widths = Counter(len(row) for row in self.rows if self.holds(row))
        widths = widths or Counter(map(len, self.rows))
        self.width = max(widths, key=lambda n: (min(n, 3) * widths[n], n))
        self.is_list = self.level == 0 and self.width == 1  # of words

    def recurs(self, row: list[str]) -> bool:
        return any(self.seen[key(cell)] > 1 for cell in row)

    def holds(self, row: list[str]) -> bool:
        """Whether it has what the data have."""
        return _level(row) >= self.level if self.level else self.recurs(row)


def _level(row: list[str]) -> int:
    return 0 if _is_dated(row) else max(_LEVELS.get(sort(cell), 0) for cell in row)


def _is_dated(row: list[str]) -> bool:
    return [*map(sort, row[:3])] == ["word", "stamp"]


def _is_caption(row: list[str]) -> bool:
    marked = ": " in row[0] or row[0].startswith(("*", "(", "# ")) or row[0].endswith(":")
    return marked or _is_dated(row)


def _hints(row: list[str]) -> int:
    """How many cells are well-known headings. "Red group" is not one, since it may be an answer."""
    plain = [c for c in row if " " not in c or key(c).startswith(("what ", "which ", "your "))]
    known = [c for c in plain if role(c) and sort(c) == "word" and key(c) != "no"]
    return len(known) + sum(cell[1:].endswith("?") for cell in row)


def trim(sheet: Sheet, names: list[str]) -> Row:
    """Leave out the title, the header, notes and totals. Return the header."""
    if header := sheet.header:  # of a collection, which has no title and no notes
        if header[1:] and sort(sheet.rows[-1][-1]) == "number":
            _totals.set_aside(sheet, header)
        return header
    body = Body(sheet)
    header = _drop_top(sheet, body, {key(name) for name in names if not name.isdigit()})
    _drop_notes(sheet, body)
    if not sheet.rows:
        raise Refusal("There is a header, but no data under it yet.")
    if body.width > 1:
        _totals.set_aside(sheet, header)
    if body.is_list and len(sheet.rows) > 2 and not sheet.span:
        for end in [-1] if sheet.heading.endswith("?") else [0, -1]:
            if not body.recurs(filled(sheet.rows[end])):
                sheet.doubt_end(end, "observations")
    return header


def _drop_top(sheet: Sheet, body: Body, wanted: set[str]) -> Row:
    """Leave out all above the data, and return the header: the row with a wanted name, if any."""
    named = [i for i, row in enumerate(body.rows[:20]) if wanted.intersection(map(key, row))]
    start = named[0] + 1 if named else _start(sheet, body)
    top = named[0] if named else _header(sheet, body, start)
    sheet.heading = sheet.text(start - 1) if start else ""
    if top is None:  # a heading comes again where files were joined
        again = sheet.repeats(start - 1) if body.level and role(sheet.heading) else []
        sheet.leave_out({*range(start), *again}, "as a heading")
        return ()
    sheet.leave_out(range(top), "as a heading")
    sheet.notes.append(f"Took {sheet.place(0)} as the header.")
    header = sheet.rows[0]
    sheet.leave_out(sheet.repeats(0) if header[1:] and sort(header[-1]) != "number" else [0])
    return header


def _start(sheet: Sheet, body: Body) -> int:
    """The index of the first row of data."""
    rows = body.rows[:30]
    data = [body.holds(row) and not _is_header(sheet, body, i) for i, row in enumerate(rows)]
    for i, row in enumerate(rows[:-1][:8]):  # details such as "Class, 4" may look like data
        headed = _hints(row) + sheet.after_gap(i) > 1 and row not in rows[:i]
        if headed and not data[i] and len(row) >= body.width > 1:
            data[:i] = [False] * i
    start = data.index(True) if any(data) else min(4, len(rows) - 1 + _cells.is_header(rows[-1]))
    if body.level == 0:
        return _start_of_words(sheet, body, start)
    return start - (0 < start < len(rows) and _is_spoilt(sheet, body, start - 1))


def _is_spoilt(sheet: Sheet, body: Body, i: int) -> bool:
    """Whether the row above the good data is one of them, with a typo."""
    row, below = body.rows[i : i + 2]
    if body.width == 1:
        return i > 0 and not (sheet.after_gap(i) or role(row[0])) and _heads(body.rows[i - 1], row)
    labels = {key(row[0]), key(below[0])}  # as in "heads, ten" above "tails, 12"
    fellows = len(labels) == 2 and (pair_of(labels) or labels <= sheet.ask.known)
    mistyped = row[1:] and re.fullmatch(r"[lIoO]\d+|\d+[^\W\d]\d*", row[-1])
    counted = len(below) == 2 >= len(row) and sort(below[0]) != "number" == sort(below[1])
    return bool(counted and (fellows or mistyped) and not _hints(row))


def _heads(above: list[str], row: list[str]) -> bool:
    """Whether a known heading stands over one word, or over words such as "about 1"."""
    headed = _hints(above) > 0 or key(above[0]) in _cells.COIN
    return headed and bool(re.fullmatch(r"\S+|[a-z]\S* \d+", row[0]))


def _start_of_words(sheet: Sheet, body: Body, first: int) -> int:
    """Above the first word that recurs, a row may be a title, a header or data."""
    rows, ask = body.rows, sheet.ask
    wide = [i for i in range(first) if len(rows[i]) >= min(2, body.width)]
    if known := [i for i in wide if _hints(rows[i]) and not _is_caption(rows[i])]:
        return known[-1] + 1
    start = next((i for i in range(first + 1) if not _is_title(sheet, body, i)), 0)
    text = sheet.text(start)
    typed = ask.known.issuperset(key(text).replace(" ", "")) or re.fullmatch("[A-Z]{8,}", text)
    if start == first or typed or sheet.span or (body.is_list and ask.kind and not ask.known):
        return start
    _question_heading(sheet, body, start, first)
    return start + 1


def _is_title(sheet: Sheet, body: Body, i: int) -> bool:
    row = body.rows[i]
    apart = sheet.after_gap(i + 1) and not sheet.after_gap(i + 2) and " " in sheet.text(i)
    return (len(row) < min(2, body.width) or apart or _is_caption(row)) and not body.holds(row)


def _question_heading(sheet: Sheet, body: Body, start: int, first: int) -> None:
    """Doubt that an unknown word is a heading, or ask if few recurring answers bear it out."""
    text = sheet.text(start)
    rest = Counter(key(row[0]) for row in body.rows[first:] if body.holds(row))
    noun = key(text).rpartition(" ")[2]  # "Green party" and "Red side" may be answers
    hinted = role(text) and noun not in ("party", "group") and not any(noun in w for w in rest)
    if body.is_list and not (sheet.ask.known or hinted) and (rest.total() < 8 or first > start + 1):
        cause = f"{quote(text)} on {sheet.place(start)} may be a heading or an observation."
        headings = (sheet.naming(sheet.text(i)) for i in (first - 1, start))
        raise Refusal(cause, *headings, {"kind": "observations"}, sheet.only(first, -1))
    sheet.doubt(f"{quote(text)} was taken as a heading, but may be data.", sheet.only(start, -1))


def _header(sheet: Sheet, body: Body, start: int) -> int | None:
    """The likeliest row, in the block above the data, with a heading for nearly every column."""
    rows = body.rows

    def is_wide(i: int) -> bool:
        if len(rows[i]) == 1:  # as pandas writes it, beside an index that has none
            return body.width == 2 and not sheet.rows[i][0] and _hints(rows[i]) > 0
        return _hints(rows[i]) > 1 or (len(rows[i]) >= body.width - 1 and not _is_caption(rows[i]))

    def merit(i: int) -> tuple[int, ...]:
        return _is_header(sheet, body, i), _hints(rows[i]), len(rows[i]), _hints(rows[i][:1])

    block = max(filter(sheet.after_gap, range(start)), default=0)
    best = max(filter(is_wide, range(block, start)), key=merit, default=None)
    if best is not None and body.level == 2 and not _hints(rows[best]):
        for cell in rows[best][1:]:
            if key(cell) in _cells.MISSING - {"na"}:
                cause = f"{quote(cell)} on {sheet.place(best)} is not a number."
                raise Refusal(cause, rows=[sheet.rows[best]])
    return best


def _is_header(sheet: Sheet, body: Body, i: int) -> bool:
    """Whether the row is made of headings, though they may look like data, as 1, 2, 3 do."""
    cells, below = body.rows[i], [row for row in body.rows[i + 1 : i + 30] if len(row) > 1]
    if _cells.is_header(cells):
        return True
    headed = any(len(row) >= len(cells) for row in body.rows[:i]) and not sheet.after_gap(i)
    if headed or not below or len(sheet.rows[i + 1]) < len(cells):
        return False
    numbers = [cell for cell in cells if sort(cell) == "number"]
    if sorted(numbers) == ["0", "1"]:
        return _heads_counts(sheet.rows[i], below)
    year = role(cells[0]) == "outcome" and _cells.integer(cells[-1]) in range(1990, 2100)
    return year or counts_up(numbers)


def _heads_counts(row: Row, below: list[list[str]]) -> bool:
    """Whether 0 and 1 stand over their counts, and are not the first of many tosses."""
    cells = filled(row)
    alone = len(below) == 1 and len(cells) == 2 and below[0][0] != cells[1]
    counted = any((_cells.integer(cell) or 0) > 1 for cell in below[0][-len(cells) :])
    return counted and (alone or _hints(cells) > 0 or role(cells[0]) != "" or not row[0])


def _drop_notes(sheet: Sheet, body: Body) -> None:
    """Leave out the last rows, if they are made of new words and stand out in two ways."""
    end = size = len(sheet.rows)
    gap = next((i for i in range(end - 1, max(end - 10, 0), -1) if sheet.after_gap(i)), end)
    spaced = sheet.separator == " "
    told = spaced and sheet.ask.kind == "counts"
    while end > max(1, size - 20) and not sheet.span:
        row, text = filled(sheet.rows[end - 1]), sheet.text(end - 1)
        short = (len(row) == 1 and not body.is_list) or (spaced and len(row) > 2 and not body.level)
        signs = [short, text.count(" ") > 1, end > gap, told]
        if _level(row) or body.recurs(row) or not (_is_caption(row) or sum(signs) > 1):
            break
        end -= 1
        if body.level == 0:
            sheet.doubt(f"{quote(text)} was taken as a note, but may be data.", sheet.only(0, end))
    sheet.leave_out(range(end, size), "a note at the foot")
