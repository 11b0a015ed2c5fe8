"""Find the data among titles, a header, totals and notes."""

from collections import Counter
from itertools import chain
from string import ascii_uppercase

from bayesinv.reading import _cells
from bayesinv.reading._cells import SAMPLE, Row, commonest, counts_up, filled, key, role, sort
from bayesinv.reading._outcomes import pair_of
from bayesinv.reading._sheet import Refusal, Sheet, declaring

LETTERS = [a + b for a in ["", *ascii_uppercase] for b in ascii_uppercase]  # of columns
_SUMMARIES = {"mean", "average", "percent", "percentage", "%", "proportion"}


def _core(sheet: Sheet) -> tuple[str, int]:
    """What the rows mostly hold, and the first that holds it."""
    sorts = [commonest(filled(row)[:50]) for row in sheet.rows[:SAMPLE]]
    for name in (name for name in ("number", "coin") if name in sorts[:10]):
        first, times = sorts.index(name), sorts.count(name)
        typed = len(sheet.text(first)) > 5 and not role(sheet.text(first))
        if 2 * times + typed >= len(sorts) - first and (first <= 3 * times or typed):
            return name, first
    return "word", 0


def is_sequence(sheet: Sheet) -> bool:
    """Whether every cell is of one sort, so that its column means nothing."""
    rows, (held, start) = [filled(row)[:SAMPLE] for row in sheet.rows[:SAMPLE]], _core(sheet)
    wide = [row for row in rows if len(row) > 1 and (held == "word" or commonest(row) != "word")]
    above, firsts = len(rows[start - 1]) * bool(start), [row[0] for row in wide]
    if sheet.header:
        return len(sheet.header) < 2
    if not wide or (held != "word" and sum(len(row) == 1 for row in rows[start:]) > len(wide)):
        return above < 2
    if len(rows) == 1:
        numbers = [*map(sort, rows[0])].count("number") / len(rows[0])
        return sheet.separator == " " or not (_cells.is_header(rows[0]) or 0.25 < numbers < 0.75)
    ends = {commonest(firsts), commonest(row[-1] for row in wide)}
    if above >= max(2, len(wide[0]) - 1) or ends != {held}:
        return False
    if held == "word":  # words move from column to column, and headings do not recur
        seen = Counter(map(key, chain(*rows)))
        moves = len(wide) == 1 or not set(firsts).isdisjoint(c for row in wide for c in row[1:])
        return moves and 2 * sum(seen[key(cell)] > 1 for cell in wide[0]) > len(wide[0])
    if held == "coin" or len(wide) == 1 or len(set(map(len, wide))) > 1:
        return not (len(wide) == 2 and counts_up(wide[0]) and sheet.separator != " ")
    # Two numbers in each row may be a face and its count, or heads and tails.
    sums = {sum(_cells.integer(cell) or 0 for cell in row) for row in wide}
    paired = len(wide[0]) == 2 and (len(set(firsts)) == len(wide) or len(sums) == 1)
    paired |= len(wide) == len(wide[0]) == 2 and sheet.ask.kind == "counts"
    return not (paired or counts_up(firsts) or counts_up(wide[0]))


def trim_sequence(sheet: Sheet) -> str:
    """Leave out the title, the heading and the notes at the foot. Return the heading."""
    if sheet.header:
        return sheet.header[0]
    held, start = _core(sheet)
    for i in range(1, start):  # a word right under a heading is data, however spoilt
        over, word = sheet.text(i - 1), sheet.text(i)
        if role(over) in ("outcome", "count") or key(over) in _cells.COIN:
            start = start if sheet.after_gap(i) or " " in word or role(word) else i
    _drop_notes(sheet, start)
    seen = _words(sheet) if held == "word" else Counter()
    start = _start_of_words(sheet, seen) if seen else start
    declared = (i for i in range(start) if key(sheet.text(i)) in sheet.ask.known - {*_cells.COIN})
    start = next(declared, start)
    heading = sheet.text(start - 1) * bool(start)
    sheet.leave_out(range(start), "as a heading")
    if not sheet.rows:
        raise Refusal("There is a heading, but no data under it yet.")
    if seen and sheet.separator == " ":
        _ask_about_prose(sheet)
    _doubt_ends(sheet, seen, headed=bool(role(heading)) or heading.endswith("?"))
    return heading


