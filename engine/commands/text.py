"""Findings as readable text."""

import unicodedata
from collections.abc import Iterable

from engine.findings import Finding, Table


def as_text(findings: Iterable[Finding]) -> str:
    """The findings' sentences and tables, safe to print in a terminal."""
    blocks = []
    for finding in findings:
        words = [finding.headline, *finding.words, *(f"Note: {note}" for note in finding.notes)]
        blocks.append([line for line in dict.fromkeys(words) if line] if finding.empty_state is None else [])
        blocks += [_table(table) for table in finding.tables if table.in_report]
    return "\n\n".join("\n".join(map(_harmless, block)) for block in blocks if block)


def _table(table: Table) -> list[str]:
    rows = [[header.text for header in table.headers], *([cell.text for cell in row] for row in table.rows())]
    widths = [max(len(row[column]) for row in rows) for column in range(len(table.headers))]
    lines = [
        "  ".join(
            text.rjust(width) if header.numeric else text.ljust(width)
            for text, width, header in zip(row, widths, table.headers, strict=True)
        )
        for row in rows
    ]
    return [table.title, *(f"  {line}".rstrip() for line in lines)]


def _harmless(line: str) -> str:
    """A file's text must not be able to steer the terminal."""
    return "".join(" " if unicodedata.category(character) == "Cc" else character for character in line)
