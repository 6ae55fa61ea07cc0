"""Whether the study is sound, and what preprocessing does to it. No run is needed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from markerbench.output.quality_tables import processed_table, sample_quality_table
from markerbench.output.table import write_csv
from markerbench.preprocessing import Stage, describe
from markerbench.preprocessing.resolving import unmet_needs
from markerbench.quality import Quality
from markerbench_app.dialogs import files
from markerbench_app.figures.changes import change_figures
from markerbench_app.figures.figure import Figure
from markerbench_app.figures.maps import heat_map_figure, missing_map_figure
from markerbench_app.figures.quality import (
    Pair,
    component_pairs,
    distances_figure,
    loadings_figure,
    pca_figure,
    scree_figure,
)
from markerbench_app.figures.samples import Samples
from markerbench_app.pages.assessed import AssessedPage, Assessment
from markerbench_app.widgets.banner import Banner
from markerbench_app.widgets.basics import Card, Choice, button, label, row
from markerbench_app.widgets.exclusions import ExcludedCard, ExclusionBar
from markerbench_app.workspace import Entry

_VIEWS = ("Samples", "Before and after", "Components", "Missing values", "Heat map")
_STAGES: dict[Stage, str] = {
    "scaled": "After every step",
    "transformed": "Before scaling",
    "imputed": "Before the transform",
    "normalised": "Before filling missing values",
}


class QualityPage(AssessedPage):
    title = "Quality"
    _stage: Stage = "scaled"

    def fill(self, entry: Entry) -> None:
        self.assessed(entry, partial(self._fill, entry))

    def _fill(self, entry: Entry, quality: Assessment) -> None:
        if not isinstance(quality, Quality):
            self.headline("The table cannot be preprocessed with these settings.")
            self.body.addWidget(Banner("problem", str(quality)))
            self._list_excluded(entry)
            return
        self.headline(quality.headline, quality.summary)
        # The exclusions have a card, and the Data page says what kind of table this is.
        self.notices(n for n in quality.notices if n.code not in ("excluded", "table-kind"))
        self.offer_spectra_preset(entry, quality)
        self._offer_qc_correction(entry, quality)
        view = self.pick_view(_VIEWS)
        choices = row(spacing=16)
        self.body.addLayout(choices)
        samples = Samples(entry.dataset, quality, None)
        if view not in ("Components", "Missing values"):
            group = entry.settings.design.group
            columns = {name: name for name in entry.dataset.sample_annotations if name != group}
            other = self.pick("Colour by", {"": group or "Nothing", **columns}, choices)
            samples = replace(samples, column=other or group)
        pair = (0, 1)
        if view in ("Samples", "Components"):
            pair = self.pick("Components", component_pairs(samples), choices)
        choices.addStretch(1000)
        if view == "Samples":
            self._samples(entry, samples, pair)
        elif view == "Before and after":
            for figure in change_figures(samples):
                self.cards(self.figure(figure))
            self.cards(self._steps(samples))
        elif view == "Components":
            figures = scree_figure(samples), loadings_figure(samples, pair)
            self.cards(*map(self.figure, figures))
        else:
            draw = heat_map_figure if view == "Heat map" else missing_map_figure
            card = self.figure(draw(samples))
            card.setMinimumHeight(440)
            self.cards(card, grows=True)

    def _offer_qc_correction(self, entry: Entry, quality: Quality) -> None:
        options = quality.prepared.options
        unmet = dict(unmet_needs(entry.dataset, entry.settings.design, options))
        if options.qc_correction == "none" and "qc_correction" not in unmet:
            design = entry.settings.design
            if design.order or design.batch:
                wanted = "drift" if design.order else "batch"
                corrected = entry.settings.preprocessing.changed(qc_correction=wanted)
                use = partial(self.session.workspace.change_settings, preprocessing=corrected)
                fault = "the instrument's drift" if design.order else "the steps between batches"
                advice = f"The {quality.is_qc.sum():,} pooled QCs can be used to remove {fault}."
                self.body.addWidget(Banner("info", advice, button("Correct with the QCs", use)))

    def _samples(self, entry: Entry, samples: Samples, pair: Pair) -> None:
        """Two plots and a table, which share one selection."""
        quality = samples.quality
        drawings: list[Callable[[Samples], Figure]] = [
            partial(pca_figure, pair=pair),
            distances_figure,
        ]
        self.plots = plots = [self.figure(draw(samples)) for draw in drawings]
        self.bar = bar = ExclusionBar(self.session, entry.dataset.sample_names)
        components = quality.components
        beyond = components.beyond_limits & ~quality.is_qc
        order = np.lexsort((-components.t2, quality.is_qc, ~beyond))
        table = sample_quality_table(entry.dataset, quality).take(order)
        caption = "Those beyond a limit come first. Press Enter on selected rows to exclude them."
        self.list = listing = self.table(table, caption)
        rows = quality.rows[order]

        def show_selection() -> None:
            selected = tuple(rows[listing.view.chosen].tolist())
            bar.show_selection(selected)
            for card, draw in zip(plots, drawings, strict=True):
                card.show_figure(draw(replace(samples, selected=selected)))

        def select(picked: list[int]) -> None:
            if listing.search.text():
                listing.search.clear()
            listing.view.choose(*np.flatnonzero(np.isin(rows, picked)).tolist())

        for card in plots:
            card.canvas.selects = True
            card.canvas.picked.connect(select)
        listing.view.selectionModel().selectionChanged.connect(show_selection)
        listing.view.content.modelReset.connect(show_selection)
        listing.view.activated.connect(lambda: self._ask_reason(bar))
        self.cards(*plots)
        self.body.addWidget(bar)
        self._list_excluded(entry)
        self.cards(listing, grows=True)

    def _ask_reason(self, bar: ExclusionBar) -> None:
        bar.reason.setFocus()
        self.area.ensureWidgetVisible(bar)

    def _list_excluded(self, entry: Entry) -> None:
        if entry.settings.design.exclusions:
            self.excluded = ExcludedCard(self.session, entry)
            self.cards(self.excluded)

    def _steps(self, samples: Samples) -> Card:
        self.stage = Choice("Stage to export", partial(setattr, self, "_stage"))
        self.stage.offer(_STAGES, self._stage)
        self.stage.setFixedWidth(230)
        *steps, _ = describe(samples.quality.prepared.options)
        caution = (
            "In this table the steps have seen every sample, so do not validate models on it. "
            "A run fits them again on each training set."
        )
        card = Card("Processed table", label(" ".join(steps)), label(caution, "caption"))
        card.tools.addWidget(self.stage)
        card.tools.addWidget(button("Export CSV", partial(self._export, samples), icon="save"))
        return card

    def _export(self, samples: Samples) -> None:
        """The table is made in the background too, since it can be large."""
        session = self.session
        table = partial(processed_table, samples.dataset, samples.quality, self._stage)
        with session.attempting():
            inputs = session.workspace.input_files()
            if path := files.ask_to_save(session.window, "processed.csv", "CSV", inputs):
                session.write(path, lambda: write_csv(table(), path))
