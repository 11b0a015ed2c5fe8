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
    if varied and reading.sequence and not told:
        letters = dict.fromkeys("".join(reading.labels).upper())
        cause = f"Nothing occurs twice from {sheet.place(0)} on. Type only the results, as in HTHH."
        apart = declaring(letters) if len(letters) <= 6 else {}
        footer = sheet.above(1) if sort(reading.sequence[0]) == "coin" else {}
        raise Refusal(cause, footer, {"kind": "observations"}, apart)
    return reading


def _read(rows: list[Row], heading: str, sheet: Sheet) -> Reading:
    """Read cells that have no labels beside them. There is a row for each of the sheet's."""
    seen, ask = Counter(chain.from_iterable(rows)), sheet.ask
    for cell in (cell for cell in seen if cell[:1] == "#" or cell[-1:] == "%"):
        if _cells.ERROR.fullmatch(cell) or (sort(cell) == "percent" and not ask.kind):
            _counts.count(cell, sheet, next(i for i, row in enumerate(rows) if cell in row))
    numeric = not ask.kind and _most(seen, "number")
    one_each = seen.total() - seen[""] == len(ask.declared) and not ask.known >= {*map(key, seen)}
    told = one_each or _cells.role(heading) == "count"
    if ask.kind == "counts" or (numeric and told and not _cells.is_total(heading)):  # of two dice?
        return _counts.read_unlabelled(rows, sheet)
    sheet.notes.append(f"Read observations from {sheet.place(0)} on.")
    blank = MISSING - ask.known if ask.known or _most(seen, "number", "coin") else {""}
    answers = {cell: n for cell, n in seen.items() if key(cell).strip(",;| ") not in blank}
    parts: Parts = dict.fromkeys(seen, ()) | _take_apart(answers, ask)
    spellings = Counter[str]()
    for cell, times in answers.items():
        spellings.update({word: n * times for word, n in Counter(parts[cell]).items()})
    if not spellings:
        raise Refusal("There are no observations yet.")
    _refuse_strays(spellings, rows, parts, sheet)
    if numeric:
        _refuse_counts(spellings, some(_each(rows, parts)), heading, sheet)
    _note_sizes(rows, parts, spellings.total(), sheet)
    return tally(spellings, sheet, _each(rows, parts))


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
        raise Refusal(cause, {"kind": "observations"}, {} if tossed else {"kind": "counts"})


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
    known, plain = ask.known, _most(seen, "number", "coin")
    parts: Parts = {cell: (cell,) for cell in seen}
    tokens, whole = Counter[str](), {*COIN, *known} - {"h", "t"}
    for cell, n in seen.items():
        if (plain or known) and key(cell) not in known and not is_number(cell):
            found = _cells.filled(_cells.BETWEEN.split(cell.removeprefix("- ")))
            if found and (sort(cell) != "word" or key(found[0]) in known):
                parts[cell] = found
            elif not known:  # a remark among the tosses is one stray, not many
                whole.add(key(cell))
        for word in parts[cell]:
            tokens[word] += n
    runs = {w: w.translate(_cells.NOT_TOSSES).upper() for w in tokens if key(w) not in whole}
    if all(len(run) < 2 for run in runs.values()) or not _are_runs(tokens, runs, ask):
        return parts
    return {c: runs.get(c) or [x for w in parts[c] for x in runs.get(w, [w])] for c in seen}


