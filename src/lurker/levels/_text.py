"""Maps written as text: ASCII drawings, and the Moving AI benchmarks' format."""

from __future__ import annotations

import re
import unicodedata
from typing import Any

import numpy as np

from lurker._errors import BadValueError
from lurker._jit import Bools2
from lurker.levels import _limits
from lurker.levels._choosing import listed
from lurker.levels._files import damaged
from lurker.levels._grids import Letters, among, letter_markers, letters_of
from lurker.levels._level import Level
from lurker.levels._parts import Choice, LevelPart
from lurker.levels._reading import FLAT_OPTIONS, Options, Reading
from lurker.levels._side_view_grids import SIGNS
from lurker.levels._side_view_roles import SUGGESTION
from lurker.levels._text_tables import as_drawing

MOVING_AI = re.compile(r"\s*(?:(?:type|height|width)[ \t]+\S+\s+){2,3}map[ \t]*(?:\n|$)", re.I)

_PADDING = "\0"
_OPEN_TERRAIN = ".GS"
_TERRAIN = ".GS@OTW"


def read_ascii(text: str, options: Options) -> Reading:
    """A drawing with ``#`` for wall. Whatever lies past the end of a short line is wall too."""
    text = unicodedata.normalize("NFC", text).strip("\x1a")
    lines = [line for line in text.split("\n") if line and not line.startswith("```")]
    lines = as_drawing(lines)
    if "." in text or len(set(map(len, lines))) > 1:
        # Spaces are floor only in a map that has no other sign for it, and is squared off.
        lines = [line.rstrip() for line in lines if line.strip()]
    if any("\t" in line for line in lines):
        raise BadValueError("The map holds tabs, whose width is unknown. Use spaces or dots.")
    if not lines:
        raise BadValueError("The map is empty: it has no rows.")
    letters = letters_of(lines)
    if options.walls is None and "#" not in text:
        signs = " ".join(_signs(letters)[:40])
        raise BadValueError(
            f"No walls were recognised: as a text map it has no '#', only {signs}. Name the walls' "
            "characters, as in walls='X1'. If it has no walls, give walls=[]."
        )
    return _reading("Text map", letters, "#", options, with_markers=True)


def read_moving_ai(text: str, options: Options) -> Reading:
    """A header that gives the size, and then rows in which ``.``, ``G`` and ``S`` are open."""
    header = MOVING_AI.match(text)
    sizes = re.findall(r"(height|width)\s+([0-9]{1,12})\s", header[0].lower() if header else "")
    if header is None or len(dict(sizes)) != 2:
        raise damaged("its header must give a height and a width, and end with 'map'")
    height, width = int(dict(sizes)["height"]), int(dict(sizes)["width"])
    _limits.check_cells(width, height)
    rows = text[header.end() :].strip("\x1a").split()
    if len(rows) != height or not rows:
        raise damaged(f"its header promises {height} rows, but there are {len(rows)}")
    for index, row in enumerate(rows):
        if len(row) != width:
            raise damaged(f"row {index} has {len(row)} cells, but the header promises {width}")
    letters = letters_of(rows)
    if options.walls is None and (strange := set(_signs(letters)) - set(_TERRAIN)):
        raise BadValueError(
            f"The map holds {''.join(sorted(strange))!r}, but Moving AI's terrain is {_TERRAIN!r}. "
            "Name the walls' characters, as in walls='@OTW'."
        )
    blocked = "".join(sign for sign in _TERRAIN if sign not in _OPEN_TERRAIN)
    return _reading("Moving AI map", letters, blocked, options, with_markers=False)


def _reading(
    name: str, letters: Letters, usual_walls: str, options: Options, *, with_markers: bool
) -> Reading:
    options.allow("a text map", *FLAT_OPTIONS, "cell")
    walls = _cells(letters, usual_walls if options.walls is None else options.walls, "walls")
    walls |= among(letters, _PADDING)
    hides = _cells(letters, options.cover, "cover")
    bars = _cells(letters, options.barriers, "barriers")
    cell = 1.0 if options.cell is None else options.cell
    side = {}
    for part, sign in SIGNS.items() if options.side_view else ():
        choice = getattr(options, part)
        side[part] = _cells(letters, sign if choice is None else choice, part)
    markers = []
    if with_markers:
        # In a grid of numbers, 0 is the floor.
        taken = walls | hides | bars | among(letters, "" if "." in _signs(letters) else "0")
        taken = np.logical_or.reduce([taken, *side.values()])
        markers = letter_markers(letters, taken, cell, options.y_up)
        if options.walls is None and 2 * len(markers) > (~among(letters, " \0")).sum():
            raise BadValueError(
                "This reads as writing, not as a map: most of it is letters. If it is a map, "
                "name the walls' characters, as in walls='#'."
            )
    rows: Any = walls
    if options.side_view:
        rows = np.where(walls, "#", np.where(letters == ord("/"), "/", "."))
        rows[(letters == ord("\\")) & ~walls] = "\\"
    level = Level.from_grid(
        rows,
        cell=cell,
        y_up=options.y_up,
        units_per_metre=options.units_per_metre,
        cover=hides,
        barriers=bars,
        markers=markers,
        side_view=options.side_view,
        **side,
    )
    found = {"walls": walls & ~hides & ~bars, "cover": hides, "barriers": bars} | side
    parts = [
        (" ".join(_signs(letters[cells])), f"{cells.sum():,} cells as {role}")
        for role, cells in found.items()
        if cells.any()
    ]
    rungs = among(letters, SIGNS["ladders"])
    notes = [SUGGESTION] * bool(not options.side_view and (rungs[1:] & rungs[:-1]).any())
    return Reading(level, f"{name}, {letters.shape[1]} x {letters.shape[0]} cells", parts, notes)


def _cells(letters: Letters, choice: Choice | None, argument: str) -> Bools2:
    if callable(choice):
        parts = [LevelPart(name=sign, kind=sign) for sign in _signs(letters)]
        return among(letters, [part.name for part in parts if choice(part)])
    return among(letters, "".join(listed(choice, argument)))


def _signs(letters: Letters) -> list[str]:
    return [chr(code) for code in np.flatnonzero(np.bincount(letters.ravel())) if code]
