"""The Tree panel: one feature tree, read as decisions, scores, a ranking and probabilities."""

from dataclasses import replace
from fractions import Fraction

from engine.analyses.common.actions import GridAction
from engine.analyses.common.analysis import Analysis
from engine.analyses.scoring.pair_regions import Ranked, regions_chart
from engine.analyses.tree.computation import (
    MAX_GROWN_ON,
    TreeResult,
    compute_tree,
    is_quick_tree,
    tree_inputs,
)
from engine.analyses.tree.drawing import LeafFace, leaf_under, tree_chart
from engine.analyses.tree.leaves import FeatureTree, leaf_segment
from engine.analyses.tree.readings import SUMMARIES, Readings
from engine.analyses.tree.selection import LeafSelection
from engine.analyses.tree.settings import Reading, TreeSettings
from engine.analyses.tree.spam_tree import is_spam_tree, set_tree, with_spam_counts
from engine.evaluation.estimates import Smoothing
from engine.evaluation.ranking import pairs_of
from engine.findings import Action, Cell, EmptyState, Finding, Header, Table, number_cell
from engine.formatting import UNDEFINED, fixed, format_number, percent, plural, truncate
from engine.gestures import CellClick, CellEdit, Click, Gesture
from engine.palette import Tone
from engine.progress import Progress
from engine.project import edits
from engine.project.project import Project
from engine.refusal import Refusal
from engine.typed import parse_count, parse_share

SMOOTHING_NAMES = {
    Smoothing.NONE: "No smoothing",
    Smoothing.LAPLACE: "Laplace",
    Smoothing.M_ESTIMATE: "m-estimate",
}

_TITLES = {
    Reading.DECISIONS: "The decision tree",
    Reading.SCORES: "The scoring tree",
    Reading.RANKING: "The tree as a ranking",
    Reading.PROBABILITIES: "The probability estimation tree",
}
_EMPTY = "the leaf has no cases"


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
    read = Readings(project, result.tree, result.classes)
    tree = read.tree
    reading = project.settings(TreeSettings).reading
    charts = [tree_chart(tree, _TITLES[reading], [_face(read, leaf) for leaf in range(len(tree.paths))])]
    if all(tree.totals):
        curve = read.ranking
        lit = (
            None
            if read.selected is None
            else leaf_segment(project.settings(TreeSettings), tree, read.selected)
        )
        title = "The tree's coverage curve"
        charts.append(
            regions_chart(Ranked("tree coverage", title, curve, pairs_of(curve), 0, read.classes, lit, 1))
        )
    return Finding(
        SUMMARIES[reading](read), notes=tuple(_notes(read)), charts=tuple(charts), tables=(_leaves(read),)
    )


def other_views(project: Project, progress: Progress) -> Finding:
    """All four readings, each in a sentence."""
    result = compute_tree(tree_inputs(project), progress)
    if isinstance(result, Refusal):
        return Finding()
    read = Readings(project, result.tree, result.classes)
    rows = [[Cell(_TITLES[each]), Cell(SUMMARIES[each](read))] for each in Reading]
    return Finding(
        tables=(Table.of("readings", "One tree, four readings", [Header("Reading"), Header("Result")], rows),)
    )


def respond(project: Project, result: TreeResult | Refusal, gesture: Gesture) -> Project:
    """A click on a leaf selects its rows, and typing changes the spam tree."""
    if isinstance(result, Refusal):
        return project
    match gesture:
        case CellEdit(GridAction(leaf, column), text):
            return _type_into(project, result.tree, leaf, column, text)
        case CellClick(LeafSelection() as selection):
            return edits.switch_selection(project, selection)
        case Click(at, "tree") if (clicked := leaf_under(result.tree, at)) is not None:
            return edits.switch_selection(project, LeafSelection(result.tree.paths[clicked]))
    return project


def default_prior(result: TreeResult) -> str:
    """What the prior is while the user gives none."""
    pos, neg = result.tree.totals
    return percent(Fraction(pos, pos + neg))


def _type_into(project: Project, tree: FeatureTree, leaf: int, column: int, text: str) -> Project:
    if column < 2:
        counts = [list(each) for each in tree.counts]
        counts[leaf][column] = parse_count(text)
        return with_spam_counts(project, tuple((pos, neg) for pos, neg in counts))
    typed = list(project.settings(TreeSettings).typed)
    typed[leaf] = parse_share(text) if text.strip() else None
    return set_tree(TreeSettings.typed, project, tuple(typed))


