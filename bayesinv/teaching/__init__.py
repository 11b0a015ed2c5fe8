"""What the chapters teach with: explorers, one plot style, the simplex, the exercise checker."""

from bayesinv.teaching import colours, simplex
from bayesinv.teaching._checker import check
from bayesinv.teaching._controls import Button, Choice, LogSlider, Slider, Steps
from bayesinv.teaching._databox import DataBox
from bayesinv.teaching._explorer import explore
from bayesinv.teaching._style import label, log_axis
from bayesinv.teaching._text import table

__all__ = [
    "Button",
    "Choice",
    "DataBox",
    "LogSlider",
    "Slider",
    "Steps",
    "check",
    "colours",
    "explore",
    "label",
    "log_axis",
    "simplex",
    "table",
]
