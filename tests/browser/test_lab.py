"""Chapters in JupyterLab, as `bayesinv lab` serves it."""

import urllib.error
import urllib.request

import nbformat
import pytest
from playwright.sync_api import expect

from tools import browser as driver
from tools.chapters import CHAPTERS

PICTURES = ".jp-OutputArea img:visible"
ERRORS = "[data-mime-type$='jupyter.error'], [data-mime-type$='jupyter.stderr'], mjx-merror"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with driver.serve(["lab"], tmp_path_factory.mktemp("lab")) as address:
        yield address


def test_it_opens_on_the_start_page_and_asks_for_its_token(lab, page):
    page.goto(lab)
    expect(page.locator(".jp-Notebook h1")).to_contain_text("Which single answer")
    expect(page.locator(PICTURES).first).to_be_in_viewport(ratio=0.5)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="403"):
        direct.open(lab.split("/lab")[0] + "/api/contents")


def test_a_slider_leaves_the_kernel_indicator_still_and_a_cell_does_not(lab, page):
    driver.open_in_lab(page, lab, CHAPTERS[0].name)
    driver.run_all(page)
    page.locator(".jp-Notebook-ExecutionIndicator").evaluate(
        """indicator => new MutationObserver(() => { window.stirred = true; })
             .observe(indicator, {attributeFilter: ['data-status']})"""
    )
    slider = page.locator(".bayesinv-slider").first
    handle, field = slider.locator(".noUi-handle"), slider.locator("input")
    after = str(int(field.input_value()) + 1)
    handle.press("ArrowRight")
    expect(field).to_have_value(after)
    expect(handle).to_have_attribute("aria-valuetext", after)
    assert not page.evaluate("window.stirred")
    driver.run_all(page)
    assert page.evaluate("window.stirred")
    driver.stop_kernels(page)


# Between them these have every kind of control. Every chapter runs in a browser in test_slides.py,
# and every control is moved in tests/chapters/test_course_live.py.
@pytest.mark.parametrize("number", [1, 6, 13])
def test_a_chapter_from_opening_to_reopening(lab, page, work, number):
    name = CHAPTERS[number].name
    cells = nbformat.read(CHAPTERS[number], as_version=4).cells
    explorers = [cell for cell in cells if cell.cell_type == "code" and "@explore(" in cell.source]
    live = [cell for cell in explorers if "Run All Cells" in str(cell.outputs)]
    driver.open_in_lab(page, lab, name)
    expect(page.locator(PICTURES)).to_have_count(len(explorers))

    driver.run_all(page)
    expect(page.locator(".bayesinv-live img")).to_have_count(len(live))
    expect(page.locator(PICTURES)).to_have_count(len(explorers))
    for explorer in page.locator(".bayesinv-live:has(img)").all():
        work(explorer)
    expect(page.locator(ERRORS)).to_have_count(0)
    expect(page.get_by_text("was overwritten in")).to_have_count(0)

    driver.save(page)
    driver.stop_kernels(page)
    driver.open_in_lab(page, lab, name)
    expect(page.locator(PICTURES)).to_have_count(len(explorers))
    expect(page.get_by_text("model not found")).to_have_count(0)
    assert page.locator(".bayesinv-wake:visible").count() >= len(live)
    driver.stop_kernels(page)
