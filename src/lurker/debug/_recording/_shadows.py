"""Inputs that no call announces, found by comparing the world with a copy of those parts.

A game may hold on to a blackboard, a list inside one, or an enemy's random stream, and use it at
any time. And a mere question, such as ``world.path``, can bake a mesh.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any

import numpy as np

from lurker.debug._recording._values import Decoder, Encoder
from lurker.navigation._mesh import BodySize
from lurker.simulation._enemy import Enemy
from lurker.simulation._world import World

_board = operator.attrgetter("_blackboard")
_chance = operator.attrgetter("_random._state")
_Board = dict[Any, Any]


class _Exactly:
    """Equal only to the same value of the same type: 1 is not 1.0, and arrays give one answer."""

    __slots__ = ("_key",)

    def __init__(self, value: object) -> None:
        self._key = self._key_of(value)

    def __eq__(self, other: object) -> bool:
        return self._key == self._key_of(other)

    @staticmethod
    def _key_of(value: object) -> tuple[object, ...]:
        if isinstance(value, np.ndarray):
            return (value.dtype, value.shape, value.tobytes())
        return (type(value), value)


def _shadow(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _shadow(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_shadow, value))
    if isinstance(value, tuple):
        return tuple(map(_shadow, value))
    if isinstance(value, int | np.ndarray) or (isinstance(value, float) and value.is_integer()):
        return _Exactly(value)
    return value


def _same(shadow: object, value: object) -> bool:
    try:
        return bool(shadow == value)
    except ValueError:  # An array has taken the place of a number.
        return False


class Shadows:
    """What the journal already accounts for."""

    def __init__(self, world: World, encoder: Encoder, entries: list[Any]) -> None:
        self._world, self._encoder, self._entries = world, encoder, entries
        self._boards: dict[int, _Board] = {}
        self._chances: dict[int, int] = {}
        self._groups: dict[str, _Board] = {}
        self._terrain = (0, 0)
        self.accept()

    def accept(self) -> None:
        """Take the world as it is, after a step, which a replay works out for itself."""
        enemies = self._world._roster.enemies
        if list(enemies) != list(self._boards):
            self._boards = {id: self._boards.get(id, {}) for id in enemies}
        self._chances = dict(zip(enemies, map(_chance, enemies.values()), strict=True))
        for enemy in self._rewritten():
            self._boards[enemy._id] = _shadow(enemy._blackboard)
        for name, board in self._world._blackboards.items():
            if not _same(self._groups.get(name, {}), board):
                self._groups[name] = _shadow(board)
        self._terrain = self._baked()

    def note_all(self) -> None:
        """Journal whatever the game has changed."""
        enemies = self._world._roster.enemies.values()
        chances_kept = list(self._chances.values()) == list(map(_chance, enemies))
        self.note(self._rewritten() if chances_kept else enemies)

    def note(self, things: Iterable[object]) -> None:
        """Journal the changes that a call on these handles could depend on."""
        world = self._world
        if self._baked() != self._terrain:
            self._terrain, terrain = self._baked(), world._terrain
            self._entries.append(["$terrain", list(terrain.grounds), list(terrain.areas)])
        for name, board in world._blackboards.items():
            self._note_board(self._groups, name, board)
        for enemy in things:
            if isinstance(enemy, Enemy) and enemy._world is world and enemy.in_play:
                self._note_board(self._boards, enemy._id, enemy._blackboard)
                if self._chances.get(enemy._id) != (state := enemy._random._state):
                    self._chances[enemy._id] = state
                    self._entries.append(["$chance", enemy._id, state])

    def _baked(self) -> tuple[int, int]:
        return len(self._world._terrain.grounds), len(self._world._terrain.areas)

    def _rewritten(self) -> list[Enemy]:
        enemies, shadows = self._world._roster.enemies.values(), self._boards
        if _same(list(shadows.values()), list(map(_board, enemies))) and (
            list(shadows) == list(self._world._roster.enemies)
        ):
            return []
        return [each for each in enemies if not _same(shadows.get(each._id, {}), each._blackboard)]

    def _note_board(self, shadows: dict[Any, _Board], owner: int | str, board: _Board) -> None:
        if _same(shadow := shadows.get(owner, {}), board):
            return
        where = (
            f"The blackboard of {self._world.find(owner) if isinstance(owner, int) else owner!r}"
        )
        changed = {
            key: value
            for key, value in board.items()
            if key not in shadow or not _same(shadow[key], value)
        }
        notes = self._encoder.note(list(board), where), self._encoder.note(changed, where)
        self._entries.append(["$board", owner, *notes])
        shadows[owner] = _shadow(board)


def apply(world: World, decoder: Decoder, entry: list[Any]) -> None:
    """Carry out an entry that `Shadows` wrote."""
    match entry:
        case ["$terrain", sizes, areas]:
            for name in areas:
                world._terrain.area_number(name, "An area's name")
            for size in sizes:
                world._terrain.ground(BodySize(*size))
        case ["$chance", id, state]:
            decoder.handle(id)._random._state = int(state)
        case ["$board", owner, keys, changed]:
            is_group = isinstance(owner, str)
            board = world.blackboard(owner) if is_group else decoder.handle(owner).blackboard
            values = board | decoder.note(changed)
            board.clear()
            board.update((key, values[key]) for key in decoder.note(keys))
        case _:
            raise ValueError(f"there is no such input as {entry[0]!r}")
