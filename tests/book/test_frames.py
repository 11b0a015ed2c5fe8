"""Which settings the book draws, and whether its frames are the explorer's own pictures."""

import math
import re

import nbformat
import numpy as np
import pytest
from PIL import Image

from bayesinv.teaching import Button, Choice, Slider, explore
from docs.book import cache, figure, frames, stops
from tools.chapters import corners


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Set m to 1,000, then $10^{4}$ or 2{,}500.", {1000, 10_000, 2500}),
        (r"At ½, $\tfrac14$, $\frac{1}{20}$ or 35%", {0.5, 0.25, 0.05, 0.35}),
        ("Three tails, and $θ = −1.5$", {3, -1.5}),
        ("q0 and 1/0", set()),
    ],
)
def test_numbers_are_found_however_the_prose_writes_them(text, numbers):
    assert stops.numbers(text) == numbers


def test_thinning_keeps_the_ends_the_start_the_named_and_every_option():
    controls = {"x": Slider("x", 0, 999, 417), "y": Slider("y", 0.0, 1.0, 0.5)}
    chosen = stops.choose(controls | {"kind": Choice("kind", "abc")}, {0.138, 731, 5000})
    assert {0, 417, 731, 999} <= set(chosen["x"]) and {0, 0.14, 0.5, 1} <= set(chosen["y"])
    assert chosen["kind"] == ["a", "b", "c"]
    assert 500 <= math.prod(map(len, chosen.values())) < 600
    assert max(np.diff(chosen["x"])) < 300


def test_a_draft_keeps_the_ends_the_start_and_every_option():
    controls = {"x": Slider("x", 0, 9, 4), "kind": Choice("kind", "abcd"), "go": Button("go")}
    drafted = stops.few(controls, stops.choose(controls, []))
    assert drafted == {"x": [0, 4, 9], "kind": list("abcd"), "go": [0, stops.CLICKS - 1]}


# For each picture that is thinned, in order, the values that the prose around it names.
NAMED = {
    "01": [{"theta": [0, 0.1, 1]}, {"tails": [3], "a": [1, 30]}],
    "02": [{"delta": [0, 0.5, 1], "theta": [0, 0.5], "answer": [0]}],
    "03": [{"first": [0.4, 0.45], "second": [0.4, 0.45]}],
    "04": [{"theta": [0.5, 0.7]}, {"q0": [0.13], "q1": [0.55], "q2": [0.79]}],
    "16": [{"m": [99, 100], "s": [10]}],
    "17": [{"delta": [0, 1]}],
    "A-": [{"a": [0.5, 1]}],
}


def test_every_control_is_in_the_book_with_the_values_that_the_text_names(
    run_chapter, chapter_name
):
    chapter, thinned = run_chapter(chapter_name), []
    for index, explorer in chapter.explorers.items():
        chosen = stops.choose(explorer.controls, stops.named(chapter.notebook.cells, index))
        missing = [control for name, control in explorer.controls.items() if name not in chosen]
        assert not missing or chapter_name.startswith("01")
        assert all(isinstance(control, Button) for control in missing)
        if any(len(kept) < len(explorer.controls[name].stops) for name, kept in chosen.items()):
            thinned.append(chosen)
    for chosen, named in zip(thinned, NAMED.get(chapter_name[:2], []), strict=True):
        assert all(set(values) <= set(chosen[name]) for name, values in named.items()), chosen


def test_a_narrowed_picture_loses_no_words(run_chapter, chapter_name):
    for wide in run_chapter(chapter_name).explorers.values():
        if (explorer := frames.for_a_phone(wide)) is wide:
            continue
        for values in corners(explorer):
            explorer.frame(**values)
            ax, page = explorer.figure.axes[0], explorer.figure.bbox.padded(1)
            for text in (frames.left_title(ax), *ax.texts):
                box = text.get_window_extent()
                inside = page.contains(box.x0, box.y0) and page.contains(box.x1, box.y1)
                assert inside or text.get_clip_on() or not text.get_text(), f"{text} at {values}"
            assert frames.left_title(ax).get_fontsize() >= 11


def test_no_label_or_legend_is_cut_when_panels_are_stacked(run_chapter, chapter_name):
    for explorer in run_chapter(chapter_name).explorers.values():
        inked = (np.asarray(explorer.frame().image) < 255).any(axis=(0, 2))
        edges, parts = frames._edges(explorer, inked), list(explorer.figure.legends)
        assert len(edges) == len(explorer._canvas.widths) + 1
        for ax in explorer.figure.axes:
            parts += [frames.left_title(ax), ax.title, ax.xaxis.label, *ax.texts]
        for part in parts:
            box = part.get_window_extent()
            assert not any(box.x0 + 2 < x < box.x1 - 2 for x in edges[1:-1]), f"{explorer}: {part}"
        explorer._canvas.forget()  # measuring has changed its figure, which other tests share


def test_a_frame_over_the_backdrop_is_the_picture(tmp_path):
    @explore("A wave, and a map with hundreds of colours.")
    def waves(left, right, n=Slider("n", 1, 3, 2), sign=Choice("sign", [1, -1])):
        x = np.linspace(0, 1, 200)
        left.plot(x, sign * np.sin(9 * n * x))
        right.imshow(sign * np.outer(x, x**n))
        return {"product": n * sign}

    folder = tmp_path / "frames"
    drawn = frames.draw(waves, {"n": [1, 2, 3], "sign": [1, -1]}, folder)
    assert [row["product"] for row in drawn["captions"]] == ["1", "-1", "2", "-2", "3", "-3"]
    layers = [Image.open(folder / f"{name}.webp").convert("RGBA") for name in ("back", 5)]
    seen = np.asarray(Image.alpha_composite(*layers).convert("RGB"), float)
    truth = np.asarray(waves.frame(n=3, sign=-1).image, float)
    error = np.abs(seen - truth)
    assert error.mean() < 1 and error.max() < 40
    _, cut, _ = drawn["edges"]
    assert (truth[:, cut] == 255).all() and 500 < cut < 800
    panels = [Image.open(folder / f"panel-{number}.webp").convert("RGB") for number in (0, 1)]
    assert np.array_equal(np.hstack(panels), waves.first.image)


def test_labels_and_captions_stay_text(tmp_path):
    words = '</script><i>"$x$"'

    @explore(words)
    def odd(ax, kind=Choice(words, [words, "plain"]), n=Slider(words, 1, 2, 1)):
        return {words: kind}

    chosen = stops.choose(odd.controls, [])
    html = figure.html(stops.describe(odd, chosen) | frames.draw(odd, chosen, tmp_path / "x"), "x")
    assert "<i>" not in html and len(re.findall("</script", html)) == 1


def test_frames_are_drawn_again_for_new_code_or_numbers_and_not_for_new_words(tmp_path):
    def key(task, code):
        cells = [nbformat.v4.new_markdown_cell(task), nbformat.v4.new_code_cell(code)]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "chapter.ipynb")
        return cache._key(tmp_path / "chapter.ipynb")

    first = key("Drag m to 20.", "@explore('a')")
    assert first == key("Move m to 20.", "@explore('a')")
    assert key("Drag m to 30.", "@explore('a')") != first != key("Drag m to 20.", "@explore('b')")
