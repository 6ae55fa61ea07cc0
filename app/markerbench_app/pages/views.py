"""A page of results that shows one of several views, chosen by a row of buttons."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from PySide6.QtWidgets import QPushButton

from markerbench.results import Results
from markerbench.validation.evaluation import Evaluation
from markerbench_app.figures.figure import Figure
from markerbench_app.pages.page import ResultsPage
from markerbench_app.widgets.basics import button, row

View = Callable[[Results], None]


class ViewsPage(ResultsPage):
    _view = ""

    def views(self) -> Mapping[str, View]:
        raise NotImplementedError

    def fill_results(self, results: Results) -> None:
        views = self.views()
        self._view = self._view or next(iter(views))
        self.buttons = {name: self._button(name) for name in views}
        self.body.addLayout(row(*self.buttons.values(), spacing=4))
        views[self._view](results)

    def pick_scheme(self, results: Results) -> Evaluation:
        schemes = {place: each.scheme.label for place, each in enumerate(results.evaluations)}
        return results.evaluations[self.pick("Validation", schemes)]

    @contextmanager
    def in_a_row(self) -> Iterator[None]:
        """The drop-downs that are added meanwhile lie side by side."""
        first, across = self.body.count(), row(spacing=16)
        yield
        while (item := self.body.takeAt(first)) and (added := item.layout()):
            across.addLayout(added)
        self.body.addLayout(across)

    def in_pairs(self, figures: Iterable[Figure]) -> None:
        cards = list(map(self.figure, figures))
        for first in range(0, len(cards), 2):
            self.cards(*cards[first : first + 2])

    def _button(self, name: str) -> QPushButton:
        made = button(name, partial(self._turn_to, name), "segment")
        made.setCheckable(True)
        made.setChecked(name == self._view)
        return made

    def _turn_to(self, name: str) -> None:
        by_keyboard = self.buttons[name].hasFocus()
        self._view, self._drawn = name, None
        self.refresh()
        if by_keyboard:
            self.buttons[name].setFocus()
