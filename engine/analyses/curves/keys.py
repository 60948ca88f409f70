"""The keys of the Curves panel's handles, and of its legend's switches."""

from dataclasses import dataclass

OPERATING_POINT = "point"
COST_LINE = "cost"
COMPARED_LINE = "compared"
COST_RULE = "ratio"


@dataclass(frozen=True)
class PartialEnd:
    """One end of the partial AUC's range."""

    end: int


@dataclass(frozen=True)
class MeasureSwitch:
    """A measure that can be drawn against the threshold."""

    key: str
