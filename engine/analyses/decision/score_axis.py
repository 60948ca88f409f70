"""The axis of a model's scores: linear, or logarithmic where they crowd against 0 or 1."""

import numpy as np

from engine.analyses.common import wording
from engine.arrays import Floats
from engine.cache import weak_lru_cache
from engine.charts import Axis, Scale
from engine.evaluation.curve import Curve
from engine.evaluation.histogram import bulk, few_scores, quantiles
from engine.formatting import truncate
from engine.project.candidates import Candidate
from engine.project.project import Project
from engine.project.settings.curves import CurveSettings

PADDING = 0.07
_BARS = 20
_CROWDED = 0.5
"""The share of a class in one of those bars."""
_MAX_DECADES = 12


def score_axis(project: Project, model: Candidate) -> Axis:
    """An axis over the bulk of a model's scores, which says which way is positive."""
    positive, _ = wording.class_names(project.evaluation_set)
    scale, ends = _scale_of(model.curve, project.settings(CurveSettings).logarithmic_scores)
    meaning = f"{'higher' if model.curve.sign > 0 else 'lower'} means {positive}"
    meaning = meaning if wording.has_thresholds(model) else f"1 where it predicts {positive}"
    meaning += "" if scale.is_linear else f"; {scale.value} scale"
    return Axis(f"{truncate(model.name)} ({meaning})", *ends, scale, padding=PADDING)


def can_be_logarithmic(curve: Curve) -> bool:
    """Whether there are many scores, and none is negative."""
    return _logarithmic(curve) is not None


@weak_lru_cache(size=2)
def _scale_of(curve: Curve, is_logarithmic: bool | None) -> tuple[Scale, tuple[float, float]]:
    linear = Scale.NUMBER, bulk(curve)
    if is_logarithmic is False or (other := _logarithmic(curve)) is None:
        return linear
    crowding = _crowding(curve, *linear)
    return other if is_logarithmic or crowding > max(_CROWDED, 1.5 * _crowding(curve, *other)) else linear


@weak_lru_cache(size=1)
def _logarithmic(curve: Curve) -> tuple[Scale, tuple[float, float]] | None:
    if few_scores(curve) is not None or not (classes := quantiles(curve)):
        return None
    scores = np.concatenate(classes)
    scale = Scale.LOGIT if scores.max() <= 1 else Scale.LOG
    # A class's very last scores can lie many decades out.
    places = scale.place_of(np.concatenate([each[1:-1] for each in classes]))
    places = places[np.isfinite(places)]
    if scores.min() < 0 or not len(places) or places.min() == places.max():
        return None
    high = float(places.max())
    low = max(float(places.min()), min(high, 0) - _MAX_DECADES)
    return scale, (low, min(high, _MAX_DECADES) if scale is Scale.LOGIT and low < 0 else high)


def _crowding(curve: Curve, scale: Scale, ends: tuple[float, float]) -> float:
    """The greatest share of a class that one bar would hold."""

    def tallest(scores: Floats) -> float:
        counts, _ = np.histogram(np.clip(scale.place_of(scores), *ends), _BARS, ends)
        return float(counts.max() / len(scores))

    return max(map(tallest, quantiles(curve)))
