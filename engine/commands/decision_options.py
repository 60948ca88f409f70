"""The options that `evaluate`, `train` and `failures` share, as a project's roles and settings."""

from argparse import Namespace

from engine.commands.options import (
    apply_options,
    chosen,
    column_names,
    parsed,
    parsed_if_given,
    spelled,
)
from engine.commands.reading import with_row_roles_given
from engine.data.dataset import Dataset, TextColumn
from engine.data.labelled_rows import holds_predictions
from engine.data.roles import ModelColumn, Role, Roles
from engine.data.values import numbers
from engine.data.values.classes import classes_in
from engine.evaluation.criteria import Objective
from engine.evaluation.score_scales import ScoreType
from engine.formatting import quoted
from engine.project import edits, score_types
from engine.project.project import Project
from engine.project.settings.decision import CostSettings, CriterionSettings, ResamplingSettings
from engine.refusal import Refusal
from engine.typed import (
    parse_confidence,
    parse_finite,
    parse_share,
    parse_threshold,
)

_SCORE_TYPES = {score_type.value.replace(" ", "-"): score_type for score_type in ScoreType}
_OBJECTIVES = {"cost": Objective.COST, "youden": Objective.YOUDEN, "f1": Objective.F1}


def decision_given(given: Namespace) -> Project:
    """An empty project with the costs, the targets and the resampling that were given."""
    project = apply_options(
        Project(),
        given,
        cost_fn=CostSettings.miss,
        cost_fp=CostSettings.false_alarm,
        prevalence=CostSettings.prevalence,
        seed=ResamplingSettings.seed,
        resamples=ResamplingSettings.resamples,
        min_recall=CriterionSettings.min_recall,
        min_precision=CriterionSettings.min_precision,
        max_fpr=CriterionSettings.max_fpr,
        max_flagged=CriterionSettings.max_flagged,
    )
    project = CriterionSettings.costs_given.set(
        project, given.cost_fn is not None or given.cost_fp is not None
    )
    project = CriterionSettings.confidence.set(
        project, parsed("--confidence", given.confidence, parse_confidence)
    )
    if given.choose:
        project = CriterionSettings.objective.set(project, chosen(_OBJECTIVES, given.choose, "objective"))
    if len(given.partial_auc) not in (0, 2):
        raise Refusal("--partial-auc takes two specificities, such as 0.9 and 1.")
    for end, text in enumerate(given.partial_auc):
        project = edits.set_specificity(end, project, parsed("--partial-auc", text, parse_share))
    return project


def threshold_given(given: Namespace) -> float | None:
    """The value of `threshold`, if it was given."""
    return parsed_if_given(given, "threshold", parse_threshold)


def declared(project: Project, given: Namespace) -> Project:
    """With what --scores-are and --boundary say."""
    names = [model.name for model in project.roles.models]
    for name, text in (_pair("--scores-are", each, "MODEL=KIND") for each in given.scores_are):
        score_type = chosen(_SCORE_TYPES, text, "kind of score")
        project = score_types.declare_score_type(spelled(names, name, "model"), project, score_type)
    for name, text in (_pair("--boundary", each, "MODEL=SCORE") for each in given.boundaries):
        boundary = parsed("--boundary", text, parse_finite)
        project = score_types.declare_boundary(spelled(names, name, "model"), project, boundary)
    return project


def roles_given(given: Namespace, dataset: Dataset) -> Roles:
    """The columns' roles that the options name."""
    label = dataset.column(given.label)
    roles = dict.fromkeys(column_names(dataset, given.scores), Role.HIGHER)
    for name in roles:
        # Numbers are always scores here, so that none is flipped unasked. Words can only be classes.
        column = dataset.column(name)
        if (
            isinstance(column, TextColumn)
            and not any(map(numbers.is_number, numbers.first_values(column.text).to_pylist()))
            and holds_predictions(column, classes_in(label, given.ignore_case))
        ):
            roles[name] = Role.PREDICTION
    for option, names, role in (
        ("--lower-is-positive", given.lower_is_positive, Role.LOWER),
        ("--predicted", given.predicted, Role.PREDICTION),
    ):
        for name in column_names(dataset, names):
            if name not in roles:
                raise Refusal(
                    f"{option} names {quoted(name)}, which is not a model. Add it with --score too."
                )
            roles[name] = role

    models = tuple(ModelColumn(name, role) for name, role in roles.items())
    own = Roles(
        label.name, given.positive, models, rest_negative=given.rest_negative, ignore_case=given.ignore_case
    )
    return with_row_roles_given(given, dataset, own, getattr(given, "features", ()))


def _pair(option: str, text: str, form: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals:
        raise Refusal(f"{option} takes {form}, and not {quoted(text)}.")
    return name, value
