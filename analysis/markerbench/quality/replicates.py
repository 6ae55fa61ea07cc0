"""Do some rows belong to one subject, although the design treats them as independent?"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from markerbench.arrays import Indices, Matrix
from markerbench.dataset import Dataset
from markerbench.design import Cohort, group_membership, numbered
from markerbench.notices import Notice, SubjectFix, counted, listed
from markerbench.quality.covariates import Covariate
from markerbench.quality.likeness import Likeness, near_identical
from markerbench.reading.labels import name_parts

# Fewer or larger sets of rows are more likely sites, diets or the like, unless a heading says not.
_FEWEST_SUBJECTS = 4
_MOST_ROWS_A_SUBJECT = 16
_MOST_NAME_PARTS = 10


@dataclass(frozen=True, eq=False)
class _Guess:
    owners: Sequence[str]  # for each row of the data set; empty if it stands alone
    clue: str
    column: str | None = None  # that holds the owners already

    def subjects(self, cohort: Cohort) -> Indices:
        return numbered(self.owners[row] or row for row in cohort.rows.tolist())


def replicate_notice(
    dataset: Dataset, cohort: Cohort, columns: list[Covariate], profiles: Matrix
) -> Notice | None:
    """For a design without a subject column. `profiles` has a row for each of the cohort's."""
    names = [dataset.sample_names[row] for row in cohort.rows]
    batches = [each.codes[cohort.rows] for each in columns if each.meaning == "batch"]
    strata = numbered(zip(cohort.labels, *batches[:1], strict=True))
    guesses = chain(_column_guesses(dataset, columns), _name_guesses(dataset.sample_names))
    guess = (
        _by_heading(dataset, cohort, columns)
        or _by_likeness(cohort, guesses, Likeness(profiles, _by_series(strata, names)))
        or _by_profile(dataset, cohort, near_identical(profiles, strata))
    )
    if guess is None:
        return None
    subjects = guess.subjects(cohort)
    sizes = np.bincount(subjects)
    example = np.flatnonzero(subjects == np.argmax(sizes > 1))
    message = (
        f"Some rows look like replicates or repeat visits, going by {guess.clue}: "
        f"{listed((names[row] for row in example), most=3)}, for example. The {len(names):,} rows "
        f"seem to come from {counted(len(sizes), 'subject')}. Unless each subject's rows are kept "
        "together, the scores and p-values can be far out."
    )
    if guess.column:
        remedy, fix = f"Set “Subject” to “{guess.column}”.", SubjectFix(guess.column)
    else:
        remedy = "Add a column that names each row's subject, and set “Subject” to it."
        fix = _new_column(dataset, guess.owners)
    return Notice("replicates", "warning", message, remedy, fix)


def _new_column(dataset: Dataset, owners: Sequence[str]) -> SubjectFix:
    heading = "Subject"
    while heading in dataset.sample_annotations:
        heading += " (inferred)"
    cells = zip(owners, dataset.sample_kinds, strict=True)
    return SubjectFix(heading, tuple(owner if kind == "study" else "" for owner, kind in cells))


def _by_series(strata: Indices, names: list[str]) -> Indices:
    """Divide strata by the words in the names (tumour_1, cell_line_1), if there are only a few."""
    series = numbered(re.sub(r"\d+", "", name) for name in names)
    few = series.max() < len(names) / 5
    return numbered(zip(strata, series, strict=True)) if few else strata


def _workable(subjects: Indices, cohort: Cohort) -> bool:
    """Whether some subject has several rows, and every group still has two subjects."""
    membership = group_membership(cohort.labels, subjects, len(cohort.groups))
    return _FEWEST_SUBJECTS <= len(membership) < len(subjects) and membership.sum(axis=0).min() >= 2


def _from_column(dataset: Dataset, name: str) -> _Guess:
    return _Guess(dataset.annotation(name), f"the column “{name}”", name)


def _by_heading(dataset: Dataset, cohort: Cohort, columns: list[Covariate]) -> _Guess | None:
    guesses = (_from_column(dataset, each.name) for each in columns if each.meaning == "subject")
    return next((guess for guess in guesses if _workable(guess.subjects(cohort), cohort)), None)


def _column_guesses(dataset: Dataset, columns: list[Covariate]) -> Iterator[_Guess]:
    """Text first, since it makes the clearer name for a subject. Measurements name nobody."""
    for column in sorted(columns, key=lambda column: column.numbers is not None):
        whole = column.numbers is None or not (np.nan_to_num(column.numbers) % 1).any()
        if whole and column.meaning in ("identifier", "other"):
            yield _from_column(dataset, column.name)


def _name_guesses(names: Sequence[str]) -> Iterator[_Guess]:
    """The whole name; then its start, its end, one part of it, and all but one part."""
    yield _Guess(names, "their names")
    for split_digits in (False, True):
        columns = name_parts(names, split_digits)
        split = [list(filter(None, parts)) for parts in zip(*columns, strict=True)]
        for at in range(min(len(columns), _MOST_NAME_PARTS)):
            for kept in (
                (parts[: at + 1] for parts in split),
                (parts[: -at - 1] for parts in split),
                (parts[at + 1 :] for parts in split),
                (parts[at : at + 1] for parts in split),
                (parts[:at] + parts[at + 1 :] for parts in split),
            ):
                yield _Guess(["_".join(parts) for parts in kept], "their names")


def _by_likeness(cohort: Cohort, guesses: Iterable[_Guess], likeness: Likeness) -> _Guess | None:
    """The guess whose subjects the measurements bear out best.

    Names alone cannot tell: Control_1 and Case_1 are strangers, while pre_1 and post_1 are not.
    """
    most_rows = min(_MOST_ROWS_A_SUBJECT, len(cohort.rows) / _FEWEST_SUBJECTS)
    seen = set()
    best, most = None, 0.0
    for guess in guesses:
        subjects = guess.subjects(cohort)
        sizes = np.bincount(subjects)
        plausible = (sizes > 1).sum() >= _FEWEST_SUBJECTS and sizes.max() <= most_rows
        if plausible and subjects.tobytes() not in seen and _workable(subjects, cohort):
            seen.add(subjects.tobytes())
            if (support := likeness.support(subjects)) > most:
                best, most = guess, support
    return best


def _by_profile(dataset: Dataset, cohort: Cohort, firsts: Indices) -> _Guess | None:
    owners = [""] * dataset.n_samples
    for row, first in zip(cohort.rows.tolist(), cohort.rows[firsts].tolist(), strict=True):
        owners[row] = f"{dataset.sample_names[first]} (row {first + 1})"
    guess = _Guess(owners, "their nearly identical values")
    return guess if _workable(guess.subjects(cohort), cohort) else None
