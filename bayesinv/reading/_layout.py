"""Make a table of the selected cells: columns, under their headings."""

from array import array
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain, islice
from operator import itemgetter
from re import Pattern

from bayesinv.reading import _words as words
from bayesinv.reading._headers import is_header, is_title
from bayesinv.reading._selection import Selection
from bayesinv.reading._sheet import SAMPLE, Arguments, Question, Row, filled, quote, some

MOST_COLUMNS = 1000


@dataclass(eq=False)
class Column:
    number: int
    heading: str
    cells: list[str]

    def __str__(self) -> str:
        return quote(self.heading) if self.heading else str(self.number)

    @cached_property
    def sample(self) -> list[str]:
        """The first cells that hold something."""
        return list(islice(filter(None, self.cells), SAMPLE))

    def is_headed(self, *patterns: Pattern[str]) -> bool:
        return any(pattern.fullmatch(self.heading) for pattern in patterns)

    def holds(self, *patterns: Pattern[str]) -> bool:
        """Whether one of the patterns matches most of the cells."""
        return any(words.mostly(pattern, self.sample) for pattern in patterns)

    @cached_property
    def is_numeric(self) -> bool:
        return self.holds(words.NUMBER)

    @property
    def may_be_results(self) -> bool:
        return words.may_be_results(self.sample)

    @cached_property
    def is_varied(self) -> bool:
        """Whether hardly a cell occurs twice, as in a column of names or of labels."""
        return 4 * len(set(self.sample)) > 3 * len(self.sample)


@dataclass
class Table:
    """The selected cells, and what is learnt about them as they are read."""

    selection: Selection
    lines: Sequence[int] = ()
    columns: list[Column] = field(default_factory=list)
    header_line: int | None = None
    title: str = ""
    #: The columns that hold the labels, and those that are counted.
    labels: Column | None = None
    counted: list[Column] = field(default_factory=list)
    #: The lines, of those above, that are totals or the like, and are not counted.
    left_out: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    @cached_property
    def is_saved_table(self) -> bool:
        """Whether this is the table that chapter 13 saves, whose outcomes are already settled."""
        return [column.heading for column in self.columns[:3]] == ["outcome", "count", "δ = 0"]

    @property
    def may_have_notes(self) -> bool:
        """Whether a row may be no data. Not so in a collection, or among declared outcomes."""
        is_settled = self.selection.outcomes or self.is_saved_table
        return self.selection.sheet.headings is None and not is_settled

    @property
    def heading(self) -> str:
        """What the outcomes are of: the heading, unless the title says more."""
        heading = (self.labels or self.counted[0]).heading if self.counted else ""
        is_vague = words.RESULT.fullmatch(heading)
        return self.title if is_vague and words.DIE.fullmatch(self.title) else heading

    def rows(self) -> Iterator[tuple[int, Row]]:
        """Each line that is not left out, with its counted cells."""
        cells = zip(*(column.cells for column in self.counted), strict=True)
        return (row for row in zip(self.lines, cells, strict=True) if row[0] not in self.left_out)

    def cells(self) -> Iterator[str]:
        """The counted cells, in the order of reading."""
        return chain.from_iterable(map(itemgetter(1), self.rows()))

    def lines_of(self, cells: Collection[str]) -> list[int]:
        found = (line for line, row in self.rows() if any(cell in cells for cell in row))
        return list(dict.fromkeys(found))

    def stands_apart(self, line: int) -> bool:
        """Whether this is the last line, after an empty one, in a table that has few such."""
        if line != self.lines[-1] or len(self.lines) < 3 or line - 1 in self.selection.skip:
            return False
        return line - self.lines[-2] > 1 and self.lines[-2] - self.lines[0] < 1.5 * (
            len(self.lines) - 2
        )

    def leave_out(self, line: int, what: str) -> None:
        self.left_out.add(line)
        if len(self.notes) < 20:
            self.notes.append(f"Left out the {what} on line {line}.")

    def fault(self, lines: list[int], cause: str, *answers: Arguments) -> Question:
        """The question about some lines, whose first answer is to go on without them."""
        can_skip = lines and not set(lines).issuperset(self.lines)
        skipping = [self.selection.skipping(lines)] if can_skip else []
        return Question(cause, *skipping, *answers, lines=lines)

    def vouches_for(self, line: int) -> bool:
        """Whether the caller has said that this line holds data, by beginning or ending there."""
        named = self.selection.lines
        return named is not None and line in (named.start, named.stop - 1)

    def doubt(self, line: int, cause: str) -> None:
        """Ask whether a line holds data, unless the caller has said so."""
        if not self.vouches_for(line):
            named = self.selection.lines or range(1, self.selection.sheet.lines[-1] + 1)
            top = line if line == self.lines[0] and not self.header_line else named[0]
            rows = {"rows": f"{top}:{line if line == self.lines[-1] else named[-1]}"}
            raise self.fault([line], cause, rows)


def lay_out(table: Table) -> None:
    """Fill in the table's lines and columns."""
    selection = table.selection
    lines, body = selection.cells()
    headings = selection.cut(selection.sheet.headings or ())
    if selection.skip:
        table.notes.append(f"Left out as asked: line {some(sorted(selection.skip))}.")
    if body and selection.sheet.headings is None:
        top = _read_the_top(table, lines, body)
        headings = body[top - 1] if table.header_line else ()
        lines, body = lines[top:], body[top:]
    width = max(len(headings), max(map(len, body), default=0))
    if width > MOST_COLUMNS:
        if filled(headings)[1:] or selection.kind == "counts":
            raise Question(f"The table has over {MOST_COLUMNS:,} columns.")
        # A long typed list is taken as one column.
        lines = array("i", (line for line, row in zip(lines, body, strict=True) for _ in row))
        body, width = list(map(cache(lambda cell: (cell,)), chain.from_iterable(body))), 1
    if width * len(body) > 10**6 + 20 * sum(map(len, body)):
        raise Question("A few lines are far longer than the rest. Give each line the same cells.")
    table.lines = lines
    for i in range(width):
        heading, cells = (
            "".join(headings[i : i + 1]),
            [row[i] if i < len(row) else "" for row in body],
        )
        if heading or any(cells):
            table.columns.append(Column(selection.within.start + i, heading, cells))
    for line, row in zip(lines, body, strict=True) if filled(headings)[1:] else ():
        if any(row[len(headings) :]):
            cause = (
                f"Line {line} has more cells than the header. Put a cell with a comma in quotes."
            )
            raise table.fault([line], cause)


def _read_the_top(table: Table, lines: Sequence[int], body: list[Row]) -> int:
    """Note the titles and the header, and return how many rows they take."""
    top, is_dense = 0, lines[-1] - lines[0] < 2 * (len(lines) - 1)
    while top < min(20, len(lines) - 1) and not table.vouches_for(lines[top]):
        is_apart = is_dense and lines[top + 1] - lines[top] > 1
        if not is_title(body[top], body[top + 1 : top + SAMPLE], is_apart, table.selection):
            break
        table.title += " ".join(filled(body[top])) + " "
        table.notes.append(f"Left out the title on line {lines[top]}.")
        top += 1
    is_headed = is_header(body[top], body[top + 1 : top + SAMPLE], table.selection)
    if is_headed is None and not table.vouches_for(lines[top]):
        cause = f"Line {lines[top]} may be a header, or may hold data."
        raise Question(cause, {"header": True}, {"header": False}, lines=[lines[top]])
    table.header_line = lines[top] if is_headed else None
    return top + 1 if is_headed else top
