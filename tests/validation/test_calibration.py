"""A small, seeded part of benchmarks/calibration.py and benchmarks/coverage.py.

Each bound is the target plus what chance allows in so few tables: a true rate at the target
passes about 19 times in 20.
"""

import pandas as pd

from benchmarks.calibration import CASES, case_of, check_power, check_table
from benchmarks.coverage import check_coverage


def test_intervals_and_tests_are_rarely_wrong():
    quick = [
        number
        for number in range(len(CASES))
        for scheme, method, design in [case_of(number)]
        if method in ("pls", "lda", "shrinkage-lda") and (scheme, design) != ("loo", "75 + 75")
    ]
    checks = pd.DataFrame([check_table(number, seed=0, real=False) for number in quick[:80]])
    assert checks["design"].nunique() == 5
    assert checks["called different"].sum() <= 8
    assert checks["permutation p <= 0.05"].sum() <= 8
    assert (~checks["covered"]).sum() <= 9


def test_the_forests_intervals_cover_its_results_on_new_samples():
    quick = [
        number for number in range(len(CASES)) if case_of(number)[0] in ("3x1", "holdout:0.33x1")
    ]
    checks = pd.DataFrame([check_coverage(number, 0, real=False, forest=True) for number in quick])
    misses = (~checks.select_dtypes(bool)).sum()
    assert (len(checks), len(misses)) == (50, 5)
    assert misses.max() <= 7


def test_clearly_different_methods_are_told_apart():
    runs = pd.DataFrame([check_power(number, seed=0) for number in range(0, 150, 5)])
    assert abs(runs["stronger"].mean() - 0.88) < 0.01
    assert abs(runs["weaker"].mean() - 0.70) < 0.015
    assert runs["told apart"].mean() >= 0.5
