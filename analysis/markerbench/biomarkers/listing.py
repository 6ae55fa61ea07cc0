"""All the evidence about each feature, in one result."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from markerbench.arrays import Indices, Matrix, Vector
from markerbench.biomarkers.contrast import Observations
from markerbench.biomarkers.covariates import covariate_columns
from markerbench.biomarkers.effects import log2_fold_changes, separation
from markerbench.biomarkers.evidence import weigh_evidence
from markerbench.biomarkers.ranking import (
    TEST,
    Agreement,
    consensus,
    nogueira_stability,
    rank_agreement,
    ranks_of,
    selection_frequency,
)
from markerbench.dataset import Dataset
from markerbench.design import Cohort, group_membership
from markerbench.notices import InputError, Notice, counted, listed
from markerbench.options import Options, option
from markerbench.preprocessing import Pipeline, Prepared
from markerbench.preprocessing.prepared import unlogged

Grade = Literal["strong", "supported", ""]


class MarkerOptions(Options):
    test: Literal["parametric", "rank"] = option(
        "parametric",
        "Test",
        "Either kind follows the design: two or more groups, paired or not. Rank tests are "
        "little moved by outliers.",
        choices={"parametric": "t-test or ANOVA", "rank": "Rank test"},
    )
    covariates: tuple[str, ...] = option(
        (),
        "Adjust for",
        "Sample columns, such as age or sex, whose effect the tests should take out. "
        "The classifiers do not see them.",
        picks="column",
    )
    latent: bool = option(
        True,
        "Latent-adjusted test",
        "Finds more markers by removing variation that many features share, such as dilution or "
        "diet. What it adds is graded “supported”.",
    )
    top: int = option(
        10,
        "Top features",
        "Selection frequency counts how often a feature is among this many at the top.",
        minimum=1,
        maximum=1000,
    )


@dataclass(frozen=True, eq=False)
class Biomarkers:
    """Per-feature arrays have an entry for each of the data set's features: NaN if filtered out.

    Differences are against the first group. With more than two groups, each feature's are those
    of the group that differs most from it, which `cases` names.
    """

    groups: tuple[str, ...]
    order: Indices  # the features that were analysed: graded first, then by consensus
    consensus: Vector  # the geometric mean of the methods' ranks
    importances: Mapping[str, Vector]
    ranks: Mapping[str, Vector]  # TEST, then the methods
    top: int
    selection_frequencies: Vector
    stability: float  # NaN with fewer than two training sets
    test: str
    rule: str
    grades: tuple[Grade, ...]
    p_values: Vector
    q_values: Vector
    latent_q_values: Vector
    cases: Indices  # into `groups`
    differences: Vector  # as the test estimates them, on the transformed scale
    group_fold_changes: Matrix  # log2, (groups - 1) x features; all NaN where they mean nothing
    effect_sizes: Vector
    aucs: Vector
    auc_lows: Vector
    auc_highs: Vector
    agreement: Agreement | None
    identified_agreement: Agreement | None
    summary: str
    notices: tuple[Notice, ...]

    @property
    def log2_fold_changes(self) -> Vector:
        return np.asarray(self.group_fold_changes[self.cases - 1, np.arange(len(self.cases))])


def list_biomarkers(
    dataset: Dataset,
    cohort: Cohort,
    prepared: Prepared,
    pipeline: Pipeline,
    options: MarkerOptions,
    importances: Mapping[str, Vector],
    fold_importances: Mapping[str, Matrix],
) -> Biomarkers:
    """`pipeline` and `importances` come from all rows; `fold_importances` from training sets."""
    features = pipeline.features

    def widened(values: Matrix, fill: float = np.nan) -> Matrix:
        full = np.full((*values.shape[:-1], dataset.n_features), fill)
        full[..., features] = values
        return full

    values = pipeline.apply(prepared, cohort.rows, through="transformed")
    observed = Observations.of(values, cohort.labels, cohort.subjects)
    tested, adjustment, notices = _adjusted(dataset, cohort, values, options.covariates)
    evidence = weigh_evidence(tested or observed, options.test == "rank", options.latent)
    separated = separation(observed, evidence.cases)
    grades = np.full(dataset.n_features, "", dtype=object)
    grades[features[evidence.strong]] = "strong"
    grades[features[evidence.supported]] = "supported"

    by_method = {key: ranks_of(each) for key, each in importances.items()}
    ranks = {TEST: ranks_of(-widened(evidence.p_values)), **by_method}
    agreed = consensus(by_method or ranks)
    ungraded = ~(evidence.strong | evidence.supported)
    order = features[np.lexsort((evidence.p_values, agreed[features].round(9), ungraded))]
    top = min(options.top, max(1, len(features) // 2))
    frequencies, stability = np.full(len(features), np.nan), np.nan
    if any(len(each) > 1 for each in fold_importances.values()):
        shares, training_sets = selection_frequency(fold_importances, top)
        frequencies = shares[features]
        stability = nogueira_stability(frequencies, training_sets)

    test = evidence.test + adjustment
    if cohort.replicated:
        test += ", with each subject’s replicates averaged"
    identified = features[:0] if dataset.identified is None else order[dataset.identified[order]]
    return Biomarkers(
        groups=cohort.groups,
        order=order,
        consensus=agreed,
        importances=dict(importances),
        ranks=ranks,
        top=top,
        selection_frequencies=widened(frequencies),
        stability=stability,
        test=test,
        rule=evidence.rule(test),
        grades=tuple(grades),
        p_values=widened(evidence.p_values),
        q_values=widened(evidence.q_values),
        latent_q_values=widened(evidence.latent_q_values),
        cases=widened(evidence.cases.astype(np.float64), 1).astype(np.int64),
        differences=widened(evidence.differences),
        group_fold_changes=widened(_fold_changes(cohort, prepared, pipeline)),
        effect_sizes=widened(separated.effect_sizes),
        aucs=widened(separated.aucs),
        auc_lows=widened(separated.auc_lows),
        auc_highs=widened(separated.auc_highs),
        agreement=rank_agreement(ranks, features),
        identified_agreement=rank_agreement(ranks, identified),
        summary=_summary(dataset, cohort.groups, order, tuple(grades)),
        notices=(*notices, *evidence.notices, *_omissions(dataset, prepared, features)),
    )


def _adjusted(
    dataset: Dataset, cohort: Cohort, values: Matrix, covariates: tuple[str, ...]
) -> tuple[Observations | None, str, tuple[Notice, ...]]:
    """The samples whose covariates are known, and a phrase to follow the test's name."""
    if not covariates:
        return None, "", ()
    parts = [covariate_columns(dataset, name, cohort.rows) for name in dict.fromkeys(covariates)]
    columns = np.hstack([part for part, _ in parts])
    known = ~np.isnan(columns).any(axis=1)
    labels, subjects = cohort.labels[known], cohort.subjects[known]
    if not known.any() or group_membership(labels, subjects, len(cohort.groups)).sum(0).min() < 2:
        raise InputError(
            "In some group, fewer than two subjects have a value in every column that is "
            "adjusted for. Fill in the values, or adjust for fewer columns."
        )
    lacking = [dataset.sample_names[row] for row in cohort.rows[~known]]
    message = (
        "Left out of the tests for lacking a value to adjust for: "
        f"{counted(len(lacking), 'sample')} ({listed(lacking)})."
    )
    return (
        Observations.of(values[known], labels, subjects, columns[known]),
        f", adjusted for {listed((reading for _, reading in parts), most=len(parts))}",
        (Notice("covariate-missing", "warning", message),) if lacking else (),
    )


