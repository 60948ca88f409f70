"""The peak memory of a window that opens 3 models × 10M rows from CSV, resamples, sorts and reports."""

import multiprocessing
import tempfile
from fractions import Fraction
from pathlib import Path

from benchmarks.common import finish, judge, write_scores
from benchmarks.peaks import peak_gigabytes
from benchmarks.window import open_window, press_ok, wait_until_idle
from engine.analyses.decision.selection import OutcomeSelection
from engine.evaluation.contingency import Outcome
from engine.export.files import save_report
from engine.project import edits
from engine.project.settings.rows import RowSettings, Sorting
from gui.document import Edit


def work_on(path: Path) -> None:
    with open_window(1920, 1080) as window:
        window.opener.open_file(path)
        press_ok(window)
        wait_until_idle(window)
        assert window.document.project.evaluation_set is not None
        assert len(window.document.project.evaluation_set.models) == 3
        window.apply(
            Edit(
                "",
                lambda project: RowSettings.sorting.set(
                    edits.select_rows(project, OutcomeSelection(Outcome.FP)), Sorting("a")
                ),
            )
        )
        window.apply(Edit("", lambda project: edits.set_miss_cost(project, Fraction(5))))
        wait_until_idle(window)
        while not window.docks.panel("data").is_current:
            wait_until_idle(window)
        save_report(window.document.project, path.with_suffix(".pdf"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "scores.csv")
        writer = multiprocessing.get_context("spawn").Process(target=write_scores, args=(file, 10_000_000))
        writer.start()
        writer.join()
        work_on(file)
        judge(
            "peak memory in GB", peak_gigabytes(), f"from {file.stat().st_size / 1e6:.0f} MB of CSV", most=2
        )
    finish()
