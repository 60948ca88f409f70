"""`isoline train` where the label keeps all its classes."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engine.analyses.multiclass import edits as class_edits
from engine.cli.reading import grid_in
from engine.cli.values import chosen, option_for
from engine.data.dataset import Dataset
from engine.data.roles import Role, Roles
from engine.data.values.classes import classes_in
from engine.evaluation.losses import Loss
from engine.formatting import listed, quoted
from engine.learning.classification.code_checks import cascade_order
from engine.learning.classification.codes import Scheme, preset
from engine.learning.classification.decoding import Decoding, Rule
from engine.learning.classification.learners import OFFERED, Learner
from engine.project.models import class_training, training
from engine.project.models.multiclass import code_of
from engine.project.models.training_set import study_of
from engine.project.project import Project
from engine.refusal import Refusal, Remedy

_DECODINGS = {
    "voting": Decoding(Rule.VOTING),
    "cascade": Decoding(Rule.CASCADE),
    **{loss.key.replace("_", "-"): Decoding(Rule.LOSS, loss) for loss in Loss},
}
_FOR_TWO_CLASSES = (
    "cost_fn",
    "cost_fp",
    "prevalence",
    "threshold",
    "min_recall",
    "min_precision",
    "max_fpr",
    "max_flagged",
    "choose",
    "recalibrate",
    "boundary",
    "scores_are",
    "partial_auc",
)


def roles_for(given: Namespace, dataset: Dataset, roles: Roles) -> Roles:
    """All classes are kept under a code, or if there are over two and none is made positive."""
    if given.code and (given.positive is not None or given.rest_negative):
        raise Refusal("--code keeps every class, so it goes with neither --positive nor --rest-negative.")
    has_many = classes_in(dataset.column(given.label), given.ignore_case).are_many
    has_scores = any(model.role is not Role.PREDICTION for model in roles.models)
    if not given.code and (given.positive is not None or given.rest_negative or has_scores or not has_many):
        if given.costs or given.decode:
            raise Refusal("--costs and --decode are for many classes. For two, give --cost-fn and --cost-fp.")
        return roles
    odd = [option_for(name) for name in _FOR_TWO_CLASSES if getattr(given, name)] + ["--score"] * has_scores
    if odd:
        label = quoted(roles.label or "")
        raise Refusal(
            f"All classes of {label} are kept here, and {listed(odd)} needs two.",
            Remedy.POSITIVE,
            Remedy.REST_NEGATIVE,
        )
    return replace(roles, all_classes=True)


def trained(project: Project, learners: Sequence[Learner], given: Namespace) -> Project:
    if given.decode:
        way = chosen(_DECODINGS, given.decode, "way of decoding")
        project = class_edits.set_view("decoding", project, way)
    if not given.code or set(learners) - set(OFFERED):
        project = training.train(project, learners)
    for text in given.code:
        project = _with_code(project, text)
        if project.class_view.decoding.rule is Rule.CASCADE and not (
            (code := code_of(project)) and cascade_order(code)
        ):
            raise Refusal(f"Only a code of fixed order has a cascade, and {quoted(text)} is not one.")
        for learner in learners:
            project = class_training.train_code(class_edits.set_view("code_learner", project, learner))
    return class_edits.load_costs(project, grid_in(given.costs)) if given.costs else project


def _with_code(project: Project, text: str) -> Project:
    schemes = {scheme.value: scheme for scheme in Scheme}
    if (scheme := schemes.get(text.lower())) is None:
        if not Path(text).exists():
            raise Refusal(
                f"{quoted(text)} is neither a file nor a scheme. Choose from {listed(list(schemes))}."
            )
        return class_edits.load_code(project, grid_in(Path(text)))
    # The largest class first, so that no result depends on how the classes are spelled.
    target = study_of(project).target
    classes = tuple(sorted(target.names, key=lambda name: -target.sizes[target.names.index(name)]))
    return class_edits.set_view("code", project, preset(scheme, classes, project.plan.validation.seed))
