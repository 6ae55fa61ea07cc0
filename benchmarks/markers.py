"""How many planted markers the graded list finds, and how much of it is false.

Each run draws samples from a real study and assigns the groups at random, so no real difference
is left but the correlations are real. Chosen features are then shifted in one group.

    MARKERBENCH_REFERENCE_DATA=folder python -m benchmarks.markers [--runs 800] [--only TEXT]
"""

import argparse
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from markerbench.arrays import Indices, Mask, Matrix
from markerbench.biomarkers.contrast import Observations
from markerbench.biomarkers.evidence import weigh_evidence
from markerbench.design import Design
from markerbench.preprocessing import Preprocessing, fit_pipeline, prepare
from markerbench.reading import read_table

STUDIES = (
    "MTBLS90.xlsx",
    "MTBLS161.xlsx",
    "MTBLS404.xlsx",
    "ST000496.xlsx",
    "ST001047.xlsx",
    "sacurine.csv",
    "colorectal_st000284.csv",
    "mtbls79.csv",
)
WIDE_STUDY = "srbct.csv"


@dataclass(frozen=True)
class Scenario:
    name: str
    markers: Literal["scattered", "pathway", "40%", "40% up"] = "scattered"
    shift: float = 0.6  # in standard deviations
    samples: int = 100  # or as many as the study has
    features: int | None = None
    design: Literal["even", "1:4", "1:4 unequal", "paired", "partly paired", "triplicates"] = "even"


SCENARIOS = (
    Scenario("8 scattered markers"),
    Scenario("a correlated pathway", "pathway"),
    Scenario("40% of features", "40%"),
    Scenario("40% of features, all up", "40% up"),
    Scenario("15 a group", samples=30),
    Scenario("15 a group, 1.2 SD", samples=30, shift=1.2),
    Scenario("10 a group, 1.2 SD", samples=20, shift=1.2),
    Scenario("30 features", features=30),
    Scenario("20 features", features=20),
    Scenario("2,000 features", features=2000),
    Scenario("groups of 1:4", design="1:4"),
    Scenario("1:4, the small one 1.5x as varied", design="1:4 unequal"),
    Scenario("paired", design="paired"),
    Scenario("partly paired", design="partly paired"),
    Scenario("triplicates", design="triplicates"),
)


def study_values(path: Path) -> Matrix:
    """The study samples after default preprocessing."""
    dataset = read_table(path)
    rows = np.flatnonzero(dataset.is_kind("study"))
    prepared = prepare(dataset, Design(), Preprocessing())
    return fit_pipeline(prepared, rows, len(rows) // 2).apply(prepared, rows)


def planted(
    study: Matrix, scenario: Scenario, shift: float, rng: np.random.Generator
) -> tuple[Observations, Mask]:
    values = study[rng.permutation(len(study))[: scenario.samples]]
    values = values[:, rng.permutation(np.flatnonzero(values.std(0) > 1e-9))[: scenario.features]]
    values = (values - values.mean(axis=0)) / values.std(axis=0)
    shifts = shift * _directions(values, scenario, rng)
    values, labels, subjects = _designed(values, scenario, rng)
    return Observations.of(values + labels[:, None] * shifts, labels, subjects), shifts != 0


def _directions(values: Matrix, scenario: Scenario, rng: np.random.Generator) -> Matrix:
    count = values.shape[1]
    directions = np.zeros(count)
    if scenario.markers == "pathway":
        correlations = values[:, 0] @ values
        members = np.argsort(-np.abs(correlations))[: max(8, count // 10)]
        directions[members] = np.sign(correlations[members])
    else:
        size = 8 if scenario.markers == "scattered" else int(0.4 * count)
        directions[:size] = 1 if scenario.markers == "40% up" else rng.choice([-1, 1], size)
    return directions


def _designed(
    values: Matrix, scenario: Scenario, rng: np.random.Generator
) -> tuple[Matrix, Indices, Indices]:
    rows = np.arange(len(values))
    if scenario.design in ("paired", "partly paired"):
        # Each observation is one sample for the subject's own level plus another for the occasion.
        pairs = len(rows) // (3 if scenario.design == "paired" else 5)
        levels, occasions, singles = np.split(values, [pairs, 3 * pairs])
        paired = (levels.repeat(2, axis=0) + occasions) / np.sqrt(2)
        values = paired if scenario.design == "paired" else np.vstack([paired, singles])
        rows = rows[: len(values)]
        return values, rows % 2, np.where(rows < 2 * pairs, rows // 2, rows)
    if scenario.design == "triplicates":
        subjects = rows.repeat(3)
        noise = rng.normal(0, 0.2, (len(subjects), values.shape[1]))
        return values[subjects] + noise, subjects % 2, subjects
    labels = (rows % (2 if scenario.design == "even" else 5) == 1).astype(np.int64)
    if scenario.design == "1:4 unequal":
        values = values * np.where(labels, 1.5, 1)[:, None]
    return values, labels, rows


def measure(
    studies: list[Matrix], scenario: Scenario, shift: float, runs: int, rng: np.random.Generator
) -> Matrix:
    """Mean recall and false share (columns) of the strong and of all graded features (rows)."""
    outcomes = []
    for run in range(runs):
        observed, true = planted(studies[run % len(studies)], scenario, shift, rng)
        evidence = weigh_evidence(observed)
        outcomes.append(
            [
                (
                    (found & true).sum() / max(1, true.sum()),
                    (found & ~true).sum() / max(1, found.sum()),
                )
                for found in (evidence.strong, evidence.strong | evidence.supported)
            ]
        )
    return np.asarray(np.mean(outcomes, axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=800, help="for each figure")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="scenarios whose name has this text")
    arguments = parser.parse_args()
    folder = Path(os.environ["MARKERBENCH_REFERENCE_DATA"]) / "studies"
    studies = [study_values(folder / name) for name in STUDIES]
    wide = [each for each in [*studies, study_values(folder / WIDE_STUDY)] if each.shape[1] > 2000]
    print(
        "| Scenario | Recall: plain test | graded | ratio | False: plain test | graded | Empty "
        "with no signal: plain test | graded |"
    )
    print("|---" * 8 + "|")
    for number, scenario in enumerate(SCENARIOS):
        if arguments.only not in scenario.name:
            continue
        rng = np.random.default_rng([arguments.seed, number])
        pool = wide if scenario.features == 2000 else studies
        recall, false = measure(pool, scenario, scenario.shift, arguments.runs, rng).T
        cells = [f"{recall[0]:.1%}", f"{recall[1]:.1%}", f"{recall[1] / recall[0]:.2f}"]
        cells += [f"{each:.1%}" for each in false]
        if scenario.markers == "scattered":
            # With no markers, a list that is not empty is wholly false.
            cells += [
                f"{1 - each:.1%}" for each in measure(pool, scenario, 0, arguments.runs, rng)[:, 1]
            ]
        print("|", " | ".join([scenario.name, *cells, "", ""][:8]), "|", flush=True)


if __name__ == "__main__":
    main()
