"""The Ranking panel: which pairs a model, or a typed ranking, puts in the wrong order."""

from functools import lru_cache

from engine.analyses.common import wording
from engine.analyses.common.actions import ModelAction
from engine.analyses.common.analysis import Analysis
from engine.analyses.common.parts import on_test_rows
from engine.analyses.scoring.margins import have_few_scores
from engine.analyses.scoring.pair_regions import (
    Ranked,
    error_sentence,
    pair_figures,
    pairs_table,
    regions_chart,
)
from engine.analyses.scoring.score_types import model_cell
from engine.analyses.scoring.settings import RankingSettings
from engine.evaluation.curve import Curve
from engine.evaluation.ranking import Pairs, curve_of_groups, pairs_of
from engine.findings import Cell, Finding
from engine.formatting import truncate
from engine.gestures import CellClick, Gesture
from engine.progress import Progress
from engine.project import edits
from engine.project.project import Project
from engine.typed_lists import parse_ranking, ranking_text

LESSON = "ranking-error"
SAMPLE_RANKING = "+ + - + + - - -"
_TITLE = "Pairs in the coverage plot"

_curve_of = lru_cache(maxsize=4)(curve_of_groups)


def inputs(project: Project) -> tuple[Curve, ...]:
    """The models' curves."""
    return tuple(model.curve for model in (project.evaluation_set.models if project.evaluation_set else ()))


def compute(curves: tuple[Curve, ...], progress: Progress) -> dict[Curve, Pairs]:
    """Counts each curve's right, tied and wrong pairs."""
    pairs = {}
    for done, curve in enumerate(curves):
        progress(done / len(curves))
        pairs[curve] = pairs_of(curve)
    return pairs


def present(project: Project, result: dict[Curve, Pairs]) -> Finding:
    """The pairs of the typed ranking, or else of the current model."""
    model = project.current_model
    models = project.decision.models if project.decision else ()
    typed = project.settings(RankingSettings).typed
    rows = [(model_cell(project, each), result[each.curve]) for each in models]
    if typed or model is None:
        groups = typed or parse_ranking(SAMPLE_RANKING)
        name = truncate(ranking_text(groups))
        curve = _curve_of(groups)
        ranked = Ranked(
            "ranking", f"{_TITLE}: {name}", curve, pairs_of(curve), len(models), ("positive", "negative")
        )
        rows.insert(0, (Cell(name, swatch=ranked.colour, strong=True), ranked.pairs))
    else:
        name = truncate(model.name)
        classes = wording.class_names(project.evaluation_set)
        ranked = Ranked(
            "ranking", f"{_TITLE}: {name}", model.curve, result[model.curve], model.colour, classes
        )
    if not ranked.pairs.total:
        return Finding(
            "The ranking error is undefined: a pair takes a case of each class.", tables=(pairs_table(rows),)
        )
    return Finding(
        error_sentence(
            ranked.pairs, "The typed ranking" if typed else name if model else f"The example {name}"
        ),
        notes=() if typed else tuple(wording.bins_note(project)),
        key_figures=pair_figures(ranked.pairs),
        charts=(regions_chart(ranked),),
        tables=(pairs_table(rows),),
    )


def respond(project: Project, result: dict[Curve, Pairs], gesture: Gesture) -> Project:
    """A click on a model shows it in place of the typed ranking."""
    match gesture:
        case CellClick(ModelAction(name)):
            return show_model(project, name)
    return project


def show_model(project: Project, name: str) -> Project:
    """Shows a model in place of the typed ranking."""
    return edits.choose_model(project.with_settings(RankingSettings()), name)


ANALYSIS = on_test_rows(
    Analysis(
        key="ranking",
        title="Ranking",
        takes_counts=True,
        inputs=inputs,
        compute=compute,
        present=present,
        respond=respond,
        is_quick=have_few_scores,
        settings=(RankingSettings,),
        in_report=lambda project: project.has_changed(RankingSettings) or project.example == LESSON,
        suits_the_data=lambda project: project.evaluation_set is not None,
    )
)
