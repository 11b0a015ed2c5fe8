"""The shapes that a table may have, and which of them fit.

A shape is UNLIKELY if the table speaks against it, so that only an argument chooses it. Otherwise
it FITS. It is PLAIN if it accounts for the whole table in the usual way, and HEADED or SPELT_OUT
if headings say so. The table is read if one shape ranks above all the others.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from bayesinv.reading import _cells
from bayesinv.reading._cells import SAMPLE, commonest, counts_up, filled, integer, key, some, words
from bayesinv.reading._observations import are_observations
from bayesinv.reading._outcomes import PAIRS
from bayesinv.reading._sheet import Arguments, Refusal, Sheet
from bayesinv.reading._table import ASIDE, WHO, Column

UNLIKELY, FITS, PLAIN, HEADED, SPELT_OUT = range(5)
Columns = list[Column]


class Fit(NamedTuple):
    shape: str  # "observations", "tall" for labels and counts, or "wide" for a column each
    columns: Columns
    rank: int


def is_sequence(sheet: Sheet) -> bool:
    """Whether rows with no header hold cells of one sort, so that a cell's column means nothing."""
    rows = [filled(row[:SAMPLE]) for row in sheet.rows[:SAMPLE]]
    wide = [row for row in rows if len(row) > 1]
    if len(sheet.rows) == 1 and wide:
        numbers = [*map(_cells.sort, rows[0])].count("number") / len(rows[0])
        return (sheet.separator == " " and len(rows[0]) > 2) or not 0.25 < numbers < 0.75
    if 2 * len(wide) < len(rows) or not wide:
        return True
    firsts = [row[0] for row in wide]
    if (held := commonest(firsts)) != commonest(row[-1] for row in wide):
        return False
    if held == "word":  # words move from column to column
        return len(wide) == 1 or not set(firsts).isdisjoint(chain(*(row[1:] for row in wide)))
    if held == "coin" or len(wide) == 1:
        return True
    if len(set(map(len, wide))) > 1:
        return not counts_up(firsts)
    # Two numbers in each row may be a face and its count, or heads and tails.
    sums = {sum(integer(cell) or 0 for cell in row) for row in wide}
    paired = len(set(firsts)) == len(wide) or len(sums) == 1 or sheet.ask.kind == "counts"
    return not (counts_up(firsts) or (paired and len(wide[0]) == 2))


def choose(columns: Columns, named: Columns, sheet: Sheet) -> Fit:
    """The one shape that fits, or a refusal with the arguments that choose each."""
    useful = [c for c in columns if c in named or (c.sort and c.role not in ASIDE)]
    useful, kind, fits = named if len(named) > 1 else useful, sheet.ask.kind, list[Fit]()
    if kind != "observations":
        fits += [*_wide(columns, useful, named, sheet), *_tall(columns, useful, named)]
        fits += _counted_first(useful) if sheet.separator == " " else []
    if kind != "counts":
        fits += _observed(useful, named, kind)
    fits.sort(key=lambda fit: (-len(fit.columns), fit.shape == "wide" and _are_small(fit.columns)))
    fits = [fit for fit in fits if set(named) <= set(fit.columns)]
    fits.sort(key=lambda fit: (-fit.rank, [c.role for c in fit.columns] != ["outcome", "sum"]))
    start = f"From {sheet.place(0)} on"
    if not fits:
        cause = f"{start}, there are no {kind or 'data'} in columns {some(named or columns, 20)}."
        raise Refusal(cause, *[{"kind": None}] * bool(kind))
    best = fits[0]
    if len(fits) > 1 and fits[1].rank == best.rank:
        fits = [fit for fit in fits if fit.rank >= min(best.rank, FITS)][:12]
        used = some((c for c in columns if any(c in fit.columns for fit in fits)), 20)
        cause = f"{start}, the table is ambiguous: columns {used} can be read in several ways."
        raise Refusal(cause, *(_arguments(fit, columns, sheet) for fit in fits))
    numbers = best.columns[1:] if best.shape == "tall" else best.columns
    told = kind or sheet.ask.known or best.columns[0].role == "outcome"
    if best.rank == PLAIN and not told and _may_be_rolls(numbers):
        remedy = _arguments(Fit("observations", numbers, FITS), columns, sheet)
        sheet.doubt("The numbers were read as counts, but may be one observation each.", remedy)
    return best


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


