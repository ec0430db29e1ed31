"""Text maps that were saved as tables, by a spreadsheet, NumPy or pandas."""

from __future__ import annotations

import csv
import re

from lurker._errors import BadValueError

_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
_CELL = rf'(?:{_NUMBER}|"[^"]+"|[^,;\s])'
_ROW = re.compile(rf"\s*{_CELL}(?:[,;\t] ?{_CELL})+[,;]?\s*")
_PLAIN_ROW = re.compile(r"\s*[^,;\s](?:[,;\t] ?[^,;\s])+[,;]?\s*")
_NO_ROW = re.compile(r"[,;\s]*|sep=.")


def as_drawing(lines: list[str]) -> list[str]:
    """A table's rows with a character for each cell. Lines that are no table come back as given."""
    if all(_PLAIN_ROW.fullmatch(line) for line in lines):
        return [re.sub(r"[,;\s]", "", line) for line in lines]
    rows = [line for line in lines if not _NO_ROW.fullmatch(line)]
    tabular = [row for row in rows if _ROW.fullmatch(row)]
    # A drawing may have commas for grass, so it takes most of the rows to make a table.
    if 2 * len(tabular) <= len(rows):
        return lines
    separator = max(",;\t", key=tabular[0].count)
    trimmed = (row.strip().rstrip(separator) for row in rows)
    try:
        table = list(csv.reader(trimmed, delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise BadValueError(f"The map is a table, but cannot be read as one: {error}.") from None
    return ["".join(_sign(cell, number) for cell in row) for number, row in enumerate(table, 1)]


def _sign(cell: str, row: int) -> str:
    if len(cell) == 1:
        return cell
    if re.fullmatch(_NUMBER, cell) and float(cell) in range(10):
        return str(int(float(cell)))
    raise BadValueError(
        f"The map is a table, and row {row} has the cell {cell[:20]!r}. Each must be one "
        "character or digit, with no title above. For other numbers, read the table yourself "
        "and give Level.from_grid an array that is True for wall."
    )
