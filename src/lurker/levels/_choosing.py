"""Deciding which parts of a file are walls, cover and barriers."""

from __future__ import annotations

import fnmatch
import numbers
import reprlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from lurker._errors import BadValueError, suggest
from lurker.geometry._layers import BARRIER, COVER, WALL
from lurker.levels._conventions import layer_members
from lurker.levels._drawing import HAZARD, LADDER, MOVING, ONE_WAY
from lurker.levels._marker import folded
from lurker.levels._parts import Choice, Piece
from lurker.levels._reading import Options

_LISTED = 30
_ROLES = {0: "", WALL: "walls", COVER: "cover", BARRIER: "barriers"}
_ROLES |= {ONE_WAY: "one-way", LADDER: "ladders", HAZARD: "hazards", MOVING: "moving platforms"}
_NOUNS = {
    "tiles": "tile",
    "values": "cell",
    "object": "object",
    "point": "object",
    "mesh": "triangle",
}


def choose(
    pieces: Sequence[Piece],
    options: Options,
    detect: Callable[[Sequence[Piece]], list[bool]],
    layers: Iterable[str] = (),
) -> list[int]:
    """The role of each piece: 0, WALL, or either or both of COVER and BARRIER."""
    hides = picked(pieces, options.cover, "cover")
    bars = picked(pieces, options.barriers, "barriers")
    walls = detect(pieces) if options.walls is None else picked(pieces, options.walls, "walls")
    if options.walls is None and not any(walls) and not any(hides) and not any(bars):
        raise _no_walls(pieces, layers)
    return [
        (COVER * hide | BARRIER * bar) or WALL * wall
        for wall, hide, bar in zip(walls, hides, bars, strict=True)
    ]


def picked(pieces: Sequence[Piece], choice: Choice | None, argument: str) -> list[bool]:
    """Which pieces an argument picks. Every name that it gives must be in the file."""
    if callable(choice):
        return [piece.form != "point" and bool(choice(piece.public())) for piece in pieces]
    result = [False] * len(pieces)
    wanted = listed(choice, argument)
    members = layer_members(pieces) if wanted else []
    known = _names(pieces) if wanted else set()
    for word in wanted:
        names = _matching(word, known)
        if not names:
            raise BadValueError(
                f"{argument}= names {word!r}, but the file has no layer, class, object or value "
                f"of that name. {suggest(word, _likeliest(word, known))}"
            )
        for index, piece in enumerate(pieces):
            by_layer = members[index] and not names.isdisjoint(_layer_names(piece))
            by_itself = piece.form != "point" and not names.isdisjoint(_own_names(piece))
            result[index] |= by_layer or by_itself
    return result


def listed(choice: object, argument: str) -> list[str]:
    """The names and numbers of a choice that is not a function, as text."""
    if choice is None:
        return []
    several = isinstance(choice, Iterable) and not isinstance(choice, str | bytes)
    words = list(choice) if several and isinstance(choice, Iterable) else [choice]
    if any(
        isinstance(word, bool) or not isinstance(word, str | numbers.Integral) for word in words
    ):
        raise BadValueError(
            f"{argument} must be a name, a number, a list of them or a function, "
            f"not {reprlib.repr(choice)}."
        )
    return [str(word) for word in words if word != ""]


def is_marker(piece: Piece, role: int) -> bool:
    """Whether an object is a marker. Walls are not, nor is cover or a barrier that has no name."""
    return not role or (role != WALL and bool(piece.name))


def summary(pieces: Sequence[Piece], roles: Sequence[int]) -> list[tuple[str, str]]:
    """For each layer, its name and what became of its content."""
    tallies: dict[str, Counter[tuple[str, int]]] = {}
    for piece, role in zip(pieces, roles, strict=True):
        name = piece.name if piece.form == "mesh" and piece.name else piece.layer.path
        tallies.setdefault(name, Counter())[_NOUNS[piece.form], role] += piece.count
    return [
        (name, ", ".join(_phrase(*key, count) for key, count in tally.items() if count) or "empty")
        for name, tally in tallies.items()
    ]


def _phrase(noun: str, role: int, count: int) -> str:
    things = f"{count:,} {noun}{'s' * (count != 1)}"
    if role:
        return f"{things} as {_ROLES.get(role, 'cover and barriers')}"
    return f"{things} as {'markers' if noun == 'object' else 'open space'}"


def _own_names(piece: Piece) -> tuple[str, ...]:
    number = "" if piece.number is None else str(piece.number)
    return (piece.name, piece.kind, number, *piece.aliases)


def _layer_names(piece: Piece) -> list[str]:
    return [name for one in piece.layer.outwards() for name in (one.name, one.kind, one.path)]


def _names(pieces: Sequence[Piece]) -> set[str]:
    return {name for piece in pieces for name in (*_own_names(piece), *_layer_names(piece))} - {""}


def _matching(word: str, known: set[str]) -> set[str]:
    exact = {name for name in known if folded(name) == folded(word)}
    return exact or {name for name in known if fnmatch.fnmatchcase(folded(name), folded(word))}


def _likeliest(word: str, known: set[str]) -> list[str]:
    """The known names most like ``word``, for an error's suggestion."""
    letters = set(word.casefold())
    ranked = sorted(known, key=lambda name: (len(letters ^ set(name.casefold())), name))
    return [name for name in ranked if name.isdigit() == word.isdigit()][:_LISTED]


def _no_walls(pieces: Sequence[Piece], layers: Iterable[str]) -> BadValueError:
    names = list(dict.fromkeys([*(piece.layer.name for piece in pieces), *layers]))
    shown = ", ".join(map(repr, names[:_LISTED])) + ", ..." * (len(names) > _LISTED)
    example = repr(names[0] if names else "Walls")
    advice = f"Name the walls' layers, classes or objects, as in walls={example}"
    if full := [piece for piece in pieces if piece.fills_level and piece.number]:
        tiles = sorted({piece.number or 0 for piece in full})[:_LISTED]
        advice += f", or their tiles by number, as in walls={tiles[:2]} (it uses {tiles})"
    return BadValueError(
        f"No walls were recognised. Its layers are: {shown or 'none'}. {advice}. "
        "If it has no walls, give walls=[]."
    )
