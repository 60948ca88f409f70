"""`isoline classes`: the table, the measures and the Bayes rule of many classes."""

from argparse import Namespace
from dataclasses import replace

from engine.analyses.multiclass import class_decision, class_matrix, class_table
from engine.analyses.multiclass import edits as class_edits
from engine.analyses.multiclass.weak_spots import WeakSpots
from engine.commands.columns import complete_roles, label_given, say_models, suggested_models
from engine.commands.options import check_at_most_one
from engine.commands.reading import grid_in, read_given
from engine.commands.result import Json
from engine.commands.results.classes import ClassEvaluation
from engine.commands.subgroups import subgroups_json
from engine.data.dataset import Dataset
from engine.data.feature_columns import has
from engine.data.multiclass_set import Classifier, why_not_probabilities
from engine.data.roles import ClassScore, ModelColumn, Role, Roles
from engine.data.shapes.columns import columns_for
from engine.data.suggestions.models import models_in_vectors
from engine.data.values.kinds import numbers_in
from engine.evaluation.confusion import Confusion
from engine.formatting import quoted
from engine.project.data import Data
from engine.project.models.class_comparison import ClassComparison
from engine.project.models.class_confidence import Confidence, confidence_of, top_k_of
from engine.project.models.multiclass import multiclass_set_of
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings
from engine.refusal import Refusal

_MAX_MISTAKES = 20


def run(given: Namespace) -> ClassEvaluation:
    """Judges imported models."""
    check_at_most_one(given, "predicted", "probabilities", "class_scores")
    dataset, roles = label_given(given, read_given(given, pivots=True))
    roles = _with_models(given, dataset, replace(roles, all_classes=True))
    project = Project(Data(dataset, roles=complete_roles(given, dataset, roles)))
    multiclass_set = multiclass_set_of(project)
    for own in roles.score_sets.values() if given.probabilities else ():
        columns = [numbers_in(dataset.column(each.column), dataset) for each in own]
        if multiclass_set and (why := why_not_probabilities(columns, multiclass_set.truth >= 0, dataset)):
            raise Refusal(
                f"Those columns are not probabilities: {why}. Mend them, or give them as --class-score."
            )
    if given.costs:
        project = class_edits.load_costs(project, grid_in(given.costs))
    return result_for(project, searches=True)


def result_for(project: Project, *, searches: bool = False) -> ClassEvaluation:
    """Judges a project's models of many classes, or else its typed table. `searches` finds weak spots."""
    result = class_table.with_weak_spots(project) if searches else class_table.ANALYSIS.result(project)
    comparison = result.comparison
    settings = project.settings(ClassSettings)
    table = class_table.whole(project, result)
    verdict = class_decision.summary(project, comparison)
    verdict = replace(verdict, tables=tuple(each for each in verdict.tables if not table.table(each.key)))
    current = comparison.current(settings.model) if comparison else None
    figures: Json
    if comparison and current and project.dataset:
        multiclass_set = comparison.multiclass_set
        models = {model.name: _model(comparison, model, project.dataset) for model in multiclass_set.models}
        figures = {
            "rows": multiclass_set.rows,
            "left_out": project.dataset.left_out(multiclass_set.rows),
            "classes": multiclass_set.classes,
            "models": list(models.values()),
            **models[current.name],
            **_standing(comparison),
        }
        if isinstance(spots := result.spots, WeakSpots):
            figures["weak_spots"] = subgroups_json(spots.task, spots.outcome)
            figures["weak_spot_columns"] = spots.columns
    else:
        typed = settings.table
        figures = {"rows": 0, "left_out": 0, "classes": typed.classes}
        figures |= _measures(typed.classes, class_matrix.typed_confusion(typed))
    return ClassEvaluation(
        project=project,
        findings=lambda: [table, verdict],
        verdict=" ".join([verdict.headline, *verdict.words]),
        notes=table.notes,
        **figures,
    )


def _with_models(given: Namespace, dataset: Dataset, roles: Roles) -> Roles:
    if given.predicted:
        columns = dict.fromkeys(each.name for name in given.predicted for each in columns_for(dataset, name))
        return replace(roles, models=tuple(ModelColumn(name, Role.PREDICTION) for name in columns))
    texts = given.probabilities or given.class_scores
    if texts and not any("=" in text for text in texts):
        parts = [each for text in texts for each in columns_for(dataset, text)]
        if len(parts) > 1 and (found := models_in_vectors(dataset, roles, parts)):
            return found
    if texts:
        model = "probabilities" if given.probabilities else "scores"
        return replace(roles, class_scores=tuple(_class_score(text, model, dataset) for text in texts))
    found = suggested_models(given, dataset, roles)
    if not found.model_columns:
        raise Refusal(
            f"No column plainly holds predictions of {quoted(roles.label or '')}. "
            "Give the model by --predicted, --probability or --class-score."
        )
    say_models(given, found)
    return found


