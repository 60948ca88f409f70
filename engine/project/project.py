"""Everything that a user has opened, typed and chosen, as one immutable value."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from engine.analyses.bias_variance.settings import VarianceView
from engine.analyses.clustering.settings import ClusterView
from engine.analyses.decision.uncertainty import Answer, Evidence, Question, answer, rank
from engine.analyses.neighbours.settings import NeighbourView
from engine.analyses.regression.settings import RegressionView
from engine.analyses.rules.settings import RuleView, SubgroupView
from engine.analyses.scoring.settings import CalibrationView, Declared, LossView, TreeView
from engine.cache import kept_with_owner
from engine.data.dataset import Dataset
from engine.data.evaluation_set import Sample, Scored
from engine.data.roles import Roles
from engine.progress import Progress, part, unwatched
from engine.project.decision import Contender, Decision, contenders, decide
from engine.project.settings.decision import Canvas, Pick, Resampling, RowView, Stakes, TypedTable, Wish
from engine.project.settings.multiclass import ClassView, Duel, Learned
from engine.project.settings.report import ReportPlan
from engine.project.settings.training import Made, Plan, Training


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
    bare_roles: Roles = Roles()
    """The roles, unless a sample has them: with no model yet, or with many classes."""
    plan: Plan = Plan()
    made: tuple[Made, ...] = ()
    """Their columns are the data set's last, in this order."""
    training: Training | None = None
    declared: tuple[Declared, ...] = ()
    tree: TreeView = TreeView()
    typed_ranking: tuple[tuple[int, int], ...] = ()
    """Groups of tied (positives, negatives), from the top down."""
    losses: LossView = LossView()
    calibration: CalibrationView = CalibrationView()
    learned: tuple[Learned, ...] = ()
    outputs: Dataset | None = None
    """The scores of the models of many classes, row by row like the data set."""
    duel: Duel | None = None
    """With many classes, what the sample sets against what."""
    class_view: ClassView = ClassView()
    rules: RuleView = RuleView()
    subgroups: SubgroupView = SubgroupView()
    wants_failures: bool = False
    """The search for where the model fails was asked for, so it joins the report."""
    regression: RegressionView = RegressionView()
    variance: VarianceView = VarianceView()
    neighbours: NeighbourView = NeighbourView()
    clusters: ClusterView = ClusterView()
    report: ReportPlan = ReportPlan()
    evidence: Evidence = field(default=Evidence(), compare=False)
    """Attached for showing and exporting. It follows from the rest, so it is neither saved nor undone."""

    @property
    def roles(self) -> Roles:
        return self.sample.roles if self.sample and not self.bare_roles.all_classes else self.bare_roles

    @property
    def own_roles(self) -> Roles:
        """Without the models that Isoline made."""
        return replace(self.roles, models=tuple(m for m in self.roles.models if not self.made_as(m.name)))

    @property
    def own_dataset(self) -> Dataset | None:
        """As it was read."""
        return _without_last(self.dataset, len(self.made)) if self.dataset and self.made else self.dataset

    def model(self, name: str) -> Scored | None:
        return next((each for each in (self.sample.models if self.sample else ()) if each.name == name), None)

    def made_as(self, name: str) -> Made | None:
        return next((each for each in self.made if each.name == name), None)

    @property
    def current_model(self) -> Contender | None:
        """The model that the operating point is on."""
        current = self.decision.current if self.decision else None
        return current.contender if current and current.contender.scored else None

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
        datasets = self.dataset, self.training.dataset if self.training else None
        return tuple(each.source.path for each in datasets if each and each.source.path)


@kept_with_owner(size=1)
def _without_last(dataset: Dataset, columns: int) -> Dataset:
    return replace(dataset, columns=dataset.columns[:-columns])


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
