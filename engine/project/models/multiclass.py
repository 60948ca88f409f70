"""A project's models of many classes: the imported ones, and those that it trained."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

import numpy as np

from engine.arrays import Floats, Ints, Mask, frozen
from engine.cache import kept_with_owner
from engine.data.dataset import Dataset
from engine.data.multiclass_set import Classifier, Contest, imported_contest
from engine.data.values.classes import classes_in, place_of
from engine.data.values.kinds import numbers_in
from engine.evaluation import class_scores
from engine.evaluation.class_scores import Areas, blocks, choose, highest
from engine.evaluation.confusion import Confusion
from engine.evaluation.score_scales import Sense
from engine.learning.classification import decoding as decode
from engine.learning.classification.code_checks import cascade_order
from engine.learning.classification.codes import MOST_CODED_CLASSES, Code, Scheme, preset
from engine.learning.classification.decoding import Decoding, Rule
from engine.project.project import Project
from engine.project.settings.multiclass import ClassCost, Learned


@dataclass(frozen=True, eq=False)
class Judged:
    """A model's figures, each worked out when it is first asked for."""

    model: Classifier
    truth: class_scores.Codes
    counts: Ints | None

    @cached_property
    def table(self) -> Confusion:
        return self.model.choices.table(self.truth, self.counts)

    @cached_property
    def ties(self) -> int:
        return self.model.choices.tied_cases(self.truth, self.counts)

    @cached_property
    def areas(self) -> Areas | None:
        return class_scores.areas(self.model.scores, self.truth, self.counts) if self.model.scores else None

    @property
    def auc(self) -> float | None:
        return self.areas.hand_till if self.areas else None

    @cached_property
    def errors(self) -> tuple[float | None, float | None]:
        """The squared error and the log loss. A least-squares fit may be negative, so it has no log."""
        if not (self.model.scores and self.model.has_posteriors):
            return None, None
        squared, log = class_scores.squared_error_and_log_loss(self.model.scores, self.truth, self.counts)
        return squared, log if self.model.sense is Sense.PROBABILITY else None


def contest_of(project: Project) -> Contest | None:
    if project.dataset is None or not project.roles.all_classes:
        return None
    more = tuple(dict.fromkeys(name for each in project.learned for name in each.classes))
    imported = imported_contest(project.dataset, project.roles, more)
    if not project.learned or project.outputs is None:
        return imported
    return _with_learned(imported, project.outputs, project.learned, project.class_view.decoding)


def contest_groundwork(project: Project) -> Hashable:
    """All that a contest and its figures depend on."""
    view = project.class_view
    if not project.roles.all_classes:
        return None
    return (
        project.dataset,
        project.roles,
        project.outputs,
        project.learned,
        view.decoding,
        view.costs,
        view.model,
    )


@kept_with_owner(size=1)
def judged(contest: Contest) -> dict[str, Judged]:
    return {model.name: Judged(model, contest.truth, contest.counts) for model in contest.models}


def classes_of(project: Project) -> tuple[str, ...]:
    """The data's, or else the typed table's."""
    contest = contest_of(project)
    return contest.classes if contest else project.class_view.table.classes


def costs_of(project: Project, classes: tuple[str, ...]) -> Floats:
    return _costs(classes, project.class_view.costs)


def bayes_of(project: Project, contest: Contest, model: Classifier) -> Judged | None:
    """The same model, choosing the class of least risk. None without posteriors."""
    return _bayes(contest, project.class_view.costs)[model.name] if model.has_posteriors else None


def least_cost(project: Project, contest: Contest, model: Classifier) -> float:
    """By the Bayes rule if it has one."""
    used = bayes_of(project, contest, model) or judged(contest)[model.name]
    return used.table.cost(costs_of(project, contest.classes)) or 0.0


def best_classifier(project: Project) -> Classifier | None:
    contest = contest_of(project)
    return min(contest.models, key=partial(least_cost, project, contest), default=None) if contest else None


def current_classifier(project: Project) -> Classifier | None:
    contest = contest_of(project)
    return (contest and contest.model(project.class_view.model)) or best_classifier(project)


def cascade_accuracy(project: Project, learned: Learned) -> float | None:
    """None unless the model's code has a cascade."""
    contest = contest_of(project)
    if contest and project.outputs and learned.code and cascade_order(learned.code):
        return _by_cascade(contest, project.outputs, learned)
    return None


