"""Count the outcomes in a student's own data.

A source becomes rows of cells (`_source`, `_text`, `_typed`, `_workbook`). `_layout` sets titles,
notes and `_totals` aside, and `_shapes` says which shapes fit the `_table`. If one does,
`_observations` or `_counts` reads it. If several do, `_attempt` tries the arguments for each.
"""

from bayesinv.reading._outcomes import Reading
from bayesinv.reading._reader import read_counts

__all__ = ["Reading", "read_counts"]
