"""From cells that hold counts to one count for each outcome."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from itertools import accumulate, pairwise

from bayesinv.reading import _cells
from bayesinv.reading._cells import COIN, ERROR, MISSING, Row, key, quote, some
from bayesinv.reading._outcomes import PAIRS, Reading, tally, undeclared
from bayesinv.reading._sheet import LETTERS, Refusal, Sheet, declaring
from bayesinv.reading._table import Column

Ints = list[int]


def count(cell: str, sheet: Sheet, row: int) -> int:
    """The count in a cell, or a refusal that names its place."""
    if cell.isascii() and cell.isdigit() and len(cell) < 16:
        return int(cell)
    place, grouped = sheet.place(row), _cells.GROUPED.fullmatch(cell)
    plain = grouped[1].replace(grouped[2], "") + (grouped[4] or "") if grouped else cell
    mark = grouped[2] if grouped and not (grouped[3] or grouped[4]) else ""
    found = f"{quote(cell)} on {place}"
    if cell == _cells.UNSAVED:
        cause = f"The formula on {place} has no saved value. Open the workbook and save it again."
    elif ERROR.fullmatch(cell):
        cause = f"There is a spreadsheet error, {cell:.20}, on {place}. Mend that cell."
    elif not cell:
        cause = f"The count on {place} is missing. Write 0 if there were none."
    elif _cells.sort(cell) == "percent":
        cause = f"{found} is a percentage, not a count, so the sample size is unknown. Give counts."
    elif not _cells.is_number(cell):
        cause = f"{found} is not a number. Mend that cell."
    elif mark == "." or (mark, sheet.separator) == (",", ";"):
        cause = f"{found} is either {plain} or a fraction. Remove the thousands separators."
    elif (value := Decimal(plain.replace(",", "."))) < 0:
        cause = f"There is a negative count, {cell}, on {place}. Mend that cell."
    elif value != int(value):
        cause = f"{found} is not a whole number. Give counts, since the sample size matters."
    elif value >= 10**15:
        cause = f"{found} is too large for a count. Mend that cell."
    else:
        return int(value)
    summary = row == len(sheet.rows) - 1 and re.search(r"\d[.,%]", cell)  # such as a mean
    raise Refusal(cause, sheet.above(row) if summary else {}, rows=[sheet.rows[row]])


def _counts(column: Column, rows: Ints, sheet: Sheet, labels: Iterable[str] = ()) -> Ints:
    """The counts in these rows. Each Total row must be the sum of all, or of its own group."""
    counts = [count(column.cells[i], sheet, i) for i in rows]
    if column.role == "percent" and not sheet.ask.kind:
        cause = f"Column {column} is headed as percentages, which do not tell the sample size."
        raise Refusal(f"{cause} Give the counts, unless these are they.", {"kind": "counts"})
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
    return counts


def _doubt_below_total(rows: Ints, sheet: Sheet) -> None:
    """Doubt the rows that follow the last total, unless totals stand above their groups."""
    if sheet.totals and rows and sheet.lines[rows[0]] < sheet.totals[0][0]:
        for row in rows[bisect(rows, sheet.totals[-1][0], key=sheet.lines.__getitem__) :][:1]:
            cause = f"{sheet.place(row).capitalize()} was counted, but stands below the total."
            sheet.doubt(f"{cause} It may be a note.", sheet.above(row))


def _is_name(label: str) -> bool:
    """Whether it can name an outcome or a student, as a blank, "n" or "Tosses" cannot."""
    plain = _cells.words(label) or label.strip("-=:*_ ")
    return plain not in ("", "n", "all", "overall") and _cells.role(label) != "trials"


def read_nothing(sheet: Sheet) -> Reading:
    if not sheet.ask.declared:
        raise Refusal(f"The {'collection' if sheet.unit == 'item' else 'text'} is empty.")
    sheet.notes.append("There are no observations yet.")
    return tally({}, sheet, [])


def read_unlabelled(cells: list[Row], sheet: Sheet) -> Reading:
    """Each cell is the count of the next outcome."""
    counts = [count(c, sheet, i) for i, row in enumerate(cells) for c in _cells.filled(row) or [""]]
    labels = sheet.ask.declared or [str(i + 1) for i in range(len(counts))]
    if len(labels) != len(counts):
        cause = f"There are {len(counts):,} counts, but {len(labels):,} outcomes."
        raise Refusal(f"{cause} Name one outcome for each count, and leave out any total.")
    named = "in the order of the outcomes" if sheet.ask.declared else "and numbered them"
    sheet.notes.append(f"Read counts without labels from {sheet.place(0)} on, {named}.")
    return _finish(labels, counts, [], sheet, sheet.exact)


def read_tall(labels: Column, columns: list[Column], sheet: Sheet) -> Reading:
    """Each row has a label and its count, or several counts to add."""
    source = f"column{'s' * (len(columns) > 1)} {some(columns)}"
    sheet.notes.append(f"Read labels from column {labels} and their counts from {source}.")
    named = (name not in ("", "(blank)") for name in labels.cells)
    rows = [i for i, has in enumerate(named) if has or key(columns[0].cells[i]) not in MISSING]
    names, known = [labels.cells[i] for i in rows], sheet.ask.known
    counts = [*map(sum, zip(*(_counts(c, rows, sheet, names) for c in columns), strict=True))]
    _doubt_below_total(rows, sheet)
    sure = bool(sheet.totals or sheet.exact)
    if not (sure or _is_name(names[-1]) or key(names[-1]) in known) and _ends_in_sum([counts]):
        sheet.notes.append(f"Left out {sheet.place(rows.pop())}, the total of the rows above it.")
        del names[-1], counts[-1]
    if len(rows) > 2 and not (sure or known):
        _doubt_ends(labels, rows, counts, sheet)
    tossed = not known and any(key(name.rpartition(" ")[2]) in COIN for name in names[:20])
    for i, name in zip(rows, names, strict=True):
        if not name or ERROR.fullmatch(name):
            cause = f"The count on {sheet.place(i)} has no label. Give it one."
            raise Refusal(cause, rows=[sheet.rows[i]])
        if tossed and not _is_name(name):
            cause = f"{quote(name)} on {sheet.place(i)} is the number of tosses, not an outcome."
            raise Refusal(f"{cause} Give the count of each, as in 'heads 7, tails 3'.")
    return _finish(names, counts, rows, sheet, sure)


def _doubt_ends(labels: Column, rows: Ints, counts: Ints, sheet: Sheet) -> None:
    """Doubt a first or last row that stands apart, as "Week 3" does above "heads 7"."""
    first, last = (labels.cells[rows[end]] for end in (0, -1))
    apart = sheet.after_gap(1) and not sheet.after_gap(2)
    if not labels.heading and (apart or _cells.sort(first) == "word" != labels.sort):
        sheet.doubt_end(0, "counts")
    apart = sheet.after_gap(rows[-1]) and not sheet.after_gap(rows[-2])
    mean = key(last) in _cells.SUMMARIES and counts[-1] * len(counts) == sum(counts)
    if apart or mean or (not labels.heading and _cells.sort(last) == "word" != labels.sort):
        sheet.doubt_end(-1, "counts")


def _ends_in_sum(table: list[Ints]) -> bool:
    """Whether, in every column, the last of three or more counts is the sum of the others."""
    return all(len(c) > 2 and 2 * c[-1] == sum(c) for c in table) and any(map(any, table))


def _finish(names: list[str], counts: Ints, rows: Ints, sheet: Sheet, sure: bool) -> Reading:
    """Look for a total under an unknown name, and for labels that were not declared."""
    found, declared = Counter[str](), sheet.ask.declared
    for name, n in zip(names, counts, strict=True):
        found[name] += n
    if not found:
        raise Refusal("There are no counts yet.")
    if len(found) < len(names):
        sheet.notes.append("Added up the counts that share a label.")
    odd = undeclared(found, declared) if declared else []
    halves = [end for end in (names[-1], names[0]) if 2 * found[end] == found.total() > 0]
    for end in halves[:1] if len(found) > 2 else []:
        if end in odd:
            sheet.notes.append(f"Left out {quote(end)}, the total of the rest.")
            odd.remove(end)
            del found[end]
        elif not (sure or declared or (_cells.is_number(end) and end != names[-1])):
            remedy = declaring(name for name in found if name != end)
            sheet.doubt(f"{quote(end)} equals the rest together, so it may be a total.", remedy)
    if odd:
        place = f"on {sheet.place(rows[names.index(odd[0])])}" if rows else "in the header"
        cause = f"{quote(odd[0])} {place} is not among the outcomes ({some(declared)})."
        raise Refusal(cause, declaring([*declared, *odd]))
    return tally(found, sheet, None)


def read_wide(columns: list[Column], others: list[Column], sheet: Sheet) -> Reading:
    """Each column counts one outcome, in one row or in a row for each student."""
    cells = enumerate(zip(*(c.cells for c in columns), strict=True))
    idle = {i: None for i, row in cells if MISSING.issuperset(map(str.lower, row))}
    rows = [i for i in range(len(sheet.rows)) if i not in idle]
    if idle:
        sheet.notes.append(f"Left out, with no counts: {some(map(sheet.place, idle))}.")
    if all(set(c.cells) <= {"", "1"} for c in columns):  # a tick under the side that fell
        for column in columns:
            column.cells = [cell or "0" for cell in column.cells]
    table = [_counts(column, rows, sheet) for column in columns]
    _doubt_below_total(rows, sheet)
    summed = _ends_in_sum(table) and sum(map(sum, table)) > 4
    if summed and not (sheet.totals or sheet.exact) and _is_total(rows[-1], columns, others, sheet):
        rows, table = rows[:-1], [counts[:-1] for counts in table]
    growing = all(a <= b for counts in table for a, b in pairwise(counts))
    if not sheet.ask.kind and growing and len(rows) == len(set(zip(*table, strict=True))) > 3:
        cause = f"The counts grow in every row from {sheet.place(rows[0])} on, like running totals."
        raise Refusal(f"{cause} If they are, keep only the last row.", {"kind": "counts"})
    over = f", added over {len(rows):,} rows" * (len(rows) > 1)
    sheet.notes.append(f"Read counts from columns {some(columns)}{over}.")
    names, table = _outcomes(columns, table, rows, sheet)
    sheet.compare(rows, [*map(sum, zip(*table, strict=True))], "add up to")
    return _finish(names, [*map(sum, table)], [], sheet, any(c.role == "sum" for c in others))


def _is_total(last: int, columns: list[Column], others: list[Column], sheet: Sheet) -> bool:
    """A last row that equals the sum of the rest is their total only if it has no name."""
    names = [c.cells[last] for c in others if c.role not in ("sum", "trials", "count", "percent")]
    named, numbers = any(map(_is_name, names)), [c.number for c in columns]
    left, right = ("".join(LETTERS[n - 1 : n]) for n in (min(numbers), max(numbers)))
    verdict = "was counted, but may be their total" if named else "was left out, but may be data"
    row = f"{sheet.place(last).capitalize()} ({quote(sheet.text(last))})"
    remedy = sheet.naming(f"{left}1:{right}{sheet.lines[last] - named}")
    sheet.doubt(f"{row} equals the rows above it together. It {verdict}.", remedy)
    return not named


def _outcomes(
    columns: list[Column], table: list[Ints], rows: Ints, sheet: Sheet
) -> tuple[list[str], list[Ints]]:
    """What each column counts: "heads" for "How many heads?", and tails for Tosses less Heads."""
    names, trials = [], []
    for c in columns:
        sides = re.findall(r"(?i)(?<![a-z])(?:heads|tails)(?![a-z])", c.heading)
        names.append(sides[0] if len(sides) == 1 else c.heading or f"column {c.number}")
        whole = c.role == "trials" or _cells.is_total(c.heading)
        trials.append(whole and key(c.heading) not in sheet.ask.known)
    if not any(c.heading for c in columns) and len(sheet.ask.declared) == len(columns):
        return sheet.ask.declared, table
    if sorted(trials) != [False, True]:
        return names, table
    size, part = trials.index(True), trials.index(False)
    rest = [a - b for a, b in zip(table[size], table[part], strict=True)]
    for row in (row for row, n in zip(rows, rest, strict=True) if n < 0):
        cause = f"On {sheet.place(row)}, {columns[part]} exceeds {columns[size]}. Mend that row."
        raise Refusal(cause, rows=[sheet.rows[row]])
    pair = next((pair for pair in PAIRS if key(names[part]) in pair), ("other", "other"))
    other = pair[pair[0] == key(names[part])]
    sheet.notes.append(f"Took {quote(other)} as {columns[size]} less {columns[part]}.")
    return [names[part], other], [table[part], rest]
