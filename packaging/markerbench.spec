"""The PyInstaller recipe for Windows, macOS and Linux. build.py runs it."""

import os
import re
import sys
from argparse import ArgumentParser
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.insert(0, SPECPATH)
from icons import write_icons
from notices import notices_text
from toolchain import HOST, PACKAGING, ROOT, SOURCES

from markerbench import __version__
from markerbench_resources import FOLDER

parser = ArgumentParser()
parser.add_argument("kernels", type=Path)
parser.add_argument("assets", type=Path, help="receives the icons and the licence notices")
options = parser.parse_args()

# Libraries import these only for features that Markerbench does not use.
UNUSED_MODULES = [
    *("PIL", "setuptools", "pkg_resources", "_distutils_hack", "pip", "tkinter", "sqlite3"),
    *("readline", "curses", "pydoc_data", "numba.np.ufunc.tbbpool"),
    *(f"PySide6.Qt{name}" for name in ("Network", "DBus", "Test", "UiTools", "Qml", "Quick")),
]
UNUSED_FILES = re.compile(
    r"""opengl32sw | /translations/ | \.(pyi|pxd|pyx|lib|a|h|c|cpp|tp)$ | (^|/)tests/
    | Qt6?(Network|Qml|Quick|Pdf|VirtualKeyboard|EglF|WaylandCompositor)
    | /plugins/(generic|tls|networkinformation|egldeviceintegrations)/
    | /plugins/platforms/(lib)?q(direct2d|eglfs|linuxfb|minimal|vkkhr|vnc)
    | /plugins/imageformats/(lib)?q(gif|icns|pdf|tga|wbmp|webp)
    | qgtk3 | virtualkeyboard | ^sklearn/datasets/images/""",
    re.VERBOSE,
)
# Every Linux desktop has the rest, and must use its own so that they suit its drivers and fonts.
LINUX_LIBRARIES = [
    *("libxcb-cursor*", "libxcb-icccm*", "libxcb-image*", "libxcb-keysyms*", "libxcb-util*"),
    *("libxcb-render-util*", "libxcb-shape*", "libxcb-xkb*", "libxkbcommon*"),
    *("libbz2*", "libcrypto*", "libffi*", "liblzma*", "libssl*"),
]

analysis = Analysis(
    [str(PACKAGING / "entry.py")],
    pathex=[str(folder) for folder in SOURCES],
    datas=[
        (str(options.kernels), "kernels"),
        (str(ROOT / "docs"), f"{FOLDER.name}/manual"),
        *collect_data_files(FOLDER.name),
        *collect_data_files("chemotools.datasets", includes=["**/coffee_*.csv"]),
    ],
    hiddenimports=collect_submodules("fontTools.ttLib.tables"),  # imported by their tags
    excludes=UNUSED_MODULES,
)
if HOST == "linux":
    analysis.exclude_system_libraries(LINUX_LIBRARIES)


def used(entries):
    return [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]


binaries, datas = used(analysis.binaries), used(analysis.datas)
write_icons(options.assets)
licences = options.assets / "Licences.txt"
bundled = {Path(source) for _, source, _ in [*analysis.pure, *binaries, *datas] if source}
licences.write_text(notices_text(bundled), encoding="utf-8")
datas.append((licences.name, str(licences), "DATA"))
archive = PYZ(analysis.pure)


def program(name, **details):
    return EXE(
        archive,
        analysis.scripts,
        name=name,
        exclude_binaries=True,
        contents_directory="markerbench-libraries",
        upx=False,
        **details,
    )


def windows_programs():
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, __version__.split(".")[:3]), 0)
    strings = {
        "ProductName": "Markerbench",
        "FileDescription": "Markerbench",
        "ProductVersion": __version__,
        "FileVersion": __version__,
        "LegalCopyright": "The Markerbench contributors, MIT licence",
    }
    table = info.StringTable("080904B0", [info.StringStruct(*pair) for pair in strings.items()])
    british_unicode = info.VarStruct("Translation", [0x0809, 1200])
    version = info.VSVersionInfo(
        ffi=info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        kids=[info.StringFileInfo([table]), info.VarFileInfo([british_unicode])],
    )
    details = {"icon": str(options.assets / "markerbench.ico"), "version": version}
    # A Windows program has either a console or none. The installer names the second
    # markerbench.com, which a command prompt prefers to Markerbench.exe.
    return [program("Markerbench", console=False, **details), program("console", **details)]


if HOST == "windows":
    programs = windows_programs()
elif HOST == "macos":
    signing = {
        "codesign_identity": os.environ.get("MACOS_SIGNING_IDENTITY") or None,  # None: ad hoc
        "entitlements_file": str(PACKAGING / "entitlements.plist"),
    }
    programs = [program("markerbench", console=False, **signing)]
else:
    programs = [program("markerbench")]
folder = COLLECT(*programs, binaries, datas, name="Markerbench", upx=False)

if HOST == "macos":
    project = "org.markerbench.project"
    BUNDLE(
        folder,
        name="Markerbench.app",
        icon=str(options.assets / "markerbench.icns"),
        bundle_identifier="org.markerbench.Markerbench",
        version=__version__,
        info_plist={
            "CFBundleVersion": __version__,
            "LSMinimumSystemVersion": "12.3",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Markerbench project",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [project],
                },
                {
                    "CFBundleTypeName": "Table",
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Alternate",
                    "LSItemContentTypes": ["public.delimited-values-text", "public.spreadsheet"],
                },
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": project,
                    "UTTypeDescription": "Markerbench project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["mbench"]},
                }
            ],
        },
    )
