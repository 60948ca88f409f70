"""Every panel, and the workspaces that arrange them."""

from dataclasses import dataclass

from gui.panels.certainty import CertaintyPanel
from gui.panels.contingency import ContingencyPanel
from gui.panels.curves import CurvesPanel
from gui.panels.data import DataPanel
from gui.panels.decision import DecisionPanel
from gui.panels.scores import ScoresPanel
from gui.widgets.panel import Panel

PANELS: tuple[type[Panel], ...] = (
    DecisionPanel,
    CurvesPanel,
    ScoresPanel,
    DataPanel,
    CertaintyPanel,
    ContingencyPanel,
)


@dataclass(frozen=True)
class Workspace:
    """Panels by their analysis's key."""

    title: str
    left: str
    centre: str
    below: tuple[str, ...]
    """Under the centre: as tabs. In a wide window the first stands beside the rest."""
    right: str


WORKSPACES = (Workspace("Decide", "decision", "curves", ("scores", "certainty", "data"), "contingency"),)
