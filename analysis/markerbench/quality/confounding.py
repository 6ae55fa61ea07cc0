"""Do the groups differ in something other than what the study is about?"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import chdtrc

from markerbench.arrays import Indices, Matrix, Vector
from markerbench.design import Cohort, numbered
from markerbench.notices import Notice, listed
from markerbench.quality.covariates import Covariate, restates_group, usable

FALSE_ALARM_RATE = 0.02  # for all of a study's columns together
LEAST_STRENGTH = 0.25  # Cramér's V or the correlation ratio of ranks; about half an SD
_MOST_CODED_CATEGORIES = 5
_MOST_NOTICES = 4
_SIXTHS = ("first", "second", "third", "fourth", "fifth", "last")  # of the run
_REMEDIES = {
    "batch": "A model may recognise the batch instead of the biology. Compare its AUC with that "
    "of the covariates alone. Only measuring the groups together can rule this out.",
    "order": "A model may recognise instrument drift instead of the biology. Correction by "
    "pooled QCs lessens that risk, but only a run in random order removes it.",
}
_OTHER_REMEDY = (
    "The markers may reflect that instead of the groups. Compare the models' AUC with that of the "
    "covariates alone, or use matched samples."
)


@dataclass(frozen=True)
class Association:
    p_value: float
    strength: float  # 0 to 1, with the groups weighing equally
    complete: bool  # the column alone tells every sample's group
    evidence: str


def confounding_notices(columns: list[Covariate], cohort: Cohort) -> list[Notice]:
    tested = [(each, _associations(each, cohort)) for each in columns if usable(each, cohort)]
    level = FALSE_ALARM_RATE / max(1, sum(len(found) for _, found in tested))
    found = []
    for column, associations in tested:
        for each in associations:
            beyond_chance = each.p_value < level and each.strength >= LEAST_STRENGTH
            if beyond_chance or (each.complete and column.technical):
                found.append((column, each))
                break
    found.sort(key=lambda pair: (not pair[0].technical, -pair[1].strength))
    notices = [
        Notice(
            "confounded",
            "warning",
            f"The groups are {'completely ' * each.complete}confounded with “{column.name}”: "
            f"{each.evidence}.",
            _REMEDIES.get(column.meaning, _OTHER_REMEDY),
        )
        for column, each in found[:_MOST_NOTICES]
    ]
    if others := listed((f"“{column.name}”" for column, _ in found[_MOST_NOTICES:]), most=12):
        notices.append(
            Notice("confounded", "warning", f"The groups are also confounded with {others}.")
        )
    for column in columns:
        if column.meaning == "trait" and restates_group(column, cohort):
            message = f"“{column.name}” is taken for another name of the groups, not a covariate."
            remedy = "If you did not mean to compare by it, its effect cannot be told from theirs."
            notices.append(Notice("restates-group", "info", message, remedy))
    return notices


def _associations(column: Covariate, cohort: Cohort) -> list[Association]:
    known = column.known[cohort.rows]
    rows, labels = cohort.rows[known], cohort.labels[known]
    if len(set(labels)) < 2:
        return []
    present, labels = np.unique(labels, return_inverse=True)
    groups = [f"group “{cohort.groups[label]}”" for label in present]
    # A subject counts once in each of its groups, however often it was measured.
    units = numbered(zip(cohort.subjects[known], labels, strict=True))
    sizes = np.bincount(units)
    if column.numbers is None or (
        column.meaning != "order" and len(column.levels) <= _MOST_CODED_CATEGORIES
    ):
        names = [f"“{level}”" for level in column.levels]
        return [_categorical(column.codes[rows], names, labels, 1 / sizes[units], groups)]
    unit_labels = labels[np.unique(units, return_index=True)[1]]
    numbers = np.bincount(units, column.numbers[rows]) / sizes
    if np.ptp(numbers) == 0:
        return []
    ranks = _ranks(numbers)
    if column.meaning != "order":
        return [_ranked(ranks, numbers, unit_labels, groups, "its median is")]
    # A group that was run in the middle has an ordinary median, so look at stretches too.
    stretches = ((ranks - 0.5) * len(_SIXTHS) / len(ranks)).astype(np.int64)
    names = [f"the {each} sixth of the run" for each in _SIXTHS]
    by_stretch = _categorical(stretches, names, unit_labels, np.ones(len(ranks)), groups)
    return [
        _ranked(ranks, ranks, unit_labels, groups, "the median place in the run is"),
        Association(by_stretch.p_value, by_stretch.strength, False, by_stretch.evidence),
    ]


def _categorical(
    codes: Indices, names: list[str], labels: Indices, weights: Vector, groups: list[str]
) -> Association:
    counts = np.zeros((len(groups), len(names)))
    np.add.at(counts, (labels, codes), weights)
    shares = counts / counts.sum(axis=1, keepdims=True)
    level = int(np.ptp(shares, axis=0).argmax())
    high, low = int(shares[:, level].argmax()), int(shares[:, level].argmin())
    evidence = (
        f"{names[level]} holds {shares[high, level]:.0%} of {groups[high]} "
        f"and {shares[low, level]:.0%} of {groups[low]}"
    )
    seen = counts.any(axis=0)
    counts, shares = counts[:, seen], shares[:, seen]
    degrees = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    if degrees == 0:
        return Association(1.0, 0.0, False, evidence)
    strength = np.sqrt(_chi_square(shares) / len(groups) / (min(counts.shape) - 1))
    complete = bool(((counts > 0).sum(axis=0) == 1).all())
    # With three groups or more, a batch may hold several of them whole.
    apart = bool(((counts > 0).sum(axis=1) == 1).all())
    p_value = float(chdtrc(degrees, _chi_square(counts)))
    return Association(p_value, float(strength), complete or apart, evidence)


def _chi_square(counts: Matrix) -> float:
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return float((np.square(counts - expected) / expected).sum())


def _ranks(numbers: Vector) -> Vector:
    _, positions, ties = np.unique(numbers, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(ties) - (ties - 1) / 2)[positions])


def _ranked(
    ranks: Vector, shown: Vector, labels: Indices, groups: list[str], lead: str
) -> Association:
    """The Kruskal-Wallis test."""
    parts = [ranks[labels == label] for label in range(len(groups))]
    means = np.array([part.mean() for part in parts])
    statistic = np.bincount(labels) @ np.square(means - ranks.mean()) / ranks.var(ddof=1)
    strength = np.sqrt(means.var() / (means.var() + np.mean([part.var() for part in parts])))
    ordered = [parts[label] for label in np.argsort(means)]
    complete = all(first.max() < second.min() for first, second in pairwise(ordered))
    medians = (
        f"{np.median(shown[labels == label]):,.5g} in {name}" for label, name in enumerate(groups)
    )
    p_value = float(chdtrc(len(groups) - 1, statistic))
    return Association(p_value, float(strength), complete, f"{lead} {listed(medians)}")
