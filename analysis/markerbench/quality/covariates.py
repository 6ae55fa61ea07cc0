"""The sample columns that could explain a difference between the groups."""

from dataclasses import dataclass

import numpy as np

from markerbench.arrays import Indices, Mask, Vector
from markerbench.dataset import Dataset
from markerbench.design import Cohort, Design, group_membership, numbered
from markerbench.preprocessing import Preprocessing
from markerbench.preprocessing.columns import annotation_numbers, known_cells, run_positions
from markerbench.quality.headings import Meaning, meaning_of

# Zero is a value here, not a non-detect, and no log is taken.
COVARIATE_PREPROCESSING = Preprocessing(table_kind="logged", detection_rate=0)
_MOST_CATEGORIES = 12
_MOST_BATCHES = 200


@dataclass(frozen=True, eq=False)
class Covariate:
    """One sample column, with an entry for every row of the data set."""

    name: str
    meaning: Meaning
    levels: tuple[str, ...]  # its distinct cells in the cohort
    codes: Indices  # into `levels`; -1 where missing
    numbers: Vector | None  # if it is a quantity

    @property
    def technical(self) -> bool:
        return self.meaning in ("batch", "order")

    @property
    def known(self) -> Mask:
        return self.codes >= 0 if self.numbers is None else ~np.isnan(self.numbers)


def sample_columns(dataset: Dataset, design: Design, cohort: Cohort) -> list[Covariate]:
    """Every column that varies in the cohort, other than those of the groups and subjects."""
    names = [
        name
        for name in dataset.sample_annotations
        if name in (design.batch, design.order) or name not in (design.group, design.subject)
    ]
    columns = [_read(dataset, design, cohort, name) for name in names]
    return [column for column in columns if len(column.levels) > 1]


def usable(column: Covariate, cohort: Cohort) -> bool:
    """Whether a column says something of its own about samples of every group."""
    known = column.known[cohort.rows]
    if column.technical:
        return column.numbers is not None or len(column.levels) < min(known.sum(), _MOST_BATCHES)
    if column.meaning in ("subject", "identifier") or restates_group(column, cohort):
        return False
    # A column filled in for one group alone, such as tumour size, gives the group away.
    if (np.bincount(cohort.labels, known) < np.bincount(cohort.labels) / 2).any():
        return False
    if column.numbers is None:
        return len(column.levels) <= min(_MOST_CATEGORIES, known.sum() / 2)
    return column.meaning == "trait" or not _counts(column.numbers[cohort.rows], cohort)


def restates_group(column: Covariate, cohort: Cohort) -> bool:
    """Whether the column renames or merges the groups, or spells them out in more detail."""
    known = column.known[cohort.rows]
    shared = group_membership(
        cohort.labels[known], column.codes[cohort.rows][known], len(cohort.groups)
    )
    levels_by_group = shared.sum(axis=0)
    if levels_by_group.max() <= 1:
        return True
    if column.numbers is not None or shared.sum(axis=1).max() > 1:
        return False
    # "Healthy, stage I, stage II" and "Control male, Case male" are details. Freezers are not.
    return bool(levels_by_group.min() <= 1) or all(
        cohort.groups[group].lower() in column.levels[level].lower()
        for level, group in np.argwhere(shared)
    )


def covariate_dataset(dataset: Dataset, design: Design, cohort: Cohort) -> Dataset | None:
    """The same rows with the covariates as features, to run with `COVARIATE_PREPROCESSING`."""
    features: list[tuple[str, str, Vector]] = []
    for column in sample_columns(dataset, design, cohort):
        if not usable(column, cohort) or _matched(column, cohort):
            continue
        if column.numbers is not None:
            features.append((column.name, column.name, column.numbers))
            continue
        # One category of two says all that there is to say.
        for code in range(len(column.levels) == 2, len(column.levels)):
            indicator = np.where(column.known, column.codes == code, np.nan)
            features.append((f"{column.name}: {column.levels[code]}", column.name, indicator))
    if not features:
        return None
    names, sources, values = zip(*features, strict=True)
    return Dataset(
        f"Covariates of {dataset.name}",
        np.column_stack(values),
        dataset.sample_names,
        names,
        dataset.sample_annotations,
        {"column": sources},
        dataset.sample_kinds,
        source=dataset.source,
    )


def _matched(column: Covariate, cohort: Cohort) -> bool:
    """Whether every subject brings one and the same value to every group."""
    pairs = set(zip(cohort.subjects, column.codes[cohort.rows], strict=True))
    return bool(cohort.membership.all()) and len(pairs) == len(cohort.membership)


def _read(dataset: Dataset, design: Design, cohort: Cohort, name: str) -> Covariate:
    cells = known_cells(dataset.annotation(name))
    levels = tuple(dict.fromkeys(cells[row] for row in cohort.rows if cells[row]))
    code_of = {level: code for code, level in enumerate(levels)}
    codes = np.array([code_of.get(cell, -1) for cell in cells], dtype=np.int64)
    meaning = meaning_of(name, dataset, design)
    numbers = run_positions(cells) if meaning == "order" else annotation_numbers(cells)
    filled = (codes[cohort.rows] >= 0).sum()
    quantity = meaning != "batch" and np.isfinite(numbers[cohort.rows]).sum() >= 0.8 * filled
    return Covariate(name, meaning, levels, codes, numbers if quantity else None)


def _counts(numbers: Vector, cohort: Cohort) -> bool:
    """Whether these are serial numbers: of rows, of subjects, or of the members of each group."""
    known = ~np.isnan(numbers)
    numbers, labels, subjects = numbers[known], cohort.labels[known], cohort.subjects[known]
    if (numbers != np.round(numbers)).any():
        return False
    if (np.diff(numbers) > 0).all():
        return True
    _, first = np.unique(numbered(zip(subjects, labels, numbers, strict=True)), return_index=True)
    numbers, labels = numbers[first], labels[first]

    def consecutive(part: Vector) -> bool:
        return len(np.unique(part)) == len(part) and bool(np.ptp(part) < 1.25 * len(part))

    return consecutive(numbers) or all(consecutive(numbers[labels == g]) for g in set(labels))
