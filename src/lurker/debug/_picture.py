"""Pictures of a level or a world, made with no window."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from lurker._checks import whole
from lurker._errors import BadValueError
from lurker.debug._layers import DEFAULT_LAYERS, checked_layers, level_of, shapes_in
from lurker.debug._shapes import Shape
from lurker.debug._view import View
from lurker.levels._level import Level

if TYPE_CHECKING:
    from PIL.Image import Image

    from lurker.simulation.api._world import World

_LARGEST = 4096
_NARROWEST = 64


def picture(
    subject: World | Level,
    *,
    size: int | tuple[int, int] = 1280,
    layers: Iterable[str] = ("level", *DEFAULT_LAYERS),
    extra: Iterable[Shape] = (),
    y_up: bool = False,
    storey: float | None = None,
    view: View | None = None,
) -> Image:
    """A Pillow image of a world or a level from above: ``picture(world).save("world.png")``.

    ``size`` is the longer side in pixels, or both sides. ``extra`` shapes go on top. ``y_up`` and
    ``storey`` are as for a ``View``. A ``view`` replaces both, and may show just a part.
    """
    # Pillow is slow to import, and a game that draws with its own engine never needs it.
    from lurker.debug._backdrop import backdrop, blank
    from lurker.debug._shape_picture import with_shapes

    names = checked_layers(layers)
    whole_level = View(level_of(subject), y_up=y_up, storey=storey)
    if view is not None and not (isinstance(view, View) and view.level is whole_level.level):
        raise BadValueError(f"view must be a View of the same level, not {reprlib.repr(view)}.")
    sides = sides_for(size, whole_level)
    view = view or whole_level.fitted(sides)
    background = backdrop(view, sides) if "level" in names else blank(sides)
    return with_shapes(background, view, [*shapes_in(subject, view, sides, names), *extra])


def sides_for(size: int | tuple[int, int], view: View) -> tuple[int, int]:
    """A picture's width and height, given those or its longer side."""
    if isinstance(size, tuple | list) and len(size) == 2:
        width, height = (whole(side, "size", least=1, most=_LARGEST) for side in size)
        return width, height
    longest = whole(size, "size", least=1, most=_LARGEST)
    extent = np.ptp(view.to_pixels(view.level.bounds), axis=0) + 1e-9
    sides = np.maximum(extent / extent.max() * longest, min(_NARROWEST, longest))
    return round(sides[0]), round(sides[1])
