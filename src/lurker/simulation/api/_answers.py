"""The answers to questions that name bodies: memories, explanations, beliefs and ray hits."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from lurker._checks import number
from lurker._errors import BadValueError
from lurker.geometry._frame import Point, PointLike
from lurker.senses._tables import Source
from lurker.simulation.api._body import Body, body_in
from lurker.simulation.api._explanation_text import explanation_text
from lurker.simulation.api._handle import core_of
from lurker.simulation.core._core import Core
from lurker.simulation.core._entities import entity_of
from lurker.simulation.core._events import maker_of
from lurker.simulation.core._route import checked_point
from lurker.simulation.systems.awareness._system import Alertness
from lurker.simulation.systems.perception._memories import Recollection
from lurker.simulation.systems.perception._sightlines import Blocker, Impact, Part, part_at
from lurker.simulation.systems.search._system import BeliefSnapshot

if TYPE_CHECKING:
    from lurker.simulation.api._enemy import Enemy

_SOURCES: list[Any] = [source.name.lower() for source in Source]
# What an explanation says where no system has said otherwise.
_UNEXPLAINED: dict[str, Any] = {
    "concealed": False,
    "light": None,
    "exposure": None,
    "reason": "it has no brain, and obeys orders",
    "since": None,
    "plans": (),
    "tactics": (),
    "flight": None,
    "director": None,
    "attacks": {},
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Memory:
    """The last that an enemy knew of something.

    Attributes:
        position: Where it was.
        velocity: How it was moving, if it was seen; otherwise zero.
        time: When, on the world's clock.
        source: How the enemy came to know.
        target: Who it was, or None for a noise or an alert with nobody behind it.
    """

    position: Point
    velocity: Point
    time: float
    source: Literal["sight", "glimpse", "noise", "report", "hurt", "body", "relentless", "touch"]
    target: Body | None


def memory_from(core: Core, record: Recollection) -> Memory:
    """A memory record, as the game gets it."""
    about = core.roster.body_at(record.who)
    memory: Memory = maker_of(Memory)(
        core.frame.point_out(*record.place),
        core.frame.vector_out(record.vx, record.vy, 0.0),
        record.tick / core.clock.rate,
        _SOURCES[record.source],
        about.handle if about else None,
    )
    return memory


@dataclass(frozen=True, slots=True, kw_only=True)
class RayHit:
    """What ``world.raycast`` or ``world.sphere_cast`` met first.

    Attributes:
        point: Where.
        normal: The unit vector that points out of the surface there.
        distance: How far that is from the ray's start.
        body: The enemy or the target, or None for a wall, a door or an obstacle.
        part: For a body, ``"head"`` (its top 15%, where heights matter) or ``"body"``.
    """

    point: Point
    normal: Point
    distance: float
    body: Body | None
    part: Part | None


def ray_hit_from(core: Core, impact: Impact) -> RayHit:
    """An impact, as the game gets it."""
    return RayHit(
        point=core.frame.point_out(*impact.place),
        normal=core.frame.direction_out(*impact.normal),
        distance=impact.distance * core.frame.units_per_metre,
        body=impact.body.handle if impact.body else None,
        part=part_at(impact.body, impact.place, core.flat) if impact.body else None,
    )


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Belief:
    """A copy of a map of where a lost target could be.

    Attributes:
        target: Who is sought, or None if only a noise or a body has been found.
        searchers: The enemies that share the map.
        points: A point on the ground in each cell that has any chance, as an array.
        chances: The chance that the target is in each of those cells. They add up to 1.
        cell: The width of a cell.
    """

    target: Body | None
    searchers: tuple[Enemy, ...]
    points: NDArray[np.float64]
    chances: NDArray[np.float64]
    cell: float

    def chance_within(self, at: PointLike, radius: float) -> float:
        """The chance that the target is within a radius of a point."""
        centre = checked_point(core_of(self.searchers[0]).frame, at, "at")
        ways = np.linalg.norm(self.points - centre, axis=1)
        return float(self.chances[ways <= number(radius, "radius", least=0)].sum())


def belief_from(core: Core, copy: BeliefSnapshot) -> Belief:
    """A copy of a belief map, as the game gets it."""
    target = core.roster.body(copy.target)
    return Belief(
        target=target.handle if target else None,
        searchers=tuple(core.roster.enemies[id].handle for id in copy.searchers),
        points=core.frame.points_out(copy.points),
        chances=copy.chances,
        cell=copy.cell * core.frame.units_per_metre,
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class Exposure:
    """How fast awareness fills while a body shows. `rate` is the product of the rest.

    Attributes:
        rate: The share of the meter that fills in a second.
        distance: The rate at this distance, all else being equal to 1.
        angle: 1 at the centre of view, and less towards its edge.
        light: 1 in full light.
        stance: 1 standing, and less in a crouch.
        speed: 1 at a walk, less when still and more at a run.
        shown: The share of the body that nothing covers.
        nerves: Over 1 while the enemy is jumpy.
    """

    rate: float
    distance: float
    angle: float
    light: float
    stance: float
    speed: float
    shown: float
    nerves: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    """Why an enemy does or does not see a body, and why it is doing what it is. Print it.

    The tests are made afresh, so they can be up to one scan ahead of `seen`. Lengths are in the
    game's units; the text gives metres.

    Attributes:
        enemy: Who is explaining.
        target: Whom it is about.
        time: When, on the world's clock.
        hunted: Whether both are alive, and the target is of a team that the enemy hunts.
        seen: What ``enemy.sees(target)`` says.
        visible: Whether it passes every test now.
        distance: From one to the other, on the ground plane.
        range: How far the enemy sees something that is lit as the target is.
        in_range: Whether `distance` is within `range`.
        in_height: Whether it is within the vertical limit.
        angle: The degrees from the enemy's facing to the target.
        half_angle: The most that `angle` may be: half the width of the view.
        in_view: Whether `angle` is within that.
        blocked_at: Where the line to its chest is cut, if no part of it shows. Otherwise None.
        blocked_by: What cuts it.
        concealed: Whether a hiding place keeps it from this enemy.
        light: How lit it is, or None if the enemy does not mind light.
        heard: The seconds since the enemy last heard it, or None if it remembers no such time.
        memory: What ``enemy.memory_of(target)`` says.
        awareness: What ``enemy.awareness(target)`` says.
        alertness: What ``enemy.alertness(target)`` says.
        exposure: The factors of gradual awareness, or None if the enemy notices at once.
        state: The enemy's state.
        reason: Why it entered that state.
        since: When it did, or None if no brain put it there.
        attacks: For each attack by name, or for ``"attack"``, why it cannot start now, or None.
        plans: For each planner in its brain, the plan with its costs, or why there is none.
        tactics: Lines on the cover or place that it holds, its squad, and what it last called out.
        director: What a director last told it, which it did not sense for itself, or None.
        flight: For a flier in a 3D level, how high it is and how its way stands. Otherwise None.
    """

    enemy: Enemy
    target: Body
    time: float
    hunted: bool
    seen: bool
    visible: bool
    distance: float
    range: float
    in_range: bool
    in_height: bool
    angle: float
    half_angle: float
    in_view: bool
    blocked_at: Point | None
    blocked_by: Blocker | None
    concealed: bool
    light: float | None
    heard: float | None
    memory: Memory | None
    awareness: float
    alertness: Alertness
    exposure: Exposure | None
    state: str
    reason: str
    since: float | None
    plans: tuple[str, ...]
    tactics: tuple[str, ...]
    flight: str | None
    director: str | None
    attacks: Mapping[str, str | None]

    def __str__(self) -> str:
        return explanation_text(self)


def _likeliest(enemy: Enemy) -> Body:
    here, targets = enemy.position, enemy.world.targets
    nearest = min(targets, key=lambda each: math.dist(each.position, here), default=None)
    if (target := enemy.target or nearest) is None:
        raise BadValueError("The world has no target to explain. Name a body, or add one.")
    return target


def explanation(enemy: Enemy, target: Body | None) -> Explanation:
    """Gather what every system has to say. A later system overrules an earlier one."""
    target = _likeliest(enemy) if target is None else target
    core, facts = core_of(enemy), dict(_UNEXPLAINED)
    state, other = entity_of(enemy), body_in(core, target, "target")
    for explain in core.schedule.snapshots["explain"]:
        facts |= explain(state, other)
    in_cone = all(facts[name] for name in ("hunted", "in_range", "in_height", "in_view"))
    facts["exposure"] = facts["exposure"] and Exposure(**facts["exposure"])
    made: Explanation = maker_of(Explanation)(
        enemy=enemy,
        target=target,
        time=core.clock.now,
        visible=in_cone and facts["blocked_at"] is None and not facts["concealed"],
        memory=enemy.memory_of(target),
        awareness=enemy.awareness(target),
        alertness=enemy.alertness(target),
        state=enemy.state,
        **facts,
    )
    return made
