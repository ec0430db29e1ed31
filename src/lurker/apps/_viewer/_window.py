"""The viewer in a pygame window."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import pygame

from lurker.apps._viewer import _panel, _timeline
from lurker.apps._viewer._following import Follower
from lurker.apps._viewer._graph_picture import BrainGraph
from lurker.apps._viewer._ink import ACCENT, DIM, PANEL, RULE, TEXT, Sheet, width_of, wrapped
from lurker.apps._viewer._panel import LAYER_KEYS, Panel
from lurker.apps._viewer._timeline import Timeline
from lurker.apps._viewer._viewer import Viewer
from lurker.debug._view import Elevation
from lurker.engines._pygame_tiles import paint_level
from lurker.engines.pygame import draw_shapes

_SIZE = (1280, 800)
_SMALLEST = (720, 420)
_HINTS = 26
_CLICK = 4  # pixels that the mouse may move in what is still a click
_WIDEST_TIP = 640
_LONGEST_QUERY = 80
_PAN = 900  # pixels a second
_KEYS = {
    "Space": "play",
    "R": "reverse",
    "Left Right": "step",
    "Up Down": "event",
    "[ ]": "speed",
    "/": "search",
    "G": "graph",
    "M": "map",
    "Tab": "next enemy",
    "F": "track",
    "B": "whole brain",
    "Esc": "overview",
    "Q": "quit",
}
_SEARCH_KEYS = {"Enter": "go to the next match", "Up Down": "go through them", "Esc": "clear"}
_WAYS = {pygame.K_a: (1, 0), pygame.K_d: (-1, 0), pygame.K_w: (0, 1), pygame.K_s: (0, -1)}
_REPEATING = ("LEFT", "RIGHT", "UP", "DOWN", "=", "+", "-")


def watch(viewer_of: Callable[[tuple[int, int]], Viewer], name: str) -> None:
    """Open a window, make a viewer of the size that it leaves, and run until it is closed."""
    desktop = pygame.display.get_desktop_sizes()[0]
    size = [max(min(a, b), least) for a, b, least in zip(_SIZE, desktop, _SMALLEST, strict=True)]
    try:
        viewer = viewer_of(field_of(size).size)
        viewer.shapes()  # Anything that must be compiled is, before there is a window to freeze.
        pygame.display.set_caption(f"Lurker: {name}")
        pygame.key.set_repeat(300, 30)
        window = Window(pygame.display.set_mode(size, pygame.RESIZABLE), viewer)
        clock = pygame.time.Clock()
        while window.open:
            if window.frame(min(clock.tick(60) / 1000, 0.1)):
                pygame.display.flip()
    finally:
        pygame.quit()


def field_of(window: Sequence[int]) -> pygame.Rect:
    """The part of a window that shows the level."""
    width, height = window
    size = max(width - _panel.WIDTH, 1), max(height - _timeline.HEIGHT - _HINTS, 1)
    return pygame.Rect((0, 0), size)


class Window:
    """Turns keys and clicks into changes of a `Viewer`, and draws it when it has changed."""

    def __init__(self, screen: pygame.Surface, viewer: Viewer) -> None:
        self._screen, self._viewer, self._field = screen, viewer, field_of(screen.size)
        self._panel = Panel(viewer, self._field.height)
        self._timeline = Timeline(viewer, screen.get_width())
        self._graph = BrainGraph(viewer)
        self._follower = Follower(viewer) if viewer.watching else None
        self._typing = False
        self._held: set[int] = set()
        self._mouse = (0, 0)
        self._dragged: float | None = None
        self._scrubbing = False
        self._rest = 0
        self.open = True
        self._draw()

    def frame(self, seconds: float) -> bool:
        """Take input and let time pass. Says whether there is a new picture."""
        viewer, events = self._viewer, pygame.event.get()
        for event in events:
            self._handle(event)
        if (
            self._scrubbing
            and self._dragged
            and any(event.type == pygame.MOUSEMOTION for event in events)
        ):
            viewer.stop_at(self._timeline.time_at(self._mouse[0]))
        ways = [way for key, way in _WAYS.items() if key in self._held]
        for across, down in ways:
            self._camera.pan(round(across * _PAN * seconds), round(down * _PAN * seconds))
        news, time = self._follower and self._follower.poll(seconds), viewer.time
        if viewer.playing:
            viewer.advance(seconds)
            self._timeline.keep_up()
        self._rest = 0 if events or ways or news or viewer.time != time else self._rest + 1
        # A new storey is drawn a square at a time, so drawing goes on for a while after a change.
        if busy := self._rest < 40:
            self._draw()
        return busy

    @property
    def _camera(self) -> BrainGraph | Viewer:
        return self._graph if self._viewer.graph else self._viewer

    def _handle(self, event: pygame.event.Event) -> None:
        match event.type:
            case pygame.QUIT:
                self.open = False
            case pygame.TEXTINPUT if self._typing:
                self._viewer.search((self._viewer.query + event.text)[:_LONGEST_QUERY])
            # By the letter and not the key, since keyboards keep it in different places.
            case pygame.TEXTINPUT if event.text == "/":
                self._typing = True
                self._held.clear()
                self._viewer.search("")
            case pygame.KEYDOWN if self._typing:
                self._edit(pygame.key.name(event.key).upper())
            case pygame.KEYDOWN if getattr(event, "unicode", "") != "/":
                key = pygame.key.name(event.key).upper()
                if event.key not in self._held or key in _REPEATING:
                    self._press(key, bool(event.mod & pygame.KMOD_SHIFT))
                    self._timeline.keep_up()
                self._held.add(event.key)
            case pygame.KEYUP:
                self._held.discard(event.key)
            case pygame.MOUSEWHEEL:
                self._wheel(event.y)
            case pygame.MOUSEBUTTONDOWN if event.button <= pygame.BUTTON_RIGHT:
                self._mouse = event.pos
                self._click()
            case pygame.MOUSEMOTION:
                self._move(event.pos)
            case pygame.MOUSEBUTTONUP if event.button <= pygame.BUTTON_RIGHT:
                self._move(event.pos)
                if self._scrubbing and self._dragged:
                    self._viewer.stop_at(self._timeline.time_at(event.pos[0]))
                elif not self._scrubbing and self._dragged == 0 and self._viewer.graph:
                    self._diagram.click(*event.pos)
                elif not self._scrubbing and self._dragged == 0:
                    self._viewer.choose_at(event.pos)
                self._dragged, self._scrubbing = None, False

    def _edit(self, key: str) -> None:
        """Take a key that is pressed while a search is being typed."""
        viewer = self._viewer
        if key == "BACKSPACE":
            viewer.search(viewer.query[:-1])
        elif key == "ESCAPE":
            self._typing = False
            self._held.add(pygame.K_ESCAPE)
            viewer.search("")
        elif key in ("RETURN", "ENTER", "UP", "DOWN"):
            self._typing = False
            if viewer.events and viewer.events_so_far() == len(viewer.events) and key != "UP":
                viewer.stop_at(viewer.events[-1].time)  # There is none to come.
            else:
                viewer.jump(onwards=key != "UP")
            self._timeline.keep_up()

    def _press(self, key: str, shift: bool) -> None:
        viewer = self._viewer
        way = -1 if key in ("LEFT", "UP", "[", "-", "PAGE DOWN") else 1
        match key:
            case "SPACE" | "R":
                viewer.play(backwards=key == "R")
            case "LEFT" | "RIGHT" if shift:
                viewer.stop_at(viewer.time + way)
            case "LEFT" | "RIGHT":
                viewer.step(way)
            case "UP" | "DOWN":
                viewer.jump(onwards=way > 0)
            case "HOME":
                viewer.stop_at(-math.inf)
            case "END" | "L":
                viewer.go_live()
            case "[" | "]":
                viewer.hasten(way)
            case "=" | "+" | "-":
                self._camera.zoom(way, self._field.center)
            case "PAGE UP" | "PAGE DOWN":
                viewer.climb(way)
            case "TAB":
                viewer.choose_next(-1 if shift else 1)
            case "M":
                self._camera.fit()
            case "G":
                viewer.show_graph()
            case "V":
                viewer.turn()
            case "F":
                viewer.follow()
            case "B":
                viewer.whole_brain = not viewer.whole_brain
            case "ESCAPE" if viewer.query:
                viewer.search("")
            case "ESCAPE" if viewer.graph:
                viewer.show_graph()
            case "ESCAPE" if viewer.chosen is not None:
                viewer.choose(None)
            case "ESCAPE" | "Q":
                self.open = False
            case _ if key in LAYER_KEYS:
                viewer.layers ^= {LAYER_KEYS[key]}

    def _wheel(self, steps: int) -> None:
        x, y = self._mouse
        if self._field.collidepoint(x, y):
            self._camera.zoom(steps, (x, y))
        elif y < self._field.height:
            self._panel.scroll(-3 * steps)
        else:
            self._timeline.zoom(steps, x)

    def _click(self) -> None:
        (x, y), field, self._typing = self._mouse, self._field, False
        if field.collidepoint(x, y):
            self._dragged = 0.0
        elif y < field.height:
            self._side.click(x - field.width, y)
        elif not self._strip.click(x, y - field.height) and self._timeline.on_track(x):
            event = self._timeline.event_at(x, y - field.height)
            self._viewer.stop_at(event.time if event else self._timeline.time_at(x))
            self._dragged, self._scrubbing = 0.0, True

    def _move(self, to: tuple[int, int]) -> None:
        if self._dragged == 0 and math.dist(to, self._mouse) <= _CLICK:
            return
        (x, y), self._mouse = self._mouse, to
        if self._dragged is not None:
            self._dragged += math.dist(to, (x, y))
            if not self._scrubbing:
                self._camera.pan(to[0] - x, to[1] - y)

    def _draw(self) -> None:
        screen, viewer, field = self._screen, self._viewer, field_of(self._screen.size)
        if field != self._field:
            self._field, self._panel.height = field, field.height
            self._timeline.width = screen.get_width()
            viewer.resize(field.size)
        if viewer.graph:
            self._diagram = self._graph.draw()
            self._show(self._diagram, (0, 0))
        else:
            self._draw_map(screen.subsurface(field))
        self._side, self._strip = self._panel.draw(), self._timeline.draw()
        self._show(self._side, field.topright)
        self._show(self._strip, field.bottomleft)
        self._show(self._hints(), (0, field.bottom + _timeline.HEIGHT))
        x, y = self._mouse
        if viewer.graph and field.collidepoint(x, y) and (tip := self._graph.tip_at(x, y)):
            self._tip(tip, x, y - 10)
        if not self._scrubbing and (event := self._timeline.event_at(x, y - field.height)):
            self._tip(f"{_timeline.clock(event.time)} · {event}", x, field.height - 2)

    def _draw_map(self, ground: pygame.Surface) -> None:
        view = self._viewer.view
        paint_level(ground, view)
        draw_shapes(ground, self._viewer.shapes(), view)
        if isinstance(view, Elevation):
            where = f"{'xyz'[view.depth_axis]} = {view.section:.1f}"
            self._tip(f"Section at {where} · PgUp, PgDn · V turns", 0, 34)
        elif view.storey is not None:
            self._tip(f"Storey at height {view.storey:.1f} · PgUp, PgDn · V from the side", 0, 34)

    def _hints(self) -> Sheet:
        viewer, sheet, left = self._viewer, Sheet((self._screen.get_width(), _HINTS)), 16
        keys = ({"L": "live"} if viewer.watching else {}) | _KEYS
        if self._typing or viewer.query:
            left = sheet.write(left, _HINTS / 2 - 2, "Search", DIM)[1] + 8
            typed = viewer.query + "_" * self._typing
            left = max(sheet.write(left, _HINTS / 2 - 2, typed, ACCENT)[1] + 24, 240)
            keys = dict(list(_SEARCH_KEYS.items())[not self._typing :])
        for key, action in keys.items():
            left = sheet.write(left, _HINTS / 2 - 2, key, TEXT, 12)[1] + 5
            left = sheet.write(left, _HINTS / 2 - 2, action, DIM, 12)[1] + 16
        return sheet

    def _tip(self, text: str, middle: int, bottom: int) -> None:
        lines = wrapped(text, _WIDEST_TIP)
        sheet = Sheet(size := (max(map(width_of, lines)) + 20, 17 * len(lines) + 9))
        sheet.rectangle((0, 0, size[0] - 1, size[1] - 1), PANEL, RULE)
        for row, line in enumerate(lines):
            sheet.write(10, 12 + 17 * row, line)
        box = pygame.Rect((0, 0), size).move_to(midbottom=(middle, bottom))
        self._show(sheet, box.clamp(self._screen.get_rect().inflate(-16, -8)).topleft)

    def _show(self, sheet: Sheet, corner: tuple[int, int]) -> None:
        image = sheet.finished()
        self._screen.blit(pygame.image.frombuffer(image.tobytes(), image.size, "RGB"), corner)
