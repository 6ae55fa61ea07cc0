"""Which features differ between the groups, how far that can be trusted, and panels of them."""

from markerbench.biomarkers.assessment import Assessment
from markerbench.biomarkers.decision import predictive_values
from markerbench.biomarkers.listing import Biomarkers, MarkerOptions, list_biomarkers
from markerbench.biomarkers.locked import LockedModel
from markerbench.biomarkers.panel import (
    Panel,
    PanelOptions,
    build_panel,
    panel_fits,
    panel_recipe,
)
from markerbench.biomarkers.predicting import Predictions, predict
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
    "Assessment",
    "Biomarkers",
    "HeatMap",
    "LockedModel",
    "MarkerFilter",
    "MarkerOptions",
    "Panel",
    "PanelOptions",
    "Predictions",
    "build_panel",
    "correlated_features",
    "feature_roc",
    "filter_biomarkers",
    "heat_map",
    "in_top",
    "list_biomarkers",
    "panel_fits",
    "panel_recipe",
    "predict",
    "predictive_values",
    "tested_values",
]
