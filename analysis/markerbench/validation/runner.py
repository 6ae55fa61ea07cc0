"""The one place where preprocessing and models are fitted, and always on training rows only."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from markerbench.arrays import Indices, Matrix, Vector
from markerbench.design import Cohort
from markerbench.methods.base import Contestant, Fit
from markerbench.methods.training import Priors, Space, TrainingSet
from markerbench.preprocessing import Pipeline, Prepared, fit_pipeline
from markerbench.validation.blas import single_threaded_blas
from markerbench.validation.progress import Monitor
from markerbench.validation.splits import Split

T = TypeVar("T")
_WORKING_MEMORY = 1.2e9  # bytes that the workers' copies of the table may take together
_COPIES_PER_WORKER = 6


@dataclass(frozen=True, eq=False)
class Fold:
    """One split, preprocessed. Every method that is fitted on it shares its algebra."""

    runner: "Runner"
    split: Split
    pipeline: Pipeline
    features: Indices  # the data set's column for each column here
    training: TrainingSet
    test_values: Matrix
    test_labels: Indices

    def fit(self, contestant: Contestant) -> Fit:
        fit = contestant.fit(self.training)
        self.runner.monitor.count_fit()
        return fit

    def restricted(self, columns: Indices) -> "Fold":
        """The same split with only the given columns of this fold."""
        return replace(
            self,
            features=self.features[columns],
            training=self.training.on(Space(self.training.space.values.take(columns, axis=1))),
            test_values=self.test_values.take(columns, axis=1),
        )

    def relabelled(self, labels: Indices, variant: int) -> "Fold":
        """The same split with other labels for the whole cohort, and a seed of its own."""
        training = self.runner.training_set(self.split, self.training.space, labels, variant)
        return replace(self, training=training, test_labels=labels[self.split.test])

    def by_feature(self, values: Vector) -> Vector:
        """Spread one value for each column here over the data set's features, NaN elsewhere."""
        spread = np.full(self.runner.prepared.values.shape[1], np.nan)
        spread[self.features] = values
        return spread


@dataclass(frozen=True, eq=False)
class Runner:
    prepared: Prepared
    cohort: Cohort
    priors: Priors = "equal"
    inner_folds: int = 7
    seed: int = 0
    threads: int | None = None  # None uses every core
    monitor: Monitor = field(default_factory=Monitor)

    @property
    def all_rows(self) -> Split:
        """The split for a final model: everything trains and nothing is tested."""
        return Split(np.arange(len(self.cohort.rows)), np.arange(0))

    @property
    def workers(self) -> int:
        affordable = _WORKING_MEMORY / (_COPIES_PER_WORKER * self.prepared.values.nbytes)
        return min(self.threads or os.cpu_count() or 1, max(2, int(affordable)))

    def run(
        self, stage: str, splits: Sequence[Split], work: Callable[[Fold], T], fits_each: int = 1
    ) -> list[T]:
        """`work` on the fold of every split, in order. Results do not depend on the threads."""
        self.monitor.begin(stage, fits_each * len(splits))
        with single_threaded_blas(), ThreadPoolExecutor(self.workers, "fold") as pool:
            tasks = [pool.submit(lambda s: work(self._fold(s)), split) for split in splits]
            try:
                wait(tasks, return_when=FIRST_EXCEPTION)
            except KeyboardInterrupt:
                self.monitor.cancel()
                raise
            finally:
                pool.shutdown(cancel_futures=True)
            return [task.result() for task in tasks]

    def _fold(self, split: Split) -> Fold:
        self.monitor.check()
        rows, labels = self.cohort.rows, self.cohort.labels
        smallest_group = int(np.bincount(labels[split.train]).min())
        pipeline = fit_pipeline(self.prepared, rows[split.train], smallest_group)
        space = Space(pipeline.apply(self.prepared, rows[split.train]))
        return Fold(
            self,
            split,
            pipeline,
            pipeline.features,
            self.training_set(split, space, labels),
            pipeline.apply(self.prepared, rows[split.test]),
            labels[split.test],
        )

    def training_set(
        self, split: Split, space: Space, labels: Indices, variant: int = 0
    ) -> TrainingSet:
        return TrainingSet(
            space,
            labels[split.train],
            self.cohort.subjects[split.train],
            priors=self.priors,
            inner_folds=self.inner_folds,
            seed=(self.seed, split.repeat, split.fold, variant),
            stop=self.monitor.stop,
        )
