"""The strip under the picture: the playhead, and a mark for each event."""

from __future__ import annotations

import bisect
import functools
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from lurker.apps._viewer import _search
from lurker.apps._viewer._ink import (
    ACCENT,
    DIM,
    GOOD,
    PANEL,
    RAISED,
    RULE,
    TEXT,
    Button,
    Colour,
    Sheet,
)
from lurker.apps._viewer._pacing import Course, Courses
from lurker.apps._viewer._viewer import Viewer
from lurker.debug import RecordedEvent, state_colour
from lurker.debug._director_layer import PHASE_COLOURS
from lurker.debug._recording import _notes
from lurker.debug._recording._tracing import THE_WORLD

HEIGHT = 82
_LEFT, _RIGHT, _TOP, _LANE = 178, 16, 24, 10
_SHORTEST = 0.5  # seconds across, at the greatest zoom
_ROOM_TO_GROW = 15  # seconds. A running game's strip grows by these, so that marks keep still.
_INTENSITY = (255, 150, 90)
_LANES = ("sight", "sound", "state", "combat", "notes")
_BOTTOM = _TOP + _LANE * len(_LANES)
_MARKS: dict[str, tuple[int, Colour]] = {
    "Spotted": (0, (255, 72, 72)),
    "Lost": (0, (255, 184, 64)),
    "AwarenessChanged": (0, (255, 220, 90)),
    "BodyFound": (0, (190, 140, 255)),
    "Heard": (1, (80, 220, 120)),
    "Shouted": (1, (70, 200, 200)),
    "Spawned": (2, TEXT),
    "Despawned": (2, DIM),
    "AttackStarted": (3, (150, 70, 120)),
    "Attacked": (3, (190, 80, 140)),
    "Hit": (3, (255, 60, 150)),
    "Died": (3, (255, 255, 255)),
    "FellOut": (3, (255, 255, 255)),
    "Exploded": (3, (255, 110, 60)),
    "Bumped": (3, (200, 120, 90)),
    "ReloadStarted": (3, DIM),
    "LinkStarted": (2, (80, 220, 120)),
    "Landed": (2, (50, 140, 90)),
    "PhaseChanged": (4, _INTENSITY),
    "Barked": (1, (150, 205, 255)),
    "DoorOpened": (1, (200, 144, 80)),
    _notes.KIND: (4, _notes.COLOUR[:3]),
}
_UNMARKED = (-1, DIM)
_PITCHES = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600)


def mark_of(event: RecordedEvent) -> tuple[int, Colour]:
    """An event's lane, or -1 if it has none, and its colour."""
    if event.kind in ("StateChanged", _search.KIND):
        return 2, state_colour(event.fields["new"])[:3]
    return _MARKS.get(event.kind, _UNMARKED)


def clock(seconds: float, places: int = 2) -> str:
    """A time as minutes and seconds."""
    minutes, rest = divmod(round(seconds, places), 60)
    return f"{minutes:.0f}:{rest:0{places + 3 if places else 2}.{places}f}"


