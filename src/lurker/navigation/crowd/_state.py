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

# Why a body asks for a route, from the least urgent to the most.
NO_REQUEST, IMPROVE, LOST, NEW_ORDER = range(4)

# Walker.mode: what carries the body.
ON_GROUND = 0
ON_LINK = 1  # it finishes the crossing, whatever it is told meanwhile

# Walker.phase: how far it has got with its order.
#
#   TRAVELLING -> QUEUING     a follower stalls behind those who stand at its goal
#   QUEUING -> TRAVELLING     they have moved on
#   TRAVELLING -> RESTING     it reaches the end of its route, or the edge of the throng there
#   RESTING -> QUEUING        a follower is edged out of its place by others' personal space
#   RESTING -> TRAVELLING     a new order, or a new route that leads farther
TRAVELLING, QUEUING, RESTING = range(3)

# Walker.reach: whether its route gets to the goal.
UNPLANNED = 0
COMPLETE = 1
PARTIAL = 2  # no route for this order has got there
CUT_OFF = 3  # an earlier route did

# Walker.detour: how it stands with parked bodies that are in its way.
NO_DETOUR, FIRST_SIDE, OTHER_SIDE, NO_WAY_ROUND = range(4)

UNYIELDING = 2**31 - 1
"""The rank of a body that nothing turns aside."""

WINDOW = 96
"""The polygons of a route that a body keeps. It asks for more as it nears the last."""
HEADROOM = 6
"""Rows left free before a new route, for the polygons that a body is pushed back into."""

AHEAD = 6
"""How many rows ahead a loop prefetches."""
CACHE_LINE = 64
WHOLE_ROW = 1 << 16

DRIFT = 0.05
"""Metres that a goal may move without counting as another."""
SLACK = 0.15
"""Metres that a follower lets its goal draw away before it sets off again, unless told less."""


class Walker(Record):
    """A body's private state. What a snapshot reads comes first, to share a cache line.

    A new field needs a line in ``_saving.py``.
    """

    head_x: float  # unit vector to the corner, or zero when it is not trying to move
    head_y: float
    squeeze: float  # how far it will press into those in its way, in sums of two radii
    pinch: float  # in a jam, the squeeze that the walls on either side call for; 0 in the open
    stall: float  # seconds without headway
    space: float  # personal space, between centres
    leader: I32  # the slot whose position is its goal
    rank: I32  # its priority
    order: I8
    mode: I8
    phase: I8
    reach: I8
    detour: I8
    hand: I8  # the side of the detour: 1 for left, -1 for right
    target: bool  # moved by the game
    solid: bool  # False for a corpse, and a slot not in use

    # Its neighbours.
    crowded: bool  # it may touch one before its next avoidance update
    bumped: bool  # a target is within a step of it

    # Its route.
    routed: bool  # it has one
    whole: bool  # the corridor was not cut short by WINDOW
    last_leg: bool  # the corner is the route's end
    flows: bool  # it passes through the end at full speed
    needs_aim: bool  # the corner must be chosen again
    needs_review: bool  # there may be a better route by now
    cornered: bool  # its last step went round a corner, so cannot be interpolated straight
    polygon: I32  # where it stands, or will land
    first: I32  # its corridor is first to last, and it stands in first
    last: I32
    link: I32  # the link that starts at its corner
    stun_ticks: I32
    costs: I32  # its row of Bodies.costs
    speed: float
    acceleration: float
    corner_x: float  # the point that it makes for
    corner_y: float
    beyond: float  # at least this far from the corner to the end
    stop: float  # how far before the end it arrives
    goal_speed: float  # how fast its goal is drawing away

    # Its steering.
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
    mark_x: float  # where it was at its last avoidance update
    mark_y: float
    noted_x: float  # where its goal was then
    noted_y: float
    horizon: float  # in a throng, the gap beyond which nobody matters; else 0

    # What is read only now and then.
    span: float  # roughly how much of the route is left
    within: float  # how near to the goal it was told to get
    slack: float  # how much farther off a follower may be before it sets off again
    keeps_place: float  # seconds for which a follower that has stopped still holds its place
    roved: float  # metres walked round a throng since its goal last moved
    detoured: float  # metres walked on this side of a detour
    aimed_x: float  # the goal that the route was planned for
    aimed_y: float
    aimed_z: float
    end_x: float  # where the corridor ends
    end_y: float
    end_z: float
    link_speed: float
    land_x: float  # the far end of the link that it is on
    land_y: float
    land_z: float
    link_key: int


class Bodies(NamedTuple):
    """Everything that has a row for each slot, and the costs of areas."""

    agents: Table[Agent]
    walkers: Table[Walker]
    corridors: Ints2
    asks: Bytes  # each body's request for a route
    signals: Bytes
    homes: Ints  # the number of each body's mesh, 0 for none, and negated while it is suspended
    costs: Floats2


class Neighbour(Record):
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
    pinch: float
    stall: float
    space: float
    slot: I32
    rank: I32
    target: bool
    settled: bool  # it has got as near to its goal as it can


class GridSummary(Record):
    """The one row that describes a snapshot's grid."""

    width: float  # of a cell
    widest: float  # the largest radius in the grid
    count: int  # bodies in the grid
    oversized: int  # bodies after those, too large for it


class Snapshot(NamedTuple):
    """All solid bodies at the start of a tick, sorted by grid cell."""

    grid: Neighbours
    neighbours: Table[Neighbour]
    summary: Table[GridSummary]
    slots: Ints  # of the neighbours, then of all other rows in use


class Sweep(NamedTuple):
    """One tick's work on one mesh."""

    tick: int
    seconds: float
    period: int  # ticks from one avoidance update to the next
    home: int  # the mesh's number


class Threat(Record):
    """A neighbour that a body may have to steer round, relative to that body."""

    x: float
    y: float
    vx: float  # allowing for its share of a sidestep
    vy: float
    gap: float
    clearance: float  # between centres
    gain: float  # over 1 when the neighbour will do its share


class Limit(Record):
    """How far a body may move towards one neighbour in this tick."""

    x: float  # the unit vector to the neighbour
    y: float
    room: float  # for its own step
    core: float  # for that and all shoves


class Scratch(NamedTuple):
    """One thread's working space."""

    found: Ints
    trail: Ints
    threats: Table[Threat]
    limits: Table[Limit]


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
def corner_of(walker: Walker) -> Vec2:
    return Vec2(walker.corner_x, walker.corner_y)


@inline
def falls_short(walker: Walker) -> bool:
    """Whether a body's route ends short of its goal."""
    return walker.reach >= PARTIAL


@inline
def is_pushed(walker: Walker) -> bool:
    """Whether personal space, or making way, is moving a body."""
    return walker.apart_x != 0.0 or walker.apart_y != 0.0


@inline
def is_detouring(walker: Walker) -> bool:
    return walker.detour == FIRST_SIDE or walker.detour == OTHER_SIDE


@inline
def footing_of(agent: Agent, walker: Walker) -> Spot:
    """Where a body stands on the mesh, or will when it has crossed its link."""
    if walker.mode == ON_LINK:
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
