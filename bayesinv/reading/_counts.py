"""From cells that hold counts to one count for each outcome."""

import re
from collections import Counter
from decimal import Decimal
from itertools import pairwise

from bayesinv.reading import _cells, _totals
from bayesinv.reading._cells import COIN, ERROR, MISSING, Row, key, quote, some
from bayesinv.reading._outcomes import PAIRS, Reading, tally, undeclared
from bayesinv.reading._sheet import Refusal, Sheet, declaring
from bayesinv.reading._table import Column
from bayesinv.reading._totals import Ints, is_name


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


def _counts(column: Column, rows: Ints, sheet: Sheet, labels: list[str]) -> Ints:
    counts = [count(column.cells[i], sheet, i) for i in rows]
    if column.role == "percent" and not sheet.ask.kind:
        cause = f"Column {column} is headed as percentages, which do not tell the sample size."
        raise Refusal(f"{cause} Give the counts, unless these are they.", {"kind": "counts"})
    _totals.check(column, rows, counts, sheet, labels)
    return counts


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
    return _finish(labels, counts, [], sheet, bool(sheet.span))


def read_tall(labels: Column, columns: list[Column], sheet: Sheet) -> Reading:
    """Each row has a label and its count, or several counts to add."""
    source = f"column{'s' * (len(columns) > 1)} {some(columns)}"
    sheet.notes.append(f"Read labels from column {labels} and their counts from {source}.")
    named = (name not in ("", "(blank)") for name in labels.cells)
    rows = [i for i, has in enumerate(named) if has or key(columns[0].cells[i]) not in MISSING]
    names, known = [labels.cells[i] for i in rows], sheet.ask.known
    counts = [*map(sum, zip(*(_counts(c, rows, sheet, names) for c in columns), strict=True))]
    _totals.doubt_below(rows, sheet)
    if _totals.ends_in_sum([counts], sheet) and not (is_name(names[-1]) or key(names[-1]) in known):
        sheet.notes.append(f"Left out {sheet.place(rows.pop())}, the total of the rows above it.")
        del names[-1], counts[-1]
    sure = bool(sheet.totals or sheet.span)
    if len(rows) > 2 and not (sure or known):
        _doubt_ends(labels, rows, counts, sheet)
    _refuse_labels(names, rows, sheet)
    return _finish(names, counts, rows, sheet, sure)


def _refuse_labels(names: list[str], rows: Ints, sheet: Sheet) -> None:
    """Refuse a count that has no label, or that counts the tosses and not a side."""
    tossed = not sheet.ask.known and any(key(n.rpartition(" ")[2]) in COIN for n in names[:20])
    for i, name in zip(rows, names, strict=True):
        if not name or ERROR.fullmatch(name):
            cause = f"The count on {sheet.place(i)} has no label. Give it one."
            raise Refusal(cause, rows=[sheet.rows[i]])
        if tossed and not is_name(name):
            cause = f"{quote(name)} on {sheet.place(i)} is the number of tosses, not an outcome."
            raise Refusal(f"{cause} Give the count of each, as in 'heads 7, tails 3'.")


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


def _finish(names: list[str], counts: Ints, rows: Ints, sheet: Sheet, sure: bool) -> Reading:
    """Add up the counts of each label, and refuse one that was not declared."""
    found, declared = Counter[str](), sheet.ask.declared
    for name, n in zip(names, counts, strict=True):
        found[name] += n
    if not found:
        raise Refusal("There are no counts yet.")
    if len(found) < len(names):
        sheet.notes.append("Added up the counts that share a label.")
    _totals.under_any_name(found, names, sheet, sure)
    if declared and (odd := undeclared(found, declared)):
        place = f"on {sheet.place(rows[names.index(odd[0])])}" if rows else "in the header"
        cause = f"{quote(odd[0])} {place} is not among the outcomes ({some(declared)})."
        ends = (sheet.without_end(i, "counts") for i in (0, -1) if rows[2:] and odd == [names[i]])
        raise Refusal(cause, *ends, declaring([*declared, *odd]))
    return tally(found, sheet, None)


def read_wide(columns: list[Column], others: list[Column], sheet: Sheet) -> Reading:
    """Each column counts one outcome, in one row or in a row for each student."""
    rows = _answered(columns, sheet)
    table = [_counts(column, rows, sheet, []) for column in columns]
    _totals.doubt_below(rows, sheet)
    summed = _totals.ends_in_sum(table, sheet) and sum(map(sum, table)) > 4
    if summed and _totals.is_last_total(rows[-1], table, others, sheet):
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


def _answered(columns: list[Column], sheet: Sheet) -> Ints:
    """The rows that hold a count. Among ticks under the side that fell, a blank becomes 0."""
    cells = enumerate(zip(*(c.cells for c in columns), strict=True))
    idle = {i: None for i, row in cells if MISSING.issuperset(map(str.lower, row))}
    if idle:
        sheet.notes.append(f"Left out, with no counts: {some(map(sheet.place, idle))}.")
    if all(set(c.cells) <= {"", "1"} for c in columns):
        for column in columns:
            column.cells = [cell or "0" for cell in column.cells]
    return [i for i in range(len(sheet.rows)) if i not in idle]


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
