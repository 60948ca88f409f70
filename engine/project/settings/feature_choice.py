"""Which columns are features: those without a flaw, but for what the user has ticked or unticked."""

from dataclasses import dataclass, replace
from typing import Self

from engine.data.column_profiles import Candidate


@dataclass(frozen=True, kw_only=True)
class FeatureChoice:
    """The base of the settings of training, of subgroups and of clusters."""

    named: frozenset[str] = frozenset()
    """Features whatever Isoline makes of them."""
    dropped: frozenset[str] = frozenset()

    def uses(self, candidate: Candidate) -> bool:
        return candidate.name in self.named or not (candidate.flaw or candidate.name in self.dropped)

    def switched(self, candidate: Candidate) -> Self:
        """Only what differs from the default is kept."""
        own, is_wanted = {candidate.name}, not self.uses(candidate)
        named, dropped = self.named - own, self.dropped - own
        if candidate.flaw:
            return replace(self, named=named | own if is_wanted else named, dropped=dropped)
        return replace(self, named=named, dropped=dropped if is_wanted else dropped | own)
