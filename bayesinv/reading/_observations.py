"""From cells that hold observations, singly or typed in a run, to counts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, compress, count, islice
from operator import indexOf, not_

from bayesinv.reading import _cells, _counts
from bayesinv.reading._cells import COIN, MISSING, Row, integer, is_number, key, quote, some, sort
from bayesinv.reading._outcomes import Reading, pair_of, tally, undeclared
from bayesinv.reading._sheet import Ask, Refusal, Sheet, declaring
from bayesinv.reading._table import Column

Parts = dict[str, Sequence[str]]  # the observations in each cell


def read_columns(columns: list[Column], sheet: Sheet) -> Reading:
    sheet.notes.append(f"Used column{'s' * (len(columns) > 1)} {some(columns)}.")
    shared = lru_cache(4096)(lambda *cells: cells)  # equal rows take memory only once
    return _read([*map(shared, *(c.cells for c in columns))], columns[0].heading, sheet)


def read_sequence(heading: str, sheet: Sheet) -> Reading:
    """Read every cell. Words that never recur are likelier to be a sentence than data."""
    reading = _read(sheet.rows, heading, sheet)
    headed = (_cells.role(heading) or heading.endswith("?")) and reading.n == len(sheet.rows)
    told = headed or sheet.ask.kind or sheet.ask.known
    varied = len(reading.labels) == reading.n and not pair_of(map(key, reading.labels))
    if varied and reading.sequence is not None and not told:
        letters = dict.fromkeys("".join(reading.labels).upper())
        cause = f"Nothing occurs twice from {sheet.place(0)} on. Type only the results, as in HTHH."
        apart = declaring(letters) if len(letters) <= 6 else {}
        footer = sheet.above(1) if sort(reading.labels[0]) == "coin" else {}
        raise Refusal(cause, footer, {"kind": "observations"}, apart)
    return reading


def _read(rows: list[Row], heading: str, sheet: Sheet) -> Reading:
    """Read cells that have no labels beside them. There is a row for each of the sheet's."""
    seen, ask = Counter(chain.from_iterable(rows)), sheet.ask
    _refuse_errors(seen, rows, sheet)
    numeric = not ask.kind and _most(seen, "number")
    if ask.kind == "counts" or (numeric and _are_counts(seen, heading, ask)):
        return _counts.read_unlabelled(rows, sheet)
    sheet.notes.append(f"Read observations from {sheet.place(0)} on.")
    blank = MISSING - ask.known if ask.known or _most(seen, "number", "coin") else {""}
    answers = {cell: n for cell, n in seen.items() if key(cell).strip(",;| ") not in blank}
    parts: Parts = dict.fromkeys(seen, ()) | _take_apart(answers, ask)
    spellings = _gathered(answers, parts)
    if not spellings:
        raise Refusal("There are no observations yet.")
    _refuse_strays(spellings, rows, parts, sheet)
    if numeric:
        _refuse_counts(spellings, some(_each(rows, parts)), heading, sheet)
    _note_sizes(rows, parts, spellings.total(), sheet)
    return tally(spellings, sheet, () if sheet.trying else _each(rows, parts))


def _refuse_errors(seen: Counter[str], rows: list[Row], sheet: Sheet) -> None:
    """Refuse #DIV/0! and its like, and percentages that were not said to be observations."""
    for cell in (cell for cell in seen if cell[:1] == "#" or cell[-1:] == "%"):
        share = sort(cell) == "percent" and not sheet.ask.kind
        if share and len(seen) < seen.total() / 2:
            cause = f"{quote(cell)} is a percentage, not a count, but may be an answer."
            raise Refusal(cause, {"kind": "observations"})
        if share or _cells.ERROR.fullmatch(cell):
            _counts.count(cell, sheet, next(i for i, row in enumerate(rows) if cell in row))


def _are_counts(seen: Counter[str], heading: str, ask: Ask) -> bool:
    """Whether bare numbers are headed as counts, or there is one for each declared outcome."""
    one_each = seen.total() - seen[""] == len(ask.declared) and not ask.known >= {*map(key, seen)}
    dice = _cells.is_total(heading)  # the total of two dice is an observation
    return (one_each or _cells.role(heading) == "count") and not dice


def _gathered(seen: Mapping[str, int], parts: Mapping[str, Sequence[str]]) -> Counter[str]:
    """How often each part occurs, given how often each cell does."""
    found = Counter[str]()
    for cell, times in seen.items():
        found.update({part: n * times for part, n in Counter(parts[cell]).items()})
    return found


def _each(rows: list[Row], parts: Parts) -> Iterator[str]:
    """The observations in order."""
    return chain.from_iterable(map(parts.__getitem__, chain.from_iterable(rows)))


