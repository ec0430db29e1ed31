"""A flier's own record, and the tuples that carry the tables into kernels.

Its pose, its order and its stun stay in the crowd's tables, which every way of moving shares.
"""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import I32, Bytes, Floats, Floats3, Ints, Ints2, Record, Table, inline
from lurker.geometry._neighbours import Neighbours
from lurker.geometry._space import point_at
from lurker.geometry._sweeps import Ball
from lurker.geometry._vectors import Vec3
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._state import Walker
from lurker.navigation.flight._fitting import SKIN, Hull

ROUTE = 48
"""The points of a path that a flier keeps. It asks for the rest as it nears the last."""
NEIGHBOURS = 10
"""How many of the bodies round it a flier heeds."""
NOBODY = -1
FLYING_SKIN = 0.4 * SKIN
"""Metres that a flier always keeps from walls. It is less than plans keep, so they can be flown."""


class Flier(Record):
    """What only a flying body has. Points are for its centre. Fields are saved by these names."""

    mask: int  # the layers that it plans round; doors stop it even if they are not among them
    height: float  # preferred, above the ground; 0 for none
    sink: float  # the fastest that its corpse falls

    # Its route.
    count: I32  # of points; 0 for no route
    next: I32  # the one that it makes for
    planned: int  # the tick of its last plan
    whole: bool  # the route was not cut short by ROUTE
    complete: bool  # it leads to the goal
    resting: bool  # it has gone as far as it needs to, or can
    outdated: bool  # a door or an obstacle has changed since the plan
    beyond: float  # the length of the route after the next point
    rest_left: float  # how far it still had to go when it came to rest
    aimed_x: float  # the goal that the route's end was last matched to
    aimed_y: float
    aimed_z: float
    drifted: float  # how far that has moved since the plan
    goal_speed: float  # how fast it is drawing away

    # Its steering.
    drive_x: float  # the velocity that its own wings give it
    drive_y: float
    drive_z: float
    dodge_x: float  # what avoidance adds to the velocity that it would prefer
    dodge_y: float
    dodge_z: float
    kick_x: float  # knockback
    kick_y: float
    kick_z: float
    waits: I32  # ticks left of hovering, while a door opens
    take_off: float  # how far it has yet to rise, with no order, from the floor where it was put
    close: I32  # how many of its neighbours it could touch before its next look round
    stall: float  # seconds without headway
    mark_x: float  # where it was at its last look round
    mark_y: float
    mark_z: float

    # A ball of empty space round it, within which it moves with no cast.
    free_x: float
    free_y: float
    free_z: float
    free: float


class Swarm(NamedTuple):
    """Everything that has a row for each slot."""

    agents: Table[Agent]
    walkers: Table[Walker]
    asks: Bytes
    fliers: Table[Flier]
    routes: Floats3
    neighbours: Ints2
    signals: Bytes


class Traffic(NamedTuple):
    """Every solid body, sorted by grid cell as the tick began."""

    grid: Neighbours
    slots: Ints
    found: Ints
    gaps: Floats  # to each neighbour kept so far, and last the widest radius in the grid


class Beat(NamedTuple):
    """One tick's work in one airspace."""

    tick: int
    seconds: float
    period: int  # ticks from one look round to the next
    floor: float  # the height below which nothing sinks


@inline
def centre_of(agent: Agent) -> Vec3:
    return Vec3(agent.x, agent.y, agent.z + 0.5 * agent.height)


@inline
def hull_of(agent: Agent, flier: Flier, skin: float) -> Hull:
    return Hull(Ball(agent.radius + skin, 0.5 * agent.height + skin), flier.mask)


@inline
def route_point(swarm: Swarm, slot: int, index: int) -> Vec3:
    return point_at(swarm.routes[slot], index)


@inline
def drive_of(flier: Flier) -> Vec3:
    return Vec3(flier.drive_x, flier.drive_y, flier.drive_z)
