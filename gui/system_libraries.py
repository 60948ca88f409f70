"""The libraries that Qt takes from a Linux system, by Debian's names for their packages. It imports no Qt."""

import ctypes
import os
import sys
from collections.abc import Mapping

QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def missing_packages(libraries: Mapping[str, str]) -> list[str]:
    """The packages whose libraries do not load. There are none outside Linux."""
    if sys.platform != "linux":
        return []
    return [package for name, package in libraries.items() if not _loads(name)]


def why_no_window() -> str | None:
    """Asked before Qt is loaded, since Qt would abort."""
    if sys.platform != "linux":
        return None
    platform = os.environ.get("QT_QPA_PLATFORM")
    wayland = os.environ.get("WAYLAND_DISPLAY")
    if not (platform or wayland or os.environ.get("DISPLAY")):
        return "There is no display for the window. isoline --help lists what runs without one."
    uses_x11 = platform == "xcb" if platform else not wayland
    if packages := missing_packages(QT_LIBRARIES | X11_LIBRARIES if uses_x11 else QT_LIBRARIES):
        return (
            "The window needs system libraries that are missing. On Debian or Ubuntu, run: "
            f"sudo apt-get install {' '.join(packages)}"
        )
    return None


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
