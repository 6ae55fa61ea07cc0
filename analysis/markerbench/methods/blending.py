"""The accuracy of every mix of two projections, without a refit."""

import numpy as np

from markerbench.arrays import Mask, Matrix, Vector
from markerbench.kernels import kernel
from markerbench.methods.training import TrainingSet


def blend_accuracies(
    training: TrainingSet,
    target: int,
    first: Matrix,
    second: Matrix,
    lambdas: Vector,
    held_out: bool,
) -> Vector:
    """Of the Bayes rule on (1 - lambda) first + lambda second, for one group against the rest.

    Both hold every sample's score under each of the `fitting_rows`. The rule is judged on the inner
    held-out rows (NaN if there are none) or on the training rows, weighted by the priors.
    """
    is_case = training.targets[:, target] > 0
    problems = np.s_[:-1] if held_out else np.s_[-1:]
    fitting = training.fitting_rows[problems]
    judged = (~fitting if held_out else fitting) * training.weights(is_case.astype(np.int64))
    if not judged.any():
        return np.full(len(lambdas), np.nan)
    start, hits = first[problems].copy(), np.zeros(len(lambdas))
    observed = training.priors == "observed"
    _count_hits(start, second[problems] - start, is_case, fitting, judged, observed, lambdas, hits)
    accuracy: Vector = hits / judged.sum()
    return accuracy


@kernel
def _count_hits(
    start: Matrix,
    step: Matrix,
    is_case: Mask,
    fitting: Mask,
    judged: Matrix,
    observed_priors: bool,
    lambdas: Vector,
    hits: Vector,
) -> None:
    """The Bayes rule on start + lambda step, whose moments are polynomials in lambda."""
    slope, offset = np.empty(len(lambdas)), np.empty(len(lambdas))
    for fold in range(len(start)):
        size, first, second = np.zeros(2), np.zeros(2), np.zeros(2)
        for row in range(len(is_case)):
            group = int(is_case[row])
            size[group] += fitting[fold, row]
            first[group] += fitting[fold, row] * start[fold, row]
            second[group] += fitting[fold, row] * step[fold, row]
        constant = linear = quadratic = 0.0
        for row in range(len(is_case)):
            if fitting[fold, row]:
                group = int(is_case[row])
                a = start[fold, row] - first[group] / size[group]
                b = step[fold, row] - second[group] / size[group]
                constant, linear, quadratic = constant + a * a, linear + a * b, quadratic + b * b
        prior = observed_priors * np.log(size[1] / size[0]) / (size[0] + size[1])
        for i in range(len(lambdas)):
            control = (first[0] + lambdas[i] * second[0]) / size[0]
            case = (first[1] + lambdas[i] * second[1]) / size[1]
            squares = constant + lambdas[i] * (2 * linear + lambdas[i] * quadratic)
            slope[i] = case - control
            offset[i] = prior * squares - slope[i] * (case + control) / 2
        for row in range(len(is_case)):
            weight, truth, a, b = judged[fold, row], is_case[row], start[fold, row], step[fold, row]
            if weight > 0:
                for i in range(len(lambdas)):
                    hits[i] += weight * ((slope[i] * (a + lambdas[i] * b) + offset[i] > 0) == truth)
