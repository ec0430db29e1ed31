"""The squad system: shouting, finding bodies, and surrounding a target."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lurker.geometry._frame import Inner
from lurker.senses import _lookout, _noticing
from lurker.senses._lookout import Silhouette
from lurker.senses._tables import NOBODY, News, Source
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, TargetState
from lurker.simulation.core._stored import Meta, Reader, Writer, inner
from lurker.simulation.core._system import Kernel, System
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.movement._system import MovementSystem
from lurker.simulation.systems.perception._system import PerceptionSystem
from lurker.simulation.systems.squads._ring import Rings

_LYING = Silhouette(height=0.5, radius=0.3, still=True)
_LOOKS_FOR_BODIES = 0.2  # seconds between looks
_HOT_TRAIL = 10.0  # seconds for which news of a target matters more than a body
_USUAL_SHOUT = 20.0  # metres


class _Shout(NamedTuple):
    """One that will be heard in the next tick. Bodies are ids, and 0 is nobody."""

    shouter: int
    target: int
    place: Inner


class SquadSystem(System):
    """What the ``group`` section of a profile turns on."""

    events = ("Shouted", "BodyFound")

    def __init__(self, core: Core, movement: MovementSystem, perception: PerceptionSystem) -> None:
        self._core = core
        self._perception = perception
        self.rings = Rings(core, movement, perception)
        self._finders: dict[int, EnemyState] = {}
        self._corpses: dict[int, EnemyState] = {}
        self._leaders: dict[EnemyState, BodyState] = {}
        self._any_shout = False
        self._shouts: list[_Shout] = []
        self._shouts_again: dict[int, int] = {}  # the tick at which each that has shouted may again
        self._found: dict[int, list[str | int]] = {}  # who has found each corpse

    def shout(self, enemy: EnemyState, radius: float | None = None) -> None:
        """Tell the team-mates in earshot what an enemy last knew, or else where it stands."""
        memories = self._perception.memories
        radius = (enemy.profile.group.shout or _USUAL_SHOUT) if radius is None else radius
        place = memories.last_known(enemy) or enemy.place()
        self._call_out(enemy, radius, memories.target(enemy), place)

    def leader_of(self, enemy: EnemyState) -> BodyState | None:
        """Whom it keeps company with."""
        return self._leaders.get(enemy)

    def set_leader(self, enemy: EnemyState, leader: BodyState | None) -> None:
        """Give an enemy somebody to keep company with, or nobody."""
        self._leaders.pop(enemy, None)
        self._leaders |= {enemy: leader} if leader else {}
        self._mind_leader(enemy)
        self._core.space.poses.minds[enemy.slot] = (
            leader.slot if isinstance(leader, TargetState) else NOBODY
        )
        self._core.alarms.wake(enemy)

    def kernels_for(self, profile: Profile) -> Iterable[Kernel]:
        return (*_noticing.KERNELS, *_lookout.KERNELS) if profile.group.finds_bodies else ()

    def prepare(self, archetype: Archetype) -> None:
        self._any_shout |= archetype.profile.group.shout > 0
        if archetype.profile.group.finds_bodies:
            self._perception.lookout()

    def react(self, tick: int) -> None:
        self.rings.places.clear()
        if self._shouts:
            self._deliver()
        if self._any_shout or self._shouts_again:
            self._shout_on_sight(tick)
        if self._finders and self._corpses:
            period = max(round(_LOOKS_FOR_BODIES * self._core.clock.rate), 1)
            if tick % period == 0:
                self._find_bodies()

    def on_configure(self, enemy: EnemyState, old: Archetype | None) -> None:
        if enemy in self._leaders:
            self._mind_leader(enemy)
        if not enemy.alive:
            self.on_death(enemy)
        elif enemy.profile.group.finds_bodies:
            self._finders[enemy.id] = enemy
        else:
            self._finders.pop(enemy.id, None)

    def on_death(self, body: BodyState) -> None:
        if isinstance(body, EnemyState):
            self._corpses[body.id] = body
            self._shouts_again.pop(body.id, None)
            self._finders.pop(body.id, None)

    def on_remove(self, body: BodyState) -> None:
        self._corpses.pop(body.id, None)
        self._found.pop(body.id, None)
        if isinstance(body, EnemyState):
            self._leaders.pop(body, None)
        for enemy in [each for each, leader in self._leaders.items() if leader is body]:
            self.set_leader(enemy, None)

    def is_unused(self) -> bool:
        return not self._leaders

    def save_body(self, body: BodyState, out: Writer) -> Meta:
        leader = self.leader_of(body) if isinstance(body, EnemyState) else None
        return {"escorts": leader.id} if leader else {}

    def load_body(self, body: BodyState, data: Meta, saved: Reader) -> None:
        leader = self._core.roster.body(data.get("escorts", 0))
        if leader and isinstance(body, EnemyState):
            self._leaders[body] = leader
            self._mind_leader(body)

    def save(self, out: Writer) -> None:
        shouts = [{"shouter": by, "target": of, "place": at} for by, of, at in self._shouts]
        out.meta.setdefault("stealth", {}).setdefault("teamwork", {}).update(
            shouts=shouts, hoarse=list(self._shouts_again.items()), found=list(self._found.items())
        )

    def load(self, saved: Reader) -> None:
        data = saved.meta["stealth"]["teamwork"]
        self._shouts = [
            _Shout(each["shouter"], each["target"], inner(each["place"])) for each in data["shouts"]
        ]
        self._shouts_again, self._found = dict(data["hoarse"]), dict(data["found"])

    def _mind_leader(self, enemy: EnemyState) -> None:
        """Avoidance ignores targets that are not seen, but a friend is no secret."""
        leader = self._leaders.get(enemy)
        friend = leader.slot + 1 if isinstance(leader, TargetState) else 0
        self._perception.senses.scene.parameters["friend"][enemy.slot] = friend

    def _call_out(
        self, enemy: EnemyState, radius: float, about: BodyState | None, place: Inner
    ) -> None:
        self._perception.make_noise(enemy.place(), radius, enemy)
        self._shouts.append(_Shout(enemy.id, about.id if about else 0, place))
        target, at = about and about.handle, self._core.frame.point_out(*place)
        self._core.events.emit("Shouted", enemy, enemy=enemy.handle, target=target, position=at)

    def _deliver(self) -> None:
        roster, shouts, self._shouts = self._core.roster, self._shouts, []
        for id, target, place in shouts:
            if shouter := roster.enemies.get(id):
                hearers = roster.enemies_at(
                    slot
                    for slot, news, who, *_ in self._perception.notices
                    if news == News.HEARD and who == shouter.slot
                )
                mates = [each for each in hearers if each.team == shouter.team]
                self._perception.inform(mates, roster.body(target), place)

    def _shout_on_sight(self, tick: int) -> None:
        roster, notices = self._core.roster, self._perception.notices
        again = [roster.enemies[id] for id, due in self._shouts_again.items() if due <= tick]
        for enemy in again:
            del self._shouts_again[enemy.id]
        spotters = roster.enemies_at(slot for slot, news, *_ in notices if news == News.SPOTTED)
        for enemy in again + spotters:
            group, able = (
                enemy.profile.group,
                not (enemy.id in self._shouts_again or enemy.stunned()),
            )
            if group.shout and able and self._perception.memories.seeing(enemy):
                self._shouts_again[enemy.id] = tick + self._core.clock.ticks(group.shout_interval)
                self.shout(enemy)

    def _find_bodies(self) -> None:
        perception = self._perception
        corpses = [self._corpses[id] for id in sorted(self._corpses)]
        slots = np.array([self._finders[id].slot for id in sorted(self._finders)], np.int32)
        places = np.array([corpse.place() for corpse in corpses])
        sightings = perception.lookout().scan(perception.senses.scene, slots, places, _LYING)
        for slot, point, *_ in sightings[sightings["rate"] > 0.0].tolist():
            (enemy,), corpse = self._core.roster.enemies_at([slot]), corpses[point]
            if corpse.team == enemy.team and enemy.owner() not in self._found.get(corpse.id, ()):
                self._found.setdefault(corpse.id, []).append(enemy.owner())
                self._raise_alarm(enemy, corpse)

    def _raise_alarm(self, enemy: EnemyState, corpse: EnemyState) -> None:
        clock, at = self._core.clock, corpse.position()
        self._core.events.emit(
            "BodyFound", enemy, enemy=enemy.handle, body=corpse.handle, position=at
        )
        lead = self._perception.memories.recall(enemy)
        if lead and lead.who != NOBODY and clock.now - lead.tick / clock.rate < _HOT_TRAIL:
            return
        self._perception.tell([enemy.slot], NOBODY, corpse.place(), Source.BODY)
        if enemy.profile.group.shout:
            self._call_out(enemy, enemy.profile.group.shout, None, corpse.place())
