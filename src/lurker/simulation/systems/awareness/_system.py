"""The awareness system: meters that fill while a body shows, and what else overrules sight."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from functools import partial
from typing import Literal

import numpy as np

from lurker._jit import Floats, Floats2, Table, table
from lurker.senses import _lookout, _noticing
from lurker.senses._awareness import AwarenessStage
from lurker.senses._exposure import AwarenessParameters
from lurker.senses._lookout import Silhouette
from lurker.senses._noticing import Noticing
from lurker.senses._tables import Source
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, Entity
from lurker.simulation.core._features import Feature
from lurker.simulation.core._stored import Reader, Writer, under, within
from lurker.simulation.core._system import Facts, Kernel, System
from lurker.simulation.profiles._body import STANDARD
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.awareness._hiding import HidingPlaceState, hideouts_of
from lurker.simulation.systems.combat._attacks import sees_parts
from lurker.simulation.systems.perception._system import PerceptionSystem
from lurker.simulation.systems.terrain._system import TerrainSystem

Alertness = Literal["unaware", "suspicious", "alert"]
STAGES: tuple[Alertness, ...] = ("unaware", "suspicious", "alert")

STORED_ENTRY = {name: name for name in ("level", "tick", "who", "stage", "watching")}
"""The stored name of each field of an `AwarenessEntry`, with the field that holds it today."""

_FACTORS = ("distance", "angle", "light", "stance", "speed", "nerves")
_WALKER = Silhouette(STANDARD.height, STANDARD.radius, still=False)


def _overrules_sight(profile: Profile) -> bool:
    return sees_parts(profile) or profile.sight.dark_range is not None


class AwarenessSystem(System):
    """Its kernels are compiled and run only once a profile or a hiding place needs them."""

    events = ("AwarenessChanged",)

    def __init__(self, core: Core, terrain: TerrainSystem, perception: PerceptionSystem) -> None:
        self._core = core
        self._perception = perception
        self._senses = perception.senses
        terrain.makers["hiding_place"] = partial(HidingPlaceState, core.space)

    def gradual(self, enemy: EnemyState, other: BodyState | None) -> tuple[float, int] | None:
        """The level and the stage of its awareness of a body, or the most for any, if gradual."""
        noticing = self._senses.noticing
        if not (noticing and enemy.alive and enemy.profile.awareness.gradual):
            return None
        if self._perception.awareness(enemy, other)[0] == 1.0:
            return 1.0, AwarenessStage.ALERT
        best = (0.0, 0)
        for level, _, who, stage, _ in noticing.entries[enemy.slot].tolist():
            if level and (other is None or (other.alive and who == other.slot)):
                best = (max(best[0], level), max(best[1], stage))
        return best

    def jumpy(self, enemy: EnemyState) -> bool:
        """Whether a recent scare makes it quicker to notice."""
        until = self._perception.memories.watchers.jumpy_until
        return enemy.alive and bool(self._core.clock.tick < until[enemy.slot])

    def notice_rates(self, enemy: EnemyState, feet: Floats2) -> Floats:
        """For each point, the awareness a second that a walker there would cause."""
        rates = np.zeros(len(feet))
        if enemy.alive:
            self._perception.refresh()
            slots = np.array([enemy.slot], np.int32)
            found = self._perception.lookout().scan(self._senses.scene, slots, feet, _WALKER)
            rates[found["point"]] = found["rate"]
        return rates * (max(enemy.profile.awareness.jumpiness, 1e-9) if self.jumpy(enemy) else 1.0)

    def noticers_of(self, body: BodyState) -> dict[EnemyState, float]:
        """Each enemy's awareness of a body, where that is not 0, the highest first."""
        records, noticing = self._senses.records, self._senses.noticing
        slots = np.nonzero((records["who"] == body.slot) & (records["source"] > 0))[0]
        if noticing:
            slots = np.array(sorted({*slots.tolist(), *noticing.holders(body.slot)[0].tolist()}))
        levels = [
            (enemy, (self.gradual(enemy, body) or self._perception.awareness(enemy, body))[0])
            for enemy in self._core.roster.enemies_at(slots.tolist())
        ]
        levels.sort(key=lambda pair: (-pair[1], pair[0].id))
        return {enemy: level for enemy, level in levels if level}

    def kernels_for_feature(self, feature: Feature) -> Iterable[Kernel]:
        return (*_noticing.KERNELS, *_lookout.KERNELS) if feature == "stealth" else ()

    def kernels_for(self, profile: Profile) -> Iterable[Kernel]:
        return _noticing.KERNELS if _overrules_sight(profile) else ()

    def prepare(self, archetype: Archetype) -> None:
        if _overrules_sight(archetype.profile):
            self._perception.noticing()
            archetype.parts[self] = self._parameters(archetype.profile)

    def sense(self, tick: int) -> None:
        """Announce changes of stage, and put glimpses in memory."""
        if noticing := self._senses.noticing:
            for slot, who, old, new, glimpsed in noticing.stirs:
                if glimpsed and (other := self._core.roster.bodies[who]):
                    self._perception.tell([slot], who, other.place(), Source.GLIMPSE)
                self._changed_stage(slot, who, old, new)

    def on_configure(self, enemy: EnemyState, old: Archetype | None) -> None:
        if noticing := self._senses.noticing:
            slot = enemy.slot
            noticing.parameters[slot : slot + 1] = enemy.archetype.parts.get(self, 0)
            if not enemy.profile.awareness.gradual:
                noticing.entries[slot] = 0

    def on_team_changed(self, enemy: EnemyState) -> None:
        self._erase(enemy)

    def on_hostility_changed(self, enemy: EnemyState) -> None:
        """It ceases to be aware of those that it no longer hunts."""
        if noticing := self._senses.noticing:
            for row in np.flatnonzero(noticing.entries["level"][enemy.slot]).tolist():
                other = self._core.roster.bodies[noticing.entries["who"].item(enemy.slot, row)]
                if not (other and enemy.archetype.hunts(other.team)):
                    self._let_go(noticing, enemy.slot, row)

    def on_death(self, body: BodyState) -> None:
        if noticing := self._senses.noticing:
            noticing.entries[body.slot] = 0
        self._erase(body)

    def on_level_changed(self, fixture: Entity | None) -> None:
        if isinstance(fixture, HidingPlaceState):
            places, frame = self._core.roster.of_type(HidingPlaceState), self._core.frame
            self._perception.noticing().hideouts = hideouts_of(places, frame.units_per_metre)

    def save(self, out: Writer) -> None:
        noticing = self._senses.noticing
        if noticing and noticing.entries["level"].any():
            slots, rows = np.nonzero(noticing.entries["level"])
            held = {name: noticing.entries[key][slots, rows] for name, key in STORED_ENTRY.items()}
            held |= {"slot": slots.astype(np.int32), "row": rows.astype(np.int32)}
            out.arrays |= under("stealth/inklings", held)

    def load(self, saved: Reader) -> None:
        if within("stealth/inklings", saved.arrays):
            slots, rows = (saved.arrays[f"stealth/inklings/{name}"] for name in ("slot", "row"))
            entries = self._perception.noticing().entries
            for name, field in STORED_ENTRY.items():
                entries[field][slots, rows] = saved.arrays[f"stealth/inklings/{name}"]

    def snapshot_body(self, body: BodyState) -> Facts:
        if not isinstance(body, EnemyState):
            return {}
        profile = body.profile
        return {"gradual": profile.awareness.gradual, "dark_range": profile.sight.dark_range}

    def explain(self, enemy: EnemyState, other: BodyState) -> Facts:
        """Light, hiding places and partial cover overrule what plain sight has said."""
        if not ((noticing := self._senses.noticing) and enemy.alive and other.alive):
            return {}
        self._perception.refresh()
        look = noticing.look(self._senses.scene, enemy.slot, other.slot, self._core.clock.tick)
        plain, scale = self._perception.explain(enemy, other), self._core.frame.units_per_metre
        facts = {
            "range": look["range"] * scale,
            "in_range": plain["in_range"] and plain["distance"] / scale <= look["range"] + 1e-9,
            "concealed": look["concealed"],
        }
        if look["shown"] and plain["blocked_by"] != "enemy":
            facts["blocked_at"] = facts["blocked_by"] = None
        if enemy.profile.awareness.gradual or enemy.profile.sight.dark_range is not None:
            facts["light"] = look["light"]
        if enemy.profile.awareness.gradual:
            factors = {name: look[f"by_{name}"] for name in _FACTORS}
            facts["exposure"] = {"rate": look["rate"], "shown": look["shown"], **factors}
        return facts

    def _parameters(self, profile: Profile) -> Table[AwarenessParameters]:
        awareness, dark_range, clock = profile.awareness, profile.sight.dark_range, self._core.clock
        values = {
            "dark_range": dark_range or 0.0,
            "near_time": awareness.time[0],
            "far_time": awareness.time[1],
            "drain": 1 / (awareness.drain * clock.rate),
            "hold_ticks": clock.ticks(awareness.hold),
            "jumpy_ticks": clock.ticks(awareness.jumpy_for),
            "sees_parts": sees_parts(profile),
            "minds_light": dark_range is not None,
        }
        row = table(AwarenessParameters, 1)
        for name in row.dtype.names:
            row[name] = values[name] if name in values else getattr(awareness, name)
        return row

    def _erase(self, body: BodyState) -> None:
        """Have every enemy cease to be aware of a body."""
        if noticing := self._senses.noticing:
            slots, rows = noticing.holders(body.slot)
            for slot, row in zip(slots.tolist(), rows.tolist(), strict=True):
                self._let_go(noticing, slot, row)

    def _let_go(self, noticing: Noticing, slot: int, row: int) -> None:
        who, stage = (noticing.entries[name].item(slot, row) for name in ("who", "stage"))
        noticing.entries[slot, row] = 0
        self._changed_stage(slot, who, stage, AwarenessStage.UNAWARE)

    def _changed_stage(self, slot: int, who: int, old: int, new: int) -> None:
        """No stage is skipped, so that a game can count on each one's event."""
        enemy, other = self._core.roster.bodies[slot], self._core.roster.bodies[who]
        assert enemy is not None
        assert other is not None
        passed = STAGES[old : new + 1] if old < new else STAGES[new : old + 1][::-1]
        between = {"enemy": enemy.handle, "target": other.handle}
        for before, after in itertools.pairwise(passed):
            self._core.events.emit("AwarenessChanged", enemy, **between, old=before, new=after)
