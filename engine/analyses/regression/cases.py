"""The rows that a project's regressions are compared on: those that every one of them can use."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from engine.analyses.regression.columns import PointInputs, point_inputs
from engine.analyses.regression.settings import Place, RegressionSettings, Term
from engine.analyses.regression.used_rows import UsedRows
from engine.analyses.regression.validation import Holdout, holdout_of
from engine.arrays import Floats, Ints, Mask
from engine.cache import weak_lru_cache
from engine.data.dataset import Dataset, normalize_name
from engine.data.feature_columns import is_numeric
from engine.data.numeric_columns import measured
from engine.data.roles import Roles
from engine.data.values.categories import Categories, settled_categories
from engine.data.values.dates import dates_in
from engine.evaluation.regression_errors import Actuals
from engine.formatting import join_words, quoted, truncate
from engine.learning.regression.linear_terms import Columns
from engine.learning.regression.points import Points
from engine.learning.regression.polynomials import origin_for
from engine.learning.regression.surfaces import Bowl
from engine.learning.sums import moments
from engine.progress import Progress, no_progress
from engine.project.project import Project
from engine.refusal import Refusal

MAX_DRAWN = 2000
MAX_PARAMETERS = 300


@dataclass(frozen=True, eq=False)
class LinearDesign:
    """The features of a linear regression, and the powers of each number."""

    numbers: tuple[str, ...]
    categories: dict[str, Categories]
    columns: Columns
    powers: tuple[tuple[int, ...], ...]
    """Of each of the numbers."""


@dataclass(frozen=True, eq=False)
class RegressionCases:
    """The target, the features and the imported predictions, on the rows that have them all."""

    y: Floats
    y_name: str
    x: Floats | None
    x_name: str
    used: UsedRows
    holdout: Holdout
    design: LinearDesign | None = None
    imported: dict[str, Floats] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    dates: frozenset[str] = frozenset()
    """These columns count in years."""
    is_sandbox: bool = False

    @property
    def weights(self) -> Floats:
        return self.used.weights

    @property
    def has_counts(self) -> bool:
        return self.used.roles.count is not None

    @property
    def points(self) -> Points:
        """Where there is a feature to fit curves along."""
        assert self.x is not None
        return Points(self.x, self.y, self.weights)

    @cached_property
    def every(self) -> Actuals:
        """The target over all cases."""
        return _actuals(self.y, self.weights)

    @cached_property
    def judged(self) -> Actuals:
        """And over those that are judged."""
        among = self.holdout.is_judged
        return self.every if among.all() else _actuals(self.y[among], self.weights[among])

    @cached_property
    def choosing(self) -> Actuals | None:
        """And over those that choose the model, if those are others."""
        among = self.holdout.is_choosing
        return None if among is None else _actuals(self.y[among], self.weights[among])

    @cached_property
    def origin(self) -> float:
        """The value from which the feature's powers are taken, so that they stay readable."""
        return 0.0 if self.x is None else origin_for(self.x)

    @cached_property
    def bowl(self) -> Bowl | None:
        """The error of every straight line. None unless there is a feature that varies."""
        return None if self.x is None else Bowl.of(self.points, self.origin)

    @cached_property
    def drawn(self) -> Ints:
        """The cases that a scatter shows, in their order: all, or a sample with the extremes."""
        if self.judged.size < len(self.y):
            return np.flatnonzero(self.holdout.is_judged)[:: 1 + self.judged.size // (MAX_DRAWN + 1)].copy()
        if len(self.y) <= MAX_DRAWN:
            return np.arange(len(self.y))
        sample = np.random.default_rng(0).choice(len(self.y), MAX_DRAWN, replace=False)
        ends = [
            end for each in (self.x, self.y) if each is not None for end in (each.argmin(), each.argmax())
        ]
        return np.unique(np.concatenate((sample, ends)))

    @cached_property
    def is_drawn(self) -> Mask:
        marks = np.zeros(len(self.y), dtype=bool)
        marks[self.drawn] = True
        return marks


@dataclass(frozen=True)
class CaseInputs:
    """The columns that the models need."""

    points: PointInputs
    has_fits: bool
    terms: tuple[Term, ...]


CaseSource = CaseInputs | tuple[Place, ...] | None
"""The data, the sandbox's points, or nothing until a target is chosen."""


def is_sandbox(project: Project) -> bool:
    """Whether the fits are to points placed by hand."""
    return project.settings(RegressionSettings).in_sandbox or project.dataset is None


def case_source(project: Project) -> CaseSource:
    """What a project's cases are made from."""
    settings = project.settings(RegressionSettings)
    if is_sandbox(project):
        return settings.sandbox
    points = point_inputs(project)
    return CaseInputs(points, bool(settings.fits), settings.terms) if points else None


def cases_of(source: CaseSource, progress: Progress = no_progress) -> RegressionCases:
    """The cases that every model can use. It refuses if there are none."""
    if source is None:
        raise Refusal("Choose the column to predict, or open the example.")
    if isinstance(source, tuple):
        return _in_sandbox(source)
    points = source.points
    others = set(points.dataset.names) - {points.target}
    return _in_data(
        points.dataset,
        points.target,
        points.feature() if source.has_fits else None,
        tuple(each for each in source.terms if each.column in others),
        tuple(name for name in points.predictions if name in others),
        points.roles,
        progress=progress,
    )


@lru_cache(maxsize=4)
def _in_sandbox(points: tuple[Place, ...]) -> RegressionCases:
    x, y = np.array(points, dtype=np.float64).T
    used = UsedRows(slice(None), np.ones(len(y)), Roles())
    return RegressionCases(y, "y", x, "x", used, Holdout.of_all(len(y)), is_sandbox=True)


@weak_lru_cache(size=1)
def _in_data(
    dataset: Dataset,
    target: str,
    feature: str | None,
    terms: tuple[Term, ...],
    predictions: tuple[str, ...],
    roles: Roles,
    *,
    progress: Progress,
) -> RegressionCases:
    # By name, so that the order in which they were ticked settles nothing.
    powers = {
        each.column: each.powers for each in sorted(terms, key=lambda each: normalize_name(each.column))
    }
    numeric = tuple(name for name in powers if is_numeric(dataset.column(name), dataset.settled))
    categories = {
        name: settled_categories(dataset.column(name), roles.ignore_case)
        for name in powers
        if name not in numeric
    }
    numbers = {}
    for name in (target, *filter(None, [feature]), *numeric, *predictions):
        progress(0)
        numbers[name] = measured(dataset, name)
    used, notes = _complete_rows(dataset, roles, numbers, categories, progress)
    for name, values in numbers.items():
        progress(0)
        numbers[name] = values[used.rows]
    dates = frozenset(name for name in numbers if dates_in(dataset.column(name)))
    if dates:
        notes.append(f"Dates count in years: {join_words(sorted(map(truncate, dates)))}.")
    if categories:
        notes.append(
            f"Categories, with a constant for each value: {join_words([*map(truncate, categories)])}."
        )
    design = None
    if terms:
        codes = [each.codes[used.rows] for each in categories.values()]
        columns = Columns([numbers[name] for name in numeric], codes)
        design = LinearDesign(numeric, categories, columns, tuple(powers[name] for name in numeric))
        _check_size(design)
    holdout = holdout_of(dataset, used, progress, has_fits=bool(feature or terms), has_curves=bool(feature))
    cases = RegressionCases(
        y=numbers[target],
        y_name=target,
        x=numbers[feature] if feature else None,
        x_name=feature or "",
        used=used,
        holdout=holdout,
        design=design,
        imported={name: numbers[name] for name in predictions},
        notes=(*dataset.notes, *notes, *holdout.notes),
        dates=dates,
    )
    # Each takes a pass over the cases, which is too long for the window's thread.
    for figure in ("every", "judged", "choosing", "bowl", "is_drawn"):
        progress(1)
        getattr(cases, figure)
    return cases


def _complete_rows(
    dataset: Dataset,
    roles: Roles,
    numbers: dict[str, Floats],
    categories: dict[str, Categories],
    progress: Progress,
) -> tuple[UsedRows, list[str]]:
    """The rows with a value in every column, and notes on the rest."""
    is_whole = np.ones(dataset.rows, dtype=bool)
    gappy = []
    for name in (*numbers, *categories):
        progress(0)
        is_gap = np.isnan(numbers[name]) if name in numbers else categories[name].codes == 0
        if is_gap.any():
            is_whole &= ~is_gap
            gappy.append(name)
    used = UsedRows.of(dataset, roles, is_whole)
    if roles.count and (dataset.column(roles.count).missing or not len(used)):
        gappy.append(roles.count)
    if not len(used):
        gappy += [roles.weight] if roles.weight and used.weightless else []
        each_of = "each of " if len(gappy) > 1 else ""
        raise Refusal(
            f"No row has a value in {each_of}{join_words([*map(quoted, gappy)])}. Choose other columns."
        )
    return used, used.notes(join_words([*map(truncate, gappy)], joint="or"))


def _actuals(y: Floats, weights: Floats) -> Actuals:
    means, covariances = moments([y], weights)
    return Actuals(len(y), float(weights.sum()), means.item(), covariances.item())


def _check_size(design: LinearDesign) -> None:
    sizes = {name: len(each.names) - 2 for name, each in design.categories.items()}
    sizes |= dict(zip(design.numbers, map(len, design.powers), strict=True))
    if (parameters := 1 + sum(sizes.values())) > MAX_PARAMETERS:
        name = max(sizes, key=sizes.__getitem__)
        raise Refusal(
            f"{parameters:,} parameters are past the limit of {MAX_PARAMETERS}. The column {quoted(name)} "
            f"brings {sizes[name]:,} of them. Choose fewer columns."
        )
