"""From columns of counts to one count for each outcome."""

import re
from collections import Counter
from itertools import pairwise

from bayesinv.reading import _cells, _headings
from bayesinv.reading._cells import COIN, MISSING, key, quote, some
from bayesinv.reading._labels import PAIRS, Reading, tally
from bayesinv.reading._layout import Column
from bayesinv.reading._rows import Sheet


def _counts(column: Column, rows: list[int], sheet: Sheet, kind: str | None) -> list[int]:
    comma = sheet.separator == ";"
    counts = [_cells.count(column.cells[i], sheet.place(i), comma) for i in rows]
    if column.role == "percent" and not kind:
        raise ValueError(
            f"Column {column}, from {sheet.place(0)} on, holds percentages, not counts, so the "
            "sample size is unknown. Give the counts, or say kind='counts' if these are they."
        )
    for i, count in zip(rows, counts, strict=True):
        if key(column.cells[i]) != str(count):
            sheet.notes.append(f"Read {quote(column.cells[i])} as {count}, and others likewise.")
            break
    return counts


def _check_total(column: Column, found: int, sheet: Sheet) -> None:
    if column.total and _cells.is_number(column.total[0]):
        stated = _cells.count(*column.total, sheet.separator == ";")
        if stated not in (0, found):  # some programs save 0 for a formula not yet worked out
            raise ValueError(
                f"The total on {column.total[1]} is {stated:,}, but column {column} adds up to "
                f"{found:,}. Mend or delete that row; if it is an outcome, list it in outcomes=."
            )


def _is_size(label: str) -> bool:
    return _headings.words(label) in ("n", "all", "overall") or _headings.role(label) == "trials"


def by_row(
    labels: Column, column: Column, sheet: Sheet, declared: list[str] | None, kind: str | None
) -> Reading:
    """Each row has a label and its count."""
    sheet.notes.append(f"Read labels from column {labels} and their counts from column {column}.")
    named = (name not in ("", "(blank)") for name in labels.cells)
    rows = [i for i, has in enumerate(named) if has or key(column.cells[i]) not in MISSING]
    if idle := sorted(set(range(len(sheet.rows))) - set(rows)):
        sheet.notes.append(f"Left out, with no label or count: {some(map(sheet.place, idle))}.")
    counts = _counts(column, rows, sheet, kind)
    if len(rows) > 2 and 2 * counts[-1] == sum(counts) > 0 and not column.total:
        last, place = labels.cells[rows[-1]], sheet.place(rows[-1])
        if (_is_size(last) or not _headings.words(last)) and last not in (declared or []):
            sheet.notes.append(f"Left out {place}, which is the total of the rows above it.")
            del rows[-1], counts[-1]
        else:
            sheet.notes.append(f"{quote(last)} equals the rest together. If a total, delete it.")
    spellings: Counter[str] = Counter()
    for i, count in zip(rows, counts, strict=True):
        _cells.refuse_error(labels.cells[i], sheet.place(i))
        if not labels.cells[i]:
            raise ValueError(f"The count on {sheet.place(i)} has no label. Give it one.")
        spellings[labels.cells[i]] += count
    size = next(filter(_is_size, spellings), None)
    if size and not declared and any(key(name) in COIN for name in spellings):
        raise ValueError(
            f"{quote(size)} on {sheet.place(labels.cells.index(size))} is the number of tosses, "
            "not an outcome. Give the count of each outcome, as in 'heads 7, tails 3'."
        )
    _check_total(column, sum(counts), sheet)
    times = Counter(key(labels.cells[i]) for i in rows)
    if repeated := [quote(name) for name in spellings if times[key(name)] > 1]:
        sheet.notes.append(f"Added up the rows that share a label: {some(repeated)}.")

    def locate(name: str) -> str:
        return f"on {sheet.place(labels.cells.index(name))}"

    return tally(spellings, declared, locate, sheet.notes)


