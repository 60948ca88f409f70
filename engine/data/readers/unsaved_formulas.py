"""Finds the formulas in an xlsx sheet that were never calculated. calamine gives them as empty, or as 0."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

_BLOCK = 2**22
_WORKBOOK = "xl/workbook.xml"
_RELATIONS = "xl/_rels/workbook.xml.rels"

Place = tuple[int, int]
"""A row and a column, from 0."""


def unsaved_formulas(path: Path, sheet: str) -> list[Place]:
    """Empty for a workbook of any other format."""
    if not zipfile.is_zipfile(path):
        return []
    with zipfile.ZipFile(path) as archive:
        if not {_WORKBOOK, _RELATIONS} <= set(archive.namelist()):
            return []
        book = ElementTree.fromstring(archive.read(_WORKBOOK))
        if (member := _member_of(sheet, book, archive)) is None:
            return []
        # XlsxWriter saves a 0 for every formula, and asks whoever opens the file to calculate them all.
        calculation = book.find("{*}calcPr")
        zeros_stand_in = calculation is not None and calculation.get("fullCalcOnLoad") in ("1", "true")
        empty = []
        zeros = []
        for block, formula in _formulas(archive, member):
            if not formula["value"]:
                empty.append(_place(block, formula))
            elif zeros_stand_in and formula["value"] == b"0":
                zeros.append(_place(block, formula))
            else:
                zeros_stand_in = False
    return [place for place in (empty + zeros if zeros_stand_in else empty) if place]


def _member_of(sheet: str, book: ElementTree.Element, archive: zipfile.ZipFile) -> str | None:
    own = next((each.attrib for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet), {})
    relation = next((value for key, value in own.items() if key.endswith("}id")), None)
    for each in ElementTree.fromstring(archive.read(_RELATIONS)):
        target = each.get("Target", "")
        member = target[1:] if target.startswith("/") else f"xl/{target}"
        if each.get("Id") == relation and member in archive.namelist():
            return member
    return None


def _formulas(archive: zipfile.ZipFile, member: str) -> Iterator[tuple[bytes, re.Match[bytes]]]:
    """By a search of the raw XML, since parsing it again would double the time to read a sheet."""
    with archive.open(member) as file:
        block = file.read(_BLOCK)
        root = re.search(rb"<(\w+:)?worksheet", block)
        tag = b"<" + ((root and root[1]) or b"")
        formula = re.compile(
            rb"%bf(?: [^>]*?)?(?:/>|>[^<]*</[^>]*>)\s*(?:%bv(?: [^>]*)?>(?P<value>[^<]*))?" % (tag, tag)
        )
        while block:
            more = file.read(_BLOCK)
            end = block.rfind(tag + b"c ") if more and tag + b"c " in block[1:] else len(block)
            yield from ((block, found) for found in formula.finditer(block, 0, end))
            block = block[end:] + more


def _place(block: bytes, formula: re.Match[bytes]) -> Place | None:
    """None for a formula that gave an empty text, and for one outside any cell."""
    cell = block[block.rfind(b"<", 0, formula.start()) : formula.start()]
    name = re.search(rb' r="([A-Z]{1,3})([0-9]{1,7})"', cell)
    if name is None or (b' t="str"' in cell and formula["value"] == b""):
        return None
    column = 0
    for letter in name[1]:
        column = 26 * column + letter - ord("A") + 1
    return int(name[2]) - 1, column - 1
