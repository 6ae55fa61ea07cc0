"""Settings that describe themselves, so that forms, checks and help derive from one place."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from markerbench.notices import InputError


@dataclass(frozen=True)
class Parameter:
    """How one setting is shown. Its type and default are those of its field."""

    label: str
    help: str
    minimum: float | None = None
    maximum: float | None = None
    choices: Mapping[str, str] = field(default_factory=dict)  # stored value -> label
    unset: str = ""  # what None means, such as "Tuned" or "Off"
    picks: Literal["column", "feature"] | None = None  # the value names a part of the data set
    only_if: tuple[str, object] | None = None  # applies only while that sibling has that value


def option(default: Any, label: str, help: str, **details: Any) -> Any:
    """Declare a field of an `Options` class; `details` are further fields of `Parameter`."""
    parameter = Parameter(label, help, **details)
    declared = Field(
        default, title=label, description=help, ge=parameter.minimum, le=parameter.maximum
    )
    declared.metadata.append(parameter)
    return declared


class Options(BaseModel):
    """An immutable group of settings, checked when it is made."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        """The fields declared with `option`, in order."""
        return {
            key: entry
            for key, declared in cls.model_fields.items()
            for entry in declared.metadata
            if isinstance(entry, Parameter)
        }

    @classmethod
    def checked(cls, values: object) -> Self:
        """Build from plain data, with an error that a user can act on."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = fault.get("ctx", {}).get("error")
            if isinstance(cause, InputError):
                raise cause from None
            name = ".".join(map(str, fault["loc"])) or "settings"
            raise InputError(
                f"The setting “{name}” cannot be {fault['input']!r}. {fault['msg']}."
            ) from None

    def changed(self, **values: object) -> Self:
        return self.checked({**dict(self), **values})
