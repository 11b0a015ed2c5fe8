"""The data box, with a picture and a table that follow it."""

from unittest.mock import Mock

import pytest
from ipykernel.kernelbase import Kernel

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


def buttons(box):
    return [b for b in box._remedies.widget.children if b.layout.display != "none"]


def press(box, start):
    (button,) = [b for b in buttons(box) if b.description.startswith(start)]
    button.click()


CLASS = "Name,Tosses\nAl,HTHH\n<Bo>,HTGH\nCy,TTHH\nDi,HHHT"


def test_each_remedy_is_a_button_with_its_counts(box):
    type_in(box, "Coin,Die\nHeads,3\nTails,6\nHeads,3")
    assert [button.description for button in buttons(box)] == [
        "Column Coin → Heads: 2, Tails: 1 (n = 3)",
        "Column Die → 3: 2, 6: 1 (n = 3)",
    ]
    press(box, "Column Coin")
    assert screen.find(box, "column").value == "Coin" and box.reading.counts == (2, 1)
    assert "Could not read" not in screen.html(box) and not buttons(box)
    type_in(box, "HHT")
    press(box, "Clear column")
    assert box.reading.labels == ("H", "T")


@pytest.mark.parametrize(
    "text",
    [
        CLASS,
        "3 5 2 4 6 1",
        "HH HT TT HT",
        "Die 1,Die 2,Total\n5,3,8\n6,3,9\n6,6,12\n1,4,5",
        "Coin,Coin\nH,T\nH,H\nT,T",
        "Name,Coin,Die\nAl,H,3\nBo,T,6\nCy,G,1\nDi,H,3",
        "Name;Coin\nAl;H\nBo;T\nCy;didn't, sorry\nDi;H",
        "Kop;7\nMunt;3\nEindtotaal;10",
        "Name,Heads,Tails\nAl,1,2\nBo,2,1\nCy,2,2\nSamen,5,5",
        "Name,Heads,Tails\nAl,6,4\nBo,x,1\nCy,3,7\nDi,,2",
    ],
)
def test_every_button_gives_what_it_shows(text):
    offered = [button.description for button in buttons(DataBox(text=text))]
    assert offered
    for description in offered:
        box = DataBox(text=text)
        press(box, description)
        pairs = zip(box.reading.labels, box.reading.counts, strict=True)
        counts = ", ".join(f"{label}: {n}" for label, n in pairs)
        assert description.endswith(f"→ {counts} (n = {box.reading.n})")
        assert "Could not read" not in screen.html(box)


def test_the_class_goes_on_without_a_row_that_has_a_typo(box):
    type_in(box, CLASS)
    assert "That row reads &#x27;&lt;Bo&gt; HTGH" in screen.html(box)
    press(box, "Go on without that row → H: 8, T: 4")
    assert box.reading.counts == (8, 4) and "Left out as asked: line 3" in screen.html(box)
    type_in(box, CLASS + "\nEd,TTTT")
    assert box.reading.counts == (8, 8)
    press(box, "Put back")
    assert "Could not read" in screen.html(box)
    press(box, "Go on without")
    type_in(box, CLASS.replace("G", "T"))
    assert box.reading.counts == (10, 6) and not buttons(box)


def test_a_short_row_is_named(box):
    type_in(box, CLASS.replace("G", ""))
    assert "Check.</b> Most rows hold 4, but not line 3 (3) &#x27;&lt;Bo&gt;" in screen.html(box)
    assert box.reading.n == 15


def test_a_remedy_redraws_once(box):
    type_in(box, "Die 1,Die 2\n5,3\n6,3\n6,6")
    drawn = []
    box.report(lambda: drawn.append(box.reading.n) or [box.reading.labels])
    drawn.clear()
    buttons(box)[0].click()
    assert drawn == [6]


def test_new_stops_reach_the_page_together_with_the_handle(box, bars, monkeypatch):
    """Were the handle seen at the start for a moment, a key pressed then would count from there."""
    bars.move(m=100)
    slider, sent = screen.find(bars, "m"), []
    # With no kernel, ipywidgets 7 would send nothing.
    monkeypatch.setattr(slider.comm, "kernel", Mock(spec=Kernel), raising=False)
    monkeypatch.setattr(slider, "_send", lambda message, buffers=None: sent.append(message))
    type_in(box, "HTHHT")
    assert [message["state"]["index"] for message in sent] == [2]
    assert sent[0]["state"]["_options_labels"] == ("0", "5", "100")
