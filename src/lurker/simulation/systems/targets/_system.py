"""The target system: follows the bodies that the game moves."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable

from lurker.geometry._frame import Inner
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._mesh import BodySize
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, Parts, TargetState
from lurker.simulation.core._stored import Meta, Reader, Writer, inner
from lurker.simulation.core._system import System
from lurker.simulation.profiles._body import STANDARD
from lurker.simulation.systems.perception._system import PerceptionSystem
from lurker.simulation.systems.targets._footsteps import STANDARD_LENGTHS, Footsteps
from lurker.simulation.systems.targets._pace import Pace
from lurker.simulation.systems.terrain._system import SNAP, TerrainSystem

_STORED_STEPS = ("growth", "run_boost", "run_speed", "walk_radius", "run_radius", "decay")
_LONG_STEP = 0.1  # seconds; in a shorter one, the next `begin_step` is soon enough
_STANDS = 1e-4  # metres that a rider may slip in a step, by rounding in the game's physics
_STILL: Inner = (0.0, 0.0, 0.0)


@dataclasses.dataclass(slots=True)
class _Stride:
    pace: Pace
    footsteps: Footsteps | None = None


def size_of_target(target: TargetState) -> BodySize:
    """Crouching must not need a new bake, so a target's mesh is that for its first height."""
    return BodySize(target.radius, target.standing, STANDARD.climb, STANDARD.slope)


