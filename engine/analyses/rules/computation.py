"""A project's baskets, and the rules that its settings find in them."""

import math
from collections.abc import Hashable

from engine.analyses.rules.settings import Mining
from engine.cache import shelf_of
from engine.data.baskets.quantities import unheeded_returns
from engine.data.baskets.transactions import Shopping, shopping_in
from engine.data.dataset import Dataset
from engine.mining.associations import Associations, associate
from engine.mining.baskets import Baskets
from engine.progress import Progress, unwatched
from engine.project.project import Project
from engine.refusal import Refusal


def shopping_of(project: Project) -> Shopping:
    return shopping_in(_dataset(project), project.roles)


def returns_in(project: Project) -> tuple[str, str] | None:
    """A column that shows returns but is not chosen as the quantity, and a note that says so."""
    roles = project.roles
    if roles.basket is None or roles.item is None or roles.quantity is not None:
        return None
    return unheeded_returns(_dataset(project), roles.basket, roles.item)


def associations_of(project: Project, progress: Progress = unwatched) -> Associations:
    def make() -> Associations:
        baskets, mining = shopping_of(project).baskets, project.rules.mining
        baskets = baskets.without(
            place for place, name in enumerate(baskets.names) if name in mining.excluded
        )
        return associate(
            baskets, least_count(mining, baskets), mining.min_confidence, mining.longest, progress
        )

    # Millions of rules are not worth holding twice.
    return shelf_of(_dataset(project)).keep("rules", _settings(project), make, 1)


def associations_if_ready(project: Project) -> Associations | None:
    """Without any work."""
    dataset = project.own_dataset
    found: Associations | None = shelf_of(dataset).find("rules", _settings(project)) if dataset else None
    return found


def mining_groundwork(project: Project) -> Hashable:
    return project.own_dataset and (project.own_dataset, _settings(project))


def least_count(mining: Mining, baskets: Baskets) -> int | None:
    if mining.min_support is not None:
        return max(1, math.ceil(mining.min_support * baskets.count))
    return mining.min_count


def _dataset(project: Project) -> Dataset:
    """With only the file's own columns."""
    if (dataset := project.own_dataset) is None:
        raise Refusal("Open a file of baskets, or any table, to find what goes with what.")
    return dataset


def _settings(project: Project) -> Hashable:
    roles = project.roles
    return roles.basket, roles.item, roles.quantity, roles.ignore_case, project.rules.mining
