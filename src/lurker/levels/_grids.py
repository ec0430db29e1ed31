"""Levels made of cells: rows of text, or arrays."""

from __future__ import annotations

import reprlib
import textwrap
from collections.abc import Iterable, Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lurker._errors import BadValueError
from lurker._jit import Bools2
from lurker.geometry._layers import BARRIER, COVER
from lurker.levels import _limits
from lurker.levels._drawing import Drawing, Grid
from lurker.levels._marker import Marker

Letters = NDArray[np.uint32]
"""A grid of characters, as code points."""


def grid_cells(rows: Any) -> Letters | Bools2:
    """A user's grid, as characters if it was text and otherwise as booleans."""
    if isinstance(rows, str):
        if "\n" not in rows:
            raise BadValueError(
                f"rows must be a list of strings, not the one line {reprlib.repr(rows)}. "
                "To read a file, use load_level."
            )
        rows = textwrap.dedent(rows.replace("\r\n", "\n")).strip("\n").split("\n")
    if isinstance(rows, np.ndarray) and rows.dtype.kind != "U":
        return _booleans(rows, "rows")
    _check_size(rows)
    try:
        lines = [row if isinstance(row, str) else list(row) for row in rows]
    except TypeError:
        raise BadValueError(
            f"rows must be a list of strings or a 2D array, not {reprlib.repr(rows)}."
        ) from None
    if not lines or not any(lines):
        raise BadValueError("rows is empty. A level needs at least one cell.")
    for index, line in enumerate(lines):
        if len(line) != len(lines[0]):
            raise BadValueError(
                f"rows must all be of one length, but row {index} has {len(line)} cells "
                f"and row 0 has {len(lines[0])}."
            )
    if all(isinstance(line, str) or all(map(_is_character, line)) for line in lines):
        return letters_of([line if isinstance(line, str) else "".join(line) for line in lines])
    return _booleans(lines, "rows")


def letters_of(lines: Sequence[str]) -> Letters:
    """Lines as a grid. Short lines are filled out with zeros."""
    width = max(map(len, lines))
    _limits.check_cells(width, len(lines))
    return np.array(lines, dtype=f"U{width}").view(np.uint32).reshape(len(lines), width)


def among(letters: Letters, characters: Iterable[str]) -> Bools2:
    """Which cells hold one of the characters."""
    return np.isin(letters, [ord(character) for character in characters])


def chosen_cells(cells: Letters | Bools2, choice: Any, name: str) -> Bools2:
    """The cells that an argument picks out, by their characters or with an array of its own."""
    if choice is None:
        return np.zeros(cells.shape, dtype=np.bool_)
    if isinstance(choice, str):
        if cells.dtype == np.bool_:
            raise BadValueError(f"{name} must be an array of booleans, since rows is not text.")
        return among(cells.astype(np.uint32), choice)
    picked = _booleans(choice, name)
    if picked.shape != cells.shape:
        raise BadValueError(f"{name} has the shape {picked.shape}, but the grid is {cells.shape}.")
    return picked


def draw_grid(walls: Bools2, cover: Bools2, barriers: Bools2, cell: float, y_up: bool) -> Drawing:
    """The drawing of a grid. A cell that is cover or a barrier is not also a wall."""
    corner, step = ((0.0, len(walls) * cell), -cell) if y_up else ((0.0, 0.0), cell)
    grid = Grid(walls & ~cover & ~barriers, corner, (cell, step))
    drawing = Drawing(grid.outline(), grid)
    drawing.shapes[COVER].append(grid.area(cover))
    drawing.shapes[BARRIER].append(grid.area(barriers))
    return drawing


def letter_markers(letters: Letters, taken: Bools2, cell: float, y_up: bool) -> list[Marker]:
    """A marker for each letter, digit and ``@`` in reading order, except in ``taken`` cells."""
    # Unless it is asked for more, np.unique imports numpy.ma, which takes 10 ms.
    present = map(chr, np.unique(letters[~taken], return_counts=True)[0].tolist())
    marked = among(letters, [sign for sign in present if sign.isalnum() or sign == "@"]) & ~taken
    _limits.check_count(int(marked.sum()), _limits.MARKERS, "letters that would be markers")
    markers = []
    for row, column in np.argwhere(marked).tolist():
        y = len(letters) - row - 0.5 if y_up else row + 0.5
        sign = chr(letters[row, column])
        markers.append(Marker(name=sign, kind=sign, position=((column + 0.5) * cell, y * cell)))
    return markers


def _check_size(rows: object) -> None:
    """Refuse nested lists that are too large, before each cell is looked at."""
    if isinstance(rows, Sequence | np.ndarray) and np.iterable(rows) and len(rows):
        first = rows[0]
        _limits.check_cells(len(first) if isinstance(first, Sized) else 1, len(rows))


def _is_character(cell: object) -> bool:
    return isinstance(cell, str) and len(cell) == 1


def _booleans(given: Any, name: str) -> Bools2:
    try:
        array = np.asarray(given)
    except ValueError:
        raise BadValueError(f"The rows of {name} must all be of one length.") from None
    if array.ndim != 2 or array.dtype.kind not in "biuf" or not array.size:
        raise BadValueError(
            f"{name} must be strings, or a 2D array of booleans indexed [y, x], "
            f"not {array.dtype} values of shape {array.shape}."
        )
    _limits.check_cells(array.shape[1], array.shape[0])
    if array.dtype.kind == "f" and np.isnan(array).any():
        raise BadValueError(f"{name} holds NaN. Use True for a wall and False for floor.")
    return array.astype(np.bool_)