class TargetSystem(System):
    """Works out each target's velocity and noise from the positions that it is given.

    Attributes:
        carriage: How far a platform has carried a body since the last step, if one has.
    """

    def __init__(self, core: Core, terrain: TerrainSystem, perception: PerceptionSystem) -> None:
        self._core = core
        self._terrain = terrain
        self._senses = perception.senses
        self._strides = Parts[_Stride]()
        self.carriage: Callable[[BodyState], Inner | None] | None = None

    def put(self, target: TargetState, place: Inner) -> None:
        """Take a position from the game."""
        poses, slot = self._core.space.poses, target.slot
        poses.x[slot], poses.y[slot], poses.z[slot] = place
        poses.last_x[slot], poses.last_y[slot], poses.last_z[slot] = place

    def come_to_rest(self, target: TargetState) -> None:
        """Forget how it was moving, as after a warp."""
        self._strides[target].pace = Pace(target.place())
        self._set_motion(target, _STILL, 0.0)
        self._senses.presences["noise"][target.slot] = 0.0

    def has_warped(self, target: TargetState) -> bool:
        """Whether it has not moved since it was added or warped."""
        return not self._strides[target].pace.marks

    def mesh_of(self, target: TargetState) -> DynamicMesh:
        """The mesh that it slides on. The first call bakes it, and it is kept while needed."""
        why = "move the player with the game's own physics, and set its position"
        self._core.space.refuse_in_side_view("A target's slide", why)
        return self._terrain.mesh_for_body(size_of_target(target), target)

    def slide(self, target: TargetState, dx: float, dy: float) -> None:
        """Move it by an offset, along walls and over the ground."""
        mesh = self.mesh_of(target)
        x, y, z = start = target.place()
        end = mesh.slide(start, (x + dx, y + dy, z))
        walked = 0.0 < math.dist(start, end) <= math.hypot(dx, dy) + mesh.size.radius
        # One that an obstacle has come down on may be far from the mesh, but not from the level's.
        if not (walked or mesh.baked.queries().nearest(start, SNAP + mesh.size.radius)):
            self._terrain.check_near_floor(mesh, start, "The target's position")
        self.put(target, end)
        target.given = self._core.frame.point_out(*end)

    def set_height(self, target: TargetState, height: float) -> None:
        """Have it crouch or stand."""
        target.height = target.given_height = self._core.space.poses.height[target.slot] = height

    def footsteps(self, target: TargetState) -> Footsteps | None:
        """How it makes noise."""
        return self._strides[target].footsteps

    def set_footsteps(self, target: TargetState, steps: Footsteps | None) -> None:
        """Change how it makes noise."""
        self._strides[target].footsteps = steps
        presences, slot = self._senses.presences, target.slot
        presences["growth"][slot] = steps.growth if steps else 0.0
        presences["run_boost"][slot] = steps.run_boost if steps else 0.0
        for name, standard in STANDARD_LENGTHS.items():
            given, scale = getattr(steps, name, None), self._core.frame.units_per_metre
            presences[name][slot] = standard if given is None else given / scale
        if not (steps and steps.growth):
            presences["noise"][slot] = 0.0
        self._senses.reconsider()

    def noise_radius(self, target: TargetState) -> float:
        """How far its footsteps carry now."""
        return self._senses.presences["noise"].item(target.slot) if target.in_play else 0.0

    def heard_by(self, target: TargetState) -> list[EnemyState]:
        """The enemies that its footsteps reach now."""
        slots = self._senses.would_hear(target.slot) if self.noise_radius(target) else ()
        return self._core.roster.enemies_at(slots)

    def begin_step(self, seconds: float) -> None:
        now = self._core.clock.now
        for target, stride in self._strides.items():
            place, pace = target.place(), stride.pace
            if self.carriage and place != pace.place and (shift := self.carriage(target)):
                carried = inner([was + by for was, by in zip(pace.place, shift, strict=True)])
                pace.place = place if math.dist(place, carried) < _STANDS else carried
            if place != pace.place:
                self._set_motion(target, *pace.moved(place, now, seconds))
            elif 0.0 < pace.until <= now + 1e-9:
                pace.until = 0.0
                self._set_motion(target, _STILL, 0.0)

    def resolve(self, tick: int) -> None:
        """In a step of many ticks, a target's last move does not count as going on to the end."""
        long_ago = self._core.clock.now - _LONG_STEP
        for target, stride in self._strides.items():
            if 0.0 < stride.pace.until < long_ago:
                stride.pace.until = 0.0
                self._set_motion(target, _STILL, 0.0)

    def on_add(self, body: BodyState) -> None:
        if isinstance(body, TargetState):
            self._strides[body] = _Stride(Pace(body.place()))

    def on_remove(self, body: BodyState) -> None:
        self._strides.retire(body)
        self._terrain.meshes.release(body)

    def save_derived(self, out: Writer) -> None:
        out.meta["sliding"] = [it.id for it in self._strides if self._terrain.meshes.holds(it)]

    def load(self, saved: Reader) -> None:
        for id in saved.meta.get("sliding", ()):
            self.mesh_of(self._core.roster.targets[id])

    def save_body(self, body: BodyState, out: Writer) -> Meta:
        if not isinstance(body, TargetState):
            return {}
        steps, pace = self._strides[body].footsteps, self._strides[body].pace
        return {
            "footsteps": steps and {name: getattr(steps, name) for name in _STORED_STEPS},
            "pace": {"place": pace.place, "marks": pace.marks, "until": pace.until},
        }

    def load_body(self, body: BodyState, data: Meta, saved: Reader) -> None:
        if isinstance(body, TargetState):
            marks = [(time, way) for time, way in data["pace"]["marks"]]
            pace = Pace(inner(data["pace"]["place"]), marks, data["pace"]["until"])
            steps = data["footsteps"] and {name: data["footsteps"][name] for name in _STORED_STEPS}
            self._strides[body] = _Stride(pace, Footsteps(**steps) if steps else None)
            if not body.in_play:
                self._strides.retire(body)

    def _set_motion(self, target: BodyState, velocity: Inner, speed: float) -> None:
        poses, presences, slot = self._core.space.poses, self._senses.presences, target.slot
        poses.vx[slot], poses.vy[slot], poses.vz[slot] = velocity
        presences["speed"][slot] = speed
        presences["moving_until"][slot] = self._core.clock.ticks(self._strides[target].pace.until)
