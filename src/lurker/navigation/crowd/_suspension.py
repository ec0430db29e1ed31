"""Taking a body off the ground for a while, as for a jump, a fall or a ride on a lift.

To the crowd it is on a link: it keeps its mesh and its order, its route is planned from where it
will land, and nobody avoids it. But its home is negated, so that the crowd does not move it.
"""

from __future__ import annotations

import math

import numpy as np

from lurker._jit import Columns
from lurker.geometry._frame import Inner
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._mesh import NONE
from lurker.navigation.crowd._crowd import Crowd
from lurker.navigation.crowd._ground import plan_apart
from lurker.navigation.crowd._jams import JAMMED
from lurker.navigation.crowd._state import (
    ARRIVED,
    COMPLETE,
    GO_TO,
    HEADROOM,
    MOVING,
    NO_ORDER,
    ON_GROUND,
    ON_LINK,
    PARTIAL,
)

_STILL: Inner = (0.0, 0.0, 0.0)


class Suspension:
    """Reads and writes the rows of bodies that the crowd is not moving."""

    def __init__(self, crowd: Crowd) -> None:
        self._crowd = crowd
        self.follow_tables()

    def follow_tables(self) -> None:
        """Call this whenever the crowd has grown."""
        bodies = self._crowd.bodies
        self._agent, self._walker = Columns(bodies.agents), Columns(bodies.walkers)
        self._homes, self._corridors = bodies.homes, bodies.corridors

    def speed(self, slot: int) -> float:
        """That of its order."""
        return float(self._walker.speed[slot])

    def knockback(self, slot: int) -> tuple[float, float]:
        """What is left of its pushes."""
        return self._walker.kick_x[slot], self._walker.kick_y[slot]

    def goal(self, slot: int) -> tuple[Inner, float] | None:
        """Where it has been told to go, and how near."""
        agent, walker = self._agent, self._walker
        if walker.order[slot] == NO_ORDER:
            return None
        return (agent.goal_x[slot], agent.goal_y[slot], agent.goal_z[slot]), walker.within[slot]

    def falls_short(self, slot: int) -> bool:
        """Whether its route ends short of its goal."""
        return bool(self._walker.reach[slot] >= PARTIAL)

    def lift(self, slot: int) -> None:
        """Take a body off the ground. One that is on a link keeps that link's landing."""
        agent, walker = self._agent, self._walker
        self._homes[slot] = -abs(self._homes[slot])
        if walker.mode[slot] != ON_LINK:
            walker.mode[slot], walker.link[slot], walker.cornered[slot] = ON_LINK, NONE, False
            walker.land_x[slot], walker.land_y[slot] = agent.x[slot], agent.y[slot]
            walker.land_z[slot], walker.kick_x[slot], walker.kick_y[slot] = agent.z[slot], 0.0, 0.0

    def move(self, slot: int, to: Inner, velocity: Inner, way: Inner = _STILL) -> None:
        """Give it this tick's step, and turn it towards ``way``."""
        agent, walker = self._agent, self._walker
        agent.last_x[slot], agent.last_y[slot] = agent.x[slot], agent.y[slot]
        agent.last_z[slot], walker.cornered[slot] = agent.z[slot], False
        agent.x[slot], agent.y[slot], agent.z[slot] = to
        agent.vx[slot], agent.vy[slot], agent.vz[slot] = velocity
        agent.want_x[slot], agent.want_y[slot], agent.want_z[slot] = velocity
        if walker.stun_ticks[slot]:
            walker.stun_ticks[slot] -= 1
        elif way[0] or way[1]:
            self._turn(slot, way[0], way[1])

    def let_go(self, slot: int) -> None:
        """Have the crowd move it again. Next it must be warped, or handed to another mover."""
        self._homes[slot] = abs(self._homes[slot])

    def land(self, slot: int, velocity: Inner) -> None:
        """Put it down at its link's landing, to run on along its route."""
        agent, walker = self._agent, self._walker
        self.let_go(slot)
        agent.x[slot], agent.y[slot] = walker.land_x[slot], walker.land_y[slot]
        agent.z[slot], agent.vz[slot], agent.want_z[slot] = walker.land_z[slot], 0.0, 0.0
        walker.mode[slot], walker.needs_aim[slot], walker.crowded[slot] = ON_GROUND, True, True
        share = min(walker.speed[slot] / max(math.hypot(*velocity[:2]), 1e-9), 1.0)
        walker.drive_x[slot], walker.drive_y[slot] = share * velocity[0], share * velocity[1]
        walker.mark_x[slot], walker.mark_y[slot] = agent.x[slot], agent.y[slot]

    def set_down(self, slot: int, at: Inner) -> None:
        """Put it down anywhere on its mesh, at the end of this tick's step."""
        agent = self._agent
        last = agent.last_x[slot], agent.last_y[slot], agent.last_z[slot]
        self.let_go(slot)
        self._crowd.warp(slot, at)
        agent.last_x[slot], agent.last_y[slot], agent.last_z[slot] = last
        agent.want_x[slot] = agent.want_y[slot] = agent.want_z[slot] = 0.0

    def wait(self, slot: int, ticks: int) -> None:
        """Undo the start of a link. The body stands for a time, and then tries it again."""
        self._step_back(slot)
        self._walker.first[slot] -= 2  # the link and its landing
        self._crowd.hold(slot, ticks)

    def stop_short(self, slot: int) -> None:
        """Undo the start of a link, and end the route where the body stands."""
        agent, walker = self._agent, self._walker
        self._step_back(slot)
        walker.first[slot], walker.last[slot], walker.whole[slot] = HEADROOM, HEADROOM + 1, True
        walker.end_x[slot], walker.end_y[slot] = agent.x[slot], agent.y[slot]
        walker.end_z[slot], self._corridors[slot, HEADROOM] = agent.z[slot], walker.polygon[slot]

    def queue_for(self, slot: int, link: int, within: float) -> list[int]:
        """Those on a body's mesh who are making for the start of a link, and are near it."""
        agents, walkers = self._crowd.agents, self._crowd.bodies.walkers
        heading = (walkers["link"] == link) & (self._homes == abs(self._homes[slot]))
        rows = np.flatnonzero(heading & walkers["routed"] & (walkers["mode"] == ON_GROUND))
        ways = np.hypot(*(agents[axis][rows] - walkers[f"corner_{axis}"][rows] for axis in "xy"))
        slots: list[int] = rows[ways < within].tolist()
        return slots

    def is_jammed_at(self, place: Inner, within: float) -> bool:
        """Whether anyone near a place is making no headway."""
        bodies = self._crowd.bodies
        agents = bodies.agents[(bodies.walkers["stall"] > JAMMED) & (self._homes > 0)]
        return any(math.dist(each, place) < within for each in agents[["x", "y", "z"]].tolist())

    def avoid_links(self, slot: int, live: DynamicMesh, links: list[int], extra: float) -> None:
        """Give a body a route that keeps off some links, if that is at most ``extra`` longer."""
        bodies, gates = self._crowd.bodies, live.mesh.links["open"]
        if self._walker.reach[slot] != COMPLETE or self._walker.polygon[slot] == NONE:
            return
        best, were = plan_apart(live, bodies, slot).walkers, gates[links]
        gates[links] = False
        other = plan_apart(live, bodies, slot)
        gates[links] = were
        ends = (
            rows[["end_x", "end_y"]].item(at) for rows, at in ((best, 0), (bodies.walkers, slot))
        )
        diverted = self._crowd.diverter and math.dist(*ends) > extra  # as to a door
        short = other.walkers["span"][0] <= best["span"][0] + extra
        if short and other.walkers["reach"][0] == COMPLETE and not diverted:
            bodies.walkers[slot], bodies.corridors[slot] = other.walkers[0], other.corridors[0]

    def note_arrival(self, slot: int, there: bool) -> bool:
        """Set the status of its order. True if it has just arrived."""
        agent, walker = self._agent, self._walker
        news = there and agent.status[slot] != ARRIVED
        agent.status[slot] = ARRIVED if there else MOVING
        if there and walker.order[slot] == GO_TO:
            walker.order[slot], walker.routed[slot] = NO_ORDER, False
        return bool(news)

    def _step_back(self, slot: int) -> None:
        agent, walker = self._agent, self._walker
        walker.mode[slot], walker.drive_x[slot], walker.drive_y[slot] = ON_GROUND, 0.0, 0.0
        self._crowd.place(slot, (agent.x[slot], agent.y[slot], agent.z[slot]))

    def _turn(self, slot: int, x: float, y: float) -> None:
        agent, walker = self._agent, self._walker
        facing = math.atan2(agent.face_y[slot], agent.face_x[slot])
        most = math.atan2(walker.turn_sin[slot], walker.turn_cos[slot])
        facing += min(max(math.remainder(math.atan2(y, x) - facing, math.tau), -most), most)
        agent.face_x[slot], agent.face_y[slot] = math.cos(facing), math.sin(facing)
