"""Examples, icons and report templates."""

from pathlib import Path

RESOURCES = Path(__file__).parent
MANUAL = RESOURCES.parent / "docs"
