"""Every table here is simulated, other than those of the reference data."""

import json

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from markerbench.design import Exclusion
from markerbench.reading import Grid, Layout
from markerbench_app import importing
from markerbench_app.dialogs.importing.dialog import ImportDialog
from markerbench_app.dialogs.importing.names import NamesDialog
from markerbench_app.dialogs.importing.preview import Preview
from markerbench_app.panels import column
from tests.app.driving import choose, click, press, settle, words_on

NAMES = [f"{number}_{visit}" for number in range(101, 107) for visit in ("pre", "post")]
GROUPS = ["Control", "Disease"] * 6


@pytest.fixture(autouse=True)
def no_time_estimates(monkeypatch):
    """They fit models, which these tests have no use for."""
    monkeypatch.setattr(column, "_expected_seconds", lambda *_: {})


def study(features=5, **annotations):
    levels = np.linspace(2, 12, features)
    values = np.random.default_rng(0).lognormal(levels, 0.2, (12, features)).round(2)
    measured = {f"Acid {number}": each for number, each in enumerate(values.T)}
    return pd.DataFrame({"Sample": NAMES, **annotations, **measured})


@pytest.fixture
def save(tmp_path):
    def write(table, name="study.csv"):
        table.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return write


@pytest.fixture
def user(qtbot, window):
    class User:
        session = window.session

        @property
        def entry(self):
            return self.session.workspace.current

        def dialog(self, kind=ImportDialog):
            return next((each for each in window.findChildren(kind) if each.isVisible()), None)

        def wait(self):
            settle(qtbot, window)

        def open(self, *paths):
            importing.open_tables(self.session, paths)
            self.wait()

        def press(self, name, within=None):
            press(within or window.workbench.page, name)
            self.wait()

        def review(self):
            self.press("Review the import…")
            return self.dialog()

        def set_role(self, dialog, axis, role):
            menu = dialog.role_buttons[axis].menu()
            menu.aboutToShow.emit()
            next(action for action in menu.actions() if action.text() == role).trigger()
            self.wait()

    return User()


def test_a_clean_file_opens_without_a_dialog(user, save):
    user.open(save(study(Group=GROUPS)))
    assert user.dialog() is None
    assert (user.entry.dataset.values.shape, user.entry.settings.design.group) == ((12, 5), "Group")


def test_a_file_that_no_choice_can_mend_gives_only_a_message(user, window, tmp_path):
    (tmp_path / "empty.csv").touch()
    user.open(tmp_path / "empty.csv")
    assert user.dialog() is None and "is empty" in window.problem.message.text()


def test_roles_are_shown_and_changed_many_at_once(user, save):
    user.open(save(study(Group=GROUPS, Age=np.arange(40.5, 52))))
    dialog = user.review()
    cells = dialog.preview.cells
    headings = [cells.headerData(at, Qt.Orientation.Horizontal) for at in range(4)]
    assert headings == ["A  Sample name", "B  Group", "C  Other annotation", "D  Feature"]
    assert "not read as features: “Age”" in words_on(dialog) and dialog.differs.isHidden()

    block = QItemSelection(cells.index(0, 6), cells.index(12, 7))
    dialog.preview.selectionModel().select(block, QItemSelectionModel.SelectionFlag.Select)
    assert not dialog.role_buttons["rows"].isEnabled()
    user.set_role(dialog, "columns", "Ignored")
    user.press("Apply", dialog)
    assert user.entry.dataset.feature_names == ("Acid 0", "Acid 1", "Acid 2")
    assert user.review().preview.cells.roles.columns[6:] == ("ignored", "ignored")


def test_qcs_are_marked_by_hand(user, save):
    user.open(save(study(Group=GROUPS)))
    dialog = user.review()
    cells = dialog.preview.cells
    block = QItemSelection(cells.index(11, 0), cells.index(12, 0))
    dialog.preview.selectionModel().select(block, QItemSelectionModel.SelectionFlag.Select)
    user.set_role(dialog, "rows", "Mark as: QC")
    assert cells.headerData(12, Qt.Orientation.Vertical) == "13  QC"
    user.press("Apply", dialog)
    assert user.entry.dataset.sample_kinds == ("study",) * 10 + ("qc",) * 2
    assert user.review().differs.isHidden()


def test_a_sample_sheet_opened_after_its_table_is_joined_to_it(user, save):
    user.open(save(study()))
    user.open(save(pd.DataFrame({"Sample": NAMES, "Diagnosis": GROUPS}), "sheet.csv"))
    assert len(user.session.workspace.state.entries) == 1
    assert user.entry.dataset.annotation(user.entry.settings.design.group) == tuple(GROUPS)

    user.open(save(study(features=4), "other_mode.csv"))
    assert len(user.session.workspace.state.entries) == 2