class Timeline:
    """Shows the whole recording, or zooms in on a part, which then keeps up with the playhead."""

    def __init__(self, viewer: Viewer, width: int) -> None:
        self._viewer, self.width = viewer, width
        self._start = viewer.recording.start
        self._span = self._whole = _SHORTEST
        self._everyone, self._chosen = _Marks(), _Marks()
        self._courses = Courses()
        self._ground = functools.lru_cache(1)(self._draw_ground)
        self._measure()

    def time_at(self, x: float) -> float:
        """The time under a pixel."""
        return self._start + (x - _LEFT) / self._track * self._span

    def on_track(self, x: int) -> bool:
        """Whether a pixel is on the part that scrubs."""
        return x >= _LEFT - 6

    def zoom(self, steps: float, x: float) -> None:
        """Show less time, or more for a negative number, keeping one pixel where it is."""
        held = self.time_at(x := max(x, _LEFT))
        self._span = min(max(self._span / 1.5**steps, _SHORTEST), self._whole)
        self._show_from(held - (x - _LEFT) / self._track * self._span)

    def event_at(self, x: int, y: int) -> RecordedEvent | None:
        """The event whose mark is at a pixel: the chosen body's, if it has one there."""
        lane, time, slack = (y - _TOP) // _LANE, self.time_at(x), 3 * self._span / self._track
        for events in (self._viewer.events, self._viewer.recording.events):
            if self.on_track(x) and (found := _nearest(events, lane, time, slack)):
                return found
        return None

    def keep_up(self) -> None:
        """Bring the playhead into the part that shows."""
        if not 0 <= self._viewer.time - self._start <= self._span:
            self._show_from(self._viewer.time - self._span / 2)

    def draw(self) -> Sheet:
        """The strip as it is now."""
        viewer, sheet = self._viewer, Sheet((self.width, HEIGHT))
        self._measure()
        content = viewer.recording, viewer.recording.chunks, viewer.chosen, viewer.query
        sheet.paste(self._ground(self.width, self._start, self._span, content))
        if _LEFT <= (x := self._x(viewer.time)) <= self.width - _RIGHT:
            sheet.rectangle((x - 1, _TOP - 4, x, _BOTTOM + 3), ACCENT)
            sheet.polygons([[(x - 5, _BOTTOM + 7), (x + 4, _BOTTOM + 7), (x, _BOTTOM + 1)]], ACCENT)
        if viewer.playing:
            tip = (16, 30) if viewer.backwards else (30, 16)
            sheet.polygons([[(tip[0], 30), (tip[1], 22), (tip[1], 38)]], ACCENT)
        else:
            for left in (17, 25):
                sheet.rectangle((left, 22, left + 4, 38), TEXT)
        sheet.buttons.append(Button((0, 0, 120, 48 if viewer.watching else HEIGHT), viewer.play))
        sheet.write(40, 30, clock(viewer.moment.time), TEXT, 19)
        pace = "" if viewer.speed == 1 else f" · {viewer.speed:g}x"
        sheet.write(16, 52 if viewer.watching else 58, f"tick {viewer.moment.tick}{pace}", DIM, 12)
        self._draw_reading(sheet)
        if viewer.watching:
            self._draw_link(sheet)
        return sheet

    def _draw_reading(self, sheet: Sheet) -> None:
        """The first director at the playhead, which also names the curve and the band's colours."""
        for gauge in self._viewer.moment.facts[THE_WORLD].get("directors", ())[:1]:
            sheet.write(16, 11, gauge["phase"], PHASE_COLOURS[gauge["phase"]][:3], 11)
            sheet.write(68, 11, f"intensity {gauge['intensity']}%", _INTENSITY, 11)

    def _draw_course(self, sheet: Sheet, course: Course, *, banded: bool) -> None:
        """A director's intensity over the lanes, and its phases as a band under them."""
        right = min(self._x(self._viewer.recording.end), self.width - _RIGHT)
        times, shares = np.array(course.curve).T
        across = np.arange(_LEFT, right)
        moments = self._start + (across - _LEFT) / self._track * self._span
        heights = np.interp(moments, times, shares, 0) * (_BOTTOM - _TOP)
        curve = np.column_stack([across, _BOTTOM - heights])
        sheet.line(curve, PANEL, 6)  # The marks are thickest where the curve matters most.
        sheet.line(curve, _INTENSITY, 2)
        edges = [min(max(self._x(time), _LEFT), right) for time, _ in course.phases] + [right]
        for (_, phase), left, end in zip(course.phases, edges, edges[1:], strict=False):
            if banded and left < end:
                sheet.rectangle((left, _BOTTOM + 3, end, _BOTTOM + 5), PHASE_COLOURS[phase][:3])

    def _draw_link(self, sheet: Sheet) -> None:
        viewer = self._viewer
        if viewer.recording.complete:
            words, colour = "game ended", DIM
        elif viewer.live:
            words, colour = "LIVE", GOOD
        else:
            words, colour = f"{viewer.recording.end - viewer.time:.0f} s behind", ACCENT
        sheet.disc(20, 69, 3.5, colour)
        sheet.write(30, 69, words, colour, 12)
        sheet.buttons.append(Button((0, 48, 120, HEIGHT), viewer.go_live))

    def _measure(self) -> None:
        """Take in the recording's length, which grows if it is followed."""
        recording = self._viewer.recording
        whole = max(recording.end - recording.start, _SHORTEST)
        if self._viewer.watching and not recording.complete:
            whole = math.ceil(whole / _ROOM_TO_GROW) * _ROOM_TO_GROW
        self._span = whole if self._span == self._whole else min(self._span, whole)
        self._whole = whole
        self._show_from(self._start)

    @property
    def _track(self) -> int:
        return max(self.width - _LEFT - _RIGHT, 1)

    def _x(self, time: float) -> int:
        return _LEFT + round((time - self._start) / self._span * self._track)

    def _show_from(self, start: float) -> None:
        first = self._viewer.recording.start
        self._start = min(max(start, first), first + self._whole - self._span)

    def _draw_ground(self, width: int, start: float, span: float, _content: object) -> Image.Image:
        viewer, sheet = self._viewer, Sheet((width, HEIGHT))
        narrowed = viewer.chosen is not None or bool(viewer.query.strip())
        sheet.line((0, 0, width, 0), RULE)
        pixels = np.full((_BOTTOM - _TOP, self._track + 1, 3), RAISED, np.uint8)
        self._everyone.take(viewer.recording.events)
        self._everyone.paint(pixels, start, span, 0.25 if narrowed else 1.0)
        if narrowed:
            self._chosen.take(viewer.events)
            self._chosen.paint(pixels, start, span, 1.0)
        if viewer.query.strip():  # Some events have no lane, so each match is marked above too.
            for x in self._chosen.columns(start, span, self._track):
                sheet.rectangle((_LEFT + x, _TOP - 5, _LEFT + x + 1, _TOP - 1), ACCENT)
        pixels[_LANE - 1 :: _LANE] = pixels[::_LANE] = PANEL
        sheet.paste(Image.fromarray(pixels), _LEFT, _TOP)
        for index, course in enumerate(self._courses.of(viewer.recording)):
            self._draw_course(sheet, course, banded=index == 0)
        for lane, name in enumerate(_LANES):
            sheet.write(_LEFT - 8, _TOP + (lane + 0.5) * _LANE - 1, name, DIM, 10, "right")
        fitting = (each for each in _PITCHES if each / span * self._track >= 70)
        pitch = next(fitting, 3600 * math.ceil(span / 36000))
        for count in range(math.ceil(start / pitch), math.floor((start + span) / pitch) + 1):
            x = self._x(count * pitch)
            sheet.line((x, _TOP - 4, x, _TOP - 1), DIM)
            sheet.write(x, 11, clock(count * pitch, int(pitch < 1)), DIM, 11, "centre")
        return sheet.finished()


