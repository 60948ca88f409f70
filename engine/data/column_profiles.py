"""Which columns make sense as features, and which look too good."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Ints, Mask, weights_of
from engine.blocks import blocks
from engine.cache import weak_lru_cache
from engine.data.dataset import Column, Flag, NumberColumn
from engine.data.feature_columns import is_numeric
from engine.data.options import ReadOptions
from engine.data.roles import Role, Roles
from engine.data.target import Target
from engine.data.values import numbers
from engine.data.values.categories import categories_in
from engine.data.values.dates import dates_in
from engine.data.values.money import without_currency
from engine.evaluation.curve import build_curve
from engine.progress import Progress, no_progress

NEARLY_ALL = 0.9
"""The share of distinct values from which text is an id."""
SEPARATES_FROM = 0.97
"""The AUC from which one column is pointed out."""
_MIN_FOR_AN_ID = 8
_MIN_IN_A_LEVEL = 5
_MIN_UNITS = 50
"""Fewer are more like sites or models, each of which may differ in earnest."""
_MAX_LOOKED_AT = 200_000
_MIN_FOR_A_COUNTER = 20
_SMALL_BLOCKS = 10
_ID_NAME = re.compile(
    r"(\w+ )*(uu?)?id( \w+)*|index|idx|key|no|nr|(row|line|record|serial)( (no|nr|num|number))?|unnamed 0"
    r"|(invoice|order|receipt|ticket|transaction|account|customer|member|patient) (no|nr|num|number)"
)
_WORDS_IN_ID = re.compile(r"(pa|val|ac|lip|flu|gr|\bb|\ba|\bm|hum|sol|liqu|rap|br|o)id$")
"""Ordinary words that end as `patientid` does."""
_OWN_VERDICT = re.compile(r"(not )?flagged|left out|[a-z ]+ \([TF][PN]\)")


class ExclusionReason(Enum):
    """Why a column is no feature unless the user names it."""

    ID = "an id"
    TIMES = "dates, nearly all distinct"
    DATE = "a date"
    MANY_VALUES = "a category of many values"
    NO_MEASURE = "no measure of buying"
    SCORE = "a model's scores"
    COPY = "a copy of the label"
    CONSTANT = "the same in every row"
    GROUP = "the group"
    SPLIT = "the split"
    TIME = "the time"
    SAMPLING_WEIGHT = "the weight"
    IGNORED = "marked to be ignored"
    META = "marked as a meta attribute"
    WEIGHT = "marked as the rows' weights"
    CLASS = "marked as a class"


_OF_ROLES = {
    Role.SPLIT: ExclusionReason.SPLIT,
    Role.GROUP: ExclusionReason.GROUP,
    Role.WEIGHT: ExclusionReason.SAMPLING_WEIGHT,
    Role.TIME: ExclusionReason.TIME,
}
_EXCLUSIONS = {
    Flag.IGNORE: ExclusionReason.IGNORED,
    Flag.META: ExclusionReason.META,
    Flag.WEIGHT: ExclusionReason.WEIGHT,
    Flag.CLASS: ExclusionReason.CLASS,
}


@dataclass(frozen=True)
class ColumnProfile:
    """What a column is, and any reason not to use it as a feature."""

    name: str
    is_number: bool
    exclusion: ExclusionReason | None = None
    lone_auc: float | None = None
    """Set if it nearly separates the classes by itself."""
    may_be_a_group: bool = False
    asks_about_case: bool = False
    names_units: bool = False
    """An id with many values that repeat, such as a patient's."""

    def as_a_measure(self) -> "ColumnProfile":
        """The size of a patient's number means nothing."""
        return (
            replace(self, exclusion=self.exclusion or ExclusionReason.ID)
            if self.names_units and self.is_number
            else self
        )


@weak_lru_cache(size=2)
def screen_features(
    target: Target, columns: tuple[Column, ...], options: ReadOptions, *, progress: Progress = no_progress
) -> tuple[ColumnProfile, ...]:
    """`columns` must not include the label's. `options` are those that the reader settled on."""
    is_labelled = target.codes >= 0
    rows = slice(None) if is_labelled.all() else np.flatnonzero(is_labelled)
    ranked = _rows_to_rank(target)
    profiles: list[ColumnProfile] = []
    for column in columns:
        progress(len(profiles) / len(columns))
        profiles.append(_examine(column, target, rows, ranked, options))
    return tuple(profiles)


