"""A counted model's segments, periods and weak spots: from the source, or else as they were kept."""

from collections.abc import Callable, Sequence

from engine.data.evaluation_set import EvaluationSet
from engine.data.rows.partitions import Partition
from engine.data.slices import Slice
from engine.data.sources.counts import CountedSlice, slice_of
from engine.progress import Progress

_MAX_KEPT = 16


def counted_segments(
    judged: EvaluationSet, model: str, columns: Sequence[str], threshold: float | None, progress: Progress
) -> tuple[Slice, ...] | None:
    """None if only the sample can tell."""

    def count(cuts: list[float]) -> list[CountedSlice]:
        from engine.data.sources.slicing import count_segments

        return count_segments(judged, model, columns, cuts, progress)

    found = _kept_or_counted(judged, model, ("segments", *columns), columns, threshold, count)
    return as_slices(found, judged, model) if found else None


def counted_periods(
    judged: EvaluationSet, model: str, sampled: Partition, threshold: float | None, progress: Progress
) -> tuple[CountedSlice, ...] | None:
    """Of the same length as the sample's. None if only the sample can tell."""

    def count(cuts: list[float]) -> list[CountedSlice]:
        from engine.data.sources.slicing import count_periods

        return count_periods(judged, model, sampled, cuts, progress)

    key = "periods", sampled.period.value if sampled.period else ""
    return _kept_or_counted(judged, model, key, [judged.roles.time or ""], threshold, count)


def counted_spots(
    judged: EvaluationSet,
    model: str,
    filters: Sequence[str],
    columns: Sequence[str],
    threshold: float | None,
    progress: Progress,
) -> tuple[Slice, ...] | None:
    """The rows that meet each filter. They hold at this threshold alone."""

    def count(cuts: list[float]) -> list[CountedSlice]:
        from engine.data.sources.slicing import count_spots

        return count_spots(judged, model, filters, cuts, progress)

    found = _kept_or_counted(judged, model, ("spots", repr(threshold), *filters), columns, threshold, count)
    return as_slices(found, judged, model) if found else None


def as_slices(found: Sequence[CountedSlice], judged: EvaluationSet, model: str) -> tuple[Slice, ...]:
    """A case weighs the same in each, so that they add up to the whole."""
    assert judged.counted is not None
    own = judged.model(model)
    return tuple(
        slice_of(each.name, each.cells, judged.counted.counts.scales, own, own.curve.unit) for each in found
    )


def _kept_or_counted(
    judged: EvaluationSet,
    model: str,
    by: tuple[str, ...],
    columns: Sequence[str],
    threshold: float | None,
    count: Callable[[list[float]], list[CountedSlice]],
) -> tuple[CountedSlice, ...] | None:
    if judged.counted is None:
        return None
    part, store = judged.counted.part, judged.counted.counts.slices
    key = (part.name, model, *by)
    cuts = [] if threshold is None else [judged.model(model).curve.sign * threshold]
    kept = store.get(key)
    if part.cases is None or not set(columns) <= part.cases.relation.columns.keys():
        return kept
    if kept is None or any(
        ((each.cells.low < cut) & (cut <= each.cells.high)).any() for each in kept for cut in cuts
    ):
        store.pop(key, None)
        kept = store[key] = tuple(count(cuts))
        for old in list(store)[:-_MAX_KEPT]:
            store.pop(old, None)
    return kept
