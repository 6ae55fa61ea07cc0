"""Markerbench beside scikit-learn and R, on the same splits and cores.

python -m benchmarks.peers [forest] [comparison] [chen] [threads] [large]

R needs ranger, pls, e1071, MASS and jsonlite; docs/performance.md shows how to get them.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from benchmarks import peer_sklearn
from benchmarks.workloads import CORES, print_heading, print_row, run_r, simulated, timed
from markerbench import Design, RandomForest, Settings, compare
from markerbench.presets import PRESETS
from markerbench.validation.evaluation import cross_validate
from markerbench.validation.metrics import auc_value
from markerbench.validation.runner import Runner
from markerbench.validation.splits import repeated_folds

DEFAULTS = Settings(design=Design(group="group"))
PEERS = {"scikit-learn": peer_sklearn.run, "R": run_r}
# Each shape, and how many of its 50 splits the peers are timed on.
SHAPES = {(132, 187): 50, (200, 5000): 6, (925, 1834): 2, (4782, 128): 2}


def forest():
    print_heading("Forest of 200 trees, one thread", "Ours", "ranger", "scikit-learn")
    for shape in [(132, 187), (200, 2000), (650, 1834), (3400, 128)]:
        values, labels = np.log(simulated(*shape).values), np.arange(shape[0]) % 2
        ours, sklearn = (
            timed(lambda m=model, x=values, y=labels: m.fit(x, y), time.process_time, 5)[0]
            for model in (RandomForest(priors="observed"), RandomForestClassifier(200))
        )
        ranger = run_r(values, labels, {"work": "forest", "runs": max(1, int(0.05 / ours))})
        ratios = (f"{seconds / ours:.1f}×" for seconds in (ranger, sklearn))
        print_row(f"{shape[0]:,} × {shape[1]:,}", f"{1000 * ours:.1f} ms", *ratios)


def held_out_rows(evaluation):
    return [
        rows.tolist()
        for rows in np.split(evaluation.held_out.rows, evaluation.held_out.bounds[1:-1])
    ]


def peer_job(results, tests, work, chen=False):
    methods = list(results.settings.methods)
    return {
        "methods": methods,
        "tests": tests,
        "work": work,
        "chen": chen,
        "log": True,
        "cores": CORES,
    }


def validate_alone(results, methods):
    """What a peer does for one method: no study checks, intervals or biomarker statistics."""
    plan = repeated_folds(results.main.scheme, results.cohort, DEFAULTS.seed)
    runner = Runner(results.prepare(), results.cohort, threads=CORES)
    contestants = DEFAULTS.changed(methods=methods).contestants()
    (trials,) = cross_validate(runner, plan, contestants, rank=True).values()
    return auc_value(results.main.held_out, np.vstack([trial.scores for trial in trials]))


def comparison():
    columns = [heading for peer in PEERS for heading in (peer, "AUC less ours")]
    print_heading("5 × 10 with rankings", "Method", "Ours", *columns)
    for shape, sampled in SHAPES.items():
        dataset = simulated(*shape)
        seconds, results = timed(lambda d=dataset: compare(d, DEFAULTS, threads=CORES))
        job = peer_job(results, held_out_rows(results.main)[:sampled], "rank")
        runs = [run(dataset.values, results.cohort.labels, job) for run in PEERS.values()]
        for methods in [DEFAULTS.methods, *((key,) for key in DEFAULTS.methods)]:
            if len(methods) == 1:
                seconds = timed(partial(validate_alone, results, methods))[0]
            ours = np.mean([results.main.performances[k].auc.by_split[:sampled] for k in methods])
            cells = []
            for wall, times, areas in runs:
                own = sum(each[key] for each in times for key in ("preprocessing", *methods))
                share = own / sum(sum(each.values()) for each in times)
                gap = np.mean([each[key] for each in areas for key in methods]) - ours
                cells += [f"{wall * share * 50 / sampled / seconds:.1f}×", f"{gap:+.3f}"]
            name = methods[0] if len(methods) == 1 else "all five"
            print_row(f"{shape[0]:,} × {shape[1]:,}", name, f"{seconds:.2f} s", *cells)


def chen():
    dataset, settings = simulated(132, 187), PRESETS["chen2013"].apply(DEFAULTS)
    seconds, results = timed(lambda: compare(dataset, settings, threads=CORES))
    first, *others = map(held_out_rows, results.evaluations)
    labellings = 1 + settings.validation.permutations
    # The work, the splits that a peer is timed on, and how many the protocol has.
    stages = [
        ("rank", first[:10], len(first)),
        ("score", [rows for scheme in others for rows in scheme][::10], sum(map(len, others))),
        ("score", [[row] for row in range(0, 132, 5)][:26], labellings * 133),
        ("eliminate", first[:2], 5),
    ]
    print_heading("chen2013, 132 × 187", "Ours", *PEERS)
    totals = [
        sum(
            run(dataset.values, results.cohort.labels, peer_job(results, tests, work, chen=True))[0]
            * count
            / len(tests)
            for work, tests, count in stages
        )
        for run in PEERS.values()
    ]
    print_row("Whole protocol", f"{seconds:.1f} s", *(f"{each / seconds:.1f}×" for each in totals))


def threads():
    print_heading("Default comparison", "1 thread", "2 threads", "Gain")
    for shape in SHAPES:
        dataset = simulated(*shape)
        one, two = (
            timed(lambda d=dataset, n=n: compare(d, DEFAULTS, threads=n))[0] for n in (1, 2)
        )
        print_row(
            f"{shape[0]:,} × {shape[1]:,}", f"{one:.2f} s", f"{two:.2f} s", f"{one / two:.2f}×"
        )


def run_large(shape):
    dataset = simulated(*shape)
    seconds, _ = timed(lambda: compare(dataset, DEFAULTS, threads=CORES))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak * (1 if sys.platform == "darwin" else 1024)


def large():
    print_heading("Default comparison", "Time", "Peak memory")
    for shape in [(500, 20_000), (10_000, 250)]:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh_process:
            seconds, peak = fresh_process.submit(run_large, shape).result()
        print_row(f"{shape[0]:,} × {shape[1]:,}", f"{seconds:.0f} s", f"{peak / 1e9:.2f} GB")


def main(names=()):
    compare(simulated(40, 30), DEFAULTS)  # loads the kernels
    for part in (large, forest, comparison, chen, threads):
        if part.__name__ in names or not names:
            part()


if __name__ == "__main__":
    main(sys.argv[1:])
