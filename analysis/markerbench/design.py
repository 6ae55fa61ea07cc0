"""Which samples are compared, in which groups, and which of them share a subject."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from markerbench.arrays import Indices, Mask
from markerbench.dataset import Dataset
from markerbench.notices import InputError, Notice, counted, listed
from markerbench.options import Options, option

MOST_GROUPS = 30
# Names of control groups, the surest first: "Healthy" comes before "Before surgery".
_CONTROL_NAMES = [
    re.compile(rf"(?<![a-z])({words})(?![a-z])", re.IGNORECASE)
    for words in (
        "controls?|ctrl|ctl|healthy|normal|wt|wild.?type|untreated|vehicle|placebo|sham",
        "con|hc|he|no|non|negative|false",
        "baseline|before|pre",
    )
]


class Exclusion(Options):
    row: int
    reason: str = ""


class Design(Options):
    group: str | None = option(
        None, "Groups", "The column that says which group each sample is in.", picks="column"
    )
    groups: tuple[str, ...] = ()  # those compared, control first; empty means all
    subject: str | None = option(
        None,
        "Subject",
        "The column that names the person, animal or culture. A subject's samples are never "
        "split between training and testing.",
        picks="column",
        unset="One sample each",
    )
    batch: str | None = option(
        None, "Batch", "The column that names the analytical batch.", picks="column", unset="None"
    )
    order: str | None = option(
        None, "Run order", "The column with the injection order.", picks="column", unset="None"
    )
    exclusions: tuple[Exclusion, ...] = ()

    def included(self, dataset: Dataset) -> Mask:
        """The rows, of any kind, that the user has not excluded."""
        rows = [each.row for each in self.exclusions]
        included = ~np.isin(np.arange(dataset.n_samples), rows)
        if included.sum() + len(rows) != dataset.n_samples:
            raise InputError(
                f"The settings exclude a row twice, or one that {dataset.name} does not have: its "
                f"rows are numbered 0 to {dataset.n_samples - 1}. Were they made for another table?"
            )
        return included

    @classmethod
    def suggested(cls, dataset: Dataset) -> Self:
        roles = dataset.roles
        return cls(group=roles.group, subject=roles.subject, batch=roles.batch, order=roles.order)


@dataclass(frozen=True, eq=False)
class Cohort:
    """The samples that enter the models. Every array has one entry for each of them."""

    rows: Indices  # in the data set
    labels: Indices  # into `groups`
    subjects: Indices  # numbered from 0; without a subject column, every sample has its own
    groups: tuple[str, ...]  # control first
    notices: tuple[Notice, ...] = ()

    @cached_property
    def membership(self) -> Mask:
        return group_membership(self.labels, self.subjects, len(self.groups))

    @property
    def paired(self) -> bool:
        """Whether some subject has samples in more than one group."""
        return bool((self.membership.sum(axis=1) > 1).any())

    @property
    def replicated(self) -> bool:
        """Whether some subject has several samples in one group."""
        return int(self.membership.sum()) < len(self.rows)


def group_membership(labels: Indices, subjects: Indices, n_groups: int) -> Mask:
    """Subjects x groups: true where the subject has a sample in the group."""
    membership = np.zeros((int(subjects.max()) + 1, n_groups), dtype=bool)
    membership[subjects, labels] = True
    return membership


def numbered(values: Iterable[Hashable]) -> Indices:
    """Number distinct values from 0, in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=np.int64)


def group_sizes(dataset: Dataset, column: str) -> dict[str, int]:
    """The study samples in each group: a recognisable control first, then the file's order."""
    labels = zip(dataset.annotation(column), dataset.sample_kinds, strict=True)
    sizes = Counter(label for label, kind in labels if label and kind == "study")
    if all(re.fullmatch(r"-?\d+(\.\d+)?", name) for name in sizes):
        names = sorted(sizes, key=float)
    else:
        names = sorted(sizes, key=lambda name: [not each.search(name) for each in _CONTROL_NAMES])
    return {name: sizes[name] for name in names}


def select_cohort(dataset: Dataset, design: Design) -> Cohort:
    """Apply a design. QCs, blanks, excluded rows and rows without a group stay out."""
    if design.group is None:
        raise InputError(
            f"{dataset.name} has no group column yet. Choose the column that says which group "
            "each sample is in, or join a sample sheet that has one."
        )
    for column in filter(None, (design.batch, design.order)):
        dataset.annotation(column)
    groups = _chosen_groups(dataset, design.group, design.groups)
    names = dataset.annotation(design.group)
    eligible = dataset.is_kind("study") & design.included(dataset)
    wanted = eligible & np.array([name in groups for name in names])
    empty = wanted & np.isnan(dataset.values).all(axis=1)
    rows = np.flatnonzero(wanted & ~empty)
    owners = dataset.annotation(design.subject) if design.subject else ("",) * dataset.n_samples
    left_out = {
        "no-group": (eligible & np.array([not name for name in names]), "having no group"),
        "no-values": (empty, "having no values"),
    }
    notices = [
        Notice(
            code,
            "warning",
            f"Left out for {cause}: {counted(int(mask.sum()), 'sample')} "
            f"({listed(dataset.sample_names[row] for row in np.flatnonzero(mask))}).",
        )
        for code, (mask, cause) in left_out.items()
        if mask.any()
    ]
    if len(rows) == 0:
        raise InputError("No sample is left to compare. Bring back some excluded samples.")
    cohort = Cohort(
        rows,
        np.array([groups.index(names[row]) for row in rows], dtype=np.int64),
        numbered(owners[row] or int(row) for row in rows),
        groups,
        tuple(notices),
    )
    _require_two_subjects_a_group(cohort, "subject" if design.subject else "sample")
    return cohort


def _chosen_groups(dataset: Dataset, column: str, chosen: tuple[str, ...]) -> tuple[str, ...]:
    available = group_sizes(dataset, column)
    for name in chosen:
        if name not in available:
            raise InputError(
                f"No study sample has “{name}” in the column “{column}”. "
                f"Its groups are {listed((f'“{each}”' for each in available), most=12)}."
            )
    groups = tuple(dict.fromkeys(chosen or available))
    if not 2 <= len(groups) <= MOST_GROUPS:
        raise InputError(
            f"The column “{column}” gives {counted(len(groups), 'group')} to compare, and a "
            f"comparison takes 2 to {MOST_GROUPS}. Choose another column or other groups."
        )
    return groups


def _require_two_subjects_a_group(cohort: Cohort, noun: str) -> None:
    for name, size in zip(cohort.groups, cohort.membership.sum(axis=0), strict=True):
        if size < 2:
            raise InputError(
                f"The group “{name}” has only {counted(int(size), noun)}, so it cannot be both "
                f"learnt and tested. Leave that group out, or correct its label if it is a typo."
            )
