"""The plain values that a user sets in the Nearest neighbours panel."""

from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

from engine.analyses.bias_variance.settings import NOISE_RANGE
from engine.data.numeric_columns import LARGEST
from engine.formatting import shortest
from engine.learning.regression.truths import Truth
from engine.project.settings.ranges import SHARES, Range, whole_numbers
from engine.project.settings.setting import Setting, Settings
from engine.typed import parse_finite

DIMENSIONS = range(1, 1025)
DEGREES = range(11)


class NeighbourTab(Enum):
    """The views of the Nearest neighbours panel."""

    MAP = "Map"
    GROWTH = "More data"
    CURSE = "More dimensions"


class Pattern(Enum):
    """Generated points on two features."""

    CLASSES = "two classes"
    HILL = "a hill and a hollow"


@dataclass(frozen=True)
class NeighbourSettings(Settings):
    """The settings of the map, of the growing sample and of the cube."""

    KEY = "neighbours"
    tab: Setting[NeighbourTab] = Setting(NeighbourTab.MAP)
    pattern: Setting[Pattern | None] = Setting(None)
    """In place of the data."""
    target: Setting[str | None] = Setting(None)
    """None takes the Regression panel's target, or else the label."""
    as_classes: Setting[bool | None] = Setting(None)
    """None takes text and the label as classes."""
    across: Setting[str | None] = Setting(None)
    up: Setting[str | None] = Setting(None)
    """None takes the columns that go most with the target."""
    k: Setting[int] = Setting(5, whole_numbers(1, 200))
    scaled: Setting[bool] = Setting(True)
    query_across: Setting[float | None] = Setting(None, Range(-LARGEST, LARGEST, parse_finite, shortest))
    query_up: Setting[float | None] = Setting(None, Range(-LARGEST, LARGEST, parse_finite, shortest))
    """None is the median."""
    truth: Setting[Truth] = Setting(Truth.SINE)
    noise: Setting[float] = Setting(0.3, NOISE_RANGE)
    size: Setting[int] = Setting(100, whole_numbers(2, 200_000))
    degree: Setting[int] = Setting(1, whole_numbers(DEGREES[0], DEGREES[-1]))
    share: Setting[Fraction] = Setting(Fraction(1, 10), SHARES)
    dimensions: Setting[int | None] = Setting(None, whole_numbers(DIMENSIONS[0], DIMENSIONS[-1]))
    """None follows the data."""
