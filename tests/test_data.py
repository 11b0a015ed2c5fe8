"""The experiments against their published totals, and statistics that a slip would move."""

import numpy as np
import pytest
from scipy import stats

from bayesinv import data


@pytest.mark.parametrize(
    ("experiment", "total", "author"),
    [
        (data.ARBUTHNOT, 938_223, "Arbuthnot"),
        (data.BARTOS_HEADS, 350_757, "Bartoš"),
        (data.BARTOS_SAME_SIDE, 350_757, "Bartoš"),
        (data.CLEMENTE, 45, "Efron"),
        (data.CLEMENTE_LATER, 367, "Efron"),
        (data.HORSE_KICKS, 10 * 20, "Bortkiewicz"),
        (data.KERRICH, 10_000, "Kerrich"),
        (data.LISTER_AFTER, 40, "Lister"),
        (data.LISTER_BEFORE, 35, "Lister"),
        (data.MENDEL, 556, "Mendel"),
        (data.OLD_FAITHFUL, 299 - 1, "Azzalini"),
        (data.WELDON, 12 * 26_306, "Weldon"),
        (data.WOLF, 20_000, "Wolf"),
    ],
)
def test_totals_and_credit(experiment, total, author):
    assert experiment.n == total
    assert author in str(experiment).splitlines()[-1]


def test_horse_kicks_killed_122():
    assert sum(data.HORSE_KICK_DEATHS) == 122
    assert tuple(np.bincount(data.HORSE_KICK_DEATHS)) == data.HORSE_KICKS.counts


def test_lister_by_fishers_exact_test():
    table = [data.LISTER_BEFORE.counts, data.LISTER_AFTER.counts]
    assert stats.fisher_exact(table).pvalue == pytest.approx(0.0050, abs=5e-5)
    assert data.LISTER_AFTER.labels == ("survived", "died")


def test_galileo_lies_within_four_punti_of_a_cubic():
    x, y = data.GALILEO.x, data.GALILEO.y
    assert (sum(x), sum(y)) == (3450, 7 * 434)
    residuals = y - np.polynomial.Polynomial.fit(x, y, 3)(np.array(x))
    assert np.sqrt(residuals @ residuals / (7 - 4)) == pytest.approx(4.01, abs=0.005)


def test_measurements_print_both_columns_and_the_credit():
    _, heights, distances, credit = str(data.GALILEO).splitlines()
    assert heights == "release height (punti): 100, 200, 300, 450, 600, 800, 1000"
    assert distances == "distance (punti): 253, 337, 395, 451, 495, 534, 573"
    assert "Ramsey and Schafer" in credit
