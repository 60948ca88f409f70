"""Which model and which threshold: what follows from a project's data and costs."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from engine.cache import weak_lru_cache
from engine.data.evaluation_set import EvaluationSet, ModelScores
from engine.data.roles import Role
from engine.evaluation.contingency import Contingency
from engine.evaluation.costs import Costs, Optimum
from engine.evaluation.criteria import Criterion, Objective, best_for
from engine.evaluation.curve import Curve, Point, curve_of_table
from engine.evaluation.hull import JointCorner, joint_hull
from engine.evaluation.plateau import Plateau, plateau
from engine.project.settings.decision import CostSettings, CriterionSettings, ManualThreshold, TypedTable

_curve_of_table = lru_cache(maxsize=256)(curve_of_table)
_best_for = weak_lru_cache(size=2)(best_for)


@dataclass(frozen=True)
class Candidate:
    """A model or a typed table."""

    name: str
    colour: int
    curve: Curve
    hidden: bool
    scored: ModelScores | None = None
    typed: Contingency | None = None


@dataclass(frozen=True)
class OperatingPoint:
    """A candidate at one threshold, and its cost per case."""

    candidate: Candidate
    point: Point
    cost: Fraction | None
    """Per live case. None if the data lack a class that the live prevalence needs."""


@dataclass(frozen=True, eq=False)
class Decision:
    """The candidates, each one's best point under the criterion, and the best of all."""

    models: tuple[Candidate, ...]
    tables: tuple[Candidate, ...]
    candidates: tuple[Candidate, ...]
    """Those that compete: the models shown or, with no data, the typed tables shown."""
    totals: Contingency
    """The cases that the canvas and the default prevalence refer to, with nobody flagged."""
    criterion: Criterion
    optima: dict[Candidate, Optimum]
    """Without those that meet the targets nowhere, and empty if a class that the goal needs has no cases."""
    best: OperatingPoint | None
    current: OperatingPoint | None
    """The best, unless the user picked another point."""

    @property
    def costs(self) -> Costs:
        return self.criterion.costs

    @property
    def is_by_cost(self) -> bool:
        return self.criterion.objective is Objective.COST

    def choice(self, candidate: Candidate, point: Point) -> OperatingPoint:
        """A candidate's point, with its cost."""
        return _priced(candidate, point, self.costs)

    def best_of(self, candidate: Candidate) -> OperatingPoint | None:
        """A candidate's own best point. None if it has none that meets the targets."""
        return self.choice(candidate, self.optima[candidate].point) if candidate in self.optima else None

    @property
    def is_at_best(self) -> bool:
        return self.current == self.best

    @cached_property
    def beats_trivial(self) -> bool:
        if self.best is None:
            return False
        table = self.best.point.table
        criterion = self.criterion
        trivial = (self.totals, self.totals.with_flagged(self.totals.pos, self.totals.neg))
        candidates = [criterion.loss_of(rule) for rule in trivial if criterion.allows(rule)]
        return table not in trivial and (
            criterion.objective is Objective.TARGET
            or all(criterion.loss_of(table) < loss for loss in candidates)
        )

    @cached_property
    def plateau(self) -> Plateau | None:
        """The thresholds around the best that cost nearly the same, if there are any others."""
        best = self.best
        if not (best and best.candidate.scored and self.is_by_cost and self.beats_trivial):
            return None
        found = plateau(best.candidate.curve, best.point, self.criterion)
        return (
            found
            if found.strictest != found.loosest and best.candidate.scored.role is not Role.PREDICTION
            else None
        )

    @property
    def hull(self) -> tuple[JointCorner, ...]:
        """The candidates' joint hull; empty with one class or no candidate."""
        if not self.candidates or not self.totals.has_both_classes:
            return ()
        return joint_hull(tuple(candidate.curve.hull for candidate in self.candidates))

    def dominators(self, table: Candidate) -> list[Candidate]:
        """The models and typed tables on show that reach a point better than a typed table's."""
        typed = table.typed
        found = []
        for other in (*self.models, *self.tables):
            totals = other.curve.nobody.table
            if typed and other != table and not other.hidden and totals.has_both_classes:
                reached = other.typed or other.curve.best_within(typed.fp * totals.neg // typed.neg).table
                if reached.dominates(typed):
                    found.append(other)
        return found


def candidates_in(
    evaluation_set: EvaluationSet | None, hidden_models: frozenset[str], tables: Sequence[TypedTable]
) -> tuple[tuple[Candidate, ...], tuple[Candidate, ...]]:
    """The models, and the typed tables that have a place in ROC space."""
    models = tuple(
        Candidate(model.name, colour, model.curve, model.name in hidden_models, scored=model)
        for colour, model in enumerate(evaluation_set.models if evaluation_set else ())
    )
    return models, tuple(
        Candidate(table.name, colour, _curve_of_table(table.counts), table.hidden, typed=table.counts)
        for colour, table in enumerate(tables, start=len(models))
        if table.counts.has_both_classes
    )


def criterion_for(
    first: Candidate, cost_settings: CostSettings, criterion_settings: CriterionSettings
) -> Criterion:
    """The criterion that the settings stand for. By default the prevalence is the first candidate's."""
    totals = first.curve.nobody.table
    prevalence = cost_settings.prevalence or Fraction(totals.pos, totals.total)
    return Criterion(
        Costs(cost_settings.miss, cost_settings.false_alarm, prevalence),
        criterion_settings.settled_objective,
        criterion_settings.constraints,
    )


def decide(
    models: tuple[Candidate, ...],
    tables: tuple[Candidate, ...],
    criterion: Criterion,
    manual: ManualThreshold | None,
) -> Decision:
    """Finds each candidate's best point, and the best of those. It takes at least one model or table."""
    # A typed table is not measured on the models' rows, so it never competes with them.
    field = models or tables
    totals = field[0].curve.nobody.table
    costs = criterion.costs
    candidates = tuple(candidate for candidate in field if not candidate.hidden)
    can_judge = totals.has_both_classes or (criterion.is_plain_cost and costs.can_price(totals))
    optima = {each: found for each in field if can_judge and (found := _best_for(each.curve, criterion))}
    choices = [_priced(each, optima[each].point, costs) for each in candidates if each in optima]
    best = min(choices, key=lambda choice: _rank(choice.point.table, criterion), default=None)

    current = best
    picked = next((each for each in candidates if manual and each.scored and each.name == manual.model), None)
    if manual and picked:
        point = (
            optima[picked].point
            if manual.at_its_best and picked in optima
            else picked.curve.at(manual.threshold)
        )
        current = _priced(picked, point, costs)
    elif best is None and candidates:
        current = _priced(candidates[0], candidates[0].curve.nobody, costs)
    return Decision(models, tables, candidates, totals, criterion, optima, best, current)


def _priced(candidate: Candidate, point: Point, costs: Costs) -> OperatingPoint:
    return OperatingPoint(candidate, point, costs.cost(point.table) if costs.can_price(point.table) else None)


def _rank(table: Contingency, criterion: Criterion) -> tuple[Fraction, Fraction, Fraction]:
    """The least loss; of those, the fewest false alarms; of those, the fewest misses."""
    return criterion.loss_of(table), Fraction(table.fp, table.neg or 1), Fraction(table.fn, table.pos or 1)
