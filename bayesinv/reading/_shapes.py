"""Which shape a table has: observations, labels and counts, or a column for each outcome.

The `_RULES` are tried in order, from what headings spell out to what is merely possible.
The first that finds any shape decides. If it finds one, that is read, and if several, we ask.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from bayesinv.reading import _cells
from bayesinv.reading._cells import SAMPLE, commonest, counts_up, key, some, words
from bayesinv.reading._observations import are_observations
from bayesinv.reading._outcomes import PAIRS, pair_of
from bayesinv.reading._sheet import Arguments, Refusal, Sheet
from bayesinv.reading._table import WHO, Column, Table


class Shape(NamedTuple):
    name: str  # "observations", "tall" for labels and counts, or "wide" for a column each
    columns: list[Column]

    @property
    def kind(self) -> str:
        return "observations" if self.name == "observations" else "counts"


def is_sequence(sheet: Sheet) -> bool:
    """Whether rows with no header hold cells of one sort, so that a cell's column means nothing."""
    rows = [[cell for cell in row[:SAMPLE] if cell.strip(",;| ")] for row in sheet.rows[:SAMPLE]]
    wide = [row for row in rows if len(row) > 1]
    if 2 * len(wide) < len(rows) or (len(rows) == 1 and sheet.separator == " " and rows[0][2:]):
        return True
    held = commonest(row[0] for row in wide)
    if held != commonest(row[-1] for row in wide):
        return False
    return held == "coin" or len(wide) == 1 or not _keep_to_columns(wide, held)


def _keep_to_columns(rows: list[list[str]], held: str) -> bool:
    """Whether the first cells are names, an index, faces beside counts, or heads beside tails."""
    firsts = [row[0] for row in rows]
    if held == "word":
        return set(firsts).isdisjoint(chain(*(row[1:] for row in rows)))
    sums = {sum(_cells.integer(cell) or 0 for cell in row) for row in rows}
    paired = len(set(firsts)) == len(rows) or len(sums) == 1
    return counts_up(firsts) or (paired and set(map(len, rows)) == {2})


def choose(table: Table, sheet: Sheet) -> Shape:
    """The one shape that fits, or a refusal with the arguments that choose each."""
    kind, start = sheet.ask.kind, f"From {sheet.place(0)} on"
    for rule in _RULES:
        shapes = [s for s in rule(table) if kind in (None, s.kind)]
        shapes = [s for s in shapes if set(table.named) <= set(s.columns)]
        if len(shapes) > 1:
            shapes.sort(key=lambda shape: not _is_tally(shape, table))
            used = some((c for c in table.columns if any(c in s.columns for s in shapes)), 20)
            cause = f"{start}, the table is ambiguous: columns {used} can be read in several ways."
            raise Refusal(cause, *(_arguments(shape, table, sheet) for shape in shapes[:12]))
        if shapes:
            _doubt(shapes[0], table, sheet, rule in (_declared, _wide, _one_number) and not kind)
            return shapes[0]
    cause = f"there are no {kind or 'data'} in columns {some(table.named or table.columns, 20)}"
    raise Refusal(f"{start}, {cause}.", {"kind": None})


def _is_tally(shape: Shape, table: Table) -> bool:
    """Whether it takes the table for faces beside their counts, and so is offered first."""
    label, *counts = shape.columns
    if shape.name != "tall" or shape.columns != table.useful:
        return False
    if label.heading:
        return _are_outcomes(label) and not (_are_small(counts) or _add_up_alike(counts))
    return label.sort == "number" and not label.numbering and _may_be_tall(shape.columns)


