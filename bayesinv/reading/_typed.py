"""Rows from lines that have no separator but spaces and punctuation."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, groupby, islice, pairwise, takewhile, zip_longest

from bayesinv.reading._cells import (
    BETWEEN,
    COIN,
    SAMPLE,
    clean,
    counts_up,
    is_header,
    is_total,
    key,
    quote,
    role,
    sort,
)
from bayesinv.reading._sheet import Numbered, Refusal

Splitter = Callable[[str], list[str]]
_NUMBER = r"(?P<count>-?\d+(?:[.,]\d+)*%?)"
_LABEL = r"(?P<label>[^\W\d_][^\d,;:=\t\"|]*?)"
_SIDE = r"(?:h|heads?|t|tails?)\b"
_PAIRS = (
    re.compile(rf"{_LABEL} ?(?:[:=×]| [-x] | ) ?{_NUMBER}(?:[,;.]? |[,;.]?$)"),
    re.compile(rf"(?P<label>\d+) ?[:=] ?{_NUMBER}(?:[,;] |$)"),
    re.compile(rf"{_NUMBER} {_LABEL}(?:[,;] ?| and | (?=\d)|\.?$)"),
)
_OUT_OF = re.compile(r"(?i)(\d{1,15}) (heads?|tails?) (?:out of|of|in) (\d{1,15})( [a-z]+)?\.?")
_DIGIT = re.compile(r"\d")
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
        if _are_counts(pairs, [row[0] for _, row in rows if len(row) == 1], len(lines)):
            return list(spaced(iter(raw))) if _is_table(pairs, raw) else [*rows]
    return []


def _are_counts(pairs: list[list[str]], others: list[str], lines: int) -> bool:
    """Labels recur in a numbered list, as in "1 H, 2 H", but sides may in "Al: 6H 4T"."""
    labels = {key(label) for label, _ in pairs}
    distinct = len(labels) == len(pairs) or (labels <= set(COIN) and len(pairs) > lines)
    return distinct and len(pairs) > len(others) and all(map(_may_be_note, others))


def _is_table(pairs: list[list[str]], lines: list[tuple[int, str]]) -> bool:
    """Whether most pairs stand bare on a line of their own, and so may have headings."""
    bare = {" ".join(pair[::way]) for pair in pairs for way in (1, -1)}
    return 2 * sum(clean(line) in bare for _, line in lines) >= max(3, len(pairs))


def _may_be_note(line: str) -> bool:
    """Whether it is made of words that seldom recur, unlike a sequence."""
    words = BETWEEN.split(line)
    return sort(line) == "word" and 2 * len(set(words)) > len(words)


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
    split = _splitter([line[:2000].rstrip() for _, line in top if line[:2000].strip()] or ["-"])
    return ((number, split(line.rstrip())) for number, line in chain(top, lines) if line.strip())


def _splitter(lines: list[str]) -> Splitter:
    seen = Counter(word for line in lines for word in line.split())
    body = _body(lines, seen)
    form = _form(body[0])
    plain = set(form) == {"word"} and not _GAP.search(body[0].strip())
    fresh = [line for line in lines if all(seen[word] == 1 for word in line.split())]
    if plain and (split := _between_words(lines, body, fresh) or _after_names(lines, body, fresh)):
        return split
    table = _Table(lines, body)
    if len(form) - bool(table.stem) == 1 or (len(lines) == 1 and form == ("coin", "word")):
        return lambda line: [line]
    return _pieces if table.holds_sequences(body) else table.split


def _between_words(lines: list[str], body: list[str], fresh: list[str]) -> Splitter | None:
    """For "red blue red", where words recur within a line. Those of a `fresh` line never do."""
    repeating = sum(len(set(words)) < len(words) for words in map(str.split, body))
    if lines[1:] and 3 * repeating < len(body):
        return None
    prose = {*takewhile(fresh.__contains__, lines), *filter(_DIGIT.search, fresh)}
    return lambda line: [line] if line in prose and lines[1:] else line.split()


def _after_names(lines: list[str], body: list[str], fresh: list[str]) -> Splitter | None:
    """For "Al red", where the lines all differ but their last words recur."""
    answers = {words[-1] for words in map(str.split, body) if len(words) > 1}
    if not (len(set(body)) == len(body) > 4 and 1 < len(answers) < 0.7 * len(body)):
        return None
    prose = {line for line in lines if ": " in line}
    prose |= {line for line in lines[-1:] if line in fresh and line.split()[2:]}
    return lambda line: [line] if line in prose else line.strip().rsplit(" ", 1)


def _pieces(line: str) -> list[str]:
    return re.split("  +", line.strip())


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
        self.above = {a for a, b in pairwise(lines[:7]) if b in body and a not in body[1:]}
        top = lines[: lines.index(body[0])]
        top = top if role(body[0].split()[0]) else top[:-1]  # all above the headings
        self.titles = set(filter(_is_title, top))
        self.colons = all(": " in line for line in body)
        first, *others = {_cells(line)[0] for line in body}
        numbered = self.form[:2] == ("word", "number") and len(body) > 1 and not others
        self.stem = first if numbered else None  # "Option" in "Option 1", "Option 2"
        self.ends = {line.split()[-1] for line in body if not numbered}
        self.aligned = 2 * sum("  " in line.strip() for line in body) >= len(body)
        self.edges = {edge for line in body if "  " in line.strip() for edge in _edges(line)}
        overlay = "".join(map(max, zip_longest(*body, fillvalue=" ")))
        self.spans = [column.span() for column in re.finditer(r"\S+( \S+)*", overlay)]
        heads = lines[: lines.index(body[0]) + counts_up(body[0].split()[1:])]  # or faces
        #: Whether the usual row has a cell for each heading, however ragged its columns are.
        self.full = max(map(self._size, heads), default=0) == len(self.form)

    def _size(self, line: str) -> int:
        """How many columns the line would head, an empty corner included."""
        cells = line.split() if is_header(line.split()) else _pieces(line)
        return len(cells) + line[slice(*self.spans[0])].isspace()

    def holds_sequences(self, body: list[str]) -> bool:
        """Whether there are fewer headings than numbers, and one for each run of them."""
        sizes = {len(_pieces(line)) for line in body}
        heads = [line for line in self.above if len(line.split()) < len(self.form) - 1]
        return sizes != {1} and any({len(_pieces(line))} == sizes for line in heads)

    def split(self, line: str) -> list[str]:
        words = line.split()  # which is quick, and enough for a line just like those of the body
        usual = len(words) == len(self.form) and words[-1] in self.ends and ": " not in line
        if len(line) > 2000 or (usual and line not in self.sample):
            return words
        if line in self.titles:
            return [line]
        row = self._headings(line) if line in self.above else []
        if not row and self._is_prose(line, row := _cells(line)):
            return [line]
        for i in self._blanks(line, row) if self.aligned else []:
            row.insert(i, "")
        return [" ".join(row[:2]), *row[2:]] if row[:1] == [self.stem] else row

    def _blanks(self, line: str, row: list[str]) -> list[int]:
        """The columns that a short row leaves empty."""
        width = len(self.form if self.full else self.spans)
        short = width - len(row) + (role(row[-1]) == "aside")
        spans = enumerate(self.spans if short > 0 else [])
        blank = [i for i, (start, end) in spans if line[start:end].isspace() and line[end:].strip()]
        return blank[:short] if self.full else blank

    def _headings(self, line: str) -> list[str]:
        """The headings in the line above the body, if it has them."""
        pieces, words, width = _pieces(line), line.split(), len(self.form)
        if ": " in line or sort((pieces[1:] or words)[-1]) == self.form[-1] != "word":
            return []
        told = is_header(words) or role(words[-1]) == "count" or set(self.form) == {"number"}
        full = width > 2 and (len(pieces) == 1 or len(line.rstrip()) > self.spans[-1][0])
        if len(pieces) < len(words) == width and (told or full or role(words[0]) == "person"):
            return words
        return pieces if len(pieces) > 1 else []

    def _is_prose(self, line: str, row: list[str]) -> bool:
        """Whether a line with words in it is a title or a note, by how it differs from the body."""
        form = tuple(map(sort, row))
        if "word" not in form or "  " in line.strip() or is_total(row[0]) or is_total(row[-1]):
            return False
        askew = self.aligned and self.edges.isdisjoint(_edges(line))
        caption = ": " in line and not self.colons
        # Beside counts, "that" is a word, and not three tosses and a typo.
        wordy = ("word", "coin") if self.form[-1] == "number" != form[-1] else ("word",)
        long = sum(sort(word) in wordy and key(word) not in COIN for word in line.split()) > 2
        return askew or caption or len(form) != len(self.form) or (long and form != self.form)


def _is_title(line: str) -> bool:
    """Whether a word follows a number, as in "Lab 2 results" and in no row of a table."""
    plain = "  " not in line and not is_total(line.split()[-1])
    return plain and ("number", "word") in pairwise(_form(line))


def _edges(line: str) -> set[int]:
    """Where the last cell ends and, negated, where it starts."""
    return {len(line.rstrip()), -line.rstrip().rfind(" ")}
