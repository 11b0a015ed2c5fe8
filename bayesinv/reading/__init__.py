"""Count the outcomes in a student's own data.

A source becomes a `_sheet` of cells (`_source`, `_text`, `_workbook`). `_layout` finds its header,
and `_shapes` the columns to count, which `_observations` or `_tallies` turn into `_outcomes`. Each
step follows the caller's `_selection`, or else what is evident, or else raises a question.
"""

from bayesinv.reading._outcomes import Reading
from bayesinv.reading._reader import read_counts

__all__ = ["Reading", "read_counts"]
