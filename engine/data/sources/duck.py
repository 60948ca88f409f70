"""DuckDB, in this process, on a database file or on files of Parquet or CSV."""

import glob
import shutil
import tempfile
import weakref
from pathlib import Path

import duckdb
import pyarrow as pa
from sqlglot import exp

from engine.data.options import ReadOptions
from engine.data.sources import local_files, sql
from engine.data.sources.address import Address, Engine
from engine.data.sources.link import SEED, Link, refusal_of
from engine.data.sources.sql import Sql, SqlKind
from engine.data.values.numbers import MISSING_WORDS
from engine.progress import Progress
from engine.refusal import Refusal

_STEPS = 2**40
_KINDS = {
    **dict.fromkeys(
        ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER"), SqlKind.INTEGER
    ),
    **dict.fromkeys(("DOUBLE", "DECIMAL", "HUGEINT", "UHUGEINT", "UBIGINT"), SqlKind.DOUBLE),
    "FLOAT": SqlKind.SINGLE,
    "BOOLEAN": SqlKind.BOOLEAN,
    "DATE": SqlKind.DATE,
}


class DuckLink(Link):
    """To a query, files are the table `data`."""

    ENGINE = Engine.DUCKDB
    DIALECT = "duckdb"
    ERRORS = (duckdb.Error,)

    def __init__(self, address: Address, options: ReadOptions) -> None:
        super().__init__(address, options)
        path = Path(address.place)
        self._files: exp.Expr | None = None
        self._is_parquet = False
        config: dict[str, str | bool | int | float | list[str]] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "enable_external_file_cache": False,
        }
        try:
            if local_files.is_database(path):
                self._connection = duckdb.connect(path, read_only=True, config=config)
            else:
                # Or a large query would spill the user's rows into the working folder.
                scratch = tempfile.mkdtemp()
                weakref.finalize(self, shutil.rmtree, scratch, ignore_errors=True)
                self._connection = duckdb.connect(config=config | {"temp_directory": scratch})
                self._read_files(local_files.files_at(path), options)
            self._connection.execute(
                "SET TimeZone = 'UTC'; SET enable_progress_bar = true; SET enable_progress_bar_print = false"
            )
        except duckdb.Error as error:
            raise refusal_of(error, self._trouble(error), address) from None

    def _read_files(self, paths: list[Path], options: ReadOptions) -> None:
        if self.address.table:
            raise Refusal(f"{self.address.shown} is one table, and no database. A query can call it data.")
        names = [glob.escape(str(each.absolute())) for each in paths]
        # A folder above the one that was named gives no column.
        is_partitioned = (
            any("=" in each.parent.name for each in paths) and not Path(self.address.place).is_file()
        )
        self._is_parquet = local_files.is_parquet(paths[0])
        if self._is_parquet:
            # Without can_have_nan, the statistics that pyarrow writes make it miscount NaN.
            self._files = _reader("read_parquet", names, can_have_nan=True, hive_partitioning=is_partitioned)
        else:
            self._files = self._text_reader(names, paths[0], options, is_partitioned)
        self._connection.execute(f"CREATE TEMP VIEW data AS SELECT * FROM {self._files.sql(self.DIALECT)}")

    def _text_reader(
        self, names: list[str], first: Path, options: ReadOptions, is_partitioned: bool
    ) -> exp.Expr:
        """Isoline's own reader finds the layout, so that a file means the same on either engine."""
        layout = local_files.layout_of(first, options)
        words = {"", *options.missing}.union(*({each, each.upper(), each.title()} for each in MISSING_WORDS))
        return _reader(
            "read_csv",
            names,
            auto_detect=False,
            delim=layout.delimiter,
            decimal_separator=layout.decimal,
            encoding=layout.encoding,
            skip=max(layout.header_row - 1, 0),
            header=layout.header_row > 0,
            columns={name: "DOUBLE" if is_number else "VARCHAR" for name, is_number in layout.columns},
            nullstr=sorted(each for each in (*words, "NaN") if layout.delimiter not in each),
            hive_partitioning=is_partitioned,
        )

    def table(self, progress: Progress) -> exp.Expr:
        """The files themselves, unless there is a query."""
        return super().table(progress) if self._files is None or self.address.query else self._files

    def uniform(self) -> Sql:
        """A hash of the row's place, since a seeded sample differs from run to run on several threads."""
        if self._is_parquet and not self.address.query:
            place: list[Sql] = [exp.column("file_index"), exp.column("file_row_number")]
        else:
            place = [exp.Window(this=exp.RowNumber())]
        mixed = exp.Anonymous(
            this="hash", expressions=[exp.Anonymous(this="hash", expressions=[*place, sql.literal(SEED)])]
        )
        return sql.cast(mixed % _STEPS, SqlKind.DOUBLE) / sql.literal(float(_STEPS))

    def _fetch(self, query: str) -> pa.Table:
        return self._connection.sql(query).to_arrow_table()

    def _describe(self, query: str) -> list[tuple[str, SqlKind]]:
        described = self._connection.execute(f"DESCRIBE {query}").fetchall()
        return [(name, _kind(kind)) for name, kind, *_ in described]

    def _list_tables(self) -> list[tuple[str, ...]]:
        found = self._connection.execute("SELECT table_schema, table_name FROM information_schema.tables")
        return [(name,) if schema == "main" else (schema, name) for schema, name in found.fetchall()]

    def _cancel(self) -> None:
        self._connection.interrupt()

    def _share_done(self) -> float:
        return max(self._connection.query_progress(), 0) / 100


def _reader(function: str, names: list[str], **options: object) -> exp.Expr:
    given = [
        exp.column(key).eq(exp.convert(value) if not isinstance(value, dict) else _struct(value))
        for key, value in options.items()
    ]
    return exp.Table(this=exp.Anonymous(this=function, expressions=[exp.convert(names), *given]))


def _struct(values: dict[str, str]) -> Sql:
    pairs = [
        exp.PropertyEQ(this=sql.literal(key), expression=sql.literal(each)) for key, each in values.items()
    ]
    return exp.Struct(expressions=pairs)


def _kind(name: str) -> SqlKind:
    if name.endswith("]"):
        return SqlKind.TEXT
    return (
        SqlKind.TIMESTAMP
        if name.startswith("TIMESTAMP")
        else _KINDS.get(name.partition("(")[0], SqlKind.TEXT)
    )


ADAPTER = DuckLink
