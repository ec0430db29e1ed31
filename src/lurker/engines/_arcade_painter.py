"""Shapes in an Arcade window.

Arcade's own primitives cost a draw call each. Here everything is turned into triangles in pixels,
and a shader rounds the dots and smooths the edges of lines.
"""

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable
from typing import Any

import arcade
import numpy as np
from arcade.gl import BufferDescription, Texture2D
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from lurker._errors import LurkerError
from lurker._jit import Floats2
from lurker.engines._batch import Batch, Vertices

_VERTEX_SHADER = """#version 330
uniform vec2 size;
in vec2 pixel;
in vec3 edge;
in vec4 colour;
out vec3 place;
out vec4 tint;
void main() {
    gl_Position = vec4(pixel / size * 2.0 - 1.0, 0.0, 1.0);
    place = edge;
    tint = colour / 255.0;
}
"""
# For a shape, place is the offset from its spine and then its half width. For text, it is a texel.
_FRAGMENT_SHADER = """#version 330
uniform sampler2D letters;
in vec3 place;
in vec4 tint;
out vec4 result;
void main() {
    vec4 shape = vec4(1.0, 1.0, 1.0, clamp(place.z + 0.5 - length(place.xy), 0.0, 1.0));
    result = tint * (place.z < 0.0 ? texture(letters, place.xy) : shape);
}
"""
_VERTEX = np.dtype([("pixel", "f4", 2), ("edge", "f4", 3), ("colour", "f4", 4)])
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)])
_TEXT = 13
_LONGEST_TEXT = 200

Flatten = Callable[[Floats2], Floats2]
"""Turns the game's points into Arcade's (x, y)."""


class Painter:
    """Draws through whichever camera is in use."""

    def __init__(self, context: arcade.ArcadeContext) -> None:
        self._context = context
        self._program = context.program(
            vertex_shader=_VERTEX_SHADER, fragment_shader=_FRAGMENT_SHADER
        )
        self._buffer = context.buffer(reserve=_VERTEX.itemsize, usage="stream")
        layout = BufferDescription(self._buffer, "2f 3f 4f", ["pixel", "edge", "colour"])
        self._geometry = context.geometry([layout], mode=context.TRIANGLES)
        self._letters = functools.lru_cache(maxsize=512)(self._new_letters)

    def seen(self) -> Floats2:
        """The corners of what the camera shows."""
        matrix = self._matrix()
        corners: Floats2 = (_CORNERS - matrix[3, :2]) @ np.linalg.pinv(matrix[:2, :2])
        return corners

    def paint(self, batch: Batch, flatten: Flatten) -> None:
        """Draw fills, then lines, dots and labels."""
        context, matrix = self._context, self._matrix()
        size = np.array(context.viewport[2:])

        def in_pixels(vertices: Vertices) -> Vertices:
            clip = flatten(vertices.points) @ matrix[:2] + matrix[3]
            return vertices._replace(points=(clip[:, :2] / clip[:, 3:] + 1) * size / 2)

        triangles, segments, dots, labels = map(in_pixels, batch[:4])
        self._program["size"] = tuple(size.tolist())
        blending, context.blend_func = context.blend_func, context.BLEND_DEFAULT
        with context.enabled_only(context.BLEND):
            self._letters(" ").use()
            self._draw(np.concatenate([_fills(triangles), _strokes(segments), _discs(dots)]))
            texts = np.array(batch.texts, object)
            for words in dict.fromkeys(batch.texts):
                letters = self._letters(words[:_LONGEST_TEXT])
                letters.use()
                self._draw(_stamps(labels.taken(texts == words), letters.size))
        context.blend_func = blending

    def _matrix(self) -> Floats2:
        context = self._context
        return np.array(context.projection_matrix @ context.view_matrix, np.float64).reshape(4, 4)

    def _draw(self, rows: NDArray[Any]) -> None:
        if len(rows):
            self._buffer.orphan(rows.nbytes)
            self._buffer.write(rows.tobytes())
            self._geometry.render(self._program, vertices=len(rows))

    def _new_letters(self, words: str) -> Texture2D:
        font = _font()
        image = Image.new("RGBA", (round(font.getlength(words)) + 6, _TEXT + 8), (10, 12, 18, 0))
        ImageDraw.Draw(image).text((3, 2), words, "white", font, stroke_width=1, stroke_fill="#111")
        return self._context.texture(image.size, data=image.tobytes())


_PAINTERS: weakref.WeakKeyDictionary[arcade.Window, Painter] = weakref.WeakKeyDictionary()


def painter() -> Painter:
    """The painter of the current window."""
    try:
        window = arcade.get_window()
    except RuntimeError:
        raise LurkerError("Arcade has no window to draw in. Call draw from on_draw.") from None
    if window not in _PAINTERS:
        _PAINTERS.clear()
        _PAINTERS[window] = Painter(window.ctx)
    return _PAINTERS[window]


@functools.cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(_TEXT)


def _fills(corners: Vertices) -> NDArray[Any]:
    rows = np.empty(len(corners.points), _VERTEX)
    rows["pixel"], rows["edge"], rows["colour"] = corners.points, (0, 0, 1), corners.colours
    return rows


def _quads(colours: NDArray[np.uint8], half: Any) -> NDArray[Any]:
    rows = np.zeros((len(colours), len(_CORNERS)), _VERTEX)
    rows["colour"], rows["edge"][..., 2] = colours[:, None], half
    return rows


def _strokes(ends: Vertices) -> NDArray[Any]:
    pairs, half = ends.points.reshape(-1, 2, 2), ends.sizes[::2, None] / 2
    along = pairs[:, 1] - pairs[:, 0]
    aside = along[:, ::-1] * (-1, 1) / np.maximum(np.hypot(*along.T), 1e-9)[:, None]
    rows, away = _quads(ends.colours[::2], half), (half + 1) * _CORNERS[:, 1]
    rows["pixel"] = pairs[:, (_CORNERS[:, 0] + 1) // 2] + away[..., None] * aside[:, None]
    rows["edge"][..., 0] = away
    return rows.ravel()


def _discs(dots: Vertices) -> NDArray[Any]:
    half = dots.sizes[:, None] / 2
    rows, away = _quads(dots.colours, half), (half[..., None] + 1) * _CORNERS
    rows["pixel"], rows["edge"][..., :2] = dots.points[:, None] + away, away
    return rows.ravel()


def _stamps(labels: Vertices, size: tuple[int, int]) -> NDArray[Any]:
    rows, shares = _quads(labels.colours, -1), (_CORNERS + 1) / 2
    corners = np.round(labels.points + np.array([-size[0] / 2, _TEXT]))
    rows["pixel"] = corners[:, None] + shares * size
    rows["edge"][..., :2] = shares * (1, -1) + (0, 1)
    return rows.ravel()