def _words(sheet: Sheet) -> Counter[str]:
    """How often each word occurs, or nothing if they are typed sequences such as RRGBR."""
    seen: Counter[str] = Counter()
    for cell, times in Counter(filter(None, chain.from_iterable(sheet.rows))).items():
        seen[key(cell)] += times
    return Counter() if len(seen) > 1 and _cells.alphabet(seen) else seen


def _start_of_words(sheet: Sheet, seen: Counter[str]) -> int:
    """Among words, only its place and its rarity tell a heading from an observation."""
    tops = [sheet.text(i) for i in range(min(5, len(sheet.rows)))]
    alone = [seen[key(top)] == 1 and key(top) not in sheet.ask.known for top in tops]
    titled = (i for i in range(1, len(tops)) if all(alone[:i]))
    headed = [role(top) == "outcome" != role(tops[0]) and seen[key(top)] == 1 for top in tops]
    start = next((i for i in titled if headed[i] or (sheet.after_gap(i) and " " in tops[0])), 0)
    start *= 2 * start < len(sheet.rows)
    rest = seen - Counter(map(key, tops[: start + 1]))
    return start + (alone[start] and _is_heading(start, rest, sheet))


def _is_heading(index: int, rest: Counter[str], sheet: Sheet) -> bool:
    """Whether a first line that never recurs is a heading over the rest."""
    first, ask, observed = sheet.text(index), sheet.ask, {"kind": "observations"}
    shown, hinted = _cells.quote(first), role(first) not in ("", "index")
    sure = " " not in first or key(first).startswith(("what ", "which ", "your "))
    sure |= sheet.text(-1).islower() and not first.islower()
    under = len(filled(chain(*sheet.rows[index + 1 : index + 2])))
    if under > (2 if " " in first else 4) or first.endswith(("?", ":")) or (hinted and sure):
        return True
    if ask.known:
        return bool(rest) and not ask.known.issuperset(first.casefold().replace(" ", ""))
    if ask.kind or pair_of([key(first), *rest]) or (first.isupper() and len(first) > 7):
        return False
    if not rest:
        cause = f"{shown}, alone on {sheet.place(index)}, may be a word or a sequence."
        raise Refusal(cause, *[declaring(first)] * first.isalpha(), observed)
    hinted &= not any(other.endswith(" " + key(first).rpartition(" ")[2]) for other in rest)
    if not hinted and (rest.total() < 8 or min(rest.values()) < 2):
        cause = f"{shown} on {sheet.place(index)} may be a heading or an observation."
        raise Refusal(cause, sheet.naming(first), observed)
    sheet.doubt(f"{shown} was taken as a heading, but may be data.", observed)
    return True


def _ask_about_prose(sheet: Sheet) -> None:
    """Among words that spaces separate, a line of new words may be a note or more of them."""
    for i, row in enumerate(sheet.rows):
        if " " in row[0] and not sheet.ask.known:
            words = dict.fromkeys(" ".join(chain(*sheet.rows[:SAMPLE])).split())
            above = sheet.naming(f"1:{sheet.lines[i] - 1}")
            remedies = [above] * (i == len(sheet.rows) - 1) + [declaring(words)] * (len(words) < 30)
            raise Refusal(f"Is {sheet.place(i)} a note, or observations?", *remedies, rows=[row])


def _doubt_ends(sheet: Sheet, seen: Counter[str], headed: bool) -> None:
    """A line at either end that occurs nowhere else may be no observation."""
    if len(sheet.rows) > 2 and not (sheet.ask.known or pair_of(seen)):
        for end in [-1] if headed else [0, -1]:
            if seen[key(sheet.text(end))] == 1:
                sheet.doubt_end(end, "observations")


def _drop_notes(sheet: Sheet, start: int = 0) -> None:
    """Leave out the last rows, if they are made of new words and stand out from the rest."""
    rows, end = sheet.rows, len(sheet.rows)
    gap = next((i for i in range(end - 1, max(end - 10, start), -1) if sheet.after_gap(i)), end)
    body = [filled(row)[:SAMPLE] for row in rows[start : min(gap, SAMPLE)]]
    wordy = commonest(row[0] for row in body[:-1]) in ("word", "")
    while end > max(start + 1, len(rows) - 20) and not sheet.exact:
        first, *more = cells = filled(rows[end - 1])[:SAMPLE]
        earlier = sheet.ask.known.union(map(key, chain(*body[: end - 1 - start])))
        new = all(sort(cell) in ("word", "stamp") and key(cell) not in earlier for cell in cells)
        spaces, short = first.count(" "), len(cells) < max(map(len, body))
        marked = ": " in first or first.startswith(("*", "(", "# "))
        apart = end > gap and (spaces > 1 or short or first.endswith(":"))
        unlike = _cells.is_total(first) or (spaces > 1 + wordy and (short or not wordy))
        told = sheet.ask.kind == "counts" and sheet.separator == " "
        lone = not more and (unlike or told)
        if not (new and sort(first) == "word" and (marked or apart or lone)):
            break
        end -= 1
    sheet.leave_out(range(end, len(rows)), "a note at the foot")


