"""A profile's senses, as the row that the kernels read."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import Table, table
from lurker.geometry._frame import Frame
from lurker.geometry._layers import BY_NAME
from lurker.senses._tables import SenseParameters
from lurker.simulation.core._archetype import Archetype
from lurker.simulation.core._clock import Clock
from lurker.simulation.profiles._profile import Profile
from lurker.simulation.systems.combat._attacks import attacks_of, sees_parts


class Eyes(NamedTuple):
    """An archetype's senses. The row has its reach too, which is checked with the other rays."""

    row: Table[SenseParameters]
    chase_angle: float
    sight_mask: int


def eyes_of(archetype: Archetype, clock: Clock, frame: Frame, air: int) -> Eyes:
    """``air`` is the number of the mesh along which sound comes to it, or -1."""
    profile = archetype.profile
    sight, hearing = profile.sight, profile.hearing
    eyes = Eyes(
        row=table(SenseParameters, 1),
        chase_angle=_chase_angle(profile),
        sight_mask=sum({BY_NAME.get(name, 0) for name in sight.blocked_by}),
    )
    tall = sight.vertical_angle
    longest = max(attacks_of(profile).values(), key=lambda move: move.reach)
    vertical = archetype.sight_range if sight.vertical_range is None else sight.vertical_range
    values = {
        "hunts": archetype.hunted,
        "range": archetype.sight_range,
        "vertical_range": vertical if frame.has_heights else math.inf,
        "upright": frame.side != 0,
        "cosine": math.cos(math.radians(sight.angle) / 2),
        "chase_cosine": math.cos(math.radians(eyes.chase_angle) / 2),
        "half_height": 0.0 if not frame.up or tall is None else max(math.radians(tall) / 2, 1e-12),
        "sees_parts": sees_parts(profile),
        "aims_at_parts": longest.at_parts,
        "eye_height": archetype.eye_height,
        "sensitivity": hearing.sensitivity,
        "muffled": hearing.muffled,
        "reach": longest.reach,
        "scan_ticks": max(round(sight.interval * clock.rate), 1),
        "listen_ticks": max(round(hearing.interval * clock.rate), 1),
        "memory_ticks": min(clock.ticks(profile.memory.duration), 2**31 - 1),
        "air": air,
        "sight_mask": eyes.sight_mask,
        "strike_mask": longest.mask,
        "blocked_by_bodies": "enemies" in sight.blocked_by,
        "through_walls": hearing.through_walls,
        "relentless": profile.memory.relentless,
    }
    for name, value in values.items():
        eyes.row[name][0] = value
    return eyes


def _chase_angle(profile: Profile) -> float:
    """One that walks round its target has to keep it in view meanwhile."""
    sight = profile.sight
    if sight.chase_angle is None:
        return 360.0 if profile.group.surround else sight.angle
    return max(sight.chase_angle, sight.angle)
