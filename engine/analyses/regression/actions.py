"""What the cells and the handles of the Regression panel stand for."""

from dataclasses import dataclass

from engine.analyses.regression.settings import Place


@dataclass(frozen=True)
class RegressorAction:
    """A model, by its place in the table."""

    place: int


@dataclass(frozen=True)
class TermAction:
    """A column in the linear regression: its tick, or its typed powers."""

    column: str


@dataclass(frozen=True)
class PredictionsAction:
    """The tick that says that a column holds predictions."""

    column: str


@dataclass(frozen=True)
class SandboxPoint:
    """A point of the sandbox. One past the last stands for a new one."""

    index: int


@dataclass(frozen=True)
class SurfacePoint:
    """A place on an error surface."""

    place: Place
