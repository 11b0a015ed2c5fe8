"""From text to rows of cells, each with the number of its line."""

import csv
import io
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

from bayesinv.reading._cells import COIN, clean, family, key, quote, some
from bayesinv.reading._source import SAVE_AS

Row = tuple[str, ...]
SAMPLE = 200  # rows, from which a layout is recognised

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
_PRINTED = re.compile(
    r"\s*+(?:(?:array|Counter)\()?[\[{]([^][{}]*+)[]}](?:(?:, dtype=[^)]*+)?\))?\s*"
)


@dataclass
class Sheet:
    """The rows that hold something, and what has been noted while reading them."""

    notes: list[str]
    separator: str = ""
    unit: str = "line"
    rows: list[Row] = field(default_factory=list)
    lines: "array[int]" = field(default_factory=lambda: array("i"))

    def fill(self, numbered: Iterable[tuple[int, Sequence[str]]]) -> "Sheet":
        # Equal rows share one tuple, or a long column would take a hundred times its size.
        cell = lru_cache(4096)(clean)
        tidy = lru_cache(4096)(lambda raw: tuple(map(cell, raw)))
        for line, raw in numbered:
            if any(row := tidy(tuple(raw))):
                self.rows.append(row)
                self.lines.append(line)
        return self

    def place(self, index: int) -> str:
        return f"{self.unit} {self.lines[index]}"

    def after_gap(self, index: int) -> bool:
        return 0 < index < len(self.rows) and self.lines[index] > self.lines[index - 1] + 1

    def leave_out(self, indices: Iterable[int], why: str) -> None:
        """Drop these rows, and say so."""
        if gone := sorted(indices):
            shown = (f"{self.place(i)} ({quote(' '.join(filled(self.rows[i])))})" for i in gone)
            many = f" ({len(gone):,} in all)" * (len(gone) > 3)
            self.notes.append(f"Left out {why}: {some(shown, 3)}{many}.")
            spans = list(zip([-1, *gone], [*gone, len(self.rows)], strict=True))
            rows, lines, self.rows, self.lines = self.rows, self.lines, [], array("i")
            for before, end in spans:
                self.rows += rows[before + 1 : end]
                self.lines += lines[before + 1 : end]


def filled(row: Sequence[str]) -> list[str]:
    return [cell for cell in row if cell]


