"""What the usual words at the top of a column, or at the start of a row, say about it."""

import re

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
    "trials": r"(total )?(tosses|flips|throws|trials|spins|rolls|attempts)",
    "repeat": r"(toss|flip|roll|throw|trial|spin) ?(# ?)?\d+",
    "outcome": r"(\w+ )?(outcomes?|results?|answers?|response|face|side|colou?r|category|label"
    r"|value|choice|type|group|coin|die|dice|roll|toss|flip|throw|sum|observations?|data|party)"
    r"|(what|which) .*|.*rolled|ergebnis|seite|résultat|resultado",
}
_PATTERNS = {role: re.compile(pattern) for role, pattern in _ROLES.items()}
_SUM = r"((grand |sub ?|class )?totals?( .{0,20})?|sum|summe|gesamt|insgesamt|somme|totaal|σ)"


def words(cell: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|[%#]", cell[:120].casefold()))


def role(heading: str) -> str:
    """One of the roles above, or "" for a heading that tells nothing."""
    plain = words(heading)
    return next((name for name, pattern in _PATTERNS.items() if pattern.fullmatch(plain)), "")


def is_header(cells: list[str]) -> bool:
    """Whether these can only be headings, as "Name, Heads, Tails" can."""
    roles = [role(cell) for cell in cells]
    sides = all(
        r or words(cell) in ("heads", "tails") for r, cell in zip(roles, cells, strict=True)
    )
    return len(set(cells)) == len(cells) > 1 and any(roles) and sides


def is_total(cell: str) -> bool:
    return bool(re.fullmatch(_SUM, words(cell)))


def is_summary(cell: str) -> bool:
    return words(cell) in ("mean", "average", "percent", "percentage", "%", "proportion")


def is_prose(cell: str) -> bool:
    return cell.count(" ") >= 2 or ": " in cell or cell.startswith(("*", "(", "# "))
