"""An explorer's picture is true of its controls, whatever its function does."""

import base64
import gc
import io
import re
import zlib

import ipywidgets
import matplotlib
import numpy as np
import pytest
from matplotlib import patheffects
from matplotlib import pyplot as plt
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D
from PIL import Image

from bayesinv.teaching import (
    Button,
    Choice,
    LogSlider,
    Slider,
    Steps,
    _live,
    check,
    explore,
    label,
    table,
)
from bayesinv.teaching._style import DPI, STYLE
from tests import screen

pytestmark = pytest.mark.filterwarnings("error")

QUICK = {
    "nothing": lambda ax: None,
    "title": lambda ax: ax.set_title("only now", color="red", size=9),
    "limits": lambda ax: ax.set(xlim=(0.2, 0.8), ylabel="only now"),
    "legend": lambda ax: ax.legend(["a"], loc="center"),
    "a band under the backdrop": lambda ax: ax.axvspan(0.2, 0.8, color="yellow"),
}
SLOW = {
    "scale": lambda ax: ax.set(ylim=(1, 9), yscale="log"),
    "ticks": lambda ax: ax.set_xticks([0.3], ["x"]),
    "grid": lambda ax: ax.grid(),
    "categories": lambda ax: ax.bar(["a", "b"], [1, 2]),
    "image": lambda ax: ax.imshow([[1, 2]]),
    "clear": lambda ax: ax.clear(),
    "suptitle": lambda ax: ax.figure.suptitle("only now"),
    "figure text": lambda ax: ax.figure.text(0.5, 0.5, "only now"),
    "figure colour": lambda ax: ax.figure.set_facecolor("yellow"),
    "spine": lambda ax: ax.spines["left"].set_linewidth(6),
    "backdrop's data": lambda ax: ax.lines[0].set_ydata([4, 1]),
    "backdrop's colour": lambda ax: ax.lines[0].set_color("red"),
    "backdrop's line gone": lambda ax: ax.lines[0].remove(),
    "backdrop's font": lambda ax: ax.texts[0].get_fontproperties().set_size(30),
    "backdrop's transform": lambda ax: ax.texts[0].get_transform().translate(90, 0),
    "backdrop's marks": lambda ax: ax.collections[0].set_offsets([[0.1, 4], [0.2, 4]]),
    "label's colour": lambda ax: ax.yaxis.label.set_color("red"),
    "locator": lambda ax: ax.locator_params(nbins=2),
    "formatter": lambda ax: ax.ticklabel_format(scilimits=(2, 2)),
    "tick label": lambda ax: ax.get_xticklabels()[1].set_color("red"),
    "twin": lambda ax: ax.twinx(),
    "colour bar": lambda ax: ax.figure.colorbar(ax.scatter([0.5], [1], c=[1])),
    "tall title": lambda ax: ax.set_title("one\ntwo\nthree"),
    "wide ticks": lambda ax: ax.set_ylim(-90_000, 5),
}


def backdrop(ax):
    ax.set(xlim=(0, 1), ylim=(0, 5), xlabel="x", ylabel="y", title="Title")
    ax.plot([0, 1], [2, 3])
    ax.scatter([0.5, 0.6], [4, 4])
    ax.text(300, 300, "fixed", transform=Affine2D())


def by_plain_matplotlib(draw, height, like):
    """The same drawing on a new figure, with the axes where the explorer put them."""
    with matplotlib.rc_context(STYLE):
        figure = Figure((9, 3.8), dpi=DPI, layout="constrained")
        backdrop(ax := figure.subplots())
        draw(ax, height)
        figure.get_layout_engine().execute(figure)
        figure.set_layout_engine(None)
        for ours, theirs in zip(figure.axes, like.axes, strict=True):
            ours.set_position(theirs.get_position(original=True))
        FigureCanvasAgg(figure).draw()
    return np.asarray(figure.canvas.buffer_rgba())[..., :3].astype(int)


@pytest.mark.parametrize(
    ("habit", "start"),
    [(habit, 2) for habit in QUICK | SLOW] + [("title", 4), ("grid", 4), ("backdrop's colour", 4)],
)
def test_every_frame_is_what_matplotlib_would_draw(habit, start):
    def draw(ax, height=Slider("height", 1, 5, start)):
        ax.plot([0, 1], [1, height])
        if height == 4:
            (QUICK | SLOW)[habit](ax)

    picture = explore("A line.", backdrop=backdrop)(draw)
    first = screen.html(picture)
    for height in (6 - start, start):
        pixels = np.asarray(picture.frame(height=height).image)
        assert abs(pixels - by_plain_matplotlib(draw, height, picture.figure)).max() <= 4
        assert (pixels[[0, -1]] == pixels[0, 0]).all() and (pixels[:, 0] == pixels[0, 0]).all()
    assert picture.quick or habit in SLOW
    picture.move(height=6 - start)
    screen.find(picture, "Reset").click()
    assert screen.html(picture) == first


