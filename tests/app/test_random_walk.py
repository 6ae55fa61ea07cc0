import subprocess
import sys
from pathlib import Path


def test_a_short_random_walk_meets_no_fault():
    """In a process of its own, because a fault may be a crash."""
    walk = subprocess.run(
        [sys.executable, "-m", "benchmarks.random_walk", "--actions", "200"],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert walk.returncode == 0, walk.stdout + walk.stderr
    assert "No fault in 200 actions" in walk.stdout
