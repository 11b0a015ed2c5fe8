"""Find the data among titles, a header, totals and notes.

A row has a level: 2 if it holds a number, 1 if a toss, and 0 if only words. The data begin with the
first row that reaches the level of most. Words above it are headings, and words below them notes.
"""

from collections import Counter
from itertools import chain

from bayesinv.reading import _cells
from bayesinv.reading._cells import SAMPLE, Row, counts_up, filled, key, role, sort
from bayesinv.reading._outcomes import pair_of
from bayesinv.reading._sheet import Refusal, Sheet, declaring

_SUMMARIES = {"mean", "average", "percent", "percentage", "%", "proportion"}


class Body:
    """What the rows of data are like, judged by the first and the last of the sheet."""

    def __init__(self, sheet: Sheet) -> None:
        ends = sheet.rows[:SAMPLE] + sheet.rows[max(SAMPLE, len(sheet.rows) - 20) :]
        self.rows = rows = [filled(row)[:SAMPLE] for row in ends]
        self.seen = Counter(map(key, chain(*rows)))
        self.timed = "stamp" in map(sort, rows[2 * len(rows) // 3][:2])
        self.level, votes = 0, Counter[int]()
        for row in rows:  # the words of a title do not recur, and so count for little
            votes[_level(row)] += 3 if _level(row) or self.holds(row) else 1 - _is_prose(row)
        self.level = max(votes, key=lambda level: (votes[level], level))
        self.seen.update([*sheet.ask.known] * 2)
        widths = Counter(len(row) for row in rows[len(rows) // 3 :] if not _is_prose(row))
        self.width = max(widths, key=lambda n: (min(n, 3) * widths[n], n), default=1)
        self.is_list = self.level == 0 and self.width == 1  # of words

    def holds(self, row: list[str]) -> bool:
        """Whether it has what the data have. Among words, that is a time or a word that recurs."""
        if self.level:
            return _level(row) >= self.level
        timed = self.timed and len(row) > 1 and "stamp" in map(sort, row) and not _is_prose(row)
        return timed or any(self.seen[key(cell)] > 1 for cell in row)


def _level(row: list[str]) -> int:
    return max({"coin": 1, "number": 2, "percent": 2}.get(sort(cell), 0) for cell in row)


def _is_caption(text: str) -> bool:
    return ": " in text or text.startswith(("*", "(", "# ")) or text.endswith(":")


def _is_prose(row: list[str]) -> bool:
    """Whether it is a sentence, a caption, or a title and its date."""
    dated = [*map(sort, row[:3])] == ["word", "stamp"]
    long = len(row) == 1 and row[0].count(" ") > 1
    return not _level(row) and (_is_caption(row[0]) or dated or long)


def _hints(row: list[str]) -> int:
    return len(filled(map(role, row)))


def trim(sheet: Sheet, names: list[str]) -> Row:
    """Leave out the title, the header, notes and totals. Return the header."""
    if sheet.header:
        return sheet.header
    body, wanted = Body(sheet), {key(name) for name in names if not name.isdigit()}
    named = [i for i, row in enumerate(body.rows[:20]) if wanted.intersection(map(key, row))]
    start = named[0] + 1 if named else _start(sheet, body)
    top = named[0] if named else _header(sheet, body, start)
    header = () if top is None else sheet.rows[top]
    sheet.heading = sheet.text(start - 1) if start else ""
    sheet.leave_out(range(start if top is None else top), "as a heading")
    if header:
        sheet.notes.append(f"Took {sheet.place(0)} as the header.")
        again = len(header) > 1 and sort(header[-1]) != "number" and header in sheet.rows[1:]
        sheet.leave_out([i for i, row in enumerate(sheet.rows) if row == header] if again else [0])
    _drop_notes(sheet, body)
    if body.width > 1:
        _drop_totals(sheet, header)
    if not sheet.rows:
        raise Refusal("There is a header, but no data under it yet.")
    if body.is_list:
        _doubt_ends(sheet, body)
    return header


def _start(sheet: Sheet, body: Body) -> int:
    """The index of the first row of data."""
    rows = body.rows
    data = [body.holds(row) and not _heads(sheet, rows, i) for i, row in enumerate(rows[:30])]
    for i in range(1, min(len(rows) - 1, 8)):  # details such as "Class, 4" may look like data
        headed = _hints(rows[i]) + sheet.after_gap(i) > 1 and rows[i] not in rows[:i]
        if headed and not data[i] and len(rows[i]) >= body.width > 1:
            data[:i] = [False] * i
    start = data.index(True) if any(data) else min(len(rows), 4)
    if body.is_list:
        return _start_of_list(sheet, body, start)
    if body.level == 0:
        return _start_of_words(sheet, body, start)
    for i in range(1, start if body.width == 1 else 0):
        over, word = sheet.text(i - 1), sheet.text(i)
        headed = role(over) in ("outcome", "count") or key(over) in _cells.COIN
        if headed and not (sheet.after_gap(i) or " " in word or role(word)):
            return i  # a word right under a heading is data, however spoilt
    return start


def _start_of_words(sheet: Sheet, body: Body, first: int) -> int:
    """In a table of words, only its place and its rarity tell a header from a row of data."""
    rows, width = body.rows, max(2, body.width - 1)
    wide = [i for i in range(first) if len(rows[i]) >= width and not _is_prose(rows[i])]
    merits = {
        i: (role(rows[i][0]) != "", not sheet.after_gap(i + 1), _hints(rows[i])) for i in wide
    }
    top = max(wide, key=merits.__getitem__, default=first)
    if top == first or _hints(rows[top]) or body.timed:
        return min(top + (len(rows) > 1 or _cells.is_header(rows[0])), first)
    if sheet.exact or len(rows) == 1:
        return top
    remedy = sheet.naming(f"{sheet.lines[top]}:{sheet.lines[-1]}")
    sheet.doubt(f"{_cells.quote(sheet.text(top))} was taken as a header, but may be data.", remedy)
    return top + 1


def _start_of_list(sheet: Sheet, body: Body, first: int) -> int:
    """In a list of words, a line above the first that recurs may still be an observation."""
    start, headed = 0, False
    for i in range(min(first, 5, len(body.rows) - 1)):
        text = sheet.text(i)
        sure = " " not in text or key(text).startswith(("what ", "which ", "your "))
        sure |= sheet.text(-1).islower() and not text.islower()
        if text.endswith("?") or (sure and role(text) not in ("", "index")):
            start, headed = i + 1, True
        elif not headed and (_is_caption(text) or (sheet.after_gap(i + 1) and " " in text)):
            start = i + 1
    return start + (start < first and not headed and _is_heading(start, sheet))


def _is_heading(index: int, sheet: Sheet) -> bool:
    """Whether a first line that never recurs is a heading over the rest."""
    first, ask, observed = sheet.text(index), sheet.ask, {"kind": "observations"}
    below = [filled(row)[0] for row in sheet.rows[index + 1 : SAMPLE]]
    rest = Counter(key(cell) for cell in below if cell.islower() or not _is_prose([cell]))
    if ask.known:
        return bool(rest) and not ask.known.issuperset(first.casefold().replace(" ", ""))
    typed = (first.isupper() and len(first) > 7) or (
        rest and _cells.alphabet(Counter([first, *below]))
    )
    if ask.kind or sheet.exact or typed or pair_of([key(first), *rest]):
        return False
    shown = _cells.quote(first)
    if not (below or role(first)):
        cause = f"{shown}, alone on {sheet.place(index)}, may be a word or a sequence."
        raise Refusal(cause, declaring(first), observed)
    hinted = role(first) and not any(w.endswith(" " + key(first).split()[-1]) for w in rest)
    if not hinted and (rest.total() < 8 or min(rest.values()) < 2):
        cause = f"{shown} on {sheet.place(index)} may be a heading or an observation."
        raise Refusal(cause, sheet.naming(first), observed)
    sheet.doubt(f"{shown} was taken as a heading, but may be data.", observed)
    return True


def _doubt_ends(sheet: Sheet, body: Body) -> None:
    """A word at either end of a list that occurs nowhere else may be no observation."""
    seen = Counter(map(key, filled(chain(*sheet.rows[:SAMPLE]))))
    if len(sheet.rows) > 2 and not (sheet.exact or pair_of(seen) or _cells.alphabet(seen)):
        headed = sheet.heading.endswith("?") or (role(sheet.heading) and len(sheet.rows) < 8)
        for end in [-1] if headed else [0, -1]:
            if not body.holds(filled(sheet.rows[end])):
                sheet.doubt_end(end, "observations")


def _header(sheet: Sheet, body: Body, start: int) -> int | None:
    """The likeliest row, in the block above the data, with a heading for nearly every column."""
    rows = body.rows

    def is_wide(i: int) -> bool:
        if len(rows[i]) == 1:  # as pandas writes it, beside an index that has none
            return body.width == 2 and not sheet.rows[i][0] and _hints(rows[i]) > 0
        caption = len(rows[i]) == 2 and _is_prose(rows[i])
        return _cells.is_header(rows[i]) or (len(rows[i]) >= body.width - 1 and not caption)

    def merit(i: int) -> tuple[bool, int, int]:
        return _heads(sheet, rows, i), _hints(rows[i]), len(rows[i])

    block = max(filter(sheet.after_gap, range(start)), default=0)
    best = max(filter(is_wide, range(block, start)), key=merit, default=None)
    if best is not None and body.level == 2 and not _hints(rows[best]):
        for cell in rows[best][1:]:
            if key(cell) in _cells.MISSING - {"na"} or _cells.ERROR.fullmatch(cell):
                cause = f"{_cells.quote(cell)} on {sheet.place(best)} is not a number."
                raise Refusal(cause, rows=[sheet.rows[best]])
    return best


def _heads(sheet: Sheet, rows: list[list[str]], i: int) -> bool:
    """Whether the row is made of headings, though they may look like data, as 1, 2, 3 do."""
    cells, below = rows[i], [row for row in rows[i + 1 : i + 30] if len(row) > 1]
    headed = any(len(row) >= len(cells) and not _is_prose(row) for row in rows[:i])
    if not below or len(sheet.rows[i + 1]) < len(cells) or (headed and not sheet.after_gap(i)):
        return _cells.is_header(cells)
    numbers = [cell for cell in cells if sort(cell) == "number"]
    counted = {cell for cell in below[0][-len(cells) :] if sort(cell) == "number"} - {"0", "1"}
    alone = len(below) == 1 and len(cells) == 2 and below[0][0] != cells[1]
    corner = not sheet.rows[i][0] and sheet.rows[i + 1][0]
    named = corner or role(cells[0]) in ("person", "index") or _cells.is_total(cells[-1])
    bits = sorted(numbers) == ["0", "1"] and counted and (alone or named)
    year = role(cells[0]) == "outcome" and _cells.integer(cells[-1]) in range(1990, 2100)
    return _cells.is_header(cells) or counts_up(numbers) or bool(bits) or year


def _drop_notes(sheet: Sheet, body: Body) -> None:
    """Leave out the last rows, if they are made of new words and stand out from the rest."""
    end = size = len(sheet.rows)
    gap = next((i for i in range(end - 1, max(end - 10, 0), -1) if sheet.after_gap(i)), end)
    spaces = sheet.separator == " "
    while end > max(1, size - 20) and not sheet.exact:
        row, text = filled(sheet.rows[end - 1]), sheet.text(end - 1)
        if sort(row[0]) != "word" or _level(row) or any(body.seen[key(c)] > 1 for c in row):
            break
        short = (len(row) == 1 and not body.is_list) or (spaces and len(row) > 2 and not body.level)
        long, apart = text.count(" ") > 1, end > gap
        told = _cells.is_total(text) or (spaces and sheet.ask.kind == "counts")
        if not (_is_caption(row[0]) or short + long + apart > 1 or (short and told)):
            break
        end -= 1
        if not (body.level or _is_caption(row[0])) and (body.is_list or len(row) > 1):
            whole = sheet.naming(f"{sheet.lines[0]}:{sheet.lines[end]}")
            sheet.doubt(f"{_cells.quote(text)} was taken as a note, but may be data.", whole)
    sheet.leave_out(range(end, size), "a note at the foot")


def _drop_totals(sheet: Sheet, header: Row) -> None:
    """Leave out the rows that are labelled as totals, to check later, or as averages."""

    def label(row: Row) -> str:
        return next((cell for cell in row[:3] if cell[:1].isalpha() or cell == "%"), "")

    rows, known = sheet.rows, sheet.ask.known
    likely = set(filter(_cells.TOTAL.match, chain.from_iterable(rows)))
    named = {cell for cell in likely if _cells.is_total(cell) and key(cell) not in known}
    totals = [i for i, row in enumerate(rows) if label(row) in named] if named else []
    totals = [i for i in totals if sort(rows[i][0]) != "stamp"]  # a reply is never a total
    # In a table of labels and counts, "Average" is a rating unless it stands under the total.
    tall = any(role(cell) in ("count", "percent") and not _cells.is_total(cell) for cell in header)
    first = max(0, len(rows) - 3, max(totals, default=len(rows)) * tall)
    last = [i for i in range(first, len(rows)) if len(filled(rows[i])) > 2]
    means = [i for i in last if key(label(rows[i])) in _SUMMARIES - known]
    sheet.totals = [(sheet.lines[i], label(rows[i]), rows[i]) for i in totals]
    sheet.leave_out(totals + means, "a total or summary")
