"""The names and definitions of methods and metrics, as users see them."""

from markerbench.methods import METHODS
from markerbench.validation.evaluation import BASELINE

# key -> (label, definition)
METRICS = {
    "auc": (
        "AUC",
        "The chance that a held-out case scores higher than a held-out control: 0.5 is guessing "
        "and 1 is perfect. With more groups, the mean of each against the rest.",
    ),
    "accuracy": ("Accuracy", "The share of held-out samples that are put in the right group."),
    "balanced_accuracy": (
        "Balanced accuracy",
        "The mean of the groups' own accuracies, so that a large group cannot hide a small one.",
    ),
    "sensitivity": (
        "Sensitivity",
        "The share of held-out cases that are called cases. With more groups, their mean.",
    ),
    "specificity": (
        "Specificity",
        "The share of held-out controls that are called controls. With more groups, the mean "
        "share of other samples that are kept out of each group.",
    ),
    "g_mean": ("G-mean", "The geometric mean of sensitivity and specificity."),
    "f1": ("F1", "The harmonic mean of precision and sensitivity, also called the F-value."),
    "training_accuracy": (
        "Training accuracy",
        "Accuracy on the samples that the model learnt from. It always flatters.",
    ),
}


def method_label(key: str) -> str:
    return "Covariates alone" if key == BASELINE else METHODS[key].label


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"
