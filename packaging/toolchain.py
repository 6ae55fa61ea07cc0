"""The Python that an installer is built with: this system's, or Windows's under Wine."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
SOURCES = [ROOT / "analysis", ROOT / "app", ROOT / "resources"]
REQUIREMENTS = PACKAGING / "requirements.txt"
HOST = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
_WINDOWS_PYTHON = "python=3.11.16"
_WINE_PACKAGES = (
    "wine",
    "wine64",
    "nsis",
    "fonts-wine",
    "fonts-liberation",
    "binutils-mingw-w64-x86-64",
)
_PIP_INSTALL = ("-m", "pip", "install", "--quiet", "--no-deps", "--only-binary=:all:")


def run(*command: str | Path, env: dict[str, str] | None = None, cwd: Path | None = None) -> str:
    """Show the output and return it. It is piped, as Python under Wine cannot write to a file."""
    lines = []
    with subprocess.Popen(
        command,
        env=os.environ | (env or {}),
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            print(line, end="", flush=True)
            lines.append(line)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return "".join(lines)


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def install_debian_packages(*names: str) -> None:
    if subprocess.run(["dpkg", "--status", *names], capture_output=True).returncode:
        apt = ["apt-get"] if os.getuid() == 0 else ["sudo", "apt-get"]
        run(*apt, "update", "-qq")
        run(*apt, "install", "-y", "-qq", "--no-install-recommends", *names)


@dataclass(frozen=True)
class Wine:
    """A Windows of its own, in one folder."""

    prefix: Path
    user: str = "builder"

    @property
    def env(self) -> dict[str, str]:
        return os.environ | {
            "WINEPREFIX": str(self.prefix),
            "WINEARCH": "win64",
            "WINEDEBUG": "-all",
            # Wine 8's own C runtime lacks functions that numpy calls.
            "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe=d;ucrtbase=n,b",
            "LC_ALL": "C.UTF-8",
            "USER": self.user,
        }

    def run(self, *command: str | Path) -> str:
        return run("wine", *command, env=self.env, cwd=self.prefix)

    def wait(self) -> None:
        """Until every program in it has ended."""
        run("wineserver", "--wait", env=self.env)

    def create(self, c_runtime: Path) -> None:
        emptied(self.prefix)
        self.run("wineboot", "--init")
        self.run("winecfg", "-v", "win10")
        no_dialog = ("/v", "ShowCrashDialog", "/t", "REG_DWORD", "/d", "0")
        self.run("reg", "add", r"HKCU\Software\Wine\WineDbg", *no_dialog)
        self.wait()
        system = self.prefix / "drive_c/windows/system32"
        shutil.copy(c_runtime, system)
        stand_in = (PACKAGING / "bcryptprimitives.def", "-o", system / "bcryptprimitives.dll")
        run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", *stand_in)


def windows_path(path: Path) -> str:
    """As a program under Wine sees it."""
    return "Z:" + str(path).replace("/", "\\")


@dataclass(frozen=True)
class Python:
    """One with the pinned requirements, which imports Markerbench from this checkout."""

    program: Path
    wine: Wine | None = None

    def run(self, *arguments: str | Path, cwd: Path, **env: str) -> None:
        env |= {"PYTHONUTF8": "1", "PYTHONPATH": os.pathsep.join(map(str, SOURCES))}
        if self.wine is None:
            run(self.program, *arguments, env=env, cwd=cwd)
            return
        home = self.program.parent
        env = (
            self.wine.env
            | env
            | {
                "PYTHONPATH": ";".join(map(windows_path, SOURCES)),
                "WINEPATH": ";".join(map(windows_path, (home, home / "Library/bin"))),
            }
        )
        words = [windows_path(word) if isinstance(word, Path) else word for word in arguments]
        run("wine", self.program, *words, env=env, cwd=cwd)


def native_python(folder: Path) -> Python:
    program = folder / "python" / ("Scripts/python.exe" if HOST == "windows" else "bin/python")

    def install() -> None:
        run(sys.executable, "-m", "venv", folder / "python")
        if HOST == "macos":
            # Left to itself, pip would take wheels that need the builder's own macOS version.
            oldest = f"--platform=macosx_12_0_{os.uname().machine}"
            packages = folder / "python/lib/python3.11/site-packages"
            run(program, "-m", "pip", "uninstall", "--quiet", "--yes", "setuptools")
            run(program, *_PIP_INSTALL, "-r", REQUIREMENTS, oldest, "--target", packages)
        else:
            run(program, *_PIP_INSTALL, "-r", REQUIREMENTS)

    _once(folder, install)
    return Python(program)


def wine_python(folder: Path) -> Python:
    install_debian_packages(*_WINE_PACKAGES)
    home, wine = folder / "python", Wine(folder / "wine")

    def install() -> None:
        if not shutil.which("micromamba"):
            sys.exit("Install micromamba first. It fetches the Python for Windows.")
        where = ("--prefix", home, "--platform", "win-64", "--channel", "conda-forge")
        run("micromamba", "create", "--quiet", "--yes", *where, _WINDOWS_PYTHON)
        run(sys.executable, "-m", "venv", folder / "pip")
        target = ("--platform=win_amd64", "--no-compile", "--target", home / "Lib/site-packages")
        run(folder / "pip/bin/python", *_PIP_INSTALL, "-r", REQUIREMENTS, *target)
        wine.create(home / "ucrtbase.dll")

    _once(folder, install)
    return Python(home / "python.exe", wine)


def _once(folder: Path, install: Callable[[], None]) -> None:
    """Start afresh whenever the pins have changed."""
    stamp, wanted = folder / "installed.txt", _WINDOWS_PYTHON + REQUIREMENTS.read_text()
    if not stamp.exists() or stamp.read_text() != wanted:
        emptied(folder)
        install()
        stamp.write_text(wanted)
