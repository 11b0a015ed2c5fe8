"""From labels as they were typed to outcomes: merged, checked, completed and put in order."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import combinations

from bayesinv.reading import _words as words
from bayesinv.reading._layout import Table
from bayesinv.reading._selection import declaring
from bayesinv.reading._sheet import Question, quote, some
from bayesinv.reading._words import key, sameness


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
        found = some((f"{label[:200]!r} {count:,}" for label, count in pairs), 50)
        return "\n".join([f"n = {self.n:,}: {found}", *self.notes])


def gather(
    found: Mapping[str, int],
    table: Table,
    lines_of: Callable[[set[str]], list[int]] = lambda _: [],
    sequence: Iterable[str] | None = None,
) -> Reading:
    """Gather the spellings that were found, with their counts, into outcomes.

    `lines_of` gives the lines on which some spellings stand.
    """
    declared = table.selection.outcomes or (list(found) if table.is_saved_table else [])
    same, observed = sameness(declared), sequence is not None
    commonest: dict[str, str] = {}
    for spelling in sorted(found, key=found.__getitem__, reverse=True):
        commonest.setdefault(same(spelling), spelling)
    totals = Counter[str]()
    for spelling, count in found.items():
        totals[commonest[same(spelling)]] += count
    if declared:
        allowed = set(map(same, declared))
        strays = [label for label in totals if same(label) not in allowed]
        cause = f"is not among the outcomes {some(declared)}."
    else:
        _doubt_case(found, totals)
        strays, cause = _strays(totals, table.heading, observed)
    if strays:
        keys = set(map(same, strays))
        lines = lines_of({spelling for spelling in found if same(spelling) in keys})
        if declared or not lines or not all(map(table.vouches_for, lines)):
            place = f" on line {lines[0]}" if lines else ""
            way = {"outcomes": None} if declared else declaring(totals)
            raise table.fault(lines, f"{quote(strays[0])}{place} {cause}", way)
    labels = declared or _complete(totals, table.heading, observed)
    counts = [totals[commonest.get(same(label), "")] for label in labels]
    if unseen := some(quote(label) for label, n in zip(labels, counts, strict=True) if not n):
        table.notes.append(f"Never seen, but kept as possible: {unseen}.")
    if len(labels) == 1:
        table.notes.append("Only one outcome occurs. Name the others that could with outcomes=.")
    if len(labels) == 2:
        table.notes.append(f"{quote(labels[0])} comes first, and counts as heads.")
    names = {same(label): label for label in labels}
    label_of = {spelling: names[same(spelling)] for spelling in found}
    order = None if sequence is None else tuple(map(label_of.__getitem__, sequence))
    return Reading(tuple(labels), tuple(counts), order, tuple(table.notes))


def _doubt_case(spellings: Iterable[str], merged: Iterable[str]) -> None:
    """Ask whether AA, Aa and aa are one outcome, as Red and red are."""
    genes = [s for s in spellings if re.fullmatch(r"(?i)(([^\W\d])\2){1,3}", s)]
    if len(set(map(key, genes))) < len(genes):
        cause = f"{some(map(quote, genes))} may be one outcome or several."
        raise Question(cause, declaring(spellings), declaring(merged))


def _strays(totals: Counter[str], heading: str, observed: bool) -> tuple[list[str], str]:
    """The labels that may be slips or notes, and the reason."""
    others = [label for label in totals if key(label) not in ("h", "t")]
    are_words = not all(map(words.ANSWER.fullmatch, others))
    if len(totals) - len(others) == 2 and len(others) < 3 and are_words:
        return others, "may be a slip or a note, not a third outcome."
    others = [label for label in totals if not words.INTEGER.fullmatch(label)]
    if observed and 2 * sum(totals[label] for label in others) < totals.total():
        if others:
            return others, "is not a whole number, as the others are."
        is_coin = re.search(r"(?i)coin|toss|flip|heads", heading)
        is_die = words.DIE.fullmatch(heading) or words.RESULT.fullmatch(heading)
        scale = (
            {"0", "1"}
            if is_coin or totals["0"] + totals["1"] + 1 == totals.total()
            else words.FACES
        )
        others = [label for label in totals if label not in scale]
        if (is_coin or is_die) and len(others) == 1 and 10 * totals[others[0]] < totals.total():
            return others, f"may be a slip, since the others are {some(sorted(scale))}."
    for (common, many), (rare, few) in combinations(totals.most_common(200), 2):
        if few <= max(1, many / 2) and _may_be_slip(rare.casefold(), common.casefold()):
            return [rare], f"may be a slip for {quote(common)}."
    return [], ""


def _may_be_slip(rare: str, common: str) -> bool:
    if len(rare) == 1 and common.startswith(rare):
        return bool(words.pair_of([common]))  # as y is among yes and no
    if words.ANSWER.fullmatch(rare) or re.search(r"\d|(?<!')\b\w\b|[+-]( |$)", f"{rare} {common}"):
        return False  # Option A is no slip for Option B
    if rare[:2] == common[:2] and " " not in common and 5 < len(common) < 30:
        return words.is_slip(rare, common) or SequenceMatcher(None, rare, common).ratio() >= 0.8
    is_long = len(common) > 3 or len(rare) > 3 or words.ANSWER.fullmatch(common)
    return bool(is_long) and words.is_slip(rare, common)


def _complete(totals: dict[str, int], heading: str, observed: bool) -> list[str]:
    """The outcomes in order, with the other side of a coin and the missing faces of a die."""
    labels = list(totals)
    if words.pair_of(labels) == ("h", "t"):
        return ["H", "T"]
    if len(labels) == 1 and (pair := words.pair_of(labels)) and labels[0].casefold() not in "nyf":
        other = next(word for word in pair if word != labels[0].casefold())
        styled = other.upper() if labels[0].isupper() else other
        labels.append(other.title() if labels[0].istitle() else styled)
    if set(labels) != {"0", "1"} and all(map(words.INTEGER.fullmatch, labels)):
        return _scale(sorted(labels, key=int), sum(totals.values()), heading, observed)
    keys = {key(label): label for label in labels}
    pair = next((pair for pair in words.PAIRS if set(pair) <= set(keys) and len(keys) < 4), ())
    return [keys[k] for k in dict.fromkeys([*pair, *keys])]


def _scale(labels: list[str], n: int, heading: str, observed: bool) -> list[str]:
    """The numbers that could have occurred, given those that did."""
    low, high = int(labels[0]), int(labels[-1])
    said = re.search(r"\b([01]) ?(?:-|–|to) ?(\d\d?)\b", heading)  # as in "Rate it from 1 to 7"
    if said and int(said[1]) <= low and high <= int(said[2]):
        return [str(number) for number in range(int(said[1]), int(said[2]) + 1)]
    if set(labels) <= words.FACES:
        # A fair die that is rolled often enough all but surely shows a higher face.
        may_be_die = observed and (high / 6) ** n > 0.001
        if high == 6 or (words.DIE.fullmatch(heading) and (may_be_die or high == 5)):
            return sorted(words.FACES)
        if may_be_die and high > 2 and words.RESULT.fullmatch(heading):
            cause = f"There is no 6, so these may be rolls of a die, or a scale up to {high}."
            raise Question(cause, {"outcomes": "1-6"}, {"outcomes": f"1-{high}"})
        if observed and high == 5:
            return sorted(words.FACES)[:5]
        if observed and low > 1:
            cause = "There is no 1 and no 5, which may be the ends of a scale."
            raise Question(cause, {"outcomes": "1-5"}, declaring(labels))
    if observed and high - low >= len(labels):
        gap = next((i for i, label in enumerate(labels, low) if int(label) != i), low)
        ways = [{"outcomes": f"{low}-{high}"}] if low >= 0 and high - low < 3 * len(labels) else []
        cause = f"There is no {gap}, which may be an outcome that did not occur, or none at all."
        raise Question(cause, *ways, declaring(labels))
    return labels
