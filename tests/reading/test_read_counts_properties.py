"""What holds for any input: counts or a refusal, the right counts, and a bounded cost."""

import csv
import io
import tracemalloc
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from bayesinv import read_counts
from bayesinv.reading._reader import brief
from tests.reading.advice import offered

pytestmark = pytest.mark.filterwarnings("error")

FILES = Path(__file__).parent / "input-files"
SAMPLES = [path.read_bytes() for path in sorted(FILES.rglob("*.*"))]
WORDS = "H T heads Tails HTHH HT Total count Name Tosses face red Red n/a #N/A a@b.org 9:00"
NUMBERS = "0 1 2 3 7 10 0110 -3 1.5 61.0 1,234 5.067 50% 1e3 ² ٣"
CELLS = st.sampled_from(
    [*WORDS.split(), *NUMBERS.split(), *' -.%"#', "", "", "point up", "A note at the foot"]
)
ARGUMENTS = st.fixed_dictionaries(
    {},
    optional={
        "column": st.sampled_from([1, 2, "count", "heads", "1-3", [1, 2], "Tacks!", "!", ""]),
        "outcomes": st.sampled_from(["H, T", "1-6", ["red", "Red"], [0, 1], "H"]),
        "header": st.booleans(),
        "rows": st.sampled_from(["1:3", "2:"]),
        "skip": st.sampled_from([1, "2, 3"]),
        "kind": st.sampled_from(["observations", "counts"]),
    },
)


def counts_or_refusal(data, arguments):
    """A refusal is a sentence, and each answer in it gives what it says."""
    try:
        reading = read_counts(data, **arguments)
    except ValueError as error:
        # A sentence of the reader's own, and not a ValueError that escaped from Python or NumPy.
        assert type(error) is ValueError and str(error).endswith(".")
        for answer, gives in offered(str(error)):
            if gives != "a further question":
                assert brief(read_counts(data, **arguments | answer)) == gives
        return
    assert len(set(reading.labels)) == len(reading.labels) == len(reading.counts) > 0
    assert all(type(count) is int and count >= 0 for count in reading.counts)
    assert reading.notes and all(reading.labels)
    if reading.sequence is not None:
        assert tuple(map(reading.sequence.count, reading.labels)) == reading.counts


@settings(max_examples=300)
@given(st.binary() | st.text().map(str.encode), ARGUMENTS)
def test_any_bytes_give_counts_or_a_refusal(data, arguments):
    counts_or_refusal(data, arguments)


@settings(max_examples=600)
@given(st.lists(st.lists(CELLS, max_size=4), max_size=7), st.sampled_from(",;\t "), ARGUMENTS)
@example([["H", "Tails"]], ",", {})
@example([["H", "0"], ["0"], ["Total", "Total", "H", "H"], ["H", "H"]], ",", {})
def test_any_grid_of_likely_cells_does(rows, separator, arguments):
    counts_or_refusal("\n".join(map(separator.join, rows)).encode(), arguments)


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), ARGUMENTS)
def test_every_remedy_for_a_sample_gives_a_reading(sample, arguments):
    counts_or_refusal(sample, arguments)


@settings(max_examples=200)
@given(
    st.lists(CELLS | st.none() | st.floats() | st.integers()) | st.dictionaries(CELLS, CELLS),
    ARGUMENTS,
)
def test_any_collection_gives_counts_or_a_refusal(data, arguments):
    counts_or_refusal(data, arguments)


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), st.integers(0, 6000), st.binary(max_size=3), ARGUMENTS)
def test_any_damaged_sample_does(sample, at, patch, arguments):
    at %= len(sample) + 1
    counts_or_refusal(sample[:at] + patch + sample[at + 1 :], arguments)


LABELS = st.sampled_from(["red", "light green", "a, b", "é", "None", "NA", "AB", "$5", "=1+1"])


@settings(max_examples=200)
@given(
    st.dictionaries(LABELS, st.integers(0, 10**7), min_size=2),
    st.sampled_from(",;\t"),
    *[st.booleans()] * 5,
)
def test_a_table_reads_the_same_however_it_is_dressed(
    counts, mark, title, index, total, share, flip
):
    n = sum(counts.values())
    assume(total or n / 2 not in counts.values())  # such a count may be a total, and is asked about
    rows = [("", "kind", "seen", "part")]
    rows += [(i, k, c, f"{c / (n or 1):.1%}") for i, (k, c) in enumerate(counts.items())]
    rows += [("", "Total", n, "100%")] * total
    rows = [row[1 - index : 3 + share][:: -1 if flip and not index else 1] for row in rows]
    text = io.StringIO()
    csv.writer(text, delimiter=mark).writerows([["Our class"], []] * title + rows)
    reading = read_counts(text=text.getvalue())
    assert dict(zip(reading.labels, reading.counts, strict=True)) == counts


@settings(max_examples=200)
@given(st.lists(st.sampled_from(["H", "T", "h", "t", "HHT", " ", "\n", ", ", "\t"])))
def test_no_typed_toss_is_lost(pieces):
    text = "HTH" + "".join(pieces)
    tosses = tuple(letter for letter in text.upper() if letter in "HT")
    reading = read_counts(text=text)
    assert reading.sequence == tosses
    assert reading.counts == (Counter(tosses)["H"], Counter(tosses)["T"])


def test_past_the_limit_it_refuses_without_reading_on(tmp_path):
    class Endless(io.RawIOBase):
        given = 0

        def read(self, size):
            self.given += min(size, 10**7)
            return b"H" * min(size, 10**7)

    path, stream = tmp_path / "large.csv", Endless()
    with path.open("wb") as file:
        file.truncate(50_000_001)
    for source in ({"source": path}, {"source": stream}, {"text": "H" * 50_000_001}):
        with pytest.raises(ValueError, match="over the limit of 50 MB"):
            read_counts(**source)
    assert stream.given == 50_000_001


@pytest.mark.parametrize("piece", ["HTT", "H\nT\nT\n", "Al,H\nBo,T\nCy,T\n"])
def test_memory_grows_in_proportion(piece):
    peaks = []
    for times in (3000, 12_000):
        tracemalloc.start()
        reading = read_counts(text="Name,Side\n" * ("," in piece) + piece * times)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert reading.counts == (times, 2 * times)
    assert peaks[1] < 5 * peaks[0]
