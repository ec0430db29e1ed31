"""The projectile system: flies every projectile, and hands on what each one meets."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from lurker._errors import BadValueError
from lurker._jit import Floats2, Ints, grown, prepare, table, unchecked
from lurker.geometry._frame import Frame, Inner
from lurker.geometry._layers import SOLID
from lurker.geometry._rays import Hit
from lurker.senses._bins import bins_for
from lurker.senses._tables import NOBODY
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState
from lurker.simulation.core._features import Feature
from lurker.simulation.core._stored import Reader, Writer, inner
from lurker.simulation.core._system import Facts, Kernel, System
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.combat._harm import Harm, Launch
from lurker.simulation.systems.combat._system import CombatSystem
from lurker.simulation.systems.perception._system import PerceptionSystem
from lurker.simulation.systems.projectiles import _flight
from lurker.simulation.systems.projectiles._flight import (
    Ending,
    Flight,
    Outcomes,
    Probes,
    Shot,
    Walls,
    fly_shots,
    probe_shots,
)
from lurker.simulation.systems.targets._system import TargetSystem
from lurker.simulation.systems.terrain._system import TerrainSystem

MOST_PROJECTILES = 1_000_000
_KERNELS = (probe_shots, fly_shots)
_STORED = ("vx", "vy", "vz", "gravity", "radius", "id", "ticks")
_SURFACES = (_flight.WALL, _flight.GROUND)
_OFF_THE_WALL = 0.01  # metres, so that a blast is on the side that the projectile came from
_LONGEST_STRIDE = 3.0  # metres. A target that goes farther in one frame has warped.
_LONGEST_FLIGHT = 2e6  # seconds, whose ticks fit 32 bits at any tick rate
_MOST_DRAWN = 500  # in a recording's snapshot
SNAPSHOT_STEP = 1 / 32
"""What 1 stands for, in metres, in a snapshot's projectiles."""


