"""Which model and which threshold: what follows from a project's data and stakes."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from engine.cache import kept_with_owner
from engine.data.evaluation_set import Sample, Scored
from engine.data.roles import Role
from engine.evaluation.contingency import Contingency
from engine.evaluation.costs import Optimum, Prices
from engine.evaluation.criteria import Aim, Goal, best_for
from engine.evaluation.curve import Curve, Point, curve_of_table
from engine.evaluation.hull import JointCorner, joint_hull
from engine.evaluation.plateau import Plateau, plateau
from engine.project.settings.decision import Pick, Stakes, TypedTable, Wish

_curve_of_table = lru_cache(maxsize=256)(curve_of_table)
_best_for = kept_with_owner(size=2)(best_for)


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
    goal: Goal
    optima: dict[Contender, Optimum]
    """Without those that meet the targets nowhere, and empty if a class that the goal needs has no cases."""
    best: Choice | None
    current: Choice | None
    """The best, unless the user picked another point."""

    @property
    def prices(self) -> Prices:
        return self.goal.prices

    @property
    def is_by_cost(self) -> bool:
        return self.goal.aim is Aim.COST

    def choice(self, contender: Contender, point: Point) -> Choice:
        return _priced(contender, point, self.prices)

    def best_of(self, contender: Contender) -> Choice | None:
        return self.choice(contender, self.optima[contender].point) if contender in self.optima else None

    @property
    def is_at_best(self) -> bool:
        return self.current == self.best

    @cached_property
    def beats_trivial(self) -> bool:
        if self.best is None:
            return False
        table, goal = self.best.point.table, self.goal
        trivial = (self.totals, self.totals.with_flagged(self.totals.pos, self.totals.neg))
        rivals = [goal.loss_of(rule) for rule in trivial if goal.allows(rule)]
        return table not in trivial and (
            goal.aim is Aim.TARGET or all(goal.loss_of(table) < loss for loss in rivals)
        )

    @cached_property
    def plateau(self) -> Plateau | None:
        """The thresholds around the best that cost nearly the same, if there are any others."""
        best = self.best
        if not (best and best.contender.scored and self.is_by_cost and self.beats_trivial):
            return None
        found = plateau(best.contender.curve, best.point, self.goal)
        return (
            found
            if found.strictest != found.loosest and best.contender.scored.role is not Role.PREDICTION
            else None
        )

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
    models: tuple[Contender, ...],
    tables: tuple[Contender, ...],
    stakes: Stakes,
    wish: Wish,
    pick: Pick | None,
) -> Decision | None:
    # A typed table is not measured on the models' rows, so it never competes with them.
    field = models or tables
    if not field:
        return None
    totals = field[0].curve.nobody.table
    prices = Prices(stakes.miss, stakes.false_alarm, stakes.prevalence or Fraction(totals.pos, totals.total))
    rivals = tuple(contender for contender in field if not contender.hidden)
    goal = Goal(prices, wish.settled_aim, wish.targets)
    can_judge = totals.has_both_classes or (goal.is_plain_cost and prices.can_price(totals))
    optima = {each: found for each in field if can_judge and (found := _best_for(each.curve, goal))}
    choices = [_priced(rival, optima[rival].point, prices) for rival in rivals if rival in optima]
    best = min(choices, key=lambda choice: _rank(choice.point.table, goal), default=None)

    current = best
    picked = next((rival for rival in rivals if pick and rival.scored and rival.name == pick.model), None)
    if pick and picked:
        point = (
            optima[picked].point if pick.at_its_best and picked in optima else picked.curve.at(pick.threshold)
        )
        current = _priced(picked, point, prices)
    elif best is None and rivals:
        current = _priced(rivals[0], rivals[0].curve.nobody, prices)
    return Decision(models, tables, rivals, totals, goal, optima, best, current)


def _priced(contender: Contender, point: Point, prices: Prices) -> Choice:
    return Choice(contender, point, prices.cost(point.table) if prices.can_price(point.table) else None)


def _rank(table: Contingency, goal: Goal) -> tuple[Fraction, Fraction, Fraction]:
    """The least loss; of those, the fewest false alarms; of those, the fewest misses."""
    return goal.loss_of(table), Fraction(table.fp, table.neg or 1), Fraction(table.fn, table.pos or 1)
