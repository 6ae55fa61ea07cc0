"""Our defaults beside an equivalent scikit-learn pipeline, on the same folds of five real studies.

MARKERBENCH_REFERENCE_DATA=folder python -m benchmarks.accuracy
"""

import os
from pathlib import Path

import numpy as np

from benchmarks import peer_sklearn
from benchmarks.peers import held_out_rows, peer_job
from benchmarks.workloads import print_heading, print_row
from markerbench import Design, Settings, compare, read_table

STUDIES = ("MTBLS90", "MTBLS161", "MTBLS404", "ST000496", "ST001047")


def main():
    methods, gaps = Settings().methods, []
    print_heading("AUC: ours / scikit-learn", *methods)
    for study in STUDIES:
        dataset = read_table(
            Path(os.environ["MARKERBENCH_REFERENCE_DATA"], "studies", f"{study}.xlsx")
        )
        design = Design(group="Class", groups=("HE", "GC") if study == "ST001047" else ())
        results = compare(dataset, Settings(design=design, validation={"schemes": ["5x4"]}))
        job = peer_job(results, held_out_rows(results.main), "score")
        job["log"] = results.preprocessing.transform == "log"
        values = dataset.values[np.ix_(results.cohort.rows, results.features)]
        _, _, areas = peer_sklearn.run(values, results.cohort.labels, job)
        ours = np.array([results.main.performances[key].auc.value for key in methods])
        theirs = np.array([np.mean([each[key] for each in areas]) for key in methods])
        gaps.append(ours - theirs)
        print_row(study, *(f"{a:.3f} / {b:.3f}" for a, b in zip(ours, theirs, strict=True)))
    print_row("Mean difference", *(f"{gap:+.3f}" for gap in np.mean(gaps, axis=0)))


if __name__ == "__main__":
    main()
