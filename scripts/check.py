"""Runs the linters, the type check and the tests, with no display. Any arguments go to pytest."""

import os
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from gui.system_libraries import QT_LIBRARIES, missing_packages
from scripts import environment

CHECKS = (
    ("ruff", "check", "."),
    ("ruff", "format", "--check", "."),
    ("mypy",),
    ("lint-imports",),
    ("pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", *sys.argv[1:]),
)


def main() -> int:
    """Runs every check, and gives 1 if any failed."""
    environment.prepare_venv(with_tools=True)
    environment.require_system_packages(missing_packages(QT_LIBRARIES))
    variables = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
    failed = []
    for program, *arguments in CHECKS:
        print("==", program, *arguments, flush=True)
        if subprocess.call([environment.PROGRAMS / program, *arguments], cwd=environment.ROOT, env=variables):
            failed.append(program)
    if failed:
        print("Failed:", ", ".join(failed))
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
