"""Starting the installed program, which has no console and brings its kernels ready compiled."""

import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self

import numpy as np
import platformdirs

from markerbench_app import log
from markerbench_app.main import main

BUILD_STAMP = "build.txt"  # beside the kernels: a hash of all that they were compiled from


def start(bundle: Path) -> int:
    if sys.platform == "linux":
        # Programs that we start, such as a PDF viewer, must not load our copies of libraries.
        os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    cache = platformdirs.user_cache_path("Markerbench", appauthor=False)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as spare:
        try:
            log.write_to(platformdirs.user_log_path("Markerbench", appauthor=False))
            use_kernels(unpacked_kernels(bundle / "kernels", cache))
        except OSError:  # a profile that is full or read-only
            log.write_to(Path(spare))
            use_kernels(unpacked_kernels(bundle / "kernels", Path(spare)))
        return main()


def unpacked_kernels(shipped: Path, cache: Path) -> Path:
    """A copy that numba may add to. Its name is the build's, so no other build reads it."""
    folder = cache / (shipped / BUILD_STAMP).read_text()
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            draft = Path(scratch, "kernels")
            draft.mkdir()
            for file in shipped.iterdir():
                shutil.copyfile(file, draft / file.name)
            with suppress(OSError):  # another window was quicker
                draft.rename(folder)
    return folder


def use_kernels(folder: Path) -> None:
    """Keep compiled kernels in a folder named after the build. Call before importing numba."""
    os.environ["NUMBA_CACHE_DIR"] = str(folder)
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = f"{__name__}.{BuildLocator.__name__}"
    if family := _processor_family():
        os.environ["NUMBA_CPU_NAME"], os.environ["NUMBA_CPU_FEATURES"] = family, ""


def _processor_family() -> str | None:
    """What the shipped kernels are compiled for. An older processor compiles its own."""
    if sys.platform == "darwin" and platform.machine() == "arm64":
        return "apple-m1"
    found = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    return "x86-64-v3" if "X86_V3" in found or "AVX2" in found else None  # as numpy 2.4 or 2.3


class BuildLocator:
    """Tells numba where a kernel is kept, and that it is fresh only for this build.

    numba's own locators go by the program's path and contents, and miss a changed callee.
    """

    def __init__(self, function: Callable[..., object], file: str) -> None:
        self._py_file = file  # numba names it in warnings
        self._module = function.__module__
        self._folder = Path(os.environ["NUMBA_CACHE_DIR"])

    @classmethod
    def from_function(cls, function: Callable[..., object], file: str) -> Self:
        return cls(function, file)

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return self._module
