"""What the analysis has to tell the user, as data."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Severity = Literal["info", "warning"]


class InputError(ValueError):
    """A fault in the user's file or settings. The message names the cause and the remedy."""


@dataclass(frozen=True)
class SubjectFix:
    """A subject column that would settle a notice; `values` holds it if it has yet to be made."""

    column: str
    values: tuple[str, ...] = ()


@dataclass(frozen=True)
class Notice:
    code: str
    severity: Severity
    message: str
    remedy: str = ""
    fix: SubjectFix | None = None

    @property
    def text(self) -> str:
        return f"{self.message} {self.remedy}".strip()


def listed(names: Iterable[str], most: int = 6) -> str:
    """Names as a phrase: "a, b and c", or "a, b and 7 more"."""
    items = list(names)
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
