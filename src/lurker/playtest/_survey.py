"""Running a scenario with no player, to learn how often each spot is watched."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable

import numpy as np

from lurker import _progress
from lurker._jit import Floats
from lurker.playtest._schema import Abilities
from lurker.playtest._setup import Spawn
from lurker.playtest._spots import Spots
from lurker.playtest._stuck import StuckWatch
from lurker.senses._lookout import Silhouette
from lurker.simulation.api._handle import systems_of
from lurker.simulation.api._world import World
from lurker.simulation.core._entities import entity_of

_RATE = 60
_TICKS_A_LOOK = 12  # as often as the stock enemies scan
_SHORTEST, _LONGEST = 120.0, 900.0
_AT_A_TIME = 3  # enemies; a spot that these see needs no rays from the rest
_LAPS = 1.2
_WORTH_TELLING = 20_000  # enemies times looks


def watch(world: World, spots: Spots, stuck: StuckWatch, seconds: float, able: Abilities) -> Floats:
    """The share of the time for which some enemy could see a player standing on each spot."""
    looks = math.ceil(seconds * _RATE / _TICKS_A_LOOK)
    lookout, player = (
        systems_of(world).perception.lookout(),
        Silhouette(able.height, able.radius, still=False),
    )
    counts, tell = np.zeros(len(spots)), looks * len(world.enemies) > _WORTH_TELLING
    for look in range(looks):
        for _ in range(_TICKS_A_LOOK):
            stuck.note(world.step(1 / _RATE))
        stuck.measure(_TICKS_A_LOOK / _RATE)
        hostile = [e for e in world.enemies if e.alive and entity_of(e).archetype.hunts("player")]
        slots = np.array([entity_of(enemy).slot for enemy in hostile], np.int32)
        systems_of(world).perception.refresh()
        unseen = np.ones(len(spots), np.bool_)
        for first in range(0, len(slots), _AT_A_TIME):
            rows, some = np.flatnonzero(unseen), slots[first : first + _AT_A_TIME]
            found = lookout.scan(
                systems_of(world).perception.senses.scene,
                some,
                spots.feet.take(rows, axis=0),
                player,
            )
            unseen[rows[found["point"][found["rate"] > 0]]] = False
        counts += ~unseen
        if tell:
            _progress.report("watching the level", (look + 1) / looks)
    return counts / looks


def long_enough(world: World, spawns: Iterable[Spawn]) -> float:
    """Seconds in which the slowest patrol gets all the way round."""
    laps = [_lap(world, spawn) for spawn in spawns if spawn.profile.movement.walk_speed]
    return min(max(math.ceil(_LAPS * max(laps, default=0.0) / 10) * 10.0, _SHORTEST), _LONGEST)


def _lap(world: World, spawn: Spawn) -> float:
    profile, points = spawn.profile, spawn.route.points
    stops = (spawn.at, *points, *(points[::-1] if profile.patrol.mode != "loop" else points[:1]))
    walk = sum(
        world.path(a, b, profile).length if profile.movement.navmesh else math.dist(a, b)
        for a, b in itertools.pairwise(stops)
    )
    pace = profile.movement.walk_speed * world.level.units_per_metre
    return walk / pace + len(stops) * profile.patrol.pause
