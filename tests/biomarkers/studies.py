"""Small simulated studies."""

import numpy as np

from markerbench.biomarkers import MarkerOptions, PanelOptions, build_panel, list_biomarkers
from markerbench.dataset import Dataset, Roles
from markerbench.design import Design, select_cohort
from markerbench.methods import METHODS
from markerbench.methods.base import Contestant
from markerbench.preprocessing import Preprocessing, fit_pipeline, prepare
from markerbench.validation.runner import Runner
from markerbench.validation.schemes import Scheme
from markerbench.validation.splits import plan_splits


def correlated(rng, samples, features, factors=4):
    """Unit variance, of which about half is shared between features."""
    loadings = rng.normal(size=(factors, features)) / np.sqrt(factors)
    values = rng.normal(size=(samples, factors)) @ loadings + rng.normal(size=(samples, features))
    return values / np.sqrt(1 + (loadings**2).sum(axis=0))


def dataset_of(values, labels, subjects=None, **annotations):
    annotations["group"] = [("control", "case", "other")[label] for label in labels]
    if subjects is not None:
        annotations["subject"] = subjects
    return Dataset(
        "simulated",
        values,
        tuple(f"s{row}" for row in range(len(values))),
        tuple(f"f{column}" for column in range(values.shape[1])),
        {name: tuple(map(str, cells)) for name, cells in annotations.items()},
        roles=Roles(group="group", subject=None if subjects is None else "subject"),
    )


def fitted(dataset, **preprocessing):
    design = Design.suggested(dataset)
    cohort = select_cohort(dataset, design)
    prepared = prepare(dataset, design, Preprocessing(**preprocessing))
    return cohort, prepared, fit_pipeline(prepared, cohort.rows, np.bincount(cohort.labels).min())


def biomarkers_of(dataset, importances=None, folds=None, preprocessing=None, **options):
    parts = fitted(dataset, **(preprocessing or {}))
    return list_biomarkers(
        dataset, *parts, MarkerOptions(**options), importances or {}, folds or {}
    )


def intensities(samples, features=20, seed=0):
    """The first three features are markers."""
    labels = np.arange(samples) % 2
    logs = np.random.default_rng(seed).normal(10, 1, (samples, features))
    logs[:, :3] += labels[:, None] * [1.5, -1.5, 1.5]
    return dataset_of(np.exp(logs), labels)


def panel_of(dataset, scheme="5", preprocessing=None, **options):
    cohort, prepared, _ = fitted(dataset, **(preprocessing or {}))
    design, runner = Design.suggested(dataset), Runner(prepared, cohort, threads=1)
    plan = plan_splits(Scheme.parse(scheme), dataset, design, cohort, seed=1)
    contestants = {key: Contestant(method, method.options()) for key, method in METHODS.items()}
    return build_panel(dataset, design, runner, plan, PanelOptions(**options), contestants)
