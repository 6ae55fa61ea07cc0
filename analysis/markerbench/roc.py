"""ROC curves and the areas under them. Tied scores count half."""

import numpy as np

from markerbench.arrays import Indices, Mask, Matrix, Vector
from markerbench.kernels import kernel


def placements(scores: Matrix, is_case: Mask) -> Matrix:
    """DeLong's components, for each row of `scores` (markers x samples).

    For a case, the share of controls that it outscores; for a control, the share of cases that
    outscore it. Their mean over either group is the AUC.
    """
    scores = np.array(scores, dtype=np.float64, order="C")
    shares = np.empty_like(scores)
    _place(scores, scores.argsort(axis=1), np.array(is_case), int(is_case.sum()), shares)
    return shares


def aucs(scores: Matrix, is_case: Mask) -> Vector:
    """The AUC of each row of `scores` (markers x samples)."""
    areas: Vector = placements(scores, is_case)[:, is_case].mean(axis=1)
    return areas


def roc_curve(scores: Vector, is_case: Mask) -> tuple[Vector, Vector]:
    """False and true positive rates at every distinct threshold, from (0, 0) to (1, 1)."""
    order = np.argsort(-scores)
    last_of_tie = np.append(np.diff(scores[order]) != 0, True)
    cases = np.append(0, np.cumsum(is_case[order])[last_of_tie])
    controls = np.append(0, np.cumsum(~is_case[order])[last_of_tie])
    return controls / controls[-1], cases / cases[-1]


@kernel
def _place(scores: Matrix, order: Indices, is_case: Mask, cases: int, shares: Matrix) -> None:
    size = len(is_case)
    for row in range(len(scores)):
        start = cases_below = 0
        while start < size:
            value = scores[row, order[row, start]]
            end, tied_cases = start + 1, np.int64(is_case[order[row, start]])
            while end < size and scores[row, order[row, end]] == value:
                tied_cases += is_case[order[row, end]]
                end += 1
            controls_beaten = start - cases_below + (end - start - tied_cases) / 2
            cases_above = cases - cases_below - tied_cases / 2
            for sample in order[row, start:end]:
                shares[row, sample] = (
                    controls_beaten / (size - cases) if is_case[sample] else cases_above / cases
                )
            start, cases_below = end, cases_below + int(tied_cases)
