"""Which versions computed a result. A project may be reported on long after, by others."""

import platform
from dataclasses import replace

import numba
import numpy as np
import scipy

from markerbench import __version__
from markerbench.notices import Notice
from markerbench.results import Results

_CODE = "other-software"


def software(results: Results | None = None) -> str:
    """A sentence about those results, or about any that are computed now."""
    for notice in results.notices if results else ():
        if notice.code == _CODE:
            return notice.message
    return (
        f"The analysis ran in Markerbench {__version__} (Python {platform.python_version()}, "
        f"NumPy {np.__version__}, SciPy {scipy.__version__}, Numba {numba.__version__})."
    )


def computed_by(sentence: str, results: Results) -> Results:
    """With a notice, unless they have one already or this installation is the same."""
    if sentence == software() or software(results) != software():
        return results
    remedy = "A new run with other versions may differ slightly."
    return replace(results, notices=(*results.notices, Notice(_CODE, "info", sentence, remedy)))
