"""Published experiments, each with its credit, and the reader for your own data.

Each of these is an `Experiment`; print one to see its counts and its credit: `ARBUTHNOT`,
`BARTOS_HEADS`, `BARTOS_SAME_SIDE`, `CLEMENTE`, `CLEMENTE_LATER`, `KERRICH`, `MENDEL`,
`OLD_FAITHFUL`, `WELDON` and `WOLF`. `KERRICH_OPENING` is Kerrich's first ten tosses, and
`KERRICH_TOTALS` maps a number of tosses to his running (heads, tails).
"""

from bayesinv.data._experiments import (
    ARBUTHNOT,
    BARTOS_HEADS,
    BARTOS_SAME_SIDE,
    CLEMENTE,
    CLEMENTE_LATER,
    KERRICH,
    KERRICH_OPENING,
    KERRICH_TOTALS,
    MENDEL,
    OLD_FAITHFUL,
    WELDON,
    WOLF,
    Experiment,
)
from bayesinv.data._labels import Reading
from bayesinv.data._reader import read_counts

__all__ = [
    "ARBUTHNOT",
    "BARTOS_HEADS",
    "BARTOS_SAME_SIDE",
    "CLEMENTE",
    "CLEMENTE_LATER",
    "KERRICH",
    "KERRICH_OPENING",
    "KERRICH_TOTALS",
    "MENDEL",
    "OLD_FAITHFUL",
    "WELDON",
    "WOLF",
    "Experiment",
    "Reading",
    "read_counts",
]
