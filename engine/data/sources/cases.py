"""The roles as SQL: each row's class, its scores, its mass and its stake."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
from sqlglot import exp

from engine.data.roles import ModelColumn, Role, Roles
from engine.data.sources import sql
from engine.data.sources.bins import Stretch, as_decimals, bin_of
from engine.data.sources.cells import NEGATIVE, NO_CASE, POSITIVE, Cells, Scales
from engine.data.sources.relation import Relation
from engine.data.sources.sql import Sql, SqlKind, Value
from engine.formatting import quoted
from engine.progress import Progress
from engine.refusal import Refusal

_MAX_CELLS = 400_000


class Changed(Refusal):
    """Two passes over a source disagree."""

    def __init__(self) -> None:
        super().__init__(
            "The source changed while it was being counted. Read it again when nothing writes to it."
        )


@dataclass(frozen=True, eq=False)
class Score:
    """A model's score, negated where lower is positive."""

    value: Sql
    is_single: bool = False


@dataclass(frozen=True, eq=False)
class Cases:
    """Some rows of a relation, and all that it takes to count a model on them."""

    relation: Relation
    side: Sql
    """Of a row whose label, count, weight and costs are all there."""
    scores: dict[str, Score]
    count: Sql | None = None
    weight: Sql | None = None
    amount: Sql | None = None
    weight_scale: float = 1
    scales: Scales = field(default_factory=Scales)
    gappy: tuple[str, ...] = ()
    """The models that lack a score somewhere. All are compared on the rows that these score."""

    def only_where(self, test: Sql) -> "Cases":
        """Some of the rows."""
        return replace(self, relation=self.relation.only_where(test))

    def counted(
        self,
        model: str,
        stretches: Sequence[Stretch],
        progress: Progress,
        by: Sequence[Sql] = (),
        *,
        each_score: bool = False,
    ) -> tuple[Cells, pa.Table]:
        """The cells, and the values of `by` in each. With `each_score`, no two scores share a bin.

        A row that lacks the model's score is in no cell.
        """
        keys = {f"k{place}": each for place, each in enumerate(by)}
        is_single = self.scores[model].is_single
        score = sql.name("score")
        bins = bin_of(score, stretches, is_single=is_single)
        wanted = [sql.is_known(score), *self._between(score, stretches, is_single)]
        rows = self._rows(model, keys)
        carried = {key: sql.name(key) for key in rows.named_selects}
        binned = sql.select(carried | {"bin": bins}, rows, sql.all_of(wanted))
        groups = {"cell": score if each_score else sql.name("bin"), "side": sql.name("side")} | {
            key: sql.name(key) for key in keys
        }
        has_gaps = any(not each.bins for each in stretches)
        query = sql.select(groups | self._sums(), binned, sql.is_known(sql.name("bin")) if has_gaps else None)
        found = self.relation.link.fetch(query.group_by(*groups.values()).limit(_MAX_CELLS), progress)
        if found.num_rows == _MAX_CELLS:
            raise Refusal(
                "That parts the source's rows into too many groups. Choose a column with fewer values."
            )
        return _cells(found, is_single), found.select(list(keys))

    def _between(self, score: Sql, stretches: Sequence[Stretch], is_single: bool) -> list[Sql]:
        """A quick test that spares most rows the search for their bin. It may let in a few too many."""
        if stretches[0].bins or stretches[-1].bins:
            return []
        low, high = stretches[1].start, stretches[-1].start
        slack = 1e-6 * max(abs(low), abs(high), 1e-30) if is_single and math.isfinite(high - low) else 0
        return [score >= sql.literal(low - slack), score <= sql.literal(high + slack)]

    def _rows(self, model: str, keys: dict[str, Sql]) -> exp.Select:
        others = [sql.is_known(self.scores[name].value) for name in self.gappy if name != model]
        side = (
            sql.case((sql.all_of(others), self.side), otherwise=sql.literal(NO_CASE)) if others else self.side
        )
        values = {"score": self.scores[model].value, "side": side, **keys}
        if self.count is not None:
            values["count"] = self.count
        if self.weight is not None:
            weighed = self.weight if self.count is None else self.weight * self.count
            values["mass"] = exp.Round(this=weighed * sql.literal(self.weight_scale))
        elif self.count is not None:
            values["mass"] = self.count
        if self.amount is not None:
            amount = self.amount * values["mass"] if "mass" in values else self.amount
            values["stake"] = exp.Round(this=amount * sql.literal(self.scales.amount))
        return self.relation.select(values)

    def _sums(self) -> dict[str, Sql]:
        """The sums are of whole numbers below 2⁵³, and so exact in any order."""
        score, count = sql.name("score"), sql.name("count")
        sums: dict[str, Sql] = {
            "low": exp.Min(this=score),
            "high": exp.Max(this=score.copy()),
            "rows": exp.Count(this=exp.Star()),
        }
        has_mass = self.count is not None or self.weight is not None
        if has_mass:
            cases = sql.literal(1) if self.count is None else count
            sums["cases"] = sql.sum_of(sql.case((sql.name("mass") > 0, cases)), SqlKind.DOUBLE)
        for key, is_there in (("mass", has_mass), ("stake", self.amount is not None)):
            if is_there:
                own = sql.name(key)
                square = own * own if self.count is None else sql.case((count > 0, own * own / count))
                sums |= {
                    key: sql.sum_of(own, SqlKind.DOUBLE),
                    f"{key}_squares": sql.sum_of(square, SqlKind.DOUBLE),
                }
        return sums


