"""Rows of cells, each with the number of its line, and what is noted while reading them."""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress

from bayesinv.reading._asking import Arguments, Ask, written
from bayesinv.reading._cells import Row, clean, filled, quote, some


@dataclass
class Sheet:
    separator: str = ""
    unit: str = "line"
    name: str = ""  # in a workbook
    ask: Ask = Ask()
    header: Row = ()  # if the source itself says what it is, so that nothing is guessed
    exact: bool = False  # whether the user has said where the rows end
    rows: list[Row] = field(default_factory=list)
    lines: "array[int]" = field(default_factory=lambda: array("i"))
    notes: list[str] = field(default_factory=list)
    doubts: list[tuple[str, Arguments]] = field(default_factory=list)

    def fill(self, numbered: Iterable[tuple[int, Sequence[str]]]) -> "Sheet":
        # Equal rows share one tuple, or a long column would take a hundred times its size.
        cell = lru_cache(4096)(clean)
        tidy = lru_cache(4096)(lambda raw: tuple(map(cell, raw)))
        for line, raw in numbered:
            if any(row := tidy(tuple(raw))):
                self.rows.append(row)
                self.lines.append(line)
        return self

    def place(self, index: int) -> str:
        return f"{self.unit} {self.lines[index]}"

    def text(self, index: int) -> str:
        return " ".join(filled(self.rows[index][:100]))

    def after_gap(self, index: int) -> bool:
        return 0 < index < len(self.rows) and self.lines[index] > self.lines[index - 1] + 1

    def leave_out(self, indices: Iterable[int], why: str = "") -> None:
        """Drop these rows, and say why."""
        if gone := sorted(indices):
            shown = some((f"{self.place(i)} ({quote(self.text(i))})" for i in gone), 3)
            many = f" ({len(gone):,} in all)" * (len(gone) > 3)
            self.notes += [f"Left out {why}: {shown}{many}."] * bool(why)
            keep = bytearray([1]) * len(self.rows)
            for i in gone:
                keep[i] = 0
            # New lists, since every attempt at a reading starts from the same ones.
            self.rows = list(compress(self.rows, keep))
            self.lines = array("i", compress(self.lines, keep))

    def naming(self, column: str | int | list[str | int]) -> Arguments:
        """The argument that chooses these columns, on this sheet if there are others."""
        parts = ", ".join(map(str, column)) if isinstance(column, list) else column
        return {"column": f"{self.name}!{parts}" if self.name else column}

    def doubt(self, sentence: str, remedy: Arguments) -> None:
        """Note what would change every estimate if it were wrong, and what settles it."""
        self.doubts.append((sentence + f" If so, say {written(remedy)}." * bool(remedy), remedy))

    def compare(self, sizes: Sequence[int], verb: str) -> None:
        """Name the rows that have more or fewer observations than most."""
        for usual, times in Counter(filter(None, sizes)).most_common(1):
            odd = [i for i, size in enumerate(sizes) if size not in (0, usual)]
            if 0 < len(odd) < times and usual > 1:
                named = (f"{self.place(i)} ({sizes[i]:,}) {quote(self.text(i))}" for i in odd)
                self.doubt(f"Most rows {verb} {usual:,}, but not {some(named, 4)}. A slip?", {})
