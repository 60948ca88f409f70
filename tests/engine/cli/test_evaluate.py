import os
import subprocess
import sys
from pathlib import Path

import pytest

import main
from engine import __version__
from engine.cli.arguments import opens_window

TREE = "y,s,n\n1,-1,20\n0,-1,40\n1,1,10\n0,1,5\n1,2,20\n0,2,5\n"


def test_the_spam_tree_as_counts(evaluate):
    result = evaluate(TREE, "--count n --threshold -1e-3 --prevalence 10% --cost-fn 9 --resamples 0")
    model = result["models"][0]
    assert (result["rows"], result["positives"], result["negatives"], model["auc"]) == (6, 50, 50, 0.71)
    expected = {"threshold": 1, "tp": 30, "fn": 20, "fp": 10, "tn": 40, "precision": 0.25, "cost": 0.54}
    assert model["at_threshold"].items() >= expected.items()
    assert result["recommended"].items() >= {"model": "s", "threshold": 1}.items()


def test_infinite_and_undefined_values_are_strict_json(evaluate):
    assert evaluate("y,s\n1,inf\n0,2\n")["recommended"]["threshold"] == "inf"
    model = evaluate("y,s\n0,1\n0,2\n", "--prevalence 0.1 --threshold 3")["models"][0]
    assert (model["auc"], model["best"], model["at_threshold"]["cost"]) == (None, None, None)


def test_words_are_predictions_but_numbers_are_never_flipped_unasked(evaluate):
    assert evaluate("y,s\na,a\nb,b\n", "--positive b")["models"][0]["auc"] == 1
    assert evaluate("y,s\n0,0\n1,1\n", "--positive 0")["models"][0]["auc"] == 0
    assert evaluate("y,s\n0,0\n1,1\n", "--positive 0 --predicted s")["models"][0]["auc"] == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--cost-fn -1", "--cost-fn"),
        ("--prevalence 2", "2%"),
        ("--lower-is-positive n", "--score"),
        ("--score t", '"s"'),
        ("--report out.doc", ".pdf or .html"),
        ("--encoding klingon", "--encoding"),
        ("--header-row 99", "line 99"),
        ("--frobnicate", "--help"),
    ],
)
def test_a_refusal_is_one_line_that_names_the_way_out(evaluate, options, words):
    assert words in evaluate(TREE, options)


def test_a_command_needs_neither_qt_nor_a_display_nor_unicode(write, tmp_path):
    script = "import sys, main; main.main(); assert not {'PySide6', 'pyqtgraph'} & set(sys.modules)"
    words = [
        "evaluate",
        write(TREE),
        "--label=y",
        "--score=s",
        "--count=n",
        "--report",
        tmp_path / "report.html",
    ]
    variables = {**os.environ, "PYTHONIOENCODING": "ascii", "PYTHONPATH": str(Path(main.__file__).parent)}
    printed = subprocess.check_output([sys.executable, "-c", script, *words], env=variables, text=True)
    assert printed.startswith("Use s: flag a case as y = 1 when s")
    assert (tmp_path / "report.html").exists()


def test_version():
    assert (
        subprocess.check_output([sys.executable, main.__file__, "--version"], text=True)
        == f"isoline {__version__}\n"
    )


def test_only_a_file_or_nothing_opens_the_window():
    words = ([], ["scores.csv"], ["evaluate"], ["evalute"], ["--help"], ["a.csv", "b.csv"])
    assert [opens_window(each) for each in words] == [True, True, False, False, False, False]


def test_targets_and_other_aims(evaluate):
    def threshold(options):
        return evaluate(TREE, f"--count n --resamples 0 {options}")["models"][0]["best"]["threshold"]

    assert [
        threshold(each) for each in ("--min-recall 40%", "--min-recall 0.4 --cost-fp 1", "--choose f1")
    ] == [2, 1, 1]
    impossible = evaluate(TREE, "--count n --min-precision 0.99")
    assert (impossible["recommended"]["model"], impossible["models"][0]["best"]) == (None, None)
    assert "highest precision is 80.0%" in impossible["notes"][-1]


def test_certainty_is_on_by_default_and_repeats(evaluate):
    first, again, reseeded, without = (
        evaluate(TREE, f"--count n {each}") for each in ("", "", "--seed 5", "--resamples 0")
    )
    assert first == again
    model = first["models"][0]
    assert model["resampled"] != reseeded["models"][0]["resampled"]
    assert (
        model["resampled"]["cost_ci"][0]
        < 0.3
        < model["resampled"]["cost_out_of_bag"]
        < model["resampled"]["cost_ci"][1]
    )
    assert (without["models"][0]["resampled"], without["models"][0]["auc_ci"]) == (None, model["auc_ci"])
