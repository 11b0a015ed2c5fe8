"""From text to rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from bayesinv.reading._cells import SAMPLE, clean, filled, quote, sort
from bayesinv.reading._sheet import Numbered, Refusal, Sheet
from bayesinv.reading._source import LIMIT, SAVE_AS
from bayesinv.reading._typed import spaced, typed_pairs

_PRINTED = re.compile(
    r"\s*+(?:(?:array|Counter)\()?[\[{]([^][{}]*+)[]}](?:(?:, dtype=[^)]*+)?\))?\s*"
)
_DRESSING = re.compile(r"(?m)^((```\w*|\"?sep=.{1,50}|[|: ]*+-{3}[-|: ]*+)$| *+\[\d+\] (?=.))")
_NAMED = re.compile(r"(?i)[^,;\t:]+:(?! *1\W+2\W+3\W+4)([,; ]+([0-6HT]|heads|tails)){4,}\s*")
_CODE = re.compile(r"(?s)\s*+(?:[\w.]++ ?(?:=|<-) ?)?[\w.]*+[(\[{][^])},\n]*+,.*[])}]\s*")


def from_text(text: str) -> Sheet:
    sheet, text = Sheet(separator=" "), _unwrapped(text)
    if comments := re.match(r"\s*+(#(?!.*  )[ #][^,;\t\n]*\n)++", text):
        sheet.notes.append(f"Left out the comment at the top: {quote(clean(comments[0]))}.")
        text = "\n" * comments[0].count("\n") + text[comments.end() :]
    if pairs := typed_pairs(text):
        return sheet.fill(pairs)
    if lead := re.fullmatch(r"\s*+([^\d:,;\t\n]++): ([^:\n]++)\s*", text):
        sheet.notes.append(f"Left out as a heading: {quote(lead[1])}.")
        text = text[: lead.start(1)] + lead[2]
    sample = [line[0][:2000] for line in islice(re.finditer(r"\S.*|\t.*", text), SAMPLE)]
    sheet.separator = _separator(sample)
    if sheet.separator == " ":
        sheet.fill(spaced(enumerate(_lines(text.replace('"', " ")), 1)))
    else:
        sheet.fill(_split(text, sheet.separator))
    if len(sheet.rows) == 1 and len(row := filled(sheet.rows[0])) % 2 == 0 < len(row) < SAMPLE:
        pairs = [(sheet.lines[0], row[i : i + 2]) for i in range(0, len(row), 2)]
        if all(sort(a) != "number" == sort(b) for _, (a, b) in pairs):  # heads,7,tails,3
            return Sheet(sheet.separator, notes=sheet.notes).fill(pairs)
    return sheet


def _unwrapped(text: str) -> str:
    """Plain lines, without code fences, rules, or what Excel, R and Python print around."""
    text = re.sub("\r\n?|[\x0b\x0c\x85\u2028\u2029]", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
    if odd := re.search("[\x00-\x08\x0e-\x1f\ud800-\udfff]", text):
        line = text.count("\n", 0, odd.start()) + 1
        raise Refusal(f"This is not plain text: line {line} holds {odd[0]!r}. {SAVE_AS}")
    if any(mark in text for mark in ("```", "---", "] ", "sep=")):
        text = _DRESSING.sub("", text)
    printed = _PRINTED.fullmatch(text)
    if " .." in text and re.search(r" \.\.\.\W" if printed else r"(?m)^[ .]*\.\.[ .]*$", text):
        raise Refusal("Dots stand for values that were not printed. Pass the data themselves.")
    if printed:
        return "\n" * text.count("\n", 0, printed.start(1)) + re.sub("['\"]", "", printed[1])
    if _CODE.fullmatch(text):
        raise Refusal("This looks like code. Type only the results, or pass the list itself.")
    return text.replace("\xa0", " ")


def _separator(sample: list[str]) -> str:
    """What separates the cells: a mark, or " " for spaces, or "" if nothing does."""
    lines = [re.sub(r'"[^"]*"', "_", line) for line in sample if line.strip()]
    named = [line for line in lines if ":" in line]
    if len(named) > 1 and all(map(_NAMED.fullmatch, named)):
        return ":"  # as in "Al: H, T, T, H"
    best = max("\t;,|", key=lambda mark: sum(mark in line for line in lines) + (mark in "\t;") / 2)
    if _separates(best, lines):
        return best
    return " " if any(" " in line.strip() for line in lines) else ""


def _separates(mark: str, lines: list[str]) -> bool:
    """Whether the mark is between cells, and not just in a title above aligned columns."""
    marked = "".join("x" if mark in line else " " for line in lines)
    block = marked.count("x") > 1 and " " not in marked.strip()
    listed = len(lines) < 6 and any(line.count(mark) > 3 for line in lines)
    if block or listed or 2 * marked.count("x") > len(lines) or marked[1:] == "x":
        return True
    return mark in "\t;" and "x" in marked and not any("  " in line.strip() for line in lines)


def _lines(text: str) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")  # a quarter of StringIO's memory


def _split(text: str, separator: str) -> Iterator[Numbered]:
    reader = csv.reader(_lines(text), delimiter=separator or "\x1f", skipinitialspace=True)
    line, unpaired = 1, text.count('"') % 2
    limit = csv.field_size_limit(LIMIT)  # a typed sequence is one long cell
    try:
        if '"' not in text:  # each row is then one line
            yield from enumerate(reader, 1)
        for row in reader:
            # An unclosed quotation mark would swallow the lines after it without a word.
            if unpaired and reader.line_num > line:
                raise Refusal(f"The quotation mark on line {line} is not closed. Close it.")
            yield line, row
            line = reader.line_num + 1
    finally:
        csv.field_size_limit(limit)
