"""What the Subgroups panel looks for: a class of a column, or its mean."""

from collections.abc import Hashable

import numpy as np

from engine.analyses.subgroups.tasks import Quest, candidates_beside
from engine.data.dataset import NumberColumn
from engine.data.roles import Roles
from engine.data.target import counts_in, no_target, target_of
from engine.data.values.classes import classes_in, conventional_positive
from engine.formatting import clipped, quoted
from engine.project.project import Project
from engine.refusal import Refusal, Remedy

_MOST_CLASSES = 12
"""A column of more numbers than this is searched by its mean."""


def target_name(project: Project) -> str | None:
    dataset, name = project.own_dataset, project.subgroups.target
    return name if dataset and name in dataset.names else project.roles.label or project.roles.target


def target_values(project: Project) -> tuple[str, ...]:
    """The classes that can be looked for. Empty for a column of many numbers."""
    dataset, name = project.own_dataset, target_name(project)
    if dataset is None or name is None:
        return ()
    column = dataset.column(name)
    if isinstance(column, NumberColumn) and len(np.unique(column.values[:100_000])) > _MOST_CLASSES:
        return ()
    return classes_in(column, project.roles.ignore_case).names


def has_mean(project: Project) -> bool:
    dataset, name = project.own_dataset, target_name(project)
    return (
        dataset is not None
        and name is not None
        and isinstance(dataset.column(name), NumberColumn)
        and len(target_values(project)) != 2
    )


def target_value(project: Project) -> str | None:
    """None for the mean, or if the class has yet to be chosen."""
    values, roles = target_values(project), project.roles
    positive = roles.positive if target_name(project) == roles.label else None
    return next(
        (
            each
            for each in (project.subgroups.value, positive, conventional_positive(values))
            if each in values
        ),
        None,
    )


def quest_of(project: Project) -> Quest:
    dataset, name, roles = project.own_dataset, target_name(project), project.own_roles
    if dataset is None or name is None:
        raise Refusal("Choose a column whose classes or mean may differ between subgroups.")
    column, value = dataset.column(name), target_value(project)
    if value is not None:
        target = target_of(
            dataset, Roles(name, value, count=roles.count, rest_negative=True, ignore_case=roles.ignore_case)
        )
        values, counts = np.where(target.codes < 0, np.nan, target.codes), target.counts
        subject = f"{clipped(name)} = {clipped(value)}"
    elif isinstance(column, NumberColumn) and has_mean(project):
        counts, target = (
            counts_in(dataset.column(roles.count), dataset)[0] if roles.count else None,
            no_target(dataset),
        )
        values, subject = np.where(np.isfinite(column.values), column.values, np.nan), clipped(name)
    else:
        classes = classes_in(column, roles.ignore_case)
        if not classes.names:
            raise Refusal(f"The column {quoted(name)} is empty. Choose another.")
        raise Refusal(
            f"Which class of {quoted(name)} is of interest: {classes.described('or')}?", Remedy.POSITIVE
        )
    group = project.plan.validation.group
    candidates = candidates_beside(
        dataset, target, (name, roles.count, roles.basket), roles.model_columns, group
    )
    return Quest(
        dataset,
        (name, value, roles, group),
        subject,
        values,
        value is not None,
        counts,
        candidates,
        roles.ignore_case,
    )


def quest_groundwork(project: Project) -> Hashable:
    view = project.subgroups
    return project.own_dataset and (
        project.own_dataset,
        project.roles,
        view.target,
        view.value,
        view.search,
        project.plan.validation.group,
        project.resampling.seed,
    )
