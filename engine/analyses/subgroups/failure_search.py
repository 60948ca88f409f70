"""Where the current model fails: misses among the positives, and false alarms among the negatives."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from engine.analyses.subgroups.search import search_subgroups
from engine.analyses.subgroups.settings import SearchSettings
from engine.analyses.subgroups.tasks import SearchResult, SubgroupTask, profiles_beside, weights_for
from engine.cache import weak_lru_cache
from engine.data.dataset import Dataset
from engine.data.evaluation_set import EvaluationSet, ModelScores
from engine.data.roles import Roles
from engine.data.sources.slices import counted_spots
from engine.data.suggestions.models import other_scores
from engine.data.target import no_target
from engine.mining.population import Quality
from engine.mining.subgroup_search import Direction
from engine.progress import Progress, part
from engine.project.project import Project
from engine.refusal import Refusal, attempt

_MAX_COUNTED = 3
Failures = list[tuple[SubgroupTask, SearchResult]]
"""The search of the misses, and that of the false alarms. Empty without a model."""


@dataclass(frozen=True)
class ErrorSearch:
    """All that the two searches depend on, beside the evaluation set."""

    dataset: Dataset
    roles: Roles
    model: ModelScores
    threshold: float | None
    search: SearchSettings
    seed: int


FailureInputs = tuple[EvaluationSet, ErrorSearch] | None


def failure_inputs(project: Project) -> FailureInputs:
    """What the searches take, with the columns and the depth of the Subgroups panel. None without a model."""
    evaluation_set = project.evaluation_set
    dataset = project.data.own_dataset
    current = project.decision and project.decision.current
    if not (evaluation_set and dataset and current and current.candidate.scored):
        return None
    return evaluation_set, ErrorSearch(
        dataset=dataset,
        roles=project.data.own_roles,
        model=current.candidate.scored,
        threshold=current.point.threshold,
        search=replace(project.settings(SearchSettings), measure=Quality.WRACC, direction=Direction.HIGHER),
        seed=project.seed,
    )


def find_failures(inputs: FailureInputs, progress: Progress) -> Failures | Refusal:
    """Searches for subgroups with more of each kind of error."""
    return [] if inputs is None else attempt(partial(_search, *inputs, progress=progress))


@weak_lru_cache(size=1)
def _search(evaluation_set: EvaluationSet, inputs: ErrorSearch, *, progress: Progress) -> Failures:
    dataset = inputs.dataset
    roles = inputs.roles
    flags = inputs.model.flags(inputs.threshold)
    scores = roles.model_columns | other_scores(dataset, roles, inputs.model.scores)
    profiles = profiles_beside(
        dataset, no_target(dataset), roles, (roles.label,), scores, part(progress, 0, 0)
    )
    kinds = ("missed", evaluation_set.positive, ~flags), ("wrongly flagged", evaluation_set.negative, flags)
    found = []
    for done, (subject, rows, is_wrong) in enumerate(kinds):
        task = SubgroupTask(
            dataset=dataset,
            subject=subject,
            values=np.where(rows, is_wrong, np.nan),
            is_binary=True,
            counts=evaluation_set.source.masses.counts,
            weights=weights_for(dataset, roles),
            profiles=profiles,
            ignore_case=roles.ignore_case,
            verb="are",
            searches=len(kinds),
        )
        _ = task.whole  # Here, and not on the window's thread.
        own = part(progress, done / 2, (done + 1) / 2)
        found.append((task, search_subgroups(task, inputs.search, inputs.seed, own)))
    if dataset.is_sample:
        return _counted_in_the_source(found, evaluation_set, inputs, part(progress, 1, 1))
    return found


def _counted_in_the_source(
    found: Failures, judged: EvaluationSet, inputs: ErrorSearch, progress: Progress
) -> Failures:
    spots = [each.conditions for _, result in found for each in result.found[:_MAX_COUNTED]]
    filters = [" and ".join(each.as_typed for each in own) for own in spots]
    columns = [each.column for own in spots for each in own]
    count = partial(
        counted_spots,
        judged,
        inputs.model.name,
        list(dict.fromkeys(filters)),
        columns,
        inputs.threshold,
        progress,
    )
    slices = attempt(count) if spots else None
    if not slices or isinstance(slices, Refusal):
        return found  # The sample's figures stand, and say that they are the sample's.
    by_filter = {each.name: each.model.curve.at(inputs.threshold).table for each in slices}
    tables = iter(map(by_filter.__getitem__, filters))
    counted = []
    for are_misses, (task, result) in zip((True, False), found, strict=True):
        own = list(islice(tables, len(result.found[:_MAX_COUNTED])))
        masses = [(each.fn, each.pos) if are_misses else (each.fp, each.neg) for each in own]
        in_source = tuple((judged.totals.cases(errors), judged.totals.cases(mass)) for errors, mass in masses)
        counted.append((task, replace(result, in_source=in_source)))
    return counted
