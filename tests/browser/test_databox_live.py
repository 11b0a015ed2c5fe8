"""The data box in JupyterLab and on a slide, used as a teacher would use it."""

import nbformat
import pytest
from playwright.sync_api import expect

from tools import browser as driver
from tools import slides
from tools.chapters import ROOT

CLASS = "Name,Tosses\nAl,HTHH\n<b>Bo</b> $1$,HTGH\nCy,TTHH\nDi,HHH\nEd,THTH"
FORM = "Name,Coin,First die,Second die,Third die\nAl,H,3,1,2\nBo,T,6,5,2\nCy,H,3,4,6\nDi,H,1,2,5"
CELLS = [
    "from bayesinv.teaching import DataBox\nbox = DataBox(text='TTT')",
    "box.report(lambda: [box.reading.labels, box.reading.counts])",
]


@pytest.fixture
def notebook(tmp_path):
    """A notebook with only a box and its table."""
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    (tmp_path / "course").mkdir()
    nbformat.write(notebook, tmp_path / "course" / "box.ipynb")
    return tmp_path / "course" / "box.ipynb"


def test_the_data_outlast_a_restart_and_reach_the_slides(page, notebook, tmp_path):
    box, table = page.locator(".bayesinv-box"), page.locator(".bayesinv-live table")
    offers, data = box.locator(".bayesinv-remedies button:visible"), box.locator("textarea")
    arguments = ["lab", f"--ServerApp.root_dir={notebook.parent}"]
    with driver.serve(arguments, tmp_path, {"PYTHONPATH": str(ROOT)}) as address:
        driver.open_in_lab(page, address, notebook.name)
        driver.run_all(page)
        data.fill(FORM)
        expect(offers).to_have_count(5)
        expect(table).to_be_hidden()
        box.get_by_role("columnheader", name="2").click()
        expect(box).to_contain_text("n = 4: 'H' 3, 'T' 1")
        expect(box.locator(".bayesinv-counted")).to_have_text(["H", "T", "H", "H"])
        expect(table).to_be_visible()

        data.fill(CLASS)
        expect(box.get_by_role("alert")).to_contain_text("'HTGH' on line 3 has 'G'")
        expect(offers).to_have_text(["Go on without line 3 → H: 10, T: 5 (n = 15)"])
        offers.first.press("Enter")
        expect(box).to_contain_text("n = 15")
        old = box.element_handle()
        driver.menu(page, "Kernel", "Restart Kernel and Run All Cells…")
        page.locator(".jp-Dialog .jp-mod-accept").click()
        old.wait_for_element_state("hidden")
        expect(box).to_contain_text("n = 15: 'H' 10, 'T' 5")
        driver.stop_kernels(page)
    assert [path.name for path in notebook.parent.glob("[!.]*")] == [notebook.name]

    with driver.serve(["present", str(notebook)], tmp_path, {"PYTHONPATH": str(ROOT)}) as address:
        page.goto(address)
        slides.wait_until_shown(page)
        page.keyboard.press("PageDown")
        expect(box.get_by_role("status")).to_contain_text("n = 15")
        expect(data).to_have_css("-webkit-text-security", "disc")
        assert "Bo" not in box.inner_text()
        box.get_by_role("button", name="Show the text").click()
        expect(data).to_have_css("-webkit-text-security", "none")
        box.get_by_role("button", name="Start afresh").click()
        expect(data).to_have_value("TTT")
