#!/usr/bin/env python3
"""Install what build.py made, and check it against a run from source."""

import tarfile
import tempfile
from functools import partial
from pathlib import Path

from build import Build, chosen_builds
from checks import Numbers, check, check_command, check_program, self_test_record
from toolchain import HOST, emptied, run
from verify_wine import verify_under_wine


def numbers_from_source(work: Path) -> Numbers:
    """With kernels compiled afresh for this processor, so that no shipped one is trusted."""
    folder = emptied(work / "verified" / "source")
    arguments = ("-m", "markerbench_app", "--self-test", folder / "self-test")
    python = Build(HOST, work).python()
    python.run(*arguments, cwd=folder, NUMBA_CACHE_DIR=str(folder / "kernels"))
    return self_test_record(folder / "self-test")["numbers"]


def verify_linux(build: Build, home: Path, folder: Path, expected: Numbers) -> None:
    with tarfile.open(build.installer) as archive:
        archive.extractall(home, filter="data")
    env = {
        "HOME": str(home),
        **{f"XDG_{kind}_HOME": "" for kind in ("CACHE", "CONFIG", "DATA", "STATE")},
    }
    start = partial(run, home / "Markerbench/markerbench", env=env, cwd=home)
    check_program(start, folder, expected)
    check(not (home / ".config/Markerbench").exists(), "it leaves the user's preferences alone")
    check_command(start, folder / "compare")
    run(home / "Markerbench/add-to-menu.sh", env=env)
    entry = (home / ".local/share/applications/markerbench.desktop").read_text(encoding="utf-8")
    check(f'Exec="{home}/Markerbench/markerbench"' in entry, "its menu entry points at it")


def verify_macos(build: Build, home: Path, folder: Path, expected: Numbers) -> None:
    disk, app = home / "disk", home / "Markerbench.app"
    run("hdiutil", "attach", build.installer, "-nobrowse", "-mountpoint", disk)
    run("ditto", disk / app.name, app)
    run("hdiutil", "detach", disk)
    start = partial(run, app / "Contents/MacOS/markerbench", cwd=home)
    check_program(start, folder, expected)
    check_command(start, folder / "compare")
    run("codesign", "--verify", "--deep", "--strict", app)


def verify_windows(build: Build, home: Path, folder: Path, expected: Numbers) -> None:
    """This takes over the Start-menu entry of any Markerbench that this user has installed."""
    # NSIS wants these folders without quotes, spaces or not.
    run(build.installer, "/S", *f"/D={home}".split(" "))
    check_program(partial(run, home / "Markerbench.exe", cwd=folder), folder, expected)
    check_command(partial(run, home / "markerbench.com", cwd=folder), folder / "compare")
    run(home / "Uninstall Markerbench.exe", "/S", *f"_?={home}".split(" "))
    check(not (home / "markerbench-libraries").exists(), "the uninstaller removes it")


def verify(builds: list[Build]) -> None:
    for build in builds:
        check(build.installer.exists(), f"{build.installer} has been built")
    expected = numbers_from_source(builds[0].work)
    native = {"linux": verify_linux, "macos": verify_macos, "windows": verify_windows}[HOST]
    for build in builds:
        folder = emptied(build.work / "verified" / build.system)
        with tempfile.TemporaryDirectory(prefix="Müller Lab ") as home:
            method = native if build.system == HOST else verify_under_wine
            method(build, Path(home), folder, expected)
        print(f"{build.installer.name} passed. Its results and screenshots are in {folder}")


if __name__ == "__main__":
    verify(chosen_builds(__doc__))
