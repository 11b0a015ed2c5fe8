"""How much can be read, and what to do with a file that cannot be."""

from bayesinv.reading._sheet import Question

LIMIT = 50_000_000  # bytes
SAVE_AS = "Save it as .xlsx or CSV, or paste its cells as text."


def check_size(size: int, what: str) -> None:
    if size > LIMIT:
        raise Question(
            f"{what} is over the limit of 50 MB. Keep only the column that you need, or give a "
            "table of counts."
        )
