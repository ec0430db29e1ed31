"""Velocity obstacles by sampling: the choice of one velocity among a few neighbours.

Velocities on either side of the preferred one are tried, and the one taken best trades its detour
against how soon and how squarely it would run into someone. Unlike ORCA's half-planes, this always
has an answer in a crush, and walks round a standing group. Four are tried at once, in vector
registers and with no branch, since which of them will miss cannot be predicted.
"""

from __future__ import annotations

import math

import numpy as np

from lurker._jit import Floats, Floats3, Ints, Quad, Table, inline, quads
from lurker.geometry._vectors import Vec2, distance, plus, scaled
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


def _samples() -> Floats3:
    """Velocities as shares of the preferred one, cheapest first, in fours: cost, ahead, aside."""
    turns = [(pace, 0.0) for pace in _FAN]
    turns += [
        (pace, math.radians(a * hand)) for pace in _FAN for a in _FAN[pace] for hand in (1, -1)
    ]
    rows = []
    for pace, turn in turns:
        turning = _OTHER_HAND * turn + _CHANGING_HAND if turn > 0 else -_USUAL_HAND * turn
        cost = turning + _STANDING * (1.0 - pace)
        rows.append((cost, pace * math.cos(turn), pace * math.sin(turn)))
    rows += [(math.inf, 1.0, 0.0)] * (-len(rows) % 4)
    return np.array(sorted(rows)).T.reshape(3, -1, 4).copy()


_COSTS, _AHEAD, _ASIDE = _samples()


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
def _four(value: float) -> Quad:
    return value, value, value, value


@inline
def _mixed(a: Quad, of_a: float, b: Quad, of_b: float) -> Quad:
    return quads.plus(quads.times(a, _four(of_a)), quads.times(b, _four(of_b)))


@inline
def _dangers(threat: Threat, tried_x: Quad, tried_y: Quad, foresight: float) -> Quad:
    """For four velocities: zero for a miss, and more the sooner and more squarely each hits."""
    gain = _four(threat.gain)
    x = quads.minus(quads.times(tried_x, gain), _four(threat.vx))  # of closing
    y = quads.minus(quads.times(tried_y, gain), _four(threat.vy))
    approach, aside = _mixed(x, threat.x, y, threat.y), _mixed(y, threat.x, x, -threat.y)
    square = quads.plus(quads.times(x, x), quads.times(y, y))
    widest = quads.times(_four(threat.clearance * threat.clearance), square)
    depth = quads.minus(widest, quads.times(aside, aside))
    # Times are left multiplied by the square, to spare divisions.
    early = quads.most(quads.minus(approach, quads.root(depth)), _four(0.0))
    in_hand = quads.minus(quads.times(_four(foresight), square), early)
    softened = quads.times(_mixed(early, 1.0, square, _SOFTENING), _four(foresight + _SOFTENING))
    danger = quads.times(quads.over(in_hand, softened), quads.root(quads.over(depth, widest)))
    return quads.if_positive(quads.least(quads.least(approach, depth), in_hand), danger)


@inline
def _worst_dangers(threats: Table[Threat], x: Quad, y: Quad, foresight: float) -> Quad:
    risks = _four(0.0)
    for index in range(len(threats)):
        risks = quads.most(_dangers(threats[index], x, y, foresight), risks)
    return risks


@inline
def _wavering(x: Quad, y: Quad, now: Vec2, speed: float) -> Quad:
    """What it costs to change from the present velocity to each of four."""
    x, y = quads.minus(x, _four(now.x)), quads.minus(y, _four(now.y))
    change = quads.root(quads.plus(quads.times(x, x), quads.times(y, y)))
    return quads.over(quads.times(_four(_WAVERING), change), _four(speed))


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
    best, least = scaled(head, speed), math.inf
    for group in range(len(_COSTS)):
        base, ahead = quads.quad_at(_COSTS, group), quads.quad_at(_AHEAD, group)
        aside = quads.quad_at(_ASIDE, group)
        if base[0] >= least:
            break
        x = quads.times(_mixed(ahead, head.x, aside, -head.y), _four(speed))
        y = quads.times(_mixed(ahead, head.y, aside, head.x), _four(speed))
        risks = _worst_dangers(threats, x, y, foresight)
        if group == 0 and risks[0] < _NEGLIGIBLE:
            break
        totals = quads.plus(quads.plus(base, _wavering(x, y, now, speed)), risks)
        for lane in range(4 if quads.not_above(totals, _four(least)) else 0):
            cost, tried = totals[lane], Vec2(x[lane], y[lane])
            to = plus(plan_of(here), scaled(tried, _WALL_SECONDS))
            if cost < least and aside[lane] != 0.0 and not holds(mesh, here.polygon, to):
                line = raycast(mesh, here, to, costs, trail)
                cost += distance(plan_of(line.end), to) / (_WALL_SECONDS * speed)
            if cost < least:
                best, least = tried, cost
    return best
