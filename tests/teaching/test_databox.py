"""The data box, with a picture and a table that follow it."""

import pytest

from bayesinv.teaching import DataBox, Steps, explore
from tests import screen

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def box(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    box = DataBox(text="TTT")
    box.report(lambda: [box.reading.labels, box.reading.counts])
    return box


@pytest.fixture
def bars(box):
    @box.redraws
    @explore("The counts.")
    def bars(ax, m=Steps("m", lambda: [0, box.reading.n, 100], 0)):
        ax.plot(box.reading.counts)
        return {"m": m}

    return bars


def type_in(box, text, field="data"):
    screen.find(box, field).value = text


def test_a_refusal_is_a_message_and_the_last_good_result_stays(box, bars):
    before = screen.html(bars), screen.html(box._report)
    type_in(box, "3 5 2 4 6 1")
    assert "Could not read" in screen.html(box) and box.reading.counts == (0, 3)
    assert (screen.html(bars), screen.html(box._report)) == before
    type_in(box, "counts", "kind")
    assert "Could not read" not in screen.html(box) and box.reading.counts == (3, 5, 2, 4, 6, 1)
    assert screen.html(bars) != before[0] and screen.html(box._report) != before[1]


def test_an_upload_is_kept_while_its_fields_are_filled_in_and_through_reset(box, bars):
    screen.upload(box, "<i>form.csv", b"Coin,Die\nHeads,3\nTails,6\nHeads,1\n")
    assert "the file &lt;i&gt;form.csv" in screen.html(box)
    type_in(box, "column='Coin'", "column")
    first = screen.html(bars)
    bars.move(m=100)
    screen.find(bars, "Reset").click()
    assert box.reading.counts == (2, 1) and screen.html(bars) == first


def test_the_same_file_can_be_uploaded_again_after_typing(box):
    for _ in range(2):
        screen.upload(box, "tosses.txt", b"HHT")
        assert box.reading.counts == (2, 1)
        type_in(box, screen.find(box, "data").value + "T")
        assert box.reading.counts[0] == 0


def test_too_many_outcomes_are_refused(box):
    type_in(box, "\n".join(f"label {i},9" for i in range(201)))
    assert "201 different outcomes" in screen.html(box) and box.reading.counts == (0, 3)


def test_a_slider_s_stops_follow_the_data(box, bars):
    bars.move(m=3)
    type_in(box, "HHHHT")
    assert bars.controls["m"].stops == [0, 5, 100]
    assert bars.values == {"m": 5} and screen.readout(bars).value == "5"


def test_the_table_is_not_saved_while_the_data_are_refused(box, tmp_path):
    type_in(box, "heads,1\ntails,-1")
    screen.find(box._report, "Save the table and pictures").click()
    assert "Nothing was saved" in screen.html(box._report) and not list(tmp_path.iterdir())
    type_in(box, "TTT")
    screen.find(box._report, "Save the table and pictures").click()
    assert (tmp_path / "my-data-1.csv").read_text("utf-8-sig").split() == ['"H","T"', "0,3"]


def test_typed_data_can_be_saved_and_opened_again(box):
    type_in(box, "sí,3\nno,4")
    assert "not saved with the notebook" in screen.html(box)
    screen.find(box, "Save the data").click()
    assert "my-data-1-input.txt" in screen.html(box)
    again = DataBox("my-data-1-input.txt").reading
    assert dict(zip(again.labels, again.counts, strict=True)) == {"sí": 3, "no": 4}
