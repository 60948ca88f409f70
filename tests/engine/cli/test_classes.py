import numpy as np
import pytest

from engine.cli.run import run_command
from tests.helpers import as_csv, class_columns

PROBABILITIES = "y,pa,pb,pc\na,.7,.1,.2\nb,0,1,0\nc,0,0,1\n"
BY_NAME = "--probability c=pc --probability a=pa --probability b=pb"


@pytest.fixture
def classes(command, write):
    def run(content, options, costs=None):
        more = ["--costs", write(costs, "costs.csv")] if costs else []
        return command("classes", write(content), "--label=y", *options.split(), *more)

    return run


@pytest.mark.parametrize("gap", ["", "NA"])
def test_predictions_that_are_none_of_the_classes_are_refused(classes, gap):
    assert "but the classes are" in classes(f"y,p\n1,cat\n2,dog\n3,{gap}\n", "--predicted p")


def test_predictions_are_matched_by_name_and_a_new_class_is_kept(classes):
    result = classes("y,p\ncat,CAT\ndog, cat\ndog,fox\nfox?,\nDog,dog\n", "--predicted p --ignore-case")
    assert (result["rows"], result["left_out"], result["accuracy"]) == (4, 1, 0.5)
    assert result["table"]["dog"] == {"cat": 1, "dog": 1, "fox": 1, "fox?": 0}
    assert result["per_class"]["fox"] == {"cases": 0, "precision": 0, "recall": None, "f1": 0, "auc": None}
    assert (result["squared_error"], result["bayes"]) == (None, None)


@pytest.mark.parametrize(
    "costs",
    [
        "actual,a,b,c\na,0,1,6\nb,2,0,1\nc,9,3,0\n",
        "```csv\nactual,a,b,c\na,0,1,6\nb,2,0,1\nc,9,3,0\n```\n",
        "Exported by,Ann\nDate,May\n\nactual,a,b,c\na,0,1,6\nb,2,0,1\nc,9,3,0\n",
        "Costs in euros\n\n;C;A;B\nB;1;2;0\nC;0;9,0;3\nA;6;0;1\n",
        "actual,a,b,c,d\na,0,1,6,1\nb,2,0,1,1\nc,9,3,0,1\nd,1,1,1,0\n",
    ],
)
def test_costs_are_matched_by_name_however_they_are_saved(classes, costs):
    result = classes(PROBABILITIES, BY_NAME, costs)
    assert (result["bayes"]["table"]["a"], result["bayes"]["cost"], result["cost"]) == (
        {"a": 0, "b": 1, "c": 0},
        pytest.approx(1 / 3),
        0,
    )


@pytest.mark.parametrize("corner", ["", "actual"])
def test_costs_for_numbered_classes(classes, corner):
    content = "y,p0,p1,p2\n0,.7,.1,.2\n1,0,1,0\n2,0,0,1\n"
    result = classes(
        content,
        "--probability 0=p0 --probability 1=p1 --probability 2.0=p2",
        f"{corner},0,1,2\n0,0,1,6\n1,2,0,1\n2,9,3,0\n",
    )
    assert result["bayes"]["table"]["0"]["1"] == 1


def test_ties_rounding_and_a_class_with_an_equals_sign(classes):
    content = "y,p,q,r\n<=5,.33,.33,.33\n>5,.5,.5,0\nx,0,0,1\n"
    result = classes(content, "--probability <=5=p --probability >5=q --probability x=r")
    assert (result["accuracy"], result["tied"]) == (pytest.approx((1 / 3 + 1 / 2 + 1) / 3), 2)


