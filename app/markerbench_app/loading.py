"""Importing the analysis and the pages takes seconds, so the start page does without them."""

import gc
import threading
from functools import cache
from importlib import import_module

_IMPORTING = threading.Lock()
_MODULES = (
    "markerbench.study",
    "markerbench.reading",
    "markerbench.output.project_file",
    "markerbench_app.workbench",
)


def import_analysis() -> None:
    """Call this first, from any thread: two threads must not race for these modules."""
    with _IMPORTING:
        _import_once()


@cache
def _import_once() -> None:
    for module in _MODULES:
        import_module(module)
        gc.freeze()  # or each full collection, on the GUI thread, would go through all of it
