"""Opening a simulated CSV table, against pandas.read_csv.

python -m benchmarks.reading [SAMPLES [FEATURES]]
"""

import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from markerbench.reading import read_table


def write_table(path: Path, n_samples: int, n_features: int, missing: float, digits: int) -> None:
    generator = np.random.default_rng(0)
    sizes = generator.normal(9, 2, n_features)
    with path.open("w") as file:
        print("Sample", "Group", *(f"M{j}" for j in range(n_features)), sep=",", file=file)
        for row in range(n_samples):
            values = generator.lognormal(sizes, 0.5)
            values[generator.random(n_features) < missing] = np.nan
            cells = (",".join([f"%.{digits}g"] * n_features) % tuple(values)).replace("nan", "")
            print(f"S{row}", ("control", "case")[row % 2], cells, sep=",", file=file)


def seconds(read: Callable[[Path], object], path: Path) -> float:
    start = time.process_time()
    read(path)
    return time.process_time() - start


def longest_stall(path: Path) -> float:
    """The most processor time that a reading thread uses between two turns of this thread."""
    worker = threading.Thread(target=read_table, args=(path,))
    longest, last = 0.0, time.process_time()
    worker.start()
    while worker.is_alive():
        worker.join(0.002)
        now = time.process_time()
        longest, last = max(longest, now - last), now
    return longest


def main(n_samples: int = 500, n_features: int = 20_000) -> None:
    print(f"{n_samples:,} samples x {n_features:,} features; processor time")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "simulated.csv"
        for missing, digits in ((0.0, 7), (0.2, 7), (0.0, 17)):
            write_table(path, n_samples, n_features, missing, digits)
            ours, theirs = seconds(read_table, path), seconds(pd.read_csv, path)
            print(
                f"{digits} digits, {missing:.0%} missing: {ours:.2f} s, pandas {theirs:.2f} s, "
                f"ratio {ours / theirs:.2f}, longest stall {1000 * longest_stall(path):.0f} ms"
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
