"""Runs the linters, the type check and the tests, with no display. Any arguments go to pytest.

With --servers it runs only the tests of sources, against a PostgreSQL and a Spark server that it starts.
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from gui.system_libraries import QT_LIBRARIES, missing_packages
from scripts import environment
from scripts.servers import running_servers

ARGUMENTS = [each for each in sys.argv[1:] if each != "--servers"]
CHECKS = (
    ("ruff", "check", "."),
    ("ruff", "format", "--check", "."),
    ("mypy",),
    ("lint-imports",),
    ("pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", *ARGUMENTS),
)
SERVER_CHECKS = (("pytest", "tests/sources", "-m", "server", *ARGUMENTS),)


def main() -> int:
    """Runs every check, and gives 1 if any failed."""
    environment.prepare_venv(with_tools=True)
    environment.require_system_packages(missing_packages(QT_LIBRARIES))
    if "--servers" not in sys.argv:
        return _run(CHECKS, {})
    with running_servers() as addresses:
        return _run(SERVER_CHECKS, addresses)


def _run(checks: Sequence[Sequence[str]], more: dict[str, str]) -> int:
    variables = {**os.environ, "QT_QPA_PLATFORM": "offscreen", **more}

    def run(check: Sequence[str], output: int | None = subprocess.PIPE) -> subprocess.CompletedProcess[str]:
        words = [str(environment.PROGRAMS / check[0]), *check[1:]]
        return subprocess.run(
            words,
            cwd=environment.ROOT,
            env=variables,
            stdout=output,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )

    # The tests leave the cores idle at times, so the other checks run beside them.
    *others, tests = checks
    with ThreadPoolExecutor(1) as pool:
        beside = pool.map(run, others)
        print("==", *tests, flush=True)
        failed = [tests[0]] if run(tests, None).returncode else []
        for check, done in zip(others, beside, strict=True):
            print("==", *check, f"\n{done.stdout}", end="", flush=True)
            failed += [check[0]] if done.returncode else []
    if failed:
        print("Failed:", ", ".join(failed))
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
