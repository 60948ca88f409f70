"""Edits: each takes a Project and returns another."""

from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import Any

from engine.analyses.regression.edits import choose_target
from engine.analyses.rows.added_columns import check_filter
from engine.data.dataset import Dataset, folded
from engine.data.evaluation_set import Sample, sample_for
from engine.data.readers.reading import read_file
from engine.data.roles import Roles
from engine.evaluation.contingency import MOST_CASES, Contingency, Outcome
from engine.evaluation.criteria import Aim
from engine.evaluation.curve import Point
from engine.formatting import quoted
from engine.progress import Progress, part
from engine.project.decision import Contender
from engine.project.project import Project
from engine.project.settings.decision import Pick, RowView, Sorting, Space, Stakes, TypedTable
from engine.refusal import Refusal

_FIRST_TABLE = Contingency(30, 20, 10, 40)


def set_miss_cost(project: Project, cost: Fraction) -> Project:
    return _with_costs(project, replace(project.stakes, miss=cost))


def set_false_alarm_cost(project: Project, cost: Fraction) -> Project:
    return _with_costs(project, replace(project.stakes, false_alarm=cost))


def _with_costs(project: Project, stakes: Stakes) -> Project:
    return replace(project, stakes=stakes, wish=replace(project.wish, costs_given=True))


def set_aim(project: Project, aim: Aim) -> Project:
    return replace(project, wish=replace(project.wish, aim=aim))


def set_target(name: str, project: Project, share: Fraction | None) -> Project:
    return replace(
        project, wish=replace(project.wish, targets=replace(project.wish.targets, **{name: share}))
    )


def set_resamples(project: Project, resamples: int) -> Project:
    return replace(project, resampling=replace(project.resampling, resamples=resamples))


def set_seed(project: Project, seed: int) -> Project:
    return replace(project, resampling=replace(project.resampling, seed=seed))


def show_partial_auc(project: Project, shown: bool) -> Project:
    return replace(project, canvas=replace(project.canvas, partial_auc=shown))


def set_specificity(end: int, project: Project, share: Fraction) -> Project:
    """One end of the partial AUC's range."""
    first, second = project.canvas.specificities
    ends = (first, share) if end else (share, second)
    return replace(project, canvas=replace(project.canvas, partial_auc=True, specificities=ends))


def set_prevalence(project: Project, prevalence: Fraction | None) -> Project:
    return replace(project, stakes=replace(project.stakes, prevalence=prevalence))


def set_threshold(project: Project, threshold: float | None) -> Project:
    """A typed threshold on the current model. It stays as typed when the costs change."""
    current = project.decision.current if project.decision else None
    return replace(project, pick=Pick(current.contender.name, threshold)) if current else project


def move_to(project: Project, model: Contender, point: Point) -> Project:
    """A dragged operating point. Dropped on the best, it follows the best again."""
    best = project.decision.best if project.decision else None
    if best and (best.contender, best.point) == (model, point):
        return replace(project, pick=None)
    threshold = None if point.threshold is None else model.curve.rounded(point.threshold)
    return replace(project, pick=Pick(model.name, threshold))


def step_threshold(project: Project, steps: int) -> Project:
    """Moves the operating point along its curve; positive steps flag more."""
    current = project.decision.current if project.decision else None
    if current is None:
        return project
    curve, point = current.contender.curve, current.point
    for _ in range(abs(steps)):
        point = (curve.looser if steps > 0 else curve.stricter)(point) or point
    return move_to(project, current.contender, point)


def raise_threshold(project: Project, steps: int) -> Project:
    """Moves the threshold up the score's own scale, whichever way that scale runs."""
    current = project.decision.current if project.decision else None
    return step_threshold(project, -current.contender.curve.sign * steps) if current else project


def choose_model(project: Project, name: str) -> Project:
    return replace(project, pick=Pick(name, at_its_best=True), hidden_models=project.hidden_models - {name})


def back_to_best(project: Project) -> Project:
    return compare_cost(replace(project, pick=None), None)


def switch_model(project: Project, name: str) -> Project:
    return replace(project, hidden_models=project.hidden_models ^ {name})


def show_every_model(project: Project) -> Project:
    return replace(project, hidden_models=frozenset())


def set_space(project: Project, space: Space) -> Project:
    return replace(project, canvas=replace(project.canvas, space=space))


def compare_cost(project: Project, cost: Fraction | None) -> Project:
    return replace(project, canvas=replace(project.canvas, compared_cost=cost))


def select_rows(project: Project, **selection: Any) -> Project:
    """One selection of rows takes the place of any other."""
    view = project.row_view
    return replace(
        project, row_view=RowView(sorting=view.sorting, filter=view.filter, sums_up=view.sums_up, **selection)
    )


def select_outcome(project: Project, outcome: Outcome | None) -> Project:
    return select_rows(project, outcome=outcome)


def sort_rows(project: Project, sorting: Sorting | None) -> Project:
    return replace(project, row_view=replace(project.row_view, sorting=sorting))


def checked_filter(project: Project, text: str) -> str:
    check_filter(project, text)
    return text.strip()


def filter_rows(project: Project, text: str | None) -> Project:
    return replace(project, row_view=replace(project.row_view, filter=checked_filter(project, text or "")))


def narrow_filter(project: Project, condition: str) -> Project:
    return filter_rows(project, " and ".join(filter(None, (project.row_view.filter, condition))))


def show_all_rows(project: Project) -> Project:
    return filter_rows(select_outcome(project, None), None)


