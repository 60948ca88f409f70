"""What a subgroup search is asked, and what it finds: for a class, a mean, or a model's errors."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.analyses.subgroups.settings import SearchSettings
from engine.arrays import Floats, Ints, Mask
from engine.blocks import blocks
from engine.data.column_profiles import ColumnProfile, ExclusionReason, screen_features, with_role_exclusions
from engine.data.conditions import Condition
from engine.data.dataset import Dataset, name_words
from engine.data.roles import Roles
from engine.data.rows.row_facts import weights_in
from engine.data.target import Target
from engine.data.values.categories import categories_in
from engine.learning.row_samples import fingerprints
from engine.mining.numbering import numbered
from engine.mining.population import Population, Quality
from engine.progress import Progress, no_progress

_MAX_LEVELS = 100
_PLACES = {"site", "store", "shop", "branch", "region", "country", "state", "city", "area", "zone", "plant"}
_KINDS = {
    "machine",
    "device",
    "model",
    "product",
    "category",
    "class",
    "type",
    "status",
    "channel",
    "campaign",
}
"""A few places or kinds may differ in earnest, though their column is named like an id."""


class Tally(NamedTuple):
    """Some rows' cases, their mass, and the target's sum over that mass."""

    cases: float
    mass: float
    """The cases under the sampling weights, which are scaled to leave the number of all cases as it is."""
    total: float


@dataclass(frozen=True, eq=False)
class SubgroupTask:
    """What is looked for, and where."""

    dataset: Dataset
    subject: str
    """The target in words."""
    values: Floats
    """By row: 1 or 0 for a class. NaN leaves a row out."""
    is_binary: bool
    counts: Ints | None
    profiles: tuple[ColumnProfile, ...]
    ignore_case: bool | None
    verb: str = "have"
    """It joins cases to the subject."""
    weights: Floats | None = None
    """Sampling weights, by row. Every share and mean has them, and must stand out under them."""
    searches: int = 1
    """So many searches are shown together, and share one level of 5%."""

    def features(self, search: SearchSettings) -> list[str]:
        """The names of the columns to search."""
        return [each.name for each in self.profiles if search.uses(each)]

    @property
    def units(self) -> list[str]:
        return [each.name for each in self.profiles if each.names_units]

    @cached_property
    def holds_averages(self) -> bool:
        """Whether a counted row's number may be an average, and so one piece of evidence.

        It is not in a frequency table, where rows that are otherwise alike list a few values once each.
        """
        if self.is_binary or self.counts is None:
            return False
        values = self.values[self.is_used]
        codes = [
            categories_in(self.dataset.column(each.name), False).codes[self.is_used] for each in self.profiles
        ]
        prints = fingerprints(codes, len(values))
        kinds, places = numbered(prints)
        entries = numbered(fingerprints([places, values], len(values)))[0]
        levels = len(np.unique(values))
        return entries < len(values) or 2 * max(kinds, levels) > len(values) or levels > _MAX_LEVELS

    @cached_property
    def is_used(self) -> Mask:
        """By row."""
        is_there: Mask = ~np.isnan(self.values)
        return is_there if self.counts is None else is_there & (self.counts > 0)

    @cached_property
    def masses(self) -> Floats | None:
        """What each row weighs in a share or a mean. None if each weighs 1."""
        counts = None if self.counts is None else self.counts.astype(np.float64)
        if self.weights is None:
            return counts
        masses = np.where(self.is_used, self.weights if counts is None else counts * self.weights, 0)
        cases = np.count_nonzero(self.is_used) if counts is None else counts @ self.is_used
        return masses * (cases / masses.sum()) if masses.any() else counts

    @cached_property
    def whole(self) -> Tally:
        """That of all cases."""
        return self.tally(self.is_used)

    @property
    def mean(self) -> float:
        """For a class, its share."""
        return self.whole.total / self.whole.mass

    def mean_outside(self, found: "Subgroup") -> float | None:
        """That of a subgroup's complement. None if it has no cases."""
        if found.cases >= self.whole.cases or found.mass >= self.whole.mass:
            return None
        mean = (self.whole.total - found.total) / (self.whole.mass - found.mass)
        return min(max(round(mean, 12), 0), 1) if self.is_binary else mean

    def lift(self, found: "Subgroup") -> float:
        """A class's share in a subgroup, over its share in all."""
        return found.mean / self.mean

    def captured(self, found: "Subgroup") -> float:
        """The share of a class that is in a subgroup."""
        return round(found.total / self.whole.total, 12)

    def tally(self, chosen: Mask) -> Tally:
        """That of some rows."""
        sums = np.zeros(3)
        for block in blocks(len(chosen)):
            rows = np.flatnonzero(chosen[block] & self.is_used[block])
            values = self.values[block].take(rows)
            cases = len(rows) if self.counts is None else self.counts[block].take(rows).sum()
            if self.masses is None:
                sums += [cases, cases, float(values.sum())]
            else:
                masses = self.masses[block].take(rows)
                sums += [cases, float(masses.sum()), float(masses @ values)]
        return Tally(*sums.tolist())

    def covered(self, conditions: Sequence[Condition]) -> Mask:
        """The rows that meet all of the conditions."""
        covered = np.ones(self.dataset.rows, dtype=bool)
        for each in conditions:
            covered &= each.rows_in(self.dataset, self.ignore_case)
        return covered


