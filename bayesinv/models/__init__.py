"""Beliefs about θ, and what they predict. Each can be PHI's `prior`, or stand as a hypothesis."""

from bayesinv._model import Model
from bayesinv.models._grid import Grid
from bayesinv.models._mixture import Mixture
from bayesinv.models._regression import Regression

__all__ = ["Grid", "Mixture", "Model", "Regression"]
