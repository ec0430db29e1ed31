"""What the ready leaves ask of memory at nearly every think, without the cost of a `Memory`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lurker.senses._tables import Source
from lurker.simulation.api._handle import systems_of
from lurker.simulation.core._entities import entity_of

if TYPE_CHECKING:
    from lurker.simulation.api._enemy import Enemy

_NAMES = [source.name.lower() if source else "" for source in Source]


def lead_of(enemy: Enemy) -> str:
    """``enemy.memory.source``, or an empty string if it remembers nothing."""
    return _NAMES[systems_of(enemy).perception.memories.source(entity_of(enemy))]