def test_a_label_that_comes_again_shows_whatever_has_changed_in_it():
    changes = [
        {},
        {"s": "Åy 0.26"},
        {"s": " "},
        {"s": "$x^2$"},
        {"s": "two\nlines"},
        {"x": 0.9804},
        {"y": 2.004},
        {"x": 9},
        {"y": -9},
        {"color": "red"},
        {"color": (0, 0, 0, 0.5)},
        {"alpha": 0.3},
        {"size": 40},
        {"weight": "bold"},
        {"family": "DejaVu Serif"},
        {"antialiased": False},
        {"rotation": 30},
        {"clip_on": True},
        {"backgroundcolor": "yellow"},
        {"path_effects": [patheffects.withStroke(linewidth=3, foreground="red")]},
    ]

    def draw(ax, change=Choice("change", changes)):
        ax.text(**{"x": 0.98, "y": 2, "s": "Åy 0.25", "in_layout": False} | change)

    picture = explore("A label.", backdrop=backdrop)(draw)
    for change in changes:
        picture.frame(change=change)
    for change in changes:
        pixels = np.asarray(picture.frame(change=change).image)
        plain = by_plain_matplotlib(draw, change, picture.figure)
        assert abs(pixels - plain).max() <= 4, change
    assert picture.quick


@pytest.mark.parametrize("already_open", [0, 1])
def test_pyplot_is_refused_with_the_remedy(already_open):
    mine = [plt.figure() for _ in range(already_open)]
    with pytest.raises(ValueError, match=r"ax\.plot"):
        explore("A line.")(lambda ax: plt.plot([0, 1]) and None)
    explore("A circle.")(lambda ax: ax.add_patch(plt.Circle((0, 0))) and None)
    assert len(plt.get_fignums()) == already_open and not any(figure.axes for figure in mine)
    plt.close("all")


def test_the_backdrop_is_drawn_once_and_nothing_piles_up():
    calls = []

    def backdrop(ax):
        calls.append(ax.figure.colorbar(ax.imshow([[0, 1]])))

    @explore("A dot on a map.", backdrop=backdrop)
    def picture(ax, clicks=Button("Move")):
        ax.plot(clicks / 100, 0, "o")
        return {"clicks": clicks}

    def artists_after(clicks):
        for _ in range(clicks):
            screen.find(picture, "Move").click()
        gc.collect()
        return sum(type(thing).__name__ == "Line2D" for thing in gc.get_objects())

    assert artists_after(2) >= artists_after(10)
    assert len(calls) == 1 and ">12<" in screen.html(picture)


def test_running_a_cell_again_frees_the_last_run():
    def kept_after(runs):
        for _ in range(runs):

            @explore("A line.")
            def picture(ax, x=Slider("x", 0, 1, 0), y=Choice("y", "ab"), z=Button("z")):
                ax.plot([0, x])

        gc.collect()
        kinds = [type(thing) for thing in gc.get_objects()]
        return kinds.count(Figure), sum(issubclass(kind, ipywidgets.Widget) for kind in kinds)

    assert kept_after(1) == kept_after(4)


def test_any_front_end_shows_the_picture_once(monkeypatch):
    outputs = []
    for module in ("_live", "_explorer"):
        show = f"bayesinv.teaching.{module}.display"
        monkeypatch.setattr(show, lambda data, **_: outputs.append(data))
    explore("A line.")(lambda ax, x=Slider("x", 0, 1, 0): None)
    picture, words = outputs
    assert set(picture) == {_live.WIDGET_VIEW, "image/png", "text/plain"}
    assert "Run All Cells" in words["text/html"] and "<img" not in words["text/html"]


def test_the_live_picture_is_the_frame_pixel_for_pixel():
    def draw(ax, y=Slider("y", 0, 5, 0)):
        ax.plot(0.5, y, "o")

    def png(picture):
        return base64.b64decode(re.search(r"base64,([^\"]+)", screen.html(picture))[1])

    tall, short = (explore(f"{h} inches.", backdrop=backdrop, height=h)(draw) for h in (3.8, 2))
    assert Image.open(io.BytesIO(png(tall))).tobytes() == tall.first.image.tobytes()
    for picture, y in [(tall, 1), (tall, 2), (tall, 1), (short, 1), (short, 4), (tall, 2)]:
        picture.move(y=y)
        sent = png(picture)
        Image.open(io.BytesIO(sent)).verify()
        frame = picture.frame(y=y).image
        assert Image.open(io.BytesIO(sent)).tobytes() == frame.tobytes()
        rows = zlib.decompress(sent[sent.index(b"IDAT") + 4 : -16])  # which tests its checksum
        assert len(rows) == frame.height * (1 + 3 * frame.width)


def test_an_error_shows_in_the_widget_and_then_clears():
    @explore("A line.")
    def picture(ax, x=Choice("divisor", {"one": 1, "zero": 0})):
        return {"ratio": 1 / x}

    screen.find(picture, "divisor").value = 0
    assert "out of date. ZeroDivisionError" in screen.html(picture)
    screen.find(picture, "Reset").click()
    assert "out of date" not in screen.html(picture)


def test_text_stays_text():
    @explore('"><b>x</b>')
    def picture(ax, x=Steps("size", [1, 2], 1)):
        label(ax, 0.5, 0.5, "$5 a_b^$")
        return {"<b>x</b>": "$5 and $6"}

    for html in (screen.html(picture), table(["<b>x</b>"], [["$5 and $6"]])._repr_html_()):
        assert "<b>" not in html and "&lt;b&gt;x" in html and "$5" not in html


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: explore(lambda ax: None), "needs a description"),
        (lambda: explore("x")(lambda: None), "receive its axes"),
        (lambda: explore("x")(lambda ax: 3), "as a dict"),
        (lambda: Slider("x", 0, 1, 2), "value between"),
        (lambda: LogSlider("x", 0, 1, 1), "low > 0"),
        (lambda: Choice("x", "ab", "c"), "among them"),
        (lambda: table("ab", ["abc"]), "row 1 has 3"),
        (lambda: check(1, abs), "some cases"),
    ],
)
def test_a_mistake_in_an_explorer_fails_its_cell(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
