import shutil
import subprocess
import sys

from markerbench_app.frozen import BUILD_STAMP, unpacked_kernels

CALLER = """
from markerbench.kernels import kernel
from callee import step

@kernel
def answer():
    return step() + 1
"""
CALLEE = """
from markerbench.kernels import kernel

@kernel
def step():
    return {}
"""
RUN = """
import sys
from pathlib import Path
from markerbench_app.frozen import use_kernels

use_kernels(Path(sys.argv[1]))
from caller import answer

print(answer(), "loaded" if answer.stats.cache_hits else "compiled")
"""


def python(code, *arguments, cwd):
    command = [sys.executable, "-B", "-c", code, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def test_shipped_kernels_load_anywhere_and_never_outlive_their_source(script, tmp_path):
    source, installed, cache = tmp_path / "source", tmp_path / "Müller Lab", tmp_path / "cache"
    source.mkdir()
    (source / "caller.py").write_text(CALLER)
    (source / "callee.py").write_text(CALLEE.format(10))
    shipped = tmp_path / script("build").kernel_stamp(source)
    assert python(RUN, shipped, cwd=source) == "11 compiled\n"
    (shipped / BUILD_STAMP).write_text(shipped.name)

    shutil.copytree(source, installed)
    assert python(RUN, unpacked_kernels(shipped, cache), cwd=installed) == "11 loaded\n"

    # The worst case: only a callee has changed, and the old kernels are still in the bundle.
    (installed / "callee.py").write_text(CALLEE.format(20))
    (shipped / BUILD_STAMP).write_text(script("build").kernel_stamp(installed))
    assert python(RUN, unpacked_kernels(shipped, cache), cwd=installed) == "21 compiled\n"


def test_without_a_console_output_and_faults_go_to_the_log(tmp_path):
    code = """
import sys
from pathlib import Path
from markerbench.notices import InputError
from markerbench_app import log

sys.stdout = sys.stderr = None
log.write_to(Path("logs"))
print("β-Alanine")
log.record(InputError("Patient 12 has no group"))
log.record(KeyError("a fault"))
"""
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs/markerbench.log").write_text("earlier\n" * 200_000)
    python(code, cwd=tmp_path)
    written = (tmp_path / "logs/markerbench.log").read_text(encoding="utf-8")
    assert "β-Alanine" in written and "KeyError: 'a fault'" in written
    assert "Patient" not in written and "earlier" not in written
    assert (tmp_path / "logs/markerbench.old.log").exists()
