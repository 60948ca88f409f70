"""The linear scorers that were fitted under each loss, side by side."""

from functools import partial

import numpy as np

from engine.analyses.common import wording
from engine.analyses.curves import marks
from engine.analyses.curves.frames import RocFrame
from engine.analyses.scoring.margins import LossResult, fits_by_loss
from engine.analyses.scoring.score_types import model_cell
from engine.cache import weak_lru_cache
from engine.charts import Axis, Chart, Dots, LegendEntry, LineHandle, Viewport
from engine.data.dataset import NumberColumn, normalize_name
from engine.data.evaluation_set import EvaluationSet
from engine.evaluation.losses import Loss
from engine.findings import Action, EmptyState, Finding, Header, Table, number_cell
from engine.formatting import fixed, truncate
from engine.learning.classification.learners import LOSS_OF, Learner
from engine.palette import Tone
from engine.project.candidates import Candidate
from engine.project.project import Project
from engine.project.settings.curves import Space
from engine.project.trained_model import TrainedModel

FIT_OPTIONS: list[tuple[str, tuple[Learner, ...]]] = [
    ("All four convex losses", tuple(LOSS_OF)),
    *((f"{loss.value.capitalize()} loss", (learner,)) for learner, loss in LOSS_OF.items()),
]
_MAX_DOTS = 1500
_FRAME = RocFrame(Space.ROC)

Fits = list[tuple[Candidate, TrainedModel]]


def present(project: Project, result: LossResult) -> Finding:
    """The fits' ROC curves, their boundaries, and each one's mean under each loss."""
    fits = fits_by_loss(project)
    evaluation_set = project.evaluation_set
    if not fits or evaluation_set is None or not evaluation_set.totals.has_both_classes:
        text = "Fit a linear scorer of the features under each loss, and compare them here."
        return Finding(invitation=EmptyState(text, (Action.OPEN_EXAMPLE,)))
    best, worst = (
        pick((model for model, _ in fits), key=lambda model: model.curve.auc or 0) for pick in (max, min)
    )
    headline = f"{truncate(best.name)} has an AUC of {fixed(best.curve.auc)}."
    if len(fits) > 1:
        features = {trained.spec.features for _, trained in fits}
        cause = "The loss alone moves" if len(features) == 1 else "The loss and the features move"
        headline = (
            f"{cause} the AUC from {fixed(worst.curve.auc)} ({truncate(worst.name)}) "
            f"to {fixed(best.curve.auc)} ({truncate(best.name)})."
        )
    boundaries = _boundaries(evaluation_set, fits)
    return Finding(
        headline,
        notes=(
            f"The curves and the means are {wording.validation(project)}."
            + (" The lines are fitted to all cases." if boundaries else ""),
        ),
        charts=(_curves(evaluation_set, fits, None), *boundaries),
        tables=(_table(project, result, fits),),
    )


def _curves(evaluation_set: EvaluationSet, fits: Fits, viewport: Viewport | None) -> Chart:
    curves = [
        mark for model, _ in fits for mark in marks.curve_marks(model.curve, model.colour, _FRAME, viewport)
    ]
    return Chart(
        "fits",
        "ROC curves of the fits",
        *_FRAME.axes(*wording.class_names(evaluation_set)),
        marks=(*marks.baselines(_FRAME), *curves),
        legend=tuple(LegendEntry(model.name, model.colour, "solid") for model, _ in fits),
        aspect=1,
        zoomed=partial(_curves, evaluation_set, fits),
    )


def _boundaries(evaluation_set: EvaluationSet, fits: Fits) -> list[Chart]:
    """Where there are just two numbers to draw."""
    features = fits[-1][1].spec.features
    lines = [
        (model, trained.line) for model, trained in fits if trained.line and trained.spec.features == features
    ]
    if not lines or not (cloud := _cloud(evaluation_set, features)):
        return []
    x, y, dots = cloud
    middle = np.array([x.low + x.high, y.low + y.high]) / 2
    handles = []
    for model, (across, up, offset) in lines:
        if size := across**2 + up**2:
            # The line's point that is nearest to the middle of the plot, in the plot's own proportions.
            normal = np.array([across * (x.high - x.low) ** 2, up * (y.high - y.low) ** 2])
            point = middle - normal * (middle @ (across, up) + offset) / (normal @ (across, up))
            handles.append(
                LineHandle(
                    model.name, "", "", point[0], point[1], -up / size**0.5, across / size**0.5, model.colour
                )
            )
    positive, negative = wording.class_names(evaluation_set)
    legend: tuple[LegendEntry, ...] = (
        LegendEntry(positive, Tone.TEXT, "circle"),
        LegendEntry(negative, Tone.FAINT, "square"),
    )
    legend += tuple(LegendEntry(model.name, model.colour, "solid") for model, _ in lines)
    hint = f"Where each fit scores 0. Round dots are {positive}."
    return [Chart("boundaries", "Where each fit scores 0", x, y, dots, tuple(handles), legend, 1, hint)]


@weak_lru_cache(size=1)
def _cloud(
    evaluation_set: EvaluationSet, features: tuple[str, ...]
) -> tuple[Axis, Axis, tuple[Dots, ...]] | None:
    first, second = map(evaluation_set.dataset.column, sorted(features, key=normalize_name))
    if not (isinstance(first, NumberColumn) and isinstance(second, NumberColumn)):
        return None
    is_drawn = (np.abs(first.values) < 1e100) & (np.abs(second.values) < 1e100)
    dots = []
    for key, rows, ink in (
        ("negatives", evaluation_set.negative, Tone.FAINT),
        ("positives", evaluation_set.positive, Tone.TEXT),
    ):
        own = np.flatnonzero(rows & is_drawn)
        own = own[:: 1 + len(own) // _MAX_DOTS]
        dots.append(
            Dots(
                key,
                first.values[own],
                second.values[own],
                ink,
                4.5,
                "circle" if ink is Tone.TEXT else "square",
            )
        )
    across, up = (np.concatenate([getattr(each, axis) for each in dots]) for axis in "xy")
    if not len(across) or not np.ptp(across) or not np.ptp(up):
        return None
    return (
        Axis(truncate(first.name), across.min(), across.max()),
        Axis(truncate(second.name), up.min(), up.max()),
        tuple(dots),
    )


def _table(project: Project, result: LossResult, fits: Fits) -> Table:
    means = [result.means[model.curve, trained.spec.learner.scale].means for model, trained in fits]
    least = {loss: min(each[loss] for each in means) for loss in Loss}
    rows = [
        [
            model_cell(project, model),
            number_cell(model.curve.auc, fixed),
            *(number_cell(own[loss], strong=own[loss] == least[loss] and len(fits) > 1) for loss in Loss),
        ]
        for (model, _), own in zip(fits, means, strict=True)
    ]
    headers = [
        Header("Fit"),
        Header("AUC", True),
        *(Header(loss.value.capitalize(), True, loss.formula) for loss in Loss),
    ]
    return Table.of("fits by loss", "Each fit's mean under each loss", headers, rows)
