"""A panel with all that it takes to apply it to another table, and nothing left to decide."""

from dataclasses import astuple, dataclass
from typing import Self

import numpy as np
from scipy.special import fdtri

from markerbench.arrays import Indices, Matrix, Vector
from markerbench.biomarkers.decision import Decision
from markerbench.dataset import Annotations, Roles, Source
from markerbench.methods.base import Model
from markerbench.methods.linear import LinearModel
from markerbench.notices import InputError
from markerbench.preprocessing import Pipeline


@dataclass(frozen=True, eq=False)
class Familiarity:
    """Mahalanobis distance from the training samples, over the panel's features."""

    spreads: Vector
    whitening: Matrix
    limit: float  # beyond every training sample, and beyond 99.9% of normal samples like them

    @classmethod
    def of(cls, centred: Matrix) -> Self:
        samples, size = centred.shape
        spreads = centred.std(axis=0, ddof=1)
        standard = centred / spreads
        correlations = 0.9 * standard.T @ standard / (samples - 1) + 0.1 * np.eye(size)
        whitening = np.linalg.inv(np.linalg.cholesky(correlations)).T / spreads[:, None]
        spare = max(samples - size, samples / 2)
        normal = np.sqrt(size * samples / spare * fdtri(size, spare, 0.999))
        return cls(
            spreads,
            whitening,
            float(max(normal, np.linalg.norm(centred @ whitening, axis=1).max())),
        )

    def distances(self, centred: Matrix) -> Vector:
        """In units of the limit."""
        return np.asarray(np.linalg.norm(centred @ self.whitening, axis=1) / self.limit)


@dataclass(frozen=True, eq=False)
class LockedModel:
    trained_on: str
    source: Source
    roles: Roles  # the training table's columns, looked for in a new table
    groups: tuple[str, str]  # control, case
    feature_names: tuple[str, ...]  # all those of the training table
    feature_annotations: Annotations  # kept only to tell features of one name apart
    pipeline: Pipeline
    features: Indices  # the panel, as columns of the training table, in the order of selection
    method: str  # its label
    model: Model
    decision: Decision
    prevalence: float  # the share of cases that the probabilities assume
    familiarity: Familiarity
    hand_picked: bool

    def __post_init__(self) -> None:
        if not self._sound():
            raise InputError("The parts of this model do not fit together.")

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.feature_names[feature] for feature in self.features)

    @property
    def columns(self) -> Indices:
        """Where the panel's features are among those that the pipeline gives."""
        return np.searchsorted(self.pipeline.features, self.features)

    @property
    def coefficients(self) -> tuple[Vector, float]:
        """Of the log odds, on values that are transformed but not scaled. NaN for a forest."""
        if not isinstance(self.model, LinearModel):
            return np.full(len(self.features), np.nan), np.nan
        weights = np.diff(self.model.discriminants.weights)[:, 0]
        slopes = self.decision.slope * weights / self.pipeline.scales[self.columns]
        at_centre = self.decision.slope * self.model.scores(np.zeros((1, len(slopes))))[0, 1]
        offset = slopes @ self.pipeline.centres[self.columns]
        return slopes, float(self.decision.intercept + at_centre - offset)

    @property
    def formula(self) -> str:
        """Empty for a forest. Names are in square brackets, since many are numbers."""
        slopes, intercept = self.coefficients
        if np.isnan(intercept):
            return ""
        shapes = {"log": "log2([{}])", "glog": "glog2([{}])", "sqrt": "sqrt([{}])"}
        shape = shapes.get(self.pipeline.options.transform, "[{}]")
        terms = [
            f"{'−' if slope < 0 else '+'} {abs(slope):.5g} × {shape.format(name)}"
            for slope, name in zip(slopes, self.names, strict=True)
        ]
        return " ".join(
            [f"log odds of {self.groups[1]} =", f"{intercept:.5g}".replace("-", "−"), *terms]
        )

    def _sound(self) -> bool:
        """A model may come from a file, and numpy would let a negative index or one value pass."""
        width, size = len(self.feature_names), len(self.features)
        finite = [
            (self.familiarity.spreads, (size,)),
            (self.familiarity.whitening, (size, size)),
            (np.array(astuple(self.decision)), (3,)),
        ]
        if isinstance(self.model, LinearModel):
            rule = self.model.discriminants
            finite += [(rule.weights, (size, 2)), (rule.offsets, (2,))]
        elif (self.model.n_features, self.model.n_groups) != (size, 2):
            return False
        known = np.intersect1d(self.features, self.pipeline.features)
        return (
            self.pipeline.is_sound(width)
            and self.features.shape == known.shape != (0,)
            and all(len(cells) == width for cells in self.feature_annotations.values())
            and all(each.shape == shape and np.isfinite(each).all() for each, shape in finite)
            and min(self.decision.slope, self.familiarity.limit) > 0
        )