def _are_small(columns: Columns) -> bool:
    values = {value for c in columns for value in c.values}
    return values <= {0, 1} or values <= set(range(1, 7))


def _may_be_rolls(columns: Columns) -> bool:
    values = [value for c in columns for value in c.values]
    recur = len(set(values)) < 0.8 * len(values) and max(values) <= 20
    return len(values) > 2 and (recur or _are_small(columns))


def _stems(columns: Columns) -> set[str]:
    return {re.sub(r"\s*#?\d+\s*", "", c.heading) for c in columns}


def _add_up_alike(columns: Columns) -> bool:
    rows = zip(*(c.cells[:SAMPLE] for c in columns), strict=True)
    sums = Counter(sum(integer(cell) or 0 for cell in row) for row in rows)
    return sums.total() > 2 and max(sums.values()) > 0.9 * sums.total()


def _observed(useful: Columns, named: Columns, kind: str | None) -> Iterator[Fit]:
    """Each cell of one column, or of several like columns, holds what was observed."""

    def rank(c: Column) -> int:
        dull = c.sort == "word" and (c.distinct or (c.variety == 1 and c.role != "outcome"))
        dull = dull and not any(o is not c and set(o.sample) & set(c.sample) for o in useful[:20])
        odd = (dull and c.role != "repeat") or c.numbering or c.role in ("count", "trials", "sum")
        return UNLIKELY if odd and c not in named else FITS

    found = [c for c in useful if c.role not in WHO]
    found = named or [c for c in found if not c.numbering] or found[-1:]
    likely = list(filter(rank, found))
    for held in dict.fromkeys(c.sort for c in likely[: 1 if named else None]):
        if len(group := named or [c for c in likely if c.sort == held]) > 1:
            repeats = all(c.role == "repeat" for c in likely)  # Toss 1, Toss 2, …
            repeats |= bool(kind) and len(_stems(likely)) == 1 < len({c.heading for c in likely})
            alike = len(_stems(group)) == 1 or _are_small(group)
            rolls = (alike and not _add_up_alike(group)) or any(c.role == "outcome" for c in group)
            odd = named and held == "number" and not rolls
            yield Fit("observations", group, HEADED if repeats else UNLIKELY if odd else FITS)
    yield from (Fit("observations", [c], rank(c)) for c in found)


def _wide(columns: Columns, useful: Columns, named: Columns, sheet: Sheet) -> Iterator[Fit]:
    """Each column counts one outcome, in one row or in a row for each student."""
    numbers, known = [c for c in useful if c.sort in ("number", "")], sheet.ask.known
    unfilled = [c for c in columns if not (c.sort or c.role or named)]  # 0, or forgotten?
    values = [c for c in numbers if c.role not in (*WHO, "trials", "sum")]
    values = named or [c for c in values if not c.numbering and not _cells.is_total(c.heading)]
    declared = [c for c in numbers if key(c.heading) in known]
    headed, rows = all(c.heading and c.role != "count" for c in values), len(sheet.rows)
    every = headed and rows == 1 and len(values) > 2
    if len(declared) > 1 and set(named) <= set(declared):
        yield Fit("wide", declared, SPELT_OUT)
    elif len(named) != 1 and not every and (coin := _coin_columns(numbers + unfilled)):
        for group in [named] if named else _with_further_sides(coin, values):
            yield Fit("wide", group, SPELT_OUT)
    elif len(values) > 1 and set(values) <= set(numbers):
        rolls = any(c.role in ("outcome", "repeat") for c in values)
        rolls |= _are_small(values) and [*map(_cells.role, _stems(values))] == ["outcome"]
        # With no headings, two columns are labels and counts unless something says otherwise.
        paired = len(values) == 2 and not headed and values[0].distinct
        paired &= not _add_up_alike(values) and (len(known) != 2 or rows == 2)
        rank = UNLIKELY if rolls or paired else PLAIN if headed and rows == 1 else FITS
        yield Fit("wide", values + unfilled if rank == PLAIN else values, rank)


def _coin_columns(numbers: Columns) -> Columns:
    """Columns such as Heads and Tails, or Heads and Tosses."""
    said = {c: set(words(c.heading).split()) for c in numbers if not (c.numbering and c.role)}
    trials = [c for c in numbers if c.role == "trials" or _cells.is_total(c.heading)]
    for pair in (pair for pair in PAIRS if pair[0] not in ("1", "y")):
        first, second = ([c for c in said if said[c] & set(pair) == {side}] for side in pair)
        found = first + second if first and second else first + second + trials
        if len(set(found)) == 2 and len(first) < 2 > len(second) and first + second:
            return found
    return []


