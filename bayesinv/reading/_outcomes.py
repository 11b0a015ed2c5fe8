"""From labels as they were typed to outcomes: merged, put in order, and declared."""

import difflib
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

from bayesinv.reading._cells import COIN, integer, key, quote, some
from bayesinv.reading._sheet import Sheet

#: Outcomes that come in twos. The first counts as heads.
PAIRS = re.findall(
    r"(\w+)/(\w+)",
    "h/t heads/tails head/tail 1/0 yes/no y/n t/f true/false success/failure win/loss hit/miss "
    "up/down boys/girls kopf/zahl pile/face kop/munt cara/cruz testa/croce ja/nein oui/non",
)


@dataclass(frozen=True)
class Reading:
    """What `read_counts` found. Print it to see how the data were read."""

    #: The outcomes. With two, the first counts as heads.
    labels: tuple[str, ...]
    #: How often each occurred.
    counts: tuple[int, ...]
    #: The label of each observation in order, or None if the data were counts.
    sequence: tuple[str, ...] | None
    #: How the data were read and what was left out, a sentence each.
    notes: tuple[str, ...]

    @property
    def n(self) -> int:
        """The number of observations."""
        return sum(self.counts)

    def __repr__(self) -> str:
        pairs = zip(self.labels, self.counts, strict=True)
        found = some((f"{quote(label)} {count:,}" for label, count in pairs), 50)
        return "\n".join([f"n = {self.n:,}: {found}", *self.notes])


def pair_of(keys: Iterable[str]) -> tuple[str, ...]:
    """The known pair to which all of these belong, if there is one."""
    found = set(keys)
    return next((pair for pair in PAIRS if found and found <= set(pair)), ())


def tally(spellings: Mapping[str, int], sheet: Sheet, sequence: Iterable[str] | None) -> Reading:
    """Gather the spellings into outcomes."""
    declared, groups = sheet.ask.declared, dict[str, list[str]]()
    same = _likeness(spellings, declared)
    for spelling in spellings:
        groups.setdefault(same(spelling), []).append(spelling)
    names = {k: max(group, key=spellings.__getitem__) for k, group in groups.items()}
    names = {k: k if integer(k) is not None else name for k, name in names.items()}
    names = {same(label): label for label in declared} or _in_order(names)
    counts = {name: sum(spellings[s] for s in groups.get(k, [])) for k, name in names.items()}
    label_of = {spelling: names[k] for k, group in groups.items() for spelling in group}
    _note(label_of, counts, sheet)
    if not declared:
        _doubt_gaps(counts, sheet)
        _doubt_spellings(label_of, counts, sheet)
    order = None if sequence is None else tuple(map(label_of.__getitem__, sequence))
    return Reading(tuple(counts), tuple(counts.values()), order, tuple(sheet.notes))


def _note(label_of: dict[str, str], counts: dict[str, int], sheet: Sheet) -> None:
    if merged := some(f"{quote(a)} as {quote(b)}" for a, b in label_of.items() if a != b != key(a)):
        sheet.notes.append(f"Counted {merged}.")
    if unseen := some(quote(name) for name, n in counts.items() if not n):
        sheet.notes.append(f"Never seen, but kept as possible: {unseen}.")
    if len(counts) == 1 and not sheet.ask.declared:
        sheet.notes.append("Only one outcome occurs. Name the others that could with outcomes=.")
    if len(counts) == 2:
        sheet.notes.append(f"{quote(next(iter(counts)))} comes first, and counts as heads.")


def _likeness(spellings: Iterable[str], declared: list[str]) -> Callable[[str], str]:
    """A function that gives equal values to the spellings of one outcome."""

    def coin(label: str) -> str:
        return COIN.get(key(label), key(label))

    keys = set(map(key, [*spellings, *declared]))
    tossed = len(keys & set(COIN)) > len(keys - set(COIN))
    for same in (coin, key) if tossed else (key,):
        if len(set(map(same, declared))) == len(declared):
            return same
    return str  # the declared outcomes differ only in case, as AA, Aa and aa do


def undeclared(spellings: Collection[str], declared: list[str]) -> list[str]:
    same = _likeness(spellings, declared)
    allowed = set(map(same, declared))
    return [spelling for spelling in spellings if same(spelling) not in allowed]


def _in_order(names: dict[str, str]) -> dict[str, str]:
    """Heads first, numbers by size, and anything else as it came."""
    if len(names) == 1:
        ((k, name),) = names.items()
        if (pair := pair_of([key(name)])) and k not in ("n", "y", "f", "face"):
            other = pair[pair[0] == key(name)]
            styled = other.upper() if name.isupper() else other.title() if name.istitle() else other
            names = {**names, COIN.get(other, other): styled}
    if set(names) != {"0", "1"} and all(integer(k) is not None for k in names):
        return dict(sorted(names.items(), key=lambda item: int(item[0])))
    pair = next((p for p in PAIRS if set(p) <= set(names) and len(names) <= 3), ())
    return {k: names[k] for k in (*pair, *names)}


def _doubt_gaps(counts: dict[str, int], sheet: Sheet) -> None:
    """Doubt numbers of which some are missing, as a face that was never rolled is."""
    numbers = sorted(value for value in map(integer, counts) if value is not None)
    if len(numbers) == len(counts) > 1 and 0 <= numbers[0] < numbers[-1] < 1000:
        die = numbers[0] >= 1 and numbers[-1] <= 6 and numbers != [1, 2]
        span = range(1, 7) if die else range(numbers[0], numbers[-1] + 1)
        if gaps := some(sorted(set(span) - set(numbers))):
            remedy = {"outcomes": f"{span[0]}-{span[-1]}"}
            sheet.doubt(f"There is no {gaps}, but perhaps there could have been.", remedy)


def _doubt_spellings(label_of: dict[str, str], counts: dict[str, int], sheet: Sheet) -> None:
    """Doubt that Aa and AA are one outcome, and that "gren" and "green" are two."""
    if len(label_of) > 50:
        return
    if genes := [a for a, b in label_of.items() if a != b and re.fullmatch(r"(?i)((\w)\2)+", a)]:
        cause = f"{quote(genes[0])} was counted as {quote(label_of[genes[0]])}, but may differ."
        sheet.doubt(cause, {"outcomes": ", ".join(label_of)})
    named = [label for label in counts if re.fullmatch(r"\D{4,39}", label)]
    for label in (label for label in named if 0 < counts[label] <= 2):
        common = [other for other in named if counts[other] > 2 * counts[label]]
        for alike in difflib.get_close_matches(label, common, 1, 0.8):
            sheet.doubt(f"{quote(label)} is counted apart from {quote(alike)}. A slip?", {})
