"""Which model and which threshold: what follows from a project's data and stakes."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from engine.data.sample import Sample, Scored
from engine.evaluation.contingency import Contingency
from engine.evaluation.costs import Optimum, Prices, cheapest
from engine.evaluation.curve import Curve, Point, curve_of_table
from engine.evaluation.hull import JointCorner, joint_hull
from engine.project.settings import Pick, Stakes, TypedTable

_curve_of_table = lru_cache(maxsize=256)(curve_of_table)


@dataclass(frozen=True)
class Contender:
    """A model or a typed table."""

    name: str
    colour: int
    curve: Curve
    hidden: bool
    scored: Scored | None = None
    typed: Contingency | None = None


@dataclass(frozen=True)
class Choice:
    contender: Contender
    point: Point
    cost: Fraction | None
    """Per live case. None if the data lack a class that the live prevalence needs."""


@dataclass(frozen=True, eq=False)
class Decision:
    models: tuple[Contender, ...]
    tables: tuple[Contender, ...]
    rivals: tuple[Contender, ...]
    """Those that compete: the models shown or, with no data, the typed tables shown."""
    totals: Contingency
    """The cases that the canvas and the default prevalence refer to, with nobody flagged."""
    prices: Prices
    optima: dict[Contender, Optimum]
    """Empty if nothing can be priced."""
    best: Choice | None
    current: Choice | None
    """The best, unless the user picked another point."""

    def choice(self, contender: Contender, point: Point) -> Choice:
        return _priced(contender, point, self.prices)

    def best_of(self, contender: Contender) -> Choice | None:
        return self.choice(contender, self.optima[contender].point) if self.optima else None

    @property
    def is_at_best(self) -> bool:
        return self.current == self.best

    @property
    def trivial_cost(self) -> Fraction:
        """The cost with no model: that of flagging nobody or everybody, whichever is less."""
        return min(self.prices.of_nobody, self.prices.of_everybody)

    @property
    def beats_trivial(self) -> bool:
        return self.best is not None and self.best.cost is not None and self.best.cost < self.trivial_cost

    @property
    def hull(self) -> tuple[JointCorner, ...]:
        """The rivals' joint hull; empty with one class or no rival."""
        if not self.rivals or not self.totals.has_both_classes:
            return ()
        return joint_hull(tuple(rival.curve.hull for rival in self.rivals))

    def dominators(self, table: Contender) -> list[Contender]:
        """The models and typed tables on show that reach a point better than a typed table's."""
        typed, found = table.typed, []
        for other in (*self.models, *self.tables):
            totals = other.curve.nobody.table
            if typed and other != table and not other.hidden and totals.has_both_classes:
                reached = other.typed or other.curve.best_within(typed.fp * totals.neg // typed.neg).table
                if reached.dominates(typed):
                    found.append(other)
        return found


def contenders(
    sample: Sample | None, hidden_models: frozenset[str], tables: Sequence[TypedTable]
) -> tuple[tuple[Contender, ...], tuple[Contender, ...]]:
    """The models, and the typed tables that have a place in ROC space."""
    models = tuple(
        Contender(model.name, colour, model.curve, model.name in hidden_models, scored=model)
        for colour, model in enumerate(sample.models if sample else ())
    )
    return models, tuple(
        Contender(table.name, colour, _curve_of_table(table.counts), table.hidden, typed=table.counts)
        for colour, table in enumerate(tables, start=len(models))
        if table.counts.has_both_classes
    )


def decide(
    models: tuple[Contender, ...], tables: tuple[Contender, ...], stakes: Stakes, pick: Pick | None
) -> Decision | None:
    # A typed table is not measured on the models' rows, so it never competes with them.
    field = models or tables
    if not field:
        return None
    totals = field[0].curve.nobody.table
    prices = Prices(stakes.miss, stakes.false_alarm, stakes.prevalence or Fraction(totals.pos, totals.total))
    rivals = tuple(contender for contender in field if not contender.hidden)
    optima = {each: cheapest(each.curve, prices) for each in field} if prices.can_price(totals) else {}
    best = min((_priced(r, optima[r].point, prices) for r in rivals if optima), key=_rank, default=None)

    current = best
    picked = next((rival for rival in rivals if pick and rival.scored and rival.name == pick.model), None)
    if pick and picked:
        point = optima[picked].point if pick.at_its_best and optima else picked.curve.at(pick.threshold)
        current = _priced(picked, point, prices)
    elif best is None and rivals:
        current = _priced(rivals[0], rivals[0].curve.nobody, prices)
    return Decision(models, tables, rivals, totals, prices, optima, best, current)


def _priced(contender: Contender, point: Point, prices: Prices) -> Choice:
    return Choice(contender, point, prices.cost(point.table) if prices.can_price(point.table) else None)


def _rank(choice: Choice) -> tuple[Fraction, Fraction, Fraction]:
    """The cheapest; of those, the fewest false alarms; of those, the fewest misses."""
    table = choice.point.table
    return choice.cost or Fraction(0), Fraction(table.fp, table.neg or 1), Fraction(table.fn, table.pos or 1)
