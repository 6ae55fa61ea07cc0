#!/usr/bin/env python3
"""Install Markerbench into .venv, then run it.

python3 run.py [ARGUMENTS]    the same as: markerbench [ARGUMENTS]
python3 run.py test [...]     every check; further arguments go to pytest
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
OLDEST_PYTHON = (3, 11)


def call(program: str, *arguments: str, cwd: "Path | None" = None) -> int:
    return subprocess.call([str(PROGRAMS / program), *arguments], cwd=cwd)


def install(extras: str) -> None:
    """Does nothing if these requirements, or more, are already installed."""
    stamp = ENVIRONMENT / "installed.txt"
    wanted = (
        hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest() + extras
    )
    if stamp.exists() and stamp.read_text().startswith(wanted):
        return
    print("Installing Markerbench into .venv. The first time takes a few minutes.", flush=True)
    has_pip = any(PROGRAMS.glob("pip*"))
    if not has_pip and subprocess.call([sys.executable, "-m", "venv", str(ENVIRONMENT)]):
        sys.exit("Could not make .venv. On Debian or Ubuntu, run: sudo apt install python3-venv")
    if call("python", "-m", "pip", "install", "--quiet", "--editable", f".{extras}", cwd=ROOT):
        sys.exit("The installation failed; pip's message is above. Check the network and retry.")
    stamp.write_text(wanted)


def check(pytest_arguments: "list[str]") -> int:
    checks = [
        ["ruff", "check", "."],
        ["ruff", "format", "--check", "."],
        ["mypy"],
        ["lint-imports"],
        ["pytest", "-q", "-n", "auto", "--maxprocesses", "4", *pytest_arguments],
    ]
    failed = [" ".join(command[:2]) for command in checks if call(*command, cwd=ROOT)]
    if failed:
        print(f"Failed: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Markerbench needs Python 3.11 or later, from https://www.python.org/downloads/")
    if arguments[:1] == ["test"]:
        install("[test]")
        return check(arguments[1:])
    install("")
    return call("markerbench", *arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
