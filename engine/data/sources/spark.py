"""Spark, through Spark Connect. A token may also come from SPARK_CONNECT_AUTHENTICATE_TOKEN."""

import sys
import warnings
import weakref
from contextlib import suppress
from urllib.parse import quote

# The driver needs pandas, which the command and the window otherwise keep from loading.
sys.meta_path[:] = [each for each in sys.meta_path if not hasattr(each, "HIDES_PANDAS")]

# Isoline takes only Arrow tables from it, and says itself when a server does not answer.
warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas|.RETRIES_EXCEEDED")

import pyarrow as pa
from pyspark.errors import PySparkException
from pyspark.sql.connect.client.retries import DefaultPolicy
from pyspark.sql.connect.session import SparkSession
from sqlglot import exp

from engine.data.options import ReadOptions
from engine.data.sources import sql
from engine.data.sources.address import Address, Engine
from engine.data.sources.link import SEED, Link, refusal_of
from engine.data.sources.sql import Sql, SqlKind

_SESSION = {
    "spark.sql.variable.substitute": "false",  # Or ${x} would be replaced even in a quoted name.
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.parser.quotedRegexColumnNames": "false",
    # The JVM interprets any longer method, and the search for a bin then takes three times as long.
    "spark.sql.codegen.hugeMethodLimit": "8000",
}
_RETRIES = 3
"""The driver's own would go on for ten minutes."""
_KINDS = {
    **dict.fromkeys(("byte", "short", "integer", "long"), SqlKind.INTEGER),
    **dict.fromkeys(("double", "decimal"), SqlKind.DOUBLE),
    **dict.fromkeys(("timestamp", "timestamp_ntz"), SqlKind.TIMESTAMP),
    "float": SqlKind.SINGLE,
    "boolean": SqlKind.BOOLEAN,
    "date": SqlKind.DATE,
}


class SparkLink(Link):
    """Spark has no read-only session, but a query is only ever selected from."""

    ENGINE = Engine.SPARK
    DIALECT = "spark"
    ERRORS = (PySparkException,)

    def __init__(self, address: Address, options: ReadOptions) -> None:
        super().__init__(address, options)
        place = str(address.place)
        if place.count("/") == 2:
            place += "/"
        place += "".join(f";{key}={quote(value, safe='')}" for key, value in address.secrets)
        try:
            self._session = SparkSession(place)  # The builder would make it the default of a user's notebook.
            self._session.client.set_retry_policies([DefaultPolicy(max_retries=_RETRIES, max_backoff=1000)])
            weakref.finalize(self, _stop, self._session)
            for key, value in _SESSION.items():
                if self._session.conf.get(key) != value:
                    self._session.conf.set(key, value)
        except PySparkException as error:
            raise refusal_of(error, f"There is no connection to {address.shown}", address) from None

    def uniform(self) -> Sql:
        """Seeded, for each partition."""
        return exp.Anonymous(this="rand", expressions=[sql.literal(SEED)])

    def _fetch(self, query: str) -> pa.Table:
        return self._session.sql(query).toArrow()

    def _describe(self, query: str) -> list[tuple[str, SqlKind]]:
        fields = self._session.sql(query).schema.fields
        return [(each.name, _KINDS.get(each.dataType.typeName(), SqlKind.TEXT)) for each in fields]

    def _list_tables(self) -> list[tuple[str, ...]]:
        return [(name,) for name in self._fetch("SHOW TABLES")["tableName"].to_pylist()]

    def _cancel(self) -> None:
        with suppress(PySparkException):
            self._session.interruptAll()

    def _trouble(self, error: Exception) -> str:
        if "RETRIES_EXCEEDED" in str(error) or "UNAVAILABLE" in str(error):
            return f"The connection to {self.address.shown} was lost"
        return super()._trouble(error)


def _stop(session: SparkSession) -> None:
    with suppress(PySparkException, RuntimeError):
        session.stop()


ADAPTER = SparkLink