def _class_score(text: str, model: str, dataset: Dataset) -> ClassScore:
    """A class such as `<=50K` has an equals sign of its own, and so may a column."""
    splits = [(text[:place], text[place + 1 :]) for place, mark in enumerate(text) if mark == "=" and place]
    if not splits:
        raise Refusal(f"A class's column is given as CLASS=COL, and not as {quoted(text)}.")
    name, column = next((each for each in splits if has(dataset, each[1])), splits[-1])
    return ClassScore(dataset.column(column).name, name, model)


def _standing(comparison: ClassComparison) -> Json:
    standing = comparison.standing
    names = standing.names
    return {
        "told_apart": standing.losses.told_apart,
        "beats_no_model": standing.beats_constant,
        "chosen_on_rows": len(comparison.choosing.rows) if comparison.choosing else None,
        "comparisons": [
            {
                "a": names[pair.first],
                "b": names[pair.second],
                "difference": pair.difference,
                "difference_ci": pair.interval,
                "p": pair.p,
                "p_holm": pair.p_holm,
            }
            for pair in standing.losses.pairs
        ],
    }


def _confidence(confidence: Confidence, dataset: Dataset) -> Json:
    selective = confidence.selective
    return {
        "mean": confidence.mean,
        "calibration_error": confidence.calibration_error,
        "bins": [
            {"cases": each.cases, "confidence": each.confidence, "accuracy": each.accuracy.value}
            for each in confidence.bins
        ],
        "answered": [
            {
                "share": float(selective.shares[place]),
                "accuracy": float(selective.accuracies[place]),
                "least_confidence": float(selective.least_confidences[place]),
            }
            for place in (selective.place_of(tenths / 10) for tenths in range(1, 11))
        ],
        "mistake_lines": dataset.places[confidence.mistakes[:_MAX_MISTAKES]].tolist(),
        "zero_probability_rows": confidence.ruled_out,
    }


def _model(comparison: ClassComparison, model: Classifier, dataset: Dataset) -> Json:
    multiclass_set = comparison.multiclass_set
    own = comparison.plain[model.name]
    costs = comparison.costs
    bayes = comparison.bayes.get(model.name)
    measures = _measures(multiclass_set.classes, own.table)
    squared_error, log_loss = own.errors
    confidence = confidence_of(comparison.judged, model)
    for place, each in enumerate(measures["per_class"].values()):
        each["auc"] = own.areas and own.areas.against_the_rest[place]
    return {
        "name": model.name,
        **measures,
        "accuracy_ci": comparison.accuracy(model.name).interval,
        "top_k": {str(k): rate for k, rate in enumerate(top_k_of(comparison.judged, model), start=1)} or None,
        "confidence": confidence and _confidence(confidence, dataset),
        "tied": own.ties,
        "auc": own.auc,
        "squared_error": squared_error,
        "log_loss": log_loss,
        "cost": own.table.cost(costs),
        "bayes": bayes
        and {
            "table": _counts(multiclass_set.classes, bayes.table),
            "cost": bayes.table.cost(costs),
            "tied": bayes.ties,
        },
    }


def _measures(classes: tuple[str, ...], table: Confusion) -> Json:
    measures = {"precision": table.precisions, "recall": table.recalls, "f1": table.f1s}
    return {
        "table": _counts(classes, table),
        "accuracy": table.accuracy,
        "kappa": table.kappa,
        "mcc": table.mcc,
        "per_class": {
            name: {
                "cases": round(table.actual[place]),
                **{key: values[place] for key, values in measures.items()},
            }
            for place, name in enumerate(classes)
        },
        **{
            average: {
                key: table.average(values, weighted=average == "weighted") for key, values in measures.items()
            }
            for average in ("macro", "weighted")
        },
    }


def _counts(classes: tuple[str, ...], table: Confusion) -> Json:
    return {
        actual: {
            name: int(count) if count.is_integer() else count
            for name, count in zip(classes, row, strict=True)
        }
        for actual, row in zip(classes, table.counts.tolist(), strict=True)
    }
