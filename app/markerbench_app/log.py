"""The log of faults, for a program that has no console to show them on."""

import faulthandler
import logging
import platform
import sys
from contextlib import suppress
from pathlib import Path

from markerbench import __version__
from markerbench.notices import InputError

LOGGER = logging.getLogger("markerbench")
_MOST_BYTES = 1_000_000


def write_to(folder: Path) -> None:
    """Also takes what is printed, if there is nowhere else for it to go."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "markerbench.log"
    with suppress(OSError):  # there is none yet, or another window holds it
        if path.stat().st_size > _MOST_BYTES:
            path.replace(folder / "markerbench.old.log")
    file = path.open("a", buffering=1, encoding="utf-8", errors="backslashreplace")
    sys.stdout, sys.stderr = sys.stdout or file, sys.stderr or file
    logging.basicConfig(stream=file, format="%(asctime)s %(levelname)s %(message)s", force=True)
    logging.captureWarnings(True)
    faulthandler.enable(file)
    LOGGER.setLevel(logging.INFO)
    LOGGER.info(
        "Markerbench %s on %s, Python %s", __version__, sys.platform, platform.python_version()
    )


def record(error: BaseException) -> None:
    """Faults in the user's input are left out: they may quote the data."""
    if not isinstance(error, InputError):
        LOGGER.error("Unexpected error", exc_info=error)
