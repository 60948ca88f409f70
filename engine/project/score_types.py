"""What each model's scores are taken for: as declared, as its learner gives them, or as they look."""

from dataclasses import replace

from engine.analyses.scoring.settings import Declared
from engine.data.evaluation_set import Scored
from engine.data.roles import Role
from engine.evaluation.score_scales import (
    Meaning,
    Sense,
    could_be_probabilities,
    looks_like_probabilities,
    score_range,
)
from engine.formatting import amount, clipped
from engine.project.project import Project
from engine.refusal import Refusal


def meaning_of(project: Project, model: Scored) -> Meaning:
    curve = model.curve
    declared = next((each for each in project.declared if each.model == model.name), None)
    # A reloaded file may no longer fit what was declared.
    if declared and (declared.sense is not Sense.PROBABILITY or could_be_probabilities(curve)):
        return Meaning(
            declared.sense, declared.boundary if declared.sense is Sense.OTHER else None, curve.sign
        )
    if made := project.made_as(model.name):
        return made.recipe.learner.meaning
    is_probability = model.role is Role.HIGHER and looks_like_probabilities(curve)
    return Meaning(Sense.PROBABILITY if is_probability else Sense.OTHER, sign=curve.sign)


def declare_sense(name: str, project: Project, sense: Sense) -> Project:
    model = _model(project, name)
    if sense is Sense.PROBABILITY and not could_be_probabilities(model.curve):
        low, high = map(amount, score_range(model.curve))
        raise Refusal(
            f"The scores of {clipped(name)} run from {low} to {high}, so they are not probabilities. "
            "Recalibrate them to get some."
        )
    kept = next((each.boundary for each in project.declared if each.model == name), None)
    return declare(project, Declared(name, sense, kept))


def declare_boundary(name: str, project: Project, boundary: float | None) -> Project:
    return declare(project, Declared(_model(project, name).name, Sense.OTHER, boundary))


def declare(project: Project, declared: Declared) -> Project:
    others = [each for each in project.declared if each.model != declared.model]
    return replace(project, declared=tuple(sorted([*others, declared], key=lambda each: each.model)))


def _model(project: Project, name: str) -> Scored:
    if model := project.model(name):
        return model
    raise Refusal(f"There is no model {clipped(name)}.")
