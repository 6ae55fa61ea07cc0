import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("system", "machine"),
    [("win32", "AMD64"), ("linux", "x86_64"), ("darwin", "arm64"), ("darwin", "x86_64")],
)
def test_every_dependency_has_one_pin_that_suits_it(system, machine):
    lines = (ROOT / "packaging/requirements.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if line and not line.startswith("#")]
    where = {"sys_platform": system, "platform_machine": machine}
    pins = [pin for pin in pins if not pin.marker or pin.marker.evaluate(where)]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for needed in map(Requirement, project["dependencies"]):
        [pin] = [p for p in pins if canonicalize_name(p.name) == canonicalize_name(needed.name)]
        [exact] = pin.specifier
        assert exact.operator == "==" and exact.version in needed.specifier


@pytest.mark.parametrize(
    ("found", "differs"),
    [
        ({"auc": [0.9 + 1e-12, None]}, []),
        ({"auc": [0.9001, None]}, ["auc"]),
        ({"auc": [0.9, 0.0]}, ["auc"]),
        ({"auc": [0.9]}, ["auc"]),
        ({}, ["auc"]),
        ({"auc": [0.9, None], "error": [0.1]}, ["error"]),
    ],
)
def test_two_runs_may_differ_by_rounding_only(script, found, differs):
    assert script("checks").differences(found, {"auc": [0.9, None]}) == differs
