"""The licences of all that is in a bundle, as one text file."""

import json
import re
import subprocess
import sys
import sysconfig
from collections.abc import Collection, Iterator
from importlib import metadata
from pathlib import Path

from toolchain import PACKAGING, ROOT

from markerbench_resources import FOLDER

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_QT = ("PySide6_Essentials", "shiboken6")  # their wheels do not hold the LGPL
_NOT_TEXT = (".RTF", ".DOCX")  # Microsoft's licences come in these forms too
Notice = tuple[str, list[Path]]


def notices_text(bundled: Collection[Path]) -> str:
    """`bundled` are the files that the bundle was made from."""
    qt = [PACKAGING / "licences" / f"{name}.txt" for name in ("Qt", "LGPL-3.0", "GPL-3.0")]
    notices = [
        ("Markerbench", [ROOT / "LICENSE"]),
        (f"Qt and PySide6 {metadata.version(_QT[0])}", qt),
        ("Inter typeface", [FOLDER / "fonts" / "OFL.txt"]),
        *_python(bundled),
        *sorted(_packages(bundled)),
        *(_debian_libraries(bundled) if sys.platform == "linux" else ()),
    ]
    parts = []
    for title, files in notices:
        if not files:
            raise FileNotFoundError(f"{title} is bundled, but no licence was found for it.")
        texts = dict.fromkeys(file.read_text(encoding="utf-8", errors="replace") for file in files)
        parts += [f"{'=' * 79}\n{title}\n{'=' * 79}", *texts]
    return "\n\n".join(parts)


def _python(bundled: Collection[Path]) -> Iterator[Notice]:
    home = Path(sys.base_prefix)
    files = [*home.glob("LICENSE*.txt"), *Path(sysconfig.get_path("stdlib")).glob("LICENSE.txt")]
    yield f"Python {sys.version.split()[0]}", files
    # conda's Python keeps OpenSSL, the C runtime and the like in packages of their own.
    for record in sorted(home.glob("conda-meta/*.json")):
        package = json.loads(record.read_bytes())
        if package["name"] != "python" and any(home / f in bundled for f in package["files"]):
            texts = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
            plain = [text for text in texts if text.is_file() and text.suffix not in _NOT_TEXT]
            yield f"{package['name']} {package['version']}", plain


def _packages(bundled: Collection[Path]) -> Iterator[Notice]:
    for package in metadata.distributions():
        files = [Path(file.locate()) for file in package.files or ()]
        if package.name not in _QT and any(file in bundled for file in files):
            texts = [f for f in files if _LICENCE_FILE.search(f.name) and ".py" not in f.suffix]
            yield f"{package.name} {package.version}", texts


def _debian_libraries(bundled: Collection[Path]) -> Iterator[Notice]:
    names = [
        f"*/{path.name}" for path in bundled if path.match("/lib/*/*") or path.match("/usr/lib/*/*")
    ]
    owners = subprocess.check_output(["dpkg", "--search", *names], text=True)
    for package in sorted({line.split(":")[0] for line in owners.splitlines()}):
        yield package, [Path("/usr/share/doc", package, "copyright")]
