"""The panel and its predictions as tables."""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np

from markerbench.biomarkers import Assessment, Panel, Predictions
from markerbench.biomarkers.panel import OPTIMISTIC
from markerbench.dataset import Dataset
from markerbench.output.labels import METRICS
from markerbench.output.table import Column, Table
from markerbench.validation.intervals import Estimate


def panel_table(dataset: Dataset, panel: Panel) -> Table:
    locked = panel.locked
    slopes, intercept = locked.coefficients
    size = len(slopes)
    columns = (
        Column("feature", locked.names, "Feature"),
        Column(
            "coefficient",
            slopes,
            "Coefficient",
            f"What one unit adds to the log odds of {locked.groups[1]}, after any normalisation "
            "and transform, such as log₂, and before scaling. A forest has none.",
            ".4g",
        ),
        Column(
            "standardised_coefficient",
            slopes * locked.pipeline.scales[locked.columns] * locked.familiarity.spreads,
            "Per SD",
            "What one standard deviation adds to the log odds.",
        ),
        Column(
            "selection_frequency",
            np.where(locked.hand_picked, np.nan, panel.selection_frequencies),
            "Selected",
            "The share of training sets whose own panel has this feature.",
            ".0%",
        ),
        Column("intercept", np.full(size, intercept), "Intercept", "Of the log odds.", ".4g"),
        Column(
            "transform",
            (locked.pipeline.options.transform,) * size,
            "Transform",
            "Logs have base 2.",
        ),
    )
    annotations = {
        heading: [cells[feature] for feature in locked.features]
        for heading, cells in dataset.feature_annotations.items()
    }
    return Table("panel", "Panel", columns).annotated(annotations)


def panel_performance_table(panel: Panel) -> Table:
    locked = panel.locked
    columns = (
        *_performance_columns(panel.assessment),
        Column("n_features", np.array([len(locked.features)]), "Features", format="d"),
        Column("method", (locked.method,), "Model"),
        Column(
            "threshold",
            np.array([locked.decision.threshold]),
            "Threshold",
            f"The locked model calls a sample {locked.groups[1]} above this probability.",
        ),
        _caveat(panel, 1),
    )
    return Table("panel_performance", "Held-out performance of the panel", columns)


def panel_sizes_table(panel: Panel) -> Table:
    meaning = "Held out, with the features selected anew in every split. The best is flattered."
    columns = (
        Column("n_features", panel.sizes, "Features", format="d"),
        *_estimate_columns("auc", "AUC", meaning, panel.aucs),
        _caveat(panel, len(panel.sizes)),
    )
    return Table("panel_sizes", "AUC against panel size", columns)


def external_performance_table(assessment: Assessment) -> Table:
    return Table(
        "external_performance", "Performance on the new table", _performance_columns(assessment)
    )


def panel_predictions_table(dataset: Dataset, predictions: Predictions) -> Table:
    rows, case = predictions.rows, predictions.groups[1]
    columns = (
        Column("sample", [dataset.sample_names[row] for row in rows], "Sample"),
        Column(
            "probability",
            predictions.probabilities,
            "Probability",
            f"Of being {case}, where {predictions.prevalence:.0%} of those tested are.",
        ),
        Column(
            "predicted",
            [predictions.groups[call] for call in predictions.calls],
            "Predicted",
            "By the model’s threshold, which need not be 0.5.",
        ),
        Column(
            "distance",
            predictions.distances,
            "Distance",
            "From the training samples, over the panel’s features. Above 1 is unlike them.",
            ".2f",
        ),
        Column("caution", predictions.cautions, "Caution"),
    )
    annotations = {
        heading: [cells[row] for row in rows]
        for heading, cells in dataset.sample_annotations.items()
    }
    return Table("predictions", "Predictions", columns).annotated(annotations)


def _caveat(panel: Panel, rows: int) -> Column:
    return Column("caveat", (OPTIMISTIC * panel.locked.hand_picked,) * rows, "Caveat")


def _performance_columns(assessment: Assessment) -> tuple[Column, ...]:
    return tuple(
        column
        for key in ("auc", "sensitivity", "specificity", "accuracy")
        for column in _estimate_columns(key, *METRICS[key], [assessment.metrics[key]])
    )


def _estimate_columns(
    key: str, label: str, meaning: str, estimates: Sequence[Estimate]
) -> list[Column]:
    values, lows, highs = np.array([astuple(each) for each in estimates]).T
    return [
        Column(key, values, label, meaning),
        Column(f"{key}_low", lows, f"{label} from", "The lower end of its 95% interval."),
        Column(f"{key}_high", highs, f"{label} to", "The upper end of its 95% interval."),
    ]
