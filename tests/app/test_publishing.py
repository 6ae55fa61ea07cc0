"""The report, and the files that both doors export."""

import re
import shutil
import subprocess
from dataclasses import replace
from html import escape
from typing import get_args

import openpyxl
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from markerbench.notices import Notice
from markerbench.output.project_file import Project, Study, load_project, save_project
from markerbench_app.exporting import run_files
from markerbench_app.figures.catalogue import all_figures
from markerbench_app.figures.export import Paper
from markerbench_app.figures.figure import Section
from markerbench_app.main import main
from tests.app.driving import choose_action, press, settle
from tests.fixtures.make_format_1 import NAMES, PROJECT


@pytest.fixture(scope="module")
def results():
    return load_project(PROJECT).studies[0].runs[1]


def files_in(folder):
    paths = filter(lambda path: path.is_file(), folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_the_html_stands_alone_and_keeps_names_as_text(results, tmp_path):
    named = replace(results, dataset=replace(results.dataset, name="<script>{{ 7 * 7 }}"))
    run_files(named, figures=False)["report.html"](tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text("utf-8")
    for text in (*NAMES, "<i>haemolysed", "<script>{{ 7 * 7 }}", "no external test", "simulated"):
        assert escape(text) in html
    assert not re.search("<script|<b>x|<i>", html)
    addresses = re.findall(r'(?:src|href)="(.{10})', html)
    reported = [figure for figure in all_figures(results) if figure.section]
    assert addresses == ["data:image"] * len(reported)
    assert {figure.section for figure in reported} == set(get_args(Section))


def test_every_figure_is_laid_out_once_and_written_in_three_formats(results, tmp_path, monkeypatch):
    errands = []

    def on_gui_thread(errand):
        errands.append(errand)
        return errand()

    monkeypatch.setattr("markerbench_app.figures.export.on_gui_thread", on_gui_thread)
    writers = run_files(results, report=False, paper=Paper(dpi=72))
    for name, write in writers.items():
        if name.startswith("figures/"):
            write(tmp_path / name)
    assert len(files_in(tmp_path)) == 3 * len(errands) == 3 * len(list(all_figures(results)))


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_the_pdf_loses_nothing_at_page_breaks(results, tmp_path):
    long = Notice("long", "info", " ".join(f"word{number}." for number in range(2000)))
    run_files(replace(results, notices=(long,)), False)["report.pdf"](tmp_path / "report.pdf")
    command = ["pdftotext", "-raw", "-enc", "UTF-8", tmp_path / "report.pdf", "-"]
    text = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    assert set(re.findall(r"word(\d+)\.", text)) == set(map(str, range(2000)))
    assert all(words in text for words in (*NAMES, "<i>haemolysed", "(n = 11)", "57:289-300"))


def test_both_doors_export_the_same_files(qtbot, window, answer, tmp_path):
    first = load_project(PROJECT).studies[0].runs[0]
    save_project(Project((Study(first.dataset, first.settings),)), path := tmp_path / "p.mbench")
    assert main(["compare", str(path), "--out", str(tmp_path / "a"), "--figures", "--report"]) == 0
    window.session.open([tmp_path / "a" / "project.mbench"])
    settle(qtbot, window)
    answer(tmp_path / "b")
    choose_action(window, "Export everything…")
    settle(qtbot, window)
    batch, shown = files_in(tmp_path / "a"), files_in(tmp_path / "b")
    assert batch.keys() == shown.keys() >= {"report.pdf", "tables.xlsx", "exclusions.csv"}
    dated = (".pdf", ".xlsx", ".markerbench.json")
    assert [n for n in batch if batch[n] != shown[n] and not n.endswith(dated)] == []


def test_a_project_is_not_replaced_by_its_own_results(tmp_path, capsys):
    path = shutil.copyfile(PROJECT, tmp_path / "project.mbench")
    assert main(["compare", str(path), "--out", str(tmp_path), "--overwrite"]) == 1
    assert "replace your input" in capsys.readouterr().err
    assert path.read_bytes() == PROJECT.read_bytes()


def test_the_window_exports_the_report_and_the_workbook(qtbot, window, answer, tmp_path):
    window.session.open([PROJECT])
    settle(qtbot, window)
    answer(tmp_path / "mine")
    for action in ("Export the report as PDF…", "Export all tables to Excel…"):
        choose_action(window, action)
        settle(qtbot, window)
    assert (tmp_path / "mine.pdf").read_bytes().startswith(b"%PDF")
    sheets = openpyxl.load_workbook(tmp_path / "mine.xlsx")
    assert list(sheets["exclusions"].values)[1] == ("S5", "Control", "<i>haemolysed")


def test_a_cancelled_export_leaves_nothing(qtbot, window, answer, tmp_path):
    window.session.open([PROJECT])
    settle(qtbot, window)
    answer(tmp_path / "out")
    window.session.save_everything()
    qtbot.waitUntil(lambda: ".png" in window.status.text.text(), timeout=300_000)
    window.status.cancel_foremost()
    settle(qtbot, window)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("reply", ["Cancel", "Replace"])
def test_exporting_everything_asks_before_replacing(
    qtbot, window, answer, tmp_path, monkeypatch, reply
):
    monkeypatch.setattr("markerbench_app.figures.catalogue.all_figures", lambda _: [])
    window.session.open([PROJECT])
    settle(qtbot, window)
    (old := tmp_path / "performance.csv").write_text("mine")
    answer(tmp_path)
    user = QTimer(window, interval=10)
    user.timeout.connect(lambda: (ask := QApplication.activeModalWidget()) and press(ask, reply))
    user.start()
    window.session.save_everything()
    settle(qtbot, window)
    user.stop()
    assert (old.read_bytes() == b"mine") == (reply == "Cancel")
    assert (tmp_path / "report.pdf").exists() == (reply == "Replace")
