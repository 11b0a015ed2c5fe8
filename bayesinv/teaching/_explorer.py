"""An explorer: a picture with controls, made from one plain matplotlib function."""

import inspect
import warnings
import zlib
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

import ipywidgets
from IPython.display import display
from PIL import Image

from bayesinv.teaching import _live, _png
from bayesinv.teaching._bar import Bar
from bayesinv.teaching._canvas import Canvas
from bayesinv.teaching._controls import Control, Track
from bayesinv.teaching._formatting import as_html, caption, readable
from bayesinv.teaching._history import HISTORY
from bayesinv.teaching._style import WIDTH


def _code(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


class Frame(NamedTuple):
    """One picture of an explorer, and the names and numbers of its caption."""

    image: Image.Image
    numbers: dict[str, str]


class Explorer:
    """What `explore` turns a drawing function into."""

    def __init__(self, alt: str, canvas: Canvas, controls: dict[str, Control]) -> None:
        #: The description of the picture.
        self.alt = alt
        #: The controls, by the names of their parameters.
        self.controls = controls
        tracks = [name for name, control in controls.items() if isinstance(control, Track)]
        #: The name of the first slider, or failing that of the first control.
        self.main = next(iter([*tracks, *controls]), None)
        self._canvas = canvas
        #: The frame with every control at its start. If it is broken, its cell fails.
        self.first = self.frame()
        self._bar: Bar | None = None
        self._names_used = HISTORY.cell.functions.get(getattr(canvas.draw, "__name__", ""), ())
        self._overwritten_at_first = set(HISTORY.overwritten(self._names_used))

    def __repr__(self) -> str:
        return f"<explorer: {self.alt}>"

    def frame(self, **values: Any) -> Frame:
        """The picture and its numbers, with each control not named at its first value."""
        numbers = self._paint(values)
        return Frame(Image.fromarray(self._canvas.pixels).convert("RGB"), numbers)

    def _paint(self, values: Mapping[str, Any]) -> dict[str, str]:
        """Paint a frame on the canvas, and return its caption."""
        first = {name: control.value for name, control in self.controls.items()}
        with warnings.catch_warnings():
            # A student's labels may be in a script that the font lacks.
            warnings.filterwarnings("ignore", r"Glyph \d+|Matplotlib currently does not support")
            numbers = self._canvas.paint({**first, **values})
        if not isinstance(numbers, Mapping | None):
            raise ValueError('an explorer returns its caption as a dict, such as {"mean": 0.5}')
        return {str(name): readable(x) for name, x in (numbers or {}).items()}

    @property
    def figure(self) -> Any:
        """The matplotlib figure of the latest frame."""
        return self._canvas.figure

    @property
    def quick(self) -> bool:
        """Whether every frame so far has been painted on the kept backdrop."""
        return self._canvas.reusable

    @property
    def values(self) -> dict[str, Any]:
        """Where the controls on the screen stand."""
        return self._bar.values() if self._bar else {}

    def move(self, **values: Any) -> None:
        """Move the named controls on the screen, as a reader would."""
        if self._bar:
            self._bar.move(values)

    def _show(self) -> None:
        """Display the widget and the still as one output, of which a front end shows one form.

        The still's caption follows as text for nbval to compare, and the live widget hides it.
        """
        _live.replace(f"{getattr(self._canvas.draw, '__name__', '')} {self.alt}", self)
        still = {"image/png": _png.small(self.first.image), "text/plain": self.alt}
        metadata = {"image/png": {"width": round(100 * WIDTH), "alt": self.alt}}
        name = f"bayesinv-still-{_code(self.alt)}"
        numbers = self.first.numbers
        words = f'<p class="bayesinv-alt" style="max-width:900px"><i>{as_html(self.alt)}</i></p>'
        if self.controls:
            self._widget = self._assemble(hides=name)
            _live.show(self._widget, still, metadata)
            words = _live.HOW_TO_WAKE + words
        else:
            display(still, metadata=metadata, raw=True)
        html = f'<div class="{name}">{caption(numbers)}{words}</div>'
        plain = "; ".join(f"{name}: {value}" for name, value in numbers.items())
        display({"text/html": html, "text/plain": plain}, raw=True)

    def _assemble(self, hides: str) -> Any:
        self._bar = Bar(self.controls, self._update)
        self._view = ipywidgets.HTML(self._html(self.first.numbers)).add_class("bayesinv-view")
        self._alert = ipywidgets.HTML().add_class("bayesinv-alert")
        return _live.box([self._bar.widget, self._alert, self._view], hides)

    def _close(self) -> None:
        if self._bar:
            _live.close(self._widget)
        self._bar = None
        self._canvas.forget()

    def _html(self, numbers: dict[str, str]) -> str:
        """The picture that is on the canvas, and its caption."""
        # The setting makes each answer new, so the page can tell a like frame from no frame.
        return (
            f'<img data-setting="{_code(repr(self.values))}" alt="{escape(self.alt)}" '
            f'width="{round(100 * WIDTH)}" '
            f'height="{round(100 * self._canvas.height)}" decoding="sync" '
            f'src="data:image/png;base64,{_png.quick(self._canvas.pixels)}">{caption(numbers)}'
        )

    def _redraw(self) -> None:
        """Draw anew, backdrop and stops included, with the controls where they are."""
        self._canvas.forget()
        if self._bar:
            self._bar.renew()

    def _update(self) -> None:
        problems, overwritten = [], HISTORY.overwritten(self._names_used)
        try:
            self._view.value = self._html(self._paint(self.values))
        except Exception as error:  # Jupyter would hide it in a log and leave the old picture up
            problems.append(f"This picture is out of date. {type(error).__name__}: {error}")
        if problems or not self._overwritten_at_first.issuperset(overwritten):
            problems += map(HISTORY.explain, overwritten)
        self._alert.value = "".join(
            f'<div role="alert" data-mime-type="application/vnd.jupyter.error">{message}</div>'
            for message in map(as_html, problems)
        )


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
            ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="θ", ylabel="probability")

        @explore("The probability of n heads in a row, against θ.", backdrop=axes)
        def run_of_heads(ax, n=Slider("tosses n", 1, 10, 3)):
            theta = np.linspace(0, 1)
            ax.plot(theta, theta**n)
            return {"for a fair coin": 0.5**n}

    `alt` describes the picture to someone who cannot see it. `backdrop` receives the same axes,
    once, and draws what never moves: limits, labels, maps, colour bars. The function may change
    anything in the figure, but is quickest if it only adds marks and sets titles. `height` is in
    inches (the width is 9), and `widths` are the panels' relative widths.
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
