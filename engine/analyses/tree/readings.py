"""A tree's leaves as decisions, scores, a ranking and probabilities, each summed up in a sentence."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from engine.analyses.common import wording
from engine.analyses.scoring.pair_regions import error_sentence
from engine.analyses.scoring.settings import Reading
from engine.analyses.tree import computation as feature_trees
from engine.analyses.tree.computation import FeatureTree, is_spam_tree, log_ratio, tree_of
from engine.evaluation.contingency import Contingency
from engine.evaluation.costs import Prices
from engine.evaluation.curve import Curve
from engine.evaluation.estimates import bayes_threshold
from engine.evaluation.losses import mean_losses
from engine.evaluation.ranking import curve_of_groups, pairs_of
from engine.evaluation.score_scales import Meaning, Sense
from engine.formatting import UNDEFINED, amount, listed, plural, trimmed
from engine.project.models.training_set import binary_study_of
from engine.project.project import Project

_curve_of = lru_cache(maxsize=8)(curve_of_groups)


@dataclass(frozen=True)
class Readings:
    project: Project
    tree: FeatureTree
    classes: tuple[str, str]

    @cached_property
    def probabilities(self) -> list[Fraction | None]:
        return feature_trees.leaf_probabilities(self.project, self.tree)

    @cached_property
    def scores(self) -> list[float | None]:
        return [None if each is None else log_ratio(each) for each in self.probabilities]

    @cached_property
    def ranks(self) -> list[int]:
        return feature_trees.leaf_ranks(self.project, self.tree)

    @cached_property
    def prices(self) -> Prices:
        stakes = self.project.stakes
        return Prices(stakes.miss, stakes.false_alarm, stakes.prevalence or self.share)

    @property
    def share(self) -> Fraction:
        return Fraction(self.tree.totals[0], sum(self.tree.totals))

    @cached_property
    def flags(self) -> list[bool]:
        """A leaf that costs the same either way is not flagged, which gives the fewest false alarms."""
        threshold = bayes_threshold(self.prices, self.share)
        if threshold is None:
            return [self.share == 1 and bool(self.prices.miss)] * len(self.probabilities)
        return [each is not None and each > threshold for each in self.probabilities]

    def curve(self, scores: list[float | None] | list[int]) -> Curve:
        return _curve_of(self.tree.counts, tuple(score or 0.0 for score in scores))

    @property
    def ranking(self) -> Curve:
        return self.curve([-rank for rank in self.ranks])

    @property
    def selected(self) -> int | None:
        path = self.project.row_view.leaf
        return self.tree.paths.index(path) if path in self.tree.paths else None


def readings_of(project: Project) -> Readings:
    if is_spam_tree(project):
        return Readings(project, tree_of(project), ("spam", "ham"))
    negative, positive = binary_study_of(project).target.names
    return Readings(
        project, tree_of(project), wording.named_classes(project.roles.label, positive, (negative,))
    )


def _decisions(read: Readings) -> str:
    flagged = [counts for counts, is_flagged in zip(read.tree.counts, read.flags, strict=True) if is_flagged]
    (pos, neg), tp, fp = read.tree.totals, sum(each[0] for each in flagged), sum(each[1] for each in flagged)
    table = Contingency(tp, pos - tp, fp, neg - fp)
    cost = amount(read.prices.cost(table)) if read.prices.can_price(table) else UNDEFINED
    leaves = plural(len(read.flags), "leaf", "leaves")
    return (
        f"Flag {len(flagged)} of {leaves} as {read.classes[0]}: "
        f"{tp:,} caught and {fp:,} falsely flagged, at a cost of {cost} a case."
    )


def _scoring(read: Readings) -> str:
    means = mean_losses(read.curve(read.scores), Meaning(Sense.OTHER, 0)).means
    losses = listed([f"{loss.value} {amount(mean)}" for loss, mean in means.items()])
    return f"Scored by log₂ of the odds, its mean losses are {losses}."


def _ranking(read: Readings) -> str:
    pairs = pairs_of(read.ranking)
    return (
        error_sentence(pairs)
        if pairs.total
        else "The ranking error is undefined, since a class has no cases."
    )


def _estimation(read: Readings) -> str:
    squares = sum(
        (
            pos * (1 - p) ** 2 + neg * p**2
            for (pos, neg), p in zip(read.tree.counts, read.probabilities, strict=True)
            if p is not None
        ),
        Fraction(0),
    )
    error = trimmed(squares / sum(read.tree.totals))
    return f"Its probabilities of {read.classes[0]} have a mean squared error of {error}."


SUMMARIES = {
    Reading.DECISIONS: _decisions,
    Reading.SCORES: _scoring,
    Reading.RANKING: _ranking,
    Reading.PROBABILITIES: _estimation,
}
