"""Rows from lines that have no separator but spaces and punctuation."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, groupby, islice, pairwise, takewhile, zip_longest

from bayesinv.reading._cells import COIN, SAMPLE, clean, is_header, is_total, key, quote, role, sort
from bayesinv.reading._sheet import Numbered, Refusal

_NUMBER = r"(?P<count>-?\d+(?:[.,]\d+)*%?)"
_LABEL = r"(?P<label>[^\W\d_][^\d,;:=\t\"|]*?)"
_SIDE = r"(?:h|heads?|t|tails?)\b"
_PAIRS = (
    re.compile(rf"{_LABEL} ?(?:[:=×]| [-x] | ) ?{_NUMBER}(?:[,;.]? |[,;.]?$)"),
    re.compile(rf"(?P<label>\d+) ?[:=] ?{_NUMBER}(?:[,;] |$)"),
    re.compile(rf"{_NUMBER} {_LABEL}(?:[,;] ?| and | (?=\d)|\.?$)"),
)
_OUT_OF = re.compile(r"(?i)(\d{1,15}) (heads?|tails?) (?:out of|of|in) (\d{1,15})( [a-z]+)?\.?")
_GAP = re.compile(rf"(?i)  +|: +| [-–] (?=\d|{_SIDE})")


def typed_pairs(text: str) -> list[Numbered]:
    """The rows of "heads: 7, tails: 3" or of "7 heads, 3 tails", if that is what this is."""
    if len(text) > 20_000 or "\t" in text or re.search(r"(?m)^.{500}", text):
        return []
    raw = [(number, line) for number, line in enumerate(text.split("\n"), 1) if clean(line)]
    lines = [(number, _spelt_out(clean(line), "||" in text)) for number, line in raw]
    for pattern in _PAIRS:
        rows = [(number, row) for number, line in lines for row in _pairs(line, pattern)]
        pairs = [row for _, row in rows if len(row) == 2]
        labels = {key(label) for label, _ in pairs}
        tossed = labels <= set(COIN) and (pattern is _PAIRS[0] or len(pairs) > len(lines))
        unread = [sort(row[0]) for _, row in rows if len(row) == 1]
        most = len(pairs) > len(unread) or (tossed and len(pairs) == len(unread) > 1)
        if most and set(unread) <= {"word"} and (tossed or len(labels) == len(pairs)):
            bare = {" ".join(pair[::way]) for pair in pairs for way in (1, -1)}
            is_table = 2 * sum(clean(line) in bare for _, line in raw) >= max(3, len(pairs))
            return list(spaced(iter(raw))) if is_table else [*rows]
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
    """The labels and counts that make up the line, or else the line whole."""
    found = [[pair["label"], pair["count"]] for pair in pattern.finditer(line)]
    left = pattern.sub("", line).strip(":= ")
    if found and {key(left), key(found[-1][0])} <= set(COIN):  # a side without its count
        return [*found, [left, ""]]
    return [[line]] if left else found


def spaced(lines: Iterator[tuple[int, str]]) -> Iterator[Numbered]:
    """Split lines at their spaces, as far as the commonest form of line calls for it."""
    top = [*islice(((number, line) for number, line in lines if line.strip()), SAMPLE)]
    split = _splitter([line[:2000] for _, line in top if line[:2000].strip()] or ["-"])
    return ((number, split(line)) for number, line in chain(top, lines))


def _splitter(lines: list[str]) -> Callable[[str], list[str]]:
    seen = Counter(word for line in lines for word in line.split())
    body = _body(lines, seen)
    form, words = _form(body[0]), [line.split() for line in body]
    tosses = form in (("coin",), ("word", "coin"))
    loose = not (tosses or "number" in form or _GAP.search(body[0].strip()))
    if loose and (len(lines) == 1 or 3 * sum(len(set(w)) < len(w) for w in words) >= len(body)):
        fresh = [line for line in lines if all(seen[word] == 1 for word in line.split())]
        prose = {*takewhile(fresh.__contains__, lines), *filter(re.compile(r"\d").search, fresh)}
        return lambda line: [line] if line in prose and lines[1:] else line.split()  # red blue red
    answers = {line[-1] for line in words if line[1:]}
    if loose and len(set(body)) == len(body) > 4 and 1 < len(answers) < 0.7 * len(body):
        return lambda line: [line] if ": " in line else line.strip().rsplit(" ", 1)  # Al red
    table = _Table(lines, body)
    return table.split if len(form) - bool(table.stem) > 1 else lambda line: [line]


def _cells(line: str) -> list[str]:
    """Each number is a cell, and so is each run of words, of tosses, or of a date and a time."""
    pieces = (groupby(piece.split(), sort) for piece in _GAP.split(line))
    runs = ((held, [*run]) for piece in pieces for held, run in piece)
    cells = (run if held in ("number", "percent") else [" ".join(run)] for held, run in runs)
    return [*chain.from_iterable(cells)] or [line]


def _form(line: str) -> tuple[str, ...]:
    return tuple(map(sort, _cells(line)))


def _body(lines: list[str], seen: Counter[str]) -> list[str]:
    """The lines of the commonest form. Words that never recur, as in a title, count for little."""
    votes = Counter[tuple[str, ...]]()
    for line in reversed(lines):  # of equals, the lower
        telling = [seen[word] > 1 or sort(word) != "word" for word in line.split()]
        votes[_form(line)] += 1 + 10 * sum(telling) // len(telling)
    ((usual, _),) = votes.most_common(1)
    return [line for line in lines if _form(line) == usual]


class _Table:
    """A table with spaces between its columns, which may or may not line up."""

    def __init__(self, lines: list[str], body: list[str]) -> None:
        self.sample, self.form = set(lines), _form(body[0])
        self.colons = all(": " in line for line in body)
        padded = [line for line in body if "  " in line.strip()]
        self.edges = {e for line in padded for e in _edges(line) if 2 * len(padded) >= len(body)}
        overlay = "".join(map(max, zip_longest(*body, fillvalue=" ")))
        self.spans = [column.span() for column in re.finditer(r"\S+( \S+)*", overlay)]
        self.above = {a for a, b in pairwise(lines[:7]) if b in body and a not in body[1:]}
        first, *others = {_cells(line)[0] for line in body}
        numbered = self.form[:2] == ("word", "number") and len(body) > 1 and not others
        self.stem = first if numbered else None  # "Option" in "Option 1", "Option 2"
        self.ends = {line.split()[-1] for line in body if not numbered}

    def split(self, line: str) -> list[str]:
        words = line.split()  # which is quick, and enough for a line just like those of the body
        usual = len(words) == len(self.form) and words[-1] in self.ends and ": " not in line
        if len(line) > 2000 or (usual and line not in self.sample):
            return words
        row = self._headings(line) if line in self.above else []
        if not row and self._is_prose(line, row := _cells(line)):
            return [line]
        if self.edges and len(row) - (role(row[-1]) == "aside") < len(self.spans):
            for i, (start, end) in enumerate(self.spans):
                if line[start:end].isspace() and line[end:].strip():
                    row.insert(i, "")
        return [" ".join(row[:2]), *row[2:]] if row[:1] == [self.stem] else row

    def _headings(self, line: str) -> list[str]:
        """The headings in the line above the body, if it has them."""
        pieces, words, width = re.split("  +", line.strip()), line.split(), len(self.form)
        if ": " in line or sort((pieces[1:] or words)[-1]) == self.form[-1] != "word":
            return []
        told = is_header(words) or role(words[-1]) == "count" or set(self.form) == {"number"}
        if len(pieces) < len(words) == width and (told or width > 2):
            return words
        if len(words) == width - 1 and is_header(words) and line[0] != " ":
            return ["", *words]
        return pieces if len(pieces) > 1 else []

    def _is_prose(self, line: str, row: list[str]) -> bool:
        """Whether a line with words in it is a title or a note, by how it differs from the body."""
        form = tuple(map(sort, row))
        if "word" not in form or "  " in line.strip() or is_total(row[0]) or is_total(row[-1]):
            return False
        askew = bool(self.edges) and self.edges.isdisjoint(_edges(line))
        caption = ": " in line and not self.colons and form[-1] != "number"
        long = sum(sort(word) == "word" for word in line.split()) > 2
        odd = form != self.form or bool(re.fullmatch(r"(19|20)\d\d", row[-1]))
        unlike = len(form) != len(self.form) or form[::-1] == self.form != form
        return askew or caption or unlike or (long and odd)


def _edges(line: str) -> set[int]:
    """Where the last cell ends and, negated, where it starts."""
    return {len(line.rstrip()), -line.rstrip().rfind(" ")}
