"""Chapter 13: the sum for a die, and the box as a student uses it."""

import base64
import csv
import datetime
import re

import mpmath
import numpy as np
import pytest
from PIL import Image
from scipy import special, stats

from bayesinv import phi
from tools import chapters

pytestmark = pytest.mark.filterwarnings("error")

NAME = "13-your-own-data"


@pytest.fixture(scope="module")
def names():
    """A run of the chapter that is not shared, since these tests change its data."""
    return chapters.run(chapters.ROOT / "notebooks" / f"{NAME}.ipynb").names


@pytest.fixture
def box(names):
    box = names["box"]
    box._text.value = "TTT "  # typing puts an upload aside
    box._text.value = "TTT"
    box._column.value = box._outcomes.value = ""
    box._kind.value = ""
    return box


def upload(box, name, content):
    when = datetime.datetime(2026, 1, 1, tzinfo=datetime.UTC)
    file = {"name": name, "type": "", "size": len(content), "last_modified": when}
    box._upload.value = ({**file, "content": memoryview(content)},)


@pytest.mark.parametrize(
    ("counts", "m"),
    [
        ([0, 0, 0], 1),
        ([0, 0, 0], 300),
        ([5, 4, 3, 3, 0, 5], 12),
        ([900, 0, 1], 500),
        ([10**9, 3 * 10**9, 7], 200),
        ([44, 56], 10_000),
        (range(50), 2),
    ],
)
def test_the_product_of_polynomials_is_the_sum_over_futures(names, counts, m):
    k, alpha = len(counts), np.add(counts, 1.0)
    fair, mean = np.full(k, 1 / k), alpha / alpha.sum()
    cases = [(phi.Point(fair), fair, 0), (phi.Point(mean), mean, 0)]
    for message, weights, learns in [*cases, (phi.Everything(), np.ones(k), 1)]:
        loss = 2 - 2 * np.exp(names["log_overlap"](weights, learns, alpha, m))
        assert loss == pytest.approx(phi.loss(message, list(counts), m), abs=1e-9)


def test_a_tiny_overlap_of_fifty_outcomes_keeps_its_digits(names):
    alpha, m = [1 + 40 * i**2 for i in range(50)], 60

    def factor(w, a, t):
        return mpmath.sqrt(mpmath.rf(w, t) * mpmath.rf(a, t)) / mpmath.factorial(t)

    product = np.array([mpmath.mpf(1)])
    for a in alpha:
        product = np.convolve(product, [factor(1, a, t) for t in range(m + 1)])[: m + 1]
    exact = float(mpmath.log(product[m] / factor(50, sum(alpha), m)))
    assert names["log_overlap"](np.ones(50), 1, np.array(alpha, float), m) == pytest.approx(exact)


def test_a_long_future_of_a_die_approaches_the_overlap_of_prior_and_posterior(names):
    alpha = np.array([6.0, 5, 4, 4, 1, 6])

    def log_beta(a):
        return special.gammaln(a).sum() - special.gammaln(a.sum())

    limit = log_beta((alpha + 1) / 2) - (log_beta(alpha) + log_beta(np.ones(6))) / 2
    half, whole = (names["log_overlap"](np.ones(6), 1, alpha, m) for m in (5000, 10_000))
    assert 2 * whole - half == pytest.approx(limit, abs=1e-4)  # the gap falls as 1/m


def test_the_table_and_the_verdicts_of_the_text(names, box):
    heads = names["results"]()[1]
    odds = np.exp(special.digamma([1, 4]))
    assert heads[:2] == ("H", 0)
    assert heads[2::2][:2] == pytest.approx((odds[0] / odds.sum(), 1 / 5))
    assert heads[5:] == pytest.approx((1 - 0.975**0.25, 1 - 0.025**0.25))
    best = [names["winner"](logs) for logs in names["log_overlaps"]((0, 3)).T]
    assert best == ["your estimate"] * 5 + ["don't know"] * 14
    box._text.value += "HHHTHTT"
    verdicts = [names["verdict"].frame(m=m).numbers["fair or don't know?"] for m in (1, 20, 50)]
    assert verdicts == ["a tie", "fair", "don't know"]
    t = np.arange(21)
    overlap = np.sqrt(stats.binom.pmf(t, 20, 0.5) * stats.betabinom.pmf(t, 20, 5, 7)).sum()
    assert names["verdict"].frame(m=20).numbers["loss of fair"] == f"{2 - 2 * overlap:.4g}"


