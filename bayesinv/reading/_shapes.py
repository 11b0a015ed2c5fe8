"""Which shape a table has: observations, labels and counts, or a column for each outcome.

The rules in `choose` are tried in order, from what headings spell out to what is merely possible.
The first that finds any shape decides. If it finds one, that is read, and if several, we ask.
"""

import re
from collections import Counter
from itertools import chain
from typing import NamedTuple

from bayesinv.reading import _cells
from bayesinv.reading._cells import SAMPLE, commonest, counts_up, key, some, words
from bayesinv.reading._observations import are_observations
from bayesinv.reading._outcomes import PAIRS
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
    firsts = [row[0] for row in wide]
    if 2 * len(wide) < len(rows) or (len(rows) == 1 and sheet.separator == " " and rows[0][2:]):
        return True
    if (held := commonest(firsts)) != commonest(row[-1] for row in wide):
        return False
    if held == "coin" or len(wide) == 1:
        return True
    if held == "word":  # words move from column to column
        return not set(firsts).isdisjoint(chain(*(row[1:] for row in wide)))
    # Two numbers in each row may be a face and its count, or heads and tails.
    sums = {sum(_cells.integer(cell) or 0 for cell in row) for row in wide}
    paired = len(set(firsts)) == len(wide) or len(sums) == 1 or sheet.ask.kind == "counts"
    return not (counts_up(firsts) or (paired and set(map(len, wide)) == {2}))


def choose(table: Table, sheet: Sheet) -> Shape:
    """The one shape that fits, or a refusal with the arguments that choose each."""
    kind, start = sheet.ask.kind, f"From {sheet.place(0)} on"
    for rule in _sides, _headed_counts, _repeats, _wide, _one_number, _one_answer, _possible:
        shapes = [s for s in rule(table) if kind in (None, s.kind)]
        shapes = [s for s in shapes if set(table.named) <= set(s.columns)]
        if len(shapes) > 1:
            used = some((c for c in table.columns if any(c in s.columns for s in shapes)), 20)
            cause = f"{start}, the table is ambiguous: columns {used} can be read in several ways."
            raise Refusal(cause, *(_arguments(shape, table, sheet) for shape in shapes[:12]))
        if shapes and rule in (_wide, _one_number) and _may_be_rolls(shapes[0], table):
            remedy = _arguments(Shape("observations", table.numbers), table, sheet)
            sheet.doubt("The numbers were read as counts, but may be one observation each.", remedy)
        if shapes:
            return shapes[0]
    cause = f"there are no {kind or 'data'} in columns {some(table.named or table.columns, 20)}"
    raise Refusal(f"{start}, {cause}.", {"kind": None})


def _may_be_rolls(shape: Shape, table: Table) -> bool:
    """Whether counts are small or much repeated, and nothing said that they are counts."""
    values = [value for c in table.numbers for value in c.values]
    told = table.ask.kind or table.ask.known or shape.columns[0].role == "outcome"
    told = told or shape.columns[0].sort == "coin"
    if told or shape.kind != "counts" or not values:
        return False
    if len(values) < 3 or max(values) > 100:  # 254613 may be six rolls
        return all(re.fullmatch("[1-6]{4,}|[01]{4,}", str(value)) for value in values)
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


