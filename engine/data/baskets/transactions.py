"""A data set as baskets of items: from a long table, or with each row as a basket."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from engine.arrays import Floats, Ints, Mask
from engine.cache import weak_lru_cache
from engine.data.baskets.column_items import is_calendar, is_flag, items_of
from engine.data.baskets.customers import customers_of
from engine.data.baskets.item_lists import items_in
from engine.data.baskets.quantities import counted, is_quantity, purchases
from engine.data.baskets.spellings import merged_spellings, spelling_notes
from engine.data.column_profiles import ExclusionReason, screen_features
from engine.data.dataset import Column, Dataset, Flag, NumberColumn, TextColumn
from engine.data.feature_columns import numbers_of
from engine.data.roles import Roles, check_one_role_each
from engine.data.rows.row_facts import counts_in
from engine.data.target import no_target
from engine.data.values import numbers
from engine.data.values.categories import categories_in, settled_categories
from engine.formatting import join_words, plural, quoted, truncate
from engine.mining.baskets import Baskets
from engine.mining.bits import runs
from engine.mining.numbering import numbered
from engine.progress import Progress, no_progress, part
from engine.refusal import Refusal, Remedy

MAX_PAIRS = 15_000_000
"""Of a basket and an item."""
FLAG_SHARE = 0.8
"""Of the columns. With fewer that say whether an item is there, the rows are a table's and no baskets."""
_TICKS = ("=t", "=true", "=x", "=y", "=yes")


@dataclass(frozen=True, eq=False)
class Transactions:
    """The baskets, and the basket that each row belongs to."""

    baskets: Baskets
    of_row: Ints
    """Each row's basket, or −1."""
    notes: tuple[str, ...]
    merges_case: bool
    column_names: tuple[str, ...] = ()
    """Of the columns that gave items, where each row is a basket."""

    def rows_in(self, baskets: Mask) -> Ints:
        """The rows of the marked baskets."""
        return np.flatnonzero(np.append(baskets, False)[self.of_row])


def transactions_in(dataset: Dataset, roles: Roles, progress: Progress = no_progress) -> Transactions:
    """The baskets that a data set holds under its roles."""
    return _transactions(dataset, basket_roles(roles), progress=progress)


def basket_roles(roles: Roles) -> Roles:
    """Only what the baskets depend on."""
    return Roles(
        basket=roles.basket,
        item=roles.item,
        item_list=roles.item_list,
        quantity=roles.quantity,
        has_quantities=roles.has_quantities,
        ignore_case=roles.ignore_case,
        split=roles.split,
        group=roles.group,
        weight=roles.weight,
        count=roles.count,
        time=roles.time,
    )


def is_on_first_lines(column: Column) -> bool:
    """Whether an order's id stands on its first line only, as web shops export it."""
    cells = column.arrow()
    filled = len(cells) - column.missing
    is_gappy = column.missing >= len(cells) / 10 and filled > 1 and cells[0].is_valid
    return bool(is_gappy and pc.count_distinct(cells).as_py() == filled)


@weak_lru_cache(size=1)
def _transactions(dataset: Dataset, roles: Roles, *, progress: Progress) -> Transactions:
    if dataset.is_sample and roles.basket is not None:
        raise Refusal(
            "A sample of the lines would break up the baskets. Keep whole baskets in a query.", Remedy.MEMORY
        )
    if roles.weight is not None:
        raise Refusal(
            f"Rules count whole rows, and cannot use the sampling weights in {quoted(roles.weight)}. "
            "Take that role from the column to mine the rows as they are."
        )
    found = _in_its_shape(dataset, roles, part(progress, 0, 0.8))
    if roles.group is not None:
        found = _with_customers(found, dataset, roles.group, part(progress, 0.8, 1))
    return found if roles.count is None else _repeated(found, dataset, roles.count, part(progress, 1, 1))


def _with_customers(found: Transactions, dataset: Dataset, name: str, progress: Progress) -> Transactions:
    groups, nameless = customers_of(dataset, name, found.of_row, found.baskets.count, progress)
    noun = "basket" if found.baskets.columns is None else "row"
    lone = f"{quoted(name)} is missing for {plural(nameless, noun)}. Each is taken to have one of its own."
    return replace(
        found,
        baskets=replace(found.baskets, groups=groups),
        notes=(*found.notes, *([lone] if nameless else [])),
    )


