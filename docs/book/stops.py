"""Choose the stops that each control has in the book."""

import math
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import Any

from bayesinv.teaching import Button, Choice, Control, Explorer
from bayesinv.teaching._controls import Track

WHOLE = 1000  # a picture with no more settings than this keeps them all
THINNED = 500  # and any other keeps about this many
WIDEST = 0.3  # with no gap wider than this share of its track
CLICKS = 8  # after so many, a button comes round again

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve"
_WORDS = {word: number for number, word in enumerate(_SMALL.split())}
_WORDS |= {"half": 0.5, "twenty": 20, "thirty": 30, "fifty": 50, "hundred": 100, "thousand": 1000}


def numbers(text: str) -> set[float]:
    r"""The numbers in some prose, written as 0.5, ½, \frac12, 1{,}000, 10^4, 35% or three."""
    text = unicodedata.normalize("NFKC", text).replace("⁄", "/").replace("−", "-")
    text = re.sub(r"(?<=\d)(\{,\}|,)(?=\d{3})", "", text)
    text = re.sub(r"\\[td]?frac(\{\d+\}|\d)(\{\d+\}|\d)", r" \1/\2 ", text)
    text = re.sub(r"\\?%", "/100", re.sub(r"\{(-?\d+)\}", r"\1", text))
    found = {float(_WORDS[word]) for word in re.findall(r"\w+", text.lower()) if word in _WORDS}
    for number, sign, other in re.findall(r"(?<![\w.^])(-?\d+\.?\d*)(?:([/^])(-?\d\d*))?", text):
        if sign == "^":
            found.add(float(number) ** int(other))
        else:
            found.add(float(number) / (float(other or 1) or math.nan))
    return {number for number in found if not math.isnan(number)}


def named(cells: Sequence[Any], index: int) -> set[float]:
    """The numbers in the task above a picture, and in what follows it in the same section."""
    tasks = [cell.source for cell in cells[:index] if cell.cell_type == "markdown"]
    texts = tasks[-1:]
    for cell in cells[index + 1 :]:
        if "@explore(" in cell.source:
            break
        if cell.cell_type == "markdown":
            before, *heading = re.split(r"(?m)^## ", cell.source)
            texts.append(before)
            if heading:
                break
        for output in cell.get("outputs", []):
            texts.append(output.get("text") or output.get("data", {}).get("text/plain", ""))
    return numbers("\n".join(texts))


def choose(controls: Mapping[str, Control], named: Collection[float]) -> dict[str, list[Any]]:
    """The stops of each control that frames can serve, which is not several buttons."""
    buttons = [name for name, control in controls.items() if isinstance(control, Button)]
    every: dict[str, list[Any]] = {
        name: list(range(CLICKS) if name in buttons else control.stops)
        for name, control in controls.items()
        if name not in buttons or len(buttons) == 1
    }
    tracks = {name: control for name, control in controls.items() if isinstance(control, Track)}
    for name, track in tracks.items():
        if track.value not in every[name]:  # a Slider may start between two steps
            every[name] = sorted([*every[name], track.value])
    if math.prod(map(len, every.values())) <= WHOLE:
        return every

    kept = {name: set(range(len(stops))) for name, stops in every.items()}
    for name, track in tracks.items():
        stops = every[name]
        wanted = {track.nearest(x) for x in named if min(stops) <= x <= max(stops)}
        wanted |= {track.value, stops[0], stops[-1]}
        kept[name] = {place for place, stop in enumerate(stops) if stop in wanted}
    while True:  # halve the widest gap
        gaps = [
            ((high - low) / len(every[name]), name, (low + high) // 2)
            for name, places in kept.items()
            for low, high in pairwise(sorted(places))
            if high - low > 1
        ]
        share, name, place = max(gaps, default=(0, "", 0))
        if not gaps or (share <= WIDEST and math.prod(map(len, kept.values())) >= THINNED):
            break
        kept[name].add(place)
    return {name: [every[name][i] for i in sorted(places)] for name, places in kept.items()}


def few(controls: Mapping[str, Control], chosen: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
    """The stops of a draft: every option of a choice, and any other control's ends and start."""
    kept = {}
    for name, stops in chosen.items():
        control = controls[name]
        wanted = stops if isinstance(control, Choice) else (stops[0], control.value, stops[-1])
        kept[name] = [stop for stop in stops if stop in wanted]
    return kept


def describe(explorer: Explorer, chosen: Mapping[str, list[Any]]) -> dict[str, Any]:
    """The explorer's words and its chosen stops, as plain data."""
    controls = {}
    for name, stops in chosen.items():
        control = explorer.controls[name]
        kind = "choice" if isinstance(control, Choice) else "button"
        controls[name] = {
            "kind": "slider" if isinstance(control, Track) else kind,
            "label": control.label,
            "stops": [control.shown(stop) for stop in stops],
            "start": stops.index(control.value),
            "colour": getattr(control, "_colour", None),
        }
    left_out = len(chosen) < len(explorer.controls)
    return {"alt": explorer.alt, "controls": controls, "needs_python": left_out}
