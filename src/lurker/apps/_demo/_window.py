"""The demo in a pygame window."""

from __future__ import annotations

import math
import operator
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol, TypeVar

import pygame

import lurker
from lurker.apps._demo._camera import Camera
from lurker.apps._demo._characters import characters
from lurker.apps._demo._editing import Editing, edited_game
from lurker.apps._demo._game import Controls, Game, Setting
from lurker.apps._demo._hud import BAR, Hud
from lurker.apps._demo._recordings import Recordings
from lurker.debug import LAYERS, View
from lurker.engines.pygame import draw, draw_shapes
from lurker.geometry._frame import Point
from lurker.playtest._schema import Gait

_SIZE = (1280, 800)
_SMALLEST = (640, 400)
_LONGEST_FRAME = 0.1
_FLASH = 0.3
_HARD_HIT = 10.0  # damage. Less flashes less, or a firefight would keep the screen red.
_SWITCHED = [name for name in LAYERS if name not in ("level", "fixtures")]
_LAYER_KEYS = dict(zip([*"1234567890", *(f"F{n}" for n in range(1, 13))], _SWITCHED, strict=False))
_WAYS = {
    (pygame.K_a, pygame.K_LEFT): (-1, 0),
    (pygame.K_d, pygame.K_RIGHT): (1, 0),
    (pygame.K_w, pygame.K_UP): (0, -1),
    (pygame.K_s, pygame.K_DOWN): (0, 1),
}

G = TypeVar("G")


class Screen(Protocol):
    """A game in a window."""

    open: bool

    def frame(self, seconds: float) -> None:
        """Take input, move the game on, and draw it."""


def play_in_window(
    editing: Editing[Setting, Game], seconds: float | None, y_up: bool, recordings: Recordings
) -> None:
    """Play until the window is closed, or for some seconds."""
    run_window(
        lambda: Game(editing.setting),
        lambda screen, game: Window(screen, game, y_up, recordings, editing),
        seconds,
    )


def run_window(
    make: Callable[[], G], show: Callable[[pygame.Surface, G], Screen], seconds: float | None
) -> None:
    """Open a window, make a game while it shows progress, and run that game's frames."""
    pygame.font.init()
    desktop = pygame.display.get_desktop_sizes()[0]
    size = [
        max(min(*sides), least) for *sides, least in zip(_SIZE, desktop, _SMALLEST, strict=True)
    ]
    screen = pygame.display.set_mode(size, pygame.RESIZABLE)
    pygame.display.set_caption("Lurker")
    try:
        if game := _load(make, Hud(screen)):
            window, clock, played = show(screen, game), pygame.time.Clock(), 0.0
            while window.open and played < (math.inf if seconds is None else seconds):
                elapsed = clock.tick(60) / 1000
                window.frame(min(elapsed, _LONGEST_FRAME))
                pygame.display.flip()
                played += elapsed
    finally:
        pygame.quit()


def _load(make: Callable[[], G], hud: Hud) -> G | None:
    """Set the game up on another thread, so that the window stays alive through a first compile."""
    latest, result = [("loading", 0.0)], Future[G]()

    def work() -> None:
        try:
            result.set_result(make())
        except BaseException as error:
            result.set_exception(error)

    lurker.on_progress(lambda task, done: latest.append((task, done)))
    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    try:
        while worker.is_alive():
            if any(map(quits, pygame.event.get())):
                return None
            hud.loading(*latest[-1])
            pygame.display.flip()
            worker.join(0.1)
    finally:
        lurker.on_progress(None)
    return result.result()


def quits(event: pygame.event.Event) -> bool:
    """Whether an event ends the demo."""
    return event.type == pygame.QUIT or (
        event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE
    )


