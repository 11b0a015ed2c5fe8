"""The controls of an explorer. Each is a description, from which a widget is made on demand."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import ipywidgets
import numpy as np
import traitlets

from bayesinv.teaching._formatting import distinct, readable


class Control(ABC):
    """Something that a reader sets. It has a `label`, a first `value`, and its `stops`."""

    def __init__(self, label: str, value: Any, stops: Sequence[Any]) -> None:
        self.label, self.value, self.stops = label, value, stops

    def shown(self, value: Any) -> str:
        """How one of the stops is written beside the control."""
        return readable(value)

    @abstractmethod
    def widget(self) -> Any:
        """A new widget, whose `value` is the control's."""


def _check_range(label: str, low: float, high: float, value: float) -> None:
    if not (-math.inf < low < high < math.inf and low <= value <= high):
        raise ValueError(
            f"the slider {label!r} needs low < high and a value between them, "
            f"but has low={low}, high={high}, value={value}"
        )


class Track(Control):
    """A control with a handle to drag."""

    _colour: str | None

    @abstractmethod
    def nearest(self, number: float) -> Any:
        """The stop that is closest to a number."""

    def _slider(self, kind: Any, **settings: Any) -> Any:
        style = ipywidgets.SliderStyle(
            handle_color=self._colour or "#546E7A", description_width="initial"
        )
        return kind(
            description=self.label, value=self.value, style=style, readout=False, **settings
        )


class _Evenly(Sequence[float]):
    """Evenly spaced floats, which like a `range` take no room."""

    def __init__(self, low: float, high: float, step: float) -> None:
        self._low, self._step = low, step
        self._places = range(math.floor((high - low) / step + 1e-9) + 1)
        self._decimals = max(12, 6 - math.floor(math.log10(step)))

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        return float(round(self._low + self._places[index] * self._step, self._decimals))


class Slider(Track):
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
        whole = range(int(low), int(high) + 1, int(step)) if self._whole else None
        super().__init__(label, number(value), whole or _Evenly(low, high, step))
        self._step, self._high, self._colour = number(step), number(high), colour
        self._digits = max(4, 2 + math.ceil(math.log10(max(-low, high) / step)))

    def shown(self, value: Any) -> str:
        return readable(value, self._digits)

    def nearest(self, number: float) -> Any:
        number = min(max(number, self.stops[0]), self._high)
        place = min(round((number - self.stops[0]) / self._step), len(self.stops) - 1)
        return min(self.stops[place], self.value, self._high, key=lambda x: abs(x - number))

    def widget(self) -> Any:
        kind = ipywidgets.IntSlider if self._whole else ipywidgets.FloatSlider
        return self._slider(kind, min=self.stops[0], max=self._high, step=self._step)


class Steps(Track):
    """A slider that stops at the given values, evenly spaced along its track.

    If they depend on a `DataBox`, give a function that returns them.
    """

    def __init__(
        self,
        label: str,
        values: Iterable[float] | Callable[[], Iterable[float]],
        value: float,
        *,
        colour: str | None = None,
    ) -> None:
        self._source, self._colour = values if callable(values) else list(values), colour
        super().__init__(label, value, [])
        self._renew()

    def _renew(self) -> None:
        values = self._source() if callable(self._source) else self._source
        stops = [x.item() if isinstance(x, np.generic) else x for x in values]
        if len(stops) < 2 or self.value not in stops:
            raise ValueError(
                f"the slider {self.label!r} needs two or more values, and starts at one"
            )
        self.value, self.stops = stops[stops.index(self.value)], stops
        self._options = list(zip(distinct(stops), stops, strict=True))

    def shown(self, value: Any) -> str:
        return self._options[self.stops.index(value)][0]

    def nearest(self, number: float) -> Any:
        if number in self.stops:
            return self.stops[self.stops.index(number)]
        number = min(max(number, min(self.stops)), max(self.stops))
        return min(self.stops, key=lambda x: 0 if x == number else abs(x - number))

    def widget(self) -> Any:
        return self._slider(ipywidgets.SelectionSlider, options=self._options)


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
        values = list(options.values() if isinstance(options, Mapping) else options)
        if not values or (value is not None and value not in values):
            raise ValueError(f"the choice {label!r} needs options, and a value that is among them")
        self._names = distinct(list(options) if isinstance(options, Mapping) else values)
        super().__init__(label, values[0] if value is None else value, values)

    def shown(self, value: Any) -> str:
        return self._names[self.stops.index(value)]

    def widget(self) -> Any:
        return ipywidgets.ToggleButtons(
            description=self.label,
            options=list(zip(self._names, self.stops, strict=True)),
            value=self.value,
            style={"button_width": "auto", "description_width": "initial"},
        ).add_class("bayesinv-choice")


class _Counter(ipywidgets.Button):  # type: ignore[misc]
    value = traitlets.Int(0)


class Button(Control):
    """A button, which reaches the drawing function as the number of clicks so far."""

    def __init__(self, label: str) -> None:
        super().__init__(label, 0, [0, 1, 2, 3, 10, 100])

    def widget(self) -> Any:
        button = _Counter(description=self.label, layout={"width": "auto"}, button_style="primary")
        button.on_click(lambda _: button.set_trait("value", button.value + 1))
        return button
