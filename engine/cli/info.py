"""`isoline info`: how a file is read, and what its columns hold."""

from argparse import Namespace
from dataclasses import asdict

from engine.analyses.common.column_summaries import summaries_of, summary_table
from engine.cli.output import as_json, as_text
from engine.cli.reading import read_given
from engine.data.options import DECIMAL_MARKS, DELIMITERS
from engine.findings import Finding
from engine.formatting import plural
from engine.refusal import Refusal

_CHOICES = ("encoding", "delimiter", "decimal", "header_row", "sheet")


def run(given: Namespace) -> str:
    if given.report:
        raise Refusal("info writes no report. Use --report with an analysis, such as evaluate.")
    dataset = read_given(given)
    chosen = {"format": dataset.file_format, **{name: getattr(dataset.settled, name) for name in _CHOICES}}
    if given.json:
        columns = [
            {"name": column.name, "kind": column.kind.value, **asdict(summary)}
            for column, summary in zip(dataset.columns, summaries_of(dataset), strict=True)
        ]
        return as_json(
            {
                "rows": dataset.rows,
                "left_out": dataset.rows_skipped,
                "columns": columns,
                "reading": chosen,
                "sheets": dataset.sheets,
                "notes": dataset.notes,
            }
        )
    words = {mark: name for name, mark in (*DELIMITERS.items(), *DECIMAL_MARKS.items())}
    reading = ", ".join(
        f"{name.replace('_', ' ')} {words.get(value, value)}" for name, value in chosen.items() if value
    )
    headline = (
        f"{dataset.source.name}: {plural(dataset.rows, 'row')} and {plural(len(dataset.columns), 'column')}."
    )
    return as_text(
        [Finding(headline, (f"Read with {reading}.",), dataset.notes, tables=(summary_table(dataset),))]
    )
