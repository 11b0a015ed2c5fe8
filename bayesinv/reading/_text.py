"""From text to a sheet of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from bayesinv.reading._limits import LIMIT, SAVE_AS
from bayesinv.reading._sheet import SAMPLE, Question, Sheet, tidy
from bayesinv.reading._words import COIN, NUMBER, TIME, TOSSES, key, resembles_tosses

Numbered = tuple[int, list[str]]

_COUNT = r"(?P<count>-?\d+(?:[,.]\d{3})*)"
_LABEL = r"(?P<label>[^\W\d][^\d,;:=\t\n]*?)"
_NEXT = r"(?: *[,;.\n]\s*| and | +(?=\d)|\s*\Z)"
# As in "heads: 7, tails: 3", "heads 7 tails 3", "1: 8, 2: 12" and "7 heads and 3 tails".
_TYPED_COUNTS = [
    re.compile(rf"{_LABEL}(?: *[:=,] *| +[-x×] +| +){_COUNT}(?:{_NEXT}| +)"),
    re.compile(rf"(?P<label>\d+) *[:=] +{_COUNT}{_NEXT}"),
    re.compile(rf"{_COUNT}(?: +|(?=[HT]\b)){_LABEL}{_NEXT}"),
]
_OUT_OF = re.compile(r"(?i)\s*(\d+) (heads?|tails?) (?:out of|in) (\d+)(?: tosses| flips)?\.?\s*")


def from_text(text: str) -> Sheet:
    text = re.sub("\r\n?|[\x0b\x0c\x85\u2028\u2029]", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
    if odd := re.search("[\x00-\x08\x0e-\x1f\ud800-\udfff]", text):
        line = text.count("\n", 0, odd.start()) + 1
        raise Question(f"This is not plain text: line {line} holds {odd[0]!r}. {SAVE_AS}")
    text = re.sub(r'\A"?sep=.*', "", text).replace("\xa0", " ")
    if re.match(r"\s*(\w+ ?(=|<-) ?)?[\w.]*[(\[{][^])}\n]*,", text[:200]):
        raise Question("This looks like code. Type only the results, or pass the list itself.")
    if said := _OUT_OF.fullmatch(text):
        return Sheet([1], [(said[1], said[3])], headings=(said[2], "tosses"))
    if len(text) < 2000 and (pairs := _typed_counts(text.strip())):
        return Sheet(*tidy(enumerate(pairs, 1)))
    text = re.sub(r"\A([^\d\n,;\t:]++:) (?=.*+\s*+\Z)", "\\1\n", text)  # as in "My tosses: HTH"
    lines = (line[0][:2000] for line in re.finditer(".+", text))
    sample = list(islice(filter(str.strip, lines), SAMPLE))
    marks = {re.sub(r"[^\t;,]", "", line) for line in sample}
    if len(marks) > 1 and all(re.fullmatch(r"(?i)[ht\s;,]*", line) for line in sample):
        # Tosses, typed with whatever came to hand between them.
        return Sheet(*tidy(_split(re.sub(r"[\t;,]", " ", text), "\x1f")))
    if separator := _separator(sample):
        return Sheet(*tidy(_split(text, separator)), decimal_comma=separator == ";")
    return Sheet(*tidy(_split_at_spaces(text, sample)))


def _typed_counts(text: str) -> list[list[str]]:
    """Each label with its count, if the text is nothing else, and no label comes twice."""
    for pattern in _TYPED_COUNTS:
        pairs, at = [], 0
        while pair := pattern.match(text, at):
            pairs.append([pair["label"], pair["count"]])
            at = pair.end()
        labels = {key(label) for label, _ in pairs}
        # With a label to each line, the text is a table like any other.
        is_typed = len(pairs) > text.count("\n") + 1 or (text[:1].isdigit() and labels <= set(COIN))
        if at == len(text) and len(labels) == len(pairs) and is_typed:
            return pairs
    return []


def _separator(sample: list[str]) -> str:
    """The mark that is on the most lines, unless it is only in a title or in a few answers."""
    lines = [re.sub(r'"[^"]*"', "", line) for line in sample]
    grouped = (re.fullmatch(r"([^\d,]+) \d{1,3}(,\d{3})*", line) for line in lines)
    labels = {match[1] for match in grouped if match}
    if len(labels) == len(lines) and "," in "".join(lines):  # as in "heads 1,234"
        return ""
    found = {mark: sum(mark in line for line in lines) for mark in "\t;,|"}
    if len({line.count("|") for line in lines if "|" in line}) > 1:  # tally marks
        found["|"] = 0
    named = sum(bool(re.match(r"[^\t;,|:]+: ", line)) for line in lines)  # as in "Al: H, T, T"
    best = max(found, key=lambda mark: found[mark] + (1.5 if mark in "\t;" and found[mark] else 0))
    if named >= max(found[best], len(lines) - 1, 2):
        return ":"
    is_common = 2 * found[best] > len(lines) or (0 < len(lines) < 4 and best in lines[-1])
    return best if is_common or (found[best] and best == "\t") else ""


def _split(text: str, separator: str) -> Iterator[Numbered]:
    # This takes a quarter of the memory of a StringIO.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line, unpaired = 1, text.count('"') % 2
    limit = csv.field_size_limit(LIMIT)  # a typed sequence is one long cell
    try:
        for row in reader:
            # An unclosed quotation mark would swallow the lines after it without a word.
            if unpaired and reader.line_num > line:
                raise Question(f"The quotation mark on line {line} is not closed. Close it.")
            yield line, row
            line += 1
    finally:
        csv.field_size_limit(limit)


def _split_at_spaces(text: str, sample: list[str]) -> Iterator[Numbered]:
    """Split lines such as "Al 6 4" and "red red blue", but not "Strongly agree" or "Option 1"."""
    rows = [_words(line.strip()) for line in sample]
    width = _table_width(rows)
    repeating = sum(len(set(map(key, row))) < len(row) for row in rows)
    is_list = len(rows) == 1 or (repeating > 0 and 2 * repeating >= len(rows) - 1)
    seen = Counter(key(word) for row in rows for word in row)
    has_begun = False
    for line, cells in _split(text, "\x1f"):
        whole = "".join(cells).strip()
        if " " not in whole or (not width and TOSSES.fullmatch(whole)):
            yield line, cells
            continue
        words = _words(whole)
        record = _record(words)
        has_begun = has_begun or len(record) == width
        if width and record and (has_begun or _is_data(words[0])):
            yield line, record
        elif width and (has_begun or len(words) == width):  # a slip, or the headings
            label = max(len(words) - width + 1, 1)
            yield line, [" ".join(words[:label]), *words[label:]]
        elif is_list and (len(rows) == 1 or 2 * sum(seen[key(w)] > 1 for w in words) >= len(words)):
            yield line, words
        else:
            yield line, cells


def _words(line: str) -> list[str]:
    """The words of a line. Where wider gaps set them apart, "light grey" is one."""
    parts = re.split(" {2,}", line.replace('"', ""))
    is_whole = len(parts) > 1 and not any(map(_is_data, line[:2000].split()[-1:]))
    return parts if is_whole else " ".join(parts).split()


def _table_width(rows: list[list[str]]) -> int:
    """The number of cells in a row, if these lines of words make a table, and otherwise 0."""
    if all(TOSSES.fullmatch(" ".join(row)[:2000]) for row in rows[len(rows) > 1 :]):
        return 0
    records = [cells for row in rows if (cells := _record(row))]
    # "Option 1" and "Option 2" are answers, and no label with two counts.
    are_answers = records[1:] and len({(len(cells), cells[0]) for cells in records}) == 1
    if 2 * len(records) >= len(rows) and not (are_answers and len(records[0]) == 2):
        return Counter(map(len, reversed(records))).most_common(1)[0][0]
    alike = {tuple(row) for row in rows if len(row) == len(rows[-1]) > 1}
    return len(rows[-1]) if len(alike) >= max(len(rows) - 1, 4) else 0


def _is_data(word: str) -> bool:
    return bool(NUMBER.fullmatch(word) or TIME.fullmatch(word)) or resembles_tosses(word)


def _record(words: list[str]) -> list[str]:
    """The cells of a line that ends in numbers or tosses, after a label of any number of words."""
    if len(words) < 2 or not _is_data(words[-1]):
        return []
    first = next(i for i, word in enumerate(words) if _is_data(word))
    return [" ".join(words[:first]).rstrip(":=- "), *words[first:]] if first else words
