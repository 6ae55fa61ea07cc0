"""The controls that narrow the biomarker list."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from markerbench.biomarkers import MarkerFilter
from markerbench.results import Results
from markerbench_app.widgets.banner import Banner
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.drop_downs import Choice
from markerbench_app.widgets.form import OptionsForm
from markerbench_app.widgets.layouts import column, frame, row
from markerbench_app.widgets.text import label

_SELECTIONS = {
    MarkerFilter(): "All features",
    MarkerFilter(grade="graded"): "Strong or supported",
    MarkerFilter(grade="strong"): "Strong only",
    MarkerFilter(p_below=0.05, vip_above=1): "Chen: p < 0.05 and VIP > 1",
    MarkerFilter(forest_above=50): "Chen: forest importance > 50",
}
_COLUMNS = (("grade", "top"), ("q_below", "p_below"), ("vip_above", "forest_above"))


class MarkerFilters(QWidget):
    """Common selections in a drop-down, and every filter behind a button.

    `action` may refuse a filter with an `InputError`. `beside` shares the first row.
    """

    def __init__(
        self,
        results: Results,
        wanted: MarkerFilter,
        action: Callable[[MarkerFilter], object],
        *beside: QWidget,
    ) -> None:
        super().__init__()
        self._dataset, self._wanted, self._action = results.dataset, wanted, action
        self.selection = Choice(
            "Show",
            self._change,
            "Only the graded features carry a limit on false findings. Chen et al. (2013) used "
            "the last two selections, which much noise passes.",
        )
        self.selection.setFixedWidth(225)
        self.more = button("Filters", self._flip, help="Filter by q, p, VIP, fold change and more.")
        self.more.setCheckable(True)
        last = ("fold_change", *["identified_only"] * (results.dataset.identified is not None))
        self._forms = [OptionsForm(MarkerFilter, self._change, keys) for keys in (*_COLUMNS, last)]
        self.editors = {key: each for form in self._forms for key, each in form.editors.items()}
        across = row(spacing=12, margins=(16, 10, 16, 12))
        for form in self._forms:
            across.addLayout(column(form, None), 1)
        self._details, self.problem = frame(across, "card"), Banner("problem")
        top = row(label("Show", "muted", wrap=False), self.selection, self.more, None, *beside)
        self.setLayout(column(top, self._details, self.problem))
        self._details.hide()
        self._show()

    def _flip(self) -> None:
        self._details.setVisible(self.more.isChecked())

    def _change(self, wanted: MarkerFilter) -> None:
        with self.problem.showing_input_errors():
            self._action(wanted)
            self._wanted = wanted
        self._show()

    def _show(self) -> None:
        own = {} if self._wanted in _SELECTIONS else {self._wanted: "Your own filters"}
        self.selection.offer(_SELECTIONS | own, self._wanted)
        for form in self._forms:
            form.show_options(self._wanted, self._dataset)
