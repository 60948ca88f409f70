"""What keeps a panel readable and quick among dozens of models."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

from engine.findings import Cell, Header, Table
from engine.project.candidates import Candidate
from engine.project.decision import Decision

Item = TypeVar("Item")

MAX_PLOTTED = 10
"""More models than this make a plot, or a table of every pair, unreadable."""
ROWS_IN_SIGHT = 6
"""Of the Decision panel's table, which scrolls to the others."""


def best_first(decision: Decision) -> list[Candidate]:
    """The models by their best rules, and then those that are hidden or cannot meet the targets."""

    def rank(model: Candidate) -> tuple[bool, float, bool]:
        optimum = decision.optima.get(model)
        loss = float(decision.criterion.loss_of(optimum.point.table)) if optimum else float("inf")
        return model.hidden, loss, decision.best is None or model is not decision.best.candidate

    return sorted(decision.models, key=rank)


def as_listed(decision: Decision) -> Sequence[Candidate]:
    """A few models keep the file's order, so that no row moves. Among more, the best must be in sight."""
    return decision.models if len(decision.models) <= ROWS_IN_SIGHT else best_first(decision)


def by_auc(models: Sequence[Candidate]) -> list[Candidate]:
    """From the highest AUC down."""
    return sorted(models, key=lambda each: -(each.curve.auc or 0))


def drawn_models(decision: Decision) -> Sequence[Candidate]:
    """Those on show. Among many: the best, the one that is looked at, and those with the highest AUCs."""
    shown = [each for each in decision.models if not each.hidden]
    if len(shown) <= MAX_PLOTTED:
        return shown
    needed = [each.candidate for each in (decision.best, decision.current) if each]
    return by_auc(list(dict.fromkeys((*needed, *by_auc(shown))))[:MAX_PLOTTED])


def lazy_table(
    key: str,
    title: str,
    headers: Sequence[Header],
    items: Sequence[Item],
    row_of: Callable[[Item], Sequence[Cell]],
) -> Table:
    """A table with a row for each item, which is made only once it is looked at."""
    row_at = cache(lambda row: row_of(items[row]))
    return Table(key, title, tuple(headers), len(items), lambda row, column: row_at(row)[column])
