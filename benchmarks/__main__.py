"""Runs the benchmarks: .venv/bin/python -m benchmarks [NAME...]"""

import subprocess
import sys

NAMES = (
    "features",
    "many_models",
    "curve",
    "drag",
    "command",
    "python",
    "loading",
    "shapes",
    "wide",
    "resampling",
    "in_use",
    "sources",
    "memory",
    "training",
    "learn_panels",
    "importance",
    "codes",
    "mining",
    "subgroups",
    "subgroup_claims",
    "floods",
    "regression",
    "clusters",
    "start",
    "large",
)

if __name__ == "__main__":
    # Each runs in a process of its own, so that none inherits another's memory.
    misses = [subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]) for name in sys.argv[1:] or NAMES]
    sys.exit(any(misses))
