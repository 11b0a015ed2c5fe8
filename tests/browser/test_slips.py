"""A student's ordinary slips, in JupyterLab as `bayesinv lab` opens it."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from tools import browser as driver

FAIR, OWN_DATA = "06-fair-or-dont-know.ipynb", "13-your-own-data.ipynb"


@pytest.fixture
def lab(tmp_path):
    with driver.serve(["lab"], tmp_path) as address:
        yield address


def started(page, address, notebook):
    driver.open_in_lab(page, address, notebook)
    driver.run_all(page)
    return page.locator(".bayesinv-live").first


def run(page, cell, source=None):
    cell.locator(".cm-content").click()
    if source:
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(source)
    page.keyboard.press("Shift+Enter")


def test_the_first_chapter_and_an_error_in_an_answer(lab, page):
    page.goto(lab)
    driver.wait_for_kernel(page)
    driver.run_all(page)
    expect(page.locator(".bayesinv-live img")).to_be_in_viewport(ratio=0.5)
    answer = page.locator(".jp-CodeCell", has_text="share_of_heads =").first
    for source, mark in [("0.507", "Right."), ("0.507)", "Not marked"), ("'0.5'", "quotes")]:
        run(page, answer, f"share_of_heads = {source}")
        driver.wait_for_kernel(page)
        page.keyboard.press("Shift+Enter")
        expect(page.locator(".jp-OutputArea [role=status]").last).to_contain_text(mark)


def test_run_all_ends_at_an_error_and_saving_works_from_a_number_box(lab, page, tmp_path):
    prose = "Prose.\n\n" * 40
    picture = "@explore('A picture.')\ndef {}(ax, n=Slider('tosses', 0, 9, 0)): pass"
    sources = [
        "from bayesinv.teaching import Slider, explore",
        "early = (1",
        picture.format("first"),
        "late = 1 / 0",
        picture.format("second"),
    ]
    cells = [c for source in sources for c in (new_code_cell(source), new_markdown_cell(prose))]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    path = tmp_path / "bayesinv-course" / "short.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)
    driver.open_in_lab(page, lab, path.name)
    for name in ("early", "late"):
        driver.run_all(page)
        cell = page.locator(".jp-CodeCell", has_text=f"{name} =")
        expect(cell.get_by_text("Run All stopped at this cell")).to_be_in_viewport()
        run(page, cell, f"{name} = nothing")
        expect(cell).to_contain_text("NameError")
        driver.wait_for_kernel(page)
        expect(page.locator(".bayesinv-stopped")).to_have_count(0)
        run(page, cell, f"{name} = 1")

    page.locator(".bayesinv-readout input").click()
    with page.expect_response(lambda r: r.request.method == "PUT" and "contents/short" in r.url):
        page.keyboard.press("Control+s")
    assert "late = 1" in [cell.source for cell in nbformat.read(path, as_version=4).cells]


def test_typing_a_number_then_restarting(lab, page):
    explorer = started(page, lab, FAIR)
    handle, field = (
        explorer.get_by_role("slider", name="future tosses m"),
        explorer.locator("input"),
    )
    for typed, shown, verdict in [
        ("249", "249", "don't know"),
        ("21", "20", "fair"),
        ("a lot", "20", "fair"),
        ("1e7", "100,000", "don't know"),
    ]:
        field.first.dblclick()
        page.keyboard.type(f"{typed}\n")
        expect(field.first).to_have_value(shown)
        expect(handle).to_have_attribute("aria-valuetext", shown)
        expect(explorer.locator(".bayesinv-numbers > div").last).to_contain_text(verdict)
        assert field.first.evaluate("field => field.scrollWidth <= field.clientWidth")
    expect(page.locator(".bayesinv-wake:visible")).to_have_count(0)

    driver.menu(page, "Kernel", "Restart Kernel…")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(explorer.locator(".bayesinv-wake", has_text="Run All Cells")).to_be_visible()
    expect(explorer.locator(".noUi-handle").first).to_be_hidden()
    expect(field.first).to_be_hidden()
    driver.wait_for_kernel(page)
    driver.run_all(page)
    expect(handle).to_be_visible()
    expect(page.locator(".bayesinv-wake:visible")).to_have_count(0)

    driver.stop_kernels(page)
    handle.press("ArrowRight")
    expect(explorer.get_by_text("has not caught up")).to_be_visible()


def test_reopening_after_the_server_has_stopped(page, tmp_path):
    with driver.serve(["lab"], tmp_path) as address:
        started(page, address, OWN_DATA)
        page.locator(".jp-MarkdownCell").last.click()
        page.keyboard.press("b")
        run(page, page.locator(".jp-CodeCell").last, "import ipywidgets; ipywidgets.Checkbox()")
        expect(page.locator(".widget-checkbox")).to_be_visible()
        driver.save(page)
        page.goto("about:blank")
    saved = json.loads((tmp_path / "bayesinv-course" / OWN_DATA).read_text())
    assert json.dumps(saved).count("widget-view") == 1, "only other people's widgets are kept"
    with driver.serve(["lab"], tmp_path) as address:
        driver.open_in_lab(page, address, OWN_DATA)
        expect(page.locator(".jp-OutputArea img:visible")).to_have_count(2)
        expect(page.locator(".bayesinv-wake:visible")).to_have_count(4)


def test_data_outlast_run_all_and_a_reload_and_a_large_upload(lab, page, tmp_path):
    box = started(page, lab, OWN_DATA)
    account, data = box.get_by_role("status").first, box.get_by_label("data", exact=True)
    data.fill("heads,148\ntails,152")
    expect(account).to_contain_text("152")
    driver.save(page)
    page.reload()
    driver.wait_for_kernel(page)
    driver.run_all(page)
    expect(data).to_have_value("heads,148\ntails,152")
    expect(page.locator(".bayesinv-live table")).to_contain_text("152")

    for size, words in [(11_000_000, "over 10 MB"), (77, "77")]:
        (tmp_path / "tosses.txt").write_text("H" * size)
        with page.expect_file_chooser() as chooser:
            box.get_by_role("button", name="Upload").click()
        chooser.value.set_files(tmp_path / "tosses.txt")
        expect(box.locator("[role=alert]:visible, [role=status]").first).to_contain_text(words)

    run(page, page.locator(".jp-CodeCell", has_text="box = DataBox"), "box = DataBox(text='HHHHT')")
    expect(page.locator(".bayesinv-live table tbody tr").first).to_contain_text("H4")
