"""Nearest neighbours."""

from engine.analyses import neighbours
from gui.widgets.panel import Panel


class NeighboursPanel(Panel):
    analysis = neighbours.ANALYSIS
