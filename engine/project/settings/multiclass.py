"""The plain values that a user sets in the Many classes workspace."""

from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

from engine.learning.classification.codes import Code
from engine.learning.classification.decoding import Decoding
from engine.learning.classification.learners import Learner
from engine.project.settings.training import Recipe


@dataclass(frozen=True)
class ClassTable:
    classes: tuple[str, ...]
    counts: tuple[tuple[int, ...], ...]


DEGREES = (None, 1, 2, 3)
TEXTBOOK_TABLE = ClassTable(("1", "2", "3"), ((15, 2, 3), (7, 15, 8), (2, 3, 45)))


class Shares(Enum):
    COUNTS = "Counts"
    OF_ROW = "Of row"
    OF_COLUMN = "Of column"


@dataclass(frozen=True)
class ClassCost:
    actual: str
    predicted: str
    cost: Fraction


@dataclass(frozen=True)
class Learned:
    """A trained model of many classes. Its scores are columns of the project's outputs."""

    name: str
    recipe: Recipe
    classes: tuple[str, ...]
    columns: tuple[str, ...] = ()
    """One for each class or, with a code, for each of its columns."""
    code: Code | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Duel:
    """One class against another, or against the rest, as the Decide workspace sees it."""

    positive: str
    negative: str | None = None


@dataclass(frozen=True)
class ClassCell:
    actual: str
    predicted: str
    by_bayes: bool = False


class CodeTab(Enum):
    CODE = "Code"
    DISTANCES = "Distances"
    DECODE = "Decode"
    COMPARE = "Compare"


@dataclass(frozen=True)
class ClassView:
    model: str | None = None
    """None takes the one that costs least."""
    table: ClassTable = TEXTBOOK_TABLE
    shows_typed: bool = False
    shares: Shares = Shares.COUNTS
    costs: tuple[ClassCost, ...] = ()
    """Those other than 0 for the right class and 1 for a wrong one."""
    posterior: tuple[Fraction, ...] = ()
    row: int | None = None
    """The row of the data whose posterior and outputs are shown, in place of the typed ones."""
    code: Code | None = None
    code_tab: CodeTab = CodeTab.CODE
    code_learner: Learner = Learner.LOGISTIC
    decoding: Decoding = Decoding()
    word: tuple[float, ...] = ()
    feature: str | None = None
    degree: int | None = None
    """Of the regressions on that feature. None fits steps."""
