"""A data set as it was read: its values, samples and features."""

from markerbench.dataset import Dataset
from markerbench.output.table import Column, Table


def values_table(dataset: Dataset) -> Table:
    """Every injection in the file's order. Features that share a name keep it."""
    features = (
        Column(name, values, format=".6g")
        for name, values in zip(dataset.feature_names, dataset.values.T, strict=True)
    )
    return Table("values", "Values", (Column("sample", dataset.sample_names, "Sample"), *features))


def samples_table(dataset: Dataset) -> Table:
    names = Column("sample", dataset.sample_names, "Sample")
    table = Table("samples", "Samples", (names,)).annotated(dataset.sample_annotations)
    return table.annotated({"sample_kind": dataset.sample_kinds})


def features_table(dataset: Dataset) -> Table:
    names = Column("feature", dataset.feature_names, "Feature")
    return Table("features", "Features", (names,)).annotated(dataset.feature_annotations)
