"""The handle of a target: the player, or anything else that the game moves and enemies hunt."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lurker._checks import number
from lurker.geometry._frame import Point, PointLike
from lurker.simulation.api._body import Body, body_or_none
from lurker.simulation.api._handle import recorded, recorded_setter
from lurker.simulation.core._entities import TargetState
from lurker.simulation.registry import required
from lurker.simulation.systems.targets._footsteps import Footsteps, checked_footsteps

if TYPE_CHECKING:
    from lurker.simulation.api._enemy import Enemy


class Target(Body):
    """Something for enemies to hunt, made by ``world.add_target``.

    The game moves it by setting `position`. Its velocity and its noise follow from that.
    """

    __slots__ = ()
    _state: TargetState

    @property
    def position(self) -> Point:
        """Where its feet are. Set it each frame. A jump of over 3 m counts as a `warp`."""
        return self._state.given

    @position.setter
    @recorded_setter
    def position(self, point: PointLike) -> None:
        self._state.need_in_play()
        given = tuple(point) if hasattr(point, "__next__") else point
        self._systems.targets.put(self._state, self._core.frame.point_in(given, "position"))
        self._state.given = tuple(map(float, given))

    @recorded
    def warp(self, p: PointLike) -> None:
        """Put it somewhere at once, with no footsteps and no velocity."""
        self.position = p
        self._systems.targets.come_to_rest(self._state)

    @recorded
    def slide(self, offset: PointLike) -> Point:
        """Move it by an offset, sliding along walls and following the ground.

        This is for games with no physics of their own. It returns the new position. The first call
        bakes a mesh for the target's size, unless ``world.prepare(target)`` has.
        """
        self._state.need_in_play()
        dx, dy, _ = self._core.frame.vector_in(offset, "offset")
        self._systems.targets.slide(self._state, dx, dy)
        return self._state.given

    @property
    def height(self) -> float:
        """Its height. Lower it to crouch: enemies look at a point 70% of the way up."""
        return self._state.given_height * self._core.frame.units_per_metre

    @height.setter
    @recorded_setter
    def height(self, height: float) -> None:
        self._state.need_in_play()
        metres = number(height, "height", above=0) / self._core.frame.units_per_metre
        self._systems.targets.set_height(self._state, metres)

    @property
    def alive(self) -> bool:
        """Whether it can be hunted. Setting it True again also restores health that has run out."""
        return self._state.alive

    @alive.setter
    @recorded_setter
    def alive(self, alive: bool) -> None:
        state = self._state
        state.need_in_play()
        if alive and not state.alive:
            if state.health == 0:
                state.health = state.max_health
            self._core.roster.revive(state)
        elif state.alive and not alive:
            self._core.roster.end_life(state)

    @property
    def health(self) -> float | None:
        """Its health, or None if the game keeps that. Setting it to 0 kills it."""
        return self._state.health

    @health.setter
    @recorded_setter
    def health(self, health: float | None) -> None:
        state = self._state
        state.need_in_play()
        state.health = None if health is None else max(number(health, "health"), 0.0)
        state.max_health = max(state.max_health or 0.0, state.health or 0.0) or None
        if state.health == 0 and state.alive:
            self._systems.combat.kill(state, None)

    @property
    def max_health(self) -> float | None:
        """The most health that it has been given."""
        return self._state.max_health

    @recorded
    def damage(self, amount: float, *, by: Body | None = None) -> None:
        """Hurt it, which fires ``Hit``, and ``Died`` if its health runs out."""
        self._state.need_in_play()
        amount, attacker = number(amount, "amount", least=0), body_or_none(self._core, by, "by")
        self._systems.combat.hurt(self._state, amount, attacker)

    @property
    def footsteps(self) -> Footsteps | None:
        """How it makes noise as it moves, or None if it is silent. It can be set."""
        return self._systems.targets.footsteps(self._state)

    @footsteps.setter
    @recorded_setter
    def footsteps(self, footsteps: Footsteps | bool | None) -> None:
        self._state.need_in_play()
        self._systems.targets.set_footsteps(self._state, checked_footsteps(footsteps))

    @property
    def noise_radius(self) -> float:
        """How far its footsteps carry now."""
        return self._systems.targets.noise_radius(self._state) * self._core.frame.units_per_metre

    @property
    def heard_by(self) -> list[Enemy]:
        """The enemies that its footsteps reach now."""
        return [each.handle for each in self._systems.targets.heard_by(self._state)]

    @property
    def noticed_by(self) -> dict[Enemy, float]:
        """Each enemy that is at all aware of it, with its ``awareness``, the highest first."""
        levels = required(self._systems.awareness).noticers_of(self._state) if self.alive else {}
        return {enemy.handle: level for enemy, level in levels.items()}
