"""Projects that version 2 of the format saved, with every setting away from its default.

The files in fixtures/version-2 hold exactly the values below. When a class or a field is renamed, rename it
here too, and leave the values and the files as they are.
"""

from dataclasses import MISSING, fields, is_dataclass
from fractions import Fraction
from pathlib import Path

import pytest

from engine.analyses.bias_variance.settings import VarianceView
from engine.analyses.clustering.settings import ClusterTab, ClusterView, Method, Placed
from engine.analyses.neighbours.settings import NeighbourTab, NeighbourView, Pattern
from engine.analyses.regression.settings import Fit, RegressionTab, RegressionView, Term
from engine.analyses.rules.settings import (
    Closure,
    ItemRule,
    Mining,
    RowPattern,
    RuleTab,
    RuleView,
    Search,
    SubgroupView,
)
from engine.analyses.scoring.settings import (
    Calculator,
    CalibrationView,
    Costliest,
    Declared,
    Diagram,
    LossView,
    Reading,
    TreeView,
)
from engine.data.conditions import Condition
from engine.data.options import Kind, ReadOptions
from engine.data.roles import ClassScore, ModelColumn, Role, Roles
from engine.evaluation.contingency import Contingency, Outcome
from engine.evaluation.criteria import Aim, Targets
from engine.evaluation.estimates import Smoothing
from engine.evaluation.losses import Loss
from engine.evaluation.score_scales import Sense
from engine.learning.classification.codes import Code, Scheme
from engine.learning.classification.decoding import Decoding, Rule
from engine.learning.classification.learners import Learner
from engine.learning.clustering.hierarchy import Linkage
from engine.learning.regression.curve_fits import Form
from engine.learning.regression.truths import Truth
from engine.mining.population import Quality
from engine.mining.subgroup_search import Direction
from engine.project.project import Project
from engine.project.settings.decision import (
    Canvas,
    Pick,
    Resampling,
    RowView,
    Sorting,
    Space,
    Stakes,
    TypedTable,
    Wish,
)
from engine.project.settings.multiclass import (
    ClassCell,
    ClassCost,
    ClassTable,
    ClassView,
    CodeTab,
    Duel,
    Learned,
    Shares,
)
from engine.project.settings.report import ReportPlan
from engine.project.settings.training import Made, Plan, Recipe, Tuning, Validation
from engine.storage.files import load_project, save_project

FIXTURES = Path(__file__).parents[2] / "fixtures" / "version-2"

READING = ReadOptions("cp1252", ";", ",", 2, None, ("unknown",), (("site", Kind.CATEGORY),), False, True)
VALIDATION = Validation(folds=3, group="site", seed=11)
RECIPE = Recipe(Learner.LOGISTIC, (("penalty", 2.5),), ("a", "b"), VALIDATION, ignore_case=False)
CODE = Code(("elm", "fir", "oak"), ("+--", "-+-", "--+"), Scheme.ONE_VS_REST, seed=5)
CONDITIONS = (Condition("a", "<=", "2.5", 2.5), Condition("site", "=", "7"))
MODELS = (ModelColumn("risk"), ModelColumn("margin", Role.LOWER), ModelColumn("rule", Role.PREDICTION))

