"""Routes that mind a threat, and places in a formation."""

from __future__ import annotations

import math
from dataclasses import dataclass

from lurker._checks import number, whole
from lurker.geometry._frame import Point, PointLike
from lurker.simulation.api._body import Body, body_in_play
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.systems.tactics._routes import Way
from lurker.tactics._asking import Anchor, Asker

_ABREAST = 0.8  # how far to the side each rank of a wedge stands, for each metre behind
_STANDING = 0.1  # metres a second


@dataclass(frozen=True, slots=True, kw_only=True)
class Route:
    """A way on foot, which uses no links. Head for a point a few metres on, to round it off.

    Attributes:
        points: Waypoints, from where the enemy stands.
        length: In the game's units.
        exposed: How much of that is in the threat's view.
    """

    points: tuple[Point, ...]
    length: float
    exposed: float


def covert_route(enemy: Enemy, goal: PointLike, threat: Anchor = "threat") -> Route | None:
    """The way to a goal that best keeps out of a threat's view, and away from it.

    A metre in view counts as seven. It is None with no way there, or no threat that it knows of.
    """
    asker = Asker(enemy)
    end, danger = asker.core.space.place_in(goal, "goal"), asker.find(threat)
    if asker.footing is None or danger is None:
        return None
    return _route(asker, asker.tactics.routes.covert(asker.state, asker.footing, danger, end))


def flank_route(
    enemy: Enemy, least: float, most: float, threat: Anchor = "threat", *, front: Anchor = "self"
) -> Route | None:
    """The covert way to a place that sees a threat from at least 55° round from ``front``.

    That place is from ``least`` to ``most`` metres from the threat, and unclaimed.
    """
    asker, least = Asker(enemy), number(least, "least", least=0)
    ranges, danger, ahead = (
        (least, number(most, "most", least=least)),
        asker.find(threat),
        asker.find(front),
    )
    if asker.footing is None or danger is None or ahead is None:
        return None
    claims, find = asker.tactics.claims.of_others(asker.state), asker.tactics.routes.flank
    return _route(asker, find(asker.state, asker.footing, danger, ahead.place, ranges, claims))


def escape_route(enemy: Enemy, threat: Anchor = "threat") -> Route | None:
    """The way to a refuge: far by the threat's own walk, in no dead end, and reached well ahead.

    It looks 45 m ahead, and leans towards the place that the enemy has claimed.
    """
    asker = Asker(enemy)
    if asker.footing is None or (danger := asker.find(threat)) is None:
        return None
    before = asker.tactics.claimed(asker.state)
    return _route(asker, asker.tactics.routes.escape(asker.state, asker.footing, danger, before))


def formation_spot(enemy: Enemy, leader: Body, rank: int, *, spacing: float = 1.6) -> Point | None:
    """The place of the ``rank``-th follower, from 1, in a wedge behind a leader who is moving.

    Its rows are ``spacing`` metres apart, and walls squeeze it into a file. The answer is None
    while the leader stands still.
    """
    asker, rank = Asker(enemy), whole(rank, "rank", least=1)
    back = number(spacing, "spacing", above=0) * ((rank + 1) // 2)
    head = body_in_play(asker.core, leader, "leader")
    (x, y, z), (east, north, _) = head.place(), head.velocity()
    if (speed := math.hypot(east, north)) < _STANDING:
        return None
    east, north = east / speed, north / speed
    aside = 0.0 if asker.frame.side else back * _ABREAST * (1 if rank % 2 else -1)
    spot = (x - east * back - north * aside, y - north * back + east * aside, z)
    if asker.footing:
        spot = asker.footing.mesh.slide((x, y, z), spot)
    return asker.frame.point_out(*spot)


def _route(asker: Asker, way: Way | None) -> Route | None:
    if way is None:
        return None
    metre, points = asker.frame.units_per_metre, asker.frame.points_out(way.points).tolist()
    return Route(
        points=tuple(map(tuple, points)), length=way.length * metre, exposed=way.exposed * metre
    )
