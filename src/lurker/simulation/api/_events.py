"""What ``world.step`` hands back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lurker.geometry._frame import Point
    from lurker.simulation.api._body import Body
    from lurker.simulation.api._enemy import Enemy
    from lurker.simulation.api._fixtures import Door, Link
    from lurker.simulation.api._pool import Director
    from lurker.simulation.systems.awareness._system import Alertness
    from lurker.simulation.systems.director._director import Phase
    from lurker.simulation.systems.perception._sightlines import Part


@dataclass(frozen=True, kw_only=True, slots=True)
class Event:
    """Something that happened, at ``time`` on the world's clock."""

    time: float


@dataclass(frozen=True, kw_only=True, slots=True)
class Spotted(Event):
    """An enemy has caught sight of a target."""

    enemy: Enemy
    target: Body
    position: Point


@dataclass(frozen=True, kw_only=True, slots=True)
class Lost(Event):
    """An enemy no longer sees a target. ``position`` is where it last did."""

    enemy: Enemy
    target: Body
    position: Point


@dataclass(frozen=True, kw_only=True, slots=True)
class AwarenessChanged(Event):
    """An enemy with gradual awareness went up or down one stage, and never skips one.

    The stages are ``"unaware"``, ``"suspicious"`` and ``"alert"``.
    """

    enemy: Enemy
    target: Body
    old: Alertness
    new: Alertness


@dataclass(frozen=True, kw_only=True, slots=True)
class Heard(Event):
    """An enemy heard a noise, or the start of a spell of footsteps, made at ``position``.

    ``loudness`` falls from 1 at the source to 0 at the limit of hearing, by the way that the
    sound travelled.
    """

    enemy: Enemy
    source: Body | None
    position: Point
    loudness: float = 1.0


@dataclass(frozen=True, kw_only=True, slots=True)
class Barked(Event):
    """An enemy said what it is doing, for the game to play as a line. No enemy hears it.

    A soldier's lines are ``"contact"``, ``"taking cover"``, ``"flanking"``, ``"covering"``,
    ``"reloading"`` and ``"falling back"``. A medic's is ``"patching you up"``.
    """

    enemy: Enemy
    line: str
    position: Point


@dataclass(frozen=True, kw_only=True, slots=True)
class Shouted(Event):
    """An enemy called out that ``target``, or something amiss, is at ``position``."""

    enemy: Enemy
    target: Body | None
    position: Point


@dataclass(frozen=True, kw_only=True, slots=True)
class BodyFound(Event):
    """An enemy came upon a dead team-mate, at ``position``. Each group finds a body once."""

    enemy: Enemy
    body: Enemy
    position: Point


@dataclass(frozen=True, kw_only=True, slots=True)
class StateChanged(Event):
    """An enemy's brain went from one state to another."""

    enemy: Enemy
    old: str
    new: str


@dataclass(frozen=True, kw_only=True, slots=True)
class Arrived(Event):
    """An enemy reached the goal of an order."""

    enemy: Enemy
    position: Point


@dataclass(frozen=True, kw_only=True, slots=True)
class Spawned(Event):
    """An enemy came into play, by ``spawn`` or from a pool."""

    enemy: Enemy
    position: Point


@dataclass(frozen=True, kw_only=True, slots=True)
class Despawned(Event):
    """An enemy left play. Its handle takes no more orders."""

    enemy: Enemy
    position: Point


@dataclass(frozen=True, kw_only=True, slots=True)
class AttackStarted(Event):
    """An enemy began to wind up. ``aim`` is a unit vector from ``origin`` to the target."""

    enemy: Enemy
    target: Body
    origin: Point
    aim: Point
    name: str | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Attacked(Event):
    """An enemy struck or fired along the unit vector ``aim``. A ``Hit`` follows if it landed."""

    enemy: Enemy
    target: Body
    origin: Point
    aim: Point
    name: str | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Hit(Event):
    """An enemy or a target took damage.

    Attributes:
        name: The attack's, if it has one.
        projectile: The id of the projectile that did it, directly or by its blast.
        part: Where a projectile struck: ``"head"`` or ``"body"``.
    """

    victim: Body
    attacker: Body | None
    damage: float
    position: Point
    name: str | None = None
    projectile: int | None = None
    part: Part | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class ProjectileStopped(Event):
    """A projectile met a wall or the ground, whose unit ``normal`` is given, or else was spent."""

    projectile: int
    attacker: Body | None
    name: str | None
    position: Point
    normal: Point | None


@dataclass(frozen=True, kw_only=True, slots=True)
class Exploded(Event):
    """A blast went off. A ``Hit`` follows for each body that it hurt."""

    attacker: Body | None
    name: str | None
    position: Point
    radius: float


@dataclass(frozen=True, kw_only=True, slots=True)
class ReloadStarted(Event):
    """An enemy began to reload for an attack, which will take ``duration`` seconds."""

    enemy: Enemy
    name: str | None
    duration: float


@dataclass(frozen=True, kw_only=True, slots=True)
class Bumped(Event):
    """A dash ended against ``body``, or with None against a wall. ``normal`` points out of that."""

    enemy: Enemy
    body: Body | None
    normal: Point
    position: Point


@dataclass(frozen=True, kw_only=True, slots=True)
class Died(Event):
    """An enemy's or a target's health reached 0."""

    victim: Body
    killer: Body | None
    position: Point


@dataclass(frozen=True, kw_only=True, slots=True)
class PhaseChanged(Event):
    """A director entered another phase: a cue for the music, or for announcing a wave."""

    director: Director
    old: Phase
    new: Phase


@dataclass(frozen=True, kw_only=True, slots=True)
class DoorOpened(Event):
    """An enemy opened a door, which stays open until the game shuts it."""

    enemy: Enemy
    door: Door


@dataclass(frozen=True, kw_only=True, slots=True)
class LinkStarted(Event):
    """An enemy set off along a jump, drop or ladder, which will take ``duration`` seconds.

    On an arc, its feet leave the ground after ``take_off`` seconds, and after ``apex_time`` they
    are at their highest, ``height`` above the start. On a straight line, all three are 0.
    """

    enemy: Enemy
    link: Link
    start: Point
    end: Point
    duration: float
    height: float = 0.0
    take_off: float = 0.0
    apex_time: float = 0.0


@dataclass(frozen=True, kw_only=True, slots=True)
class LinkFinished(Event):
    """An enemy reached the far end of a link."""

    enemy: Enemy
    link: Link
    position: Point


@dataclass(frozen=True, kw_only=True, slots=True)
class Landed(Event):
    """An enemy came down from a jump or a fall, ``fall`` below the highest that it had been."""

    enemy: Enemy
    position: Point
    fall: float


@dataclass(frozen=True, kw_only=True, slots=True)
class FellOut(Event):
    """An enemy fell out of the bottom of the level. It dies there, if it was alive."""

    enemy: Enemy
    position: Point
