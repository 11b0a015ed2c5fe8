"""Split the cells that hold a typed sequence, such as HTHH or 3 6 1, into observations."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from bayesinv.reading import _words as words
from bayesinv.reading._layout import Table
from bayesinv.reading._selection import declaring
from bayesinv.reading._sheet import SAMPLE, Question, quote, some
from bayesinv.reading._words import key, sameness

_WORD = re.compile(r"[^\s,;]+")


def split(cells: Counter[str], table: Table) -> dict[str, Sequence[str]]:
    """The observations in each cell: the cell itself, or the words or letters of a sequence."""
    sample, tokens = list(cells)[:SAMPLE], Counter[str]()
    for cell in sample:
        for token in _WORD.findall(cell[:2000]):
            tokens[token] += cells[cell]
    alphabet = table.selection.outcomes or _alphabet(tokens, cells)
    if not alphabet:
        are_lists = words.mostly(words.ROLLS, sample) and not words.mostly(words.FRACTION, sample)
        return {cell: _WORD.findall(cell) if are_lists else [cell] for cell in cells}
    same = sameness(alphabet)
    allowed = set(map(same, alphabet))
    # Among single digits, 44 is a slip. Among runs of them, it is two rolls.
    digits_run = sum(n * len(token) for token, n in tokens.items()) > 2 * tokens.total()
    parts: dict[str, Sequence[str]] = {}
    strays: dict[str, str] = {}
    for cell in cells:
        parts[cell] = found = []
        for word in [cell] if same(cell) in allowed else _WORD.findall(cell):
            if same(word) in allowed or same(word := word.strip(".!")) in allowed:
                found.append(word)
                continue
            letters = re.sub(r"(?<=[^\W\d])[-/.]", "", word)
            odd = [letter for letter in set(letters) if same(letter) not in allowed]
            if odd or (word.isdecimal() and not digits_run):
                is_slip = odd and 2 * sum(map(word.count, odd)) < len(word)
                strays.setdefault(cell, min(odd, key=word.index) if is_slip else word)
            found += letters
    if strays:
        raise _question(strays, alphabet, table)
    return parts


def _alphabet(tokens: Counter[str], cells: Counter[str]) -> list[str]:
    """The outcomes, if the cells are evidently tosses, or runs of digits or of a few letters."""

    def most(test: Callable[[str], object], among: Counter[str] = tokens) -> bool:
        return 2 * sum(n for text, n in among.most_common(SAMPLE) if test(text)) > among.total()

    if words.pair_of(cells) == ("t", "f"):
        return []
    if most(words.resembles_tosses) or most(words.resembles_tosses, cells):
        if len(tokens) > 1 and all(re.fullmatch("(?i)[ht]{2}", token) for token in tokens):
            ways = {"outcomes": "H, T"}, {"outcomes": "HH, HT, TH, TT"}
            raise Question("These may be single tosses, or the outcomes of two coins.", *ways)
        return ["H", "T"]
    if most(re.compile(r"[01]{4,}|0[01]+").fullmatch):
        are_numbers = all(cell.isdecimal() and cell[0] != "0" for cell in cells)
        if are_numbers and len(set(map(len, cells))) > 1:
            cause = "The rows differ in length, so a spreadsheet may have dropped leading zeros."
            raise Question(f"{cause} Ask the class for H and T.", {"outcomes": "1, 0"})
        return ["1", "0"]
    if most(re.compile(r"[1-6]{5,}").fullmatch):
        return sorted(words.FACES)
    letters = Counter("".join(tokens).upper())
    if most(re.compile(r"[^\W\d]{5,}").fullmatch) and max(tokens.values()) < 3:
        are_few = 1 < len(letters) <= min(6, letters.total() / 3)
        return list(letters) if are_few and min(letters.values()) > 1 else []
    return []


def _question(strays: dict[str, str], alphabet: list[str], table: Table) -> Question:
    """Quote the first cell that holds something other than the outcomes, and name the others."""
    lines = table.lines_of(strays)
    cell, stray = next(iter(strays.items()))
    at = re.search(rf"(?<!\d){re.escape(stray)}(?!\d)|{re.escape(stray)}", cell)
    position = at.start() if at else 0
    cause = f"{quote(cell, position)} on line {lines[0]}"
    if stray != cell:
        cause += f" has {quote(stray)} at position {position + 1}, which"
    cause += f" is not among the outcomes {some(alphabet)}."
    if len(lines) > 1:
        cause += f" The same goes for line {some(lines[1:])}."
    others = {key(cell): cell for cell in strays}.values()
    if len(others) < 4 and all(c.isalpha() and not words.resembles_tosses(c) for c in others):
        return table.fault(lines, cause, declaring([*alphabet, *others]))
    return table.fault(lines, cause)
