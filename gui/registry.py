"""Every panel, and the workspaces that arrange them."""

from dataclasses import dataclass

from gui.panels.contingency import ContingencyPanel
from gui.panels.curves import CurvesPanel
from gui.panels.data import DataPanel
from gui.panels.decision import DecisionPanel
from gui.panels.scores import ScoresPanel
from gui.widgets.panel import Panel

PANELS: tuple[type[Panel], ...] = (DecisionPanel, CurvesPanel, ScoresPanel, DataPanel, ContingencyPanel)


@dataclass(frozen=True)
class Workspace:
    """Panels by their analysis's key."""

    title: str
    left: str
    centre: str
    below: tuple[str, ...]
    """Under the centre: as tabs in a small window, side by side in a wide one."""
    right: str


WORKSPACES = (Workspace("Decide", "decision", "curves", ("scores", "data"), "contingency"),)