def _with_further_sides(coin: Columns, values: Columns) -> list[Columns]:
    """Further columns are outcomes too if the rows add up alike with them, and not without."""
    more = [c for c in values if c not in coin and c.number > coin[0].number]
    groups = [coin + more, coin] if more and set(coin) <= set(values) else [coin]
    if any(key(c.heading) in ("edge", "side", "other") for c in more):
        return groups[:1]
    return list(filter(_add_up_alike, groups)) or groups


def _tall(columns: Columns, useful: Columns, named: Columns) -> Iterator[Fit]:
    """One column counts the outcomes that another names."""
    values = [c for c in useful if c.sort in ("number", "percent", "")]
    values = [c for c in values if c in named or c.role not in WHO]
    values = [c for c in values if not c.numbering] or [c for c in useful[1:][-1:] if c in values]
    if len(useful) == 1 and useful[0].distinct and useful[0].role != "count" and not named:
        values = [c for c in columns if c.role == "percent"][:1] or values
    rivals = [c for c in useful if c in values or 1 < len(set(c.sample)) < len(c.sample)]
    for counts in values[:SAMPLE]:
        labels = _labels_for(counts, useful)
        if len(named) == 1 and named[0] is not counts:
            labels = named if named[0] not in values or counts.role == "count" else []
        if not labels and counts.role != "sum":
            yield Fit("tall", [counts], UNLIKELY)
        for label in labels if len(named) < 3 else []:
            rank = _rank_of_pair(label, counts, any(c.role in ("stamp", "person") for c in columns))
            if len(named) == 2 and label.sort != "number":
                rank = HEADED
            elif len(named) == 2 and label.heading and rank == FITS:
                rank = FITS if label.numbering or label.role == "outcome" else UNLIKELY
            elif rank == PLAIN and not named and set(rivals) - {label, counts}:
                rank = FITS
            yield Fit("tall", [label, counts], rank)


def _counted_first(columns: Columns) -> Iterator[Fit]:
    """Typed lines such as "1 red" and "2 blue" may be counts as well as a numbered list."""
    if len(columns) == 2 and columns[0].cells[:2] == ["1", "2"] and columns[0].numbering:
        label = columns[1]
        if label.distinct and label.sort != "number" and not label.heading:
            yield Fit("tall", columns[::-1], FITS if label.sort == "coin" else UNLIKELY)


def _labels_for(counts: Column, columns: Columns) -> Columns:
    """The columns that are likeliest to say what is counted."""

    def merit(c: Column) -> tuple[bool, ...]:
        naming, wordy = c.role not in (*WHO, "count", "trials"), c.sort != "number"
        headed = c.role == "outcome", bool(c.heading)
        return c.variety > 1, naming, wordy, *headed, wordy or c.numbering, c.distinct

    labels = [c for c in columns if c is not counts and c.role not in (*ASIDE, "repeat", "sum")]
    if counts.role != "count":  # numbers are labels only if they come first and never recur
        labels = [c for c in labels if c.sort != "number" or (c is columns[0] and c.distinct)]
    best = max(map(merit, labels), default=())
    return [c for c in labels if merit(c) == best]


def _rank_of_pair(label: Column, counts: Column, replies: bool) -> int:
    if counts.role in ("count", "percent"):
        return HEADED
    rows = len(counts.cells)
    large = counts.variety > 1 and max(counts.values, default=0) > max(6, rows)
    hinted = counts.role in ("outcome", "repeat") and not (large and label.role == "outcome")
    listing = label.role in WHO or (replies and label.role == "outcome")
    if listing or (hinted and label.sort != "coin"):
        return UNLIKELY
    if not label.distinct:
        return FITS if label.sort == "coin" and not label.heading else UNLIKELY
    if words(label.heading) in ("face", "outcome", "value"):
        return PLAIN
    if label.sort == "number":
        if counts.role == "sum" or (rows > 12 and are_observations(Counter(counts.cells))):
            return UNLIKELY
        return PLAIN if large and label.numbering else FITS
    bits = rows > 2 and label.heading and set(counts.values) <= {0, 1}
    rolls = bits or (rows > 4 and _are_small([counts]))
    return FITS if rolls and label.role != "outcome" else PLAIN
