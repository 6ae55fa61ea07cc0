"""From a table as exported to the matrix that the models see.

`prepare` does, once, what learns nothing from study samples. `fit_pipeline` learns the rest from
training rows, and `Pipeline.apply` takes any rows through it.
"""

from markerbench.preprocessing.choices import Preprocessing
from markerbench.preprocessing.new_table import prepare_new
from markerbench.preprocessing.pipeline import Pipeline, Stage, fit_pipeline
from markerbench.preprocessing.prepared import Prepared, prepare
from markerbench.preprocessing.resolving import resolve
from markerbench.preprocessing.steps import STEPS, Step, citations, describe

__all__ = [
    "STEPS",
    "Pipeline",
    "Prepared",
    "Preprocessing",
    "Stage",
    "Step",
    "citations",
    "describe",
    "fit_pipeline",
    "prepare",
    "prepare_new",
    "resolve",
]
