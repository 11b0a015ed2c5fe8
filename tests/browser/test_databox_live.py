"""The data box's remedies in JupyterLab, pressed as a teacher would press them."""

import nbformat
import pytest
from playwright.sync_api import expect

from tools import browser as driver
from tools.chapters import ROOT

CLASS = "Name,Tosses\nAl,HTHH\n<b>Bo</b> $1$,HTGH\nCy,TTHH\nDi,HHH\nEd,THTH"
FORM = "Name,Coin,First die,Second die,Third die\nAl,H,3,1,2\nBo,T,6,5,2\nCy,H,3,4,6\nDi,H,1,2,5"


@pytest.fixture
def box(page, tmp_path):
    """A data box in a notebook of its own."""
    code = "from bayesinv.teaching import DataBox\nbox = DataBox(text='TTT')"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    (tmp_path / "course").mkdir()
    nbformat.write(notebook, tmp_path / "course" / "box.ipynb")
    arguments = ["lab", f"--ServerApp.root_dir={tmp_path / 'course'}"]
    with driver.serve(arguments, tmp_path, {"PYTHONPATH": str(ROOT)}) as address:
        driver.open_in_lab(page, address, "box.ipynb")
        driver.run_all(page)
        yield page.locator(".bayesinv-live")
        driver.stop_kernels(page)


def test_a_typo_a_short_row_and_a_choice_of_columns(box, page):
    offers, data = box.locator(".bayesinv-remedies button:visible"), box.locator("textarea")
    data.fill(CLASS)
    expect(box.get_by_role("alert")).to_contain_text("That row reads '<b>Bo</b> $1$ HTGH'")
    expect(offers.first).to_have_text("Go on without that row → H: 10, T: 5 (n = 15)")
    offers.first.press("Enter")
    expect(box).to_contain_text("n = 15: 'H' 10, 'T' 5")
    expect(box).to_contain_text("but not line 5 (3) 'Di HHH'")
    expect(box.get_by_role("alert")).to_have_count(0)

    data.fill(FORM)
    expect(offers).to_have_count(5)
    size = box.bounding_box()
    assert size["height"] < 480  # it leaves room for a heading on a slide 720 high
    for offer in offers.all():
        place = offer.bounding_box()
        assert place["x"] + place["width"] <= size["x"] + size["width"]
    offers.filter(has_text="Column Coin →").click()
    expect(box.get_by_label("column")).to_have_value("Coin")
    expect(box).to_contain_text("n = 4: 'H' 3, 'T' 1")
    expect(offers).to_have_count(0)