def _examine(
    column: Column, target: Target, rows: Ints | slice, ranked: Ints | None, options: ReadOptions
) -> ColumnProfile:
    is_number = is_numeric(column, options)
    dates = dates_in(column) if is_number else None
    if (dates or not is_number) and _is_nearly_all_distinct(column):
        return ColumnProfile(column.name, is_number, ExclusionReason.TIMES if dates else ExclusionReason.ID)
    if column.flag:
        return ColumnProfile(column.name, is_number, _EXCLUSIONS[column.flag])
    if is_number:
        every = dates.seconds if dates else _leniently(without_currency(column) or column)
        is_doubtful = False
    else:
        categories = categories_in(column, None)
        if 1 < len(categories.names) < 7 and all(map(_OWN_VERDICT.fullmatch, categories.names[1:])):
            return ColumnProfile(column.name, False, ExclusionReason.SCORE)
        is_doubtful = bool(categories.doubtful)
        codes = (categories_in(column, False) if is_doubtful else categories).codes
        every = np.where(codes > 0, codes, np.nan)
    values = every[rows]
    distinct = _distinct(values, enough=max(_MIN_UNITS, len(target.label.names) + 1))
    has_id_name = _is_named_like_an_id(column.name) or bool(options.header_row and column.name == "column 1")
    exclusion = None
    if not len(distinct) or (len(distinct) == 1 and not np.isnan(values).any()):
        exclusion = ExclusionReason.CONSTANT
    elif _is_copy(values, distinct, rows, target):
        exclusion = ExclusionReason.COPY
    elif is_number and not dates and _are_whole(distinct) and _is_counter(values, has_id_name):
        exclusion = ExclusionReason.ID
    may_be_a_group = not exclusion and has_id_name and len(distinct) >= _MIN_FOR_AN_ID
    return ColumnProfile(
        column.name,
        is_number,
        exclusion,
        lone_auc=None if exclusion or ranked is None else _lone_auc(every[ranked], ranked, target, is_number),
        may_be_a_group=may_be_a_group,
        asks_about_case=is_doubtful,
        names_units=may_be_a_group and len(distinct) >= _MIN_UNITS,
    )


def _distinct(values: Floats, enough: int) -> Floats:
    """The distinct values in order, without NaN. It stops once it has enough."""
    found = np.empty(0)
    for block in blocks(len(values), _SMALL_BLOCKS):
        own = values[block]
        found = np.union1d(found, own[~(np.isin(own, found) | np.isnan(own))])
        if len(found) >= enough:
            break
    return found


def _leniently(column: Column) -> Floats:
    """A stray word is missing here. It is refused only if the column is used."""
    return (
        column.values
        if isinstance(column, NumberColumn)
        else numbers.parse(column.text, column.decimal or ".")[0]
    )


def _is_named_like_an_id(name: str) -> bool:
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))
    return bool(_ID_NAME.fullmatch(words)) or (words.endswith("id") and not _WORDS_IN_ID.search(words))


def _is_nearly_all_distinct(column: Column) -> bool:
    cells = column.arrow()
    filled = len(cells) - cells.null_count
    # A few notes in an otherwise empty column identify nobody, and that there is one may tell a lot.
    if filled < max(_MIN_FOR_AN_ID, len(cells) / 2):
        return False
    if filled > _MAX_LOOKED_AT:
        # A random eighth shows too many repeats, or has hundreds if a tenth of all cells repeat.
        repeats = _repeats(
            cells.filter(np.random.default_rng(0).integers(8, size=len(cells), dtype=np.int8) == 0)
        )
        if not repeats or filled - repeats < NEARLY_ALL * filled:
            return not repeats
    return bool(filled - _repeats(cells) >= NEARLY_ALL * filled)


def _repeats(cells: pa.ChunkedArray) -> int:
    return int(len(cells) - cells.null_count - pc.count_distinct(pc.utf8_lower(cells)).as_py())


def _are_whole(values: Floats) -> bool:
    return bool(np.isfinite(values).all() and np.all(values == np.floor(values)))


