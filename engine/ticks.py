"""Where an axis has its ticks, and what they say."""

import math

import numpy as np

from engine.charts import Axis, Scale
from engine.formatting import shortest, truncate

_YEARS = 1700, 2200
"""An axis within these may well show years, which take no comma."""


def ticks_of(axis: Axis, low: float, high: float, most: int) -> list[tuple[float, str]]:
    """Round places within a visible range, with their labels.

    >>> ticks_of(Axis("", 0, 1, Scale.SHARE), -0.05, 1.05, 3)
    [(0.0, '0%'), (0.5, '50%'), (1.0, '100%')]
    >>> ticks_of(Axis("", 2015, 2020), 2015, 2020, 1)
    [(2015.0, '2015'), (2020.0, '2020')]
    """
    if axis.names:
        places = range(max(0, math.ceil(low - 0.5)), min(len(axis.names), math.floor(high + 0.5)))
        return [
            (n + 0.5, truncate(axis.names[n], axis.name_length))
            for n in places[:: math.ceil(len(places) / max(most, 1)) or 1]
        ]
    if axis.scale is Scale.LOG_SHARE:
        return _log_ticks(low, min(high, 0), most)
    if not axis.scale.is_linear:
        return _uneven_ticks(axis.scale, low, high, max(most, 1))
    wanted = (high - low) / max(most, 1)
    if not 0 < wanted < math.inf:
        return []
    if axis.scale is not Scale.NUMBER:
        low = max(low, axis.low)
        high = min(high, axis.high)
    if axis.scale is Scale.COUNT:
        wanted = max(wanted, 1)
    exponent = math.floor(math.log10(wanted))
    step = next(step for step in (1, 2, 5, 10) if step * 10.0**exponent >= wanted * (1 - 1e-9))
    width = step * 10.0**exponent
    multiples = range(math.ceil(low / width - 1e-9), math.floor(high / width + 1e-9) + 1)
    return [(float(f"{n * step}e{exponent}"), _tick_label(axis, n * step, exponent)) for n in multiples]


def _tick_label(axis: Axis, digits: int, exponent: int) -> str:
    if axis.scale is Scale.SHARE:
        return f"{shortest(float(f'{abs(digits)}e{exponent + 2}'))}%"
    value = float(f"{digits}e{exponent}")
    for power, suffix in ((12, "T"), (9, "B"), (6, "M")):
        if axis.scale is Scale.COUNT and value and exponent >= power - 1:
            return f"{value / 10**power:g}{suffix}"
    if axis.scale is Scale.NUMBER and _YEARS[0] <= axis.low <= axis.high <= _YEARS[1]:
        return shortest(value)
    return f"{int(value):,}" if value.is_integer() and abs(value) < 1e15 else shortest(value)


def _log_ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    """As many round shares as fit.

    >>> [label for _, label in _log_ticks(-2.1, -1, 5)]
    ['1%', '2%', '5%', '10%']
    """
    choices: list[tuple[float, ...]] = [(1, 2, 5), (1,)]
    if high - low <= 1:
        choices.insert(0, (1, 1.5, 2, 3, 4, 5, 6, 7, 8, 9))
    for digits in choices:
        shares = [float(f"{digit}e{power}") for power in range(math.floor(low), 1) for digit in digits]
        ticks = [
            (math.log10(share), f"{100 * share:g}%") for share in shares if low <= math.log10(share) <= high
        ]
        if len(ticks) <= most:
            break
    return ticks


def _uneven_ticks(scale: Scale, low: float, high: float, most: int) -> list[tuple[float, str]]:
    """At powers of ten, or in a closer view at the roundest value near each of some even places.

    >>> [label for _, label in _uneven_ticks(Scale.LOGIT, -3.2, 2.2, 6)]
    ['0.001', '0.01', '0.1', '0.5', '0.9', '0.99']
    >>> [label for _, label in _uneven_ticks(Scale.LOG, 1, 2, 3)]
    ['15', '30', '70']
    """
    if high - low >= 3:
        step = math.ceil((high - low) / most)
        powers = range(math.ceil(low / step) * step, math.floor(high) + 1, step)
        values = [
            float(f"1e{n}") if n < 0 or scale is Scale.LOG else float("0." + ("9" * n or "5")) for n in powers
        ]
    else:
        reach = (high - low) / most / 4
        values = [
            _roundest(*scale.value_at(low + reach * np.array([4 * n + 1, 4 * n + 3])).tolist())
            for n in range(most)
        ]
    return [(float(scale.place_of(value)), f"{value:,.15g}") for value in values]


def _roundest(low: float, high: float) -> float:
    rounded = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 18))
    return next((each for each in rounded if low <= each <= high), low)
