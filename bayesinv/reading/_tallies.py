"""Add up a table of counts, less its totals."""

import re
from collections import Counter
from itertools import pairwise
from operator import add, le

from bayesinv.reading import _words as words
from bayesinv.reading._columns import is_personal
from bayesinv.reading._layout import Column, Table
from bayesinv.reading._outcomes import Reading, gather
from bayesinv.reading._sheet import Question, quote
from bayesinv.reading._words import key, outcome_of
from bayesinv.reading._workbook import UNSAVED

#: The counts on each line.
Counts = dict[int, tuple[int, ...]]


def add_up(table: Table) -> Reading:
    headings = [column.heading for column in table.counted]
    if table.labels:
        return _labels_with_counts(table, table.labels)
    if all(headings) and (len(headings) > 1 or words.ANSWER.fullmatch(headings[0])):
        return _column_for_each_outcome(table)
    counts = _without_totals(table, {})
    numbers = _sums(counts) if len(headings) > 1 else [row[0] for row in counts.values()]
    labels = table.selection.outcomes or [str(i + 1) for i in range(len(numbers))]
    if len(labels) != len(numbers):
        raise Question(f"There are {len(numbers)} counts for {len(labels)} outcomes.")
    table.notes.append("Read counts with no labels, in the order of the outcomes.")
    return gather(dict(zip(labels, numbers, strict=True)), table)


def _labels_with_counts(table: Table, labels: Column) -> Reading:
    names = dict(zip(table.lines, labels.cells, strict=True))
    counts, found = _without_totals(table, names), Counter[str]()
    for line, row in counts.items():
        if not names[line]:
            raise table.fault([line], f"The count on line {line} has no label.")
        found[names[line]] += sum(row)
    if table.may_have_notes:
        _doubt_notes(table, {line: names[line] for line in counts}, counts)
    table.notes.append(f"Read the labels in column {labels}, with their counts.")
    return gather(found, table, lambda strays: [n for n in counts if names[n] in strays])


def _column_for_each_outcome(table: Table) -> Reading:
    beside = [column for column in table.columns if column not in table.counted and column.sample]
    beside = [c for c in beside if not c.is_numeric or c is table.columns[0]]
    names = dict(zip(table.lines, beside[0].cells, strict=True)) if beside else {}
    counts = _without_totals(table, names)
    _doubt_subtotals(table, counts)
    grows = all(a != b and all(map(le, a, b)) for a, b in pairwise(counts.values()))
    if grows and len(counts) > 2 and not (table.selection.kind or any(map(is_personal, beside))):
        last_only = table.selection.skipping(list(counts)[:-1])
        raise Question("The rows may be running totals.", last_only, {"kind": "counts"})
    labels, sums = [outcome_of(column.heading) for column in table.counted], _sums(counts)
    pair = words.pair_of(labels[:1])
    if pair and len(labels) == 2 and table.counted[1].is_headed(words.TRIALS) and pair[1] != "n":
        if lines := [line for line, (part, whole) in counts.items() if part > whole]:
            raise table.fault(lines, f"Line {lines[0]} has more {labels[0]} than {labels[1]}.")
        labels[1] = next(word for word in pair if word != labels[0].casefold())
        sums[1] -= sums[0]
    found = Counter[str]()
    for i, label in enumerate(labels):
        found[label] += sums[i]
        is_sum = len(labels) > 2 and all(2 * row[i] == sum(row) for row in counts.values())
        if is_sum and sums[i] and not _is_outcome(label, table):
            others = [column.number for column in table.counted if column is not table.counted[i]]
            without = table.selection.choosing(others) | {"kind": "counts"}
            cause = f"Column {quote(label)} may be the total of the others."
            raise Question(cause, without, {"outcomes": labels})
    table.notes.append("Read a column of counts for each outcome.")
    return gather(found, table)


def _is_outcome(label: str, table: Table) -> bool:
    """Whether a label is evidently that of an outcome, and not of a total or a note."""
    is_usual = words.ANSWER.fullmatch(label) or words.NUMBER.fullmatch(label) or len(label) < 3
    return bool(is_usual) or key(label) in table.selection.keys


