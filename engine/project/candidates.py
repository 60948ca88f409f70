"""The models and the typed tables that compete in a decision."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from engine.cache import weak_lru_cache
from engine.data.evaluation_set import EvaluationSet, ModelScores
from engine.evaluation.contingency import Contingency
from engine.evaluation.criteria import Criterion, best_for
from engine.evaluation.curve import Curve, curve_of_table
from engine.evaluation.uncertainty.confidence import by_targets
from engine.evaluation.uncertainty.design import Design
from engine.project.settings.decision import TypedTable

_curve_of_table = lru_cache(maxsize=256)(curve_of_table)


@dataclass(frozen=True)
class Candidate:
    """A model or a typed table."""

    name: str
    colour: int
    curve: Curve
    hidden: bool
    scored: ModelScores | None = None
    typed: Contingency | None = None
    other_curve: Curve | None = None
    """With validation and test rows: its curve on the part that `curve` is not of."""
    design: Design | None = None
    """Of the rows that choose."""

    def sizes_at(self, criterion: Criterion) -> tuple[float, float]:
        """The effective positives and negatives, near the threshold that the targets call for."""
        if self.scored is None or self.design is None:
            return self.curve.effective_cases
        return _effective_sizes(
            self.scored, self.design, by_targets(criterion.constraints, criterion.costs.prevalence)
        )

    def rounded(self, threshold: float) -> float:
        """A short number that flags the same cases as a threshold does, in both parts."""
        shorter = [curve.rounded(threshold) for curve in (self.curve, self.other_curve) if curve]
        return max(shorter, key=lambda each: self.curve.sign * each)


def candidates_in(
    evaluation_set: EvaluationSet | None, hidden_models: frozenset[str], tables: Sequence[TypedTable]
) -> tuple[tuple[Candidate, ...], tuple[Candidate, ...]]:
    """The models on the rows that choose among them, and the typed tables that have a place in ROC space."""
    models = []
    if evaluation_set is not None:
        validation = evaluation_set.validation
        for colour, judged in enumerate(evaluation_set.models):
            model = validation.model(judged.name) if validation else judged
            models.append(
                Candidate(
                    name=model.name,
                    colour=colour,
                    curve=model.curve,
                    hidden=model.name in hidden_models,
                    scored=model,
                    other_curve=judged.curve if validation else None,
                    design=(validation or evaluation_set).design,
                )
            )
    return tuple(models), tuple(
        Candidate(table.name, colour, _curve_of_table(table.counts), table.hidden, typed=table.counts)
        for colour, table in enumerate(tables, start=len(models))
        if table.counts.has_both_classes
    )


@weak_lru_cache(size=2)
def _effective_sizes(model: ModelScores, design: Design, criterion: Criterion) -> tuple[float, float]:
    if (best := best_for(model.curve, criterion)) is None:
        return model.curve.effective_cases
    sampled = model.sampled(best.point, design)
    return sampled.recall[1], sampled.fpr[1]
