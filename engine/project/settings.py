"""The plain values that a user sets."""

from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

from engine.evaluation.contingency import Contingency, Outcome


@dataclass(frozen=True)
class Stakes:
    miss: Fraction = Fraction(1)
    false_alarm: Fraction = Fraction(1)
    prevalence: Fraction | None = None
    """In live use. None takes the data's own."""


@dataclass(frozen=True)
class Pick:
    """An operating point that the user chose in place of the best."""

    model: str
    threshold: float | None = None
    """None flags nobody."""
    at_its_best: bool = False
    """Follow this model's own best threshold instead."""


@dataclass(frozen=True)
class TypedTable:
    name: str
    counts: Contingency
    hidden: bool = False


class Space(Enum):
    ROC = "ROC"
    COVERAGE = "Coverage"


@dataclass(frozen=True)
class Canvas:
    space: Space = Space.ROC
    hull: bool = True
    accuracy_lines: bool = False
    average_recall_lines: bool = False
    compared_cost: Fraction | None = None
    """The cost of a second isometric, slid off the hull."""


@dataclass(frozen=True)
class Sorting:
    column: int
    """Its position in the Data panel."""
    descending: bool = False


@dataclass(frozen=True)
class RowView:
    outcome: Outcome | None = None
    """Only the rows in this cell of the contingency table."""
    sorting: Sorting | None = None
    filter: str = ""
    sums_up: bool = False
    """Show a summary of each column in place of the rows."""
