"""The map of tasks on the start page."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Task:
    name: str
    question: str
    panel: str
    """The key of the analysis that does it."""
    is_supervised: bool
    is_predictive: bool
    example: str


TASKS = (
    Task(
        "Judge models",
        "Which model and threshold, at what cost, and how sure?",
        "curves",
        True,
        True,
        "biopsies",
    ),
    Task(
        "Train a classifier",
        "Turn features into scores, trees and probabilities.",
        "models",
        True,
        True,
        "spam-tree",
    ),
    Task(
        "Many classes", "Confusions, output codes and a matrix of costs.", "class table", True, True, "wines"
    ),
    Task(
        "Regression",
        "Predict a number, or judge predictions of one.",
        "regression",
        True,
        True,
        "five-points",
    ),
    Task(
        "Subgroups",
        "Under which conditions does a class or a mean stand out?",
        "subgroups",
        True,
        False,
        "blind-spot",
    ),
    Task(
        "Weak spots",
        "Where does a model miss, and where does it raise false alarms?",
        "failures",
        True,
        False,
        "blind-spot",
    ),
    Task("k-means", "Find centres, and assign new rows to them.", "clusters", False, True, "shoppers"),
    Task("Hierarchy", "Group these rows in a tree, and cut it.", "clusters", False, False, "shoppers"),
    Task("Association rules", "What goes with what in baskets?", "rules", False, False, "baskets"),
)
