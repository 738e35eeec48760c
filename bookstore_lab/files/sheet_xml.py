"""What the XML of an xlsx file shows and its reader does not: sizes, and formulas with no value."""

import re
import zipfile
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

from bookstore_lab.errors import InputError
from bookstore_lab.files import limits

_FORMULA = re.compile(
    rb"<c (?P<attributes>[^<>]*)>\s*<f\b[^<>]*(?:/>|>[^<]*</f>)\s*(?:<v>(?P<value>[^<]*)</v>)?"
)


def check_size(source: str, path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
        limits.check(source, 0, sum(part.file_size for part in parts), limits.MOST_WORKBOOK_BYTES)
        for part in parts:  # One stray cell far away makes a tiny file a huge grid.
            with archive.open(part) as file:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', file.read(2048))
            if corner and _column_number(corner[1]) * int(corner[2]) > limits.MOST_SHEET_CELLS:
                raise InputError(
                    f"{source} has a sheet that reaches cell {(corner[1] + corner[2]).decode()}, "
                    f"past the limit of {limits.MOST_SHEET_CELLS:,} cells.",
                    "Delete the unused rows and columns, or save it as CSV.",
                )


def formulas_without_values(path: Path, sheet: str) -> list[tuple[int, int]]:
    """Their rows and columns, from 0. Programs write formulas, but only spreadsheets run them."""
    with zipfile.ZipFile(path) as archive:
        try:
            book = archive.read("xl/workbook.xml")
            xml = archive.read(_part_of(sheet, book, archive.read("xl/_rels/workbook.xml.rels")))
        except KeyError:  # The format allows other names, which spreadsheets do not use.
            return []
    formulas = _FORMULA.findall(xml) if b"</f>" in xml else []
    # XlsxWriter stores 0 for every formula, and asks the spreadsheet to work them out.
    all_zero = b'fullCalcOnLoad="1"' in book and all(value in b"0" for _, value in formulas)
    places = [
        re.search(rb'\br="([A-Z]+)(\d+)"', attributes)
        for attributes, value in formulas
        if all_zero or not (value or b't="str"' in attributes)
    ]
    return [(int(place[2]) - 1, _column_number(place[1]) - 1) for place in places if place]


def _part_of(sheet: str, book: bytes, relations: bytes) -> str:
    sheets = {s.get("name"): s for s in ElementTree.fromstring(book).findall("{*}sheets/{*}sheet")}
    ids = {key.rpartition("}")[2]: value for key, value in sheets[sheet].items()}
    targets = {r.get("Id"): r.get("Target", "") for r in ElementTree.fromstring(relations)}
    return str(PurePosixPath("/xl", targets[ids["id"]])).lstrip("/")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
