"""Lessons on scores, rankings and probabilities."""

from dataclasses import replace

from engine.analyses.scoring.settings import CalibrationSettings, Diagram, LossSettings
from engine.analyses.tree.settings import Reading, TreeSettings
from engine.analyses.tree.spam_tree import SPAM_MODEL, spam_tree_in, with_spam_counts
from engine.catalog.lessons import many_classes
from engine.catalog.lessons.examples import FLACH, read_example, scored_example
from engine.data.roles import ModelColumn, Roles
from engine.evaluation.score_scales import ScoreType
from engine.learning.classification.learners import LOSS_OF, Learner
from engine.project.data import Data
from engine.project.models.training import train
from engine.project.project import Project
from engine.project.score_types import declare
from engine.project.settings.curves import Space
from engine.project.settings.decision import DeclaredScoreType
from engine.project.settings.training import TrainingSettings

_OUTLIERS = "Made-up points: two clouds, and a few positives far out on the negatives' side."


def spam_tree() -> Project:
    roles = Roles("class", "spam", (ModelColumn("tree"),), count="e-mails")
    project = scored_example("spam-tree.csv", FLACH, roles, Space.COVERAGE)
    return declare(project, DeclaredScoreType(SPAM_MODEL, ScoreType.OTHER, 0))


def scoring_tree() -> Project:
    return TreeSettings.reading.set(spam_tree(), Reading.SCORES)


def probability_tree() -> Project:
    project = replace(spam_tree(), example="smoothing").with_settings(
        TreeSettings(reading=Reading.PROBABILITIES), CalibrationSettings(Diagram.CALCULATOR)
    )
    return with_spam_counts(project, spam_tree_in(project.data).counts, as_probabilities=True)


def outliers() -> Project:
    dataset = read_example("outliers.csv", _OUTLIERS)
    roles = Roles("class", "positive")
    return train(Project(Data(dataset, roles=roles)).with_settings(LossSettings(shows_fits=True)), LOSS_OF)


def importance() -> Project:
    wines = many_classes.wines()
    unscored = Project(Data(wines.dataset, roles=replace(wines.roles, class_scores=())))
    imported = frozenset(each.column for each in wines.roles.class_scores)
    settings = TrainingSettings(learners=frozenset({Learner.KNN}), dropped=imported)
    return train(unscored.with_settings(settings), [Learner.KNN])
