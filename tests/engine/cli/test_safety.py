"""No command loses a file or a value, and each failure is one line."""

import os
import subprocess
import sys

import pytest

import main
from engine.cli.run import run_command
from engine.commands import info
from gui import system_libraries
from tests.helpers import csv_columns, workbook

CLASSES = "y,x\n" + "".join(f"{'abc'[row % 3]},{row % 3 * 4 + row / 10}\n" for row in range(18))
COSTS = "actual,a,b,c\na,0,1,6\nb,2,0,1\nc,9,3,0\n"
TRAIN = ("--label=y", "--learner=tree", "--folds=3")


@pytest.mark.parametrize(
    ("option", "content"),
    [("--costs", COSTS), ("--code", "class,p,q\na,1,1\nb,-1,1\nc,1,-1\n"), ("--test", CLASSES)],
)
@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_no_output_replaces_any_input(command, write, tmp_path, option, content, link):
    other = out = write(content, "other.csv")
    if link:
        link(other, out := tmp_path / "link.csv")
    assert "never replaced" in command("train", write(CLASSES), *TRAIN, option, other, "--out", out)
    assert other.read_text() == content


def test_nor_does_a_report(command, write):
    costs = write(COSTS, "costs.html")
    assert "never replaced" in command("train", write(CLASSES), *TRAIN, "--costs", costs, "--report", costs)


def test_an_option_given_twice_is_refused_unless_it_agrees(evaluate):
    content = "y,s\n1,0.9\n0,0.2\n"
    assert "--threshold is given twice" in evaluate(content, "--threshold 0.3 --threshold 0.5")
    assert "--label is given twice" in evaluate(content, "--label s")
    assert '"s" twice' in evaluate(content, "--boundary s=1 --boundary s=2")
    assert evaluate(content, "--threshold 0.3 --threshold 0.3")["rows"] == 2


def test_text_keeps_a_column_of_numbers_as_text(command, write):
    path = write("zip,x\n10115,1\n20095,2\n")
    assert [each["kind"] for each in command("info", path, "--text=ZIP")["columns"]] == ["category", "number"]
    assert 'no column "code"' in command("info", path, "--text=code")


@pytest.mark.parametrize(
    ("pairs", "accuracy"),
    [
        ("1.1,1.1 1.10,1.1 1.2,1.2 2.1,2.1", 0.75),
        ("1.1,1.10 1.10,1.10 1.2,1.2 2.1,2.1", 0.75),
        ("1.50,1.5 2.50,2.5 3.0,3 3,2.5", 0.75),
        ("1.10,1.10 1.10,1.1 V45,V45 V45,V45", None),
    ],
)
def test_predictions_match_classes_by_their_spelling(command, write, pairs, accuracy):
    result = command("classes", write("y,p\n" + pairs.replace(" ", "\n")), "--label=y", "--predicted=p")
    assert result["accuracy"] == accuracy if accuracy else 'predicts "1.1"' in result


def test_costs_tell_such_classes_apart(command, write):
    costs = write("actual,1.1,1.10\n1.1,0,1\n1.10,8,0\n", "costs.csv")
    data = write("y,p\n1.1,1.1\n1.10,1.1\n1.10,1.10\n1.1,1.1\n")
    assert command("classes", data, "--label=y", "--predicted=p", "--costs", costs)["cost"] == 2


def test_a_scored_file_keeps_its_cells(command, write, tmp_path):
    command("train", write(CLASSES), *TRAIN, "--out", project := tmp_path / "work.isoline")
    new = write("account,x\n400000001000,0.10\n+447700900110,NA\n", "new.csv")
    assert run_command(["score", str(project), str(new), "--out", str(out := tmp_path / "out.csv")]) == 0
    assert [csv_columns(out)[name] for name in ("account", "x")] == list(csv_columns(new).values())


@pytest.mark.parametrize("given", [[], ["--score=p"]])
def test_a_model_of_percentages_refuses_another_files_plain_numbers(command, write, tmp_path, capsys, given):
    data = write("y,p,x\n" + "".join(f"{row // 10},{row * 5}%,{row % 7}\n" for row in range(20)))
    command("train", data, *TRAIN, *given, "--out", project := tmp_path / "work.isoline")
    words = ["score", project, write("p,x\n10,1\n20,2\n", "new.csv"), "--out", tmp_path / "out.csv"]
    assert run_command([*map(str, words), "--model", "p" if given else "tree"]) == 2
    assert 'held percentages, but line 2 of "new.csv"' in capsys.readouterr().err


def test_a_refusal_about_garbled_values_offers_the_encoding(command, write):
    path = write("y,s\nболен,0.9\nздоров,0.2\n", encoding="cp1251")
    words = ("evaluate", path, "--label=y", "--score=s", "--positive=болен")
    assert "Windows-1252" in command(*words)
    assert "--encoding" in command(*words)
    assert command(*words, "--encoding=cp1251")["positive"] == "болен"


def test_a_refusal_about_formulas_says_that_they_have_no_values(command, write):
    path = write(workbook(S=[["y", "risk"], [1, "=A2/2"], [0, "=A3/2"]]), "book.xlsx")
    assert "no saved value" in command("evaluate", path, "--label=y", "--score=risk")


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("can't start new thread")])
def test_running_out_of_memory_is_one_line(command, write, monkeypatch, error):
    def fail(dataset):
        raise error

    monkeypatch.setattr(info, "summaries_of", fail)
    assert "not enough memory" in command("info", write(CLASSES))


@pytest.mark.skipif(sys.platform != "linux", reason="it writes to /dev/full")
@pytest.mark.parametrize("words", [["--help"], ["info", "input.csv"], ["rules", "input.csv", "--json"]])
def test_a_full_disk_on_standard_output_is_one_line(write, tmp_path, words):
    write(CLASSES)
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = subprocess.run(
            [sys.executable, main.__file__, *words],
            cwd=tmp_path,
            stdout=full,
            stderr=subprocess.PIPE,
            check=False,
        )
    assert (done.returncode, done.stderr) == (
        2,
        b"isoline: The output cannot be written: No space left on device.\n",
    )


def test_a_reader_that_leaves_is_no_failure(write):
    words = [sys.executable, main.__file__, "rules", write(CLASSES), "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        running.stdout.close()
        assert (running.stderr.read(), running.wait()) == (b"", 0)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems need no such libraries")
def test_missing_system_libraries_are_named_before_qt_is_loaded(monkeypatch, capsys):
    monkeypatch.setitem(system_libraries.X11_LIBRARIES, "libabsent.so.1", "libabsent1")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    assert main.window() == 2
    assert "libabsent1" in capsys.readouterr().err.partition("apt-get install")[2]
