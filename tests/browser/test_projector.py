"""The projector view, with no network."""

import os
import shutil
import subprocess
import sys
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tools import browser as driver
from tools.chapters import ROOT


def test_a_chapter_fits_the_screen_and_its_sliders_work(page, work, tmp_path, chapter_name):
    with driver.serve(["present", chapter_name], tmp_path) as address:
        page.goto(address)
        expect(page.locator(".bayesinv-live img").first).to_be_visible()
        page.wait_for_load_state("networkidle")
        for explorer in page.locator(".bayesinv-live:has(img)").all():
            assert explorer.bounding_box()["height"] <= 720
        work(page.locator(".bayesinv-live:has(img)").first)
        text = page.locator("body").inner_text()
        for unwanted in ("import ", "Exercises", "Traceback", "$$", "Not tried yet"):
            assert unwanted not in text
        assert page.evaluate("document.documentElement.scrollWidth") <= 1280
        if "01" <= chapter_name < "13":
            expect(page.locator("mjx-container").first).to_be_visible()


def test_behind_a_hub_the_running_server_shows_it(browser, tmp_path):
    page, _ = driver.offline_page(browser)  # here Voila asks a CDN for icons, and does without
    prefix, course = "/user/student/", tmp_path / "course"
    (tmp_path / "JUPYTER_CONFIG_DIR").mkdir()
    shutil.copy(ROOT / "binder" / "jupyter_server_config.json", tmp_path / "JUPYTER_CONFIG_DIR")
    with driver.serve(["lab", str(course), f"--ServerApp.base_url={prefix}"], tmp_path) as address:
        hub = {"JUPYTERHUB_SERVICE_PREFIX": prefix, "JUPYTER_SERVER_ROOT": str(course)}
        command = [sys.executable, "-m", "bayesinv", "present", "6"]
        said = subprocess.check_output(command, env=os.environ | hub, cwd=course, text=True)
        url = urlsplit(address)
        page.goto(f"http://{url.netloc}{said.splitlines()[1]}?{url.query}")
        picture = page.locator(".bayesinv-live img").first
        first = picture.get_attribute("src")
        page.locator(".noUi-handle").first.press("ArrowRight")
        expect(picture).not_to_have_attribute("src", first)
        expect(page.locator("mjx-container").first).to_be_visible()
        page.close()


def test_a_class_gets_its_own_data_onto_the_screen(page, tmp_path):
    with driver.serve(["present", "13"], tmp_path) as address:
        page.goto(address)
        picture = page.locator(".bayesinv-live img").first
        example = picture.get_attribute("src")
        page.get_by_label("data", exact=True).fill("heads,148\ntails,152")
        expect(picture).not_to_have_attribute("src", example)
        page.get_by_label("data", exact=True).fill("heads,148\ntails,-1")
        expect(page.get_by_role("alert")).to_contain_text("line 2")
        expect(page.get_by_role("status").first).to_contain_text("152")
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload").press("Enter")
        chooser.value.set_files(ROOT / "tests" / "reading" / "input-files" / "workbook.xlsx")
        expect(page.get_by_role("status").first).to_contain_text("point up")
