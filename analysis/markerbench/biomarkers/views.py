"""The numbers behind the plots of single features and of the top of the list."""

from dataclasses import dataclass

import numpy as np

from markerbench.arrays import Indices, Matrix, Vector
from markerbench.biomarkers.contrast import Observations, means_by
from markerbench.biomarkers.listing import Biomarkers
from markerbench.design import Cohort
from markerbench.preprocessing import Pipeline, Prepared
from markerbench.roc import aucs, roc_curve


@dataclass(frozen=True, eq=False)
class HeatMap:
    features: Indices  # those higher in the cases first, otherwise in the order given
    samples: Indices  # positions in the cohort, group by group
    values: Matrix  # features x samples, in standard deviations from the feature's mean


def tested_values(cohort: Cohort, prepared: Prepared, pipeline: Pipeline) -> Matrix:
    """Cohort x data set features, as the tests see them; NaN for a feature that was filtered."""
    values = np.full((len(cohort.rows), prepared.values.shape[1]), np.nan)
    values[:, pipeline.features] = pipeline.apply(prepared, cohort.rows, through="transformed")
    return values


def correlated_features(
    values: Matrix, cohort: Cohort, feature: int, count: int = 10
) -> tuple[Indices, Vector]:
    """The features that move most with one, and their Pearson correlations within the groups.

    Across the groups any two markers would correlate, related or not.
    """
    observed = Observations.of(values, cohort.labels, cohort.subjects)
    residuals = observed.values - means_by(observed.labels, observed.values)[observed.labels]
    lengths = np.linalg.norm(residuals, axis=0)
    lengths[lengths == 0] = np.nan
    correlations = residuals[:, feature] @ residuals / (lengths * lengths[feature])
    correlations[feature] = np.nan
    closest = np.argsort(-np.abs(correlations), kind="stable")[:count]
    closest = closest[~np.isnan(correlations[closest])]
    return closest, correlations[closest]


def feature_roc(
    values: Matrix, cohort: Cohort, biomarkers: Biomarkers, feature: int
) -> tuple[Vector, Vector]:
    """False and true positive rates of the curve whose area the list gives."""
    observed = Observations.of(values[:, [feature]], cohort.labels, cohort.subjects)
    rows = np.isin(observed.labels, (0, biomarkers.cases[feature]))
    scores, is_case = observed.values[rows, 0], observed.labels[rows] > 0
    return roc_curve(scores if aucs(scores[None], is_case)[0] >= 0.5 else -scores, is_case)


def heat_map(values: Matrix, cohort: Cohort, biomarkers: Biomarkers, features: Indices) -> HeatMap:
    features = features[np.argsort(biomarkers.differences[features] < 0, kind="stable")]
    samples = np.argsort(cohort.labels, kind="stable")
    shown = values[np.ix_(samples, features)]
    return HeatMap(features, samples, ((shown - shown.mean(0)) / shown.std(0, ddof=1)).T)
