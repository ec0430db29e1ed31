"""What ``enemy.explain`` hands back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from lurker.geometry._frame import Point
    from lurker.simulation._body import Body
    from lurker.simulation._enemy import Enemy
    from lurker.simulation._perceiver import Memory

Alertness = Literal["unaware", "suspicious", "alert"]
STAGES: tuple[Alertness, ...] = ("unaware", "suspicious", "alert")
Blocker = Literal["wall", "cover", "barrier", "door", "obstacle", "enemy"]

_KNOWN_BY = {
    "sight": "last seen",
    "glimpse": "glimpsed",
    "noise": "last heard",
    "report": "reported",
    "hurt": "struck from",
    "body": "a body found",
    "relentless": "tracked",
}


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

    def __str__(self) -> str:
        verdict = "sees" if self.seen else "does not see"
        lines = [f"{_name(self.enemy)} {verdict} {_name(self.target)}", self._sight()]
        if self.exposure:
            lines.append(self._awareness(self.exposure))
        return "\n".join([*lines, self._knowledge(), self._doing()])

    def _sight(self) -> str:
        if not self.hunted:
            for body in (self.enemy, self.target):
                if not body.alive:
                    return f"{_name(body)} {'is dead' if body.in_play else 'has left the world'}"
            return f"it does not hunt the team {self.target.team!r}"
        metre = self.enemy.world.level.units_per_metre
        lit = "" if self.light is None else f", {self.light:.0%} lit"
        reach = f"{self.distance / metre:.1f} of {round(self.range / metre, 1):g} m{lit}"
        turn = f"{self.angle:.0f}° of {self.half_angle:.0f}°"
        parts = [
            f"{'in' if self.in_range else 'out of'} range ({reach})",
            f"{'in' if self.in_view else 'out of'} view ({turn})",
        ]
        if not self.in_height:
            parts.append("too far above or below")
        if self.blocked_at is not None:
            parts.append(f"blocked by the {self.blocked_by} at {_place(self.blocked_at)}")
        else:
            parts.append("concealed by a hiding place" if self.concealed else "nothing in the way")
        return ", ".join(parts)

    def _awareness(self, by: Exposure) -> str:
        line = f"{self.alertness}, awareness {self.awareness:.0%}"
        if not self.visible or self.seen:
            return line
        names = ("angle", "light", "stance", "speed", "shown", "nerves")
        factors = [
            f"{name} ×{size:.2f}" for name in names if abs((size := getattr(by, name)) - 1) > 0.005
        ]
        causes = ", ".join([f"{by.distance:.0%} by distance", *factors])
        return f"{line}, rising {by.rate:.0%} a second ({causes})"

    def _knowledge(self) -> str:
        line = "not heard" if self.heard is None else f"heard {self.heard:.1f} s ago"
        if (memory := self.memory) is None or self.seen:
            return line
        ago = max(self.time - memory.time, 0.0)
        return f"{line}; {_KNOWN_BY[memory.source]} at {_place(memory.position)}, {ago:.1f} s ago"

    def _doing(self) -> str:
        if self.since is None:
            return f"in `{self.state}`: {self.reason}"
        if self.reason == "start":
            return f"in `{self.state}` since its brain started at {self.since:.1f} s"
        return f"in `{self.state}` since {self.reason} at {self.since:.1f} s"


def _name(body: Body) -> str:
    return repr(body).strip("<>")


def _place(point: Point) -> str:
    return f"({', '.join(f'{round(part, 1) + 0.0:.1f}' for part in point)})"
