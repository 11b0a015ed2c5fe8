import numpy as np
import pytest
from scipy import integrate, special, stats

from bayesinv import Dirichlet, phi


@pytest.fixture
def names(run_chapter):
    return run_chapter("08-hellinger-points").names


def test_the_bump_is_the_overlap_of_two_coins_and_fills_a_cell(names):
    ruler, bump, t = names["ruler"], names["bump"], np.arange(41)
    by_sum = np.sqrt(stats.binom.pmf(t, 40, 0.2) * stats.binom.pmf(t, 40, 0.45)).sum()
    assert bump(ruler(0.2), ruler(0.45), 40) == pytest.approx(by_sum)
    area = integrate.quad(bump, 1, 2, args=(1.5, 10_000))[0]
    assert area == pytest.approx(np.sqrt(8 * np.pi / 10_000), rel=1e-4)


def test_w_is_the_posterior_on_the_ruler(names):
    got = names["w"](names["ruler"](0.6), 7, 3, 0.5)
    assert got == pytest.approx(stats.beta.pdf(0.6, 7.5, 3.5) * np.sqrt(0.24))


@pytest.mark.parametrize(("m", "theta"), [(10, 0.4), (100, 0.6), (10_000, 0.9)])
def test_the_orange_area_is_the_exact_overlap(names, m, theta):
    shown = float(names["needle"].frame(m=m, theta=theta).numbers["orange area"])
    assert shown == pytest.approx(
        1 - phi.loss(phi.Point(theta), [7, 3], m, tilde=True) / 2, rel=6e-4
    )


def test_what_the_text_says_of_the_box(names):
    assert float(names["needle"].frame(m=10).numbers["box"]) > 1
    assert 0.98 < float(names["needle"].frame(m=1000).numbers["area ÷ box"]) < 1


def test_half_of_the_bump_is_lost_on_the_edge(names):
    assert names["ratio"](0, [0, 10], 10**6) == pytest.approx(0.5, abs=1e-5)


def test_the_paths_start_at_known_estimates_and_end_at_imap(names):
    for a, imap in [(1, 15 / 22), (0.5, 0.7)]:
        starts = Dirichlet([7 + a, 3 + a]).estimate([0.5, 1])[:, 0]
        for tilde, start in zip((True, False), starts, strict=True):
            path = names["paths"][a, tilde]
            assert path[1] == pytest.approx(start, abs=1e-6)
            assert path[3000] == pytest.approx(imap, abs=2e-4)


@pytest.mark.parametrize(
    ("a", "tilde", "constant"),
    [(1, False, 2 / np.pi), (1, True, 8 / np.pi), (0.5, False, np.pi / 2), (0.5, True, 2 * np.pi)],
)
def test_the_square_laws(a, tilde, constant):
    pair = phi.Point(0.5), phi.Everything()
    found = phi.switch(*pair, [100, 100], prior=Dirichlet([a, a]), tilde=tilde)
    assert found == pytest.approx(constant * 200**2, rel=0.01)


def test_the_exact_penalty_meets_the_number_of_cells(names):
    cells = np.pi / np.sqrt(8 * np.pi / 100_000)
    assert names["exact_penalty"][-1] == pytest.approx(np.log(cells), abs=3e-3)
    heads = np.arange(101)
    classical = 100 * (special.entr(heads / 100) + special.entr(1 - heads / 100))
    kept = heads[classical + np.log(100 * np.pi / 2) / 2 > 100 * np.log(2)]
    shown = names["penalty_for_precision"].frame().numbers["“fair” is shorter for"]
    assert shown == f"{kept[0]} to {kept[-1]} heads"


def test_the_tosses_quoted_in_the_solution(names):
    for pair, m in [((0.5, 0.55), 552), ((0.01, 0.06), 64)]:
        assert round(np.log(0.5) / np.log(names["bump"](*names["ruler"](pair), 1))) == m


def test_the_error_inside_the_range_falls_as_one_over_m(names):
    errors = [1 - names["ratio"](0.6, [7, 3], m) for m in (100, 1000, 10_000)]
    assert errors == pytest.approx([0.100660, 0.010995, 0.001107], abs=1e-6)


def test_the_overlap_of_a_die_is_exact_and_meets_theorem_6(names):
    prior, futures = Dirichlet([0.5] * 3), names["futures"]
    for theta, (truth, claim) in names["die_curves"].items():
        loss = phi.loss(phi.Point(theta), [5, 3, 2], [20, 200], prior=prior, tilde=True)
        assert truth[[0, futures.index(200)]] == pytest.approx(1 - loss / 2, rel=2e-4)
        assert truth[-1] == pytest.approx(claim[-1], rel=0.01)


def test_the_drawn_cell_of_a_die_holds_the_probability_that_theorem_6_claims(names):
    for theta, (_, claim) in names["die_curves"].items():
        x, y = names["cell_rim"](theta, names["futures"][0])
        on_page = abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2
        held = on_page / (np.sqrt(3) / 2) * stats.dirichlet.pdf(theta, [5.5, 3.5, 2.5])
        assert held == pytest.approx(claim[0], rel=1e-3)
