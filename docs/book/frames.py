"""Render an explorer's main slider ahead of time, a picture for each stop."""

import json
import math
from html import escape
from pathlib import Path
from typing import Any

from bayesinv.teaching import Button, Control, Explorer
from bayesinv.teaching._text import as_html, caption

MOST = 60


def _stops(control: Control) -> list[Any]:
    values = list(control.stops)
    stride = math.ceil(len(values) / MOST)
    ends = (control.value, values[-1])
    return [value for i, value in enumerate(values) if i % stride == 0 or value in ends]


def figure(explorer: Explorer, site: Path, folder: str) -> str:
    """The HTML of the explorer, whose frames are saved under site/folder."""
    (site / folder).mkdir(parents=True)
    name, slider, held = explorer.main, "", ""
    frames, start = [explorer.first], 0
    if name:
        control = explorer.controls[name]
        stops = _stops(control)
        frames, start = [explorer.frame(**{name: x}) for x in stops], stops.index(control.value)
        pairs = zip(stops, frames, strict=True)
        readings = [[control.shown(x), *frame.numbers.values()] for x, frame in pairs]
        slider = (
            f"<label><span>{as_html(control.label)}</span>"
            f'<input type="range" min="0" max="{len(stops) - 1}" value="{start}" '
            f'autocomplete="off" aria-valuetext="{escape(readings[start][0])}" '
            f'data-folder="{folder}" data-readings="{escape(json.dumps(readings))}">'
            f"<b>{as_html(readings[start][0])}</b></label>"
        )
        others = [
            f"{other.label}: {other.shown(other.value)}"
            for other in explorer.controls.values()
            if other is not control and not isinstance(other, Button)
        ]
        if others:
            held = f" Fixed here, and adjustable in the notebook: {'; '.join(others)}."
    for number, frame in enumerate(frames):
        frame.image.save(site / folder / f"{number}.webp", lossless=True, method=1, quality=30)
    width, height = frames[start].image.size
    return (
        f'<figure class="explorer">{slider}<img src="{folder}/{start}.webp" loading="lazy" '
        f'width="{width}" height="{height}" alt="{escape(explorer.alt)}">'
        f"{caption(frames[start].numbers)}"
        f"<figcaption>{as_html(explorer.alt + held)}</figcaption></figure>"
    )
