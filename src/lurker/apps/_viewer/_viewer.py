"""Where the viewer is in a recording, and what it is looking at. No window is involved."""

from __future__ import annotations

import bisect
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from lurker.apps._viewer._search import NodeHistory, matches
from lurker.debug import Label, Line, RecordedBody, RecordedEvent, Shape, View
from lurker.debug._ground import arc
from lurker.debug._palette import WHITE
from lurker.debug._recording._drawing import Sketcher, body_in, upright
from lurker.debug._recording._moment import TracedMoment
from lurker.debug._recording._playback import Playback
from lurker.debug._recording._thoughts import Thinking
from lurker.debug._view import Elevation, storey_for
from lurker.levels._level import geometry_of

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)
_ZOOM_STEP = 1.25
_MOST_PIXELS_A_METRE = 400.0
_PICK = 12.0  # pixels beyond a body's edge within which a click chooses it
_STOREY_STEP = 1.5  # metres
_SECTION_SLACK = 0.5  # metres that a body may leave the section by, before that is redrawn
_LONGEST_LAG = 0.6  # seconds behind the file's end. A little over a chunk lets it play smoothly.


class Viewer:
    """The playhead, the camera and the choice of body.

    Attributes:
        watching: The file is being read on as a game writes it.
        live: The playhead is keeping up with that game.
        cut: A storey or a section that the user has asked for. None goes with the chosen body,
            or else the player.
        graph: The chosen enemy's brain shows in place of the map.
        query: What the timeline is being searched for.
    """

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
        self.cut: float | None = None
        self.whole_brain = self.graph = self.watching = self.live = False
        self.query = ""
        self._y_up = y_up
        self._matches: list[RecordedEvent] | None = None
        self._index()

    def reopen(self, recording: Playback) -> None:
        """Go on to another game, looking at the same place if its level is as large."""
        old, self.recording = self.recording.level, recording
        if (old.bounds, old.up) == (recording.level.bounds, recording.level.up):
            self.view = replace(self.view, level=recording.level)
        else:
            self.view, self.cut = View(recording.level, y_up=self._y_up).fitted(self.size), None
        self.chosen = self.chosen if self.chosen in recording.names else None
        self.moment = recording.at(recording.end)
        self._index()
        self.go_live()

    def catch_up(self) -> None:
        """Take in the events that the recording has gained."""
        for event in self.recording.events[len(self._events_of[None]) :]:
            for id in {None, *event.ids}:
                self._events_of.setdefault(id, []).append(event)
        self._matches = None

    def _index(self) -> None:
        self._metre = self.recording.level.units_per_metre
        self._events_of: dict[int | None, list[RecordedEvent]] = {None: []}
        self._history = NodeHistory(self.recording)
        self.catch_up()
        self._aim()

    @property
    def body(self) -> RecordedBody | None:
        """The chosen body, if it is in play at this moment."""
        return body_in(self.moment, self.chosen)

    @property
    def events(self) -> Sequence[RecordedEvent]:
        """The chosen body's events, or else everyone's. During a search, those that match."""
        events = self._events_of.get(self.chosen, ())
        if not self.query.strip():
            return events
        if self._matches is None:
            self._matches = matches(self.query, events, self._history, self.chosen)
        return self._matches

    @property
    def thinking(self) -> Thinking | None:
        """What the chosen enemy's brain is doing."""
        return self.recording.thinking(self.moment, self.chosen) if self.chosen else None

    def search(self, query: str) -> None:
        """Narrow `events` to those with some words, and add the nodes that have them."""
        self.query, self._matches = query, None

    def go_live(self) -> None:
        """Go to the end, and keep up with the game if it is being followed."""
        self.stop_at(math.inf)
        if self.watching:
            self.playing, self.live, self.backwards, self.speed = True, True, False, 1.0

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
        if self.live:
            self.seek(max(self.time + seconds, self.recording.end - _LONGEST_LAG))
        elif self.playing:
            self.seek(self.time + seconds * self.speed * (-1 if self.backwards else 1))
            self.playing = self.time != self._last_stop()
            if not (self.playing or self.backwards):
                self.go_live()

    def play(self, backwards: bool = False) -> None:
        """Play that way, or pause if it is doing so. From the end, it starts again."""
        self.playing = not (self.playing and (self.backwards or not backwards))
        self.backwards, self.live = backwards, False
        if self.playing and self.time == self._last_stop() and (backwards or not self.watching):
            self.seek(self.recording.end if backwards else self.recording.start)

    def step(self, moments: int) -> None:
        """Pause, and go so many moments on or back."""
        self.stop_at(self.recording.stepped(self.time, moments))

    def stop_at(self, time: float) -> None:
        """Pause at a time."""
        self.playing = self.live = False
        self.seek(time)

    def jump(self, onwards: bool) -> None:
        """Pause at the next of `events`, or the one before."""
        before = bisect.bisect_left(self.events, self.time - 1e-9, key=_time) - 1
        if (place := self.events_so_far() if onwards else before) in range(len(self.events)):
            self.stop_at(self.events[place].time)

    def hasten(self, steps: int) -> None:
        """Play faster, or slower for a negative number."""
        place = bisect.bisect_left(SPEEDS, self.speed) + steps
        self.speed, self.live = SPEEDS[min(max(place, 0), len(SPEEDS) - 1)], False

    def choose(self, id: int | None) -> None:
        """Inspect a body, or nobody."""
        self.chosen, self.cut, self._matches = id, None if id else self.cut, None
        self.following &= id is not None
        self._aim()

    def choose_at(self, pixel: tuple[int, int]) -> None:
        """Choose the body under a pixel."""
        bodies = [*self.moment.enemies.values(), *self.moment.targets.values()]
        shown = self.view.shows([each.position for each in bodies]).tolist()
        gaps = [
            (self._gap(each, pixel), id)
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

    def show_graph(self) -> None:
        """Show the chosen enemy's brain, or the first's; or else the map again."""
        self.graph = not self.graph
        if self.graph and self.chosen is None:
            self.choose_next(1)

    def turn(self) -> None:
        """In 3D, go from the plan to one side, to the other, and back to the plan."""
        level, old = self.recording.level, self.view
        if level.up is None:
            return
        if isinstance(old, Elevation):
            view = View(level) if old.turned else Elevation(level, turned=True)
        else:
            view = Elevation(level)
        self.view, self.cut = view.fitted(self.size), None
        if old.zoom > old.fitted(self.size).zoom * 1.01:
            middle = self.body.position if self.body else old.covering(self.size)[0]
            self.view = replace(self.view, zoom=old.zoom).centred(middle, self.size)
        self._aim()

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
        """Look at a higher floor or a lower one. From the side, move the section."""
        view, level = self.view, self.recording.level
        if isinstance(view, Elevation):
            axis, cut = view.depth_axis, view.section
        elif view.storey is not None:
            axis, cut = "xyz".index(level.up or "z"), view.storey
        else:
            return
        low, high = (corner[axis] for corner in level.bounds)
        self.cut = min(max(cut + steps * _STOREY_STEP * self._metre, low), high)
        self._aim()

    def shapes(self) -> list[Shape]:
        """What to draw over the level."""
        view, body = self.view, self.body
        shapes = self.recording.shapes(self._focused(), self.layers, view, self.size)
        if body is None or not view.shows([body.position])[0]:
            return shapes
        margin = 5 / view.zoom
        if isinstance(view, Elevation):
            ring = upright(view, body, margin)
        else:
            ring = arc(self.recording.level, body.position, body.radius + margin)
        return sorted([*shapes, Line(ring, WHITE, width=2)], key=lambda each: type(each) is Label)

    def _focused(self) -> TracedMoment:
        """The moment, with only the chosen enemy's query. Those of a squad lie over one another."""
        moment = self.moment
        if self.chosen not in moment.enemies:
            return moment
        others = {
            id: {**facts, "query": None}
            for id, facts in moment.facts.items()
            if id != self.chosen and facts.get("query")
        }
        return replace(moment, facts={**moment.facts, **others})

    def _last_stop(self) -> float:
        return self.recording.start if self.backwards else self.recording.end

    def _gap(self, body: RecordedBody, pixel: tuple[int, int]) -> float:
        """How many pixels lie between a body and a pixel."""
        view, (x, y) = self.view, self.view.to_pixel(body.position)
        if isinstance(view, Elevation) or geometry_of(view.level).frame.side:
            y = min(max(pixel[1], y - body.height * view.zoom), y)
        return math.dist((x, y), pixel) - body.radius * view.zoom

    def _aim(self) -> None:
        body, moment, level = self.body, self.moment, self.recording.level
        if body and self.following:
            self.view = self.view.centred(body.position, self.size)
        if level.up is None:
            return
        view, cut = self.view, self.cut
        guide = body or next(iter({**moment.targets, **moment.enemies}.values()), None)
        if isinstance(view, Elevation):
            if cut is None and guide:
                depth = guide.position[view.depth_axis]
                cut = depth if abs(depth - view.section) > _SECTION_SLACK * self._metre else None
            self.view = view if cut is None else replace(view, section=cut)
        elif cut is not None:
            self.view = replace(view, storey=cut)
        elif guide:
            self.view = replace(view, storey=storey_for(level, guide.position, view.storey))


def _time(event: RecordedEvent) -> float:
    return event.time
