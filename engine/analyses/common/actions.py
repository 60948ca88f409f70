"""What a click on a cell stands for, in the tables of several features."""

from dataclasses import dataclass

from engine.data.column_profiles import ColumnProfile


@dataclass(frozen=True)
class ModelAction:
    """A model's name, in a table or a legend."""

    name: str


@dataclass(frozen=True)
class GridAction:
    """A cell of a grid, by its place among the values."""

    row: int
    column: int
    grid: str = ""
    """The key of its table, for a panel that has several."""


@dataclass(frozen=True)
class FeatureAction:
    """The tick beside a column."""

    profile: ColumnProfile


@dataclass(frozen=True)
class TypedTableAction:
    """A typed table, by its name in a list or as its point on a plot."""

    name: str


@dataclass(frozen=True)
class RowAction:
    """A row of the data, by its place among them."""

    row: int
