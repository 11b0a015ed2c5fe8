"""From a path, an open file or an upload to bytes, and from bytes to text."""

import codecs
import os
import re

LIMIT = 50_000_000  # bytes

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_FOREIGN = {
    "an old Excel file (.xls), or a workbook with a password": rb"\xd0\xcf\x11\xe0",
    "a PDF": rb"%PDF",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "rich text (.rtf)": rb"\{\\rtf",
    "a web page or XML": rb"(?i)\s*<(!doctype|html|\?xml|table)",
    "JSON": rb"\s*(\[\s*)?\{\s*[\"']",
}
SAVE_AS = "Save it as .xlsx or CSV, or paste its cells as text."


def check_size(size: int, what: str) -> None:
    if size > LIMIT:
        raise ValueError(
            f"{what} is over the limit of 50 MB. Keep only the column that you need, or give a "
            "table of counts."
        )


def load(source: object) -> bytes | str:
    """The contents, of which no more than the limit is ever read."""
    if isinstance(source, str | os.PathLike):
        try:
            with open(source, "rb") as file:
                check_size(os.fstat(file.fileno()).st_size, "The file")
                return load(file)
        except OSError as error:
            raise ValueError(
                f"Cannot open {os.fspath(source)!r:.200}: {error.strerror}. A string is taken as "
                "a path; pass the data themselves as text=."
            ) from None
    if hasattr(source, "read"):
        try:
            content = source.read(LIMIT + 1)
            parts, size = [content], len(content)
            while parts[-1] and size <= LIMIT:  # a pipe delivers a piece at a time
                parts.append(source.read(LIMIT + 1 - size))
                size += len(parts[-1])
        except (OSError, UnicodeError) as error:
            raise ValueError(f"Cannot read the file ({error}). Open it with mode 'rb'.") from None
        check_size(size, "The file")
        return "".join(parts) if isinstance(content, str) else b"".join(parts)
    if isinstance(source, bytes | bytearray | memoryview):
        check_size(memoryview(source).nbytes, "The file")
        return bytes(source)
    raise ValueError(
        f"source must be a path, an open file or bytes, not {type(source).__name__}. "
        "Pass typed or pasted data as text=."
    )


def decode(data: bytes, notes: list[str]) -> str:
    for name, start in _FOREIGN.items():
        if re.match(start, data[:200]):
            raise ValueError(f"The file is {name}, which cannot be read. {SAVE_AS}")
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), "utf-8")
    even, odd = data[:400:2].count(0), data[1:400:2].count(0)
    if encoding == "utf-8" and max(even, odd) > len(data[:400]) / 4:
        encoding = "utf-16-le" if odd > even else "utf-16-be"
    for attempt in (encoding, "cp1252") if encoding == "utf-8" else (encoding,):
        try:
            text = data.decode(attempt)
        except UnicodeDecodeError:
            continue
        if attempt != "utf-8":
            notes.append(f"Decoded the text as {attempt}.")
        return text
    raise ValueError(f"The file is not text in UTF-8, UTF-16 or cp1252. {SAVE_AS}")
