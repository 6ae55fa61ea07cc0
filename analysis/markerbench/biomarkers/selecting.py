"""Narrowing a biomarker list down, and seeing which rankings agree on what is left."""

from typing import Literal

import numpy as np

from markerbench.arrays import Indices, Mask
from markerbench.biomarkers.listing import Biomarkers
from markerbench.dataset import Dataset
from markerbench.notices import InputError
from markerbench.options import Options, option


class MarkerFilter(Options):
    """A feature must meet every condition that is set."""

    grade: Literal["any", "graded", "strong"] = option(
        "any",
        "Evidence",
        "The limit on false findings holds for the graded features together.",
        choices={"any": "All features", "graded": "Strong or supported", "strong": "Strong"},
    )
    q_below: float | None = option(
        None,
        "q below",
        "The p-value, corrected for testing many features.",
        minimum=0,
        maximum=1,
        unset="Any",
    )
    p_below: float | None = option(
        None,
        "p below",
        "Uncorrected: many features pass by chance.",
        minimum=0,
        maximum=1,
        unset="Any",
    )
    vip_above: float | None = option(
        None,
        "VIP above",
        "From PLS-DA. 1 is the custom, but much noise passes it.",
        minimum=0,
        unset="Any",
    )
    forest_above: float | None = option(
        None,
        "Forest importance above",
        "The best feature has 100.",
        minimum=0,
        maximum=100,
        unset="Any",
    )
    fold_change: float | None = option(
        None,
        "Fold change at least",
        "Up or down: 2 keeps what doubles or halves.",
        minimum=1,
        unset="Any",
    )
    identified_only: bool = option(False, "Identified only", "Features with a compound name.")
    top: int | None = option(
        None, "Top", "Keeps this many of the features that pass, by rank.", minimum=1, unset="All"
    )


def filter_biomarkers(dataset: Dataset, biomarkers: Biomarkers, wanted: MarkerFilter) -> Indices:
    """The rows of the biomarker table that pass. `biomarkers.order[rows]` are their features."""
    passed = np.ones(dataset.n_features, dtype=bool)
    if wanted.grade != "any":
        grades = ["strong"] if wanted.grade == "strong" else ["strong", "supported"]
        passed &= np.isin(biomarkers.grades, grades)
    if wanted.q_below is not None:
        passed &= biomarkers.q_values < wanted.q_below
    if wanted.p_below is not None:
        passed &= biomarkers.p_values < wanted.p_below
    for key, limit, name in (
        ("pls", wanted.vip_above, "PLS-DA"),
        ("rf", wanted.forest_above, "the random forest"),
    ):
        if limit is not None:
            if key not in biomarkers.importances:
                raise InputError(f"This filter needs {name}. Tick that method and run again.")
            passed &= biomarkers.importances[key] > limit
    if wanted.fold_change is not None:
        if np.isnan(biomarkers.group_fold_changes).all():
            raise InputError(
                "This table has no fold changes to filter by. If it is logged, name the log base "
                "under Preprocessing and run again."
            )
        passed &= np.abs(biomarkers.log2_fold_changes) >= np.log2(wanted.fold_change)
    if wanted.identified_only and dataset.identified is not None:
        passed &= dataset.identified
    return np.flatnonzero(passed[biomarkers.order])[: wanted.top]


def in_top(biomarkers: Biomarkers, top: int) -> dict[str, Mask]:
    """For the test and each method: the features that it ranks among its `top`."""
    return {key: ranks <= top for key, ranks in biomarkers.ranks.items()}
