"""Rows that sum up the others: totals, which are checked, and averages."""

import re
from bisect import bisect
from collections import Counter
from itertools import accumulate, chain

from bayesinv.reading import _cells
from bayesinv.reading._cells import SAMPLE, Row, filled, key, quote, role, sort
from bayesinv.reading._outcomes import undeclared
from bayesinv.reading._sheet import Refusal, Sheet, declaring
from bayesinv.reading._table import WHO, Column

Ints = list[int]


def set_aside(sheet: Sheet, header: Row) -> None:
    """Leave out the rows that are labelled as totals, to check later, or as averages."""
    rows = sheet.rows
    likely = filter(_cells.TOTAL.match, _cells.varied(chain.from_iterable(rows)))
    named = {cell for cell in likely if _cells.is_total(cell) and key(cell) not in sheet.ask.known}
    totals = [i for i, row in enumerate(rows) if _label(row) in named] if named else []
    totals = [i for i in totals if sort(rows[i][0]) != "stamp"]  # a reply is never a total
    means = [i for i in range(len(rows))[-3:] if _is_summary(sheet, i, header, totals)]
    if sheet.span and means and sheet.lines[means[-1]] == sheet.span.bottom:
        cause = f"{sheet.place(means[-1]).capitalize()} was counted, but may sum up the rest."
        sheet.doubt(cause, sheet.above(means.pop()))
    sheet.totals = [(sheet.lines[i], _label(rows[i]), rows[i]) for i in totals]
    sheet.leave_out({*totals, *means}, "a total or summary")
    if not sheet.rows:
        raise Refusal("There is a total or a summary, but no counts.")


def _label(row: Row) -> str:
    return next((cell for cell in row[:3] if cell[:1].isalpha() or cell == "%"), "")


def _is_summary(sheet: Sheet, i: int, header: Row, totals: Ints) -> bool:
    """Whether the row holds averages, percentages, or the counts that were expected."""
    row, first = sheet.rows[i], sheet.rows[0]
    held, above = ([*map(sort, filled(cells[:SAMPLE]))] for cells in (row, first))
    if held.count("percent") > 1 and "number" not in held and "percent" not in above:
        return True
    named = key(_label(row)) in _cells.SUMMARIES - sheet.ask.known
    if any(role(cell) in ("count", "percent") and not _cells.is_total(cell) for cell in header):
        return named and i > max(totals, default=i)  # above the total, "Average" is a rating
    if len(held) == 2:  # and so it is here, unless it stands under names or row numbers
        listed = above[0] == "number" or role("".join(header[:1])) in WHO
        return named and listed and held[0] == "word"
    expected = i > 0 and role(row[0]) == "aside" and held.count("number") > 1
    return expected or (named and len(held) > 2)


def check(column: Column, rows: Ints, counts: Ints, sheet: Sheet, labels: list[str]) -> None:
    """Each Total row must be the sum of all, or of its own group."""
    sums = [0, *accumulate(counts)] if sheet.totals else []
    cuts = [0, *(bisect(rows, t[0], key=sheet.lines.__getitem__) for t in sheet.totals), len(rows)]
    for i, (line, name, row) in enumerate(sheet.totals):
        cell = "".join(row[column.number - 1 : column.number])
        before, here, after = (sums[cut] for cut in cuts[i : i + 3])
        right = (0, sums[-1], here - before, after - here)  # 0 for a formula not yet worked out
        if _cells.is_number(cell) and int(re.sub(r"[.,]00?$|\D", "", key(cell))) not in right:
            cause = f"The total on {sheet.unit} {line} is {cell}, but column {column} adds up to"
            remedy = declaring([*labels, name]) if labels else {}
            raise Refusal(f"{cause} {sums[-1]:,}. Mend it, or delete it.", remedy, rows=[row])


def doubt_below(rows: Ints, sheet: Sheet) -> None:
    """Doubt the rows that follow the last total, unless totals stand above their groups."""
    if sheet.totals and rows and sheet.lines[rows[0]] < sheet.totals[0][0]:
        for row in rows[bisect(rows, sheet.totals[-1][0], key=sheet.lines.__getitem__) :][:1]:
            cause = f"{sheet.place(row).capitalize()} was counted, but stands below the total."
            sheet.doubt(f"{cause} It may be a note.", sheet.above(row))


def doubt_unnumbered(index: Column, sheet: Sheet) -> None:
    """Doubt a last observation that has no number, where all before it have one."""
    if _cells.counts_up(index.cells[-SAMPLE:-1]) and not _cells.is_number(index.cells[-1]):
        sheet.doubt_end(-1, "observations")


def is_name(label: str) -> bool:
    """Whether it can name an outcome or a student, as a blank, "n" or "Tosses" cannot."""
    plain = _cells.words(label) or label.strip("-=:*_ ")
    return plain not in ("", "n", "all", "overall") and role(label) != "trials"


def ends_in_sum(table: list[Ints], sheet: Sheet) -> bool:
    """Whether the last of three or more rows is the sum of the others, and may be their total."""
    summed = all(len(c) > 2 and 2 * c[-1] == sum(c) for c in table) and any(map(any, table))
    return summed and not (sheet.totals or sheet.span)


def under_any_name(found: Counter[str], names: list[str], sheet: Sheet, sure: bool) -> None:
    """Doubt a first or last count that equals the rest, or drop it if it was not declared."""
    declared = sheet.ask.declared
    halves = [end for end in (names[-1], names[0]) if 2 * found[end] == found.total() > 0]
    if len(found) < 3 or not halves:
        return
    end, last = halves[0], halves[0] == names[-1]
    if declared and end in undeclared(found, declared):
        sheet.notes.append(f"Left out {quote(end)}, the total of the rest.")
        del found[end]
    elif not (sure or declared) and (last or not _cells.is_number(end)):
        remedy = declaring(name for name in found if name != end)
        sheet.doubt(f"{quote(end)} equals the rest together, so it may be a total.", remedy)
        sheet.without_total = remedy if last and sort(end) == "word" else None


def is_last_total(last: int, table: list[Ints], others: list[Column], sheet: Sheet) -> bool:
    """Whether a last row that equals the sum is a total, and not a student. It is doubted anyhow.

    It is if it has no name, or, unless `kind` was given, if three or more others are of one size.
    """
    names = [c.cells[last] for c in others if c.role not in ("sum", "trials", "count", "percent")]
    sizes = [*map(sum, zip(*table, strict=True))][:-1]
    alike = len(sizes) > 2 and len(set(sizes)) == 1 and not sheet.ask.kind
    total = alike or not any(map(is_name, names))
    verdict = "was left out, but may be data" if total else "was counted, but may be their total"
    row = f"{sheet.place(last).capitalize()} ({quote(sheet.text(last))})"
    remedy = sheet.up_to(sheet.lines[last] - (not total))
    sheet.doubt(f"{row} equals the rows above it together. It {verdict}.", remedy)
    sheet.without_total = None if total else remedy
    return total
