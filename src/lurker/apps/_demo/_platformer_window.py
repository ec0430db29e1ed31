"""The platformer demo in a pygame window."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pygame

import lurker
from lurker.apps._demo._characters import GOLD
from lurker.apps._demo._editing import Editing
from lurker.apps._demo._hud import BAR, Hud
from lurker.apps._demo._platformer import HEALTH, Platformer
from lurker.apps._demo._recordings import Recordings
from lurker.apps._demo._window import quits
from lurker.debug import Dot, Label, Line, Shape, View
from lurker.engines.pygame import draw, draw_shapes

_SPAN = 32.0  # metres across the window
_CATCH_UP = 6.0
_FLASH = 0.3
_PLAIN = {"level", "fixtures", "bodies", "projectiles"}
_SWITCHED = {"TAB": {"paths", "states", "cones"}, "N": {"navmesh"}}
_KEYS = {
    "A D": "run",
    "Space": "jump",
    "W S": "climb, drop",
    "Tab": "their plans",
    "N": "all jumps",
    "M": "map",
    "B": "bot",
    "R": "restart",
    "Esc": "quit",
}
_MESSAGES = {"escaped": "You got away. R plays again", "caught": "Caught. R plays again"}


class PlatformerWindow:
    """Turns keys into controls, and the game into a picture."""

    def __init__(
        self,
        screen: pygame.Surface,
        game: Platformer,
        recordings: Recordings,
        editing: Editing[lurker.Level, Platformer] | None = None,
    ) -> None:
        self._editing = editing
        self._screen, self._hud, self._recordings = screen, Hud(screen), recordings
        self._layers = _PLAIN | {"paths"}
        self.open, self._whole = True, False
        self._start(game)

    def _start(self, game: Platformer) -> None:
        self.game, self._bot_plays, self._flash = game, False, 0.0
        self._centre = np.array(game.player.position)
        self._recordings.start(game.world)

    def frame(self, seconds: float) -> None:
        """Take input, move the game on, and draw it."""
        for event in pygame.event.get():
            self.open = self.open and not quits(event)
            if event.type == pygame.KEYDOWN:
                self._press(pygame.key.name(event.key).upper())
        if self._editing:
            if (edited := self._editing.poll(self.game, seconds)) is not self.game:
                self._start(edited)
            if outcome := self._editing.take_news(self.game):
                self._hud.announce(*outcome)
        game, self._flash = self.game, self._flash - seconds
        for news in game.step(seconds, None if self._bot_plays else _controls()):
            if isinstance(news, lurker.Hit) and news.victim == game.player:
                self._flash = _FLASH
        self._centre += (game.player.position - self._centre) * -math.expm1(-_CATCH_UP * seconds)
        self._draw()

    def _press(self, key: str) -> None:
        if key == "R":
            self._start(Platformer(*self.game.setting))
        self._bot_plays ^= key == "B"
        self._whole ^= key == "M"
        shown = _SWITCHED.get(key, set())
        self._layers = self._layers - shown if shown <= self._layers else self._layers | shown

    def _view(self, size: tuple[int, int]) -> View:
        view = View(self.game.level, zoom=size[0] / (_SPAN * self.game.metre))
        if self._whole:
            return view.fitted(size)
        corners = view.to_pixels(self.game.level.bounds)
        low, high = corners.min(axis=0), corners.max(axis=0) - size
        wanted = np.array(view.centred(self._centre.tolist(), size).offset)
        x, y = np.where(low < high, np.clip(wanted, low, high), (low + high) / 2).round().tolist()
        return replace(view, offset=(x, y))

    def _draw(self) -> None:
        game, (width, height) = self.game, self._screen.get_size()
        field = pygame.Rect(0, BAR, width, max(height - 2 * BAR, 1)).clamp(self._screen.get_rect())
        ground, view = self._screen.subsurface(field), self._view(field.size)
        view = draw(ground, game.world, layers=self._layers, offset=view.offset, zoom=view.zoom)
        draw_shapes(ground, _signs(game, view), view)
        self._hud.wound(field, self._flash / _FLASH)
        aim = "Get to the gold flag. Jumpers follow you anywhere" + " (bot)" * self._bot_plays
        self._hud.status(
            (game.player.health or 0.0) / HEALTH, _MESSAGES.get(game.outcome or "", aim)
        )
        self._hud.keys(_KEYS)
        self._hud.announcement()


def _controls() -> lurker.Controls:
    held = pygame.key.get_pressed()
    right, left = held[pygame.K_d] or held[pygame.K_RIGHT], held[pygame.K_a] or held[pygame.K_LEFT]
    up, down = held[pygame.K_w] or held[pygame.K_UP], held[pygame.K_s] or held[pygame.K_DOWN]
    return lurker.Controls(right - left, held[pygame.K_SPACE], down, up - down)


def _signs(game: Platformer, view: View) -> Iterator[Shape]:
    """The flag, each enemy's eye, and a mark over those that are after the player."""
    foot, metre = np.array(view.to_pixel(game.goal)), view.zoom * game.metre
    flag = [
        view.to_point(foot + np.multiply(each, metre))
        for each in ((0, 0), (0, -1.5), (0.8, -1.2), (0, -0.9))
    ]
    yield Line(flag, GOLD, width=4)
    for enemy in game.world.enemies:
        eye = view.to_pixel(enemy.eye) + 0.15 * metre * np.array([enemy.facing[0], 1.0])
        yield Dot(view.to_point(eye), (12, 14, 20, 255), size=0.2 * metre)
        if enemy.state in ("chase", "attack", "investigate"):
            sign = "?" if enemy.state == "investigate" else "!"
            yield Label(view.to_point(eye - (0, 0.5 * metre)), sign, GOLD)
