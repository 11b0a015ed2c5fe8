"""An explorer: a picture with controls, made from one plain matplotlib function."""

import base64
import inspect
import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from html import escape
from importlib.resources import files
from typing import Any, NamedTuple

import ipywidgets
from IPython.display import display
from PIL import Image

from bayesinv.teaching._canvas import Canvas
from bayesinv.teaching._controls import Control
from bayesinv.teaching._style import WIDTH
from bayesinv.teaching._text import as_html, caption, readable

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_CSS = files(__package__).joinpath("explorer.css").read_text(encoding="utf-8")


def live_box(children: list[Any]) -> Any:
    """A column of widgets that, while it is live, hides the stills that follow it in its cell."""
    style = ipywidgets.HTML(f"<style>{_CSS}</style>", layout={"display": "none"})
    return ipywidgets.VBox([*children, style]).add_class("bayesinv-live")


def show_widget(widget: Any, instead: str) -> None:
    """Display the widget, with words for a reader who has no kernel."""
    display({WIDGET_VIEW: widget._repr_mimebundle_()[WIDGET_VIEW], "text/plain": instead}, raw=True)


class Frame(NamedTuple):
    image: Image.Image
    numbers: dict[str, str]

    def png(self, effort: int) -> str:
        buffer = io.BytesIO()
        self.image.save(buffer, "png", compress_level=effort)
        return base64.b64encode(buffer.getvalue()).decode()


class Explorer:
    """What `explore` turns a drawing function into."""

    def __init__(self, alt: str, canvas: Canvas, controls: dict[str, Control]) -> None:
        self.alt, self._canvas, self.controls = alt, canvas, controls
        self._size = {"width": round(100 * WIDTH), "height": round(100 * canvas.height)}
        # Outside the guard of `_update`: a broken first frame must fail its cell.
        self.first = self.frame()
        self._widgets: dict[str, Any] = {}
        self._paused = False

    def __repr__(self) -> str:
        return f"<explorer: {self.alt}>"

    def frame(self, **values: Any) -> Frame:
        """The picture and its numbers, with each control not named at its first value."""
        first = {name: control.value for name, control in self.controls.items()}
        with warnings.catch_warnings():
            # A student's labels may be in a script that the font lacks.
            warnings.filterwarnings("ignore", r"Glyph \d+|Matplotlib currently does not support")
            image, numbers = self._canvas.paint(first | values)
        if not isinstance(numbers, Mapping | None):
            raise ValueError('an explorer returns its caption as a dict, such as {"mean": 0.5}')
        return Frame(image, {str(name): readable(x) for name, x in (numbers or {}).items()})

    def _show(self) -> None:
        """Display the live widget, then a still with its caption, which the widget hides.

        The still is what a reader sees without a kernel, and its text is what nbval compares.
        """
        if self.controls:
            show_widget(self._assemble(), "Run this cell for the controls.")
        numbers = self.first.numbers
        display(
            {"image/png": self.first.png(effort=6), "text/plain": self.alt},
            metadata={"image/png": {"width": self._size["width"], "alt": self.alt}},
            raw=True,
        )
        words = f'<p class="bayesinv-alt" style="max-width:900px"><i>{as_html(self.alt)}</i></p>'
        plain = "; ".join(f"{name}: {value}" for name, value in numbers.items())
        display({"text/html": caption(numbers) + words, "text/plain": plain}, raw=True)

    def _assemble(self) -> Any:
        self._widgets = {name: control._widget() for name, control in self.controls.items()}
        for widget in self._widgets.values():
            widget.observe(self._update, "value")
        self._reset_button = ipywidgets.Button(description="Reset", layout={"width": "auto"})
        self._reset_button.on_click(self._reset)
        self._view = ipywidgets.HTML(self._html(self.first)).add_class("bayesinv-view")
        self._alert = ipywidgets.HTML().add_class("bayesinv-alert")
        bar = ipywidgets.HBox([*self._widgets.values(), self._reset_button])
        return live_box([bar.add_class("bayesinv-controls"), self._alert, self._view])

    def _html(self, frame: Frame) -> str:
        return (
            f'<img alt="{escape(self.alt)}" width="{self._size["width"]}" '
            f'height="{self._size["height"]}" decoding="sync" '
            f'src="data:image/png;base64,{frame.png(effort=1)}">{caption(frame.numbers)}'
        )

    @property
    def values(self) -> dict[str, Any]:
        # A slider's arithmetic in the browser can deliver 0.30000000000000004.
        return {
            name: round(w.value, 12) if isinstance(w, ipywidgets.FloatSlider) else w.value
            for name, w in self._widgets.items()
        }

    def _redraw(self) -> None:
        """Draw anew, backdrop included, with the controls where they are."""
        self._canvas.forget()
        self._update()

    def _update(self, _: object = None) -> None:
        if self._paused:
            return
        try:
            self._view.value = self._html(self.frame(**self.values))
        except Exception as error:  # Jupyter would hide it in a log and leave the old picture up
            message = as_html(f"This picture is out of date. {type(error).__name__}: {error}")
            self._alert.value = (
                f'<div role="alert" data-mime-type="application/vnd.jupyter.error">{message}</div>'
            )
        else:
            self._alert.value = ""

    def _reset(self, _: object = None) -> None:
        self._paused = True
        try:
            for name, widget in self._widgets.items():
                widget.value = self.controls[name].value
        finally:
            self._paused = False
        self._update()


def explore(
    alt: str,
    *,
    backdrop: Callable[..., Any] | None = None,
    height: float = 3.8,
    widths: Sequence[float] | None = None,
) -> Callable[[Callable[..., Any]], Explorer]:
    """Decorate a drawing function to show it as a picture with controls.

    The function's parameters say what it needs. Each one without a default is a panel, and
    receives a matplotlib axes. Each one whose default is a `Slider`, `LogSlider`, `Steps`,
    `Choice` or `Button` is a control, and receives its value. With none the picture is a still.
    The function returns a dict of the numbers worth reading, which become the caption::

        def axes(ax):
            ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="θ", ylabel="chance")

        @explore("The chance of n heads in a row, against θ.", backdrop=axes)
        def run_of_heads(ax, n=Slider("tosses n", 1, 10, 3)):
            theta = np.linspace(0, 1)
            ax.plot(theta, theta**n)
            return {"for a fair coin": 0.5**n}

    `alt` describes the picture to someone who cannot see it. `backdrop` receives the same axes,
    once, and draws what never moves: limits, labels, maps, colour bars. `height` is in inches
    (the width is 9), and `widths` are the panels' relative widths.
    """
    if not isinstance(alt, str) or not alt.strip():
        raise ValueError('explore needs a description of the picture: @explore("…")')

    def decorate(draw: Callable[..., Any]) -> Explorer:
        parameters = inspect.signature(draw).parameters.values()
        controls = {p.name: p.default for p in parameters if isinstance(p.default, Control)}
        panels = sum(p.default is p.empty for p in parameters)
        if not panels:
            raise ValueError("the drawing function needs a first parameter to receive its axes")
        if widths is not None and len(widths) != panels:
            raise ValueError(f"widths needs one entry for each of the {panels} panels")
        shares = [1.0] * panels if widths is None else widths
        explorer = Explorer(alt, Canvas(draw, backdrop, shares, height), controls)
        explorer._show()
        return explorer

    return decorate
