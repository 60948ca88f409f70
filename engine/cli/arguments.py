"""The command line's grammar. It imports nothing heavy, so `--version` and `--help` are instant."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from engine import __version__
from engine.refusal import Refusal

_NEGATIVE = re.compile(r"-(\.?\d|inf)", re.IGNORECASE)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def opens_window(words: Sequence[str]) -> bool:
    """No word, or one file. Anything else is for the parser to run or refuse."""
    if len(words) != 1:
        return not words
    is_like_a_file = Path(words[0]).exists() or not words[0].isalpha()
    return words[0] not in COMMANDS and not words[0].startswith("-") and is_like_a_file


def parse(words: Sequence[str]) -> argparse.Namespace:
    # argparse takes -1e-3 and -inf for options, unless they are tied to theirs.
    tied: list[str] = []
    for word in words:
        if tied and tied[-1].startswith("--") and "=" not in tied[-1] and _NEGATIVE.match(word):
            tied[-1] += f"={word}"
        else:
            tied.append(word)
    return _parser().parse_args(tied)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="isoline",
        usage="isoline [FILE] | isoline COMMAND ...",
        description="With no command, opens the window. A command runs the same analyses without a display.",
    )
    parser.add_argument("--version", action="version", version=f"isoline {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND", prog="isoline")
    for name, (summary, add_arguments) in COMMANDS.items():
        add_arguments(commands.add_parser(name, help=summary, allow_abbrev=False))
    return parser


def _add_info(parser: argparse.ArgumentParser) -> None:
    parser.description = "Shows how a file is read, and sums up each column."
    _add_reading(parser)
    _add_output(parser)


def _add_report(parser: argparse.ArgumentParser) -> None:
    parser.description = "Prints a saved project's decision. With --report, also writes the whole report."
    parser.add_argument("project", type=Path, metavar="PROJECT", help="an .isoline file")
    _add_output(parser)


def _add_evaluate(parser: argparse.ArgumentParser) -> None:
    parser.description = "Compares models on the same rows, and recommends the cheapest model and threshold."
    _add_columns(parser, needs_scores=True)
    _add_decision(parser)
    _add_reading(parser)
    _add_output(parser)


def _add_train(parser: argparse.ArgumentParser) -> None:
    parser.description = "Trains models out of fold, compares them, and recommends a model and a threshold."
    _add_columns(parser, needs_scores=False)
    add = parser.add_argument_group("training").add_argument
    learners = (
        "tree, knn, linear, logistic, bayes, forest or boosting; or hinge-fit, logistic-fit and the like"
    )
    add("--learner", action="append", required=True, metavar="NAME", help=f"{learners}; repeatable")
    add("--feature", action="append", default=[], metavar="COL", help="use only these; repeatable")
    add("--drop", action="append", default=[], metavar="COL", help="not a feature; repeatable")
    add("--set", action="append", default=[], metavar="LEARNER.SETTING=X", help="such as tree.leaf=20")
    add("--folds", default="5", metavar="N", help="(default: 5)")
    add("--group", metavar="COL", help="rows with the same value stay in one fold")
    schemes = (
        "one-vs-rest, fixed-order, one-vs-one, one-vs-one-asymmetric, exhaustive, dense-random, sparse-random"
    )
    add("--code", action="append", default=[], metavar="SCHEME", help=f"{schemes}, or a file; repeatable")
    add(
        "--decode",
        metavar="WAY",
        help="exponential (default), logistic, hinge, squared, zero-one, voting or cascade",
    )
    add("--costs", type=Path, metavar="FILE", help="a cost matrix, for many classes")
    add("--test", type=Path, metavar="FILE", help="judge on this file rather than out of fold")
    add(
        "--recalibrate", action="append", default=[], choices=["isotonic", "logistic"], help="add such models"
    )
    add(
        "--out",
        type=Path,
        metavar="FILE",
        help="the rows with their scores (.csv, .xlsx), or a project (.isoline)",
    )
    _add_decision(parser)
    _add_reading(parser)
    _add_output(parser)


def _add_classes(parser: argparse.ArgumentParser) -> None:
    parser.description = "The contingency table of any number of classes, its measures, and the Bayes rule."
    parser.add_argument("--label", required=True, metavar="COL", help="the true class")
    model = parser.add_mutually_exclusive_group(required=True).add_argument
    model("--predicted", metavar="COL", help="the predicted class")
    model("--probability", action="append", metavar="CLASS=COL", help="one for each class")
    model("--class-score", action="append", metavar="CLASS=COL", help="the same, for scores of any kind")
    parser.add_argument("--count", metavar="COL", help="each row stands for this many cases")
    parser.add_argument(
        "--costs", type=Path, metavar="FILE", help="predicted classes across, actual ones down"
    )
    _add_reading(parser)
    _add_output(parser)


def _add_rules(parser: argparse.ArgumentParser) -> None:
    parser.description = "Finds what goes with what in baskets. By default, each row of a table is a basket."
    shape = parser.add_argument_group("the baskets").add_argument
    shape("--lines", action="store_true", help="one basket a line, as .basket and .dat files always are")
    shape("--basket", metavar="COL", help="in a long table, which basket a row belongs to")
    shape("--item", metavar="COL", help="and its item")
    shape("--exclude", action="append", default=[], metavar="ITEM", help="repeatable")
    mining = parser.add_argument_group("mining (found from the baskets unless given)")
    least = mining.add_mutually_exclusive_group().add_argument
    least("--min-support", metavar="SHARE", help="as 0.01 or 1%%")
    least("--min-count", metavar="N", help="the same as a number of baskets")
    mining.add_argument("--min-confidence", metavar="SHARE")
    mining.add_argument("--max-length", metavar="N", help="the most items in a rule")
    mining.add_argument("--all", action="store_true", help="also what could be chance or adds nothing")
    mining.add_argument("--out", type=Path, metavar="FILE", help="every listed rule, as .csv or .xlsx")
    _add_reading(parser)
    _add_output(parser)


def _add_subgroups(parser: argparse.ArgumentParser) -> None:
    parser.description = "Finds conditions under which a class, or the mean of a number, stands out."
    parser.add_argument("--label", required=True, metavar="COL", help="a column of classes or of numbers")
    parser.add_argument("--positive", metavar="CLASS", help="the class of interest")
    parser.add_argument("--count", metavar="COL", help="each row stands for this many cases")
    parser.add_argument("--direction", choices=["higher", "lower", "both"], default="both")
    parser.add_argument(
        "--measure", choices=["wracc", "average-recall", "chi-squared", "precision"], default="wracc"
    )
    _add_search(parser)


def _add_failures(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Finds where a model misses more, or raises more false alarms, than chance would give."
    )
    _add_columns(parser, needs_scores=True)
    parser.add_argument("--threshold", required=True, metavar="T")
    _add_search(parser)


def _add_search(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the search").add_argument
    add("--feature", action="append", default=[], metavar="COL", help="search only these; repeatable")
    add("--drop", action="append", default=[], metavar="COL", help="do not search this; repeatable")
    add("--depth", metavar="D", help="the most conditions (default: 3)")
    add("--top", default="10", metavar="K", help="the most subgroups (default: 10)")
    add("--all", action="store_true", help="also what could be chance or repeats a better subgroup")
    _add_reading(parser)
    _add_output(parser)


def _add_regress(parser: argparse.ArgumentParser) -> None:
    parser.description = "Fits a number from other columns, and judges the fit on rows that it has not seen."
    add = parser.add_argument_group("the fit").add_argument
    add("--target", required=True, metavar="COL", help="the number to predict")
    add("--feature", action="append", default=[], metavar="COL", help="a number or a category; repeatable")
    add("--predicted", action="append", default=[], metavar="COL", help="a model's predictions; repeatable")
    add("--at", action="append", default=[], metavar="X", help="predict here; with several features, A,B,...")
    form = parser.add_argument_group("its form").add_mutually_exclusive_group().add_argument
    form("--degree", metavar="D", help="the highest power of each number (default: 1)")
    form(
        "--powers", action="append", default=[], metavar="COL=P,...", help="one feature's powers; repeatable"
    )
    form("--steps", metavar="S", help="a step function of one feature")
    form("--neighbours", metavar="K", help="the mean of the K nearest along one feature")
    _add_reading(parser)
    _add_output(parser)


def _add_cluster(parser: argparse.ArgumentParser) -> None:
    parser.description = "Groups the rows by k-means, or by a hierarchy."
    add = parser.add_argument_group("clusters").add_argument
    add("--feature", action="append", default=[], metavar="COL", help="repeatable (default: the numbers)")
    add("--k", required=True, metavar="K", help="how many clusters")
    add("--drop", action="append", default=[], metavar="COL", help="not a feature; repeatable")
    add("--no-scale", action="store_true", help="keep the features' own units")
    add(
        "--linkage",
        choices=["ward", "average", "complete", "single"],
        help="cut a hierarchy, in place of k-means",
    )
    add("--try-k", action="store_true", help="also the scatter and the silhouette of 1 to 10 clusters")
    add("--label", metavar="COL", help="classes to compare the clusters with")
    add("--count", metavar="COL", help="each row stands for this many cases")
    add("--out", type=Path, metavar="FILE", help="the rows with their clusters, as .csv or .xlsx")
    add(
        "--assign",
        type=Path,
        metavar="FILE",
        help="write this file's rows to --out, each with its nearest centre",
    )
    _add_reading(parser)
    _add_output(parser)


def _add_score(parser: argparse.ArgumentParser) -> None:
    parser.description = "Applies a saved project's current model and threshold to the rows of a new file."
    parser.add_argument("project", type=Path, metavar="PROJECT", help="an .isoline file")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="a .csv or .xlsx file")
    parser.add_argument("--model", metavar="NAME", help="another model, at its own best threshold")
    _add_reading(parser)


def _add_columns(parser: argparse.ArgumentParser, *, needs_scores: bool) -> None:
    columns = parser.add_argument_group("columns").add_argument
    columns("--label", required=True, metavar="COL", help="the true class")
    columns(
        "--positive",
        metavar="CLASS",
        help="assumed only for 1/0, 1/-1, yes/no, true/false, positive/negative",
    )
    columns(
        "--score",
        action="append",
        default=[],
        required=needs_scores,
        metavar="COL",
        help="a model's scores; repeatable",
    )
    columns(
        "--lower-is-positive", action="append", default=[], metavar="COL", help="a score that runs downwards"
    )
    columns("--predicted", action="append", default=[], metavar="COL", help="a --score that holds classes")
    columns("--count", metavar="COL", help="each row stands for this many cases")
    columns("--rest-negative", action="store_true", help="count every other class as negative")
    kinds = "probability, least-squares or other"
    columns("--scores-are", action="append", default=[], metavar="MODEL=KIND", help=kinds)
    columns("--boundary", action="append", default=[], metavar="MODEL=SCORE", help="where its margin is 0")


def _add_decision(parser: argparse.ArgumentParser) -> None:
    stakes = parser.add_argument_group("the decision").add_argument
    stakes("--cost-fn", metavar="X", help="the cost of a miss (default: 1)")
    stakes("--cost-fp", metavar="X", help="the cost of a false alarm (default: 1)")
    stakes("--prevalence", metavar="P", help="the share of live cases that are positive, as 0.02 or 2%%")
    stakes("--threshold", metavar="T", help="also give each model's table at this threshold")
    goal = parser.add_argument_group(
        "targets (with a cost given, the cheapest point that meets them wins)"
    ).add_argument
    goal("--min-recall", metavar="SHARE", help="as 0.9 or 90%%")
    goal("--min-precision", metavar="SHARE", help="at the live prevalence")
    goal("--max-fpr", metavar="SHARE", help="the false alarm rate")
    goal("--max-flagged", metavar="SHARE", help="the share of live cases flagged")
    goal(
        "--choose",
        choices=["cost", "youden", "f1"],
        help="go by least cost, or the greatest Youden index or F1",
    )
    sure = parser.add_argument_group("certainty").add_argument
    sure("--resamples", default="2000", metavar="N", help="0 for none (default: 2000)")
    sure("--partial-auc", nargs=2, metavar=("FROM", "TO"), help="a range of specificity, such as 0.9 1")


def _add_reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    group = parser.add_argument_group("reading (found from the file unless given)")
    add = group.add_argument
    add("--delimiter", metavar="CHAR", help="a character, or comma, semicolon, tab or bar")
    add("--decimal", choices=[".", ",", "point", "comma"], metavar="MARK", help="point or comma")
    add("--encoding", metavar="NAME", help="such as utf-8 or shift_jis")
    add("--header-row", type=int, metavar="N", help="the header's line, counted from 1; 0 for none")
    add("--sheet", metavar="NAME", help="a workbook's sheet, by name or by number from 1")
    add(
        "--missing", action="append", default=[], metavar="TEXT", help="a word that means missing; repeatable"
    )
    add(
        "--leave-out-bad-rows",
        action="store_true",
        help="leave out malformed rows rather than refuse the file",
    )
    case = group.add_mutually_exclusive_group().add_argument
    case("--ignore-case", action="store_true", default=None, help="Aa and aa are one value")
    case(
        "--match-case",
        action="store_false",
        dest="ignore_case",
        default=None,
        help="Aa and aa are two values",
    )


def _add_output(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print one JSON object")
    add("--report", type=Path, metavar="FILE", help="write a report, as .html or .pdf")
    add("--seed", metavar="N", help="of anything random (default: 0, or the project's own)")


COMMANDS = {
    "info": ("how a file is read, and its columns", _add_info),
    "evaluate": ("which model and threshold to use", _add_evaluate),
    "train": ("train models from features, and judge them", _add_train),
    "classes": ("judge a model of many classes", _add_classes),
    "rules": ("find association rules in baskets", _add_rules),
    "subgroups": ("find subgroups that stand out", _add_subgroups),
    "failures": ("find where a model fails", _add_failures),
    "regress": ("fit a number, or judge predictions of it", _add_regress),
    "cluster": ("group the rows that are alike", _add_cluster),
    "score": ("apply a saved project's model to a new file", _add_score),
    "report": ("write a saved project's report", _add_report),
}
