"""What is to be trained, and how each model that Isoline made came about."""

from dataclasses import dataclass

from engine.data.dataset import Dataset
from engine.data.roles import Roles
from engine.learning.classification.learners import Learner
from engine.project.settings.feature_choice import FeatureChoice

MOST_FOLDS = 100


@dataclass(frozen=True)
class Tuning:
    learner: Learner
    key: str
    value: float


@dataclass(frozen=True)
class Validation:
    folds: int = 5
    group: str | None = None
    """Rows with the same value in this column stay in one fold."""
    seed: int = 0


@dataclass(frozen=True)
class Plan(FeatureChoice):
    learners: frozenset[Learner] = frozenset({Learner.TREE, Learner.LOGISTIC, Learner.FOREST})
    tunings: tuple[Tuning, ...] = ()
    validation: Validation = Validation()
    ignore_case: bool | None = None
    """In the features' categories. None ignores it in words, and asks about short codes."""

    def settings_of(self, learner: Learner) -> dict[str, float]:
        return {each.key: each.value for each in self.tunings if each.learner is learner}


@dataclass(frozen=True)
class Recipe:
    """All that it takes to fit the same model again, which is why no fitted model is ever saved."""

    learner: Learner
    settings: tuple[tuple[str, float], ...]
    features: tuple[str, ...]
    """For a recalibration, the one model that it starts from."""
    validation: Validation
    ignore_case: bool | None = None


@dataclass(frozen=True)
class Made:
    """A model whose scores Isoline added to the data set, as the column of this name."""

    name: str
    recipe: Recipe
    notes: tuple[str, ...] = ()
    line: tuple[float, float, float] | None = None
    """A linear scorer of two numbers, fitted to all cases: their weights by name, and its offset."""


@dataclass(frozen=True)
class Training:
    """The file that models learn from, while a test file is the data on show."""

    dataset: Dataset
    roles: Roles
