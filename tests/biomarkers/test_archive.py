import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pytest
from numpy.testing import assert_equal

from markerbench.arrays import Indices, Matrix
from markerbench.biomarkers import Biomarkers, MarkerOptions
from markerbench.dataset import Dataset
from markerbench.notices import InputError, Notice
from markerbench.options import Options
from markerbench.output.archive import FileKind, load_archive, save_archive
from tests.biomarkers.studies import biomarkers_of, dataset_of

KIND = FileKind("project", 1)


@dataclass(frozen=True)
class Tree:
    values: Matrix
    rows: Indices | None
    parts: Mapping[str, tuple[float, ...]]
    pair: tuple[str, int]
    either: "Notice | Tree | None"
    options: Options
    mode: Literal["a", "b"] = "a"


@pytest.fixture
def tree():
    values = np.array([[1.5, np.nan], [np.inf, 0]]).T
    parts = {"tag": (np.nan, -np.inf, np.float64(0.1), 2), "β": ()}
    inner = Tree(values, None, {}, ("", 0), Notice("a", "info", "b"), MarkerOptions())
    return Tree(values, np.arange(3), parts, ("NaN", 2), inner, MarkerOptions(covariates=("age",)))


@pytest.fixture
def path(tree, tmp_path):
    save_archive(tree, tmp_path / "saved", KIND)
    return tmp_path / "saved"


def rewrite(path, name, change, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    members[name] = change(members[name])
    with zipfile.ZipFile(path, "w", compression) as archive:
        for each, content in members.items():
            archive.writestr(each, content)


def npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


def test_a_tree_comes_back_whole(tree, path):
    loaded = load_archive(Tree, path, KIND)
    assert_equal({**vars(loaded), "either": None}, {**vars(tree), "either": None})
    assert_equal(vars(loaded.either), vars(tree.either))
    assert loaded.values is loaded.either.values


def test_data_sets_and_results_come_back(tmp_path):
    dataset = dataset_of(np.random.default_rng(0).normal(size=(20, 2)), np.arange(20) % 2)
    for kind, value in ((Dataset, dataset), (Biomarkers, biomarkers_of(dataset))):
        save_archive(value, tmp_path / "saved", KIND)
        assert_equal(vars(load_archive(kind, tmp_path / "saved", KIND)), vars(value))


def test_a_false_annotation_fails_on_saving_and_keeps_the_old_file(tree, path):
    before = path.read_bytes()
    with pytest.raises(TypeError):
        save_archive(replace(tree, rows=np.zeros(2)), path, KIND)
    assert path.read_bytes() == before


def test_a_newer_file_says_so(tree, path):
    save_archive(tree, path, FileKind("project", 2))
    with pytest.raises(InputError, match="newer release"):
        load_archive(Tree, path, KIND)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("0.npy", lambda _: npy(np.array([None]))),
        ("0.npy", lambda old: old[:-8]),
        ("0.npy", lambda old: old.replace(b"(2, 2), }" + b" " * 12, b"(2, 2000000000000), }")),
        ("0.npy", lambda old: old.replace(b"(2, 2), }", b"(2, 2    ")),
        ("1.npy", lambda _: npy(np.zeros(3))),
        ("contents.json", lambda old: old.replace(b'"project"', b'"model"')),
        ("contents.json", lambda old: old.replace(b'"Notice"', b'"Dataset"')),
        ("contents.json", lambda old: old.replace(b'"mode": "a"', b'"mode": "c"')),
        ("contents.json", lambda old: old.replace(b'"top": 10', b'"top": 0')),
        ("contents.json", lambda _: b"[" * 100_000),
        ("contents.json", lambda _: json.dumps([1])),
    ],
)
def test_altered_contents_are_refused(path, name, change):
    rewrite(path, name, change)
    with pytest.raises(InputError, match="damaged"):
        load_archive(Tree, path, KIND)


def test_a_file_that_unpacks_to_more_than_its_size_is_refused(path):
    rewrite(path, "0.npy", lambda _: npy(np.zeros((1000, 1000))), zipfile.ZIP_DEFLATED)
    with pytest.raises(InputError, match="damaged"):
        load_archive(Tree, path, KIND)


def test_a_cut_or_flipped_file_never_gives_other_values(tree, path):
    whole = path.read_bytes()
    for at in range(0, len(whole), 7):
        for broken in (whole[:at], whole[:at] + bytes([whole[at] ^ 255]) + whole[at + 1 :]):
            path.write_bytes(broken)
            try:
                loaded = load_archive(Tree, path, KIND)
            except InputError:
                continue
            assert_equal((loaded.values, loaded.parts), (tree.values, tree.parts))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="Could not open"):
        load_archive(Tree, tmp_path / "absent", KIND)
