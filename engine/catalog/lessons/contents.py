"""The lessons, in a textbook's order."""

from collections.abc import Callable
from importlib import import_module

from engine.catalog.lessons.lesson import Lesson
from engine.project.project import Project


def _built_by(module: str, function: str) -> Callable[[], Project]:
    """The module is imported when the lesson opens. Together they import most features."""
    return lambda: getattr(import_module(f".{module}", __package__), function)()


_TWO_CLASSES = (
    Lesson(
        "two-tables",
        "Contingency tables",
        _built_by("contingency", "two_tables"),
        ("contingency", "curves"),
        to_try="Drag Filter B up and to the left until Filter A no longer dominates it, or type counts.",
        formula="tpr = TP / Pos;   fpr = FP / Neg;   precision = TP / (TP + FP);   accuracy = (TP + TN) / "
        "(Pos + Neg)",
    ),
    Lesson(
        "isometrics",
        "Coverage and ROC isometrics",
        _built_by("contingency", "isometrics"),
        ("curves", "contingency"),
        to_try="50 spam, 500 ham, and a miss costs c = 4. Turn the cost line, "
        "then see the slopes change in Coverage.",
        formula="ROC slope of equal accuracy = Neg / Pos;   of equal cost = Neg / (c · Pos);   total cost = "
        "4 · 30 + 50 = 170",
    ),
)
_SCORES_AND_PROBABILITIES = (
    Lesson(
        "spam-tree",
        "Scoring trees",
        _built_by("scoring", "scoring_tree"),
        ("tree",),
        to_try="Type other counts into a leaf. Then read the tree as decisions, ranks and probabilities.",
        formula="score of a leaf = log₂(spam / ham), so 20 spam and 5 ham score +2",
        example_for=("tree",),
    ),
    Lesson(
        "margins",
        "Margins and losses",
        _built_by("scoring", "spam_tree"),
        ("losses",),
        to_try="Drag the line left to −2, where the spam tree is most wrong, and see what each loss charges.",
        formula="z = y·score; hinge max(0, 1 − z); logistic log₂(1 + e⁻ᶻ); exponential e⁻ᶻ; squared (1 − z)²",
        example_for=("losses",),
    ),
    Lesson(
        "outliers",
        "Losses and outliers",
        _built_by("scoring", "outliers"),
        ("losses",),
        to_try="Drag the outliers at the top left towards their own class, and watch the lines swing back.",
        formula="Each line minimises Σ L(y·(w·x + b)) + ½·|w|², under its own loss L",
    ),
    Lesson(
        "ranking-error",
        "Ranking error",
        _built_by("scoring", "spam_tree"),
        ("ranking",),
        to_try="Add up the red blocks and half the yellow ones. Then type a ranking, such as + + - + + - - -",
        formula="ranking error = (wrong + ½·tied) / (Pos·Neg) = (250 + ½·950) / 2,500 = 1 − AUC",
        example_for=("ranking",),
    ),
    Lesson(
        "smoothing",
        "Probabilities and smoothing",
        _built_by("scoring", "probability_tree"),
        ("tree", "calibration"),
        to_try="Type 0.1, 0.8 and 0.9 as the probabilities: the Brier score rises to 0.2445. "
        "Calibration has a calculator.",
        formula="Laplace (nᵢ+1)/(n+k); m-estimate (nᵢ+m·πᵢ)/(n+m); "
        "squared error of (0.7, 0.1, 0.2) = ½(0.3² + 0.1² + 0.2²) = 0.07",
    ),
    Lesson(
        "importance",
        "Permutation importance",
        _built_by("scoring", "importance"),
        ("importance", "models"),
        to_try="Untick flavanoids, press Train, and choose knn 2 to see what it relies on instead.",
        formula="importance = held-out accuracy − held-out accuracy with one feature's values shuffled",
        example_for=("importance",),
    ),
    Lesson(
        "blood-test",
        "The Bayes rule",
        _built_by("contingency", "blood_test"),
        ("bayes",),
        to_try="A blood test: a false alarm costs 100 and a miss 1,000,000. "
        "Drag the probability across the crossing.",
        formula="Choose the action of least risk: flag if (1 − P) · cost(FP) ≤ P · cost(FN)",
        example_for=("bayes",),
    ),
)
_MANY_CLASSES = (
    Lesson(
        "many-classes",
        "Many classes",
        _built_by("many_classes", "textbook_table"),
        ("class table",),
        to_try="Click the 45 and type 450. Accuracy soars, while the average recall hardly moves.",
        formula="recall = diagonal / row total;  precision = diagonal / column total",
        example_for=("class table",),
    ),
    Lesson(
        "wines",
        "Costs for many classes",
        _built_by("many_classes", "wines"),
        ("class decision", "class table"),
        to_try="Missing wine A costs 5. Drag the black dot across the triangle, then change a 5 to 1.",
        formula="predict the class j with the least Σᵢ cost(i, j) · P(i | x)",
        example_for=("class decision",),
    ),
    Lesson(
        "three-classes",
        "Output codes",
        _built_by("many_classes", "three_classes"),
        ("codes",),
        to_try="Click the second output to flip it: one wrong model makes a three-way tie.",
        formula="d(c, w) = Σⱼ (1 − cⱼwⱼ) / 2, so a match costs 0, a mismatch 1 and a zero ½",
        example_for=("codes",),
    ),
    Lesson(
        "coded-regression",
        "Classification as regression",
        _built_by("many_classes", "coded_regression"),
        ("class regression",),
        to_try="Near x = 3 every case is first or third, yet the lower fit predicts second. Try lines too.",
        formula="a 0/1 target estimates P(class | x);  codes −1, 0, 1 estimate P(third | x) − P(first | x)",
        example_for=("class regression",),
    ),
)
_REGRESSION_AND_NEIGHBOURS = (
    Lesson(
        "five-points",
        "Overfitting",
        _built_by("regression", "five_points"),
        ("regression",),
        to_try="Drag a point: the line hardly moves, while degree 4 swings. Click on the "
        "plot to add more points.",
        formula="SSE = Σ (y − f̂(x))²; cross-validation predicts each point by a fit to the others",
        example_for=("regression",),
    ),
    Lesson(
        "variance",
        "Bias and variance",
        _built_by("regression", "no_data"),
        ("variance",),
        to_try="Raise the degree: the mean fit nears the truth, while the fits scatter "
        "more. Then enlarge the sample.",
        formula="E[(y − f̂)²] = (f − E f̂)² + E[(f̂ − E f̂)²] + σ² = bias² + variance + noise",
        example_for=("variance",),
    ),
    Lesson(
        "neighbours",
        "k-NN",
        _built_by("regression", "crescents"),
        ("neighbours",),
        to_try="Drag the ring across the boundary. Then slide k from 1, which is ragged, to "
        "100, which is too smooth.",
        formula="ŷ(x) = the majority class, or the mean, of the k rows nearest to x",
        example_for=("neighbours",),
    ),
    Lesson(
        "curse",
        "The curse of dimensionality",
        _built_by("regression", "cubes"),
        ("neighbours",),
        to_try="Drag the line to 100 dimensions: the nearest tenth of the data then spans "
        "nearly all of every feature.",
        formula="side = r^(1/M), for a cube that holds a share r of uniform data in M dimensions",
    ),
)
_CLUSTERS_AND_PATTERNS = (
    Lesson(
        "shoppers",
        "Clustering",
        _built_by("subgroups", "shoppers"),
        ("clusters",),
        to_try="Drag a centre into another cloud, then press Step until k-means stops. "
        "Does it find its way back?",
        formula="k-means minimises Σ ‖x − μ(x)‖², where μ(x) is the centre nearest to x",
        example_for=("clusters",),
    ),
    Lesson(
        "spam-subgroups",
        "Subgroup discovery",
        _built_by("subgroups", "spam"),
        ("subgroups",),
        to_try="Which measure rates Viagra = 1 and its complement differently? Rank by it, under Details.",
        formula="WRAcc = coverage · (precision − pos) = ¼ · (⅘ − ½) = 3/40",
    ),
    Lesson(
        "baskets",
        "Association rules",
        _built_by("rules", "baskets"),
        ("rules",),
        to_try="Lower the support to 40%: {Bread, Water} becomes frequent. Why is BMW still pruned?",
        formula="confidence(A → B) = support(A ∪ B) / support(A);  lift = confidence / support(B)",
        example_for=("rules",),
    ),
)
_WORKED_CASES = (
    Lesson(
        "biopsies",
        "Choosing a model",
        _built_by("cases", "biopsies"),
        ("curves", "decision", "contingency", "scores", "calibration", "failures", "certainty"),
        to_try="Three models of breast biopsies. Make a miss cost 20, and watch the rule move.",
        formula="Cost per case = prevalence · cost(FN) · fnr + (1 − prevalence) · cost(FP) · fpr",
    ),
    Lesson(
        "blind-spot",
        "Finding weak spots",
        _built_by("cases", "blind_spot"),
        ("failures", "decision"),
        to_try="The model is good overall. Click the first weak spot to see the cases that it misses.",
        formula="A weak spot is a subgroup whose rate of misses, FN / Pos, or of false alarms, FP / Neg, "
        "is higher than chance would give.",
        example_for=("failures", "subgroups"),
    ),
    Lesson(
        "amounts",
        "Costs from a column",
        _built_by("in_use", "amounts"),
        ("curves", "decision", "contingency"),
        to_try="A missed fraud costs its amount. Look at the plain model, new, "
        "and see what ranking by expected loss saves.",
        formula="Flag if P · amount ≥ (1 − P) · cost(FP), that is, if odds × amount ≥ cost(FP)",
    ),
    Lesson(
        "review",
        "Approve, review or decline",
        _built_by("in_use", "review"),
        ("review", "decision"),
        to_try="Drag either threshold. Then make a review dearer, until the band between them closes at 16.",
        formula="Chow's rule reviews no case once a review costs cost(FN) · cost(FP) / (cost(FN) + cost(FP))",
        example_for=("review",),
    ),
    Lesson(
        "segments",
        "Segments and fairness",
        _built_by("in_use", "until_may"),
        ("segments", "decision", "scores"),
        to_try="One rule treats phone orders worse. Drag the threshold in Scores: "
        "does any threshold close the gap?",
        formula="Equalised odds: the same tpr and the same fpr in every segment. Demographic parity: "
        "the same share flagged",
        example_for=("segments",),
    ),
    Lesson(
        "drift",
        "Drift over time",
        _built_by("in_use", "half_year"),
        ("over time", "decision", "scores"),
        to_try="The best model of the half year fails in June. "
        "Look at old, under Flag when, to see one that holds.",
        formula="PSI = Σ (share now − share before) · ln(share now / share before), "
        "over ten bins of the scores",
        example_for=("over time",),
    ),
    Lesson(
        "check",
        "Checking on new data",
        _built_by("in_use", "checked_in_july"),
        ("check", "decision"),
        to_try="A rule that was tuned up to May, judged unchanged on July's orders.",
        formula="It holds unless the tpr fell or the fpr rose, by more than chance and by enough to matter",
        example_for=("check",),
    ),
)
CHAPTERS = {
    "Two classes": _TWO_CLASSES,
    "Scores and probabilities": _SCORES_AND_PROBABILITIES,
    "Many classes": _MANY_CLASSES,
    "Regression and neighbours": _REGRESSION_AND_NEIGHBOURS,
    "Clusters and patterns": _CLUSTERS_AND_PATTERNS,
    "Worked cases": _WORKED_CASES,
}
LESSONS = tuple(lesson for own in CHAPTERS.values() for lesson in own)
FIRST = _WORKED_CASES[0]
"""What a first start shows."""


def lesson_called(key: str) -> Lesson:
    """The lesson with a key."""
    return next(each for each in LESSONS if each.key == key)


def lesson_of(project: Project) -> Lesson | None:
    """The lesson that a project began as, if it did."""
    return next((each for each in LESSONS if each.key == project.example), None)


def lesson_for(panel: str) -> Lesson:
    """The example that an empty panel offers."""
    return next((each for each in LESSONS if panel in each.example_for), FIRST)
