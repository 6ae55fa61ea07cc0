"""The pages, in the order of their tabs. A new one is a file with a `Page`, and a line here."""

from markerbench_app.pages.biomarkers import BiomarkersPage
from markerbench_app.pages.compare import ComparePage
from markerbench_app.pages.data import DataPage
from markerbench_app.pages.page import Page

PAGES: list[type[Page]] = [
    DataPage,
    ComparePage,
    BiomarkersPage,
]
