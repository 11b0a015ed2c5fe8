"""One attempt at a reading, and further attempts with the remedies of a refusal or a doubt."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from string import ascii_uppercase

from bayesinv.reading import _counts, _layout, _totals
from bayesinv.reading._cells import SAMPLE, filled, key, quote, some, sort
from bayesinv.reading._observations import read_columns, read_sequence
from bayesinv.reading._outcomes import Reading
from bayesinv.reading._shapes import choose, is_sequence
from bayesinv.reading._sheet import Arguments, Ask, Refusal, Sheet, Span, written
from bayesinv.reading._table import Table, names_in

MOST_REMEDIES = 6
_LARGE = 10_000  # rows, beyond which each further attempt is felt
_LETTERS = [a + b for a in ["", *ascii_uppercase] for b in ascii_uppercase]  # of columns
_SPAN = re.compile(r"(?:(.+), *)?([A-Z]{0,2})(\d{1,9}):([A-Z]{0,2})(\d{1,9})")


def read(sheets: list[Sheet], ask: Ask) -> tuple[Reading, Refusal]:
    """The reading, with its doubts first in the notes, and those doubts with their remedies."""
    sheet = _pick(sheets, ask)
    reading, doubts, offers = _attempt(sheet), [], []
    for sentence, remedy in sheet.doubts:
        if len(sheet.rows) <= _LARGE:
            remedy = next((c for c, _ in remedies(Refusal("", remedy), sheets, ask)), {})
        if remedy:
            sentence += f" If so, say {written(remedy)}."
            offers.append(remedy)
        doubts.append(sentence)
    return replace(reading, notes=(*doubts, *reading.notes)), Refusal(" ".join(doubts), *offers)


def _attempt(sheet: Sheet) -> Reading:
    if not sheet.rows:
        return _counts.read_nothing(sheet)
    names = names_in(sheet)
    header = _layout.trim(sheet, names)
    if not (names or header[1:]) and is_sequence(sheet):
        return read_sequence("".join(header) or sheet.heading, sheet)
    table = Table(sheet, header, names)
    shape, used = choose(table, sheet)
    if others := [c for c in table.columns if c not in used]:
        sheet.notes.append(f"Columns not used: {some(others)}.")
    if shape == "wide":
        return _counts.read_wide(used, others, sheet)
    if shape == "tall" and len(used) > 1:
        return _counts.read_tall(used[0], used[1:], sheet)
    if table.columns[0] in others:
        _totals.doubt_unnumbered(table.columns[0], sheet)
    del table, others  # which may be large
    return read_columns(used, sheet)


def _pick(sheets: list[Sheet], ask: Ask) -> Sheet:
    """A copy of the sheet with the data, and what is left of `column` once it has chosen one."""
    found = (len(sheets) > 1 and list(filter(_has_data, sheets))) or sheets
    if isinstance(ask.column, str) and sheets[0].name:
        found, column = _meant(ask.column, sheets, found)
        ask = replace(ask, column=column or None)
    if len(found) > 1:
        cause = f"Several sheets hold data: {some(quote(sheet.name) for sheet in found)}."
        raise Refusal(cause, *(sheet.naming("") for sheet in found))
    sheet, others = found[0], some(quote(s.name) for s in sheets if s is not found[0])
    note = f"Read the sheet {quote(sheet.name)}{f', not {others}' * bool(others)}."
    notes = sheet.notes + [note] * bool(sheet.name)
    sheet = replace(sheet, name=sheet.name * bool(others), ask=ask, notes=notes, doubts=[])
    return _narrowed(sheet)


def _has_data(sheet: Sheet) -> bool:
    cells = filled(chain(*sheet.rows[:SAMPLE]))[:1000]
    return len(set(cells)) < len(cells) or bool({"number", "coin"} & set(map(sort, cells)))


def _meant(column: str, sheets: list[Sheet], likely: list[Sheet]) -> tuple[list[Sheet], str]:
    """The sheet that "Monday!Coin" names, or those that have this heading, and the column."""
    for sheet in sorted(sheets, key=lambda sheet: -len(sheet.name)):
        if said := re.match(rf"(?i)['\" ]*{re.escape(sheet.name.strip())}['\" ]*!", column):
            return [sheet], column[said.end() :].strip("'\" ")
    headed = [sheet for sheet in likely if key(column) in map(key, chain(*sheet.rows[:20]))]
    if "!" in column and not headed:
        cause = f"There is no sheet {quote(column.rpartition('!')[0])}."
        raise Refusal(cause, *(sheet.naming("") for sheet in likely))
    return headed or likely, column


def _narrowed(sheet: Sheet) -> Sheet:
    """The sheet less the rows to go on without, and with only the cells named, as in B1:C9."""
    if without := sheet.ask.without:
        sheet.leave_out((i for i, row in enumerate(sheet.rows) if row in without), "as asked")
    if not (said := _SPAN.fullmatch(str(sheet.ask.column))):
        return sheet
    span, ask = (
        Span(said[2], int(said[3]), said[4], int(said[5])),
        replace(sheet.ask, column=said[1]),
    )
    left = _LETTERS.index(span.left or "A")
    right = _LETTERS.index(span.right) + 1 if span.right else None
    rows = zip(sheet.lines, sheet.rows, strict=True)
    cut = ((n, ("",) * left + row[left:right]) for n, row in rows if span.top <= n <= span.bottom)
    sheet.notes.append(f"Read only {span}.")
    return replace(sheet, rows=[], lines=sheet.lines[:0], span=span, ask=ask).fill(cut)


def _tried(sheets: list[Sheet], ask: Ask, change: Arguments) -> tuple[Reading, Arguments | None]:
    """The reading with this change, and the further one that leaves out a suspected total."""
    sheet = _pick(sheets, replace(ask, **change))
    sheet.trying = True
    return _attempt(sheet), sheet.without_total


def _fewest(change: Arguments, reading: Reading, sheets: list[Sheet], ask: Ask) -> Arguments:
    """The change less the arguments that make no difference to the reading."""
    for name in change:
        fewer = {k: v for k, v in change.items() if k != name}
        with suppress(Refusal):
            if fewer and _tried(sheets, ask, fewer)[0] == reading:
                change = fewer
    return change


def remedies(
    refusal: Refusal, sheets: list[Sheet], ask: Ask, skipping: bool = False
) -> list[tuple[Arguments, Reading]]:
    """The changes to `ask` that were tried and gave a reading, each a different one."""

    def changes(refusal: Refusal, before: Arguments) -> list[Arguments]:
        without = before.get("without", ask.without).union(refusal.rows)
        offered = [{"without": without}] * (skipping and bool(refusal.rows)) + [*refusal.remedies]
        return [before | more for more in offered if before | more != before]

    refusal.with_traceback(None)  # which would keep the failed attempt's columns in memory
    large = sum(len(sheet.rows) for sheet in sheets) > _LARGE
    queue, found = changes(refusal, {}), dict[object, tuple[Arguments, Reading]]()
    for i, change in enumerate(islice(queue, 6 if large else 40)):
        try:
            reading, without_total = _tried(sheets, ask, change)
        except Refusal as further:  # such as a typo in the column that was chosen
            queue += changes(further, change)
            continue
        if without_total:  # lest the only advice be to count a total
            queue.insert(i + 1, change | without_total)
        change = change if large else _fewest(change, reading, sheets, ask)
        found.setdefault((reading.labels, reading.counts), (change, reading))
    return list(found.values())[:MOST_REMEDIES]


def brief(reading: Reading) -> str:
    pairs = zip(reading.labels, reading.counts, strict=True)
    return some((f"{label:.20}: {n:,}" for label, n in pairs), 7)
