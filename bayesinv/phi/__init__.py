"""Hutter's Predictive Hypothesis Identification: report the hypothesis that predicts best.

A hypothesis is a set of values of θ. Its loss is the distance between what it predicts for the
next m observations and what the whole posterior predicts.
"""

from bayesinv.hypotheses import Everything, Hypothesis, Interval, Intervals, Point, Points
from bayesinv.phi import moments
from bayesinv.phi._f_divergence import FDivergence
from bayesinv.phi.choice import Identification, identify, loss_table, switch
from bayesinv.phi.classical import composite_map, composite_ml, description_length, imap
from bayesinv.phi.definition import log_overlap, loss, predictive
from bayesinv.phi.distances import DISTANCES
from bayesinv.phi.fisher import fisher_information, intrinsic_size, jeffreys_prior
from bayesinv.phi.large_m import large_m_overlap
from bayesinv.phi.search import best_interval, best_point
from bayesinv.phi.sets import Ellipsoid, best_ellipsoid, best_level_set, ellipsoid_radius

__all__ = [
    "DISTANCES",
    "Ellipsoid",
    "Everything",
    "FDivergence",
    "Hypothesis",
    "Identification",
    "Interval",
    "Intervals",
    "Point",
    "Points",
    "best_ellipsoid",
    "best_interval",
    "best_level_set",
    "best_point",
    "composite_map",
    "composite_ml",
    "description_length",
    "ellipsoid_radius",
    "fisher_information",
    "identify",
    "imap",
    "intrinsic_size",
    "jeffreys_prior",
    "large_m_overlap",
    "log_overlap",
    "loss",
    "loss_table",
    "moments",
    "predictive",
    "switch",
]
