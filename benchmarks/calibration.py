"""How often the intervals, the method-against-method test and the permutation test are wrong.

Tables are simulated, or drawn from real studies with the groups assigned at random; markers are
then planted in both kinds. Without MARKERBENCH_REFERENCE_DATA, all are simulated.

    python -m benchmarks.calibration [--tables 2000] [--seed 1]
"""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtri

from benchmarks.markers import study_values
from markerbench import Dataset, Design, Settings
from markerbench.design import select_cohort
from markerbench.preprocessing import Preprocessing, prepare
from markerbench.roc import aucs
from markerbench.validation.evaluation import cross_validate
from markerbench.validation.metrics import HeldOut, auc_estimate, auc_p_value, auc_parts
from markerbench.validation.permutation import rerun, shuffled_labels
from markerbench.validation.runner import Runner
from markerbench.validation.schemes import Scheme
from markerbench.validation.splits import one_partition, plan_splits

METHODS = ("pls", "lda", "svm", "ex-lda-pls", "shrinkage-lda")
# Controls, cases, and whether they are the same subjects.
DESIGNS = {
    "10 + 10": (10, 10, False),
    "30 + 30": (30, 30, False),
    "75 + 75": (75, 75, False),
    "80 + 12": (80, 12, False),
    "25 pairs": (25, 25, True),
}
SCHEMES = ("5x10",) * 3 + ("3x1", "10x1", "holdout:0.33x30", "holdout:0.33x1", "loo")
STUDIES = ("MTBLS90.xlsx", "gas_class56.csv", "raman_ecoli.csv")
CASES = list(product(SCHEMES, METHODS, DESIGNS))
PERMUTATIONS = 19  # the fewest that allow p = 0.05


class Trial:
    """A study of the first rows of `values`. Any further rows are a fresh sample."""

    def __init__(self, values, labels, subjects, method, scheme, seed):
        names = tuple(map(str, range(max(values.shape))))
        columns = {"group": tuple(map(str, labels)), "subject": tuple(map(str, subjects))}
        fresh = ("",) * (len(values) - len(labels))
        columns = {name: cells + fresh for name, cells in columns.items()}
        dataset = Dataset("", values, names[: len(values)], names[: values.shape[1]], columns)
        design = Design(group="group", subject="subject")
        self.cohort, self.seed = select_cohort(dataset, design), seed
        prepared = prepare(dataset, design, Preprocessing(table_kind="logged"))
        self.runner = Runner(prepared, self.cohort, seed=seed, threads=1)
        self.contestants = Settings(methods=[method]).contestants()
        self.plan = plan_splits(Scheme.parse(scheme), dataset, design, self.cohort, seed)
        self.held_out = HeldOut.of(self.plan.splits, self.cohort)

    def auc(self):
        (trials,) = cross_validate(self.runner, self.plan, self.contestants).values()
        return auc_parts(self.held_out, np.vstack([trial.scores for trial in trials]))

    def fresh_scores(self):
        """Those of the model that is fitted on the whole study."""
        prepared, (contestant,) = self.runner.prepared, self.contestants.values()
        rows = np.arange(len(self.cohort.rows), len(prepared.values))

        def work(fold):
            return fold.fit(contestant).model.scores(fold.pipeline.apply(prepared, rows))

        return self.runner.run("", [self.runner.all_rows], work)[0]

    def fresh_auc(self, is_case):
        return aucs(self.fresh_scores().T[1:], is_case)[0]

    def permutation_p(self):
        plan = one_partition(self.plan, self.cohort, self.seed)
        labellings = shuffled_labels(self.cohort, plan, PERMUTATIONS, self.seed)
        (scores,) = rerun(self.runner, plan, self.contestants, labellings, False).values()
        return scores.p_value


@cache
def real_values(study):
    return study_values(Path(os.environ["MARKERBENCH_REFERENCE_DATA"], "studies", study))


def population(rng, features, real):
    if real:
        values = real_values(rng.choice(STUDIES))
        return rng.permutation(values[:, rng.choice(values.shape[1], features, replace=False)])
    values = rng.normal(size=(1500, features))
    values += 0.4 * rng.normal(size=(1500, 3)) @ rng.normal(size=(3, features))
    return values / values.std(axis=0)


