"""The options that `evaluate`, `train` and `failures` share, as a project's roles and settings."""

from argparse import Namespace

from engine.commands.options import (
    apply_options,
    chosen,
    pair,
    parsed,
    parsed_if_given,
    spelled,
)
from engine.evaluation.criteria import Objective
from engine.evaluation.score_scales import ScoreType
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


def criterion_given(given: Namespace) -> Project:
    """An empty project with the targets and the resampling that were given. `in_use` adds the costs."""
    project = apply_options(
        Project(),
        given,
        prevalence=CostSettings.prevalence,
        seed=ResamplingSettings.seed,
        resamples=ResamplingSettings.resamples,
        min_recall=CriterionSettings.min_recall,
        min_precision=CriterionSettings.min_precision,
        max_fpr=CriterionSettings.max_fpr,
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
    for name, text in (pair("--scores-are", each, "MODEL=KIND") for each in given.scores_are):
        score_type = chosen(_SCORE_TYPES, text, "kind of score")
        project = score_types.declare_score_type(spelled(names, name, "model"), project, score_type)
    for name, text in (pair("--boundary", each, "MODEL=SCORE") for each in given.boundaries):
        boundary = parsed("--boundary", text, parse_finite)
        project = score_types.declare_boundary(spelled(names, name, "model"), project, boundary)
    return project
