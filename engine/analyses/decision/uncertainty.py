"""How sure a decision is. It takes a while, so it is gathered apart from the project and attached to it."""

from dataclasses import dataclass
from fractions import Fraction

from engine.data.evaluation_set import Sample
from engine.evaluation.areas import average_precision
from engine.evaluation.criteria import Goal
from engine.evaluation.uncertainty.bootstrap import Bootstrap, Entrant, Resampled, bootstrap
from engine.evaluation.uncertainty.delong import AucIntervals, Comparison, auc_intervals, compare_aucs
from engine.evaluation.uncertainty.intervals import has_intervals
from engine.progress import Progress, part
from engine.project.decision import Decision
from engine.project.settings.decision import Resampling


@dataclass(frozen=True, eq=False)
class Ranking:
    """What holds for a sample's models, in their order, whatever the stakes."""

    sample: Sample
    auc_intervals: tuple[AucIntervals | None, ...]
    average_precisions: tuple[float | None, ...]
    comparisons: tuple[Comparison, ...]


@dataclass(frozen=True)
class Question:
    """All that a resampling depends on. A dragged threshold is not part of it."""

    sample: Sample
    goal: Goal
    rivals: tuple[str, ...]
    live_prevalence: Fraction | None
    resampling: Resampling


@dataclass(frozen=True, eq=False)
class Answer:
    question: Question
    winner: str | None
    bootstrap: Bootstrap | None
    """None with no resamples, or with too few cases."""
    live_average_precisions: tuple[float | None, ...]

    def of(self, model: str) -> Resampled | None:
        rivals = self.question.rivals
        return self.bootstrap.models[rivals.index(model)] if self.bootstrap and model in rivals else None


@dataclass(frozen=True)
class Evidence:
    ranking: Ranking | None = None
    answer: Answer | None = None
    """The last one found, which may be to an earlier question."""

    def about(self, sample: Sample | None) -> "Evidence":
        """Without whatever concerns other data."""
        return Evidence(
            self.ranking if self.ranking and self.ranking.sample is sample else None,
            self.answer if self.answer and self.answer.question.sample is sample else None,
        )


def rank(sample: Sample, progress: Progress) -> Ranking:
    curves, intervals, precisions = [model.curve for model in sample.models], [], []
    for done, curve in enumerate(curves):
        progress(0.3 * done / len(curves))
        intervals.append(auc_intervals(curve))
        precisions.append(average_precision(curve, None))
    scores = [model.scores for model in sample.models]
    comparisons = compare_aucs(
        curves, scores, sample.positive, sample.negative, sample.counts, part(progress, 0.3, 1)
    )
    return Ranking(sample, tuple(intervals), tuple(precisions), tuple(comparisons))


def answer(question: Question, decision: Decision, progress: Progress) -> Answer:
    sample, resampling, best = question.sample, question.resampling, decision.best
    precisions = []
    for model in sample.models:
        progress(0)
        precisions.append(average_precision(model.curve, question.live_prevalence))
    entrants = [
        Entrant(
            rival.curve,
            rival.scored.scores,
            optimum.point if (optimum := decision.optima.get(rival)) else None,
        )
        for rival in decision.rivals
        if rival.scored
    ]
    resampled = None
    if entrants and resampling.resamples and has_intervals(sample.totals):
        winner = decision.rivals.index(best.contender) if best else None
        classes = sample.positive, sample.negative
        resampled = bootstrap(
            entrants,
            classes,
            sample.counts,
            question.goal,
            winner,
            resampling.resamples,
            resampling.seed,
            progress,
        )
    return Answer(question, best.contender.name if best else None, resampled, tuple(precisions))
