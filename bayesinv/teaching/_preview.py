"""The first and last rows of the data, with the counted cells marked and no one's name."""

from collections.abc import Sequence
from itertools import chain, pairwise

from bayesinv.reading import _words as words
from bayesinv.reading._layout import Column, Table
from bayesinv.reading._sheet import SAMPLE
from bayesinv.teaching._formatting import as_html

_WIDTH = 30  # columns
_RESULTS = (words.NUMBER, words.ROLLS, words.TIME, words.TOSSES, words.ANSWER)


def _private_columns(table: Table) -> list[Column]:
    """The top of each column that may say who someone is."""
    rows = table.selection.sheet.rows[:SAMPLE]
    used = {column.number for column in [table.labels, *table.counted] if column}
    width, found = min(max(map(len, rows), default=0), _WIDTH), []
    for number in range(1, width + 1):
        column = Column(number, "", [row[number - 1] for row in rows if len(row) >= number])
        cells = column.sample
        is_words = not any(words.mostly(pattern, cells[1:]) for pattern in _RESULTS)
        # A name has a capital, and may be on two or three lines.
        recur = 3 * len(set(cells)) > len(cells) and all(cell[0].isupper() for cell in cells)
        are_names = is_words and (column.is_varied or recur) and width > 1 and number not in used
        is_headed = any(map(words.PERSON.fullmatch, cells[:5]))
        if are_names or is_headed or any(map(words.ADDRESS.fullmatch, cells)):
            found.append(column)
    return found


def private_cells(table: Table) -> set[str]:
    return {cell for column in _private_columns(table) for cell in column.sample}


def preview(table: Table, faults: Sequence[int], is_read: bool) -> str:
    """A click on the number of a column or a line picks it: see databox.js."""
    sheet, private = table.selection.sheet, {column.number for column in _private_columns(table)}
    lines, first = sheet.lines, table.header_line or next(iter(table.lines), 0)
    shown = {*lines[:3], *lines[-2:], *faults[:2], first, *table.lines[:1], *table.lines[-1:]}
    shown.update(sorted(table.selection.skip)[:2])
    rows = {line: row for line, row in zip(lines, sheet.rows, strict=True) if line in shown}
    width = min(max(map(len, rows.values()), default=0), _WIDTH)
    body = shown.intersection(table.lines) - table.left_out
    marks = {column.number: "counted" for column in table.counted if is_read}
    if table.labels and is_read:
        marks[table.labels.number] = "label"

    def cell(line: int, number: int) -> str:
        text = "".join(rows[line][number - 1 : number])
        is_title = line < first and line not in table.selection.skip and not table.selection.lines
        is_heading = line == table.header_line or is_title or words.PERSON.fullmatch(text)
        if text and (words.ADDRESS.fullmatch(text) or (number in private and not is_heading)):
            text = "•••"
        mark = marks.get(number, "") if line in body and not words.MISSING.fullmatch(text) else ""
        mark = "heading" if line == table.header_line else mark
        text = text if len(text) <= 40 else text[:39] + "…"
        return f'<span role="cell" class="bayesinv-{mark or "unused"}">{as_html(text)}</span>'

    numbers = range(1, width + 1)
    heads = (_handle("column", n, "Count this column") for n in numbers)
    html = [f'<div role="row"><span role="columnheader">line</span>{"".join(heads)}</div>']
    for before, line in pairwise(chain([0], lines)):
        if line in shown:
            cells = "".join(cell(line, number) for number in numbers)
            fault = ' class="bayesinv-fault"' if line in faults else ""
            html.append(
                f'<div role="row"{fault}>{_handle("skip", line, "Skip this line")}{cells}</div>'
            )
        elif before in rows:
            html.append('<div role="row" class="bayesinv-gap"><span role="cell">⋮</span></div>')
    return f'<div role="table" aria-label="The first and last rows">{"".join(html)}</div>'


def _handle(field: str, number: int, hint: str) -> str:
    role = "columnheader" if field == "column" else "rowheader"
    return f'<span role="{role}" data-field="{field}" title="{hint}, or undo that">{number}</span>'
