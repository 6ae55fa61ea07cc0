"""A first reading of a file, for the user to accept or change."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from markerbench.notices import InputError, Notice, listed
from markerbench.reading.assembly import sample_columns
from markerbench.reading.covariates import with_annotations
from markerbench.reading.files import TableFile
from markerbench.reading.formats import DATA_SHEETS, RECOGNISERS
from markerbench.reading.formats.common import find_all
from markerbench.reading.guess import plain_table, with_design
from markerbench.reading.layout import Axis, Reading, Sheet
from markerbench.reading.numbers import NUMBER, DecimalMark
from markerbench.reading.sheets import as_sheet, match_names, read_sheet

_SAMPLE_SHEET = r".*(meta ?data|sample.?(info|sheet|list)|pheno|design|clinical).*|samples|groups"


def propose(
    file: TableFile,
    metadata: Sequence[Path] = (),
    *,
    sheet: str | None = None,
    samples_in: Axis | None = None,
    decimal: DecimalMark | None = None,
    annotations: Collection[str] = (),
) -> Reading:
    """Guess whatever is not given. With `samples_in`, the sheet is read as a plain table."""
    file = replace(file, companions=tuple(metadata), decimal=decimal)
    chosen = _data_sheet(file) if sheet is None else sheet
    if file.cells(chosen).grid.is_empty:
        name = file.path.name if file.path else file.name
        raise InputError(f"“{name}” is empty. Choose the file or sheet that holds the table.")
    attempts = (recognise(file, chosen) for recognise in RECOGNISERS if samples_in is None)
    recognised = next(filter(None, attempts), None)
    if recognised:
        reading = with_design(recognised)
    else:
        reading = plain_table(file.cells(chosen), file.name, samples_in)
    used = {*reading.source.paths, *(each.path for each in reading.sheets)}
    sheets = [read_sheet(path) for path in metadata if str(path) not in used]
    if not recognised:
        sheets += _own_sample_sheets(file, chosen)
        reading = _turned_to_fit(file, chosen, reading, sheets)
    if annotations:
        reading = with_design(with_annotations(reading, annotations))
        reading = _turned_to_hold(file, chosen, reading, sheets, annotations)
    notices = reading.notices
    if sheet is None and not recognised and len(file.sheets) > 1:
        others = listed(f"“{name}”" for name in file.sheets if name != chosen)
        message = f"The values are from the sheet “{chosen}”. The workbook also has {others}."
        notices = (Notice("sheet", "info", message), *notices)
    paths = (str(file.path), *reading.source.paths) if file.path else reading.source.paths
    return replace(
        reading,
        source=replace(reading.source, paths=paths, sha256=file.sha256),
        sheets=(*reading.sheets, *sheets),
        notices=notices,
        name=file.name,
        sheet=chosen,
    )


def _data_sheet(file: TableFile) -> str:
    """A sheet with a well-known name, or else the first with a fair share of the numbers."""
    if not file.sheets:
        raise InputError(f"{file.name} has no worksheet. Choose the file that holds the table.")
    if len(file.sheets) == 1:
        return file.sheets[0]
    for known in DATA_SHEETS:
        for name in file.sheets:
            if name.strip().lower() == known:
                return name
    counts = {name: int((file.cells(name).kinds == NUMBER).sum()) for name in file.sheets}
    return next(name for name, count in counts.items() if 2 * count >= max(counts.values()))


def _own_sample_sheets(file: TableFile, chosen: str) -> list[Sheet]:
    names = (file.sheets[index] for index in find_all(file.sheets, _SAMPLE_SHEET))
    return [
        as_sheet(f"the sheet “{name}”", file.cells(name))
        for name in names
        if name != chosen and not file.grid(name).is_empty
    ]


def _turned_to_fit(file: TableFile, sheet: str, reading: Reading, sheets: list[Sheet]) -> Reading:
    """Where the table leaves its orientation open, the first sample sheet settles it."""
    if not sheets or not _is_in_doubt(reading):
        return reading
    options = _both_ways(file, sheet, reading)
    matched = [match_names(sample_columns(each)[0], sheets[0]).n_matched for each in options]
    return options[matched.index(max(matched))] if max(matched) else reading


def _turned_to_hold(
    file: TableFile, sheet: str, reading: Reading, sheets: list[Sheet], names: Collection[str]
) -> Reading:
    """Failing that, the annotations that the user named do: they exist only one way round."""
    wanted = set(names).difference(*(each.columns for each in sheets))
    if not wanted or not _is_in_doubt(reading):
        return reading
    options = [with_annotations(each, names) for each in _both_ways(file, sheet, reading)]
    held = [len(wanted.intersection(dict(sample_columns(each)[1].values()))) for each in options]
    return reading if held[0] == held[1] else with_design(options[held.index(max(held))])


def _both_ways(file: TableFile, sheet: str, reading: Reading) -> list[Reading]:
    axes = (reading.layout.samples_in, reading.layout.features_in)
    return [plain_table(file.cells(sheet), file.name, axis) for axis in axes]


def _is_in_doubt(reading: Reading) -> bool:
    return any(notice.code == "orientation-guessed" for notice in reading.notices)
