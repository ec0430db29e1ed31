"""Targets: the player, and anything else that the game moves and enemies hunt."""

from __future__ import annotations

import reprlib
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

import numpy as np

from lurker._checks import number
from lurker._errors import BadValueError
from lurker.geometry._frame import Inner, Point, PointLike
from lurker.navigation._mesh import BodySize
from lurker.simulation._body import GONE, Body
from lurker.simulation._pace import Pace
from lurker.simulation._sections import Body as BodySection

if TYPE_CHECKING:
    from lurker.simulation._enemy import Enemy
    from lurker.simulation._world import World

STANDARD = BodySection()


@dataclass(frozen=True, kw_only=True)
class Footsteps:
    """How a target's noise radius follows its speed. Lengths are in the game's units.

    Attributes:
        growth: Each second, the radius grows by this times the speed.
        run_boost: While running, it grows this many times faster.
        run_speed: Anything faster is running. None for 2.5 m/s.
        walk_radius: The most that walking reaches. None for 10 m.
        run_radius: The most that running reaches. None for 20 m.
        decay: How far it falls each second, at rest or above its cap. None for 10 m.
    """

    growth: float = 0.8
    run_boost: float = 1.5
    run_speed: float | None = None
    walk_radius: float | None = None
    run_radius: float | None = None
    decay: float | None = None

    def __post_init__(self) -> None:
        for each in fields(self):
            if (value := getattr(self, each.name)) is not None or each.default is not None:
                object.__setattr__(self, each.name, number(value, each.name, least=0))


_STANDARD_LENGTHS = {"run_speed": 2.5, "walk_radius": 10.0, "run_radius": 20.0, "decay": 10.0}


def checked_footsteps(value: object) -> Footsteps | None:
    """The settings that ``footsteps=`` stands for."""
    if isinstance(value, Footsteps):
        return value
    if value is None or isinstance(value, bool | np.bool_):
        return Footsteps() if value else None
    raise BadValueError(f"footsteps must be True, False or a Footsteps, not {reprlib.repr(value)}.")


