import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from markerbench_app.main import main
from tests.simulation import correlated


@pytest.fixture
def table(tmp_path):
    values, labels = correlated(48, 12, effect=1.6)
    frame = pd.DataFrame(np.exp(values), columns=["β-Alanine", "=1+1", *"abcdefghij"])
    frame.insert(0, "Sample", [f"s{row}" for row in range(48)])
    frame.insert(1, "Group", labels)
    frame.insert(2, "Batch", np.arange(48) // 12)
    frame.insert(3, "Set", np.where(np.arange(48) < 32, "train", "test"))
    frame.to_csv(tmp_path / "study.csv", index=False)
    return tmp_path / "study.csv"


def compared(table, *options, folder="out"):
    out = table.parent / folder
    assert main(["compare", str(table), "--out", str(out), "--cv", "4x2", *options]) == 0
    return out


def test_the_exported_auc_follows_from_the_exported_predictions(table, capsys):
    out = compared(table)
    performance = pd.read_csv(out / "performance.csv", index_col="method")
    predictions = pd.read_csv(out / "predictions.csv")
    by_split = predictions.groupby(["method", "repeat", "fold"])[["group", "score"]]
    aucs = by_split.apply(lambda rows: roc_auc_score(rows["group"], rows["score"]))
    assert performance["auc"].to_dict() == pytest.approx(aucs.groupby("method").mean().to_dict())
    assert (predictions["predicted"] == (predictions["score"] > 0.5)).all()
    assert {"β-Alanine", "'=1+1", "a"} == set(pd.read_csv(out / "biomarkers.csv")["feature"][:3])
    assert "separate group 1 from group 0" in capsys.readouterr().out


def test_threads_and_saved_settings_give_the_same_files(table):
    first = compared(
        table, "--threads", "1", "--seed", "7", "--methods", "all", "--permutations", "3"
    )
    again = compared(
        table, "--threads", "2", "--settings", str(first / "settings.json"), folder="b"
    )
    assert len(list(first.glob("*.csv"))) > 5
    for file in first.glob("*.csv"):
        assert file.read_bytes() == (again / file.name).read_bytes()


def test_the_second_group_named_is_the_case(table):
    changes = [
        pd.read_csv(compared(table, "--groups", *order) / "biomarkers.csv", index_col="feature")
        for order in ("01", "10")
    ]
    assert changes[0]["log2_fold_change"]["a"] > 1
    assert changes[1]["log2_fold_change"]["a"] == pytest.approx(
        -changes[0]["log2_fold_change"]["a"]
    )


def test_several_schemes_run_together(table):
    schemes = ["holdout:0.33x3", "loo", "batch", "column:Set"]
    out = compared(
        table, "--methods", "pls", *(word for each in schemes for word in ("--cv", each))
    )
    found = pd.read_csv(out / "schemes.csv").query("method == 'pls'")
    assert found["scheme"].tolist() == ["4x2", *schemes]
    assert (found["auc"] > 0.8).all()
    assert "pooled-auc" in set(pd.read_csv(out / "notices.csv")["code"])


def test_options_override_a_preset(table):
    out = compared(table, "--preset", "chen2013", "--permutations", "0", "--methods", "rf")
    settings = json.loads((out / "settings.json").read_text(encoding="utf-8"))
    assert settings["method_options"]["rf"]["node_size"] == 2
    assert settings["validation"]["schemes"] == ["4x2"]
    assert pd.read_csv(out / "elimination.csv")["n_features"].tolist() == list(range(12, 0, -1))


def test_a_locked_panel_predicts_a_table_in_another_column_order(table):
    model = compared(table, "--panel", "3", "--methods", "pls") / "model.mbmodel"
    new, out = table.with_name("new.csv"), table.with_name("predicted")
    frame = pd.read_csv(table)
    frame[["Sample", "Group", *frame.columns[:3:-1]]].to_csv(new, index=False)
    assert main(["predict", str(model), str(new), "--out", str(out)]) == 0
    assert roc_auc_score(frame["Group"], pd.read_csv(out / "predictions.csv")["probability"]) > 0.9


def test_inspect_writes_the_values_as_they_were(table):
    assert main(["inspect", str(table), "--out", str(table.parent / "out")]) == 0
    values = pd.read_csv(table.parent / "out" / "values.csv", index_col="sample")
    np.testing.assert_allclose(values, pd.read_csv(table).iloc[:, 4:], rtol=1e-14)


def test_a_column_that_an_option_names_is_no_feature(table):
    frame = pd.read_csv(table)
    frame.insert(8, "Frailty", np.linspace(0.11, 3.3, 48).round(2))
    frame.to_csv(table, index=False)
    for options, listed in [((), True), (("--adjust", "Frailty"), False)]:
        features = pd.read_csv(compared(table, "--methods", "lda", *options) / "biomarkers.csv")
        assert ("Frailty" in set(features["feature"])) == listed


def test_an_ambiguous_decimal_mark_is_refused_until_it_is_given(tmp_path, capsys):
    rows = [f"s{row};{'ab'[row % 2]};1,{row}25;2,{row}75" for row in range(6)]
    (tmp_path / "table.csv").write_text("\n".join(["Sample;Group;Urea;Lysine", *rows]))
    command = ["inspect", str(tmp_path / "table.csv"), "--out", str(tmp_path / "out")]
    assert main(command) == 1
    assert "may mean 1025 or 1.025" in capsys.readouterr().err
    assert main([*command, "--decimal", ","]) == 0
    assert pd.read_csv(tmp_path / "out" / "values.csv")["Urea"][0] == 1.025


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--group", "Diet"], "no sample column “Diet”"),
        (["--groups", "0", "2"], "No study sample has “2”"),
        (["--methods", "rf,knn"], "no method “knn”"),
        (["--cv", "often"], "not a validation scheme"),
        (["--permutations", "-1"], "permutations"),
        (["--panel", "few"], "panel.size"),
        (["--threads", "0"], "--threads"),
        (["--settings", "absent.json"], "absent.json"),
    ],
)
def test_bad_options_name_their_cause_and_write_nothing(table, capsys, options, cause):
    assert main(["compare", str(table), "--out", str(table.parent / "out"), *options]) == 1
    assert cause in capsys.readouterr().err
    assert not (table.parent / "out").exists()


def test_an_empty_file_and_text_among_numbers_are_named(table, capsys):
    frame = pd.read_csv(table, dtype=str)
    frame.loc[5, "c"] = "spilt"
    frame.to_csv(table, index=False)
    notices = pd.read_csv(compared(table, "--methods", "lda") / "notices.csv")
    assert notices["severity"][0] == "warning"
    assert "I7 “spilt”" in notices["message"][0]
    table.write_text("")
    assert main(["compare", str(table), "--out", str(table.parent / "out")]) == 1
    assert "“study.csv” is empty" in capsys.readouterr().err


def test_only_untouched_earlier_results_are_replaced(table, capsys):
    out = compared(table, "--methods", "lda")
    compared(table, "--methods", "pls")
    (out / "biomarkers.csv").write_text("my notes")
    assert main(["compare", str(table), "--out", str(out)]) == 1
    assert (out / "biomarkers.csv").read_text() == "my notes"
    compared(table, "--methods", "pls", "--overwrite")
    source = table.rename(out / "predictions.csv")
    assert main(["compare", str(source), "--out", str(out), "--overwrite"]) == 1
    assert "would replace your input" in capsys.readouterr().err
