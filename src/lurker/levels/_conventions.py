"""Wall detection: the names, classes and properties with which authors usually mark walls."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping, Sequence
from typing import Any

from lurker.levels._parts import Layer, ObjectReference, Piece, PlainText

_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_WALL = re.compile(
    r"(?!non|no(?:wall|coll))\w*wall(?:s|layer|tiles?)?|colli[sd]\w*|obstacle\w*"
    r"|block(?:ing|ed|ers?)|solids?|impassable|(?:un|non|not)[-_ ]?(?:walk|pass)able"
)
_DENIAL = re.compile(
    r"\b(?:non?|not|un) ?(?:block|colli|solid|wall|obstacle)|(?<!non )(?<!not )\b(?:pass|walk)able"
)
_LOOKS = re.compile(r"deco(?:r\w*)?|shadows?|background|bg|moving|fake|secret")
_NOT_SCENERY = re.compile(
    r"(?:player|hero|enemy|enemies|zombie|guard|mob|monster|npc|boss|spawn|spawner|spawnpoint|start"
    r"|exit|goal|checkpoint|waypoint|patrol|route|path|trigger|sensor|camera|light|torch|switch"
    r"|button|door|ladder|floor|item|pickup|collect[ai]ble|coin|gem|key|health|ammo)(?:e?s)?"
)
_KNOWN = (
    r"(?:wall|collision|collider|obstacle|blocker|solid|layer|tile|object|map|mask|shape|area|zone"
    r"|group|grid|level|world|static|point)s?|boxes|blocking|blocked|data|top|bottom"
    f"|{_LOOKS.pattern}|{_NOT_SCENERY.pattern}"
)
_RUN_TOGETHER = re.compile(f"({_KNOWN})({_KNOWN})({_KNOWN})?")
_SOLID_WHEN_TRUE = re.compile(
    r"(?:is|has)?(?:solid|collides?|collision|collider|collidable|block(?:ed|ing|s)|wall"
    r"|obstacle|impassable)"
)
_SOLID_WHEN_FALSE = re.compile(r"(?:is)?(?:walkable|passable)")
# Fewer words than _NOT_SCENERY, since a tile's "floor", "door" or "player" shape is solid.
_SENSOR = re.compile(
    r"(?:trigger|sensor|ladder|climbable|spawn|spawner|spawnpoint|checkpoint|waypoint|patrol|route"
    r"|exit|goal|camera|light|shadow|occluder|navigation|navmesh|pickup|collect[ai]ble|hurtbox"
    r"|interact(?:ion|able)?)(?:e?s)?"
)
_SENSOR_WHEN_TRUE = re.compile(r"(?:is)?(?:sensor|trigger)")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def detect(pieces: Sequence[Piece]) -> list[bool]:
    """Which pieces of a 2D map are walls."""
    members = layer_members(pieces)
    verdicts = {layer: _layer_verdict(layer) for layer in {piece.layer for piece in pieces}}
    if not any(verdicts[piece.layer] for piece in pieces if piece.count):
        # Platforms are the walls of a side view, but may be floor in a map that has walls as well.
        for layer in verdicts:
            if verdicts[layer] is None and words_of(layer.name) in (("platform",), ("platforms",)):
                verdicts[layer] = True
    return [
        _is_wall(piece, bool(verdicts[piece.layer]) and member)
        for piece, member in zip(pieces, members, strict=True)
    ]


def layer_members(pieces: Sequence[Piece]) -> list[bool]:
    """Which pieces take the role that is given to their layer.

    Authors keep spawn points in their wall layers. Where some objects of a layer are named as
    walls, the other named ones are taken to be something else.
    """
    used = [piece for piece in pieces if piece.count and piece.form != "point"]
    mixed = {piece.layer for piece in used if _may_be_wall(piece)}

    def is_member(piece: Piece) -> bool:
        if piece.form == "point" or stated(piece.properties) is False:
            return False
        if piece.form in ("tiles", "mesh") or _may_be_wall(piece):
            return True
        is_named = bool(piece.name or piece.kind)
        return not is_named or not (piece.layer in mixed or _is_not_scenery(piece.name, piece.kind))

    return [is_member(piece) for piece in pieces]


def named_as_wall(piece: Piece) -> bool:
    """Whether its class, tags or name say that it is a wall.

    An object's class outweighs a word in its name: an ``Enemy`` called "Wall turret" is no wall.
    """
    if not _class_outweighs_name(piece):
        return any(map(_name_verdict, (piece.name, piece.kind, *piece.aliases)))
    return _ends_as_wall(piece) and all(map(_WALL.fullmatch, words_of(piece.name)))


def is_solid_shape(name: str, kind: str, properties: Mapping[str, Any]) -> bool:
    """Whether one of a tile's collision shapes blocks. Triggers and the like do not."""
    for key, value in properties.items():
        if _SENSOR_WHEN_TRUE.fullmatch(_key(key)) and str(value).lower() == "true":
            return False
    if (verdict := stated(properties)) is not None:
        return verdict
    label = kind or name
    words = words_of(label)
    if _is_denial(label) or (words and _SENSOR.fullmatch(words[-1])):
        return False
    return any(map(_WALL.fullmatch, words)) or not any(map(_SENSOR.fullmatch, words))


