"""`isoline train` where the label keeps all its classes."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from engine.analyses.multiclass import edits as class_edits
from engine.commands.keywords import option_for
from engine.commands.options import chosen
from engine.commands.reading import grid_in
from engine.data.dataset import Dataset
from engine.data.roles import Role, Roles
from engine.data.values.classes import classes_in
from engine.evaluation.losses import Loss
from engine.formatting import join_words, quoted
from engine.learning.classification.code_checks import cascade_order
from engine.learning.classification.codes import Scheme, preset
from engine.learning.classification.decoding import Decoding, DecodingRule
from engine.learning.classification.learners import OFFERED, Learner
from engine.project.models import class_training, training
from engine.project.models.multiclass import code_of
from engine.project.models.training_set import training_set_of
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings
from engine.project.settings.training import TrainingSettings
from engine.refusal import Refusal, Remedy

_DECODINGS = {
    "voting": Decoding(DecodingRule.VOTING),
    "cascade": Decoding(DecodingRule.CASCADE),
    **{loss.key.replace("_", "-"): Decoding(DecodingRule.LOSS, loss) for loss in Loss},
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
    "boundaries",
    "scores_are",
    "partial_auc",
    "volume",
    "currency",
    "cost_review",
    "current",
    "by",
    "period",
)


def roles_for(given: Namespace, dataset: Dataset, roles: Roles) -> Roles:
    """All classes are kept under a code, or if there are over two and none is made positive."""
    if given.codes and (given.positive is not None or given.rest_negative):
        raise Refusal("--code keeps every class, so it goes with neither --positive nor --rest-negative.")
    has_many = classes_in(dataset.column(roles.label or ""), given.ignore_case).are_many
    has_scores = any(model.role is not Role.PREDICTION for model in roles.models)
    if not given.codes and (given.positive is not None or given.rest_negative or has_scores or not has_many):
        if given.costs or given.decode:
            raise Refusal("--costs and --decode are for many classes. For two, give --cost-fn and --cost-fp.")
        return roles
    odd = [option_for(name) for name in _FOR_TWO_CLASSES if getattr(given, name)]
    if has_scores:
        odd.append("--score")
    if odd:
        label = quoted(roles.label or "")
        raise Refusal(
            f"All classes of {label} are kept here, and {join_words(odd)} needs two.",
            Remedy.POSITIVE,
            Remedy.REST_NEGATIVE,
        )
    return replace(roles, all_classes=True)


def trained(project: Project, learners: Sequence[Learner], given: Namespace) -> Project:
    """The project with each learner trained, directly or through the codes that were given."""
    if given.decode:
        way = chosen(_DECODINGS, given.decode, "way of decoding")
        project = ClassSettings.decoding.set(project, way)
    if not given.codes or set(learners) - set(OFFERED):
        project = training.train(project, learners)
    for text in given.codes:
        project = _with_code(project, text)
        if (
            given.decode
            and project.settings(ClassSettings).decoding.rule is DecodingRule.CASCADE
            and not ((code := code_of(project)) and cascade_order(code))
        ):
            raise Refusal(f"Only a code of fixed order has a cascade, and {quoted(text)} is not one.")
        for learner in learners:
            project = class_training.train_code(ClassSettings.code_learner.set(project, learner))
    return class_edits.load_costs(project, grid_in(given.costs)) if given.costs else project


def _with_code(project: Project, text: str) -> Project:
    schemes = {scheme.value: scheme for scheme in Scheme}
    if (scheme := schemes.get(text.lower())) is None:
        if not Path(text).exists():
            raise Refusal(
                f"{quoted(text)} is neither a file nor a scheme. Choose from {join_words(list(schemes))}."
            )
        return class_edits.load_code(project, grid_in(Path(text)))
    # The largest class first, so that no result depends on how the classes are spelled.
    target = training_set_of(project.data).target
    classes = tuple(sorted(target.names, key=lambda name: -target.sizes[target.names.index(name)]))
    return ClassSettings.code.set(project, preset(scheme, classes, project.settings(TrainingSettings).seed))