@kept_with_owner(size=8)
def _by_cascade(contest: Contest, outputs: Dataset, learned: Learned) -> float | None:
    model = classifier_of(learned, outputs_of(outputs, learned), contest.classes, Decoding(Rule.CASCADE))
    return model.choices.table(contest.truth, contest.counts).accuracy


def code_of(project: Project) -> Code | None:
    """The editor's code. With data it is for the data's classes, unless there are too few or too many."""
    code, classes = project.class_view.code, coded_classes(project)
    if classes is None:
        return code or _preset(None, project.class_view.table.classes)
    if not 2 <= len(classes) <= MOST_CODED_CLASSES:
        return None
    if code and sorted(code.classes) == sorted(classes):
        return code
    if code and code.classes == tuple(str(place + 1) for place in range(len(classes))):
        return replace(code, classes=classes)
    return _preset(code.scheme if code and code.scheme not in (None, Scheme.EXHAUSTIVE) else None, classes)


def coded_classes(project: Project) -> tuple[str, ...] | None:
    """Those that models would learn. None with no data of many classes."""
    if project.dataset is None or not project.roles.all_classes:
        return None
    dataset = project.training.dataset if project.training else project.dataset
    return classes_in(dataset.column(project.roles.label or ""), project.roles.ignore_case).names


def outputs_of(outputs: Dataset, learned: Learned) -> list[Floats]:
    columns = {column.name: column for column in outputs.columns}
    return [numbers_in(columns[name], outputs) for name in learned.columns]


def classifier_of(
    learned: Learned, columns: list[Floats], classes: tuple[str, ...], decoding: Decoding
) -> Classifier:
    """With its classes in the places that they have among `classes`."""
    places, rows, code = (
        [place_of(name, classes) or 0 for name in learned.classes],
        len(columns[0]),
        learned.code,
    )
    sense = Sense.OTHER if code else learned.recipe.learner.meaning.sense
    own = _code_scores(code, columns) if code else columns
    scores = [np.broadcast_to(0.0, rows)] * len(classes)
    for place, column in zip(places, own, strict=True):
        scores[place] = column

    def leaders(block: Floats) -> Mask:
        leading = np.zeros((len(block), len(classes)), dtype=bool)
        leading[:, places] = decode.winners(code, decoding.for_code(code), block) if code else highest(block)
        return leading

    return Classifier(learned.name, choose(columns, len(classes), leaders), tuple(scores), sense)


@lru_cache(maxsize=2)
def _preset(scheme: Scheme | None, classes: tuple[str, ...]) -> Code:
    return preset(scheme or Scheme.ONE_VS_REST, classes)


def _code_scores(code: Code, columns: list[Floats]) -> list[Floats]:
    scores = np.empty((len(code.classes), len(columns[0])))
    for rows in blocks(len(columns[0]), len(columns)):
        scores[:, rows] = decode.class_scores(code, np.column_stack([column[rows] for column in columns])).T
    return list(frozen(scores))


@kept_with_owner(size=1)
def _with_learned(
    imported: Contest, outputs: Dataset, learned: tuple[Learned, ...], decoding: Decoding
) -> Contest:
    models = [classifier_of(each, outputs_of(outputs, each), imported.classes, decoding) for each in learned]
    notes = dict.fromkeys((*imported.notes, *(note for each in learned for note in each.notes)))
    return replace(imported, models=(*imported.models, *models), notes=tuple(notes))


@kept_with_owner(size=2)
def _bayes(contest: Contest, costs: tuple[ClassCost, ...]) -> dict[str, Judged]:
    matrix, plain = _costs(contest.classes, costs), judged(contest)
    if np.array_equal(matrix, 1 - np.eye(len(matrix))):
        return plain
    leaders = partial(class_scores.bayes_leaders, matrix)
    return {
        name: replace(
            each, model=replace(each.model, choices=choose(each.model.scores, len(matrix), leaders))
        )
        for name, each in plain.items()
        if each.model.scores and each.model.has_posteriors
    }


def _costs(classes: tuple[str, ...], costs: tuple[ClassCost, ...]) -> Floats:
    matrix, places = 1 - np.eye(len(classes)), {name: place for place, name in enumerate(classes)}
    for each in costs:
        if each.actual in places and each.predicted in places:
            matrix[places[each.actual], places[each.predicted]] = each.cost
    return matrix
