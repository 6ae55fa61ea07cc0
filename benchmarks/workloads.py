"""Simulated tables, and running the peers on them."""

import json
import os
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from markerbench.dataset import Dataset, Roles

CORES = 2


def simulated(samples, features, seed=0):
    """Log-normal intensities with shared factors, ten markers, and groups that overlap."""
    rng = np.random.default_rng([seed, samples, features])
    labels = np.arange(samples) % 2
    values = rng.normal(size=(samples, features))
    values += 0.3 * rng.normal(size=(samples, 8)) @ rng.normal(size=(8, features))
    values[:, :10] += 0.8 * labels[:, None]
    return Dataset(
        f"Simulated {samples:,} × {features:,}",
        np.exp(10 + 0.6 * values),
        tuple(f"S{row}" for row in range(samples)),
        tuple(f"F{column}" for column in range(features)),
        {"group": tuple(("control", "case")[label] for label in labels)},
        roles=Roles(group="group"),
    )


def simulated_frame(samples, features):
    """As a user's file would hold it. The seed is one that nothing was tuned on."""
    dataset = simulated(samples, features, seed=5)
    table = pd.DataFrame(dataset.values.round(1), dataset.sample_names, dataset.feature_names)
    table.insert(0, "Group", dataset.annotation("group"))
    return table.rename_axis("Sample")


def run_r(values, labels, job):
    """The job through peer.R. RSCRIPT names the program if it is not on the path."""
    with TemporaryDirectory() as folder:
        np.ascontiguousarray(values).tofile(Path(folder, "values"))
        files = {"values": str(Path(folder, "values")), "features": values.shape[1]}
        Path(folder, "job").write_text(json.dumps({**job, **files, "labels": labels.tolist()}))
        script = Path(__file__).with_name("peer.R")
        output = subprocess.check_output(
            [os.environ.get("RSCRIPT", "Rscript"), script, Path(folder, "job")],
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        )
    return json.loads(output)


def timed(work, clock=time.perf_counter, enough=2.0):
    """The least of up to five timings, and the result. Slow work is timed once."""
    times = []
    while len(times) < 5 and sum(times) < enough:
        started = clock()
        result = work()
        times.append(clock() - started)
    return min(times), result


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
