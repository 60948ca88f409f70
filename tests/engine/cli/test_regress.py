import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

import engine as isoline

FIVE = "x,y\n1.0,1.2\n2.5,2.0\n4.1,3.7\n6.1,4.6\n7.9,7.0\n"


@pytest.fixture
def regress(command, write):
    return lambda content, options: command("regress", write(content), "--target=y", *options.split())


def test_a_line_through_the_five_points(regress):
    found = regress(FIVE, "--feature x --at 10 --at -1")
    assert (found["rows"], found["parameters"], found["unique"], found["overfits"]) == (5, 2, True, False)
    assert found["predictions"] == pytest.approx(
        np.polyval([24.81 / 30.368, 3.7 - 4.32 * 24.81 / 30.368], [10, -1])
    )
    assert (found["sse"], found["cross_validated"]["mse"]) == pytest.approx((0.570766, 0.4004), abs=1e-4)


@pytest.mark.parametrize(
    ("form", "parameters"), [("--degree 3", 4), ("--degree 4", 5), ("--steps 5", 9), ("--neighbours 1", None)]
)
def test_it_says_what_overfits(regress, form, parameters):
    found = regress(FIVE, f"--feature x {form}")
    assert (found["parameters"], found["overfits"]) == (parameters, True)
    assert "overfits" in found["notes"][0]


def test_with_no_unique_fit_it_predicts_only_where_all_agree(regress):
    found = regress(FIVE, "--feature x --degree 5 --at 10 --at 2.5")
    assert (found["parameters"], found["unique"], found["predictions"]) == (
        6,
        False,
        [None, pytest.approx(2)],
    )
    assert "no unique fit" in found["notes"][0]


def test_a_refusal_offers_only_options_that_the_command_has(regress):
    rows = "".join(f"{n}.5,{n % 3},{n}\n" for n in range(20))
    said = regress(f"x,z,y\n{rows}about 3,3,3\n", "--feature x --feature z")
    assert "--missing" in said
    assert "--drop" not in said


def test_a_cubic_in_years_has_a_readable_equation(regress):
    rows = "".join(f"{year},{(year - 2004) ** 3 - 2 * (year - 2004)}\n" for year in range(2001, 2008))
    found = regress(f"x,y\n{rows}", "--feature x --degree 3 --at 2009")
    assert (found["sse"], found["predictions"]) == (0, [pytest.approx(115)])
    assert found["equation"] == "y = −2 (x − 2004) + 1 (x − 2004)³"


def test_powers_and_categories(regress):
    rows = [(a, b, kind) for a in range(5) for b in range(1, 4) for kind in ("red", "blue")]
    text = "".join(
        f"{a},{b},{kind},{1 + 2 * a - a**4 + 3 * b**2 + 5 * (kind == 'red')}\n" for a, b, kind in rows
    )
    found = regress(
        f"a,b,kind,y\n{text}1,2,,3\n",
        "--feature b --feature kind --feature a --powers a=1,4 --powers b=2 --at 10,Red,2",
    )
    assert found["equation"] == "y = 1 + 2 a − 1 a⁴ + 3 b² + 5 [kind = red]"
    assert (found["parameters"], found["left_out"], found["predictions"]) == (5, 1, [pytest.approx(294)])


def test_imported_predictions_are_judged_on_the_same_rows(regress):
    found = regress("y,a,b\n1,1,2\n2,3,4\n3,3,5\n9,,9\n", "--predicted a --predicted b")
    assert [(each["name"], each["sse"]) for each in found["models"]] == [("a", 1), ("b", 9)]
    assert (found["rows"], found["left_out"]) == (3, 1)
    assert found["verdict"].startswith("No clear winner: 3 rows cannot tell a from b")


@pytest.mark.parametrize(
    "days", [("2024-01-20", "2024-01-22", "2024-01-26"), ("20/01/2024", "22/01/2024", "26/01/2024")]
)
def test_dates_in_any_spelling(regress, days):
    content = "x;y\n" + "".join(f"{day};{y}\n" for day, y in zip(days, ("0,5", "2,5", "6,5"), strict=True))
    assert regress(content, "--feature x --at 2024-01-30")["predictions"] == [pytest.approx(10.5)]


