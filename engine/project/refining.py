"""Makes a counted project exact at each model's best point, and at every threshold in use."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Mask
from engine.data.sources.counts import Part, counted_set
from engine.evaluation.criteria import Criterion, best_for, may_win
from engine.evaluation.uncertainty.confidence import by_targets
from engine.progress import Progress, no_progress, part
from engine.project.candidates import Candidate
from engine.project.decision import Decision
from engine.project.project import Project
from engine.project.settings.use import CurrentRuleSettings
from engine.refusal import Refusal

_MAX_ROUNDS = 14


@dataclass(frozen=True, eq=False)
class _Need:
    part: Part
    model: str
    bins: Mask
    cuts: list[float]


def is_connected(project: Project) -> bool:
    """Whether its source can be asked for more."""
    judged = project.data.evaluation_set
    return bool(judged and judged.counted and judged.counted.part.cases)


def needs_refining(project: Project) -> bool:
    """Whether a better threshold could lie inside a bin, or one in use does."""
    return any(_needs(project, ()))


def refined(project: Project, progress: Progress = no_progress, thresholds: Sequence[float] = ()) -> Project:
    """Any other project is returned as it is. Every model is also made exact at `thresholds`."""
    for done in range(_MAX_ROUNDS):
        if not (is_connected(project) and (needs := list(_needs(project, thresholds)))):
            return project
        from engine.data.sources.refining import refined_cells

        judged = project.data.evaluation_set
        assert judged is not None
        assert judged.counted is not None
        counts = judged.counted.counts
        cells = {each: dict(each.cells) for each in counts.parts}
        step = part(progress, 1 - 0.5**done, 1 - 0.5 ** (done + 1))
        for place, need in enumerate(needs):
            assert need.part.cases is not None
            own = part(step, place / len(needs), (place + 1) / len(needs))
            cells[need.part][need.model] = refined_cells(
                need.part.cells[need.model],
                need.part.cases,
                need.model,
                need.bins,
                need.cuts,
                min(max(done - 1, 1), 4),
                own,
            )
        counts = replace(counts, parts=tuple(replace(each, cells=own) for each, own in cells.items()))
        project = replace(
            project,
            data=replace(project.data, evaluation_set=counted_set(judged.dataset, judged.roles, counts)),
        )
    raise Refusal(
        "Too many thresholds are about as good as the best to find it exactly. Give other costs or targets."
    )


def _needs(project: Project, thresholds: Sequence[float]) -> Iterator[_Need]:
    judged, decision = project.data.evaluation_set, project.on_validation_rows.decision
    if not (judged and judged.counted and decision):
        return
    choosing, *testing = judged.counted.counts.parts
    rules = project.manual_threshold, CurrentRuleSettings.rule.get(project)
    for model in decision.models:
        bins = choosing.cells[model.name].bins
        in_use = [*thresholds, *(each.threshold for each in rules if each and each.model == model.name)]
        wanted = np.zeros(len(bins.low), dtype=bool)
        for criterion in _criteria(decision, model):
            best = best_for(model.curve, criterion)
            in_use += [best.point.threshold] if best else []
            wanted |= bins.is_wide & may_win(
                criterion, bins.mass, bins.stake, best.point.table if best else None
            )
        cuts = [model.curve.sign * each for each in in_use if each is not None]
        if wanted.any() or bins.holding(cuts).any():
            yield _Need(choosing, model.name, wanted, cuts)
        elif testing and (own := testing[0].cells[model.name].bins).holding(cuts).any():
            yield _Need(testing[0], model.name, np.zeros(len(own.low), dtype=bool), cuts)


def _criteria(decision: Decision, model: Candidate) -> list[Criterion]:
    """With the allowance for confidence and without it, and those by which that allowance is found."""
    if not decision.totals.has_both_classes:
        return []
    found = [decision.criterion_of(model), decision.criterion]
    if decision.confidence:
        found += [by_targets(each.constraints, each.costs.prevalence) for each in found]
    return list(dict.fromkeys(found))
