"""The player's body, and the controls that move it."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

import msgspec

from tripod_attack._rules.cues import Cause, Cue
from tripod_attack._rules.solids import STEP_UP, solids
from tripod_attack._village.plan import Point
from tripod_attack._village.slabs import Slab

Throwable = Literal["stone", "cell"]

CRAWL, WALK, SPRINT = 1.8, 3.3, 6.8
STANDING, CROUCHING = 1.75, 1.05
GRAVITY, JUMP = 15.0, 5.2
SPRINT_SECONDS, REST_SECONDS = 11.0, 8.0
_IN_VIEW = 34.0, 26.0  # degrees from the crosshair, across and up, that even a 4:3 window shows
_LONGEST_MOVE = 0.2  # metres between collision tests: less than the body's radius


class Controls(NamedTuple):
    """All that a player can do. The last four are presses; the others are held.

    ``heading`` is in degrees anticlockwise from north, and ``pitch`` in degrees up.
    """

    forward: float = 0.0
    right: float = 0.0
    heading: float = 0.0
    pitch: float = 0.0
    sprint: bool = False
    crouch: bool = False
    jump: bool = False
    torch: bool = False
    use: bool = False
    throw: Throwable | None = None


def direction(heading: float, pitch: float = 0.0) -> Point:
    """The unit vector of a look."""
    turn, lift = math.radians(heading), math.radians(pitch)
    return -math.sin(turn) * math.cos(lift), math.cos(turn) * math.cos(lift), math.sin(lift)


def bearing(start: tuple[float, ...], end: tuple[float, ...]) -> float:
    """The heading from one place to another."""
    return math.degrees(math.atan2(start[0] - end[0], end[1] - start[1]))


def elevation(start: tuple[float, ...], end: tuple[float, ...]) -> float:
    """The pitch from one place to another."""
    return math.degrees(math.atan2(end[2] - start[2], math.dist(start[:2], end[:2])))


def swing(start: float, end: float) -> float:
    """The shorter turn from one heading to another."""
    return (end - start + 180) % 360 - 180


class Player(msgspec.Struct):
    """Where the player is, how they are moving, and what they carry."""

    at: Point
    velocity: Point = (0.0, 0.0, 0.0)
    heading: float = 0.0
    pitch: float = 0.0
    height: float = STANDING
    grounded: bool = True
    stamina: float = 1.0
    winded: bool = False
    paces: float = 0.0
    torch: bool = False
    mask: bool = False
    cells: int = 0

    @property
    def eye(self) -> Point:
        """Where they look from."""
        return self.at[0], self.at[1], self.at[2] + self.height - 0.1

    @property
    def speed(self) -> float:
        """Their speed over the ground."""
        return math.hypot(*self.velocity[:2])

    @property
    def crouching(self) -> bool:
        """Whether they are more down than up."""
        return self.height < (STANDING + CROUCHING) / 2

    def has_in_view(self, at: Point) -> bool:
        """Whether a point is on the screen, walls aside."""
        way = [far - near for far, near in zip(at, self.eye, strict=True)]
        axes = (self.heading, self.pitch), (self.heading - 90, 0), (self.heading, self.pitch + 90)
        ahead, *off = (
            sum(a * b for a, b in zip(way, direction(*axis), strict=True)) for axis in axes
        )
        return all(
            abs(part) < ahead * math.tan(math.radians(most))
            for part, most in zip(off, _IN_VIEW, strict=True)
        )

    def shove(self, x: float, y: float) -> None:
        """Take a blow. The fright gives back enough breath for one more dash."""
        self.stamina, self.winded = min(self.stamina + 0.35, 1.0), False
        self.velocity = self.velocity[0] + x, self.velocity[1] + y, self.velocity[2]

    def move(self, controls: Controls, dt: float, doors: list[Slab], cues: list[Cue]) -> None:
        """Look, crouch, walk and jump for a moment. ``doors`` are those that are shut."""
        self.heading, self.pitch = controls.heading % 360, min(max(controls.pitch, -88.0), 88.0)
        _, ceiling = solids().room(*self.at)
        wanted = CROUCHING if controls.crouch else min(STANDING, ceiling - self.at[2] - 0.01)
        self.height += min(max(max(wanted, CROUCHING) - self.height, -4 * dt), 4 * dt)
        self._accelerate(controls, dt)
        pieces = math.ceil(math.hypot(*self.velocity) * dt / _LONGEST_MOVE) or 1
        for _ in range(pieces):
            self._travel(dt / pieces, doors, cues)

    def _accelerate(self, controls: Controls, dt: float) -> None:
        effort = math.hypot(controls.forward, controls.right)
        sprinting = controls.sprint and effort > 0.1 and not (self.winded or self.crouching)
        self.stamina += -dt / SPRINT_SECONDS if sprinting else dt / REST_SECONDS
        vx, vy, vz = self.velocity
        if controls.jump and self.grounded and not self.winded:
            vz, self.grounded = JUMP, False
            self.stamina -= 0.08
        self.stamina = min(max(self.stamina, 0.0), 1.0)
        self.winded = self.stamina <= 0 or (self.winded and self.stamina < 0.3)

        speed = (SPRINT if sprinting else CRAWL if self.crouching else WALK) / max(effort, 1)
        ahead_x, ahead_y, _ = direction(self.heading)
        grip = 1 - math.exp(-dt * (11 if self.grounded else 2.5))
        vx += ((ahead_x * controls.forward + ahead_y * controls.right) * speed - vx) * grip
        vy += ((ahead_y * controls.forward - ahead_x * controls.right) * speed - vy) * grip
        self.velocity = (vx, vy, vz) if effort or math.hypot(vx, vy) > 0.05 else (0.0, 0.0, vz)

    def _travel(self, dt: float, doors: list[Slab], cues: list[Cue]) -> None:
        (x, y, z), (vx, vy, vz) = self.at, self.velocity
        x, y = solids().push_out(x + vx * dt, y + vy * dt, z, self.height, doors) or (x, y)
        floor, ceiling = solids().room(x, y, z)
        if self.grounded and z - floor < STEP_UP:
            z = floor
            before = self.paces
            self.paces += math.dist((x, y), self.at[:2]) / (0.9 + 0.2 * self.speed)
            if int(self.paces) > int(before):
                cues.append(Cue(Cause.STEP, strength=self.speed / SPRINT))
        else:
            z += vz * dt - GRAVITY * dt * dt / 2
            vz -= GRAVITY * dt
            if z + self.height > ceiling:
                z, vz = ceiling - self.height, min(vz, 0.0)
            self.grounded = z <= floor and vz <= 0
            z = max(z, floor)
            if self.grounded:
                cues.append(Cue(Cause.STEP, strength=1.0))
                vz = 0.0
        self.at, self.velocity = (x, y, z), (vx, vy, vz)
