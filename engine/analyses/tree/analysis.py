"""The Tree panel: one feature tree, read as decisions, scores, a ranking and probabilities."""

from dataclasses import replace
from fractions import Fraction

from engine.analyses.common.analysis import Analysis
from engine.analyses.scoring.pair_regions import Ranked, regions_chart
from engine.analyses.scoring.settings import Reading, TreeView
from engine.analyses.training import edits as learn_edits
from engine.analyses.tree import computation as feature_trees
from engine.analyses.tree.computation import MOST_GROWN_ON, FeatureTree, is_spam_tree, tree_of
from engine.analyses.tree.drawing import LeafFace, leaf_under, tree_chart
from engine.analyses.tree.readings import SUMMARIES, Readings, readings_of
from engine.evaluation.estimates import Smoothing
from engine.findings import Cell, Finding, Header, Need, Offer, Table, number_cell
from engine.formatting import UNDEFINED, amount, clipped, fixed, percent, plural
from engine.gestures import CellClick, CellEdit, Click, Gesture
from engine.palette import Tone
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


def analyse(project: Project) -> Finding:
    if project.dataset is None:
        text = "Open a file with a label and features to learn a tree, or look at the spam tree."
        return Finding(need=Need(text, (Offer.OPEN_FILE, Offer.OPEN_EXAMPLE)))
    try:
        read = readings_of(project)
    except Refusal as refusal:
        sides = [Offer.MANY_CLASSES] * project.roles.all_classes
        return Finding(need=Need(str(refusal), (*sides, Offer.CHOOSE_COLUMNS, Offer.OPEN_EXAMPLE)))
    tree, reading = read.tree, project.tree.reading
    charts = [tree_chart(tree, _TITLES[reading], [_face(read, leaf) for leaf in range(len(tree.paths))])]
    if all(tree.totals):
        lit = None if read.selected is None else feature_trees.leaf_segment(project, tree, read.selected)
        title = "The tree's coverage curve"
        charts.append(regions_chart(Ranked("tree coverage", title, read.ranking, 0, read.classes, lit, 1)))
    return Finding(
        SUMMARIES[reading](read), notes=tuple(_notes(read)), charts=tuple(charts), tables=(_leaves(read),)
    )


def other_views(project: Project) -> Finding:
    if analyse(project).need:
        return Finding()
    read = readings_of(project)
    rows = [[Cell(_TITLES[each]), Cell(SUMMARIES[each](read))] for each in Reading]
    return Finding(
        tables=(Table.of("readings", "One tree, four readings", [Header("Reading"), Header("Result")], rows),)
    )


def respond(project: Project, gesture: Gesture) -> Project:
    if not isinstance(gesture, Click | CellClick | CellEdit):
        return project
    tree = tree_of(project)
    if isinstance(gesture, CellEdit):
        return _type_into(project, tree, gesture)
    if isinstance(gesture, Click) and gesture.chart != "tree":
        return project
    leaf = leaf_under(tree, gesture.at) if isinstance(gesture, Click) else int(gesture.action)
    if leaf is None or leaf >= len(tree.paths):
        return project
    return edits.select_rows(
        project, leaf=None if tree.paths[leaf] == project.row_view.leaf else tree.paths[leaf]
    )


def has_prior(project: Project) -> bool:
    return project.tree.smoothing is Smoothing.M_ESTIMATE


def default_prior(project: Project) -> str:
    pos, neg = tree_of(project).totals
    return percent(Fraction(pos, pos + neg))


def _type_into(project: Project, tree: FeatureTree, edit: CellEdit) -> Project:
    leaf, column = map(int, edit.action.split())
    if column < 2:
        counts = [list(each) for each in tree.counts]
        counts[leaf][column] = parse_count(edit.text)
        return feature_trees.with_spam_counts(project, tuple((pos, neg) for pos, neg in counts))
    typed = list(project.tree.typed)
    typed[leaf] = parse_share(edit.text) if edit.text.strip() else None
    return learn_edits.set_tree("typed", project, tuple(typed))


def _face(read: Readings, leaf: int) -> LeafFace:
    probability, score, (positive, negative) = read.probabilities[leaf], read.scores[leaf], _sides(read)
    tint = 0.0 if probability is None else 0.5 * float(probability)
    match read.project.tree.reading:
        case Reading.DECISIONS:
            says, tint = positive if read.flags[leaf] else negative, 0.35 * read.flags[leaf]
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
    return UNDEFINED if score is None else "+" * (score > 0) + amount(round(score, 9))


def _leaves(read: Readings) -> Table:
    project, (positive, negative) = read.project, _sides(read)
    can_edit, rows = is_spam_tree(project), []
    for leaf, (path, counts) in enumerate(zip(read.tree.paths, read.tree.counts, strict=True)):
        is_typed, score = can_edit and project.tree.typed[leaf] is not None, read.scores[leaf]
        numbers = [
            *map(number_cell, counts),
            number_cell(read.probabilities[leaf], fixed, undefined_when=_EMPTY),
        ]
        if can_edit:
            hint = "Click to type another. An empty probability goes back to the estimate."
            numbers = [
                replace(each, action=f"{leaf} {place}", editable=True, hint=hint)
                for place, each in enumerate(numbers)
            ]
            numbers[2] = replace(numbers[2], caption="typed" * is_typed)
        rows.append(
            [
                Cell(
                    path,
                    hint=f"{path}. Click to see its rows.",
                    strong=leaf == read.selected,
                    action=str(leaf),
                ),
                *numbers,
                number_cell(score, lambda value: _signed(float(value)), undefined_when=_EMPTY),
                number_cell(read.ranks[leaf]),
                Cell(positive if read.flags[leaf] else negative),
            ]
        )
    headers = [
        Header("Leaf", keeps_ends=True),
        Header(clipped(positive, 20), True),
        Header(clipped(negative, 20), True),
        Header("Probability", True, f"Of {positive}, with the chosen smoothing"),
        Header("Score", True, "log₂ of the odds"),
        Header("Rank", True),
        Header("Class", hint="The cheaper one, at your costs and prevalence"),
    ]
    return Table.of("leaves", "Leaves", headers, rows)


def _notes(read: Readings) -> list[str]:
    project, tree = read.project, read.tree
    if is_spam_tree(project):
        return []
    source = (
        f"the training file, {clipped(project.training.dataset.source.name)}"
        if project.training
        else "the rows"
    )
    notes = [
        f"The counts are of {source} that this tree learned from, so its figures flatter it. "
        "A tree trained in Models is judged on other rows."
    ]
    if sum(tree.totals) > MOST_GROWN_ON:
        notes.append(f"Its questions were chosen on {MOST_GROWN_ON:,} random cases.")
    if len(tree.paths) == 1:
        notes.append(f"No question helps, with at least {plural(tree.least_leaf, 'case')} in a leaf.")
    return notes


def _is_reported(project: Project) -> bool:
    """A file of scores has other columns too, but nobody asked for a tree of those."""
    is_for_learning = project.roles.positive is not None and not project.own_roles.models
    return (
        is_for_learning
        or is_spam_tree(project)
        or project.tree != TreeView()
        or project.row_view.leaf is not None
    )


ANALYSIS = Analysis(
    "tree",
    "Tree",
    analyse,
    respond,
    groundwork=feature_trees.tree_groundwork,
    in_report=_is_reported,
    uses_evidence=False,
    other_views=other_views,
)
