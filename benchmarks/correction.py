"""How far QC correction lowers the spread of injections that took no part in it.

MARKERBENCH_REFERENCE_DATA=folder python -m benchmarks.correction
"""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from markerbench.dataset import Dataset
from markerbench.design import Design
from markerbench.preprocessing import Preprocessing, prepare
from markerbench.preprocessing.columns import relative_deviations
from markerbench.reading import read_table

CORRECTIONS = ("none", "batch", "drift")


def sacurine(folder: Path) -> tuple[Dataset, Design]:
    matrix, *sheets = sorted((folder / "formats" / "w4m").iterdir())
    return read_table(matrix, sheets), Design(batch="batch", order="injectionOrder")


def heart_tissue(folder: Path) -> tuple[Dataset, Design]:
    return read_table(folder / "studies" / "mtbls79.csv"), Design(batch="Batch", order="row_order")


STUDIES = {"w4m": sacurine, "mtbls79": heart_tissue}


def held_out_rsd(dataset: Dataset, design: Design, correction: str) -> float:
    """The median RSD of the QCs, when every third in turn passes for a study sample."""
    qcs = np.flatnonzero(dataset.is_kind("qc"))
    corrected = np.empty_like(dataset.values)
    for start in range(3):
        hidden = qcs[start::3]
        kinds = tuple(
            "study" if row in hidden else kind for row, kind in enumerate(dataset.sample_kinds)
        )
        options = Preprocessing.checked({"qc_correction": correction})
        prepared = prepare(replace(dataset, sample_kinds=kinds), design, options)
        corrected[hidden] = prepared.values[hidden]
    return float(np.nanmedian(relative_deviations(corrected[qcs])))


def repeat_rsd(dataset: Dataset, design: Design, correction: str, column: str) -> float:
    """The median RSD among the repeated measurements of each study subject."""
    values = prepare(dataset, design, Preprocessing.checked({"qc_correction": correction})).values
    owners = np.array(dataset.annotation(column))
    subjects = set(owners[dataset.is_kind("study")])
    return float(np.nanmedian([relative_deviations(values[owners == each]) for each in subjects]))


def main() -> None:
    folder = Path(os.environ["MARKERBENCH_REFERENCE_DATA"])
    print(f"{'Median RSD (%)':28}", *(f"{each:>6}" for each in CORRECTIONS))
    for name, load in STUDIES.items():
        dataset, design = load(folder)
        figures = (held_out_rsd(dataset, design, each) for each in CORRECTIONS)
        label = f"{name}, {dataset.is_kind('qc').sum()} held-out QCs"
        print(f"{label:28}", *(f"{each:6.1f}" for each in figures))
    dataset, design = heart_tissue(folder)
    figures = (repeat_rsd(dataset, design, each, "Class2") for each in CORRECTIONS)
    print(f"{'mtbls79, repeats of animals':28}", *(f"{each:6.1f}" for each in figures))


if __name__ == "__main__":
    main()
