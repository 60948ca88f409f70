"""Models of many classes as the values of their JSON. docs/command-line.md describes the keys."""

from engine.analyses.multiclass import class_decision, class_table
from engine.cli.output import Json
from engine.data.multiclass_set import Classifier, Contest
from engine.evaluation.confusion import Confusion
from engine.project.models.multiclass import bayes_of, contest_of, costs_of, current_classifier, judged
from engine.project.project import Project


def classes_json(project: Project) -> Json:
    """The current model's figures at the top, and every model's under `models`."""
    contest, current, dataset = contest_of(project), current_classifier(project), project.dataset
    verdict = class_decision.analyse(project)
    said = {
        "verdict": " ".join([verdict.headline, *verdict.sentences]),
        "notes": class_table.analyse(project).notes,
    }
    if contest is None or current is None or dataset is None:
        typed = project.class_view.table
        return {
            "rows": 0,
            "left_out": 0,
            **_measures(typed.classes, class_table.typed_confusion(typed)),
            **said,
        }
    models = {model.name: _model(project, contest, model) for model in contest.models}
    return {
        "rows": contest.rows,
        "left_out": dataset.left_out(contest.rows),
        "classes": contest.classes,
        **models[current.name],
        "models": list(models.values()),
        **said,
    }


def _model(project: Project, contest: Contest, model: Classifier) -> Json:
    own, costs = judged(contest)[model.name], costs_of(project, contest.classes)
    bayes = bayes_of(project, contest, model)
    measures, (squared_error, log_loss) = _measures(contest.classes, own.table), own.errors
    for place, each in enumerate(measures["per_class"].values()):
        each["auc"] = own.areas and own.areas.against_the_rest[place]
    return {
        "name": model.name,
        **measures,
        "tied": own.ties,
        "auc": own.auc,
        "squared_error": squared_error,
        "log_loss": log_loss,
        "cost": own.table.cost(costs),
        "bayes": bayes
        and {
            "table": _counts(contest.classes, bayes.table),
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
                "cases": int(table.actual[place]),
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