PROJECTS = {
    "decision": {
        "roles": Roles(
            "y", "oak", (*MODELS, ModelColumn("logistic")), "n", rest_negative=True, ignore_case=True
        ),
        "stakes": Stakes(Fraction(20), Fraction(3, 2), Fraction(1, 50)),
        "pick": Pick("risk", 0.35, at_its_best=True),
        "hidden_models": frozenset({"rule"}),
        "tables": (TypedTable("Last year", Contingency(30, 20, 10, 40), hidden=True),),
        "table_shown": "Last year",
        "canvas": Canvas(
            space=Space.BENEFIT,
            hull=False,
            accuracy_lines=True,
            average_recall_lines=True,
            compared_cost=Fraction(3, 10),
            band=False,
            partial_auc=True,
            specificities=(Fraction(7, 10), Fraction(19, 20)),
            measures=frozenset({"f1"}),
        ),
        "row_view": RowView(Outcome.FN, Sorting("risk", True), "a > 1 and site = 7 or b < 2", sums_up=True),
        "example": "biopsies",
        "wish": Wish(Aim.YOUDEN, Targets(*(Fraction(n, 10) for n in (1, 2, 8, 9))), costs_given=True),
        "resampling": Resampling(500, 7),
        "plan": Plan(
            frozenset({Learner.KNN, Learner.BOOSTING}),
            (Tuning(Learner.KNN, "neighbours", 3),),
            VALIDATION,
            ignore_case=True,
            named=frozenset({"qty"}),
            dropped=frozenset({"item"}),
        ),
        "made": (Made("logistic", RECIPE, ("A note.",), (0.5, -1.25, 2.0)),),
        "declared": (Declared("margin", Sense.OTHER, 0.75),),
        "tree": TreeView(
            reading=Reading.RANKING,
            leaves=5,
            depth=3,
            least_leaf=2,
            smoothing=Smoothing.M_ESTIMATE,
            m=Fraction(4),
            prior=Fraction(1, 5),
            typed=(Fraction(1, 3), None, Fraction(9, 10)),
        ),
        "typed_ranking": ((2, 0), (1, 3)),
        "losses": LossView(frozenset({Loss.ZERO_ONE, Loss.HINGE}), margin=1.5, shows_fits=True),
        "calibration": CalibrationView(
            Diagram.BINNED,
            bins=7,
            calculator=Calculator(
                (Fraction(3, 5), Fraction(2, 5)), (9, 4), Fraction(6), (Fraction(1, 4), Fraction(3, 4))
            ),
        ),
        "wants_failures": True,
        "report": ReportPlan("A title", "Two\nlines", frozenset({"losses"}), frozenset({"curves"})),
    },
    "classes": {
        "roles": Roles(
            "y",
            all_classes=True,
            class_scores=tuple(
                ClassScore(column, name, "given")
                for column, name in (("risk", "oak"), ("margin", "elm"), ("a", "fir"))
            ),
        ),
        "learned": (Learned("coded", RECIPE, CODE.classes, ("one", "two", "three"), CODE, ("A note.",)),),
        "duel": Duel("oak", "fir"),
        "class_view": ClassView(
            model="coded",
            table=ClassTable(("x", "y"), ((4, 1), (2, 9))),
            shows_typed=True,
            shares=Shares.OF_COLUMN,
            costs=(ClassCost("oak", "elm", Fraction(13, 2)),),
            posterior=(Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)),
            row=4,
            code=CODE,
            code_tab=CodeTab.DECODE,
            code_learner=Learner.TREE,
            decoding=Decoding(Rule.VOTING, Loss.SQUARED),
            word=(0.2, -1.5, 0.4),
            feature="b",
            degree=2,
        ),
        "row_view": RowView(cell=ClassCell("oak", "elm", by_bayes=True)),
    },
    "patterns": {
        "roles": Roles(is_baskets=True, basket="site", item="item", quantity="qty"),
        "rules": RuleView(
            Mining(Fraction(1, 20), 2, Fraction(3, 4), longest=4, excluded=frozenset({"salt"})),
            tab=RuleTab.LATTICE,
            shows_all=True,
            filter="lift > 1 and tea or milk",
            sorted_by="Lift",
            ascends=True,
            least_support=Fraction(1, 10),
            least_confidence=Fraction(4, 5),
            closure=Closure.MAXIMAL,
            picked=ItemRule(("tea",), ("milk",)),
            graphed=(ItemRule(("milk",), ("tea",)),),
        ),
        "subgroups": SubgroupView(
            target="y",
            value="fir",
            search=Search(
                Quality.CHI_SQUARED,
                Direction.LOWER,
                depth=2,
                top=4,
                prunes=False,
                named=frozenset({"n"}),
                dropped=frozenset({"rule"}),
            ),
            picked=CONDITIONS,
            typed="b > 3",
            shows_columns=True,
        ),
        "row_view": RowView(pattern=RowPattern("Some rows", ("tea",), CONDITIONS, "b > 3", of_class=False)),
    },
    "regression": {
        "roles": Roles(target="b"),
        "regression": RegressionView(
            target="b",
            feature="a",
            fits=(Fit(Form.STEPS, 3), Fit(Form.NEIGHBOURS, 2)),
            terms=(Term("a", (1, 3)),),
            predictions=("risk",),
            current=2,
            inks=(3, 1, 0, 2),
            in_sandbox=True,
            sandbox=((1.0, 2.0), (3.5, 4.25)),
            tab=RegressionTab.WAVE,
            line=(0.5, 1.5),
            wave=(2.0, 0.25),
            wants_misfits=True,
        ),
        "variance": VarianceView(
            truth=Truth.PEAK,
            wants_data=True,
            noise=0.6,
            size=40,
            data_size=6,
            samples=50,
            form=Form.STEPS,
            degree=3,
            steps=7,
            k=9,
            at=0.75,
            data_at=2.5,
        ),
        "neighbours": NeighbourView(
            tab=NeighbourTab.CURSE,
            pattern=Pattern.HILL,
            target="y",
            as_classes=True,
            across="a",
            up="b",
            k=3,
            scaled=False,
            query_across=1.5,
            query_up=2.5,
            truth=Truth.STEP,
            noise=0.1,
            size=250,
            degree=4,
            share=Fraction(1, 4),
            dimensions=12,
        ),
        "row_view": RowView(neighbours=True),
    },
    "clusters": {
        "clusters": ClusterView(
            Method.HIERARCHY,
            k=2,
            scales=False,
            placed=Placed(("a", "b"), ((1.0, 2.0), (3.0, 4.5)), steps=2),
            linkage=Linkage.COMPLETE,
            cut=1.75,
            label="y",
            adds_column=True,
            tab=ClusterTab.CHOICE,
            shows_columns=True,
            named=frozenset({"a", "b"}),
            dropped=frozenset({"risk"}),
        ),
        "row_view": RowView(cluster=2),
    },
    "leaf": {"roles": Roles("y", "oak", MODELS, rest_negative=True), "row_view": RowView(leaf="01")},
    "losses": {
        "roles": Roles("y", "oak", MODELS, rest_negative=True),
        "row_view": RowView(costliest=Costliest("risk", Loss.LOGISTIC)),
    },
}


