"""Subgroups as points of a coverage plot, among the lines on which their measure is the same."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from engine.analyses.subgroups.tables import measure_name
from engine.analyses.subgroups.tasks import SearchResult, Subgroup, SubgroupTask
from engine.arrays import Floats
from engine.charts import Axis, Chart, Dots, LegendEntry, Line, Mark, Pointer, PointHandle, Readout, Scale
from engine.formatting import format_number, truncate
from engine.mining.population import Population, Quality
from engine.palette import Tone
from engine.ticks import ticks_of

COVERAGE_PLOT = "subgroup plot"

_REACH_PIXELS = 10
_LINES = 3
_SHARES = np.concatenate(([1e-9], np.linspace(0.002, 0.998, 250), [1 - 1e-9]))


def coverage_plot(
    task: SubgroupTask, outcome: SearchResult, shown: Sequence[Subgroup], picked: Subgroup, measure: Quality
) -> Chart:
    """For a number there is no coverage space, so it is the mean against the size."""
    subject = task.subject
    population = outcome.population
    assert population is not None
    x, y = places_of(population, shown)
    rest = task.mean_outside(picked)
    pair = [picked]
    if rest is not None:
        pair.append(replace(picked, mass=population.total - picked.mass, mean=rest))
    pair_x, pair_y = places_of(population, pair)
    if population.is_binary:
        pos = round(population.sums.sum())
        across = Axis("Other cases covered", 0, round(population.total) - pos, Scale.COUNT)
        up = Axis(f"Cases covered with {subject}", 0, pos, Scale.COUNT)
    else:
        means = np.concatenate((y, pair_y, [outcome.centre]))
        margin = outcome.spread / 4
        across = Axis("Cases", 0, population.total, Scale.COUNT)
        up = Axis(f"Mean {subject}", float(means.min()) - margin, float(means.max()) + margin)
    scale = outcome.unit_of(measure)
    best = max((abs(each.quality) for each in shown), default=0)
    step = next(iter(place for place, _ in ticks_of(Axis("", 0, best), best / 1e6, best, _LINES)), 0)
    marks: list[Mark] = []
    for level in [step * times for times in range(-_LINES, _LINES + 1)] if step else [0.0]:
        cases = _SHARES * population.total
        sums = _sums_at(population, measure, level / scale, cases)
        line = (
            (cases - sums, sums)
            if population.is_binary
            else (cases, outcome.centre + outcome.spread * sums / cases)
        )
        is_inside = (
            (line[0] >= across.low) & (line[0] <= across.high) & (line[1] >= up.low) & (line[1] <= up.high)
        )
        if is_inside.sum() > 1:
            own_x = line[0][is_inside]
            own_y = line[1][is_inside]
            marks.append(
                Line(f"level {level}", own_x, own_y, Tone.FAINT, 1.2, "dashed" if level else "solid")
            )
    handles = tuple(
        PointHandle(("picked", place), "", "", across, up, Tone.ALERT, hollow=place == 1, size=12)
        for place, (across, up) in enumerate(zip(pair_x.tolist(), pair_y.tolist(), strict=True))
    )
    name = measure_name(measure)
    return Chart(
        COVERAGE_PLOT,
        "Coverage plot of the subgroups" if population.is_binary else "The subgroups by size and mean",
        across,
        up,
        (*marks, Dots("subgroups", x, y, 0, 8)),
        handles,
        (
            LegendEntry(truncate(picked.name, 20), Tone.ALERT, "circle"),
            LegendEntry("Its complement", Tone.ALERT, "hollow circle"),
            *([LegendEntry("Other subgroups", 0, "circle")] if len(shown) > 1 else []),
            LegendEntry(f"Equal {name}", Tone.FAINT, "dashed"),
        ),
        aspect=up.high / across.high if population.is_binary and 0.6 < up.high / across.high <= 1 else None,
        hint=f"The dashed lines are {step:.3g} apart in {name}.",
        readout=partial(_readout, population, shown),
        caption=f"Each dot is a subgroup. The further it lies from the solid line, the more {subject} "
        "differs there from the whole data.",
    )


def places_of(population: Population, subgroups: Sequence[Subgroup]) -> tuple[Floats, Floats]:
    """The subgroups' negatives and positives or, for a number, their sizes and means."""
    cases, means = np.array([(each.mass, each.mean) for each in subgroups], dtype=np.float64).reshape(-1, 2).T
    return (cases * (1 - means), cases * means) if population.is_binary else (cases, means)


def subgroup_under(population: Population, shown: Sequence[Subgroup], pointer: Pointer) -> Subgroup | None:
    """The subgroup whose dot is under the pointer."""
    x, y = places_of(population, shown)
    pixels = np.hypot((x - pointer.x) / pointer.x_per_pixel, (y - pointer.y) / pointer.y_per_pixel)
    return shown[int(pixels.argmin())] if len(shown) and pixels.min() <= _REACH_PIXELS else None


def _sums_at(population: Population, measure: Quality, level: float, cases: Floats) -> Floats:
    """Each measure is the excess, or its square, times a factor that depends on the size alone."""
    expected = cases * population.mean
    per_unit = population.quality(measure, np.maximum(cases, 1), np.maximum(cases, 1) * population.mean + 1)
    per_unit = per_unit * (np.maximum(cases, 1) / cases if measure is Quality.PRECISION else 1)
    if measure is Quality.CHI_SQUARED:
        return np.asarray(expected + np.sign(level) * np.sqrt(abs(level) / per_unit))
    return np.asarray(expected + level / per_unit)


def _readout(population: Population, shown: Sequence[Subgroup], pointer: Pointer) -> Readout:
    found = subgroup_under(population, shown, pointer)
    return (
        Readout(f"{truncate(found.name, 90)}: {format_number(found.quality)}", is_clickable=True)
        if found
        else Readout("")
    )
