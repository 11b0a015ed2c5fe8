"""Choose the columns to count, and say whether they hold observations or counts."""

import re

from bayesinv.reading import _words as words
from bayesinv.reading._columns import candidates, holds_names, is_personal
from bayesinv.reading._layout import Column, Table
from bayesinv.reading._sheet import SAMPLE, Arguments, Question, some
from bayesinv.reading._words import is_run, key, mostly, outcome_of

#: The column of labels if there is one, and the columns of counts.
Tally = tuple[Column | None, list[Column]]


def choose(table: Table) -> str:
    """Mark the columns of the one shape that fits the table, and return its kind."""
    kind = table.selection.kind
    if table.selection.column is None and _is_one_list(table):
        table.counted = table.columns
        return kind or "observations"
    columns = candidates(table)
    if kind != "observations":
        tally = _evident_tally(columns, table) or (kind and _declared_tally(columns, table))
        if tally:
            table.labels, table.counted = tally
            return "counts"
    table.counted = _observations(columns, table)
    if not table.counted:
        cause = f"Columns {some(columns)} can be read in several ways."
        raise Question(cause, *_ways(columns, table))
    return "observations"


def _is_one_list(table: Table) -> bool:
    """Whether the cells are a typed list, so that the columns mean nothing."""
    first, *others = table.columns
    if not others or any(column.heading for column in others):
        return False
    rest = [cell for column in others[:SAMPLE] for cell in column.sample]
    if len(table.lines) == 1:
        return len(others) > 1 or first.is_numeric == others[0].is_numeric
    if not first.is_numeric:
        shared = set(map(key, rest))
        are_tosses = first.holds(words.TOSSES) and mostly(words.TOSSES, rest)
        return are_tosses or 2 * sum(key(cell) in shared for cell in first.sample) >= len(
            first.sample
        )
    if is_run(first.sample) and len(first.sample) > 2 or not mostly(words.NUMBER, rest):
        return False
    if len(others) == 1 and len(set(first.sample)) == len(first.sample):
        return False  # these may be faces with their counts
    is_ragged = len(others) > 2 and len(others[-1].sample) < len(first.sample)
    return is_ragged or words.may_be_results([*first.sample, *rest], share=0.9)


def _observations(columns: list[Column], table: Table) -> list[Column]:
    """The columns of observations, if it is evident which they are."""

    def holds_results(column: Column) -> bool:
        is_said = table.selection.kind or column.is_headed(words.DIE, words.REPEAT)
        return bool(is_said) or not column.is_numeric

    if len(columns) == 1:
        return columns
    if table.selection.column is not None:
        return columns if all(map(holds_results, columns)) else []
    columns = [column for column in columns if not holds_names(column)]
    if len(columns) == 1:
        return columns if holds_results(columns[0]) else []
    are_repeats = all(
        column.is_headed(words.REPEAT)
        or (column.holds(words.TOSSES) and re.fullmatch(r"\d*", column.heading))
        for column in columns
    )
    return columns if are_repeats else []


def _evident_tally(columns: list[Column], table: Table) -> Tally | None:
    first = table.columns[0]
    if outcomes := _outcome_columns(columns, table):
        return None, outcomes
    counts = [column for column in columns if column.is_headed(words.COUNT) and column.is_numeric]
    if len(counts) == 1:
        others = [column for column in columns if not column.is_headed(words.COUNT)]
        labels = [column for column in others if column.number < counts[0].number] or others
        if not labels and first not in counts and not first.holds(words.TIME, words.ADDRESS):
            labels = [first] if first.is_varied else []
        if len(labels) == 1 and key(outcome_of(labels[0].heading)) not in words.COIN:
            return labels[0], counts
    pair = [first, *columns] if len(columns) == 1 and first not in columns else columns
    if len(pair) != 2:
        return None
    is_reversed = pair[0].is_numeric and not pair[1].is_numeric and pair == columns
    if is_reversed and (not pair[0].heading or pair[1].is_headed(words.HEADING)):
        pair = pair[::-1]  # as in "7,heads"
    return (pair[0], pair[1:]) if _are_labels_and_counts(pair[0], pair[1], table) else None


