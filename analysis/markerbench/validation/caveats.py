"""Notices about how the validation went."""

from collections.abc import Iterator, Sequence

import numpy as np

from markerbench.design import Cohort
from markerbench.notices import Notice
from markerbench.validation.evaluation import BASELINE, Evaluation
from markerbench.validation.permutation import PermutationTest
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
        if evaluation.scheme.kind == "column":
            yield Notice(
                "test-set-in-list",
                "info",
                "The biomarker list and the Models page use all samples, the test set in "
                f"“{evaluation.scheme.column}” included, so it does not confirm them.",
                "To keep it out of the list, exclude its samples and cross-validate the rest.",
            )
    aucs = {key: each.auc.value for key, each in evaluations[0].performances.items()}
    if (baseline := aucs.pop(BASELINE, 0.5)) < 0.45:
        yield Notice(
            "baseline-below-chance",
            "info",
            f"The covariates alone score an AUC of {baseline:.2f}. Read that as 0.5: they do not "
            "tell the groups apart. When groups are well balanced, whatever a training set has "
            "too much of its test set lacks, so the guesses come out backwards.",
        )
    if aucs.get("lda", 1) < max(aucs.values()) - 0.03 and 0.4 < features / training_size < 2.5:
        yield Notice(
            "lda-unstable",
            "info",
            "LDA is unstable when there are about as many features as training samples "
            f"({features:,} and {training_size:,}).",
            "Shrinkage LDA is not.",
        )


def permutation_notice(test: PermutationTest, cohort: Cohort) -> Notice | None:
    """Where the design keeps the shuffles so like the true groups that a high p says nothing."""
    unchanged = test.correlations > 1 - 1e-9
    if cohort.paired and not (cohort.membership.T @ cohort.membership).all():
        cause = "a subject who is in several groups has only its own labels shuffled, and some "
        cause += "groups share no subject"
        remedy = "To test such groups, compare them two at a time."
    elif unchanged.sum() > 1 and unchanged.mean() > 0.05:
        cause = "the design allows so few shuffles that many repeat the true groups"
        remedy = ""
        if test.scheme.kind == "kfold" and not cohort.paired:
            remedy = "Set “Permute with” to “Leave one out”, which allows more."
    else:
        return None
    message = f"The permutation test can miss even a clear difference here: {cause}."
    return Notice("weak-permutation", "warning", message, remedy)
