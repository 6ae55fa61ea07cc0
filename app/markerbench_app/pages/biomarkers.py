"""The list of features, or a view of it, beside the selected feature. One selection links all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from markerbench.biomarkers import MarkerFilter, MarkerOptions, filter_biomarkers
from markerbench.biomarkers.panel import MOST_FEATURES, OPTIMISTIC
from markerbench.notices import InputError
from markerbench.output.biomarker_tables import agreement_table, biomarkers_table
from markerbench.output.table import Table
from markerbench.results import Results
from markerbench_app.figures import biomarkers as figures
from markerbench_app.figures.features import (
    Levels,
    correlates_figure,
    feature_roc_figure,
    levels_figure,
)
from markerbench_app.figures.figure import Figure
from markerbench_app.pages.page import ResultsPage
from markerbench_app.pages.panel import PanelPage, build_by_hand
from markerbench_app.session import Session
from markerbench_app.widgets.cards import FigureCard
from markerbench_app.widgets.controls import button, tab_bar
from markerbench_app.widgets.drop_downs import Several
from markerbench_app.widgets.layouts import Card, clear, column, frame, row
from markerbench_app.widgets.marker_filters import MarkerFilters
from markerbench_app.widgets.marker_list import MarkerList
from markerbench_app.widgets.text import describe, label

_OVERVIEWS = {
    "List": "Every feature, with all the evidence.",
    "Volcano": "Size of change against p. Click a point, or drag to select several.",
    "Heat map": "The top features in every sample.",
    "Ranks": "Where each method ranks the top features.",
    "Frequency": "How often the top features are chosen as the samples change.",
    "Agreement": "How far the methods’ rank lists correlate.",
}
_CLOSE_UPS = {
    "Levels": "The selected feature in every group.",
    "ROC": "How well it separates the groups alone.",
    "Correlated": "The features that move with it.",
}
_MOST_ROWS = 50  # of a figure, when the filter asks for a top


@dataclass
class _Place:
    """Where the user is. It outlasts a new run."""

    overview: str = "List"
    close_up: str = "Levels"
    wanted: MarkerFilter = field(default_factory=MarkerFilter)
    selected: list[int] = field(default_factory=list)  # features; the first is shown close up
    is_chosen: bool = False  # by the user; until then each run starts at its own best feature


class BiomarkersPage(ResultsPage):
    title = "Biomarkers"
    promise = "This page will list the features that differ between the groups."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._places: dict[int | None, _Place] = {}  # by data set

    def fill_results(self, results: Results) -> None:
        found = results.biomarkers
        self.headline(found.summary, found.rule)
        self.notices(found.notices)
        self.later(
            lambda: (Levels.of(results), biomarkers_table(results.dataset, found, results.notices)),
            lambda made: self._fill_views(*made),
        )

    def _fill_views(self, levels: Levels, table: Table) -> None:
        results = levels.results
        place = self._places.setdefault(self.session.workspace.state.current, _Place())
        explorer = Explorer(self, levels, table, place)
        filters = MarkerFilters(
            results,
            place.wanted,
            explorer.filter,
            explorer.make_panel,
            *self._adjusting(results),
        )
        self.body.addWidget(filters)
        self.cards(explorer, grows=True)

    def _adjusting(self, results: Results) -> list[QWidget]:
        design, parameter = results.settings.design, MarkerOptions.parameters()["covariates"]
        columns = results.dataset.sample_annotations
        names = [name for name in columns if name not in (design.group, design.subject)]
        if not names:
            return []

        def adjust(covariates: tuple[str, ...]) -> None:
            if entry := self.session.workspace.current:
                chooser.offer(names, covariates)
                markers = entry.settings.markers.changed(covariates=covariates)
                self.session.workspace.change_settings(markers=markers)
                self.session.run()

        chooser = Several(parameter.label, adjust, parameter.help)
        chooser.setFixedWidth(170)
        chooser.offer(names, results.settings.markers.covariates)
        return [label(parameter.label, "muted", wrap=False), chooser]


class Explorer(QWidget):
    def __init__(self, page: ResultsPage, levels: Levels, table: Table, place: _Place) -> None:
        super().__init__()
        self._page, self._levels, self._results, self._place = page, levels, levels.results, place
        self._order = self._results.biomarkers.order
        self.list = MarkerList(page.session, self._results, table)
        self.overview: FigureCard | None = None
        self._others = column(spacing=12)  # whatever stands in for the list
        self.overviews = tab_bar("Views of the list", _OVERVIEWS, place.overview)
        self.close_ups = tab_bar("Views of the selected feature", _CLOSE_UPS, place.close_up)
        self.make_panel = button("", self._make_panel)
        try:
            self._restrict(place.wanted)
        except InputError:  # this run lacks what the last one's filter needs
            self._restrict(MarkerFilter())
        kept = [each for each in place.selected[:1] if place.is_chosen and each in self._order]
        place.selected = kept or self._top[:1].tolist() or [int(self._order[0])]
        self.plot = page.figure(levels_figure(levels, place.selected[0]))
        self.plot.canvas.picked.connect(self.select)
        left = column(self.overviews, self.list, self._others, spacing=6)
        left.setStretch(1, 1)
        right = column(self.close_ups, self.plot, spacing=6)
        right.setStretch(1, 1)
        across = row(spacing=12)
        across.addWidget(frame(left), 8)
        self._right = frame(right)
        across.addWidget(self._right, 5)
        self.setLayout(across)
        self._following = True  # the list's own selection
        self.list.view.selectionModel().selectionChanged.connect(self._follow_list)
        self.overviews.currentChanged.connect(self._turn)
        self.close_ups.currentChanged.connect(self._turn_close_up)
        self._select_rows()
        self._turn()
        if place.close_up != "Levels":
            self._show_close_up()
        self.make_panel.hide()

    def filter(self, wanted: MarkerFilter) -> None:
        self._restrict(wanted)
        staying = np.intersect1d(self._place.selected, self._order[self.list.view.content.rows])
        self.select(staying[:1].tolist() or self._top[:1].tolist())
        if not len(self._top):
            self._show_overview()

    def select(self, features: Sequence[int]) -> None:
        if features:
            self._place.selected, self._place.is_chosen = list(features), True
            self._select_rows()
            self._show_selection()

    def _restrict(self, wanted: MarkerFilter) -> None:
        found = self._results.biomarkers
        rows = filter_biomarkers(self._results.dataset, found, wanted)
        count = min(wanted.top or figures.TOP_FEATURES, _MOST_ROWS)
        self._place.wanted, self._top = (
            wanted,
            figures.graded_first(found, self._order[rows])[:count],
        )
        self.list.restrict(rows)

    def _select_rows(self) -> None:
        self._following = False
        self.list.view.choose(*np.flatnonzero(np.isin(self._order, self._place.selected)))
        self._following = True

    def _follow_list(self) -> None:
        view = self.list.view
        if self._following and len(rows := view.chosen):
            current = view.content.rows[view.currentIndex().row()]
            rows = rows[np.argsort(rows != current, kind="stable")]
            self._place.selected, self._place.is_chosen = self._order[rows].tolist(), True
            self._show_selection()

    def _show_selection(self) -> None:
        count, two_groups = len(self._place.selected), len(self._results.cohort.groups) == 2
        self.make_panel.setText(f"Panel of these {count:,}")
        describe(self.make_panel, "Build a panel of the selected features", OPTIMISTIC)
        self.make_panel.setVisible(two_groups and 1 < count <= MOST_FEATURES)
        self._show_close_up()
        if self._place.overview not in ("List", "Agreement"):
            self._show_overview()

    def _turn_close_up(self) -> None:
        self._place.close_up = list(_CLOSE_UPS)[self.close_ups.currentIndex()]
        self._show_close_up()

    def _show_close_up(self) -> None:
        jobs, about = self._page.session.jobs, (self._levels, self._place.selected[0])
        jobs.cancel(self._page)
        if self._place.close_up == "Correlated":  # a pass over the whole table
            jobs.start(self._page, "", lambda _: correlates_figure(*about), self.plot.show_figure)
        else:
            make = levels_figure if self._place.close_up == "Levels" else feature_roc_figure
            self.plot.show_figure(make(*about))

    def _turn(self) -> None:
        self._place.overview = list(_OVERVIEWS)[self.overviews.currentIndex()]
        self.list.setHidden(self._place.overview != "List")
        self._right.setHidden(self._place.overview == "Agreement")
        self._empty_overview()
        if self._place.overview == "Agreement":
            self._show_agreement()
        elif self._place.overview != "List":
            self._show_overview()

    def _empty_overview(self, reason: str = "") -> None:
        clear(self._others)
        self.overview = None
        if reason:
            self._others.addWidget(Card(self._place.overview, label(reason, "muted"), None))

    def _show_overview(self) -> None:
        results, view = self._results, self._place.overview
        makers: dict[str, Callable[[Sequence[int]], Figure]] = {
            "Volcano": partial(figures.volcano_figure, results),
            "Heat map": partial(figures.heat_map_figure, self._levels, self._top),
            "Ranks": partial(figures.ranks_figure, results, self._top),
            "Frequency": partial(figures.frequency_figure, results, self._top),
        }
        if view not in makers:
            return
        if view != "Volcano" and not len(self._top):
            self._empty_overview("No feature passes the filters.")
        elif view == "Frequency" and np.isnan(results.biomarkers.selection_frequencies).all():
            self._empty_overview("This needs several training sets. Use cross-validation.")
        else:
            marked = makers[view](self._place.selected)
            if self.overview is None:
                self._empty_overview()
                self.overview = self._page.figure(marked)
                self.overview.canvas.selects = True
                self.overview.canvas.picked.connect(lambda ids: self.select([*dict.fromkeys(ids)]))
                self._others.addWidget(self.overview)
            else:
                self.overview.show_figure(marked)
            self.overview.figure = makers[view](())  # exports leave the selection out

    def _show_agreement(self) -> None:
        found = self._results.biomarkers
        if found.agreement is None or len(found.ranks) < 2:
            self._empty_overview("This needs three features, and a method that ranks them.")
            return
        self._others.addWidget(self._page.figure(figures.agreement_figure(self._results)))
        for agreement, identified in ((found.agreement, False), (found.identified_agreement, True)):
            if agreement:
                self._others.addWidget(self._page.table(agreement_table(agreement, identified)))

    def _make_panel(self) -> None:
        session = self._page.session
        build_by_hand(session, self._results.dataset.feature_names, self._place.selected)
        session.page_wanted.emit(PanelPage)
