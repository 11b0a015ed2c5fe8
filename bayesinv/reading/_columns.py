"""What a column is for: whether it names people, numbers the rows, or may hold the data."""

import re
from itertools import pairwise

from bayesinv.reading import _words as words
from bayesinv.reading._layout import Column, Table
from bayesinv.reading._selection import listed
from bayesinv.reading._sheet import Question, quote, some
from bayesinv.reading._words import is_run


def candidates(table: Table) -> list[Column]:
    """The columns that the caller named, or else those that may hold the data."""
    if table.selection.column is not None:
        return _named(table)
    found = [column for column in table.columns if not _is_beside_the_point(column, table)]
    return found or [c for c in table.columns if c.sample and not is_personal(c)] or table.columns


def is_personal(column: Column) -> bool:
    return column.is_headed(words.PERSON) or column.holds(words.ADDRESS)


def holds_names(column: Column) -> bool:
    """Whether a column has a different word for each row, and so has nothing to count."""
    if column.holds(words.NUMBER, words.ROLLS, words.TOSSES, words.ANSWER):
        return False
    return column.is_varied and len(column.sample) > 1 and not column.heading.endswith("?")


def _named(table: Table) -> list[Column]:
    def find(name: str) -> list[Column]:
        numbered = [column for column in table.columns if str(column.number) == name]
        return numbered or [c for c in table.columns if c.heading.casefold() == name.casefold()]

    said = table.selection.column
    whole = " ".join(str(said).split()).strip("'\"")
    is_one = isinstance(said, str) and (find(whole) or not re.search(r"[-–,;\d]", whole))
    columns = []
    for name in [whole] if is_one else listed(said, "column"):
        if not (found := find(name)):
            there = some(f"{c.number} ({c})" if c.heading else c for c in table.columns)
            cause = f"There is no column {quote(name)}. There are {there}."
            raise Question(cause, {"column": None})
        if len(found) > 1:
            answers = [table.selection.choosing([column.number]) for column in found]
            raise Question(f"Several columns are headed {quote(name)}.", *answers)
        columns += found
    return list(dict.fromkeys(columns))


def _is_beside_the_point(column: Column, table: Table) -> bool:
    """Whether a column holds times, people, comments, shares, row sums or row numbers."""
    if not column.sample:  # the counts of an outcome must not be missing
        return not column.is_headed(words.ANSWER, words.INTEGER)
    if is_personal(column) or column.is_headed(words.ASIDE) or column.holds(words.TIME):
        return True
    if column.is_numeric and column.is_headed(words.SHARE, words.SUMMARY):
        return len(table.columns) > 2
    if column.holds(words.FRACTION):
        return len(table.columns) > 2
    if column is table.columns[0]:
        return _numbers_the_rows(column, [c for c in table.columns[1:] if c.is_numeric])
    return column.is_headed(words.TOTAL) and sum(c.is_numeric for c in table.columns) > 2


def _numbers_the_rows(column: Column, numeric: list[Column]) -> bool:
    """Whether the first column counts up, and is not the faces or the counts of a tally."""
    cells = column.sample if column.sample[-1].isdecimal() else column.sample[:-1]
    if not cells or not all(map(words.INTEGER.fullmatch, cells)) or column.is_headed(words.COUNT):
        return False
    if any(int(a) >= int(b) for a, b in pairwise(cells)):
        return False
    if len(numeric) == 1 and numeric[0].is_headed(words.MAYBE_COUNT) and len(cells) <= 12:
        return False
    if column.is_headed(words.ROW_NUMBER) and any(other.heading for other in [column, *numeric]):
        return len(cells) > 2 or cells[0] in ("0", "1")
    if numeric:
        return len(cells) > 12 and all(other.may_be_results for other in numeric)
    return len(cells) > (2 if is_run(cells) else 8)