def test_a_refusal_is_a_message_and_the_last_good_result_stays(names, box):
    before = names["estimates"]._view.value, box._account.value, box._table.value
    box._text.value = "3 5 2 4 6 1"
    assert "ambiguous" in box._message.value and box.reading.counts == (0, 3)
    assert (names["estimates"]._view.value, box._account.value, box._table.value) == before
    box._kind.value = "counts"
    assert box._message.value == "" and box.reading.counts == (3, 5, 2, 4, 6, 1)
    assert names["estimates"]._view.value != before[0] and box._table.value != before[2]


def test_an_upload_is_kept_while_its_fields_are_filled_in_and_through_reset(names, box):
    upload(box, "<i>form.csv", b"Coin,Die\nHeads,3\nTails,6\nHeads,1\n")
    assert "the file &lt;i&gt;form.csv" in box._message.value
    box._column.value = "column='Coin'"
    explorer = names["estimates"]
    first = explorer._view.value
    explorer._widgets["delta"].value = 1
    explorer._reset_button.click()
    assert box.reading.counts == (2, 1) and explorer._view.value == first


@pytest.mark.parametrize(
    ("text", "k"),
    [
        ("", 2),
        ("sun\nsun", 1),
        ("H,1000000000000\nT,0", 2),
        ("\n".join(f"a rather long label {i},{i * i}" for i in range(50)), 50),
        ("表,3\nनहीं,1\n🎲,0", 3),
    ],
    ids=["no data", "one outcome", "certain", "fifty", "other scripts"],
)
def test_it_copes(names, box, text, k):
    box._text.value = text
    assert box._message.value == "" and len(box.reading.labels) == k == len(names["results"]()) - 1
    assert k != 50 or box.reading.counts == tuple(i * i for i in range(50))
    for explorer in names["estimates"], names["verdict"]:
        assert explorer._alert.value == ""
        for values in chapters.corners(explorer):
            assert "nan" not in explorer.frame(**values).numbers.values()


def test_too_many_outcomes_are_refused(box):
    box._text.value = "\n".join(f"label {i},9" for i in range(201))
    assert "201 different outcomes" in box._message.value and box.reading.counts == (0, 3)


def test_labels_stay_text_and_saving_overwrites_nothing(names, box, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    box._text.value = "<b>x</b>,0\n$5,2\n$a_b^$,3\n=1+1,4"
    shown = box._account.value + box._table.value + names["estimates"]._view.value
    assert shown.count("&lt;b&gt;x&lt;/b&gt;") >= 3 and "<b>x" not in shown
    assert names["estimates"]._alert.value == ""
    (tmp_path / "my-data-1-verdict.png").write_text("mine")
    box._save_button.click()
    links = re.findall(r'download="(.+?)".+?base64,(.+?)"', box._links.value)
    box._save_button.click()
    assert (tmp_path / "my-data-1-verdict.png").read_text() == "mine"
    assert len(links) == 3 and len(list(tmp_path.iterdir())) == 7
    for name, content in links:
        assert (tmp_path / name).read_bytes() == base64.b64decode(content)
    with (tmp_path / "my-data-2.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))[1:]
    assert [row[0] for row in rows] == ["<b>x</b>", "$5", "$a_b^$", "'=1+1"]
    assert [float(row[4]) for row in rows] == pytest.approx(np.array([1, 3, 4, 5]) / 13)
    with Image.open(tmp_path / "my-data-2-estimates.png") as image:
        assert image.tobytes() == names["estimates"].frame().image.tobytes()
