import csv

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, brier_score_loss, log_loss, roc_auc_score

from engine.cli.run import run_command
from engine.project.data import BinaryView
from engine.project.models.binary_view import open_binary_view
from engine.project.models.class_comparison import comparison_of
from engine.storage.files import load_project, save_project
from tests.helpers import as_csv, mixed_columns

COLUMNS = mixed_columns(0)


@pytest.fixture
def train(command, write):
    return lambda options, content=None: command(
        "train", write(content or as_csv(COLUMNS)), "--label=y", *options.split()
    )


def exported(path):
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    return {name: [row[name] for row in rows] for name in rows[0]}


def test_every_learner_learns_and_its_figures_are_those_of_its_scores(train, tmp_path):
    names = ["boosting", "tree", "knn", "linear", "logistic", "bayes", "forest"]
    result = train(
        f"--learner {' --learner '.join(names)} --set forest.trees=10 --set boosting.trees=20 "
        f"--resamples 0 --out {tmp_path / 'out.csv'}"
    )
    assert [model["name"] for model in result["models"]] == names
    for model in result["models"]:
        scores = np.array(exported(tmp_path / "out.csv")[model["name"]], dtype=float)
        assert 0.7 < model["auc"] == pytest.approx(roc_auc_score(COLUMNS["y"], scores))
        assert model["accuracy"] == pytest.approx(accuracy_score(COLUMNS["y"], scores >= 0.5))


def test_ids_scores_and_copies_are_left_out_unless_named(train):
    extra = {
        "row": range(200),
        "old": COLUMNS["y"] + COLUMNS["a"] / 99,
        "twin": np.where(COLUMNS["y"], "sick", "well"),
    }
    content = as_csv({**COLUMNS, **extra})
    result = train("--learner logistic --score old", content)
    assert (result["features"], list(result["not_features"])) == (["a", "b", "kind"], ["row", "old", "twin"])
    assert [model["name"] for model in result["models"]] == ["logistic", "old"]
    assert "Alone, old" in " ".join(train("--learner logistic", content)["notes"])
    assert train("--learner logistic --feature TWIN --feature row", content)["features"] == ["row", "twin"]


def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_models(train):
    saved = (
        "Loans\n\n" + as_csv(COLUMNS).replace(",", ";").replace(".", ",").replace("red", "Red", 20) + ";;;\n"
    )
    assert train("--learner tree", saved)["models"] == train("--learner tree")["models"]


def test_the_seed_changes_the_folds_and_rows_without_a_label_are_counted(train):
    assert train("--learner tree --seed 1")["models"][0]["auc"] != train("--learner tree")["models"][0]["auc"]
    result = train("--learner tree", as_csv(COLUMNS) + ",1,2,red\n")
    assert (result["rows"], result["left_out"]) == (200, 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--learner svm", 'no learner "svm"'),
        ("--learner tree --feature y", "is the label"),
        ("--learner tree --feature a --drop a", "both"),
        ("--learner tree --set tree.leaves=3", 'no setting "leaves"'),
        ("--learner tree --set tree.leaf=0", "from 1 to"),
        ("--learner tree --set knn.neighbours=3", "not being trained"),
        ("--learner tree --folds 1", "from 2 to 100"),
        ("--learner tree --out scores.pkl", "scores.pkl"),
        ("--learner tree --group town", 'no column "town"'),
    ],
)
def test_a_bad_option_is_refused_by_name(train, options, cause):
    assert cause in train(options)


def test_a_saved_model_scores_a_new_file_and_overwrites_nothing(train, write, tmp_path, capsys):
    project, out = tmp_path / "model.isoline", tmp_path / "out.csv"
    test = write(as_csv(mixed_columns(1, 50)), "test.csv")
    result = train(f"--learner logistic --cost-fn 5 --test {test} --out {project}")
    assert run_command(["score", str(project), str(test), "--out", str(out)]) == 0
    best = result["models"][0]["best"]
    assert (result["rows"], exported(out)["Decision"].count("flagged")) == (50, best["tp"] + best["fp"])
    assert run_command(["score", str(project), str(out), "--out", str(out)]) == 2


