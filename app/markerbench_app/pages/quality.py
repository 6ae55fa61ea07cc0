"""Whether the study is sound, and what preprocessing does to it. No run is needed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QBoxLayout

from markerbench.output.quality_tables import processed_table, sample_quality_table
from markerbench.output.table import write_csv
from markerbench.preprocessing import Stage, describe
from markerbench.preprocessing.resolving import unmet_needs
from markerbench.quality import Quality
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
from markerbench_app.widgets.controls import button
from markerbench_app.widgets.drop_downs import Choice
from markerbench_app.widgets.exclusions import ExcludedCard, ExclusionBar
from markerbench_app.widgets.layouts import Card
from markerbench_app.widgets.saving import save_file
from markerbench_app.widgets.text import label
from markerbench_app.workspace import Entry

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
        views = {
            "Overview": self._overview,
            "Before and after": self._before_and_after,
            "Components": self._components,
            "Missing values": self._missing,
            "Heat map": self._heat_map,
        }
        views[self.pick_view(list(views))](entry, quality)

    def _overview(self, entry: Entry, quality: Quality) -> None:
        self.headline(quality.headline, quality.summary)
        # The exclusions have a card, and the Data page says what kind of table this is.
        self.notices(n for n in quality.notices if n.code not in ("excluded", "table-kind"))
        self.offer_spectra_preset(entry, quality)
        self._offer_qc_correction(entry, quality)
        choices = self.choices()
        samples = self._coloured(entry, quality, choices)
        pair = self.pick("Components", component_pairs(samples), choices)
        self._samples(entry, samples, pair)

    def _before_and_after(self, entry: Entry, quality: Quality) -> None:
        self.headline("These figures follow the Preprocessing settings.", quality.summary)
        self.notices(n for n in quality.prepared.notices if n.code != "table-kind")
        self.offer_spectra_preset(entry, quality)
        self._offer_qc_correction(entry, quality)
        samples = self._coloured(entry, quality, self.choices())
        for figure in change_figures(samples):
            self.cards(self.figure(figure))
        self.cards(self._steps(samples))

    def _components(self, entry: Entry, quality: Quality) -> None:
        self.headline(
            f"The first principal component holds {quality.components.explained[0]:.0%} of the "
            "variation between samples.",
            "Components are found without looking at the groups.",
        )
        samples = Samples(entry.dataset, quality, None)
        pair = self.pick("Components", component_pairs(samples))
        self.cards(self.figure(scree_figure(samples)), self.figure(loadings_figure(samples, pair)))

    def _missing(self, entry: Entry, quality: Quality) -> None:
        shares = quality.missing.by_sample
        worst = entry.dataset.sample_names[quality.rows[shares.argmax()]]
        self.headline(
            f"The sample with most missing values is {worst}, with {shares.max():.1%}."
            if shares.any()
            else "No value is missing."
        )
        figure = missing_map_figure(Samples(entry.dataset, quality, None))
        self.cards(self.figure(figure), grows=True)

    def _heat_map(self, entry: Entry, quality: Quality) -> None:
        self.headline("Samples with similar profiles lie side by side, and so do features.")
        sizes = {
            True: "The top few, with names",
            False: f"The top {len(quality.heat_map.features)}",
        }
        choices = self.choices()
        samples = self._coloured(entry, quality, choices)
        card = self.figure(heat_map_figure(samples, self.pick("Features", sizes, choices)))
        card.setMinimumHeight(500)
        self.cards(card, grows=True)

    def _coloured(self, entry: Entry, quality: Quality, choices: QBoxLayout) -> Samples:
        group = entry.settings.design.group
        columns = {name: name for name in entry.dataset.sample_annotations if name != group}
        other = self.pick("Colour by", {"": group or "Nothing", **columns}, choices)
        return Samples(entry.dataset, quality, other or group)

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
        plots = [self.figure(draw(samples)) for draw in drawings]
        bar = ExclusionBar(self.session, entry.dataset.sample_names)
        components = quality.components
        beyond = components.beyond_limits & ~quality.is_qc
        order = np.lexsort((-components.t2, quality.is_qc, ~beyond))
        table = sample_quality_table(entry.dataset, quality).take(order)
        caption = "Those beyond a limit come first. Press Enter on selected rows to exclude them."
        listing = self.table(table, caption)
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
            self.cards(ExcludedCard(self.session, entry))

    def _steps(self, samples: Samples) -> Card:
        stage = Choice("Stage to export", partial(setattr, self, "_stage"))
        stage.offer(_STAGES, self._stage)
        stage.setFixedWidth(230)
        *steps, _ = describe(samples.quality.prepared.options)
        caution = (
            "In this table the steps have seen every sample, so do not validate models on it. "
            "A run fits them again on each training set."
        )
        card = Card("Processed table", label(" ".join(steps)), label(caution, "caption"))
        card.tools.addWidget(stage)
        card.tools.addWidget(button("Export CSV", partial(self._export, samples), icon="save"))
        return card

    def _export(self, samples: Samples) -> None:
        """The table is made in the background too, since it can be large."""
        table = partial(processed_table, samples.dataset, samples.quality, self._stage)
        save_file(self.session, "processed.csv", "CSV", lambda path: write_csv(table(), path))