def _without_totals(table: Table, names: dict[int, str]) -> Counts:
    """The counts on each line that is no total. A total must agree with them."""
    totals: dict[int, tuple[str, ...]] = {}
    counts: Counts = {}
    for line, cells in table.rows():
        name = names.get(line, "")
        is_outcome = table.is_saved_table or key(name) in table.selection.keys
        if words.TOTAL.fullmatch(name) and not is_outcome:
            totals[line] = cells
        elif not any(cells) and (not table.labels or words.MISSING.fullmatch(name)):
            table.left_out.add(line)
        elif not table.labels and words.SUMMARY.fullmatch(name) and not table.vouches_for(line):
            table.leave_out(line, "summary")
        else:
            if not table.labels and words.SUMS_UP.fullmatch(name):
                table.doubt(line, f"Line {line} may sum up other lines.")
            counts[line] = tuple(_whole_number(cell, line, table) for cell in cells)
    if not counts:
        raise Question("There are no counts in the table.")
    if not totals and (unnamed := _unnamed_total(table, names, counts)):
        totals[unnamed] = tuple(map(str, counts.pop(unnamed)))
    sums = _sums(counts)
    for line, cells in totals.items():
        for cell, total in zip(cells, sums, strict=True):
            if cell not in ("", UNSAVED) and _whole_number(cell, line, table) != total:
                cause = f"The total on line {line} is {cell}, but the rest adds up to {total}."
                raise table.fault([line], cause)
        table.leave_out(line, "total")
    return counts


def _unnamed_total(table: Table, names: dict[int, str], counts: Counts) -> int | None:
    """A line at either end that is the sum of the rest, and is no outcome. In doubt, ask."""
    sums, first, last = _sums(counts), next(iter(counts)), next(reversed(counts))
    for line in (last, first):
        row, name = counts[line], names.get(line)
        if len(counts) < 3 or not any(sums) or [2 * n for n in row] != sums:
            continue
        is_undeclared = table.selection.outcomes and key(name or "") not in table.selection.keys
        if (name == "" or (table.labels and is_undeclared)) and not table.vouches_for(line):
            return line
        # Small counts often add up by chance, above all when the largest comes first.
        if table.labels:
            is_likely = table.may_have_notes and (line == last or sum(row) >= 20)
            is_likely = is_likely and not _is_outcome(name or "", table)
        else:
            is_likely = not table.selection.kind or max(row) >= 10
        if is_likely:
            table.doubt(line, f"Line {line} may be a total, since it is the sum of the others.")
    return None


def _doubt_subtotals(table: Table, counts: Counts) -> None:
    """Ask about a row that is the sum of those above it, or a last one that nearly is."""
    above, last = [0] * len(table.counted), next(reversed(counts))
    for i, (line, row) in enumerate(counts.items()):
        is_near = line == last and abs(sum(row) - sum(above)) <= 0.1 * sum(above)
        if i > 1 and max(row) >= 10 and (list(row) == above or is_near):
            table.doubt(line, f"Line {line} may be a total of the lines above it.")
        above = list(map(add, above, row))


def _doubt_notes(table: Table, names: dict[int, str], counts: Counts) -> None:
    """Ask about a row that is labelled like a note, or that is unlike the others."""
    are_numbers = words.mostly(words.NUMBER, names.values())
    are_ratings = not {"good", "poor"}.isdisjoint(map(key, names.values()))
    n = sum(_sums(counts))
    for line, name in names.items():
        count = sum(counts[line])
        is_summary = words.SUMMARY.fullmatch(name) and not (are_ratings and key(name) == "average")
        is_year = 1900 < count < 2100 and count > 0.9 * n
        is_odd = is_year or (are_numbers and name[0].isalpha()) or table.stands_apart(line)
        is_note = words.NOTE.fullmatch(name) or is_summary or (is_odd and len(names) > 2)
        if is_note and not _is_outcome(name, table):
            table.doubt(line, f"{quote(name)} on line {line} may be a note, not an outcome.")


def _sums(counts: Counts) -> list[int]:
    return [sum(column) for column in zip(*counts.values(), strict=True)]


def _whole_number(cell: str, line: int, table: Table) -> int:
    if cell.isdecimal() and len(cell) <= 15:
        return int(cell)
    place = f"{quote(cell)} on line {line}"
    is_one_group = re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell)
    if is_one_group and ("." in cell or table.selection.sheet.decimal_comma):
        cause = f"{place} may be thousands or a fraction. Remove the thousands separators."
    elif re.fullmatch(r"[1-9]\d{0,2}([.,' ]\d{3}){1,4}|\d{1,15},0", cell):
        return int(re.sub(r",0$|\D", "", cell))
    elif not cell:
        cause = f"A count on line {line} is missing. Write 0 if there were none."
    elif cell == UNSAVED:
        cause = f"The formula on line {line} has no saved value. Open the workbook, and save it."
    elif cell.endswith("%"):
        cause = f"{place} is a percentage, not a count, so the sample size is unknown."
    else:
        cause = f"{place} is not a count, which is a whole number, 0 or more, of up to 15 digits."
    raise table.fault([line], cause)
