"""All the bodies of a side view that run and jump: their tables, their tick, and their saving."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lurker._jit import Columns, Floats2, Ints, Table, grown, table, unchecked
from lurker.navigation._heap import new_heap
from lurker.navigation.crowd import Crowd
from lurker.navigation.platforms._advance import advance
from lurker.navigation.platforms._arcs import Link
from lurker.navigation.platforms._course import Course, Pair, trace_arc
from lurker.navigation.platforms._exits import DIRECTIONS, list_exits
from lurker.navigation.platforms._graph import BAKE_KERNELS
from lurker.navigation.platforms._ground import NOWHERE, RUNGS, Spot
from lurker.navigation.platforms._movers import Mover, advance_movers
from lurker.navigation.platforms._planning import line_up, plan_routes
from lurker.navigation.platforms._saving import ARC, RUNNER, USAGE, columns
from lurker.navigation.platforms._search import Traveller, find_spot, plan_trip
from lurker.navigation.platforms._state import BURIED, FALLING, ROUTE, USUAL_CUT, Pack, Runner
from lurker.navigation.platforms._watching import replant, watch

KERNELS = (
    *(advance, watch, plan_routes, *BAKE_KERNELS),
    *(plan_trip, find_spot, replant, line_up, trace_arc, advance_movers, list_exits),
)

Arrays = dict[str, NDArray[Any]]
OwnSide = Callable[[Pair, Floats2], tuple[list[int], bool] | None]
"""`Placer.own_side`, for points of the inner x and z."""

_LONGEST_FRAME = 0.25
_FIRST_LEASE = 0.05  # seconds; a position that is written once holds a body up no longer
_USUAL_THROW = 0.6  # seconds, for a guess at where one will land
_NEVER = -1e9
_NO_TRAIL = np.zeros((0, 2))


class Runners:
    """Moves bodies, or says what they press. Their poses and orders are the crowd's.

    Attributes:
        movers: The moving platforms.
        course_of: By slot.
    """

    def __init__(self, crowd: Crowd, tick_seconds: float, own_side: OwnSide) -> None:
        self._crowd, self._seconds, self._own_side = crowd, tick_seconds, own_side
        self.movers = table(Mover, 0)
        self.course_of: dict[int, Course] = {}
        self._in_use: list[Course] = []
        self._last_pressed = -1
        self._keep(table(Runner, 0), table(Link, 0), np.zeros((0, ROUTE), np.int32))

    def reserve(self) -> None:
        """Follow the crowd's tables, which have grown."""
        slots, pack = len(self._crowd.agents), self._pack
        self._keep(grown(pack.runners, slots), grown(pack.arcs, slots), grown(pack.routes, slots))

    def _keep(self, runners: Table[Runner], arcs: Table[Link], routes: NDArray[np.int32]) -> None:
        bodies = self._crowd.bodies
        self._pack = Pack(bodies.agents, bodies.walkers, bodies.asks, runners, arcs, routes)
        self.runner, self._agent = Columns(runners), Columns(bodies.agents)
        self._walker = Columns(bodies.walkers)
        self._heap = new_heap(len(runners))

    def enter(self, slot: int, course: Course) -> None:
        """Take on a body where it is, or move it over to another graph."""
        if slot not in self.course_of:
            self.runner.written[slot], self.runner.cut[slot] = _NEVER, USUAL_CUT
        elif self.course_of[slot] is course:
            return
        self._enrol(slot, course)
        self.replant(course, [slot])

    def leave(self, slot: int) -> None:
        """Let go of a body."""
        self._enrol(slot, None)
        for rows in (self._pack.runners, self._pack.arcs, self._pack.routes):
            rows[slot : slot + 1].view(np.uint8).fill(0)

    def _enrol(self, slot: int, course: Course | None) -> None:
        if (old := self.course_of.pop(slot, None)) is not None:
            old.enrol(slot, False)
            if not old.slots:
                self._in_use.remove(old)
                old.usage.view(np.uint8).fill(0)
        if course is not None:
            self._in_use += [] if course.slots else [course]
            self.course_of[slot] = course
            course.enrol(slot, True)

    def replant(self, course: Course, slots: Iterable[int] | Ints) -> None:
        """Have bodies find their footing and their routes afresh."""
        replant(course.network, self._pack, np.array(slots, np.int32), self.movers)
        self._evict()

    def _evict(self) -> None:
        """Move each buried body to the nearest free place on its own side of the walls, if any."""
        news, agent = self._pack.runners["news"], self._agent
        for slot in np.flatnonzero(news & BURIED).tolist():
            if not self.runner.gone[slot] and (free := self._exit_for(slot)):
                (agent.x[slot], agent.z[slot]), agent.vx[slot], agent.vz[slot] = free, 0.0, 0.0
                agent.last_x[slot], agent.last_z[slot] = free
                self.runner.surface[slot] = 0  # Any will do, to have it look for its footing.
                network = self.course_of[slot].network
                replant(network, self._pack, np.array([slot], np.int32), self.movers)
            news[slot] &= ~BURIED

    def _exit_for(self, slot: int) -> Pair | None:
        network, x, z = self.course_of[slot].network, self._agent.x[slot], self._agent.z[slot]
        exits, half = np.zeros((DIRECTIONS, 4)), network.bodies["height"].item(0) / 2
        nearest = list_exits(network, x, z, exits)
        exits = exits[np.argsort(exits[:, 0], kind="stable")[: np.isfinite(exits[:, 0]).sum()]]
        if (side := self._own_side((x, z + half), exits[:, 1:3] + (0.0, half))) is None:
            return nearest
        rows, is_inside = side
        ways = exits[rows].tolist()
        return next(((x, z) for _, x, z, is_clear in ways if is_clear or is_inside), None)

    def warp(self, slot: int, x: float, z: float) -> None:
        """Put a body somewhere else, at a standstill."""
        agent, runner = self._agent, self.runner
        agent.x[slot] = agent.last_x[slot] = runner.seen_x[slot] = x
        agent.z[slot] = agent.last_z[slot] = runner.seen_z[slot] = z
        agent.vx[slot] = agent.vz[slot] = self._walker.kick_x[slot] = 0.0
        runner.surface[slot], runner.gone[slot], runner.limp[slot] = 0, False, False
        self.replant(self.course_of[slot], [slot])

    def place(self, slot: int, x: float, z: float, time: float, tick: int) -> None:
        """Take a position from the game, which moves the body for as long as it keeps doing so."""
        agent, runner = self._agent, self.runner
        agent.x[slot] = agent.last_x[slot] = x
        agent.z[slot] = agent.last_z[slot] = z
        frame, lease = time - runner.written[slot], _LONGEST_FRAME
        if frame > _LONGEST_FRAME + 1e-6:
            frame, lease = self._seconds, _FIRST_LEASE
        if frame > 0.0:
            runner.frame[slot], runner.written[slot], runner.gone[slot] = frame, time, False
            runner.pressed_until[slot] = until = tick + int(lease / self._seconds) + 2
            self._last_pressed = max(self._last_pressed, until)

    def push(self, slot: int, across: float, up: float) -> None:
        """Knock a body along its floor, or into the air."""
        if self.runner.pressed[slot]:
            return
        if up > 0.0 or self.airborne(slot) or self.climbing(slot):
            self.launch(slot, across, up + self._agent.vz[slot] * self.airborne(slot))
        else:
            self._walker.kick_x[slot] += across

    def launch(self, slot: int, across: float, up: float) -> None:
        """Throw a body, which then does not steer until it lands."""
        agent, runner = self._agent, self.runner
        if not self.airborne(slot):
            runner.peak[slot] = agent.z[slot]
        agent.vx[slot], agent.vz[slot], self._walker.kick_x[slot] = across, up, 0.0
        runner.surface[slot] = runner.link[slot] = NOWHERE
        runner.stage[slot], runner.limp[slot], runner.timer[slot] = FALLING, True, 0
        arc, bottom = (
            self._pack.arcs[slot : slot + 1],
            self.course_of[slot].network.ground.space.bottom,
        )
        arc.view(np.uint8).fill(0)
        arc[["mover", "target", "floor", "aim_z", "grip_top"]] = (
            -1,
            NOWHERE,
            bottom,
            bottom,
            -np.inf,
        )
        arc[["aim", "pace"]] = (agent.x[slot] + across * _USUAL_THROW, abs(across))

    def airborne(self, slot: int) -> bool:
        """Whether it is on no surface."""
        return bool(self.runner.surface[slot] == NOWHERE)

    def climbing(self, slot: int) -> bool:
        """Whether it is on a ladder."""
        return not self.airborne(slot) and self.course_of[slot].is_ladder(self.runner.surface[slot])

    def traveller(self, slot: int | None, tick: int) -> Traveller:
        """How searches are to treat a body, or one that Lurker moves."""
        pressed = slot is not None and self.runner.pressed[slot]
        cut = self.runner.cut[slot] if pressed else 0.0
        return Traveller(pressed, not pressed or self._shared(), cut, tick)

    def _shared(self) -> bool:
        """Whether the game moves the platforms, so that the bodies which it moves can ride."""
        return bool(len(self.movers)) and bool(self.movers["by_game"].any())

    def spot(self, slot: int) -> Spot | None:
        """Where a body stands, or else where it is to land."""
        course, surface = self.course_of[slot], self.runner.surface[slot]
        x, z = self._agent.x[slot], self._agent.z[slot]
        if surface == NOWHERE:
            x, z = (self._flight(slot) or [(x, z)])[-1]
            found = course.find(self.movers, x, z)
            return found and found.spot
        kind, mover, anchor = course.network.ground.surfaces[["kind", "mover", "anchor"]].item(
            surface
        )
        shift = anchor - self.movers["x"].item(mover) if mover >= 0 else 0.0
        return Spot(surface, z if kind == RUNGS else x + shift)

    def way(self, slot: int, tick: int) -> tuple[list[Pair], bool]:
        """The rest of a body's arc and route, and whether that gets to its goal."""
        course, runner, agent = self.course_of[slot], self.runner, self._agent
        goal, start = (agent.goal_x[slot], agent.goal_z[slot]), self.spot(slot)
        flight = self._flight(slot) if self.airborne(slot) else []
        if start is None or (found := course.find(self.movers, *goal)) is None:
            return flight, False
        if runner.routed[slot] and runner.length[slot] < ROUTE:
            links = self._pack.routes[slot, runner.next[slot] : runner.length[slot]].tolist()
            end, short = Spot(runner.end_surface[slot], runner.end_at[slot]), runner.short[slot]
        else:
            links, end, short = course.trip(self.traveller(slot, tick), start, found.spot, goal)
        return flight + course.way(start, links, end), found.exact and not short

    def _flight(self, slot: int) -> list[Pair]:
        arc = self._pack.arcs[slot : slot + 1].copy()
        for name in ("x", "z", "vx", "vz"):
            arc[name][0] = getattr(self._agent, name)[slot]
        arc["turn"][0] *= not self.runner.turned[slot]
        return self.course_of[slot].flown(arc, self.movers)

    def tick(self, tick: int) -> list[tuple[int, int]]:
        """Move the platforms and the bodies. Returns the slot and the bits of each one's news."""
        movers, pack, count = self.movers, self._pack, 0
        if len(movers):
            unchecked(advance_movers)(movers, self._seconds)
        shared = self._shared()
        for course in self.in_order():
            net, members, usage = course.network, course.members, course.usage
            if tick <= self._last_pressed:
                unchecked(watch)(net, pack, members, movers, usage, shared, tick)
            unchecked(plan_routes)(net, pack, members, movers, usage, course.search, shared, tick)
            unchecked(line_up)(net, pack, members, self._heap)
            count += unchecked(advance)(net, pack, members, movers, usage, shared, tick, _NO_TRAIL)
        if not count:
            return []
        self._evict()
        news = pack.runners["news"]
        slots = news.nonzero()[0]
        found = list(zip(slots.tolist(), news[slots].tolist(), strict=True))
        news[slots] = 0
        return found

    def to_data(self) -> tuple[list[str], Arrays]:
        """Each graph's signature, and the state by stored names. Both go in order of slots."""
        slots, courses = sorted(self.course_of), self.in_order()
        arrays: Arrays = {"routes": self._pack.routes[slots]}
        arrays |= {name: column[slots] for name, column in self._body_columns()}
        arrays |= {name: column.copy() for name, column in _usage_columns(courses)}
        return [course.graph.signature for course in courses], arrays

    def restore(self, signatures: list[str], arrays: Arrays) -> None:
        """Take up saved state, once every body has entered. On another graph it plans again."""
        slots, courses = sorted(self.course_of), self.in_order()
        same = [c.graph.signature == saved for c, saved in zip(courses, signatures, strict=True)]
        self._pack.routes[slots] = arrays["routes"]
        for name, column in self._body_columns():
            column[slots] = arrays[name]
        for name, column in _usage_columns(courses if all(same) else []):
            column[:] = arrays[name]
        self._last_pressed = int(self._pack.runners["pressed_until"].max())
        for course in () if all(same) else courses:
            self.replant(course, course.members)

    def in_order(self) -> list[Course]:
        """The courses that have bodies on them, by their first slots, as in a loaded game too."""
        return sorted(self._in_use, key=lambda course: course.members[0])

    def _body_columns(self) -> Iterator[tuple[str, NDArray[Any]]]:
        yield from columns("runner", self._pack.runners, RUNNER)
        yield from columns("arc", self._pack.arcs, ARC)


def _usage_columns(courses: list[Course]) -> Iterator[tuple[str, NDArray[Any]]]:
    for number, course in enumerate(courses):
        yield from columns(f"usage{number}", course.usage, USAGE)
