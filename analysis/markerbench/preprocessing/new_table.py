"""Bring a later table to where a saved pipeline can take over."""

from dataclasses import replace

import numpy as np

from markerbench.arrays import Indices
from markerbench.dataset import Dataset
from markerbench.design import Design
from markerbench.notices import InputError, Notice, counted, listed
from markerbench.preprocessing.pipeline import Pipeline
from markerbench.preprocessing.prepared import Prepared, assemble, corrected_values
from markerbench.preprocessing.resolving import FEWEST_QCS, included_rows


def prepare_new(pipeline: Pipeline, dataset: Dataset, design: Design, columns: Indices) -> Prepared:
    """Prepare `dataset` for `pipeline.apply`, deciding nothing anew.

    `columns` has one entry for each feature of the training table: its column in `dataset`, or -1.
    An unmatched feature counts as missing in every row, unless other features depend on it.
    `design` names the new table's batch and run order, and needs no groups.
    """
    decisions, options = pipeline.decisions, pipeline.options
    shared = pipeline.needs(np.empty(0, dtype=np.int64))
    if absent := int((columns[shared] < 0).sum()):
        raise InputError(
            f"{dataset.name} lacks {counted(absent, 'feature')} of the {len(shared):,} that this "
            "model's preprocessing works from. Export the table with the same features as the "
            "one that the model was trained on."
        )
    if options.qc_correction != "none" and included_rows(dataset, design, "qc").sum() < FEWEST_QCS:
        raise InputError(
            f"This model was trained on QC-corrected values, so {dataset.name} needs at least "
            f"{FEWEST_QCS} injections of the same pooled QC. Mark them as QC samples, or use a "
            "model trained without QC correction."
        )
    matched = replace(
        dataset,
        values=np.where(columns >= 0, dataset.values.take(columns, axis=1), np.nan),
        feature_names=tuple(
            dataset.feature_names[column] if column >= 0 else "" for column in columns
        ),
        feature_annotations={},
        censored=None
        if dataset.censored is None
        else dataset.censored[:, columns] * (columns >= 0),
    )
    values, _ = corrected_values(matched, design, options, decisions.window, decisions.qc_levels)
    remedy = "The model was trained on values divided by it, so fill it in or measure it again."
    prepared = assemble(matched, design, decisions, values, (), remedy)
    if pipeline.batch_offsets is None:
        return prepared
    study = np.flatnonzero(included_rows(dataset, design, "study"))
    known = pipeline.batch_offsets.names
    strangers = sum(prepared.batches[row] not in known for row in study)
    notice = Notice(
        "new-batch",
        "warning" if strangers else "info",
        f"This model centres the batches that it was trained on ({listed(known)}), and knows "
        f"them by name. Samples from other batches are not centred: here {strangers:,} "
        f"of {len(study):,}.",
        "Give a new batch a new name.",
    )
    return replace(prepared, notices=(*prepared.notices, notice))
