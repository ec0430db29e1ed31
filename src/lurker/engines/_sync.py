"""What the engines' ``sync`` functions share: a sprite or a node for each of a world's enemies."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

import lurker
from lurker._checks import number
from lurker._errors import BadValueError
from lurker.levels._level import geometry_of

if TYPE_CHECKING:
    from lurker import Enemy, World

TAG = "lurker_sprites"
"""The name under which a group, a sprite list or a parent node holds its `Sprites`."""


class Hooks(NamedTuple):
    """What is done to one sprite, from its making to its removal."""

    make: Callable[[Enemy], Any]
    add: Callable[[Any], Any]  # checks what was made, shows it, and returns the sprite
    animate: Callable[[Any, Enemy], object] | None
    remove: Callable[[Any], object]


class Sprites:
    """The sprites or nodes in one container. An enemy that was given none is not asked again."""

    def __init__(self) -> None:
        self._made: dict[Enemy, Any] = {}

    @property
    def by_enemy(self) -> dict[Enemy, Any]:
        """A new dict of the enemies that have sprites."""
        return {enemy: sprite for enemy, sprite in self._made.items() if sprite is not None}

    def follow(self, world: World, hooks: Hooks) -> Iterator[tuple[Any, list[float], float]]:
        """Make, remove and animate sprites, and give each with its position and its angle.

        The angle is in degrees, from +x towards +y, or where y is up towards +z.
        """
        for name in ("make", "animate", "remove"):
            if not callable(hook := getattr(hooks, name)) and (name, hook) != ("animate", None):
                raise BadValueError(f"{name} must be a function, not {reprlib.repr(hook)}.")
        # All is read first, since the hooks may spawn and despawn.
        enemies, positions, facings = world.enemies, world.positions, world.facings
        across = facings[:, 2 if world.level.up == "y" else 1]
        angles = np.degrees(np.arctan2(across, facings[:, 0])).tolist()
        if enemies != list(self._made):
            self._match(enemies, hooks)
        for enemy, position, angle in zip(enemies, positions.tolist(), angles, strict=True):
            if (sprite := self._made[enemy]) is not None:
                if hooks.animate:
                    hooks.animate(sprite, enemy)
                yield sprite, position, angle

    def _match(self, enemies: list[Enemy], hooks: Hooks) -> None:
        present = set(enemies)
        for enemy in [each for each in self._made if each not in present]:
            if (sprite := self._made.pop(enemy)) is not None:
                hooks.remove(sprite)
        for enemy in enemies:
            if enemy not in self._made:
                made = hooks.make(enemy)
                self._made[enemy] = None if made is None else hooks.add(made)


def sprites_of(container: object) -> Sprites:
    """Those of a pygame group or an Arcade sprite list."""
    sprites: Sprites = vars(container).setdefault(TAG, Sprites())
    return sprites


def is_side_view(world: World, *, needs_2d: str = "") -> bool:
    """Check the world. ``needs_2d`` names an engine that cannot show a 3D one."""
    if not isinstance(world, lurker.World):
        raise BadValueError(f"world must be a lurker.World, not {reprlib.repr(world)}.")
    if needs_2d and world.level.dimensions == 3:
        raise BadValueError(
            f"sync in {needs_2d} needs a 2D level. For a 3D one, project world.positions yourself."
        )
    return bool(geometry_of(world.level).frame.side)


def extra_turn(turn: bool | float, side_view: bool) -> float | None:
    """The degrees to add to each heading, or None if nothing is to be turned."""
    degrees = 0.0 if isinstance(turn, bool) else number(turn, "turn")
    return None if turn is False or side_view else degrees


def checked_sprite(made: Any, kind: type, wanted: str) -> Any:
    """What ``make`` returned, if it is of the right class."""
    if not isinstance(made, kind):
        raise BadValueError(f"make must return {wanted}, or None, not {reprlib.repr(made)}.")
    return made