def _doubt(shape: Shape, table: Table, sheet: Sheet, guessed: bool) -> None:
    """Doubt counts that may be rolls, and columns that may be students who count the faces."""
    first, counted = table.columns[0], guessed and shape.kind == "counts"
    if shape.name == "wide" and _are_outcomes(first) and first not in shape.columns:
        remedy = _arguments(Shape("tall", [first, *shape.columns]), table, sheet)
        sheet.doubt(f"The headings were counted, but the outcomes may be in {first}.", remedy)
    elif counted and not _are_outcomes(shape.columns[0]) and _may_be_rolls(table):
        remedy = _arguments(Shape("observations", table.numbers), table, sheet)
        sheet.doubt("The numbers were read as counts, but may be one observation each.", remedy)


def _are_outcomes(column: Column) -> bool:
    """Whether its heading or its cells say that it lists the outcomes."""
    listed = column.role == "outcome" or column.sort == "coin"
    return listed and column.distinct and len(column.cells) > 1


def _may_be_rolls(table: Table) -> bool:
    """Whether counts are small or much repeated, and are among any declared outcomes."""
    values = [value for c in table.numbers for value in c.values]
    if table.ask.known:
        return table.size > 1 and table.ask.known.issuperset(map(str, values))
    if len(values) < 3 or max(values) > 100:  # 254613 may be six rolls
        return {bool(re.fullmatch("[1-6]{4,}|[01]{4,}", str(n))) for n in values} == {True}
    return _are_small(table.numbers) or (len(set(values)) < 0.8 * len(values) and max(values) <= 20)


def _arguments(shape: Shape, table: Table, sheet: Sheet) -> Arguments:
    """The arguments that choose this shape."""
    first, last = shape.columns[0].number, shape.columns[-1].number
    if len(shape.columns) == last - first + 1 > 3:
        return sheet.naming(f"{first}-{last}") | {"kind": shape.kind}
    names = [table.name_of(c) for c in shape.columns]
    if shape.name == "tall" and not names[2:] and len(table.labels_for(shape.columns[-1])) == 1:
        names = names[-1:]
    return sheet.naming(names if len(names) > 1 else names[0]) | {"kind": shape.kind}


def _declared(table: Table) -> list[Shape]:
    """The headings are the outcomes that were declared."""
    declared = [c for c in table.countable if key(c.heading) in table.ask.known]
    numbered = {c for c in table.countable if c.heading.isdigit()}
    return [Shape("wide", declared)] if len(declared) > 1 and numbered <= set(declared) else []


def _sides(table: Table) -> Iterator[dict[Column, str]]:
    """For each known pair, the columns whose headings name just one of its sides."""
    numbers = [c for c in table.countable if c.role != "percent" and not (c.numbering and c.role)]
    for pair in (pair for pair in PAIRS if pair[0] not in ("1", "y")):
        said = {c: set(pair) & set(words(c.heading).split()) for c in numbers}
        yield {c: sides.pop() for c, sides in said.items() if len(sides) == 1}


def _two_sides(table: Table) -> list[Shape]:
    """Heads and Tails. Columns after them are outcomes too if the rows add up alike with them."""
    sides = next(([*s] for s in _sides(table) if len(s) == len({*s.values()}) == 2), [])
    more = [c for c in table.numbers if sides and c not in sides and c.number > sides[0].number]
    if not more or table.size == 1 or {"edge", "side", "other"} & {key(c.heading) for c in more}:
        return [Shape("wide", sides + more)] if sides else []
    both = [Shape("wide", sides + more), Shape("wide", sides)]
    return [shape for shape in both if _add_up_alike(shape.columns)] or both


def _one_side(table: Table) -> list[Shape]:
    """Heads and Tosses."""
    trials = [c for c in table.countable if c.role == "trials" or _cells.is_total(c.heading)]
    side = next(([*s] for s in _sides(table) if len(s) == 1), trials)
    fits = len(trials) == 1 and side != trials and side[0].role != "outcome"
    return [Shape("wide", side + trials)] if fits else []


