"""Held-out performance as the number of features, components or latent variables changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from markerbench.arrays import Indices, Matrix, Vector
from markerbench.methods.base import Contestant
from markerbench.validation.evaluation import cross_validate
from markerbench.validation.metrics import HeldOut, auc_value
from markerbench.validation.runner import Fold, Runner
from markerbench.validation.splits import Plan

ONE_AT_A_TIME = 300  # features; above this, a fifth is dropped at each step
SWEPT_VALUES = {
    "latent_variables": (*range(1, 11), 15, 20),
    "components": (*range(1, 11), 15, 20, 30),
}


@dataclass(frozen=True, eq=False)
class EliminationCurve:
    sizes: Indices  # descending
    errors: Vector
    aucs: Vector
    smallest_good_size: int  # its error is within one standard error of the lowest


@dataclass(frozen=True, eq=False)
class Sweep:
    method: str
    option: str  # a key of SWEPT_VALUES
    values: Indices
    training_accuracy: Vector
    test_accuracy: Vector


def elimination_sizes(features: int) -> Indices:
    sizes = [features]
    while sizes[-1] > ONE_AT_A_TIME:
        sizes.append(max(int(0.8 * sizes[-1]), ONE_AT_A_TIME))
    return np.array([*sizes, *range(sizes[-1] - 1, 0, -1)])


def eliminate(
    runner: Runner, plan: Plan, contestants: Mapping[str, Contestant], sizes: Indices
) -> dict[str, EliminationCurve]:
    """Each method is tuned, ranks and drops features anew at every size, inside each split."""
    held_out = HeldOut.of(plan.splits, runner.cohort)
    entrants = list(contestants.values())

    def work(fold: Fold) -> Matrix:
        contestant, scores = entrants[fold.split.task], []
        for following in [*sizes[1:], 0]:
            fit = fold.fit(contestant)
            scores.append(fit.model.scores(fold.test_values))
            if 0 < following < len(fold.features):
                importance = (fit.step_importance or fit.importance)()
                # Features that no tree used are tied, and the file's order must not decide.
                ties = fold.training.rng("elimination").random(len(importance))
                fold = fold.restricted(np.sort(np.lexsort((ties, -importance))[:following]))
        return np.array(scores)

    # A task is one method on one split.
    tasks = [replace(split, task=i) for i in range(len(entrants)) for split in plan.splits]
    outputs = iter(runner.run("Eliminating features", tasks, work, len(sizes)))
    return {
        key: _curve(held_out, sizes, np.concatenate([next(outputs) for _ in plan.splits], axis=1))
        for key in contestants
    }


def _curve(held_out: HeldOut, sizes: Indices, scores: Matrix) -> EliminationCurve:
    errors = (scores.argmax(axis=2) != held_out.labels).mean(axis=1)
    lowest = errors.min()
    good = errors <= lowest + np.sqrt(lowest * (1 - lowest) / held_out.n_subjects) + 1e-12
    aucs = np.array([auc_value(held_out, each) for each in scores])
    return EliminationCurve(sizes, errors, aucs, int(sizes[good].min()))


def sweep_entrants(
    contestants: Mapping[str, Contestant], features: int
) -> dict[tuple[str, str], dict[int, Contestant]]:
    """For each method and each option of it that is swept, a contestant for each value."""
    return {
        (key, option): {
            value: replace(each, options=each.options.changed(**{option: value}))
            for value in values
            if value <= features
        }
        for option, values in SWEPT_VALUES.items()
        for key, each in contestants.items()
        if option in each.options.parameters()
    }


def sweep(
    runner: Runner, plan: Plan, entrants: Mapping[tuple[str, str], Mapping[int, Contestant]]
) -> tuple[Sweep, ...]:
    flat = {
        f"{name} {value}": contestant
        for name, by_value in entrants.items()
        for value, contestant in by_value.items()
    }
    trials = cross_validate(runner, plan, flat, stage="Trying numbers of components")
    labels = HeldOut.of(plan.splits, runner.cohort).labels

    def accuracies(name: tuple[str, str], values: Sequence[int]) -> Matrix:
        runs = [trials[f"{name} {value}"] for value in values]
        training = [np.mean([trial.training_accuracy for trial in run]) for run in runs]
        scores = np.array([np.vstack([trial.scores for trial in run]) for run in runs])
        return np.array([training, (scores.argmax(axis=2) == labels).mean(axis=1)])

    return tuple(
        Sweep(*name, np.array(list(by_value)), *accuracies(name, list(by_value)))
        for name, by_value in entrants.items()
    )
