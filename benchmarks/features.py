"""Each reader, preprocessing step, figure and command, on a small and a large simulated table.

python -m benchmarks.features [readers] [steps] [figures] [commands]
"""

import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.workloads import print_heading, print_row, simulated, simulated_frame, timed
from markerbench import Design, Settings, compare, read_table
from markerbench.preprocessing import Preprocessing, fit_pipeline, prepare
from markerbench_app.figures.catalogue import all_figures
from markerbench_app.figures.export import figure_bytes
from markerbench_app.launch import ensure_application

SHAPES = [(132, 187), (200, 5000)]
WRITERS = {
    "rows.csv": lambda table, path: table.to_csv(path),
    "columns.tsv": lambda table, path: table.T.to_csv(path, sep="\t"),
    "semicolons.csv": lambda table, path: table.to_csv(
        path, sep=";", decimal=",", encoding="utf-16"
    ),
    "workbook.xlsx": lambda table, path: table.to_excel(path, engine="xlsxwriter"),
    "mzmine.csv": lambda table, path: (
        table.iloc[:, 1:]
        .T.add_suffix(".mzML Peak area")
        .reset_index(drop=True)
        .assign(**{"row m/z": 100.5, "row retention time": 2.5})
        .set_index(["row m/z", "row retention time"], append=True)
        .rename_axis(["row ID", "row m/z", "row retention time"])
        .to_csv(path)
    ),
    "long.csv": lambda table, path: (
        table.rename_axis("Replicate Name")
        .iloc[:, 1:]
        .melt(var_name="Molecule Name", value_name="Area", ignore_index=False)
        .to_csv(path)
    ),
}
SPECTRA = {"table_kind": "spectra"}
STEPS = {
    "Defaults": {},
    "QC drift correction and RSD filter": {"qc_correction": "drift", "qc_rsd_limit": 200},
    "Total intensity": {"normalisation": "total"},
    "PQN": {"normalisation": "pqn"},
    "Median imputation": {"imputation": "median"},
    "kNN imputation": {"imputation": "knn"},
    "Generalised log": {"transform": "glog"},
    "Batch centring": {"batch_centring": True},
    "Baseline": {**SPECTRA, "baseline": True},
    "Smoothing and SNV": {**SPECTRA, "smoothing": True, "scatter": "snv"},
    "MSC": {**SPECTRA, "scatter": "msc"},
}
COMMANDS = [
    "inspect table.csv --out read",
    "compare table.csv --out plain",
    "compare table.csv --out panel --panel 5",
    "predict panel/model.mbmodel table.csv --out predicted",
    "compare table.csv --out report --report",
    "compare table.csv --out figures --figures",
]


def show(title, measure):
    """`measure` yields a name and its seconds, for a shape and a scratch folder."""
    columns = []
    for shape in SHAPES:
        with TemporaryDirectory() as folder:
            columns.append(dict(measure(shape, Path(folder))))
    print_heading(title, *(f"{rows:,} × {features:,}" for rows, features in SHAPES))
    for name in columns[0]:
        print_row(name, *(f"{column.get(name, np.nan):.3f} s" for column in columns))


def once(work):
    return timed(work, enough=1e-9)[0]


def readers(shape, folder):
    table = simulated_frame(*shape)
    for name, write in WRITERS.items():
        write(table, folder / name)
        seconds, dataset = timed(partial(read_table, folder / name), time.process_time, 1)
        assert dataset.values.shape == shape
        yield name, seconds


def steps(shape, _):
    """Preparing the table, then fitting and applying the step in one split."""
    rows, study = np.arange(shape[0]), simulated(*shape, seed=5)
    gaps = np.random.default_rng(0).random(shape) < 0.02
    study = replace(
        study.with_annotation("order", list(map(str, rows))).with_annotation(
            "batch", list(map(str, rows // 70))
        ),
        sample_kinds=tuple("study" if row % 7 else "qc" for row in rows),
    )
    design = Design(batch="batch", order="order")

    def preprocess(table, options):
        prepared = prepare(table, design, Preprocessing(**options))
        return fit_pipeline(prepared, rows[rows % 5 > 0], 20).apply(prepared, rows)

    for name, options in STEPS.items():
        # A copy for each try, so that nothing is found in a cache.
        tables = [replace(study, values=np.where(gaps, np.nan, study.values + i)) for i in (0, 1)]
        yield name, min(once(partial(preprocess, table, options)) for table in tables)


def figures(shape, _):
    ensure_application(offscreen=True)
    validation = {"schemes": ["5x2"], "permutations": 20}
    settings = Settings(
        design=Design(group="group"), validation=validation, panel={"enabled": True}
    )
    drawn = list(all_figures(compare(simulated(*shape, seed=5), settings)))
    for format in ("pdf", "svg", "png"):
        seconds = [once(partial(figure_bytes, figure, format)) for figure in drawn]
        yield f"Median figure as {format.upper()}", np.median(seconds)
        yield f"Slowest figure as {format.upper()}", max(seconds)


def commands(shape, folder):
    simulated_frame(*shape).to_csv(folder / "table.csv")
    for command in COMMANDS:
        words = [sys.executable, "-m", "markerbench_app", *command.split()]
        yield f"`{command}`", once(partial(subprocess.check_output, words, cwd=folder))


if __name__ == "__main__":
    for part in (readers, steps, figures, commands):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            show(part.__name__.capitalize(), part)
