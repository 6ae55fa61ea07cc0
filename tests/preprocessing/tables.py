"""Small simulated tables."""

from dataclasses import replace

import numpy as np

from markerbench.dataset import Dataset
from markerbench.design import Design
from markerbench.preprocessing import Preprocessing, fit_pipeline, prepare

RUN = Design(batch="Batch", order="Order")


def table(values, kinds=(), axis=None, **annotations):
    values = np.asarray(values, dtype=float)
    return Dataset(
        "table",
        values,
        tuple(f"s{row}" for row in range(values.shape[0])),
        tuple(f"f{column}" for column in range(values.shape[1])),
        {name: tuple(map(str, cells)) for name, cells in annotations.items()},
        sample_kinds=tuple(kinds),
        axis=axis,
    )


def intensities(rows=30, features=12, gaps=0.0, seed=0):
    rng = np.random.default_rng(seed)
    values = np.exp(rng.normal(rng.uniform(6, 12, features), 0.6, (rows, features)))
    values[rng.random(values.shape) < gaps] = 0
    return values


def instrument_run(seed=0):
    """Two drifting batches with QCs, blanks and non-detects. Feature 1 is a contaminant."""
    rng = np.random.default_rng(seed)
    order = np.arange(62)
    kinds = np.where(order % 31 % 5 == 0, "qc", "study").astype(object)
    kinds[[1, 32]] = "blank"
    values = intensities(62, 16, 0.05, seed)
    values[:, 0] = 5000 * rng.lognormal(0, 0.2, 62)
    values[kinds == "qc"] = values.mean(axis=0) * rng.lognormal(0, 0.03, (14, 16))
    values[kinds == "blank", 2:] /= 100
    values[kinds == "blank", 0] = 0
    values *= np.exp(np.outer(order % 31 / 31 + order // 31, rng.normal(0, 0.4, 16)))
    return table(values, kinds, Batch=order // 31, Order=order, Weight=rng.uniform(1, 2, 62))


def spectra(rows=20, seed=0):
    rng = np.random.default_rng(seed)
    axis = np.linspace(1800, 600, 121)
    peaks = np.exp(-np.square((axis - np.array([[900], [1200], [1500]])) / 25))
    values = rng.uniform(1, 3, (rows, 3)) @ peaks + rng.uniform(1, 4, (rows, 1)) * axis / 1000
    return table(values + rng.normal(0, 0.02, values.shape), axis=axis)


def with_values(dataset, values):
    return replace(dataset, values=values)


def fitted(dataset, train=None, design=Design(), smallest_group=5, **options):  # noqa: B008
    prepared = prepare(dataset, design, Preprocessing(**options))
    train = np.flatnonzero(dataset.is_kind("study")) if train is None else np.asarray(train)
    return prepared, fit_pipeline(prepared, train, smallest_group)


def processed(dataset, through="scaled", **settings):
    prepared, pipeline = fitted(dataset, **settings)
    return pipeline.apply(prepared, np.arange(dataset.n_samples), through)
