"""What the chapters teach with: explorers, one plot style, the simplex, the exercise checker."""

from bayesinv.teaching import _advice, colours, simplex
from bayesinv.teaching._checker import Verdict, check
from bayesinv.teaching._controls import Button, Choice, Control, LogSlider, Slider, Steps
from bayesinv.teaching._databox import DataBox
from bayesinv.teaching._explorer import Explorer, Frame, explore
from bayesinv.teaching._formatting import table
from bayesinv.teaching._style import label, log_axis

__all__ = [
    "Button",
    "Choice",
    "Control",
    "DataBox",
    "Explorer",
    "Frame",
    "LogSlider",
    "Slider",
    "Steps",
    "Verdict",
    "check",
    "colours",
    "explore",
    "label",
    "log_axis",
    "simplex",
    "table",
]

_advice.follow_cells()
