"""The panel beside the picture: one body's brain, memory and explanation, or else an overview."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence

from lurker.apps._viewer._graph_layout import target_name
from lurker.apps._viewer._ink import (
    ACCENT,
    DIM,
    GOOD,
    RULE,
    TEXT,
    Button,
    Colour,
    Sheet,
    ago,
    clipped,
    mixed,
    wrapped,
)
from lurker.apps._viewer._timeline import clock, mark_of
from lurker.apps._viewer._viewer import Viewer
from lurker.debug import RecordedBody, RecordedEnemy, RecordedEvent, state_colour
from lurker.debug._recording._drawing import LAYERS
from lurker.debug._recording._thoughts import Thinking

WIDTH = 340
# These keep their keys whatever layers are added. Those beyond the last key answer to clicks.
_KEYED = (
    *("markers", "light", "belief", "fixtures", "routes", "cones", "ranges", "noise", "paths"),
    *("memory", "sightings", "bodies", "awareness", "states"),
)
_LISTED = tuple(dict.fromkeys([*_KEYED, *LAYERS]))
LAYER_KEYS = dict(zip([*"1234567890", *(f"F{n}" for n in range(1, 13))], _LISTED, strict=False))
_MARGIN, _ROW, _INDENT = 16, 17, 13
_ROOM = WIDTH - 2 * _MARGIN
_EVENTS_SHOWN = 12
_FIRINGS_SHOWN = 4
_MOST_NOTE_LINES = 6
_FRESH = 1.0  # seconds for which a changed entry of a blackboard stands out

_Line = tuple[int, str, bool]


class Panel:
    """Lays its lines out from the top, and scrolls if they do not fit."""

    def __init__(self, viewer: Viewer, height: int, interactive: bool = True) -> None:
        self._viewer, self.height, self._interactive = viewer, height, interactive
        self._scroll = self._y = 0
        self._shown: int | None = None

    def scroll(self, rows: int) -> None:
        """Move down by some lines, or up for a negative number."""
        self._scroll = max(min(self._scroll + rows * _ROW, self._hidden()), 0)

    def draw(self) -> Sheet:
        """The panel as it is now."""
        viewer = self._viewer
        if viewer.chosen != self._shown:
            self._shown, self._scroll = viewer.chosen, 0
        self._sheet = sheet = Sheet((WIDTH, self.height))
        self._y = 12 - self._scroll
        if viewer.query.strip():
            self._matches()
        if isinstance(body := viewer.body, RecordedEnemy):
            self._enemy(body)
        elif body:
            self._target(body)
        elif viewer.chosen is not None:
            self._title(viewer.recording.name(viewer.chosen), "not in play now", DIM)
        else:
            self._overview()
        if not viewer.query.strip():
            self._events()
        sheet.line((0, 0, 0, self.height), RULE)
        if self._interactive and (hidden := self._hidden()) > 0:
            share = self.height / (self.height + hidden)
            top = self._scroll * share
            sheet.rectangle((WIDTH - 4, top, WIDTH - 2, top + self.height * share), DIM)
        return sheet

    def _hidden(self) -> int:
        return self._y + self._scroll + 8 - self.height

    def _shows(self, height: int) -> bool:
        """A picture cannot be scrolled, so there a line shows whole or not at all."""
        return -height < self._y <= self.height - (0 if self._interactive else height)

    def _overview(self) -> None:
        viewer, recording = self._viewer, self._viewer.recording
        self._title(recording.path.name, "", DIM)
        enemies = viewer.moment.enemies.values()
        states = sorted({enemy.state for enemy in enemies})
        tally = [f"{sum(enemy.state == state for enemy in enemies)} {state}" for state in states]
        self._paragraph(f"Enemies: {', '.join(tally) or 'none'}.", TEXT)
        self._paragraph("Click one to see what it is thinking.", DIM)
        if not (recording.complete or viewer.watching):
            self._paragraph("The recording was not closed, so it may stop a little short.", ACCENT)
        self._heading("Layers")
        half = (len(_LISTED) + 1) // 2
        for place, (key, name) in enumerate(itertools.zip_longest(LAYER_KEYS, _LISTED)):
            x, y = _MARGIN + place // half * _ROOM // 2, self._y + place % half * _ROW
            self._sheet.write(x, y + _ROW / 2, key or "", DIM)
            self._sheet.write(x + 30, y + _ROW / 2, name, GOOD if name in viewer.layers else DIM)
            switch = functools.partial(viewer.layers.symmetric_difference_update, [name])
            self._sheet.buttons.append(Button((x, y, x + _ROOM // 2, y + _ROW), switch))
        self._y += half * _ROW

    def _target(self, target: RecordedBody) -> None:
        self._title(f"{target.name} {target.id}", "" if target.alive else "dead", DIM)
        self._paragraph(_condition(target), DIM)
        metre = self._viewer.recording.level.units_per_metre
        self._paragraph(f"Its footsteps carry {target.noise_radius / metre:.1f} m.", TEXT)
        self._heading("Known to")
        for enemy in self._viewer.moment.enemies.values():
            if target.id in (enemy.target, *enemy.visible):
                how = "sees it" if target.id in enemy.visible else f"by {enemy.known_by}"
                line = f"{enemy.name} {enemy.id}, {how}"
                choose = functools.partial(self._viewer.choose, enemy.id)
                self._row(line, state_colour(enemy.state), action=choose)

    def _enemy(self, enemy: RecordedEnemy) -> None:
        colour = state_colour(enemy.state)
        self._title(f"{enemy.name} {enemy.id}", enemy.state, colour)
        self._paragraph(_condition(enemy), DIM)
        viewer, thinking = self._viewer, self._viewer.thinking
        self._heading("Brain", "halted by the game" if enemy.commanded else "")
        if thinking is None:
            self._row("It has none, and obeys orders.", DIM)
        elif viewer.graph:
            self._reasons(enemy, thinking)
        else:
            for depth, label, lit in enemy.brain if viewer.whole_brain else _folded(enemy.brain):
                self._node(depth, label, colour if lit else None)
        self._blackboard(enemy, thinking.written if thinking else {})
        age = self._viewer.moment.time - (enemy.explained_at or 0.0)
        self._heading("Explain", f"{age:.1f} s ago" if enemy.explanations and age >= 0.05 else "")
        for explanation in enemy.explanations:
            for number, line in enumerate(explanation.splitlines()):
                self._paragraph(line, DIM if number else TEXT)
        if not enemy.explanations:
            self._row("Nothing has been noted yet.", DIM)
        self._heading("Memory", f"awareness {enemy.awareness:.0%}")
        self._paragraph(self._memory(enemy), TEXT if enemy.last_known else DIM)

    def _reasons(self, enemy: RecordedEnemy, thinking: Thinking) -> None:
        self._paragraph(f"{enemy.state}: {enemy.reason or 'it has just begun'}", TEXT)
        for line in thinking.plans:
            self._paragraph(line, DIM)
        if thinking.firings:
            self._heading("Transitions")
        for firing in thinking.firings[: -_FIRINGS_SHOWN - 1 : -1]:
            old, new = (target_name(thinking.graph, it) for it in (firing.source, firing.target))
            self._aside(ago(self._viewer.moment.time - firing.time))
            visit = functools.partial(self._viewer.stop_at, firing.time)
            self._row(f"{old} -> {new}", state_colour(new), action=visit)
            for line in wrapped(firing.why, _ROOM - _INDENT):
                self._row(line, DIM, _INDENT)

    def _blackboard(
        self, enemy: RecordedEnemy, written: Mapping[str, tuple[float, str | None]]
    ) -> None:
        if enemy.blackboard:
            self._heading("Blackboard")
        for key, value in enemy.blackboard.items():
            time, old = written.get(key, (-math.inf, None))
            age = self._viewer.moment.time - time
            self._paragraph(f"{key} = {value}", ACCENT if age < _FRESH else TEXT)
            if key in written:
                story = f"set {ago(age)}" if old is None else f"changed {ago(age)}, from {old}"
                self._row(story, DIM, _INDENT, functools.partial(self._viewer.stop_at, time))

    def _memory(self, enemy: RecordedEnemy) -> str:
        if enemy.last_known is None or enemy.known_at is None:
            return "It is after nothing."
        who = self._viewer.recording.name(enemy.target) if enemy.target else "something"
        age = self._viewer.moment.time - enemy.known_at
        return f"{who} at {_place(enemy.last_known)}, by {enemy.known_by}, {age:.1f} s ago"

    def _events(self) -> None:
        viewer = self._viewer
        self._heading("Events")
        count, room = viewer.events_so_far(), (self.height - self._y - 8) // _ROW
        rows = max(room, _EVENTS_SHOWN // 2) if self._interactive else max(room, 0)
        rows = min(rows, _EVENTS_SHOWN) if self._scroll else rows
        for event in reversed(viewer.events[max(count - rows, 0) : count]):
            self._event(event, TEXT)

    def _matches(self) -> None:
        """Those on either side of the playhead."""
        events, count = self._viewer.events, self._viewer.events_so_far()
        self._y -= 10
        self._heading("Matches", f"{count} of {len(events)}" if events else "none")
        first = max(min(count - _EVENTS_SHOWN // 4, len(events) - _EVENTS_SHOWN // 2), 0)
        for place, event in enumerate(events[first : first + _EVENTS_SHOWN // 2], first + 1):
            self._event(event, ACCENT if place == count else TEXT)
        self._y += 12

    def _event(self, event: RecordedEvent, colour: Colour) -> None:
        middle, visit = self._y + _ROW / 2, functools.partial(self._visit, event)
        self._sheet.write(_MARGIN, middle, clock(event.time), DIM, 12)
        self._sheet.rectangle((72, middle - 5, 74, middle + 4), mark_of(event)[1])
        lines = wrapped(event.text, _ROOM - 60) if event.kind == "Note" else [event.text]
        for line in lines[:_MOST_NOTE_LINES]:
            self._row(line, colour, 66, visit)

    def _aside(self, text: str) -> None:
        """Words at the right of the next row."""
        if self._shows(_ROW):
            self._sheet.write(WIDTH - _MARGIN, self._y + _ROW / 2, text, DIM, 12, "right")

    def _visit(self, event: RecordedEvent) -> None:
        self._viewer.stop_at(event.time)
        if self._viewer.chosen is None and event.ids:
            self._viewer.choose(event.ids[0])

    def _title(self, name: str, word: str, colour: Colour) -> None:
        self._sheet.write(_MARGIN, self._y + 12, name, TEXT, 18)
        self._sheet.write(WIDTH - _MARGIN, self._y + 13, word, colour, 16, "right")
        self._y += 28

    def _heading(self, name: str, aside: str = "") -> None:
        if not self._shows(28 + _ROW):
            self._y += 28 + _ROW * (not self._interactive)
            return
        sheet, middle = self._sheet, self._y + 18
        _, left = sheet.write(_MARGIN, middle, name.upper(), ACCENT, 11)
        right, _ = sheet.write(WIDTH - _MARGIN, middle, aside, DIM, 12, "right")
        sheet.line((left + 8, middle, right - 8 * bool(aside), middle), RULE)
        self._y += 28

    def _node(self, depth: int, label: str, colour: Colour | None) -> None:
        indent = min(depth * _INDENT, _ROOM // 2)
        for number, line in enumerate(wrapped(label, _ROOM - indent - 2 * _INDENT)):
            if colour and self._shows(_ROW):
                top, bottom = self._y, self._y + _ROW - 1
                self._sheet.rectangle((_MARGIN, top, _MARGIN + _ROOM, bottom), mixed(colour, 0.2))
                self._sheet.rectangle((_MARGIN, top, _MARGIN + 2, bottom), colour[:3])
            self._row(line, TEXT if colour else DIM, 9 + indent + _INDENT * bool(number))

    def _paragraph(self, text: str, colour: Colour) -> None:
        for number, line in enumerate(wrapped(text, _ROOM - _INDENT)):
            self._row(line, colour, _INDENT * bool(number))

    def _row(
        self, text: str, colour: Colour, indent: int = 0, action: Callable[[], object] | None = None
    ) -> None:
        if self._shows(_ROW):
            line = clipped(text, _ROOM + _MARGIN // 2 - indent)
            self._sheet.write(_MARGIN + indent, self._y + _ROW / 2, line, colour)
            if action:
                self._sheet.buttons.append(Button((0, self._y, WIDTH, self._y + _ROW), action))
        self._y += _ROW


def _folded(lines: Sequence[_Line]) -> Iterator[_Line]:
    """The running branch and its alternatives, without what lies inside those."""
    open_to = 0
    for place, (depth, label, running) in enumerate(lines):
        if depth > open_to:
            continue
        open_to = depth + running
        following = lines[place + 1 : place + 2]
        if not running and following and following[0][0] > depth:
            label += " …" if label.startswith("state ") else f": {following[0][1]} …"
        yield depth, label, running


def _condition(body: RecordedBody) -> str:
    parts = [f"at {_place(body.position)}"]
    if body.health is not None:
        parts.append(f"health {body.health:.4g}")
    if isinstance(body, RecordedEnemy):
        parts += [body.move_status] if body.move_status != "none" else []
        parts += ["stunned"] * body.stunned + ["winding up"] * body.attacking
    return " · ".join(parts)


def _place(point: Sequence[float]) -> str:
    return f"({', '.join(f'{round(part, 1) + 0.0:.1f}' for part in point)})"
