"""The perception system: runs the senses, and turns what they find into events."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from lurker._jit import Floats2, Ints
from lurker.geometry._frame import Inner
from lurker.senses import _senses
from lurker.senses._air import Air, UprightAir
from lurker.senses._bodies import block_by_bodies, first_body
from lurker.senses._light import Lighting
from lurker.senses._lookout import Lookout
from lurker.senses._muffling import list_detours, take_shorter
from lurker.senses._noticing import Noticing
from lurker.senses._sight import view_of
from lurker.senses._tables import NOBODY, News, Source
from lurker.simulation.core._archetype import Archetype, size_of
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, Entity, TargetState
from lurker.simulation.core._features import Feature
from lurker.simulation.core._stored import Reader, Writer
from lurker.simulation.core._system import Facts, Kernel, System
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.perception import _stored
from lurker.simulation.systems.perception._memories import Memories
from lurker.simulation.systems.perception._parameters import Eyes, eyes_of
from lurker.simulation.systems.perception._repeats import Repeats, Site
from lurker.simulation.systems.perception._sightlines import Sightlines
from lurker.simulation.systems.terrain._system import TerrainSystem

_HEARD = int(News.HEARD)
_PHASES = 2**30  # An enemy's id staggers its scans, and must fit in 32 bits.


class PerceptionSystem(System):
    """Sight, hearing and memory.

    Attributes:
        light: How lit each point is. It is daylight everywhere until another system changes it.
        notices: What the senses found in this tick, as tuples of `Notice`.
        before_looking: Called before sight is tested, to bring the light up to date.
        after_learning: Called with the slots of enemies whose memories may have changed.
    """

    events = ("Spotted", "Lost", "Heard")

    def __init__(self, core: Core, terrain: TerrainSystem) -> None:
        self._core = core
        self._terrain = terrain
        collision = terrain.collision
        self.senses = _senses.Senses(collision, core.space.table, 1 / core.clock.rate, core.flat)
        self.memories = Memories(self.senses, core.roster)
        self.sightlines = Sightlines(core, collision, self.senses)
        self.light = Lighting(collision, core.flat)
        self.notices: list[Any] = []
        self.before_looking: list[Callable[[], object]] = []
        self.after_learning: list[Callable[[Ints], None]] = []
        self.hears_in_flight: Callable[[Profile], bool] = lambda _: False
        self._lookout: Lookout | None = None
        self._repeats = Repeats(core.clock)
        self._makers = [core.events.maker(kind) for kind in self.events]  # in the order of News

    def eyes(self, archetype: Archetype) -> Eyes:
        """An archetype's senses."""
        eyes: Eyes = archetype.parts[self]
        return eyes

    def noticing(self) -> Noticing:
        """The senses that overrule plain sight. The first call compiles and starts them."""
        if self.senses.noticing is None:
            self.senses.noticing = Noticing(self._terrain.collision, self.light, self._core.flat)
            self.senses.noticing.reserve(self._core.roster.capacity)
        return self.senses.noticing

    def lookout(self) -> Lookout:
        """Sight for points in place of bodies. The first call compiles and starts it."""
        if self._lookout is None:
            self._lookout = Lookout(self._terrain.collision, self.light, self.noticing())
        return self._lookout

    def refresh(self) -> None:
        """Get ready to test sight."""
        for refresh in self.before_looking:
            refresh()

    def make_noise(self, place: Inner, radius: float, source: BodyState | None) -> None:
        """Make a sound, which is heard in the next tick."""
        who = source.slot if source and source.alive else NOBODY
        self.senses.noises.append((*place, radius, who))

    def tell(self, slots: Iterable[int], who: int, place: Inner, source: Source) -> None:
        """Put in enemies' memories that the body in a slot, or NOBODY, is at a place."""
        told = np.array(slots, np.int32)
        self.senses.tell(told, who, place, source, self._core.clock.tick)
        self._learned(told)

    def inform(self, enemies: Iterable[EnemyState], about: BodyState | None, place: Inner) -> None:
        """Put a report in memory. Those who do not hunt the body learn only of the place."""
        told: dict[int, list[int]] = {}
        for enemy in enemies:
            hunted = about and about.alive and enemy.archetype.hunts(about.team)
            told.setdefault(about.slot if about and hunted else NOBODY, []).append(enemy.slot)
        for who, slots in told.items():
            self.tell(slots, who, place, Source.REPORT)

    def forget_unseen(self, enemy: EnemyState) -> None:
        """Drop everything in an enemy's memory but what it sees now."""
        records, slot = self.memories.records, enemy.slot
        for row in range(self.memories.watchers.count[slot]):
            if records.source[slot, row] and not records.held[slot, row]:
                self._forget(enemy, records.who[slot, row])

    def sees(self, enemy: EnemyState, other: BodyState) -> bool:
        """Whether an enemy's last scan found a body."""
        if not (self.memories.seeing(enemy) and other.alive):
            return False
        if (row := self.memories.row_of(enemy, other)) != NOBODY:
            return bool(self.memories.records.seen[enemy.slot, row])
        # With more in sight than it keeps in mind, the rest are looked at on request.
        crowded = bool(self.senses.records["held"][enemy.slot].all())
        self.refresh()
        return crowded and self.senses.would_see(enemy.slot, other.slot)

    def watchers_of(self, body: BodyState) -> list[EnemyState]:
        """The enemies that see a body and have it in mind, in order of slot."""
        records = self.senses.records
        slots = ((records["who"] == body.slot) & (records["seen"] != 0)).any(axis=1).nonzero()[0]
        found = map(self._core.roster.body_at, slots.tolist())
        return [each for each in found if isinstance(each, EnemyState) and self.sees(each, body)]

    def is_near(self, enemy: EnemyState, other: BodyState | None, reach: float) -> bool:
        """Whether a body, or with none any that it hunts, is within reach, walls aside."""
        if not enemy.alive or (other and not other.alive):
            return False
        if other is None:
            slots = self.senses.hunted_by(enemy.archetype.hunted)
            slots = slots[slots != enemy.slot]
        else:
            slots = np.array([other.slot])
        rows, (x, y, z) = self._core.space.table, enemy.place()
        near = np.hypot(rows["x"][slots] - x, rows["y"][slots] - y) <= reach
        limit = self.eyes(enemy.archetype).row["vertical_range"].item(0)
        return bool((near & (np.abs(rows["z"][slots] - z) <= limit)).any())

    def sight_angle(self, enemy: EnemyState) -> float:
        """The full width of its view now, in degrees."""
        chasing = self.memories.seeing(enemy)
        return self.eyes(enemy.archetype).chase_angle if chasing else enemy.profile.sight.angle

    def gaze(self, enemy: EnemyState) -> tuple[float, float]:
        """The unit vector on the ground plane that its sight follows."""
        (x, y), rows = enemy.heading(), self.senses.scene.parameters
        if not (sin := enemy.alive and rows["head_sin"].item(enemy.slot)):
            return x, y
        cos = rows["head_cos"].item(enemy.slot)
        return x * cos - y * sin, x * sin + y * cos

    def view_outline(self, enemy: EnemyState, eye: Inner) -> Floats2:
        """Its cone from a point, cut by obstacles, as a triangle fan."""
        reach = enemy.archetype.sight_range if enemy.alive else 0.0
        angle, mask = math.radians(self.sight_angle(enemy)), self.eyes(enemy.archetype).sight_mask
        return self._terrain.collision.view_outline(eye, self.gaze(enemy), angle, reach, mask)

    def awareness(self, enemy: EnemyState, other: BodyState | None) -> tuple[float, int]:
        """The level and the stage of an awareness that is not gradual."""
        memories = self.memories
        if memories.seeing(enemy) if other is None else self.sees(enemy, other):
            return 1.0, 2
        known = memories.target(enemy) if other is None else memories.recall(enemy, other)
        return (0.5, 1) if known else (0.0, 0)

    def kernels(self) -> Iterable[Kernel]:
        return (*_senses.KERNELS, first_body)

    def kernels_for_feature(self, feature: Feature) -> Iterable[Kernel]:
        if feature != "sphere_casts":
            return ()
        from lurker.geometry._sphere_cast import sphere_kernel

        return (sphere_kernel(self._terrain.collision),)

    def kernels_for(self, profile: Profile) -> Iterable[Kernel]:
        if "enemies" in profile.sight.blocked_by:
            yield block_by_bodies
        if profile.hearing.sensitivity and not profile.hearing.through_walls:
            yield from (list_detours, take_shorter)

    def prepare(self, archetype: Archetype) -> None:
        profile = archetype.profile
        round_corners = profile.hearing.sensitivity and not profile.hearing.through_walls
        air = self._air(profile) if round_corners else -1
        archetype.parts[self] = eyes_of(archetype, self._core.clock, self._core.frame, air)
        self.senses.bodies_block |= "enemies" in profile.sight.blocked_by

    def reserve(self, slots: int) -> None:
        self.senses.reserve(self._core.space.table, self._core.alarms.at)
        self.memories.follow_tables()

    def sense(self, tick: int) -> None:
        self.refresh()
        if self.senses.noises:
            self._sense_with_noises(tick)
        else:
            self.notices = self.senses.tick(tick)
        self._learned(self.senses.updated)

    def react(self, tick: int) -> None:
        if not self.notices:
            return
        core, makers = self._core, self._makers
        bodies: list[Any] = core.roster.bodies
        post, point_out, now = core.events.post, core.frame.point_out, core.clock.now
        for slot, news, who, x, y, z, loudness in self.notices:
            enemy, other = bodies[slot], None if who == NOBODY else bodies[who]
            if other is None or news == _HEARD:
                by = other and other.handle
                post(makers[_HEARD](now, enemy.handle, by, point_out(x, y, z), loudness), enemy)
            else:
                post(makers[news](now, enemy.handle, other.handle, point_out(x, y, z)), enemy)

    def on_add(self, body: BodyState) -> None:
        if isinstance(body, TargetState):
            self.senses.presences["team"][body.slot] = self._core.roster.teams.number(body.team)
            self.senses.presences["standing"][body.slot] = body.standing
        elif body.alive:
            self.senses.wake(body.slot, body.id % _PHASES)
        if body.alive:
            self.senses.show(body.slot)

    def on_configure(self, enemy: EnemyState, old: Archetype | None) -> None:
        self.senses.equip(enemy.slot, self.eyes(enemy.archetype).row, enemy.archetype.team)

    def on_team_changed(self, enemy: EnemyState) -> None:
        self._erase_from_memories(enemy)
        self.senses.show(enemy.slot)

    def on_hostility_changed(self, enemy: EnemyState) -> None:
        """Drop what it knows of those that it no longer hunts."""
        records = self.senses.scene.records[enemy.slot]
        for who in records["who"][records["source"] > 0].tolist():
            other = self._core.roster.body_at(who)
            if other and not enemy.archetype.hunts(other.team) and self._forget(enemy, who):
                self._lost(enemy, other)

    def on_death(self, body: BodyState) -> None:
        if isinstance(body, EnemyState):
            self.senses.switch_off(body.slot)
        self._erase_from_memories(body)

    def on_revive(self, target: TargetState) -> None:
        self.senses.show(target.slot)

    def on_remove(self, body: BodyState) -> None:
        self.senses.clear(body.slot)

    def on_level_changed(self, fixture: Entity | None) -> None:
        airs, meshes = self.senses.airs, self._terrain.meshes
        self.senses.airs = {number: air for number, air in airs.items() if air.mesh in meshes}
        for air in airs.values():
            air.forget()

    def save(self, out: Writer) -> None:
        used = len(self._core.roster.bodies)
        out.arrays |= {name: column[:used] for name, column in _stored.columns(self.senses.scene)}
        out.meta["noises"], out.meta["ambient_light"] = self.senses.noises, self.light.ambient
        if sites := self._repeats.to_data():
            out.meta["noise_sites"] = sites

    def load(self, saved: Reader) -> None:
        used = len(self._core.roster.bodies)
        for name, column in _stored.columns(self.senses.scene):
            if name in saved.arrays or name not in _stored.ADDED:
                column[:used] = saved.arrays[name]
        self.senses.noises = [tuple(noise) for noise in saved.meta["noises"]]
        self.light.ambient = float(saved.meta["ambient_light"])
        self._repeats.restore(saved.meta.get("noise_sites", []))
        self.senses.reconsider()

    def snapshot(self) -> Facts:
        return {"ambient_light": self.light.ambient}

    def snapshot_body(self, body: BodyState) -> Facts:
        if not isinstance(body, EnemyState):
            return {}
        archetype, mask = body.archetype, self.eyes(body.archetype).sight_mask
        return {
            "sight": (archetype.sight_range, self.sight_angle(body), body.eye_height(), mask),
            "visible": [each.id for each in self.memories.visible(body)],
        }

    def explain(self, enemy: EnemyState, other: BodyState) -> Facts:
        frame, alive = self._core.frame, enemy.alive and other.alive
        hunted = alive and other is not enemy and enemy.archetype.hunts(other.team)
        distance, cosine = math.dist(enemy.place()[:2], other.place()[:2]), 1.0
        in_range = in_height = in_view = False
        blockage = None
        if alive:
            view = view_of(self.senses.scene, enemy.slot, other.slot)
            distance, cosine, in_range, in_height, in_view = view
            blockage = self.sightlines.blockage(enemy, other, self.eyes(enemy.archetype).sight_mask)
        return {
            "hunted": hunted,
            "seen": self.sees(enemy, other),
            "distance": distance * frame.units_per_metre,
            "range": enemy.archetype.sight_range * frame.units_per_metre if alive else 0.0,
            "in_range": in_range,
            "in_height": in_height,
            "angle": math.degrees(math.acos(min(max(cosine, -1.0), 1.0))),
            "half_angle": self.sight_angle(enemy) / 2,
            "in_view": in_view,
            "blocked_at": blockage and frame.point_out(*blockage[0]),
            "blocked_by": blockage and blockage[1],
            "heard": self._heard(enemy, other),
        }

    def _sense_with_noises(self, tick: int) -> None:
        """A noise that repeats goes into the memory only of those who have not yet heard it."""
        sites: dict[Inner, Site] = {}
        repeats = set()
        for number, (x, y, z, radius, who) in enumerate(self.senses.noises):
            if who == NOBODY:
                site = sites[x, y, z] = self._repeats.note((x, y, z), radius)
                repeats |= {number} if site.heard_by else set()
        known = {site for site in sites.values() if site.heard_by}
        self.notices = self.senses.tick(tick, repeats)
        for slot, news, who, x, y, z, loudness in self.notices if sites else ():
            enemy, heard = self._core.roster.bodies[slot], sites.get((x, y, z))
            if enemy and heard and (news, who) == (News.HEARD, NOBODY):
                if heard in known and enemy.id not in heard.heard_by:
                    slots = np.array([slot], np.int32)
                    self.senses.tell(slots, NOBODY, (x, y, z), Source.NOISE, tick, loudness)
                heard.heard_by.add(enemy.id)

    def _heard(self, enemy: EnemyState, other: BodyState) -> float | None:
        """The seconds since an enemy last heard a body."""
        clock, row = self._core.clock, self.memories.row_of(enemy, other)
        ended: int = 0 if row == NOBODY else self.memories.records.heard_by[enemy.slot, row]
        return max(clock.now - (ended - 1) / clock.rate, 0.0) if ended else None

    def _air(self, profile: Profile) -> int:
        """Sound takes the listener's own mesh, unless doorways would be too small for that."""
        if self.hears_in_flight(profile):
            return _senses.FLOWN
        size, standard = size_of(profile), size_of(Profile())
        if size.radius > standard.radius or not profile.movement.navmesh:
            size = standard
        mesh = self._terrain.mesh_for(size)
        meshes = self._terrain.meshes
        airs = self.senses.airs = {
            n: air for n, air in self.senses.airs.items() if air.mesh in meshes
        }
        for number, air in airs.items():
            if air.mesh is mesh:
                return number
        number = min(set(range(len(airs) + 1)) - airs.keys())
        collision, side = self._terrain.collision, self._core.frame.side
        airs[number] = UprightAir(mesh, collision, side) if side else Air(mesh, collision)
        return number

    def _learned(self, slots: Ints) -> None:
        for listener in self.after_learning:
            listener(slots)

    def _forget(self, enemy: EnemyState, who: int) -> bool:
        """Returns whether the enemy had that body in sight."""
        slots = np.array([enemy.slot], np.int32)
        lost = self.senses.forget(slots, who, self._core.clock.tick)
        self._learned(slots)
        return bool(lost)

    def _erase_from_memories(self, body: BodyState) -> None:
        known = self.senses.presences["known"].item(body.slot)
        lost = self.senses.hide(body.slot, self._core.clock.tick)
        if known:
            self._learned(self.senses.listeners())
        for enemy in self._core.roster.enemies_at(lost):
            self._lost(enemy, body)

    def _lost(self, enemy: EnemyState, body: BodyState) -> None:
        at = body.position()
        self._core.events.emit("Lost", enemy, enemy=enemy.handle, target=body.handle, position=at)
