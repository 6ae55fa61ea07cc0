"""The checks that run before every comparison."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from scipy.special import betainc

from markerbench.arrays import Matrix
from markerbench.dataset import Dataset
from markerbench.design import Cohort, Design
from markerbench.notices import Notice, counted, listed
from markerbench.preprocessing import Prepared, fit_pipeline
from markerbench.quality.confounding import confounding_notices
from markerbench.quality.covariates import sample_columns
from markerbench.quality.likeness import unit_profiles
from markerbench.quality.replicates import replicate_notice

FEWEST_SUBJECTS = 10
_LABEL_LIKE = 0.995  # the share of a feature's variance that lies between the groups
_DOUBTS = {
    "label-in-disguise": "a feature looks like the group label",
    "replicates": "some rows look like replicates",
    "confounded": "the groups are confounded",
}


def check_study(
    dataset: Dataset, design: Design, cohort: Cohort, prepared: Prepared
) -> tuple[Notice, ...]:
    """The notices of `cohort` and `prepared` are not repeated here."""
    columns = sample_columns(dataset, design, cohort)
    replicates = None
    if design.subject is None:
        replicates = replicate_notice(dataset, cohort, columns, _profiles(cohort, prepared))
    if replicates and replicates.fix:  # subjects lie within groups, and that is no fault
        columns = [each for each in columns if each.name != replicates.fix.column]
    notices = (
        _label_in_disguise(dataset, cohort, prepared),
        *confounding_notices(columns, cohort),
        replicates,
        _too_few(cohort, "subject" if design.subject else "sample"),
        exclusion_notice(dataset, design),
    )
    return tuple(filter(None, notices))


def caution(notices: Iterable[Notice]) -> str:
    """What could overturn the findings, if anything."""
    codes = {notice.code for notice in notices}
    doubts = listed(doubt for code, doubt in _DOUBTS.items() if code in codes)
    return doubts and f"Provisional, because {doubts}"


def qualified(finding: str, notices: Iterable[Notice]) -> str:
    """A finding gets quoted without its notices, so it opens with their caution."""
    return ": ".join(filter(None, (caution(notices), finding)))


def exclusion_notice(dataset: Dataset, design: Design) -> Notice | None:
    """Names every excluded sample, however many there are."""
    reasons = {each.row: each.reason.strip() for each in design.exclusions}
    names = defaultdict(list)
    for row in np.flatnonzero(~design.included(dataset)).tolist():
        names[reasons[row] or "no reason given"].append(dataset.sample_names[row])
    if not names:
        return None
    parts = (f"{listed(each, most=len(each))} ({reason})" for reason, each in names.items())
    total = counted(sum(map(len, names.values())), "sample")
    return Notice("excluded", "info", f"Excluded {total}: {'; '.join(parts)}.")


def _profiles(cohort: Cohort, prepared: Prepared) -> Matrix:
    pipeline = fit_pipeline(prepared, cohort.rows, int(np.bincount(cohort.labels).min()))
    return unit_profiles(pipeline.apply(prepared, cohort.rows))


def _too_few(cohort: Cohort, noun: str) -> Notice | None:
    sizes = cohort.membership.sum(axis=0).tolist()
    small = [
        f"{size} in “{name}”"
        for name, size in zip(cohort.groups, sizes, strict=True)
        if size < FEWEST_SUBJECTS
    ]
    if not small:
        return None
    return Notice(
        "few-samples",
        "warning",
        f"There are too few {noun}s for a firm conclusion: only {listed(small)}. With fewer "
        f"than {FEWEST_SUBJECTS} in a group, a high score can be luck and a real difference can be "
        "missed.",
        f"Treat the result as a pilot, and confirm it on new {noun}s.",
    )


def _label_in_disguise(dataset: Dataset, cohort: Cohort, prepared: Prepared) -> Notice | None:
    columns = prepared.decisions.candidates
    values = np.nan_to_num(dataset.values[np.ix_(cohort.rows, columns)], copy=False)
    count, n_groups = len(values), len(cohort.groups)
    values -= values[0].copy()  # a constant feature becomes exactly zero
    members = np.eye(n_groups)[cohort.labels]
    correction = np.square(values.sum(axis=0)) / count
    between = (1 / members.sum(axis=0)) @ np.square(members.T @ values) - correction
    total = np.einsum("ij,ij->j", values, values) - correction
    explained = np.clip(between / np.where(total > 0, total, np.inf), 0, 1)
    chance = betainc((count - n_groups) / 2, (n_groups - 1) / 2, 1 - explained) * len(columns)

    def suspect(at: int) -> bool:
        steps = np.diff(values[:, at])
        if ((steps >= 1) & (steps <= np.diff(cohort.rows))).all():  # row numbers, sorted by group
            return True
        cells = dataset.values[cohort.rows, columns[at]]
        known = cells[~np.isnan(cells)]
        # A label with a few mismatches still repeats no more values than there are groups.
        coded = explained[at] > 0.7 and len(np.unique(known)) <= min(n_groups, len(known) / 2)
        # A marker that one group lacks can look as exact, and so can groups of a few repeats.
        exact = explained[at] > _LABEL_LIKE and (np.abs(cells) > 0).all() and count >= 5 * n_groups
        return bool(chance[at] < 1e-3 and (coded or exact))

    found = [columns[at] for at in np.flatnonzero(explained > 0.5) if suspect(int(at))]
    if not found:
        return None
    names = listed(f"“{dataset.feature_names[column]}”" for column in found)
    return Notice(
        "label-in-disguise",
        "warning",
        f"The group label may be among the features in disguise: {names} "
        f"{'follows' if len(found) == 1 else 'follow'} the groups more exactly than a measurement "
        "would. Any model will then look perfect.",
        "Take any column that is not a measurement out of the features, and run again.",
    )
