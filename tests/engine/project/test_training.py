from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from engine.analyses.bias_variance.settings import VarianceSettings
from engine.analyses.clustering.settings import ClusterSettings, InitialCentres
from engine.analyses.neighbours.settings import NeighbourSettings
from engine.analyses.regression.settings import Fit, RegressionSettings, Term
from engine.analyses.rules.settings import MiningSettings, RuleSettings, RuleTab
from engine.analyses.scoring.settings import CalibrationSettings, LossSettings, RankingSettings
from engine.analyses.subgroups.settings import FailureSettings, SearchSettings, SubgroupSettings
from engine.analyses.training.edits import tune, use_only
from engine.analyses.tree.settings import TreeSettings
from engine.data import limits
from engine.data.readers.reading import read_file
from engine.data.roles import Roles
from engine.evaluation.calibration import brier_decomposition
from engine.evaluation.score_scales import ScoreScale, ScoreType
from engine.learning.classification.learners import Learner
from engine.learning.regression.curve_fits import Form
from engine.learning.regression.truths import Truth
from engine.progress import no_progress
from engine.project import edits
from engine.project.data import Data
from engine.project.models import training
from engine.project.models.new_rows import apply_model
from engine.project.project import Project
from engine.project.score_types import declare_score_type, scale_of
from engine.project.settings.decision import CostSettings, ResamplingSettings
from engine.project.settings.report import ReportSettings
from engine.project.settings.training import TrainingSettings
from engine.refusal import Refusal
from engine.storage.files import load_project, save_project
from engine.storage.snapshots import Snapshots
from tests.helpers import as_csv, contents, features_project, findings, mixed_columns, project_of

QUICK = [Learner.TREE, Learner.LOGISTIC, Learner.KNN]

FIXTURES = Path(__file__).parents[2] / "fixtures"


def scores(project):
    return {model.name: model.scores for model in project.evaluation_set.models}


def trained(learners=QUICK, **columns):
    return training.train(features_project(**columns), learners)


def auc(project, name):
    return project.data.model(name).curve.auc


def test_no_score_depends_on_the_order_of_rows_or_the_spelling_of_values():
    columns, order = mixed_columns(0), np.random.default_rng(0).permutation(200)
    other = {name: np.array(values)[order] for name, values in columns.items()}
    other["y"] = np.where(other["y"], "Bad", "good").tolist()
    other["kind"] = [{"red": "zinc", "green": "Iron", "blue": "TIN"}[kind] for kind in other["kind"]]
    other["kind"][::2] = [kind.lower() for kind in other["kind"][::2]]
    clean, changed = scores(trained(**columns)), scores(trained(positive="Bad", **other))
    for name, own in clean.items():
        assert changed[name] == pytest.approx(own[order])


def test_nothing_is_learned_from_noise_even_through_many_categories():
    random = np.random.default_rng(0)
    columns = {
        "y": random.integers(0, 2, 600),
        "x": random.normal(size=600),
        "town": list(map(str, random.integers(0, 200, 600))),
    }
    project = trained([*QUICK, Learner.BAYES, Learner.LINEAR], **columns)
    assert all(0.4 < model.curve.auc < 0.58 for model in project.evaluation_set.models)


def test_a_group_stops_a_leak_and_every_model_is_scored_on_the_new_folds():
    random, who = np.random.default_rng(0), np.arange(400) // 8
    project = features_project(
        y=random.integers(0, 2, 50)[who],
        x=random.normal(size=50)[who] + random.normal(0, 1e-4, 400),
        patient_id=who * 7 % 50,
    )
    leaky = training.train(tune(Learner.KNN, "neighbours", project, 3), [Learner.KNN])
    assert auc(leaky, "knn") > 0.95
    assert "make that column the group" in leaky.data.binary_models[0].notes[0]
    honest = training.train(training.set_group("patient_id", leaky), [Learner.LOGISTIC])
    assert auc(honest, "knn") < 0.75
    assert [each.spec.features for each in honest.data.binary_models] == [("x",), ("x",)]


