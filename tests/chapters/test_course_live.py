"""Find every explorer and exercise in every chapter, and work it as a student would."""

import re

import pytest
from matplotlib.text import Text

from tests import screen
from tools.chapters import corners, run_cell, spread

pytestmark = pytest.mark.filterwarnings("error")


def picture(explorer):
    return re.search(r'src="([^"]+)"', screen.html(explorer))[1]


def check_frame(explorer, numbers, where):
    assert list(numbers) == list(explorer.first.numbers), f"{where}: the caption's names changed"
    for value in numbers.values():
        assert len(value) <= 20 and not re.search(r"\bnan\b", value), f"{where}: {value!r}"
    figure = explorer.figure
    page = figure.bbox.padded(1)
    for ax in figure.axes:
        for text in ax.get_children():
            if isinstance(text, Text) and text.get_visible() and text.get_text():
                box = text.get_window_extent()
                inside = page.contains(box.x0, box.y0) and page.contains(box.x1, box.y1)
                assert inside or text.get_clip_on(), f"{where}: {text.get_text()!r} is cut off"


def test_each_control_changes_its_picture_and_reset_restores_it(run_chapter, chapter_name):
    chapter = run_chapter(chapter_name)
    cells = chapter.notebook.cells
    declared = [i for i, c in enumerate(cells) if c.cell_type == "code" and "@explore(" in c.source]
    assert declared == list(chapter.explorers), "each explorer needs a cell and a name of its own"
    for explorer in chapter.explorers.values():
        frame = explorer.frame()
        assert frame.image.tobytes() == explorer.first.image.tobytes(), (
            f"{explorer} depends on a name that a later cell changes"
        )
        check_frame(explorer, frame.numbers, explorer)
        for name, control in explorer.controls.items():
            first, pictures = screen.html(explorer), {picture(explorer)}
            for value in spread(control.stops, 7):
                explorer.move(**{name: value})
                assert "out of date" not in screen.html(explorer), f"{explorer}, {name}={value}"
                pictures.add(picture(explorer))
            assert len(pictures) > 1, f"{explorer}: {name} does nothing"
            screen.find(explorer, "Reset").click()
            assert screen.html(explorer) == first, f"{explorer}: {name} leaves a trace"


def test_every_corner_of_the_controls_draws(run_chapter, chapter_name):
    for explorer in run_chapter(chapter_name).explorers.values():
        for values in corners(explorer):
            check_frame(explorer, explorer.frame(**values).numbers, f"{explorer} at {values}")
        if explorer.controls:
            assert explorer.quick, f"{explorer}: set scales and ticks in the backdrop"


def test_controls_are_labelled_in_words(run_chapter, chapter_name):
    for explorer in run_chapter(chapter_name).explorers.values():
        for control in explorer.controls.values():
            assert re.search("[A-Za-z]{3}", control.label) and len(control.label) <= 26


def ignoring_an_argument(exercise):
    """The right function, with one argument held at a value that it has in one of the cases."""
    for case in filter(None, exercise.cases):
        for place, value in enumerate(case):

            def careless(*arguments, place=place, value=value):
                return exercise.right(*arguments[:place], value, *arguments[place + 1 :])

            yield place, careless


def test_each_solution_passes_and_each_mistake_fails(run_chapter, chapter_name):
    chapter = run_chapter(chapter_name)
    cells = chapter.notebook.cells
    tags = [cell.metadata.get("tags", []) for cell in cells]
    exercises = [i for i in range(len(cells)) if "exercise" in tags[i]]
    assert len(exercises) >= (3 if "01" <= chapter_name < "13" else 0)
    for i in exercises:
        assert "check" in tags[i + 1] and "solution" in tags[i + 2]
        assert cells[i + 2].source.startswith("<details>")
        names = dict(chapter.names)
        run_cell(cells[i].source, names)
        assert run_cell(cells[i + 1].source, names).state == "waiting"
        run_cell("\n".join(re.findall(r"```python\n(.*?)```", cells[i + 2].source, re.S)), names)
        verdict = run_cell(cells[i + 1].source, names)
        assert verdict.state == "right", f"cell {i}: {verdict}"
        assert verdict.exercise.mistakes, f"cell {i} foresees no mistake"
        for hint, mistake in verdict.exercise.mistakes.items():
            marked = verdict.exercise.mark(mistake)
            assert marked.state == "wrong" and hint in marked.message, f"cell {i}: {marked}"
        for place, careless in ignoring_an_argument(verdict.exercise):
            assert not verdict.exercise.mark(careless), f"cell {i} does not test argument {place}"