def _repeated(found: Transactions, dataset: Dataset, name: str, progress: Progress) -> Transactions:
    """Each basket as often as its row's count says."""
    baskets = found.baskets
    rows = np.flatnonzero(found.of_row >= 0)
    if len(rows) > baskets.count:
        raise Refusal(f"A basket has several rows here, so {quoted(name)} cannot be its count.")
    counts = np.zeros(baskets.count, dtype=np.int64)
    counts[found.of_row[rows]] = counts_in(dataset.column(name), dataset)[0][rows]
    if not counts.any():
        raise Refusal(f"No row has a {quoted(name)} above 0. Choose another count, or none.")
    check_size(round(counts.astype(float) @ np.maximum(baskets.lengths, 1)))
    firsts = np.cumsum(counts) - counts
    repeats = counts[baskets.baskets]
    progress(0)
    baskets = replace(
        baskets,
        count=int(counts.sum()),
        baskets=runs(firsts[baskets.baskets], repeats).astype(np.int32),
        items=np.repeat(baskets.items, repeats),
        groups=None if baskets.groups is None else numbered(np.repeat(baskets.groups, counts), progress)[1],
    )
    return replace(found, baskets=baskets, of_row=np.append(np.where(counts, firsts, -1), -1)[found.of_row])


def _in_its_shape(dataset: Dataset, roles: Roles, progress: Progress) -> Transactions:
    if roles.item_list is not None:
        return _from_lists(dataset, dataset.column(roles.item_list), roles, progress)
    if roles.basket is None or roles.item is None:
        return _from_rows(dataset, roles, progress)
    return _from_long_table(dataset, roles.basket, roles.item, roles, progress)


def _from_lists(dataset: Dataset, column: Column, roles: Roles, progress: Progress) -> Transactions:
    items, rows = items_in(numbers.as_text(column.arrow()), part(progress, 0, 0.4))
    check_size(len(rows))
    keys = (
        _basket_keys(dataset.column(roles.basket)) if roles.basket else np.arange(dataset.rows, dtype=float)
    )
    is_whole = ~np.isnan(keys) & (np.bincount(rows, minlength=dataset.rows) > 0)
    if not is_whole.any():
        raise Refusal(f"No row lists any item in {quoted(column.name)}. Choose another column.")
    count, of_row = _numbered_baskets(keys, is_whole, part(progress, 0.4, 0.5))
    is_kept = is_whole[rows]
    listed = TextColumn(column.name, items.filter(is_kept))
    progress(0.5)
    own = settled_categories(listed, roles.ignore_case)
    progress(0.7)
    baskets = Baskets.of(
        count, own.names[1:], of_row[rows[is_kept]], own.codes - 1, progress=part(progress, 0.7, 1)
    )
    merged = merged_spellings(listed, own)
    notes = (*dataset.notes, *_lacking_notes(dataset, ~is_whole), *spelling_notes(merged))
    return Transactions(baskets, of_row, notes, bool(merged))


def _from_long_table(
    dataset: Dataset, basket: str, item: str, roles: Roles, progress: Progress
) -> Transactions:
    quantity = roles.quantity
    if (ids := dataset.column(basket)) is dataset.column(item):
        raise Refusal(f"The column {quoted(ids.name)} is given as both the basket and the item. Choose two.")
    check_one_role_each([basket, item, quantity])
    check_size(dataset.rows)
    progress(0)
    own = settled_categories(dataset.column(item), roles.ignore_case)
    progress(0.2)
    keys = _basket_keys(ids)
    progress(0.3)
    notes = list(dataset.notes)
    if is_on_first_lines(ids):
        keys = np.cumsum(~np.isnan(keys)).astype(float)
        notes.append(
            f"{quoted(ids.name)} stands on a basket's first line only, so the lines below it share it."
        )
    is_whole = (own.codes > 0) & ~np.isnan(keys)
    if not is_whole.any():
        raise Refusal(f"No row has both {quoted(basket)} and {quoted(item)}. Choose other columns.")
    is_bought = np.ones(dataset.rows, dtype=bool)
    if quantity is not None:
        is_bought, left_out = purchases(dataset, quantity)
        notes += left_out
        if not np.any(is_whole & is_bought):
            raise Refusal(f"No item has a {quoted(quantity)} above 0. Choose another quantity, or none.")
    is_kept = is_whole & is_bought
    count, of_row = _numbered_baskets(keys, is_kept, part(progress, 0.3, 0.6))
    notes += _lacking_notes(dataset, is_bought & ~is_whole)
    progress(0.6)
    baskets = Baskets.of(
        count, own.names[1:], of_row[is_kept], own.codes[is_kept] - 1, progress=part(progress, 0.6, 1)
    )
    merged = merged_spellings(dataset.column(item), own)
    return Transactions(baskets, of_row, (*notes, *spelling_notes(merged)), bool(merged))


