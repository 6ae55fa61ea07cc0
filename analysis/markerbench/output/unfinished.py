"""Results that lack their later stages say so, wherever they go."""

from dataclasses import replace

from markerbench.notices import Notice, listed
from markerbench.results import Results

_CODE = "unfinished"


def marked_unfinished(results: Results) -> Results:
    """For what `compare` hands to `on_partial`."""
    validation = results.settings.validation
    stages = {
        "the panel": results.settings.panel.enabled and not results.panel,
        "the permutation test": validation.permutations and not results.permutation,
        "the error against number of features": validation.elimination and not results.elimination,
        "the accuracy against components": validation.sweeps and not results.sweeps,
    }
    lacking = listed(stage for stage, missing in stages.items() if missing)
    message = f"This run is unfinished: it lacks {lacking}."
    notice = Notice(_CODE, "warning", message, "If it was stopped, run it again for the rest.")
    return replace(results, notices=(notice, *results.notices))


def is_unfinished(results: Results) -> bool:
    return any(notice.code == _CODE for notice in results.notices)
