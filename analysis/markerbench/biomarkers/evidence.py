"""The test that the design calls for, and the grade that each feature earns."""

from dataclasses import dataclass, replace

import numpy as np

from markerbench.arrays import Indices, Mask, Vector
from markerbench.biomarkers.contrast import (
    FEWEST_DEGREES,
    Contrast,
    Observations,
    benjamini_hochberg,
    contrast_groups,
)
from markerbench.biomarkers.latent import FEWEST_FEATURES, latent_scores
from markerbench.methods.training import uneven
from markerbench.notices import Notice, counted

Q_LIMIT = 0.05
P_LIMIT = 0.1  # adjusting can make a null feature stand out, so the plain test must lean that way
WELCH, PAIRED, ANOVA, ANCOVA = "Welch’s t-test", "paired t-test", "one-way ANOVA", "ANCOVA"
_WITH_BOTH_VARIANCES = {
    WELCH: "the more cautious of Welch’s and Student’s t-tests",
    ANOVA: "the more cautious of Welch’s and the ordinary ANOVA",
    ANCOVA: "the more cautious of ANCOVA with equal and with unequal variances",
}


@dataclass(frozen=True, eq=False)
class Evidence:
    test: str
    cases: Indices  # for each feature, the group that differs most from the first
    differences: Vector  # that group less the first
    p_values: Vector
    q_values: Vector
    latent_q_values: Vector  # NaN if the latent-adjusted test stood down
    strong: Mask
    supported: Mask
    notices: tuple[Notice, ...]

    def rule(self, test: str) -> str:
        strong = f"Strong: Benjamini–Hochberg q < {Q_LIMIT} by {test}."
        if np.isnan(self.latent_q_values).all():
            return strong
        return (
            f"{strong} Supported: not strong, but latent-adjusted q < {Q_LIMIT} and "
            f"p < {P_LIMIT}, both in the same direction."
        )


def weigh_evidence(observed: Observations, ranks: bool = False, latent: bool = True) -> Evidence:
    poolings = _poolings(observed)
    contrast, *others = (contrast_groups(observed, pooled) for pooled in poolings)
    left_out = len(set(observed.subjects).difference(*(each.subjects for each in contrast.strata)))
    test, p_values = _test_name(observed, contrast), contrast.p_values()
    if ranks:
        test, p_values = _rank_test(observed, test)
        p_values[~contrast.varies] = np.nan
    elif others:
        test, p_values = _WITH_BOTH_VARIANCES[test], np.maximum(p_values, others[0].p_values())
    notices = []
    if left_out:
        message = (
            f"The tests leave out {counted(left_out, 'subject')}: too few were sampled in the "
            "same way (in one group only, or in several) to be tested alongside the rest."
        )
        notices.append(Notice("subjects-untested", "info", message))
    q_values = benjamini_hochberg(p_values)
    furthest = np.abs(contrast.differences).argmax(axis=0)
    differences = contrast.differences[furthest, np.arange(len(furthest))]
    strong, supported = q_values < Q_LIMIT, np.zeros(len(q_values), dtype=bool)
    latent_q_values = np.full(len(q_values), np.nan)
    if latent and observed.n_groups == 2 and (adjusted := _latent(observed, poolings)):
        t_values, latent_p_values = adjusted
        latent_q_values = benjamini_hochberg(latent_p_values)
        leaning = (p_values < P_LIMIT) & (t_values * differences > 0)
        supported = (latent_q_values < Q_LIMIT) & leaning & ~strong
    elif latent:
        message = (
            "No feature can be graded “supported” here. That grade needs exactly two groups, "
            f"{FEWEST_FEATURES} features or more, and about 10 subjects a group or 19 pairs."
        )
        notices.append(Notice("no-latent-test", "info", message))
    return Evidence(
        test,
        furthest + 1,
        differences,
        p_values,
        q_values,
        latent_q_values,
        strong,
        supported,
        tuple(notices),
    )


def _poolings(observed: Observations) -> tuple[bool, ...]:
    """Whether the usual test pools the groups' variances and, if it needs one, a second test.

    With uneven groups neither kind is safe alone. Pooling understates a small group that varies
    more. But a small group often lacks a skewed feature's outliers, and then looks too precise.
    """
    sizes = np.bincount(observed.labels)
    if observed.paired:
        return (True,)
    if len(sizes) == 2 and not observed.covariates.size:
        return (False, True) if sizes.max() > 2 * sizes.min() else (False,)
    return (True, False) if uneven(sizes) and sizes.min() > FEWEST_DEGREES else (True,)


def _latent(observed: Observations, poolings: tuple[bool, ...]) -> tuple[Vector, Vector] | None:
    """The first pooling's t, and the largest p of any."""
    found = [scores for pooled in poolings if (scores := latent_scores(observed, pooled))]
    if len(found) < len(poolings):
        return None
    return found[0][0], np.max([p_values for _, p_values in found], axis=0)


def _test_name(observed: Observations, contrast: Contrast) -> str:
    two, adjusted = observed.n_groups == 2, observed.covariates.shape[1] > 0
    subjects = np.concatenate([each.subjects for each in contrast.strata])
    if len(set(subjects)) == len(subjects):
        return ANCOVA if adjusted else WELCH if two and not observed.paired else ANOVA
    if len(contrast.strata) > 1 or adjusted:
        return "linear model with repeated subjects"
    return PAIRED if two else "repeated-measures ANOVA"


def _rank_test(observed: Observations, parametric: str) -> tuple[str, Vector]:
    """The rank test that matches the parametric one. The p-values are large-sample ones."""
    from scipy import stats

    values, labels = observed.values, observed.labels
    groups = [values[labels == label] for label in range(observed.n_groups)]
    with np.errstate(invalid="ignore", divide="ignore"):
        if parametric == WELCH:
            return "Mann–Whitney test", stats.mannwhitneyu(*groups, method="asymptotic").pvalue
        if parametric == PAIRED:
            paired = np.bincount(observed.subjects)[observed.subjects] == 2
            changes = values[paired & (labels == 1)] - values[paired & (labels == 0)]
            result = stats.wilcoxon(changes, correction=True, method="asymptotic")
            return "Wilcoxon signed-rank test", result.pvalue
        if parametric == ANOVA and not observed.paired:
            return "Kruskal–Wallis test", stats.kruskal(*groups).pvalue
    ranked = replace(observed, values=stats.rankdata(values, axis=0))
    return f"{parametric} on ranks", contrast_groups(ranked, pooled=True).p_values()