class _Marks:
    """Events as arrays, since a long game has far more of them than the strip has pixels."""

    def __init__(self) -> None:
        self._events: Sequence[RecordedEvent] = ()
        self._rows = np.zeros((0, 5))

    def take(self, events: Sequence[RecordedEvent]) -> None:
        """Stand for a list of events, which may be the same list as before, grown longer."""
        kept = self._rows if events is self._events else self._rows[:0]
        marks = ((each.time, *mark_of(each)) for each in events[len(kept) :])
        added = np.reshape([(time, lane, *colour) for time, lane, colour in marks], (-1, 5))
        self._events, self._rows = events, np.vstack([kept, added])
        self._times, self._lanes = self._rows.T[:2]
        self._colours = self._rows[:, 2:]

    def columns(self, start: float, span: float, last: int) -> set[int]:
        """The pixels along the track at which there is an event."""
        columns = np.rint((self._times - start) / span * last).astype(np.int64)
        return set(columns[(columns >= 0) & (columns <= last)].tolist())

    def paint(self, pixels: np.ndarray, start: float, span: float, strength: float) -> None:
        last = pixels.shape[1] - 1
        columns = np.rint((self._times - start) / span * last).astype(np.int64)
        colours = RAISED + (self._colours - RAISED) * strength
        for lane in range(len(_LANES)):
            shown = (self._lanes == lane) & (columns >= 0) & (columns <= last)
            for nudge in (1, 0):
                places = np.minimum(columns[shown] + nudge, last)
                pixels[lane * _LANE : (lane + 1) * _LANE, places] = colours[shown]


def _nearest(
    events: Sequence[RecordedEvent], lane: int, time: float, slack: float
) -> RecordedEvent | None:
    first, end = (
        bisect.bisect(events, time + way, key=lambda e: e.time) for way in (-slack, slack)
    )
    near = [event for event in events[first:end] if mark_of(event)[0] == lane >= 0]
    return min(near, key=lambda event: abs(event.time - time), default=None)
