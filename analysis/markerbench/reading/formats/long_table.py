"""Tables with one row for each sample and compound, such as Skyline's usual reports."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from markerbench.arrays import Indices, Vector
from markerbench.notices import InputError, Notice, listed
from markerbench.reading.files import TableFile
from markerbench.reading.formats.common import features_in_rows, find, find_all, find_header, noting
from markerbench.reading.grid import Cells, Grid, joined, require_within_limits
from markerbench.reading.layout import Reading
from markerbench.reading.numbers import NUMBER, STORED_NUMBER, DecimalMark, read_cells
from markerbench.reading.unaligned import ALIGN_THEM

_NAME = "([ _.]?(name|id))?"
_SAMPLE = (f"replicate{_NAME}", f"sample{_NAME}", f"file{_NAME}")
_SUBJECT = f"(subject|patient|animal|mouse){_NAME}|id"
_MASS = "m/?z"
_COMPOUND = (
    f"molecule{_NAME}",
    "peptide( modified)?( sequence)?",
    f"(compound|metabolite|analyte|component|feature|lipid|variable|parameter){_NAME}",
    "name",
    r"(wave ?(number|length)|raman ?shift|ppm)( ?[(\[].*)?",
    _MASS,
)
_VALUE = (
    "(peak[ _.]?)?area",
    "total[ _.]?area",
    "normalized[ _.]?area",
    r"(calculated )?(concentration|conc\.?|intensity|abundance|amount|value|height|level"
    r"|result|measurement|response|absorbance)( ?[(\[].*)?",
)
_TRANSITION = "(product|precursor)[ _.]?(mz|m/z|adduct|charge)|fragment[ _.]?ion|transition.*"


@dataclass(frozen=True, eq=False)
class _Column:
    """As codes, since a million rows hold few distinct names."""

    codes: Indices
    texts: list[str]

    @classmethod
    def of(cls, codes: Indices, texts: list[str]) -> Self:
        """With each text that is in use once, in the order of the rows."""
        firsts = np.full(len(texts), len(codes))
        np.minimum.at(firsts, codes, np.arange(len(codes)))
        used = np.argsort(firsts)[: (firsts < len(codes)).sum()]
        places: dict[str, int] = {}
        recoded = np.zeros(len(texts), dtype=np.int64)
        recoded[used] = [places.setdefault(texts[code], len(places)) for code in used.tolist()]
        return cls(recoded[codes], list(places))

    def at(self, rows: Indices) -> Self:
        return self.of(self.codes[rows], self.texts)

    @property
    def filled(self) -> Indices:
        return np.flatnonzero(np.array(self.texts, dtype=object).astype(bool)[self.codes])

    def for_each(self, keys: Self) -> list[str] | None:
        """The text that goes with each key, or None if some key has several."""
        own = np.empty(len(keys.texts), dtype=np.int64)
        own[keys.codes] = self.codes
        return [self.texts[code] for code in own] if (own[keys.codes] == self.codes).all() else None


def recognise(file: TableFile, sheet: str) -> Reading | None:
    cells = file.cells(sheet)
    found = find_header(cells, *map("|".join, (_COMPOUND, (*_SAMPLE, _SUBJECT), _VALUE)))
    if found is None:
        return None
    top, header = found
    compound, value = (find(header, *patterns) or 0 for patterns in (_COMPOUND, _VALUE))
    headed = [column for column, heading in enumerate(header) if heading and column != value]
    (codes, written), *coded = cells.grid.coded_columns([value, *headed], top + 1)
    columns = {
        column: _Column.of(line, list(map(cells.tidied, texts)))
        for column, (line, texts) in zip(headed, coded, strict=True)
    }
    # “Replicate” names the sample in Skyline, but only counts repeats beside a “Sample” column.
    candidates = find_all(header, "|".join(_SAMPLE)) or find_all(header, _SUBJECT)
    sample = max(candidates, key=lambda column: len(columns[column].texts))
    columns = _carried_down(columns, sample, compound)
    rows = np.intersect1d(columns[sample].filled, columns[compound].filled, assume_unique=True)
    if len(rows) < len(codes):
        columns = {column: line.at(rows) for column, line in columns.items()}
    samples, compounds = columns.pop(sample), columns.pop(compound)
    by_mass = find([header[compound]], _MASS) is not None
    if by_mass and 4 * len(samples.texts) < len(rows) < 1.5 * len(compounds.texts):
        raise InputError(
            f"The sheet lists each sample's own peaks, and their “{header[compound]}” values do "
            f"not match between samples. {ALIGN_THEM}"
        )
    if len(rows) in (len(samples.texts), len(compounds.texts)):
        return None
    require_within_limits(len(compounds.texts), len(samples.texts))
    if (label := find(header, "isotope[ _.]?label[ _.]?type")) is not None:
        compounds = _qualified(compounds, columns[label], unsaid="light")
    if (precursor := find(header, "precursor[ _.]?m/?z")) is not None:
        compounds = _by_precursor(compounds, columns[precursor], samples)
    if compounds.texts[1:] and compounds.for_each(samples):  # such as a patient's own name
        return None
    shape = len(compounds.texts), len(samples.texts)
    require_within_limits(*shape)

    places = np.ravel_multi_index((compounds.codes, samples.codes), shape)
    entries = np.array(written, dtype=object)[codes[rows]]
    values = np.full(shape, "", dtype=object)
    values.flat[places] = entries
    repeats = np.flatnonzero(np.bincount(places)[places] > 1)
    notices: tuple[Notice, ...] = ()
    if len(repeats):
        kinds, numbers = read_cells(joined(entries[repeats].tolist()), cells.decimal or ".")
        measured, numbers = repeats[kinds == NUMBER], numbers[kinds == NUMBER]
        shared, owners = np.unique(places[measured], return_inverse=True)
        if find(header, _TRANSITION) is not None and "total" not in header[value].lower():
            sums = np.bincount(owners, numbers).tolist()
            values.flat[shared] = np.array([STORED_NUMBER + repr(x) for x in sums], dtype=object)
            message = f"Transitions were summed for {listed(compounds.at(repeats).texts)}."
            notices = (Notice("summed-transitions", "info", message),)
        else:
            _require_agreement(numbers, owners, top + 1 + rows[measured])
            values.flat[places[measured]] = entries[measured]

    facts = {header[column]: line for column, line in columns.items()}
    table = _as_wide(header[compound], compounds, samples, values.tolist(), facts, cells.decimal)
    return noting(replace(table, notices=notices), f"“{header[value]}” column")


def _carried_down(columns: dict[int, _Column], sample: int, compound: int) -> dict[int, _Column]:
    """A sample or compound may be named on only the first of its rows, and its facts with it."""
    starts, entries = sorted((columns[sample].filled, columns[compound].filled), key=len)
    if not 0 < 2 * len(starts) <= len(entries):
        return columns
    sources = np.zeros(len(columns[sample].codes), dtype=np.int64)
    sources[starts] = starts
    sources = np.maximum.accumulate(sources)
    return {
        column: line.at(sources) if np.isin(line.filled, starts).all() else line
        for column, line in columns.items()
    }


def _by_precursor(compounds: _Column, masses: _Column, samples: _Column) -> _Column:
    """A labelled standard may differ from its analyte in nothing else, and must not be added."""
    places = compounds.codes * len(samples.texts) + samples.codes
    kept = np.empty(len(compounds.texts) * len(samples.texts), dtype=np.int64)
    kept[places] = masses.codes
    has_several = np.isin(compounds.codes, compounds.codes[kept[places] != masses.codes])
    labels = ["", *(f"m/z {mass}" for mass in masses.texts)]
    return _qualified(compounds, _Column(np.where(has_several, masses.codes + 1, 0), labels))


def _qualified(compounds: _Column, labels: _Column, unsaid: str = "") -> _Column:
    endings = ["" if label in (unsaid, "") else f" ({label})" for label in labels.texts]
    pairs, codes = np.unique(compounds.codes * len(endings) + labels.codes, return_inverse=True)
    parts = (divmod(pair, len(endings)) for pair in pairs.tolist())
    return _Column.of(codes, [compounds.texts[name] + endings[label] for name, label in parts])


def _require_agreement(numbers: Vector, owners: Indices, rows: Indices) -> None:
    kept = np.empty(len(numbers))
    kept[owners] = numbers
    if len(clashes := owners[kept[owners] != numbers]):
        raise InputError(
            f"Rows {listed(str(row + 1) for row in rows[owners == clashes[0]])} give different "
            "values for the same sample and compound. Give each injection its own name, or keep "
            "one of the rows."
        )


def _as_wide(
    corner: str,
    compounds: _Column,
    samples: _Column,
    values: list[list[str]],
    facts: dict[str, _Column],
    decimal: DecimalMark | None,
) -> Reading:
    """A compound in each row, with the facts that are fixed for a compound or for a sample."""
    about_compounds = {h: texts for h, line in facts.items() if (texts := line.for_each(compounds))}
    about_samples = {
        heading: texts
        for heading, line in facts.items()
        if heading not in about_compounds and (texts := line.for_each(samples))
    }
    gap = [""] * len(about_compounds)
    names = zip(compounds.texts, *about_compounds.values(), strict=True)
    table = [
        [corner, *about_compounds, *samples.texts],
        *([heading, *gap, *texts] for heading, texts in about_samples.items()),
        *([*name, *row] for name, row in zip(names, values, strict=True)),
    ]
    grid = Grid(map(joined, table))
    return features_in_rows(
        Cells(grid, decimal),
        "Long table",
        0,
        range(1 + len(gap), grid.width),
        name=0,
        rows=range(1 + len(about_samples), grid.height),
        about_samples=dict.fromkeys(range(1, 1 + len(about_samples)), "annotation"),
    )
