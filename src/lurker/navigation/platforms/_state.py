"""The state of the bodies in a side view. Their orders are in the crowd's tables."""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import I8, I32, Bytes, Ints2, Record, Table, inline
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._state import Walker
from lurker.navigation.platforms._arcs import Link
from lurker.navigation.platforms._ground import NOWHERE, RUNGS, Surface
from lurker.navigation.platforms._movers import Mover

ROUTE = 24
"""The links of a route that a body keeps. It plans again when they run out."""

# Runner.stage:
#
#   ON_SURFACE -> RUN_UP    it is next to its take-off, and the way is clear
#   RUN_UP -> FLYING        it takes off; one that the game moves is LEAVING until it is seen to
#   any -> FALLING          it is knocked off, the ground goes, or it misses
#   FALLING -> STRANDED     it comes down where it may not stand, as among spikes
ON_SURFACE, RUN_UP, LEAVING, FLYING, FALLING, STRANDED = range(6)

# Runner.news, as bits.
ORDER_ENDED, CAME_DOWN, FELL_OUT, HIT_WALL, BURIED = 1, 2, 4, 8, 16

USUAL_CUT = 0.5
"""`Runner.cut`, until it has been seen."""

_FORGIVEN_AFTER = 30.0  # seconds, since a miss may have been the fault of a blow or a crate


class Runner(Record):
    """A body in a side view. A new field needs a name in ``_saving.py``."""

    stage: I8
    news: I8
    surface: I32  # NOWHERE in the air
    link: I32  # the one that it is flying, or last took; -1 if that is not in the graph
    timer: I32  # ticks spent waiting for a take-off, or in this stage
    turned: bool  # it has passed its arc's gate
    limp: bool  # it was thrown, and does not steer until it lands
    gone: bool  # it has fallen out of the level
    peak: float  # the highest that it has been since it left the ground
    fall: float  # how far below that it last landed
    spun: float  # radians since it last turned round

    # Its goal, as a place on a surface.
    goal_surface: I32
    goal_at: float
    goal_exact: bool  # to be there is to have arrived
    seen_goal_x: float
    seen_goal_z: float
    hover: I32  # ticks for which the goal has been in the air over another surface

    # Its route.
    routed: bool
    short: bool  # it ends elsewhere than at the goal
    next: I32
    length: I32
    end_surface: I32
    end_at: float
    planned_x: float  # where the goal was
    planned_z: float
    planned_tick: int
    queue: float  # how near to the goal those ahead of it let it come

    # What it presses.
    move: float
    climb: float
    jump: bool
    drop: bool

    # For a body that the game moves.
    pressed: bool
    pressed_until: int  # the tick at which Lurker takes it back, unless its position is written
    written: float  # the time at which that last was
    frame: float  # and the seconds since the time before
    seen_time: float
    seen_x: float
    seen_z: float
    still: float  # seconds for which it has kept one height
    still_z: float
    stall: float  # and for which it has pushed without getting anywhere
    stall_at: float
    cut: float  # the share of a jump's speed that the game has been seen to leave when it is let go
    cut_speed: float  # its speed and height as it last let go of one early; else 0
    cut_z: float
    hops: I32  # made to get over whatever stalls it


class Usage(Record):
    """What the bodies of one world have found of a link."""

    busy_until: int  # so that they take off in turn
    missed_until: int
    misses: I32


class Pack(NamedTuple):
    """Everything that has a row for each slot."""

    agents: Table[Agent]
    walkers: Table[Walker]
    asks: Bytes
    runners: Table[Runner]
    arcs: Table[Link]  # each body's own copy of what it is flying
    routes: Ints2


@inline
def place_on(surface: Surface, movers: Table[Mover], agent: Agent) -> float:
    """A body's place on its surface."""
    if surface.mover >= 0:
        return agent.x - movers[surface.mover].x + surface.anchor
    return agent.z if surface.kind == RUNGS else agent.x


@inline
def settle(runner: Runner, surface: int) -> None:
    """Put a body on a surface."""
    runner.surface, runner.stage, runner.timer = surface, ON_SURFACE, 0
    runner.limp = runner.jump = runner.drop = False
    runner.stall = 0.0


@inline
def come_loose(runner: Runner, z: float) -> None:
    """Start a fall that was not planned."""
    if runner.surface != NOWHERE:
        runner.peak, runner.link = z, -1
    runner.surface, runner.stage, runner.timer = NOWHERE, FALLING, 0
    runner.jump = runner.drop = False


@inline
def note_miss(usage: Table[Usage], link: int, weight: int, tick: int, seconds: float) -> None:
    """Count a failure against a link, so that routes come to avoid it."""
    if link >= 0:
        used = usage[link]
        used.misses = (used.misses if used.missed_until > tick else 0) + weight
        used.missed_until = tick + int(_FORGIVEN_AFTER / seconds)
