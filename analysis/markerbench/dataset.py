"""A table of measurements with all that is known about its samples and features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np

from markerbench.arrays import Mask, Matrix, Signs, Vector
from markerbench.notices import InputError, Notice, listed

SampleKind = Literal["study", "qc", "blank", "standard"]
Annotations = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Roles:
    """The sample annotations that the file suggests for each part of the design."""

    group: str | None = None
    subject: str | None = None
    batch: str | None = None
    order: str | None = None


@dataclass(frozen=True)
class Source:
    """Where the numbers came from."""

    format: str = "Plain table"
    paths: tuple[str, ...] = ()  # the table, then the sheets joined to it
    sha256: str = ""  # of the table
    simulated: bool = False
    credit: str = ""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Immutable. Names may repeat. Annotations are text, and empty where they are missing."""

    name: str
    values: Matrix  # samples x features as in the file; NaN where there is no number
    sample_names: tuple[str, ...]
    feature_names: tuple[str, ...]
    sample_annotations: Annotations = field(default_factory=dict)
    feature_annotations: Annotations = field(default_factory=dict)
    sample_kinds: tuple[SampleKind, ...] = ()  # left empty, every row is a study sample
    roles: Roles = Roles()
    censored: Signs | None = None  # of NaN cells: -1 where it said "< LOD", 1 for "> ULOQ"
    axis: Vector | None = None  # of spectra: each feature's wavenumber, wavelength or shift
    identified: Mask | None = None  # features with a compound name, if only some have one
    source: Source = Source()
    notices: tuple[Notice, ...] = ()

    def __post_init__(self) -> None:
        values = np.ascontiguousarray(self.values, dtype=np.float64).view()
        values.flags.writeable = False
        object.__setattr__(self, "values", values)
        if not self.sample_kinds:
            object.__setattr__(self, "sample_kinds", ("study",) * len(self.sample_names))
        per_sample = [self.sample_names, self.sample_kinds, *self.sample_annotations.values()]
        per_feature = [self.feature_names, *self.feature_annotations.values()]
        lengths = ({len(part) for part in per_sample}, {len(part) for part in per_feature})
        if lengths != tuple({size} for size in values.shape):
            raise InputError("The names and annotations do not match the shape of the values.")
        if np.isinf(values).any():
            raise InputError("The values include infinity. Mark such cells as missing.")

    @property
    def n_samples(self) -> int:
        return len(self.sample_names)

    @property
    def n_features(self) -> int:
        return len(self.feature_names)

    def annotation(self, column: str) -> tuple[str, ...]:
        if column not in self.sample_annotations:
            known = listed((f"“{name}”" for name in self.sample_annotations), most=12)
            remedy = f"Its sample columns are {known}." if known else "Join a sample sheet first."
            raise InputError(f"{self.name} has no sample column “{column}”. {remedy}")
        return self.sample_annotations[column]

    def is_kind(self, kind: SampleKind) -> Mask:
        return np.array([each == kind for each in self.sample_kinds], dtype=bool)

    def with_annotation(self, column: str, values: Sequence[str]) -> Self:
        return replace(self, sample_annotations={**self.sample_annotations, column: tuple(values)})
