"""Odd small tables and designs go through every method, the tests and the panel."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from markerbench import InputError, compare
from markerbench.methods import METHODS
from markerbench.output.result_tables import all_tables
from markerbench.output.verdict import verdict
from tests.simulation import dataset_of, settings_for

CELLS = [(0, 1), (0, 0, 0, 5, np.nan), (-1e9, 1e-9, 3), tuple(range(50))]


@st.composite
def odd_studies(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    sizes = draw(st.lists(st.sampled_from([2, 3, 4, 7, 12]), min_size=2, max_size=4))
    labels, features = np.repeat(np.arange(len(sizes)), sizes), draw(st.sampled_from([1, 2, 9, 30]))
    values = rng.choice(draw(st.sampled_from(CELLS)), (len(labels), features)).astype(float)
    if draw(st.booleans()):
        values[:, 0] = labels
    subjects = {
        "independent": np.arange(len(labels)),
        "replicated": np.arange(len(labels)) // 2,
        "paired": np.concatenate([np.arange(size) for size in sizes]),
    }[draw(st.sampled_from(["independent", "replicated", "paired"]))]
    dataset = dataset_of(values, labels, subject=subjects, age=rng.integers(20, 80, len(labels)))
    settings = settings_for(
        dataset,
        list(METHODS),
        schemes=[draw(st.sampled_from(["5x1", "holdout:0.3x2", "holdout:0.3x1", "loo"]))],
        priors=draw(st.sampled_from(["equal", "observed"])),
        permutations=1,
        elimination=features < 9,
    )
    return dataset, settings.overlaid(
        {
            "preprocessing": {"scaling": draw(st.sampled_from(["unit", "centre"]))},
            "method_options": {"rf": {"trees": 10}},
            "markers": {
                "test": draw(st.sampled_from(["parametric", "rank"])),
                "covariates": draw(st.sampled_from([(), ("age",)])),
            },
            "panel": {
                "enabled": len(sizes) == 2,
                "method": draw(st.sampled_from(["ridge", *METHODS])),
                "size": draw(st.sampled_from([None, 2])),
            },
        }
    )


@given(odd_studies())
def test_odd_tables_give_finite_scores_or_a_message(study):
    try:
        results = compare(*study, threads=1)
    except InputError as error:
        assert "feature" in str(error) or "group" in str(error)
        return
    assert set(METHODS) <= set(results.main.performances)
    for key in METHODS:
        assert np.isfinite(results.main.performances[key].scores).all()
        assert np.isfinite(results.models[key].importance).all()
    judged = [*results.main.performances.values()]
    for each in [*judged, results.panel.assessment] if results.panel else judged:
        for key in ("auc", "accuracy", "balanced_accuracy", "sensitivity", "specificity"):
            estimate = each.metrics[key]
            assert 0 <= estimate.low <= estimate.value <= estimate.high <= 1
            assert estimate.low < estimate.high
    p_values = results.biomarkers.p_values
    assert not ((p_values < 0) | (p_values > 1)).any()
    assert verdict(results)
    assert list(all_tables(results))
