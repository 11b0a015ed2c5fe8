"""The built book, opened from file://."""

import json
import re
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

from docs.book.pages import name
from tools.chapters import ROOT

SITE = ROOT / "build" / "book"


class Tags(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.found = []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


@pytest.fixture(scope="module")
def pages():
    assert (SITE / "index.html").exists(), "run `make book` first"
    return {path.name: Tags(path).found for path in SITE.glob("*.html")}


def test_no_link_is_dead(pages):
    ids = {page: {attributes.get("id") for _, attributes in tags} for page, tags in pages.items()}
    for page, tags in pages.items():
        for tag, attributes in tags:
            link = urlsplit(attributes.get("href") or attributes.get("src") or "")
            if link.scheme:
                assert tag == "a", f"{page} loads {link.geturl()}"
                continue
            target = unquote(link.path) or page
            assert (SITE / target).exists(), f"{page} links to {target}"
            assert not link.fragment or unquote(link.fragment) in ids[target], f"{page}: {link}"


def test_no_picture_is_blank_or_without_alt_text(pages):
    for page, tags in pages.items():
        assert all(attributes.get("alt") for tag, attributes in tags if tag == "img"), page
        for slider in (attributes for _, attributes in tags if "data-readings" in attributes):
            frames = list((SITE / slider["data-folder"]).iterdir())
            assert len(frames) == len(json.loads(slider["data-readings"]))
    for frame in SITE.glob("frames/*/*/*.webp"):
        assert Image.open(frame).convert("L").getextrema()[0] < 100, frame


def test_a_page_on_a_phone(page, chapter_name):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((SITE / f"{name(chapter_name)}.html").as_uri())
    expect(page.locator(".math:not(:has(svg))")).to_have_count(0)
    assert page.locator("[data-mml-node=merror], [data-mml-node=mtext][fill=red]").count() == 0
    assert not re.search(r"\$.*\\[a-z]", page.locator("article.bd-article").inner_text())
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    figures = page.locator("figure.explorer")
    assert sum(url.endswith(".webp") for url in fetched) <= figures.count()
    for figure in figures.filter(has=page.get_by_role("slider")).all():
        slider, picture = figure.get_by_role("slider"), figure.locator("img")
        seen = set()
        for key in ("Home", "ArrowRight", "End"):
            slider.press(key)
            picture.evaluate("image => image.decode()")
            seen.add(picture.screenshot())
        assert len(seen) > 1
        last = json.loads(slider.get_attribute("data-readings"))[-1]
        expect(figure.locator("label b, .bayesinv-numbers > div > :last-child")).to_have_text(last)


def test_the_verdict_follows_the_slider(page):
    page.goto((SITE / "06-fair-or-dont-know.html").as_uri())
    figure = page.locator("figure.explorer").first
    for key, verdict in [("Home", "a tie"), ("ArrowRight", "fair"), ("End", "don't know")]:
        figure.get_by_label("future tosses m").press(key)
        expect(figure.locator(".bayesinv-numbers > div").last).to_have_text(f"verdict{verdict}")


def test_search_finds_chapters_and_the_reference(page):
    for words, target in [("Kerrich", "01-coin-machine"), ("delta_divergence", "reference")]:
        page.goto((SITE / "search.html").as_uri() + f"?q={words}")
        expect(page.locator(f"#search-results a[href^='{target}']").first).to_be_visible()