def _most(seen: Mapping[str, int], *sorts: str) -> bool:
    """Whether most answers are of these sorts."""
    answers = [(c, n) for c, n in islice(seen.items(), 1000) if key(c) not in MISSING]
    return 2 * sum(n for c, n in answers if sort(c) in sorts) > sum(n for _, n in answers)


def are_observations(spellings: Counter[str]) -> bool:
    """Whether bare numbers can hardly be counts: they are many, small and repeated."""
    values, size = set(map(key, spellings)), spellings.total()
    many = size >= 8 and (values <= set("123456") or size >= max(12, 2 * len(values)))
    return many or (values <= {"0", "1"} and size > 2)


def _refuse_counts(spellings: Counter[str], shown: str, heading: str, sheet: Sheet) -> None:
    """Ask about numbers that could be counts."""
    values, declared = set(map(integer, spellings)), sheet.ask.declared
    tossed = bool(set(COIN) & set(_cells.words(heading).split()) and values - {0, 1})
    hinted = _cells.role(heading) in ("outcome", "repeat") and values <= set(range(21))
    plain = spellings.total() != len(declared) if declared else are_observations(spellings)
    if (tossed and not declared) or not (plain or hinted):
        cause = (
            f"The numbers from {sheet.place(0)} ({shown}) are ambiguous: "
            "they could be observations, such as rolls of a die, or counts of outcomes."
        ) + " For heads out of several tosses, add a column for the tails." * tossed
        summed = _cells.is_total(heading) and len(sheet.rows[0]) > 2  # as two dice are
        raise Refusal(
            cause, {"kind": "observations"}, {} if tossed or summed else {"kind": "counts"}
        )


def _note_sizes(rows: list[Row], parts: Parts, size: int, sheet: Sheet) -> None:
    sizes = {cell: len(found) for cell, found in parts.items()}
    if blank := {cell for cell in sizes if not sizes[cell]}:
        marked = blank - {""}  # an empty cell beside an answer is only padding
        gaps = [i for i, row in enumerate(rows) if not any(row) or not marked.isdisjoint(row)]
        lines = f"{sheet.unit} {some(sheet.lines[i] for i in gaps)}"
        sheet.notes += [f"Left out {len(gaps):,} with no answer: {lines}."] * bool(gaps)
    if max(sizes.values()) > 1:
        what = "the typed sequence" if len(sizes) == 1 else "typed sequences"
        sheet.notes.append(f"Took {what} apart, into {size:,} observations.")
    if size > len(rows) > 2:
        sheet.compare(range(len(rows)), [sum(map(sizes.__getitem__, row)) for row in rows], "hold")


def _take_apart(seen: dict[str, int], ask: Ask) -> Parts:
    """The observations in each cell: one, or the words or the characters of a typed sequence."""
    parts: Parts = {cell: (cell,) for cell in seen}
    whole = {*COIN, *ask.known} - {"h", "t"}
    for cell in seen if ask.known or _most(seen, "number", "coin") else ():
        if words := _words_in(cell, ask.known):
            parts[cell] = words
        elif not ask.known:  # a remark among the tosses is one stray, not many
            whole.add(key(cell))
    tokens = _gathered(seen, parts)
    runs = {w: w.translate(_cells.NOT_TOSSES).upper() for w in tokens if key(w) not in whole}
    if all(len(run) < 2 for run in runs.values()) or not _are_runs(tokens, runs, ask):
        return parts
    return {c: runs.get(c) or [x for w in parts[c] for x in runs.get(w, [w])] for c in seen}


def _words_in(cell: str, known: set[str]) -> list[str]:
    """The tosses, rolls or declared outcomes that are listed in a cell. A remark has none."""
    if key(cell) in known or is_number(cell):
        return [cell]
    words = _cells.filled(_cells.BETWEEN.split(cell.removeprefix("- ")))
    return words if words and (sort(cell) != "word" or key(words[0]) in known) else []


def _are_runs(tokens: Counter[str], runs: dict[str, str], ask: Ask) -> bool:
    """Whether words such as HTHH or 0110 hold one observation in each character."""
    starts = {word: run[:100_000] for word, run in islice(runs.items(), 1000)}
    used = _gathered({word: tokens[word] for word in starts}, starts)
    size, longest = used.total(), max(map(len, runs.values()))
    single = longest < 8 and sum(tokens[digit] for digit in "0123456789") > 0.7 * tokens.total()
    if single or any(is_number(word) and not word.isdigit() for word in runs):
        return False
    if faces := {COIN.get(k, k).upper() for k in ask.known}:
        return all(len(k) == 1 for k in faces) and 2 * sum(used[k] for k in faces) > size
    if all(map(str.isdigit, runs.values())):
        return _are_digit_runs(runs, used, ask)
    return _are_letter_runs(tokens, runs, used)


