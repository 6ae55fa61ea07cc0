"""The pages, in the order of their tabs. A new one is a file with a `Page`, and a line here."""

from markerbench_app.pages.biomarkers import BiomarkersPage
from markerbench_app.pages.compare import ComparePage
from markerbench_app.pages.data import DataPage
from markerbench_app.pages.models import ModelsPage
from markerbench_app.pages.page import Page
from markerbench_app.pages.panel import PanelPage
from markerbench_app.pages.quality import QualityPage
from markerbench_app.pages.validate import ValidatePage

PAGES: list[type[Page]] = [
    DataPage,
    QualityPage,
    ComparePage,
    ValidatePage,
    ModelsPage,
    BiomarkersPage,
    PanelPage,
]
