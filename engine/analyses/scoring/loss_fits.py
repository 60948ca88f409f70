"""The linear scorers that were fitted under each loss, side by side."""

from functools import partial

import numpy as np

from engine.analyses.common import wording
from engine.analyses.curves import marks
from engine.analyses.curves.frames import RocFrame
from engine.analyses.scoring.score_types import model_cell
from engine.cache import kept_with_owner
from engine.charts import Axis, Chart, Dots, LegendEntry, Lever, Viewport
from engine.data.dataset import NumberColumn, folded
from engine.data.evaluation_set import Sample
from engine.evaluation.losses import Loss, mean_losses
from engine.findings import Finding, Header, Need, Offer, Table, number_cell
from engine.formatting import clipped, fixed
from engine.learning.classification.learners import LOSS_OF, Learner
from engine.palette import Tone
from engine.project.decision import Contender
from engine.project.project import Project
from engine.project.settings.decision import Space
from engine.project.settings.training import Made

FIT_OPTIONS: list[tuple[str, tuple[Learner, ...]]] = [
    ("All four convex losses", tuple(LOSS_OF)),
    *((f"{loss.value.capitalize()} loss", (learner,)) for learner, loss in LOSS_OF.items()),
]
_MOST_DOTS = 1500
_FRAME = RocFrame(Space.ROC)

Fits = list[tuple[Contender, Made]]


def analyse(project: Project) -> Finding:
    models, sample = project.decision.models if project.decision else (), project.sample
    fits = [
        (model, made)
        for model in models
        if (made := project.made_as(model.name)) and made.recipe.learner in LOSS_OF
    ]
    if not fits or sample is None or not sample.totals.has_both_classes:
        text = "Fit a linear scorer of the features under each loss, and compare them here."
        return Finding(invitation=Need(text, (Offer.OPEN_EXAMPLE,)))
    best, worst = (
        pick((model for model, _ in fits), key=lambda model: model.curve.auc or 0) for pick in (max, min)
    )
    headline = f"{clipped(best.name)} has an AUC of {fixed(best.curve.auc)}."
    if len(fits) > 1:
        headline = (
            f"The loss alone moves the AUC from {fixed(worst.curve.auc)} ({clipped(worst.name)}) "
            f"to {fixed(best.curve.auc)} ({clipped(best.name)})."
        )
    if len({made.recipe.features for _, made in fits}) > 1:
        headline = headline.replace("The loss alone moves", "The loss and the features move")
    boundaries = _boundaries(sample, fits)
    return Finding(
        headline,
        notes=(
            f"The curves and the means are {wording.validation(project)}."
            + " The lines are fitted to all cases." * bool(boundaries),
        ),
        charts=(_curves(sample, fits, None), *boundaries),
        tables=(_table(project, fits),),
    )


def _curves(sample: Sample, fits: Fits, viewport: Viewport | None) -> Chart:
    curves = [
        mark for model, _ in fits for mark in marks.curve_marks(model.curve, model.colour, _FRAME, viewport)
    ]
    return Chart(
        "fits",
        "ROC curves of the fits",
        *_FRAME.axes(*wording.class_names(sample)),
        marks=(*marks.baselines(_FRAME), *curves),
        legend=tuple(LegendEntry(model.name, model.colour, "solid") for model, _ in fits),
        aspect=1,
        zoomed=partial(_curves, sample, fits),
    )


def _boundaries(sample: Sample, fits: Fits) -> list[Chart]:
    """Where there are just two numbers to draw."""
    features = fits[-1][1].recipe.features
    lines = [(model, made.line) for model, made in fits if made.line and made.recipe.features == features]
    if not lines or not (cloud := _cloud(sample, features)):
        return []
    x, y, dots = cloud
    middle = np.array([x.low + x.high, y.low + y.high]) / 2
    levers = []
    for model, (across, up, offset) in lines:
        if size := across**2 + up**2:
            # The line's point that is nearest to the middle of the plot, in the plot's own proportions.
            normal = np.array([across * (x.high - x.low) ** 2, up * (y.high - y.low) ** 2])
            point = middle - normal * (middle @ (across, up) + offset) / (normal @ (across, up))
            levers.append(
                Lever(
                    model.name, "", "", point[0], point[1], -up / size**0.5, across / size**0.5, model.colour
                )
            )
    positive, negative = wording.class_names(sample)
    legend: tuple[LegendEntry, ...] = (
        LegendEntry(positive, Tone.TEXT, "circle"),
        LegendEntry(negative, Tone.FAINT, "square"),
    )
    legend += tuple(LegendEntry(model.name, model.colour, "solid") for model, _ in lines)
    hint = f"Where each fit scores 0. Round dots are {positive}."
    return [Chart("boundaries", "Where each fit scores 0", x, y, dots, tuple(levers), legend, 1, hint)]


@kept_with_owner(size=1)
def _cloud(sample: Sample, features: tuple[str, ...]) -> tuple[Axis, Axis, tuple[Dots, ...]] | None:
    first, second = map(sample.dataset.column, sorted(features, key=folded))
    if not (isinstance(first, NumberColumn) and isinstance(second, NumberColumn)):
        return None
    is_drawn, dots = (np.abs(first.values) < 1e100) & (np.abs(second.values) < 1e100), []
    for key, rows, ink in (
        ("negatives", sample.negative, Tone.FAINT),
        ("positives", sample.positive, Tone.TEXT),
    ):
        own = np.flatnonzero(rows & is_drawn)
        own = own[:: 1 + len(own) // _MOST_DOTS]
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
        Axis(clipped(first.name), across.min(), across.max()),
        Axis(clipped(second.name), up.min(), up.max()),
        tuple(dots),
    )


def _table(project: Project, fits: Fits) -> Table:
    means = [mean_losses(model.curve, made.recipe.learner.meaning).means for model, made in fits]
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