def _are_letter_runs(tokens: Counter[str], runs: dict[str, str], used: Counter[str]) -> bool:
    """Whether they are of H and T, or long and of a few capitals. If they may be, ask."""
    size, longest, first = used.total(), max(map(len, runs.values())), quote(next(iter(runs)))
    if 4 * (used["H"] + used["T"]) >= 3 * size:
        if tokens.total() > 2 and set(map(len, runs.values())) == {2}:
            cause = f"{first} may be two tosses, or one outcome of two coins."
            raise Refusal(cause, declaring("HT"), declaring(["HH", "HT", "TH", "TT"]))
        return True
    if all(map(str.isupper, runs)) and size > 7 and len(used) <= min(6, longest / 2) >= 3:
        return True
    few = 1 < len(used) <= min(6, size / 2.5) and "".join(used).isalpha() and longest > 2
    varied = len(set(map(key, tokens))) >= 0.75 * tokens.total()
    if few and (varied or (len(used) == 2 and longest > 4)):
        cause = f"{first} may be one observation, or one in each letter."
        raise Refusal(cause, declaring(used), declaring(tokens))
    return False


def _are_digit_runs(runs: dict[str, str], used: Counter[str], ask: Ask) -> bool:
    """Whether they can hardly be numbers: they begin with 0, or are long and of a die's faces."""
    bits, pips = used["0"] + used["1"], sum(used[face] for face in "123456")
    size, longest = used.total(), max(map(len, runs.values()))
    padded = bits == size and any(run[0] == "0" and len(run) > 1 for run in runs.values())
    regular = max(bits, pips) >= 0.9 * size and longest >= (3 if ask.kind else 8)
    return padded or regular or longest > 18


def _refuse_strays(spellings: Counter[str], rows: list[Row], parts: Parts, sheet: Sheet) -> None:
    """Refuse a typo, with its position and the rows that hold one."""
    odd, where, usual = _strays(spellings, rows[-1], sheet.ask)
    if not odd:
        return
    spoilt = {cell for cell in parts if not odd.keys().isdisjoint(parts[cell])}
    at = [*islice(compress(count(), map(not_, map(spoilt.isdisjoint, rows))), 1000)]
    first = next(x for x in _each([rows[at[0]]], parts) if x in odd)
    n = indexOf(_each(rows, parts), first) + 1
    cause = f"There is a {quote(first)} at position {n:,} ({sheet.place(at[0])}) {where}."
    remedies = [declaring([*usual, *odd]) if len(odd) <= 20 else {}]
    unlike = odd.keys() >= {*_each(rows[-1:], parts)} or sort(" ".join(rows[-1])) == "word"
    if first == sheet.text(at[0]) and len(rows) > 2 and at in ([0], [len(rows) - 1]):
        remedies.insert(0, sheet.without_end(-1 if at[0] else 0, "observations"))
    elif at[0] + len(at) == len(rows) and unlike:  # a footer, or sums
        remedies.insert(0, sheet.above(at[0]))
    blamed = [sheet.rows[i] for i in at]
    raise Refusal(f"{cause} Mend it, unless it is an outcome.", *remedies, rows=blamed)


def _strays(seen: Counter[str], last: Row, ask: Ask) -> tuple[dict[str, None], str, Sequence[str]]:
    """The observations that do not belong with the rest, what the rest are, and their outcomes."""
    if ask.known or pair_of(map(key, seen)):
        odd = undeclared(seen, ask.declared) if ask.known else []
        return dict.fromkeys(odd), f"outside the outcomes ({some(ask.declared)})", ask.declared
    both = {"h", "t"} <= {COIN.get(key(s)) for s in seen}
    numbers, totals = [s for s in seen if is_number(s.removesuffix("+"))], _totals(seen, last)
    for name, usual, keys, share in (  # and the share of strays, above which they are outcomes
        ("an H/T sequence", "HT", set(COIN), 0.49 if both else 0.25),
        ("a 0/1 sequence", "10", set("10"), 0.1),
        ("rolls of a die", "123456", set("123456"), 0.1),
        ("a list of numbers", numbers[:50], set(map(key, numbers)), 1 / 3),
    ):
        odd = [s for s in seen if key(s) not in keys and str(integer(s)) not in keys]
        if sum(seen[s] for s in odd) <= share * seen.total() + 1e-9 or totals.issuperset(odd):
            return dict.fromkeys(odd), f"of {name}", usual
    return {}, "", ""


def _totals(seen: Counter[str], last: Row) -> set[str]:
    """The numbers found only in the last row, if it is the sum or the number of the rest."""
    foot = sum(integer(cell) or 0 for cell in last)
    rest = sum(n * (integer(s) or 0) for s, n in seen.items()) - foot
    if seen.total() < 5 or foot not in (rest, seen.total() - 1):
        return set()
    return {s for s, n in Counter(last).items() if integer(s) and seen[s] == n}
