"""Finding the player, the goal and the enemies by the names of a level's markers."""

from __future__ import annotations

import math
import re
from typing import Any, NamedTuple

from lurker.geometry._frame import Point
from lurker.levels._level import Level
from lurker.levels._marker import Marker

ANY_ENEMY = "enemy"
_ROLES = {
    "route": "route patrol path waypoint",
    "guard": "guard sentry soldier g",
    "roamer": "roamer r",
    "zombie": "zombie z",
    "scout": "scout drone",
    "mother": "mother tripod",
    "stalker": "stalker",
    ANY_ENEMY: "enemy enemie monster mob npc chaser boss e m",
    "goal": "goal exit finish x",
    "player": "player hero start spawn spawnpoint @ p",
}


class Post(NamedTuple):
    """Where an enemy starts, and the route that it walks."""

    kind: str
    position: Point
    route: tuple[Point, ...] = ()
    name: str = ""


class Cast(NamedTuple):
    """What a level's markers say. Any part may be missing."""

    start: Point | None
    goal: Point | None
    posts: list[Post]


def read_cast(level: Level) -> Cast:
    """Find the player, the goal and the enemies. A loose route goes to the nearest free guard."""
    found: dict[str, list[Marker]] = {role: [] for role in _ROLES}
    posts = []
    for marker in level.markers:
        role = _role(marker)
        if role in ("route", "goal", "player"):
            found[role].append(marker)
        elif role:
            posts.append(Post(role, marker.position, _own_route(marker, level), marker.name))
    taken = [post.route for post in posts]
    for points in (line.points for line in found["route"] if line.points not in taken):
        free = [post for post in posts if not post.route and post.kind in ("guard", ANY_ENEMY)]
        if free:
            post = min(free, key=lambda each: math.dist(each.position, points[0]))
            posts[posts.index(post)] = post._replace(route=points)
        else:
            posts.append(Post("guard", points[0], points))
    # A plain "spawn" is the player's only if nothing is named more exactly.
    found["player"].sort(key=lambda marker: not {"player", "hero"} & _words(marker))
    start, goal = (found[role][0].position if found[role] else None for role in ("player", "goal"))
    return Cast(start, goal, posts)


def _words(marker: Marker) -> set[str]:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|@", f"{marker.name} {marker.kind}")
    # One letter means something only on its own, as in a text map.
    return {
        word.lower().removesuffix("s") for word in words if len(word) > 1 or word == marker.name
    }


def _role(marker: Marker) -> str | None:
    words = _words(marker)
    for role, names in _ROLES.items():
        named = words & {name.removesuffix("s") for name in names.split()}
        if named and (role != "route" or len(marker.points) > 1):
            return role
    return None


def _own_route(marker: Marker, level: Level) -> tuple[Point, ...]:
    """The marker's own line, or what a property such as ``patrol`` lists or names."""
    for key, value in marker.properties.items():
        if key.lower() not in _ROLES["route"].split():
            continue
        if isinstance(value, list) and value and all(_is_point(each, level) for each in value):
            return (marker.position, *map(tuple, value))
        for other in level.markers:
            if other.name and other.name == value:
                return other.points
    return marker.points if len(marker.points) > 1 and not marker.closed else ()


def _is_point(value: Any, level: Level) -> bool:
    return (
        isinstance(value, list)
        and len(value) == level.dimensions
        and all(isinstance(part, int | float) for part in value)
    )
