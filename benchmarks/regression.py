"""The Regression panel's drags over a scatter of 1M rows, against 1,000."""

import numpy as np

from benchmarks.common import finish
from benchmarks.drag import compare
from benchmarks.window import open_window
from engine.analyses.regression.settings import RegressionSettings, RegressionTab
from engine.data.dataset import Dataset, NumberColumn, Source
from engine.project.data import Data
from engine.project.project import Project


def scatter(rows: int) -> Dataset:
    random = np.random.default_rng(0)
    x = random.uniform(-3, 3, rows)
    columns = NumberColumn("x", x), NumberColumn("y", np.sin(x) + random.normal(0, 0.3, rows))
    return Dataset(Source("scatter"), columns, np.arange(2, rows + 2))


if __name__ == "__main__":
    with open_window(1920, 1080) as shown:
        sizes = scatter(1000), scatter(1_000_000)
        for tab, handle in ((RegressionTab.SURFACE, "parameters"), (RegressionTab.COMPLEXITY, "complexity")):
            projects = [Project(Data(each)).with_settings(RegressionSettings("y", tab=tab)) for each in sizes]
            compare(shown, handle, projects, "regression", handle, most=2)
    finish()