def stated(properties: Mapping[str, Any]) -> bool | None:
    """What the first property such as ``solid`` says, or None if there is none."""
    for name, value in properties.items():
        if isinstance(value, ObjectReference | PlainText):
            continue
        key, word = _key(name), str(value).strip().lower()
        if key == "bodytype":
            return word == "static"
        # Before properties had types, one with no value was the usual way to set a flag.
        if (word in _TRUTH or not word) and _SOLID_WHEN_TRUE.fullmatch(key):
            return _TRUTH.get(word, True)
        if word in _TRUTH and _SOLID_WHEN_FALSE.fullmatch(key):
            return not _TRUTH[word]
    return None


def stated_by_layers(layer: Layer) -> bool | None:
    """What the innermost layer that has such a property says."""
    said = (stated(holder.properties) for holder in layer.outwards())
    return next((verdict for verdict in said if verdict is not None), None)


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _class_outweighs_name(piece: Piece) -> bool:
    """Whether it is an object with a class, and neither that nor a tag names a wall."""
    has_class = piece.form == "object" and piece.kind != ""
    return has_class and not any(map(_name_verdict, (piece.kind, *piece.aliases)))


def _ends_as_wall(piece: Piece) -> bool:
    """Whether its name is like "North wall", and its class is neutral, as "Stone" is."""
    if _is_not_scenery(piece.kind) or _name_verdict(piece.kind) is False:
        return False
    return bool(_name_verdict(piece.name)) and all(map(_WALL.fullmatch, words_of(piece.name)[-1:]))


def _may_be_wall(piece: Piece) -> bool:
    """A lower bar than ``named_as_wall``, for what already lies in a wall layer."""
    return named_as_wall(piece) or _ends_as_wall(piece)


def _is_wall(piece: Piece, by_layer: bool) -> bool:
    if piece.form == "point":
        return False
    if (verdict := stated(piece.properties)) is not None:
        return verdict
    if piece.form == "object" and named_as_wall(piece):
        return True
    if by_layer and not piece.fills_level:
        return True
    names = [layer.name for layer in piece.layer.outwards()]
    if stated_by_layers(piece.layer) is False or any(map(_is_denial, names)):
        return False
    if named_as_wall(piece):
        return True
    return piece.has_collider and not _is_hit_box(piece)


def _is_hit_box(piece: Piece) -> bool:
    """Whether a tile's collision shapes are a hit box, as of a coin or an actor, and no wall."""
    # A layer of floor or items may well hold water or furniture, so those names prove nothing.
    words = [word for word in words_of(piece.layer.name) if not word.startswith(("floor", "item"))]
    return _is_not_scenery(piece.kind) or any(map(_NOT_SCENERY.fullmatch, words))


def _layer_verdict(layer: Layer) -> bool | None:
    for holder in layer.outwards():
        by_class = _name_verdict(holder.kind)
        if by_class is None and _is_not_scenery(holder.kind):
            by_class = False
        for verdict in (stated(holder.properties), by_class, _name_verdict(holder.name)):
            if verdict is not None:
                return verdict
    return None


@functools.lru_cache(maxsize=1024)
def _name_verdict(name: str) -> bool | None:
    """True for "Walls_2", False for "non-blocking" and "wall shadows", None for "Trees"."""
    words = words_of(name)
    if _is_denial(name) or any(map(_LOOKS.fullmatch, words)):
        return False
    if any(map(_WALL.fullmatch, (*words, name.lower()))):
        return not (words and _NOT_SCENERY.fullmatch(words[-1]))
    return None


def _is_denial(name: str) -> bool:
    return bool(_DENIAL.search(" ".join(words_of(name))))


def _is_not_scenery(*names: str) -> bool:
    return any(_NOT_SCENERY.fullmatch(word) for name in names for word in words_of(name))


@functools.lru_cache(maxsize=1024)
def words_of(name: str) -> tuple[str, ...]:
    """Split a name into lower-case words. Known words are split even in "wallobjects"."""
    words: list[str] = []
    for word in map(str.lower, _WORDS.findall(name[:200])):
        joined = _RUN_TOGETHER.fullmatch(word)
        words += filter(None, joined.groups()) if joined else [word]
    return tuple(words)
