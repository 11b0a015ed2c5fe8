"""The controls of an explorer. Each is a description, from which a widget is made on demand."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import ipywidgets
import numpy as np
import traitlets

from bayesinv.teaching._text import readable


class Control(ABC):
    """Something that a reader sets: its label, its first value, and the values it can take."""

    def __init__(self, label: str, value: Any, values: Sequence[Any]) -> None:
        self.label, self.value, self.stops = label, value, values

    @abstractmethod
    def _widget(self) -> Any:
        """A new widget with a `value` trait."""


def _check_range(label: str, low: float, high: float, value: float) -> None:
    if not (-math.inf < low < high < math.inf and low <= value <= high):
        raise ValueError(
            f"the slider {label!r} needs low < high and a value between them, "
            f"but has low={low}, high={high}, value={value}"
        )


def _slider(kind: Any, label: str, colour: str | None, **settings: Any) -> Any:
    style = {"handle_color": colour or "#546E7A", "description_width": "initial"}
    return kind(description=label, style=style, **settings).add_class("bayesinv-slider")


class Slider(Control):
    """A number from low to high, starting at value.

    It is an ``int`` if low, high, value and step all are. The step is 1 for whole numbers and
    otherwise a hundredth of the range. The handle takes the colour of what it moves.
    """

    def __init__(
        self,
        label: str,
        low: float,
        high: float,
        value: float,
        *,
        step: float | None = None,
        colour: str | None = None,
    ) -> None:
        _check_range(label, low, high, value)
        self._whole = all(isinstance(x, int | np.integer) for x in (low, high, value, step or 1))
        if step is None:
            step = 1 if self._whole else (high - low) / 100
        if not 0 < step <= high - low:
            raise ValueError(f"the slider {label!r} needs a step above 0 that fits in its range")
        number = int if self._whole else float
        stops = range(math.floor((high - low) / step + 1e-9) + 1)
        super().__init__(label, number(value), [number(round(low + i * step, 12)) for i in stops])
        self._step, self._high, self._colour = step, high, colour

    def _widget(self) -> Any:
        kind = ipywidgets.IntSlider if self._whole else ipywidgets.FloatSlider
        decimals = len(f"{self._step:.6f}".rstrip("0").partition(".")[2])
        return _slider(
            kind,
            self.label,
            self._colour,
            min=self.stops[0],
            max=self._high,
            step=self._step,
            value=self.value,
            readout_format="d" if self._whole else f".{decimals}f",
        )


class Steps(Control):
    """A slider that stops at the given values, evenly spaced along its track."""

    def __init__(
        self, label: str, values: Iterable[float], value: float, *, colour: str | None = None
    ) -> None:
        stops = [x.item() if isinstance(x, np.generic) else x for x in values]
        if len(stops) < 2 or value not in stops:
            raise ValueError(f"the slider {label!r} needs two or more values, and starts at one")
        super().__init__(label, stops[stops.index(value)], stops)
        self._colour = colour

    def _widget(self) -> Any:
        options = [(readable(value), value) for value in self.stops]
        kind = ipywidgets.SelectionSlider
        return _slider(kind, self.label, self._colour, options=options, value=self.value)


class LogSlider(Steps):
    """A positive number from low to high on a logarithmic track, starting at value.

    It stops at round numbers, about `per_decade` of them for each factor of ten, and at every
    number in `also`. It is an ``int`` if low, high and value all are.
    """

    def __init__(
        self,
        label: str,
        low: float,
        high: float,
        value: float,
        *,
        per_decade: int = 10,
        also: Iterable[float] = (),
        colour: str | None = None,
    ) -> None:
        _check_range(label, low, high, value)
        if low <= 0 or per_decade < 1:
            raise ValueError(f"the logarithmic slider {label!r} needs low > 0 and per_decade ≥ 1")
        whole = all(isinstance(x, int | np.integer) for x in (low, high, value))
        first, last = (round(per_decade * math.log10(end)) for end in (low, high))
        rounded = [float(f"{10 ** (i / per_decade):.2g}") for i in range(first, last + 1)]
        stops = {round(x) if whole else float(x) for x in (low, high, value, *rounded, *also)}
        super().__init__(label, sorted(x for x in stops if low <= x <= high), value, colour=colour)


class Choice(Control):
    """One of a few options: a list of them, or a mapping from the name shown to the value passed.

    It starts at the first, unless value names another of the values.
    """

    def __init__(
        self, label: str, options: Iterable[Any] | Mapping[str, Any], value: Any = None
    ) -> None:
        named = options if isinstance(options, Mapping) else {readable(x): x for x in options}
        self._options = list(named.items())
        values = list(named.values())
        if not values or (value is not None and value not in values):
            raise ValueError(f"the choice {label!r} needs options, and a value that is among them")
        super().__init__(label, values[0] if value is None else value, values)

    def _widget(self) -> Any:
        return ipywidgets.ToggleButtons(
            description=self.label,
            options=self._options,
            value=self.value,
            style={"button_width": "auto", "description_width": "initial"},
        ).add_class("bayesinv-choice")


class _Counter(ipywidgets.Button):  # type: ignore[misc]
    value = traitlets.Int(0)


class Button(Control):
    """A button, which reaches the drawing function as the number of clicks so far."""

    def __init__(self, label: str) -> None:
        super().__init__(label, 0, [0, 1, 2, 3, 10, 100])

    def _widget(self) -> Any:
        button = _Counter(description=self.label, layout={"width": "auto"}, button_style="primary")
        button.on_click(lambda _: button.set_trait("value", button.value + 1))
        return button