def _declared_tally(columns: list[Column], table: Table) -> Tally:
    """The labels and counts, when the caller has said that the numbers are counts."""
    first, leading = table.columns[0], columns[0]
    if len(columns) == 1:
        return first if first is not leading and first.is_varied else None, columns
    if is_personal(leading):
        return None, columns[1:]
    are_faces = is_run(leading.sample) or (leading.is_headed(words.HEADING) and leading.is_varied)
    if not leading.is_numeric or (are_faces and len(table.lines) > 1):
        return leading, columns[1:]
    return None, columns


def _outcome_columns(columns: list[Column], table: Table) -> list[Column]:
    """The columns that each count one outcome, if it is evident that there are such."""
    known = [
        c for c in columns if _is_outcome(c, table) and not c.holds(words.TOSSES, words.ANSWER)
    ]
    numeric = [c for c in columns if c in known or (c.heading and c.is_numeric)]
    trials = [c for c in numeric if c.is_headed(words.TRIALS) and c not in known]
    others = (words.TRIALS, words.COUNT, words.MAYBE_COUNT, words.REPEAT, words.DIE)
    found = [c for c in numeric if c in known or not (c.is_headed(*others) or _is_topic(c))]
    headings = [outcome_of(column.heading) for column in found]
    if len(found) == len(known) == len(trials) == 1 and words.pair_of(headings):
        return found + trials  # so many heads out of so many tosses
    rest = [column for column in columns if column not in found + trials]
    first = table.columns[0]
    are_labels = first.holds(words.ANSWER) or (first.is_numeric and first.is_headed(words.DIE))
    if len(found) < 2 or (len(table.lines) > 1 and first in rest and are_labels):
        return []  # with labels down the side, each column may be a sample of its own
    rows = list(zip(*(column.cells[:SAMPLE] for column in found), strict=True))
    sums = [sum(int(cell) for cell in row if words.INTEGER.fullmatch(cell)) for row in rows]
    are_equal = len(set(sums[:-1] if sums[2:] and sums[-1] == sum(sums[:-1]) else sums)) == 1
    may_be_results = all(column.may_be_results for column in found)
    if any(column.is_headed(words.COUNT) and column.is_numeric for column in rest):
        return []
    if found == known:
        # Columns headed 1, 2, 3, or red and white, may also hold the rolls of several dice.
        may_be_dice = may_be_results and not are_equal and not words.pair_of(headings)
        return [] if may_be_dice else found
    if len(rows) == 1:
        return [] if _may_be_names_and_results(headings, list(rows[0])) else found
    if not all(map(holds_names, rest)):
        return []
    totals = [c.cells[:SAMPLE] for c in table.columns if c.is_headed(words.TOTAL, words.TRIALS)]
    is_named = table.selection.column is not None and not is_run(found[0].sample)
    is_confirmed = (is_named or list(map(str, sums)) in totals) and not may_be_results
    return found if are_equal or is_confirmed else []


def _is_topic(column: Column) -> bool:
    """Whether a heading is one word such as Age, which names a question and not an outcome."""
    return column.is_headed(words.HEADING) and " " not in column.heading


def _is_outcome(column: Column, table: Table) -> bool:
    heading = key(outcome_of(column.heading))
    if heading in table.selection.keys or words.ANSWER.fullmatch(heading) or heading.isdecimal():
        return True
    beside = {key(other.heading) for other in table.columns}
    return any(heading in pair and beside >= set(pair) for pair in words.PAIRS)  # as N beside Y


