"""The plain values that a user sets in the Clusters panel."""

from dataclasses import dataclass
from enum import Enum

from engine.learning.clustering.hierarchy import Linkage
from engine.learning.clustering.kmeans import MOST_STEPS
from engine.project.settings.feature_choice import FeatureChoice

MOST_CLUSTERS = 100
FURTHEST = 1e120


class Method(Enum):
    K_MEANS = "k-means"
    HIERARCHY = "hierarchy"


class ClusterTab(Enum):
    MAP = "Map"
    DENDROGRAM = "Dendrogram"
    CHOICE = "How many"
    SILHOUETTES = "Silhouettes"
    PROFILES = "Profiles"
    LABEL = "Against a label"


@dataclass(frozen=True)
class Placed:
    """Centres that were put in place by hand."""

    features: tuple[str, ...]
    centres: tuple[tuple[float, ...], ...]
    """In the features' own units."""
    steps: int = 0
    """Of k-means, taken from there."""


@dataclass(frozen=True)
class ClusterView(FeatureChoice):
    method: Method = Method.K_MEANS
    k: int = 3
    scales: bool = True
    placed: Placed | None = None
    linkage: Linkage = Linkage.WARD
    cut: float | None = None
    """A height in the hierarchy, which then sets the number of clusters in place of k."""
    label: str | None = None
    """The column to compare with. None takes the project's label."""
    adds_column: bool = False
    tab: ClusterTab = ClusterTab.MAP
    shows_columns: bool = False

    @property
    def is_sound(self) -> bool:
        placed = self.placed or Placed((), ((),))
        return (
            1 <= self.k <= MOST_CLUSTERS
            and 0 <= (self.cut or 0) <= FURTHEST
            and 0 <= placed.steps <= MOST_STEPS
            and 1 <= len(placed.centres) <= MOST_CLUSTERS
            and all(len(centre) == len(placed.features) for centre in placed.centres)
            and all(abs(value) <= FURTHEST for centre in placed.centres for value in centre)
        )

    @property
    def tabs(self) -> list[ClusterTab]:
        return [
            tab for tab in ClusterTab if tab is not ClusterTab.DENDROGRAM or self.method is Method.HIERARCHY
        ]

    @property
    def shown_tab(self) -> ClusterTab:
        return self.tab if self.tab in self.tabs else ClusterTab.MAP
