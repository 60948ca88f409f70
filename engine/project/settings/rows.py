"""Which rows the Data panel shows, and in what order."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, Self

from engine.arrays import Floats, Ints
from engine.computation import Computation
from engine.data.dataset import Column
from engine.project.data import Data
from engine.project.settings.setting import Setting, Settings

if TYPE_CHECKING:
    from engine.project.project import Project


@dataclass(frozen=True)
class Sorting:
    """The column that the rows are sorted by."""

    column: str
    """Its header in the Data panel."""
    descending: bool = False


@dataclass(frozen=True, eq=False)
class SelectedRows:
    """The rows that a selection picks out."""

    rows: Ints
    """In the order in which to show them."""
    description: str
    columns: tuple[Column, ...] = ()
    """To be shown before the data's own."""


class RowSelection:
    """The base of the frozen dataclasses by which a panel picks out rows for the Data panel."""

    KEY: ClassVar[str]
    """Its name in a project file."""

    def computation(self, project: "Project") -> Computation[SelectedRows | None]:
        """The work that finds the rows. It gives None if the selection no longer applies."""
        raise NotImplementedError

    def survives(self, before: Data, after: Data) -> bool:
        """Whether it is kept once the data or the models have changed."""
        return True

    def roc_segment(self, project: "Project") -> tuple[str, Floats, Floats] | None:
        """Its name, and the two rates at both ends of its stretch of the ROC curve, if it has one."""
        return None


@dataclass(frozen=True)
class RowSettings(Settings):
    """The Data panel's selection, sorting and filter."""

    KEY = "rows"
    selection: Setting[RowSelection | None] = Setting(None)
    sorting: Setting[Sorting | None] = Setting(None)
    filter: Setting[str] = Setting("")
    sums_up: Setting[bool] = Setting(False)
    """Show a summary of each column in place of the rows."""

    def for_data(self, before: Data, after: Data) -> Self:
        """Drops a selection that no longer applies."""
        if self.selection is None or self.selection.survives(before, after):
            return self
        return replace(self, selection=None)
