"""Ways to split a cohort, and how much validation a run does."""

import re
from dataclasses import dataclass
from typing import Literal

from pydantic import field_validator

from markerbench.notices import InputError
from markerbench.options import Options, option

MOST_SPLITS = 5000


@dataclass(frozen=True)
class Scheme:
    kind: Literal["kfold", "holdout", "loo", "batch", "column"]
    folds: int = 5
    repeats: int = 1
    fraction: float = 0.33  # held out
    column: str = ""

    @classmethod
    def parse(cls, text: str) -> "Scheme":
        text = text.strip()
        scheme = None
        if text.lower() in ("loo", "batch"):
            return cls("loo" if text.lower() == "loo" else "batch")
        if found := re.fullmatch(r"column:(.+)", text, re.IGNORECASE):
            return cls("column", column=found[1])
        if found := re.fullmatch(r"(\d{1,9})(?:[x×](\d{1,9}))?", text.lower()):
            scheme = cls("kfold", folds=int(found[1]), repeats=int(found[2] or 1))
        if found := re.fullmatch(r"holdout:(0?\.\d+)(?:[x×](\d{1,9}))?", text.lower()):
            scheme = cls("holdout", fraction=float(found[1]), repeats=int(found[2] or 1))
        if not scheme or scheme.folds < 2 or scheme.repeats < 1 or scheme.fraction == 0:
            raise InputError(
                f"“{text}” is not a validation scheme. Write 5x10 for 5 folds repeated 10 times, "
                "holdout:0.33x100, loo, batch or column:NAME."
            )
        if scheme.repeats * (scheme.folds if scheme.kind == "kfold" else 1) > MOST_SPLITS:
            raise InputError(f"“{text}” makes more than {MOST_SPLITS:,} splits. Ask for fewer.")
        return scheme

    @property
    def text(self) -> str:
        """The form that `parse` reads."""
        return {
            "kfold": f"{self.folds}x{self.repeats}",
            "holdout": f"holdout:{self.fraction:.6f}".rstrip("0") + f"x{self.repeats}",
            "column": f"column:{self.column}",
        }.get(self.kind, self.kind)

    @property
    def refitted(self) -> bool:
        """Whether its results stand for a model of all samples. A named test set tests its own."""
        return self.kind != "column"

    @property
    def label(self) -> str:
        times = f" × {self.repeats}" if self.repeats > 1 else ""
        return {
            "kfold": f"{self.folds}-fold cross-validation{times}",
            "holdout": f"{100 * self.fraction:g}% holdout{times}",
            "loo": "Leave one out",
            "batch": "Leave one batch out",
            "column": f"Test set named by “{self.column}”",
        }[self.kind]


class Validation(Options):
    schemes: tuple[str, ...] = ("5x10",)  # the first gives the verdict
    permutations: int = option(
        0,
        "Permutations",
        "How often the whole analysis is rerun on shuffled groups, to test whether chance could "
        "do as well. 0 skips the test; 999 is usual for a paper.",
        minimum=0,
        maximum=100_000,
    )
    elimination: bool = option(
        False,
        "Error against number of features",
        "Drop the weakest features again and again inside each training set, and test each size.",
    )
    sweeps: bool = option(
        False,
        "Accuracy against components",
        "Refit the PLS and PCA methods with each number of latent variables and components.",
    )
    priors: Literal["equal", "observed"] = option(
        "equal",
        "Weigh groups",
        "Equal weights keep a large group from swallowing a small one.",
        choices={"equal": "Equally", "observed": "By their size"},
    )
    inner_folds: int = option(
        7,
        "Inner folds",
        "The folds, within each training set, on which a method tunes its settings.",
        minimum=2,
        maximum=20,
    )
    permute_by: Literal["folds", "loo"] = option(
        "folds",
        "Permute with",
        "The splits of the permutation test. Leave one out, as in Chen et al., is far slower.",
        choices={"folds": "One set of folds", "loo": "Leave one out"},
    )
    q2_on: Literal["estimates", "classes"] = option(
        "estimates",
        "R2 and Q2 on",
        "Continuous predictions, as in SIMCA, or predicted classes, as in Chen et al.",
        choices={"estimates": "Predictions", "classes": "Classes"},
    )

    @field_validator("schemes")
    @classmethod
    def _readable(cls, schemes: tuple[str, ...]) -> tuple[str, ...]:
        if not schemes:
            raise InputError("Choose at least one validation scheme.")
        return tuple(dict.fromkeys(Scheme.parse(text).text for text in schemes))
