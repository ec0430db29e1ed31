"""One tick of a recording, as plain values in the game's units."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lurker.geometry._frame import Point


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordedEvent:
    """An event, such as ``Spotted``.

    Attributes:
        kind: The name of its class.
        time: That of the first moment that shows its effect.
        fields: The event's own fields, with an id in place of each handle.
        ids: The ids among those, in order.
        text: A line for people.
    """

    kind: str
    time: float
    fields: Mapping[str, Any]
    ids: tuple[int, ...]
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordedBody:
    """A target, or what an enemy has in common with one. Its attributes mean what a handle's do.

    Attributes:
        name: An enemy's profile's name, or a target's team.
    """

    id: int
    name: str
    team: str
    alive: bool
    health: float | None
    max_health: float | None
    radius: float
    height: float
    position: Point
    noise_radius: float


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordedEnemy(RecordedBody):
    """An enemy.

    Attributes:
        reason: Why it entered its state, at the time ``since``. None if it has no brain.
        brain: Its brain's outline: for each line, the depth, the label and whether it is running.
        commanded: The game has halted its brain, with an order or with ``brain_enabled``.
        visible: The ids of the bodies that it sees.
        target: The id of the body that it is after, if any.
        known_by: How it came by ``last_known``, as in ``Memory.source``, at the time ``known_at``.
        path: The rest of its way, from where it stands.
        blackboard: Its first entries, as text.
        explanations: What ``explain`` said of its target and the nearest others, at the time
            ``explained_at``.
    """

    facing: Point
    eye: Point
    sight_range: float
    sight_angle: float
    route: tuple[Point, ...]
    group: str | None
    state: str
    reason: str | None
    since: float | None
    brain: tuple[tuple[int, str, bool], ...]
    commanded: bool
    move_status: str
    attacking: bool
    stunned: bool
    awareness: float
    visible: tuple[int, ...]
    target: int | None
    last_known: Point | None
    known_by: str | None
    known_at: float | None
    path: tuple[Point, ...]
    blackboard: Mapping[str, str]
    explanations: tuple[str, ...]
    explained_at: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Moment:
    """How a recorded world stood after one tick. Each mapping goes by id.

    Attributes:
        fixtures: Doors, obstacles, lights and the like: each one's ``"type"`` and its settings.
    """

    tick: int
    time: float
    enemies: Mapping[int, RecordedEnemy]
    targets: Mapping[int, RecordedBody]
    fixtures: Mapping[int, Mapping[str, Any]]


@dataclass(frozen=True, slots=True, kw_only=True, eq=False, repr=False)
class TracedMoment(Moment):
    """A moment, with the snapshots that it was made from, for drawing."""

    facts: Mapping[int, Mapping[str, Any]]
    beliefs: Sequence[Any]
