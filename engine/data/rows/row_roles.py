"""Finds the columns that say what a row is: its split, group, weight, count and time.

A role is taken only where the file leaves no doubt, since it then holds without being asked for.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from engine.cache import weak_lru_cache
from engine.data.dataset import Column, Dataset, Flag, NumberColumn, TextColumn, name_words
from engine.data.roles import Roles
from engine.data.rows.splits import names_a_part
from engine.data.shapes.ids import could_be_id, id_codes
from engine.data.telling_columns import telling_columns
from engine.data.values import numbers
from engine.data.values.dates import dates_in
from engine.progress import Progress, no_progress

_LOOKED_AT = 5000
_MAX_PARTS = 8
_UNIT = (
    "patient|subject|participant|respondent|person|individual|customer|cust|client|user|account|acct|member|"
    "household|family|student|employee|donor|borrower|visitor|cardholder|policyholder|speaker|animal|case"
)
_ID = "id|uid|uuid|no|nr|num|number|key|code|name|hash"
_GROUP_NAME = re.compile(rf"(?:{_ID})?(?:{_UNIT})(?:{_ID})?|(?:group|cluster|pat|subj|usubj|p)id")
_NO_LETTERS = re.compile(r"[\W_]+")
_MIN_GROUPS = 3
_MIN_GROUPS_BY_BARE_NAME = 8
"""`student` may be yes or no, and `subject` one of a school's few."""
_WEIGHT_NAME = re.compile(
    r"(?:sample|sampling|survey|svy|design|case|row|instance|obs|observation|ipw|inverseprobability|p)"
    r"(?:weights?|wt|wgt)|ipw|sampwt"
)
_COUNT_WORDS = frozenset(["n", "count", "counts", "cnt", "freq", "frequency", "cases", "rows", "records"])
_COUNT_FILLERS = frozenset(["num", "number", "of", "total", "row", "case", "star"])
_OTHER_DATES = frozenset(
    ["birth", "birthday", "birthdate", "born", "dob", "expiry", "expires", "expiration", "due", "maturity"]
)


def with_row_roles(
    dataset: Dataset, roles: Roles, taken: Collection[str] = (), progress: Progress = no_progress
) -> Roles:
    """The roles, with each of the five that is unset given to the column that plainly has it.

    `taken` are columns that are wanted for something else, such as a named feature.
    """
    used = {
        roles.label,
        roles.target,
        roles.basket,
        roles.item,
        *roles.model_columns,
        *roles.row_columns,
        *taken,
    }
    free = [each for each in dataset.columns if each.name not in used and each.flag is not Flag.IGNORE]
    telling = set(telling_columns(dataset))
    finders: dict[str, Callable[[], Column | None]] = {
        "split": lambda: _split([each for each in free if each in telling]),
        "group": lambda: _group(free, progress),
        "weight": lambda: _weight(free),
        "time": lambda: _time([each for each in free if each in telling], progress),
    }
    found = {}
    for role, find in finders.items():
        if getattr(roles, role) is None and (column := find()):
            found[role] = column.name
            free.remove(column)
    if roles.count is None and (column := _count(free, dataset, roles)):
        found["count"] = column.name
    roles = replace(roles, **found)  # type: ignore[arg-type]
    # One part alone parts nothing, unless it says that these are the models' own training rows.
    if "split" in found and not roles.model_columns and len(_values(dataset.column(found["split"]))) == 1:
        return replace(roles, split=None)
    return roles


def _split(columns: Sequence[Column]) -> Column | None:
    def is_split(values: list[str]) -> bool:
        return 0 < len(values) <= _MAX_PARTS and all(map(names_a_part, values))

    texts = [each for each in columns if isinstance(each, TextColumn)]
    found = [each for each in texts if is_split(_values(each, _LOOKED_AT)) and is_split(_values(each))]
    # A column that only ever says `valid` is a status.
    return next((each for each in found if len(_values(each)) > 1 or "valid" not in _values(each)), None)


def _group(columns: Sequence[Column], progress: Progress) -> Column | None:
    """Of several, the one with the fewest values, which holds the others as an account holds its users."""
    sizes = {}
    for column in columns:
        name = _letters(column)
        if _GROUP_NAME.fullmatch(name) and could_be_id(column):
            distinct = _count_ids(column, progress=progress)
            least = _MIN_GROUPS_BY_BARE_NAME if re.fullmatch(_UNIT, name) else _MIN_GROUPS
            if least <= distinct < len(column.arrow()) - column.missing:
                sizes[column] = distinct
    return min(sizes, key=sizes.__getitem__, default=None)


@weak_lru_cache(size=1)
def _count_ids(column: Column, *, progress: Progress) -> int:
    return int(id_codes(column, progress).max()) + 1


def _weight(columns: Sequence[Column]) -> Column | None:
    named = [each for each in columns if each.flag is Flag.WEIGHT or _WEIGHT_NAME.fullmatch(_letters(each))]
    return named[0] if len(named) == 1 and isinstance(named[0], NumberColumn) else None


def _time(columns: Sequence[Column], progress: Progress) -> Column | None:
    dated = [
        (each, dates)
        for each in columns
        if not name_words(each) & _OTHER_DATES and (dates := dates_in(each, progress=progress))
    ]
    if len(dated) != 1:
        return None
    column, dates = dated[0]
    return column if not dates.is_ambiguous and np.nanmax(dates.seconds) > np.nanmin(dates.seconds) else None


def _count(columns: Sequence[Column], dataset: Dataset, roles: Roles) -> Column | None:
    """`n` beside scores is a count. Among features it may be one, so the rows must look grouped too."""
    for column in columns:
        words = name_words(column)
        if not (
            isinstance(column, NumberColumn)
            and words & _COUNT_WORDS
            and words <= _COUNT_WORDS | _COUNT_FILLERS
        ):
            continue
        if not could_be_id(column) or column.missing == dataset.rows:
            continue
        if (roles.model_columns and not words & {"freq", "frequency"}) or _is_grouped(dataset, column, roles):
            return column
    return None


def _is_grouped(dataset: Dataset, count: Column, roles: Roles) -> bool:
    """No row repeats another, though they are made of so few values that rows of single cases would."""
    others = [each for each in dataset.columns if each is not count]
    if not others:
        return False
    table = pa.table({str(place): each.arrow(slice(_LOOKED_AT)) for place, each in enumerate(others)})

    def distinct(names: list[str]) -> int:
        return int(table.group_by(names).aggregate([]).num_rows)

    described = [
        str(place) for place, each in enumerate(others) if each.name not in (roles.label, roles.target)
    ]
    if distinct(table.column_names) < table.num_rows:
        return False
    if described and len(described) < len(others):
        return bool(distinct(described) <= 0.9 * table.num_rows)
    return all(distinct([name]) ** 2 <= 4 * table.num_rows for name in table.column_names)


def _values(column: Column, rows: int | None = None) -> list[str]:
    """The first few distinct ones."""
    distinct = column.arrow(slice(rows)).drop_null().unique()[: _MAX_PARTS + 1].to_pylist()
    return [str(each).lower() for each in distinct if not numbers.is_missing_word(str(each))]


def _letters(column: Column) -> str:
    return _NO_LETTERS.sub("", column.name.casefold())
