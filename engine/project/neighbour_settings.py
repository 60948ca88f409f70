"""The plain values that a user sets in the Nearest neighbours panel."""

from dataclasses import dataclass


@dataclass(frozen=True)
class NeighbourView:
    @property
    def is_sound(self) -> bool:
        return True
