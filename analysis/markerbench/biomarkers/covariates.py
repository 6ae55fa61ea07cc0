"""Sample columns to adjust for, as numbers."""

import numpy as np

from markerbench.arrays import Indices, Matrix
from markerbench.dataset import Dataset
from markerbench.design import numbered
from markerbench.notices import InputError, counted, listed
from markerbench.preprocessing.columns import annotation_numbers, known_cells

_MOST_CODES = 12  # more whole numbers than this are a quantity, such as age


def covariate_columns(dataset: Dataset, name: str, rows: Indices) -> tuple[Matrix, str]:
    """One standardised column for a quantity, or indicators for categories; NaN where missing.

    The text says which of the two the column was taken for.
    """
    cells = np.array(known_cells(dataset.annotation(name)))[rows]
    known = cells != ""
    if not known.any():
        raise InputError(f"The column “{name}” is empty, so it cannot be adjusted for.")
    numbers = annotation_numbers(cells[known].tolist())
    words = np.isnan(numbers)
    levels = numbered(cells[known] if words.any() else numbers)
    count = int(levels.max()) + 1
    if len(set(numbers[~words])) > _MOST_CODES and 0 < words.mean() < 0.5:
        raise InputError(
            f"The column “{name}” mixes numbers with text "
            f"({listed(f'“{cell}”' for cell in dict.fromkeys(cells[known][words]))}). "
            "Correct or empty those cells to adjust for it."
        )
    codes = count <= min(_MOST_CODES, len(numbers) / 4) and (numbers == np.round(numbers)).all()
    if words.any() or codes or count == 1 or name == dataset.roles.batch:
        values = (levels[:, None] == np.arange(min(1, count - 1), count)).astype(np.float64)
        reading = counted(count, "category", "categories")
    else:
        values = ((numbers - numbers.mean()) / numbers.std())[:, None]
        reading = "a number"
    columns = np.full((len(rows), values.shape[1]), np.nan)
    columns[known] = values
    return columns, f"“{name}” ({reading})"