def draw_study(rng, design, real):
    """Labels, subjects, two tables and fresh rows without signal, and the markers' shift."""
    controls, cases, paired = DESIGNS[design]
    labels = np.repeat([0, 1], [controls, cases])
    size, features = len(labels), int(rng.choice([8, 30, 100]))
    subjects = np.arange(size) % controls if paired else np.arange(size)
    rows = population(rng, features, real)
    shift = rng.choice([0, 0.4, 0.7, 1.0, 1.5]) * (np.arange(features) < 4)
    # The two halves are the same features, measured on different rows.
    first, second, fresh = rows[:size], rows[size : 2 * size], rows[2 * size + 2 * controls :]
    if paired:
        own = rows[2 * size :]
        first, second = (
            (first + own[subjects]) / 2**0.5,
            (second + own[controls + subjects]) / 2**0.5,
        )
        fresh = (fresh + np.roll(fresh, 1, axis=0)) / 2**0.5
    return labels, subjects, first, second, fresh, shift


def case_of(number):
    """In an order that mixes the schemes, methods and designs."""
    return CASES[number * 37 % len(CASES)]


def check_table(number, seed, real):
    scheme, method, design = case_of(number)
    rng = np.random.default_rng([seed, number])
    labels, subjects, first, second, fresh, shift = draw_study(rng, design, real)
    signal = np.outer(labels, shift)
    setting = labels, subjects, method, scheme, number
    trial = Trial(np.vstack([first + signal, fresh, fresh + shift]), *setting)
    parts = trial.auc()
    interval = auc_estimate(trial.held_out, parts)
    truth = trial.fresh_auc(np.repeat([False, True], len(fresh)))
    p_value = auc_p_value(trial.held_out, parts, Trial(second + signal, *setting).auc())
    return {
        "source": "real" if real else "simulated",
        "design": design,
        "scheme": scheme,
        "method": method,
        "called different": p_value <= 0.05,
        "covered": interval.low <= truth <= interval.high,
        "permutation p <= 0.05": Trial(first, *setting).permutation_p() <= 0.05,
        "width": interval.high - interval.low,
    }


def check_power(number, seed):
    """Two sets of three features, shifted so that a fitted model reaches about 0.88 and 0.70."""
    rng, labels = np.random.default_rng([seed, number, 1]), np.arange(150) % 2
    fresh = np.arange(4000) % 2
    found = {}
    for name, ideal in [("stronger", 0.885), ("weaker", 0.713)]:
        shift = ndtri(ideal) * (2 / 3) ** 0.5
        values = rng.normal(size=(4150, 3)) + shift * np.append(labels, fresh)[:, None]
        trial = Trial(
            values, labels, np.arange(150), METHODS[number % len(METHODS)], "5x10", number
        )
        found[name] = trial.auc(), trial.fresh_auc(fresh == 1)
    p_value = auc_p_value(trial.held_out, found["stronger"][0], found["weaker"][0])
    return {"told apart": p_value <= 0.05, **{name: auc for name, (_, auc) in found.items()}}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--processes", type=int)
    options = parser.parse_args()
    numbers, seeds = range(options.tables), [options.seed] * options.tables
    has_real = "MARKERBENCH_REFERENCE_DATA" in os.environ
    real = [has_real and number // len(CASES) % 2 == 1 for number in numbers]
    with ProcessPoolExecutor(options.processes) as pool:
        power = pd.DataFrame(pool.map(check_power, numbers[: options.tables // 4], seeds))
        print(f"Power over {len(power)} tables", power.mean().round(3).to_string(), sep="\n")
        checks = pd.DataFrame(pool.map(check_table, numbers, seeds, real, chunksize=10))
    print(
        f"\nAll {len(checks)} tables", checks.mean(numeric_only=True).round(3).to_string(), sep="\n"
    )
    for column in ("source", "design", "scheme", "method"):
        print(f"\n{checks.groupby(column).mean(numeric_only=True).round(3).to_string()}")


if __name__ == "__main__":
    main()
