"""What one cell holds: a label, a number, a date, some tosses."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from itertools import islice

#: Stands for a formula whose value the workbook does not hold.
UNSAVED = "#FORMULA"
ERROR = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|ERROR!|FORMULA|###+)")
MISSING = {"", "-", "–", "?", "na", "n/a", "nan", "null"}
COIN = {"h": "h", "head": "h", "heads": "h", "t": "t", "tail": "t", "tails": "t"}
STAMP = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b.*|\d\d?:\d\d.*|\d\d? \w{3,9} \d{4}\b.*")
BETWEEN = re.compile(r"[\s,;|]+")

_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width forms
_PLAIN |= {ord("−"): ord("-")}
_UNSEEN = re.compile("[\ufeff\u200b\u200e\u200f\u2060]")
_DECIMAL = re.compile(r"[-+]?(\d{1,30}([.,]\d{0,30})?|[.,]\d{1,30})([eE][-+]?\d\d?)?", re.A)
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([.,'’ ])(\d\d\d?\2){0,6}\d{3})((?!\2)[.,]\d\d?)?", re.A)
_NOT_TOSSES = str.maketrans("", "", " ,;|.-/")


def clean(cell: str) -> str:
    """The cell without stray spaces, and with one spelling for each character."""
    if not cell.isascii():
        cell = _UNSEEN.sub("", unicodedata.normalize("NFC", cell)).translate(_PLAIN)
    return " ".join(cell.split())


def key(cell: str) -> str:
    """What spellings of one label have in common: Heads and "heads.", or 3 and 3.0."""
    if re.fullmatch(r"-?\d+[.,]00?", cell):
        return re.split("[.,]", cell)[0]
    if re.fullmatch(r"[0-9](\.[0-9]{1,9})?E\+0[0-9]", cell) and Decimal(cell) % 1 == 0:
        return str(int(Decimal(cell)))
    return (cell.rstrip(".!") or cell).casefold().replace("’", "'")


def is_number(cell: str) -> bool:
    return bool(_DECIMAL.fullmatch(cell) or _GROUPED.fullmatch(cell))


def is_percentage(cell: str) -> bool:
    return cell.endswith("%") and is_number(cell[:-1].rstrip())


def integer(cell: str) -> int | None:
    """The value of a plain whole number, such as 3 or 3.0."""
    plain = key(cell) if cell[-1:] in "0123456789." else ""
    return int(plain) if re.fullmatch(r"-?[0-9]{1,18}", plain) else None


def letters(cell: str) -> str:
    """A typed sequence without what separates its tosses."""
    return cell.translate(_NOT_TOSSES).upper()


def family(cell: str) -> str:
    """ "number" or "coin" if the cell holds mostly those, else "word"."""
    words = [word for word in BETWEEN.split(cell[:200]) if word]
    if is_number(cell) or 2 * sum(map(is_number, words)) > len(words):
        return "number"
    typed = letters(cell[:200])
    named = 2 * sum(key(word) in COIN for word in words) > len(words)
    return "coin" if named or 4 * sum(map(typed.count, "HT")) >= 3 * len(typed) > 0 else "word"


def refuse_error(cell: str, place: str) -> None:
    if cell == UNSAVED:
        raise ValueError(
            f"The formula on {place} has no saved value. Open the workbook in a spreadsheet "
            "program and save it again."
        )
    if ERROR.fullmatch(cell):
        raise ValueError(f"There is a spreadsheet error, {cell:.20}, on {place}. Mend that cell.")


def count(cell: str, place: str, decimal_comma: bool) -> int:
    """The count in a cell, or a refusal that names its place."""
    if cell.isascii() and cell.isdigit() and len(cell) < 16:
        return int(cell)
    refuse_error(cell, place)
    found = f"{quote(cell)} on {place}"
    if not cell:
        raise ValueError(f"The count on {place} is missing. Write 0 if there were none.")
    if is_percentage(cell):
        raise ValueError(
            f"{found} is a percentage, not a count, so the sample size is unknown. "
            "Give the counts themselves."
        )
    if grouped := _GROUPED.fullmatch(cell):
        digits, mark = grouped[1].replace(grouped[2], ""), grouped[2]
        if not grouped[3] and not grouped[4] and (mark == "." or (mark == "," and decimal_comma)):
            raise ValueError(
                f"{found} is either {digits} or a fraction. Remove the thousands separators."
            )
        cell = digits + (grouped[4] or "")
    elif not _DECIMAL.fullmatch(cell):
        raise ValueError(f"{found} is not a number. Mend it, or name the counts with column=.")
    value = Decimal(cell.replace(",", "."))
    if value < 0:
        raise ValueError(f"There is a negative count, {cell}, on {place}. Mend that cell.")
    if value != int(value):
        raise ValueError(
            f"{found} is not a whole number. Give the counts themselves: percentages and "
            "proportions do not tell the sample size."
        )
    if value >= 10**15:
        raise ValueError(f"{found} is too large for a count. Name the counts with column=.")
    return int(value)


def quote(cell: str) -> str:
    return repr(cell if len(cell) <= 60 else cell[:57] + "…")


def some(items: Iterable[object], most: int = 8) -> str:
    """A list for a message, cut short if it is long."""
    first = [str(item) for item in islice(items, most + 1)]
    return ", ".join(first[:most] + ["…"] * (len(first) > most))
