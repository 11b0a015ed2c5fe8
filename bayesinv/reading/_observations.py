"""From cells that hold observations, singly or typed in a run, to counts."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from bayesinv.reading import _cells
from bayesinv.reading._cells import COIN, MISSING, family, integer, key, letters, quote, some
from bayesinv.reading._labels import Reading, pair_of, tally
from bayesinv.reading._rows import Sheet


def observe(
    cells: list[str], lines: ArrayLike, sheet: Sheet, declared: list[str] | None, told: bool
) -> Reading:
    """Count the cells. `told` says that the user has called them observations."""
    seen, places = Counter(cells), np.asarray(lines)
    plain = not declared and _plain({c: n for c, n in seen.items() if key(c) not in MISSING})
    known = set(map(key, declared or []))
    blank = {c for c in seen if not c or ((plain or declared) and key(c) in MISSING - known)}
    if blank:
        empty = places[np.fromiter(map(blank.__contains__, cells), bool)]
        sheet.notes.append(f"Left out {len(empty):,} with no answer: {sheet.unit} {some(empty)}.")
    for cell in filter(_cells.ERROR.fullmatch, seen):
        _cells.refuse_error(cell, f"{sheet.unit} {places[cells.index(cell)]}")
    parts = take_apart({c: n for c, n in seen.items() if c not in blank}, declared, told)
    if not parts:
        raise ValueError("There are no observations yet.")
    sizes = {cell: len(parts.get(cell, ())) for cell in seen}
    if max(sizes.values()) > 1:
        least, most = min(filter(None, sizes.values())), max(sizes.values())
        span = f"{least:,} to {most:,}" if least < most else f"{most:,}"
        if len(cells) > 1:
            sheet.notes.append(f"Took typed sequences apart, into {span} observations each.")
        else:
            sheet.notes.append(f"Took the typed sequence apart, into {span} observations.")
    sequence = list(chain.from_iterable(map((dict.fromkeys(blank, ()) | parts).__getitem__, cells)))

    def locate(spelling: str) -> str:
        position = sequence.index(spelling) + 1
        ends = np.cumsum(np.fromiter(map(sizes.__getitem__, cells), int))
        return f"at position {position:,} ({sheet.unit} {places[ends.searchsorted(position)]})"

    spellings = Counter(sequence)
    if not declared and (odd := _stray(spellings)):
        stray, sort, usual = odd
        raise ValueError(
            f"There is a {quote(stray)} {locate(stray)} of {sort}. Mend it, or if it is a real "
            f"outcome, list them all with outcomes={[*usual, stray[:60]]}."
        )
    if not (declared or told) and len(spellings) == len(sequence) > 1 == len(sheet.rows):
        # One line of words and numbers, in which nothing recurs, is a sentence.
        mixed = (s for s in spellings if integer(s) is None and re.search(r"\d|[HT]{3}", s))
        if suspect := next(mixed, None):
            raise ValueError(
                f"Nothing occurs twice, and {quote(suspect)} {locate(suspect)} does not look like "
                "one observation. Type only the results, as in 'HTHH' or 'heads 7, tails 3'. If "
                "these are the observations, say kind='observations'."
            )
    return tally(spellings, declared, locate, sheet.notes, sequence)


def _plain(seen: dict[str, int]) -> bool:
    """Whether most cells hold numbers or tosses."""
    return 2 * sum(n for cell, n in seen.items() if family(cell) != "word") > sum(seen.values())


def take_apart(
    seen: dict[str, int], declared: list[str] | None, told: bool
) -> dict[str, Sequence[str]]:
    """The observations in each cell: one, or the words or the characters of a typed sequence."""
    known = set(map(key, declared or []))
    if known.issuperset(map(key, seen)):
        return {cell: [cell] for cell in seen}
    plain = _plain(seen)
    words = {cell: _words(cell, known, plain) for cell in seen}
    tokens: Counter[str] = Counter()
    for cell, n in seen.items():
        for word, times in Counter(words[cell]).items():
            tokens[word] += n * times
    whole = {*COIN, *known} - {"h", "t"}
    if plain and not known:  # a remark among the tosses is one stray, not many
        whole |= {key(cell) for cell in seen if family(cell) == "word"}
    runs = {word: letters(word) for word in tokens if key(word) not in whole}
    if not any(len(run) > 1 for run in runs.values()) or not _are_runs(tokens, runs, known, told):
        return {cell: words[cell] for cell in seen}
    typed = {word: runs.get(word) or [word] for word in tokens if letters(word)}
    return {
        cell: typed.get(cell) or list(chain.from_iterable(typed.get(w, "") for w in words[cell]))
        for cell in seen
    }


def _words(cell: str, known: set[str], plain: bool) -> list[str]:
    if key(cell) in known or not (plain or known) or _cells.is_number(cell):
        return [cell]
    words = [word for word in _cells.BETWEEN.split(cell) if word]
    return words if words and (family(cell) != "word" or key(words[0]) in known) else [cell]


def _are_runs(tokens: Counter[str], runs: dict[str, str], known: set[str], told: bool) -> bool:
    """Whether words such as HTHH or 0110 hold one observation in each character."""
    used: Counter[str] = Counter()
    for word, run in runs.items():
        for character, times in Counter(run).items():
            used[character] += times * tokens[word]
    size, longest = used.total(), max(map(len, runs.values()))
    if any(_cells.is_number(word) and not word.isdigit() for word in runs):
        return False
    if known:
        alphabet = {COIN.get(k, k).upper() for k in known}
        return all(len(k) == 1 for k in alphabet) and 2 * sum(used[k] for k in alphabet) > size
    if 4 * (used["H"] + used["T"]) >= 3 * size:
        if tokens.total() > 2 and all(len(run) == 2 for run in runs.values()):
            raise ValueError(
                f"Is {quote(next(iter(runs)))} two tosses, or one outcome of two coins? Say "
                "outcomes='H, T' or outcomes='HH, HT, TH, TT'."
            )
        return True
    if all(run.isdigit() for run in runs.values()):
        bits, pips = used["0"] + used["1"], sum(used[face] for face in "123456")
        padded = any(run[0] == "0" and len(run) > 1 for run in runs.values())
        regular = max(bits, pips) >= 0.9 * size and longest >= (3 if told else 8)
        return regular or (bits == size and padded) or longest > 18
    # Other letters, as in RRGBRG, are taken apart only if they cannot be words.
    mixed = any(word != word.upper() for word in runs)
    return not mixed and longest >= 6 and len(used) <= min(6, longest / 2) and size > 7


def _stray(spellings: Counter[str]) -> tuple[str, str, list[str]] | None:
    """The first observation that does not belong with the rest, and what the rest are."""
    values = {spelling: integer(spelling) for spelling in spellings}
    both = {"h", "t"} <= {COIN.get(key(spelling)) for spelling in spellings}
    if pair_of(map(key, spellings)):
        return None
    sorts = [
        (
            "an H/T sequence",
            ["H", "T"],
            0.51 if both else 0.75,
            [s for s in spellings if key(s) not in COIN],
        ),
        ("a 0/1 sequence", ["1", "0"], 0.9, [s for s, v in values.items() if v not in (0, 1)]),
        (
            "rolls of a die",
            list("123456"),
            0.9,
            [s for s, v in values.items() if not 0 < (v or 0) < 7],
        ),
    ]
    for sort, usual, share, odd in sorts:
        if not odd:
            return None
        if sum(spellings[s] for s in odd) <= (1 - share + 1e-9) * spellings.total():
            return odd[0], sort, usual
    numeric = sum(n for spelling, n in spellings.items() if values[spelling] is not None)
    odd = [s for s, value in values.items() if value is None and not re.fullmatch(r"\d+\+", s)]
    if odd and 3 * numeric >= 2 * spellings.total():
        return odd[0], "a list of whole numbers", [s for s in values if s not in odd][:20]
    return None


def look_like_observations(cells: list[str], declared: list[str] | None) -> bool:
    """Whether bare numbers can hardly be counts: they are many, small and repeated."""
    seen = {cell: n for cell, n in Counter(cells).items() if key(cell) not in MISSING}
    parts = take_apart(seen, declared, False)
    values: Counter[str] = Counter()
    for cell, n in seen.items():
        for word, times in Counter(parts[cell]).items():
            values[key(word)] += n * times
    size = values.total()
    if declared:
        return size != len(declared)
    if set(values) <= {"0", "1"}:
        return size > 2
    die = set(values) <= set("123456")
    return size >= 8 and (die or size >= max(12, 2 * len(values)))
