"""A project's baskets, and the rules that its settings find in them."""

import math
from collections.abc import Hashable

from engine.data.dataset import Dataset
from engine.data.items import Shopping, shopping_in
from engine.memo import kept_with_owner
from engine.mining.associations import Associations, associate
from engine.mining.baskets import Baskets
from engine.progress import Progress, unwatched
from engine.project.pattern_settings import Mining
from engine.project.project import Project
from engine.refusal import Refusal


def shopping_of(project: Project) -> Shopping:
    """From the file's own columns."""
    if (dataset := project.own_dataset) is None:
        raise Refusal("Open a file of baskets, or any table, to find what goes with what.")
    return shopping_in(dataset, project.roles)


def associations_of(project: Project, progress: Progress = unwatched) -> Associations:
    if (found := associations_if_ready(project)) is None:
        baskets, mining, roles = shopping_of(project).baskets, project.rules.mining, project.roles
        baskets = baskets.without(
            place for place, name in enumerate(baskets.names) if name in mining.excluded
        )
        found = associate(
            baskets, least_count(mining, baskets), mining.min_confidence, mining.longest, progress
        )
        assert project.own_dataset is not None
        kept = _mined(project.own_dataset)
        kept.clear()  # Millions of rules are not worth holding twice.
        kept[roles.basket, roles.item, roles.ignore_case, mining] = found
    return found


def associations_if_ready(project: Project) -> Associations | None:
    """Without any work."""
    dataset, roles = project.own_dataset, project.roles
    return (
        _mined(dataset).get((roles.basket, roles.item, roles.ignore_case, project.rules.mining))
        if dataset
        else None
    )


def mining_groundwork(project: Project) -> Hashable:
    roles, dataset = project.roles, project.own_dataset
    return dataset and (dataset, roles.basket, roles.item, roles.ignore_case, project.rules.mining)


def least_count(mining: Mining, baskets: Baskets) -> int | None:
    if mining.min_support is not None:
        return max(1, math.ceil(mining.min_support * baskets.count))
    return mining.min_count


@kept_with_owner(size=1)
def _mined(dataset: Dataset) -> dict[Hashable, Associations]:
    return {}
