"""Runs the self-test's steps, apart from the user's own settings, and writes what happened."""

import faulthandler
import json
import platform
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from numba.core.event import install_recorder
from PySide6.QtCore import QSettings

from markerbench import __version__
from markerbench.notices import InputError
from markerbench_app import log
from markerbench_app.launch import ensure_application
from markerbench_app.self_test.tour import Tour

RECORD = "self-test.json"
_MOST_SECONDS = 900  # for one step: a dialog that waits for an answer must not hang a build
_NETWORK = ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname")


def self_test(folder: Path, offscreen: bool) -> int:
    """Return the exit code."""
    _claim(folder)
    log.write_to(folder)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as preferences:
        # The recent files and the autosave go with the preferences.
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, preferences)
        ensure_application(offscreen)
        tour = Tour(folder)
        sys.excepthook = lambda _kind, error, _trace: tour.faults.append(error)
        sys.addaudithook(_refuse_network)
        with install_recorder("numba:compile") as compiling:
            steps = run_steps(tour.steps())
        tour.close()
    compiled = {event.data["dispatcher"].py_func for _, event in compiling.buffer}
    passed = not any(step["error"] for step in steps)
    record = {
        "passed": passed,
        "version": __version__,
        "system": platform.platform(),
        "kernels_compiled": sorted(f"{each.__module__}.{each.__name__}" for each in compiled),
        "steps": steps,
        "numbers": tour.numbers,
    }
    (folder / RECORD).write_text(json.dumps(record, indent=1), encoding="utf-8")
    print(f"The self-test {'passed' if passed else 'FAILED'}. The details are in {RECORD}.")
    return 0 if passed else 1


def run_steps(steps: Iterable[tuple[str, Callable[[], object]]]) -> list[dict[str, Any]]:
    """A step that fails does not stop the others."""
    outcomes = []
    for name, step in steps:
        log.LOGGER.info("Self-test: %s", name)
        started, error = time.perf_counter(), ""
        faulthandler.dump_traceback_later(_MOST_SECONDS, exit=True, file=sys.stderr)
        try:
            step()
        except Exception:
            error = traceback.format_exc()
        faulthandler.cancel_dump_traceback_later()
        seconds = round(time.perf_counter() - started, 1)
        print(f"{'FAILED' if error else 'ok':6} {name} ({seconds} s)\n{error}", end="", flush=True)
        outcomes.append({"name": name, "seconds": seconds, "error": error})
    return outcomes


def _claim(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        taken = any(folder.iterdir())
    except OSError as error:
        raise InputError(f"Could not use {folder}: {error.strerror}. Name a new folder.") from error
    if taken:
        raise InputError(f"{folder} is not empty. Name a new folder for the self-test.")


def _refuse_network(event: str, _arguments: object) -> None:
    if event in _NETWORK:
        raise RuntimeError(f"Markerbench must not use the network, but called {event}.")
