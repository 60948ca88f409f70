"""An engine's table, with each column read as one of a few kinds, and its rows as a data set."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pyarrow as pa
from sqlglot import exp

from engine.data.dataset import Dataset, Source
from engine.data.options import ReadOptions, StepKind
from engine.data.readers.arrow_tables import cells_in_memory
from engine.data.readers.cells import to_dataset
from engine.data.readers.reading import reshaped
from engine.data.sources import sql
from engine.data.sources.link import Link
from engine.data.sources.sql import Sql, SqlKind
from engine.formatting import quoted
from engine.progress import Progress, no_progress
from engine.refusal import Refusal, Remedy

_ARROW_TYPES = dict(
    zip(
        SqlKind,
        (pa.int64(), pa.float32(), pa.float64(), pa.bool_(), pa.date32(), pa.timestamp("us"), pa.string()),
        strict=True,
    )
)


@dataclass(frozen=True, eq=False)
class Relation:
    """Its columns go by the names that they have in the data set."""

    link: Link
    table: exp.Expr
    columns: dict[str, tuple[str, SqlKind]]
    """Each one's name in the source, and its kind."""
    where: Sql | None = None

    @classmethod
    def of(cls, link: Link, progress: Progress) -> "Relation":
        """The table or the query of a link's address."""
        table = link.table(progress)
        columns = link.columns_of(table, progress)
        if twice := [name for name, count in Counter(name for name, _ in columns).items() if count > 1]:
            raise Refusal(f"The query gives {quoted(twice[0])} twice. Name each column once.")
        return cls(link, table, {name: (name, kind) for name, kind in columns})

    def named_as_in(self, dataset: Dataset) -> "Relation":
        """Without the columns that the data set lacks, and with those that it has renamed."""
        columns = dict(self.columns)
        for step in dataset.options.steps:
            if step.kind is StepKind.RENAME and step.column in columns:
                columns[step.value] = columns.pop(step.column)
        return replace(self, columns={name: columns[name] for name in dataset.names if name in columns})

    def only_where(self, test: Sql) -> "Relation":
        """The rows that also meet a test."""
        return replace(self, where=test if self.where is None else sql.all_of([self.where, test]))

    def kind(self, name: str) -> SqlKind:
        """That of a column."""
        return self.columns[name][1]

    def value(self, name: str) -> Sql:
        """A column, in which NaN is missing."""
        own, kind = self.columns[name]
        value = sql.cast(sql.name(own), kind)
        if kind in (SqlKind.SINGLE, SqlKind.DOUBLE):
            # Every engine puts NaN above infinity, where any threshold would flag it.
            return sql.case((value <= sql.literal(float("inf")), value))
        return value

    def number(self, name: str) -> Sql:
        """A column of numbers, as doubles."""
        kind = self.kind(name)
        if kind is SqlKind.BOOLEAN:
            return sql.case((self.value(name), sql.literal(1.0)), (self.value(name).not_(), sql.literal(0.0)))
        if not kind.is_number:
            raise Refusal(
                f"In the source, {quoted(name)} does not hold numbers. Cast it in a query.",
                *self.remedies,
            )
        return sql.cast(self.value(name), SqlKind.DOUBLE) if kind is SqlKind.INTEGER else self.value(name)

    def key(self, name: str) -> Sql:
        """A column to group by, whose values can be written back into a query."""
        is_time = self.kind(name) in (SqlKind.DATE, SqlKind.TIMESTAMP)
        return sql.cast(self.value(name), SqlKind.TEXT) if is_time else self.value(name)

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        """For what only Isoline's own readers can do."""
        address = self.link.address
        return () if isinstance(address.place, str) or address.table or address.query else (Remedy.MEMORY,)

    def select(self, columns: dict[str, Sql]) -> exp.Select:
        """Some values of each row."""
        return sql.select(columns, self.table, self.where)

    def count(self, progress: Progress) -> int:
        """The rows."""
        return int(self.link.fetch(self.select({"n": exp.Count(this=exp.Star())}), progress)[0][0].as_py())

    def rows(
        self, names: Sequence[str], progress: Progress, share: Sql | None = None, most: int | None = None
    ) -> pa.Table:
        """Some columns of all the rows or, in random order, of each with a chance of `share`."""
        values = {f"c{place}": self.value(name) for place, name in enumerate(names)}
        if share is None:
            query = self.select(values)
        else:
            drawn = self.select({**values, "u": self.link.uniform(), "share": share})
            query = sql.select(
                {key: sql.name(key) for key in (*values, "u")}, drawn, sql.name("u") < sql.name("share")
            )
        found = self.link.fetch(query if most is None else query.limit(most), progress)
        found = found if share is None else found.sort_by("u")
        return pa.table(
            [self.typed(name, found[key]) for key, name in zip(values, names, strict=True)], names
        )

    def typed(self, name: str, values: pa.ChunkedArray) -> pa.ChunkedArray:
        """Fetched values of a column, as Parquet would hold them."""
        return values.cast(_ARROW_TYPES[self.kind(name)])


def dataset_from(table: pa.Table, source: Source, options: ReadOptions) -> Dataset:
    """Fetched rows, read as a data frame is. The engine has seen to the layout and the filter."""
    own = replace(options, encoding=None, delimiter=None, decimal=None, header_row=None, where="")
    cells = cells_in_memory(table, own, "data frame", no_progress)
    dataset = reshaped(to_dataset(cells, source, own, no_progress))
    return replace(dataset, options=replace(options, steps=dataset.options.steps))
