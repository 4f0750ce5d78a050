"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from eigmix import limits
from eigmix.errors import InputError, UnreadableError
from eigmix.notices import some
from schemas.fields import unknown
from schemas.tables.columns import from_rows
from schemas.tables.options import ALL
from schemas.tables.sheets import (
    HEAD_ROWS,
    SHEET_AREA,
    Budget,
    Cells,
    Sheet,
    Wanted,
    text_of,
    widest,
)
from schemas.tables.spelling import Vocabulary, quoted, tidy

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)

_TAG = rb"<(?:\w+:)?"
_PLACE = rb"""(?=\s)[^<>]*?\sr\s*=\s*["']"""
_NOT_EMPTY = rb"[^<>]*+(?<!/)>"
_LETTERS = re.compile(_TAG + b"c" + _PLACE + rb"([A-Za-z]+)" + _NOT_EMPTY)
_DIGITS = re.compile(_TAG + b"c" + _PLACE + rb"[A-Za-z]+([0-9]{4,})" + _NOT_EMPTY)
_UNPLACED = re.compile(_TAG + rb"c(?=[\s/>])(?![^<>]*?\sr\s*=)")
_ROW = re.compile(_TAG + rb"""row(?=[\s/>])(?:[^<>]*?\sr\s*=\s*["']([0-9]+))?""")


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _XLS))


def workbook_sheets(name: str, content: bytes, wanted: Wanted, budget: Budget) -> list[Sheet]:
    try:
        if content.startswith(_ZIP):
            _check_size(name, content, budget)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        titles = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        sheets = {}
        for title in _named(name, titles, wanted):
            cells = book.get_sheet_by_name(title)
            if cells.end is not None:
                budget.read(name, cells.height * cells.width)
                sheets[title] = _sheet(f"{name}, sheet {quoted(title)}", cells, wanted)
    except _DAMAGE:
        message = "This workbook is damaged or has a password. Save it again, as XLSX or CSV."
        raise UnreadableError.at(name, message) from None
    if not sheets:
        raise InputError.at(name, "This workbook is empty. Leave it out.")
    if wanted.sheets:
        return list(sheets.values())
    tables = [title for title, sheet in sheets.items() if wanted.is_header(sheet.header)]
    if len(tables) > 1:
        found = some([quoted(title) for title in tables])
        message = (
            f"Several sheets hold a table: {found}. Choose in the option `{wanted.sheets_by}`."
        )
        raise InputError.at(name, message)
    return [sheets[(tables or list(sheets))[0]]]


def _named(name: str, titles: list[str], wanted: Wanted) -> list[str]:
    if not wanted.sheets or wanted.sheets == ALL:
        return titles
    known, chosen = Vocabulary(titles), []
    for given in wanted.sheets:
        if not (title := known.get(tidy(given))):
            raise InputError.at(name, unknown(given, titles, "sheet of this workbook", "sheets"))
        chosen.append(title)
    return chosen


def _sheet(name: str, cells: CalamineSheet, wanted: Wanted) -> Sheet:
    def rows() -> Iterator[list[str]]:
        return ([*map(text_of, row)] for row in cells.iter_rows())

    def read(positions: Sequence[int]) -> Cells:
        picked = ([text_of(row[place]) for place in positions] for row in cells.iter_rows())
        return Cells(from_rows(picked, range(len(positions))))

    head = list(islice(rows(), HEAD_ROWS))
    headers = ((number, row) for number, row in enumerate(head, 1) if wanted.is_header(row))
    number, header = next(headers, None) or widest(head)
    return Sheet(name, header, number, cells.total_height + 1, read)


def _check_size(name: str, content: bytes, budget: Budget) -> None:
    """Calamine fills in every cell out to the farthest, so a small file could exhaust memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            message = "This is an archive, but no XLSX workbook. Send XLSX, CSV or JSON files."
            raise UnreadableError.at(name, message)
        budget.unpack(name, sum(part.file_size for part in archive.infolist()))
        for part in archive.infolist():
            # Reading stops at the declared size, and fails its checksum if that was a lie.
            with archive.open(part) as stream:
                area = _area(stream.read(part.file_size + 1))
            mend = "Delete whatever lies far outside the table, or save it as CSV."
            limits.check(name, area, SHEET_AREA, "cells out to the farthest one", mend)


def _area(xml: bytes) -> int:
    """No less than the rows times the columns that a worksheet's XML reaches."""
    if b"sheetData" not in xml:
        return 0
    width = 0
    for letters in {found[1] for found in _LETTERS.finditer(xml)}:
        digits = reversed(letters.upper()[:8])
        width = max(width, sum((each - 64) * 26**place for place, each in enumerate(digits)))
    height = max((int(found[1][:12]) for found in _DIGITS.finditer(xml)), default=999)
    if _UNPLACED.search(xml):
        # A cell that does not give its place follows the one before it.
        rows = _ROW.split(xml)
        width += max(len(_UNPLACED.findall(cells)) for cells in rows[::2])
        numbers = [int(number[:12]) for number in rows[1::2] if number]
        height = max([height, *numbers]) + rows[1::2].count(None)
    return width * height
