"""The training rows of one split, with the algebra that methods share."""

from collections.abc import Callable, Hashable
from typing import Any, Literal, TypeVar, cast

import numpy as np

from markerbench.arrays import Indices, Mask, Matrix, Vector
from markerbench.design import group_membership
from markerbench.partition import deal_subjects

Priors = Literal["equal", "observed"]
T = TypeVar("T")


class Cancelled(BaseException):
    """Unwinds a run that the user stopped; `except Exception` does not swallow it."""


def uneven(sizes: Indices) -> bool:
    """Whether the largest group exceeds the smallest by more than a fifth, plus one."""
    return bool(sizes.max() - 1 > 1.2 * sizes.min())


class Sharing:
    # functools.cached_property would do, but on Python 3.11 all instances wait for one lock.
    def __init__(self) -> None:
        self._shared: dict[Hashable, Any] = {}

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute once for every method that asks."""
        if key not in self._shared:
            self._shared[key] = compute()
        return cast(T, self._shared[key])


class Space(Sharing):
    """Samples x features without their labels, so that shuffled labels can share it too."""

    def __init__(self, values: Matrix) -> None:
        super().__init__()
        self.values = values
        self.n_samples, self.n_features = values.shape
        self.mean: Vector = values.mean(axis=0)
        self.wide = self.n_features >= self.n_samples

    @property
    def centred(self) -> Matrix:
        return self.shared("centred", lambda: self.values - self.mean)

    @property
    def gram(self) -> Matrix:
        return self.shared("gram", lambda: self.centred @ self.centred.T)

    @property
    def scatter(self) -> Matrix:
        return self.shared("scatter", lambda: self.centred.T @ self.centred)

    @property
    def total_squares(self) -> float:
        return self.shared("squares", lambda: float(np.vdot(self.centred, self.centred)))

    def times_gram(self, rows: Matrix) -> Matrix:
        return rows @ self.gram if self.wide else rows @ self.centred @ self.centred.T


class TrainingSet(Sharing):
    def __init__(
        self,
        space: Space,
        labels: Indices,
        subjects: Indices,
        *,
        priors: Priors,
        inner_folds: int,
        seed: tuple[int, ...],
        stop: Mask,
    ) -> None:
        """Every group from 0 up must occur. Kernels give up early once `stop[0]` is set."""
        super().__init__()
        self.space, self.labels, self.priors = space, labels, priors
        self.subjects: Indices = np.unique(subjects, return_inverse=True)[1]
        self.inner_folds, self.seed, self.stop = inner_folds, seed, stop
        self.group_sizes = np.bincount(labels)
        self.n_groups = len(self.group_sizes)
        self.membership = group_membership(labels, self.subjects, self.n_groups)
        self.indicators: Matrix = np.eye(self.n_groups)[labels]
        # Two groups make one question; more make one for each group against the rest.
        self.targets: Matrix = self.indicators[:, 1:] if self.n_groups == 2 else self.indicators

    def on(self, space: Space) -> "TrainingSet":
        """The same samples and inner folds, described by other values."""
        return TrainingSet(
            space,
            self.labels,
            self.subjects,
            priors=self.priors,
            inner_folds=self.inner_folds,
            seed=self.seed,
            stop=self.stop,
        )

    def rng(self, purpose: str) -> np.random.Generator:
        """A stream of its own, whichever other methods run beside the caller."""
        return np.random.default_rng([*self.seed, *purpose.encode()])

    def check_stop(self) -> None:
        if self.stop[0]:
            raise Cancelled

    def weights(self, labels: Indices) -> Vector:
        """A weight for each sample, with mean 1, that gives its group its prior."""
        if self.priors == "observed":
            return np.ones(len(labels))
        sizes = np.bincount(labels)
        return len(labels) / (len(sizes) * sizes[labels])

    @property
    def fitting_rows(self) -> Mask:
        """The rows that each inner fold trains on and, last, all rows: (folds + 1) x samples."""
        return self.shared("fitting rows", self._fitting_rows)

    @property
    def can_tune(self) -> bool:
        return len(self.fitting_rows) > 1

    def _fitting_rows(self) -> Mask:
        dealt = deal_subjects(self.membership, self.inner_folds, self.rng("inner folds"))
        fold = dealt[self.subjects]
        rows = fold != np.arange(fold.max() + 2)[:, None]
        usable: Mask = rows[(rows @ self.indicators).all(axis=1)]
        return usable
