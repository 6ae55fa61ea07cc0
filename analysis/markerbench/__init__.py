"""Compare classifiers and find biomarkers in metabolomics and spectroscopy tables."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that the window can open before numba and scikit-learn have loaded.
_HOMES = {
    "Dataset": "dataset",
    "Design": "design",
    "InputError": "notices",
    "Results": "results",
    "Settings": "settings",
    "compare": "study",
    "read_table": "reading",
    "ExLDAPLS": "estimators",
    "LDA": "estimators",
    "LDAPLS": "estimators",
    "LinearSVM": "estimators",
    "PCALDA": "estimators",
    "PLSDA": "estimators",
    "PLSLDA": "estimators",
    "RandomForest": "estimators",
    "ShrinkageLDA": "estimators",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted([*globals(), *__all__])
