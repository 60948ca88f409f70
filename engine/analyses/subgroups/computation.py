"""What the Subgroups panel looks for, a class of a column or its mean, and what it finds."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.analyses.subgroups.search import search_subgroups
from engine.analyses.subgroups.settings import SearchSettings, SubgroupSettings
from engine.analyses.subgroups.tasks import (
    SearchResult,
    Subgroup,
    SubgroupTask,
    Tally,
    profiles_beside,
    weights_for,
)
from engine.cache import weak_lru_cache
from engine.data.conditions import Condition
from engine.data.dataset import Dataset, NumberColumn
from engine.data.roles import Roles
from engine.data.rows.row_facts import counts_in
from engine.data.rows.row_filters import matching_rows
from engine.data.target import no_target, target_of
from engine.data.values.classes import classes_in, conventional_positive
from engine.formatting import quoted, truncate
from engine.progress import Progress, part
from engine.project.project import Project
from engine.refusal import Refusal, Remedy, attempt

_MAX_CLASSES = 12
"""A column of more numbers than this is searched by its mean."""
_MAX_CLASSES_SHOWN = 12


@dataclass(frozen=True)
class SearchInputs:
    """All that the search depends on, beside the data set."""

    roles: Roles
    target: str | None
    value: str | None
    """The class that the user chose, if any."""
    search: SearchSettings
    seed: int


@dataclass(frozen=True)
class SubgroupInputs:
    """The search, and the subgroup to look at."""

    dataset: Dataset
    searched: SearchInputs
    typed: str
    picked: tuple[Condition, ...]


@dataclass(frozen=True)
class TargetOptions:
    """What can be looked for in the target column."""

    classes: tuple[str, ...] = ()
    """Empty for a column of many numbers."""
    has_mean: bool = False
    value: str | None = None
    """The class that is looked for. None for the mean, or if it has yet to be chosen."""


@dataclass(frozen=True, eq=False)
class Distribution:
    """The target in a subgroup, in its complement and in all cases, in that order."""

    tallies: list[Tally]
    shares: dict[str, list[float | None]]
    """Of the largest classes. Empty for a mean."""


@dataclass(frozen=True, eq=False)
class SubgroupResult:
    """What the search found, or how far it came."""

    options: TargetOptions
    task: SubgroupTask | Refusal
    outcome: SearchResult | Refusal
    listed: tuple[Subgroup, ...] = ()
    """A typed one comes first."""
    picked: Subgroup | None = None
    distribution: Distribution | None = None
    missing_rows: int = 0


def target_name(project: Project) -> str | None:
    """The column to explain: the chosen one, or else the label."""
    dataset = project.data.own_dataset
    name = project.settings(SubgroupSettings).target
    return name if dataset and name in dataset.names else project.roles.label or project.roles.target


def subgroup_inputs(project: Project) -> SubgroupInputs | None:
    """What the search takes. None without a table that has columns to search."""
    dataset = project.data.own_dataset
    settings = project.settings(SubgroupSettings)
    if dataset is None or dataset.settled.lines:
        return None
    searched = SearchInputs(
        project.data.own_roles,
        target_name(project),
        settings.value,
        project.settings(SearchSettings),
        project.seed,
    )
    return SubgroupInputs(dataset, searched, settings.typed, settings.picked)


def compute_subgroups(inputs: SubgroupInputs | None, progress: Progress) -> SubgroupResult | None:
    """Searches, judges any typed subgroup, and describes the picked one."""
    if inputs is None:
        return None
    dataset = inputs.dataset
    searched = inputs.searched
    options = attempt(partial(_target_options, dataset, searched))
    if isinstance(options, Refusal):
        return SubgroupResult(TargetOptions(), options, options)
    task = attempt(partial(_task, dataset, searched, part(progress, 0, 0)))
    if isinstance(task, Refusal):
        return SubgroupResult(options, task, task)
    outcome = attempt(partial(_search, dataset, searched, progress=progress))
    if isinstance(outcome, Refusal):
        return SubgroupResult(options, task, outcome)
    shown = outcome.found
    with suppress(Refusal):
        if inputs.typed and (
            typed := outcome.judged(task, searched.search, matching_rows(inputs.typed, dataset))
        ):
            shown = (replace(typed, typed=inputs.typed), *shown)
    picked = next((each for each in shown if each.conditions == inputs.picked), shown[0] if shown else None)
    distribution = None
    if picked:
        distribution = _distribution(task, searched.target or "", picked, part(progress, 1, 1))
    _ = task.whole  # Here, and not on the window's thread.
    return SubgroupResult(
        options, task, outcome, shown, picked, distribution, int(np.isnan(task.values).sum())
    )


@weak_lru_cache(size=4)
def _search(dataset: Dataset, inputs: SearchInputs, *, progress: Progress) -> SearchResult:
    return search_subgroups(
        _task(dataset, inputs, part(progress, 0, 0)), inputs.search, inputs.seed, progress
    )


def _target_options(dataset: Dataset, inputs: SearchInputs) -> TargetOptions:
    if inputs.target is None:
        return TargetOptions()
    column = dataset.column(inputs.target)
    roles = inputs.roles
    if isinstance(column, NumberColumn) and len(np.unique(column.values[:100_000])) > _MAX_CLASSES:
        return TargetOptions(has_mean=True)
    classes = classes_in(column, roles.ignore_case).names
    wanted = (
        inputs.value,
        roles.positive if inputs.target == roles.label else None,
        conventional_positive(classes),
    )
    return TargetOptions(
        classes,
        has_mean=isinstance(column, NumberColumn) and len(classes) != 2,
        value=next((each for each in wanted if each in classes), None),
    )


def _task(dataset: Dataset, inputs: SearchInputs, progress: Progress) -> SubgroupTask:
    name = inputs.target
    roles = inputs.roles
    if name is None:
        raise Refusal("Choose the column to explain.")
    column = dataset.column(name)
    options = _target_options(dataset, inputs)
    if options.value is not None:
        target = target_of(
            dataset,
            Roles(name, options.value, count=roles.count, rest_negative=True, ignore_case=roles.ignore_case),
        )
        values = np.where(target.codes < 0, np.nan, target.codes)
        counts = target.counts
        subject = f"{truncate(name)} = {truncate(options.value)}"
    elif isinstance(column, NumberColumn) and options.has_mean:
        target = no_target(dataset)
        counts = counts_in(dataset.column(roles.count), dataset)[0] if roles.count else None
        values = np.where(np.isfinite(column.values), column.values, np.nan)
        subject = truncate(name)
    else:
        classes = classes_in(column, roles.ignore_case)
        if not classes.names:
            raise Refusal(f"The column {quoted(name)} is empty. Choose another.")
        raise Refusal(
            f"Which class of {quoted(name)} is of interest: {classes.described('or')}?", Remedy.POSITIVE
        )
    return SubgroupTask(
        dataset=dataset,
        subject=subject,
        values=values,
        is_binary=options.value is not None,
        counts=counts,
        profiles=profiles_beside(dataset, target, roles, (name, roles.basket), roles.model_columns, progress),
        ignore_case=roles.ignore_case,
        weights=weights_for(dataset, roles, name),
    )


def _distribution(task: SubgroupTask, target: str, found: Subgroup, progress: Progress) -> Distribution:
    progress(0)
    inside = matching_rows(found.typed, task.dataset) if found.typed else task.covered(found.conditions)
    parts = inside, ~inside, task.is_used
    tallies = [task.tally(each) for each in parts]
    shares: dict[str, list[float | None]] = {}
    if task.is_binary:
        classes = classes_in(task.dataset.column(target), task.ignore_case)
        for place in sorted(np.argsort(classes.sizes)[-_MAX_CLASSES_SHOWN:].tolist()):
            progress(0)
            is_of_class = classes.codes == place
            shares[f"{truncate(target, 20)} = {classes.names[place]}"] = [
                task.tally(rows & is_of_class).mass / tally.mass if tally.mass else None
                for rows, tally in zip(parts, tallies, strict=True)
            ]
    return Distribution(tallies, shares)
