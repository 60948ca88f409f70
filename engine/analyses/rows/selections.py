"""The rows that a leaf, a loss, a cell, a pattern, a cluster or a query picks out for Data."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.analyses.clustering import computation as clustering
from engine.analyses.multiclass import class_grids
from engine.analyses.neighbours import neighbour_data as planes
from engine.analyses.neighbours.prediction_map import query_of
from engine.analyses.rows.added_columns import DISTANCE, LOSS, MARGIN
from engine.analyses.rules.computation import shopping_of
from engine.analyses.rules.settings import RowPattern
from engine.analyses.scoring.settings import Costliest
from engine.analyses.tree.computation import tree_groundwork, tree_of
from engine.arrays import Floats, Ints, frozen
from engine.cache import kept_with_owner, shelf_of
from engine.data.dataset import Dataset, NumberColumn, TextColumn, find_name, unused_name
from engine.data.evaluation_set import Sample
from engine.data.row_filters import matching_rows
from engine.evaluation.losses import Loss
from engine.evaluation.score_scales import Meaning
from engine.formatting import clipped
from engine.progress import Progress, unwatched
from engine.project.models.multiclass import bayes_of, contest_of, current_classifier
from engine.project.models.predictions import prediction_columns
from engine.project.project import Project
from engine.project.score_types import meaning_of
from engine.project.settings.multiclass import ClassCell
from engine.refusal import Refusal

MOST_COSTLIEST = 100


@dataclass(frozen=True, eq=False)
class Selection:
    rows: Ints
    """In the order in which to show them."""
    description: str
    dataset: Dataset | None = None
    """The data with further columns before its own."""


def selection_of(project: Project) -> Selection | None:
    view, sample = project.row_view, project.sample
    if view.pattern is not None:
        return _of_pattern(project, view.pattern)
    if view.cluster is not None and (numbers := _clusters(project)) is not None:
        return Selection(np.flatnonzero(numbers == view.cluster), f"cluster {view.cluster}")
    if view.neighbours:
        return _near_query(project)
    if view.cell is not None:
        return _in_cell(project, view.cell)
    if view.leaf is not None:
        return _in_leaf(project, view.leaf)
    if view.costliest and sample and (model := project.model(view.costliest.model)):
        meaning = meaning_of(project, model)
        return _costliest(sample, view.costliest, meaning) if meaning.has_margins else None
    return None


def with_predictions(project: Project) -> Dataset | None:
    """The data, after what the current model of many classes says of each row."""
    contest, model, dataset = contest_of(project), current_classifier(project), project.dataset
    if contest is None or model is None or dataset is None:
        return dataset
    key, make = (
        (model.name, project.class_view.costs),
        partial(prediction_columns, project, model, contest.classes, dataset),
    )
    added = shelf_of(contest).keep("predictions", key, make, 1)
    verdicts = [column for column in added if isinstance(column, TextColumn)]
    return replace(dataset, columns=(*verdicts, *dataset.columns, *added[len(verdicts) :]))


def with_clusters(project: Project, dataset: Dataset) -> Dataset:
    """After each row's cluster, if that was asked for."""
    numbers = _clusters(project)
    return dataset if numbers is None else clustering.with_clusters(dataset, numbers)


def prepare(project: Project, progress: Progress) -> None:
    _clusters(project, progress)
    if project.row_view.neighbours:
        _near_query(project)


def groundwork(project: Project) -> Hashable:
    of_tree = None if project.row_view.leaf is None else tree_groundwork(project)
    of_classes = class_grids.groundwork(project)
    of_clusters = clustering.groundwork(project) if _shows_clusters(project) else None
    of_plane = (planes.recipe(project), project.neighbours.scaled) if project.row_view.neighbours else None
    parts = of_tree, of_classes, of_clusters, of_plane
    return parts if any(parts) else None


def _shows_clusters(project: Project) -> bool:
    return project.clusters.adds_column or project.row_view.cluster is not None


def _clusters(project: Project, progress: Progress = unwatched) -> Floats | None:
    try:
        return clustering.row_clusters(project, progress) if _shows_clusters(project) else None
    except Refusal:
        return None


