"""What a replay is checked against: a few bytes for each tick, and the build that made them."""

from __future__ import annotations

import functools
import json
import operator
import platform
import struct
import sys
import zlib

import numpy as np

from lurker._errors import BadValueError
from lurker.simulation.api._handle import core_of, systems_of
from lurker.simulation.api._world import World
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.saving._values import encode

PARTS = ("movement", "senses", "brains and events")
TICK = struct.Struct(f"<{len(PARTS)}H")

_POSE = ("x", "y", "z", "face_x", "face_y")
_MOST_MINDS = 16
_id = operator.attrgetter("id")


def checksum(world: World) -> bytes:
    """Sixteen bits for each of `PARTS`, straight after a tick. A fingerprint costs far more."""
    core, systems = core_of(world), systems_of(world)
    senses, used = systems.perception.senses, len(core.roster.bodies)
    moved = sensed = 0
    for name in _POSE:
        moved = zlib.crc32(core.space.table[name][:used].tobytes(), moved)
    focus = senses.scene.watchers["focus"][:used]
    known_at = senses.scene.traces["tick"][np.arange(used), focus]
    for column in (focus, senses.scene.watchers["seeing"][:used], known_at):
        sensed = zlib.crc32(column.tobytes(), sensed)
    thought = zlib.crc32(core.alarms.at[:used].tobytes(), len(core.events.waiting))
    for enemy in systems.thinking.woken[:_MOST_MINDS]:
        thought = zlib.crc32(_thoughts(world, enemy), thought)
    return TICK.pack(moved & 0xFFFF, sensed & 0xFFFF, thought & 0xFFFF)


def _thoughts(world: World, enemy: EnemyState) -> bytes:
    try:
        board = encode(enemy.blackboard, "", _id, core_of(world).events.classes)
    except BadValueError:  # The recorder says so, once the step is over.
        board = None
    instance = systems_of(world).thinking.head(enemy).instance
    running = instance and instance.running
    return json.dumps([enemy.state, running, enemy.health, enemy.random.state, board]).encode()


@functools.cache
def build() -> dict[str, str]:
    """What must be the same for a simulation to go the same way."""
    from importlib import metadata

    try:
        version = metadata.version("lurker")
    except metadata.PackageNotFoundError:  # as in a frozen game
        version = "unknown"
    return {"lurker": version, "platform": f"{sys.platform} {platform.machine().lower()}"}
