"""A tree's leaves as decisions, scores, a ranking and probabilities, each with a headline and key figures."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from engine.analyses.scoring.margins import loss_figures
from engine.analyses.scoring.pair_regions import error_sentence, pair_figures
from engine.analyses.tree.leaves import FeatureTree, estimated, leaf_probabilities, leaf_ranks
from engine.analyses.tree.selection import LeafSelection
from engine.analyses.tree.settings import Reading, TreeSettings
from engine.cache import weak_lru_cache
from engine.evaluation.contingency import Contingency, ratio
from engine.evaluation.costs import Costs
from engine.evaluation.curve import Curve
from engine.evaluation.estimates import Smoothing, bayes_threshold, log_ratio, mean_squared_error
from engine.evaluation.losses import Loss, mean_losses
from engine.evaluation.ranking import curve_of_groups, pairs_of
from engine.evaluation.score_scales import ScoreScale, ScoreType
from engine.findings import Finding, KeyFigure
from engine.formatting import UNDEFINED, as_typed, fixed, format_number, percent, plural, trimmed
from engine.project.project import Project
from engine.project.settings.decision import CostSettings
from engine.terms import term


@weak_lru_cache(size=4)
def _curve_of(tree: FeatureTree, scores: tuple[float, ...]) -> Curve:
    return replace(curve_of_groups(tree.counts, scores), unit=tree.unit)


@dataclass(frozen=True)
class Readings:
    """The leaves' probabilities, scores, ranks and decisions, under the project's costs."""

    project: Project
    tree: FeatureTree
    classes: tuple[str, str]
    name: str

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
        pos, neg = self.tree.totals
        return Fraction(pos, pos + neg)

    @cached_property
    def flags(self) -> list[bool]:
        """A leaf that costs the same either way is not flagged, which gives the fewest false alarms."""
        threshold = bayes_threshold(self.costs, self.share)
        if threshold is None:
            return [self.share == 1 and bool(self.costs.miss)] * len(self.probabilities)
        return [each is not None and each > threshold for each in self.probabilities]

    @property
    def ranking(self) -> Curve:
        return _curve_of(self.tree, tuple(-rank for rank in self.ranks))

    @cached_property
    def selected(self) -> range | None:
        """The leaves whose rows are selected."""
        selection = self.project.selection
        return self.tree.leaves_at(selection.path) if isinstance(selection, LeafSelection) else None


def signed(score: float | None) -> str:
    """
    >>> signed(2.0), signed(-1.0), signed(0)
    ('+2', '−1', '0')
    """
    if score is None:
        return UNDEFINED
    return ("+" if score > 0 else "") + format_number(round(score, 9)).replace("-", "−")


def _decisions(read: Readings) -> Finding:
    flagged = [counts for counts, is_flagged in zip(read.tree.counts, read.flags, strict=True) if is_flagged]
    pos, neg = read.tree.totals
    tp = sum(each[0] for each in flagged)
    fp = sum(each[1] for each in flagged)
    table = Contingency(tp, pos - tp, fp, neg - fp)
    cost = format_number(read.costs.cost(table)) if read.costs.can_price(table) else UNDEFINED
    caught, positives, alarms = (round(read.tree.cases(each)) for each in (tp, pos, fp))
    leaves = plural(len(read.flags), "leaf", "leaves")
    headline = (
        f"{read.name} catches {caught:,} of {positives:,} cases of {read.classes[0]}, "
        f"with {plural(alarms, 'false alarm')}."
    )
    return Finding(
        headline if flagged else f"{read.name} flags nobody: at these costs, no leaf is worth flagging.",
        (f"It flags {len(flagged):,} of its {leaves}: those where flagging is cheaper, at your costs.",),
        key_figures=(
            KeyFigure(percent(ratio(tp, pos)), term("recall"), hint="TP / Pos"),
            KeyFigure(percent(ratio(fp, neg)), term("false alarm rate"), hint="FP / Neg"),
            KeyFigure(cost, "cost per case", hint="At your costs and prevalence"),
        ),
    )


def _scoring(read: Readings) -> Finding:
    curve = _curve_of(read.tree, tuple(score or 0.0 for score in read.scores))
    means = mean_losses(curve, ScoreScale(ScoreType.OTHER, 0)).means
    scores = [each for each in read.scores if each is not None]
    return Finding(
        f"{read.name} scores from {signed(min(scores))} to {signed(max(scores))}, "
        f"and misclassifies {percent(means[Loss.ZERO_ONE])} of cases.",
        key_figures=loss_figures(means),
    )


def _ranking(read: Readings) -> Finding:
    pairs = pairs_of(read.ranking)
    if not pairs.total:
        return Finding("The ranking error is undefined, since a class has no cases.")
    return Finding(error_sentence(pairs, read.name), key_figures=pair_figures(pairs))


def _estimation(read: Readings) -> Finding:
    settings = read.project.settings(TreeSettings)
    names = {
        Smoothing.NONE: "Empirical",
        Smoothing.LAPLACE: "Laplace",
        Smoothing.M_ESTIMATE: f"m = {as_typed(settings.m)}",
    }
    figures = tuple(
        KeyFigure(
            fixed(_brier_score(read.tree, estimated(settings, read.tree, smoothing)), 4),
            name,
            "Brier score",
            "The mean of (probability − outcome)², with the leaves estimated in this way",
        )
        for smoothing, name in names.items()
    )
    write = trimmed if read.tree.trained is None else format_number
    error = write(_brier_score(read.tree, read.probabilities))
    return Finding(
        f"{read.name} has a Brier score of {error}.",
        key_figures=figures,
    )


def _brier_score(tree: FeatureTree, probabilities: list[Fraction | None]) -> Fraction:
    """Leaves with one probability are pooled. Floats keep a thousand denominators from multiplying."""
    pooled: dict[float, tuple[int, int]] = {}
    for (pos, neg), probability in zip(tree.counts, probabilities, strict=True):
        before = pooled.get(key := float(probability or 0), (0, 0))
        pooled[key] = before[0] + pos, before[1] + neg
    return mean_squared_error(list(pooled.values()), list(map(Fraction, pooled)))


SUMMARIES = {
    Reading.DECISIONS: _decisions,
    Reading.SCORES: _scoring,
    Reading.RANKING: _ranking,
    Reading.PROBABILITIES: _estimation,
}
