"""The Losses and Calibration panels at 10M rows: their drags, and the window while they are worked out."""

import time

from PySide6.QtWidgets import QApplication

from benchmarks.common import finish, judge
from benchmarks.drag import compare, project_of
from benchmarks.window import open_window, wait_until_idle
from engine.project.project import Project
from gui.window import Window


def first_look(window: Window, project: Project, panel: str) -> tuple[float, float]:
    """How long the panel takes to come up, and the longest that the window does not answer meanwhile."""
    window.document.start_over(project)
    wait_until_idle(window)
    began = time.perf_counter()
    window.navigator.visit(panel)
    QApplication.processEvents()
    longest = (last := time.perf_counter()) - began
    while not window.docks.panel(panel).is_current:
        time.sleep(0.002)
        QApplication.processEvents()
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
    return last - began, longest


if __name__ == "__main__":
    with open_window(1920, 1080) as shown:
        sizes = [project_of(1000), project_of(10_000_000)]
        for key, handle in (("losses", "margin"), ("calibration", "threshold")):
            (_, small), (wait, large) = (first_look(shown, each, key) for each in sizes)
            detail = (
                f"{1000 * large:.0f} ms against {1000 * small:.0f} ms, over {wait:.1f} s in the background"
            )
            judge(f"longest pause while {key} comes up, 10M rows over 1,000", large / small, detail, most=3)
            compare(shown, f"{handle} in {key}", sizes, key, handle)
    finish()
