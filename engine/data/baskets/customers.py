"""Whose basket each one is."""

from dataclasses import replace

import numpy as np

from engine.arrays import Ints
from engine.data.dataset import Dataset, TextColumn, normalize_name
from engine.data.roles import Roles
from engine.data.rows.row_facts import groups_of
from engine.data.rows.row_roles import with_row_roles
from engine.data.values import numbers
from engine.data.values.categories import categories_in
from engine.mining.numbering import numbered
from engine.progress import Progress, no_progress

_NOBODY = frozenset({"", "guest", "anonymous", "unknown", "walk-in", "walk in", "walkin"})


def with_customer(dataset: Dataset, roles: Roles) -> Roles:
    """The roles, with the group that the file plainly has. Whoever served at the till is no customer."""
    staff = [name for name in dataset.names if "employee" in name.casefold()]
    others = [*staff, *filter(None, (roles.item_list, roles.quantity))]
    only_group = replace(roles, split="", weight="", count="", time="")  # What is set is not looked for.
    return replace(roles, group=with_row_roles(dataset, only_group, others).group)


def customers_of(
    dataset: Dataset, name: str, of_row: Ints, count: int, progress: Progress = no_progress
) -> tuple[Ints, int]:
    """Each basket's customer, numbered from 0, and how many baskets name none and so are each their own.

    If a basket's rows name several, the first holds.
    """
    progress(0)
    column = dataset.column(name)
    is_named = numbers.mask_of(column.arrow().is_valid())
    if isinstance(column, TextColumn):
        own = categories_in(column, False)
        is_named = np.array([normalize_name(each) not in _NOBODY for each in own.names])[own.codes]
    progress(0)
    of_rows = groups_of(dataset, name)
    assert of_rows is not None
    progress(0)
    rows = np.flatnonzero((of_row >= 0) & is_named)
    firsts = np.full(count, dataset.rows)
    progress(0)
    np.minimum.at(firsts, of_row[rows], rows)
    named = np.flatnonzero(firsts < dataset.rows)
    groups = -1 - np.arange(count)
    groups[named] = of_rows[firsts[named]]
    return numbered(groups, progress)[1], count - len(named)