@dataclass(frozen=True)
class Subgroup:
    """A conjunction of conditions, with its size, its target's mean and its quality."""

    conditions: tuple[Condition, ...]
    cases: int
    mass: float
    """The same, under any sampling weights."""
    mean: float
    """For a class, its share."""
    quality: float
    p: float | None
    """None for a subgroup that no search found."""
    typed: str = ""
    text: str = ""
    """The conditions in words."""

    @property
    def total(self) -> float:
        """The target's sum. For a class, its cases."""
        return self.mean * self.mass

    @property
    def name(self) -> str:
        return self.typed or self.text

    @property
    def as_typed(self) -> str:
        return self.typed or " and ".join(each.as_typed for each in self.conditions)


@dataclass(frozen=True, eq=False)
class SearchResult:
    """The subgroups that were found, and the cases that they were found among."""

    found: tuple[Subgroup, ...]
    population: Population | None
    """All cases, as one cell. None if the target does not vary."""
    centre: float
    spread: float
    """They turn a number's values into the population's."""
    notes: tuple[str, ...]
    unconfirmed: str = ""
    """A sentence on a subgroup whose rows tend to differ, though its mean is not shown to."""
    in_source: tuple[tuple[float, float], ...] = ()
    """Where the rows are a sample: the first few subgroups' errors and cases, among all the rows."""

    def judged(self, task: SubgroupTask, search: SearchSettings, rows: Mask) -> Subgroup | None:
        """Any rows as a subgroup."""
        tally = task.tally(rows)
        return self.measured(search, tally) if tally.mass and self.population else None

    def measured(self, search: SearchSettings, tally: Tally) -> Subgroup:
        """A subgroup from its tally."""
        quality = self.quality(search.measure, tally)
        return Subgroup((), round(tally.cases), tally.mass, tally.total / tally.mass, quality, None)

    def quality(self, measure: Quality, tally: Tally) -> float:
        """In the target's own units, where the measure has any."""
        assert self.population is not None
        sums = (tally.total - tally.mass * self.centre) / self.spread
        quality = self.population.quality(measure, np.array(tally.mass), np.array(sums))
        return float(quality) * self.unit_of(measure)

    def unit_of(self, measure: Quality) -> float:
        """What turns a quality in the population into the target's own units."""
        return self.spread if measure in (Quality.WRACC, Quality.PRECISION) else 1


def profiles_beside(
    dataset: Dataset,
    target: Target,
    roles: Roles,
    taken: Collection[str | None],
    scores: Collection[str],
    progress: Progress = no_progress,
) -> tuple[ColumnProfile, ...]:
    """The profile of every column but the count and those that are `taken`."""
    columns = tuple(each for each in dataset.columns if each.name not in (*taken, roles.count))
    screened = screen_features(target, columns, dataset.settled, progress=progress)
    return tuple(_as_a_unit(each, dataset) for each in with_role_exclusions(screened, roles, scores))


def _as_a_unit(profile: ColumnProfile, dataset: Dataset) -> ColumnProfile:
    """An id that repeats names units, which are no finding."""
    is_a_kind = bool(name_words(dataset.column(profile.name)) & (_PLACES | _KINDS))
    if profile.names_units or (profile.may_be_a_group and not is_a_kind):
        return replace(profile, exclusion=profile.exclusion or ExclusionReason.ID, names_units=True)
    return profile


def weights_for(dataset: Dataset, roles: Roles, target: str | None = None) -> Floats | None:
    """The rows' sampling weights, if they have any and those are not what is being explained."""
    if roles.weight is None or roles.weight == target:
        return None
    return weights_in(dataset.column(roles.weight), dataset)[0]
