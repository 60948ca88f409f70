"""A model that Isoline trained, and all that it takes to train it again."""

from dataclasses import dataclass

from engine.learning.classification.codes import Code
from engine.learning.classification.learners import Learner

MAX_FOLDS = 100


@dataclass(frozen=True)
class Validation:
    """How the rows are dealt into folds."""

    folds: int = 5
    group: str | None = None
    """Rows with the same value in this column stay in one fold."""
    seed: int = 0
    time: str | None = None
    """Each stretch of this column is scored by a model of the earlier ones."""


@dataclass(frozen=True)
class ModelSpec:
    """All that it takes to fit the same model again, which is why no fitted model is ever saved."""

    learner: Learner
    settings: tuple[tuple[str, float], ...]
    features: tuple[str, ...]
    """For a recalibration, the one model that it starts from."""
    validation: Validation
    ignore_case: bool | None = None


@dataclass(frozen=True)
class TrainedModel:
    """A trained model, by its specification and the place of its scores.

    With two classes the scores are the data set's column of this name. With many, they are `columns` of the
    outputs.
    """

    name: str
    spec: ModelSpec
    classes: tuple[str, ...] = ()
    """Empty for a model of a positive class."""
    columns: tuple[str, ...] = ()
    """One for each class or, with a code, for each of its columns."""
    code: Code | None = None
    notes: tuple[str, ...] = ()
    line: tuple[float, float, float] | None = None
    """A linear scorer of two numbers, fitted to all cases: their weights by name, and its offset."""
