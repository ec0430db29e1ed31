"""Keeps the cost of a frame down in a large window, by drawing it small and enlarging it."""

from __future__ import annotations

from typing import Any

from panda3d import core

FIELD_OF_VIEW = 56.0  # degrees, from top to bottom


class Film:
    """What the camera draws on: the window itself, or a picture of at most ``most_rows``."""

    def __init__(self, base: Any, most_rows: int) -> None:
        self._base, self._most_rows = base, most_rows
        self._window_size = self._size = (0, 0)
        self._buffer: Any = None
        self._card: Any = None
        self._region = next(
            region for region in base.win.display_regions if region.camera == base.cam
        )

    def fit(self) -> tuple[int, int]:
        """Follow the window's size, and return the size of the picture."""
        base = self._base
        width, height = size = max(base.win.get_x_size(), 1), max(base.win.get_y_size(), 1)
        if size != self._window_size:
            self.remove()
            self._window_size = self._size = size
            base.camLens.set_min_fov(FIELD_OF_VIEW)
            base.camLens.set_aspect_ratio(width / height)
            if height > self._most_rows:
                self._shrink((max(1, round(width * self._most_rows / height)), self._most_rows))
        return self._size

    def _shrink(self, size: tuple[int, int]) -> None:
        self._buffer = self._base.win.make_texture_buffer("film", *size)
        if self._buffer:
            self._size, self._region.active = size, False
            self._buffer.sort = -1
            self._buffer.make_display_region().camera = self._base.cam
            self._buffer.get_texture().wrap_u = core.SamplerState.WM_clamp
            self._buffer.get_texture().wrap_v = core.SamplerState.WM_clamp
            self._card = self._buffer.get_texture_card()
            self._card.reparent_to(self._base.render2d)
            self._card.set_bin("background", 0)

    def remove(self) -> None:
        """Go back to drawing in the window."""
        if self._buffer:
            self._base.graphicsEngine.remove_window(self._buffer)
            self._card.remove_node()
        self._buffer, self._region.active = None, True
