"""The director system: reads stress, spawns and takes back enemies, and steers a hunter."""

from __future__ import annotations

import dataclasses
import math
from typing import Any

from lurker._errors import warn
from lurker.geometry._frame import Inner
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import BodyState, EnemyState, TargetState
from lurker.simulation.core._stored import Meta, Reader, Writer, inner
from lurker.simulation.core._system import Facts, System
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.director._director import PRESSING, DirectorState, Progress
from lurker.simulation.systems.director._ground import Ground
from lurker.simulation.systems.director._pacing import Pacing
from lurker.simulation.systems.director._sites import Sites
from lurker.simulation.systems.director._stress import Stress
from lurker.simulation.systems.movement._system import MovementSystem
from lurker.simulation.systems.perception._system import PerceptionSystem
from lurker.simulation.systems.terrain._system import TerrainSystem
from lurker.simulation.systems.thinking._system import ThinkingSystem

_EVERY = 0.25  # seconds between rounds
_SPAWNS, _RECALLS = 3, 2  # at most, in one round, so that no frame stalls
_LEFT_BEHIND = 1.5  # times the greatest distance of spawning
_WARNS_AFTER = 60  # fruitless searches before the first spawn, which take 15 s
_NOWHERE = (
    "The director has found nowhere to spawn that is out of every target's view, within `distance` "
    "of one, and joined to it by a walk. On open ground, give add_director a view_range (how far "
    "the player can see) or spawn_points."
)
_SPREAD = 1.5  # metres round a spawn point
_HINT_EVERY, _HINT_WITHIN = (12.0, 20.0), (5.0, 10.0)  # seconds; metres from the target
_STORED_PROGRESS = (
    *("phase", "elapsed", "lasts", "budget", "mob", "mob_in", "mob_at", "wave", "sent"),
    *("misses", "hint_in", "enabled", "pressure", "slack"),
)
_TOLD = {
    "spawn": "the director told it where the target was as it appeared",
    "near": "the director sent it near the target, without telling it the spot",
    "off": "the director drew it off",
}


