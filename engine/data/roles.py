"""What each column is used for."""

from dataclasses import dataclass, replace
from enum import Enum


class Role(Enum):
    OTHER = "other"
    LABEL = "label"
    HIGHER = "higher"
    """A score; higher is positive."""
    LOWER = "lower"
    PREDICTION = "prediction"
    """A predicted class: a model with one point."""
    COUNT = "count"


MODEL_ROLES = (Role.HIGHER, Role.LOWER, Role.PREDICTION)


@dataclass(frozen=True)
class ModelColumn:
    name: str
    role: Role = Role.HIGHER


@dataclass(frozen=True)
class Roles:
    label: str | None = None
    positive: str | None = None
    """None assumes it for a conventional pair, such as yes and no."""
    models: tuple[ModelColumn, ...] = ()
    count: str | None = None
    rest_negative: bool = False
    ignore_case: bool | None = None
    """Whether `Aa` and `aa` are one value. None asks, unless that leaves a label with two classes."""

    def of(self, column: str) -> Role:
        if column == self.label:
            return Role.LABEL
        if column == self.count:
            return Role.COUNT
        return next((model.role for model in self.models if model.name == column), Role.OTHER)

    def assigned(self, column: str, role: Role) -> "Roles":
        """The roles with one column's changed. There is one label and one count, so those move."""
        if role is self.of(column):
            return self
        models = [
            ModelColumn(column, role) if model.name == column else model
            for model in self.models
            if model.name != column or role in MODEL_ROLES
        ]
        if role in MODEL_ROLES and self.of(column) not in MODEL_ROLES:
            models.append(ModelColumn(column, role))
        count = column if role is Role.COUNT else None if column == self.count else self.count
        roles = replace(self, models=tuple(models), count=count)
        if role is Role.LABEL or column == self.label:
            return replace(
                roles, label=column if role is Role.LABEL else None, positive=None, rest_negative=False
            )
        return roles
