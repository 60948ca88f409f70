"""The entry that lists Isoline among a Linux desktop's applications."""

import re
import sys
from pathlib import Path

from engine.atomic import replacing
from resources import RESOURCES


def save_desktop_entry(folder: Path) -> Path:
    """It starts this installation, wherever that is."""
    command = " ".join(map(_argument, (sys.executable, str(RESOURCES.parent / "main.py"))))
    entry = (RESOURCES / "templates" / "isoline.desktop").read_text("utf-8")
    with replacing(path := folder / "isoline.desktop", ()) as file:
        file.write(entry.format(command=command, icon=RESOURCES / "icons" / "isoline.svg").encode())
    return path


def _argument(text: str) -> str:
    r"""Quoted as the Desktop Entry Specification asks, and then escaped again as one of its strings.

    >>> print(_argument("/my $5/100%"))
    "/my \\$5/100%%"
    """
    quoted = re.sub(r'(["`$\\])', r"\\\1", text).replace("\\", "\\\\").replace("%", "%%")
    return f'"{quoted}"'
