"""Count the outcomes in a student's own data."""

from bayesinv.reading._labels import Reading
from bayesinv.reading._reader import read_counts

__all__ = ["Reading", "read_counts"]
