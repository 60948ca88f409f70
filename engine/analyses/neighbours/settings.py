"""The plain values that a user sets in the Nearest neighbours panel."""

import math
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

from engine.analyses.bias_variance.settings import MOST_NOISE
from engine.learning.regression.truths import Truth

KS = range(1, 201)
SIZES = range(2, 200_001)
DEGREES = range(11)
DIMENSIONS = range(1, 1025)


class NeighbourTab(Enum):
    MAP = "Map"
    GROWTH = "More data"
    CURSE = "More dimensions"


class Pattern(Enum):
    """Generated points on two features."""

    CLASSES = "two classes"
    HILL = "a hill and a hollow"


@dataclass(frozen=True)
class NeighbourView:
    tab: NeighbourTab = NeighbourTab.MAP
    pattern: Pattern | None = None
    """In place of the data."""
    target: str | None = None
    """None takes the Regression panel's target, or else the label."""
    as_classes: bool | None = None
    """None takes text and the label as classes."""
    across: str | None = None
    up: str | None = None
    """None takes the columns that go most with the target."""
    k: int = 5
    scaled: bool = True
    query_across: float | None = None
    query_up: float | None = None
    """None is the median."""
    truth: Truth = Truth.SINE
    noise: float = 0.3
    size: int = 100
    degree: int = 1
    share: Fraction = Fraction(1, 10)
    dimensions: int | None = None
    """None follows the data."""

    @property
    def is_sound(self) -> bool:
        return (
            self.k in KS
            and all(
                math.isfinite(each or 0) and abs(each or 0) <= 1e100
                for each in (self.query_across, self.query_up)
            )
            and 0 <= self.noise <= MOST_NOISE
            and self.size in SIZES
            and self.degree in DEGREES
            and 0 <= self.share <= 1
            and (self.dimensions is None or self.dimensions in DIMENSIONS)
        )
