"""Starting on a machine that cannot show a window."""

import subprocess
import sys

import pytest

from markerbench_app import screen
from markerbench_app.main import main

linux_only = pytest.mark.skipif(
    sys.platform != "linux", reason="other systems always have a screen"
)


@pytest.fixture
def no_display(monkeypatch, tmp_path):
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.chdir(tmp_path)


@linux_only
def test_without_a_display_the_example_goes_to_a_folder(no_display, tmp_path, capsys):
    assert main(["--example"]) == 0
    assert "no display" in capsys.readouterr().out
    assert (tmp_path / "markerbench-example" / "biomarkers.csv").exists()
    assert main([]) == 1
    assert "markerbench compare" in capsys.readouterr().err


@linux_only
def test_a_missing_library_is_named_by_its_package(no_display, monkeypatch, capsys):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    monkeypatch.setitem(screen._FOR_DRAWING, "libabsent.so.1", "libabsent1")
    assert main([]) == 1
    assert "apt install libabsent1" in capsys.readouterr().err


def test_the_command_line_loads_neither_qt_nor_scikit_learn():
    code = "import sys, markerbench_app.cli; print({'PySide6', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
