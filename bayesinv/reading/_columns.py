"""Decide what the columns of a table mean: observations, labels, counts, or none of these."""

from typing import Any

import numpy as np

from bayesinv.reading import _headings, _sums
from bayesinv.reading._cells import clean, integer, is_number, key, quote, some
from bayesinv.reading._labels import PAIRS, Reading, listed
from bayesinv.reading._layout import Column, find_columns
from bayesinv.reading._lists import read_cells
from bayesinv.reading._observations import look_like_observations
from bayesinv.reading._rows import SAMPLE, Sheet, filled

_ASIDE = ("stamp", "percent", "aside")


def read_table(sheet: Sheet, column: Any, declared: list[str] | None, kind: str | None) -> Reading:
    names = [] if column is None else _names(column, sheet)
    columns = find_columns(sheet, names, set(map(key, declared or [])))
    chosen = _look_up(names, columns) if names else _choose(columns, sheet, declared, kind)
    labels, counts = _interpret(chosen, columns, sheet, declared, kind)
    used = {*chosen, *counts, labels}
    if unused := [c for c in columns if c not in used]:
        sheet.notes.append(f"Columns not used: {some(unused)}.")
    if labels:
        return _sums.by_row(labels, counts[0], sheet, declared, kind)
    if counts:
        return _sums.by_column(counts, sheet, declared, kind)
    sheet.notes.append(f"Used column{'s' * (len(chosen) > 1)} {some(chosen)}.")
    cells = [cell for row in zip(*(c.cells for c in chosen), strict=True) for cell in row]
    heading = chosen[0].heading if len(chosen) == 1 or chosen[0].role == "repeat" else ""
    return read_cells(cells, np.repeat(sheet.lines, len(chosen)), heading, sheet, declared, kind)


def _names(column: Any, sheet: Sheet) -> list[str]:
    if isinstance(column, int | np.integer):
        return [str(column)]
    if isinstance(column, str) and column.strip():
        name, tops = clean(column), {key(cell) for row in sheet.rows[:20] for cell in row}
        for whole in (name, name.strip("'\"")):
            if key(whole) in tops:
                return [whole]
        if "," not in name and not name[0].isdigit():
            return [name]
    return listed(column, "column")


def _look_up(names: list[str], columns: list[Column]) -> list[Column]:
    """Columns by number or by heading."""
    index: dict[str, list[Column]] = {str(c.number): [c] for c in columns}
    for c in columns:
        if integer(c.heading) is None or key(c.heading) not in index:
            index.setdefault(key(c.heading), []).append(c)
    for name in names:
        if len(found := index.get(key(name), [])) != 1:
            choices = some((f"{c.number} ({c})" if c.heading else c for c in found or columns), 20)
            raise ValueError(
                f"There is {'more than one' if found else 'no'} column {quote(name)}. Give "
                f"column= the heading or the number of one of these: {choices}."
            )
    return list(dict.fromkeys(index[key(name)][0] for name in names))


def _is_share(column: Column, columns: list[Column]) -> bool:
    """Whether its numbers are fractions that add up to 1 or 100, beside whole numbers."""
    cells = [cell.replace(",", ".") for cell in filled(column.cells)]
    if len(columns) < 3 or not all(is_number(c) and c.replace(".", "", 1).isdigit() for c in cells):
        return False
    total, broken = sum(map(float, cells)), any(float(cell) % 1 for cell in cells)
    return broken and (abs(total - 1) < 0.03 or abs(total - 100) < 1)


def _useful(columns: list[Column]) -> list[Column]:
    headed = any(c.heading for c in columns)
    return [
        c
        for c in columns
        if any(c.cells)
        and c.role not in _ASIDE
        and not (c.sort == "number" and _is_share(c, columns))
        and not (headed and not c.heading and 2 * c.cells.count("") >= len(c.cells))
    ]


def _coin_columns(numbers: list[Column]) -> list[Column]:
    """Columns such as Heads and Tails, or Heads and Tosses."""
    words = {c: set(_headings.words(c.heading).split()) for c in numbers}
    for pair in PAIRS[:3] + PAIRS[4:]:
        first, second = ([c for c in numbers if words[c] & set(pair) == {side}] for side in pair)
        trials = [c for c in numbers if c.role == "trials" or _headings.is_total(c.heading)]
        found = first + second if first and second else first + second + trials
        if len(found) == 2 and len(first) < 2 > len(second) and first + second:
            return found
    return []