def _is_counter(values: Floats, has_id_name: bool) -> bool:
    """Whole numbers in even steps, or too close together to be distinct by chance."""
    filled = np.count_nonzero(~np.isnan(values))
    has_room = np.fmax.reduce(values) + 1 >= np.fmin.reduce(values) + NEARLY_ALL * filled
    if filled < _MIN_FOR_AN_ID or not has_room:
        return False
    ascending = np.sort(values)[:filled]
    if not _are_whole(ascending):
        return False
    steps = np.diff(ascending)
    distinct = np.count_nonzero(steps) + 1
    if has_id_name:
        return bool(distinct >= NEARLY_ALL * filled)
    is_even = distinct == filled and steps.min() == steps.max()
    is_dense = filled >= 50 and distinct >= 0.98 * filled and steps.sum() <= 2 * filled
    return bool(filled >= _MIN_FOR_A_COUNTER and (is_even or is_dense))


def _is_copy(values: Floats, distinct: Floats, rows: Ints | slice, target: Target) -> bool:
    """One value for each class. A gap may be one of those values, or just a gap."""
    if len(distinct) > len(target.label.names):
        return False
    for classes in (target.codes[rows], target.label.codes[rows]):
        # Which values go with which classes. The last row is for gaps.
        pairs = np.zeros((len(distinct) + 1, classes.max() + 1), dtype=bool)
        for block in blocks(len(values)):
            pairs[distinct.searchsorted(values[block]), classes[block]] = True
            if pairs[:-1].sum(axis=1).max() > 1:
                return False
        is_mostly_filled = 2 * np.count_nonzero(np.isnan(values)) <= len(values)
        if _is_one_to_one(pairs) or (is_mostly_filled and _is_one_to_one(pairs[:-1])):
            return True
    return False


def _is_one_to_one(pairs: Mask) -> bool:
    return bool(pairs.sum() > 1 and pairs.sum(axis=0).max() == pairs.sum(axis=1).max() == 1)


def _rows_to_rank(target: Target) -> Ints | None:
    """The rows on which a column's own AUC is taken. None unless there are two classes of some size."""
    if len(target.names) != 2 or min(target.sizes) < _MIN_IN_A_LEVEL:
        return None
    # Each class is thinned by itself, so that a rare one stays whole.
    sides = (np.flatnonzero(target.codes == each) for each in (1, 0))
    return np.concatenate([own[:: 1 + len(own) // _MAX_LOOKED_AT] for own in sides])


def _lone_auc(values: Floats, rows: Ints, target: Target, is_number: bool) -> float | None:
    positive = target.codes[rows] == 1
    gaps = np.isnan(values)
    counts = None if target.counts is None else target.counts[rows]
    if is_number:
        middle = np.sort(values)[max(0, (~gaps).sum() - 1) // 2]
        fills = [-np.inf, middle, np.inf] if gaps.any() else [0.0]
        rankings = [np.where(gaps, fill, values) for fill in fills]
    else:
        codes = np.where(gaps, 0, values).astype(np.int64)
        weights = weights_of(counts, len(codes))
        # A rare value counts as average, or one with a single row would always look right.
        sizes = np.bincount(codes, weights)
        hits = np.bincount(codes, weights * positive)
        whole = hits.sum() / sizes.sum()
        rankings = [np.where(sizes >= _MIN_IN_A_LEVEL, hits / np.maximum(sizes, 1), whole)[codes]]
    areas = [build_curve(scores, positive, ~positive, counts).auc or 0.0 for scores in rankings]
    best = max(max(area, 1 - area) for area in areas)
    return best if best >= SEPARATES_FROM else None


def with_role_exclusions(
    profiles: Iterable[ColumnProfile], roles: Roles, scores: Collection[str]
) -> tuple[ColumnProfile, ...]:
    """The profiles, where a column that says what a row is, or holds a model's scores, is no feature."""
    reasons = dict.fromkeys(scores, ExclusionReason.SCORE) | {
        name: _OF_ROLES[role] for name, role in roles.row_columns.items() if role in _OF_ROLES
    }
    return tuple(
        replace(each, exclusion=reasons[each.name], names_units=each.name == roles.group)
        if each.name in reasons
        else each
        for each in profiles
    )
