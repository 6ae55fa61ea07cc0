"""A page that shows the preprocessed table, and follows the settings as they are changed."""

from collections.abc import Callable
from functools import partial

from markerbench.dataset import Dataset
from markerbench.design import Design
from markerbench.notices import InputError
from markerbench.preprocessing import Preprocessing
from markerbench.quality import Quality, assess_quality
from markerbench_app.pages.page import Page
from markerbench_app.panels.preprocessing import spectra_preset
from markerbench_app.session import Session
from markerbench_app.widgets.banner import Banner
from markerbench_app.widgets.controls import button
from markerbench_app.workspace import Entry

Assessment = Quality | InputError
Subject = tuple[Dataset, Design, Preprocessing]  # what an assessment depends on


class AssessedPage(Page):
    """The old figures stay on screen until the new ones are ready, so that nothing jumps."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._known: tuple[Subject, Assessment] | None = None
        self._awaited: Subject | None = None
        self._on_show: Dataset | None = None  # if the page shows its assessment

    def depends_on(self, entry: Entry) -> object:
        return _subject(entry)

    def assessed(self, entry: Entry, fill_rest: Callable[[Assessment], object]) -> None:
        """As the last step of `fill`, like `later`."""

        def go_on(assessment: Assessment) -> None:
            self._known, self._on_show = (_subject(entry), assessment), entry.dataset
            fill_rest(assessment)

        if self._known and self._known[0] == _subject(entry):
            go_on(self._known[1])
        else:
            self.later(partial(_assess, entry), go_on)

    def offer_spectra_preset(self, entry: Entry, quality: Quality) -> None:
        options = quality.prepared.options
        if quality.spectra and not options.reshapes_spectra and options.scatter == "none":
            preset = spectra_preset(entry.settings.preprocessing)
            use = partial(self.session.workspace.change_settings, preprocessing=preset)
            advice = "Raman and infrared spectra usually need their baseline and scatter removed."
            self.body.addWidget(Banner("info", advice, button("Use the spectra preset", use)))

    def refresh(self) -> None:
        entry, jobs, slot = self.session.workspace.current, self.session.jobs, (self, "update")
        if self._known and (entry is None or entry.dataset is not self._known[0][0]):
            self._known = self._awaited = None
        is_live = entry is not None and entry.dataset is self._on_show and self.isVisible()
        if entry and is_live and self._known and self._known[0] != _subject(entry):
            if self._awaited != _subject(entry) or not jobs.is_running(slot):
                self._awaited = _subject(entry)
                update = partial(self._update, _subject(entry))
                jobs.start(slot, "Updating the figures", lambda _: _assess(entry), update)
            return
        jobs.cancel(slot)
        if is_live:
            with self.keeping_place():
                super().refresh()
            return
        self._on_show = None
        super().refresh()

    def _update(self, subject: Subject, assessment: Assessment) -> None:
        self._known = subject, assessment
        self.refresh()


def _subject(entry: Entry) -> Subject:
    return entry.dataset, entry.settings.design, entry.settings.preprocessing


def _assess(entry: Entry) -> Assessment:
    try:
        return assess_quality(entry.dataset, entry.settings.design, entry.settings.preprocessing)
    except InputError as error:
        return error