def _choose(
    columns: list[Column], sheet: Sheet, declared: list[str] | None, kind: str | None
) -> list[Column]:
    """The columns that hold the data, when the user has named none."""
    useful = _useful(columns)
    numbers = [c for c in useful if c.sort == "number"]
    repeats = [c for c in useful if c.role == "repeat"]  # Toss 1, Toss 2, …
    if (
        kind != "counts"
        and repeats
        and all(c.role in ("repeat", "person", "index") for c in useful)
    ):
        return repeats
    if kind != "observations":
        known = set(map(key, declared or []))
        named = [c for c in numbers if key(c.heading) in known]
        counts = [c for c in numbers if c.role == "count"]
        values = [c for c in numbers if c.role not in ("index", "person", "trials", "repeat")]
        values = [c for c in values if not _headings.is_total(c.heading)]
        wide = len(sheet.rows) == 1 and all(c.heading and c.role != "count" for c in values)
        unfilled = [c for c in columns if not any(c.cells) and not c.role]  # 0, or forgotten?
        if len(named) > 1:
            return named
        if wide and len(values) > 1:
            return values + unfilled
        if coin := _coin_columns(numbers + unfilled):
            return coin + [c for c in values if key(c.heading) in ("edge", "side", "other")]
        if len(counts) == 1 and (len(values) < 3 or not _headings.is_total(counts[0].heading)):
            return counts
    found = [c for c in useful if c.role not in ("index", "person") and not c.numbering]
    found = [c for c in found if c.sort != "word" or not c.distinct] or found
    found = [c for c in found if c.variety > 1 or c.role == "outcome" or c.sort != "word"] or found
    if kind == "counts":
        found = [c for c in found if c.sort == "number"] or found
    replies = any(c.role in ("stamp", "person") for c in columns)
    if (
        kind != "observations"
        and not replies
        and any(c.sort == "number" and not c.role for c in found)
    ):
        found = [c for c in found if c.sort != "coin" or not c.distinct]  # those are its labels
    shares = [c for c in columns if c.role == "percent"]
    if shares and not any(c.sort == "number" for c in found) and all(c.distinct for c in found):
        return shares[:1]
    if all(c.sort != "number" and c.distinct for c in found):  # counts may happen to run 1, 2, 3
        found = [c for c in useful[1:] if c.numbering and not c.role][-1:] or found
    found = found or [c for c in useful if c.numbering][-1:]
    if len(found) == 1:
        return found
    if not found:
        raise ValueError(
            f"No column from {sheet.place(0)} on seems to hold observations or counts. Name one "
            f"with column=. There are: {some(columns, 20)}."
        )
    together = f"'{found[0].number}-{found[-1].number}'"
    if found[-1].number - found[0].number >= len(found) or len(found) < 4:
        together = f"[{some((c.argument for c in found), 20)}]"
    alike = {c.sort for c in found}
    raise ValueError(
        f"From {sheet.place(0)} on, {len(found)} columns could hold the data: {some(found, 20)}. "
        f"Name one, as in column={found[0].argument}."
        + f" If each counts one outcome, say column={together}." * (alike == {"number"})
        + f" To pool their observations, say column={together}" * (len(alike) == 1)
        + (" and kind='observations'." if alike == {"number"} else ".") * (len(alike) == 1)
        + " If one has labels and one their counts, say kind='counts'."
        * (len(alike) == 2 == len(found) and "number" in alike and not kind)
    )


def _interpret(
    chosen: list[Column],
    columns: list[Column],
    sheet: Sheet,
    declared: list[str] | None,
    kind: str | None,
) -> tuple[Column | None, list[Column]]:
    """A column of labels and one of counts; or columns of counts; or neither, for observations."""
    if kind == "observations":
        return None, []
    useful, first = _useful(columns), chosen[0]
    numeric = [c for c in chosen if c.sort in ("number", "percent", "")]
    if len(chosen) == 2 and len(numeric) == 1:
        return next(c for c in chosen if c not in numeric), numeric
    if len(chosen) == 2 and chosen[1].role == "count" != first.role and not _coin_columns(chosen):
        return first, chosen[1:]
    if len(chosen) > 1:
        rolls = not kind and any(c.role in ("outcome", "repeat") for c in chosen)
        return None, chosen if len(numeric) == len(chosen) and not rolls else []
    others = [c for c in useful if c is not first]
    counts = [c for c in others if c.role == "count"]
    if first.role != "count" and len(counts) == 1:  # the user has named the labels
        counted = first.sort == "number" and (kind or _headings.is_total(counts[0].heading))
        if not counted:
            return first, counts
    if not numeric:
        numbers = [c for c in others if c.sort == "number" and not c.numbering]
        table = first.distinct and not any(c.role in ("stamp", "person") for c in columns)
        paired = len(numbers) == 1 and (kind or (table and not numbers[0].role))
        return (first, numbers) if paired else (None, [])
    sure = kind == "counts" or first.role in ("count", "percent")
    labels = [c for c in others if c.sort != "number" or c.numbering or c.distinct or sure]
    for test in (
        lambda c: c.variety > 1,
        lambda c: c.role not in ("index", "person", "count", "trials"),
        lambda c: c.sort != "number",
        lambda c: c.role == "outcome",
        lambda c: c.sort != "number" or c.numbering,
        lambda c: c.distinct,
    ):
        labels = list(filter(test, labels)) or labels
    if sure and len(labels) > 1:
        raise ValueError(
            f"The counts in column {first}, from {sheet.place(0)} on, could be labelled by "
            f"{some(labels)}. Name the labels too, as in "
            f"column=[{labels[0].argument}, {first.argument}]."
        )
    if sure or not labels:
        return (labels[0], chosen) if labels else (None, [])
    label = labels[0]
    if first.role == "outcome" or label.role in ("index", "person") or not label.distinct:
        return None, []
    typed = all(len(cell) > 7 and set(cell) <= set("0123456 ,") for cell in first.cells[:SAMPLE])
    if typed and not any(is_number(cell) and not cell.isdigit() for cell in first.cells[:SAMPLE]):
        return None, []
    values = set(map(integer, first.cells[:SAMPLE]))
    rolled = len(first.cells) > 4 and (values <= {0, 1} or values <= set(range(1, 7)))
    if label.sort != "number" and (label.role == "outcome" or not rolled):
        return label, chosen
    if _headings.words(label.heading) in ("face", "outcome", "value"):
        return label, chosen
    long = label.sort == "number" and len(first.cells) > 12
    if long and look_like_observations(first.cells, declared):
        return None, []
    if first.variety > 1 and max(value or 0 for value in values) > max(6, len(first.cells)):
        return label, chosen
    raise ValueError(
        f"From {sheet.place(0)} on, column {first} is ambiguous: it could count the outcomes in "
        f"column {label}, or hold observations. Say kind='counts' or kind='observations'."
    )
