"""The Losses and Calibration panels at 10M rows: their drags, and the window while they are worked out."""

from functools import partial

from benchmarks.common import finish, judge
from benchmarks.drag import compare, project_of
from benchmarks.window import open_window, timed_until_idle, wait_until_idle
from engine.project.project import Project
from gui.window import Window


def first_look(window: Window, project: Project, panel: str) -> tuple[float, float]:
    window.document.start_over(project)
    wait_until_idle(window)
    return timed_until_idle(window, partial(window.navigator.visit, panel))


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
