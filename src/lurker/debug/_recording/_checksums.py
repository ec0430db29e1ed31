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
from lurker.debug._recording._shadows import seal_of
from lurker.simulation.api._handle import core_of, systems_of
from lurker.simulation.api._world import World
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.saving._values import encode

PARTS = ("movement", "senses", "brains and events")
TICK = struct.Struct(f"<{len(PARTS)}H")

_POSE = ("x", "y", "z", "face_x", "face_y")
_MOST_MINDS = 16
_MOST_BOARDS, _LARGEST_BOARD = 1024, 4096
_BOARD_TEXTS: dict[bytes, str] = {}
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
    instance = systems_of(world).thinking.head(enemy).instance
    running = instance and instance.running
    head = json.dumps([enemy.state, running, enemy.health, enemy.random.state])
    return f"{head[:-1]}, {_board_text(world, enemy)}]".encode()


def _board_text(world: World, enemy: EnemyState) -> str:
    """Most thinks leave a blackboard as it was, so its text is kept by its seal."""
    if (seal := seal_of(enemy.blackboard)) and (text := _BOARD_TEXTS.get(seal)):
        return text
    try:
        text = json.dumps(encode(enemy.blackboard, "", _id, core_of(world).events.classes))
    except BadValueError:  # The recorder says so, once the step is over.
        return "null"
    if len(_BOARD_TEXTS) >= _MOST_BOARDS:
        _BOARD_TEXTS.clear()
    if seal and len(seal) <= _LARGEST_BOARD:
        _BOARD_TEXTS[seal] = text
    return text


@functools.cache
def build() -> dict[str, str]:
    """What must be the same for a simulation to go the same way."""
    from importlib import metadata

    try:
        version = metadata.version("lurker")
    except metadata.PackageNotFoundError:  # as in a frozen game
        version = "unknown"
    return {"lurker": version, "platform": f"{sys.platform} {platform.machine().lower()}"}
