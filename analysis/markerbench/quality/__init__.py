"""Is the study sound? Checks that run unasked, and what the Quality page draws."""

from markerbench.quality.assessment import Quality, assess_quality
from markerbench.quality.checks import check_study, qualified
from markerbench.quality.covariates import COVARIATE_PREPROCESSING, covariate_dataset

__all__ = [
    "COVARIATE_PREPROCESSING",
    "Quality",
    "assess_quality",
    "check_study",
    "covariate_dataset",
    "qualified",
]