def test_a_role_is_changed_from_the_keyboard(user, save):
    user.open(save(study(Group=GROUPS)))
    dialog = user.review()
    dialog.preview.setCurrentIndex(dialog.preview.cells.index(0, 1))
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Return):
        QTest.keyClick(dialog.preview, key)
    menu = dialog.preview.menu
    for _ in menu.actions():
        if not (menu.activeAction() and menu.activeAction().text() == "Other annotation"):
            QTest.keyClick(menu, Qt.Key.Key_Down)
    QTest.keyClick(menu, Qt.Key.Key_Return)
    user.wait()
    assert list(dialog.draft.dataset.sample_annotations) == ["Group", "Acid 0"]


def test_settings_follow_their_samples_and_drop_what_is_gone(user, save):
    user.open(save(study(Group=GROUPS, Age=np.arange(40.5, 52)).assign(Sample="same")))
    exclusions = [{"row": 0, "reason": "spilt"}, {"row": 5, "reason": "clotted"}]
    changes = {
        "design": {"exclusions": exclusions},
        "markers": {"covariates": ["Age"]},
        "preprocessing": {"internal_standard": "Acid 4"},
    }
    user.session.workspace.edit(settings=user.entry.settings.overlaid(changes))
    clotted = user.entry.dataset.values[5, 0]
    dialog = user.review()
    dialog.preview.selectRow(1)
    user.set_role(dialog, "rows", "Ignored")
    for place in (2, 7):
        dialog.preview.selectColumn(place)
        user.set_role(dialog, "columns", "Ignored")
    user.press("Apply", dialog)
    settings = user.entry.settings
    assert settings.design.exclusions == (Exclusion(row=4, reason="clotted"),)
    assert user.entry.dataset.values[4, 0] == clotted
    assert (settings.markers.covariates, settings.preprocessing.internal_standard) == ((), None)


def test_an_ambiguous_decimal_mark_is_asked_for(user, tmp_path):
    rows = [f"S{n}\t{GROUPS[n]}\t1,{230 + n}\t25,{100 + n}" for n in range(12)]
    (tmp_path / "marks.txt").write_text("\n".join(["Sample\tGroup\tUrea\tCitrate", *rows, ""]))
    user.open(tmp_path / "marks.txt")
    dialog = user.dialog()
    assert "Choose the decimal mark" in words_on(dialog) and not dialog.accept_button.isEnabled()
    choose(dialog.decimal, "Comma (1,5)")
    user.wait()
    user.press("Import", dialog)
    assert user.entry.dataset.values[0].tolist() == [1.23, 25.1]


def test_an_unclear_orientation_is_asked_for(user, save):
    values = np.random.default_rng(0).lognormal(5, 0.3, (20, 20))
    table = pd.DataFrame(values, columns=[f"b{n}x" for n in range(20)])
    table.insert(0, "x", [f"a{n}x" for n in range(20)])
    user.open(save(table))
    assert user.entry is None
    choose(user.dialog().samples_in, "Columns")
    user.wait()
    user.press("Import", user.dialog())
    np.testing.assert_allclose(user.entry.dataset.values, values.T)


def test_another_sheet_of_a_workbook_can_be_chosen(user, tmp_path):
    with pd.ExcelWriter(tmp_path / "modes.xlsx") as book:
        study(5, Group=GROUPS).to_excel(book, sheet_name="Positive", index=False)
        study(7, Group=GROUPS).to_excel(book, sheet_name="Negative", index=False)
    user.open(tmp_path / "modes.xlsx")
    choose(user.review().sheet, "Negative")
    user.wait()
    user.press("Apply", user.dialog())
    assert user.entry.dataset.n_features == 7 and len(user.session.workspace.state.entries) == 1


def test_a_table_without_groups_gets_them_from_a_sheet(user, window, save, answer):
    user.open(save(study()))
    assert "No column says which group" in words_on(window.workbench.page)
    sheet = pd.DataFrame({"File": [*NAMES[:-1], "stranger"], "Group": GROUPS})
    answer(save(sheet[::-1], "samples.csv"))
    user.press("Add a sample sheet…")
    assert user.entry.dataset.annotation(user.entry.settings.design.group) == (*GROUPS[:-1], "")
    assert "106_post" in words_on(window.workbench.page)
    assert "stranger" in words_on(window.workbench.page)


