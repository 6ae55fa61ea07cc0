"""Whether a panel's held-out estimate comes true on a large fresh sample. The data are simulated.

python -m benchmarks.panel [--runs 60] [--seed 1]
"""

import argparse
from dataclasses import dataclass

import numpy as np

from markerbench.arrays import Matrix, Vector
from markerbench.biomarkers import PanelOptions, build_panel, predict
from markerbench.dataset import Dataset, Roles
from markerbench.design import Design, select_cohort
from markerbench.preprocessing import Preprocessing, prepare
from markerbench.settings import Settings
from markerbench.validation.runner import Runner
from markerbench.validation.schemes import Scheme
from markerbench.validation.splits import plan_splits

FEATURES, FRESH_SAMPLES = 150, 4000
SUGGESTED = PanelOptions()


@dataclass(frozen=True)
class Scenario:
    name: str
    shift: float  # of 8 markers, in standard deviations
    samples: int = 100
    options: PanelOptions = SUGGESTED


SCENARIOS = (
    Scenario("noise, suggested size", 0),
    Scenario("noise, 5 features", 0, options=PanelOptions(size=5)),
    Scenario("0.6 SD, suggested size", 0.6),
    Scenario("0.6 SD, 5 features", 0.6, options=PanelOptions(size=5)),
    Scenario("1 SD, suggested size", 1),
    Scenario("1 SD, 40 samples", 1, samples=40),
    Scenario("1 SD, 5 features, PLS-DA", 1, options=PanelOptions(size=5, method="pls")),
    Scenario("1 SD, aiming at 90% sensitivity", 1, options=PanelOptions(threshold="sensitivity")),
)


def simulate(loadings: Matrix, shift: float, samples: int, rng: np.random.Generator) -> Dataset:
    """Log-normal intensities that share a few factors."""
    labels = np.arange(samples) % 2
    logs = rng.normal(size=(samples, len(loadings))) @ loadings
    logs = (logs + rng.normal(size=logs.shape)) / np.sqrt(1 + (loadings**2).sum(axis=0))
    logs[:, :8] += shift * labels[:, None] * np.tile([1, -1], 4)
    return Dataset(
        "simulated",
        np.exp(10 + logs),
        tuple(f"s{row}" for row in range(samples)),
        tuple(f"f{column}" for column in range(logs.shape[1])),
        {"group": tuple(("control", "case")[label] for label in labels)},
        roles=Roles(group="group"),
    )


def trial(scenario: Scenario, rng: np.random.Generator) -> Vector:
    loadings = rng.normal(0, 0.5, (4, FEATURES))
    dataset = simulate(loadings, scenario.shift, scenario.samples, rng)
    design = Design.suggested(dataset)
    cohort = select_cohort(dataset, design)
    runner = Runner(prepare(dataset, design, Preprocessing()), cohort, threads=1)
    plan = plan_splits(Scheme.parse("5x2"), dataset, design, cohort, seed=1)
    panel = build_panel(dataset, design, runner, plan, scenario.options, Settings().contestants())
    fresh = predict(panel.locked, simulate(loadings, scenario.shift, FRESH_SAMPLES, rng))
    assert fresh.assessment
    claimed, true = panel.assessment.metrics, fresh.assessment.metrics
    return np.array(
        [
            claimed["auc"].value,
            true["auc"].value,
            claimed["auc"].value - true["auc"].value,
            max(each.value for each in panel.aucs),
            claimed["auc"].low <= true["auc"].value <= claimed["auc"].high,
            claimed["sensitivity"].value,
            true["sensitivity"].value,
            (fresh.distances > 1).mean(),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=60, help="for each scenario")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print(
        "| Scenario | Reported AUC | Fresh AUC | Difference | Best AUC on the size curve "
        "| Interval covers | Reported sensitivity | Fresh sensitivity | Flagged as unlike |"
    )
    print("|---" * 9 + "|")
    for number, scenario in enumerate(SCENARIOS):
        rng = np.random.default_rng([arguments.seed, number])
        outcomes = np.array([trial(scenario, rng) for _ in range(arguments.runs)])
        cells = [f"{each:.3f}" for each in outcomes.mean(axis=0)]
        cells[2] += f" ± {outcomes[:, 2].std(ddof=1) / np.sqrt(arguments.runs):.3f}"
        print("|", " | ".join([scenario.name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
