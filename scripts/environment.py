"""Makes or updates .venv from the pinned versions. It needs nothing but Python itself."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
PIP_INSTALL = (str(PYTHON), "-m", "pip", "install", "--quiet")


def prepare_venv(*, with_tools: bool) -> None:
    """Installs what has changed since the last time. `with_tools` adds the linters and pytest."""
    if sys.hexversion < 0x030B0000:
        sys.exit("Isoline needs Python 3.11 or later.")
    inputs = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    state = hashlib.sha256(inputs + bytes(ROOT)).hexdigest()
    stamp = VENV / "isoline-stamp"
    installed = stamp.read_text().split() if stamp.exists() and PYTHON.exists() else []
    had_tools = "tools" in installed
    if state in installed and (had_tools or not with_tools):
        return

    print("Installing Isoline's libraries into .venv. This happens once.", file=sys.stderr)
    has_pip = PYTHON.exists() and not subprocess.call([PYTHON, "-c", "import pip"], stderr=subprocess.DEVNULL)
    if not has_pip:
        require_system_packages([] if _can_make_venv() else ["python3-venv"])
        run([sys.executable, "-m", "venv", "--clear", str(VENV)])
    with_tools = with_tools or had_tools
    target = ".[dev]" if with_tools else "."
    run([*PIP_INSTALL, "--constraint", "constraints.txt", "--editable", target])
    stamp.write_text(f"{state} tools" if with_tools else state)


def require_system_packages(packages: list[str]) -> None:
    """Installs Debian packages, asking first unless it runs as root."""
    if not packages:
        return
    names = " ".join(packages)
    if shutil.which("apt-get") is None:
        print(f"Isoline needs these packages, or your system's equivalents: {names}", file=sys.stderr)
        return
    as_root: list[str] = []
    if os.geteuid() != 0:
        question = f"Isoline needs these system packages: {names}\nInstall them with sudo? [y/N] "
        if not sys.stdin.isatty() or input(question).strip().lower() not in ("y", "yes"):
            sys.exit(f"Install them, then try again: sudo apt-get install {names}")
        as_root = ["sudo"]
    run([*as_root, "apt-get", "update", "-qq"])
    run([*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "-qq", *packages])


def _can_make_venv() -> bool:
    return not subprocess.call([sys.executable, "-c", "import ensurepip"], stderr=subprocess.DEVNULL)


def run(command: list[str]) -> None:
    """Runs one step of an installation, and exits if it fails."""
    # Standard output stays clean for `run.py evaluate --json`.
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit(f"This step failed: {' '.join(command)}")