def _of_pattern(project: Project, pattern: RowPattern) -> Selection | None:
    """None if the data no longer have what it names."""
    dataset, sample = project.own_dataset, project.sample
    assert dataset is not None
    try:
        if pattern.items:
            shopping = shopping_of(project)
            names = shopping.baskets.names
            held = shopping.baskets.holding(find_name(names, name, "item") for name in pattern.items)
            return Selection(shopping.rows_in(held), f"{pattern.description} ({np.count_nonzero(held):,})")
        met = [each.rows_in(dataset, project.roles.ignore_case) for each in pattern.conditions]
        met += [matching_rows(pattern.typed, dataset)]
    except Refusal:
        return None
    if sample and pattern.of_class is not None:
        met.append(sample.positive if pattern.of_class else sample.negative)
    return Selection(np.flatnonzero(np.logical_and.reduce(met)), pattern.description)


def _near_query(project: Project) -> Selection | None:
    """From the nearest out, with every row that shares the last places."""
    try:
        plane = planes.plane_of(project)
    except Refusal:
        return None
    view, dataset = project.neighbours, project.dataset
    if dataset is None or plane.rows is None:
        return None
    model = planes.neighbours_in(plane, view.scaled)
    cases, apart = model.cases_around(query_of(view, plane), view.k)
    distances = np.full(dataset.rows, np.nan)
    distances[plane.rows[cases]] = apart
    rows = np.unique(plane.rows[cases])
    return Selection(
        rows[np.argsort(distances[rows], kind="stable")],
        "the query's neighbours",
        replace(dataset, columns=(NumberColumn(unused_name(DISTANCE, dataset), distances), *dataset.columns)),
    )


def _in_cell(project: Project, cell: ClassCell) -> Selection | None:
    contest, model = contest_of(project), current_classifier(project)
    if contest is None or model is None or {cell.actual, cell.predicted} - set(contest.classes):
        return None
    bayes = bayes_of(project, contest, model) if cell.by_bayes else None
    choices, (actual, predicted) = (
        (bayes.model if bayes else model).choices,
        map(contest.classes.index, (cell.actual, cell.predicted)),
    )
    how = f"{clipped(model.name)}{' with the Bayes rule' * bool(bayes)}"
    return Selection(
        np.flatnonzero(choices.rows_of(predicted) & (contest.truth == actual)),
        f"{clipped(cell.actual)} taken for {clipped(cell.predicted)}, by {how}",
    )


def _in_leaf(project: Project, path: str) -> Selection | None:
    try:
        tree = tree_of(project)
    except Refusal:
        return None
    if path not in tree.paths:
        return None
    return Selection(np.flatnonzero(tree.leaves == tree.paths.index(path)), f"the leaf {path}")


@kept_with_owner(size=1)
def _costliest(sample: Sample, wanted: Costliest, meaning: Meaning) -> Selection:
    model = next(each for each in sample.models if each.name == wanted.model)
    held = np.where(sample.positive | sample.negative, model.curve.sign * model.scores, np.nan)
    margins = np.where(sample.positive, 1, -1) * meaning.centred(held) + 0.0
    losses = np.where(np.isnan(margins), np.nan, wanted.loss.at(margins))
    rows = np.flatnonzero((losses > 0) if sample.counts is None else (losses > 0) & (sample.counts > 0))
    # The margin still tells rows apart where their losses are equal or have overflowed.
    badness: Floats = np.abs(1 - margins[rows]) if wanted.loss is Loss.SQUARED else -margins[rows]
    cut_short = ""
    if len(rows) > MOST_COSTLIEST:
        kept = np.flatnonzero(badness >= np.partition(badness, -MOST_COSTLIEST)[-MOST_COSTLIEST])
        rows, badness, cut_short = (
            rows[kept],
            badness[kept],
            f", cut short after {MOST_COSTLIEST} and their ties",
        )
    dataset = sample.dataset
    added = [
        NumberColumn(unused_name(name, dataset), frozen(own))
        for name, own in ((LOSS, losses), (MARGIN, margins))
    ]
    return Selection(
        rows[np.argsort(-badness, kind="stable")],
        f"the costliest for {clipped(model.name)} under the {wanted.loss.value} loss{cut_short}",
        replace(dataset, columns=(*added, *dataset.columns)),
    )