class ProjectileSystem(System):
    """Keeps projectiles in tables, in order of firing. It runs after bodies have moved."""

    events = ("ProjectileStopped",)

    def __init__(
        self,
        core: Core,
        terrain: TerrainSystem,
        perception: PerceptionSystem,
        targets: TargetSystem,
        combat: CombatSystem,
    ) -> None:
        self._core = core
        self._collision = terrain.collision
        self._senses = perception.senses
        self._targets = targets
        self._combat = combat
        self._room = Flight(
            table(Shot, 0), np.zeros((0, 3)), np.zeros((0, 3)), np.zeros(0, np.int32)
        )
        self._hits, self._out = table(Hit, 0), _outcomes(core.frame, 0)
        self._probes = _probes(0)
        self._occupied = np.zeros(0, np.int32)
        self._edits = self._edited_at = 0  # the collision world's count, and when that changed
        self._harms: dict[int, Harm] = {}
        self._latest = Harm(None, None, 0.0)
        self._teams = 0  # a bit for each that some projectile can hit
        self._next_id = 1
        self._were_at: dict[int, Inner] = {}  # each target, at the last tick
        self._binned: tuple[Ints, int, Any] | None = None
        combat.launch_with(self.launch)

    def launch(self, shot: Launch, harm: Harm) -> int:
        """Put a projectile in flight, and return its id."""
        if not self._harms:
            prepare(*_KERNELS)
            self._note_targets()
        ticks = max(self._core.clock.ticks(min(shot.seconds, _LONGEST_FLIGHT)), 1)
        row, id, self._next_id = self._add(self._next_id, harm), self._next_id, self._next_id + 1
        self._room.shots[row : row + 1] = (
            *shot.velocity,
            shot.gravity,
            shot.radius,
            self._mask(harm),
            id,
            ticks,
            _slot(harm),
        )
        self._room.starts[row] = self._room.ends[row] = shot.origin
        return id

    def flight(self) -> Flight:
        """The projectiles in flight."""
        count, (shots, starts, ends, clear) = len(self._harms), self._room
        return Flight(shots[:count], starts[:count], ends[:count], clear[:count])

    def shown(self) -> Floats2:
        """Where each is, between the last two ticks."""
        _, starts, ends, _ = self.flight()
        return ends + (starts - ends) * self._core.clock.ahead

    def names(self) -> list[str | None]:
        """The attack that each came from."""
        return [harm.name for harm in self._harms.values()]

    def kernels_for_feature(self, feature: Feature) -> Iterable[Kernel]:
        return _KERNELS if feature == "projectiles" else ()

    def kernels_for(self, profile: Profile) -> Iterable[Kernel]:
        fires = any(each.projectile_speed for each in (profile.attack, *profile.attacks.values()))
        return _KERNELS if fires else ()

    def move(self, tick: int) -> None:
        if not self._harms:
            return
        flight, seconds = self.flight(), 1 / self._core.clock.rate
        if self._edits != self._collision.edits:
            flight.clear[:], self._edits, self._edited_at = 0, self._collision.edits, tick
        # An edit wastes what was seen ahead, so shots look only as far as the level has kept still.
        look = min(tick - self._edited_at, _flight.FARTHEST_LOOK)
        walls = self._cast(unchecked(probe_shots)(flight, seconds, look, self._probes))
        strides = self._strides()
        self._set_last_places((slot, was) for slot, was, _ in strides)
        bodies = self._senses.scene, self._bins(), self._occupied
        count, self._teams = unchecked(fly_shots)(
            *bodies, flight, seconds, look, walls, self._core.flat, self._out
        )
        self._set_last_places((slot, place) for slot, _, place in strides)
        if count:
            self._end(count)

    def _cast(self, count: int) -> Walls:
        """Ask the walls about the first probes."""
        (rows, starts, ends), hits = self._probes, self._hits[:count]
        clear = self._collision.cast_all(starts[:count], ends[:count], SOLID, hits)
        return Walls(rows[:count], clear, hits)

    def on_remove(self, body: BodyState) -> None:
        """Its projectiles fly on, and can hit whoever takes its slot."""
        if self._latest.by is body:
            self._latest = self._latest._replace(by=None)
        if self._harms:
            owners = self.flight().shots["owner"]
            owners[owners == body.slot] = NOBODY

    def save(self, out: Writer) -> None:
        if self._next_id == 1:
            return
        shots, starts, ends, _ = self.flight()
        out.arrays |= {f"projectiles/{name}": shots[name] for name in _STORED}
        out.arrays |= {"projectiles/starts": starts, "projectiles/ends": ends}
        out.meta["projectiles"] = {
            "next_id": self._next_id,
            "harms": [harm.to_data(out) for harm in self._harms.values()],
            "targets": sorted(self._were_at.items()) if self._harms else [],
        }

    def load(self, saved: Reader) -> None:
        if (data := saved.meta.get("projectiles")) is None:
            return
        prepare(*_KERNELS)
        self._next_id = int(data["next_id"])
        self._were_at = {id: inner(place) for id, place in data["targets"]}
        for id, stored in zip(saved.arrays["projectiles/id"].tolist(), data["harms"], strict=True):
            row = self._add(id, harm := Harm.from_data(stored, saved))
            self._room.shots["teams"][row], self._room.shots["owner"][row] = (
                self._mask(harm),
                _slot(harm),
            )
        shots, starts, ends, _ = self.flight()
        starts[:], ends[:] = saved.arrays["projectiles/starts"], saved.arrays["projectiles/ends"]
        for name in _STORED:
            shots[name] = saved.arrays[f"projectiles/{name}"]

    def snapshot_motion(self) -> Facts:
        if self._next_id == 1:
            return {}
        places = np.rint(self.shown()[-_MOST_DRAWN:] / SNAPSHOT_STEP).astype(np.int64)
        return {"projectiles": places.ravel().tolist()}

    def _add(self, id: int, harm: Harm) -> int:
        row = len(self._harms)
        if row == MOST_PROJECTILES:
            raise BadValueError(f"A world holds at most {MOST_PROJECTILES:,} projectiles at once.")
        if row == len(self._out.endings):
            rows, (shots, starts, ends, clear) = 2 * row + 64, self._room
            self._room = Flight(
                grown(shots, rows), grown(starts, rows), grown(ends, rows), grown(clear, rows)
            )
            self._hits, self._out = table(Hit, 2 * rows), _outcomes(self._core.frame, rows)
            self._probes, self._occupied = _probes(2 * rows), np.zeros(_flight.CELLS**2, np.int32)
        # The shots of a fan or a stream share one harm, which spares memory and the collector.
        if harm != self._latest:
            self._latest = harm
        self._harms[id], self._room.clear[row] = self._latest, 0
        self._teams |= self._mask(harm)
        return row

    def _mask(self, harm: Harm) -> int:
        return self._core.roster.teams.bits(harm.team, harm.hunts)

    def _bins(self) -> Any:
        """Room to sort the bodies that any projectile could hit."""
        bodies, teams = self._senses.bodies(), self._teams
        if not (self._binned and self._binned[0] is bodies and self._binned[1] == teams):
            self._binned = (bodies, teams, bins_for(self._senses.of_teams(bodies, teams)))
        return self._binned[2]

    def _note_targets(self) -> None:
        self._were_at = {id: each.place() for id, each in self._core.roster.targets.items()}

    def _strides(self) -> list[tuple[int, Inner, Inner]]:
        """The slot of each target that has walked since the last tick, from where and to where."""
        targets, before = self._core.roster.targets, self._were_at
        self._note_targets()
        return [
            (targets[id].slot, was, place)
            for id, place in self._were_at.items()
            if 0.0 < math.dist(was := before.get(id, place), place) <= _LONGEST_STRIDE
            and not self._targets.has_warped(targets[id])
        ]

    def _set_last_places(self, places: Iterable[tuple[int, Inner]]) -> None:
        """The game moves targets between ticks, so for a moment they are given a last position."""
        poses = self._core.space.poses
        for slot, place in places:
            poses.last_x[slot], poses.last_y[slot], poses.last_z[slot] = place

    def _end(self, count: int) -> None:
        """Harm runs brains' hooks, which may fire or remove bodies, so all is read first."""
        core, endings, size = self._core, self._out.endings[:count], len(self._out.axes)
        harms = [*map(self._harms.pop, ids := endings["id"].tolist())]
        shown = self._out.shown[:, :count].tolist()
        positions, facings = zip(*shown[:size], strict=True), zip(*shown[size:], strict=True)
        hows, slots = endings["how"].tolist(), endings["who"].tolist()
        bodies = [
            core.roster.body_at(slot) if how == _flight.BODY else None
            for how, slot in zip(hows, slots, strict=True)
        ]
        stopped, now = core.events.maker("ProjectileStopped"), core.clock.now
        with self._combat.volley():
            for row, (id, harm, how, body, position, facing) in enumerate(
                zip(ids, harms, hows, bodies, positions, facings, strict=True)
            ):
                if body and body.alive:
                    x, y, z, vx, vy, vz = endings.item(row)[:6]
                    self._combat.land(harm, body, (x, y, z), (vx, vy, vz), id)
                    continue
                by, normal = harm.by and harm.by.handle, facing if how in _SURFACES else None
                core.events.waiting.append(stopped(now, id, by, harm.name, position, normal))
                if harm.blast_radius:
                    self._burst(harm, id, *endings.item(row)[:6])

    def _burst(
        self, harm: Harm, id: int, x: float, y: float, z: float, vx: float, vy: float, vz: float
    ) -> None:
        back = _OFF_THE_WALL / (math.hypot(vx, vy, vz) or 1.0)
        place = x - vx * back, y - vy * back, z - vz * back
        self._combat.land(harm, None, place, (vx, vy, vz), id)


def _outcomes(frame: Frame, room: int) -> Outcomes:
    directions = frame.directions_out(*np.eye(3))
    axes = np.array([*zip(*directions, frame.point_out(0.0, 0.0, 0.0), strict=True)])
    shown = np.zeros((2 * len(axes), room))
    return Outcomes(table(Ending, room), axes, float(frame.units_per_metre), shown)


def _probes(room: int) -> Probes:
    return Probes(np.zeros(room, np.int32), np.zeros((room, 3)), np.zeros((room, 3)))


def _slot(harm: Harm) -> int:
    return harm.by.slot if harm.by else NOBODY