def _are_runs(tokens: Counter[str], runs: dict[str, str], ask: Ask) -> bool:
    """Whether words such as HTHH or 0110 hold one observation in each character."""
    used: Counter[str] = Counter()
    for word, run in islice(runs.items(), 1000):
        used.update(
            {character: run.count(character) * tokens[word] for character in dict.fromkeys(run)}
        )
    size, longest, first = used.total(), max(map(len, runs.values())), quote(next(iter(runs)))
    single = longest < 8 and sum(tokens[digit] for digit in "0123456789") > 0.7 * tokens.total()
    if single or any(is_number(word) and not word.isdigit() for word in runs):
        return False
    if faces := {COIN.get(k, k).upper() for k in ask.known}:
        return all(len(k) == 1 for k in faces) and 2 * sum(used[k] for k in faces) > size
    if 4 * (used["H"] + used["T"]) >= 3 * size:
        if tokens.total() > 2 and all(len(run) == 2 for run in runs.values()):
            cause = f"{first} may be two tosses, or one outcome of two coins."
            raise Refusal(cause, declaring("HT"), declaring(["HH", "HT", "TH", "TT"]))
        return True
    if all(map(str.isdigit, runs.values())):
        return _are_digit_runs(runs, used, ask)
    if all(map(str.isupper, runs)) and size > 7 and len(used) <= min(6, longest / 2) >= 3:
        return True
    few = 1 < len(used) <= min(6, size / 2.5) and "".join(used).isalpha() and longest > 2
    if few and (len(tokens) >= 0.75 * tokens.total() or (len(used) == 2 and longest > 4)):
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
    if odd:
        spoilt = {cell for cell in parts if not odd.keys().isdisjoint(parts[cell])}
        at = [*islice(compress(count(), map(not_, map(spoilt.isdisjoint, rows))), 1000)]
        first = next(x for x in _each([rows[at[0]]], parts) if x in odd)
        n = indexOf(_each(rows, parts), first) + 1
        cause = f"There is a {quote(first)} at position {n:,} ({sheet.place(at[0])}) {where}."
        remedies = [declaring([*usual, *odd]) if len(odd) <= 20 else {}]
        if first == sheet.text(at[0]) and len(rows) > 2 and at in ([0], [len(rows) - 1]):
            end = -1 if at[0] else 0  # a total, or a heading
            remedies.insert(0, sheet.without_end(end, "observations"))
        elif at[0] + len(at) == len(rows) and sort(" ".join(rows[-1])) == "word":  # a footer
            remedies.insert(0, sheet.above(at[0]))
        blamed = [sheet.rows[i] for i in at]
        raise Refusal(f"{cause} Mend it, unless it is an outcome.", *remedies, rows=blamed)


def _strays(seen: Counter[str], last: Row, ask: Ask) -> tuple[dict[str, None], str, Sequence[str]]:
    """The observations that do not belong with the rest, what the rest are, and their outcomes."""
    if ask.known or pair_of(map(key, seen)):
        odd = undeclared(seen, ask.declared) if ask.known else []
        return dict.fromkeys(odd), f"outside the outcomes ({some(ask.declared)})", ask.declared
    values, size = {s: integer(s) for s in seen}, seen.total()
    both = {"h", "t"} <= {COIN.get(key(s)) for s in seen}
    foot = sum(filter(None, map(values.get, last)))  # perhaps sums, or the number of rows
    rest = sum(n * (values[s] or 0) for s, n in seen.items()) - foot
    only_last = {s for s, n in Counter(last).items() if values.get(s) and seen[s] == n}
    totals = only_last if size > 4 and foot in (rest, size - 1) else set()
    numbers = {s: None for s in seen if is_number(s.removesuffix("+"))}
    for name, usual, share, odd in (
        ("an H/T sequence", "HT", 0.49 if both else 0.25, [s for s in seen if key(s) not in COIN]),
        ("a 0/1 sequence", "10", 0.1, [s for s in seen if values[s] not in (0, 1)]),
        ("rolls of a die", "123456", 0.1, [s for s in seen if not 0 < (values[s] or 0) < 7]),
        ("a list of numbers", [*numbers][:50], 1 / 3, [s for s in seen if s not in numbers]),
    ):
        if sum(seen[s] for s in odd) <= share * size + 1e-9 or totals.issuperset(odd):
            return dict.fromkeys(odd), f"of {name}", usual
    return {}, "", ""
