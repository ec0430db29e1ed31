"""Falling: by Lurker's own ballistics, or as the game's physics writes it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import shapely

from lurker._jit import prepare, unchecked
from lurker.geometry._frame import Inner
from lurker.geometry._sweeps import Ball
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation.jumps._falling import NO_CONTACT, fall
from lurker.simulation.core._archetype import leap_of
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.jumps._aloft import STILL, Aloft, minus, towards
from lurker.simulation.systems.jumps._crossings import Crossing
from lurker.simulation.systems.jumps._rides import Rides
from lurker.simulation.systems.terrain._fixtures import ObstacleState
from lurker.simulation.systems.terrain._prism import Prism
from lurker.simulation.systems.terrain._system import SNAP

_GIRTH = 0.9  # of its radius, so that a body on the rim of its mesh is not already in a wall
_UNDER_THE_LEVEL = 5.0  # metres, beyond its own height, at which a body has fallen out
_KNOCKBACK_SECONDS = 0.25  # A push carries a body as far as its velocity would in this time.
_STRONG_PUSH = 3.0  # m/s
_LIFTS = 0.5  # m/s upwards, below which a launch from the ground is a skid
_SCRAMBLE = 2.5  # m/s, from where it came down to where it can stand
_ROUGH = 0.15  # metres by which a mesh may miss the true ground
_LODGED, _HEADWAY = 4.0, 1.0  # seconds of contact in which it has not come down so many metres
_GAME_STOPPED = 0.25  # seconds with no written position, after which Lurker's ballistics resume
_LONGEST_STEP = 5.0  # metres between written positions, beyond which one is a teleport
_SETTLED = 4  # positions written at one height, which must then be that of its ground
_FAR_DOWN = 1e4  # metres


@dataclass(slots=True)
class Fall:
    """One body's fall.

    Attributes:
        top: The highest that it has been.
        skid: The seconds for which it will yet slide over the ground instead of landing.
        lodged: The seconds of contact since it was at the height ``mark``.
        written: The seconds for which the game is yet taken to be moving it.
        level: How many positions running the game has written at one height.
        lost: It has fallen out of the level, and stays where it is.
    """

    velocity: Inner
    top: float
    mark: float
    skid: float = 0.0
    lodged: float = 0.0
    written: float = 0.0
    level: int = 0
    lost: bool = False


def knock_off_speed(profile: Profile) -> float:
    """The least push that takes a body off its feet."""
    if (given := profile.movement.knock_off) is not None:
        return given
    return _STRONG_PUSH if leap_of(profile) else math.inf


class Falls:
    """Starts, moves and ends the falls in a 3D level.

    Attributes:
        shoved: Those whose knockback may yet carry them over a ledge.
    """

    def __init__(self, aloft: Aloft, rides: Rides, on_lost: Callable[[EnemyState], None]) -> None:
        self._aloft, self._core, self._rows = aloft, aloft.core, aloft.rows
        self._rides, self._on_lost = rides, on_lost
        self.shoved: set[EnemyState] = set()
        self._tops: dict[ObstacleState, Prism] = {}

    def launch(self, enemy: EnemyState, velocity: Inner) -> None:
        """Start a fall, or change its velocity. A level launch first skids as far as a push."""
        grounded = enemy not in self._aloft.states
        skids = grounded and velocity[2] < _LIFTS and any(velocity[:2])
        self.start(enemy, velocity).skid = _KNOCKBACK_SECONDS * skids

    def start(self, enemy: EnemyState, velocity: Inner) -> Fall:
        """Have an enemy fall from where it is, whatever it was doing."""
        prepare(fall)
        state, z = self._aloft.states.get(enemy), enemy.place()[2]
        if not isinstance(state, Fall):
            self._aloft.finish_link(enemy)
            self._aloft.begin(enemy, state := Fall(velocity, z, z))
        state.velocity, state.written = velocity, 0.0
        self.shoved.discard(enemy)
        return state

    def follow_top(self, obstacle: ObstacleState) -> None:
        """Drop those who stood on an obstacle that has moved or gone, or were to land on it."""
        prepare(fall)
        was, roster = self._tops.pop(obstacle, None), self._core.roster
        if obstacle.in_play:
            self._tops[obstacle] = obstacle.prism
        if was is None:
            return
        slots, poses = roster.enemy_slots(), self._core.space.table
        level = slots[np.abs(poses["z"][slots] - was.top) < _ROUGH].tolist()
        for enemy in sorted({*roster.enemies_at(level), *self._aloft.states}, key=lambda it: it.id):
            if self._has_lost_top(enemy, was):
                self.start(enemy, enemy.velocity())

    def _has_lost_top(self, enemy: EnemyState, was: Prism) -> bool:
        state = self._aloft.states.get(enemy)
        x, y, z = feet = state.end if isinstance(state, Crossing) else enemy.place()
        if not isinstance(state, Crossing | None) or self._aloft.mesh_of(enemy) is None:
            return False
        outline = shapely.Polygon(was.footprint)
        on_it = abs(z - was.top) < _ROUGH and shapely.intersects_xy(outline, x, y)
        step = enemy.profile.body.climb
        return bool(on_it) and self._aloft.depth_under(feet, _ROUGH, step) == math.inf

    def watch_shoved(self) -> None:
        """Send over the edge those whose knockback would carry them past a drop."""
        for enemy in sorted(self.shoved, key=lambda each: each.id):
            (x, y), here, body = self._rows.knockback(enemy.slot), enemy.place(), enemy.profile.body
            speed, ahead = math.hypot(x, y), body.radius + _ROUGH
            spent = speed * _KNOCKBACK_SECONDS < ahead
            if spent or self._aloft.movement.crowd.is_on_link(enemy.slot):
                self.shoved.remove(enemy)
                continue
            beyond = (here[0] + x * ahead / speed, here[1] + y * ahead / speed, here[2])
            knee = body.climb + _ROUGH
            drops = self._aloft.depth_under(beyond, knee, knee + ahead) == math.inf
            if drops and self._aloft.in_view(here, beyond, knee):
                self.start(enemy, (x, y, 0.0)).skid = (ahead + body.radius) / speed

    def advance(self, enemy: EnemyState, state: Fall, mesh: DynamicMesh) -> None:
        """Move an enemy on by a tick."""
        seconds, movement, was = self._aloft.seconds, enemy.profile.movement, enemy.place()
        if state.lost:
            self._rows.move(enemy.slot, was, STILL)
            return
        x, y, z = state.velocity
        after = max(z - movement.gravity * seconds, -(movement.max_fall_speed or math.inf))
        if state.written > 0.0:
            state.written, state.velocity = max(state.written - seconds, 0.0), (x, y, after)
            self._rows.move(enemy.slot, was, state.velocity)
            return
        move = (x * seconds, y * seconds, 0.5 * (z + after) * seconds)
        ball = Ball(_GIRTH * enemy.radius, 0.5 * enemy.height)
        here, state.velocity, support = unchecked(fall)(
            self._aloft.solids(), ball, was, move, (x, y, after)
        )
        self._rows.move(enemy.slot, here, state.velocity)
        state.top, state.skid = max(state.top, here[2]), max(state.skid - seconds, 0.0)
        if not state.skid and self._rides.catch(enemy, was):
            self._aloft.tell_landed(enemy, state.top)
        elif support != NO_CONTACT and not state.skid:
            self._touch_down(enemy, state, mesh, support, rising=after > 0.0)
        else:
            self._check_lost(enemy, state)

    def takes_position(self, enemy: EnemyState, mesh: DynamicMesh, place: Inner) -> bool:
        """Follow a position that the game writes, if the body is in the air there or was."""
        state, was = self._aloft.states.get(enemy), enemy.place()
        if not isinstance(state, Fall):
            if state is None and not self._is_in_the_air(enemy, mesh, place):
                return False
            state = self.start(enemy, enemy.velocity())
        state.level = state.level + 1 if abs(place[2] - was[2]) < 1e-4 else 0
        state.top, state.written, state.skid = max(state.top, place[2]), _GAME_STOPPED, 0.0
        self._aloft.movement.crowd.place(enemy.slot, place)
        if state.lost or self._check_lost(enemy, state) or place[2] > was[2] + 1e-4:
            return True
        gap = SNAP if state.level >= _SETTLED else _ROUGH
        if (depth := self._aloft.depth_under(place, enemy.height / 2, gap)) <= gap:
            if footing := self._footing(enemy, mesh, (*place[:2], place[2] - depth)):
                self._land(enemy, state, footing)
                self._aloft.movement.crowd.place(enemy.slot, footing)
            else:
                state.velocity = self._way_off(enemy, mesh)
        return True

    def _is_in_the_air(self, enemy: EnemyState, mesh: DynamicMesh, place: Inner) -> bool:
        """Whether a written position is off the ground, and not in a wall or a mistake."""
        was, body = enemy.place(), enemy.profile.body
        # A game may write the middle of its body, and one that does not jump is set down for it.
        hop = 2 * _ROUGH if leap_of(enemy.profile) else SNAP + body.radius
        under = mesh.nearest(place, hop)
        floor = under[1][2] if under and math.dist(under[1][:2], place[:2]) < _ROUGH else -math.inf
        if floor >= min(was[2] - body.climb, place[2]) - _ROUGH:
            return False
        depth = self._aloft.depth_under(place, body.height / 2, _FAR_DOWN)
        over_a_drop = place[2] - depth < was[2] - body.climb - _ROUGH
        if depth <= (body.climb + _ROUGH if over_a_drop else hop):
            return False
        if math.dist(was, place) <= _LONGEST_STEP:
            return self._aloft.in_view(was, place, body.height / 2)
        return depth < math.inf and place[2] - self._core.geometry.box[1, 2] < 4 * _LONGEST_STEP

    def _touch_down(
        self, enemy: EnemyState, state: Fall, mesh: DynamicMesh, support: float, rising: bool
    ) -> None:
        """Land if there is room to stand here. Else make for the nearest, or slide on."""
        here = enemy.place()
        if here[2] < state.mark - _HEADWAY:
            state.mark, state.lodged = here[2], 0.0
        state.lodged += self._aloft.seconds
        if state.lodged > _LODGED and (found := mesh.place(here, math.inf)):
            self._land(enemy, state, found[1])
        elif support > 0.0 and not rising and (footing := self._footing(enemy, mesh, here)):
            if math.dist(here[:2], footing[:2]) <= max(_SCRAMBLE * self._aloft.seconds, _ROUGH / 2):
                self._land(enemy, state, footing)
            else:
                state.velocity = (*_heading(here, footing, _SCRAMBLE), min(state.velocity[2], 0.0))
        elif support >= math.cos(math.radians(enemy.profile.body.slope)) and not rising:
            state.velocity = self._way_off(enemy, mesh)

    def _footing(self, enemy: EnemyState, mesh: DynamicMesh, feet: Inner) -> Inner | None:
        """The mesh within a step of a place, if nothing is between."""
        step, aside = enemy.profile.body.climb + _ROUGH, 1.5 * mesh.size.radius + _ROUGH
        found = mesh.nearest(feet, math.hypot(step, aside))
        if found is None or abs(found[1][2] - feet[2]) > step:
            return None
        return found[1] if self._aloft.in_view(feet, found[1], enemy.height / 2) else None

    def _way_off(self, enemy: EnemyState, mesh: DynamicMesh) -> Inner:
        """The velocity that takes it off a crate or a wall's top, where it has no mesh."""
        here = enemy.place()
        found = mesh.place(here, math.inf) or mesh.nearest(here, math.inf)
        return (*_heading(here, found[1], _SCRAMBLE), 0.0) if found else STILL

    def _land(self, enemy: EnemyState, state: Fall, footing: Inner) -> None:
        del self._aloft.states[enemy]
        self._rows.set_down(enemy.slot, footing)
        self._aloft.tell_landed(enemy, state.top)

    def _check_lost(self, enemy: EnemyState, state: Fall) -> bool:
        bottom = self._core.geometry.box[0, 2] - enemy.height - _UNDER_THE_LEVEL
        if enemy.place()[2] < min(bottom, self._rides.lowest() - _UNDER_THE_LEVEL):
            state.lost = True
            self._core.events.emit("FellOut", enemy, enemy=enemy.handle, position=enemy.position())
            self._on_lost(enemy)
        return state.lost


def _heading(start: Inner, end: Inner, speed: float) -> tuple[float, float]:
    """A level velocity towards a point, which slows in the last tenth of a second."""
    x, y, _ = minus(towards(start, (end[0], end[1], start[2]), 0.1 * speed), start, 10.0)
    return x, y
