"""The `.mbench` file: data sets with their settings and runs."""

import re
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import Self

import numpy as np

from markerbench.arrays import Matrix
from markerbench.dataset import Dataset
from markerbench.notices import InputError
from markerbench.output.archive import FileKind, load_archive, save_archive
from markerbench.output.software import computed_by, software
from markerbench.output.soundness import design_fits, is_sound
from markerbench.results import Results
from markerbench.settings import Settings

_PROJECT = FileKind("project", version=1)
_SHARE = re.compile(r"\\|/[\\/]")  # how Windows names a file on the network
_ELSEWHERE = Dataset("", np.empty((0, 0)), (), ())  # in saved results, which name theirs by number


@dataclass(frozen=True, eq=False)
class Study:
    """A data set and its settings as they stand. Each run holds those that it ran with."""

    dataset: Dataset
    settings: Settings
    runs: tuple[Results, ...] = ()
    shown: int | None = None  # into `runs`


@dataclass(frozen=True, eq=False)
class Project:
    studies: tuple[Study, ...]
    current: int = 0

    @classmethod
    def of(cls, results: Results) -> Self:
        return cls((Study(results.dataset, results.settings, (results,), 0),))

    def on_show(self) -> tuple[Dataset, Settings]:
        """What gives the run on show again or, without one, what would be run."""
        study = self.studies[self.current]
        shown = study if study.shown is None else study.runs[study.shown]
        return shown.dataset, shown.settings


@dataclass(frozen=True, eq=False)
class _SavedStudy:
    dataset: int
    settings: Settings
    runs: tuple[tuple[int, Results], ...]
    shown: int | None


@dataclass(frozen=True, eq=False)
class _SavedProject:
    datasets: tuple[Dataset, ...]
    studies: tuple[_SavedStudy, ...]
    current: int
    software: str


def save_project(project: Project, path: Path) -> None:
    numbers: dict[Dataset, int] = {}

    def number(dataset: Dataset) -> int:
        return numbers.setdefault(dataset, len(numbers))

    studies = tuple(
        _SavedStudy(
            number(study.dataset),
            study.settings,
            tuple((number(run.dataset), replace(run, dataset=_ELSEWHERE)) for run in study.runs),
            study.shown,
        )
        for study in project.studies
    )
    # An edited data set has its own view of the same values, and the archive goes by identity.
    tables: dict[object, Matrix] = {}
    datasets = tuple(map(copy, numbers))
    for dataset in datasets:
        memory = dataset.values.ctypes.data, dataset.values.shape
        object.__setattr__(dataset, "values", tables.setdefault(memory, dataset.values))
    save_archive(_SavedProject(datasets, studies, project.current, software()), path, _PROJECT)


def load_project(path: Path) -> Project:
    saved = load_archive(_SavedProject, path, _PROJECT)
    datasets = dict(enumerate(map(_without_shares, saved.datasets)))
    try:
        studies = tuple(
            Study(
                datasets[study.dataset],
                study.settings,
                tuple(
                    computed_by(saved.software, replace(run, dataset=datasets[number]))
                    for number, run in study.runs
                ),
                study.shown,
            )
            for study in saved.studies
        )
        if saved.current in range(len(studies)) and all(map(_holds_together, studies)):
            return Project(studies, saved.current)
    except KeyError:
        pass
    raise InputError(
        f"{path.name} is damaged: its data and results do not fit together. Use another copy."
    )


def _holds_together(study: Study) -> bool:
    return (
        study.shown in (range(len(study.runs)) or [None])
        and design_fits(study.dataset, study.settings.design)
        and all(map(is_sound, study.runs))
    )


def _without_shares(dataset: Dataset) -> Dataset:
    """Its paths keep exports off the source files. They must not lead the app to a server."""
    paths = tuple(PureWindowsPath(p).name if _SHARE.match(p) else p for p in dataset.source.paths)
    return replace(dataset, source=replace(dataset.source, paths=paths))