def test_a_test_file_of_the_same_patients_is_pointed_out():
    def visits(seed, first):
        return features_project(**mixed_columns(seed, 180), patient_id=first + np.arange(180) // 3)

    project = training.train(visits(0, 0), [Learner.LOGISTIC])
    tested = training.use_test_file(visits(1, 50).dataset, project)
    assert "30 of the test file's 180 rows share their patient_id" in " ".join(
        tested.data.binary_models[0].notes
    )


def test_counted_rows_train_as_their_cases_would():
    cells = {"kind": list("aabbcc"), "y": [1, 0] * 3, "n": [200, 400, 100, 50, 200, 50]}
    project = training.train(features_project(count="n", **cells), [Learner.LOGISTIC])
    assert scores(project)["logistic"] == pytest.approx([1 / 3, 1 / 3, 2 / 3, 2 / 3, 0.8, 0.8], abs=0.01)


def test_the_scale_of_the_weights_and_rows_that_weigh_nothing_change_no_score():
    columns, weights = mixed_columns(0), np.random.default_rng(0).integers(0, 4, 200)
    kept = {name: np.array(values)[weights > 0].tolist() for name, values in columns.items()}
    whole, fewer = (
        scores(training.train(training.with_roles(Roles("y", "1", weight="w"), each), QUICK))
        for each in (
            features_project(**columns, w=weights),
            features_project(**kept, w=weights[weights > 0] / 8),
        )
    )
    for name, own in whole.items():
        assert own[weights > 0] == pytest.approx(fewer[name])
        assert not np.isnan(own).any()


def test_the_same_spec_adds_nothing_and_another_adds_a_model():
    project = trained([Learner.TREE], **mixed_columns(1), tree=np.zeros(200))
    assert training.train(project, [Learner.TREE]) is project
    more = training.train(tune(Learner.TREE, "depth", project, 1), [Learner.TREE])
    assert list(scores(more)) == ["tree 2", "tree 3"]
    assert more.data.model("tree 2").curve is project.data.model("tree 2").curve
    assert more.data.trained[1].spec.features == ("a", "b", "kind")


def test_a_named_column_is_used_whatever_it_looks_like():
    columns = mixed_columns(2)
    project = use_only(features_project(**columns, copy=1 - columns["y"]), frozenset({"copy"}))
    project = training.train(project, [Learner.TREE])
    assert auc(project, "tree") == 1
    assert "copy of the label" in project.data.binary_models[0].notes[0]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"y": [1, 0, 0, 0], "x": [1.5, 2, 3, 4]}, 'two cases of each class or more, and "1" has 1'),
        ({"y": [1, 0] * 5, "id": range(10)}, "no feature to learn from: id is an id"),
        ({"y": [1, 0] * 6, "x": ["AA", "Aa", "aa"] * 4}, "differ only by letter case"),
        ({"y": [1, 0] * 20, "x": [*(f"{n}.5" for n in range(39)), "high"]}, 'line 41 has "high"'),
    ],
)
def test_what_cannot_be_learned_is_refused_by_its_cause(columns, cause):
    with pytest.raises(Refusal, match=cause):
        trained(**columns)


def test_a_class_in_one_group_and_too_many_cases_are_refused():
    project = features_project(y=[1, 1, 0, 0, 0, 0], x=[1.5, 2, 3, 4, 5, 6], site=list("aabbcc"))
    with pytest.raises(Refusal, match='one group of "site"'):
        training.train(training.set_group("site", project), QUICK)
    with pytest.raises(Refusal, match=f"limit of {limits.MAX_TRAINING_CASES:,}"):
        training.train(features_project(count="n", y=[1, 0, 1], x=[0.5, 2, 3], n=[10**12] * 3), QUICK)


@pytest.mark.parametrize("method", [Learner.ISOTONIC, Learner.PLATT])
def test_recalibration_mends_a_score_without_seeing_its_own_label(method):
    random = np.random.default_rng(0)
    odds = random.normal(size=4000)
    labels = random.random(4000) < 1 / (1 + np.exp(-odds))
    project = project_of(labels, lower=["raw"], raw=-50 * odds, noise=random.random(4000))
    with pytest.raises(Refusal, match="not probabilities"):
        declare_score_type("raw", project, ScoreType.PROBABILITY)
    for name in ("raw", "noise"):
        project = training.add_recalibration(name, method, project)
    mended, empty = project.evaluation_set.models[2:]
    assert scale_of(project, mended).is_probability
    assert brier_decomposition(mended.curve, ScoreScale(ScoreType.PROBABILITY)).miscalibration < 0.004
    assert np.abs(mended.scores - 1 / (1 + np.exp(-odds))).mean() < 0.03
    assert empty.curve.auc < 0.52


def test_removing_a_model_takes_its_recalibration_and_leaves_the_files_columns():
    project = training.add_recalibration(
        "tree", Learner.ISOTONIC, trained([Learner.TREE], **mixed_columns(3))
    )
    bare = training.remove_model("tree", project)
    assert (bare.dataset.names, bare.evaluation_set, bare.roles.label) == (["y", "a", "b", "kind"], None, "y")


def test_least_squares_within_0_and_1_is_still_no_probability():
    project = trained([Learner.LINEAR], y=[0, 1, 1, 0] * 20, x=np.arange(80) / 7)
    assert scale_of(project, project.data.model("linear")).score_type is ScoreType.FIT


def test_a_new_file_is_scored_by_a_model_of_all_rows_at_the_chosen_threshold():
    old, new = ({name: own[name] for name in ("y", "a")} for own in (mixed_columns(4), mixed_columns(5, 30)))
    project = edits.set_threshold(trained([Learner.LOGISTIC], **old), 0.3)
    applied = apply_model(project, features_project(y=new["y"], A=new["a"]).dataset)
    peer = make_pipeline(StandardScaler(), LogisticRegression()).fit(old["a"][:, None], old["y"])
    expected = peer.predict_proba(new["a"][:, None])[:, 1]
    assert contents(applied.dataset)["logistic"] == pytest.approx(expected, abs=1e-5)
    assert (
        contents(applied.dataset)["Decision"] == np.where(expected >= 0.3, "flagged", "not flagged").tolist()
    )
    with pytest.raises(Refusal, match='lacks 1 column that the model learns from: "a"'):
        apply_model(project, features_project(y=[1, 0], b=[1, 2]).dataset)


