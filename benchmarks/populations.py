"""Made-up populations whose true rates are known, and files drawn from them: in groups, or with weights."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
import pyarrow as pa

from engine.arrays import Floats, Mask
from engine.data.dataset import Dataset, NumberColumn, Source, TextColumn
from engine.data.labelled_rows import build_evaluation_set
from engine.data.roles import ModelColumn, Roles
from engine.data.rows.row_roles import with_row_roles
from engine.evaluation.curve import Curve, build_curve
from engine.project.data import Data
from engine.project.project import Project

_UNITS_FOR_THE_TRUTH = 1_000_000


@dataclass(frozen=True)
class Population:
    """Every model is equally good, and their errors are partly shared."""

    shape: Literal["normal", "skewed", "tied"]
    signal: float
    prevalence: float
    rows_in_a_group: int = 1
    """On average. Groups differ in size, in risk, and in the level of their scores."""
    correlation: float = 0.0
    sampling: Literal["equal", "by class", "uneven"] = "equal"
    """A fifth of the negatives are kept, or each row with a chance of its own that goes with its score."""

    def draw(self, random: np.random.Generator, units: int, models: int) -> tuple[Mask, Floats, Floats]:
        """Each row's class, its scores by model, and its group."""
        sizes = 1 + random.poisson(random.gamma(3, (self.rows_in_a_group - 1) / 3, units))
        groups = np.repeat(np.arange(units), sizes)
        risks = random.beta(3 * self.prevalence, 3 * (1 - self.prevalence), units)
        positive = random.random(len(groups)) < risks[groups]
        shared = 0.6 * self._noise(random, (1, len(groups)))
        own = shared + 0.8 * self._noise(random, (models, len(groups)))
        of_group = self._noise(random, (models, units))[:, groups]
        scores = (
            self.signal * positive + self.correlation**0.5 * of_group + (1 - self.correlation) ** 0.5 * own
        )
        return positive, np.round(scores * 1.5) if self.shape == "tied" else scores, groups.astype(np.float64)

    def project(
        self, random: np.random.Generator, units: int, models: int = 1, *, is_split: bool = False
    ) -> Project:
        """A file of this population, opened with the roles that its columns' names give."""
        positive, scores, groups = self.draw(random, units, models)
        chance = np.ones(len(positive))
        if self.sampling == "by class":
            chance = np.where(positive, 1, 0.2)
        elif self.sampling == "uneven":
            chance = np.clip(0.3 * np.exp(0.5 * random.normal(size=len(positive)) + 0.2 * scores[0]), 0.05, 1)
        columns = {"y": positive.astype(np.float64), **{f"m{n}": own for n, own in enumerate(scores)}}
        if self.rows_in_a_group > 1:
            columns["patient"] = groups
        if self.sampling != "equal":
            columns["sample_weight"] = 1 / chance
        kept = random.random(len(positive)) < chance
        parts = pa.chunked_array([np.where(groups[kept] % 2, "valid", "test")], pa.string())
        dataset = Dataset(
            Source("drawn"),
            (
                *(NumberColumn(name, own[kept]) for name, own in columns.items()),
                *([TextColumn("split", parts)] if is_split else []),
            ),
            np.arange(int(kept.sum())),
        )
        roles = with_row_roles(dataset, Roles("y", "1", tuple(ModelColumn(f"m{n}") for n in range(models))))
        return Project(Data(dataset, evaluation_set=build_evaluation_set(dataset, roles)))

    def _noise(self, random: np.random.Generator, size: tuple[int, int]) -> Floats:
        return (
            (random.gamma(2, size=size) - 2) / 2**0.5 if self.shape == "skewed" else random.normal(size=size)
        )


@cache
def true_curve(population: Population) -> Curve:
    """The curve of any of its models, from so many cases that its own error does not count."""
    random = np.random.default_rng(0)
    positive, scores, _ = population.draw(random, 3 * _UNITS_FOR_THE_TRUTH // population.rows_in_a_group, 1)
    return build_curve(scores[0], positive, ~positive)
