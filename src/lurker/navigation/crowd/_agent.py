"""What the rest of Lurker knows of a walking body."""

from __future__ import annotations

import enum
from typing import NamedTuple

from lurker._jit import I8, I32, Record


class Status(enum.IntEnum):
    """How a body's present order stands."""

    NONE = 0
    MOVING = 1
    ARRIVED = 2
    UNREACHABLE = 3
    BLOCKED = 4


class Signal(enum.IntEnum):
    """What a tick reports. The first three have the values of the statuses that they announce."""

    ARRIVED = 2
    UNREACHABLE = 3
    BLOCKED = 4
    LINK_STARTED = 5
    LINK_FINISHED = 6


class Gait(NamedTuple):
    """How one kind of body moves, in metres, seconds and radians."""

    radius: float
    height: float
    acceleration: float
    turn_speed: float
    priority: int = 0
    """Of two that meet, the higher goes on and the lower makes way."""
    personal_space: float = 0.0
    """Those who both have one push apart while their centres are nearer than this."""
    link_speed: float = 4.0
    yields: bool = True
    """False for a body that nothing turns aside."""
    costs: tuple[float, ...] = ()
    """The price of a metre of each area, by its number: 1 where not given, and inf for a ban."""


class Agent(Record):
    """A body's pose and goal. Positions are its feet."""

    x: float
    y: float
    z: float
    vx: float
    vy: float
    vz: float
    radius: float
    height: float
    face_x: float
    face_y: float
    last_x: float  # before this tick
    last_y: float
    last_z: float
    want_x: float  # the velocity that it asks for, avoidance included
    want_y: float
    want_z: float
    goal_x: float
    goal_y: float
    goal_z: float
    minds: I32  # the slot of the one target that it may steer round, or -1
    status: I8
