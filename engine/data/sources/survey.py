"""The first pass over a source: how many rows each class and part has, and a sample of each."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from sqlglot import exp

from engine.arrays import Floats, Ints, Mask
from engine.data.dataset import Dataset
from engine.data.roles import Role, Roles
from engine.data.sources import sql
from engine.data.sources.cases import Changed
from engine.data.sources.relation import Relation, dataset_from
from engine.data.sources.sql import Sql, SqlKind, Value
from engine.evaluation.contingency import MAX_CASES
from engine.formatting import join_words, quoted
from engine.progress import Progress, part
from engine.refusal import Refusal

MAX_OF_A_STRATUM = 25_000
_SAMPLE_ROWS = 120_000
_MAX_STRATA = 400
_LARGEST = 1e100


@dataclass(frozen=True, eq=False)
class Survey:
    """A stratum is the rows that agree in the label, the split and every predicted class."""

    keys: dict[str, list[Value]]
    """By column, and then by stratum."""
    sums: dict[tuple[str, str], Floats]
    """By what is summed and its column, and then by stratum."""
    sample: Dataset
    strata: Ints
    """Of each row of the sample."""

    @property
    def inflation(self) -> Floats:
        """How many of the source's rows each row of the sample stands for."""
        return np.asarray(self.sums["rows", ""][self.strata] / np.bincount(self.strata)[self.strata])

    def marking(self, rows: Mask) -> Mask:
        """The strata of some rows of the sample."""
        return np.isin(np.arange(len(self.sums["rows", ""])), self.strata[rows])

    def values(self, column: str, rows: Mask) -> list[Value]:
        """As the source has them, in some rows of the sample."""
        return list(dict.fromkeys(self.keys[column][each] for each in np.unique(self.strata[rows])))


def is_valid(relation: Relation, name: str, *, is_count: bool = False) -> Sql:
    """Whether a weight, a cost or a count can be one."""
    value = relation.number(name)
    tests = [value >= 0, value <= sql.literal(float(MAX_CASES) if is_count else _LARGEST)]
    return sql.all_of([*tests, *([value.eq(exp.Floor(this=value.copy()))] if is_count else [])])


def valid_or_0(relation: Relation, name: str | None, *, is_count: bool = False) -> Sql | None:
    """None without a column."""
    if name is None:
        return None
    return sql.case(
        (is_valid(relation, name, is_count=is_count), relation.number(name)), otherwise=sql.literal(0.0)
    )


def survey_of(relation: Relation, dataset: Dataset, roles: Roles, progress: Progress) -> Survey:
    """The sample has all of a small stratum, so that a rare class is known as well as a common one."""
    predicted = [each.name for each in roles.models if each.role is Role.PREDICTION]
    names = list(dict.fromkeys(filter(None, (roles.label, roles.split, *predicted))))
    keys = {f"k{place}": relation.key(name) for place, name in enumerate(names)}
    sums = _sums(relation, roles)
    query = relation.select(keys | {f"s{place}": each for place, each in enumerate(sums.values())})
    query = query.group_by(*map(sql.literal, range(1, len(keys) + 1))) if keys else query
    found = relation.link.fetch(query.limit(_MAX_STRATA + 1), part(progress, 0, 0.5))
    if found.num_rows > _MAX_STRATA:
        raise Refusal(
            f"In the source, the rows differ in more than {_MAX_STRATA} ways by "
            f"{join_words([quoted(each) for each in names])}. Narrow that in a query."
        )
    strata = (
        [tuple(row[key] for key in keys) for row in found.select(list(keys)).to_pylist()] if keys else [()]
    )
    totals = {key: found[f"s{place}"].cast(pa.float64()).to_numpy() for place, key in enumerate(sums)}
    if not totals["rows", ""].sum():
        raise (
            Refusal(f"No row meets {quoted(roles.where)}, so there is none to judge.")
            if roles.where
            else Changed()
        )

    wanted = min(MAX_OF_A_STRATUM, _SAMPLE_ROWS // len(strata))
    shares = [
        (
            sql.all_of(sql.among(key, [value]) for key, value in zip(keys.values(), own, strict=True)),
            sql.literal(wanted / rows),
        )
        for own, rows in zip(strata, totals["rows", ""].tolist(), strict=True)
        if rows > wanted
    ]
    used = list(dict.fromkeys([*names, *columns_counted(roles)]))
    as_keys = {
        name: (relation.columns[name][0], SqlKind.TEXT)
        for name in names
        if relation.kind(name) in (SqlKind.DATE, SqlKind.TIMESTAMP)
    }
    drawn = replace(relation, columns=relation.columns | as_keys).rows(
        used, part(progress, 0.5, 1), sql.case(*shares, otherwise=sql.literal(2.0)) if shares else None
    )
    places = {each: place for place, each in enumerate(strata)}
    of_rows = (
        zip(*(drawn[name].to_pylist() for name in names), strict=True) if names else [()] * drawn.num_rows
    )
    numbered = np.array([places.get(each, -1) for each in of_rows], dtype=np.int64)
    if set(numbered.tolist()) != set(places.values()):
        raise Changed
    by_column = {name: [each[place] for each in strata] for place, name in enumerate(names)}
    return Survey(
        by_column,
        totals,
        replace(dataset_from(drawn, dataset.source, dataset.options), place_word="sample row"),
        numbered,
    )


def columns_counted(roles: Roles) -> list[str]:
    """All that the counts depend on."""
    models = (name for each in roles.models for name in (each.name, each.beside))
    return list(
        filter(None, (roles.label, roles.split, *models, roles.count, roles.weight, *roles.cost_columns))
    )


def scale_for(total: float) -> float:
    """The power of ten that brings a total just below the most that is summed exactly."""
    return 10.0 ** math.floor(math.log10(2**49 / total)) if total > 0 else 1.0


def _sums(relation: Relation, roles: Roles) -> dict[tuple[str, str], Sql]:
    count, weight = valid_or_0(relation, roles.count, is_count=True), valid_or_0(relation, roles.weight)
    factors = [each for each in (count, weight) if each is not None]
    mass = factors[0] * factors[1] if len(factors) > 1 else next(iter(factors), sql.literal(1.0))
    numeric = [each.name for each in roles.models if each.role is not Role.PREDICTION]
    sums: dict[tuple[str, str], Sql] = {("rows", ""): exp.Count(this=exp.Star())}
    sums |= {("known", name): exp.Count(this=relation.number(name)) for name in numeric}
    if factors:
        sums["mass", ""] = sql.sum_of(mass, SqlKind.DOUBLE)
    if numeric and len(roles.models) > 1:
        is_scored = sql.any_of(sql.is_known(relation.number(name)) for name in numeric)
        sums["scored", ""] = sql.sum_of(sql.case((is_scored, mass)), SqlKind.DOUBLE)
    for name in filter(None, (roles.count, roles.weight, *roles.cost_columns)):
        sums["valid", name] = sql.count_of(is_valid(relation, name, is_count=name == roles.count))
        sums["known", name] = exp.Count(this=relation.number(name))
    for name in filter(None, roles.cost_columns):
        sums["stake", name] = sql.sum_of(mass * valid_or_0(relation, name), SqlKind.DOUBLE)
    return sums
