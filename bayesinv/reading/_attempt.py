"""One attempt at a reading, and further attempts with the remedies of a refusal."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from operator import methodcaller

import numpy as np

from bayesinv.reading import _counts, _layout
from bayesinv.reading._asking import Arguments, Ask, Refusal
from bayesinv.reading._cells import SAMPLE, filled, key, quote, some, sort
from bayesinv.reading._observations import read_cells
from bayesinv.reading._outcomes import Reading, tally
from bayesinv.reading._shapes import choose
from bayesinv.reading._sheet import Sheet
from bayesinv.reading._table import find_columns

MOST_REMEDIES = 6


def read(sheets: list[Sheet], ask: Ask) -> tuple[Reading, Sheet]:
    """The reading, and the sheet with its doubts."""
    sheet = _narrowed(_pick(sheets, ask))
    if not sheet.rows and not ask.declared:
        raise Refusal(f"The {'collection' if sheet.unit == 'item' else 'text'} is empty.")
    if not sheet.rows:
        sheet.notes.append("There are no observations yet.")
        return tally({}, sheet, []), sheet
    single = str(sheet.ask.column) == "1" and max(map(len, sheet.rows)) == 1
    if (sheet.ask.column is None or single) and _layout.is_sequence(sheet):
        heading = _layout.trim_sequence(sheet)
        sizes = np.fromiter(map(len, sheet.rows), np.int32)
        sizes -= np.fromiter(map(methodcaller("count", ""), sheet.rows), np.int32)
        rows = np.arange(len(sizes), dtype=np.int32).repeat(sizes)
        return read_cells(filled(chain.from_iterable(sheet.rows)), rows, heading, sheet), sheet
    columns, named = find_columns(sheet)
    shape, used, *_ = choose(columns, named, sheet)
    if others := [c for c in columns if c not in used]:
        sheet.notes.append(f"Columns not used: {some(others)}.")
    if shape == "wide":
        return _counts.read_wide(used, others, sheet), sheet
    if shape == "tall" and len(used) == 2:
        return _counts.read_tall(used[0], used[1], sheet), sheet
    sheet.notes.append(f"Used column{'s' * (len(used) > 1)} {some(used)}.")
    cells = list(chain.from_iterable(zip(*(c.cells for c in used), strict=True)))
    rows = np.arange(len(sheet.rows), dtype=np.int32).repeat(len(used))
    return read_cells(cells, rows, used[0].heading, sheet), sheet


def _pick(sheets: list[Sheet], ask: Ask) -> Sheet:
    """A copy of the sheet with the data, and what is left of `column` once it has chosen one."""

    def has_data(sheet: Sheet) -> bool:
        cells = filled(chain(*sheet.rows[:SAMPLE]))
        return len(set(cells)) < len(cells) or bool({"number", "coin"} & set(map(sort, cells)))

    found = (len(sheets) > 1 and list(filter(has_data, sheets))) or sheets
    if isinstance(column := ask.column, str) and sheets[0].name:
        found = [s for s in found if key(column) in map(key, chain(*s.rows[:20]))] or found
        for sheet in sorted(sheets, key=lambda sheet: len(sheet.name)):
            if said := re.match(rf"(?i)['\" ]*{re.escape(sheet.name.strip())}['\" ]*!", column):
                rest = column[said.end() :].strip("'\" ")
                found, ask = [sheet], replace(ask, column=rest or None)
    if len(found) > 1:
        cause = f"Several sheets hold data: {some(quote(sheet.name) for sheet in found)}."
        raise Refusal(cause, *(sheet.naming("") for sheet in found))
    sheet, others = found[0], some(quote(s.name) for s in sheets if s is not found[0])
    note = f"Read the sheet {quote(sheet.name)}{f', not {others}' * bool(others)}."
    notes = sheet.notes + [note] * bool(sheet.name)
    return replace(sheet, name=sheet.name * bool(others), ask=ask, notes=notes, doubts=[])


def _narrowed(sheet: Sheet) -> Sheet:
    """The sheet less the rows to go on without, and with only the cells named, as in B1:C9."""
    if without := sheet.ask.without:
        sheet.leave_out((i for i, row in enumerate(sheet.rows) if row in without), "as asked")
    if span := re.fullmatch(r"([A-Z]{1,3})(\d{1,9}):([A-Z]{1,3})(\d{1,9})", str(sheet.ask.column)):
        from openpyxl.utils import column_index_from_string

        left, right = column_index_from_string(span[1]) - 1, column_index_from_string(span[3])
        rows, lines = zip(sheet.lines, sheet.rows, strict=True), range(*map(int, span.group(2, 4)))
        cut = ((n, ("",) * left + r[left:right]) for n, r in rows if lines.start <= n <= lines.stop)
        sheet.notes.append(f"Read only the cells {span[0]}.")
        ask = replace(sheet.ask, column=None)
        return replace(sheet, rows=[], lines=sheet.lines[:0], exact=True, ask=ask).fill(cut)
    return sheet


def remedies(
    refusal: Refusal, sheets: list[Sheet], ask: Ask, skipping: bool = False
) -> list[tuple[Arguments, Reading]]:
    """The changes to `ask` that were tried and gave a reading, each a different one."""

    def changes(refusal: Refusal, before: Arguments) -> list[Arguments]:
        without = before.get("without", ask.without).union(refusal.rows)
        offered = [{"without": without}] * (skipping and bool(refusal.rows)) + [*refusal.remedies]
        return [before | more for more in offered if before | more != before]

    large = sum(len(sheet.rows) for sheet in sheets) > 10_000
    queue, found = changes(refusal, {}), dict[object, tuple[Arguments, Reading]]()
    for change in islice(queue, 6 if large else 40):
        try:
            reading = read(sheets, replace(ask, **change))[0]
        except Refusal as further:  # such as a typo in the column that was chosen
            queue += changes(further, change)
            continue
        for name in [] if large else change:  # the fewest arguments that give this reading
            with suppress(Refusal):
                fewer = {k: v for k, v in change.items() if k != name}
                if fewer and read(sheets, replace(ask, **fewer))[0] == reading:
                    change = fewer
        found.setdefault(
            (reading.labels, reading.counts), (change, replace(reading, sequence=None))
        )
    return list(found.values())[:MOST_REMEDIES]


def brief(reading: Reading) -> str:
    pairs = zip(reading.labels, reading.counts, strict=True)
    return some((f"{label:.20}: {n:,}" for label, n in pairs), 6)
