"""Which columns of a plain table name or describe the samples, and which are features."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from markerbench.arrays import Indices, Mask, Vector
from markerbench.reading import headings
from markerbench.reading.assembly import sample_columns
from markerbench.reading.grid import Cells
from markerbench.reading.headings import words
from markerbench.reading.layout import Reading, Role
from markerbench.reading.numbers import BELOW_LIMIT, NUMBER, TEXT
from markerbench.reading.precision import written_otherwise
from markerbench.reading.roles import same_split
from markerbench.reading.spectra import position

EDGE = 15  # how far into a table its annotation columns are looked for, unless a heading tells
_MOST_CODES = 12  # distinct whole numbers in a column that is taken for labels


def guess_columns(
    cells: Cells, samples: Indices, columns: Indices, titles: list[str]
) -> dict[int, Role]:
    kinds = cells.kinds[np.ix_(samples, columns)]
    n_numbers, n_words = (kinds == NUMBER).sum(axis=0), (kinds == TEXT).sum(axis=0)
    meanings = [words(titles[column]) for column in columns]
    is_text = n_words > np.maximum(n_numbers, (kinds == BELOW_LIMIT).any(axis=0))
    is_headed = np.array(headings.describing_samples(meanings))
    is_fact = is_text | is_headed
    is_fact |= np.array([bool(headings.SUMMARY.fullmatch(meaning)) for meaning in meanings])

    def values(index: int) -> Vector:
        return cells.numbers[:, int(columns[index])][samples]

    name = _name_column(cells, samples, columns, meanings, is_text)
    if name is not None:
        is_fact[name] = True
    candidates = np.flatnonzero(~is_fact)
    spread = candidates[:: len(candidates) // 50 + 1]
    # Among counts, only a column of two codes stands out, and among yes-or-no features none does.
    most_codes = 0
    if 2 * sum(_is_small_and_whole(values(index)) for index in spread) <= len(spread):
        most_codes = _MOST_CODES
    elif 2 * sum(is_codes(values(index), most=3) for index in spread) <= len(spread):
        most_codes = 2
    positions = np.isfinite([position(titles[column]) for column in columns[candidates]])
    in_series = np.array(headings.in_series(meanings, fewest=3))
    is_spectrum = len(candidates) > 20 and positions.mean() > 0.8
    is_typed = np.zeros(len(columns), dtype=bool)
    is_typed[candidates] = written_otherwise(
        cells.numbers[np.ix_(samples[:50], columns[candidates])]
    )
    for edge in (candidates[:EDGE], candidates[::-1][:EDGE]):
        for index in edge:
            off_axis = is_spectrum and np.isnan(position(titles[columns[index]]))
            is_label = is_codes(values(index), most_codes) or is_index(values(index))
            if not (off_axis or ((is_label or is_typed[index]) and not in_series[index])):
                break
            is_fact[index] = True
    has_labels = is_headed & is_text
    has_labels |= is_fact & [bool(headings.GROUP.search(meaning)) for meaning in meanings]
    beyond = _ahead_of(has_labels, is_fact) | _ahead_of(has_labels[::-1], is_fact[::-1])[::-1]
    is_fact |= beyond & ~in_series
    roles: dict[int, Role] = {
        column: "annotation" if fact else "feature"
        for column, fact in zip(columns.tolist(), is_fact, strict=True)
    }
    if name is not None:
        roles[int(columns[name])] = "sample_name"
    return roles


def _name_column(
    cells: Cells, samples: Indices, columns: Indices, meanings: list[str], is_text: Mask
) -> int | None:
    """The column that tells most samples apart, of those that could hold names."""
    merits = {}
    at_the_end = range(max(len(columns) - EDGE, EDGE), len(columns))
    named = [index for index in at_the_end if headings.SAMPLE_NAME.search(meanings[index])]
    places = [*range(len(columns))[:EDGE], *named]
    for index, line in zip(places, cells.columns(columns[places]).values(), strict=True):
        meaning = meanings[index]
        distinct = len({line[row] for row in samples} - {""}) / len(samples)
        says_so = bool(headings.SAMPLE_NAME.search(meaning))
        numbers = cells.numbers[samples, columns[index]]
        may_be_ids = (
            index == 0
            and (
                headings.SUBJECT.search(meaning)
                or headings.describes_features(meaning)
                or headings.SPECTRAL_AXIS.search(meaning)
                or meaning in ("", "code", "no", "nr", "number")
            )
            and not (numbers % 1 > 0).any()
        )
        if headings.GROUP.search(meaning) and distinct < 1:
            continue
        if (says_so and (index == 0 or distinct > 0.3)) or (
            (is_text[index] or may_be_ids) and distinct > (0.5 if index == 0 else 0.9)
        ):
            merits[index] = distinct + says_so / 2 + is_text[index] / 4 + (index == 0) / 3
    return max(merits, key=merits.__getitem__, default=None)


def is_index(values: Vector) -> bool:
    """1, 2, 3 and so on, in any order."""
    ordered = np.sort(values)
    return len(values) > 3 and ordered[0] in (0, 1) and bool((np.diff(ordered) == 1).all())


def is_codes(values: Vector, most: int = _MOST_CODES) -> bool:
    """Small whole numbers that stand for labels. A few stray values among zeros do not."""
    levels, sizes = np.unique(values[~np.isnan(values)], return_counts=True)
    are_few = 2 <= len(levels) <= min(most, sizes.sum() / 2)
    if not (are_few and _is_small_and_whole(levels)):
        return False
    return bool(sizes.min() > 1 or (np.diff(levels) == 1).all())


def _is_small_and_whole(values: Vector) -> bool:
    return not ((values % 1 > 0) | (np.abs(values) > 2 * _MOST_CODES)).any()


def without_copies(reading: Reading) -> Reading:
    """Set aside the features that only put an annotation into numbers."""
    layout, numbers = reading.layout, reading.cells.numbers
    samples, features = (np.array(layout.having(role), dtype=int) for role in ("sample", "feature"))
    opening = numbers[np.ix_(samples[:20], features)]
    whole = features[
        (opening == np.round(opening)).all(axis=0) & (np.abs(opening) < 100).all(axis=0)
    ]
    coded = [line for line in whole.tolist() if is_codes(numbers[samples, line])]
    if not coded:
        return reading
    splits = [labels for _, labels in sample_columns(reading)[1].values()]
    copies = [
        line
        for line in coded
        if any(same_split(numbers[samples, line].tolist(), split) for split in splits)
    ]
    return replace(reading, layout=layout.with_role(layout.features_in, copies, "annotation"))


def with_annotations(reading: Reading, names: Collection[str]) -> Reading:
    """Make annotations of the lines with these headings, whatever they were taken for."""
    layout = reading.layout
    for head in reading.cells.rows(layout.having("feature_name")).values():
        for line, heading in enumerate(head):
            role = layout.roles(layout.features_in)[line]
            if " ".join(heading.split()) not in names:
                continue
            if role == "sample_name":  # a sample sheet may still need the names
                layout = replace(layout, names_annotate=True)
            elif role in ("feature", "ignored"):
                layout = layout.with_role(layout.features_in, [line], "annotation")
    return without_copies(replace(reading, layout=layout))


def _ahead_of(is_label: Mask, is_fact: Mask) -> Mask:
    """A few numeric columns ahead of a column of labels are covariates, if features follow."""
    ahead = np.zeros(len(is_fact), dtype=bool)
    for index in np.flatnonzero(is_label[:EDGE]):
        ahead[:index] |= 4 * (~is_fact[:index]).sum() < (~is_fact[index:]).sum()
    return ahead
