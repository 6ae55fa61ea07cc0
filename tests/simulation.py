"""Simulated tables for the tests."""

import numpy as np

from markerbench.dataset import Dataset, Roles
from markerbench.design import Design
from markerbench.methods.training import Space, TrainingSet
from markerbench.settings import Settings


def correlated(samples, features, groups=2, effect=1.0, seed=0):
    """Values with shared factors, in which each later group shifts three features of its own."""
    rng = np.random.default_rng(seed)
    labels = np.arange(samples) % groups
    values = rng.normal(size=(samples, features))
    values += 0.4 * rng.normal(size=(samples, 3)) @ rng.normal(size=(3, features))
    for group in range(1, groups):
        values[labels == group, 3 * group - 3 : 3 * group] += effect
    return values, labels


def training_set(values, labels, subjects=None, priors="equal"):
    return TrainingSet(
        Space(np.asarray(values, dtype=float)),
        np.asarray(labels),
        np.arange(len(labels)) if subjects is None else subjects,
        priors=priors,
        inner_folds=7,
        seed=(0,),
        stop=np.zeros(1, dtype=bool),
    )


def dataset_of(values, labels, **columns):
    annotations = {"group": labels, **columns}
    return Dataset(
        "Simulated",
        values,
        tuple(f"s{row}" for row in range(len(values))),
        tuple(f"f{column}" for column in range(values.shape[1])),
        {name: tuple(map(str, cells)) for name, cells in annotations.items()},
        roles=Roles(
            **{name: name for name in ("group", "subject", "batch") if name in annotations}
        ),
    )


def settings_for(dataset, methods=None, **validation):
    chosen = {"methods": methods} if methods else {}
    return Settings(design=Design.suggested(dataset), validation=validation, **chosen)
