"""The Confusion matrix panel: a model of many classes from every side, or a typed table."""

from dataclasses import dataclass, replace

from engine.analyses.common.actions import GridAction, ModelAction
from engine.analyses.common.analysis import Analysis
from engine.analyses.multiclass import class_confidence, class_verdict, weak_spots
from engine.analyses.multiclass import edits as class_edits
from engine.analyses.multiclass.class_map import cell_under
from engine.analyses.multiclass.class_matrix import COUNTS, matrix_finding, shown_model
from engine.analyses.multiclass.selection import (
    ClassCell,
    ConfidentMistakes,
    ErrorSubgroup,
    prediction_names,
    predictions,
)
from engine.analyses.multiclass.weak_spots import SpotSearch, WeakSpots, find_weak_spots
from engine.analyses.subgroups.bars import row_under
from engine.findings import Finding
from engine.formatting import truncate
from engine.gestures import CellClick, CellEdit, Click, Gesture
from engine.progress import Progress, no_progress, part
from engine.project import edits
from engine.project.models.class_comparison import (
    ClassComparison,
    ComparisonInputs,
    compare_classifiers,
    comparison_inputs,
    is_quick_comparison,
)
from engine.project.models.class_confidence import confidence_of, top_k_of
from engine.project.project import Project
from engine.project.settings.multiclass import TEXTBOOK_TABLE, ClassSettings, MatrixTab
from engine.project.settings.rows import RowSelection
from engine.refusal import Refusal
from engine.typed import parse_count

_MAX_LISTED = 10


@dataclass(frozen=True)
class MatrixInputs:
    """The comparison, and the model to search for weak spots while those are on show."""

    comparison: ComparisonInputs | None
    searched: tuple[str | None, SpotSearch] | None = None


@dataclass(frozen=True, eq=False)
class MatrixResult:
    """Every model's figures. The comparison is None without data of many classes."""

    comparison: ClassComparison | None
    spots: WeakSpots | Refusal | None = None


def inputs(project: Project) -> MatrixInputs:
    """What the panel's figures take."""
    settings = project.settings(ClassSettings)
    is_searched = settings.matrix_tab is MatrixTab.WEAK_SPOTS and not settings.shows_typed
    compared = comparison_inputs(project)
    return MatrixInputs(
        compared, (settings.model, SpotSearch.of(project)) if compared and is_searched else None
    )


def compute(inputs: MatrixInputs, progress: Progress) -> MatrixResult:
    """Judges every model, and searches for one's weak spots if that is asked."""
    comparison = compare_classifiers(inputs.comparison, part(progress, 0, 0.5))
    if comparison is None or inputs.comparison is None:
        return MatrixResult(None)
    models = comparison.multiclass_set.models
    for done, each in enumerate(models):
        step = part(progress, 0.5 + 0.3 * done / len(models), 0.5 + 0.3 * (done + 1) / len(models))
        top_k_of(comparison.judged, each, progress=part(step, 0, 0.2))
        confidence_of(comparison.judged, each, progress=part(step, 0.2, 1))
    if inputs.searched is None or (model := comparison.current(inputs.searched[0])) is None:
        return MatrixResult(comparison)
    data = inputs.comparison.data
    spots = find_weak_spots(data, comparison.judged, model, inputs.searched[1], part(progress, 0.8, 1))
    return MatrixResult(comparison, spots)


def tabs_for(project: Project, result: MatrixResult) -> tuple[list[MatrixTab], MatrixTab]:
    """The views that have something to show, and the one that is shown."""
    comparison = result.comparison
    tabs = [MatrixTab.MATRIX, MatrixTab.CLASSES]
    if comparison and (shown := shown_model(project, comparison)):
        if len(comparison.plain) > 1:
            tabs.append(MatrixTab.MODELS)
        if confidence_of(comparison.judged, shown.model):
            tabs += [MatrixTab.CONFIDENCE, MatrixTab.MISTAKES]
        tabs.append(MatrixTab.WEAK_SPOTS)
    chosen = project.settings(ClassSettings).matrix_tab
    return tabs, chosen if chosen in tabs else MatrixTab.MATRIX


def present(project: Project, result: MatrixResult) -> Finding:
    """The tab on show, with the matrix's own tables and notes behind it."""
    found = matrix_finding(project, result.comparison)
    view = _view(project, result, tabs_for(project, result)[1], found)
    if view is None:
        return found
    notes = tuple(dict.fromkeys((*view.notes, *found.notes)))
    return replace(view, notes=notes, tables=(*view.tables, *found.tables))


def whole(project: Project, result: MatrixResult) -> Finding:
    """Every tab in one finding, for a page or a terminal. The other tabs' headlines are its sentences."""
    found = matrix_finding(project, result.comparison)
    views = {tab: _view(project, result, tab, found) for tab in tabs_for(project, result)[0]}
    models = views.pop(MatrixTab.MODELS, None) or Finding()
    mistakes = views.pop(MatrixTab.MISTAKES, None) or Finding()
    confidence = views.pop(MatrixTab.CONFIDENCE, None) or Finding()
    spots = views.get(MatrixTab.WEAK_SPOTS)
    spots = spots if spots and not spots.invitation else Finding()
    first_mistakes = (replace(each, row_count=min(each.row_count, _MAX_LISTED)) for each in mistakes.tables)
    return replace(
        found,
        sentences=(*found.sentences, *filter(None, (confidence.headline, spots.headline, models.subhead))),
        notes=(*found.notes, *(f"Weak spots: {note}" for note in spots.notes)),
        charts=(*found.charts, *confidence.charts, *(spots.charts if spots.tables else ())),
        tables=(*models.tables, *found.tables, *first_mistakes, *spots.tables),
    )


