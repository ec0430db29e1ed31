"""Placing and turning pygame's sprites, which have an image and a rect but no angle."""

from __future__ import annotations

from typing import Any, NamedTuple

import pygame

from lurker._errors import BadValueError
from lurker.engines._sync import checked_sprite

_TAG = "lurker_turned"


class _Turned(NamedTuple):
    """The game's own image, and the turned copy that took its place."""

    upright: pygame.Surface
    degrees: int
    image: pygame.Surface


def as_sprite(made: Any) -> Any:
    """What ``make`` returned, as a sprite with an image and a rect."""
    if isinstance(made, pygame.Surface):
        image, made = made, pygame.sprite.Sprite()
        made.image = image
    sprite = checked_sprite(made, pygame.sprite.Sprite, "a Sprite or a Surface")
    if not isinstance(getattr(sprite, "image", None), pygame.Surface):
        raise BadValueError("The sprite that make returns must have a Surface as its image.")
    if getattr(sprite, "rect", None) is None:
        sprite.rect = sprite.image.get_rect()
    return sprite


def turn_image(sprite: Any, angle: float) -> None:
    """Turn a copy of the last image that the game gave, since turning a turned one blurs it."""
    last: _Turned | None = vars(sprite).get(_TAG)
    upright, degrees = sprite.image, round(angle)
    if last and upright is last.image:
        upright = last.upright
    if last is None or last.upright is not upright or last.degrees != degrees:
        if upright.get_flags() & pygame.SRCALPHA:
            image = pygame.transform.rotozoom(upright, degrees, 1)
        else:  # rotozoom would lose a colour key
            image = pygame.transform.rotate(upright, degrees)
        last = vars(sprite)[_TAG] = _Turned(upright, degrees, image)
    sprite.image = last.image


def place(sprite: Any, anchor: str, pixel: tuple[float, float]) -> None:
    """Fit a sprite's rect to its image, which may be new, and put one point of it on a pixel."""
    sprite.rect.size = sprite.image.get_size()
    setattr(sprite.rect, anchor, pixel)
    if isinstance(sprite, pygame.sprite.DirtySprite):  # It is drawn again only if it says so.
        sprite.dirty = sprite.dirty or 1