def _sides_down(table: Table) -> list[Shape]:
    """Heads and Tails run down the first column, and the students' counts end in a Total."""
    sums = [c for c in table.columns if c.role == "sum" and _cells.is_total(c.heading)]
    first = table.columns[0]
    sided = table.size == 2 and first.distinct and pair_of(map(key, first.cells))
    if not sided or first.sort == "number":
        return []
    return (
        [Shape("tall", [first, *sums])] if sums else _across(table) * (table.ask.kind == "counts")
    )


def _headed_counts(table: Table) -> list[Shape]:
    """A heading such as Frequency says which column counts."""
    counts = [c for c in table.columns if c.role == "count"]
    if len(counts) == 1 and (tallied := _beside_tally(counts[0], table)):
        shapes = [Shape("observations", [c]) for c in tallied]
        if sum(counts[0].values) in (len(_cells.filled(c.cells)) for c in tallied):
            return shapes
        return shapes + [
            Shape("tall", [label, *counts])
            for label in table.labels_for(counts[0])
            if label.distinct
        ]
    if len(table.useful) == 1 and table.useful[0].distinct:  # to be refused as percentages
        counts = counts or [c for c in table.columns if c.role == "percent"][:1]
    return [Shape("tall", [label, c]) for c in counts for label in table.labels_for(c)]


def _beside_tally(counts: Column, table: Table) -> list[Column]:
    """The longer columns of recurring answers, if these counts have labels of their own length."""
    short = [c for c in table.useful if len(c.sample) == len(counts.sample)]
    longer = [c for c in table.answers if len(c.sample) > len(counts.sample) and not c.distinct]
    return longer if len(short) > 1 and table.ask.kind != "counts" else []


def _repeats(table: Table) -> list[Shape]:
    """The headings are Toss 1, Toss 2 and so on. With `kind`, any numbered heading will do."""
    answers = table.answers
    repeated = all(c.role == "repeat" for c in answers) or (table.ask.kind and _stem(answers))
    return [Shape("observations", answers)] if answers and repeated else []


def _wide(table: Table) -> list[Shape]:
    """There is one number under each heading, or the user has named columns unlike rolls."""
    numbers = table.named or [c for c in table.countable if not c.role]
    one_row = table.size == 1 and all(c.heading for c in numbers)
    named = table.named and numbers == table.numbers
    named = named and not (_may_be_tall(numbers) or _across(table))
    if len(numbers) > 1 and (one_row or (named and not _are_small(numbers) and not _stem(numbers))):
        return [Shape("wide", numbers)]
    return []


def _across(table: Table) -> list[Shape]:
    """The outcomes run down the first column, and each student has a column of counts."""
    columns = table.named or table.useful
    if len(columns) < 3 or (label := columns[0]).role in WHO or not label.distinct:
        return []
    labelled = label.sort != "number" or counts_up(label.sample) or words(label.heading) == "face"
    counted = all(c.sort == "number" for c in columns[1:])
    return [Shape("tall", columns)] if labelled and counted and table.size > 1 else []


def _one_number(table: Table) -> list[Shape]:
    """One column holds numbers. They count the labels beside them, or are observations."""
    if len(table.numbers) != 1 or not (labels := table.labels_for(table.numbers[0])):
        return []
    column, label = table.numbers[0], labels[0]
    counted, observed = Shape("tall", [label, column]), Shape("observations", [column])
    if not set(table.answers) <= {label, column}:
        return []
    if label.role in WHO or (column.role == "outcome" and not _are_large(column)):
        return [observed] if label.sort != "coin" else []
    if not label.distinct or table.has_replies:
        return []
    if label.sort == "number" and table.size > 12 and are_observations(Counter(column.sample)):
        return [observed]
    return [counted] if _must_count(label, column) else [observed, counted]


