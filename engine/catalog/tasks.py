"""The map of tasks on the start page."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from engine.analyses.clustering.settings import ClusterSettings, Method
from engine.catalog.lessons.contents import lesson_called
from engine.catalog.lessons.lesson import Lesson
from engine.project.project import Project


@dataclass(frozen=True)
class Task:
    """A question that a user may bring, with the panel and the example that answer it."""

    name: str
    question: str
    panels: tuple[str, ...]
    """The keys of the only panels that it opens, with the main one first."""
    is_supervised: bool
    is_predictive: bool
    example_key: str
    set_up: Callable[[Project], Project] = lambda project: project

    @property
    def example(self) -> Lesson:
        example = lesson_called(self.example_key)
        return replace(example, build=lambda: self.set_up(example.build()))

    @property
    def picture(self) -> str:
        return f"task-{self.name.lower().replace(' ', '-')}"

    @property
    def kind(self) -> str:
        """Its place in the textbook's map of tasks."""
        target = "Supervised" if self.is_supervised else "Unsupervised"
        return f"{target} and {'predictive' if self.is_predictive else 'descriptive'}"


def _cluster_by(method: Method, project: Project) -> Project:
    from engine.analyses.clustering.edits import choose_method

    return project if project.settings(ClusterSettings).method is method else choose_method(project, method)


TASKS = (
    Task(
        "Judge models",
        "Which model and threshold, at what cost, and how sure?",
        ("curves", "decision", "contingency", "scores", "certainty", "calibration", "failures", "data"),
        True,
        True,
        "biopsies",
    ),
    Task(
        "Train a classifier",
        "How well do my columns predict a class?",
        ("curves", "models", "importance", "tree", "decision"),
        True,
        True,
        "outliers",
    ),
    Task(
        "Many classes",
        "Which classes does a model confuse?",
        ("class table", "class decision"),
        True,
        True,
        "wines",
    ),
    Task(
        "Regression",
        "Predict a number, or judge predictions of one.",
        ("regression",),
        True,
        True,
        "five-points",
    ),
    Task(
        "Subgroups",
        "Where does a class or a number stand out?",
        ("subgroups",),
        True,
        False,
        "blind-spot",
    ),
    Task(
        "Weak spots",
        "On which cases does my model fail?",
        ("failures", "decision"),
        True,
        False,
        "blind-spot",
    ),
    Task(
        "Clusters",
        "Which segments do my rows fall into?",
        ("clusters",),
        False,
        True,
        "shoppers",
        partial(_cluster_by, Method.K_MEANS),
    ),
    Task(
        "Hierarchy",
        "How do the clusters nest? Cut a dendrogram.",
        ("clusters",),
        False,
        False,
        "shoppers",
        partial(_cluster_by, Method.HIERARCHY),
    ),
    Task("Association rules", "What sells with what?", ("rules",), False, False, "baskets"),
)
