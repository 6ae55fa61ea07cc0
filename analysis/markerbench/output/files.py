"""Writing a file whole or not at all."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from markerbench.notices import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write; it takes the place of `path` only once it is safely on disk."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(4)}.partial{target.suffix}")
    try:
        if target.is_file():
            if not os.access(target, os.W_OK):
                raise PermissionError(None, "The file is read-only")
            target.open("rb+").close()  # on Windows, this fails while Excel has it open
        target.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        remedy = (
            "Close it in any other program, such as Excel, or choose another folder."
            if isinstance(error, PermissionError)
            else "Choose another place, or make room there."
        )
        raise InputError(f"Could not save {path}: {error.strerror or error}. {remedy}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def is_among(path: Path, others: Iterable[Path]) -> bool:
    """Whether one of them is the same file. A project may name files that are out of reach."""
    for other in others:
        with suppress(OSError, ValueError):
            if path.samefile(other):
                return True
    return False


def write_bytes(content: bytes, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)
