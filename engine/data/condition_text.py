"""A conjunction of conditions, as a person would write it."""

from collections.abc import Sequence

from engine.arrays import Floats
from engine.blocks import blocks
from engine.data.conditions import Condition, cut_text
from engine.data.dataset import Dataset
from engine.data.feature_columns import numbers_of


def conjunction_text(conditions: Sequence[Condition], dataset: Dataset) -> str:
    """Two bounds on a number read as a range, and bounds that leave one value read as that value."""
    by_column: dict[str, list[Condition]] = {}
    for each in conditions:
        by_column.setdefault(each.column, []).append(each)
    return " and ".join(_column_text(own, dataset) for own in by_column.values())


def _column_text(conditions: list[Condition], dataset: Dataset) -> str:
    if any(each.number is None for each in conditions):
        return " and ".join(each.readable for each in conditions)
    column = dataset.column(conditions[0].column)
    if (value := _only_value(numbers_of(column, dataset), conditions)) is not None:
        return f"{column.name} = {cut_text(column, value)}"
    if len(conditions) == 1:
        return conditions[0].readable
    upper, lower = sorted(conditions, key=lambda each: each.test)
    return f"{lower.value} < {upper.readable}"


def _only_value(values: Floats, bounds: list[Condition]) -> float | None:
    """The one value within the bounds, if there is just one. The first rows nearly always show two."""
    found = set[float]()
    for block in blocks(len(values), 10):
        own = values[block]
        for each in bounds:
            assert each.number is not None
            own = own[own <= each.number if each.test == "<=" else own > each.number]
        if len(own):
            found |= {float(own.min()), float(own.max())}
        if len(found) > 1:
            return None
    return min(found, default=None)
