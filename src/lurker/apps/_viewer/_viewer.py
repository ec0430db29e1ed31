"""Where the viewer is in a recording, and what it is looking at. No window is involved."""

from __future__ import annotations

import bisect
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from lurker.debug import Label, Line, RecordedBody, RecordedEvent, Shape, View
from lurker.debug._ground import arc
from lurker.debug._palette import WHITE
from lurker.debug._recording._drawing import Sketcher, body_in
from lurker.debug._recording._playback import Playback

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)
_ZOOM_STEP = 1.25
_MOST_PIXELS_A_METRE = 400.0
_PICK = 12.0  # pixels beyond a body's edge within which a click chooses it
_STOREY_STEP = 1.5  # metres
_BUMP = 0.75  # metres of rise or fall that do not redraw the level


class Viewer:
    """The playhead, the camera and the choice of body."""

    def __init__(
        self, recording: Playback, size: tuple[int, int], layers: Iterable[str], y_up: bool
    ) -> None:
        self.recording, self.size = recording, size
        self.layers = set(Sketcher.checked(layers))
        self.view = View(recording.level, y_up=y_up).fitted(size)
        self.time = recording.start
        self.moment = recording.at(self.time)
        self.playing = self.backwards = self.following = False
        self.speed = 1.0
        self.chosen: int | None = None
        self.storey: float | None = None
        """A height that the user has asked for. None goes with the chosen body, or the player."""
        self.whole_brain = False
        self._metre = recording.level.units_per_metre
        self._events_of: dict[int | None, list[RecordedEvent]] = {None: list(recording.events)}
        for event in recording.events:
            for id in set(event.ids):
                self._events_of.setdefault(id, []).append(event)
        self._aim()

    @property
    def body(self) -> RecordedBody | None:
        """The chosen body, if it is in play at this moment."""
        return body_in(self.moment, self.chosen)

    @property
    def events(self) -> Sequence[RecordedEvent]:
        """The chosen body's events, or else everyone's."""
        return self._events_of.get(self.chosen, ())

    def events_so_far(self) -> int:
        """How many of `events` have happened."""
        shown = max(self.time, self.moment.time) + 1e-9
        return bisect.bisect_right(self.events, shown, key=_time)

    def seek(self, time: float) -> None:
        """Go to a time."""
        recording = self.recording
        self.time = min(max(time, recording.start), recording.end)
        self.moment = recording.at(self.time)
        self._aim()

    def advance(self, seconds: float) -> None:
        """Let real time pass."""
        if self.playing:
            self.seek(self.time + seconds * self.speed * (-1 if self.backwards else 1))
            self.playing = self.time != self._last_stop()

    def play(self, backwards: bool = False) -> None:
        """Play that way, or pause if it is doing so. From the end, it starts again."""
        self.playing = not (self.playing and (self.backwards or not backwards))
        self.backwards = backwards
        if self.playing and self.time == self._last_stop():
            self.seek(self.recording.end if backwards else self.recording.start)

    def step(self, moments: int) -> None:
        """Pause, and go so many moments on or back."""
        self.stop_at(self.recording.stepped(self.time, moments))

    def stop_at(self, time: float) -> None:
        """Pause at a time."""
        self.playing = False
        self.seek(time)

    def jump(self, onwards: bool) -> None:
        """Pause at the next of `events`, or the one before."""
        before = bisect.bisect_left(self.events, self.time - 1e-9, key=_time) - 1
        if (place := self.events_so_far() if onwards else before) in range(len(self.events)):
            self.stop_at(self.events[place].time)

    def hasten(self, steps: int) -> None:
        """Play faster, or slower for a negative number."""
        place = bisect.bisect_left(SPEEDS, self.speed) + steps
        self.speed = SPEEDS[min(max(place, 0), len(SPEEDS) - 1)]

    def choose(self, id: int | None) -> None:
        """Inspect a body, or nobody."""
        self.chosen, self.storey = id, None if id else self.storey
        self.following &= id is not None
        self._aim()

    def choose_at(self, pixel: tuple[int, int]) -> None:
        """Choose the body under a pixel."""
        bodies = [*self.moment.enemies.values(), *self.moment.targets.values()]
        shown = self.view.shows([each.position for each in bodies]).tolist()
        gaps = [
            (math.dist(self.view.to_pixel(each.position), pixel) - each.radius * self.view.zoom, id)
            for each, on_storey in zip(bodies, shown, strict=True)
            if on_storey and (id := each.id)
        ]
        gap, nearest = min(gaps, default=(math.inf, 0))
        self.choose(nearest if gap <= _PICK else None)

    def choose_next(self, steps: int) -> None:
        """Choose the next enemy, and bring it into the picture."""
        if ids := list(self.moment.enemies):
            place = ids.index(self.chosen) + steps if self.chosen in ids else min(steps, 0)
            self.choose(id := ids[place % len(ids)])
            x, y = self.view.to_pixel(position := self.moment.enemies[id].position)
            if not (0 <= x < self.size[0] and 0 <= y < self.size[1]):
                self.view = self.view.centred(position, self.size)

    def follow(self) -> None:
        """Keep the chosen body in the middle, or stop doing so."""
        self.following = not self.following and self.chosen is not None
        self._aim()

    def pan(self, across: float, down: float) -> None:
        """Move the picture by some pixels."""
        x, y = self.view.offset
        self.view, self.following = replace(self.view, offset=(x - across, y - down)), False

    def zoom(self, steps: float, pixel: tuple[float, float]) -> None:
        """Go nearer, or further for a negative number, keeping one pixel where it is."""
        view, whole = self.view, self.view.fitted(self.size).zoom
        most = max(_MOST_PIXELS_A_METRE / self._metre, whole)
        scale = min(max(view.zoom * _ZOOM_STEP**steps, whole / 2), most) / view.zoom
        x, y = (np.add(view.offset, pixel) * scale - pixel).round().tolist()
        self.view = replace(view, zoom=view.zoom * scale, offset=(x, y))
        self._aim()

    def fit(self) -> None:
        """Show the whole level."""
        self.view, self.following = self.view.fitted(self.size), False

    def resize(self, size: tuple[int, int]) -> None:
        """Keep the middle of the picture in the middle."""
        middle, _ = self.view.covering(self.size)
        self.view, self.size = self.view.centred(middle, size), size

    def climb(self, steps: int) -> None:
        """Look at a higher floor, or a lower one."""
        if self.view.storey is not None:
            low, high = (self._height(corner) for corner in self.recording.level.bounds)
            self.storey = min(max(self.view.storey + steps * _STOREY_STEP * self._metre, low), high)
            self._aim()

    def shapes(self) -> list[Shape]:
        """What to draw over the level."""
        shapes = self.recording.shapes(self.moment, self.layers, self.view, self.size)
        body = self.body
        if body is None or not self.view.shows([body.position])[0]:
            return shapes
        ring = arc(self.recording.level, body.position, body.radius + 5 / self.view.zoom)
        return sorted([*shapes, Line(ring, WHITE, width=2)], key=lambda each: type(each) is Label)

    def _last_stop(self) -> float:
        return self.recording.start if self.backwards else self.recording.end

    def _height(self, point: Sequence[float]) -> float:
        return point["xyz".index(self.recording.level.up or "x")]

    def _aim(self) -> None:
        body, moment, storey = self.body, self.moment, self.view.storey
        if body and self.following:
            self.view = self.view.centred(body.position, self.size)
        if self.recording.level.up is None:
            return
        guide = body or next(iter({**moment.targets, **moment.enemies}.values()), None)
        if self.storey is not None:
            storey = self.storey
        elif guide:
            height = self._height(guide.position)
            if storey is None or abs(height - storey) > _BUMP * self._metre:
                storey = height
        self.view = replace(self.view, storey=storey)


def _time(event: RecordedEvent) -> float:
    return event.time
