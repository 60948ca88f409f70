"""The rows that a project's regressions are compared on: those that every one of them can use."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from engine.analyses.regression.settings import Place, Term
from engine.arrays import Floats, Ints
from engine.cache import kept_with_owner
from engine.data.dataset import Dataset
from engine.data.feature_columns import Layout, features_of
from engine.data.numeric_columns import case_rows, feature_of, measured, target_of
from engine.data.values.dates import dates_in
from engine.formatting import clipped, listed, plural, quoted
from engine.learning.features import Features
from engine.project.project import Project
from engine.refusal import Refusal

MOST_DRAWN = 2000
MOST_PARAMETERS = 300


@dataclass(frozen=True, eq=False)
class Design:
    layout: Layout
    features: Features
    powers: tuple[tuple[int, ...], ...]
    """Of each of the layout's numbers."""


@dataclass(frozen=True, eq=False)
class Cases:
    y: Floats
    y_name: str
    x: Floats | None
    x_name: str
    rows: Ints
    design: Design | None = None
    imported: dict[str, Floats] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    dates: frozenset[str] = frozenset()
    """These columns count in years."""

    @cached_property
    def variance(self) -> float:
        return float(self.y.var()) if np.ptp(self.y) else 0.0

    @cached_property
    def drawn(self) -> Ints:
        """The cases that a scatter shows: all, or a sample with the extremes."""
        if len(self.y) <= MOST_DRAWN:
            return np.arange(len(self.y))
        sample = np.random.default_rng(0).choice(len(self.y), MOST_DRAWN, replace=False)
        ends = [
            end for each in (self.x, self.y) if each is not None for end in (each.argmin(), each.argmax())
        ]
        return np.unique(np.concatenate((sample, ends)))


def is_sandbox(project: Project) -> bool:
    return project.regression.in_sandbox or project.dataset is None


def cases_key(project: Project) -> Hashable:
    """What the cases depend on, found without any work."""
    view = project.regression
    return (
        project.own_dataset,
        project.roles.ignore_case,
        project.roles.count,
        view.target,
        view.feature,
        bool(view.fits),
        view.terms,
        view.predictions,
    )


def cases_of(project: Project) -> Cases:
    view, dataset, target = project.regression, project.own_dataset, target_of(project)
    if is_sandbox(project):
        return _in_sandbox(view.sandbox)
    if dataset is None or target is None:
        raise Refusal("Choose the number to predict, or try the sandbox.")
    others = set(dataset.names) - {target}
    return _in_data(
        dataset,
        target,
        feature_of(project) if view.fits else None,
        tuple(each for each in view.terms if each.column in others),
        tuple(name for name in view.predictions if name in others),
        project.roles.ignore_case,
        project.roles.count,
    )


@lru_cache(maxsize=4)
def _in_sandbox(points: tuple[Place, ...]) -> Cases:
    x, y = np.array(points, dtype=np.float64).T
    return Cases(y, "y", x, "x", np.arange(len(points)))


@kept_with_owner(size=1)
def _in_data(
    dataset: Dataset,
    target: str,
    feature: str | None,
    terms: tuple[Term, ...],
    predictions: tuple[str, ...],
    ignore_case: bool | None,
    count: str | None,
) -> Cases:
    layout, features = features_of(dataset, [each.column for each in terms], ignore_case)
    inputs = [*filter(None, [feature]), *layout.numbers]
    dates = frozenset(name for name in (target, *inputs, *predictions) if dates_in(dataset.column(name)))
    numbers = {name: measured(dataset, name) for name in (target, *inputs, *predictions)}
    gaps = {name: np.isnan(values) for name, values in numbers.items()}
    gaps |= {name: each.codes == 0 for name, each in layout.categories.items()}
    rows, left_out = case_rows(dataset, count, ~np.logical_or.reduce(list(gaps.values())))
    gappy = [name for name, own in gaps.items() if own.any()]
    gappy += [count] if count and (dataset.column(count).missing or not len(rows)) else []
    if not len(rows):
        raise Refusal(
            f"No row has a value in {'each of ' * (len(gappy) > 1)}{listed([*map(quoted, gappy)])}. "
            "Choose other columns."
        )
    kept = {name: own[rows] for name, own in numbers.items()}
    notes = list(dataset.notes)
    if gappy:
        where = listed([*map(clipped, gappy)], joint="or")
        notes.append(f"Left out for a missing or infinite value in {where}: {plural(left_out, 'row')}.")
    if count:
        notes.append(f"A row stands for as many points as {clipped(count)} says.")
    if dates:
        notes.append(f"Dates count in years: {listed(sorted(map(clipped, dates)))}.")
    if layout.categories:
        notes.append(
            f"Categories, with a constant for each value: {listed([*map(clipped, layout.categories)])}."
        )
    design = None
    if terms:
        powers = {each.column: each.powers for each in terms}
        values = np.column_stack([np.empty((len(rows), 0)), *(kept[name] for name in layout.numbers)])
        design = Design(
            layout,
            Features(values, features.categories[rows]),
            tuple(powers[name] for name in layout.numbers),
        )
        _check_size(design)
    imported = {name: kept[name] for name in predictions}
    return Cases(
        kept[target],
        target,
        kept[feature] if feature else None,
        feature or "",
        rows,
        design,
        imported,
        tuple(notes),
        dates,
    )


def _check_size(design: Design) -> None:
    sizes = {name: len(each.names) - 2 for name, each in design.layout.categories.items()}
    sizes |= dict(zip(design.layout.numbers, map(len, design.powers), strict=True))
    if (parameters := 1 + sum(sizes.values())) > MOST_PARAMETERS:
        name = max(sizes, key=sizes.__getitem__)
        raise Refusal(
            f"{parameters:,} parameters are past the limit of {MOST_PARAMETERS}. The column {quoted(name)} "
            f"brings {sizes[name]:,} of them. Choose fewer columns."
        )
