"""Building a panel from one training set: its features, size, probabilities and threshold."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from markerbench.arrays import Indices, Matrix, Vector
from markerbench.biomarkers.decision import Aim, Decision
from markerbench.biomarkers.ridge import RIDGE, select_forward
from markerbench.design import group_membership
from markerbench.methods.base import Contestant, Model
from markerbench.methods.training import Space
from markerbench.notices import InputError
from markerbench.roc import aucs
from markerbench.validation.intervals import auc_trials
from markerbench.validation.runner import Fold


@dataclass(frozen=True, eq=False)
class Recipe:
    contestant: Contestant
    picked: Indices | None  # the data set's features, if they were chosen by hand
    aim: Aim
    wanted: float

    def ranked(self, fold: Fold, count: int) -> Indices:
        """Up to `count` columns of the fold, best first."""
        if self.picked is not None:
            present = self.picked[np.isin(self.picked, fold.features)]
            if len(present) == 0:
                raise InputError(
                    "The chosen features are too rarely detected: some training sets filter all "
                    "of them out. Choose other features, or loosen the filters."
                )
            return np.searchsorted(fold.features, present)
        if self.contestant.method is RIDGE:
            return select_forward(fold.training, count)
        return np.argsort(-fold.fit(self.contestant).importance(), kind="stable")[:count]

    def models(self, fold: Fold, sizes: Indices) -> tuple[Indices, list[Model], Matrix]:
        """The ranked columns, a model for each size, and their scores: sizes x test rows."""
        columns = self.ranked(fold, int(sizes.max()))
        models = [fold.restricted(columns[:size]).fit(self.contestant).model for size in sizes]
        scores = [
            model.scores(fold.test_values[:, columns[:size]])[:, 1]
            for model, size in zip(models, sizes, strict=True)
        ]
        return columns, models, np.array(scores)

    def settle(self, fold: Fold, sizes: Indices) -> tuple[int, Decision]:
        """The size and the decision rule, from inner folds that each select features anew."""
        training = fold.training
        inner = [(self.models(each, sizes)[2], each.test_labels) for each in _inner_folds(fold)]
        scores, labels = map(np.hstack, zip(*inner, strict=True))
        subjects = group_membership(training.labels, training.subjects, 2).sum(axis=0)
        best = within_one_standard_error(aucs(scores, labels == 1), subjects)
        weights = training.weights(labels)
        return int(sizes[best]), Decision.learnt(
            scores[best], labels, weights, self.aim, self.wanted
        )


def within_one_standard_error(areas: Vector, subjects: Vector) -> int:
    """The first AUC that is that close to the best. `subjects` counts controls and cases."""
    best = float(areas.max())
    error = np.sqrt(best * (1 - best) / auc_trials(best, subjects[1:], subjects[:1]))
    return int(np.argmax(areas >= best - error - 1e-12))


def _inner_folds(fold: Fold) -> Iterator[Fold]:
    """With too few subjects for any, the training set has to stand in as its own test."""
    training, rows = fold.training, fold.split.train
    values = training.space.values
    if not training.can_tune:
        yield replace(fold, test_values=values, test_labels=training.labels)
    for number, fitting in enumerate(training.fitting_rows[:-1], start=1):
        split = replace(fold.split, train=rows[fitting], test=rows[~fitting])
        labels = fold.runner.cohort.labels
        yield replace(
            fold,
            split=split,
            training=fold.runner.training_set(split, Space(values[fitting]), labels, number),
            test_values=values[~fitting],
            test_labels=labels[split.test],
        )
