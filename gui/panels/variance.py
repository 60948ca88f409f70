"""Bias and variance."""

from engine.analyses import variance
from gui.widgets.panel import Panel


class VariancePanel(Panel):
    analysis = variance.ANALYSIS
