"""A camera that follows the player."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from lurker.apps._demo._game import Game
from lurker.debug import View
from lurker.debug._view import storey_for

_STEP = 1.25
_CATCH_UP = 6.0


class Camera:
    """Looks down on the player's storey, and never strays further from the level than it must."""

    def __init__(self, game: Game, width: int, y_up: bool, before: Camera | None = None) -> None:
        self._game = game
        zoom = width / (game.setting.scene.span * game.metre)
        self._view = View(game.level, zoom=zoom, y_up=y_up)
        self._centre = np.array(game.player.position)
        self._floor = -math.inf
        self._lift = 0.0
        self.whole: bool = before.whole if before else False
        if before:
            self._view = replace(self._view, zoom=before.pixels_a_metre / game.metre)

    @property
    def pixels_a_metre(self) -> float:
        """Its zoom, whatever the level's units."""
        return self._view.zoom * self._game.metre

    def zoom(self, steps: int) -> None:
        """Go nearer, or further for a negative number."""
        metre = self._view.zoom * _STEP**steps * self._game.metre
        if 2.0 <= metre <= 200.0:
            self._view, self.whole = replace(self._view, zoom=metre / self._game.metre), False

    def peek(self, storeys: int) -> None:
        """Look at a floor above the player's, or below."""
        self._lift += 3.0 * storeys

    def view(self, size: tuple[int, int], seconds: float) -> View:
        """The view for the next frame."""
        game = self._game
        self._centre += (game.player.position - self._centre) * -math.expm1(-_CATCH_UP * seconds)
        view = replace(self._view, storey=self._storey())
        if self.whole:
            return view.fitted(size)
        corners = self._view.to_pixels(game.level.bounds)
        low, high = corners.min(axis=0) - 16, corners.max(axis=0) + 16 - size
        wanted = np.array(view.centred(self._centre.tolist(), size).offset)
        x, y = np.where(low < high, np.clip(wanted, low, high), (low + high) / 2).round().tolist()
        return replace(view, offset=(x, y))

    def _storey(self) -> float | None:
        """The player's floor, which lags a little so that a bump does not redraw the level."""
        game = self._game
        if game.level.up is None:
            return None
        floor = storey_for(game.level, game.player.position, self._floor)
        if floor != self._floor:
            self._floor, self._lift = floor, 0.0
        return floor + self._lift * game.metre
