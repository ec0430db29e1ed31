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
from lurker._jit import unchecked
from lurker.debug._recording._shadows import seal_of
from lurker.simulation.api._handle import core_of, systems_of
from lurker.simulation.api._world import World
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.core._sampling import gather_checked
from lurker.simulation.saving._values import encode

PARTS = ("movement", "senses", "brains and events")
TICK = struct.Struct(f"<{len(PARTS)}H")

_POSE_COLUMNS = 5
_MOST_MINDS = 16
_MOST_BOARDS, _LARGEST_BOARD = 1024, 4096
_id = operator.attrgetter("id")


class Checksums:
    """Sums up one world after each tick. A fingerprint costs far more."""

    def __init__(self, world: World) -> None:
        self._core, systems = core_of(world), systems_of(world)
        self._senses, self._thinking = systems.perception.senses, systems.thinking
        self._gather = unchecked(gather_checked)
        self._board_texts: dict[bytes, str] = {}
        self._make_room(0)

    def take(self) -> bytes:
        """Sixteen bits for each of `PARTS`."""
        core, scene, crc32 = self._core, self._senses.scene, zlib.crc32
        if (used := len(core.roster.bodies)) != len(self._ticks):
            self._make_room(used)
        poses, flags, ticks = self._poses, self._flags, self._ticks
        self._gather(scene.agents, scene.watchers, scene.records, poses, flags, ticks)
        moved, sensed = crc32(poses.data), crc32(ticks.data, crc32(flags.data))
        thought = crc32(core.alarms.cells[:used], len(core.events.waiting))
        for enemy in self._thinking.woken[:_MOST_MINDS]:
            thought = crc32(self._thoughts(enemy), thought)
        return TICK.pack(moved & 0xFFFF, sensed & 0xFFFF, thought & 0xFFFF)

    def _make_room(self, slots: int) -> None:
        self._poses, self._flags = np.zeros(_POSE_COLUMNS * slots), np.zeros(2 * slots, np.uint8)
        self._ticks = np.zeros(slots, np.int64)

    def _thoughts(self, enemy: EnemyState) -> bytes:
        """As a JSON list. Stored checksums depend on every character of it."""
        instance = self._thinking.head(enemy).instance
        doing, board = _doing(enemy.state, instance and instance.running), self._board_text(enemy)
        return f"{doing}, {enemy.health}, {enemy.random.state}, {board}]".encode()

    def _board_text(self, enemy: EnemyState) -> str:
        """Most thinks leave a blackboard as it was, so its text is kept by its seal."""
        if (seal := seal_of(enemy.blackboard)) and (text := self._board_texts.get(seal)):
            return text
        try:
            text = json.dumps(encode(enemy.blackboard, "", _id, self._core.events.classes))
        except BadValueError:  # The recorder says so, once the step is over.
            return "null"
        if len(self._board_texts) >= _MOST_BOARDS:
            self._board_texts.clear()
        if seal and len(seal) <= _LARGEST_BOARD:
            self._board_texts[seal] = text
        return text


@functools.lru_cache(_MOST_BOARDS)
def _doing(state: str, running: tuple[int, ...] | None) -> str:
    return json.dumps([state, running])[:-1]


@functools.cache
def build() -> dict[str, str]:
    """What must be the same for a simulation to go the same way."""
    from importlib import metadata

    try:
        version = metadata.version("lurker")
    except metadata.PackageNotFoundError:  # as in a frozen game
        version = "unknown"
    return {"lurker": version, "platform": f"{sys.platform} {platform.machine().lower()}"}
