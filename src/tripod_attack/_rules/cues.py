"""What the rules tell the screen and the speakers."""

from __future__ import annotations

import enum
from typing import NamedTuple

from tripod_attack._village.plan import Point


class Cause(enum.Enum):
    """Something worth showing or hearing."""

    STEP = enum.auto()
    TORCH = enum.auto()
    THROW = enum.auto()
    CLATTER = enum.auto()
    TAKE = enum.auto()
    READ = enum.auto()
    SAY = enum.auto()
    COUGH = enum.auto()
    HURT = enum.auto()
    SUSPICION = enum.auto()
    ALARM = enum.auto()
    HORN = enum.auto()
    FOOTFALL = enum.auto()
    CHARGE = enum.auto()
    RAY = enum.auto()
    DROP = enum.auto()
    HISS = enum.auto()
    LEAP = enum.auto()
    DOOR = enum.auto()
    BATTER = enum.auto()
    SMASH = enum.auto()
    BLAST = enum.auto()
    CRASH = enum.auto()


class Cue(NamedTuple):
    """One happening. With no ``at``, it is the player's own."""

    cause: Cause
    at: Point | None = None
    strength: float = 1.0
    text: str = ""
