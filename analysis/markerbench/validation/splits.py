"""Training and test rows. A subject's samples are never on both sides."""

from dataclasses import dataclass, replace

import numpy as np

from markerbench.arrays import Indices, Mask
from markerbench.dataset import Dataset
from markerbench.design import Cohort, Design, numbered
from markerbench.notices import InputError, Notice, counted, listed
from markerbench.partition import deal_subjects
from markerbench.validation.schemes import MOST_SPLITS, Scheme

_SIDES = {"train": "train", "training": "train", "test": "test", "testing": "test"}


@dataclass(frozen=True, eq=False)
class Split:
    train: Indices  # positions in the cohort
    test: Indices
    repeat: int = 0
    fold: int = 0
    task: int = 0  # tells apart copies of a split whose work is shared out; it changes no seed


@dataclass(frozen=True, eq=False)
class Plan:
    scheme: Scheme  # with the number of folds that the cohort allowed
    splits: tuple[Split, ...]
    notices: tuple[Notice, ...] = ()


def plan_splits(
    scheme: Scheme, dataset: Dataset, design: Design, cohort: Cohort, seed: int
) -> Plan:
    match scheme.kind:
        case "kfold":
            plan = repeated_folds(scheme, cohort, seed)
        case "holdout":
            plan = _repeated_holdout(scheme, cohort, seed)
        case "loo":
            plan = _leave_one_out(scheme, cohort)
        case "batch":
            plan = _leave_batch_out(scheme, dataset, design, cohort)
        case "column":
            plan = _named_test_set(scheme, dataset, cohort)
    for split in plan.splits:
        _require_every_group(cohort, split.train, f"{scheme.label} leaves a training set")
    tested = np.concatenate([split.test for split in plan.splits])
    _require_every_group(cohort, tested, f"{scheme.label} leaves the test set")
    return plan


def _require_every_group(cohort: Cohort, rows: Indices, where: str) -> None:
    sizes = np.bincount(cohort.labels[rows], minlength=len(cohort.groups))
    if not sizes.all():
        raise InputError(
            f"{where} without the group “{cohort.groups[sizes.argmin()]}”: the split is confounded "
            "with the groups. Choose another validation scheme, or leave that group out."
        )


def _holding_out(test: Mask, repeat: int = 0, fold: int = 0) -> Split:
    return Split(np.flatnonzero(~test), np.flatnonzero(test), repeat, fold)


def repeated_folds(scheme: Scheme, cohort: Cohort, seed: int) -> Plan:
    folds = min(scheme.folds, int(cohort.membership.sum(axis=0).min()))
    splits = []
    for repeat in range(scheme.repeats):
        rng = np.random.default_rng([seed, folds, repeat])
        dealt = deal_subjects(cohort.membership, folds, rng)[cohort.subjects]
        splits += [_holding_out(dealt == fold, repeat, fold) for fold in range(folds)]
    fewer = Notice(
        "fewer-folds",
        "warning",
        f"The smallest group has only {folds} independent samples, so cross-validation used "
        f"{folds} folds, not {scheme.folds}.",
    )
    return Plan(replace(scheme, folds=folds), tuple(splits), (fewer,) * (folds < scheme.folds))


def _repeated_holdout(scheme: Scheme, cohort: Cohort, seed: int) -> Plan:
    strata = numbered(pattern.tobytes() for pattern in cohort.membership)
    splits = []
    for repeat in range(scheme.repeats):
        rng = np.random.default_rng([seed, round(1e6 * scheme.fraction), repeat])
        held_out = np.zeros(len(strata), dtype=bool)
        for stratum, size in enumerate(np.bincount(strata)):
            count = min(max(1, round(scheme.fraction * size)), size - 1)
            held_out[rng.choice(np.flatnonzero(strata == stratum), count, replace=False)] = True
        splits.append(_holding_out(held_out[cohort.subjects], repeat))
    return Plan(scheme, tuple(splits))


def _leave_one_out(scheme: Scheme, cohort: Cohort) -> Plan:
    count = len(cohort.membership)
    if count > MOST_SPLITS:
        raise InputError(f"Leave one out takes at most {MOST_SPLITS:,} subjects. Use k-fold.")
    return Plan(scheme, tuple(_holding_out(cohort.subjects == i, fold=i) for i in range(count)))


def _leave_batch_out(scheme: Scheme, dataset: Dataset, design: Design, cohort: Cohort) -> Plan:
    if design.batch is None:
        raise InputError("Leave one batch out needs a batch column. Choose one (--batch).")
    column = dataset.annotation(design.batch)
    if unplaced := [dataset.sample_names[row] for row in cohort.rows if not column[row]]:
        raise InputError(
            f"The column “{design.batch}” names no batch for {listed(unplaced)}. Fill it in, or "
            "exclude those samples."
        )
    batches = numbered(column[row] for row in cohort.rows)
    if batches.max() == 0:
        raise InputError(f"The column “{design.batch}” has one batch, so none can be left out.")
    splits = []
    for batch in range(batches.max() + 1):
        test = np.flatnonzero(batches == batch)
        train = np.flatnonzero(~np.isin(cohort.subjects, cohort.subjects[test]))
        if len(set(cohort.labels[train])) < len(set(cohort.labels[batches != batch])):
            raise InputError(
                f"The batch “{column[cohort.rows[test[0]]]}” shares its subjects with the other "
                "batches, so leaving it out leaves some group with nobody to learn from. Use "
                "k-fold cross-validation, which keeps each subject together."
            )
        splits.append(Split(train, test, fold=batch))
    return Plan(scheme, tuple(splits))


def _named_test_set(scheme: Scheme, dataset: Dataset, cohort: Cohort) -> Plan:
    column = dataset.annotation(scheme.column)
    sides = np.array([_SIDES.get(column[row].lower(), "") for row in cohort.rows])
    train, test = np.flatnonzero(sides == "train"), np.flatnonzero(sides == "test")
    if not len(train) or not len(test):
        raise InputError(f"The column “{scheme.column}” must mark samples as “train” or “test”.")
    if len(shared := test[np.isin(cohort.subjects[test], cohort.subjects[train])]):
        names = listed(dataset.sample_names[row] for row in cohort.rows[shared])
        raise InputError(
            f"The test samples {names} come from subjects who are also in the training set. "
            f"Put each subject on one side in the column “{scheme.column}”."
        )
    unmarked = int((sides == "").sum())
    notice = Notice(
        "unmarked-samples",
        "warning",
        f"{counted(unmarked, 'sample')} marked neither “train” nor “test” in “{scheme.column}” "
        "took no part in the validation.",
    )
    return Plan(scheme, (Split(train, test),), (notice,) * (unmarked > 0))


def one_partition(plan: Plan, cohort: Cohort, seed: int) -> Plan:
    """Splits that test each sample once, for the analyses that refit many times on each."""
    if plan.scheme.kind in ("batch", "column"):
        return plan
    folds = plan.scheme.folds if plan.scheme.kind == "kfold" else 5
    return repeated_folds(Scheme("kfold", folds), cohort, seed)
