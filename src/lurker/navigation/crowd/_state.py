"""The crowd's private records, and the tuples that carry them into kernels."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import I8, I32, Bytes, Floats2, Ints, Ints2, Record, Table, inline
from lurker.geometry._neighbours import Neighbours
from lurker.geometry._vectors import Vec2, Vec3
from lurker.navigation._mesh import Spot
from lurker.navigation.crowd._agent import Agent, Signal, Status

# Kernels compile plain numbers faster than members of an enum.
NO_STATUS = int(Status.NONE)
MOVING = int(Status.MOVING)
ARRIVED = int(Status.ARRIVED)
UNREACHABLE = int(Status.UNREACHABLE)
BLOCKED = int(Status.BLOCKED)
LINK_STARTED = int(Signal.LINK_STARTED)
LINK_FINISHED = int(Signal.LINK_FINISHED)

NO_ORDER, GO_TO, FOLLOW = range(3)

# Why a body wants a route, from the least pressing to the most.
CONTENT, IMPROVE, LOST, NEW_ORDER = range(4)

UNYIELDING = 2**31 - 1
"""The rank of a body that nothing turns aside."""

WINDOW = 96
"""The polygons of a route that a body keeps. It asks for more as it nears the last."""
HEADROOM = 6
"""Rows left free before a new route, for the polygons that a body is pushed back into."""

AHEAD = 6
"""How many rows before it needs one a loop asks for it to be cached."""
WHOLE_ROW = 1 << 16

DRIFT = 0.05
"""Metres that a goal may move without counting as another."""


class Walker(Record):
    """All else about a body. What a snapshot reads comes first, to share a cache line."""

    head_x: float  # unit vector to the corner, or zero when it is not trying to move
    head_y: float
    squeeze: float  # how far it will press into those in its way, in sums of two radii
    space: float
    leader: I32  # the slot whose position is its goal
    rank: I32
    order: I8
    target: bool  # moved by the game
    solid: bool  # False for a corpse, and a slot not in use
    routed: bool
    fresh: bool  # the route was planned this tick
    final: bool  # the corner is the route's end
    whole: bool  # the corridor was not cut short by WINDOW
    short: bool  # the route does not get to the goal
    promised: bool  # some route for this order did
    review: bool  # there may be a better route by now
    resting: bool  # it has gone as far as it can
    waiting: bool  # in a queue for its goal
    crowded: bool  # it may touch someone before it next looks round
    bumped: bool  # a target is touching it
    crossing: bool  # on a link
    bent: bool  # its last step went round a corner
    polygon: I32  # where it stands, or will land
    first: I32  # its corridor is first to last, and it stands in first
    last: I32
    link: I32  # the link that starts at its corner
    held: I32  # ticks of stun left
    costs: I32  # its row of Bodies.costs
    speed: float
    acceleration: float
    corner_x: float
    corner_y: float
    beyond: float  # at least this far from the corner to the end
    stop: float  # how far before the end it arrives
    flee: float  # how fast its goal is drawing away
    drive_x: float  # the velocity that its own legs give it
    drive_y: float
    dodge_x: float  # what avoidance adds to the velocity it would prefer
    dodge_y: float
    apart_x: float  # what personal space and making way add
    apart_y: float
    kick_x: float  # knockback
    kick_y: float
    turn_cos: float  # of the most that it turns in a tick
    turn_sin: float
    gaze_x: float  # where it faces at rest, or zero
    gaze_y: float
    spin: float  # radians a tick
    stall: float  # seconds without headway
    mark_x: float  # where it last looked round
    mark_y: float
    noted_x: float  # where its goal was then
    noted_y: float
    horizon: float  # in a throng, the gap beyond which nobody matters; else 0
    span: float  # roughly how much of the route is left
    within: float
    aimed_x: float  # the goal that the route was planned for
    aimed_y: float
    aimed_z: float
    end_x: float  # where the corridor ends
    end_y: float
    end_z: float
    link_speed: float
    land_x: float
    land_y: float
    land_z: float
    link_key: int


class Bodies(NamedTuple):
    """Everything that has a row for each slot, and the costs of areas."""

    agents: Table[Agent]
    walkers: Table[Walker]
    corridors: Ints2
    asks: Bytes
    signals: Bytes
    homes: Ints  # the number of each body's mesh, or 0 for none
    costs: Floats2


class Figure(Record):
    """A body as others see it during a tick. Nobody reads what another is writing."""

    x: float
    y: float
    z: float
    top: float
    radius: float
    vx: float
    vy: float
    head_x: float
    head_y: float
    squeeze: float
    space: float
    slot: I32
    rank: I32
    target: bool
    settled: bool  # it has got as near to its goal as it can


class Census(Record):
    """The one row that describes a snapshot."""

    width: float  # of a cell
    widest: float  # the largest radius in the grid
    count: int  # figures in the grid
    giants: int  # figures after those, too large for it


class Snapshot(NamedTuple):
    """All solid bodies at the start of a tick, in an order that follows space."""

    grid: Neighbours
    figures: Table[Figure]
    census: Table[Census]
    slots: Ints  # of the figures, then of all other rows in use


class Shift(NamedTuple):
    """One tick's work on one mesh."""

    tick: int
    seconds: float
    period: int  # ticks from one look round to the next
    home: int


class Threat(Record):
    """A neighbour that a body may have to steer round, relative to that body."""

    x: float
    y: float
    vx: float  # allowing for its share of a sidestep
    vy: float
    gap: float
    clearance: float  # between centres
    gain: float  # over 1 when the neighbour will do its share


class Scratch(NamedTuple):
    """One thread's working space."""

    found: Ints
    trail: Ints
    threats: Table[Threat]


@inline
def place_of(agent: Agent) -> Vec2:
    return Vec2(agent.x, agent.y)


@inline
def goal_of(agent: Agent) -> Vec3:
    return Vec3(agent.goal_x, agent.goal_y, agent.goal_z)


@inline
def heading_of(walker: Walker) -> Vec2:
    return Vec2(walker.head_x, walker.head_y)


@inline
def footing_of(agent: Agent, walker: Walker) -> Spot:
    """Where a body stands on the mesh, or will when it has crossed its link."""
    if walker.crossing:
        return Spot(walker.polygon + 0, walker.land_x, walker.land_y, walker.land_z)
    return Spot(walker.polygon + 0, agent.x, agent.y, agent.z)


@inline
def separation(a: Vec3, b: Vec3) -> float:
    """The distance between two points in space."""
    dx, dy, dz = a.x - b.x, a.y - b.y, a.z - b.z
    return math.sqrt(dx * dx + dy * dy + dz * dz)


@inline
def drift_of(agent: Agent, walker: Walker) -> float:
    """How far the goal has moved since the route was planned."""
    return separation(goal_of(agent), Vec3(walker.aimed_x, walker.aimed_y, walker.aimed_z))
