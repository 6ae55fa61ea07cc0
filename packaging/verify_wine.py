"""The Windows installer's whole life, in a new Wine prefix: upgrade, use and removal."""

import shutil
import subprocess
import time
from pathlib import Path

from build import VERSION, Build, pack_windows
from checks import Numbers, check, check_command, check_program
from toolchain import Wine, install_debian_packages, run, windows_path

_USER = "Jürgen Müller"  # so that every folder of the program's has a space and an umlaut
_LIBRARIES = "markerbench-libraries"
_SECONDS_TO_DRAW = 10


class Windows:
    def __init__(self, build: Build, prefix: Path) -> None:
        self.build, self.wine = build, Wine(prefix, _USER)
        self.wine.create(build.folder / "python/ucrtbase.dll")
        profile = prefix / "drive_c/users" / _USER / "AppData"
        self.program = profile / "Local/Programs/Markerbench"
        self.local, self.preferences = (
            profile / "Local/Markerbench",
            profile / "Roaming/Markerbench",
        )
        self.shortcut = profile / "Roaming/Microsoft/Windows/Start Menu/Programs/Markerbench.lnk"

    def start(self, name: str, *arguments: str | Path) -> str:
        inside = (self.program / name).relative_to(self.wine.prefix / "drive_c")
        words = (windows_path(word) if isinstance(word, Path) else word for word in arguments)
        return self.wine.run("C:\\" + "\\".join(inside.parts), *words)

    def registry(self) -> str:
        self.wine.wait()
        return (self.wine.prefix / "user.reg").read_text()


def verify_under_wine(build: Build, home: Path, folder: Path, expected: Numbers) -> None:
    install_debian_packages("imagemagick", "xdotool")
    windows = Windows(build, home / "wine")
    try:
        _upgrade(windows, home)
        check_program(lambda *words: windows.start("Markerbench.exe", *words), folder, expected)
        check(not windows.preferences.exists(), "it leaves the user's preferences alone")
        check(any(windows.local.glob("Logs/*.log")), "it logs in the user's own folder")
        check_command(lambda *words: windows.start("markerbench.com", *words), folder / "compare")
        project = windows.program / "My project.mbench"
        shutil.copy(folder / "self-test/self-test.mbench", project)
        _double_click(windows, project, folder / "window.png")
        _uninstall(windows, project)
    finally:
        subprocess.run(["wineserver", "--kill"], env=windows.wine.env, check=False)


def _upgrade(windows: Windows, scratch: Path) -> None:
    """The older copy comes from the same installer script, with stand-ins for the program."""
    for name in ("Markerbench.exe", "console.exe", f"{_LIBRARIES}/obsolete.dll"):
        (scratch / "Markerbench" / name).parent.mkdir(exist_ok=True)
        (scratch / "Markerbench" / name).write_text("old")
    pack_windows(scratch, windows.build.folder / "assets", scratch / "older.exe", "0.0.1")
    windows.wine.run(scratch / "older.exe", "/S")
    check((windows.program / _LIBRARIES / "obsolete.dll").exists(), "an older copy is installed")
    windows.wine.run(windows.build.installer, "/S")
    built = _sizes(windows.build.folder / "frozen/Markerbench" / _LIBRARIES)
    check(_sizes(windows.program / _LIBRARIES) == built, "the upgrade leaves just the new files")
    check(f'"DisplayVersion"="{VERSION}"' in windows.registry(), "Windows lists the new version")
    check(windows.shortcut.exists(), "it is in the Start menu")


def _double_click(windows: Windows, project: Path, screenshot: Path) -> None:
    # Windows merges the user's file types with the computer's; Wine 8 reads only the latter.
    windows.wine.run("reg", "copy", r"HKCU\Software\Classes", r"HKLM\Software\Classes", "/s", "/f")
    # Not through a pipe, which would stay open for as long as the window does.
    command = ["wine", "start", "/unix", str(project)]
    subprocess.run(command, env=windows.wine.env, stdout=subprocess.DEVNULL, check=True)
    title = f"{project.stem}.*Markerbench"
    found = run("timeout", "180", "xdotool", "search", "--sync", "--onlyvisible", "--name", title)
    check(found, "a project opens in it from the file manager")
    time.sleep(_SECONDS_TO_DRAW)
    run("import", "-window", found.split()[0], screenshot)
    command = ["wine", str(windows.build.installer), "/S"]
    refused = subprocess.run(command, env=windows.wine.env, check=False).returncode
    check(refused and (windows.program / _LIBRARIES).exists(), "no upgrade runs while it is open")
    windows.wine.run("taskkill", "/im", "Markerbench.exe")  # as its close button does
    windows.wine.wait()
    logged = (windows.local / "Logs/markerbench.log").read_text(encoding="utf-8")
    faults = [word for word in ("Unexpected error", "access violation") if word in logged]
    check(not faults, f"it closes with no fault in its log {faults or ''}")


def _uninstall(windows: Windows, project: Path) -> None:
    windows.start("Uninstall Markerbench.exe", "/S")
    registry = windows.registry()
    check(list(windows.program.iterdir()) == [project], "removal leaves only the user's project")
    check(any(windows.preferences.glob("*.ini")), "and their preferences")
    traces = [key for key in ("Uninstall\\\\Markerbench", "Markerbench.Project") if key in registry]
    traces += [str(path) for path in (windows.shortcut, windows.local / "Cache") if path.exists()]
    check(not traces, f"and no menu entry, file type or cache {traces or ''}")


def _sizes(folder: Path) -> dict[Path, int]:
    files = filter(Path.is_file, folder.rglob("*"))
    return {file.relative_to(folder): file.stat().st_size for file in files}
