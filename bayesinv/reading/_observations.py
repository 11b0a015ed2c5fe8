"""Count cells that each hold one observation, or a typed sequence of them."""

import re
from collections import Counter
from itertools import chain, repeat

from bayesinv.reading import _words as words
from bayesinv.reading._layout import Table
from bayesinv.reading._outcomes import Reading, gather
from bayesinv.reading._selection import declaring
from bayesinv.reading._sequences import split
from bayesinv.reading._sheet import Question, quote, some
from bayesinv.reading._words import key, mostly

_NO_ANSWER = re.compile(r"#[A-Z/0]+[!?]|[HT]{3,}|\?+|(?i:no answer|missing|blank)")


def count(table: Table) -> Reading:
    _leave_out_summaries(table)
    cells = _answers(table)
    parts, found = split(cells, table), Counter[str]()
    for cell, n in cells.items():
        for part, times in Counter(parts[cell]).items():
            found[part] += n * times
    if not table.selection.outcomes and not mostly(words.NUMBER, list(found)[:200]):
        _doubt_words(found, table)
    if found.total() == cells.total() > 0 or len(table.columns) == 1:
        _doubt_numbers(found, table)
    place = "every cell" if table.counted == table.columns else f"column {some(table.counted)}"
    table.notes.append(f"Read observations from {place}.")

    def lines_of(strays: set[str]) -> list[int]:
        return table.lines_of({cell for cell in parts if not strays.isdisjoint(parts[cell])})

    sequence = chain.from_iterable(map(parts.get, table.cells(), repeat(())))
    return gather(found, table, lines_of, sequence)


def _leave_out_summaries(table: Table) -> None:
    """Leave out rows labelled Total or Mean, and ask about an end row that is unlike the rest."""
    first = table.columns[0]
    is_beside = first not in table.counted
    patterns = (words.TOTAL, words.SUMMARY) if is_beside else (words.TOTAL,)
    labels = {c for c in set(first.cells) if any(pattern.fullmatch(c) for pattern in patterns)}
    for line, cell in zip(table.lines, first.cells, strict=True) if labels else ():
        if cell in labels and key(cell) not in table.selection.keys and not table.vouches_for(line):
            table.leave_out(line, "summary")
    for pattern in (words.INTEGER, words.TIME):
        for end in (0, -1) if is_beside and first.holds(pattern) else ():
            line, is_answered = table.lines[end], any(c.cells[end] for c in table.counted)
            is_odd = not pattern.fullmatch(first.cells[end]) and line not in table.left_out
            if is_odd and is_answered and not words.ANSWER.fullmatch(table.counted[0].cells[end]):
                table.doubt(line, f"Line {line} is unlike the others, and may not be an answer.")


def _answers(table: Table) -> Counter[str]:
    """How often each cell occurs, less those that are blank or say that there is no answer."""
    cells = Counter(table.cells())
    blanks = {c for c in cells if words.MISSING.fullmatch(c) and key(c) not in table.selection.keys}
    n_blank = sum(cells.pop(cell) for cell in blanks)
    if any(blanks) or (blanks and len(table.counted) == 1):
        table.notes.append(f"Left out {n_blank} with no answer.")
    if not table.selection.outcomes:
        if not cells:
            raise Question("There are no answers in the table.")
        if "NA" in blanks and all(re.fullmatch("[A-GI-SU-Z][A-Z]", cell) for cell in cells):
            ways = declaring(cells), declaring([*cells, "NA"])
            raise Question("'NA' may be an outcome, or may mean no answer.", *ways)
    # A forgotten separator puts the answer beside the name, as in "Bo HTHH".
    beside = [c for c in table.columns if c not in table.counted and c.is_varied]
    for column in (c for c in beside if blanks and not c.holds(words.NUMBER, words.TOSSES)):
        for line, cell, answer in zip(
            table.lines, column.cells, table.counted[0].cells, strict=True
        ):
            word = cell.rpartition(" ")[2]
            if not answer and (word in cells or re.fullmatch("(?i)[ht]{4,}", word)):
                cause = f"Line {line} has no answer, but has {quote(word)} in another column."
                raise table.fault([line], cause)
    return cells


def _doubt_words(found: Counter[str], table: Table) -> None:
    """Ask about answers that may be no answers: names, notes, errors, or several in one."""
    is_said = table.selection.kind or table.selection.column
    is_usual = len(table.columns) == len(table.counted) and mostly(words.ANSWER, list(found)[:200])
    is_small_form = table.counted[0].number > 1 and table.counted[0].heading and len(found) < 6
    if len(found) == found.total() and not (is_said or is_usual or is_small_form):
        letters = dict.fromkeys("".join(found).upper().replace(" ", ""))
        ways = [declaring(letters)] if len(letters) < 7 else []
        raise Question("No answer occurs twice.", *ways, {"kind": "observations"})
    keys = set(map(key, found))
    for label in found:
        several = re.split(r"[,;] ?| ", key(label))
        is_junk = _NO_ANSWER.fullmatch(label) or words.ADDRESS.fullmatch(label)
        if is_junk or label == table.heading or (len(several) > 1 and keys.issuperset(several)):
            lines = table.lines_of({label})
            cause = f"{quote(label)} on line {lines[0]} may not be one answer."
            raise table.fault(lines, cause, *([] if "@" in label else [declaring(found)]))
    last, cell = table.lines[-1], table.counted[0].cells[-1]
    is_alone = sum(bool(column.cells[-1]) for column in table.columns) == 1
    if found[cell] == 1 and is_alone and table.may_have_notes and len(found) > 1:
        longest = max(label.count(" ") for label in found if label != cell)
        is_prose = cell.count(" ") > longest + 1 or ":" in cell or words.NOTE.fullmatch(cell)
        is_odd = (
            table.stands_apart(last)
            or words.NUMBER.fullmatch(cell)
            or table.columns != table.counted
        )
        if (is_prose or is_odd) and not words.ANSWER.fullmatch(cell):
            table.doubt(last, f"{quote(cell)} on line {last} may be a note, not an answer.")


def _doubt_numbers(found: Counter[str], table: Table) -> None:
    """Ask whether a few numbers, or numbers under an outcome's name, are observations."""
    selection, heading, n = table.selection, table.heading, found.total()
    if selection.kind or not n or not all(map(words.NUMBER.fullmatch, found)):
        return
    if set(found) <= {"0", "1"} and (n > 2 or heading):
        return
    if re.search(r"(?i)\b(heads|tails)\b", heading):
        cause = f"Column {quote(heading)} seems to count one outcome. For the other, add a column "
        raise Question(
            f"{cause}headed Tosses, with the number of tosses.", {"kind": "observations"}
        )
    if not selection.outcomes and any(map(words.FRACTION.fullmatch, found)):
        cause = "The numbers are not all whole, so they may be measurements or shares."
        raise Question(cause, {"kind": "observations"})
    is_asked = words.DIE.fullmatch(heading) or heading.endswith("?") or table.counted[0].number > 1
    is_few = n == len(selection.outcomes) if selection.outcomes else n <= 6
    is_varied = not selection.outcomes and 4 * len(found) > 3 * n and not set(found) <= words.FACES
    is_count = words.COUNT.fullmatch(heading) and len(table.columns) == 1
    if is_varied or is_count or (is_few and not is_asked and not selection.column):
        cause = "The numbers may be observations, or the counts of several outcomes."
        raise Question(cause, {"kind": "observations"}, {"kind": "counts"})
