"""The steps in their fixed order, each with its settings, source and words for a manuscript."""

from collections.abc import Callable
from dataclasses import dataclass

from markerbench.preprocessing import sources
from markerbench.preprocessing.choices import Preprocessing


@dataclass(frozen=True)
class Step:
    label: str
    settings: tuple[str, ...]  # fields of `Preprocessing`; the first is the main choice
    sentence: Callable[[Preprocessing], str]  # empty while the step is off
    source: str | dict[str, str] = ""  # one, or one for each main choice

    def citation(self, options: Preprocessing) -> str:
        if isinstance(self.source, str):
            return self.source
        return self.source.get(getattr(options, self.settings[0]), "")


def _table_kind(options: Preprocessing) -> str:
    if options.table_kind == "intensities":
        return "Empty cells, zeros and negative intensities were treated as non-detects."
    return f"The input values were logarithms to base {options.log_base}." if options.base else ""


def _crop(options: Preprocessing) -> str:
    low, high = options.crop_from, options.crop_to
    if low is not None and high is not None:
        return f"Spectra were cropped to the range from {low:g} to {high:g}."
    if low is not None:
        return f"Spectra were cropped below {low:g}."
    return "" if high is None else f"Spectra were cropped above {high:g}."


def _baseline(options: Preprocessing) -> str:
    return options.baseline * (
        "Each spectrum's baseline was removed by asymmetrically reweighted penalised least "
        f"squares (λ = {10**options.baseline_stiffness:,.0f})."
    )


def _smoothing(options: Preprocessing) -> str:
    action = ("smoothed", "converted to first derivatives", "converted to second derivatives")
    return options.smoothing * (
        f"Spectra were {action[options.derivative]} with a Savitzky–Golay filter "
        f"({options.smoothing_window} points, degree {options.smoothing_degree})."
    )


def _scatter(options: Preprocessing) -> str:
    return {
        "snv": "Each spectrum was converted to standard normal variates.",
        "msc": "Multiplicative scatter correction was applied against the mean training spectrum.",
    }.get(options.scatter, "")


def _qc_correction(options: Preprocessing) -> str:
    return {
        "drift": "Drift and batch differences were corrected for each feature by local linear "
        "regression of the pooled QCs on injection order within each batch, with the smoothness "
        "chosen by leave-one-out cross-validation.",
        "batch": "Each feature was aligned between batches on its mean in the pooled QCs.",
    }.get(options.qc_correction, "")


def _qc_rsd(options: Preprocessing) -> str:
    if options.qc_rsd_limit is None:
        return ""
    return (
        f"Features with a relative standard deviation above {options.qc_rsd_limit:g}% in the "
        "pooled QCs, or detected in fewer than three of them, were removed."
    )


def _blank(options: Preprocessing) -> str:
    if options.blank_ratio is None:
        return ""
    return (
        f"Features whose mean in the training samples was less than {options.blank_ratio:g} times "
        "their mean in the blanks were removed."
    )


def _detection(options: Preprocessing) -> str:
    if options.detection_rate == 0:
        return "Constant features were removed."
    return (
        "Features were removed if constant, or if detected in fewer training samples than "
        f"{options.detection_rate:g}% of the size of the smallest group."
    )


def _normalisation(options: Preprocessing) -> str:
    way = {
        "total": "to their total intensity",
        "median": "to their median intensity",
        "pqn": "by probabilistic quotients against the median training profile",
        "standard": f"to the internal standard {options.internal_standard}",
        "column": f"to {options.normalisation_column}",
    }.get(options.normalisation)
    return f"Samples were normalised {way}." if way else ""


def _imputation(options: Preprocessing) -> str:
    fill = {
        "minimum": f"{options.minimum_fraction:g} times the feature's smallest training intensity",
        "median": "the feature's training median",
        "knn": f"the mean of the {options.neighbours} nearest training samples",
    }[options.imputation]
    return f"Missing values were replaced by {fill}, without regard to group."


def _transform(options: Preprocessing) -> str:
    return {
        "log": "Values were log2-transformed.",
        "glog": "Values were transformed by the generalised logarithm (base 2), with the fifth "
        "percentile of the non-zero training magnitudes as its offset.",
        "sqrt": "Values were square-root-transformed.",
    }.get(options.transform, "")


def _batch_centring(options: Preprocessing) -> str:
    return options.batch_centring * "Each batch was centred on the mean of its training samples."


def _low_variance(options: Preprocessing) -> str:
    if options.low_variance is None:
        return ""
    return (
        f"The {options.low_variance:g}% of features with the smallest standard deviation "
        "were removed."
    )


def _scaling(options: Preprocessing) -> str:
    scaled = {
        "unit": " and scaled to unit variance",
        "pareto": " and Pareto-scaled",
        "range": " and divided by their range",
        "centre": "",
    }[options.scaling]
    return f"Features were mean-centred{scaled}."


STEPS = (
    Step("Kind of table", ("table_kind", "log_base"), _table_kind),
    Step("Crop", ("crop_from", "crop_to"), _crop),
    Step(
        "Baseline",
        ("baseline", "baseline_stiffness"),
        _baseline,
        source=sources.BAEK,
    ),
    Step(
        "Smoothing",
        ("smoothing", "smoothing_window", "smoothing_degree", "derivative"),
        _smoothing,
        source=sources.SAVITZKY,
    ),
    Step(
        "Scatter correction",
        ("scatter",),
        _scatter,
        source={
            "snv": sources.BARNES,
            "msc": sources.GELADI,
        },
    ),
    Step("QC correction", ("qc_correction",), _qc_correction, source={"drift": sources.DUNN}),
    Step("QC filter", ("qc_rsd_limit",), _qc_rsd, source=sources.BROADHURST),
    Step("Blank filter", ("blank_ratio",), _blank, source=sources.BROADHURST),
    Step("Detection filter", ("detection_rate",), _detection),
    Step(
        "Sample normalisation",
        ("normalisation", "internal_standard", "normalisation_column"),
        _normalisation,
        source={"pqn": sources.DIETERLE},
    ),
    Step(
        "Missing values",
        ("imputation", "minimum_fraction", "neighbours"),
        _imputation,
        source={"knn": sources.TROYANSKAYA},
    ),
    Step(
        "Transform",
        ("transform",),
        _transform,
        source={"glog": sources.DURBIN},
    ),
    Step("Batch centring", ("batch_centring",), _batch_centring),
    Step("Variance filter", ("low_variance",), _low_variance),
    Step("Scaling", ("scaling",), _scaling, source=sources.VAN_DEN_BERG),
)


def describe(options: Preprocessing) -> list[str]:
    """Sentences for a Methods paragraph, from resolved options such as `Prepared.options`."""
    sentences = [sentence for step in STEPS if (sentence := step.sentence(options))]
    return [
        *sentences,
        "Every parameter estimated from study samples was estimated anew within each training "
        "set and applied unchanged to its held-out samples.",
    ]


def citations(options: Preprocessing) -> list[str]:
    """The sources of the steps in use, once each."""
    cited = (step.citation(options) for step in STEPS if step.sentence(options))
    return list(dict.fromkeys(filter(None, cited)))