@pytest.mark.parametrize(
    ("content", "r2", "unique"),
    [("x,y\n1,2\n", None, False), ("x,y\n1,0.1\n2,0.1\n3,0.1\n", None, True), ("x,y\n1,2\n1,4\n", 0, False)],
)
def test_one_row_and_constant_columns(regress, content, r2, unique):
    found = regress(content, "--feature x")
    assert (found["r2"], found["unique"]) == (r2, unique)


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (FIVE, "", "--feature"),
        (FIVE + "8.5,7\nabout 9,8\n", "--feature x", '"about 9"'),
        (FIVE, "--feature y", "is the target"),
        (FIVE, "--feature x --degree 99", "0 to 20"),
        (FIVE, "--feature x --at soon", "--at"),
        (FIVE, "--feature x --powers z=2", '"z"'),
        ("x,y\n1,\n,2\n", "--feature x", "No row has a value"),
        ("x,y\n1,low\n2,high\n", "--feature x", '"low"'),
        ("x,y\n1,1e300\n2,1\n", "--feature x", "larger unit"),
        ("x,z,y\n1,a,1\n2,b,1\n", "--feature x --feature z --at 1", "2 values"),
        ("x,z,y\n1,a,1\n2,b,1\n", "--feature x --feature z --at 1,c", 'has "c"'),
        ("x,z,y\n1,a,1\n2,b,1\n", "--feature z --steps 2", "must be a number"),
        ("x,y\n" + "".join(f"n{n},{n}\n" for n in range(400)), "--feature x", "limit of 300"),
    ],
    ids=range(13),
)
def test_refusals_name_the_cause(regress, content, options, cause):
    assert cause in regress(content, options)


def predictions(size=300, **spreads):
    random = np.random.default_rng(0)
    y = random.normal(0, 5, size)
    return pd.DataFrame(
        {"y": y, **{name: y + random.normal(0, each, size) for name, each in spreads.items()}}
    )


def test_predictions_get_the_peers_figures_and_a_paired_test():
    frame = predictions(a=1, b=1, poor=2)
    found = isoline.regress(frame, target="y", predicted=["a", "b", "poor"])
    assert (found.rmse, found.mae, found.r2, found.bias) == pytest.approx(
        (
            metrics.root_mean_squared_error(frame.y, frame.a),
            metrics.mean_absolute_error(frame.y, frame.a),
            metrics.r2_score(frame.y, frame.a),
            (frame.a - frame.y).mean(),
        )
    )
    assert found.bias_ci == pytest.approx(tuple(stats.ttest_rel(frame.a, frame.y).confidence_interval()))
    peer = stats.ttest_rel((frame.a - frame.y) ** 2, (frame.b - frame.y) ** 2)
    first = found.comparisons.iloc[0]
    assert (first.a, first.b, first.p) == ("a", "b", pytest.approx(peer.pvalue, rel=0.1))
    assert first.difference_ci == pytest.approx(tuple(peer.confidence_interval()), rel=0.1)
    assert not found.told_apart
    assert found.verdict.startswith("No clear winner")
    assert found.notes[0].endswith("Clearly worse: poor.")
    assert found.plots == ["against-actual", "residuals"]
    assert isoline.regress(frame, target="y", predicted=["poor", "a"]).told_apart


def test_validation_rows_choose_and_test_rows_judge():
    frame = predictions(a=1, b=1).assign(split=["train", "valid", "test"] * 100)
    frame.loc[frame.split == "valid", "b"] += 2
    frame.loc[frame.split == "test", "a"] += 2
    found = isoline.regress(frame, target="y", predicted=["a", "b"])
    test = frame[frame.split == "test"]
    assert (found.leader, found.told_apart, found.rows) == ("a", False, 100)
    assert found.verdict == "The validation rows chose a, but b does better on the test rows."
    assert found.mse == pytest.approx(metrics.mean_squared_error(test.y, test.a))


def test_a_fit_learns_from_the_training_rows_alone_and_is_chosen_on_the_validation_rows():
    frame = predictions(x=1, a=1.5).assign(split=["train", "valid", "test"] * 100)
    frame.loc[frame.split == "valid", "x"] += 10
    found = isoline.regress(frame, target="y", features="x", predicted="a")
    train, test = (frame[frame.split == each] for each in ("train", "test"))
    line = np.polyval(np.polyfit(train.x, train.y, 1), test.x)
    assert found.cross_validated["mse"] == pytest.approx(metrics.mean_squared_error(test.y, line))
    assert found.leader == "a"


@pytest.mark.parametrize("role", ["group", "count"])
def test_copies_of_rows_make_no_winner_surer(role):
    frame = predictions(40, a=1, b=1.1)
    copied = pd.concat([frame.assign(unit=range(40))] * 30) if role == "group" else frame.assign(unit=30)
    once = isoline.regress(frame, target="y", predicted=["a", "b"])
    found = isoline.regress(copied, target="y", predicted=["a", "b"], **{role: "unit"})
    assert (found.comparisons.p[0], *found.rmse_ci) == pytest.approx((once.comparisons.p[0], *once.rmse_ci))
