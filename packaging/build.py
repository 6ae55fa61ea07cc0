#!/usr/bin/env python3
"""Build an installer for this system or, on Debian, for Windows through Wine."""

import hashlib
import os
import platform
import runpy
import shutil
import sys
from argparse import ArgumentParser
from dataclasses import dataclass
from pathlib import Path

from toolchain import (
    HOST,
    PACKAGING,
    REQUIREMENTS,
    ROOT,
    Python,
    emptied,
    install_debian_packages,
    native_python,
    run,
    wine_python,
)

VERSION: str = runpy.run_path(str(ROOT / "analysis/markerbench/__init__.py"))["__version__"]
_MOST_BYTES = 120_000_000  # of the Windows installer
# Qt needs these in order to start, and the bundle takes copies of the less common ones.
_QT_PACKAGES = (
    *("binutils", "libegl1", "libgl1", "libdbus-1-3", "libfontconfig1", "libxkbcommon-x11-0"),
    *("libxcb-cursor0", "libxcb-icccm4", "libxcb-keysyms1", "libxcb-shape0"),
)


@dataclass(frozen=True)
class Build:
    system: str
    work: Path

    @property
    def folder(self) -> Path:
        return self.work / self.system

    @property
    def installer(self) -> Path:
        ending = {
            "windows": "Windows-Setup.exe",
            "macos": f"macOS-{'Apple-silicon' if platform.machine() == 'arm64' else 'Intel'}.dmg",
            "linux": f"Linux-{platform.machine()}.tar.gz",
        }[self.system]
        return self.work / "installers" / f"Markerbench-{VERSION}-{ending}"

    def python(self) -> Python:
        if self.system == "linux":
            install_debian_packages(*_QT_PACKAGES)
        return native_python(self.folder) if self.system == HOST else wine_python(self.folder)


def chosen_builds(description: str | None) -> list[Build]:
    """From the command line. Starts again on a virtual display if Linux has none."""
    possible = ["linux", "windows"] if HOST == "linux" else [HOST]
    parser = ArgumentParser(description=description)
    parser.add_argument("systems", nargs="+", choices=possible)
    parser.add_argument(
        "--work", type=Path, default=ROOT / "build", help="keeps the tools and the installers"
    )
    options = parser.parse_args()
    if sys.version_info[:2] != (3, 11):
        parser.error("The installers are built with Python 3.11.")
    if HOST == "linux" and not os.environ.get("DISPLAY"):
        install_debian_packages("xvfb", "xauth")
        screen = "--server-args=-screen 0 1600x1000x24"
        os.execvp("xvfb-run", ["xvfb-run", "--auto-servernum", screen, *sys.orig_argv])
    return [Build(system, options.work.resolve()) for system in options.systems]


def kernel_stamp(analysis: Path) -> str:
    """Of every source file, since a kernel takes in callees and constants from other files."""
    files = [REQUIREMENTS, *sorted(analysis.rglob("*.py"))]
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()[:16]


def make(build: Build) -> None:
    python, folder = build.python(), build.folder
    kernels = folder / "kernels" / kernel_stamp(ROOT / "analysis")
    python.run(PACKAGING / "compile_kernels.py", kernels, cwd=folder)
    assets, frozen = emptied(folder / "assets"), emptied(folder / "frozen")
    places = ("--distpath", frozen, "--workpath", emptied(folder / "pyinstaller"))
    spec = (PACKAGING / "markerbench.spec", "--", kernels, assets)
    python.run("-m", "PyInstaller", "--log-level=WARN", *places, *spec, cwd=folder)
    build.installer.parent.mkdir(exist_ok=True)
    build.installer.unlink(missing_ok=True)
    pack = {"windows": pack_windows, "macos": _pack_macos, "linux": _pack_linux}[build.system]
    pack(frozen, assets, build.installer)
    print(f"{build.installer}: {build.installer.stat().st_size / 1e6:.1f} MB")


def pack_windows(frozen: Path, assets: Path, installer: Path, version: str = VERSION) -> None:
    defines = {
        # NSIS for Windows makes only 32-bit installers, and Wine without wine32 runs only 64-bit.
        "TARGET": "x86-unicode" if HOST == "windows" else "amd64-unicode",
        "VERSION": version,
        "BUNDLE": frozen / "Markerbench",
        "ASSETS": assets,
        "OUTPUT": installer,
    }
    flags = [f"-D{name}={value}" for name, value in defines.items()]
    run(_makensis(), "-V2", "-WX", *flags, PACKAGING / "installer.nsi")
    if installer.stat().st_size > _MOST_BYTES:
        sys.exit(f"{installer} is larger than {_MOST_BYTES / 1e6:.0f} MB.")


def _makensis() -> str | Path:
    if found := shutil.which("makensis"):
        return found
    usual = Path(os.environ["PROGRAMFILES(X86)"], "NSIS", "makensis.exe")
    if not usual.exists():
        run("winget", "install", "--exact", "--id", "NSIS.NSIS", "--accept-source-agreements")
    return usual


def _pack_macos(frozen: Path, assets: Path, installer: Path) -> None:
    disk = emptied(frozen / "disk")
    (frozen / "Markerbench.app").rename(disk / "Markerbench.app")
    (disk / "Applications").symlink_to("/Applications")
    shutil.copy(assets / "Licences.txt", disk)
    layout = ("-volname", "Markerbench", "-fs", "HFS+", "-format", "ULMO")
    run("hdiutil", "create", *layout, "-srcfolder", disk, installer)
    if identity := os.environ.get("MACOS_SIGNING_IDENTITY"):
        run("codesign", "--sign", identity, "--timestamp", installer)
    if keychain := os.environ.get("MACOS_NOTARY_KEYCHAIN"):
        account = ("--keychain", keychain, "--keychain-profile", "markerbench")
        run("xcrun", "notarytool", "submit", installer, *account, "--wait")
        run("xcrun", "stapler", "staple", installer)


def _pack_linux(frozen: Path, assets: Path, installer: Path) -> None:
    icon = ROOT / "resources/markerbench_resources/icons/markerbench.svg"
    for file in (*(PACKAGING / "linux").iterdir(), assets / "Licences.txt", icon):
        shutil.copy(file, frozen / "Markerbench")
    run(
        "tar",
        "--create",
        "--gzip",
        "--owner=0",
        "--group=0",
        "--file",
        installer,
        "Markerbench",
        cwd=frozen,
    )


if __name__ == "__main__":
    for chosen in chosen_builds(__doc__):
        make(chosen)
