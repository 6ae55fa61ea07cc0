"""What the self-test analyses. The installers ship the kernels that these compile."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from markerbench.examples import EXAMPLES, Example
from markerbench.methods import METHODS
from markerbench.output.table import Column, Table
from markerbench.output.workbook import write_workbook
from markerbench.presets import PRESETS
from markerbench.settings import Settings

_BRIEF = {
    "method_options": {"rf": {"trees": 30}},
    "validation": {"schemes": ["3x1"], "inner_folds": 3, "permute_by": "folds"},
}
_THOROUGH = {
    "validation": {
        "schemes": ["3x2", "holdout:0.3x2"],
        "permutations": 5,
        "elimination": True,
        "sweeps": True,
    },
    "panel": {"enabled": True, "size": 3},
}
_CORRECTED = {
    "preprocessing": {"qc_correction": "drift", "normalisation": "pqn", "imputation": "knn"},
    "markers": {"test": "rank"},
}


@dataclass(frozen=True)
class Study:
    example: Example
    settings: Settings


def _study(example: str, preset: str = "default", *changes: dict[str, Any]) -> Study:
    settings = PRESETS[preset].apply(Settings(design=EXAMPLES[example].design))
    for change in (_BRIEF, *changes):
        settings = settings.overlaid(change)
    return Study(EXAMPLES[example], settings)


_ALL = {"methods": list(METHODS)}
_UNSHUFFLED = {"validation": {"permutations": 0, "elimination": False}}
THOROUGH = "urine-thorough"
STUDIES = {
    **{key: _study(key, "default", _ALL) for key in EXAMPLES},
    **{f"coffee-{key}": _study("coffee", key, _UNSHUFFLED) for key in PRESETS if key != "default"},
    # For its preprocessing. Baselines are good to eight digits, which can move where an SVM stops.
    "coffee-spectra": _study("coffee", "spectra", {"methods": ["pls"]}),
    "urine-corrected": _study("urine", "default", _CORRECTED),
    THOROUGH: _study("urine", "default", _ALL, _THOROUGH),
}

# Windows-1252 can write these names, and ASCII cannot.
TABLE_FEATURES = ("Citrate µM", "Äpfelsäure", "Lysine")
TABLE_VALUES = np.arange(1, 37).reshape(12, 3) ** 2 % 41 + 0.25


def write_tables(folder: Path) -> list[Path]:
    """One small simulated table, as a workbook and as a German Excel would save it as CSV."""
    samples = Column("Sample", [f"S{row}" for row in range(len(TABLE_VALUES))])
    groups = Column("Group", ["Control", "Case"] * (len(TABLE_VALUES) // 2))
    columns = (samples, groups, *map(Column, TABLE_FEATURES, TABLE_VALUES.T))
    workbook, text = folder / "simulated table.xlsx", folder / "simulated table.csv"
    write_workbook([Table("table", "Table", columns)], workbook)
    rows = zip(*([column.key, *map(str, column.values)] for column in columns), strict=True)
    text.write_text("\n".join(map(";".join, rows)).replace(".", ","), encoding="cp1252")
    return [workbook, text]
