"""The Tree panel: one feature tree, read as decisions, scores, a ranking and probabilities."""

from dataclasses import replace

from engine.analyses.common.actions import GridAction
from engine.analyses.common.analysis import Analysis
from engine.analyses.scoring.pair_regions import Ranked, regions_chart
from engine.analyses.tree.computation import (
    MAX_PREVIEWED,
    TreeResult,
    compute_tree,
    is_quick_tree,
    trained_tree,
    tree_inputs,
)
from engine.analyses.tree.drawing import tip_under, tree_chart
from engine.analyses.tree.leaves import FeatureTree, TreeTop, leaf_segment, top_of
from engine.analyses.tree.readings import SUMMARIES, Readings
from engine.analyses.tree.selection import LeafSelection
from engine.analyses.tree.settings import Reading, TreeSettings
from engine.analyses.tree.spam_tree import is_spam_tree, set_tree, with_spam_counts
from engine.analyses.tree.tips import face_of, tips_table
from engine.charts import Chart
from engine.evaluation.estimates import Smoothing
from engine.evaluation.ranking import pairs_of
from engine.findings import Action, Cell, EmptyState, Finding, Header, Table
from engine.formatting import percent, plural, truncate
from engine.gestures import CellClick, CellEdit, Click, Gesture
from engine.progress import Progress
from engine.project import edits
from engine.project.project import Project
from engine.refusal import Refusal
from engine.typed import parse_count, parse_share

_SMOOTHINGS: list[tuple[str, Smoothing | None]] = [
    ("None", Smoothing.NONE),
    ("Laplace", Smoothing.LAPLACE),
    ("m-estimate", Smoothing.M_ESTIMATE),
]
_TITLES = {
    Reading.DECISIONS: "The decision tree",
    Reading.SCORES: "The scoring tree",
    Reading.RANKING: "The tree as a ranking",
    Reading.PROBABILITIES: "The probability estimation tree",
}
_SHOWS = {
    Reading.DECISIONS: "its decision",
    Reading.SCORES: "its score (log₂ of the odds)",
    Reading.RANKING: "its rank",
    Reading.PROBABILITIES: "its probability",
}


def present(project: Project, result: TreeResult | Refusal) -> Finding:
    """The drawn tree, its coverage curve and its leaves, in the chosen reading."""
    if project.dataset is None:
        text = "Open a file with a label and features to learn a tree, or look at the spam tree."
        return Finding(empty_state=EmptyState(text, (Action.OPEN_FILE, Action.OPEN_EXAMPLE)))
    if isinstance(result, Refusal):
        sides = [Action.MANY_CLASSES] if project.roles.all_classes else []
        return Finding(
            empty_state=EmptyState(str(result), (*sides, Action.CHOOSE_COLUMNS, Action.OPEN_EXAMPLE))
        )
    read = _readings(project, result)
    tree = result.tree
    top = _top(project, tree)
    tables = [tips_table(read, top.tips, "leaves", "Leaves, as drawn")]
    if len(top.tips) < len(tree.paths):
        every = [tree.subtree(leaf) for leaf in range(len(tree.paths))]
        tables.append(replace(tips_table(read, every, "every leaf", "Every leaf"), in_report=False))
    return replace(
        SUMMARIES[project.settings(TreeSettings).reading](read),
        subhead=_subhead(project, result),
        notes=tuple(_notes(project, result, top)),
        charts=(_drawing(read, top), *([_coverage(read)] if all(tree.totals) else [])),
        tables=tuple(tables),
    )


def for_report(project: Project, progress: Progress) -> Finding:
    """A learned tree's coverage curve is of its training rows, and would be mistaken for its real one."""
    finding = ANALYSIS.run(project, progress)
    return finding if is_spam_tree(project) else replace(finding, charts=finding.charts[:1])


def other_views(project: Project, progress: Progress) -> Finding:
    """All four readings, each in a sentence."""
    result = compute_tree(tree_inputs(project), progress)
    if isinstance(result, Refusal):
        return Finding()
    read = _readings(project, result)
    rows = [[Cell(_TITLES[each]), Cell(SUMMARIES[each](read).headline)] for each in Reading]
    return Finding(
        subhead=_subhead(project, result),
        tables=(
            Table.of("readings", "One tree, four readings", [Header("Reading"), Header("Result")], rows),
        ),
    )


def respond(project: Project, result: TreeResult | Refusal, gesture: Gesture) -> Project:
    """A click on a leaf selects its rows, and typing changes the spam tree."""
    if isinstance(result, Refusal):
        return project
    top = _top(project, result.tree)
    match gesture:
        case CellEdit(GridAction(leaf, column), text):
            return _type_into(project, result.tree, leaf, column, text)
        case CellClick(LeafSelection() as selection):
            return edits.switch_selection(project, selection)
        case Click(at, "tree") if (clicked := tip_under(top, at)) is not None:
            return edits.switch_selection(project, LeafSelection(top.tips[clicked].path))
    return project


