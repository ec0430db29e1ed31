"""Who asks a query, and the places that it is measured from."""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import numpy as np

from lurker._errors import BadValueError
from lurker._jit import Floats2
from lurker.geometry._frame import PointLike
from lurker.levels._marker import Marker
from lurker.simulation.api._body import Body, body_in
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.api._handle import core_of, systems_of
from lurker.simulation.core._entities import EnemyState, entity_of
from lurker.simulation.registry import required
from lurker.simulation.systems.tactics._ground import Threat

Anchor: TypeAlias = (
    Literal["self", "threat", "home", "leader"]
    | Body
    | Marker
    | PointLike
    | Callable[[Enemy], Body | Marker | PointLike | None]
)
"""What to measure from: a name, a point, a body as the enemy remembers it, or a function of it."""

_NAMES = ("self", "threat", "home", "leader")


class UnknownAnchorError(Exception):
    """The enemy does not know where an anchor is, so the query has no answer."""


def checked_anchor(anchor: Anchor, name: str) -> Anchor:
    """An anchor, unless it can be none."""
    if isinstance(anchor, str) and anchor not in _NAMES:
        raise BadValueError(
            f"{name} cannot be {anchor!r}. The names are {', '.join(map(repr, _NAMES))}; "
            "whoever the enemy is after is 'threat'."
        )
    if anchor is None or isinstance(anchor, int | float):
        raise BadValueError(f"{name} must be one of {_NAMES}, a point, a body or a function.")
    return anchor


def anchor_label(anchor: Anchor) -> str:
    """An anchor in a word or two."""
    return anchor if isinstance(anchor, str) else getattr(anchor, "__name__", reprlib.repr(anchor))


class Asker:
    """One enemy, for the length of one question."""

    def __init__(self, enemy: Enemy) -> None:
        if not isinstance(enemy, Enemy):
            raise BadValueError(f"Only an Enemy can ask, not {reprlib.repr(enemy)}.")
        self.enemy = enemy
        self.state: EnemyState = entity_of(enemy)
        self.state.need_in_play()
        self.core, self.systems = core_of(enemy), systems_of(enemy)
        self.frame, self.tactics = self.core.frame, required(self.systems.tactics)
        self.footing = self.tactics.footing(self.state)

    def find(self, anchor: Anchor) -> Threat | None:
        """Where an anchor is, as far as the enemy knows."""
        subject: Any = anchor(self.enemy) if callable(anchor) else anchor
        if isinstance(subject, str):
            if checked_anchor(subject, "An anchor") == "threat":  # type: ignore[arg-type]
                return self.tactics.threat(self.state, None)
            if subject == "self":
                return Threat(self.state.place(), self.state.profile.body.height)
            subject = self.enemy.home if subject == "home" else self.enemy.leader
        if subject is None:
            return None
        if isinstance(subject, Body):
            return self.tactics.threat(self.state, body_in(self.core, subject, "An anchor"))
        return self.tactics.threat(self.state, self.core.space.place_in(subject, "An anchor"))

    def friends(self) -> Floats2:
        """Where the other living bodies of its team are."""
        senses, rows = self.systems.perception.senses, self.core.space.table
        slots = senses.of_teams(senses.bodies(), 1 << self.state.archetype.team)
        slots = slots[slots != self.state.slot]
        return np.column_stack([rows[axis][slots] for axis in "xyz"])

    def need(self, anchor: Anchor) -> Threat:
        """`find`, for a query that cannot do without it."""
        if (found := self.find(anchor)) is None:
            raise UnknownAnchorError(f"it does not know where {anchor_label(anchor)} is")
        return found