def trim_table(sheet: Sheet, names: list[str]) -> Row:
    """Leave out the title, the header, totals and notes. Return the header."""
    if sheet.header:
        return sheet.header
    top = _header(sheet, {key(name) for name in names if not name.isdigit()})
    header = () if top is None else sheet.rows[top]
    if top is None:
        top = next((i for i, row in enumerate(sheet.rows[:10]) if len(filled(row)) > 1), 0)
        top *= all(sort(sheet.text(i)) in ("word", "stamp") for i in range(top))
    sheet.leave_out(range(top), "a title")
    if header:
        sheet.notes.append(f"Took {sheet.place(0)} as the header.")
        again = len(header) > 1 and sort(header[-1]) != "number" and header in sheet.rows[1:]
        sheet.leave_out([i for i, row in enumerate(sheet.rows) if row == header] if again else [0])
    _drop_notes(sheet)
    _drop_totals(sheet, header)
    if not sheet.rows:
        raise Refusal("There is a header, but no data under it yet.")
    if len(header) == 1 and commonest(row[0] for row in sheet.rows[:SAMPLE]) == "word":
        _doubt_ends(sheet, _words(sheet), headed=True)
    return header


def _header(sheet: Sheet, names: set[str]) -> int | None:
    """The index of the header, which is the likeliest row that does not resemble the body."""
    rows = [row[:SAMPLE] for row in sheet.rows[:SAMPLE]]
    for i in (i for i, row in enumerate(rows[:20]) if names.intersection(map(key, row))):
        return i
    full = min(2, max(len(filled(row)) for row in rows[len(rows) // 3 :]))
    body = [row for row in rows if len(filled(row)) >= full]
    columns = [[row[i] for row in body if any(row[i : i + 1])] for i in range(max(map(len, rows)))]
    sorts = [commonest(cells[len(cells) // 3 or 1 :] or cells) for cells in columns]
    seen = [Counter(map(key, cells)) for cells in columns]

    def is_data(i: int) -> bool:
        cells = zip(rows[i], sorts, seen, strict=False)
        like = (sort(c) == s != "word" or (s == "word" and n[key(c)] > 1) for c, s, n in cells if c)
        return len(filled(rows[i])) >= full and not _heads(rows, i) and any(like)

    def merit(i: int) -> tuple[bool, int, bool]:
        return _heads(rows, i), len(filled(map(role, rows[i]))), not sheet.after_gap(i + 1)

    start = next(filter(is_data, range(len(rows))), min(len(rows), 4))
    # Details such as "Class, 4" may stand above the header, and look like data.
    late = [i for i in range(start + 1, min(len(rows) - 1, 8)) if rows[i] not in rows[:i]]
    late = [i for i in late if not is_data(i) and merit(i)[1] + sheet.after_gap(i) > 1]
    above = [*range(min(start, 20)), *late]
    above = [i for i in above if len(filled(rows[i])) >= full or (merit(i)[1] and not rows[i][0])]
    if (best := max(above, key=merit, default=None)) is None or merit(best)[1]:
        return best
    counts = filled(c for c, held in zip(rows[best], sorts, strict=False) if held == "number")
    return None if any(key(c) in _cells.MISSING or c[0] == "#" for c in counts) else best


def _heads(rows: list[Row], i: int) -> bool:
    """Whether the row is made of headings, though they may look like data."""
    cells, below = filled(rows[i]), [filled(row) for row in rows[i + 1 :] if len(filled(row)) > 1]
    faces = counts_up([cell for cell in cells if sort(cell) == "number"])
    faces &= all(len(filled(row)) < len(cells) for row in rows[:i])
    bits = sorted(cells) == ["0", "1"] and len(below) == 1 and below[0][0] != cells[1]
    bits = bits and not set(below[0]) <= {"0", "1"}
    named = role("".join(cells[:1]))
    bits |= named == "person" and sorted(cells[1:3]) == ["0", "1"]
    year = named == "outcome" and _cells.integer(cells[-1]) in range(1990, 2100)
    return _cells.is_header(cells) or (bool(below) and (faces or bits or year))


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
