"""The plain values that a user sets in the Learn workspace."""

from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

from engine.evaluation.estimates import Smoothing
from engine.evaluation.losses import Loss
from engine.evaluation.score_scales import Sense

MOST_LEAVES = 32
MOST_BINS = 100


@dataclass(frozen=True)
class Declared:
    """What the user says that a model's scores are."""

    model: str
    sense: Sense
    boundary: float | None = None


class Reading(Enum):
    DECISIONS = "Decisions"
    SCORES = "Scores"
    RANKING = "Ranking"
    PROBABILITIES = "Probabilities"


@dataclass(frozen=True)
class TreeView:
    reading: Reading = Reading.DECISIONS
    leaves: int = 8
    depth: int = 4
    least_leaf: int | None = None
    smoothing: Smoothing = Smoothing.NONE
    m: Fraction = Fraction(10)
    prior: Fraction | None = None
    """Of the positive class. None takes its share of all cases."""
    typed: tuple[Fraction | None, Fraction | None, Fraction | None] = (None, None, None)
    """Probabilities typed over the spam tree's estimates."""


@dataclass(frozen=True)
class LossView:
    hidden: frozenset[Loss] = frozenset()
    margin: float = -0.5
    shows_fits: bool = False


class Diagram(Enum):
    ISOTONIC = "Isotonic"
    BINNED = "Binned"
    CALCULATOR = "Calculator"


@dataclass(frozen=True)
class Calculator:
    probabilities: tuple[Fraction, ...] = (Fraction(7, 10), Fraction(1, 10), Fraction(2, 10))
    counts: tuple[int, ...] = (20, 5)
    m: Fraction = Fraction(10)
    priors: tuple[Fraction, ...] = ()
    """Empty for equal ones."""


@dataclass(frozen=True)
class CalibrationView:
    diagram: Diagram = Diagram.ISOTONIC
    bins: int = 10
    calculator: Calculator = Calculator()


@dataclass(frozen=True)
class Costliest:
    """The rows on which one model loses most."""

    model: str
    loss: Loss
