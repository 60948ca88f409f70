"""Regression."""

from engine.analyses import regression
from gui.widgets.panel import Panel


class RegressionPanel(Panel):
    analysis = regression.ANALYSIS
