"""Findings as readable text, and results as strict JSON."""

import json
import math
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from engine.findings import Finding, Table

Json = dict[str, Any]


def as_json(result: object) -> str:
    """
    >>> print(as_json([math.inf, Fraction(1, 4), None]).replace("\\n", "").replace(" ", ""))
    ["inf",0.25,null]
    """
    return json.dumps(_strict(result), indent=2, allow_nan=False)


def as_text(findings: Iterable[Finding]) -> str:
    blocks = []
    for finding in findings:
        words = [finding.headline, *finding.words, *(f"Note: {note}" for note in finding.notes)]
        blocks.append([line for line in words if line] if finding.need is None else [])
        blocks += [_table(table) for table in finding.tables if table.in_report]
    return "\n\n".join("\n".join(map(_harmless, block)) for block in blocks if block)


def _strict(value: object) -> Any:
    match value:
        case dict():
            return {key: _strict(item) for key, item in value.items()}
        case list() | tuple():
            return [_strict(item) for item in value]
        case Fraction():
            return float(value)
        case float() if not math.isfinite(value):
            return None if math.isnan(value) else str(value)
    return value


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
