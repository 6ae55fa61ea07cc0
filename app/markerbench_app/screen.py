"""Finding out whether Qt can start, since on Linux it aborts the process if it cannot."""

import ctypes
import os
import sys
from pathlib import Path

from markerbench.notices import InputError

# Libraries that Qt's wheels link against, and the Debian or Ubuntu packages that hold them.
_FOR_DRAWING = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
_FOR_WAYLAND = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
}


def has_screen() -> bool:
    """Raises InputError if there is one, and a library that the window needs is missing."""
    if sys.platform != "linux":
        return True
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    wayland = Path(os.environ.get("XDG_RUNTIME_DIR", ""), os.environ.get("WAYLAND_DISPLAY", ""))
    if platform and not platform.startswith(("xcb", "wayland")):
        require_drawing_libraries()
    elif wayland.is_socket() and not platform.startswith("xcb"):
        _require(_FOR_DRAWING | _FOR_WAYLAND)
    elif os.environ.get("DISPLAY") and platform != "wayland":
        _require(_FOR_DRAWING | _FOR_X11)
        return _x_server_answers()
    else:
        return False
    return True


def is_wine() -> bool:
    return sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")


def require_drawing_libraries() -> None:
    if sys.platform == "linux":
        _require(_FOR_DRAWING)


def _require(libraries: dict[str, str]) -> None:
    missing = []
    for library, package in libraries.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    if missing:
        raise InputError(
            "Markerbench needs system libraries that are not installed. On Debian or Ubuntu, run: "
            f"sudo apt install {' '.join(missing)}"
        )


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: a server may reset when its last client leaves, and then refuse Qt.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
