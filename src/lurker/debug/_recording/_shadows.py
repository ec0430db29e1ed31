"""Inputs that no call announces, found by comparing the world with a copy of those parts.

A game may hold on to a blackboard, a list inside one, or an enemy's random stream, and use it at
any time. And a mere question, such as ``world.path``, can bake a mesh.
"""

from __future__ import annotations

import marshal
from collections.abc import Iterable
from typing import Any

from lurker.debug._recording._values import Decoder, Encoder
from lurker.navigation._mesh import BodySize
from lurker.simulation._enemy import Enemy
from lurker.simulation._world import World

_UNSHARED = 2  # The last version of marshal whose bytes do not depend on reference counts.
_EMPTY = marshal.dumps({}, _UNSHARED)


class Shadows:
    """What the journal already accounts for."""

    def __init__(self, world: World, encoder: Encoder, entries: list[Any]) -> None:
        self._world, self._encoder, self._entries = world, encoder, entries
        self.accept()

    def accept(self) -> None:
        """Take the world as it is, after a step, which a replay works out for itself."""
        enemies, groups = self._world._roster.enemies, self._world._blackboards
        self._boards: dict[int | str, bytes | str] = {
            id: self._seal(enemy._blackboard, id) for id, enemy in enemies.items()
        }
        self._boards.update((name, self._seal(board, name)) for name, board in groups.items())
        self._chances = {id: enemy._random._state for id, enemy in enemies.items()}
        self._terrain = self._baked()

    def note_all(self) -> None:
        """Journal whatever the game has changed."""
        self._note(self._world._roster.enemies.values())

    def note(self, things: Iterable[object]) -> None:
        """Journal the changes that a call on these handles could depend on."""
        enemies = self._world._roster.enemies
        self._note([e for e in things if isinstance(e, Enemy) and enemies.get(e._id) is e])

    def _note(self, enemies: Iterable[Enemy]) -> None:
        if self._baked() != self._terrain:
            self._terrain, terrain = self._baked(), self._world._terrain
            self._entries.append(["$terrain", list(terrain.grounds), list(terrain.areas)])
        for name, board in self._world._blackboards.items():
            self._note_board(name, board)
        for enemy in enemies:
            self._note_board(enemy._id, enemy._blackboard)
            if self._chances.get(enemy._id) != (state := enemy._random._state):
                self._chances[enemy._id] = state
                self._entries.append(["$chance", enemy._id, state])

    def _note_board(self, owner: int | str, board: dict[str, Any]) -> None:
        if (seal := self._seal(board, owner)) != self._boards.get(owner, _EMPTY):
            self._entries.append(["$board", owner, self._written(board, owner)])
            self._boards[owner] = seal

    def _baked(self) -> tuple[int, int]:
        return len(self._world._terrain.grounds), len(self._world._terrain.areas)

    def _seal(self, board: dict[str, Any], owner: int | str) -> bytes | str:
        """Something that changes when the board does, even from 1 to 1.0. It is never loaded."""
        try:
            return marshal.dumps(board, _UNSHARED)
        except ValueError:  # It holds a handle or an event.
            return self._written(board, owner)

    def _written(self, board: dict[str, Any], owner: int | str) -> str:
        if isinstance(owner, str):
            return self._encoder.note(board, f"world.blackboard({owner!r})")
        return self._encoder.note(board, f"{self._world._roster.enemies[owner]!r}.blackboard")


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
        case ["$board", owner, text]:
            is_group = isinstance(owner, str)
            board = world.blackboard(owner) if is_group else decoder.handle(owner).blackboard
            # What is unchanged stays the same object, in case a brain shares it.
            kept = {key: (repr(value), value) for key, value in board.items()}
            board.clear()
            for key, value in decoder.note(text).items():
                was, old = kept.get(key, ("", None))
                board[key] = old if isinstance(value, list | dict) and was == repr(value) else value
        case _:
            raise ValueError(f"there is no such input as {entry[0]!r}")
