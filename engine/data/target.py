"""What is to be predicted: each row's class, and how many cases the row stands for."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Ints, Mask, frozen
from engine.cache import weak_lru_cache
from engine.data.dataset import Column, Dataset
from engine.data.roles import Roles, check_one_role_each
from engine.data.rows.row_facts import counts_in
from engine.data.values import numbers
from engine.data.values.classes import Classes, classes_in, conventional_positive
from engine.formatting import quoted
from engine.refusal import Refusal, Remedy

_MAX_KEPT = 3


@dataclass(frozen=True, eq=False)
class Target:
    """A label's classes, the class of each row, and the cases in each class."""

    label: Classes
    names: tuple[str, ...]
    """With a positive class: the negative, then the positive."""
    codes: NDArray[np.int16]
    """Each row's position in `names`, or −1 if it is left out."""
    counts: Ints | None
    sizes: tuple[int, ...]
    """In cases."""

    def without(self, rows: Mask) -> "Target":
        """The same target, with the marked rows left out."""
        return _target(self.label, self.names, np.where(rows, np.int16(-1), self.codes), self.counts)


def target_of(dataset: Dataset, roles: Roles, only: tuple[str, ...] = ()) -> Target:
    """All classes, or the positive against the other. With `only`, any further value is no class."""
    if roles.label is None:
        raise Refusal("Choose the column that holds the true label.")
    label = dataset.column(roles.label)
    classes = _classes_among(label, roles.ignore_case, only)
    positive = None if roles.all_classes else positive_class_of(label, classes, roles, dataset)
    count = None if roles.count is None else dataset.column(roles.count)
    check_one_role_each([label.name, count.name if count else None])
    key = (classes.names, roles.ignore_case, positive, count)
    kept = _targets(label)
    if (known := kept.get(key)) is None:
        counts, missing = counts_in(count, dataset) if count else (None, None)
        known = _target(classes, *_sides(classes, positive), counts)
        known = known if missing is None else known.without(missing)
        if len(kept) >= _MAX_KEPT:
            kept.clear()
        kept[key] = known
    return known


@weak_lru_cache(size=1)
def no_target(dataset: Dataset) -> Target:
    """Every row in one class, for looking at columns with nothing to predict."""
    codes = frozen(np.zeros(dataset.rows, dtype=np.int16))
    return Target(Classes(("",), (dataset.rows,), codes), ("",), codes, None, (dataset.rows,))


def _sides(classes: Classes, positive: str | None) -> tuple[tuple[str, ...], NDArray[np.int16]]:
    if positive is None:
        return classes.names, classes.codes
    others = [name for name in classes.names if name != positive]
    sides = np.array([*(name == positive for name in classes.names), -1], dtype=np.int16)
    return (others[0] if len(others) == 1 else f"not {positive}", positive), sides[classes.codes]


@weak_lru_cache(size=1)
def _targets(label: Column) -> dict[Hashable, Target]:
    """The last targets of each label. What is found out about a target is kept with it, so it must last."""
    return {}


@weak_lru_cache(size=2)
def _classes_among(label: Column, ignore_case: bool | None, only: tuple[str, ...]) -> Classes:
    classes = classes_in(label, ignore_case)
    if not only or set(classes.names) <= set(only):
        return classes
    return classes.seen_in(
        np.isin(classes.codes, [place for place, name in enumerate(classes.names) if name in only])
    )


def _target(label: Classes, names: tuple[str, ...], codes: NDArray[np.int16], counts: Ints | None) -> Target:
    sizes = np.bincount(codes + 1, counts, minlength=len(names) + 1)[1:]
    return Target(label, names, frozen(codes), counts, tuple(map(round, sizes.tolist())))


def positive_class_of(label: Column, classes: Classes, roles: Roles, dataset: Dataset) -> str:
    """The positive class: as named, or by convention. If it is neither, the user is asked."""
    name = quoted(label.name)
    names = classes.names
    check_has_classes(label, classes)
    wanted = conventional_positive(names) if roles.positive is None else roles.positive
    found = None if wanted is None else classes.find(wanted)
    if wanted is not None and found is None and len(names) > 1:
        raise no_such_class(label, classes, wanted)
    if len(names) > 2 and not roles.rest_negative:
        odd = min(
            (place for place in range(len(names)) if place != found),
            key=lambda place: (not numbers.is_missing_word(names[place]), classes.sizes[place]),
        )
        row = int(classes.rows_of(odd).argmax())
        raise Refusal(
            f"The column {name} has {len(names):,} classes rather than two: {classes.described()}. "
            f"The first {quoted(names[odd])} is on {dataset.place(row)}.",
            Remedy.MISSING,
            *([Remedy.POSITIVE] if wanted is None else []),
            Remedy.REST_NEGATIVE,
        )
    if wanted is None:
        raise Refusal(f"Which class of {name} is positive: {classes.described('or')}?", Remedy.POSITIVE)
    return wanted.strip() if found is None else names[found]


def check_has_classes(label: Column, classes: Classes) -> None:
    """Refuses an empty label."""
    if not classes.names:
        raise Refusal(f"The column {quoted(label.name)} is empty. Choose another as the label.")


def no_such_class(label: Column, classes: Classes, wanted: str) -> Refusal:
    """The refusal of a class that the label does not have."""
    return Refusal(
        f"The column {quoted(label.name)} has no class {quoted(wanted)}, only {classes.described()}.",
        Remedy.POSITIVE,
    )
