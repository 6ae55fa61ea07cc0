"""Whether a plain table has its samples in rows or in columns."""

import re
from itertools import compress

import numpy as np

from markerbench.reading import headings
from markerbench.reading.covariates import is_codes
from markerbench.reading.grid import Cells
from markerbench.reading.headings import words
from markerbench.reading.numbers import EMPTY, NUMBER, TEXT
from markerbench.reading.spectra import is_monotonic, position

CONVINCING = 2.0
_LINES_LOOKED_AT = 300
_LABEL_LINES = 12
_SAMPLE_LIKE = re.compile(
    r"(?<![a-z])(sample|control|ctrl|case|patient|subject|wt|ko|qc|blank|rep|mzx?ml|raw)"
    r"(?![a-z])"
)
_SAMPLE_NUMBER = re.compile(r"^s ?\d+$")
_FEATURE_LIKE = re.compile(r"^(m\d+t\d+|(ft|v|var|feature|peak|met|metabolite|compound) ?\d+$)")


def evidence_for_rows(cells: Cells, top: int, left: int) -> float:
    """Positive for samples in rows and negative for columns. The table starts at (top, left)."""
    corner = words(cells.text(top, left))
    names_features = headings.describes_features(corner) or headings.SPECTRAL_AXIS.search(corner)
    names_samples = headings.SAMPLE_NAME.search(corner) or headings.SUBJECT.search(corner)
    # MetaboAnalyst writes “Sample” in the corner either way round, so that says little.
    evidence = -4.0 if names_features else 1.0 if names_samples and "name" not in corner else 0.0
    evidence += _signs_of_rows(cells, top, left) - _signs_of_rows(cells.turned(), left, top)
    return evidence + _contrast(cells, top, left)


def _signs_of_rows(cells: Cells, top: int, left: int) -> float:
    header = cells.row(top)[left + 1 :]
    edges = [words(heading) for heading in header[:_LABEL_LINES] + header[_LABEL_LINES:][-3:]]
    signs = _labels_beside_rows(cells, top, left)
    about_samples = list(compress(edges, headings.describing_samples(edges)))
    # “Case 1” and “Patient 2” are samples, although their first words are headings.
    if not all(any(map(str.isdigit, edge)) for edge in about_samples):
        signs = 3 + signs / 3  # a lipid's class looks the same, so this alone must not be final
    spread = [words(name) for name in header[:: len(header) // 50 + 1]]
    for pattern, weight in ((_SAMPLE_LIKE, -4), (_SAMPLE_NUMBER, -1.5), (_FEATURE_LIKE, 2)):
        if sum(bool(pattern.search(name)) for name in spread) > max(2, 0.4 * len(spread)):
            signs += weight
    if any(map(headings.describes_features, edges)):
        signs -= 4
    if sum(map(headings.describes_peaks, set(edges).difference(about_samples))) > 3:
        signs -= 4
    ends = cells.numbers[top + 1 :, [left, min(left + 1, cells.width - 1), -1]]
    if any(is_codes(line, most=3) for line in ends.T):
        signs += 2
    positions = np.array([position(heading) for heading in header])
    positions = positions[np.isfinite(positions)]
    if is_monotonic(positions) and (np.abs(np.diff(positions)) != 1).any():
        signs += 3 if (positions % 1).any() else 1
    return signs


def _labels_beside_rows(cells: Cells, top: int, left: int) -> float:
    kinds = cells.kinds[top + 1 : top + _LINES_LOOKED_AT, left + 1 : left + _LABEL_LINES]
    wordy = (kinds == TEXT).sum(axis=0) > np.maximum(1, (kinds == NUMBER).sum(axis=0))
    for column, line in cells.columns(left + 1 + np.flatnonzero(wordy)).items():
        labels = list(filter(None, line[top + 1 :]))
        is_text = cells.kinds[top + 1 :, column] != EMPTY
        if 2 <= len(set(labels)) <= 0.7 * is_text.sum():
            return 0.0 if headings.describes_features(words(line[top])) else 3.0
    return 0.0


def _contrast(cells: Cells, top: int, left: int) -> float:
    """Features differ in size far more than samples do. Between -2.5 and 2.5."""
    block = cells.numbers[top + 1 :, left + 1 :]
    block = np.abs(block[:: len(block) // 200 + 1, :: block.shape[1] // 200 + 1])
    sizes = np.ma.log(np.ma.masked_invalid(block))
    if min(sizes.count(axis=0).max(initial=0), sizes.count(axis=1).max(initial=0)) < 3:
        return 0.0
    down, across = (float(np.median(sizes.std(axis=axis).compressed())) + 1e-9 for axis in (0, 1))
    return float(np.clip(4 * np.log(across / down), -2.5, 2.5))
