"""Published experiments, each with its credit."""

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
]
