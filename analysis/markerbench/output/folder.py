"""Filling a folder with results without harming what is there."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from markerbench.notices import InputError, listed
from markerbench.output.files import is_among, replacing

_RECORD = ".markerbench.json"  # checksums of the files written here, to know them again


class OutputFolder:
    def __init__(self, path: Path, inputs: Iterable[Path], overwrite: bool = False) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file. Name a folder for the results.")
        self.path, self._overwrite = path, overwrite
        self._inputs = list(inputs)
        try:
            self._written = dict(json.loads((path / _RECORD).read_bytes()))
        except (OSError, ValueError, TypeError):
            self._written = {}

    def require_free(self, names: Iterable[str]) -> None:
        """Only earlier results that nobody has changed are replaced without `overwrite`."""
        taken = [name for name in names if (self.path / name).is_file()]
        for name in taken:
            if is_among(self.path / name, self._inputs):
                raise InputError(
                    f"The results would replace your input, {self.path / name}. "
                    "Choose another folder."
                )
        foreign = [n for n in taken if self._written.get(n) != _checksum(self.path / n)]
        if foreign and not self._overwrite:
            raise InputError(
                f"{self.path} already holds {listed(foreign)}, which Markerbench did not write or "
                "which changed since. Choose another folder, or add --overwrite."
            )

    @contextmanager
    def filling(self) -> Iterator[Path]:
        """Yield an empty folder, whose files are copied in once all have been written."""
        with TemporaryDirectory() as scratch:
            yield Path(scratch)
            files = {
                file.relative_to(scratch).as_posix(): file
                for file in sorted(Path(scratch).rglob("*"))
                if file.is_file()
            }
            self.require_free(files)
            self._written |= {name: _checksum(file) for name, file in files.items()}
            # No file is replaced until all drafts are there, so a full disk mixes no two runs.
            with ExitStack() as drafts:
                record = drafts.enter_context(replacing(self.path / _RECORD))
                record.write_text(json.dumps(self._written, indent=1), encoding="utf-8")
                for name, file in files.items():
                    shutil.copyfile(file, drafts.enter_context(replacing(self.path / name)))


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
