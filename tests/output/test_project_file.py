import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from markerbench.biomarkers import predict
from markerbench.dataset import Source
from markerbench.examples import EXAMPLES
from markerbench.methods import METHODS
from markerbench.notices import InputError
from markerbench.output.methods_text import methods_text
from markerbench.output.model_file import load_model
from markerbench.output.project_file import Project, Study, load_project, save_project
from markerbench.output.run_files import run_tables
from markerbench.output.table import spreadsheet_cells, write_csv
from markerbench.settings import Settings
from markerbench.study import compare
from tests.fixtures.make_format_1 import MODEL, NAMES, PERFORMANCE, PROJECT


def cells(results):
    return {
        (table.name, column.key): list(spreadsheet_cells(column))
        for table in run_tables(results)
        for column in table.columns
    }


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def written(members, path):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def with_index(source, change):
    members = members_of(source)
    index = json.loads(members["contents.json"])
    change(index)
    return written(members | {"contents.json": json.dumps(index)}, source.with_name("new.mbench"))


@pytest.fixture
def saved(project, tmp_path):
    save_project(project, tmp_path / "study.mbench")
    return tmp_path / "study.mbench"


def test_a_project_reopens_whole_and_reruns_to_the_same_numbers(project, saved):
    reopened = load_project(saved)
    (study,) = reopened.studies
    assert list(map(cells, study.runs)) == list(map(cells, project.studies[0].runs))
    assert study.runs[1].dataset is study.dataset is not study.runs[0].dataset
    assert study.runs[1].settings == study.settings != study.runs[0].settings
    assert cells(compare(*reopened.on_show())) == cells(study.runs[1])


def test_values_are_stored_once_through_edits_and_resaving(results, saved):
    for _ in range(2):
        contents = members_of(saved).values()
        assert sum(results.dataset.values.tobytes() in each for each in contents) == 1
        save_project(load_project(saved), saved)


def test_the_format_1_fixtures_open_whole(tmp_path):
    (study,) = load_project(PROJECT).studies
    first, shown = study.runs
    assert study.dataset.feature_names == NAMES and first.settings.methods == ("pls",)
    assert shown.permutation and shown.elimination and shown.sweeps
    assert cells(shown)["exclusions", "sample"] == ["S5"]
    write_csv(run_tables(shown)[0], tmp_path / "performance.csv")
    now, then = (pd.read_csv(path) for path in (tmp_path / "performance.csv", PERFORMANCE))
    pd.testing.assert_frame_equal(now[then.columns], then, check_exact=True)
    chances = [
        predict(model, study.dataset).probabilities
        for model in (load_model(MODEL), shown.panel.locked)
    ]
    np.testing.assert_array_equal(*chances)
    assert chances[0][1::2].mean() > 0.6 > 0.4 > chances[0][::2].mean()


def test_methods_name_the_versions_that_computed_the_results(saved):
    older = "The analysis ran in Markerbench 0.0.1."
    path = with_index(saved, lambda index: index["root"]["value"].update(software=older))
    for _ in range(2):
        project = load_project(path)
        assert older in methods_text(project.studies[0].runs[0]).paragraphs["Software"]
        save_project(project, path)


def test_a_project_cannot_point_the_app_at_a_server(results, tmp_path):
    source = Source(paths=(r"\\server\share\a.csv", "//server/share/b.csv", "/data/c.csv"))
    study = Study(replace(results.dataset, source=source), results.settings)
    save_project(Project((study,)), tmp_path / "p.mbench")
    dataset, _ = load_project(tmp_path / "p.mbench").on_show()
    assert dataset.source.paths == ("a.csv", "b.csv", "/data/c.csv")


def test_a_newer_file_is_refused(saved):
    with pytest.raises(InputError, match="newer release"):
        load_project(with_index(saved, lambda index: index.update(format=2)))


def test_cut_short_and_foreign_files_are_refused(saved):
    whole = saved.read_bytes()
    for content in (b"", b"sample,group\n", whole[: len(whole) // 2], MODEL.read_bytes()):
        saved.write_bytes(content)
        with pytest.raises(InputError, match="damaged"):
            load_project(saved)


@pytest.mark.parametrize(
    "change", [{"dataset": -1}, {"dataset": 9}, {"shown": -1}, {"shown": 2}, {"shown": None}]
)
def test_references_to_nothing_are_refused(saved, change):
    def edit(index):
        index["root"]["value"]["studies"][0]["value"].update(change)

    with pytest.raises(InputError, match="damaged"):
        load_project(with_index(saved, edit))


def tampered(array):
    yield array[..., :-1]
    yield array[..., None]
    if array.dtype.kind == "i":
        yield array + 10**6
        yield -1 - array


def test_no_array_can_be_given_another_shape_or_a_wild_index(results, tmp_path):
    """Only counts and the points of curves are free, and they must do no harm."""
    save_project(Project.of(results), path := tmp_path / "p.mbench")
    members, accepted = members_of(path), []
    for name in members.keys() - {"contents.json"}:
        for array in tampered(np.load(io.BytesIO(members[name]))):
            np.save(content := io.BytesIO(), np.ascontiguousarray(array))
            try:
                project = load_project(written(members | {name: content.getvalue()}, path))
            except InputError:
                continue
            accepted.append(name)
            (run,) = project.studies[0].runs
            assert cells(run) and methods_text(run)
            assert run.pipeline.apply(run.prepare(), run.cohort.rows).shape == (23, 12)
    assert len(accepted) < len(members) / 4


@pytest.mark.parametrize(
    ("example", "changes"),
    [
        ("wine", {"methods": list(METHODS), "validation": {"permutations": 1, "sweeps": True}}),
        ("wine", {"methods": ["lda"], "validation": {"schemes": ["loo"], "elimination": True}}),
        ("coffee", {"preprocessing": {"smoothing": True, "scatter": "msc", "low_variance": 50}}),
        (
            "urine",
            {
                "design": {"groups": ["Before surgery", "After surgery"]},
                "validation": {"schemes": ["batch", "holdout:0.3"]},
                "panel": {"enabled": True, "features": [0, 1]},
                "preprocessing": {
                    "imputation": "knn",
                    "normalisation": "pqn",
                    "qc_correction": "drift",
                    "qc_rsd_limit": 20,
                    "batch_centring": True,
                },
            },
        ),
    ],
)
def test_the_checks_let_every_kind_of_honest_run_through(example, changes, tmp_path):
    brief = {
        "methods": ["pls"],
        "validation": {"schemes": ["2x1"]},
        "method_options": {"rf": {"trees": 5}},
    }
    settings = Settings(design=EXAMPLES[example].design).overlaid(brief).overlaid(changes)
    run = compare(EXAMPLES[example].load(), settings)
    save_project(Project.of(run), tmp_path / "p.mbench")
    (reopened,) = load_project(tmp_path / "p.mbench").studies[0].runs
    assert cells(reopened) == cells(run) and methods_text(reopened) == methods_text(run)
