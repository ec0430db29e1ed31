"""Shouting, finding bodies, and taking turns to strike."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lurker.geometry._frame import Inner
from lurker.senses._lookout import Silhouette
from lurker.senses._tables import NOBODY, News, Source
from lurker.simulation._body import Body
from lurker.simulation._enemy import Enemy
from lurker.simulation._events import BodyFound, Shouted
from lurker.simulation._searches import owner_of

if TYPE_CHECKING:
    from lurker.simulation._world import World

_LYING = Silhouette(height=0.5, radius=0.3, still=True)
_LOOKS_FOR_BODIES = 0.2  # seconds between looks
_HOT_TRAIL = 10.0  # seconds for which news of a target matters more than a body
_KEEPS_ITS_PLACE = 0.5  # seconds for which an attacker that has stopped asking stays in the queue


class _Shout(NamedTuple):
    """One that will be heard in the next tick. Bodies are ids, and 0 is nobody."""

    shouter: int
    target: int
    place: Inner


class _Turn(NamedTuple):
    """An attacker's hold on a victim, or its place in the queue for one, up to a tick."""

    victim: int
    until: int
    striking: bool


class Teamwork:
    """What the ``group`` section of a profile turns on."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._finders: dict[int, Enemy] = {}
        self._corpses: dict[int, Enemy] = {}
        self._criers = False
        self._shouts: list[_Shout] = []
        self._hoarse: dict[int, int] = {}  # the tick at which each that has shouted does so again
        self._found: dict[int, list[str | int]] = {}  # who has found each corpse
        self._turns: dict[int, _Turn] = {}  # by attacker, in order of asking

    def enrol(self, enemy: Enemy) -> None:
        """Note what an enemy's profile has it do, or that it is dead."""
        group = enemy._profile.group
        self._criers |= group.shout > 0
        if not enemy._alive:
            self._corpses[enemy._id] = enemy
            self._hoarse.pop(enemy._id, None)
            self._turns.pop(enemy._id, None)
        if enemy._alive and group.finds_bodies:
            self._finders[enemy._id] = enemy
        else:
            self._finders.pop(enemy._id, None)

    def take_away(self, body: Body) -> None:
        """Note that a corpse is leaving."""
        self._corpses.pop(body._id, None)
        self._found.pop(body._id, None)

    def shout(self, enemy: Enemy, radius: float, target: Body | None, place: Inner) -> None:
        """Make a sound that tells the team-mates who hear it of a place."""
        world = self._world
        world._senses.noises.append((*enemy._place(), radius, enemy._slot))
        self._shouts.append(_Shout(enemy._id, target._id if target else 0, place))
        position = world._frame.point_out(*place)
        world._emit(Shouted(time=world.time, enemy=enemy, target=target, position=position), enemy)

    def tick(self, tick: int, notices: list[Any]) -> None:
        """Act on what the senses have just found."""
        if self._shouts:
            self._deliver(notices)
        if self._criers or self._hoarse:
            self._cry(tick, notices)
        if self._finders and self._corpses:
            period = max(round(_LOOKS_FOR_BODIES * self._world._clock.rate), 1)
            if tick % period == 0:
                self._find_bodies(tick)

    def take_turn(self, enemy: Enemy, victim: Body) -> bool:
        """Whether an enemy may strike now. If not, it queues, and keeps its place by asking."""
        clock, attack = self._world._clock, enemy._profile.attack
        self._turns = {id: turn for id, turn in self._turns.items() if turn.until > clock.tick}
        mine = self._turns.get(enemy._id)
        if mine and (mine.striking or mine.victim != victim._id):
            del self._turns[enemy._id]
        ahead, passed = 0, False
        for id, turn in self._turns.items():
            passed |= id == enemy._id
            ahead += turn.victim == victim._id and (turn.striking or not passed)
        free = ahead < enemy._profile.group.attackers
        held = max(clock.ticks(attack.wind_up) + 1, clock.ticks(attack.cooldown))
        ticks = held if free else clock.ticks(_KEEPS_ITS_PLACE)
        self._turns[enemy._id] = _Turn(victim._id, clock.tick + ticks, free)
        return free

    def to_data(self) -> dict[str, Any]:
        """All that lasts, by name."""
        return {
            "shouts": [shout._asdict() for shout in self._shouts],
            "hoarse": list(self._hoarse.items()),
            "found": list(self._found.items()),
            "turns": [(id, turn._asdict()) for id, turn in self._turns.items()],
        }

    def restore(self, data: dict[str, Any]) -> None:
        """The reverse of `to_data`."""
        self._shouts = [_Shout(**each | {"place": tuple(each["place"])}) for each in data["shouts"]]
        self._hoarse, self._found = dict(data["hoarse"]), dict(data["found"])
        self._turns = {id: _Turn(**turn) for id, turn in data["turns"]}

    def _deliver(self, notices: list[Any]) -> None:
        world, shouts, self._shouts = self._world, self._shouts, []
        for id, target, place in shouts:
            if shouter := world._roster.enemies.get(id):
                slots = [
                    slot
                    for slot, news, who, *_ in notices
                    if news == News.HEARD and who == shouter._slot
                ]
                mates = [e for e in world._roster.enemies_at(slots) if e._team == shouter._team]
                world._manager.inform(mates, world.find(target), place)

    def _cry(self, tick: int, notices: list[Any]) -> None:
        roster = self._world._roster
        again = [roster.enemies[id] for id, due in self._hoarse.items() if due <= tick]
        for enemy in again:
            del self._hoarse[enemy._id]
        spotters = roster.enemies_at(slot for slot, news, *_ in notices if news == News.SPOTTED)
        for enemy in again + spotters:
            group = enemy._profile.group
            if group.shout and enemy._id not in self._hoarse and enemy.sees() and not enemy.stunned:
                self._hoarse[enemy._id] = tick + self._world._clock.ticks(group.shout_interval)
                self.shout(enemy, group.shout, enemy.target, enemy._focus()[:3])

    def _find_bodies(self, tick: int) -> None:
        world = self._world
        corpses = [self._corpses[id] for id in sorted(self._corpses)]
        slots = np.array([self._finders[id]._slot for id in sorted(self._finders)], np.int32)
        places = np.array([corpse._place() for corpse in corpses])
        sightings = world._stealth.lookout().scan(world._senses.scene, slots, places, _LYING)
        for slot, point, *_ in sightings[sightings["rate"] > 0.0].tolist():
            (enemy,), corpse = world._roster.enemies_at([slot]), corpses[point]
            if corpse._team != enemy._team or owner_of(enemy) in self._found.get(corpse._id, ()):
                continue
            self._found.setdefault(corpse._id, []).append(owner_of(enemy))
            event = BodyFound(time=world.time, enemy=enemy, body=corpse, position=corpse.position)
            world._emit(event, enemy)
            lead = enemy.memory
            if lead and lead.target and world.time - lead.time < _HOT_TRAIL:
                continue
            place = corpse._place()
            world._senses.tell(np.array([slot], np.int32), NOBODY, place, Source.BODY, tick)
            if enemy._profile.group.shout:
                self.shout(enemy, enemy._profile.group.shout, None, place)
