"""The queue for jumps that are busy: whoever has waited longest goes next."""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker.geometry._frame import Inner
from lurker.simulation.core._clock import Clock
from lurker.simulation.core._entities import EnemyState
from lurker.simulation.core._stored import Meta, inner

ELBOW_ROOM = 0.1
"""Metres between a body that takes off and the one before it."""

# Until it has waited so many seconds, a body has no claim, since a stream that goes one way is
# quicker than turn and turn about.
_CLAIM_AFTER = 0.7
_HOLDS_UP = 0.8  # seconds after its last try for which others wait for it
_FORGOTTEN = 2.0  # and for which it keeps its place, if it is jostled away from the take-off


class Turn(NamedTuple):
    """The jump that a body waits for, and the ticks of its first and its latest try."""

    start: Inner
    end: Inner
    first: int
    latest: int


class Turns:
    """Who is waiting at which jump, and since when."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._turns: dict[EnemyState, Turn] = {}

    def note_try(self, enemy: EnemyState, start: Inner, end: Inner) -> float:
        """Put a body in the queue, or keep its place there. Returns the seconds of its wait."""
        now, turn = self._clock.tick, self._turns.get(enemy)
        kept = turn is not None and now - turn.latest <= self._clock.ticks(_FORGOTTEN)
        self._turns[enemy] = turn = Turn(start, end, turn.first if turn and kept else now, now)
        return (now - turn.first) / self._clock.rate

    def must_yield(self, enemy: EnemyState) -> bool:
        """Whether its jump would hold up one who has waited longer."""
        mine, clock = self._turns[enemy], self._clock
        senior, recent = clock.tick - clock.ticks(_CLAIM_AFTER), clock.tick - clock.ticks(_HOLDS_UP)
        for other, theirs in list(self._turns.items()):
            if clock.tick - theirs.latest > clock.ticks(_FORGOTTEN):
                del self._turns[other]
            elif theirs.first < min(mine.first, senior) and theirs.latest >= recent:
                room = enemy.radius + other.radius + ELBOW_ROOM
                if min(math.dist(mine.end, end) for end in theirs[:2]) < room:
                    return True
        return False

    def leave(self, enemy: EnemyState) -> None:
        """Take a body out of the queue."""
        self._turns.pop(enemy, None)

    @property
    def taken(self) -> bool:
        """Whether any body has a turn."""
        return bool(self._turns)

    def to_data(self, enemy: EnemyState) -> Meta:
        """A body's place, for a save."""
        if (turn := self._turns.get(enemy)) is None:
            return {}
        return {"turn": dict(zip(("start", "end", "first", "latest"), turn, strict=True))}

    def restore(self, enemy: EnemyState, data: Meta) -> None:
        """Take up what `to_data` gave."""
        if turn := data.get("turn"):
            ends = inner(turn["start"]), inner(turn["end"])
            self._turns[enemy] = Turn(*ends, int(turn["first"]), int(turn["latest"]))