@pytest.mark.parametrize(
    ("content", "options", "costs", "cause"),
    [
        (
            PROBABILITIES,
            "--probability a=pa --probability b=pb",
            None,
            'no column for the class "c" (first on line 4)',
        ),
        (PROBABILITIES.replace(".7", "1.7"), BY_NAME, None, "line 2 has one outside 0 to 1"),
        (PROBABILITIES.replace(".7", ".4"), BY_NAME, None, "on line 2 they add up to 0.700"),
        (PROBABILITIES, "--probability a=pa --probability a=pb", None, "two columns for the class"),
        (PROBABILITIES, "--predicted pa", None, "predicts"),
        (PROBABILITIES, BY_NAME, "actual,a,b\na,0,1\nb,1,0\n", 'one row for "c"'),
        (PROBABILITIES, BY_NAME, "actual,a,b,c\na,0,1,6\nb,2,,1\nc,9,3,0\n", "line 3"),
        (
            PROBABILITIES,
            BY_NAME,
            "actual,a,b,c,ask\na,0,1,6,1\nb,2,0,1,1\nc,9,3,0,1\n",
            '"ask", which is no class',
        ),
    ],
)
def test_bad_input_is_refused_by_its_cause(classes, content, options, costs, cause):
    assert cause in classes(content, options, costs)


def test_other_scores_rank_but_are_no_probabilities(classes):
    result = classes("y,p,q\na,3,-1\nb,0,2\n", "--class-score a=p --class-score b=q")
    assert (result["auc"], result["log_loss"], result["bayes"]) == (1, None, None)


@pytest.fixture
def train(command, write):
    return lambda options, **changes: command(
        "train", write(as_csv({**class_columns(0), **changes})), "--label=y", *options.split()
    )


def test_every_scheme_and_a_saved_code_can_be_trained(train, write):
    code = write("Class;x;y;z\nOAK;+;+;0\nelm;-;0;+\nfir;0;-;-\n", "code.csv")
    schemes = [
        "one-vs-rest",
        "fixed-order",
        "one-vs-one",
        "one-vs-one-asymmetric",
        "exhaustive",
        "sparse-random",
    ]
    models = train(f"--learner logistic --code {' --code '.join(schemes)}")["models"]
    assert [each["name"] for each in models] == [f"logistic, {scheme}" for scheme in schemes]
    assert all(each["accuracy"] > 0.7 and each["auc"] > 0.85 for each in models)
    assert train(f"--learner logistic --code {code}")["accuracy"] == models[2]["accuracy"]


@pytest.mark.parametrize(
    "options", ["--learner linear", "--learner bayes --code fixed-order", "--learner knn --code one-vs-one"]
)
def test_no_result_depends_on_how_the_classes_are_spelled(train, options):
    renamed = [{"oak": "a", "elm": "c", "fir": "b"}[name] for name in class_columns(0)["y"]]
    assert train(options)["accuracy"] == pytest.approx(train(options, y=renamed)["accuracy"])


def test_nothing_is_learned_from_noise_and_a_lone_case_is_noted(train):
    labels = ["yew", *np.random.default_rng(1).permutation(class_columns(0)["y"])[1:]]
    result = train("--learner tree --code one-vs-one", y=labels)
    assert result["accuracy"] < 0.5
    assert "yew" in " ".join(result["notes"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--code one-against-all", "neither a file nor a scheme"),
        ("--code one-vs-one --decode cascade", "fixed order"),
        ("--code one-vs-one --positive oak", "keeps every class"),
        ("--cost-fn 5", "--cost-fn needs two"),
    ],
)
def test_a_bad_option_is_refused(train, options, cause):
    assert cause in train(f"--learner logistic {options}")


def test_an_invalid_code_is_refused_by_its_faults(train, write):
    code = write("oak,1,1,-1\nelm,1,-1,1\nfir,1,1,-1\n", "code.csv")
    assert "equal rows and a column that lacks a side" in train(f"--learner logistic --code {code}")


def test_a_saved_model_reports_and_classifies_a_new_file(train, command, write, tmp_path):
    project, out, new = tmp_path / "model.isoline", tmp_path / "out.csv", class_columns(1)
    accuracy = train(f"--learner logistic --code one-vs-one --out {project}")["accuracy"]
    assert command("report", project, "--report", tmp_path / "report.html")["accuracy"] == accuracy
    assert "Codes side by side" in (tmp_path / "report.html").read_text()
    assert run_command(["score", str(project), str(write(as_csv(new), "new.csv")), "--out", str(out)]) == 0
    predicted = [line.split(",")[1].strip('"') for line in out.read_text().splitlines()[1:]]
    assert np.mean(np.array(predicted) == new["y"]) > 0.7
