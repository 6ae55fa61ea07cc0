"""The soft-margin linear SVM, solved in its dual by coordinate descent (Hsieh et al. 2008).

The intercept is not penalised, as in LIBSVM: it is the multiplier of an augmented Lagrangian for
the constraint that the signed coefficients sum to zero. `rows` is either the table or its Gram
matrix, and `state` the matching sum of rows: the weights, or every sample's decision value.
"""

import numpy as np
from numpy import uint64

from markerbench.arrays import Mask, Matrix, Vector
from markerbench.kernels import vector_kernel
from markerbench.methods.randomness import draw_below

_MOST_SWEEPS = 20_000
_SWEEPS_BETWEEN_CHECKS = 10
# Overshooting each step speeds up slow problems; easy ones are over before it starts.
_OVERSHOOT, _PLAIN_SWEEPS = 1.4, 4


@vector_kernel
def _decision(rows: Matrix, is_gram: bool, state: Vector, sample: np.uint64) -> float:
    if is_gram:
        return float(state[sample])
    total = 0.0
    for column in range(len(state)):
        total += rows[sample, column] * state[column]
    return total


@vector_kernel
def solve_costs(
    rows: Matrix,
    is_gram: bool,
    signs: Matrix,
    weights: Matrix,
    costs: Vector,
    tolerances: Vector,
    stop: Mask,
    alphas: Matrix,
    intercepts: Vector,
    decisions: Matrix,
) -> None:
    """Solve each machine (a row of `signs`) at each cost in turn, starting from where it stood.

    `decisions` is machines x costs x samples. A sample of weight zero takes no part.
    """
    bounds = np.empty(len(rows))
    for machine in range(len(signs)):
        own, at_bound = alphas[machine], 0
        for step in range(len(costs)):
            # Coefficients at their bound rise with it, and the others must keep the balance.
            growth = costs[step] / costs[step - 1] if at_bound > len(rows) / 10 else 1.0
            for row in range(len(rows)):
                bounds[row] = costs[step] * weights[machine, row]
                own[row] = min(growth * own[row], bounds[row])
            values, sides, start = decisions[machine, step], signs[machine], intercepts[machine]
            _descend(rows, is_gram, sides, bounds, tolerances[step], stop, own, values, start)
            intercepts[machine], at_bound = _central_intercept(sides, bounds, own, values), 0
            for row in range(len(rows)):
                values[row] += intercepts[machine]
                at_bound += 0 < own[row] >= (1 - 1e-6) * bounds[row]


@vector_kernel
def _descend(
    rows: Matrix,
    is_gram: bool,
    signs: Vector,
    bounds: Vector,
    tolerance: float,
    stop: Mask,
    alphas: Vector,
    decisions: Vector,
    intercept: float,
) -> None:
    """Improve `alphas` in place, and fill `decisions`, less the intercept."""
    n_samples, width = rows.shape
    state, squares = np.zeros(width), np.empty(n_samples)
    active = np.empty(n_samples, dtype=np.uint64)
    size, imbalance, typical_square, typical_bound = 0, 0.0, 0.0, 0.0
    for row in range(n_samples):
        if bounds[row] > 0:
            active[size], size = row, size + 1
            squares[row] = (
                rows[row, row] if is_gram else _decision(rows, False, rows[row], uint64(row))
            )
            typical_square, typical_bound = (
                typical_square + squares[row],
                typical_bound + bounds[row],
            )
            if alphas[row] > 0:
                signed = alphas[row] * signs[row]
                imbalance += signed
                for column in range(width):
                    state[column] += signed * rows[row, column]
    penalty = 0.1 * max(typical_square / size, size / typical_bound)
    random, n_active, far, visits, checked = uint64(1), size, np.inf, 0, 0
    while visits < _MOST_SWEEPS * size and not stop[0]:
        visits += n_active + 1
        worst, position, complete = 0.0, 0, n_active == size
        stride = _OVERSHOOT if visits > _PLAIN_SWEEPS * size else 1.0
        while position < n_active:
            random, pick = draw_below(random, n_active - position)
            other = uint64(position) + pick
            sample = active[other]
            active[other], active[position] = active[position], sample
            value = _decision(rows, is_gram, state, sample) + intercept + penalty * imbalance
            slope, alpha = signs[sample] * value - 1, alphas[sample]
            if (alpha == 0 and slope >= 0) or (alpha == bounds[sample] and slope <= 0):
                if abs(slope) > far:  # held firmly at its bound: set aside until the next check
                    n_active -= 1
                    active[position], active[n_active] = active[n_active], sample
                    continue
            else:
                worst = max(worst, abs(slope))
                moved = alpha - stride * slope / (squares[sample] + penalty)
                alphas[sample] = min(max(moved, 0.0), bounds[sample])
                change = (alphas[sample] - alpha) * signs[sample]
                imbalance += change
                for column in range(width):
                    state[column] += change * rows[sample, column]
            position += 1
        intercept += penalty * imbalance
        worst = max(worst, abs(penalty * imbalance))
        far = 0.3 * worst
        if worst < tolerance and complete:
            break
        if worst < tolerance or visits > checked + _SWEEPS_BETWEEN_CHECKS * size:
            n_active, checked = size, visits
    for row in range(n_samples):
        decisions[row] = _decision(rows, is_gram, state, uint64(row))


@vector_kernel
def _central_intercept(signs: Vector, bounds: Vector, alphas: Vector, decisions: Vector) -> float:
    """Mean over the samples on the margin or, with none, the middle of the optimal range."""
    low, high, total, on_margin = -np.inf, np.inf, 0.0, 0
    for row in range(len(signs)):
        if bounds[row] > 0:
            needed = signs[row] - decisions[row]
            if 1e-6 * bounds[row] < alphas[row] < (1 - 1e-6) * bounds[row]:
                total, on_margin = total + needed, on_margin + 1
            elif (alphas[row] < bounds[row] / 2) == (signs[row] > 0):
                low = max(low, needed)
            else:
                high = min(high, needed)
    if on_margin:
        return total / on_margin
    return low if high == np.inf else high if low == -np.inf else (low + high) / 2