def _sides(table: Table) -> list[Shape]:
    """Headings name the outcomes: those declared, Heads and Tails, or Heads and Tosses.

    Columns after Heads and Tails are outcomes too if the rows add up alike with them.
    """
    numbers = [c for c in table.named or table.columns if c.sort in ("number", "")]
    declared = [c for c in numbers if key(c.heading) in table.ask.known]
    numbered = [c for c in numbers if c.heading.isdigit()]
    if len(declared) > 1 and set(numbered) <= set(declared):
        return [Shape("wide", declared)]
    trials = [c for c in numbers if c.role == "trials" or _cells.is_total(c.heading)]
    numbers = [c for c in numbers if c.role != "percent" and not (c.numbering and c.role)]
    for pair in (pair for pair in PAIRS if pair[0] not in ("1", "y")):
        said = {c: set(pair) & set(words(c.heading).split()) for c in numbers}
        sides = [c for c in numbers if len(said[c]) == 1]
        if len(sides) == 1 == len(trials) and sides != trials and sides[0].role != "outcome":
            return [Shape("wide", sides + trials)]
        if len(sides) == 2 and said[sides[0]] != said[sides[1]]:
            more = [c for c in table.numbers if c not in sides and c.number > sides[0].number]
            groups = [sides + more, sides] if more else [sides]
            even = [group for group in groups if _add_up_alike(group)]
            whole = table.size == 1 or any(
                key(c.heading) in ("edge", "side", "other") for c in more
            )
            return [Shape("wide", g) for g in (groups[:1] if whole else even or groups)]
    return []


def _headed_counts(table: Table) -> list[Shape]:
    """A heading such as Frequency says which column counts."""
    counts = [c for c in table.columns if c.role == "count"]
    if len(counts) == 1 and (tallied := _beside_tally(counts[0], table)):
        return [Shape("observations", [c]) for c in tallied]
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
    numbers = table.named or [c for c in table.columns if c.sort in ("number", "") and not c.role]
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
    labelled = label.sort != "number" or counts_up(label.sample)
    counted = all(c.sort == "number" for c in columns[1:])
    return [Shape("tall", columns)] if labelled and counted and table.size > 1 else []


def _one_number(table: Table) -> list[Shape]:
    """One column holds numbers. They count the labels beside them, or are observations."""
    if len(table.numbers) != 1 or not (labels := table.labels_for(table.numbers[0])):
        return []
    column, label = table.numbers[0], labels[0]
    if not set(table.answers) <= {label, column}:
        return []
    counted, observed = Shape("tall", [label, column]), Shape("observations", [column])
    large = max(column.values, default=0) > max(6, table.size)
    if label.role in WHO or (column.role == "outcome" and not large):
        return [observed] if label.sort != "coin" else []
    if not label.distinct or table.has_replies:
        return []
    if column.typed and any(value % 1000 for value in column.values):  # no round millions
        plain = False
    elif label.sort != "number":
        bits = table.size > 2 and label.heading and set(column.values) <= {0, 1}
        rolls = bits or (table.size > 4 and _are_small([column]))
        plain = label.role == "outcome" or not rolls
    elif table.size > 12 and are_observations(Counter(column.sample)):
        return [observed]
    else:
        plain = (large and label.numbering) or words(label.heading) in ("face", "outcome", "value")
    return [counted] if plain else [observed, counted]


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
    answers, numbers, kind = table.answers or table.useful, table.numbers, table.ask.kind
    sorts = dict.fromkeys(c.sort for c in answers)
    alike = [[c for c in answers if c.sort == held] for held in sorts]
    groups = [table.named] if table.named and kind else alike
    shapes = [Shape("observations", group) for group in groups if len(group) > 1]
    dice = _cells.role(_stem(numbers)) == "outcome" or all(c.role == "outcome" for c in numbers)
    rolls = dice and _are_small(numbers)
    if len(numbers) > 1 and not rolls and (numbers[0].heading or not _may_be_tall(numbers)):
        shapes.insert(len(shapes) if _are_small(numbers) else 0, Shape("wide", numbers))
    if (across := _across(table)) and table.named and kind == "counts":
        return across
    shapes[1:1] = [] if rolls else across
    for column in [c for c in table.columns if c.role == "sum"] + numbers[:SAMPLE]:
        labels = [c for c in table.labels_for(column) if c.role not in WHO or len(numbers) == 1]
        labels = [c for c in labels if c.distinct or kind or c in table.named or not c.heading]
        shapes += [Shape("tall", [label, column]) for label in labels]
    if len(numbers) == 1 and not table.labels_for(numbers[0]):
        shapes.append(Shape("tall", numbers))
    return shapes + [Shape("observations", [c]) for c in answers]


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