def _cells(found: pa.Table, is_single: bool) -> Cells:
    columns = {
        key: found[key].cast(pa.float64()).to_numpy() for key in found.column_names if not key.startswith("k")
    }
    rows = columns["rows"]
    bins, place = np.unique(columns["cell"], return_inverse=True)
    # A row that is no case names no threshold, unless its bin has no other.
    is_case = (columns["side"] != NO_CASE) & (columns.get("mass", rows) > 0)
    names_one = is_case | (np.bincount(place, is_case, len(bins)) == 0)[place]
    low, high = np.full(len(bins), np.inf), np.full(len(bins), -np.inf)
    np.minimum.at(low, place[names_one], columns["low"][names_one])
    np.maximum.at(high, place[names_one], columns["high"][names_one])
    low, high = (as_decimals(each) if is_single else each for each in (low, high))
    masses = [columns.get(key, rows) for key in ("cases", "mass", "mass_squares")]
    sums = *masses, columns.get("stake", masses[1]), columns.get("stake_squares", masses[2])
    return Cells(low[place] + 0.0, high[place] + 0.0, columns["side"], rows, *sums)


def side_of(
    label: Sql, classes: tuple[Sequence[Value], Sequence[Value]], needs: tuple[list[Sql], list[Sql]]
) -> Sql:
    """By the label's values in each class, and the tests that a row of each must meet."""
    branches = [
        (sql.all_of([sql.among(label, values), *tests]), sql.literal(side))
        for side, values, tests in zip((POSITIVE, NEGATIVE), classes, needs, strict=True)
    ]
    return sql.case(*branches, otherwise=sql.literal(NO_CASE))


def score_of(relation: Relation, model: ModelColumn) -> Score:
    """Of a column of numbers."""
    name = model.name
    if model.beside:
        raise Refusal(
            "On a source, a model is a column of scores or of predicted classes. "
            f"Work out the score of {quoted(name)} in a query.",
            *relation.remedies,
        )
    value = relation.number(name)
    return Score(-value if model.role is Role.LOWER else value, relation.kind(name) is SqlKind.SINGLE)


def expected_loss_of(probability: Sql, relation: Relation, roles: Roles) -> Score:
    """The same arithmetic as `expected_losses`."""
    amounts = [None if name is None else relation.number(name) for name in roles.cost_columns]
    missed, wasted = (
        share if amount is None else share * amount
        for share, amount in zip(
            (probability, exp.Paren(this=sql.literal(1.0) - probability)), amounts, strict=True
        )
    )
    ratio = sql.case(
        (missed <= 0, sql.literal(0.0)), (wasted <= 0, sql.literal(math.inf)), otherwise=missed / wasted
    )
    return Score(
        sql.case(
            (
                sql.all_of([sql.is_known(probability), *(each >= 0 for each in amounts if each is not None)]),
                ratio,
            )
        )
    )
