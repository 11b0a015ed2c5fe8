"""A mark is true of the answer as it now stands, and says what is the matter."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from bayesinv.teaching import check
from tools.chapters import run_cell

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda x: ..., "Not tried yet"),
        (lambda x: x * x, "Right. It passes all 2 cases."),
        (lambda x: x + x, "(3) gives 6, and should give 9.\nHint: square it"),
        (lambda x: 1 / (x - 2), "(2) gives an error. ZeroDivisionError"),
        (lambda x: None, "needs a return"),
        (lambda x: [x * x] * 2, "gives (4, 4)"),
        (lambda x: np.nan, "gives nan"),
        (lambda x: str(x * x) + ".0", "gives '4.0', and should give 4.\nHint: that is text"),
        (4, "should be a function"),
    ],
)
def test_a_function(answer, words):
    verdict = check(answer, lambda x: x**2, cases=[2, 3], mistakes={"square it": lambda x: 2 * x})
    assert words in str(verdict) and bool(verdict) == words.startswith("Right")


def test_a_value_is_not_given_away():
    assert str(check(0.4, 0.25)) == "Not yet: your answer is 0.4."
    assert str(check(10, 6)) == "Not yet: your answer is 10."
    assert str(check(0.36, 6 / 17)) == "Not yet: your answer is 0.36."
    assert str(check(248, 249)) == "Not yet: your answer is 248."


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        (Fraction(6, 17), 6 / 17),
        (6 / 17, Fraction(6, 17)),
        (Decimal("0.25"), 0.25),
        ("0.25", 0.25),
        (" Don’t know", "don't know"),
        (["Fair", 1 / 3], ("fair", Fraction(1, 3))),
        (0.5 + 0j, 0.5),
        pytest.param(2**2000, 2**2000, id="huge"),
        (np.inf, np.inf),
        (0.1 + 0.2 - 0.3, 0),
        (1e-13 * (1 + 1e-9), 1e-13),
        (1e6 / 49 * 49, 1_000_000),
        (1.0000001e24, 1e24),
        ({"tails": 0.1 + 0.2, "heads": 0.7}, {"heads": 0.7, "tails": 0.3}),
        ([{"b": {8, 0}, "a": 1}], [{"a": 1, "b": frozenset([0, 8])}]),
    ],
)
def test_a_right_answer_in_another_form_passes(answer, right):
    assert check(answer, right)


@pytest.mark.parametrize(
    ("answer", "right", "words"),
    [
        (0.3529, 6 / 17, "rounded to 4 decimals"),
        (0.066, 1 / 15, "cut off after 3 decimals"),
        (0.07, 1 / 15, "rounded to 2 decimals"),
        (-0.4, -6 / 17, "rounded to 1 decimal."),
        (54_000, 54_256, "rounded to the nearest 1,000"),
        ([0.2, 0.07], [0.2, 1 / 15], "rounded to 2 decimals"),
        ((160, 000), 160_000, "with no comma"),
        (1_000_001, 1_000_000, "1,000,001"),
        (1_000_000.5, 1e6, "1000000.5"),
        ([10**18 + 1], [10**18], "001)"),
        (np.array([5, 10**7 + 1]), [5, 10**7], "10,000,001"),
        (0, 1e-13, "is 0."),
        ([1, 2e-13], [1, 1e-13], "2e-13"),
        ({"heads": 0.7}, {"heads": 0.7, "tails": 0.3}, "heads"),
        ({"heads": 0.3, "tails": 0.7}, {"heads": 0.7, "tails": 0.3}, "heads"),
        ({1, 2}, {1, 3}, "{1, 2}"),
        ([0.33, 0.67], [1 / 3, 2 / 3], "rounded to 2 decimals"),
        ("0.3529", 6 / 17, "quotes"),
        ("6/17", 6 / 17, "quotes"),
        ("35.29%", 6 / 17, "per cent sign"),
        (600 / 17, 6 / 17, "a percentage"),
        (35.3, 6 / 17, "a percentage"),
        ((0, 35), 6 / 17, "a list of 2, and the answer is a single number"),
        ("a half", 0.5, "should be a number"),
        (0.5 + 3j, 0.5, "complex"),
        (np.inf, 0.5, "∞"),
        pytest.param(2**2000, 0.5, "1.148131e+602", id="huge"),
        pytest.param(10**5000, "fair", "e+5000", id="too long to print"),
        pytest.param([2**2000], [2**2000 + 1], "e+602", id="huge in a list"),
        (np.arange(10**6), np.minimum(np.arange(10**6), 99), "differs is at [100]"),
        (np.ones((999, 999)), 1, "shape (999, 999)"),
        pytest.param("x" * 10**6, "fair", "…", id="long text"),
    ],
)
def test_a_wrong_answer_is_told_briefly_what_is_the_matter(answer, right, words):
    verdict = check(answer, right)
    assert not verdict and words in str(verdict) and len(str(verdict)) < 500


def test_a_message_never_shows_the_same_number_twice():
    verdict = check(lambda x: 1 + 2e-9, lambda x: 1, cases=[0], rtol=1e-9)
    assert "gives 1.000000002, and should give 1." in str(verdict)


def test_a_tolerance_that_is_given_is_the_one_used():
    assert check(1_000_001, 1_000_000, rtol=1e-5) and check(0, 1e-13, atol=1e-12)
    assert not check(1_000_001, 1_000_000, atol=0.5)


def test_the_hints_on_per_cent_lead_to_an_answer_that_is_in_per_cent(run_chapter):
    chapter = run_chapter("09-hellinger-sets")
    (cell,) = [c for c in chapter.notebook.cells if "check(\n    per_cent," in c.source]
    for answer, words in [("1%", "no per cent sign."), (0.01, "give 5."), (100, "give 5.")]:
        assert run_cell(cell.source, chapter.names | {"per_cent": answer}).message.endswith(words)
    assert run_cell(cell.source, chapter.names | {"per_cent": 1})
