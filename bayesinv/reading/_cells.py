"""What one cell holds, such as a label, a number or some tosses, and what a heading says."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import islice

Row = tuple[str, ...]
SAMPLE = 200  # rows, from which a shape is recognised
UNSAVED = "#FORMULA"  # stands for a formula whose value the workbook does not hold
ERROR = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|ERROR!|FORMULA|###+)")
MISSING = {"", "-", "–", "?", "na", "n/a", "nan", "null"}
COIN = {"h": "h", "head": "h", "heads": "h", "t": "t", "tail": "t", "tails": "t"}
SUMMARIES = {"mean", "average", "percent", "percentage", "%", "proportion"}
BETWEEN = re.compile(r"[\s,;|]+")
GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([.,'’ ])(\d\d\d?\2){0,6}\d{3})((?!\2)[.,]\d\d?)?", re.A)

_DECIMAL = re.compile(r"[-+]?(\d{1,30}([.,]\d{0,30})?|[.,]\d{1,30})([eE][-+]?\d\d?)?", re.A)
_WHOLE = re.compile(r"-?\d{1,15}[.,]00?|\d(\.\d{1,18})?[Ee]\+0\d", re.A)
_STAMP = re.compile(r"(\d{1,4}([-/.])\d\d?\2\d{1,4}(?!\2?\d)|\d\d?:\d\d|\d\d? \w{3,9} \d{4}\b).*")
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {ord("−"): ord("-")}
_UNSEEN = re.compile("[\ufeff\u200b\u200e\u200f\u2060]")
NOT_TOSSES = str.maketrans("", "", " ,;|.-/")
_ROLES = {
    "percent": r".*(%|\b(percent\w*|pct|share|proportion|fraction|relative|rel|probability)\b).*"
    r"|prozent|anteil|pourcentage|porcentaje",
    "aside": r"(\w+ )?(remarks?|notes?|comments?)|(cumulative|cum|running|expected)\b.*",
    "stamp": r"(\w+ ){0,2}(timestamp|time|date)( \w+)?|zeitstempel|horodateur|datum",
    "person": r"((your|first|last|full|student|user|what is your) ?)?name|surname|vorname|nom"
    r"|e ?mail( address)?|student( id| number| no)?|pupil|person|participant|respondent|initials",
    "index": r"#|id|no|nr|index|row|trial|(toss|flip|roll|throw|trial) (number|no|#)|unnamed 0",
    "count": r"(\w+ )?(counts?|frequency|frequencies|freq|tally|votes)|n|total|observed|times"
    r"|occurrences|students|people|responses|count of .*"
    r"|(number of|no of|# of|how many) (students|people|times|responses)"
    r"|anzahl|häufigkeit|effectifs?|nombre|frecuencia|aantal",
    "trials": r"(total )?((number|no|#) of |how many )?"
    r"(tosses|flips|throws|trials|spins|rolls|attempts)",
    "repeat": r"(toss|flip|roll|throw|trial|spin) ?(# ?)?\d+",
    "outcome": r"(\w+ )?(outcomes?|results?|answers?|response|face|side|colou?r|category|label"
    r"|value|choice|type|group|coin|die|dice|roll|toss|flip|throw|sum|observations?|data|party)"
    r"|(what|which) .*|.*rolled|ergebnis|seite|résultat|resultado",
}
TOTAL = re.compile(
    r"(?i)(grand |sub.?|class )?totals?( .{0,20})?|sum|summe|gesamt|insgesamt|somme|totaal|σ"
)


def clean(cell: str) -> str:
    """The cell without stray spaces, and with one spelling for each character."""
    if not cell.isascii():
        cell = _UNSEEN.sub("", unicodedata.normalize("NFC", cell)).translate(_PLAIN)
    return " ".join(cell.split())


def key(cell: str) -> str:
    """What spellings of one label have in common: Heads and "heads.", or 3 and 3.0."""
    if _WHOLE.fullmatch(cell) and (value := Decimal(cell.replace(",", "."))) % 1 == 0:
        return str(int(value))
    return (cell.rstrip(".!") or cell).casefold().replace("’", "'")


def is_number(cell: str) -> bool:
    return bool(_DECIMAL.fullmatch(cell) or GROUPED.fullmatch(cell))


def integer(cell: str) -> int | None:
    """The value of a plain whole number, such as 3 or 3.0."""
    plain = key(cell) if cell[-1:] in "0123456789." else ""
    return int(plain) if re.fullmatch(r"-?[0-9]{1,18}", plain) else None


def sort(cell: str) -> str:
    """What it mostly holds: "number", "percent", "stamp", "person", "coin", or else "word"."""
    cell = cell[:200]
    if is_number(cell) or ERROR.fullmatch(cell):
        return "number"
    if cell.endswith("%") and is_number(cell[:-1].rstrip()):
        return "percent"
    if _STAMP.fullmatch(cell):
        return "stamp"
    if "@" in cell[1:-3] and " " not in cell:
        return "person"
    words, typed = filled(BETWEEN.split(cell)), cell.translate(NOT_TOSSES).upper()
    if 2 * sum(map(is_number, words)) > len(words) and "/" not in words:
        return "number"
    named = 2 * sum(key(word) in COIN for word in words) > len(words)
    return "coin" if named or 4 * sum(map(typed.count, "HT")) >= 3 * len(typed) > 0 else "word"


def commonest(cells: Iterable[str]) -> str:
    """The sort of most of these cells."""
    sorts = Counter(map(sort, cells))
    return max(sorts, key=lambda name: (sorts[name], name != "word"), default="")


def counts_up(cells: Sequence[str]) -> bool:
    """Whether they run 1, 2, 3, as both an index and the faces of a die do."""
    values = [integer(cell) for cell in cells]
    if len(values) < 3 or values[0] is None or (values[0] > 2 and len(values) < 5):
        return False
    return values == list(range(values[0], values[0] + len(values)))


def words(cell: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|[%#]", cell[:120].casefold()))


def role(heading: str) -> str:
    """One of the roles above, or "" for a heading that tells nothing."""
    plain = words(heading)
    return next((name for name, pattern in _ROLES.items() if re.fullmatch(pattern, plain)), "")


def is_header(cells: Sequence[str]) -> bool:
    """Whether these can only be headings, as "Name, Heads, Tails" can."""
    known = all(role(c) or words(c) in ("heads", "tails") or c.endswith("?") for c in cells)
    known = known and not any(sort(cell) == "percent" for cell in cells)
    numbered = [*map(role, cells[:2])] == ["repeat", ""]  # "Toss 1, heads" is the first toss
    return len(set(cells)) == len(cells) > 1 and known and any(map(role, cells)) and not numbered


def is_total(cell: str) -> bool:
    return bool(TOTAL.fullmatch(words(cell)))


def filled(row: Iterable[str]) -> list[str]:
    return list(filter(None, row))


def varied(cells: Iterator[str]) -> Iterator[str]:
    """The cells with most repeats dropped, at no great cost in memory."""
    while batch := set(islice(cells, 50_000)):
        yield from batch


def quote(cell: str) -> str:
    return repr(cell if len(cell) <= 60 else cell[:57] + "…")


def some(items: Iterable[object], most: int = 8) -> str:
    """A list for a message, cut short if it is long."""
    first = [str(item) for item in islice(items, most + 1)]
    return ", ".join(first[:most] + ["…"] * (len(first) > most))
