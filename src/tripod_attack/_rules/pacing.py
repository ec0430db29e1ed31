"""The night's rhythm, which Lurker's director keeps: a scout dogs you, and then there is a rest."""

from __future__ import annotations

import math

import lurker
from tripod_attack._rules.difficulty import Difficulty
from tripod_attack._rules.profiles import SCOUT
from tripod_attack._village import plan

_SAFE_START = 30.0  # metres round the start, within which a new player is left to find the keys
_BUILD_UP = 35.0
_BADLY_HURT = 70.0  # the health under which a rest is a true one
_DRAWN_OFF = (40.0, 60.0)  # in a lull the hunter is sent from half the second to half as far again


def add_director(world: lurker.World, difficulty: Difficulty) -> int:
    """A director that spawns nothing and only steers a hunter. It waits to be started."""
    director = world.add_director(
        SCOUT,
        max_alive=0,
        distance=_DRAWN_OFF,
        build_up=_BUILD_UP,
        relax=(difficulty.rest, 1.5 * difficulty.rest),
        # Someone who is never seen has no stress, and would be dogged for ever. So a build-up ends
        # on time, and the rest begins only when all stress has ebbed.
        peak_intensity=0,
        pressure=1,
    )
    director.enabled = False
    return director.id


def pace(
    director: lurker.Director,
    pool: lurker.Pool,
    scouts: list[lurker.Enemy],
    target: lurker.Target,
    events: list[lurker.Event],
) -> None:
    """Each build-up makes the nearest scout the hunter. The badly hurt rest free of chasers."""
    at, phases = target.position, [e.new for e in events if isinstance(e, lurker.PhaseChanged)]
    starts = not director.enabled and math.dist(at[:2], plan.START) > _SAFE_START
    if scouts and (starts or "build_up" in phases):
        director.enabled = True
        director.hunter = min(scouts, key=lambda scout: math.dist(scout.position, at))
    if "relax" in phases or "build_up" in phases:
        pool.enabled = director.phase != "relax" or (target.health or 0.0) >= _BADLY_HURT
