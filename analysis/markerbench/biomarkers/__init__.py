"""Which features differ between the groups, and how far that can be trusted."""

from markerbench.biomarkers.listing import Biomarkers, MarkerOptions, list_biomarkers
from markerbench.biomarkers.ranking import TEST, Agreement
from markerbench.biomarkers.selecting import MarkerFilter, filter_biomarkers, in_top
from markerbench.biomarkers.views import (
    HeatMap,
    correlated_features,
    feature_roc,
    heat_map,
    tested_values,
)

__all__ = [
    "TEST",
    "Agreement",
    "Biomarkers",
    "HeatMap",
    "MarkerFilter",
    "MarkerOptions",
    "correlated_features",
    "feature_roc",
    "filter_biomarkers",
    "heat_map",
    "in_top",
    "list_biomarkers",
    "tested_values",
]
