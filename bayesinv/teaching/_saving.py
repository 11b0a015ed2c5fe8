"""Save data, a table or pictures without overwriting anything, and offer them for download."""

import base64
import csv
import io
import itertools
import re
import sys
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

from PIL import Image

from bayesinv.teaching._formatting import as_html


def save(rows: Sequence[Sequence[object]], pictures: Mapping[str, Image.Image]) -> str:
    """Write a table and its pictures, and return HTML with a link to each."""
    contents = {".csv": ("text/csv", _as_csv(rows))}
    for name, image in pictures.items():
        buffer = io.BytesIO()
        image.save(buffer, "png")
        contents[f"-{name}.png"] = "image/png", buffer.getvalue()
    return write(contents)[1]


def write(contents: Mapping[str, tuple[str, bytes]]) -> tuple[str, str]:
    """Write files, given by the ends of their names, to the working folder under a new stem.

    Return the stem, and HTML that says what happened.
    """
    stems = (f"my-data-{number}" for number in itertools.count(1))
    # Any file with a number takes it, or other data's input and results could share one.
    taken = {re.split(r"(?<=\d)\D", path.name)[0] for path in Path().glob("my-data-*")}
    stem = next(stem for stem in stems if stem not in taken)
    try:
        for end, (_, data) in contents.items():
            with open(stem + end, "xb") as file:
                file.write(data)
        # In a browser the folder is none that the reader could find, and may go with the page.
        outcome = "Ready." if sys.platform == "emscripten" else f"Saved in {Path.cwd()}."
    except OSError as error:
        outcome = f"Could not write to this folder ({error.strerror})."
    # The links hold the files themselves, since on Binder the folder goes with the session.
    links = [
        f'<a download="{escape(stem + end)}" style="text-decoration:underline" '
        f'href="data:{kind};base64,{base64.b64encode(data).decode()}">{escape(stem + end)}</a>'
        for end, (kind, data) in contents.items()
    ]
    return stem, f"{as_html(outcome)} Download: {', '.join(links)}"


def _as_csv(rows: Sequence[Sequence[object]]) -> bytes:
    def inert(cell: object) -> object:
        """A spreadsheet would run =1+1 as a formula; after an apostrophe it stays text."""
        runs = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{cell}" if runs else cell

    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads δ