def test_evaluate_reports_losses_and_calibration(evaluate):
    (model,) = evaluate("y,s\n1,0.9\n0,0.4\n1,0.3\n0,0.2\n", "--cost-fn 3")["models"]
    labels, scores = [1, 0, 1, 0], [0.9, 0.4, 0.3, 0.2]
    assert model["calibration"]["squared_error"] == pytest.approx(brier_score_loss(labels, scores))
    assert model["calibration"]["bayes_threshold"] == 0.25
    assert model["losses"]["logistic"] == pytest.approx(log_loss(labels, scores) / np.log(2))
    assert (model["ranking"]["error"], model["ranking"]["wrong_pairs"]) == (0.25, 1)


def test_evaluate_needs_a_boundary_for_other_scores(evaluate):
    content = "y,s\n1,2\n0,-0.5\n0,1\n1,0\n"
    (model,) = evaluate(content)["models"]
    assert (model["losses"], model["calibration"]) == (None, None)
    assert evaluate(content, "--boundary s=0")["models"][0]["losses"]["hinge"] == 7 / 8
    assert "not probabilities" in evaluate(content, "--scores-are s=probability")


def test_importances_are_given_only_when_asked_for(train):
    assert train("--learner logistic")["importances"] == []
    rows = train("--learner logistic --learner tree --recalibrate isotonic --importances")["importances"]
    assert sorted((row["model"], row["feature"]) for row in rows) == [
        (model, feature) for model in ("logistic", "tree") for feature in ("a", "b", "kind")
    ]
    assert all(row["range"][0] <= row["importance"] <= row["range"][1] for row in rows)


def test_costs_from_a_column_segments_and_todays_rule_are_as_evaluate_has_them(
    train, command, write, tmp_path
):
    random = np.random.default_rng(0)
    columns = {
        **COLUMNS,
        "amount": random.integers(1, 30, 200),
        "old": COLUMNS["a"] + random.normal(size=200),
    }
    options = "--cost-fn amount --cost-fp 4 --by kind --current old=0 --resamples 200 --score old"
    trained = train(f"--learner logistic {options} --out {tmp_path / 'out.csv'}", as_csv(columns))
    scored = write(as_csv({**columns, "logistic": exported(tmp_path / "out.csv")["logistic"]}), "scored.csv")
    judged = command("evaluate", scored, "--label=y", *options.split(), "--score=logistic")
    assert (trained["cost_columns"]["fn"], len(trained["segments"]["kind"]["groups"])) == ("amount", 3)
    for key in ("recommended", "current", "segments"):
        assert trained[key] == judged[key]


def test_with_many_classes_the_training_file_chooses_and_the_test_file_only_judges(train, write, tmp_path):
    random = np.random.default_rng(0)
    x, y = random.uniform(0, 3, (2, 240)), np.tile(["a", "b", "c"], 80)
    # The training file's classes lie in stripes, which a line cannot follow, and the test file's in order.
    stripes, ordered = y[(x[0] * 3).astype(int)], y[x[1].astype(int)]
    content, options = (
        as_csv({"y": stripes, "x": x[0]}),
        "--learner logistic --learner tree --set tree.leaf=3",
    )
    test = write(as_csv({"y": ordered, "x": x[1]}), "test.csv")
    result = train(f"{options} --test {test} --out {tmp_path / 'saved.isoline'}", content)
    logistic, tree = result["models"]
    assert logistic["accuracy"] > tree["accuracy"]
    assert (
        (result["name"], result["chosen_on_rows"]) == (train(options, content)["name"], 240) == ("tree", 240)
    )
    save_project(
        open_binary_view(BinaryView("b"), load_project(tmp_path / "saved.isoline")),
        tmp_path / "sides.isoline",
    )
    project = load_project(tmp_path / "sides.isoline")
    assert comparison_of(project).best.name == project.decision.best.candidate.name == "tree"
    assert project.evaluation_set.totals.pos == np.sum(stripes == "b")
    assert project.on_test_rows.evaluation_set.totals.pos == np.sum(ordered == "b")
