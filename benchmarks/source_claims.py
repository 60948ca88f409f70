"""How often intervals and tests hold on rows that an engine counted: python -m benchmarks.source_claims

Models are paired through a sample. To keep a trial short, the files and that sample are both small, so it
is a few per cent of the rows, and less exact than in use.
"""

from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.common import finish, judge
from benchmarks.populations import Population, true_curve
from engine.analyses.decision import claims, decision
from engine.data.labelled_rows import build_evaluation_set
from engine.data.roles import ModelColumn, Roles
from engine.data.sources import counting, survey
from engine.data.sources.address import Address, Engine
from engine.data.sources.reading import read_address
from engine.project.data import Data
from engine.project.project import Project
from engine.project.refining import refined
from engine.project.settings.decision import CostSettings, ResamplingSettings

_TRIALS = 200
_ROWS = 30_000
_ROLES = Roles("y", "1", (ModelColumn("a"), ModelColumn("b")))
_DESIGNS = (Population("skewed", 1.2, 0.3), Population("tied", 1.4, 0.1))


def trial(population: Population, random: np.random.Generator, path: Path) -> list[bool]:
    """Whether the AUC and the cost are covered, and whether equal models are told apart by each."""
    positive, scores, _ = population.draw(random, _ROWS, 2)
    pq.write_table(pa.table({"y": positive.astype(np.int8), "a": scores[0], "b": scores[1]}), path)
    dataset = read_address(Address(path, Engine.DUCKDB))
    project = Project(Data(dataset, evaluation_set=build_evaluation_set(dataset, _ROLES)))
    project = CostSettings.miss.set(project, Fraction(round(1 / population.prevalence - 1)))
    project = refined(ResamplingSettings.resamples.set(project, 400))
    found, chosen, truth = decision.ANALYSIS.result(project), project.decision, true_curve(population)
    result, ranking = found.bootstrap_result, found.ranking
    assert chosen
    assert chosen.best
    assert ranking
    assert result
    assert result.bootstrap
    assert result.bootstrap.out_of_bag
    auc = ranking.auc_intervals[0]
    assert auc is not None
    low, high = result.bootstrap.out_of_bag.cost_interval
    return [
        auc.logit[0] <= (truth.auc or 0) <= auc.logit[1],
        low <= chosen.costs.cost(truth.at(chosen.best.point.threshold).table) <= high,
        (ranking.comparisons[0].p or 1) < 0.05,
        any(claims.rivals(result).values()),
    ]


if __name__ == "__main__":
    survey.MAX_OF_A_STRATUM = 1000
    counting.BINS = 1000
    with TemporaryDirectory() as folder:
        for design in _DESIGNS:
            generator = np.random.default_rng(7)
            trials = [trial(design, generator, Path(folder, "rows.parquet")) for _ in range(_TRIALS)]
            shares = 100 * np.mean(trials, axis=0)
            judge("the AUC is covered, %", shares[0], design.shape, least=92)
            judge("the cost is covered, %", shares[1], design.shape, least=92)
            judge("equal AUCs differ, %", shares[2], design.shape, most=8)
            judge("an equal model is clearly ahead, %", shares[3], design.shape, most=8)
    finish()
