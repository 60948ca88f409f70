"""Everything that a user has opened, typed and chosen, as one immutable value."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from engine.data.dataset import Dataset
from engine.data.evaluation_set import EvaluationSet
from engine.data.roles import Roles
from engine.project.data import Data
from engine.project.decision import Candidate, Decision, candidates_in, criterion_for, decide
from engine.project.settings.decision import (
    CostSettings,
    CriterionSettings,
    DecisionSettings,
    ManualThreshold,
    ResamplingSettings,
    TypedTable,
)
from engine.project.settings.rows import RowSelection, RowSettings
from engine.project.settings.setting import Settings

Chosen = TypeVar("Chosen", bound=Settings)


@dataclass(frozen=True)
class Project:
    """The data, and the settings. An edit is a function from one project to another."""

    data: Data = Data()
    changed_settings: frozenset[Settings] = frozenset()
    """At most one of each class, and none that equals its defaults."""
    example: str | None = None
    """The key of the example that this project began as."""

    def settings(self, kind: type[Chosen]) -> Chosen:
        """The settings of one class, which are its defaults until they are changed."""
        for each in self.changed_settings:
            if type(each) is kind:
                return each
        return kind.defaults()

    def has_changed(self, kind: type[Settings]) -> bool:
        """Whether the settings of one class differ from their defaults."""
        return any(type(each) is kind for each in self.changed_settings)

    def with_settings(self, *new: Settings) -> "Project":
        """The project with these settings in place of those of their classes."""
        by_kind = {type(each): each for each in (*self.changed_settings, *new)}
        changed = frozenset(each for kind, each in by_kind.items() if each != kind.defaults())
        return replace(self, changed_settings=changed)

    def with_data(self, data: Data) -> "Project":
        """The project on other data or models. Every setting that still applies stays."""
        kept = (each.for_data(self.data, data) for each in self.changed_settings)
        return replace(self, data=data).with_settings(*kept)

    @property
    def dataset(self) -> Dataset | None:
        """The rows on show."""
        return self.data.dataset

    @property
    def roles(self) -> Roles:
        """What each column is used for."""
        return self.data.roles

    @property
    def evaluation_set(self) -> EvaluationSet | None:
        """The rows on which models of two classes are judged. None without such a model."""
        return self.data.evaluation_set

    @property
    def seed(self) -> int:
        """The seed of everything random but the folds."""
        return self.settings(ResamplingSettings).seed

    @property
    def selection(self) -> RowSelection | None:
        """What picks out the rows that the Data panel shows, if anything does."""
        return self.settings(RowSettings).selection

    @property
    def manual_threshold(self) -> ManualThreshold | None:
        """The operating point that the user chose in place of the best."""
        return self.settings(DecisionSettings).manual_threshold

    @property
    def typed_tables(self) -> tuple[TypedTable, ...]:
        """The contingency tables that the user typed."""
        return self.settings(DecisionSettings).tables

    @property
    def shown_table(self) -> TypedTable | None:
        """The typed table in the editor. With no models, that is always one of them."""
        shown = self.settings(DecisionSettings).table_shown
        fallback = self.typed_tables[0] if self.typed_tables and self.evaluation_set is None else None
        return next((table for table in self.typed_tables if table.name == shown), fallback)

    @cached_property
    def decision(self) -> Decision | None:
        """The best model and threshold. None if there is neither a model nor a usable typed table."""
        hidden = self.settings(DecisionSettings).hidden_models
        models, tables = candidates_in(self.evaluation_set, hidden, self.typed_tables)
        if not (models or tables):
            return None
        criterion = criterion_for(
            (models or tables)[0], self.settings(CostSettings), self.settings(CriterionSettings)
        )
        return decide(models, tables, criterion, self.manual_threshold)

    @property
    def current_model(self) -> Candidate | None:
        """The model that the operating point is on."""
        current = self.decision.current if self.decision else None
        return current.candidate if current and current.candidate.scored else None
