"""A fitted model, written out."""

import math
from collections.abc import Sequence

from engine.analyses.regression.cases import LinearDesign, RegressionCases
from engine.analyses.regression.regressors import Regressor
from engine.cache import weak_lru_cache
from engine.formatting import trimmed, truncate
from engine.learning.regression.linear_terms import LinearFit
from engine.learning.regression.polynomials import Polynomial
from engine.learning.regression.running_means import RunningMean
from engine.learning.regression.steps import Staircase

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@weak_lru_cache(size=12)
def equation(cases: RegressionCases, regressor: Regressor) -> str:
    """Empty for imported predictions."""
    x = truncate(cases.x_name, 30)
    y = truncate(cases.y_name, 30)
    model = regressor.model
    match model:
        case Polynomial() if cases.x is not None:
            origin = cases.origin
            reach = float(abs(cases.x[cases.drawn] - origin).max())
            terms = [
                (weight, power(x, origin, n), _raised(reach, n))
                for n, weight in enumerate(model.coefficients(origin).tolist())
            ]
            return f"{y} = {_sum(terms, cases)}"
        case Staircase():
            steps = [
                f"{trimmed(level)} up to {x} = {edge:.10g}"
                for level, edge in zip(model.levels, model.edges, strict=False)
            ]
            return f"{y} = {', then '.join([*steps, trimmed(model.levels[-1])])}"
        case RunningMean():
            return f"{y} = the mean {y} of the {model.k:,} nearest in {x}"
        case LinearFit() if cases.design:
            return f"{y} = {_sum(_linear_terms(model, cases.design), cases)}"
    return ""


def power(name: str, origin: float, exponent: int) -> str:
    """
    >>> power("x", 0, 1), power("year", 2004, 3), power("x", 5, 0)
    ('x', '(year − 2004)³', '')
    """
    base = f"({name} {'−' if origin > 0 else '+'} {abs(origin):.15g})" if origin else name
    if exponent > 1:
        return base + str(exponent).translate(_RAISED)
    return base if exponent == 1 else ""


def _linear_terms(model: LinearFit, design: LinearDesign) -> list[tuple[float, str, float]]:
    constant, parts = model.coefficients()
    names = [
        [
            (power(truncate(name, 30), own.origin, n), _raised(abs(own.centre - own.origin) + own.scale, n))
            for n in own.powers
        ]
        for name, own in zip(design.numbers, model.numbers, strict=True)
    ]
    names += [
        [(f"[{truncate(name, 30)} = {truncate(own.names[code], 30)}]", 1.0) for code in codes[1:]]
        for (name, own), codes in zip(design.categories.items(), model.levels, strict=True)
    ]
    pairs = (
        pair for own, part in zip(names, parts, strict=True) for pair in zip(part.tolist(), own, strict=True)
    )
    return [(constant, "", 1.0), *((weight, *term) for weight, term in pairs)]


def _raised(reach: float, exponent: int) -> float:
    return math.exp(min(exponent * math.log(reach or 1), 700))


def _sum(terms: Sequence[tuple[float, str, float]], cases: RegressionCases) -> str:
    """A term is a weight, a name, and the most that it multiplies. Large ones cancel, so keep more digits."""
    spread = cases.every.variance**0.5 or abs(float(cases.y[0])) or 1.0
    text = ""
    for weight, name, reach in terms:
        if (size := abs(weight) * reach / spread) > 1e-10:
            digits = min(15, 4 + math.ceil(math.log10(min(max(size, 1), 1e20))))
            text += f" {'−' if weight < 0 else '+'} {abs(weight):.{digits}g} {name}".rstrip()
    return (("−" if text.startswith(" −") else "") + text[3:]) or "0"
