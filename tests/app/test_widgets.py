import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from markerbench.examples import urine_study
from markerbench.output.table import Column, Table
from markerbench.preprocessing import Preprocessing
from markerbench_app.widgets.form import OptionsForm
from markerbench_app.widgets.table_view import TableView
from tests.app.driving import choose, type_into


@pytest.fixture
def view(qtbot):
    columns = (
        Column("feature", ["beta acid", "=1+1", "Alpha acid", "<b>x"], help="p<0.05"),
        Column("q", np.array([0.5, np.nan, -2.0, 10.0])),
        Column("m/z", ["1000.5", "99", "", "200"]),
    )
    view = TableView(Table("t", "T", columns))
    qtbot.addWidget(view)
    return view


@pytest.mark.parametrize(
    ("clicks", "rows"),
    [([0], [3, 1, 2, 0]), ([1], [2, 0, 3, 1]), ([1, 1], [3, 0, 2, 1]), ([2], [1, 3, 0, 2])],
)
def test_sorting_is_by_value_with_empty_cells_last(view, clicks, rows):
    for section in clicks:
        view.horizontalHeader().sectionClicked.emit(section)
    assert view.content.rows.tolist() == rows


def test_search_keeps_the_order_and_selects_the_first_match(view):
    view.sort_by(1)
    view.search("ACID")
    assert view.chosen.tolist() == [2]
    assert view.content.rows.tolist() == [2, 0]


def test_users_text_stays_text_in_tooltips_and_on_the_clipboard(view):
    tip = view.content.index(3, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert tip == "<qt>&lt;b&gt;x<br>p&lt;0.05</qt>"
    view.selectRow(1)
    view.copy()
    assert QApplication.clipboard().text() == "feature\tq\tm/z\n'=1+1\t\t99\n"


@pytest.fixture
def form(qtbot):
    dataset = urine_study()

    def accept(options):
        form.options = options
        form.show_options(options, dataset)

    form = OptionsForm(Preprocessing, accept)
    accept(Preprocessing())
    qtbot.addWidget(form)
    form.show()
    return form


def test_a_form_edits_choices_numbers_and_columns(form):
    assert not form.editors["normalisation_column"].isVisible()
    choose(form.editors["normalisation"], "A sample column")
    assert form.editors["normalisation_column"].isVisible()
    choose(form.editors["normalisation_column"], "Age")
    type_into(form.editors["qc_rsd_limit"], " 25.5")
    expected = Preprocessing(normalisation="column", normalisation_column="Age", qc_rsd_limit=25.5)
    assert form.options == expected
    type_into(form.editors["qc_rsd_limit"], "")
    assert form.options.qc_rsd_limit is None


@pytest.mark.parametrize("typed", ["500", "many", "1,5", "nan", ""])
def test_a_form_explains_a_bad_number_and_keeps_the_old_one(form, typed):
    type_into(form.editors["detection_rate"], typed)
    assert form.options == Preprocessing()
    assert form.editors["detection_rate"].text() == "80"
    assert "Detected in at least" in form.problem.message.text()
