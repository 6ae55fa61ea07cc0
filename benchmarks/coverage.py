"""How often each 95% interval covers what the model of all samples achieves on a fresh sample.

The tables are like those of benchmarks/calibration.py, and a third of them go to the forest.

    python -m benchmarks.coverage [--tables 1200] [--seed 1]
"""

import argparse
import os

import numpy as np
import pandas as pd

from benchmarks.calibration import CASES, Trial, case_of, draw_study
from markerbench.roc import aucs
from markerbench.validation.evaluation import cross_validate, evaluate


def check_coverage(number, seed, real, forest):
    scheme, method, design = case_of(number)
    method = "rf" if forest else method
    rng = np.random.default_rng([seed, number, 2])
    labels, subjects, table, _, fresh, shift = draw_study(rng, design, real)
    values = np.vstack([table + np.outer(labels, shift), fresh, fresh + shift])
    trial = Trial(values, labels, subjects, method, scheme, number)
    trials = cross_validate(trial.runner, trial.plan, trial.contestants)
    found = evaluate(trial.runner, trial.plan, trials).performances[method].metrics
    scores, is_case = trial.fresh_scores(), np.repeat([False, True], len(fresh))
    right = scores.argmax(axis=1) == is_case
    recalls = right[~is_case].mean(), right[is_case].mean()
    truths = {
        "auc": aucs(scores.T[1:], is_case)[0],
        "sensitivity": recalls[1],
        "specificity": recalls[0],
        "balanced_accuracy": np.mean(recalls),
        "accuracy": np.average(recalls, weights=np.bincount(labels)),
    }
    return {
        "source": "real" if real else "simulated",
        "design": design,
        "scheme": scheme,
        "method": method,
        **{key: found[key].low <= truth <= found[key].high for key, truth in truths.items()},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=1200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    has_real = "MARKERBENCH_REFERENCE_DATA" in os.environ
    checks = pd.DataFrame(
        check_coverage(number, options.seed, has_real and lap % 2 == 1, lap % 3 == 2)
        for number in range(options.tables)
        for lap in [number // len(CASES)]
    )
    print(checks.mean(numeric_only=True).round(3).to_string())
    for column in ("source", "design", "scheme", "method"):
        print(f"\n{checks.groupby(column).mean(numeric_only=True).round(3).to_string()}")


if __name__ == "__main__":
    main()