def _numbered_baskets(keys: Floats, is_kept: Mask, progress: Progress) -> tuple[int, Ints]:
    """How many baskets the kept rows make, and each row's basket or −1."""
    of_row = np.full(len(keys), -1)
    count, of_row[is_kept] = numbered(keys[is_kept], progress)
    return count, of_row


def _lacking_notes(dataset: Dataset, rows: Mask) -> list[str]:
    return [f"Left out for lack of a basket or an item: {counted(dataset, rows)}."] if rows.any() else []


def _basket_keys(ids: Column) -> Floats:
    """A number for each row's basket, or NaN."""
    if isinstance(ids, NumberColumn) and not np.any(ids.values > np.floor(ids.values)):
        return ids.values
    codes = categories_in(ids, False).codes
    return np.where(codes > 0, codes, np.nan)


def _from_rows(dataset: Dataset, roles: Roles, progress: Progress) -> Transactions:
    names: list[str] = []
    merged: list[str] = []
    flagged: list[str] = []
    rows = [np.empty(0, dtype=np.int64)]
    items = [np.empty(0, dtype=np.int64)]
    ids = []
    others = []
    widths = {}
    short_names = {}
    pairs = 0
    profiles = screen_features(
        no_target(dataset), dataset.columns, dataset.settled, progress=part(progress, 0, 0.3)
    )
    for done, (column, profile) in enumerate(zip(dataset.columns, profiles, strict=True)):
        progress(0.3 + 0.5 * done / len(profiles))
        if column.name in roles.row_columns:
            continue
        if profile.exclusion in (ExclusionReason.ID, ExclusionReason.TIMES):
            ids.append(truncate(column.name))
            continue
        if column.flag in (Flag.IGNORE, Flag.META, Flag.WEIGHT):
            flagged.append(truncate(column.name))
            continue
        if roles.has_quantities and is_quantity(column):
            own = [column.name]
            codes = np.where(numbers_of(column, dataset) > 0, 0, -1)
        elif roles.has_quantities and not is_flag(column):
            others.append(truncate(column.name))
            continue
        else:
            own, codes, respelled = items_of(column, dataset, roles.ignore_case)
            merged += respelled
        rows.append(np.flatnonzero(codes >= 0))
        items.append(codes[rows[-1]].astype(np.int64) + len(names))
        names += own
        widths[column.name] = len(own)
        if len(own) == 1 and own[0].removeprefix(column.name).casefold() in _TICKS:
            short_names[own[0]] = column.name
        pairs += len(rows[-1])
        check_size(pairs)
    reasons = {"as ids": ids, "as the file says": flagged, "as no quantities": others}
    left_out = [f"Left out {reason}: {join_words(own)}." for reason, own in reasons.items() if own]
    notes = (*dataset.notes, *left_out, *spelling_notes(merged))
    sizes = list(widths.values())
    baskets = Baskets.of(
        dataset.rows, names, np.concatenate(rows), np.concatenate(items), progress=part(progress, 0.8, 1)
    )
    baskets = replace(baskets, short_names=short_names)
    if sizes.count(1) < FLAG_SHARE * np.count_nonzero(sizes):
        columns = np.repeat(np.arange(len(sizes)), sizes)
        calendar = np.array([is_calendar(dataset.column(name)) for name in widths])
        baskets = replace(baskets, columns=columns, calendar_items=calendar[columns])
    return Transactions(baskets, np.arange(dataset.rows), notes, bool(merged), tuple(widths))


def check_size(pairs: int) -> None:
    """Refuses more pairs of a basket and an item than the limit."""
    if pairs > MAX_PAIRS:
        raise Refusal(f"The baskets hold more than the limit of {MAX_PAIRS:,} items in all. Take a sample.")
