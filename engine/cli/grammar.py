"""Each subcommand's arguments. The function of the same name in `engine.api` runs it."""

import argparse
from pathlib import Path

from engine.cli.option_groups import (
    add_columns,
    add_decision,
    add_output,
    add_reading,
    add_row_roles,
    add_search,
)


def _add_info(parser: argparse.ArgumentParser) -> None:
    parser.description = "Shows how a file is read, and sums up each column."
    add_reading(parser)
    add_output(parser)


def _add_report(parser: argparse.ArgumentParser) -> None:
    parser.description = "Prints a saved project's decision. With --report, also writes its report."
    parser.add_argument("project", type=Path, metavar="PROJECT", help="an .isoline file")
    add_output(parser)


def _add_evaluate(parser: argparse.ArgumentParser) -> None:
    parser.description = "Compares models on the same rows, and recommends the cheapest model and threshold."
    add_columns(parser)
    add_decision(parser)
    _add_use(parser)
    add_row_roles(parser)
    add_reading(parser)
    add_output(parser)


def _add_use(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "a rule in use (either cost may also be a column, or 0.8*COLUMN)"
    ).add_argument
    add("--volume", metavar="N", help="cases a month, or such as '2000 a day'; caps may then be '500 a day'")
    add("--currency", metavar="SIGN", help="such as EUR")
    add("--cost-review", metavar="X", help="the cost of having a person decide a case")
    add("--max-reviewed", metavar="SHARE", help="the share of live cases that reviewers can take")
    add("--current", metavar="MODEL=THRESHOLD", help="the rule in production, which any other has to beat")
    add("--by", action="append", default=[], metavar="COL", help="segments; A,B crosses two; repeatable")
    add(
        "--period",
        choices=["day", "week", "month", "quarter", "year"],
        help="(default: one that suits --time)",
    )


def _add_check(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Judges a saved project's rule, unchanged, on a new file. Exits with 3 if it no longer holds."
    )
    parser.add_argument("project", type=Path, metavar="PROJECT", help="an .isoline file")
    add_reading(parser)
    add_output(parser)


def _add_train(parser: argparse.ArgumentParser) -> None:
    parser.description = "Trains models out of fold, compares them, and recommends a model and a threshold."
    add_columns(parser)
    add = parser.add_argument_group("training").add_argument
    learners = (
        "tree, knn, linear, logistic, bayes, forest or boosting; or hinge-fit, logistic-fit and the like"
    )
    add("--learner", action="append", required=True, metavar="NAME", help=f"{learners}; repeatable")
    add("--feature", action="append", default=[], metavar="COL", help="use only these; repeatable")
    add("--drop", action="append", default=[], metavar="COL", help="not a feature; repeatable")
    add("--set", action="append", default=[], metavar="LEARNER.SETTING=X", help="such as tree.leaf=20")
    add("--folds", default="5", metavar="N", help="(default: 5)")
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
    add("--importances", action="store_true", help="also give each model's permutation importances")
    add(
        "--out",
        type=Path,
        metavar="FILE",
        help="the rows with their scores (.csv, .xlsx), or a project (.isoline)",
    )
    add_decision(parser)
    _add_use(parser)
    add_row_roles(parser)
    add_reading(parser)
    add_output(parser)


def _add_classes(parser: argparse.ArgumentParser) -> None:
    parser.description = "The contingency table of any number of classes, its measures, and the Bayes rule."
    parser.add_argument("--label", metavar="COL", help="the true class")
    model = parser.add_mutually_exclusive_group().add_argument
    model("--predicted", action="append", metavar="COL", help="a model's predicted class; repeatable")
    model(
        "--probability", action="append", metavar="CLASS=COL", help="one for each class, or a COL of vectors"
    )
    model("--class-score", action="append", metavar="CLASS=COL", help="the same, for scores of any kind")
    parser.add_argument(
        "--costs", type=Path, metavar="FILE", help="predicted classes across, actual ones down"
    )
    add_row_roles(parser)
    add_reading(parser)
    add_output(parser)


