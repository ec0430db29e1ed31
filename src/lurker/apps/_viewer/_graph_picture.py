"""The brain debugger: the chosen enemy's brain as a graph, with what each node last did."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence

import numpy as np

from lurker.apps._viewer._graph_layout import (
    PADDING,
    SMALL_ROW,
    SMALL_SIZE,
    TITLE_ROW,
    TITLE_SIZE,
    Box,
    Exit,
    Layout,
    target_name,
)
from lurker.apps._viewer._ink import (
    ACCENT,
    BAD,
    DIM,
    GOOD,
    RAISED,
    RULE,
    TEXT,
    Button,
    Colour,
    Sheet,
    ago,
    clipped,
    mixed,
)
from lurker.apps._viewer._viewer import Viewer
from lurker.brains._graph import Graph
from lurker.brains._trace import Firing
from lurker.debug import state_colour
from lurker.debug._recording._thoughts import Thinking

RUNNING = (110, 180, 255)
_OUTCOMES = {"running": RUNNING, "success": GOOD, "failure": BAD, "halted": DIM}
_MARGIN = 14
_SMALLEST_FIT, _LARGEST_FIT = 0.75, 1.25  # Any smaller, and the text could not be read.
_SMALLEST, _LARGEST, _ZOOM_STEP = 0.3, 2.5, 1.15
_FADE = 3.0  # seconds over which a result's tint goes


class BrainGraph:
    """Draws in place of the map, with a camera of its own."""

    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self._graph: Graph | None = None
        self._scale, self._offset = 1.0, np.zeros(2)
        self._fitted_to: tuple[int, int] | None = None
        self._tips: list[tuple[Sequence[float], str]] = []

    def pan(self, across: float, down: float) -> None:
        """Move the picture by some pixels."""
        self._offset += (across, down)

    def zoom(self, steps: float, pixel: tuple[float, float]) -> None:
        """Go nearer, or further for a negative number, keeping one pixel where it is."""
        scale = min(max(self._scale * _ZOOM_STEP**steps, _SMALLEST), _LARGEST)
        self._offset = pixel - (pixel - self._offset) * scale / self._scale
        self._scale = scale

    def fit(self) -> None:
        """Show as much as can be read."""
        self._fitted_to = None

    def tip_at(self, x: int, y: int) -> str:
        """The whole story of the node or the arrow under a pixel."""
        under = (tip for (a, b, c, d), tip in reversed(self._tips) if a <= x < c and b <= y < d)
        return next(under, "")

    def draw(self) -> Sheet:
        """The graph as it is now."""
        viewer, self._tips = self._viewer, []
        self._sheet = sheet = Sheet(viewer.size)
        if (thinking := viewer.thinking) is None:
            words = "This has no brain to show. Choose an enemy with Tab, or go back with G."
            sheet.write(viewer.size[0] / 2, viewer.size[1] / 2, words, DIM, 15, "centre")
            return sheet
        self._thinking = thinking
        self._lay_out(thinking.graph)
        layout = self._layout
        for frame in layout.frames.values():
            sheet.rectangle(self._pixels(frame), mixed(RAISED, 0.35), RULE)
        for parent, child in sorted(layout.branches, key=lambda it: it[1] in thinking.running):
            self._branch(layout.boxes[parent], layout.boxes[child])
        boxes = [*layout.boxes.values(), *layout.wildcards.values()]
        exits = [(box, each) for box in boxes for each in box.exits]
        for box, each in sorted(exits, key=lambda pair: self._is_latest(*pair)):
            self._arrows(box, each)
        for box in boxes:
            self._node(box)
        return sheet

    def _lay_out(self, graph: Graph) -> None:
        if graph is not self._graph:
            self._graph, self._layout, self._fitted_to = graph, Layout(graph), None
        if self._fitted_to != (size := self._viewer.size):
            extent = np.array([self._layout.width, self._layout.height])
            whole = float(np.min(np.subtract(size, 2 * _MARGIN) / extent))
            self._scale = min(max(whole, _SMALLEST_FIT), _LARGEST_FIT)
            self._offset = np.maximum((size - extent * self._scale) / 2, _MARGIN)
            self._fitted_to = size
            if running := self._thinking.running:  # If not all fits, the running leaf must.
                box = self._layout.boxes[max(running)]
                corner = self._pixels((box.x + box.width, box.y + box.height))
                self._offset -= np.maximum(np.subtract(corner, size) + _MARGIN, 0)

    def _branch(self, parent: Box, child: Box) -> None:
        right, lit = parent.x + parent.width, child.node in self._thinking.running
        bend = (right + child.x) / 2
        way = (right, parent.port, bend, parent.port, bend, child.port, child.x, child.port)
        self._sheet.line(self._pixels(way), RUNNING if lit else mixed(DIM, 0.6), 1 + lit)

    def _arrows(self, box: Box, exit: Exit) -> None:
        latest, layout = self._is_latest(box, exit), self._layout
        for target in (edge.target for edge in exit.edges if isinstance(edge.target, int)):
            end, lane, y = layout.boxes[target], layout.lanes[target], box.y + exit.y
            tint = state_colour(self._thinking.graph.nodes[target].name)
            colour = ACCENT if latest else mixed(tint, 0.5)
            way = (box.x, y, lane, y, lane, end.port, end.x - 2, end.port)
            self._sheet.line(self._pixels(way), colour, 1 + 2 * latest)
            head = (end.x - 1, end.port, end.x - 8, end.port - 4, end.x - 8, end.port + 4)
            self._sheet.polygons([np.reshape(self._pixels(head), (3, 2))], colour)
            across, down = self._pixels((lane, y))
            self._sheet.disc(across, down, 2 * self._scale, colour)

    def _node(self, box: Box) -> None:
        corners = self._pixels((box.x, box.y, box.x + box.width, box.y + box.height))
        if min(corners[2:]) < 0 or np.greater(corners[:2], self._viewer.size).any():
            return
        vertex = self._thinking.graph.nodes[box.node]
        status, colour, strength = ("", DIM, 0.0) if box.wildcard else self._status(box.node)
        self._sheet.rectangle(corners, RAISED)
        rim = mixed(colour, 0.3 + 0.7 * strength)
        self._sheet.rectangle(corners, (*colour, round(56 * strength)), rim)
        title = state_colour(vertex.name) if vertex.kind in ("state", "step") else TEXT
        for row, line in enumerate(box.title):
            y = PADDING / 2 + (row + 0.5) * TITLE_ROW
            self._write(box, y, line, DIM if box.wildcard else title, TITLE_SIZE)
        if not box.wildcard:
            y = PADDING / 2 + len(box.title) * TITLE_ROW + SMALL_ROW / 2
            self._write(box, y, status, colour, SMALL_SIZE)
            result = self._thinking.results.get(box.node)
            why = f": {result.why}" if result and result.why else ""
            self._tips.append((corners, " · ".join(filter(None, [vertex.label, status + why]))))
            left, top, right, bottom = map(round, corners)
            search = functools.partial(self._viewer.search, vertex.label)
            self._sheet.buttons.append(Button((left, top, right, bottom), search))
        for exit in box.exits:
            self._exit(box, exit)

    def _exit(self, box: Box, exit: Exit) -> None:
        firing, tip = self._firing_of(box, exit), exit.text
        colour = ACCENT if self._is_latest(box, exit) else TEXT if firing else DIM
        self._write(box, exit.y, exit.text, colour, SMALL_SIZE)
        if firing:
            tip += f" · fired {ago(self._viewer.moment.time - firing.time)}: {firing.why}"
        elif exit.edges and exit.edges[0].kind == "gives":
            graph = self._thinking.graph
            tip += f" · for {', '.join(target_name(graph, each.target) for each in exit.edges)}"
        top = box.y + exit.y - SMALL_ROW / 2
        self._tips.append((self._pixels((box.x, top, box.x + box.width, top + SMALL_ROW)), tip))

    def _status(self, node: int) -> tuple[str, Colour, float]:
        """A node's last result in words, its colour, and how fresh it is."""
        result = self._thinking.results.get(node)
        age = self._viewer.moment.time - result.time if result else 0.0
        if node in self._thinking.running:
            known = result and result.outcome == "running"
            return f"running {ago(age).removesuffix(' ago')}" if known else "running", RUNNING, 1.0
        if result is None:
            return "", DIM, 0.0
        outcome = "halted" if result.outcome == "running" else result.outcome
        return f"{outcome} {ago(age)}", _OUTCOMES[outcome], max(0.7 - age / _FADE, 0.0)

    def _firing_of(self, box: Box, exit: Exit) -> Firing | None:
        rules = {(edge.owner, edge.rule) for edge in exit.edges}
        for firing in reversed(self._thinking.firings):
            if (firing.machine, firing.rule) in rules and (
                box.wildcard or firing.source == box.node
            ):
                return firing
        return None

    def _is_latest(self, box: Box, exit: Exit) -> bool:
        """Whether an arrow is the one by which its machine came to its present state."""
        firing = self._firing_of(box, exit)
        return firing is not None and firing is _latest(self._thinking, firing.machine)

    def _write(self, box: Box, y: float, text: str, colour: Colour, size: int) -> None:
        x, middle = self._pixels((box.x + PADDING, box.y + y))
        size = max(round(size * self._scale), 1)
        room = round((box.width - PADDING) * self._scale)
        self._sheet.write(x, middle, clipped(text, room, size), colour, size)

    def _pixels(self, numbers: Iterable[float]) -> list[float]:
        points = np.reshape(list(numbers), (-1, 2)) * self._scale + self._offset
        flat: list[float] = points.round().ravel().tolist()
        return flat


def _latest(thinking: Thinking, machine: int) -> Firing | None:
    firing = next((each for each in reversed(thinking.firings) if each.machine == machine), None)
    return firing if firing and firing.target in thinking.running else None
