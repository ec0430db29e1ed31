"""What happened in one game that a bot played."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from lurker.geometry._frame import Point
from lurker.simulation.api._body import Body
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.api._events import Died, Event, Hit, Spotted
from lurker.simulation.api._target import Target

Outcome = Literal["escaped", "died", "timeout"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Encounter:
    """The moment at which an enemy spotted the player, or killed it.

    Attributes:
        enemy: Its name in the scenario, or for one from a pool its profile's name. None if the
            player died of something else.
        attack: The name of the attack that killed. None for a sighting, or an attack with no name.
        position: Where the player was.
        enemy_position: Where the enemy was.
    """

    enemy: str | None
    attack: str | None
    position: Point
    enemy_position: Point | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Wound:
    """All that one enemy did to the player with one attack. The names are as in `Encounter`."""

    enemy: str | None
    attack: str | None
    hits: int
    damage: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    """How one game went. Times are seconds since the player came in.

    Attributes:
        outcome: ``escaped``, ``died`` or ``timeout``.
        seconds: How long it lasted.
        detected_at: When an enemy first spotted the player, or None if none did.
        damage: How much the player took.
        position: Where the player ended.
        detected_by: Who first spotted the player and where, or None.
        killed_by: Who killed the player, where and with what, or None.
        wounds: The damage, by enemy and attack.
        kills: How many enemies the player killed.
    """

    seed: int
    outcome: Outcome
    seconds: float
    detected_at: float | None
    damage: float
    position: Point
    detected_by: Encounter | None = None
    killed_by: Encounter | None = None
    wounds: tuple[Wound, ...] = ()
    kills: int = 0

    @property
    def detected(self) -> bool:
        """Whether any enemy spotted the player."""
        return self.detected_at is not None


class Scorer:
    """Turns a game's events into a `Run`."""

    def __init__(self, player: Target, enemies: Mapping[str, Enemy]) -> None:
        self._player = player
        self._names: dict[Body, str] = {enemy: name for name, enemy in enemies.items()}
        self._detected_at: float | None = None
        self._spotted: Encounter | None = None
        self._latest_hit: Encounter | None = None
        self._hits: dict[tuple[str | None, str | None], list[float]] = {}
        self._damage, self._kills = 0.0, 0

    def note(self, events: Iterable[Event], time: float) -> None:
        """Take the events of the frame that ended at ``time``."""
        player = self._player
        for event in events:
            if isinstance(event, Spotted) and event.target == player and not self._spotted:
                self._detected_at, self._spotted = time, self._encounter(event.enemy, None)
            elif isinstance(event, Hit) and event.victim == player:
                hit = self._latest_hit = self._encounter(event.attacker, event.name)
                self._hits.setdefault((hit.enemy, hit.attack), []).append(event.damage)
                self._damage += event.damage
            elif isinstance(event, Died) and event.killer == player:
                self._kills += 1

    def run(self, seed: int, outcome: Outcome, seconds: float) -> Run:
        """The game, now that it is over."""
        killed = self._latest_hit or self._encounter(None, None)
        return Run(
            seed=seed,
            outcome=outcome,
            seconds=seconds,
            detected_at=self._detected_at,
            damage=self._damage,
            position=self._player.position,
            detected_by=self._spotted,
            killed_by=killed if outcome == "died" else None,
            wounds=tuple(
                Wound(enemy=enemy, attack=attack, hits=len(each), damage=sum(each))
                for (enemy, attack), each in self._hits.items()
            ),
            kills=self._kills,
        )

    def _encounter(self, body: Body | None, attack: str | None) -> Encounter:
        enemy = body if isinstance(body, Enemy) else None
        return Encounter(
            enemy=self._names.get(enemy, enemy.profile.name) if enemy else None,
            attack=attack,
            position=self._player.position,
            enemy_position=enemy.position if enemy else None,
        )