@pytest.mark.parametrize("name", PROJECTS)
def test_each_value_survives_opening_and_saving_again(tmp_path, name):
    opened = load_project(FIXTURES / f"{name}.isoline")
    save_project(opened, again := tmp_path / "again.isoline")
    for project in (opened, load_project(again)):
        assert {key: getattr(project, key) for key in PROJECTS[name]} == PROJECTS[name]
        assert (project.dataset.options, project.dataset.rows, project.dataset.rows_skipped) == (
            READING,
            12,
            1,
        )


def test_the_training_file_and_the_trained_scores_survive():
    training = load_project(FIXTURES / "decision.isoline").training
    assert (training.dataset.source.name, training.roles) == ("training.csv", Roles("y", "oak", MODELS[:1]))
    outputs = load_project(FIXTURES / "classes.isoline").outputs
    assert [column.values[3] for column in outputs.columns] == [0.75, -0.75, 1.5]


def settings_in(value):
    """Every field at any depth, and whether it is away from its default."""
    if isinstance(value, tuple):
        for item in value:
            yield from settings_in(item)
    elif is_dataclass(value):
        for field in fields(value):
            own = getattr(value, field.name)
            yield f"{type(value).__name__}.{field.name}", field.default is MISSING or own != field.default
            yield from settings_in(own)


def test_the_files_leave_no_setting_at_its_default():
    found = list(settings_in(tuple(value for project in PROJECTS.values() for value in project.values())))
    assert {name for name, _ in found} == {name for name, is_changed in found if is_changed}
    held_apart = {"dataset", "sample", "bare_roles", "training", "outputs", "evidence"}
    given = {key for project in PROJECTS.values() for key in project}
    assert {field.name for field in fields(Project)} - held_apart == given - {"roles"}
