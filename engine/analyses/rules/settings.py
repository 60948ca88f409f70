"""The plain values that a user sets in the Patterns workspace."""

from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

from engine.data.conditions import Condition
from engine.mining.population import Quality
from engine.mining.subgroup_search import Direction
from engine.project.settings.feature_choice import FeatureChoice

MOST_DEPTH = 6
MOST_TOP = 1000
MOST_IN_GRAPH = 15


@dataclass(frozen=True)
class Mining:
    """None leaves a setting to the miner."""

    min_support: Fraction | None = None
    min_count: int | None = None
    min_confidence: Fraction | None = None
    longest: int | None = None
    excluded: frozenset[str] = frozenset()


@dataclass(frozen=True)
class ItemRule:
    body: tuple[str, ...]
    head: tuple[str, ...] = ()
    """Empty for an itemset."""


class RuleTab(Enum):
    RULES = "Rules"
    SCATTER = "Scatter"
    GRAPH = "Graph"
    ITEMSETS = "Itemsets"
    LATTICE = "Lattice"
    ITEMS = "Items"


class Closure(Enum):
    ALL = "All itemsets"
    CLOSED = "Closed"
    MAXIMAL = "Maximal"


@dataclass(frozen=True)
class RuleView:
    mining: Mining = Mining()
    tab: RuleTab = RuleTab.RULES
    shows_all: bool = False
    filter: str = ""
    sorted_by: str = ""
    """A column's header. Empty puts the strongest evidence first."""
    ascends: bool = False
    least_support: Fraction | None = None
    least_confidence: Fraction | None = None
    """The scatter's cut-offs, which only narrow what was mined."""
    closure: Closure = Closure.ALL
    picked: ItemRule | None = None
    graphed: tuple[ItemRule, ...] = ()
    """Chosen by hand for the graph. With none, it draws the first on the list."""


@dataclass(frozen=True)
class Search(FeatureChoice):
    measure: Quality = Quality.WRACC
    direction: Direction = Direction.BOTH
    depth: int | None = None
    """None is 3, or less if that would take too long."""
    top: int = 10
    prunes: bool = True


@dataclass(frozen=True)
class SubgroupView:
    target: str | None = None
    """None takes the label."""
    value: str | None = None
    """The class of interest. None takes the positive one, or the mean of a number."""
    search: Search = Search()
    picked: tuple[Condition, ...] = ()
    typed: str = ""
    """A subgroup by hand, written as a filter."""
    shows_columns: bool = False


@dataclass(frozen=True)
class RowPattern:
    """The rows that a rule or a subgroup picks out."""

    description: str
    items: tuple[str, ...] = ()
    conditions: tuple[Condition, ...] = ()
    typed: str = ""
    of_class: bool | None = None
    """Only the positives, or only the negatives."""