def _are_labels_and_counts(labels: Column, counts: Column, table: Table) -> bool:
    """Whether the numbers can only be counts of the labels, and not each person's result."""
    rows = zip(labels.cells[:SAMPLE], counts.cells, strict=False)
    pairs = [(name, n) for name, n in rows if name and not words.TOTAL.fullmatch(name)]
    names, numbers = [name for name, _ in pairs], [n for _, n in pairs]
    if any(is_personal(column) or column.holds(words.TIME) for column in table.columns):
        return False
    if len(set(names)) < len(names) or not any(map(words.NUMBER.fullmatch, numbers)):
        return False
    if key(outcome_of(counts.heading)) in words.COIN or counts.is_headed(words.DIE):
        return False
    if not labels.heading and words.TOTAL.fullmatch(labels.cells[-1]) and len(names) <= 12:
        return True
    if not labels.is_numeric:
        if labels.holds(words.ANSWER) or set(map(key, names)) <= table.selection.keys:
            return True
        if counts.is_headed(words.HEADING) and not counts.is_headed(words.MAYBE_COUNT):
            return False
        return labels.is_headed(words.HEADING) or not _may_be_names_and_results(names, numbers)
    if counts.is_headed(words.MAYBE_COUNT):
        is_trial = labels.is_headed(words.ROW_NUMBER) and not labels.is_headed(words.DIE)
        return (
            len(names) <= 12
            and not is_trial
            and (words.is_heading(labels.heading) or is_run(sorted(names)))
        )
    if not labels.heading:
        return words.may_be_results(names) and not set(numbers) <= words.FACES
    return labels.is_headed(words.DIE, words.RESULT) and not labels.is_headed(words.ROW_NUMBER)


def _may_be_names_and_results(labels: list[str], numbers: list[str]) -> bool:
    """Whether "Al 6, Bo 4, Cy 1" may be what each person rolled, tossed or answered."""
    if mostly(words.ANSWER, labels) or not words.may_be_results("".join(numbers)):
        return False
    lengths = set(map(len, numbers))
    may_be_names = len(labels) > 6 or all(label.istitle() and label[1:] for label in labels)
    return may_be_names and (min(lengths) > 3 or (lengths == {1} and len(labels) > 2))


def _ways(columns: list[Column], table: Table) -> list[Arguments]:
    """The selections to offer for a table that can be read in several ways."""
    headings = [column.heading.casefold() for column in table.columns]

    def way(chosen: list[Column], **kind: str) -> Arguments:
        name = chosen[0].heading
        is_plain = (
            re.fullmatch(r"[^\d,;][^,;]{0,39}", name) and headings.count(name.casefold()) == 1
        )
        names = [name] if is_plain and len(chosen) == 1 else [column.number for column in chosen]
        return table.selection.choosing(names) | kind

    first, ways = columns[0], []
    has_labels = first.is_varied and (not first.is_numeric or is_run(first.sample))
    has_labels = has_labels and not (first.holds(words.TOSSES) and len(columns) == 2)
    rest = columns[1:] if has_labels else columns
    numeric = [column for column in rest if column.is_numeric]
    dice = [column for column in numeric if column.is_headed(words.DIE)]
    if numeric == rest and not dice:
        if has_labels and (len(numeric) == 1 or not holds_names(first)):
            ways.append(way(columns, kind="counts"))
        if len(numeric) > 1:
            ways.append(way(numeric, kind="counts"))
    tosses = [column for column in rest if column.holds(words.TOSSES)]
    for alike in (tosses, dice or numeric):
        if len(alike) > 1 and (alike is tosses or all(c.may_be_results for c in alike)):
            ways.append(way(alike, kind="observations"))
    if len(columns) == 2 and numeric == columns[1:] and not (has_labels or dice):
        ways.append(way(columns, kind="counts"))
    if has_labels and len(columns) == 2 and numeric:
        return [*ways, way(numeric, kind="observations")]
    return ways + [way([column]) for column in rest if not holds_names(column)]