@pytest.fixture
def with_test_file(read, write):
    project = Project(Data(read(as_csv(mixed_columns(6))), roles=Roles("y", "1")))
    test = mixed_columns(7, 80)
    test["kind"] = ["violet", *map(str.upper, test["kind"][1:])]
    return training.use_test_file(read_file(write(as_csv(test), "test.csv")), training.train(project, QUICK))


def test_a_test_file_takes_the_place_of_the_folds_and_gives_it_back(with_test_file):
    project = with_test_file
    assert (project.on_test_rows.evaluation_set.rows, project.evaluation_set.rows) == (80, 200)
    assert project.decision.best.point == trained(**mixed_columns(6)).decision.best.point
    assert auc(project, "logistic") > 0.75
    assert scores(training.use_folds(project))["tree"] == pytest.approx(
        scores(trained(**mixed_columns(6)))["tree"]
    )
    with pytest.raises(Refusal, match="the training file itself"):
        training.use_test_file(project.data.training_file.dataset, project)


def test_trained_models_are_saved_and_recovered_whole(with_test_file, tmp_path):
    project = training.add_recalibration(
        "knn", Learner.PLATT, ResamplingSettings.resamples.set(with_test_file, 100)
    )
    save_project(project, path := tmp_path / "work.isoline")
    (snapshots := Snapshots(tmp_path / "own")).keep(project, "title", None, None, no_progress)

    def state(own):
        applied = apply_model(own, project.data.training_file.dataset)
        return own.data.binary_models, findings(own), repr(contents(applied.dataset))

    recovered = Snapshots(snapshots.folder).recover(no_progress).project
    assert state(load_project(path)) == state(project) == state(recovered)


def test_reloading_trains_again_and_a_new_label_drops_the_models(read):
    project = training.train(Project(Data(read(as_csv(mixed_columns(8))), roles=Roles("y", "1"))), QUICK)
    project.dataset.source.path.write_text(as_csv(mixed_columns(9, 150)))
    reloaded = training.reloaded(edits.set_miss_cost(project, Fraction(3)), no_progress)
    assert scores(reloaded)["knn"] == pytest.approx(scores(trained(**mixed_columns(9, 150)))["knn"])
    assert reloaded.settings(CostSettings).miss == 3
    own, roles = project.data.own_dataset, project.data.own_roles
    assert scores(training.revised(own, None, roles, project, no_progress))["knn"] is scores(project)["knn"]
    flipped = training.revised(own, None, replace(roles, positive="0"), project, no_progress)
    assert (flipped.data.binary_models, flipped.dataset.names) == ((), own.names)


def test_version_2_opens_whole():
    project = load_project(FIXTURES / "version-2.isoline")
    assert [(each.name, each.spec.learner) for each in project.data.binary_models] == [
        ("tree", Learner.TREE),
        ("tree isotonic", Learner.ISOTONIC),
    ]
    assert (project.data.training_file.dataset.rows, project.evaluation_set.rows) == (40, 20)
    assert project.settings(TrainingSettings).settings_of(Learner.TREE) == {"depth": 2}
    assert (
        project.settings(TreeSettings).leaves,
        project.settings(LossSettings).margin,
        project.settings(CalibrationSettings).bins,
    ) == (3, 1.5, 4)
    assert project.settings(RankingSettings).typed == ((1, 0), (1, 1))


def test_version_2_keeps_the_settings_of_patterns_regression_clusters_and_the_report():
    project = load_project(FIXTURES / "version-2-views.isoline")
    assert project.settings(RuleSettings) == RuleSettings(RuleTab.GRAPH, filter="lift > 1")
    assert project.settings(MiningSettings) == MiningSettings(
        Fraction(1, 10), None, Fraction(3, 5), 3, frozenset({"kind=red"})
    )
    assert project.settings(SubgroupSettings) == SubgroupSettings("a")
    assert project.settings(SearchSettings) == SearchSettings(depth=2, top=4, dropped=frozenset({"b"}))
    assert project.settings(RegressionSettings) == RegressionSettings(
        "a", "b", (Fit(Form.STEPS, 3),), (Term("b", (1, 2)),)
    )
    assert project.settings(VarianceSettings) == VarianceSettings(Truth.PEAK, noise=0.5, degree=4)
    assert project.settings(NeighbourSettings) == NeighbourSettings(k=7, query_across=0.25)
    assert project.settings(ClusterSettings) == ClusterSettings(
        dropped=frozenset({"kind"}),
        k=2,
        initial_centres=InitialCentres(("a", "b"), ((0.0, 1.0), (2.0, -1.0))),
    )
    assert project.settings(ReportSettings) == ReportSettings(
        "Q3", "For the board.", frozenset({"tree"}), frozenset({"rules"})
    )
    assert project.settings(FailureSettings).is_wanted
