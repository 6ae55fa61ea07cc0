"""Whatever goes wrong during a save, what was there before survives."""

import errno
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from markerbench.notices import InputError
from markerbench.output.folder import OutputFolder
from markerbench.output.project_file import save_project
from markerbench.output.run_files import write_run_workbook
from tests.fixtures.make_format_1 import PROJECT

DIES_WHILE_SAVING = """
import os, signal, sys
from pathlib import Path
from numpy.lib import format
from markerbench.output.project_file import load_project, save_project

project = load_project(Path(sys.argv[1]))
format.write_array = lambda *_, **__: os.kill(os.getpid(), getattr(signal, "SIGKILL", 9))
save_project(project, Path(sys.argv[2]))
"""


@pytest.fixture
def earlier(tmp_path):
    (tmp_path / "study").write_bytes(b"earlier")
    return tmp_path / "study"


@pytest.fixture(params=["project", "workbook"])
def save(request, project, results):
    if request.param == "project":
        return lambda path: save_project(project, path)
    return lambda path: write_run_workbook(results, path)


def assert_refused(save, path, words):
    with pytest.raises(InputError, match=words):
        save(path)
    assert [(each, each.read_bytes()) for each in path.parent.iterdir()] == [(path, b"earlier")]


def test_being_killed(earlier):
    process = subprocess.run([sys.executable, "-c", DIES_WHILE_SAVING, PROJECT, earlier])
    assert abs(process.returncode) == 9
    assert earlier.read_bytes() == b"earlier"


def test_a_disk_that_fills_halfway(save, earlier):
    resource = pytest.importorskip("resource")

    def with_little_room(path):
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, limits[1]))
        try:
            save(path)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    assert_refused(with_little_room, earlier, "make room")


@contextmanager
def not_as_root():
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.skipif(sys.platform == "win32", reason="its folders have no read-only mode")
def test_a_read_only_folder(save):
    with tempfile.TemporaryDirectory() as name:
        path = Path(name, "study")
        save(path)  # so that its imports are done
        path.write_bytes(b"earlier")
        path.chmod(0o666)
        path.parent.chmod(0o555)
        with not_as_root():
            assert_refused(save, path, "another folder")


def lock(monkeypatch, locked):
    """As Excel does on Windows."""
    opening = Path.open

    def open_unless_locked(path, mode="r", *more, **named):
        if path == locked and mode not in ("r", "rb"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return opening(path, mode, *more, **named)

    monkeypatch.setattr(Path, "open", open_unless_locked)


def test_a_locked_file(save, earlier, monkeypatch):
    lock(monkeypatch, earlier)
    assert_refused(save, earlier, "such as Excel")


def test_one_locked_file_keeps_a_folder_from_mixing_two_runs(tmp_path, monkeypatch):
    def export(text):
        with OutputFolder(tmp_path, []).filling() as folder:
            for name in "abc":
                (folder / name).write_text(text)

    export("first")
    with monkeypatch.context() as patch, pytest.raises(InputError, match="such as Excel"):
        lock(patch, tmp_path / "b")
        export("second")
    assert [(tmp_path / name).read_text() for name in "abc"] == ["first"] * 3
    export("third")
    assert (tmp_path / "b").read_text() == "third"
