"""The shapes that a table may have, and which of them fit.

A shape is UNLIKELY if the table speaks against it, so that only an argument chooses it. Otherwise
it FITS, and headings may settle a tie. The table is read if one shape ranks above all the others.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from bayesinv.reading._cells import SAMPLE, integer, is_total, key, role, some, words
from bayesinv.reading._observations import are_observations
from bayesinv.reading._outcomes import PAIRS
from bayesinv.reading._sheet import Arguments, Refusal, Sheet
from bayesinv.reading._table import ASIDE, Column

UNLIKELY, FITS, HEADED, SPELT_OUT = range(4)
Columns = list[Column]


class Fit(NamedTuple):
    shape: str  # "observations", "tall" for labels and counts, or "wide" for a column each
    columns: Columns
    rank: int
    plain: bool = False  # whether its columns are plainly not observations


def choose(columns: Columns, named: Columns, sheet: Sheet) -> Fit:
    """The one shape that fits, or a refusal with the arguments that choose each."""
    useful = [c for c in columns if c in named or (c.sort and c.role not in ASIDE)]
    useful, kind, fits = named if len(named) > 1 else useful, sheet.ask.kind, list[Fit]()
    if kind != "observations":
        fits += [*_wide(columns, useful, named, sheet), *_tall(columns, useful, named, kind)]
    if kind != "counts":
        fits += _observed(useful, named, {c for fit in fits if fit.plain for c in fit.columns})
    fits = [fit for fit in fits if set(named) <= set(fit.columns)]
    best = max((fit.rank for fit in fits), default=0)
    if len(fits := [fit for fit in fits if fit.rank == best]) == 1:
        return fits[0]
    start = f"From {sheet.place(0)} on"
    if not fits:
        cause = f"{start}, there are no {kind or 'data'} in columns {some(named or columns, 20)}."
        raise Refusal(cause, *[{"kind": None}] * bool(kind))
    used = some(dict.fromkeys(c for fit in fits for c in fit.columns), 20)
    cause = f"{start}, the table is ambiguous: columns {used} can be read in several ways."
    raise Refusal(cause, *(_arguments(fit, columns, sheet) for fit in fits[:12]))


def _arguments(fit: Fit, columns: Columns, sheet: Sheet) -> Arguments:
    def name(c: Column) -> str | int:
        alone = sum(key(other.heading) == key(c.heading) for other in columns) == 1
        return c.heading if alone and re.fullmatch(r"[^\d,][^,]{0,60}", c.heading) else c.number

    first, last, chosen = fit.columns[0].number, fit.columns[-1].number, fit.columns
    kind = {"kind": "observations" if fit.shape == "observations" else "counts"}
    if len(chosen) == last - first + 1 > 3:
        return sheet.naming(f"{first}-{last}") | kind
    if fit.shape == "tall" and len(_labels_for(chosen[-1], columns)) == 1:
        chosen = chosen[-1:]
    return sheet.naming(name(chosen[0]) if len(chosen) == 1 else [*map(name, chosen)]) | kind


def _observed(useful: Columns, named: Columns, counted: set[Column]) -> Iterator[Fit]:
    """Each cell of one column, or of several like columns, holds what was observed."""

    def rank(c: Column) -> int:
        dull = c.sort == "word" and (c.distinct or (c.variety == 1 and c.role != "outcome"))
        dull = dull and not any(o is not c and set(o.sample) & set(c.sample) for o in useful[:20])
        odd = (dull and c.role != "repeat") or c.numbering or c.role in ("count", "trials", "sum")
        return UNLIKELY if c in counted or (odd and c not in named) else FITS

    found = [c for c in useful if c.role not in ("index", "person")]
    found = named or [c for c in found if not c.numbering] or found[-1:]
    likely = named or list(filter(rank, found))
    for held in dict.fromkeys(c.sort for c in likely[: 1 if named else None]):
        if len(group := named or [c for c in likely if c.sort == held]) > 1:
            repeats = all(c.role == "repeat" for c in likely)  # Toss 1, Toss 2, …
            rolls = (len(_stems(group)) == 1 or _are_small(group)) and not _add_up_alike(group)
            rolls |= any(c.role == "outcome" for c in group)
            odd = counted & set(group) or (named and held == "number" and not rolls)
            yield Fit("observations", group, HEADED if repeats else UNLIKELY if odd else FITS)
    yield from (Fit("observations", [c], rank(c)) for c in found)


def _are_small(columns: Columns) -> bool:
    values = {value for c in columns for value in c.values}
    return values <= {0, 1} or values <= set(range(1, 7))


def _stems(columns: Columns) -> set[str]:
    return {re.sub(r"\s*#?\d+\s*", "", c.heading) for c in columns}


def _add_up_alike(columns: Columns) -> bool:
    rows = zip(*(c.cells[:SAMPLE] for c in columns), strict=True)
    sums = Counter(sum(integer(cell) or 0 for cell in row) for row in rows)
    return sums.total() > 2 and max(sums.values()) > 0.9 * sums.total()


def _wide(columns: Columns, useful: Columns, named: Columns, sheet: Sheet) -> Iterator[Fit]:
    """Each column counts one outcome, in one row or in a row for each student."""
    numbers, known = [c for c in useful if c.sort in ("number", "")], sheet.ask.known
    unfilled = [c for c in columns if not (c.sort or c.role or named)]  # 0, or forgotten?
    values = [c for c in numbers if c.role not in ("index", "person", "trials", "sum")]
    values = named or [c for c in values if not c.numbering and not is_total(c.heading)]
    declared = [c for c in numbers if key(c.heading) in known]
    headed, rows = all(c.heading and c.role != "count" for c in values), len(sheet.rows)
    every = headed and rows == 1 and len(values) > 2
    if len(declared) > 1 and set(named) <= set(declared):
        yield Fit("wide", declared, SPELT_OUT)
    elif len(named) != 1 and not every and (coin := _coin_columns(numbers + unfilled)):
        # Further columns are outcomes too if the rows add up alike with them, and not without.
        more = [c for c in values if c not in coin and c.number > coin[0].number]
        groups = [coin + more, coin] if more and set(coin) <= set(values) else [coin]
        alike = [group for group in groups if _add_up_alike(group)]
        edge = any(key(c.heading) in ("edge", "side", "other") for c in more)
        groups = groups[:1] if edge else alike or groups
        yield from (Fit("wide", group, SPELT_OUT) for group in ([named] if named else groups))
    elif len(values) > 1 and set(values) <= set(numbers):
        rolls = any(c.role in ("outcome", "repeat") for c in values)
        rolls |= _are_small(values) and [*map(role, _stems(values))] == ["outcome"]
        # With no headings, two columns are labels and counts unless something says otherwise.
        paired = len(values) == 2 and not headed and values[0].distinct
        paired &= not _add_up_alike(values) and (len(known) != 2 or rows == 2)
        rank = UNLIKELY if rolls or paired else SPELT_OUT if headed and rows == 1 else FITS
        yield Fit("wide", values + unfilled * (rank == SPELT_OUT), rank)


def _coin_columns(numbers: Columns) -> Columns:
    """Columns such as Heads and Tails, or Heads and Tosses."""
    said = {c: set(words(c.heading).split()) for c in numbers}
    trials = [c for c in numbers if c.role == "trials" or is_total(c.heading)]
    for pair in (pair for pair in PAIRS if len(pair[0]) > 1 or pair[0] == "h"):
        first, second = ([c for c in numbers if said[c] & set(pair) == {side}] for side in pair)
        found = first + second if first and second else first + second + trials
        if len(set(found)) == 2 and len(first) < 2 > len(second) and first + second:
            return found
    return []


def _tall(columns: Columns, useful: Columns, named: Columns, kind: str | None) -> Iterator[Fit]:
    """One column counts the outcomes that another names."""
    numbers = [c for c in useful if c.sort in ("number", "percent", "")]
    values = [c for c in numbers if c in named or c.role not in ("index", "person")]
    values = [c for c in values if not c.numbering] or [c for c in values[-1:] if c.number > 1]
    replies = any(c.role in ("stamp", "person") for c in columns)
    if len(useful) == 1 and useful[0].distinct and useful[0].role != "count" and not named:
        values = [c for c in columns if c.role == "percent"][:1] or values
    for counts in values[:SAMPLE]:
        labels = _labels_for(counts, useful)
        if len(named) == 1 and named[0] is not counts:
            labels = named * (named[0] not in values or counts.role == "count")
        if not labels and (kind or counts.role == "count") and counts.role != "sum":
            yield Fit("tall", [counts], UNLIKELY)
        for label in labels * (len(named) < 3):
            rank, plain = _rank_of_pair(label, counts, replies)
            if len(named) == 2 and label.sort != "number":
                rank = HEADED
            elif len(named) == 2 and label.heading and rank == FITS and not plain:
                rank = FITS if label.numbering or label.role == "outcome" else UNLIKELY
            yield Fit("tall", [label, counts], rank, plain)


def _labels_for(counts: Column, columns: Columns) -> Columns:
    """The columns that are likeliest to say what is counted."""
    labels = [c for c in columns if c is not counts and c.role not in (*ASIDE, "repeat", "sum")]
    if counts.role != "count":  # numbers are labels only if they come first and never recur
        labels = [c for c in labels if c.sort != "number" or (c is columns[0] and c.distinct)]
    for test in (
        lambda c: c.variety > 1,
        lambda c: c.role not in ("index", "person", "count", "trials"),
        lambda c: c.sort != "number",
        lambda c: c.role == "outcome",
        lambda c: c.heading,
        lambda c: c.sort != "number" or c.numbering,
        lambda c: c.distinct,
    ):
        labels = list(filter(test, labels)) or labels
    return labels


def _rank_of_pair(label: Column, counts: Column, replies: bool) -> tuple[int, bool]:
    if counts.role in ("count", "percent"):
        return HEADED, True
    numeric, rows = label.sort == "number", len(counts.cells)
    large = counts.variety > 1 and max(counts.values, default=0) > max(6, rows)
    hinted = counts.role in ("outcome", "repeat") and not (large and label.role == "outcome")
    listing = label.role in ("index", "person") or (replies and label.role == "outcome")
    if listing or (hinted and label.sort != "coin"):
        return UNLIKELY, False
    if not label.distinct:
        return FITS if label.sort == "coin" and not label.heading else UNLIKELY, False
    if words(label.heading) in ("face", "outcome", "value"):
        return FITS, True
    if numeric and rows > 12 and (counts.role == "sum" or are_observations(Counter(counts.cells))):
        return UNLIKELY, False
    if numeric:
        return UNLIKELY if counts.role == "sum" else FITS, large and label.numbering
    bits = rows > 2 and bool(label.heading) and set(counts.values) <= {0, 1}
    return FITS, label.role == "outcome" or not (bits or (rows > 4 and _are_small([counts])))
