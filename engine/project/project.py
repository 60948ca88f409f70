"""Everything that a user has opened, typed and chosen, as one immutable value."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from engine.data.dataset import Dataset
from engine.data.sample import Sample
from engine.progress import Progress, part, unwatched
from engine.project.decision import Decision, contenders, decide
from engine.project.evidence import Answer, Evidence, Question, answer, rank
from engine.project.settings import Canvas, Pick, Resampling, RowView, Stakes, TypedTable, Wish


@dataclass(frozen=True)
class Project:
    dataset: Dataset | None = None
    sample: Sample | None = None
    """The data set under its roles, with the curves built. Undo never has to sort again."""
    stakes: Stakes = Stakes()
    pick: Pick | None = None
    hidden_models: frozenset[str] = frozenset()
    tables: tuple[TypedTable, ...] = ()
    table_shown: str | None = None
    """The typed table in the contingency editor. None follows the threshold."""
    canvas: Canvas = Canvas()
    row_view: RowView = RowView()
    example: str | None = None
    """The key of the example that this project began as."""
    wish: Wish = Wish()
    resampling: Resampling = Resampling()
    evidence: Evidence = field(default=Evidence(), compare=False)
    """Attached for showing and exporting. It follows from the rest, so it is neither saved nor undone."""

    @cached_property
    def decision(self) -> Decision | None:
        """None if there is neither a model nor a usable typed table."""
        models, tables = contenders(self.sample, self.hidden_models, self.tables)
        return decide(models, tables, self.stakes, self.wish, self.pick)

    @cached_property
    def question(self) -> Question | None:
        if self.sample is None or self.decision is None:
            return None
        rivals = tuple(rival.name for rival in self.decision.rivals)
        return Question(self.sample, self.decision.goal, rivals, self.stakes.prevalence, self.resampling)

    @property
    def is_answered(self) -> bool:
        answer = self.evidence.answer
        return self.question == (answer.question if answer else None)

    @property
    def shown_table(self) -> TypedTable | None:
        """With no models, the editor always shows a typed table if there is one."""
        fallback = self.tables[0] if self.tables and self.sample is None else None
        return next((table for table in self.tables if table.name == self.table_shown), fallback)

    @property
    def source_paths(self) -> tuple[Path, ...]:
        """The files that nothing may overwrite."""
        return (self.dataset.source.path,) if self.dataset and self.dataset.source.path else ()


def answered(project: Project, progress: Progress) -> Answer | None:
    return (
        answer(project.question, project.decision, progress)
        if project.question and project.decision
        else None
    )


def with_evidence(project: Project, progress: Progress = unwatched) -> Project:
    """The project with all of its evidence, computing whatever is missing or stale."""
    if project.sample is None:
        return project
    evidence = project.evidence.about(project.sample)
    ranking = evidence.ranking or rank(project.sample, part(progress, 0, 0.4))
    latest = evidence.answer if project.is_answered else answered(project, part(progress, 0.4, 1))
    return replace(project, evidence=Evidence(ranking, latest))