def by_column(
    columns: list[Column], sheet: Sheet, declared: list[str] | None, kind: str | None
) -> Reading:
    """Each column counts one outcome, in one row or in a row for each student."""
    cells = list(zip(*(column.cells for column in columns), strict=True))
    rows = [i for i, row in enumerate(cells) if not MISSING.issuperset(row)]
    if idle := [sheet.place(i) for i, row in enumerate(cells) if MISSING.issuperset(row)]:
        sheet.notes.append(f"Left out {len(idle):,} with no counts: {some(idle)}.")
    if all(cell in ("", "1") for row in cells for cell in row):  # a tick under the side that fell
        for column in columns:
            column.cells = [cell or "0" for cell in column.cells]
    table = [_counts(column, rows, sheet, kind) for column in columns]
    if len(rows) > 2 and all(2 * counts[-1] == sum(counts) > 2 for counts in table):
        unnamed = sum(map(bool, sheet.rows[rows[-1]])) < sum(map(bool, sheet.rows[rows[0]]))
        if not columns[0].total and (unnamed or len(rows) > 3):
            place = sheet.place(rows.pop())
            sheet.notes.append(f"Left out {place}, which is the total of the rows above it.")
            table = [counts[:-1] for counts in table]
    sizes = [sum(row) for row in zip(*table, strict=True)]
    growing = all(a <= b for counts in table for a, b in pairwise(counts))
    if not kind and len(rows) > 3 and growing and len(set(sizes)) == len(sizes):
        raise ValueError(
            f"The counts grow in every row from {sheet.place(rows[0])} on, like running totals. "
            "If so, keep only the last row. To add the rows up, say kind='counts'."
        )
    for column, counts in zip(columns, table, strict=True):
        _check_total(column, sum(counts), sheet)
    names = [_outcome(column) for column in columns]
    if not any(column.heading for column in columns) and len(declared or []) == len(columns):
        names = list(declared or [])
    over = f", added over {len(rows):,} rows" * (len(rows) > 1)
    sheet.notes.append(f"Read counts from columns {some(columns)}{over}.")
    trials = [c.role == "trials" or _headings.is_total(c.heading) for c in columns]
    if sorted(trials) == [False, True]:
        whole, part = trials.index(True), trials.index(False)
        rest = [a - b for a, b in zip(table[whole], table[part], strict=True)]
        if min(rest, default=0) < 0:
            place = sheet.place(rows[rest.index(min(rest))])
            raise ValueError(
                f"On {place}, {columns[part]} exceeds {columns[whole]}. Mend that row."
            )
        pair = next((pair for pair in PAIRS if key(names[part]) in pair), ("other", "other"))
        names[whole], table[whole] = pair[pair[0] == key(names[part])], rest
        sheet.notes.append(f"Took {quote(names[whole])} as {columns[whole]} less {columns[part]}.")
        names, table = [names[part], names[whole]], [table[part], table[whole]]
    sizes = [sum(row) for row in zip(*table, strict=True)]
    for usual, times in Counter(sizes).most_common(1):
        if 2 < times < len(sizes) <= 1.5 * times:
            odd = (
                f"{sheet.place(i)} ({n:,})" for i, n in zip(rows, sizes, strict=True) if n != usual
            )
            sheet.notes.append(f"Most rows add up to {usual:,}, but not {some(odd)}. A slip?")
    spellings: Counter[str] = Counter()
    for name, counts in zip(names, table, strict=True):
        spellings[name] += sum(counts)
    if len(spellings) < len(names):
        sheet.notes.append("Added up the columns that share a heading.")
    return tally(spellings, declared, lambda _: "in the header", sheet.notes)


def _outcome(column: Column) -> str:
    """The outcome that a column counts: "heads" for "How many heads did you get?"."""
    sides = re.findall(r"(?i)(?<![a-z])(?:heads|tails)(?![a-z])", column.heading)
    return sides[0] if len(sides) == 1 else column.heading or f"column {column.number}"
