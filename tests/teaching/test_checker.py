"""A mark is true of the answer as it now stands, and says what is the matter."""

import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from bayesinv.teaching import check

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
    assert str(check(0.3, 0.25)) == "Not yet: your answer is 0.3."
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
    ],
)
def test_a_right_answer_in_another_form_passes(answer, right):
    assert check(answer, right)


@pytest.mark.parametrize(
    ("answer", "right", "words"),
    [
        (0.3529, 6 / 17, "rounded to 4 decimals"),
        (0.66, 2 / 3, "rounded to 2 decimals"),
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


def test_an_answer_whose_cell_failed_is_not_marked():
    script = """
from IPython.core.interactiveshell import InteractiveShell
run = InteractiveShell.instance().run_cell
run("from bayesinv.teaching import check")
for cell, source in [
    ("answer", "x = 1"), ("answer", "x = (1"), ("other", "y = 2"), ("answer", "x = 1"),
    ("other", "print(x, 1 / 0)"), ("answer", "x 1"), ("answer", "x = 1 / 0"), ("other", "x = 2"),
]:
    run(source, cell_id=cell)
    run("print('STATE', check(x, 1).state)", cell_id="check")
"""
    said = subprocess.check_output([sys.executable, "-c", script], text=True)
    states = [line.split()[-1] for line in said.splitlines() if "STATE " in line]
    assert states == ["right", *["waiting"] * 2, *["right"] * 2, *["waiting"] * 2, "wrong"]
