"""Somebody at the viewer's window, by way of pygame's events."""

import pytest

from lurker.apps._viewer._viewer import Viewer
from lurker.debug._recording._playback import Playback

pygame = pytest.importorskip("pygame")

from lurker.apps._viewer._window import Window, field_of  # noqa: E402

SIZE = (1280, 800)


class User:
    def __init__(self, path, watching=False):
        self.screen = pygame.display.set_mode(SIZE)
        self.viewer = Viewer(Playback(path), field_of(SIZE).size, ["bodies"], False)
        self.viewer.watching = watching
        self.window = Window(self.screen, self.viewer)

    def does(self, *events, seconds=0.0):
        for kind, fields in events:
            pygame.event.post(pygame.event.Event(kind, fields))
        self.window.frame(seconds)

    def presses(self, *names, mod=0):
        for fields in ({"key": pygame.key.key_code(name), "mod": mod} for name in names):
            self.does((pygame.KEYDOWN, fields), (pygame.KEYUP, fields))

    def drags(self, first, *rest):
        self.does((pygame.MOUSEBUTTONDOWN, {"pos": first, "button": 1}))
        for pixel in rest:
            self.does((pygame.MOUSEMOTION, {"pos": pixel}))
        self.does((pygame.MOUSEBUTTONUP, {"pos": [first, *rest][-1], "button": 1}))

    clicks = drags

    def scrolls(self, pixel, steps):
        self.does((pygame.MOUSEMOTION, {"pos": pixel}), (pygame.MOUSEWHEEL, {"y": steps}))

    def pixel_of(self, body):
        return tuple(map(round, self.viewer.view.to_pixel(body.position)))