class DirectorSystem(System):
    """Runs each director four times a second, after all else in the tick."""

    events = ("PhaseChanged",)

    def __init__(
        self,
        core: Core,
        terrain: TerrainSystem,
        movement: MovementSystem,
        perception: PerceptionSystem,
        thinking: ThinkingSystem,
    ) -> None:
        self._core = core
        self._movement = movement
        self._perception = perception
        self._thinking = thinking
        self._sites = Sites(terrain.collision, core.flat)
        self._directors: list[DirectorState] = []
        self._told: dict[BodyState, tuple[str, float]] = {}  # what, and when

    def add(self, pacing: Pacing) -> DirectorState:
        """Add a new director. All that its enemies need is checked and baked now."""
        for profile in pacing.cast():
            self._core.brains.check(profile)
            archetype, mover = (
                self._core.roster.archetype(profile),
                self._movement.mover_for(profile),
            )
            for index, place in enumerate(pacing.spawn_points):
                mover.snap(archetype, place, f"spawn_points[{index}]")
        director = self._enter(DirectorState(self._core.space, pacing))
        director.begin(self._core.seed)
        return director

    def stress_of(self, director: DirectorState, target: BodyState) -> Stress:
        """A target's stress, which starts calm."""
        if target.id not in director.stresses:
            director.stresses[target.id] = Stress(target.place(), target.health or 0.0)
        return director.stresses[target.id]

    def resolve(self, tick: int) -> None:
        if self._directors and tick % (ticks := self._core.clock.ticks(_EVERY)) == 0:
            for director in self._directors:
                self._run(director, ticks / self._core.clock.rate)

    def on_death(self, body: BodyState) -> None:
        self._told.pop(body, None)
        for director in self._directors:
            if director.stresses.pop(body.id, None) and body.health == 0:
                director.ease_off()
            if not isinstance(body, EnemyState):
                continue
            director.members.pop(body, None)
            if director.hunter is body:
                director.hunter = None
            for target in self._targets(director) if body.health == 0 else ():
                self.stress_of(director, target).witness_death(
                    math.dist(body.place(), target.place())
                )

    def on_team_changed(self, enemy: EnemyState) -> None:
        """A charmed enemy is the game's: it must not hold up a wave, or be taken back."""
        for director in self._directors:
            director.members.pop(enemy, None)

    def explain(self, enemy: EnemyState, other: BodyState) -> Facts:
        what, when = self._told.get(enemy, ("", 0.0))
        return {"director": f"{_TOLD[what]}, at {when:.1f} s"} if what else {}

    def snapshot_motion(self) -> Facts:
        if not self._directors:
            return {}
        return {
            "directors": [each.gauges() for each in self._directors],
            "director_sites": [each.settings for each in self._directors],
        }

    def save(self, out: Writer) -> None:
        if not self._directors:
            return
        out.meta["directors"] = [
            {
                "id": each.id,
                "pacing": each.pacing.to_data(out),
                "progress": {name: getattr(each.progress, name) for name in _STORED_PROGRESS},
                "chance": each.random.state,
                "members": [member.id for member in each.members],
                "hunter": each.hunter and each.hunter.id,
                "stresses": [
                    (id, it.trail, it.full_health, it.level, it.quiet)
                    for id, it in each.stresses.items()
                ],
            }
            for each in self._directors
        ]

    def is_unused(self) -> bool:
        return not self._told

    def save_body(self, body: BodyState, out: Writer) -> Meta:
        return {"told_by_director": self._told[body]} if body in self._told else {}

    def load(self, saved: Reader) -> None:
        enemies = self._core.roster.enemies
        for data in saved.meta.get("directors", ()):
            pacing = Pacing.from_data(data["pacing"], saved)
            director = self._enter(DirectorState(self._core.space, pacing), data["id"])
            progress = Progress(**{name: data["progress"][name] for name in _STORED_PROGRESS})
            mob_at = progress.mob_at and inner(progress.mob_at)
            director.progress = dataclasses.replace(progress, mob_at=mob_at)
            director.random.state = data["chance"]
            director.members = dict.fromkeys(enemies[id] for id in data["members"])
            director.hunter = None if data["hunter"] is None else enemies[data["hunter"]]
            director.stresses = {
                id: Stress(inner(trail), *rest) for id, trail, *rest in data["stresses"]
            }

    def load_body(self, body: BodyState, data: Meta, saved: Reader) -> None:
        if told := data.get("told_by_director"):
            self._told[body] = told[0], told[1]

    def _enter(self, director: DirectorState, id: int | None = None) -> DirectorState:
        roster = self._core.roster
        for profile in director.pacing.cast():
            roster.hold(roster.archetype(profile))
        if not self._directors:
            self._core.events.listeners.append(self._notice)
        self._directors.append(roster.enter(director, id))
        return director

    def _notice(self, body: BodyState, event: Any) -> None:
        if isinstance(body, TargetState) and type(event).__name__ == "Hit":
            for director in self._directors:
                if body in self._targets(director):
                    self.stress_of(director, body).wound(event.damage)

    def _targets(self, director: DirectorState) -> list[TargetState]:
        """The living targets that its enemies hunt."""
        roster = self._core.roster
        kind = roster.archetype(director.pacing.profiles[0])
        return [each for each in roster.targets.values() if each.alive and kind.hunts(each.team)]

    def _run(self, director: DirectorState, seconds: float) -> None:
        progress, targets = director.progress, self._targets(director)
        for target in targets:
            here, stress = target.place(), self.stress_of(director, target)
            stress.follow(here, target.health)
            hunters = self._perception.watchers_of(target)
            stress.endure(seconds, (math.dist(here, each.place()) for each in hunters))
        if not progress.enabled:
            return
        old = progress.phase
        director.advance(seconds)
        if progress.phase != old:
            self._core.events.emit(
                "PhaseChanged", None, director=director.handle, old=old, new=progress.phase
            )
        for _ in range(
            _SPAWNS * math.ceil(director.pacing.rate * progress.pressure * seconds or 1)
        ):
            if not (director.is_due() and self._spawn(director, targets)):
                break
        if targets and not director.pacing.waves:
            self._recall(director, targets)
        if targets and director.hunter:
            self._steer(director, director.hunter, targets, seconds)

    def _spawn(self, director: DirectorState, targets: list[TargetState]) -> bool:
        pacing, progress, chance = director.pacing, director.progress, director.random
        named = pacing.waves[progress.wave - 1][progress.sent] if pacing.waves else None
        profile, victim = named or chance.choice(pacing.profiles), None
        ground = self._ground(director, profile)
        if targets:
            victim = min(targets, key=lambda each: director.stresses[each.id].level)
        if pacing.spawn_points:
            gate = pacing.spawn_points[progress.sent % len(pacing.spawn_points)]
            place = ground.reached_from(gate, 0, _SPREAD)
        else:
            place = self._sites.find(director, ground, victim, targets) if victim else None
        if not place:
            if (progress.wave, progress.sent, progress.misses) == (1, 0, _WARNS_AFTER):
                warn(_NOWHERE)
            return False
        turn = chance.uniform(0, math.tau)
        enemy = self._core.roster.spawn(profile, place, (math.cos(turn), math.sin(turn)))
        enemy.route, director.members[enemy] = pacing.route, None
        director.pay(place)
        self._thinking.start(enemy)
        if victim and enemy.alive and not pacing.route.points:
            self._tell(enemy, "spawn", victim, victim.place())
        return True

    def _recall(self, director: DirectorState, targets: list[TargetState]) -> None:
        """Take back the unseen that are far away. In a lull, any that have lost the scent."""
        pacing, (least, most) = director.pacing, director.pacing.distance
        if pacing.spawn_points:
            return
        beyond = _LEFT_BEHIND * most if director.progress.phase in PRESSING else least
        idle = [
            each
            for each in director.members
            if each is not director.hunter
            and not self._perception.memories.seeing(each)
            and all(math.dist(each.place(), target.place()) > beyond for target in targets)
        ]
        for _ in range(min(len(idle), _RECALLS)):
            idle.remove(enemy := director.random.choice(idle))
            seen = self._sites.in_view(enemy.place(), enemy.profile, targets, pacing.view_range)
            if enemy.in_play and not seen:
                self._core.roster.remove(enemy)

    def _steer(
        self,
        director: DirectorState,
        hunter: EnemyState,
        targets: list[TargetState],
        seconds: float,
    ) -> None:
        """Give a hunter that sees nobody a lead: near a target while pressing, and else far off."""
        progress = director.progress
        progress.hint_in -= seconds
        if progress.hint_in > 0 or self._perception.memories.seeing(hunter):
            return
        presses, most = progress.phase in PRESSING, director.pacing.distance[1]
        nearest = min(targets, key=lambda each: math.dist(each.place(), hunter.place()))
        span = _HINT_WITHIN if presses else (most / 2, _LEFT_BEHIND * most)
        if place := self._ground(director, hunter.profile).reached_from(nearest.place(), *span):
            progress.hint_in = director.random.uniform(*_HINT_EVERY)
            if presses and self._perception.memories.target(hunter):
                return  # What it has sensed for itself is the better lead.
            self._perception.forget_unseen(hunter)
            self._tell(hunter, "near" if presses else "off", None, place)

    def _tell(self, enemy: EnemyState, what: str, about: BodyState | None, place: Inner) -> None:
        self._perception.inform([enemy], about, place)
        self._told[enemy] = what, self._core.clock.now

    def _ground(self, director: DirectorState, profile: Profile) -> Ground:
        archetype, mover = self._core.roster.archetype(profile), self._movement.mover_for(profile)
        return Ground(mover, archetype, director.random, bool(self._core.frame.side))
