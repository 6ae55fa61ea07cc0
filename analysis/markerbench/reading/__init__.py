"""Open a table as the user's software wrote it."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from markerbench.dataset import Dataset, Roles, Source

SUFFIXES = (".csv", ".tsv", ".txt", ".tabular", ".mztab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_NO_FEATURE = "^(idx|age.*|bmi|batch|row_order|sample.*|class.*|gender|gas|(smoking|alcohol)_.*)$"


def read_table(path: Path, metadata: Sequence[Path] = ()) -> Dataset:
    import pandas as pd

    labels = {}
    if path.suffix.startswith((".xls", ".ods")):
        sheets = pd.read_excel(path, sheet_name=None, engine="calamine")
        frame = sheets.get("Data", next(iter(sheets.values()))).drop(columns="Idx", errors="ignore")
        if "Peak" in sheets:
            labels = dict(zip(sheets["Peak"]["Name"], sheets["Peak"]["Label"], strict=True))
    else:
        frame = pd.read_csv(path, sep="\t" if b"\t" in path.read_bytes()[:999] else ",")
    if frame.shape[1] > 2 and frame.select_dtypes("number").empty:
        frame = frame.set_index(frame.columns[0]).T.reset_index()
        for column in frame.columns[2:]:
            frame[column] = pd.to_numeric(frame[column])
    numeric = frame.iloc[:, 1:].select_dtypes("number").columns
    features = list(labels) or list(numeric[~numeric.str.match(_NO_FEATURE, case=False)])
    notes = frame.drop(columns=features).fillna("").astype(str)
    annotations = {str(name): tuple(notes[name]) for name in notes}
    groups = [name for name, cells in annotations.items() if 1 < len(set(cells)) < 9]
    groups.sort(key=lambda name: name.lower() not in ("class", "group", "gas"))
    group = groups[0] if groups else None
    return Dataset(
        path.stem,
        frame[features].to_numpy(dtype=float),
        tuple(notes.iloc[:, 0]),
        tuple(labels.get(name, name) for name in features),
        dict(list(annotations.items())[1:]),
        sample_kinds=tuple(
            "qc" if each == "QC" else "study" for each in annotations.get(group or "", ())
        ),
        roles=Roles(group=group),
        source=Source(paths=(str(path),), sha256=hashlib.sha256(path.read_bytes()).hexdigest()),
    )