class Window:
    """Turns keys into controls, and the game into a picture."""

    def __init__(
        self,
        screen: pygame.Surface,
        game: Game,
        y_up: bool = False,
        recordings: Recordings | None = None,
        editing: Editing[Setting, Game] | None = None,
    ) -> None:
        self._editing = editing or Editing(lambda: game.setting, edited_game)
        self._recordings = recordings or Recordings(None)
        self._screen, self._hud, self._y_up = screen, Hud(screen), y_up
        self.layers = {"level", "fixtures", *game.setting.scene.layers}
        self.open, self._menu = True, False
        self._start(game)

    def _start(self, game: Game, camera: Camera | None = None) -> None:
        self.game = game
        self._editing.watch(game)
        self._recordings.start(game.world)
        if game.world.lights:
            self.layers.add("light")
        self._camera = Camera(game, self._screen.get_width(), self._y_up, camera)
        self._view: View = self._camera.view(self._field().size, 0.0)
        self._heading: Point = (1.0, 0.0, 0.0)[: game.level.dimensions]
        self._bot_plays = False
        self._paused, self._flash = False, 0.0

    def frame(self, seconds: float) -> None:
        """Take input, move the game on, and draw it."""
        self._clicked: Point | None = None
        for event in pygame.event.get():
            self._handle(event)
        if (edited := self._editing.poll(self.game, seconds)) is not self.game:
            self._start(edited, self._camera)
        game, field = self.game, self._field()
        if not self._paused:
            controls = None if self._bot_plays else self._controls()
            if self._bot_plays:
                game.play_bot(seconds)
            self._turn_to(controls.heading if controls else game.player.velocity)
            if controls and controls.shoot_at:
                self._turn_to(tuple(map(operator.sub, controls.shoot_at, game.player.position)))
            self._flash -= seconds
            for news in game.step(seconds, controls):
                if isinstance(news, lurker.Hit) and news.victim == game.player:
                    self._flash = max(self._flash, _FLASH * min(news.damage / _HARD_HIT, 1.0))
        else:
            game.world.step(0)  # Edits are taken up in a pause too.
        if outcome := self._editing.take_news(game):
            self._hud.announce(*outcome)
        self._view = self._camera.view(field.size, seconds)
        self._draw(field)

    def _turn_to(self, way: Point) -> None:
        level = tuple(
            0.0 if axis == self.game.level.up else part
            for axis, part in zip("xyz", way, strict=False)
        )
        if (pace := math.hypot(*level)) and not self.game.outcome:
            self._heading = tuple(part / pace for part in level)

    def _field(self) -> pygame.Rect:
        width, height = self._screen.get_size()
        return pygame.Rect(0, BAR, width, max(height - 2 * BAR, 1)).clamp(self._screen.get_rect())

    def _handle(self, event: pygame.event.Event) -> None:
        if quits(event):
            self.open = False
        elif event.type == pygame.KEYDOWN:
            self._press(pygame.key.name(event.key).upper())
        elif event.type == pygame.MOUSEWHEEL:
            self._camera.zoom(event.y)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._clicked = self._under(event.pos)

    def _press(self, key: str) -> None:
        match key:
            case "R":
                self._start(Game(self.game.setting))
            case "P":
                self._paused = not self._paused
            case "B":
                self._bot_plays = not self._bot_plays
            case "M":
                self._camera.whole = not self._camera.whole
            case "TAB":
                self._menu = not self._menu
            case "=" | "+" | "-":
                self._camera.zoom(-1 if key == "-" else 1)
            case "PAGE UP" | "PAGE DOWN":
                self._camera.peek(1 if key == "PAGE UP" else -1)
            case "SPACE":
                pairs = zip(self.game.player.position, self._heading, strict=True)
                self._clicked = tuple(at + way * 100 * self.game.metre for at, way in pairs)
            case _ if key in _LAYER_KEYS:
                self.layers ^= {_LAYER_KEYS[key]}

    def _controls(self) -> Controls:
        held, way = pygame.key.get_pressed(), pygame.Vector2()
        for keys, step in _WAYS.items():
            if any(held[key] for key in keys):
                way += step
        origin, ahead = self._view.to_point((0, 0)), self._view.to_point(way)
        size = math.dist(origin, ahead) or 1.0
        heading = tuple((to - at) / size for at, to in zip(origin, ahead, strict=True))
        if self.game.fight:
            firing = self._under(pygame.mouse.get_pos()) if pygame.mouse.get_pressed()[0] else None
            return Controls(heading, "run", shoot_at=firing or self._clicked)
        gait: Gait = "run" if held[pygame.K_LSHIFT] or held[pygame.K_RSHIFT] else "walk"
        if held[pygame.K_LCTRL] or held[pygame.K_RCTRL] or held[pygame.K_c]:
            gait = "sneak"
        return Controls(heading, gait, self._clicked)

    def _under(self, pixel: tuple[int, int]) -> Point:
        return self._view.to_point((pixel[0], pixel[1] - BAR))

    def _draw(self, field: pygame.Rect) -> None:
        game, view, hud = self.game, self._view, self._hud
        ground = self._screen.subsurface(field)
        draw(
            ground,
            game.world,
            layers=self.layers,
            offset=view.offset,
            zoom=view.zoom,
            y_up=view.y_up,
            storey=view.storey,
        )
        draw_shapes(
            ground, characters(game, view, self._heading, "states" not in self.layers), view
        )
        hud.wound(field, self._flash / _FLASH)
        hud.meters(game, bot=self._bot_plays)
        hud.controls(storeys=game.level.up is not None, fighting=game.fight is not None)
        if self._menu:
            hud.layers(_LAYER_KEYS, self.layers)
        hud.message(game, self._paused)
        hud.pointer(game, view, field)
        hud.announcement()
