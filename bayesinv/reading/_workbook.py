"""From an .xlsx workbook to the rows of its sheets."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from bayesinv.reading._limits import SAVE_AS, check_size
from bayesinv.reading._sheet import Question, Sheet, tidy

#: Stands for a formula whose value the workbook does not hold.
UNSAVED = "#UNSAVED!"


def from_workbook(data: bytes) -> list[Sheet]:
    """The visible sheets that hold something."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(part.file_size for part in archive.infolist())
        check_size(size, "The unpacked workbook")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            sheets = [sheet for sheet in _load(data, size) if sheet.rows]
    except Question:
        raise
    except Exception:  # openpyxl has no one exception for a file that it cannot parse
        raise Question(
            f"The file is damaged, or is not an .xlsx workbook (.ods, .numbers and .zip are not "
            f"read). {SAVE_AS}"
        ) from None
    if not sheets:
        raise Question("The workbook is empty.")
    return sheets


def _load(data: bytes, size: int) -> list[Sheet]:
    import openpyxl

    # openpyxl pads the gaps between cells, so a small file could cost any amount of time.
    allowance = 4_000_000 + size

    def rows(book: Any, name: str) -> Iterator[Any]:
        nonlocal allowance
        book[name].reset_dimensions()  # the size that a sheet claims is often wrong
        for row in book[name].iter_rows():
            allowance -= 1 + len(row)
            if allowance < 0:
                raise Question(
                    "The workbook has cells very far to the right or very far down. Copy the data "
                    "to the top left of a new workbook, or save them as CSV."
                )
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
        names = [page.title for page in formulas.worksheets if page.sheet_state == "visible"]
        return [Sheet(*tidy(cells(name)), name) for name in names]


def _text(cell: Any, formula: bool) -> str:
    value = cell.value
    if value is None:
        return UNSAVED if formula and cell.data_type == "n" else ""
    if cell.data_type != "n":
        return str(value)
    if "%" in cell.number_format:
        return f"{100 * value:.6g}%"
    return str(value) if isinstance(value, int) else f"{value:.15g}"
