"""Every preprocessing choice, in the order in which the steps run."""

import math
from typing import Literal, Self

from pydantic import model_validator

from markerbench.notices import InputError
from markerbench.options import Options, option

TableKind = Literal["auto", "intensities", "logged", "spectra"]
_SPECTRA = ("table_kind", "spectra")


class Preprocessing(Options):
    table_kind: TableKind = option(
        "auto",
        "Kind of table",
        "In raw intensities, zeros and empty cells are non-detects and logs are taken. "
        "The other kinds are used as they are.",
        choices={
            "auto": "Automatic",
            "intensities": "Raw intensities",
            "logged": "Already logged or signed",
            "spectra": "Spectra",
        },
    )
    log_base: Literal["2", "e", "10"] | None = option(
        None,
        "Log base",
        "The base of the logs in the file. Fold changes and normalisation need it.",
        choices={"2": "2", "e": "e (natural log)", "10": "10"},
        unset="Unknown",
        only_if=("table_kind", "logged"),
    )
    crop_from: float | None = option(
        None, "Crop from", "The lowest axis value to keep.", unset="Start", only_if=_SPECTRA
    )
    crop_to: float | None = option(
        None, "Crop to", "The highest axis value to keep.", unset="End", only_if=_SPECTRA
    )
    baseline: bool = option(
        False,
        "Remove baseline",
        "Subtracts a smooth background, such as fluorescence, from each spectrum.",
        only_if=_SPECTRA,
    )
    baseline_stiffness: float = option(
        5.0,
        "Baseline stiffness",
        "A power of ten. Raise it if the baseline eats into broad peaks.",
        minimum=1,
        maximum=10,
        only_if=("baseline", True),
    )
    smoothing: bool = option(
        False, "Smooth", "Savitzky–Golay smoothing of each spectrum.", only_if=_SPECTRA
    )
    smoothing_window: int = option(
        11,
        "Window (points)",
        "An odd number, below the width of the narrowest peak.",
        minimum=3,
        maximum=201,
        only_if=("smoothing", True),
    )
    smoothing_degree: int = option(
        2,
        "Polynomial degree",
        "Higher degrees keep sharp peaks, and more noise.",
        minimum=2,
        maximum=5,
        only_if=("smoothing", True),
    )
    derivative: int = option(
        0,
        "Derivative",
        "0 only smooths. The first derivative removes offsets, the second slopes too.",
        minimum=0,
        maximum=2,
        only_if=("smoothing", True),
    )
    scatter: Literal["none", "snv", "msc"] = option(
        "none",
        "Scatter correction",
        "Gives all spectra the same offset and scale.",
        choices={
            "none": "None",
            "snv": "Standard normal variate (SNV)",
            "msc": "Multiplicative (MSC)",
        },
        only_if=_SPECTRA,
    )
    qc_correction: Literal["none", "drift", "batch"] = option(
        "none",
        "QC correction",
        "Uses the pooled QCs to remove the instrument's drift and the steps between batches.",
        choices={"none": "None", "drift": "Drift and batches", "batch": "Batches only"},
    )
    qc_rsd_limit: float | None = option(
        None,
        "QC RSD at most (%)",
        "Drops features that vary more than this among the pooled QCs. 20 to 30 is usual.",
        minimum=1,
        maximum=200,
        unset="Off",
    )
    blank_ratio: float | None = option(
        None,
        "Times the blank, at least",
        "Drops features whose mean in the samples is below this multiple of their mean in the "
        "blanks. 3 to 10 is usual.",
        minimum=1,
        maximum=1000,
        unset="Off",
    )
    detection_rate: float = option(
        80.0,
        "Detected in at least (%)",
        "A share of the size of the smallest group, so that a marker which is present in one "
        "group only is kept.",
        minimum=0,
        maximum=100,
    )
    normalisation: Literal["none", "total", "median", "pqn", "standard", "column"] = option(
        "none",
        "Sample normalisation",
        "Removes differences in dilution or in the amount of material.",
        choices={
            "none": "None",
            "total": "Total intensity",
            "median": "Median intensity",
            "pqn": "Probabilistic quotient (PQN)",
            "standard": "Internal standard",
            "column": "A sample column",
        },
    )
    internal_standard: str | None = option(
        None,
        "Internal standard",
        "The feature to divide by. It is left out of the models.",
        picks="feature",
        unset="Not chosen",
        only_if=("normalisation", "standard"),
    )
    normalisation_column: str | None = option(
        None,
        "Divide by",
        "The column with each sample's creatinine, weight, protein or the like.",
        picks="column",
        unset="Not chosen",
        only_if=("normalisation", "column"),
    )
    imputation: Literal["auto", "minimum", "median", "knn"] = option(
        "auto",
        "Missing values",
        "Automatic is a fraction of the minimum for raw intensities, and otherwise the median.",
        choices={
            "auto": "Automatic",
            "minimum": "Fraction of the minimum",
            "median": "Median",
            "knn": "Nearest neighbours (kNN)",
        },
    )
    minimum_fraction: float = option(
        0.2,
        "Fraction of the minimum",
        "Non-detects get this fraction of the feature's smallest value.",
        minimum=0.01,
        maximum=1,
        only_if=("imputation", "minimum"),
    )
    neighbours: int = option(
        5,
        "Neighbours",
        "How many similar samples a missing value is averaged from.",
        minimum=1,
        maximum=50,
        only_if=("imputation", "knn"),
    )
    transform: Literal["auto", "none", "log", "glog", "sqrt"] = option(
        "auto",
        "Transform",
        "Automatic takes logs of raw intensities and leaves other tables alone.",
        choices={
            "auto": "Automatic",
            "none": "None",
            "log": "Log",
            "glog": "Generalised log",
            "sqrt": "Square root",
        },
    )
    batch_centring: bool = option(
        False,
        "Centre batches",
        "Gives every batch the same mean. It needs no QCs, but batches must hold a like mix "
        "of groups.",
    )
    low_variance: float | None = option(
        None,
        "Drop least variable (%)",
        "Drops this share of the features, those with the smallest standard deviation.",
        minimum=1,
        maximum=95,
        unset="Off",
    )
    scaling: Literal["unit", "pareto", "range", "centre"] = option(
        "unit",
        "Scaling",
        "Unit variance gives every feature the same weight. Pareto and centring favour those "
        "that vary most.",
        choices={
            "unit": "Unit variance",
            "pareto": "Pareto",
            "range": "Range",
            "centre": "Centre only",
        },
    )

    @model_validator(mode="after")
    def _check_smoothing(self) -> Self:
        window = self.smoothing_window
        if self.smoothing and (window % 2 == 0 or window <= self.smoothing_degree):
            raise InputError(
                f"The smoothing window cannot be {window} points. Choose an odd number above the "
                f"polynomial degree, which is {self.smoothing_degree}."
            )
        return self

    @property
    def base(self) -> float | None:
        """The named log base, as a number."""
        return {"2": 2.0, "e": math.e, "10": 10.0, None: None}[self.log_base]

    @property
    def reshapes_spectra(self) -> bool:
        """Whether some step works on each spectrum as a whole."""
        return self.baseline or self.smoothing or self.scatter == "snv"
