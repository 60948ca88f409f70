"""Hatchling's build hook. It lays the wheel out under one name, so that it clashes with no user's package."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

INSTALLED_AS = {
    "engine": "isoline",
    "gui": "isoline/gui",
    "resources": "isoline/resources",
    "docs": "isoline/docs",
    "main.py": "isoline/main.py",
}
_IMPORT = re.compile(r"^(\s*from )(engine|gui|resources)(?=[. ])", re.MULTILINE)
_POINTERS = {
    "isoline/__init__.py": "from engine import __all__, __dir__, __getattr__, __version__\n",
    "isoline/main.py": "from main import main, window\n",
}
"""All that an editable install holds, beside the path of the checkout."""


class WheelLayout(BuildHookInterface[Any]):
    """Gives the wheel its files, each under its installed name."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Writes the files to a temporary folder, and lists them for the builder."""
        self._folder = TemporaryDirectory()
        is_editable = version == "editable"
        if is_editable:
            files = {name: text.encode() for name, text in _POINTERS.items()}
        else:
            files = _installed_files(Path(self.root))
        for name, content in files.items():
            copy = Path(self._folder.name, name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
            build_data["force_include_editable" if is_editable else "force_include"][str(copy)] = name

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        """Removes the temporary folder."""
        self._folder.cleanup()


def _installed_files(root: Path) -> dict[str, bytes]:
    files = {}
    for source, target in INSTALLED_AS.items():
        for path in (root / source, *(root / source).rglob("*")):
            parts = path.relative_to(root / source).parts
            if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
                files["/".join((target, *parts))] = _installed_content(path)
    return files


def _installed_content(path: Path) -> bytes:
    if path.suffix != ".py":
        return path.read_bytes()
    text = path.read_text(encoding="utf-8")
    return _IMPORT.sub(lambda found: found[1] + INSTALLED_AS[found[2]].replace("/", "."), text).encode()
