"""The plain values that a user sets in the Clusters panel."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ClusterView:
    @property
    def is_sound(self) -> bool:
        return True
