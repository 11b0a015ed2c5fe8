"""Data without columns: a typed sequence, a single column, or a block of like cells."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from bayesinv.reading import _cells, _headings
from bayesinv.reading._cells import COIN, MISSING, family, key, quote, some
from bayesinv.reading._labels import Reading, pair_of, tally
from bayesinv.reading._layout import counts_up
from bayesinv.reading._observations import look_like_observations, observe
from bayesinv.reading._rows import SAMPLE, Row, Sheet, filled


def _family(row: Sequence[str]) -> str:
    cells = filled(row[:50]) or filled(row)[:50]
    found, times = Counter(map(family, cells)).most_common(1)[0]
    return found if 2 * times > len(cells) else "word"


def _core(rows: list[Row]) -> tuple[str, int]:
    """What the rows mostly hold, and the first that holds it."""
    sorts = [_family(row) for row in rows[:SAMPLE]]
    for sort in ("number", "coin"):
        if sort in sorts[:10] and 2 * sorts.count(sort) >= len(sorts) - sorts.index(sort):
            first = sorts.index(sort)
            typed = len(" ".join(rows[first])) > 5 and sort == "coin"
            if first <= 3 * sorts.count(sort) or typed:
                return sort, first
    return "word", 0


def is_list(sheet: Sheet) -> bool:
    """Whether every cell is of one sort, so that its column means nothing."""
    rows = [filled(row)[:SAMPLE] for row in sheet.rows[:SAMPLE]]
    if max(map(len, rows)) == 1:
        return True
    sort, start = _core(sheet.rows)
    if len(rows) == 1 and sheet.separator != " " and _headings.is_header(rows[0]):
        return False
    spaced = sheet.separator == " "  # then titles and notes have come apart into words
    for i, row in enumerate(rows):
        sorts = Counter(map(family, row))
        prose = spaced and not sorts["coin"] and sort != "word" and (i < start or len(row) > 3)
        if sorts["number"] and not prose and max(sorts["number"], sorts["coin"]) < 0.75 * len(row):
            return False
    body = [row for row in rows[start:] if sort in ("word", _family(row))]
    wide = [row for row in body if len(row) > 1]
    firsts = [row[0] for row in wide]
    if not wide:
        return True
    if sort == "word" and len(rows) == 1:
        return True
    if sort == "word":
        later = {key(cell) for row in rows if row is not wide[0] for cell in row}
        others = {key(cell) for row in wide for cell in row[1:]}
        recurs = 2 * sum(key(cell) in later for cell in wide[0]) > len(wide[0])
        return recurs and (len(wide) == 1 or not others.isdisjoint(map(key, firsts)))
    even = len(set(map(len, body))) == 1
    above = rows[start - 1] if start else []
    headed = len(above) > 1 and len(above) >= len(wide[0]) - (not spaced)
    if headed and not (spaced and (sort == "coin" or not even)):
        return False
    if any(2 * sum(family(row[i]) != sort for row in wide) > len(wide) for i in (0, -1)):
        return False
    if len(body) == 2 and counts_up(body[0]) and not spaced:  # faces over their counts
        return False
    if sort == "coin" or len(body) == 1 or not even:
        return True
    # Two numbers in each row may be a face and its count, or heads and tails.
    sums = {sum(_cells.integer(cell) or 0 for cell in row) for row in body}
    paired = len(body[0]) == 2 and (len(set(firsts)) == len(firsts) or len(sums) == 1)
    return not (paired or counts_up(firsts) or counts_up(body[0]))


def read_list(sheet: Sheet, declared: list[str] | None, kind: str | None) -> Reading:
    heading = _trim(sheet, declared, kind)
    if not sheet.rows:
        raise ValueError("There is a heading, but no data under it yet.")
    cells = list(filter(None, chain.from_iterable(sheet.rows)))
    sizes = np.fromiter((len(row) - row.count("") for row in sheet.rows), np.int32)
    lines = np.repeat(sheet.lines, sizes)
    return read_cells(cells, lines, heading, sheet, declared, kind)


def read_cells(
    cells: list[str],
    lines: NDArray[np.int32],
    heading: str,
    sheet: Sheet,
    declared: list[str] | None,
    kind: str | None,
) -> Reading:
    """Read cells that have no labels beside them, as observations or as counts."""
    sample, role = [cell for cell in cells[:SAMPLE] if cell], _headings.role(heading)
    start = f"{sheet.unit} {lines[0]}"
    numbers = 2 * sum(family(cell) == "number" for cell in sample) > len(sample)
    if not kind and (shares := list(filter(_cells.is_percentage, sample))):
        _cells.count(shares[0], f"{sheet.unit} {lines[cells.index(shares[0])]}", False)
    if numbers and not kind:
        observed = look_like_observations(cells, declared)
        tossed = not set(COIN).isdisjoint(_headings.words(heading).split())
        totals = tossed and not declared and any((_cells.integer(c) or 0) > 1 for c in sample)
        small = all(_cells.integer(cell) in range(21) for cell in sample)
        if role == "count" or (declared and not observed and not set(sample) <= set(declared)):
            kind = "counts"
        elif totals or not (observed or (role in ("outcome", "repeat") and small)):
            for cell in (cell for cell in sample if family(cell) != "number"):
                place = f"{sheet.unit} {lines[cells.index(cell)]}"
                _cells.refuse_error(cell, place)
                if key(cell) not in MISSING:
                    raise ValueError(
                        f"{quote(cell)} on {place} is not a number, as the rest are. Mend it, or "
                        "if it is a real outcome, say kind='observations' and list outcomes=."
                    )
            raise ValueError(
                f"The numbers from {start} ({some(sample)}) are ambiguous: they could be "
                "observations, such as rolls of a die, or counts of outcomes. Say which, with "
                "kind='observations' or kind='counts'."
                + " For heads out of several tosses, add a column for the tails."
                * totals
            )
    if kind != "counts":
        sheet.notes.append(f"Read observations from {start} on.")
        return observe(cells, lines, sheet, declared, kind is not None)
    comma = sheet.separator == ";"
    places = (f"{sheet.unit} {line}" for line in lines)
    counts = [_cells.count(cell, place, comma) for cell, place in zip(cells, places, strict=True)]
    if declared and len(declared) != len(counts):
        raise ValueError(
            f"There are {len(counts):,} counts from {start} on, but outcomes= names "
            f"{len(declared):,}. Name one outcome for each count."
        )
    named = "in the order of outcomes=" if declared else "and numbered them; outcomes= names them"
    sheet.notes.append(f"Read counts without labels from {start} on, {named}.")
    labels = declared or [str(i + 1) for i in range(len(counts))]
    return tally(dict(zip(labels, counts, strict=True)), labels, str, sheet.notes)


def _trim(sheet: Sheet, declared: list[str] | None, kind: str | None) -> str:
    """Leave out the title, the heading and the notes at the foot. Return the heading."""
    rows, known = sheet.rows, set(map(key, declared or []))
    sort, start = _core(rows)
    seen: Counter[str] = Counter()
    for cell, times in Counter(filter(None, chain.from_iterable(rows))).items():
        seen[key(cell)] += times

    def text(i: int) -> str:
        return " ".join(filled(rows[i]))

    def alone(i: int) -> bool:
        return all(seen[key(cell)] == 1 and key(cell) not in known for cell in filled(rows[i]))

    for i in range(start - 1):  # what stands right under a heading is data, however spoilt
        if _headings.role(text(i)) in ("outcome", "count") or key(text(i)) in COIN:
            close = not sheet.after_gap(i + 1) and not _headings.is_prose(text(i + 1))
            start = i + 1 if close and not _headings.role(text(i + 1)) else start
    end = len(rows)
    while end > max(start + 1, len(rows) - 20) and _family(rows[end - 1]) == "word":
        last = text(end - 1)
        apart = sort != "word" or any(map(sheet.after_gap, range(end - 3, end))) or ": " in last
        note = _headings.is_total(last) or (apart and _headings.is_prose(last))
        if not note or (sort == "word" and not alone(end - 1)):
            break
        end -= 1
    if sort == "word":
        # Among words, only its place and its rarity tell a heading from an observation.
        start = next((i for i in range(1, min(4, end)) if sheet.after_gap(i)), 0)
        titled = start < end - start and all(map(alone, range(start)))
        if not (titled and start and " " in text(0)):
            start = 0
        if len(filled(rows[start])) == 1 and alone(start):
            first = text(start)
            rest = seen - Counter(key(text(i)) for i in [*range(start + 1), *range(end, len(rows))])
            if _is_heading(first, rest, sheet.place(start), known, kind):
                start += 1
                if not (known or _headings.role(first) or first.endswith(("?", ":"))):
                    sheet.notes.append(f"If {quote(first)} is data, say kind='observations'.")
    heading = text(start - 1) if start else ""
    sheet.leave_out(range(end, len(rows)), "a note or total at the foot")
    sheet.leave_out(range(start), "as a heading")
    return heading


def _is_heading(
    first: str, rest: Counter[str], place: str, known: set[str], kind: str | None
) -> bool:
    """Whether a first line that never recurs is a heading over the rest."""
    if _headings.role(first) or first.endswith(("?", ":")):
        return True
    if known:
        return bool(rest) and not known.issuperset(first.casefold().replace(" ", ""))
    if kind or pair_of([key(first), *rest]) or (first.isupper() and len(first) > 7):
        return False
    if not rest:
        raise ValueError(
            f"There is only {quote(first)}, on {place}. If each letter is an observation, list "
            "the letters in outcomes=. If it is one observation, say kind='observations'. "
            "Counts need labels, as in 'heads 7, tails 3'."
        )
    if rest.total() >= 8 and min(rest.values()) > 1:
        return True
    raise ValueError(
        f"Is {quote(first)} on {place} a heading or an observation? Say column={quote(first)} if "
        "it is a heading, or else kind='observations'."
    )
