"""Deciding which parts of a side view are ground, one-way platforms, ladders and hazards."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from lurker.geometry._layers import WALL
from lurker.levels._choosing import choose, picked
from lurker.levels._conventions import stated, stated_by_layers, words_of
from lurker.levels._drawing import HAZARD, LADDER, MOVING, ONE_WAY
from lurker.levels._parts import Piece
from lurker.levels._reading import Options

Detect = Callable[[Sequence[Piece]], list[bool]]

_ARGUMENTS = {ONE_WAY: "one_way", LADDER: "ladders", HAZARD: "hazards"}
_NAMES = {
    ONE_WAY: r"one ?way|(?:jump|pass|drop|fall) ?(?:through|thru)|semi ?(?:solid|colli\w+)s?",
    LADDER: r"ladders?|climbables?",
    HAZARD: r"hazards?|spikes?|lava|acid|saws?|traps?|danger(?:ous)?|deadly|lethal|damage"
    r"|death|kill(?:er|zones?)?|do ?n ?o?t touch",
}
_SAYS = {role: re.compile(rf"\b(?:{words})\b") for role, words in _NAMES.items()}
_FLAG = {role: re.compile(rf"(?:is )?(?:{words})") for role, words in _NAMES.items()}
_PLATFORMS = re.compile(r"\b(?:platforms?|ledges?|bridges?)\b")
_GROUND = re.compile(r"\b(?:terrain|ground|land|floors?|dirt|stone|rocks?|slopes?|ramps?)\b")
_MOVES = re.compile(r"\b(?:moving|elevators?|lifts?)\b")
_LOOKS = re.compile(r"\b(?:deco\w*|shadows?|(?:back|fore) ?ground|bg|fg|details?|parallax|art)\b")
_ACTORS = re.compile(r"\b(?:enem(?:y|ies)|mobs?|monsters?|items?|pickups?|spawn\w*)\b")
_SPEEDS = ("speed", "change_x", "change_y")

SUGGESTION = (
    "It looks like a platformer's map, seen from the side. If so, load it with side_view=True "
    "(--side-view), or its air is taken for floor."
)


def roles_of(
    pieces: Sequence[Piece], options: Options, detect: Detect, layers: Iterable[str] = ()
) -> tuple[list[int], list[str]]:
    """The role of each piece of a 2D map, seen from above or from the side, and what to say."""
    usual = [_usual_role(piece) if piece.count else 0 for piece in pieces]
    platforms = [_is_called(piece, _PLATFORMS) for piece in pieces]
    if not options.side_view:
        signs = any(platforms) or not {ONE_WAY, LADDER, MOVING}.isdisjoint(usual)
        return choose(pieces, options, detect, layers), [SUGGESTION] * signs

    given = {role: getattr(options, name) for role, name in _ARGUMENTS.items()}
    chosen = [0] * len(pieces)
    for role, choice in given.items():
        picks = picked(pieces, choice, _ARGUMENTS[role])
        chosen = [role if pick else old for pick, old in zip(picks, chosen, strict=True)]
    usual = [0 if given.get(role) is not None else role for role in usual]
    plain = [not (a or b) for a, b in zip(chosen, usual, strict=True)]
    unsure = [a and b for a, b in zip(platforms, plain, strict=True)]

    def detect_ground(_: Sequence[Piece]) -> list[bool]:
        rows = zip(pieces, detect(pieces), plain, unsure, strict=True)
        solid = [(wall or _is_ground(p)) and free and not doubt for p, wall, free, doubt in rows]
        if given[ONE_WAY] is None and any(
            s and p.count for s, p in zip(solid, pieces, strict=True)
        ):
            return [
                s or (u and _said_solid(p)) for s, u, p in zip(solid, unsure, pieces, strict=True)
            ]
        # So that a map of nothing but one-way platforms is not refused for having no walls.
        return [s or u or c == ONE_WAY for s, u, c in zip(solid, unsure, chosen, strict=True)]

    roles = choose(pieces, options, detect_ground, layers)
    guessed = [ONE_WAY * (doubt and given[ONE_WAY] is None) for doubt in unsure]
    roles = [a or b or c or d for a, b, c, d in zip(chosen, roles, usual, guessed, strict=True)]
    assumed = [(p, role) for p, role, doubt in zip(pieces, roles, unsure, strict=True) if doubt]
    return roles, _assumptions(assumed, options)


def _assumptions(assumed: list[tuple[Piece, int]], options: Options) -> list[str]:
    notes = {}
    for piece, role in assumed:
        name = repr(
            piece.layer.name
            if _PLATFORMS.search(_said(piece.layer.name))
            else piece.name or piece.kind
        )
        if role == WALL and options.walls is None and not _said_solid(piece):
            notes[name] = (
                f"{name} is taken as solid. If bodies jump up through it, give one_way={name} "
                "(--one-way)."
            )
        elif role == ONE_WAY:
            notes[name] = (
                f"{name} is taken as one-way, since the ground is something else. If it is solid, "
                "give one_way=[] (--one-way ''), or name it in walls= too."
            )
    return list(notes.values())


def _said(*names: str) -> str:
    return " / ".join(" ".join(words_of(name)) for name in names)


def _labels(piece: Piece) -> list[str]:
    """What it is called, and then each layer that holds it. Nothing, if it is only for looks."""
    layers = [_said(layer.name, layer.kind) for layer in piece.layer.outwards()]
    labels = [_said(piece.name, piece.kind, *piece.aliases), *layers]
    ignored = any(map(_LOOKS.search, labels)) or any(map(_ACTORS.search, layers))
    return [] if ignored or piece.form == "point" else labels


def _is_called(piece: Piece, words: re.Pattern[str]) -> bool:
    denied = stated(piece.properties) is False or stated_by_layers(piece.layer) is False
    return bool(piece.count) and not denied and any(map(words.search, _labels(piece)))


def _is_ground(piece: Piece) -> bool:
    unnamed = piece.form != "object" or not (piece.name or piece.kind)
    own = _GROUND.fullmatch(_said(piece.kind or piece.name))
    return not piece.fills_level and bool(unnamed or own) and _is_called(piece, _GROUND)


def _said_solid(piece: Piece) -> bool:
    return bool(stated(piece.properties) or stated_by_layers(piece.layer))


def _flags(properties: Mapping[str, Any]) -> dict[str, bool]:
    """The properties that are true or false, by their names in plain words."""
    truth = {
        "true": True,
        "yes": True,
        "1": True,
        "": True,
        "false": False,
        "no": False,
        "0": False,
    }
    values = {_said(name): str(value).strip().lower() for name, value in properties.items()}
    return {name: truth[value] for name, value in values.items() if value in truth}


def _usual_role(piece: Piece) -> int:
    if piece.form == "point":
        return 0
    labels, flags = _labels(piece), _flags(piece.public().properties)
    moves = any(piece.properties.get(name) for name in _SPEEDS) or any(map(_MOVES.search, labels))
    if moves and piece.form == "object":
        # What else moves, such as a saw on a rail, is the game's to mind.
        called = any(
            _PLATFORMS.search(label) or _MOVES.fullmatch(label.split(" / ")[0]) for label in labels
        )
        return MOVING * flags.get("platform", called)
    denied = set()
    for role, flag in _FLAG.items():
        for name, value in flags.items():
            if flag.fullmatch(name):
                if value:
                    return role
                denied.add(role)
    found = (role for label in labels for role, words in _SAYS.items() if words.search(label))
    return next((role for role in found if role not in denied), 0)
