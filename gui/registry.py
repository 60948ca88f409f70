"""Every panel, and the workspaces that arrange them."""

from dataclasses import dataclass

from gui.panels.calibration import CalibrationPanel
from gui.panels.certainty import CertaintyPanel
from gui.panels.class_decision import ClassDecisionPanel
from gui.panels.class_regression import ClassRegressionPanel
from gui.panels.class_table import ClassTablePanel
from gui.panels.clusters import ClustersPanel
from gui.panels.codes import CodesPanel
from gui.panels.contingency import ContingencyPanel
from gui.panels.curves import CurvesPanel
from gui.panels.data import DataPanel
from gui.panels.decision import DecisionPanel
from gui.panels.failures import FailuresPanel
from gui.panels.losses import LossesPanel
from gui.panels.models import ModelsPanel
from gui.panels.neighbours import NeighboursPanel
from gui.panels.ranking import RankingPanel
from gui.panels.regression import RegressionPanel
from gui.panels.rules import RulesPanel
from gui.panels.scores import ScoresPanel
from gui.panels.subgroups import SubgroupsPanel
from gui.panels.tree import TreePanel
from gui.panels.variance import VariancePanel
from gui.widgets.panel import Panel

PANELS: tuple[type[Panel], ...] = (
    DecisionPanel,
    CurvesPanel,
    ScoresPanel,
    DataPanel,
    CertaintyPanel,
    ContingencyPanel,
    ModelsPanel,
    TreePanel,
    RankingPanel,
    LossesPanel,
    CalibrationPanel,
    ClassTablePanel,
    CodesPanel,
    ClassDecisionPanel,
    ClassRegressionPanel,
    RulesPanel,
    SubgroupsPanel,
    FailuresPanel,
    RegressionPanel,
    VariancePanel,
    NeighboursPanel,
    ClustersPanel,
)


@dataclass(frozen=True)
class Workspace:
    """Panels by their analysis's key. Those in one place are tabs."""

    title: str
    left: tuple[str, ...]
    centre: tuple[str, ...]
    below: tuple[str, ...]
    """Under the centre. In a wide window the first stands beside the rest."""
    right: tuple[str, ...]
    waiting: tuple[str, ...] = ()
    """Closed until something is to be shown in them."""
    below_share: float = 0.32
    right_share: float = 0.235

    @property
    def keys(self) -> tuple[str, ...]:
        return (*self.left, *self.centre, *self.below, *self.right)


WORKSPACES = (
    Workspace(
        "Decide",
        ("decision",),
        ("curves", "failures"),
        ("scores", "certainty", "data"),
        ("contingency",),
        waiting=("failures",),
    ),
    Workspace(
        "Learn",
        ("models",),
        ("tree", "ranking", "losses", "calibration", "curves"),
        ("data",),
        ("decision",),
        waiting=("data",),
        below_share=0.25,
        right_share=0.245,
    ),
    Workspace(
        "Many classes",
        ("class decision", "models"),
        ("codes", "class regression"),
        ("data",),
        ("class table",),
        waiting=("data",),
        below_share=0.3,
        right_share=0.36,
    ),
    Workspace(
        "Patterns",
        (),
        ("rules",),
        ("data",),
        ("subgroups",),
        waiting=("data",),
        below_share=0.28,
        right_share=0.41,
    ),
    Workspace(
        "Regress and cluster",
        (),
        ("regression", "variance", "neighbours", "clusters"),
        ("data",),
        (),
        waiting=("data",),
        below_share=0.26,
    ),
)


def home_of(key: str) -> Workspace:
    return next(each for each in WORKSPACES if key in each.keys)
