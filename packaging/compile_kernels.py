"""Fill the given folder with compiled kernels, by running the self-test's studies."""

import sys
import tempfile
from pathlib import Path

from markerbench_app.frozen import BUILD_STAMP, use_kernels


def compile_kernels(folder: Path) -> None:
    use_kernels(folder)
    # Only now, since these import numba.
    from markerbench.reading import read_table
    from markerbench.study import compare
    from markerbench_app.self_test.studies import STUDIES, write_tables

    for study in STUDIES.values():
        compare(study.example.load(), study.settings)
    with tempfile.TemporaryDirectory() as scratch:
        for path in write_tables(Path(scratch)):
            read_table(path)
    (folder / BUILD_STAMP).write_text(folder.name)


if __name__ == "__main__":
    compile_kernels(Path(sys.argv[1]))
