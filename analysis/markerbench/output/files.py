"""Writing a file whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from markerbench.notices import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write; it takes the place of `path` only once it is safely on disk."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(4)}.partial{target.suffix}")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(None, "The file is read-only")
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
