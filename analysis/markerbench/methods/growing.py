"""Growing exact CART trees.

Each feature is sorted once for the whole forest. A node orders its own samples by setting their
ranks in a bitset and counting the bits below each, which needs no comparison and no branch.
Indices are unsigned where it matters, because numba tests signed ones for wrapping around.
"""

from typing import Any

import numpy as np
from numba.extending import intrinsic
from numpy import uint64
from numpy.typing import NDArray

from markerbench.arrays import Indices, Mask, Matrix, Vector
from markerbench.kernels import inlined, kernel
from markerbench.methods.randomness import draw_below

Integers = NDArray[Any]
LEAF = -1
_WEIGHT_BITS = 24
_CELLS_IN_CACHE = 2**15


def sort_features(values: Matrix) -> tuple[Integers, Matrix]:
    """Features x samples: each sample's rank, and the values in order."""
    ranks = np.empty(values.T.shape, dtype=np.uint16 if len(values) <= 2**16 else np.uint32)
    ordered = np.empty(ranks.shape)
    width = max(8, _CELLS_IN_CACHE // len(values))
    for start in range(0, len(ranks), width):
        block = slice(start, start + width)
        columns = values.T[block].copy()
        _invert(columns, columns.argsort(axis=1), ranks[block], ordered[block])
    return ranks, ordered


@kernel
def _invert(columns: Matrix, order: Indices, ranks: Integers, ordered: Matrix) -> None:
    for feature in range(len(columns)):
        for rank in range(columns.shape[1]):
            sample = uint64(order[feature, rank])
            ranks[feature, sample] = rank
            ordered[feature, rank] = columns[feature, sample]


def _population_count(_: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


_count_bits: Any = intrinsic(_population_count)


@kernel
def grow_trees(
    ranks: Integers,
    ordered: Matrix,
    labels: Indices,
    n_groups: int,
    draws: Integers,
    candidates: int,
    leaf_size: int,
    seeds: Integers,
    stop: Mask,
    roots: Integers,
    features: Integers,
    thresholds: Vector,
    children: Integers,
    gini: Vector,
) -> int:
    """Grow a tree for each row of `draws` (trees x samples), and return the number of nodes.

    A node's children lie side by side from `children[node]`, which in a leaf holds its group.
    """
    n_features, n_samples = ranks.shape
    pool = np.arange(n_features)
    samples = np.empty(n_samples, dtype=np.uint32)
    pending = np.empty((n_samples + 1, 3), dtype=np.int64)
    totals, left = np.empty(n_groups, dtype=np.int64), np.empty(n_groups, dtype=np.int64)
    steps = np.empty(n_samples, dtype=np.int64)
    node_ranks, order = np.empty(n_samples, dtype=np.uint32), np.empty(n_samples, dtype=np.uint32)
    bits = np.zeros((n_samples + 63) // 64, dtype=np.uint64)
    below = np.empty(
        (len(bits), 2), dtype=np.uint64
    )  # for each word: the bits before it, and its own
    nodes = 0
    for tree in range(len(draws)):
        if stop[0]:
            break
        state, weights, drawn = seeds[tree], draws[tree], 0
        for sample in range(n_samples):
            samples[drawn] = sample
            drawn += weights[sample] > 0
        roots[tree] = nodes
        pending[0, 0], pending[0, 1], pending[0, 2] = nodes, 0, drawn
        nodes, depth = nodes + 1, 1
        while depth:
            depth -= 1
            node, start, end = pending[depth, 0], pending[depth, 1], pending[depth, 2]
            members = samples[start:end]
            weight, squares, present, largest, state = _tally(
                members, labels, weights, totals, state
            )
            features[node], thresholds[node], children[node] = LEAF, 0.0, largest
            if present == 1 or end - start < 2 * leaf_size:
                continue
            _pack_steps(members, labels, weights, weight, totals[largest], largest, present, steps)
            impurity = weight - squares / weight
            best, best_feature, last_left, first_right = -1.0, LEAF, 0, 0
            for tried in range(n_features):
                # Look past the quota only while every candidate has been constant here.
                if (tried >= candidates and best >= 0) or best > impurity * (1 - 1e-12):
                    break
                state, pick = draw_below(state, n_features - tried)
                other = tried + np.int64(pick)
                pool[tried], pool[other] = pool[other], pool[tried]
                feature = pool[tried]
                size = _order_members(ranks, feature, members, node_ranks, bits, below, order)
                if present == 2:
                    gain, cut = _best_cut_of_two(
                        ordered, feature, node_ranks, order, size, steps, weight, leaf_size, best
                    )
                else:
                    gain, cut = _best_cut_of_many(
                        ordered,
                        feature,
                        node_ranks,
                        order,
                        size,
                        steps,
                        totals,
                        left,
                        leaf_size,
                        best,
                    )
                if cut >= 0:
                    best, best_feature = gain, feature
                    last_left, first_right = node_ranks[order[cut]], node_ranks[order[cut + 1]]
            if best_feature == LEAF:
                continue
            low, high = ordered[best_feature, last_left], ordered[best_feature, first_right]
            halfway = low / 2 + high / 2
            thresholds[node] = halfway if halfway < high else low
            features[node], children[node] = best_feature, nodes
            gini[best_feature] += best
            middle = start + _partition(members, ranks[best_feature], last_left)
            pending[depth, 0], pending[depth, 1], pending[depth, 2] = nodes + 1, middle, end
            depth += 1
            pending[depth, 0], pending[depth, 1], pending[depth, 2] = nodes, start, middle
            nodes, depth = nodes + 2, depth + 1
    return nodes


@inlined
def _tally(
    members: Integers, labels: Indices, weights: Integers, totals: Indices, state: np.uint64
) -> tuple[int, int, int, int, np.uint64]:
    """Fill `totals`; give their sum, sum of squares, how many are positive and the largest."""
    for group in range(len(totals)):
        totals[group] = 0
    for sample in members:
        totals[uint64(labels[sample])] += weights[sample]
    weight = squares = present = largest = tied = 0
    for group in range(len(totals)):
        weight, squares = weight + totals[group], squares + totals[group] ** 2
        present += totals[group] > 0
        if totals[group] > totals[largest]:
            largest, tied = group, 1
        elif totals[group] == totals[largest]:
            tied += 1
            state, pick = draw_below(state, tied)
            largest = group if pick == 0 else largest
    return weight, squares, present, largest, state


@inlined
def _pack_steps(
    members: Integers,
    labels: Indices,
    weights: Integers,
    weight: int,
    largest_weight: int,
    largest: int,
    present: int,
    steps: Indices,
) -> None:
    """One integer for each member: its weight below and, above that, what a scan needs of it.

    With two groups that is its pull on the left side's excess of the larger group, so that one
    running sum gives the gain; with more it is its group.
    """
    for member in range(len(members)):
        own, label = np.int64(weights[members[member]]), labels[members[member]]
        upper = own * ((label == largest) * weight - largest_weight) if present == 2 else label
        steps[member] = (upper << _WEIGHT_BITS) + own


@inlined
def _order_members(
    ranks: Integers,
    feature: int,
    members: Integers,
    node_ranks: Integers,
    bits: Integers,
    below: Integers,
    order: Integers,
) -> int:
    one, six, low_bits = uint64(1), uint64(6), uint64(63)
    for member in range(len(members)):
        rank = uint64(ranks[uint64(feature), members[member]])
        node_ranks[member] = rank
        bits[rank >> six] |= one << (rank & low_bits)
    count = uint64(0)
    for word in range(len(bits)):
        below[word, 0], below[word, 1] = count, bits[word]
        count += _count_bits(bits[word])
        bits[word] = 0
    for member in range(len(members)):
        rank = uint64(node_ranks[member])
        lower = below[rank >> six, 1] & ((one << (rank & low_bits)) - one)
        order[below[rank >> six, 0] + _count_bits(lower)] = member
    return len(members)


@inlined
def _best_cut_of_two(
    ordered: Matrix,
    feature: int,
    node_ranks: Integers,
    order: Integers,
    size: int,
    steps: Indices,
    weight: int,
    leaf_size: int,
    best: float,
) -> tuple[float, int]:
    """The fall in weighted Gini impurity and the last position on the left, or -1 if no better."""
    bar, cut, running = best * weight / 2, -1, 0
    for position in range(size - leaf_size):
        running += steps[order[position]]
        excess = float(running >> _WEIGHT_BITS)
        on_left = running & ((1 << _WEIGHT_BITS) - 1)
        sides = float(on_left * (weight - on_left))
        if excess * excess > bar * sides and position + 1 >= leaf_size:
            here, following = node_ranks[order[position]], node_ranks[order[position + 1]]
            if ordered[feature, here] < ordered[feature, following]:
                bar, cut = excess * excess / sides, position
    return 2 * bar / weight, cut


@inlined
def _best_cut_of_many(
    ordered: Matrix,
    feature: int,
    node_ranks: Integers,
    order: Integers,
    size: int,
    steps: Indices,
    totals: Indices,
    left: Indices,
    leaf_size: int,
    best: float,
) -> tuple[float, int]:
    on_left = on_right = left_squares = right_squares = 0
    for group in range(len(totals)):
        left[group] = 0
        on_right, right_squares = on_right + totals[group], right_squares + totals[group] ** 2
    unsplit = right_squares / on_right
    bar, cut = best + unsplit, -1
    for position in range(size - leaf_size):
        step = steps[order[position]]
        label, own = uint64(step >> _WEIGHT_BITS), step & ((1 << _WEIGHT_BITS) - 1)
        left_squares += own * (2 * left[label] + own)
        right_squares -= own * (2 * (totals[label] - left[label]) - own)
        left[label] += own
        on_left, on_right = on_left + own, on_right - own
        purity = float(left_squares * on_right + right_squares * on_left)
        if purity > bar * (on_left * on_right) and position + 1 >= leaf_size:
            here, following = node_ranks[order[position]], node_ranks[order[position + 1]]
            if ordered[feature, here] < ordered[feature, following]:
                bar, cut = purity / (on_left * on_right), position
    return max(bar - unsplit, 0.0), cut


@inlined
def _partition(members: Integers, ranks: Integers, last_left: int) -> int:
    on_left = 0
    for member in range(len(members)):
        sample = members[member]
        members[member], members[uint64(on_left)] = members[uint64(on_left)], sample
        on_left += ranks[sample] <= last_left
    return on_left