def _face(read: Readings, leaf: int) -> LeafFace:
    probability = read.probabilities[leaf]
    score = read.scores[leaf]
    positive, negative = _sides(read)
    tint = 0.0 if probability is None else 0.5 * float(probability)
    match read.project.settings(TreeSettings).reading:
        case Reading.DECISIONS:
            says = positive if read.flags[leaf] else negative
            tint = 0.35 * read.flags[leaf]
        case Reading.SCORES:
            says = _signed(score)
        case Reading.RANKING:
            says = f"rank {read.ranks[leaf]}"
        case Reading.PROBABILITIES:
            says = fixed(probability)
    pos, neg = read.tree.counts[leaf]
    lines = says, f"{pos:,} {_bare(positive)}", f"{neg:,} {_bare(negative)}"
    return LeafFace(lines, Tone.ACCENT, tint * 0.8, leaf == read.selected)


def _sides(read: Readings) -> tuple[str, str]:
    """`not` before a name leaves a leaf no room for the name."""
    positive, negative = read.classes
    return positive, "other" if negative == f"not {positive}" else negative


def _bare(name: str) -> str:
    """`Survived = 1` is too long for a leaf, and a bare 1 beside a count would be misread."""
    return f"with {name.rpartition(' = ')[2]}" if " = " in name else name


def _signed(score: float | None) -> str:
    return UNDEFINED if score is None else ("+" if score > 0 else "") + format_number(round(score, 9))


def _leaves(read: Readings) -> Table:
    project = read.project
    positive, negative = _sides(read)
    can_edit = is_spam_tree(project)
    rows = []
    for leaf, (path, counts) in enumerate(zip(read.tree.paths, read.tree.counts, strict=True)):
        is_typed = can_edit and project.settings(TreeSettings).typed[leaf] is not None
        score = read.scores[leaf]
        numbers = [
            *map(number_cell, counts),
            number_cell(read.probabilities[leaf], fixed, undefined_when=_EMPTY),
        ]
        if can_edit:
            hint = "Click to type another. An empty probability goes back to the estimate."
            numbers = [
                replace(each, action=GridAction(leaf, place), editable=True, hint=hint)
                for place, each in enumerate(numbers)
            ]
            numbers[2] = replace(numbers[2], caption="typed" if is_typed else "")
        rows.append(
            [
                Cell(
                    path,
                    hint=f"{path}. Click to see its rows.",
                    strong=leaf == read.selected,
                    action=LeafSelection(path),
                ),
                *numbers,
                number_cell(score, lambda value: _signed(float(value)), undefined_when=_EMPTY),
                number_cell(read.ranks[leaf]),
                Cell(positive if read.flags[leaf] else negative),
            ]
        )
    headers = [
        Header("Leaf", keeps_ends=True),
        Header(truncate(positive, 20), True),
        Header(truncate(negative, 20), True),
        Header("Probability", True, f"Of {positive}, with the chosen smoothing"),
        Header("Score", True, "log₂ of the odds"),
        Header("Rank", True),
        Header("Class", hint="The cheaper one, at your costs and prevalence"),
    ]
    return Table.of("leaves", "Leaves", headers, rows)


def _notes(read: Readings) -> list[str]:
    project = read.project
    tree = read.tree
    if is_spam_tree(project):
        return []
    source = (
        f"the training file, {truncate(project.data.training_file.dataset.source.name)}"
        if project.data.training_file
        else "the rows"
    )
    notes = [
        f"The counts are of {source} that this tree learned from, so its figures flatter it. "
        "A tree trained in Models is judged on other rows."
    ]
    if sum(tree.totals) > MAX_GROWN_ON:
        notes.append(f"Its questions were chosen on {MAX_GROWN_ON:,} random cases.")
    if len(tree.paths) == 1:
        notes.append(f"No question helps, with at least {plural(tree.least_leaf, 'case')} in a leaf.")
    return notes


def _is_reported(project: Project) -> bool:
    """A file of scores has other columns too, but nobody asked for a tree of those."""
    is_for_learning = project.roles.positive is not None and not project.data.own_roles.models
    return (
        is_for_learning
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
    other_views=other_views,
)
