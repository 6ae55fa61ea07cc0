"""The linear support vector machine, ranked by recursive feature elimination."""

import numpy as np

from markerbench.arrays import Mask, Matrix, Vector
from markerbench.methods.base import Fit, Method
from markerbench.methods.linear import Affine, linear_model
from markerbench.methods.margin import solve_costs
from markerbench.methods.training import TrainingSet
from markerbench.options import Options, option
from markerbench.roc import aucs

# Divided by the mean squared length of a sample, which at unit variance is the feature count.
RELATIVE_COSTS = np.array([0.03, 0.3, 3, 30, 300])
# The largest violation of the margin conditions that each kind of fit may leave.
_FINAL_TOLERANCE, _RANKING_TOLERANCE, _TUNING_TOLERANCE = 1e-4, 1e-3, 1e-2


class SvmOptions(Options):
    cost: float | None = option(
        None,
        "Cost (C)",
        "The penalty on samples inside the margin. Tuned: over five values, inside each "
        "training set.",
        minimum=1e-6,
        maximum=1e4,
        unset="Tuned",
    )
    elimination_step: float = option(
        0.1,
        "Dropped per round",
        "The share of the remaining features that each round of SVM-RFE drops. 0 drops one.",
        minimum=0,
        maximum=0.5,
    )


class _Machines:
    """One machine for each target, each solution starting from the one before."""

    def __init__(self, training: TrainingSet, fitting: Mask) -> None:
        self.training = training
        self.signs = np.ascontiguousarray(2 * training.targets.T - 1)
        self.weights = np.zeros_like(self.signs)
        for weights, signs in zip(self.weights, self.signs, strict=True):
            weights[fitting] = training.weights((signs[fitting] > 0).astype(np.int64))
        self.alphas = np.zeros_like(self.signs)
        self.intercepts = np.zeros(len(self.signs))

    def solve(self, rows: Matrix, is_gram: bool, costs: Vector, tolerances: Vector) -> Matrix:
        """Targets x costs x samples: the decision values. The machines stay at the last cost."""
        decisions = np.empty((len(self.signs), len(costs), len(rows)))
        problem = rows, is_gram, self.signs, self.weights, costs, tolerances, self.training.stop
        solve_costs(*problem, self.alphas, self.intercepts, decisions)
        self.training.check_stop()
        return decisions

    def directions(self, centred: Matrix) -> Matrix:
        """Targets x features."""
        return np.asarray((self.alphas * self.signs) @ centred)


def _prefers_gram(samples: int, features: int) -> bool:
    return samples <= 2 * features


def fit_svm(training: TrainingSet, options: SvmOptions) -> Fit:
    space = training.space
    is_gram = _prefers_gram(space.n_samples, space.n_features)
    rows = space.gram if is_gram else space.centred
    costs = RELATIVE_COSTS * space.n_samples / (space.total_squares or 1)
    cost = options.cost or _best_cost(training, rows, is_gram, costs)
    machines = _Machines(training, training.fitting_rows[-1])
    path = np.append(costs[costs < cost], cost)
    machines.solve(rows, is_gram, path, np.where(path < cost, _TUNING_TOLERANCE, _FINAL_TOLERANCE))
    # A quarter of the decision value for each side puts the two margins at scores 0 and 1.
    sides = np.array([[-0.25, 0.25]]) if training.n_groups == 2 else np.eye(training.n_groups) / 4
    rule = Affine(sides, machines.intercepts @ sides)
    directions = machines.directions(space.centred)
    return Fit(
        linear_model(training, directions.T, rule),
        importance=lambda: training.shared(
            ("svm-rfe", options), lambda: _eliminate(machines, cost, options.elimination_step)
        ),
        tuned={"cost": cost},
        step_importance=lambda: np.linalg.norm(directions, axis=0),
    )


def _best_cost(training: TrainingSet, rows: Matrix, is_gram: bool, costs: Vector) -> float:
    """The highest AUC on the inner held-out rows; among equals, the least hinge loss."""
    if not training.can_tune:
        return float(np.median(costs))
    areas, losses = np.zeros((2, len(costs)))
    tolerances = np.full(len(costs), _TUNING_TOLERANCE)
    for fitting in training.fitting_rows[:-1]:
        machines = _Machines(training, fitting)
        decisions = machines.solve(rows, is_gram, costs, tolerances)[..., ~fitting]
        for values, signs in zip(decisions, machines.signs[:, ~fitting], strict=True):
            losses += np.maximum(0, 1 - signs * values).sum(axis=1)
            if signs.min() < signs.max():
                areas += aucs(values, signs > 0)
    return float(costs[np.lexsort((losses, -areas.round(9)))[0]])


def _eliminate(machines: _Machines, cost: float, step: float) -> Vector:
    """SVM-RFE (Guyon et al. 2002): from 100 for the last feature standing down towards 0."""
    space = machines.training.space
    remaining, table = np.arange(space.n_features), space.centred
    gram = space.gram.copy() if _prefers_gram(*table.shape) else None
    costs, tolerances, dropped = np.array([cost]), np.array([_RANKING_TOLERANCE]), []
    while True:
        order = (machines.directions(table) ** 2).sum(axis=0).argsort(kind="stable")
        count = max(1, int(step * len(order)))
        weakest, kept = order[:count], order[count:]
        dropped.append(remaining[weakest])
        if not len(kept):
            break
        if gram is not None and _prefers_gram(len(table), len(kept)):
            removed = table.take(weakest, axis=1)
            gram -= removed @ removed.T
        else:
            gram = None
        kept.sort()
        remaining, table = remaining[kept], table.take(kept, axis=1)
        machines.solve(table if gram is None else gram, gram is not None, costs, tolerances)
    survival = np.empty(space.n_features)
    survival[np.concatenate(dropped)] = np.arange(1, space.n_features + 1)
    return np.asarray(100 * survival / space.n_features)


SVM = Method(
    key="svm",
    label="SVM",
    summary="A linear support vector machine: the boundary with the widest margin.",
    citation="Guyon I, Weston J, Barnhill S, Vapnik V (2002) Gene selection for cancer "
    "classification using support vector machines. Mach Learn 46:389-422.",
    options=SvmOptions,
    fit=fit_svm,
    ranked_by=lambda _: "SVM-RFE survival",
    ticked=True,
)