def sum_up_columns(project: Project, sums_up: bool) -> Project:
    return replace(project, row_view=replace(project.row_view, sums_up=sums_up))


def show_table(project: Project, name: str | None) -> Project:
    return replace(project, table_shown=name)


def add_table(project: Project) -> Project:
    """A new typed table, starting from the one on show."""
    current = project.decision.current if project.decision else None
    shown = project.shown_table
    counts = shown.counts if shown else current.point.table if current else _FIRST_TABLE
    taken = {folded(table.name) for table in project.tables}
    name = next(name for number in count(1) if folded(name := f"Table {number}") not in taken)
    return replace(project, tables=(*project.tables, TypedTable(name, counts)), table_shown=name)


def change_table(project: Project, name: str, changed: TypedTable) -> Project:
    if changed.counts.total > MOST_CASES:
        raise Refusal(f"A table holds at most {MOST_CASES:,} cases.")
    return replace(
        project, tables=tuple(changed if table.name == name else table for table in project.tables)
    )


def free_table_name(project: Project, text: str) -> str:
    """A typed name for the table on show, if no other table has it."""
    name = " ".join(text.split())
    if not name:
        raise Refusal("A table needs a name.")
    if any(
        table is not project.shown_table and folded(table.name) == folded(name) for table in project.tables
    ):
        raise Refusal(f"There is already a table called {quoted(name)}.")
    return name


def rename_table(project: Project, text: str) -> Project:
    shown, name = project.shown_table, free_table_name(project, text)
    if shown is None or shown.name == name:
        return project
    return show_table(change_table(project, shown.name, replace(shown, name=name)), name)


def remove_table(project: Project) -> Project:
    shown = project.shown_table
    return replace(project, tables=tuple(t for t in project.tables if t is not shown), table_shown=None)


def open_data(project: Project, dataset: Dataset, sample: Sample | None, roles: Roles) -> Project:
    """Other data. What was typed before any data stays; what was set for other data does not."""
    is_blank = project.dataset is None and project.example is None
    opened = replace(project if is_blank else Project(), table_shown=None, typed_ranking=())
    opened = replace(opened, class_view=replace(opened.class_view, shows_typed=False))
    return revise_data(opened, dataset, sample, roles)


def revise_data(project: Project, dataset: Dataset, sample: Sample | None, roles: Roles) -> Project:
    """The same data under other roles, or read again. Every setting that still applies stays."""
    before, after = (each.roles.models if each else () for each in (project.sample, sample))
    unchanged = {model.name for model in after if model in before}
    costliest = project.row_view.costliest
    has_the_rows = project.dataset is not None and project.dataset.places is dataset.places
    revised = replace(
        select_rows(project) if costliest and costliest.model not in unchanged else project,
        dataset=sample.dataset if sample else dataset,
        sample=sample,
        bare_roles=Roles() if sample and not roles.all_classes else roles,
        pick=project.pick if project.pick and project.pick.model in unchanged else None,
        hidden_models=project.hidden_models & unchanged,
        declared=tuple(each for each in project.declared if each.model in unchanged),
        class_view=project.class_view if has_the_rows else replace(project.class_view, row=None),
    )
    return revised if roles.target in (None, project.roles.target) else choose_target(revised, roles.target)


def adopt_data(project: Project, worked: Project) -> Project:
    """The data and the models of a project that long work made, under the settings made meanwhile."""
    if worked.dataset is None or holdings(worked) == holdings(project):
        return project
    revised = revise_data(project, worked.dataset, worked.sample, worked.roles)
    return replace(
        revised,
        made=worked.made,
        training=worked.training,
        learned=worked.learned,
        outputs=worked.outputs,
        duel=worked.duel,
        declared=worked.declared if worked.duel else revised.declared,
    )


def holdings(project: Project) -> tuple[object, ...]:
    """What long work starts from, and may change."""
    return project.dataset, project.sample, project.roles, project.training, project.learned


def reread(project: Project, progress: Progress) -> tuple[Dataset, Sample | None, Roles]:
    """The source file as it is now, read and understood as before."""
    fresh, roles = read_again(project.dataset, part(progress, 0, 0.6)), project.own_roles
    try:
        if roles.label is not None:
            roles = replace(roles, label=fresh.column(roles.label).name)
        return fresh, sample_for(fresh, roles, part(progress, 0.6, 1)), roles
    except Refusal as refusal:
        before = project.own_dataset.names if project.own_dataset else []
        raise Misfit(refusal, fresh, _following_renames(roles, before, fresh.names)) from None


class Misfit(Refusal):
    """The file was read, but its roles no longer fit. It carries what is needed to choose others."""

    def __init__(self, refusal: Refusal, dataset: Dataset, roles: Roles) -> None:
        super().__init__(refusal.cause, *refusal.remedies)
        self.dataset, self.roles = dataset, roles


def _following_renames(roles: Roles, before: list[str], after: list[str]) -> Roles:
    """A new name in the very place of one that has gone is offered that one's role."""
    gone, come = set(before).difference(after), set(after).difference(before)
    renamed = {old: new for old, new in zip(before, after, strict=False) if old in gone and new in come}
    return roles.renamed(lambda name: renamed.get(name, name))


def read_again(dataset: Dataset | None, progress: Progress) -> Dataset:
    if dataset is None or dataset.source.path is None:
        raise Refusal("This data did not come from a file, so it cannot be read again.")
    # The same sheet, even if another has been put before it.
    return read_file(dataset.source.path, replace(dataset.options, sheet=dataset.settled.sheet), progress)
