"""Rows from text that was typed, with no separator but spaces and punctuation."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby, islice

from bayesinv.reading import _cells
from bayesinv.reading._cells import COIN, SAMPLE, clean, filled, is_header, key, quote, role, sort
from bayesinv.reading._sheet import Refusal

Numbered = tuple[int, Sequence[str]]

_NUMBER = r"-?\d+(?:[.,]\d+)*%?"
_LABEL = r"[^\W\d_][^\d,;:=\t\"|]*?"
_SIDE = r"(?:h|heads?|t|tails?)\b"
_THEN = r" ?(?:[:=×]| [-x] | ) ?"
_PAIRS = (
    re.compile(rf"(?P<label>{_LABEL}){_THEN}(?P<count>{_NUMBER})(?:[,;.]? |[,;.]?$)"),
    re.compile(rf"(?P<label>\d+) ?[:=] ?(?P<count>{_NUMBER})(?:[,;] |$)"),
    re.compile(rf"(?P<count>{_NUMBER}) (?P<label>{_LABEL})(?:[,;] ?| and | (?=\d)|\.?$)"),
)
_OUT_OF = re.compile(r"(?i)(\d{1,15}) (heads?|tails?) (?:out of|of|in) (\d{1,15})( [a-z]+)?\.?")
_sort = lru_cache(4096)(sort)


def typed_pairs(text: str) -> list[Numbered]:
    """The rows of "heads: 7, tails: 3" or of "7 heads, 3 tails", if that is what this is."""
    if len(text) > 20_000 or "\t" in text or re.search(r"(?m)^.{500}", text):
        return []
    raw = [(number, line) for number, line in enumerate(text.split("\n"), 1) if clean(line)]
    lines = [(number, _spelt_out(clean(line), "||" in text)) for number, line in raw]
    for pattern in _PAIRS:
        rows = [(number, row) for number, line in lines for row in _pairs(line, pattern)]
        labels = [key(row[0]) for _, row in rows if len(row) == 2]
        coin = set(labels) <= set(COIN) and (pattern is _PAIRS[0] or len(labels) > len(lines))
        unread = 2 * (len(rows) - len(labels)) - any(len(row) == 2 for _, row in rows[-1:])
        most = unread < len(lines) and len(set(labels)) == len(labels)
        if len(labels) > (len(rows) > 1) and (most or (coin and 2 * len(labels) >= len(rows))):
            bare = {" ".join(r[::way]) for _, r in rows if len(r) > 1 for way in (1, -1)}
            plain = {clean(line) for _, line in raw} & bare
            if len(plain) > 1 and 2 * len(plain) >= len(labels):
                return list(aligned((number, line.split(" ")) for number, line in raw))
            return list(rows)
    return []


def _spelt_out(line: str, tallied: bool) -> str:
    """The line with "7H", "yes 12 (60%)" or "red |||" rewritten as a plain label and count."""
    if said := _OUT_OF.fullmatch(line):
        if (rest := int(said[3]) - int(said[1])) < 0:
            raise Refusal(f"{quote(line)} has more {said[2]} than tosses. Mend it.")
        return f"{said[2]} {said[1]}, {'tails' if said[2][0] in 'Hh' else 'heads'} {rest}"
    line = re.sub(rf"(?i)^(?!{_SIDE})\D+ (?=\d+ ?{_SIDE}\D+\d+ ?{_SIDE})", "", line)  # "I got"
    line = re.sub(rf"(?i)\b(\d+)(?={_SIDE})", r"\1 ", line)
    line = re.sub(r"(?<=\d) ?\([\d.,]+ ?%\)", "", line)
    marks = re.fullmatch(r"([^|]+?)[ :,]+(\|[| ]*)", line) if tallied else None
    return f"{marks[1]}: {marks[2].count('|')}" if marks else line


def _pairs(line: str, pattern: re.Pattern[str]) -> list[list[str]]:
    found = [[pair["label"], pair["count"]] for pair in pattern.finditer(line)]
    left = pattern.sub("", line)
    side = left.strip(":= ")  # perhaps one whose count is missing
    if found and {key(side), key(found[-1][0])} <= set(COIN):
        return [*found, [side, ""]]
    return [[line]] if left else found


def is_spaced(lines: list[str]) -> bool:
    """Whether spaces separate cells, as in "Al 6 4", and not the words of a label."""
    split = [words for words in map(str.split, lines) if len(words) > 1]
    valued = [words for words in split if 2 * sum(sort(w) != "word" for w in words) >= len(words)]
    valued = [words for words in valued if [*map(_sort, _grouped(words))].count("word") < 2]
    if len(lines) == 1 or any(len(set(words)) < len(words) > 2 for words in split):
        return len(set(lines)) > 0.8 * len(lines) or bool(valued)
    firsts, lasts = {words[0] for words in split}, {words[-1] for words in split}
    headed = any(len(words) == 2 and any(map(role, words)) for words in split[:2])
    if headed and len(firsts) == len(split) > 4 and 1 < len(lasts) < 0.7 * len(split):
        return True  # names that never recur, beside answers that do
    recur = len(set(lines)) <= 0.8 * len(lines) or len({words[0] for words in valued}) == 1
    if recur and all(sort(words[0]) == "word" for words in valued) and len(valued) != 1:
        return False  # Option 1, Option 2
    return bool(valued) and 2 * len(valued) + 4 >= len(lines)


def aligned(lines: Iterator[Numbered]) -> Iterator[Numbered]:
    """Cells from the words of each line. Titles and notes stay whole, and so does a label."""
    top = [(number, words) for number, words in islice(lines, SAMPLE) if any(words)]
    rows = [_grouped(words) for _, words in top]
    forms = [(len(row), sort(row[0]) == "word", sort(row[-1])) for row in rows]
    votes: Counter[tuple[int, bool, str]] = Counter()
    for form, row in zip(forms, rows, strict=True):
        values = sum({"word": 0, "coin": 2}.get(sort(cell), 3) for cell in row[:SAMPLE])
        votes[form] += values // (3 if form[2] == "word" or (form[1] and form[0] > 3) else 1)
    if 4 * votes.total() <= len(top):  # all words: prose has none of those that recur
        common = {w for w, n in Counter(w for _, ws in top for w in filled(ws)).items() if n > 1}
        for number, words in chain(top, lines):
            prose = common and len(filled(words)) > 2 and common.isdisjoint(words)
            yield number, [" ".join(words)] if prose else filled(words)
        return
    body = [i for i, form in enumerate(forms) if form == max(votes, key=votes.__getitem__)]
    padded = [text for i in body if "  " in (text := " ".join(top[i][1]).rstrip()).strip()]
    edges = {edge for text in padded for edge in _edges(text) if 2 * len(padded) >= len(body)}
    usual = rows[body[len(body) // 2]]
    for i, (number, words) in enumerate(chain(top, lines)):
        row = filled(words)
        if i < 6 or "word" in map(_sort, set(row)):
            row, text = _grouped(words), " ".join(words).rstrip()
            above = i < 6 and i + 1 in body and i not in body[1:]
            if above and (names := _names(text, row, usual)):
                row = names
            elif "word" in map(_sort, set(row)) and _is_prose(text, row, usual, edges):
                row = [text]
        yield number, row


def _grouped(words: Iterable[str]) -> list[str]:
    """Each number or toss is a cell, and so is each run of other words."""
    runs = groupby(filled(words), lambda word: _sort(word) == "word")
    return [cell for wordy, run in runs for cell in ([" ".join(run)] if wordy else run)]


def _edges(line: str) -> set[int]:
    """Where the last cell ends and, negated, where it starts."""
    return {len(line), -line.rfind(" ")}


def _names(text: str, row: list[str], usual: list[str]) -> list[str]:
    """The headings in the line above the body, if it has one for each column."""
    sorts, width = set(map(_sort, usual)), len(usual)
    if sorts == {"coin"} or sort(row[-1]) == sort(usual[-1]) != "word":
        return []
    for names in (re.split("  +", text.strip()), text.split()):
        told = is_header(names) or role(names[-1]) == "count" or "  " in text
        if len(names) == width > 1 and (width > 2 or sorts == {"number"} or told):
            return names
        if len(names) == width - 1 > 1 and (text[0] == " " or is_header(names)):
            return ["", *names]
    return []


def _is_prose(text: str, row: list[str], usual: list[str], edges: set[int]) -> bool:
    """Whether a line with words in it is a title or a note, by how it differs from the body."""
    if _cells.is_total(row[0]) or len(row) > SAMPLE:
        return False
    askew = bool(edges) and "  " not in text.strip() and edges.isdisjoint(_edges(text))
    ragged = len(usual) == 1 or (len(row) != len(usual) and _sort(usual[-1]) != "coin")
    unlike = _sort(row[-1]) == "word" != _sort(usual[-1])
    year = re.fullmatch(r"(19|20)\d\d", row[-1]) and len(usual[-1]) < 4
    long = row[0].count(" ") > 1 and (bool(year) or _sort(usual[0]) != "word")
    wordy = [*map(_sort, row)].count("word") > max(1, [*map(_sort, usual)].count("word"))
    return askew or ragged or unlike or long or wordy
