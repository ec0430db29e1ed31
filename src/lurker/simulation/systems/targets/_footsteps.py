"""The settings of a target's footsteps."""

from __future__ import annotations

import reprlib
from dataclasses import dataclass, fields

import numpy as np

from lurker._checks import number
from lurker._errors import BadValueError


@dataclass(frozen=True, kw_only=True)
class Footsteps:
    """How a target's noise radius follows its speed. Lengths are in the game's units.

    Attributes:
        growth: Each second, the radius grows by this times the speed.
        run_boost: While running, it grows this many times faster.
        run_speed: Anything faster is running. None for 2.5 m/s.
        walk_radius: The most that walking reaches. None for 10 m.
        run_radius: The most that running reaches. None for 20 m.
        decay: How far it falls each second, at rest or above its cap. None for 10 m.
    """

    growth: float = 0.8
    run_boost: float = 1.5
    run_speed: float | None = None
    walk_radius: float | None = None
    run_radius: float | None = None
    decay: float | None = None

    def __post_init__(self) -> None:
        for each in fields(self):
            if (value := getattr(self, each.name)) is not None or each.default is not None:
                object.__setattr__(self, each.name, number(value, each.name, least=0))


STANDARD_LENGTHS = {"run_speed": 2.5, "walk_radius": 10.0, "run_radius": 20.0, "decay": 10.0}


def checked_footsteps(value: object) -> Footsteps | None:
    """The settings that ``footsteps=`` stands for."""
    if isinstance(value, Footsteps):
        return value
    if value is None or isinstance(value, bool | np.bool_):
        return Footsteps() if value else None
    raise BadValueError(f"footsteps must be True, False or a Footsteps, not {reprlib.repr(value)}.")
