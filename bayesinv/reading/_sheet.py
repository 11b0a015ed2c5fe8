"""The rows being read, what the user asked of them, and the refusal that asks back."""

import ast
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from typing import Any, NamedTuple

from bayesinv.reading._cells import Row, clean, filled, key, quote, some

Arguments = dict[str, Any]
Numbered = tuple[int, Sequence[str]]  # a line and its cells


class Refusal(ValueError):
    """A cause, the arguments that may settle it, and the rows that are to blame."""

    def __init__(self, cause: str, *remedies: Arguments, rows: Iterable[Row] = ()) -> None:
        self.remedies, self.rows = remedies, list(rows)
        shown = [f"That row reads {quote(' '.join(filled(row)))}." for row in self.rows[:1]]
        super().__init__(" ".join([cause, *shown]))


@dataclass(frozen=True)
class Ask:
    """The arguments of `read_counts`, and the rows that the data box goes on without."""

    column: Any = None
    outcomes: Any = None
    kind: str | None = None
    without: frozenset[Row] = frozenset()

    @cached_property
    def declared(self) -> list[str]:
        return [] if self.outcomes is None else listed(self.outcomes, "outcomes")

    @cached_property
    def known(self) -> set[str]:
        return set(map(key, self.declared))


def listed(value: Any, name: str) -> list[str]:
    """The items of a list, or of a string such as "H, T" or "1-6"."""
    if isinstance(value, str) and value.startswith(("['", '["')):
        with suppress(ValueError, SyntaxError):
            value = ast.literal_eval(value)
    if isinstance(value, str):
        if span := re.fullmatch(r"['\"\s]*(\d{1,4}) ?(?:-|–|\.\.+|to) ?(\d{1,4})['\"\s]*", value):
            value = range(int(span[1]), int(span[2]) + 1)
        else:
            parts = re.split("[,;]" if re.search("[,;]", value) else r"\s+", value.strip("[] "))
            value = [part.strip("'\" ") for part in parts if part.strip()]
    if not isinstance(value, Iterable) or isinstance(value, bytes | set | frozenset):
        raise Refusal(f"{name} must be a list, or a string such as 'H, T', not {value!r:.60}.")
    items = [clean(str(item)) for item in value]
    if not items or not all(items) or len(set(items)) < len(items):
        raise Refusal(f"{name} must name one or more things, each once, but is {items!r:.80}.")
    return items


def declaring(labels: Iterable[str]) -> Arguments:
    """The argument that makes these the outcomes, or none if it would be too long to type."""
    items = list({key(label): label for label in islice(labels, 1000) if label}.values())
    plain = len(items) > 1 and not re.search(r"[][,;'\"]", "".join(items))
    return {"outcomes": ", ".join(items) if plain else items} if sum(map(len, items)) < 600 else {}


def written(arguments: Arguments) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in sorted(arguments.items()))


class Span(NamedTuple):
    """Cells such as B1:C9, or, with no letters, whole lines."""

    left: str = ""
    top: int = 1
    right: str = ""
    bottom: int = 0

    def __str__(self) -> str:
        return f"{self.left}{self.top}:{self.right}{self.bottom}"


@dataclass
class Sheet:
    """Rows of cells, each with the number of its line, and what is noted while reading them."""

    separator: str = ""
    unit: str = "line"
    name: str = ""  # in a workbook
    ask: Ask = Ask()
    header: Row = ()  # if the source itself says what it is, so that nothing is guessed
    heading: str = ""  # the last line above the data
    span: Span | None = None  # if the user has said where the data are
    trying: bool = False  # whether this is a remedy, of which only the counts are wanted
    without_total: Arguments | None = None  # if a row was counted that may be the total
    rows: list[Row] = field(default_factory=list)
    lines: "array[int]" = field(default_factory=lambda: array("i"))
    totals: list[tuple[int, str, Row]] = field(default_factory=list)  # line, label and cells
    notes: list[str] = field(default_factory=list)
    doubts: list[tuple[str, Arguments]] = field(default_factory=list)

    def fill(self, numbered: Iterable[tuple[int, Sequence[str]]]) -> "Sheet":
        # Equal rows share one tuple, or a long column would take a hundred times its size.
        cell = lru_cache(4096)(clean)
        tidy = lru_cache(4096)(lambda *raw: row if any(row := tuple(map(cell, raw))) else ())
        for line, raw in numbered:
            if row := tidy(*raw):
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
            # New lists, since every attempt at a reading starts from the same ones.
            rows, lines, self.rows, self.lines = self.rows, self.lines, [], array("i")
            for before, after in pairwise([-1, *gone, len(rows)]):
                self.rows += rows[before + 1 : after]
                self.lines += lines[before + 1 : after]

    def repeats(self, index: int) -> list[int]:
        """The indices of this row and of its copies."""
        row = self.rows[index]
        alone = self.rows.count(row) == 1
        return [index] if alone else [i for i, other in enumerate(self.rows) if other == row]

    def doubt(self, sentence: str, remedy: Arguments) -> None:
        """Note what would change every estimate if it were wrong, and what settles it."""
        self.doubts.append((sentence, remedy))

    def naming(self, column: Any, span: Span | None = None) -> Arguments:
        """The argument that chooses these columns, within the sheet and cells already chosen."""
        span = span or self.span
        if not (span or self.name):
            return {"column": column}
        many = isinstance(column, Iterable) and not isinstance(column, str)
        parts = ", ".join(str(part) for part in [*(column if many else [column]), span] if part)
        return {"column": f"{self.name}!{parts}" if self.name else parts}

    def only(self, first: int, last: int) -> Arguments:
        """The argument that reads exactly the rows from the first to the last."""
        span = (self.span or Span())._replace(top=self.lines[first], bottom=self.lines[last])
        return self.naming(None, span)

    def up_to(self, line: int) -> Arguments:
        """The argument that reads the same columns, as far as this line."""
        return self.naming(self.ask.column, (self.span or Span())._replace(bottom=line))

    def above(self, index: int) -> Arguments:
        """The argument that stops before this row, if it is one of the last, as a footer is."""
        footer = max(1, len(self.rows) - 3) <= index < len(self.rows)
        return self.up_to(self.lines[index] - 1) if footer else {}

    def without_end(self, end: int, kind: str) -> Arguments:
        """The arguments that leave out the first row (0) or the last (-1)."""
        if end and self.ask.column is not None:  # which may be looked up in the header
            return self.up_to(self.lines[-2]) | {"kind": kind}
        return (self.only(0, -2) if end else self.only(1, -1)) | {"kind": kind}

    def doubt_end(self, end: int, kind: str) -> None:
        """Note that the first row (0) or the last (-1) was counted, though unlike the rest."""
        row, what = f"{quote(self.text(end))} on {self.place(end)}", "note" if end else "heading"
        self.doubt(f"{row} was counted, but may be a {what}.", self.without_end(end, kind))

    def compare(self, rows: Iterable[int], sizes: Sequence[int], verb: str) -> None:
        """Name those of these rows that have more or fewer observations than most."""
        for usual, times in Counter(filter(None, sizes)).most_common(1):
            odd = [(i, size) for i, size in zip(rows, sizes, strict=True) if size not in (0, usual)]
            if 0 < len(odd) < times and usual > 1:
                named = (f"{self.place(i)} ({size:,}) {quote(self.text(i))}" for i, size in odd)
                self.doubt(f"Most rows {verb} {usual:,}, but not {some(named, 4)}. A slip?", {})
