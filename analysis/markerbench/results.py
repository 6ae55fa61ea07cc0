"""Everything that one comparison found."""

from dataclasses import dataclass, field

from markerbench.arrays import Indices, Vector
from markerbench.biomarkers import Biomarkers, Panel
from markerbench.dataset import Dataset
from markerbench.design import Cohort
from markerbench.methods.details import Details
from markerbench.notices import Notice
from markerbench.preprocessing import Pipeline, Prepared, Preprocessing, prepare
from markerbench.settings import Settings
from markerbench.validation.curves import EliminationCurve, Sweep
from markerbench.validation.evaluation import Evaluation
from markerbench.validation.permutation import PermutationTest


@dataclass(frozen=True, eq=False)
class FinalModel:
    """One method fitted on all samples: for looking inside it, not for judging it.

    Its per-feature arrays follow `Results.features`, and its per-sample arrays the cohort.
    """

    tuned: dict[str, float]
    importance: Vector
    weights: Vector | None  # of a linear method on two groups: positive favours the case
    details: Details | None


@dataclass(frozen=True, eq=False)
class Results:
    dataset: Dataset
    settings: Settings  # as they were given
    cohort: Cohort
    pipeline: Pipeline  # fitted on all samples, for the final models and the biomarker list
    covariates: tuple[str, ...]  # the sample columns behind the baseline row
    evaluations: tuple[Evaluation, ...]  # one for each scheme
    models: dict[str, FinalModel]
    biomarkers: Biomarkers
    notices: tuple[Notice, ...]
    panel: Panel | None = None
    permutation: PermutationTest | None = None
    elimination: dict[str, EliminationCurve] = field(default_factory=dict)
    sweeps: tuple[Sweep, ...] = ()

    @property
    def main(self) -> Evaluation:
        """The first scheme's, on which the verdict rests."""
        return self.evaluations[0]

    @property
    def preprocessing(self) -> Preprocessing:
        """As it ran, with every automatic choice made."""
        return self.pipeline.options

    @property
    def features(self) -> Indices:
        """The data set's columns that pass the filters on all samples."""
        return self.pipeline.features

    def prepare(self) -> Prepared:
        """What `pipeline` applies to. It is as large as the table, so it is not kept."""
        return prepare(self.dataset, self.settings.design, self.settings.preprocessing)
