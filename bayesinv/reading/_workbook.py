"""From an .xlsx workbook to the rows of the sheet that holds the data."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from bayesinv.reading._cells import UNSAVED, family, key, quote, some
from bayesinv.reading._rows import SAMPLE, Sheet, filled
from bayesinv.reading._source import SAVE_AS, check_size


class _TooSparse(Exception):
    pass


def from_workbook(data: bytes, column: Any, notes: list[str]) -> tuple[Sheet, Any]:
    """The sheet, and what is left of `column` once it has chosen one."""
    sheets = _sheets(data, notes)
    names = [name for name, sheet in sheets.items() if not _is_prose(sheet)] or list(sheets)
    title, mark, rest = column.partition("!") if isinstance(column, str) else ("", "", "")
    if mark and (named := [name for name in sheets if key(name) == key(title.strip("'\" "))]):
        names, column = named, rest.strip("'\" ") or None
    elif isinstance(column, str):
        tops = {name: sheets[name].rows[:20] for name in names}
        names = [n for n in names if any(key(column) in map(key, r) for r in tops[n])] or names
    if not names:
        raise ValueError("The workbook is empty.")
    if len(names) > 1:
        raise ValueError(
            f"Several sheets hold data: {some(map(quote, names))}. Choose one with "
            f"column={names[0] + '!'!r}, and put the name of a column after the ! if you need to."
        )
    others = some(quote(name) for name in sheets if name != names[0])
    notes.append(f"Read the sheet {quote(names[0])}" + (f", not {others}." if others else "."))
    return sheets[names[0]], column


def _is_prose(sheet: Sheet) -> bool:
    cells = [cell for row in sheet.rows[:SAMPLE] for cell in filled(row)]
    return len(set(cells)) == len(cells) and all(family(cell) == "word" for cell in cells)


def _sheets(data: bytes, notes: list[str]) -> dict[str, Sheet]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(part.file_size for part in archive.infolist())
    except Exception:
        raise ValueError(f"The file is a damaged workbook or zip archive. {SAVE_AS}") from None
    check_size(size, "The unpacked workbook")
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            return _load(data, size, notes)
    except _TooSparse:
        raise ValueError(
            "The workbook has cells very far to the right or very far down. Copy the data to "
            "the top left of a new workbook, or save them as CSV."
        ) from None
    except Exception:  # openpyxl has no one exception for a file that it cannot parse
        raise ValueError(
            f"The file is damaged, or is not an .xlsx workbook (.ods, .numbers and .zip are not "
            f"read). {SAVE_AS}"
        ) from None


def _load(data: bytes, size: int, notes: list[str]) -> dict[str, Sheet]:
    import openpyxl

    # openpyxl pads the gaps between cells, so a small file could cost any amount of time.
    allowance = 4_000_000 + size

    def rows(book: Any, name: str) -> Iterator[Any]:
        nonlocal allowance
        book[name].reset_dimensions()  # the size that a sheet claims is often wrong
        for row in book[name].iter_rows():
            allowance -= 1 + len(row)
            if allowance < 0:
                raise _TooSparse
            yield row

    def cells(name: str) -> Iterator[tuple[int, list[str]]]:
        saved = None  # the values of formulas, which take a second pass
        for number, row in enumerate(rows(formulas, name), 1):
            if any(cell.data_type == "f" for cell in row):
                saved = saved or enumerate(rows(values, name), 1)
                twin = next(twin for line, twin in saved if line == number)
                yield number, [_text(b, a.data_type == "f") for a, b in zip(row, twin, strict=True)]
            elif row:
                yield number, [_text(cell, False) for cell in row]

    def book(data_only: bool) -> Any:
        file = io.BytesIO(data)
        return openpyxl.load_workbook(file, read_only=True, data_only=data_only, keep_links=False)

    with closing(book(False)) as formulas, closing(book(True)) as values:
        shown = {page.title: page.sheet_state == "visible" for page in formulas.worksheets}
        if not all(shown.values()):
            notes.append(
                f"Left out hidden sheets: {some(quote(n) for n in shown if not shown[n])}."
            )
        sheets = {name: Sheet(notes, unit="row").fill(cells(name)) for name in shown if shown[name]}
    return {name: sheet for name, sheet in sheets.items() if sheet.rows}


def _text(cell: Any, formula: bool) -> str:
    value = cell.value
    if value is None:
        return UNSAVED if formula and cell.data_type == "n" else ""
    if cell.data_type != "n":
        return str(value)
    if "%" in cell.number_format:
        return f"{100 * value:.6g}%"
    return str(value) if isinstance(value, int) else f"{value:.15g}"
