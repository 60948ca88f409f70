"""Picks out the baskets that hold some items."""

from dataclasses import dataclass

import numpy as np

from engine.computation import Computation, has_few_rows
from engine.data.baskets.transactions import transactions_in
from engine.data.dataset import find_name
from engine.progress import Progress
from engine.project.data import Data
from engine.project.project import Project
from engine.project.settings.rows import RowSelection, SelectedRows
from engine.refusal import Refusal


@dataclass(frozen=True)
class BasketSelection(RowSelection):
    """The rows of the baskets that hold all of these items."""

    KEY = "baskets"
    description: str
    items: tuple[str, ...]

    def computation(self, project: Project) -> Computation[SelectedRows | None]:
        """The pass over the baskets that finds them."""
        return Computation(_rows_in_baskets, (project.data, self), has_few_rows(project.data.rows))


def _rows_in_baskets(inputs: tuple[Data, BasketSelection], progress: Progress) -> SelectedRows | None:
    data, selection = inputs
    assert data.own_dataset is not None
    try:
        transactions = transactions_in(data.own_dataset, data.roles, progress)
        held = transactions.baskets.holding(
            find_name(transactions.baskets.names, name, "item") for name in selection.items
        )
    except Refusal:
        return None  # The data no longer have what it names.
    return SelectedRows(transactions.rows_in(held), f"{selection.description} ({np.count_nonzero(held):,})")
