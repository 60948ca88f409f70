"""What the Curves panel draws besides the curves, which a figure for a paper may want or not."""

from dataclasses import dataclass

from engine.project.settings.setting import Setting, Settings


@dataclass(frozen=True)
class OverlaySettings(Settings):
    """Unlike `CurveSettings`, nothing else depends on these."""

    KEY = "overlays"
    cost_line: Setting[bool] = Setting(True)
    plateau: Setting[bool] = Setting(True)
    auc_intervals: Setting[bool] = Setting(False)
    """In the legend."""
