"""Dealing subjects into folds, for outer and inner loops alike."""

import numpy as np

from markerbench.arrays import Indices, Mask
from markerbench.kernels import kernel


def deal_subjects(membership: Mask, folds: int, rng: np.random.Generator) -> Indices:
    """Give each subject (a row of `membership`) a fold, spreading every group evenly.

    There are fewer folds than asked for if the smallest group has fewer subjects.
    """
    sizes = membership.sum(axis=0)
    rarest = np.where(membership, sizes, np.inf).argmin(axis=1)
    # Subjects in rare groups, and in several groups, are the hardest to place, so they go first.
    order = np.lexsort((rng.random(len(rarest)), -membership.sum(axis=1), rarest, sizes[rarest]))
    dealt = np.zeros(len(rarest), dtype=np.int64)
    held = np.zeros((min(folds, sizes.min()), len(sizes)), dtype=np.int64)
    _deal(membership, rarest, order, held, dealt)
    return dealt


@kernel
def _deal(membership: Mask, rarest: Indices, order: Indices, held: Indices, dealt: Indices) -> None:
    for subject in order:
        least = (len(order), 0, 0)
        for fold in range(len(held)):
            in_own_groups = in_all_groups = 0
            for group in range(membership.shape[1]):
                in_own_groups += held[fold, group] * membership[subject, group]
                in_all_groups += held[fold, group]
            crowding = (held[fold, rarest[subject]], in_own_groups, in_all_groups)
            if crowding < least:
                least, dealt[subject] = crowding, fold
        for group in range(membership.shape[1]):
            held[dealt[subject], group] += membership[subject, group]
