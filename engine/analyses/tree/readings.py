"""A tree's leaves as decisions, scores, a ranking and probabilities, each summed up in a sentence."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from engine.analyses.scoring.pair_regions import error_sentence
from engine.analyses.tree.leaves import FeatureTree, leaf_probabilities, leaf_ranks
from engine.analyses.tree.selection import LeafSelection
from engine.analyses.tree.settings import Reading, TreeSettings
from engine.evaluation.contingency import Contingency
from engine.evaluation.costs import Costs
from engine.evaluation.curve import Curve
from engine.evaluation.estimates import bayes_threshold, log_ratio, mean_squared_error
from engine.evaluation.losses import mean_losses
from engine.evaluation.ranking import curve_of_groups, pairs_of
from engine.evaluation.score_scales import ScoreScale, ScoreType
from engine.formatting import UNDEFINED, format_number, join_words, plural, trimmed
from engine.project.project import Project
from engine.project.settings.decision import CostSettings

_curve_of = lru_cache(maxsize=8)(curve_of_groups)


@dataclass(frozen=True)
class Readings:
    """The leaves' probabilities, scores, ranks and decisions, under the project's costs."""

    project: Project
    tree: FeatureTree
    classes: tuple[str, str]

    @cached_property
    def probabilities(self) -> list[Fraction | None]:
        return leaf_probabilities(self.project.settings(TreeSettings), self.tree)

    @cached_property
    def scores(self) -> list[float | None]:
        return [None if each is None else log_ratio(each) for each in self.probabilities]

    @cached_property
    def ranks(self) -> list[int]:
        return leaf_ranks(self.project.settings(TreeSettings), self.tree)

    @cached_property
    def costs(self) -> Costs:
        cost_settings = self.project.settings(CostSettings)
        return Costs(cost_settings.miss, cost_settings.false_alarm, cost_settings.prevalence or self.share)

    @property
    def share(self) -> Fraction:
        return Fraction(self.tree.totals[0], sum(self.tree.totals))

    @cached_property
    def flags(self) -> list[bool]:
        """A leaf that costs the same either way is not flagged, which gives the fewest false alarms."""
        threshold = bayes_threshold(self.costs, self.share)
        if threshold is None:
            return [self.share == 1 and bool(self.costs.miss)] * len(self.probabilities)
        return [each is not None and each > threshold for each in self.probabilities]

    def curve(self, scores: list[float | None] | list[int]) -> Curve:
        """The coverage curve that one score for each leaf gives."""
        return _curve_of(self.tree.counts, tuple(score or 0.0 for score in scores))

    @property
    def ranking(self) -> Curve:
        return self.curve([-rank for rank in self.ranks])

    @property
    def selected(self) -> int | None:
        selection = self.project.selection
        path = selection.path if isinstance(selection, LeafSelection) else None
        return self.tree.paths.index(path) if path in self.tree.paths else None


def _decisions(read: Readings) -> str:
    flagged = [counts for counts, is_flagged in zip(read.tree.counts, read.flags, strict=True) if is_flagged]
    pos, neg = read.tree.totals
    tp = sum(each[0] for each in flagged)
    fp = sum(each[1] for each in flagged)
    table = Contingency(tp, pos - tp, fp, neg - fp)
    cost = format_number(read.costs.cost(table)) if read.costs.can_price(table) else UNDEFINED
    leaves = plural(len(read.flags), "leaf", "leaves")
    return (
        f"Flag {len(flagged)} of {leaves} as {read.classes[0]}: "
        f"{tp:,} caught and {fp:,} falsely flagged, at a cost of {cost} a case."
    )


def _scoring(read: Readings) -> str:
    means = mean_losses(read.curve(read.scores), ScoreScale(ScoreType.OTHER, 0)).means
    losses = join_words([f"{loss.value} {format_number(mean)}" for loss, mean in means.items()])
    return f"Scored by log₂ of the odds, its mean losses are {losses}."


def _ranking(read: Readings) -> str:
    pairs = pairs_of(read.ranking)
    return (
        error_sentence(pairs)
        if pairs.total
        else "The ranking error is undefined, since a class has no cases."
    )


def _estimation(read: Readings) -> str:
    error = trimmed(mean_squared_error(read.tree.counts, read.probabilities))
    return f"Its probabilities of {read.classes[0]} have a mean squared error of {error}."


SUMMARIES = {
    Reading.DECISIONS: _decisions,
    Reading.SCORES: _scoring,
    Reading.RANKING: _ranking,
    Reading.PROBABILITIES: _estimation,
}
