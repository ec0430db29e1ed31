"""Velocity obstacles by sampling: the choice of one velocity among a few neighbours.

Velocities on either side of the preferred one are tried, and the one taken best trades its detour
against how soon and how squarely it would run into someone. Unlike ORCA's half-planes, this always
has an answer in a crush, and walks round a standing group.
"""

from __future__ import annotations

import math

import numpy as np

from lurker._jit import Floats, Floats2, Ints, Table, inline
from lurker.geometry._vectors import Vec2, cross, distance, dot, minus, plus, scaled
from lurker.navigation._locate import holds
from lurker.navigation._mesh import Mesh, plan_of
from lurker.navigation._surface_raycast import raycast
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._route import way_left
from lurker.navigation.crowd._snapshot import is_walking
from lurker.navigation.crowd._state import Neighbour, Threat, Walker, footing_of

THREATS = 6
"""How many of the nearest neighbours a body steers round."""
MARGIN = 1.2
"""The distance kept between passers-by, in sums of their radii."""

_FORESIGHT = 1.5  # seconds within which a collision counts
_PAST_THE_END = 0.1  # seconds after its arrival for which one still does
_SOFTENING = 0.3  # seconds added to the time to a collision, so that its cost stays finite
_MUTUAL = 1.5  # how much of a sidestep counts, when the other is expected to take one too
_WALL_SECONDS = 0.3  # how far ahead a sidestep must be clear of walls

# Costs, on a scale where a collision that is square and immediate costs about 3.
_NEGLIGIBLE = 0.01  # a risk that is not worth a sidestep
_WAVERING = 0.15  # of changing velocity by as much as the preferred speed
_STANDING = 0.9  # of giving up all speed
# Of a radian's turn. All favour one hand, so that two who meet never mirror each other.
_USUAL_HAND, _OTHER_HAND, _CHANGING_HAND = 0.45, 0.7, 0.03
# The degrees of turn that are tried at each share of the preferred speed.
_FAN = {1.0: (5, 11, 18, 27, 38, 52, 70, 90), 0.6: (18, 38, 70), 0.25: (45,)}


def _samples() -> Floats2:
    """Velocities as shares of the preferred one, cheapest first: cost, ahead and aside."""
    turns = [(pace, 0.0) for pace in _FAN]
    turns += [
        (pace, math.radians(a * hand)) for pace in _FAN for a in _FAN[pace] for hand in (1, -1)
    ]
    rows = []
    for pace, turn in turns:
        turning = _OTHER_HAND * turn + _CHANGING_HAND if turn > 0 else -_USUAL_HAND * turn
        cost = turning + _STANDING * (1.0 - pace)
        rows.append((cost, pace * math.cos(turn), pace * math.sin(turn)))
    return np.array(sorted(rows))


_SAMPLES = _samples()


@inline
def note_threat(
    threats: Table[Threat],
    count: int,
    agent: Agent,
    walker: Walker,
    other: Neighbour,
    between: float,
) -> int:
    """Add a neighbour to the threats, if need be in place of a farther one. Returns their count."""
    radii, row = agent.radius + other.radius, count
    if count == len(threats):
        row = 0
        for index in range(1, count):
            if threats[index].gap > threats[row].gap:
                row = index
        if threats[row].gap <= between - radii:
            return count
    threat = threats[row]
    mutual = is_walking(other) and other.rank == walker.rank
    threat.gain = _MUTUAL if mutual else 1.0
    threat.x, threat.y = other.x - agent.x, other.y - agent.y
    threat.vx = other.vx + agent.vx * (threat.gain - 1.0)
    threat.vy = other.vy + agent.vy * (threat.gain - 1.0)
    threat.gap, threat.clearance = between - radii, min(MARGIN * radii, between)
    return max(count, row + 1)


@inline
def _danger(threat: Threat, tried: Vec2, foresight: float) -> float:
    """Zero for a miss, and more the sooner and more squarely a velocity would hit."""
    offset = Vec2(threat.x, threat.y)
    closing = minus(scaled(tried, threat.gain), Vec2(threat.vx, threat.vy))
    approach, square = dot(offset, closing), dot(closing, closing)
    aside, widest = cross(offset, closing), threat.clearance * threat.clearance * square
    depth = widest - aside * aside
    if min(approach, depth) <= 0.0:
        return 0.0
    early = max(approach - math.sqrt(depth), 0.0)  # seconds to the hit, times square
    if early >= foresight * square:
        return 0.0
    softened = (early + _SOFTENING * square) * (foresight + _SOFTENING)
    return (foresight * square - early) / softened * math.sqrt(depth / widest)


@inline
def _worst_danger(
    threats: Table[Threat], worst: int, tried: Vec2, foresight: float, cost: float, least: float
) -> tuple[float, int]:
    """The greatest danger and its threat, or the first that takes ``cost`` up to ``least``.

    It starts at ``worst``, since what ruled out the last sample will most likely rule out this one.
    """
    risk, index = 0.0, worst
    for _ in range(len(threats)):
        danger = _danger(threats[index], tried, foresight)
        if danger > risk:
            risk, worst = danger, index
        if cost + risk >= least:
            break
        index = index + 1 if index + 1 < len(threats) else 0
    return risk, worst


@inline
def best_velocity(
    mesh: Mesh,
    costs: Floats,
    agent: Agent,
    walker: Walker,
    head: Vec2,
    speed: float,
    threats: Table[Threat],
    trail: Ints,
) -> Vec2:
    """The cheapest sample, for a body that would go at ``speed`` along ``head``."""
    here, now = footing_of(agent, walker), Vec2(walker.drive_x, walker.drive_y)
    foresight = min(_FORESIGHT, way_left(agent, walker) / speed + _PAST_THE_END)
    best, least, worst = scaled(head, speed), math.inf, 0
    for number in range(len(_SAMPLES)):
        cost, ahead, aside = _SAMPLES[number, 0], _SAMPLES[number, 1], _SAMPLES[number, 2]
        if cost >= least:
            break
        tried = scaled(
            Vec2(head.x * ahead - head.y * aside, head.y * ahead + head.x * aside), speed
        )
        cost += _WAVERING * distance(tried, now) / speed
        if cost >= least:
            continue
        risk, worst = _worst_danger(threats, worst, tried, foresight, cost, least)
        if number == 0 and risk < _NEGLIGIBLE:
            break
        cost += risk
        to = plus(plan_of(here), scaled(tried, _WALL_SECONDS))
        if cost < least and aside != 0.0 and not holds(mesh, here.polygon, to):
            line = raycast(mesh, here, to, costs, trail)
            cost += distance(plan_of(line.end), to) / (_WALL_SECONDS * speed)
        if cost < least:
            best, least = tried, cost
    return best
