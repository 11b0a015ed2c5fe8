"""The explorer mechanism, the checker and the formatting of numbers."""

import gc
from fractions import Fraction

import numpy as np
import pytest

from bayesinv.teaching import Button, Choice, LogSlider, Slider, Steps, check, explore, label, table
from bayesinv.teaching._text import readable

pytestmark = pytest.mark.filterwarnings("error")

HABITS = {
    "nothing": lambda ax: None,
    "title": lambda ax: ax.set_title("only now", color="red"),
    "limits": lambda ax: ax.set(xlim=(0, 9), ylabel="only now"),
    "scale": lambda ax: ax.set_yscale("log"),
    "ticks": lambda ax: ax.set_xticks([0.3], ["x"]),
    "grid": lambda ax: ax.grid(),
    "categories": lambda ax: ax.bar(["a", "b"], [1, 2]),
    "legend": lambda ax: ax.legend(["a"]),
    "image": lambda ax: ax.imshow([[1, 2]]),
    "clear": lambda ax: ax.clear(),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_frame_leaves_no_trace_on_the_next(habit):
    @explore("A line.")
    def picture(ax, height=Slider("height", 1, 5, 2)):
        ax.plot([0, 1], [1, height])
        if height == 4:
            HABITS[habit](ax)

    first, slider = picture._view.value, picture._widgets["height"]
    slider.value = 4
    assert picture._view.value != first and picture._alert.value == ""
    slider.value = 2
    assert picture._view.value == first


def test_the_backdrop_is_drawn_once_and_nothing_piles_up():
    calls = []

    def backdrop(ax):
        calls.append(ax.figure.colorbar(ax.imshow([[0, 1]])))

    @explore("A dot on a map.", backdrop=backdrop)
    def picture(ax, clicks=Button("Move")):
        ax.plot(clicks / 100, 0, "o")
        return {"clicks": clicks}

    def artists_after(clicks):
        for _ in range(clicks):
            picture._widgets["clicks"].click()
        gc.collect()
        return sum(type(thing).__name__ == "Line2D" for thing in gc.get_objects())

    assert artists_after(2) >= artists_after(10)
    assert len(calls) == 1 and ">12<" in picture._view.value


def test_an_error_shows_in_the_widget_and_then_clears():
    @explore("A line.")
    def picture(ax, x=Choice("divisor", {"one": 1, "zero": 0})):
        return {"ratio": 1 / x}

    picture._widgets["x"].value = 0
    assert "ZeroDivisionError" in picture._alert.value
    picture._reset_button.click()
    assert picture._alert.value == ""


def test_text_stays_text():
    @explore('"><b>x</b>')
    def picture(ax, x=Steps("size", [1, 2], 1)):
        label(ax, 0.5, 0.5, "$5 a_b^$")
        return {"<b>x</b>": "$5 and $6"}

    for html in (picture._view.value, table(["<b>x</b>"], [["$5 and $6"]])._repr_html_()):
        assert "<b>" not in html and "&lt;b&gt;x" in html and "$5" not in html


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: explore(lambda ax: None), "needs a description"),
        (lambda: explore("x")(lambda: None), "receive its axes"),
        (lambda: explore("x")(lambda ax: ax.twinx()), "backdrop"),
        (lambda: explore("x")(lambda ax: 3), "as a dict"),
        (lambda: Slider("x", 0, 1, 2), "value between"),
        (lambda: LogSlider("x", 0, 1, 1), "low > 0"),
        (lambda: Choice("x", "ab", "c"), "among them"),
        (lambda: table("ab", ["abc"]), "row 1 has 3"),
        (lambda: check(1, abs), "some cases"),
    ],
)
def test_a_mistake_in_an_explorer_fails_its_cell(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_sliders_stop_at_round_numbers():
    assert Slider("x", 0.0, 0.3, 0.1, step=0.1).stops == [0, 0.1, 0.2, 0.3]
    stops = LogSlider("m", 1, 100, 7, per_decade=2, also=[49]).stops
    assert stops == [1, 3, 7, 10, 32, 49, 100] and all(type(stop) is int for stop in stops)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (np.int64(12345), "12,345"),
        (12345.678, "12,346"),
        (-0.0, "0"),
        (np.inf, "∞"),
        (np.array([1 / 3, 2e-7]), "(0.3333, 2e-07)"),
        (Fraction(2, 15), "2/15"),
        (np.nextafter(0.15625, 1), "0.1562"),
    ],
)
def test_readable(value, text):
    assert readable(value) == text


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
        (4, "should be a function"),
    ],
)
def test_the_checker(answer, words):
    verdict = check(answer, lambda x: x**2, cases=[2, 3], mistakes={"square it": lambda x: 2 * x})
    assert words in str(verdict)


def test_the_checker_on_values_does_not_give_the_answer_away():
    assert str(check(0.3, 0.25)) == "Not yet: your answer is 0.3."
    assert str(check(Fraction(1, 4), 0.25)) == str(check(" Fair", "fair")) == "Right."