def from_text(text: str, notes: list[str]) -> Sheet:
    text = re.sub("\r\n?|[\x0b\x0c\x85\u2028\u2029]", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
    if odd := re.search("[\x00-\x08\x0e-\x1f\ud800-\udfff]", text):
        line = text.count("\n", 0, odd.start()) + 1
        raise ValueError(f"This is not plain text: line {line} holds {odd[0]!r}. {SAVE_AS}")
    # A code fence, the rule of a Markdown table, and what R or Python print around values.
    text = re.sub(r"(?m)^((```\w*|[|: ]*+-{3}[-|: ]*+)$| *+\[\d+\] (?=.))", "", text)
    if printed := _PRINTED.fullmatch(text):
        text = "\n" * text.count("\n", 0, printed.start(1)) + re.sub("['\"]", "", printed[1])
    hint = re.match(r'"?sep=(.)"?[,; \t]*\n', text, re.I)
    text = text[hint.end() - 1 :] if hint else text
    if comments := re.match(r"\s*+(#[ #][^,;\t\n]*\n)++", text):
        notes.append(f"Left out the comment at the top: {quote(clean(comments[0]))}.")
        text = "\n" * comments[0].count("\n") + text[comments.end() :]
    sample = [found[0][:2000] for found in islice(re.finditer(r".*", text.strip()), 2 * SAMPLE)]
    sample = [line for line in sample if line.strip()]
    if not hint and len(text) < 20_000 and (pairs := _typed_pairs(text)):
        return Sheet(notes).fill(pairs)
    if len(sample) == 1 and (lead := re.fullmatch(r"\s*+([^\d:,;\t]++): ([^:]++)", text)):
        notes.append(f"Left out as a heading: {quote(lead[1])}.")
        return from_text(text[: lead.start(1)] + lead[2], notes)
    separator = hint[1] if hint and hint[1] != '"' else _separator(sample)
    sheet = Sheet(notes, separator).fill(_split(text, separator))
    if len(sheet.rows) == 1 and len(row := filled(sheet.rows[0])) % 2 == 0 < len(row) < SAMPLE:
        pairs = [(sheet.lines[0], row[i : i + 2]) for i in range(0, len(row), 2)]
        if all(family(a) != "number" == family(b) for _, (a, b) in pairs):  # heads,7,tails,3
            return Sheet(notes, separator).fill(pairs)
    return sheet


def _typed_pairs(text: str) -> list[tuple[int, list[str]]]:
    """The rows of "heads: 7, tails: 3" or of "7 heads, 3 tails", if that is what this is."""
    lines = [(number, clean(line)) for number, line in enumerate(text.split("\n"), 1)]
    lines = [(number, line) for number, line in lines if line]
    if "\t" in text or any(len(line) > 500 for _, line in lines):
        return []
    if len(lines) == 1 and (said := _OUT_OF.fullmatch(lines[0][1])):
        other, rest = "tails" if said[2][0] in "Hh" else "heads", int(said[3]) - int(said[1])
        if rest < 0:
            raise ValueError(f"{quote(said[0])} has more {said[2]} than tosses. Mend it.")
        return [(lines[0][0], [said[2], said[1]]), (lines[0][0], [other, str(rest)])]
    lines = [(number, _spelt_out(line, "||" in text)) for number, line in lines]
    for pattern in _PAIRS:
        rows: list[tuple[int, list[str]]] = []
        for number, line in lines:
            found = [(number, [pair["label"], pair["count"]]) for pair in pattern.finditer(line)]
            left = pattern.sub("", line)
            side = left.strip(":= ")  # perhaps one whose count is missing
            if found and {key(side), key(found[-1][1][0])} <= set(COIN):
                found, left = [*found, (number, [side, ""])], ""
            rows += [(number, [line])] if left else found
        labels = [key(row[0]) for _, row in rows if len(row) == 2]
        coin = set(labels) <= set(COIN) and (pattern is _PAIRS[0] or len(labels) > len(lines))
        enough = 2 * len(labels) >= len(rows) and len(labels) > (len(rows) > 1)
        if enough and (coin or len(set(labels)) == len(labels)):
            return rows
    return []


def _spelt_out(line: str, tallied: bool) -> str:
    """The line with "7H", "yes 12 (60%)" or "red |||" rewritten as a plain label and count."""
    line = re.sub(rf"(?i)^(?!{_SIDE})\D+ (?=\d+ ?{_SIDE}\D+\d+ ?{_SIDE})", "", line)  # "I got"
    line = re.sub(rf"(?i)\b(\d+)(?={_SIDE})", r"\1 ", line)
    line = re.sub(r"(?<=\d) ?\([\d.,]+ ?%\)", "", line)
    marks = re.fullmatch(r"([^|]+?)[ :,]+(\|[| ]*)", line) if tallied else None
    return f"{marks[1]}: {marks[2].count('|')}" if marks else line


def _separator(sample: list[str]) -> str:
    """What separates the cells of a line: " " for any spaces, and "" if it has just one."""
    unquoted = [re.sub(r'"[^"]*"', "_", line) for line in sample]
    scores = {mark: sum(mark in line for line in unquoted) for mark in ("\t", ";", ",", "|", ": ")}
    best = max(scores, key=scores.__getitem__)
    titled = len(sample) == 2 or any(best not in line for line in unquoted[:1])
    if scores[best] and 2 * scores[best] + titled > len(sample):
        return best[0]
    if scores[best] or len(set(sample)) <= 0.8 * len(sample):  # lines that recur are labels
        return ""
    spaced = sum(
        len(set(words)) < len(words) or 2 * sum(family(w) != "word" for w in words) >= len(words)
        for words in map(str.split, unquoted)
        if len(words) > 1
    )
    return " " if 2 * spaced >= len(sample) or len(sample) == 1 else ""


def _split(text: str, separator: str) -> Iterator[tuple[int, Sequence[str]]]:
    lines = io.StringIO(text)
    if '"' not in text:
        for number, line in enumerate(lines, 1):
            yield number, line.split(separator.strip(" ") or None) if separator else [line]
        return
    reader = csv.reader(lines, delimiter=separator or "\x1f", skipinitialspace=True)
    number, unpaired = 1, text.count('"') % 2
    try:
        for row in reader:
            # An unclosed quotation mark would swallow the lines after it without a word.
            if unpaired and reader.line_num > number:
                raise csv.Error
            yield number, row
            number = reader.line_num + 1
    except csv.Error:
        raise ValueError(
            f"The quotation mark on line {number} is not closed. Close it or remove it."
        ) from None
