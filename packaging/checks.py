"""What every installed copy must do, whatever its system."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

Numbers = Mapping[str, Sequence[float | None]]
# Maths libraries round their last digits differently.
_RELATIVE, _ABSOLUTE = 1e-6, 1e-9
# With more features than samples, the later components of LDA-PLS and ex-LDA-PLS magnify
# rounding until a few samples are called differently, even on one computer.
_SWEEPS, _SWEEPS_ABSOLUTE = "urine-thorough/sweeps/", 0.05


def check(holds: object, claim: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {claim}")
    print(f"Verified: {claim}", flush=True)


def differences(found: Numbers, expected: Numbers) -> list[str]:
    """The columns that are missing on either side, or whose numbers differ."""

    def alike(key: str, one: float | None, other: float | None) -> bool:
        if one is None or other is None:
            return one is other
        margin = _SWEEPS_ABSOLUTE if key.startswith(_SWEEPS) else _ABSOLUTE
        return math.isclose(one, other, rel_tol=_RELATIVE, abs_tol=margin)

    return sorted(
        key
        for key in {*found, *expected}
        if key not in found
        or key not in expected
        or len(found[key]) != len(expected[key])
        or not all(map(partial(alike, key), found[key], expected[key]))
    )


def self_test_record(folder: Path) -> dict:
    return json.loads((folder / "self-test.json").read_bytes())


def check_program(start: Callable[..., str], folder: Path, expected: Numbers) -> None:
    """`start` runs the installed program with the given arguments, and returns what it printed."""
    start("--self-test", folder / "self-test")
    record = self_test_record(folder / "self-test")
    check(record["passed"], "the installed program passes its self-test")
    compiled = record["kernels_compiled"]
    check(not compiled, f"it has no kernel to compile {compiled or ''}")
    differing, count = differences(record["numbers"], expected), sum(map(len, expected.values()))
    check(not differing, f"its {count:,} numbers agree with those from source {differing or ''}")


def check_command(start: Callable[..., str], out: Path) -> None:
    printed = start("compare", "--example", "--depth", "quick", "--report", "--out", out)
    written = (out / "performance.csv").exists() and (out / "report.pdf").exists()
    check(written and "The results are in" in printed, "the compare command works and prints")
