"""Inputs that no call announces, found by comparing the world with a copy of those parts.

A game may hold on to a blackboard, a list inside one, or an enemy's random stream, and use it at
any time. And a mere question, such as ``world.path``, can give an area its number.
"""

from __future__ import annotations

import marshal
from collections import deque
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from lurker.debug._recording._values import Decoder, Encoder
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.api._handle import core_of, systems_of
from lurker.simulation.api._world import World
from lurker.simulation.core._chance import RandomStream, state_of
from lurker.simulation.core._entities import EnemyState, entity_of

_UNSHARED = 2  # The last version of marshal whose bytes do not depend on reference counts.
_QUICK = 4  # Twice as quick, for where a false alarm costs only a closer look.
_EMPTY = marshal.dumps({}, _UNSHARED)


def seal_of(board: Any, version: int = _UNSHARED) -> bytes | None:
    """Something that changes when a board does, even from 1 to 1.0.

    None if the board holds a handle, an event or an object of the game's.
    """
    try:
        return marshal.dumps(board, version)
    except ValueError:
        return None


class _Roll(NamedTuple):
    """The enemies' parts, which last as long as they do. ``census`` tells when that is over."""

    census: tuple[int, int]
    ids: list[int]
    boards: list[dict[str, Any]]
    streams: list[RandomStream]


class Shadows:
    """What the journal already accounts for."""

    def __init__(self, world: World, encoder: Encoder, entries: list[Any]) -> None:
        self._core, self._encoder, self._entries = core_of(world), encoder, entries
        self._terrain = systems_of(world).terrain
        self._roll = _Roll((-1, 0), [], [], [])
        self.accept()

    def accept(self) -> None:
        """Take the world as it is, after a step, which a replay works out for itself."""
        self._boards: dict[int | str, bytes | str] = {
            name: self._seal(board, name) for name, board in self._core.blackboards.items()
        }
        self._chances: dict[int, int] = {}
        self._known_areas = len(self._terrain.areas.names)
        if self._roll.census != (census := self._census()):
            enemies = self._core.roster.enemies
            boards = [each.blackboard for each in enemies.values()]
            streams = [each.random for each in enemies.values()]
            self._roll = _Roll(census, [*enemies], boards, streams)
        # Most games write to no enemy between steps, so all are sealed as one until one must be.
        self._everyone = seal_of(self._roll.boards, _QUICK)
        self._states = [*map(state_of, self._roll.streams)]
        if self._everyone is None:
            self._seal_each(self._roll.boards)

    def note_all(self) -> None:
        """Journal whatever the game has changed."""
        census, _, boards, streams = self._roll
        same = (
            self._everyone is not None
            and census == self._census()
            and self._states == [*map(state_of, streams)]
            and self._everyone == seal_of(boards, _QUICK)
        )
        self._note(() if same else self._core.roster.enemies.values())

    def note(self, things: Iterable[object]) -> None:
        """Journal the changes that a call on these handles could depend on."""
        named: list[EnemyState] = [entity_of(each) for each in things if isinstance(each, Enemy)]
        self._note([each for each in named if each.in_play and each.space is self._core.space])

    def _note(self, enemies: Collection[EnemyState]) -> None:
        if len(areas := self._terrain.areas.names) != self._known_areas:
            self._known_areas = len(areas)
            self._entries.append(["$terrain", [], list(areas)])
        for name, board in self._core.blackboards.items():
            self._note_board(name, board)
        if enemies and self._everyone is not None:
            self._seal_each(marshal.loads(self._everyone))  # These bytes never leave memory.
            self._everyone = None
        for enemy in enemies:
            self._note_board(enemy.id, enemy.blackboard)
            if self._chances.get(enemy.id) != (state := enemy.random.state):
                self._chances[enemy.id] = state
                self._entries.append(["$chance", enemy.id, state])

    def _census(self) -> tuple[int, int]:
        return self._core.roster.next_id, len(self._core.roster.enemies)

    def _seal_each(self, boards: list[Any]) -> None:
        ids = self._roll.ids
        self._boards.update(zip(ids, map(self._seal, boards, ids), strict=True))
        self._chances.update(zip(ids, self._states, strict=True))

    def _note_board(self, owner: int | str, board: dict[str, Any]) -> None:
        if (seal := self._seal(board, owner)) != self._boards.get(owner, _EMPTY):
            self._entries.append(["$board", owner, self._written(board, owner)])
            self._boards[owner] = seal

    def _seal(self, board: dict[str, Any], owner: int | str) -> bytes | str:
        return seal_of(board) or self._written(board, owner)

    def _written(self, board: dict[str, Any], owner: int | str) -> str:
        if isinstance(owner, str):
            return self._encoder.note(board, f"world.blackboard({owner!r})")
        return self._encoder.note(board, f"{self._core.roster.enemies[owner]!r}.blackboard")


def apply(world: World, decoder: Decoder, entry: list[Any]) -> None:
    """Carry out an entry that `Shadows` wrote."""
    match entry:
        case ["$terrain", _, areas]:
            for name in areas:
                systems_of(world).terrain.areas.number(name)
        case ["$chance", id, state]:
            entity_of(decoder.handle(id)).random.state = state
        case ["$board", owner, text]:
            is_group = isinstance(owner, str)
            board = world.blackboard(owner) if is_group else decoder.handle(owner).blackboard
            # What is unchanged stays the same object, in case a brain shares it.
            kept = {key: (repr(value), value) for key, value in board.items()}
            board.clear()
            for key, value in decoder.note(text).items():
                was, old = kept.get(key, ("", None))
                board[key] = (
                    old
                    if isinstance(value, list | dict | set | deque) and was == repr(value)
                    else value
                )
        case _:
            raise ValueError(f"there is no such input as {entry[0]!r}")