def _must_count(label: Column, column: Column) -> bool:
    """Whether numbers beside labels that never recur can hardly be rolls or tosses."""
    if column.typed and any(value % 1000 for value in column.values):  # 46264642, not 10000000
        return False
    if label.sort == "number":  # which may be an index
        faces = words(label.heading) in ("face", "outcome", "value")
        return faces or (label.numbering and _are_large(column))
    bits = len(column.cells) > 2 and label.heading and set(column.values) <= {0, 1}
    return label.role == "outcome" or not (bits or (len(column.cells) > 4 and _are_small([column])))


def _one_answer(table: Table) -> list[Shape]:
    """Only one column is left once names, times and row numbers are set aside."""
    if len(table.answers) != 1 or (column := table.answers[0]).role in ("count", "trials"):
        return []
    shapes, first = [Shape("observations", [column])], table.columns[0]
    if table.spaced and first.cells[:2] == ["1", "2"] and column.distinct and not column.heading:
        shapes.append(Shape("tall", [column, first]))  # "1 red" and "2 blue" may be counts
    return shapes


def _possible(table: Table) -> list[Shape]:
    """Every way in which the columns could be read, the fullest first."""
    answers, numbers, across = table.answers or table.useful, table.numbers, _across(table)
    if across and table.named and table.ask.kind == "counts":
        return across
    sorts = dict.fromkeys(c.sort for c in answers)
    alike = [[c for c in answers if c.sort == held] for held in sorts]
    groups = [table.named] if table.named and table.ask.kind else alike
    shapes = [Shape("observations", group) for group in groups if len(group) > 1]
    if not _are_dice(numbers):
        if len(numbers) > 1 and (numbers[0].heading or not _may_be_tall(numbers)):
            shapes.insert(len(shapes) if _are_small(numbers) else 0, Shape("wide", numbers))
        shapes[1:1] = across
    return [*shapes, *_each_counted(table), *(Shape("observations", [c]) for c in answers)]


def _each_counted(table: Table) -> Iterator[Shape]:
    """Each column of numbers, as the counts of the labels that it may have."""
    sums = [c for c in table.columns if c.role == "sum"]
    for column in dict.fromkeys(sums + table.numbers[:SAMPLE]):
        labels = table.labels_for(column)
        for c in labels:
            whose = c.role in WHO and len(table.numbers) > 1
            if not whose and (c.distinct or table.ask.kind or c in table.named or not c.heading):
                yield Shape("tall", [c, column])
        if not labels and table.numbers == [column]:
            yield Shape("tall", [column])


_RULES = (
    *(_declared, _two_sides, _one_side, _sides_down, _headed_counts, _repeats),  # by name
    *(_wide, _one_number, _one_answer, _possible),
)


def _are_dice(columns: list[Column]) -> bool:
    """Whether they are headed as Die 1 and Die 2 are, and hold what a die shows."""
    headed = _cells.role(_stem(columns)) == "outcome" or all(c.role == "outcome" for c in columns)
    return headed and _are_small(columns)


def _are_large(column: Column) -> bool:
    return max(column.values, default=0) > max(6, len(column.cells))


def _are_small(columns: list[Column]) -> bool:
    """Whether they hold only what a coin or a die shows."""
    values = {value for c in columns for value in c.values}
    return values <= {0, 1} or values <= set(range(1, 7))


def _add_up_alike(columns: list[Column]) -> bool:
    sums = Counter(map(sum, zip(*(c.values for c in columns), strict=False)))
    return sums.total() > 2 and max(sums.values()) > 0.9 * sums.total()


def _may_be_tall(columns: list[Column]) -> bool:
    """Whether these could be faces and their counts, as heads and tails out of 10 could not."""
    return len(columns) == 2 and columns[0].distinct and not _add_up_alike(columns)


def _stem(columns: list[Column]) -> str:
    """What is common to headings that differ only in a number, as Die 1 and Die 2 do."""
    stems = {re.sub(r"\s*#?\d+\s*", "", c.heading) for c in columns}
    return stems.pop() if len(stems) == 1 < len({c.heading for c in columns}) else ""