def test_columns_from_names_outlive_a_review(user, save):
    user.open(save(study()))
    user.press("Column from names…")
    dialog = user.dialog(NamesDialog)
    click(dialog.ticks[0])
    click(dialog.ticks[1])
    user.press("Add the column", dialog)
    user.press("Column from names…")
    user.press("Add the column", user.dialog(NamesDialog))
    user.review().preview.selectRow(1)
    user.set_role(user.dialog(), "rows", "Ignored")
    user.press("Apply", user.dialog())
    dataset, design = user.entry.dataset, user.entry.settings.design
    assert dataset.annotation(design.group)[:3] == ("post", "pre", "post")
    assert dataset.annotation(design.subject)[:3] == ("101", "102", "102")


def test_the_subject_is_first_sought_in_the_part_that_comes_back(user, save):
    names = [f"{visit}_{number}" for visit in ("pre", "post") for number in range(6)]
    user.open(save(study(Group=GROUPS).assign(Sample=names)))
    user.press("Column from names…")
    user.press("Add the column", user.dialog(NamesDialog))
    assert user.entry.dataset.annotation(user.entry.settings.design.subject) == tuple("012345" * 2)


def test_similar_labels_merge_in_one_click(user, save):
    user.open(save(study(Group=["control", *GROUPS[1:]])))
    design = user.entry.settings.design.changed(groups=("Disease", "control"))
    user.session.workspace.change_settings(design=design)
    user.press("Merge them")
    assert user.entry.dataset.annotation("Group") == tuple(GROUPS)
    assert user.entry.settings.design.groups == ("Disease", "Control")


def test_qcs_can_be_taken_for_study_samples(user, save):
    user.open(save(study(Group=[*GROUPS[:9], "QC", "QC", "QC"])))
    dialog = user.review()
    assert dialog.preview.cells.headerData(12, Qt.Orientation.Vertical) == "13  QC"
    click(dialog.controls)
    user.wait()
    user.press("Apply", dialog)
    assert set(user.entry.dataset.sample_kinds) == {"study"}


def test_a_review_says_if_the_file_has_changed(user, save):
    user.open(save(study(Group=GROUPS)))
    save(study(6, Group=GROUPS))
    assert user.review().differs.isVisible()


def test_a_pasted_table_opens_and_can_be_reviewed(user):
    QApplication.clipboard().setText(study(Group=GROUPS).to_csv(sep="\t", index=False))
    importing.paste_table(user.session)
    user.wait()
    QApplication.clipboard().clear()
    assert user.entry.dataset.sample_names == tuple(NAMES)
    assert user.review().preview.cells.grid.text(0, 1) == "Group"


def test_a_sheet_joins_every_table_that_it_came_with(user, save):
    sheet = pd.DataFrame({"Sample": NAMES, "Group": GROUPS, "Age": np.arange(40.5, 52)})
    user.open(save(sheet, "a.csv"), save(study(90), "pos.csv"), save(study(30), "neg.csv"))
    opened = [
        (e.dataset.name, e.settings.design.group) for e in user.session.workspace.state.entries
    ]
    assert opened == [("pos", "Group"), ("neg", "Group")]


def test_every_reference_file_opens_with_no_manual_step(user, reference_data, subtests):
    folder = reference_data / "formats"
    entries = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    cases = [
        ([folder / name for name in (*e["metadata"], e["file"])], (e["n_samples"], e["n_features"]))
        for e in entries
    ]
    studies = sorted((reference_data / "studies").iterdir())
    cases += [([path], None) for path in studies if not path.name.startswith("mendez2019")]
    workspace = user.session.workspace
    for paths, shape in cases:
        with subtests.test(paths[-1].name):
            user.open(*paths)
            assert user.dialog() is None and len(workspace.state.entries) == 1
            assert user.entry.settings.design.group is not None
            assert shape in (None, user.entry.dataset.values.shape)
        for entry in workspace.state.entries:
            workspace.remove(entry.key)


def test_a_role_menu_closes_when_the_cells_change_under_it(qtbot):
    preview = Preview()
    qtbot.addWidget(preview)
    preview.show()
    preview.show_cells(Grid(["a\x1fb"]), Layout("rows", ("sample",), ("feature", "feature")), {})
    preview.selectColumn(1)
    qtbot.keyClick(preview, Qt.Key.Key_Return)
    assert preview.menu.isVisible()
    preview.show_cells(Grid([]), Layout("rows", (), ()), {})
    assert not preview.menu.isVisible()