def _fold_changes(cohort: Cohort, prepared: Prepared, pipeline: Pipeline) -> Matrix:
    if not (prepared.intensities or prepared.log_base):
        return np.full((len(cohort.groups) - 1, len(pipeline.features)), np.nan)
    values = unlogged(pipeline.apply(prepared, cohort.rows, through="imputed"), prepared.options)
    return log2_fold_changes(Observations.of(values, cohort.labels, cohort.subjects))


def _omissions(dataset: Dataset, prepared: Prepared, features: Indices) -> list[Notice]:
    notices = []
    if len(absent := np.setdiff1d(prepared.decisions.window, features)):
        names = listed((dataset.feature_names[each] for each in absent), most=4)
        message = f"Filtered out, and so not listed: {counted(len(absent), 'feature')} ({names})."
        notices.append(Notice("features-unlisted", "info", message))
    if prepared.options.table_kind == "logged" and not prepared.log_base:
        message = "This table is logged or signed, so the list gives differences of means."
        remedy = "For fold changes, name the log base under Preprocessing."
        notices.append(Notice("no-fold-change", "info", message, remedy))
    return notices


def _summary(
    dataset: Dataset, groups: tuple[str, ...], order: Indices, grades: tuple[Grade, ...]
) -> str:
    graded = [dataset.feature_names[feature] for feature in order if grades[feature]]
    between = "between " + listed(f"“{group}”" for group in groups)
    if not graded:
        return (
            f"No feature differs {between} by more than chance would explain. Some feature "
            "always ranks first, so do not report the top of this list as findings."
        )
    counts = [
        f"{grades.count(each):,} {each}" for each in ("strong", "supported") if each in grades
    ]
    breakdown = f" ({listed(counts)})" if "supported" in grades else ""
    leaders = f"{'led by' if len(graded) > 3 else 'namely'} {listed(graded[:3])}"
    return (
        f"{len(graded):,} of {counted(len(order), 'feature')} "
        f"{'differs' if len(graded) == 1 else 'differ'} {between}{breakdown}, {leaders}."
    )