def default_prior(project: Project, result: TreeResult) -> str:
    """What the prior is while the user gives none."""
    return percent(_readings(project, result).share)


def smoothing_options(project: Project) -> tuple[list[tuple[str, Smoothing | None]], Smoothing | None]:
    """The ways to smooth the leaves, and the one in use."""
    chosen = project.settings(TreeSettings).chosen_smoothing
    if is_spam_tree(project):
        return _SMOOTHINGS, chosen or Smoothing.NONE
    return [("As trained", None), *_SMOOTHINGS], chosen


def set_smoothing(project: Project, smoothing: Smoothing | None) -> Project:
    """None goes back to the model's own."""
    is_empirical = smoothing is Smoothing.NONE and not is_spam_tree(project)
    project = TreeSettings.is_empirical.set(project, is_empirical)
    return set_tree(TreeSettings.smoothing, project, smoothing or Smoothing.NONE)


def _readings(project: Project, result: TreeResult) -> Readings:
    name = "The tree" if result.model in (None, "tree") else truncate(result.model or "")
    return Readings(project, result.tree, result.classes, name)


def _top(project: Project, tree: FeatureTree) -> TreeTop:
    settings = TreeSettings.defaults() if is_spam_tree(project) else project.settings(TreeSettings)
    return top_of(tree, settings.leaves, settings.depth)


def _drawing(read: Readings, top: TreeTop) -> Chart:
    tree = read.tree
    reading = read.project.settings(TreeSettings).reading
    shows = f"Each box shows {_SHOWS[reading]}, and how many of its cases are {read.classes[0]}."
    start = f"The tree first splits on {tree.root.question}. " if not isinstance(tree.root, int) else ""
    return tree_chart(
        top,
        _TITLES[reading],
        [face_of(read, tip) for tip in top.tips],
        hint=f"Each box counts its cases of {read.classes[0]}. Click one to see its rows.",
        caption=start + shows,
    )


def _coverage(read: Readings) -> Chart:
    lit = None
    if read.selected is not None and len(read.selected) == 1:
        lit = leaf_segment(read.project.settings(TreeSettings), read.tree, read.selected.start)
    curve = read.ranking
    title = "The tree's coverage curve"
    return regions_chart(Ranked("tree coverage", title, curve, pairs_of(curve), 0, read.classes, lit, 1))


def _type_into(project: Project, tree: FeatureTree, leaf: int, column: int, text: str) -> Project:
    if column < 2:
        counts = [list(each) for each in tree.counts]
        counts[leaf][column] = parse_count(text)
        return with_spam_counts(project, tuple((pos, neg) for pos, neg in counts))
    typed = list(project.settings(TreeSettings).typed)
    typed[leaf] = parse_share(text) if text.strip() else None
    return set_tree(TreeSettings.typed, project, tuple(typed))


def _subhead(project: Project, result: TreeResult) -> str:
    if is_spam_tree(project):
        return ""
    if result.model is not None:
        return "The trained model, on its training rows."
    if project.settings(TreeSettings).least_leaf is not None:
        return "A trial leaf size, on the training rows."
    return "A preview, on the rows it would train on."


def _notes(project: Project, result: TreeResult, top: TreeTop) -> list[str]:
    tree = result.tree
    if is_spam_tree(project):
        return []
    notes = ["Figures on the training rows are optimistic. Models and Decision judge a tree on other rows."]
    if len(top.tips) < len(tree.paths):
        notes.append(
            f"Its {len(tree.paths):,} leaves are drawn as {len(top.tips)} boxes, by opening the most telling "
            "questions first. A box of several leaves shows the range of their figures."
        )
    if project.data.training_file:
        source = truncate(project.data.training_file.dataset.source.name)
        notes.append(f"The counts are of the training file, {source}.")
    if tree.unit != 1:
        notes.append("The counts are weighted, with the weights scaled to a mean of 1.")
    if result.is_sampled:
        notes.append(f"Its questions were chosen on {MAX_PREVIEWED:,} random cases. Training uses them all.")
    if len(tree.paths) == 1:
        notes.append(f"No question helps, with at least {plural(tree.least_leaf, 'case')} in a leaf.")
    return notes


def _is_reported(project: Project) -> bool:
    return (
        trained_tree(project) is not None
        or is_spam_tree(project)
        or project.has_changed(TreeSettings)
        or isinstance(project.selection, LeafSelection)
    )


ANALYSIS = Analysis(
    key="tree",
    title="Tree",
    inputs=tree_inputs,
    compute=compute_tree,
    present=present,
    respond=respond,
    is_quick=is_quick_tree,
    settings=(TreeSettings,),
    selections=(LeafSelection,),
    in_report=_is_reported,
    for_report=for_report,
    other_views=other_views,
)
