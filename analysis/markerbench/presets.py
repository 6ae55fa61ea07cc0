"""Named sets of settings: whole protocols, and depths of validation."""

from dataclasses import dataclass
from typing import Any

from markerbench.settings import Settings
from markerbench.validation.schemes import Scheme


@dataclass(frozen=True)
class Preset:
    """A protocol. It replaces the preprocessing, the methods and the validation."""

    label: str
    summary: str
    changes: dict[str, Any]

    def apply(self, settings: Settings) -> Settings:
        protocol = Settings().overlaid(self.changes)
        parts = ("preprocessing", "methods", "method_options", "validation")
        return settings.changed(**{part: getattr(protocol, part) for part in parts})


@dataclass(frozen=True)
class Depth:
    """How thorough the validation is. It leaves all else alone."""

    label: str
    summary: str
    scheme: str
    permutations: int = 0
    elimination: bool = False

    def apply(self, settings: Settings) -> Settings:
        """A named test set and leaving batches out stay: they belong to the study's design."""
        schemes = dict.fromkeys(
            text if Scheme.parse(text).kind in ("column", "batch") else self.scheme
            for text in settings.validation.schemes
        )
        validation = settings.validation.changed(
            schemes=tuple(schemes), permutations=self.permutations, elimination=self.elimination
        )
        return settings.changed(validation=validation)


_AS_TANG = {"scatter": "within", "criterion": "accuracy"}

PRESETS = {
    "default": Preset("Recommended", "Five classifiers, tuned and cross-validated.", {}),
    "chen2013": Preset(
        "Chen et al. 2013",
        "Forest, PLS-DA, LDA and SVM under five schemes, with R2/Q2 permutations and elimination.",
        {
            "preprocessing": {"normalisation": "total", "transform": "none"},
            "methods": ("rf", "pls", "lda", "svm"),
            "method_options": {
                "rf": {"node_size": 2, "importance": "permutation"},
                "pls": {"rule": "first-fall", "vip": "first"},
                "svm": {"cost": 1, "elimination_step": 0},
            },
            "validation": {
                "schemes": (
                    *("holdout:0.33x100", "7x1", "10x1"),
                    *("holdout:0.15x100", "holdout:0.1x100"),
                ),
                "permutations": 100,
                "elimination": True,
                "priors": "observed",
                "permute_by": "loo",
                "q2_on": "classes",
            },
        },
    ),
    "tang2014": Preset(
        "Tang et al. 2014",
        "Seven projection methods on centred data, over twenty 70:30 splits.",
        {
            "preprocessing": {"transform": "none", "scaling": "centre"},
            "methods": (
                *("pca-lda", "lda", "pls", "pls-lda"),
                *("shrinkage-lda", "lda-pls", "ex-lda-pls"),
            ),
            "method_options": {
                "lda": {"scatter": "within"},
                "lda-pls": _AS_TANG,
                "ex-lda-pls": {**_AS_TANG, "tune_on": "training"},
            },
            "validation": {
                "schemes": ("holdout:0.3x20",),
                "sweeps": True,
                "priors": "observed",
                "inner_folds": 10,
            },
        },
    ),
    "spectra": Preset(
        "Spectra",
        "Baseline removal, smoothing, SNV and centring, for Raman and infrared spectra.",
        {
            "preprocessing": {
                "table_kind": "spectra",
                "baseline": True,
                "smoothing": True,
                "scatter": "snv",
                "transform": "none",
                "scaling": "centre",
            }
        },
    ),
}

DEPTHS = {
    "quick": Depth("Quick", "5-fold cross-validation, twice.", "5x2"),
    "standard": Depth("Standard", "5-fold cross-validation, ten times.", "5x10"),
    "publication": Depth(
        "Publication",
        "5-fold cross-validation twenty times, 999 permutations and feature elimination.",
        "5x20",
        permutations=999,
        elimination=True,
    ),
}
