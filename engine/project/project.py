"""Everything that a user has opened, typed and chosen, as one immutable value."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from engine.data.dataset import Dataset
from engine.data.sample import Sample
from engine.project.decision import Decision, contenders, decide
from engine.project.settings import Canvas, Pick, RowView, Stakes, TypedTable


@dataclass(frozen=True)
class Project:
    dataset: Dataset | None = None
    sample: Sample | None = None
    """The data set under its roles, with the curves built. Undo never has to sort again."""
    stakes: Stakes = Stakes()
    pick: Pick | None = None
    hidden_models: frozenset[str] = frozenset()
    tables: tuple[TypedTable, ...] = ()
    table_shown: str | None = None
    """The typed table in the contingency editor. None follows the threshold."""
    canvas: Canvas = Canvas()
    row_view: RowView = RowView()
    example: str | None = None
    """The key of the example that this project began as."""

    @cached_property
    def decision(self) -> Decision | None:
        """None if there is neither a model nor a usable typed table."""
        models, tables = contenders(self.sample, self.hidden_models, self.tables)
        return decide(models, tables, self.stakes, self.pick)

    @property
    def shown_table(self) -> TypedTable | None:
        """With no models, the editor always shows a typed table if there is one."""
        fallback = self.tables[0] if self.tables and self.sample is None else None
        return next((table for table in self.tables if table.name == self.table_shown), fallback)

    @property
    def source_paths(self) -> tuple[Path, ...]:
        """The files that nothing may overwrite."""
        return (self.dataset.source.path,) if self.dataset and self.dataset.source.path else ()
