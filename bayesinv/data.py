"""Published experiments, each with its credit.

Each of these is an `Experiment`; print one to see its counts and its credit: `ARBUTHNOT`,
`BARTOS_HEADS`, `BARTOS_SAME_SIDE`, `CLEMENTE`, `CLEMENTE_LATER`, `HORSE_KICKS`, `KERRICH`,
`LISTER_BEFORE`, `LISTER_AFTER`, `MENDEL`, `OLD_FAITHFUL`, `WELDON` and `WOLF`. `GALILEO` holds
`Measurements` of one quantity against another.

`KERRICH_OPENING` is Kerrich's first ten tosses, and `KERRICH_TOTALS` maps a number of tosses to his
running (heads, tails). `HORSE_KICK_DEATHS` has the deaths of each corps-year.

They were read from public copies of the tables, and each credit names the publication that its
copy cites. Of the originals, only Bartoš et al. was consulted.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

from bayesinv.reading import Reading

__all__ = [
    "ARBUTHNOT",
    "BARTOS_HEADS",
    "BARTOS_SAME_SIDE",
    "CLEMENTE",
    "CLEMENTE_LATER",
    "GALILEO",
    "HORSE_KICKS",
    "HORSE_KICK_DEATHS",
    "KERRICH",
    "KERRICH_OPENING",
    "KERRICH_TOTALS",
    "LISTER_AFTER",
    "LISTER_BEFORE",
    "MENDEL",
    "OLD_FAITHFUL",
    "WELDON",
    "WOLF",
    "Experiment",
    "Measurements",
    "Reading",
]


@dataclass(frozen=True)
class Experiment:
    """What was counted, how often each outcome occurred, and whose work it was."""

    title: str
    labels: tuple[str, ...]
    counts: tuple[int, ...]
    credit: str

    @property
    def n(self) -> int:
        """The number of observations."""
        return sum(self.counts)

    def __str__(self) -> str:
        pairs = zip(self.labels, self.counts, strict=True)
        found = "; ".join(f"{label} {count:,}" for label, count in pairs)
        return f"{self.title}: {found}.\n{self.credit}"


@dataclass(frozen=True)
class Measurements:
    """The values x that were set, the values y that were measured, and whose work it was."""

    title: str
    x_label: str
    y_label: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    credit: str

    def __str__(self) -> str:
        rows = (self.x_label, self.x), (self.y_label, self.y)
        found = [f"{label}: {', '.join(map(str, values))}" for label, values in rows]
        return "\n".join([f"{self.title}.", *found, self.credit])


def _copied(publication: str) -> str:
    return f"{publication}. Figures from a public copy of the table."


_HEADS = {10: 4, 20: 10, 50: 25, 100: 44, 200: 98, 500: 255, 1000: 502, 5000: 2533, 10000: 5067}

#: Kerrich's first ten tosses, in order.
KERRICH_OPENING = "TTTHHHTHTT"

#: Kerrich's running totals: from the number of tosses to (heads, tails).
KERRICH_TOTALS: Mapping[int, tuple[int, int]] = MappingProxyType(
    {n: (heads, n - heads) for n, heads in _HEADS.items()}
)

KERRICH = Experiment(
    "Kerrich and Christensen's coin",
    ("heads", "tails"),
    KERRICH_TOTALS[10000],
    _copied("J. E. Kerrich, An Experimental Introduction to the Theory of Probability (1946)"),
)

_BARTOS = (
    "Bartoš, Sarafoglou, Godmann et al., Fair coins tend to land on the same side they started, "
    "arXiv:2310.04153."
)
BARTOS_HEADS = Experiment("Flips by 48 people", ("heads", "tails"), (175_421, 175_336), _BARTOS)
BARTOS_SAME_SIDE = Experiment(
    "Flips by 48 people", ("same side", "other side"), (178_079, 172_678), _BARTOS
)

WELDON = Experiment(
    "Weldon's dice",
    ("five or six", "one to four"),
    (106_602, 209_070),
    _copied("W. F. R. Weldon (1894), in K. Pearson, Philosophical Magazine 50 (1900)"),
)

WOLF = Experiment(
    "Wolf's white die",
    ("1", "2", "3", "4", "5", "6"),
    (3246, 3449, 2897, 2841, 3635, 3932),
    _copied("Rudolf Wolf, through Bulmer, Principles of Statistics (1967)"),
)

MENDEL = Experiment(
    "Mendel's peas",
    ("round yellow", "round green", "wrinkled yellow", "wrinkled green"),
    (315, 108, 101, 32),
    _copied("G. Mendel, Versuche über Pflanzen-Hybriden (1866)"),
)

ARBUTHNOT = Experiment(
    "London christenings over 82 years",
    ("boys", "girls"),
    (484_382, 453_841),
    _copied("J. Arbuthnot, Philosophical Transactions 27 (1710)"),
)

OLD_FAITHFUL = Experiment(
    "Successive eruptions of Old Faithful (long is 3 minutes or more)",
    ("short then short", "short then long", "long then short", "long then long"),
    (0, 104, 105, 89),
    _copied("A. Azzalini and A. W. Bowman, Applied Statistics 39 (1990)"),
)

_BATTING = _copied("B. Efron and C. Morris, J. American Statistical Association 70 (1975)")
CLEMENTE = Experiment("Clemente's first 45 at-bats of 1970", ("hit", "no hit"), (18, 27), _BATTING)
CLEMENTE_LATER = Experiment("The rest of his season", ("hit", "no hit"), (127, 240), _BATTING)

HORSE_KICKS = Experiment(
    "Deaths by horse kick in a year, in ten Prussian army corps over twenty years",
    ("no death", "one death", "two deaths", "three deaths", "four deaths"),
    (109, 65, 22, 3, 1),
    _copied("L. von Bortkiewicz, Das Gesetz der kleinen Zahlen (1898)"),
)

#: The number of deaths in each of the 200 corps-years, sorted: the table does not give their order.
HORSE_KICK_DEATHS = tuple(
    deaths for deaths, years in enumerate(HORSE_KICKS.counts) for _ in range(years)
)

# Two periods compared, and no randomised trial.
_FATES, _LANCET = ("survived", "died"), _copied("J. Lister, The Lancet 95 (1870)")
LISTER_BEFORE = Experiment("Lister's amputations before antisepsis", _FATES, (19, 16), _LANCET)
LISTER_AFTER = Experiment("Lister's amputations with antisepsis", _FATES, (34, 6), _LANCET)

GALILEO = Measurements(
    "Galileo's ball, rolled down a ramp and left to fall",
    "release height (punti)",
    "distance (punti)",
    (100, 200, 300, 450, 600, 800, 1000),
    (253, 337, 395, 451, 495, 534, 573),
    _copied("Galileo Galilei, through Ramsey and Schafer, The Statistical Sleuth"),
)