def _add_rules(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Finds what goes with what in baskets. Their shape is found from the file unless given."
    )
    shape = parser.add_argument_group("the baskets").add_argument
    shape("--lines", action="store_true", help="one basket a line, as .basket and .dat files always are")
    shape("--basket", metavar="COL", help="in a long table, which basket a row belongs to")
    shape("--item", metavar="COL", help="and its item; or, alone, a column that lists each basket's items")
    shape("--quantity", metavar="COL", help="and how many: rows with 0 or less are left out")
    shape("--quantities", action="store_true", help="each column counts one item")
    shape("--plain", action="store_true", help="take no shape or quantity that was not named")
    shape("--exclude", action="append", default=[], metavar="ITEM", help="repeatable")
    shape("--group", metavar="COL", help="whose basket it is: one customer's habit is no rule")
    mining = parser.add_argument_group("mining (found from the baskets unless given)")
    least = mining.add_mutually_exclusive_group().add_argument
    least("--min-support", metavar="SHARE", help="as 0.01 or 1%%")
    least("--min-count", metavar="N", help="the same as a number of baskets")
    mining.add_argument("--for", dest="for_item", metavar="ITEM", help="mine for what sells with this item")
    mining.add_argument("--min-confidence", metavar="SHARE")
    mining.add_argument("--max-length", metavar="N", help="the most items in a rule")
    mining.add_argument("--all", action="store_true", help="also what could be chance or adds nothing")
    mining.add_argument("--out", type=Path, metavar="FILE", help="every listed rule, as .csv or .xlsx")
    add_reading(parser)
    add_output(parser)


def _add_subgroups(parser: argparse.ArgumentParser) -> None:
    parser.description = "Finds conditions under which a class, or the mean of a number, stands out."
    parser.add_argument("--label", metavar="COL", help="a column of classes or of numbers")
    parser.add_argument("--positive", metavar="CLASS", help="the class of interest")
    parser.add_argument("--direction", choices=["higher", "lower", "both"], default="both")
    parser.add_argument(
        "--measure", choices=["wracc", "average-recall", "chi-squared", "precision"], default="wracc"
    )
    add_row_roles(parser)
    add_search(parser)


def _add_failures(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Finds where a model misses more, or raises more false alarms, than chance would give."
    )
    add_columns(parser)
    parser.add_argument("--threshold", required=True, metavar="T")
    add_row_roles(parser)
    add_search(parser)


def _add_regress(parser: argparse.ArgumentParser) -> None:
    parser.description = "Fits a number from other columns, and judges the fit on rows that it has not seen."
    add = parser.add_argument_group("the fit").add_argument
    add("--target", metavar="COL", help="the number to predict")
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
    add_row_roles(parser)
    add_reading(parser)
    add_output(parser)


def _add_cluster(parser: argparse.ArgumentParser) -> None:
    parser.description = "Groups the rows by k-means, or by a hierarchy."
    add = parser.add_argument_group("clusters").add_argument
    add(
        "--feature",
        action="append",
        default=[],
        metavar="COL",
        help="repeatable, up to 1,000 (default: all but dates and ids)",
    )
    add("--k", required=True, metavar="K", help="how many clusters")
    add("--drop", action="append", default=[], metavar="COL", help="not a feature; repeatable")
    add("--no-scale", action="store_true", help="keep the features' own units")
    add(
        "--linkage",
        choices=["ward", "average", "complete", "single"],
        help="cut a hierarchy, in place of k-means",
    )
    add("--try-k", action="store_true", help="also the variance explained and the silhouette of k = 1 to 10")
    add("--label", metavar="COL", help="a column to compare the clusters with")
    add("--out", type=Path, metavar="FILE", help="the rows with their clusters, as .csv or .xlsx")
    add(
        "--assign",
        type=Path,
        metavar="FILE",
        help="write this file's rows to --out, each with its nearest centre",
    )
    add_row_roles(parser)
    add_reading(parser)
    add_output(parser)


def _add_score(parser: argparse.ArgumentParser) -> None:
    parser.description = "Applies a saved project's current model and threshold to the rows of a new file."
    parser.add_argument("project", type=Path, metavar="PROJECT", help="an .isoline file")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="a .csv or .xlsx file")
    parser.add_argument("--model", metavar="NAME", help="another model, at its own best threshold")
    add_reading(parser)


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
    "check": ("whether a saved project's rule holds on a new file", _add_check),
    "report": ("write a saved project's report", _add_report),
}
