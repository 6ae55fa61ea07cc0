"""The biomarker list, and the agreement of its rankings, as tables."""

from collections.abc import Sequence

import numpy as np

from markerbench.biomarkers import TEST, Agreement, Biomarkers, in_top
from markerbench.dataset import Dataset
from markerbench.notices import Notice
from markerbench.output.labels import method_label
from markerbench.output.remarks import study_remarks
from markerbench.output.table import Column, Table


def ranking_label(key: str) -> str:
    return "Test" if key == TEST else method_label(key)


def marker_remarks(biomarkers: Biomarkers, notices: Sequence[Notice]) -> dict[str, str]:
    return {"evidence_rule": biomarkers.rule, **study_remarks(notices)}


def biomarkers_table(dataset: Dataset, biomarkers: Biomarkers, notices: Sequence[Notice]) -> Table:
    """Row i is the feature `biomarkers.order[i]`."""
    found, control = biomarkers, biomarkers.groups[0]
    rank = np.zeros(dataset.n_features, dtype=np.int64)
    rank[found.order] = np.arange(1, len(found.order) + 1)
    higher = np.where(found.differences > 0, found.cases, 0)
    case = found.groups[1] if len(found.groups) == 2 else "the compared group"
    columns = [
        Column("feature", dataset.feature_names, "Feature"),
        Column(
            "rank",
            rank,
            "Rank",
            "Graded features come first, in the order of the methods’ consensus. A rank is no "
            "evidence: some feature is always first.",
            "d",
        ),
        Column("evidence", found.grades, "Evidence", found.rule),
        Column(
            "higher_in",
            [found.groups[each] for each in higher],
            "Higher in",
            f"Which of {control} and {case} has the higher level, as the test estimates it.",
        ),
        Column(
            "log2_fold_change",
            found.log2_fold_changes,
            "log₂ fold change",
            f"The mean of {case} over that of {control}, on unlogged values. 1 is double, −1 "
            "half. It is not adjusted for other columns.",
            ".2f",
        ),
        Column(
            "p_value",
            found.p_values,
            "p",
            f"By {found.test}. Not corrected for testing many features.",
            ".2g",
        ),
        Column(
            "q_value",
            found.q_values,
            "q",
            "The share of false findings to expect in a list cut at this feature "
            "(Benjamini–Hochberg).",
            ".2g",
        ),
        Column(
            "latent_q_value",
            found.latent_q_values,
            "Latent q",
            "q after removing variation that many features share, such as dilution or diet.",
            ".2g",
        ),
        Column(
            "auc",
            found.aucs,
            "AUC",
            "How well this feature alone separates the groups, in all samples: 0.5 not at all, 1 "
            "fully. The best of many is flattered by chance.",
        ),
        Column("auc_low", found.auc_lows, "AUC from", "The lower end of its 95% interval."),
        Column("auc_high", found.auc_highs, "AUC to", "The upper end of its 95% interval."),
        Column(
            "selection_frequency",
            found.selection_frequencies,
            "Selected",
            f"The share of training sets in which it is among the top {found.top}.",
            ".0%",
        ),
        Column(
            "effect_size",
            found.effect_sizes,
            "Effect size",
            "The difference of the group means in pooled standard deviations (Hedges’ g).",
            ".2f",
        ),
        Column(
            "difference",
            found.differences,
            "Difference",
            f"The mean of {case} less that of {control}, as the test estimates it: after any "
            "transform, such as log₂, and before scaling.",
            ".3g",
        ),
        *_group_columns(found),
        Column(
            "consensus",
            found.consensus,
            "Consensus",
            "The geometric mean of the methods’ ranks. Plain LDA counts only if it is alone.",
            ".1f",
        ),
        _agreeing_column(found),
    ]
    for key, importances in found.importances.items():
        label = ranking_label(key)
        columns += [
            Column(
                f"rank_{key}",
                found.ranks[key],
                f"{label} rank",
                f"Its rank by {label}. Ties share their mean rank.",
                "g",
            ),
            Column(
                f"importance_{key}",
                importances,
                f"{label} importance",
                f"What {label} ranks by, in the fit to all samples. Higher is more important.",
                ".3g",
            ),
        ]
    table = Table("biomarkers", "Biomarkers", tuple(columns), marker_remarks(found, notices))
    return table.annotated(dataset.feature_annotations).take(found.order)


def _agreeing_column(found: Biomarkers) -> Column:
    tops = in_top(found, found.top)
    cells = [""] * len(found.grades)
    for feature in np.flatnonzero(np.any(list(tops.values()), axis=0)):
        labels = [ranking_label(key) for key, top in tops.items() if top[feature]]
        cells[feature] = f"{len(labels)} of {len(tops)}: {', '.join(labels)}"
    meaning = f"Which of the test and the methods rank it among their top {found.top}."
    return Column("methods_agreeing", cells, f"In the top {found.top} of", meaning)


def _group_columns(found: Biomarkers) -> list[Column]:
    control, *others = found.groups
    if len(others) == 1:
        return []
    return [
        Column(
            "compared_group",
            [found.groups[each] for each in found.cases],
            "Compared group",
            f"The group that differs most from {control}. The fold change, AUC, effect size and "
            "difference are of this pair; p and q are of all groups.",
        ),
        *(
            Column(
                f"log2_fold_change_{group}",
                changes,
                f"log₂ {group} / {control}",
                f"The mean of {group} over that of {control}, on unlogged values.",
                ".2f",
            )
            for group, changes in zip(others, found.group_fold_changes, strict=True)
        ),
    ]


def agreement_table(agreement: Agreement, identified: bool = False) -> Table:
    labels = [ranking_label(key) for key in agreement.keys]
    meaning = f"The Pearson correlation of two rank lists over {agreement.n_features:,} features."
    columns = zip(agreement.keys, agreement.correlations, labels, strict=True)
    return Table(
        "rank_agreement_identified" if identified else "rank_agreement",
        f"Rank agreement over {'identified' if identified else 'all'} features",
        (Column("ranking", labels, "Ranking"), *(Column(*each, meaning) for each in columns)),
    )