def other_views(project: Project, progress: Progress) -> Finding:
    """The plot of the models side by side, which repeats their table."""
    comparison = compare_classifiers(comparison_inputs(project), progress)
    has_rivals = comparison is not None and len(comparison.plain) > 1
    return Finding(charts=(class_verdict.models_chart(comparison),) if comparison and has_rivals else ())


def with_weak_spots(project: Project, progress: Progress = no_progress) -> MatrixResult:
    """The result with the search done, whatever tab is on show."""
    return ANALYSIS.result(ClassSettings.matrix_tab.set(project, MatrixTab.WEAK_SPOTS), progress)


def for_report(project: Project, progress: Progress) -> Finding:
    """The chart has the counts, so their table is left out."""
    found = whole(project, with_weak_spots(project, progress))
    return replace(found, tables=tuple(each for each in found.tables if each.key != COUNTS))


def _view(project: Project, result: MatrixResult, tab: MatrixTab, matrix: Finding) -> Finding | None:
    """None for the tabs that show the matrix's own finding."""
    comparison = result.comparison
    shown = shown_model(project, comparison)
    if comparison is None or shown is None or (dataset := project.dataset) is None:
        return None
    model = shown.model
    confidence = confidence_of(comparison.judged, model)
    if tab is MatrixTab.MODELS:
        return replace(
            matrix,
            subhead=class_verdict.how_tested(comparison),
            key_figures=(),
            charts=(class_verdict.models_chart(comparison),),
            tables=(class_verdict.models_table(comparison, model.name),),
        )
    if tab is MatrixTab.CONFIDENCE and confidence:
        found = class_confidence.present_confidence(comparison, model, confidence)
        return replace(
            found, subhead=class_confidence.why_infinite(comparison, model, dataset) or found.subhead
        )
    if tab is MatrixTab.MISTAKES and confidence:
        return class_confidence.present_mistakes(comparison, model, confidence, dataset, project.selection)
    if tab is MatrixTab.WEAK_SPOTS and result.spots is not None:
        return weak_spots.present(truncate(model.name), result.spots, project.selection)
    return None


def respond(project: Project, result: MatrixResult, gesture: Gesture) -> Project:
    """A click selects rows or a model, and typing changes the typed table."""
    comparison = result.comparison
    tab = tabs_for(project, result)[1]
    match gesture:
        case CellEdit(GridAction(row, column), text):
            return class_edits.set_count(project, row, column, parse_count(text))
        case CellClick(ModelAction(name)):
            return class_edits.choose_classifier(project, name)
        case CellClick(RowSelection() as rows):
            return edits.switch_selection(project, rows)
        case Click(at) if tab is MatrixTab.WEAK_SPOTS and isinstance(result.spots, WeakSpots):
            if bar := row_under(weak_spots.bar_rows(result.spots, None), at):
                return respond(project, result, CellClick(bar.action))
        case Click(at) if tab is MatrixTab.MATRIX and comparison and shown_model(project, comparison):
            classes = comparison.multiclass_set.classes
            if cell := cell_under(at, len(classes)):
                return edits.switch_selection(project, ClassCell(classes[cell[0]], classes[cell[1]]))
    return project


def table_options(
    project: Project, comparison: ClassComparison | None
) -> tuple[list[tuple[str, str | None]], str | None]:
    """What can be shown, and what is."""
    multiclass_set = comparison.multiclass_set if comparison else None
    shown = shown_model(project, comparison)
    names: list[tuple[str, str | None]] = [
        (each.name, each.name) for each in (multiclass_set.models if multiclass_set else ())
    ]
    is_waiting = (
        multiclass_set is not None
        and not multiclass_set.models
        and not project.settings(ClassSettings).shows_typed
    )
    return [*names, ("Typed table", None)], shown.model.name if shown else "" if is_waiting else None


def is_reported(project: Project) -> bool:
    """Whether there is a model of many classes, or a table was typed."""
    has_a_model = project.roles.all_classes and bool(project.roles.model_columns or project.data.trained)
    is_the_example = bool(project.example) and project.dataset is None and project.has_changed(ClassSettings)
    return has_a_model or project.settings(ClassSettings).table != TEXTBOOK_TABLE or is_the_example


ANALYSIS: Analysis[MatrixInputs, MatrixResult] = Analysis(
    key="class table",
    title="Confusion matrix",
    inputs=inputs,
    compute=compute,
    present=present,
    respond=respond,
    is_quick=lambda inputs: inputs.searched is None and is_quick_comparison(inputs.comparison),
    selections=(ClassCell, ConfidentMistakes, ErrorSubgroup),
    added_columns=predictions,
    added_names=prediction_names,
    in_report=is_reported,
    for_report=for_report,
    other_views=other_views,
    suits_the_data=lambda project: project.roles.all_classes,
)
