"""The row of live controls above an explorer's picture."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import ipywidgets

from bayesinv.teaching._controls import Control, Steps, Track
from bayesinv.teaching._formatting import typed_number


def _readout(control: Track, slider: Any) -> Any:
    """A field that shows the value in use, and moves the slider to a number typed into it."""
    stops = control.stops
    sample = stops if isinstance(control, Steps) else [stops[i] for i in (0, 1, -2, -1)]
    room = max(len(control.shown(x)) for x in (*sample, control.value)) + 1
    layout = {"width": f"calc({max(room, 5)}ch + 20px)"}
    field = ipywidgets.Text(continuous_update=False, layout=layout)

    def show(_: object) -> None:
        with field.hold_sync():  # the page can watch the placeholder, but not the value
            field.value = field.placeholder = control.shown(control.nearest(slider.value))

    def typed(change: Any) -> None:
        if change.new != control.shown(control.nearest(slider.value)):
            if (number := typed_number(change.new)) is not None:
                slider.value = control.nearest(number)
            show(None)

    show(None)
    slider.observe(show, "value")
    field.observe(typed, "value")
    return field.add_class("bayesinv-readout")


class Bar:
    """The widgets of some controls, and a Reset button. Each change calls `changed` once."""

    def __init__(self, controls: Mapping[str, Control], changed: Callable[[], None]) -> None:
        self._controls, self._changed, self._paused = controls, changed, False
        self._widgets = {name: control.widget() for name, control in controls.items()}
        children = []
        for control, widget in zip(controls.values(), self._widgets.values(), strict=True):
            # The picture goes before the readout, whose repainting would hold it up in the page.
            widget.observe(lambda _: None if self._paused else changed(), "value")
            if isinstance(control, Track):
                pair = ipywidgets.HBox([widget, _readout(control, widget)])
                children.append(pair.add_class("bayesinv-slider"))
            else:
                children.append(widget)
        reset = ipywidgets.Button(description="Reset", layout={"width": "auto"})
        reset.on_click(lambda _: self.move({name: c.value for name, c in controls.items()}))
        self.widget = ipywidgets.HBox([*children, reset]).add_class("bayesinv-controls")

    def values(self) -> dict[str, Any]:
        # A slider's arithmetic in the browser can deliver 0.30000000000000004.
        return {
            name: c.nearest(w.value) if isinstance(c := self._controls[name], Track) else w.value
            for name, w in self._widgets.items()
        }

    @contextlib.contextmanager
    def _as_one_change(self) -> Iterator[None]:
        self._paused = True
        try:
            yield
        finally:
            self._paused = False
        self._changed()

    def move(self, values: Mapping[str, Any]) -> None:
        with self._as_one_change():
            for name, value in values.items():
                self._widgets[name].value = value

    def renew(self) -> None:
        """Ask each slider for its stops again, and keep its handle as near as they allow."""
        with self._as_one_change():
            for name, control in self._controls.items():
                if isinstance(control, Steps):
                    slider = self._widgets[name]
                    value = slider.value
                    control._renew()
                    # New options put the handle at the start, which the page must not see.
                    with slider.hold_sync():
                        slider.options = control._options
                        slider.value = control.nearest(value)
