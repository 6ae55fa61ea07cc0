"""What a classifier declares, and what fitting it gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from markerbench.arrays import Matrix, Vector
from markerbench.methods.details import Details
from markerbench.methods.linear import LinearModel
from markerbench.methods.training import TrainingSet
from markerbench.methods.trees import ForestModel
from markerbench.options import Options

# Plain data. `scores` gives samples x groups, where the highest names the group and, of two
# groups, 0.5 is the boundary. `label_estimates` gives the same on a 0-1 label scale, for R2 and Q2.
Model = LinearModel | ForestModel
Chosen = TypeVar("Chosen", bound=Options)


@dataclass(frozen=True)
class Fit:
    """A model, and the costlier things about it that are worked out only on request."""

    model: Model
    importance: Callable[[], Vector]  # higher is more important
    tuned: Mapping[str, float] = field(default_factory=dict)  # by the key of the option
    details: Callable[[], Details] | None = None
    # Where `importance` is itself an elimination: the criterion for one step of it.
    step_importance: Callable[[], Vector] | None = None
    # Where estimates for the training rows should not come from `model.label_estimates`.
    training_estimates: Callable[[], Matrix] | None = None


@dataclass(frozen=True)
class Method(Generic[Chosen]):
    key: str
    label: str
    summary: str
    citation: str
    options: type[Chosen]
    fit: Callable[[TrainingSet, Chosen], Fit]
    ranked_by: Callable[[Chosen], str]  # the name of its importance
    ticked: bool = False


@dataclass(frozen=True)
class Contestant:
    """A method with its options."""

    method: Method[Any]
    options: Options

    def fit(self, training: TrainingSet) -> Fit:
        return self.method.fit(training, self.options)