class Target(Body):
    """Something for enemies to hunt, made by ``world.add_target``.

    The game moves it by setting `position`. Its velocity and its noise follow from that.
    """

    __slots__ = ("_footsteps", "_given", "_health", "_max_health", "_pace", "_standing")

    def __init__(self, world: World, id: int, slot: int) -> None:
        super().__init__(world, id, slot)
        self._health: float | None = None
        self._max_health: float | None = None
        self._footsteps: Footsteps | None = None
        self._given: Point = ()
        self._pace = Pace(self._parting)
        self._standing = 0.0

    def __repr__(self) -> str:
        return f"<Target {self._id}>"

    @property
    def position(self) -> Point:
        """Where its feet are. Set it each frame. A jump of over 3 m counts as a `warp`."""
        return self._given

    @position.setter
    def position(self, point: PointLike) -> None:
        self._need_in_play()
        frame = self._world._frame
        given = tuple(point) if hasattr(point, "__next__") else point
        self._put(frame.point_in(given, "position"))
        self._given = tuple(map(float, given))

    def warp(self, p: PointLike) -> None:
        """Put it somewhere at once, with no footsteps and no velocity."""
        self.position = p
        self._pace = Pace(self._place())
        self._set_motion((0.0, 0.0, 0.0), 0.0)
        self._world._senses.scene.presences["noise"][self._slot] = 0.0

    def slide(self, offset: PointLike) -> Point:
        """Move it by an offset, sliding along walls and following the ground.

        This is for games with no physics of their own. It returns the new position. The first call
        bakes a mesh for the target's size, unless ``world.prepare(target)`` has.
        """
        self._need_in_play()
        world = self._world
        dx, dy, _ = world._frame.vector_in(offset, "offset")
        ground = world._terrain.ground(self._size())
        x, y, z = place = world._terrain.snap(ground, self._place(), "The target's position")
        self._given = world._frame.point_out(*(end := ground.slide(place, (x + dx, y + dy, z))))
        self._put(end)
        return self._given

    @property
    def height(self) -> float:
        """Its height. Lower it to crouch: enemies look at a point 70% of the way up."""
        return super().height

    @height.setter
    def height(self, height: float) -> None:
        self._need_in_play()
        self._height = number(height, "height", above=0) / self._world._frame.units_per_metre
        self._world._roster.agents.height[self._slot] = self._height

    @property
    def alive(self) -> bool:
        """Whether it can be hunted. Setting it True again also restores health that has run out."""
        return self._alive

    @alive.setter
    def alive(self, alive: bool) -> None:
        self._need_in_play()
        if alive and not self._alive:
            if self._health == 0:
                self._health = self._max_health
            self._world._roster.revive(self)
        elif self._alive and not alive:
            self._world._roster.strike_down(self)

    @property
    def health(self) -> float | None:
        """Its health, or None if the game keeps that. Setting it to 0 kills it."""
        return self._health

    @health.setter
    def health(self, health: float | None) -> None:
        self._need_in_play()
        self._health = None if health is None else max(number(health, "health"), 0.0)
        self._max_health = max(self._max_health or 0.0, self._health or 0.0) or None
        if self._health == 0 and self._alive:
            self._world._combat.kill(self, None)

    @property
    def max_health(self) -> float | None:
        """The most health that it has been given."""
        return self._max_health

    def damage(self, amount: float, *, by: Body | None = None) -> None:
        """Hurt it, which fires ``Hit``, and ``Died`` if its health runs out."""
        self._world._combat.damage(self, amount, by)

    @property
    def footsteps(self) -> Footsteps | None:
        """How it makes noise as it moves, or None if it is silent. It can be set."""
        return self._footsteps

    @footsteps.setter
    def footsteps(self, footsteps: Footsteps | bool | None) -> None:
        self._need_in_play()
        self._footsteps = steps = checked_footsteps(footsteps)
        senses, scale = self._world._senses, self._world._frame.units_per_metre
        presences, slot = senses.scene.presences, self._slot
        presences["growth"][slot] = steps.growth if steps else 0.0
        presences["run_boost"][slot] = steps.run_boost if steps else 0.0
        for name, standard in _STANDARD_LENGTHS.items():
            given = getattr(steps, name, None)
            presences[name][slot] = standard if given is None else given / scale
        if not (steps and steps.growth):
            presences["noise"][slot] = 0.0
        senses.reconsider()

    @property
    def noise_radius(self) -> float:
        """How far its footsteps carry now."""
        if self._slot == GONE:
            return 0.0
        noise: float = self._world._senses.scene.presences["noise"].item(self._slot)
        return noise * self._world._frame.units_per_metre

    @property
    def heard_by(self) -> list[Enemy]:
        """The enemies that its footsteps reach now."""
        if not self.noise_radius:
            return []
        return self._world._roster.enemies_at(self._world._senses.would_hear(self._slot))

    @property
    def noticed_by(self) -> dict[Enemy, float]:
        """Each enemy that is at all aware of it, with its ``awareness``, the highest first."""
        return self._world._stealth.noticers_of(self) if self._alive else {}

    def _size(self) -> BodySize:
        """Crouching must not need a new bake, so the ground is that for its first height."""
        return BodySize(self._radius, self._standing, STANDARD.climb, STANDARD.slope)

    def _put(self, place: Inner) -> None:
        agents, slot = self._world._roster.agents, self._slot
        agents.x[slot], agents.y[slot], agents.z[slot] = place
        agents.last_x[slot], agents.last_y[slot], agents.last_z[slot] = place

    def _observe(self, now: float, frame: float) -> None:
        """Note how the game has moved it since the last step."""
        place, pace = self._place(), self._pace
        if place != pace.place:
            self._set_motion(*pace.moved(place, now, frame))
        elif 0.0 < pace.until <= now + 1e-9:
            pace.until = 0.0
            self._set_motion((0.0, 0.0, 0.0), 0.0)

    def _set_motion(self, velocity: Inner, speed: float) -> None:
        world, slot = self._world, self._slot
        agents, presences = world._roster.agents, world._senses.presences
        agents.vx[slot], agents.vy[slot], agents.vz[slot] = velocity
        presences["speed"][slot] = speed
        presences["moving_until"][slot] = world._clock.ticks(self._pace.until)
