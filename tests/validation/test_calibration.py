"""A small, seeded part of benchmarks/calibration.py.

Each bound is the target plus what chance allows in so few tables: a true rate at the target
passes about 19 times in 20.
"""

import pandas as pd

from benchmarks.calibration import CASES, check_power, check_table


def test_intervals_and_tests_are_rarely_wrong():
    quick = [
        number
        for number in range(len(CASES))
        for scheme, method, design in [CASES[number * 37 % len(CASES)]]
        if method in ("pls", "lda", "shrinkage-lda") and (scheme, design) != ("loo", "75 + 75")
    ]
    checks = pd.DataFrame([check_table(number, seed=0, real=False) for number in quick[:80]])
    assert checks["design"].nunique() == 5
    assert checks["called different"].sum() <= 8
    assert checks["permutation p <= 0.05"].sum() <= 8
    assert (~checks["covered"]).sum() <= 9


def test_clearly_different_methods_are_told_apart():
    runs = pd.DataFrame([check_power(number, seed=0) for number in range(0, 150, 5)])
    assert abs(runs["stronger"].mean() - 0.88) < 0.01
    assert abs(runs["weaker"].mean() - 0.70) < 0.015
    assert runs["told apart"].mean() >= 0.5
