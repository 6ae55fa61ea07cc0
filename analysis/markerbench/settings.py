"""All that decides a result, as plain data."""

import json
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, field_validator

from markerbench.biomarkers import MarkerOptions, PanelOptions
from markerbench.design import Design
from markerbench.methods import METHODS
from markerbench.methods.base import Contestant
from markerbench.notices import InputError, listed
from markerbench.options import Options, option
from markerbench.preprocessing import Preprocessing
from markerbench.validation.schemes import Scheme, Validation


def _require_known(keys: Any) -> None:
    if unknown := [f"“{key}”" for key in keys if key not in METHODS]:
        raise InputError(
            f"There is no method {listed(unknown)}. The methods are {', '.join(METHODS)}."
        )


class Settings(Options):
    version: Literal[1] = 1
    design: Design = Design()
    preprocessing: Preprocessing = Preprocessing()
    methods: tuple[str, ...] = tuple(key for key, method in METHODS.items() if method.ticked)
    # Every option of every method is written out, so that a later default changes no saved run.
    method_options: dict[str, dict[str, Any]] = Field(default={}, validate_default=True)
    validation: Validation = Validation()
    markers: MarkerOptions = MarkerOptions()
    panel: PanelOptions = PanelOptions()
    seed: int = option(
        1,
        "Random seed",
        "The same seed gives the same splits, trees and shuffles.",
        minimum=0,
        maximum=2**31 - 1,
    )

    @field_validator("methods")
    @classmethod
    def _known_methods(cls, keys: tuple[str, ...]) -> tuple[str, ...]:
        _require_known(keys)
        return tuple(key for key in METHODS if key in keys)

    @field_validator("method_options")
    @classmethod
    def _written_out(cls, given: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
        _require_known(given)
        return {key: dict(m.options.checked(given.get(key, {}))) for key, m in METHODS.items()}

    def options_of(self, key: str) -> Options:
        options: Options = METHODS[key].options(**self.method_options[key])
        return options

    def contestants(self) -> dict[str, Contestant]:
        return {key: Contestant(METHODS[key], self.options_of(key)) for key in self.methods}

    def sample_columns(self) -> list[str]:
        """Those that these settings name, and that therefore cannot be features."""
        named = [
            *(getattr(self.design, key) for key in Design.parameters()),
            *(Scheme.parse(text).column for text in self.validation.schemes),
            *self.markers.covariates,
            self.preprocessing.normalisation_column,
        ]
        return list(filter(None, named))

    def overlaid(self, changes: dict[str, Any]) -> Self:
        """With nested changes, such as {"method_options": {"rf": {"trees": 500}}}."""
        return self.checked(_merged(self.model_dump(), changes))

    def overlaid_from(self, path: Path) -> Self:
        try:
            changes = json.loads(path.read_bytes())
        except (OSError, ValueError, RecursionError) as error:
            raise InputError(f"Could not read the settings in {path}: {error}") from error
        if not isinstance(changes, dict):
            raise InputError(f"{path} must hold a JSON object, as in an exported settings.json.")
        return self.overlaid(changes)


def _merged(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merged(base.get(key), value) for key, value in changes.items()}
