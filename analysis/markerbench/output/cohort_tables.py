"""Who was studied, and what was left out on the way."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from markerbench.arrays import Mask
from markerbench.dataset import Dataset
from markerbench.design import Design
from markerbench.output.table import Column, Table
from markerbench.preprocessing.columns import annotation_numbers
from markerbench.results import Results

_MOST_LEVELS = 6
_MOST_BATCHES = 12
_MOST_COLUMNS = 10
_Line = tuple[str, list[str]]  # a label, and a cell for each group


def cohort_table(results: Results) -> Table:
    """A paper's Table 1. It counts samples, so a subject with several counts several times."""
    cohort, design, dataset = results.cohort, results.settings.design, results.dataset
    lines = [("Samples", [f"{size:,}" for size in np.bincount(cohort.labels)])]
    if design.subject:
        lines.append(("Subjects", [f"{size:,}" for size in cohort.membership.sum(axis=0)]))
    members = [cohort.labels == group for group in range(len(cohort.groups))]
    names = dict.fromkeys([*results.covariates, *dataset.sample_annotations])
    described = (
        (name, [dataset.annotation(name)[row] for row in cohort.rows])
        for name in names
        if name not in (design.group, design.subject, design.order)
        and not _counts_the_rows(dataset.annotation(name))
    )
    summaries = (list(_summary(*each, members, each[0] == design.batch)) for each in described)
    for summary in list(filter(None, summaries))[:_MOST_COLUMNS]:
        lines += summary
    labels = Column("characteristic", [label for label, _ in lines], "Characteristic")
    cells = {name: [each[i] for _, each in lines] for i, name in enumerate(cohort.groups)}
    return Table("cohort", "Cohort", (labels,)).annotated(cells)


def _counts_the_rows(cells: Sequence[str]) -> bool:
    return bool((np.diff(np.sort(annotation_numbers(cells))) == 1).all())


def _summary(
    name: str, cells: Sequence[str], members: list[Mask], is_batch: bool
) -> Iterator[_Line]:
    """Nothing for a column that is constant, or that holds names."""
    texts, numbers, levels = np.array(cells), annotation_numbers(cells), set(cells) - {""}
    missing = texts == ""

    def counts(label: str, among: Mask) -> _Line:
        shares = (f"{among[each].sum():,} ({among[each].mean():.0%})" for each in members)
        return f"{name}: {label}", list(shares)

    if 2 <= len(levels) <= (_MOST_BATCHES if is_batch else _MOST_LEVELS):
        in_order = sorted(levels, key=lambda level: (level.isdigit() and len(level), level))
        yield from (counts(level, texts == level) for level in in_order)
    elif not is_batch and len(set(numbers[~np.isnan(numbers)])) > _MOST_LEVELS:
        missing = np.isnan(numbers)
        quartiles = (
            "{:.4g} ({:.4g} to {:.4g})".format(*np.percentile(known, [50, 25, 75]))
            if len(known := numbers[each & ~missing])
            else ""
            for each in members
        )
        yield f"{name}: median (quartiles)", list(quartiles)
    else:
        return
    if missing.any():
        yield counts("unknown", missing)


def flow_table(results: Results) -> Table:
    """From the table as it was read to what was analysed. Each is counted at its first cause."""
    dataset, design, pipeline = results.dataset, results.settings.design, results.pipeline
    assert design.group is not None
    kinds = {"qc": "QC samples", "blank": "Blanks", "standard": "Standards"}
    included, analysed = design.included(dataset), set(results.cohort.rows.tolist())

    def cause(row: int, group: str) -> str:
        if not included[row]:
            return "Excluded by the analyst"
        if dataset.sample_kinds[row] in kinds:
            return kinds[dataset.sample_kinds[row]]
        if group not in results.cohort.groups:
            return "In other groups" if group else "Without a group"
        return "Without values"

    groups = enumerate(dataset.annotation(design.group))
    samples = Counter(cause(row, group) for row, group in groups if row not in analysed)
    window, candidates = len(pipeline.decisions.window), len(pipeline.decisions.candidates)
    features = {
        "Outside the cropped range": dataset.n_features - window,
        "Failed the QC filter, or the internal standard": window - candidates,
        "Rarely detected, constant or as high in blanks": candidates - len(pipeline.inputs),
        "Too little variance": len(pipeline.inputs) - len(pipeline.features),
    }
    rows = [
        (unit, step, count)
        for unit, whole, losses in [
            ("Samples", dataset.n_samples, samples),
            ("Features", dataset.n_features, features),
        ]
        for step, count in [
            ("In the table", whole),
            *((step, -lost) for step, lost in losses.items() if lost),
            ("Analysed", whole - sum(losses.values())),
        ]
    ]
    units, steps, counts = zip(*rows, strict=True)
    return Table(
        "flow",
        "Flow of samples and features",
        (
            Column("of", units, "Of"),
            Column("step", steps, "Step"),
            Column("count", np.array(counts), "Count", format=",d"),
        ),
    )


def exclusions_table(dataset: Dataset, design: Design) -> Table:
    """Row i is `design.exclusions[i]`."""
    rows = [each.row for each in design.exclusions]
    groups = dataset.annotation(design.group) if design.group else ("",) * dataset.n_samples
    reasons = [each.reason or "No reason given" for each in design.exclusions]
    columns = (
        Column("sample", [dataset.sample_names[row] for row in rows], "Sample"),
        Column("group", [groups[row] for row in rows], "Group"),
        Column("reason", reasons, "Reason"),
    )
    return Table("exclusions", "Excluded samples", columns)
