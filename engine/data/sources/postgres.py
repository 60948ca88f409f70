"""PostgreSQL, through psycopg. A password may also come from PGPASSWORD or ~/.pgpass."""

import weakref
from contextlib import suppress

import psycopg
import pyarrow as pa
from psycopg.conninfo import conninfo_to_dict
from sqlglot import exp

from engine.data.options import ReadOptions
from engine.data.sources.address import Address, Engine
from engine.data.sources.link import SEED, Link, refusal_of
from engine.data.sources.sql import Sql, SqlKind

_SESSION = (
    "SET default_transaction_read_only = on; SET TimeZone = 'UTC'; SET standard_conforming_strings = on; "
    # Compiling the bins takes longer than it saves, and a scan that joins another's would change the sample.
    "SET jit = off; SET synchronize_seqscans = off"
)
_TABLES = """
SELECT n.nspname, c.relname, pg_table_is_visible(c.oid)
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition AND has_table_privilege(c.oid, 'SELECT')
AND n.nspname NOT IN ('pg_catalog', 'information_schema')
"""
_KINDS = {
    **dict.fromkeys(("int2", "int4", "int8"), SqlKind.INTEGER),
    **dict.fromkeys(("float8", "numeric"), SqlKind.DOUBLE),
    **dict.fromkeys(("timestamp", "timestamptz"), SqlKind.TIMESTAMP),
    "float4": SqlKind.SINGLE,
    "bool": SqlKind.BOOLEAN,
    "date": SqlKind.DATE,
}
_DEFAULTS = {
    "application_name": "Isoline",
    "connect_timeout": "10",
    "keepalives_idle": "20",
    "keepalives_interval": "5",
    "keepalives_count": "4",
}


class PostgresLink(Link):
    """No transaction stays open between queries, so it holds back no vacuum."""

    ENGINE = Engine.POSTGRESQL
    DIALECT = "postgres"
    ERRORS = (psycopg.Error,)

    def __init__(self, address: Address, options: ReadOptions) -> None:
        super().__init__(address, options)
        try:
            given = conninfo_to_dict(str(address.place)) | dict(address.secrets)
            settings = psycopg.conninfo.make_conninfo("", **(_DEFAULTS | given))
            self._connection = psycopg.connect(settings, autocommit=True, prepare_threshold=None)
            weakref.finalize(self, self._connection.close)
            self._connection.execute(_SESSION)
        except psycopg.Error as error:
            raise refusal_of(error, f"There is no connection to {address.shown}", address) from None
        self._connection.read_only = True

    def uniform(self) -> Sql:
        """Every fetch sets its seed."""
        return exp.Anonymous(this="random")

    def _fetch(self, query: str) -> pa.Table:
        # The transaction is begun as read-only, whatever a query did to the session's default.
        with self._connection.transaction(force_rollback=True):
            self._connection.execute("SELECT setseed(%s)", [1 / (SEED + 1)])
            cursor = self._connection.execute(query.encode(), binary=True)
            names = [each.name for each in cursor.description or ()]
            columns = list(zip(*cursor.fetchall(), strict=True)) or [()] * len(names)
        return pa.table(list(map(pa.array, columns)), names)

    def _describe(self, query: str) -> list[tuple[str, SqlKind]]:
        types = self._connection.adapters.types
        kinds = {types[name].oid: kind for name, kind in _KINDS.items()}
        described = self._connection.execute(query.encode(), binary=True).description or ()
        return [(each.name, kinds.get(each.type_code, SqlKind.TEXT)) for each in described]

    def _list_tables(self) -> list[tuple[str, ...]]:
        found = self._connection.execute(_TABLES).fetchall()
        return [(name,) if is_visible else (schema, name) for schema, name, is_visible in found]

    def _cancel(self) -> None:
        with suppress(psycopg.Error):
            self._connection.cancel_safe(timeout=5)

    def _trouble(self, error: Exception) -> str:
        if self._connection.closed:
            return f"The connection to {self.address.shown} was lost"
        return super()._trouble(error)


ADAPTER = PostgresLink
