"""Figures that others have published for real studies."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import KNNImputer
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler

from markerbench import PLSDA, Design, LinearSVM, Settings, compare, read_table
from markerbench.presets import PRESETS

MENDEZ_STUDIES = ["MTBLS90", "MTBLS161", "MTBLS404", "ST000496", "ST001047"]


@pytest.mark.parametrize("study", MENDEZ_STUDIES)
@pytest.mark.parametrize("method", ["PLS-DA", "SVM-Lin"])
def test_mendez_2019_test_aucs(reference_data, study, method):
    """With their splits, their settings, and their order of log, scaling and imputation."""
    folder = reference_data / "studies"
    published = pd.read_csv(folder / "mendez2019_published.csv").set_index(["dataset", "method"])
    row = published.loc[study, method]
    splits = pd.read_csv(folder / "mendez2019_splits.csv").set_index("SampleID")
    split = splits[(splits["dataset"] == study) & (splits["split_seed"] == row["split_seed"])]
    dataset = read_table(folder / f"{study}.xlsx")
    values = np.log(pd.DataFrame(dataset.values, dataset.sample_names).loc[split.index].to_numpy())
    if row["feature_filter"] != "none":
        rsd, missing = (
            np.array(dataset.feature_annotations[c], float) for c in ("QC_RSD", "Perc_missing")
        )
        values = values[:, (rsd < 20) & (missing < 10)]
    train, labels = (split["set"] == "train").to_numpy(), split["y"].to_numpy()
    values = StandardScaler().fit(values[train]).transform(values)
    for side in (train, ~train):
        values[side] = KNNImputer(n_neighbors=3).fit_transform(values[side])
    setting = float(re.search(r"=([\d.]+)", row["model"])[1])
    model = PLSDA(latent_variables=int(setting)) if method == "PLS-DA" else LinearSVM(cost=setting)
    model.set_params(priors="observed").fit(values[train], labels[train])
    auc = roc_auc_score(labels[~train], model.decision_function(values[~train]))
    print(f"{study} {method}: {auc:.3f}, published {row['test_auc']}")
    assert auc == pytest.approx(row["test_auc"], abs=0.02)


@pytest.fixture
def sacurine(reference_data):
    return read_table(reference_data / "studies" / "sacurine.csv")


def pls_details(dataset, components, scaling):
    settings = Settings(
        design=Design(group="gender"),
        preprocessing={"scaling": scaling},
        methods=["pls"],
        method_options={"pls": {"latent_variables": components}},
    )
    return compare(dataset, settings).models["pls"].details


def test_ropls_r2_and_vip(sacurine):
    details = pls_details(sacurine, 3, "unit")
    assert (details.r2x[2], details.r2y[2]) == pytest.approx((0.275, 0.730), abs=5e-4)
    assert details.vip_cumulative[4] == pytest.approx(0.7034828, abs=1e-7)
    assert pls_details(sacurine, 2, "pareto").vip_cumulative[4] == pytest.approx(
        0.7710519, abs=1e-7
    )


def test_q2_by_refitting_on_the_folds_of_ropls(sacurine):
    values, labels = sacurine.values, np.equal(sacurine.annotation("gender"), "M")
    estimates = np.empty(len(labels))
    for fold in range(7):
        test = np.arange(len(labels)) % 7 == fold
        scaled = StandardScaler().fit(values[~test]).transform(values)
        model = PLSDA(latent_variables=3).fit(scaled[~test], labels[~test])
        estimates[test] = model.estimate_labels(scaled[test])[:, 1]
    assert 1 - np.mean((estimates - labels) ** 2) / labels.var() == pytest.approx(0.591, abs=5e-4)


def test_tang_2014_gas_sensors(reference_data):
    dataset = read_table(reference_data / "studies" / "gas_class56.csv")
    settings = PRESETS["tang2014"].apply(Settings(design=Design(group="gas")))
    results = compare(dataset, settings.overlaid({"validation": {"sweeps": False}}))
    accuracy = {k: each.metrics["accuracy"].value for k, each in results.main.performances.items()}
    print(accuracy)
    assert accuracy["ex-lda-pls"] >= 0.992
    assert accuracy["lda-pls"] >= 0.98
    assert accuracy["pca-lda"] < 0.85
