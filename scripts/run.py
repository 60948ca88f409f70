"""Starts Isoline from this checkout: python3 scripts/run.py [ARGS]"""

import os
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from gui.system_libraries import QT_LIBRARIES, X11_LIBRARIES, missing_packages
from scripts import environment


def main() -> int:
    """Starts Isoline from .venv, and gives its exit status."""
    environment.prepare_venv(with_tools=False)

    from engine.cli.arguments import opens_window

    if opens_window(sys.argv[1:]):
        environment.require_system_packages(missing_packages(QT_LIBRARIES | X11_LIBRARIES))
    command = [str(environment.PYTHON), str(environment.ROOT / "main.py"), *sys.argv[1:]]
    if os.name == "posix":
        os.execv(command[0], command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
