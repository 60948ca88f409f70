"""Writes docs/decide.png, the README's picture: .venv/bin/python -m scripts.make_screenshot"""

from fractions import Fraction
from pathlib import Path

from benchmarks.window import open_window, wait_until_idle
from engine.project import edits
from engine.project.examples import EXAMPLES

if __name__ == "__main__":
    with open_window(1366, 800) as window:
        window.document.start_over(edits.set_miss_cost(EXAMPLES[0].open(), Fraction(3)))
        wait_until_idle(window)
        window.grab().save(str(Path(__file__).resolve().parent.parent / "docs" / "decide.png"))
