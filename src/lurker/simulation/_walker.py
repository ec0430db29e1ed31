"""An enemy's pose, and the orders that move it."""

from __future__ import annotations

import enum
import math
from typing import TYPE_CHECKING

from lurker._checks import number
from lurker._errors import BadValueError
from lurker.geometry._frame import Inner, Point, PointLike
from lurker.navigation._path import Path
from lurker.navigation.crowd import Status
from lurker.senses._tables import NOBODY
from lurker.simulation._body import GONE, Body, body_of
from lurker.simulation._perceiver import Perceiver

if TYPE_CHECKING:
    from lurker.simulation._fixtures import Link
    from lurker.simulation._world import World

_ELBOW_ROOM = 0.2  # metres left between a follower and its leader


class MoveStatus(enum.StrEnum):
    """How an enemy's present order stands."""

    NONE = "none"
    MOVING = "moving"
    ARRIVED = "arrived"
    UNREACHABLE = "unreachable"
    """There is no way, and it has gone as near as it can."""
    BLOCKED = "blocked"
    """There is a way, but others have kept it from making progress."""


_STATUSES = [MoveStatus[status.name] for status in Status]


class Walker(Perceiver):
    """The part of `Enemy` that moves.

    An order from the game takes over from the brain, which is halted. The brain starts afresh when
    a `go_to` ends, or on `stop`.
    """

    __slots__ = ("_commanded", "_leader", "_link", "_order")

    def __init__(self, world: World, id: int, slot: int) -> None:
        super().__init__(world, id, slot)
        self._order = ""
        self._leader: Body | None = None
        self._link: Link | None = None
        self._commanded = False

    @property
    def position(self) -> Point:
        """Where its feet are, between ticks so that it moves smoothly at any frame rate.

        A game with its own physics sets it each frame. The enemy keeps its order, and stays on
        its mesh. A corpse can be moved too.
        """
        return self._world._frame.point_out(*self._shown())

    @position.setter
    def position(self, point: PointLike) -> None:
        self._need_in_play()
        place = self._world._frame.point_in(point, "position")
        self._snapped(place, "position")
        self._world._crowd.place(self._slot, place)

    @property
    def eye(self) -> Point:
        """Where it looks from."""
        x, y, z = self._shown()
        return self._world._frame.point_out(x, y, z + self._kind.eye_height)

    @property
    def desired_velocity(self) -> Point:
        """The velocity that it wants, avoidance included, for a game's own physics to apply."""
        rows = self._world._roster.agents
        return self._world._frame.vector_out(*self._vector(rows.want_x, rows.want_y, rows.want_z))

    @property
    def facing(self) -> Point:
        """A unit vector along the ground. Setting it turns the enemy at once; see also `face`."""
        return self._world._frame.direction_out(*self._heading(), 0.0)

    @facing.setter
    def facing(self, direction: PointLike) -> None:
        self._need_alive()
        world = self._world
        x, y = heading_of(world, direction)
        world._roster.agents.face_x[self._slot] = x
        world._roster.agents.face_y[self._slot] = y
        world._crowd.face(self._slot, x, y)

    @property
    def move_status(self) -> MoveStatus:
        """How its present order stands."""
        if not self._alive:
            return MoveStatus.NONE
        status: int = self._world._roster.agents.status[self._slot]
        return _STATUSES[status]

    @property
    def destination(self) -> Point | None:
        """The goal of its present order, or None."""
        if not self._order:
            return None
        return self._world._frame.point_out(*self._goal())

    @property
    def path(self) -> Path | None:
        """The rest of its way, from where it stands, or None if it has no order."""
        if not self._order:
            return None
        world = self._world
        corners = [self._place(), *world._crowd.corners(self._slot)]
        goal = self._goal()
        return world._terrain.path_through(corners, goal, self._kind.ground, self._kind.costs)

    @property
    def link(self) -> Link | None:
        """The jump, drop or ladder that it is on, or None."""
        return self._link

    @property
    def remaining_distance(self) -> float:
        """The length of the rest of its way."""
        if not self._order:
            return 0.0
        return self._world._crowd.remaining(self._slot) * self._world._frame.units_per_metre

    def go_to(
        self,
        p: PointLike,
        *,
        run: bool = False,
        speed: float | None = None,
        within: float = 0.0,
    ) -> None:
        """Walk or run to a point, or to ``within`` of it. ``Arrived`` fires once on getting there.

        ``speed``, in the game's units a second, overrides the profile's.
        """
        goal = self._world._frame.point_in(p, "The point to go to")
        speed, within = self._speed(run, speed), self._length(within, "within")
        if self._take_order("go_to"):
            self._world._crowd.go_to(self._slot, goal, speed, within)

    def follow(
        self,
        target: Body,
        *,
        run: bool = True,
        speed: float | None = None,
        within: float | None = None,
    ) -> None:
        """Keep to a target or an enemy, with a gap of ``within``, until the next order.

        From a brain, following a body that the enemy hunts goes by its memory, as `pursue` does.
        """
        world = self._world
        body_of(world, target, "What to follow")._need_in_play()
        if target is self:
            raise BadValueError("An enemy cannot follow itself.")
        if world._thinker.current is self and world._kinds.hunts(self._kind, target._team):
            if target is self.target:
                self.pursue(run=run, speed=speed, within=within)
            elif memory := self.memory_of(target):
                self.go_to(memory.position, run=run, speed=speed, within=within or 0.0)
            else:
                self.stop()
            return
        speed, apart = self._speed(run, speed), self._apart(target, within)
        if self._take_order("follow"):
            self._leader, target._followed = target, True
            world._crowd.follow(self._slot, target._place(), speed, apart, target._slot)

    def pursue(
        self, *, run: bool = True, speed: float | None = None, within: float | None = None
    ) -> None:
        """Head for `last_known`, turning to each newer one, until the next order.

        ``within`` is the gap to leave. With nothing in memory, the enemy stops.
        """
        speed, apart = self._speed(run, speed), self._apart(self.target, within)
        if (trace := self._focus()) is None:
            self.stop()
        elif self._take_order("pursue"):
            self._world._senses.watchers["pursuing"][self._slot] = True
            self._world._roster.agents.minds[self._slot] = NOBODY
            self._world._crowd.follow(self._slot, trace[:3], speed, apart)

    def stop(self) -> None:
        """Drop the present order. From the game, this also hands control back to the brain."""
        if self._take_order(""):
            self._world._crowd.stop(self._slot)

    def face(self, p: PointLike) -> None:
        """Turn towards a point, at its turning speed, whenever it is not walking."""
        place = self._world._frame.point_in(p, "p")
        if self._may_turn():
            self._turn_to(place)

    def spin(self, degrees_a_second: float) -> None:
        """Stop, and turn on the spot until the next order. A negative rate turns the other way."""
        rate = math.radians(number(degrees_a_second, "degrees_a_second"))
        if self._take_order("", lasting=True):
            self._world._crowd.stop(self._slot)
            self._world._crowd.spin(self._slot, rate)

    def warp(self, p: PointLike) -> None:
        """Put it at once on the floor nearest a point. It keeps its order."""
        self._need_in_play()
        name = "The warp's point"
        place = self._snapped(self._world._frame.point_in(p, name), name)
        self._world._crowd.warp(self._slot, place)

    def push(self, velocity: PointLike) -> None:
        """Knock it back with a velocity that dies away. Walls stop it."""
        self._need_in_play()
        push = self._world._frame.vector_in(velocity, "velocity")
        if self._alive:
            self._world._crowd.push(self._slot, push)

    def can_reach(self, p: PointLike) -> bool:
        """Whether a point is on floor that it can walk to."""
        place, ground = self._world._frame.point_in(p, "p"), self._kind.ground
        if ground is None:
            return True
        found = ground.nearest(place, self._profile.body.climb + 0.1)
        if found is None or math.dist(found[1][:2], place[:2]) > 1e-6:
            return False
        return ground.reachable(self._place(), found[1], self._kind.costs)

    def random_point(
        self, most: float, *, least: float = 0.0, around: PointLike | None = None
    ) -> Point | None:
        """A random point that it can walk to, from ``least`` to ``most`` away, or None.

        Distances are from the enemy, or from ``around``.
        """
        world, kind = self._world, self._kind
        far, near = self._length(most, "most"), self._length(least, "least")
        if near > far:
            raise BadValueError(f"least ({least:g}) must not be more than most ({most:g}).")
        here = self._place()
        centre = here if around is None else world._frame.point_in(around, "around")
        if kind.ground is None:
            turn = self._random.uniform(0.0, math.tau)
            out = math.sqrt(self._random.uniform(near * near, far * far))
            x, y, z = centre
            return world._frame.point_out(x + out * math.cos(turn), y + out * math.sin(turn), z)
        found = kind.ground.random_point(centre, near, far, self._random._bits() >> 1, kind.costs)
        if found is None or not (around is None or kind.ground.reachable(here, found, kind.costs)):
            return None
        return world._frame.point_out(*found)

    def _goal(self) -> Inner:
        agents = self._world._roster.agents
        return self._vector(agents.goal_x, agents.goal_y, agents.goal_z)

    def _shown(self) -> Inner:
        ahead = self._world._clock.ahead
        if ahead and self._slot != GONE:
            return self._world._crowd.shown(self._slot, 1.0 - ahead)
        return self._place()

    def _snapped(self, place: Inner, name: str) -> Inner:
        return self._world._terrain.snap(self._kind.ground, place, name)

    def _turn_to(self, place: Inner) -> None:
        x, y, _ = self._place()
        if (apart := math.hypot(place[0] - x, place[1] - y)) > 1e-9:
            self._world._crowd.face(self._slot, (place[0] - x) / apart, (place[1] - y) / apart)

    def _speed(self, run: bool, speed: float | None) -> float:
        if speed is not None:
            return self._length(speed, "speed")
        movement = self._profile.movement
        return movement.run_speed if run else movement.walk_speed

    def _apart(self, other: Body | None, within: float | None) -> float:
        gap = _ELBOW_ROOM if within is None else self._length(within, "within")
        return gap + self._radius + (other._radius if other else 0.0)

    def _may_turn(self) -> bool:
        thinker = self._world._thinker
        if thinker.current is self:  # Its halt hooks run even if it has just ended its own life.
            return self._alive and thinker.claim()
        self._need_alive()
        return True

    def _take_order(self, order: str, lasting: bool = False) -> bool:
        """Settle who is in control, and say whether the order is to be carried out."""
        if not self._may_turn():
            return False
        if self._world._thinker.current is not self:
            self._world._thinker.command(self, lasting or bool(order))
            if not self._alive:  # A halt hook did away with it, which the caller could not foresee.
                return False
        self._set_order(order)
        return True

    def _set_order(self, order: str) -> None:
        if self._order == "pursue":
            self._world._senses.watchers["pursuing"][self._slot] = False
        self._order, self._leader = order, None

    def _stand(self) -> None:
        self._set_order("")
        self._world._crowd.stop(self._slot)


def heading_of(world: World, direction: PointLike) -> tuple[float, float]:
    """A game's direction as a unit vector on the inner ground plane."""
    x, y, _ = world._frame.vector_in(direction, "facing")
    if not (size := math.hypot(x, y)):
        raise BadValueError(f"facing must point along the ground, and {direction!r} does not.")
    return x / size, y / size
