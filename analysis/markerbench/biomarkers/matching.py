"""Finding a locked model's features in a new table."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

import numpy as np

from markerbench.arrays import Indices
from markerbench.biomarkers.locked import LockedModel
from markerbench.dataset import Dataset
from markerbench.notices import InputError, Notice, counted, listed


def match_features(locked: LockedModel, dataset: Dataset) -> tuple[Indices, list[Notice]]:
    """For each feature of the training table, its column in `dataset`; -1 if not needed."""
    needed = locked.pipeline.needs(locked.features)
    trained, offered = _positions(locked.feature_names), _positions(dataset.feature_names)
    labels = [
        (cells, dataset.feature_annotations[heading])
        for heading, cells in locked.feature_annotations.items()
        if heading in dataset.feature_annotations
    ]
    columns, guessed = np.full(len(locked.feature_names), -1), []
    for name in dict.fromkeys(locked.feature_names[feature] for feature in needed):
        namesakes, candidates = trained[name], offered[name]
        if len(namesakes) == len(candidates) == 1:
            columns[namesakes] = candidates
            continue
        pairs = _alike(namesakes, candidates, labels)
        if pairs and len(pairs) == len(set(dict(pairs).values())):
            columns[list(dict(pairs))] = list(dict(pairs).values())
        elif not pairs and len(namesakes) == len(candidates):
            columns[namesakes] = candidates
            guessed.append(name)
        elif candidates:
            raise InputError(
                f"{dataset.name} has {counted(len(candidates), 'feature')} called “{name}” and the "
                f"training table had {len(namesakes):,}, and the annotations do not settle "
                "which is which. Export the table with the same features."
            )
    if len(absent := needed[columns[needed] < 0]):
        raise _missing(locked, dataset, absent)
    message = (
        f"Several features share a name ({listed(guessed)}), and no annotation tells them apart. "
        "They were taken to be in the same order as in the training table."
    )
    return columns, [Notice("matched-by-order", "warning", message)] * bool(guessed)


def _positions(keys: Iterable[Hashable]) -> defaultdict[Hashable, list[int]]:
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        positions[key].append(position)
    return positions


def _alike(
    namesakes: list[int],
    candidates: list[int],
    labels: list[tuple[tuple[str, ...], tuple[str, ...]]],
) -> set[tuple[int, int]]:
    """Pair features of one name by annotations, such as m/z. Those may disagree."""
    pairs: set[tuple[int, int]] = set()
    for old_cells, new_cells in labels:
        old = {old_cells[each]: each for each in namesakes}
        new = {new_cells[each]: each for each in candidates}
        if (len(old), len(new)) == (len(namesakes), len(candidates)):
            pairs |= {(old[cell], new[cell]) for cell in old if cell in new}
    return pairs


def _missing(locked: LockedModel, dataset: Dataset, absent: Indices) -> InputError:
    in_panel = np.isin(absent, locked.features)
    lacks = [
        f"{counted(len(features), 'feature')} {role} "
        f"({listed((f'“{locked.feature_names[each]}”' for each in features), most=20)})"
        for features, role in (
            (absent[in_panel], "of the panel"),
            (absent[~in_panel], "that the model’s normalisation or other preprocessing needs"),
        )
        if len(features)
    ]
    return InputError(
        f"{dataset.name} lacks {' and '.join(lacks)}. Export the table with these features, "
        f"named exactly as in {locked.trained_on}."
    )
