"""The plain values that a user sets in the Bias and variance panel."""

from dataclasses import dataclass


@dataclass(frozen=True)
class VarianceView:
    @property
    def is_sound(self) -> bool:
        return True
