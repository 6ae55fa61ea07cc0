"""Notices about how the validation went."""

from collections.abc import Iterator, Sequence

import numpy as np

from markerbench.design import Cohort
from markerbench.notices import Notice
from markerbench.validation.evaluation import Evaluation
from markerbench.validation.splits import Plan


def tuning_notices(cohort: Cohort, plans: Sequence[Plan], inner_folds: int) -> Iterator[Notice]:
    fewest = min(
        int(cohort.membership[np.unique(cohort.subjects[split.train])].sum(axis=0).min())
        for plan in plans
        for split in plan.splits
    )
    if fewest < 2:
        yield Notice(
            "untuned",
            "warning",
            "Some training sets hold one subject of a group, which is too few for tuning. There "
            "the methods used fixed settings: 2 latent variables, lambda 0.5 and the middle cost.",
        )
    elif fewest < inner_folds:
        yield Notice(
            "fewer-inner-folds",
            "info",
            f"A group is so small that tuning used as few as {fewest} inner folds, "
            f"not {inner_folds}.",
        )


def evaluation_notices(
    evaluations: Sequence[Evaluation], training_size: int, features: int
) -> Iterator[Notice]:
    for evaluation in evaluations:
        if evaluation.held_out.mode == "pooled":
            yield Notice(
                "pooled-auc",
                "info",
                f"{evaluation.scheme.label}: some test sets lack a group, so the AUC ranks scores "
                "from different models together. That tends to understate it.",
            )
    aucs = {key: each.auc.value for key, each in evaluations[0].performances.items()}
    if aucs.get("lda", 1) < max(aucs.values()) - 0.03 and 0.4 < features / training_size < 2.5:
        yield Notice(
            "lda-unstable",
            "info",
            "LDA is unstable when there are about as many features as training samples "
            f"({features:,} and {training_size:,}).",
            "Shrinkage LDA is not.",
        )
