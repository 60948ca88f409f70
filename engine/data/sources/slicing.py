"""Has an engine count a model in each segment, period or weak spot, in one pass."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
from sqlglot import exp

from engine.arrays import Mask
from engine.data.dataset import Dataset
from engine.data.evaluation_set import EvaluationSet
from engine.data.rows.partitions import (
    MAX_SEGMENTS,
    MISSING,
    Partition,
    by_value,
    crossed,
    periods_of,
    with_missing_part,
    without_empty,
)
from engine.data.sources import sql
from engine.data.sources.bins import Stretch, least_single, stretches_over
from engine.data.sources.cases import Changed
from engine.data.sources.cells import NO_CASE, Cells
from engine.data.sources.counts import CountedSlice
from engine.data.sources.filters import filter_as_sql, time_in
from engine.data.sources.relation import Relation, dataset_from
from engine.data.sources.sql import Sql, SqlKind
from engine.progress import Progress

_CELLS = 24_000
_MIN_BINS, _MAX_BINS = 16, 1000


def count_segments(
    judged: EvaluationSet, model: str, columns: Sequence[str], cuts: Sequence[float], progress: Progress
) -> list[CountedSlice]:
    """The sample sets any ranges. A value that it lacks still has its segment."""
    assert judged.counted is not None
    assert judged.counted.part.cases is not None
    cases, dataset, ignore_case = judged.counted.part.cases, judged.dataset, judged.roles.ignore_case
    used = judged.positive | judged.negative
    sampled = [by_value(dataset.column(name), dataset, used, ignore_case) for name in columns]
    size = len(crossed(sampled, columns, used).names)
    keys = [_key(cases.relation, dataset, name, own) for name, own in zip(columns, sampled, strict=True)]
    cells, values = cases.counted(model, _stretches(judged, model, size, cuts), progress, keys)
    if cells.totals != judged.counted.part.masses:
        raise Changed
    is_case = cells.side != NO_CASE
    parts = [
        _parted(*each, cases.relation, dataset, is_case, ignore_case)
        for each in zip(columns, sampled, values.columns, strict=True)
    ]
    return _slices(cells, crossed(parts, columns, is_case))


def count_periods(
    judged: EvaluationSet, model: str, sampled: Partition, cuts: Sequence[float], progress: Progress
) -> list[CountedSlice]:
    """Of the validation and the test rows together, with or without a label."""
    assert judged.counted is not None
    parts = [each.cases for each in judged.counted.counts.parts if each.cases]
    relation = replace(
        parts[0].relation, where=sql.any_of(each.relation.where or exp.true() for each in parts)
    )
    cases = replace(parts[0], relation=relation, gappy=())
    name = judged.roles.time or ""
    key = _key(relation, judged.dataset, name, sampled)
    cells, values = cases.only_where(sql.is_known(relation.value(name))).counted(
        model, _stretches(judged, model, len(sampled.names), cuts), progress, [key]
    )
    has_time = values[0].is_valid().to_numpy()
    return _slices(cells, _parted(name, sampled, values[0], relation, judged.dataset, has_time, None))


def count_spots(
    judged: EvaluationSet, model: str, filters: Sequence[str], cuts: Sequence[float], progress: Progress
) -> list[CountedSlice]:
    """The rows that meet each filter, on either side of a cut."""
    assert judged.counted is not None
    assert judged.counted.part.cases is not None
    cases = judged.counted.part.cases
    tests = [filter_as_sql(each, cases.relation, judged.dataset) for each in filters]
    keys = [sql.case((each, sql.literal(1)), otherwise=sql.literal(0)) for each in tests]
    cells, values = cases.counted(model, [Stretch(each) for each in sorted({-np.inf, *cuts})], progress, keys)
    return [
        CountedSlice(text, cells.take(own.to_numpy() == 1))
        for text, own in zip(filters, values.columns, strict=True)
    ]


def _stretches(judged: EvaluationSet, model: str, slices: int, cuts: Sequence[float]) -> list[Stretch]:
    assert judged.counted is not None
    paired = judged.counted.paired
    own = paired.model(model)
    bins = min(max(_CELLS // (2 * slices or 1), _MIN_BINS), _MAX_BINS)
    return stretches_over(own.curve.sign * own.scores[paired.positive | paired.negative], bins, cuts)


def _key(relation: Relation, dataset: Dataset, name: str, sampled: Partition) -> Sql:
    """What to group by: the first day of a period, the number of a range, or the value itself."""
    if sampled.period:
        start = exp.TimestampTrunc(
            this=time_in(relation, dataset.column(name)), unit=exp.var(sampled.period.name)
        )
        return sql.cast(start, SqlKind.DATE)
    if not sampled.ranges:
        return relation.value(name)
    value = relation.number(name)
    is_single = relation.kind(name) is SqlKind.SINGLE
    lows = [least_single(low) if is_single else low for low, _ in sampled.ranges]
    return sql.case(
        *((value >= sql.literal(low), sql.literal(place)) for place, low in reversed(list(enumerate(lows))))
    )


def _parted(
    name: str,
    sampled: Partition,
    values: pa.ChunkedArray,
    relation: Relation,
    dataset: Dataset,
    cells: Mask,
    ignore_case: bool | None,
) -> Partition:
    """The marked cells, by the same rules and under the same names as rows in memory."""
    if sampled.ranges:
        names = (*(each for _, each in sampled.ranges), MISSING)
        return without_empty(
            names, np.where(cells, values.cast(pa.int64()).fill_null(len(names) - 1).to_numpy(), -1)
        )
    typed = values.cast(pa.date32()) if sampled.period else relation.typed(name, values)
    own = dataset_from(pa.table({name: typed}), dataset.source, dataset.options)
    if sampled.period is None:
        return by_value(own.columns[0], own, cells, ignore_case, few=MAX_SEGMENTS)
    return with_missing_part(periods_of(own, name, cells, sampled.period), cells)


def _slices(cells: Cells, partition: Partition) -> list[CountedSlice]:
    starts = dict(zip(partition.names, partition.starts, strict=False))
    return [
        CountedSlice(name, cells.take(own), starts.get(name, ""))
        for name, own in zip(partition.names, partition.rows(), strict=True)
    ]
