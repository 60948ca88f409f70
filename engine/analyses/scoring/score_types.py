"""What a model's scores are taken for, in words. The Losses and Calibration panels both rest on it."""

from engine.evaluation.score_scales import Meaning, Sense
from engine.findings import Cell
from engine.formatting import shortest
from engine.project.decision import Contender
from engine.project.project import Project
from engine.project.score_types import meaning_of

MODEL = "model:"
SENSE_NAMES = {
    Sense.PROBABILITY: "Probabilities",
    Sense.FIT: "Least squares on 0/1",
    Sense.OTHER: "Other scores",
}


def meaning_for(project: Project, model: Contender) -> Meaning:
    return meaning_of(project, model.scored) if model.scored else Meaning(Sense.OTHER)


def every_meaning(project: Project) -> dict[Contender, Meaning]:
    return {
        model: meaning_for(project, model) for model in (project.decision.models if project.decision else ())
    }


def current_sense(project: Project) -> tuple[Sense, bool, str] | None:
    """The current model's sense, whether it takes a boundary, and that boundary as typed."""
    if (model := project.current_model) is None:
        return None
    meaning = meaning_for(project, model)
    return (
        meaning.sense,
        meaning.sense is Sense.OTHER,
        "" if meaning.boundary is None else shortest(meaning.boundary),
    )


def as_margin(meaning: Meaning) -> str:
    """How a score becomes one that is 0 at the boundary."""
    if meaning.sense is Sense.PROBABILITY:
        return "log-odds"
    if meaning.sense is Sense.FIT:
        return "2·score − 1" if meaning.sign > 0 else "1 − 2·score"
    if meaning.boundary is None:
        return "no boundary"
    if meaning.sign < 0:
        return f"{shortest(meaning.boundary)} − score"
    return (
        f"score {'−' if meaning.boundary > 0 else '+'} {shortest(abs(meaning.boundary))}"
        if meaning.boundary
        else "score"
    )


def model_cell(project: Project, model: Contender, hint: str = "") -> Cell:
    return Cell(
        model.name,
        hint=f"{hint} Click to look at this model.".strip(),
        swatch=model.colour,
        strong=model == project.current_model,
        action=f"{MODEL}{model.name}",
    )
