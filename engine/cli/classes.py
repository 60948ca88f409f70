"""`isoline classes`: the table, the measures and the Bayes rule of many classes."""

from argparse import Namespace

from engine.analyses.multiclass import class_decision, class_table
from engine.analyses.multiclass import edits as class_edits
from engine.cli.classes_json import classes_json
from engine.cli.output import as_json, as_text
from engine.cli.reading import grid_in, read_given
from engine.cli.values import column_name
from engine.data.dataset import Dataset
from engine.data.feature_columns import has
from engine.data.multiclass_set import why_not_probabilities
from engine.data.roles import ClassScore, ModelColumn, Role, Roles
from engine.data.values.kinds import numbers_in
from engine.export.files import save_report
from engine.formatting import quoted
from engine.project.models.multiclass import contest_of
from engine.project.project import Project
from engine.refusal import Refusal


def run(given: Namespace) -> str:
    dataset = read_given(given)
    project = Project(dataset, bare_roles=_roles(given, dataset))
    contest = contest_of(project)
    columns = [numbers_in(dataset.column(each.column), dataset) for each in project.roles.class_scores]
    if contest and given.probability and (why := why_not_probabilities(columns, contest.truth >= 0, dataset)):
        raise Refusal(
            f"Those columns are not probabilities: {why}. Mend them, or give them as --class-score."
        )
    return present(class_edits.load_costs(project, grid_in(given.costs)) if given.costs else project, given)


def present(project: Project, given: Namespace) -> str:
    if given.report:
        save_report(project, given.report)
    if given.json:
        return as_json(classes_json(project))
    return as_text([class_table.analyse(project), class_decision.summary(project)])


def _roles(given: Namespace, dataset: Dataset) -> Roles:
    model = "probabilities" if given.probability else "scores"
    scores = tuple(
        _class_score(text, model, dataset) for text in given.probability or given.class_score or ()
    )
    guesses = (ModelColumn(dataset.column(given.predicted).name, Role.PREDICTION),) if given.predicted else ()
    label, count = dataset.column(given.label).name, column_name(dataset, given.count)
    return Roles(
        label,
        models=guesses,
        count=count,
        ignore_case=given.ignore_case,
        all_classes=True,
        class_scores=scores,
    )


def _class_score(text: str, model: str, dataset: Dataset) -> ClassScore:
    """A class such as `<=50K` has an equals sign of its own, and so may a column."""
    splits = [(text[:place], text[place + 1 :]) for place, mark in enumerate(text) if mark == "=" and place]
    if not splits:
        raise Refusal(f"A class's column is given as CLASS=COL, and not as {quoted(text)}.")
    name, column = next((each for each in splits if has(dataset, each[1])), splits[-1])
    return ClassScore(dataset.column(column).name, name, model)
