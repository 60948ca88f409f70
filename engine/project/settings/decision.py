"""The plain values that a user sets."""

from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

from engine.analyses.rules.settings import RowPattern
from engine.analyses.scoring.settings import Costliest
from engine.evaluation.contingency import Contingency, Outcome
from engine.evaluation.criteria import Aim, Targets
from engine.project.settings.multiclass import ClassCell


@dataclass(frozen=True)
class Stakes:
    miss: Fraction = Fraction(1)
    false_alarm: Fraction = Fraction(1)
    prevalence: Fraction | None = None
    """In live use. None takes the data's own."""


@dataclass(frozen=True)
class Wish:
    """How the best point is chosen."""

    aim: Aim | None = None
    """None goes by cost, unless there are targets and the user never gave a cost."""
    targets: Targets = Targets()
    costs_given: bool = False

    @property
    def settled_aim(self) -> Aim:
        if self.aim not in (None, Aim.TARGET):
            return self.aim or Aim.COST
        return Aim.TARGET if self.targets and (self.aim or not self.costs_given) else Aim.COST


@dataclass(frozen=True)
class Resampling:
    resamples: int = 2000
    seed: int = 0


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
    PRECISION = "Precision"
    COST = "Cost"
    GAIN = "Gain"
    LIFT = "Lift"
    BENEFIT = "Benefit"
    MEASURES = "Measures"


@dataclass(frozen=True)
class Canvas:
    space: Space = Space.ROC
    hull: bool = True
    accuracy_lines: bool = False
    average_recall_lines: bool = False
    compared_cost: Fraction | None = None
    """The cost of a second isometric, slid off the hull."""
    band: bool = True
    partial_auc: bool = False
    specificities: tuple[Fraction, Fraction] = (Fraction(9, 10), Fraction(1))
    """The ends of the partial AUC's range, in either order."""
    measures: frozenset[str] = frozenset({"recall", "specificity", "precision"})
    """Those drawn against the threshold."""

    @property
    def false_alarm_rates(self) -> tuple[Fraction, Fraction]:
        return 1 - max(self.specificities), 1 - min(self.specificities)


@dataclass(frozen=True)
class Sorting:
    column: str
    """Its header in the Data panel."""
    descending: bool = False


@dataclass(frozen=True)
class RowView:
    outcome: Outcome | None = None
    """Only the rows in this cell of the contingency table."""
    sorting: Sorting | None = None
    filter: str = ""
    sums_up: bool = False
    """Show a summary of each column in place of the rows."""
    leaf: str | None = None
    """Only the rows in the leaf with this path."""
    costliest: Costliest | None = None
    cell: ClassCell | None = None
    pattern: RowPattern | None = None
    cluster: int | None = None
    """Only the rows in this cluster, counted from 1."""
    neighbours: bool = False
    """Only the neighbours of the query, wherever it is dragged."""

    @property
    def selection(self) -> Outcome | str | Costliest | ClassCell | RowPattern | int | None:
        """At most one is set."""
        by_decision = self.outcome or self.costliest or self.cell
        return by_decision or self.leaf or self.pattern or self.cluster or self.neighbours or None
