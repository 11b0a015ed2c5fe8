"""The stops of each control, and the numbers that are shown and typed beside it."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pytest

from bayesinv.teaching import Choice, LogSlider, Slider, Steps, explore
from bayesinv.teaching._formatting import readable
from tests import screen

pytestmark = pytest.mark.filterwarnings("error")


def test_sliders_stop_at_round_numbers():
    assert list(Slider("x", 0.0, 0.3, 0.1, step=0.1).stops) == [0, 0.1, 0.2, 0.3]
    stops = LogSlider("m", 1, 100, 7, per_decade=2, also=[49]).stops
    assert stops == [1, 3, 7, 10, 32, 49, 100] and all(type(stop) is int for stop in stops)


def test_a_long_slider_takes_no_room():
    tracemalloc.start()
    whole, fine = Slider("m", 1, 10**8, 10), Slider("x", 0, 1, 0.5, step=1e-8)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**5 and whole.stops[-1] == 10**8 and fine.stops[12_345_678] == 0.12345678


@pytest.mark.parametrize(
    ("control", "typed", "used", "shown"),
    [
        (LogSlider("m", 1, 100_000, 20, also=[249]), "249", 249, "249"),
        (LogSlider("m", 1, 100_000, 20), "1,100", 1000, "1,000"),
        (LogSlider("m", 1, 100_000, 20), "1e9", 100_000, "100,000"),
        (LogSlider("m", 1, 100_000, 20), "lots", 20, "20"),
        (Steps("a", [0.25, 0.5, 1], 1), "½", 0.5, "0.5"),
        (Steps("a", [1, 2, np.inf], 1), "∞", np.inf, "∞"),
        (Steps("a", [1.00001, 1.00002], 1.00001), "2", 1.00002, "1.00002"),
        (Slider("n", 0, 30, 3, step=3), "7.6", 9, "9"),
        (Slider("n", 1, 10**8, 10), "12 345 678", 12_345_678, "12,345,678"),
        (Slider("n", -5, 5, 3), "−99", -5, "-5"),
        (Slider("δ", 0, 1, 0.5, step=0.25), "0,3", 0.25, "0.25"),
        (Slider("δ", 0, 1, 0.5), "35%", 0.35, "0.35"),
        (Slider("δ", 0, 1, 0.5), "nan", 0.5, "0.5"),
        (Slider("δ", 0, 1, 0.5), "", 0.5, "0.5"),
        (Slider("ε", 0, 1e-15, 0), "3.3e-16", 3.3e-16, "3.3e-16"),
        (Slider("x", 1, 1.000001, 1), "1.00000025", 1.00000025, "1.00000025"),
    ],
)
def test_a_typed_number_moves_the_slider_to_its_nearest_stop(control, typed, used, shown):
    seen = []
    picture = explore("Nothing.")(lambda ax, x=control: seen.append(x))
    screen.readout(picture).value = typed
    assert seen[-1] == screen.find(picture, control.label).value == used
    assert screen.readout(picture).value == shown


@pytest.mark.parametrize(
    ("options", "names"),
    [([0.33331, 0.33332], ["0.33331", "0.33332"]), ([1, "1", 2], ["1 [1]", "1 [2]", "2"])],
)
def test_options_that_print_alike_are_all_offered(options, names):
    choice = Choice("x", options)
    assert choice.stops == options and list(map(choice.shown, options)) == names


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
