"""The processed table, and each sample's quality measures."""

from markerbench.dataset import Dataset
from markerbench.output.table import Column, Table
from markerbench.preprocessing import Stage
from markerbench.quality import Quality


def processed_table(dataset: Dataset, quality: Quality, through: Stage = "scaled") -> Table:
    """Samples and QCs in rows: their names, their annotations, then the kept features.

    Every step was fitted on all these samples, so a model validated on this table sees a little
    of its test samples.
    """
    values = quality.processed(through)
    features = tuple(
        Column(dataset.feature_names[feature], values[:, at], format=".4g")
        for at, feature in enumerate(quality.features)
    )
    samples = _samples(dataset, quality, "processed", "Processed table")
    return Table(samples.name, samples.title, (*samples.columns, *features))


def sample_quality_table(dataset: Dataset, quality: Quality) -> Table:
    components = quality.components
    outliers = set(quality.outliers.tolist())
    return _samples(
        dataset,
        quality,
        "sample_quality",
        "Sample quality",
        Column(
            "beyond_limits",
            ["yes" if row in outliers else "" for row in quality.rows.tolist()],
            "Beyond limits",
            "Above the 99% limit of either distance. Chance alone puts one sample in fifty there.",
        ),
        Column("kind", [dataset.sample_kinds[row] for row in quality.rows], "Kind"),
        Column(
            "missing", quality.missing.by_sample, "Missing", "The share of empty values.", ".1%"
        ),
        Column(
            "total_intensity",
            quality.totals.before,
            "Total intensity",
            "The sum of the kept features, before any correction.",
            ".4g",
        ),
        Column(
            "t2",
            components.t2,
            "Hotelling's T²",
            "How far the sample lies from the centre, along the main principal components.",
            ".1f",
        ),
        Column(
            "residual_distance",
            components.residuals,
            "Residual distance",
            "How much of the sample those components fail to describe.",
            ".3g",
        ),
        *(
            Column(f"pc{at + 1}", scores, f"PC{at + 1}", "The principal component score.", ".2f")
            for at, scores in enumerate(components.scores.T)
        ),
    )


def _samples(dataset: Dataset, quality: Quality, name: str, title: str, *measures: Column) -> Table:
    names = Column("sample", [dataset.sample_names[row] for row in quality.rows], "Sample")
    annotations = {
        heading: [cells[row] for row in quality.rows]
        for heading, cells in dataset.sample_annotations.items()
    }
    return Table(name, title, (names, *measures)).annotated(annotations)
