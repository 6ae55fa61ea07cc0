"""Importing the analysis takes seconds, so the start page does without it."""

import threading
from importlib import import_module

_IMPORTING = threading.Lock()


def import_analysis() -> None:
    """Call this first, from any thread: two threads must not race for these modules."""
    with _IMPORTING:
        for module in ("study", "reading", "output.project_file"):
            import_module(f"markerbench.{module}")
