"""A model's ranking, losses and calibration as the values of its JSON."""

from dataclasses import asdict

from engine.analyses.scoring.calibration import bayes_cut
from engine.analyses.scoring.score_types import meaning_for
from engine.cli.output import Json
from engine.evaluation.calibration import scorecard
from engine.evaluation.losses import mean_losses
from engine.evaluation.ranking import pairs_of
from engine.project.decision import Contender, Decision
from engine.project.project import Project


def scores_json(project: Project, made: Decision, model: Contender) -> Json:
    meaning, pairs = meaning_for(project, model), pairs_of(model.curve)
    losses = mean_losses(model.curve, meaning).means if meaning.has_margins else None
    card = scorecard(model.curve, meaning) if meaning.is_probability else None
    return {
        "scores_are": meaning.sense.value,
        "boundary": meaning.boundary,
        "ranking": {
            "error": pairs.error,
            "accuracy": pairs.accuracy,
            "pairs": pairs.total,
            "wrong_pairs": pairs.wrong,
            "tied_pairs": pairs.tied,
        },
        "losses": losses and {loss.key: mean for loss, mean in losses.items()},
        "calibration": card and {**asdict(card), "bayes_threshold": bayes_cut(made, meaning)},
    }
