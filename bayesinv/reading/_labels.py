"""From labels as they were typed to outcomes: merged, put in order, and declared."""

import difflib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from bayesinv.reading._cells import COIN, clean, integer, key, quote, some

#: Outcomes that come in twos. The first counts as heads.
PAIRS = [
    tuple(pair.split("/"))
    for pair in re.split(
        r"\s+",
        "h/t heads/tails head/tail 1/0 yes/no y/n t/f true/false success/failure win/loss hit/miss "
        "up/down boys/girls kopf/zahl pile/face kop/munt cara/cruz testa/croce ja/nein oui/non",
    )
]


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


def listed(value: Any, name: str) -> list[str]:
    """The items of a list, or of a string such as "H, T" or "1-6"."""
    if isinstance(value, str):
        if span := re.fullmatch(r"\s*(\d{1,4}) ?(?:-|–|\.\.+|to) ?(\d{1,4})\s*", value):
            value = range(int(span[1]), int(span[2]) + 1)
        else:
            parts = re.split("[,;]" if re.search("[,;]", value) else r"\s+", value.strip("[] "))
            value = [part.strip("'\" ") for part in parts if part.strip()]
    if not isinstance(value, Iterable) or isinstance(value, bytes | set | frozenset):
        raise ValueError(f"{name} must be a list, or a string such as 'H, T', not {value!r:.60}.")
    items = [clean(str(item)) for item in value]
    if not items or not all(items) or len(set(items)) < len(items):
        raise ValueError(f"{name} must name one or more things, each once, but is {items!r:.80}.")
    return items


def pair_of(keys: Iterable[str]) -> tuple[str, ...]:
    """The known pair to which all of these belong, if there is one."""
    found = set(keys)
    return next((pair for pair in PAIRS if found and found <= set(pair)), ())


def tally(
    spellings: Mapping[str, int],
    declared: list[str] | None,
    locate: Callable[[str], str],
    notes: list[str],
    sequence: list[str] | None = None,
) -> Reading:
    """Gather the spellings into outcomes. `locate` says where a spelling first occurs."""
    same = _likeness(spellings, declared or [])
    groups: dict[str, list[str]] = {}
    for spelling in spellings:
        groups.setdefault(same(spelling), []).append(spelling)
    names = {k: max(group, key=spellings.__getitem__) for k, group in groups.items()}
    names = {k: k if integer(k) is not None else name for k, name in names.items()}
    if declared:
        chosen = {same(label): label for label in declared}
        if stray := next((groups[k][0] for k in groups if k not in chosen), None):
            raise ValueError(
                f"{quote(stray)} {locate(stray)} is not among the outcomes "
                f"({some(map(quote, declared))}). Mend it, or add it to outcomes=."
            )
        names = chosen
    else:
        names = _in_order(names)
    counts = {k: sum(spellings[spelling] for spelling in groups.get(k, [])) for k in names}
    label_of = {spelling: names[k] for k, group in groups.items() for spelling in group}
    merged = [f"{quote(a)} as {quote(b)}" for a, b in label_of.items() if b not in (a, key(a))]
    if merged:
        notes.append(f"Counted {some(merged)}.")
    if unseen := [quote(names[k]) for k in names if not counts[k]]:
        notes.append(f"Never seen, but kept as possible: {some(unseen)}.")
    if not declared:
        _doubts({names[k]: count for k, count in counts.items()}, notes)
    labels = tuple(names.values())
    if len(labels) == 2:
        notes.append(f"{quote(labels[0])} comes first, and counts as heads.")
    order = None if sequence is None else tuple(map(label_of.__getitem__, sequence))
    return Reading(labels, tuple(counts.values()), order, tuple(notes))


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


def _doubts(counts: dict[str, int], notes: list[str]) -> None:
    """Point out what would change every estimate if it were a slip."""
    numbers = sorted(value for value in map(integer, counts) if value is not None)
    if len(counts) == 1:
        notes.append("Only one outcome occurs. Name the others that could with outcomes=.")
    elif len(numbers) == len(counts):
        die = numbers[0] >= 1 and numbers[-1] <= 6 and numbers != [1, 2]
        span = range(1, 7) if die else range(numbers[0], min(numbers[-1], numbers[0] + 1000))
        if gaps := sorted(set(span) - set(numbers)):
            notes.append(
                f"There is no {some(gaps)}. If that could have occurred, say so with "
                f"outcomes='{span[0]}-{max(span[-1], numbers[-1])}': it changes every estimate."
            )
    elif len(counts) <= 50:
        ranked = [label for label, _ in Counter(counts).most_common() if 3 < len(label) < 40]
        for i, label in enumerate(ranked):
            common = [other for other in ranked[:i] if counts[other] > 2 * counts[label] > 0]
            alike = difflib.get_close_matches(label, common, 1, 0.8)
            if alike and counts[label] <= 2 and not re.search(r"\d", label):
                notes.append(f"{quote(label)} is counted apart from {quote(alike[0])}. A slip?")
