"""The Ranking panel: which pairs a model, or a typed ranking, puts in the wrong order."""

from collections.abc import Hashable
from functools import lru_cache

from engine.analyses.common import wording
from engine.analyses.common.analysis import Analysis, when_large
from engine.analyses.scoring.pair_regions import Ranked, error_sentence, pairs_table, regions_chart
from engine.analyses.scoring.score_types import MODEL, model_cell
from engine.analyses.training import edits as learn_edits
from engine.evaluation.ranking import curve_of_groups, pairs_of
from engine.findings import Cell, Finding
from engine.formatting import clipped, percent
from engine.gestures import CellClick, Gesture
from engine.project import edits
from engine.project.project import Project
from engine.typed_lists import parse_ranking, ranking_text

SAMPLE_RANKING = "+ + - + + - - -"
_TITLE = "Pairs in the coverage plot"

_curve_of = lru_cache(maxsize=4)(curve_of_groups)


def analyse(project: Project) -> Finding:
    model, models = project.current_model, project.decision.models if project.decision else ()
    rows = [(model_cell(project, each), pairs_of(each.curve)) for each in models]
    if project.typed_ranking or model is None:
        groups = project.typed_ranking or parse_ranking(SAMPLE_RANKING)
        name = clipped(ranking_text(groups))
        ranked = Ranked(
            "ranking", f"{_TITLE}: {name}", _curve_of(groups), len(models), ("positive", "negative")
        )
        rows.insert(0, (Cell(name, swatch=ranked.colour, strong=True), pairs_of(ranked.curve)))
    else:
        name = clipped(model.name)
        ranked = Ranked(
            "ranking", f"{_TITLE}: {name}", model.curve, model.colour, wording.class_names(project.sample)
        )
    pairs = pairs_of(ranked.curve)
    if not pairs.total:
        return Finding(
            "The ranking error is undefined: a pair takes a case of each class.", tables=(pairs_table(rows),)
        )
    return Finding(
        error_sentence(pairs, "" if project.typed_ranking else name if model else f"The example {name}"),
        (f"The ranking accuracy is {percent(pairs.accuracy)}, which is the AUC.",),
        charts=(regions_chart(ranked),),
        tables=(pairs_table(rows),),
    )


def respond(project: Project, gesture: Gesture) -> Project:
    if isinstance(gesture, CellClick):
        return edits.choose_model(learn_edits.type_ranking(project, None), gesture.action.removeprefix(MODEL))
    return project


def groundwork(project: Project) -> Hashable:
    return when_large(project, project.sample)


ANALYSIS = Analysis(
    "ranking",
    "Ranking",
    analyse,
    respond,
    groundwork=groundwork,
    in_report=lambda project: bool(project.typed_ranking or project.made or project.example),
    suits_the_data=lambda project: project.sample is not None,
    uses_evidence=False,
)
