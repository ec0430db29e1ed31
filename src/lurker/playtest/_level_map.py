"""One storey of a scenario as layers of SVG, for the audit's page and the playtest's."""

from __future__ import annotations

import base64
import io
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np
from PIL import Image

from lurker.debug._backdrop import backdrop
from lurker.debug._view import View
from lurker.geometry._frame import Point
from lurker.levels._level import geometry_of
from lurker.playtest._safest import evenly
from lurker.playtest._scenario import Scenario, setup_of
from lurker.playtest._setup import Spawn
from lurker.playtest._spots import Spots
from lurker.playtest._storeys import Storey
from lurker.playtest._text import escaped
from lurker.simulation.api._handle import core_of
from lurker.simulation.api._world import World

_WIDTH, _DEEPEST, _SHALLOWEST = 1000, 800, 240
_SHARP = 2  # pixels of a picture for each unit of the SVG
_BORDER = 3.0  # metres shown round the ground
_MOST_NAMED = 16
_LONGEST_NAME = 24


Tint = Callable[[str], str]
"""Gives the CSS colour for an enemy's name."""


class LevelMap:
    """Draws in the units of its own ``viewBox``. It takes in all the spots, and ``also``.

    Attributes:
        view: From the game's points to those units.
        fine_view: From the game's points to the pixels of a picture of ``fine_size``.
        title: Which storey it is.
    """

    def __init__(
        self,
        scenario: Scenario,
        world: World,
        spots: Spots,
        storey: Storey,
        also: Iterable[Point] = (),
    ) -> None:
        self._scenario, self._setup, self._world = scenario, setup_of(scenario), world
        self._spots, self.storey = spots, storey
        level = self._setup.level
        plain = View(level, y_up=self._setup.y_up, storey=storey.height)
        self.title = f"{level.up} = {round(storey.height or 0.0, 1) + 0.0:g}"
        ground = geometry_of(level).frame.points_out(spots.feet)
        pixels = plain.to_pixels([*ground, *(np.clip(each, *level.bounds) for each in also)])
        border, bounds = _BORDER * level.units_per_metre, plain.to_pixels(level.bounds)
        low = np.maximum(pixels.min(axis=0) - border, bounds.min(axis=0) - border / 6)
        high = np.minimum(pixels.max(axis=0) + border, bounds.max(axis=0) + border / 6)
        zoom = float(np.min((_WIDTH, _DEEPEST) / (high - low)))
        self._size = (_WIDTH, max(round(zoom * (high - low)[1]), _SHALLOWEST))
        left, top = (low + high) / 2 * zoom - np.divide(self._size, 2)
        self.fine_size = (self._size[0] * _SHARP, self._size[1] * _SHARP)
        self.view, self.fine_view = (
            View(
                level,
                zoom=zoom * n,
                offset=(left * n, top * n),
                y_up=plain.y_up,
                storey=plain.storey,
            )
            for n in (1, _SHARP)
        )

    def shows(self, point: Point) -> bool:
        """Whether the ground nearest to a point is on this storey."""
        return bool(self.storey.shown[self._spots.at(core_of(self._world).space.place_in(point))])

    def mismatch(self, point: Point) -> tuple[bool, float]:
        """Least for the storey on which a point is best seen."""
        up, height = self._setup.level.up, self.storey.height or 0.0
        return not self.shows(point), abs(point["xyz".index(up)] - height) if up else 0.0

    def svg(self, number: int, label: str, content: str) -> str:
        """The element for the storey of that number. ``label`` is already escaped."""
        width, depth = self._size
        return (
            f'<svg class="map" data-storey="{number}" viewBox="0 0 {width} {depth}" '
            f'role="img" aria-label="{label}">{content}</svg>'
        )

    def backdrop(self) -> str:
        """The level itself."""
        return self.image(backdrop(self.fine_view, self.fine_size))

    def routes(self, tint: Tint | None = None) -> Iterator[str]:
        """The ways that patrols walk."""
        for spawn in self._setup.spawns:
            if parts := "".join(self._route(spawn)):
                colour = tint and tint(spawn.name)
                yield f'<g stroke="{colour}" fill="{colour}">{parts}</g>' if colour else parts

    def enemies(self, tint: Tint | None = None) -> Iterator[str]:
        """Where the enemies start, with their names if they are few."""
        return (self._enemy(spawn, tint) for spawn in self._setup.spawns)

    def ends(self) -> list[str]:
        """The start and the goal."""
        return [self._end(self._scenario.start, "Start"), self._end(self._scenario.goal, "Goal")]

    def at(self, point: Point) -> tuple[float, float]:
        """A point's place, kept within the picture."""
        x, y = np.clip(self.view.to_pixel(point), 12, np.subtract(self._size, 12)).round(1).tolist()
        return x, y

    def image(self, image: Image.Image) -> str:
        """A picture of ``fine_size``, held in the page."""
        stream = io.BytesIO()
        image.save(stream, "PNG", compress_level=6)
        source = "data:image/png;base64," + base64.b64encode(stream.getvalue()).decode()
        return f'<image width="{self._size[0]}" height="{self._size[1]}" href="{source}"/>'

    def _points(self, points: Sequence[Point]) -> str:
        return " ".join(f"{x:.1f},{y:.1f}" for x, y in self.view.to_pixels(points).tolist())

    def line(self, points: Sequence[Point]) -> Iterator[str]:
        """A line on the ground. The parts that are on another storey are drawn faintly."""
        frame = geometry_of(self._setup.level).frame
        if frame.up is None:
            yield f'<polyline points="{self._points(points)}"/>'
            return
        line = [points[0]]
        for leg in itertools.pairwise(points):
            between = evenly(frame.points_in(leg, "leg"), 2 * self._spots.spacing)[0]
            line += [*(frame.point_out(*at) for at in between), leg[1]]
        last: list[Point] = []
        for here, run in itertools.groupby(line, self.shows):
            last = [*last[-1:], *run]
            yield f'<polyline{fading(here)} points="{self._points(last)}"/>'

    def _route(self, spawn: Spawn) -> Iterator[str]:
        (points, neighbours), world, profile = spawn.route, self._world, spawn.profile
        legs: Iterable[tuple[Point, Point]]
        if neighbours:
            legs = [(points[a], points[b]) for a, to in enumerate(neighbours) for b in to if a < b]
        else:
            loops = profile.patrol.mode == "loop" and len(points) > 2
            legs = itertools.pairwise((*points, *points[:loops]))
        for a, b in legs:
            walked = world.path(a, b, profile).on_ground() if profile.movement.navmesh else (a, b)
            yield from self.line(walked)
        for point in points:
            x, y = self.at(point)
            yield f'<circle{fading(self.shows(point))} cx="{x}" cy="{y}" r="2.5"/>'

    def fixtures(self) -> Iterator[str]:
        """Doors, obstacles and fixed lights."""
        world = self._world
        kinds = [("open" if door.open else "door", door) for door in world.doors]
        for kind, shape in (*kinds, *(("obstacle", each) for each in world.obstacles)):
            if self.shows(shape.outline[0]):
                yield f'<polygon class="{kind}" points="{self._points(shape.outline)}"/>'
        for light in world.lights:
            if light.on and light.bearer is None and self.shows(light.position):
                x, y = self.at(light.position)
                yield f'<circle class="light" cx="{x}" cy="{y}" r="4"><title>Light</title></circle>'

    def _enemy(self, spawn: Spawn, tint: Tint | None) -> str:
        x, y = self.at(spawn.at)
        title = f"<title>{escaped(spawn.name)} ({escaped(spawn.profile.name)})</title>"
        style = f' style="fill:{tint(spawn.name)}"' if tint else ""
        mark = f'<circle cx="{x}" cy="{y}" r="6"{style}>{title}</circle>'
        if len(self._setup.spawns) <= _MOST_NAMED:
            cut = len(spawn.name) > _LONGEST_NAME
            mark += self._label(x, y, spawn.name[:_LONGEST_NAME] + "…" * cut)
        return f"<g{fading(self.shows(spawn.at))}>{mark}</g>"

    def _end(self, point: Point, name: str) -> str:
        x, y = self.at(point)
        mark = f'<circle class="{name.lower()}" cx="{x}" cy="{y}" r="8"/>'
        return f"<g{fading(self.shows(point))}>{mark}{self._label(x, y, name)}</g>"

    def _label(self, x: float, y: float, words: str) -> str:
        half = 4 * len(words)
        x, y = min(max(x, half), self._size[0] - half), y - 14 if y > 32 else y + 24
        return f'<text x="{x}" y="{y:.1f}">{escaped(words)}</text>'

    def scale(self) -> Iterator[str]:
        """A scale bar."""
        metre = self.view.zoom * self._setup.level.units_per_metre
        power = 10 ** math.floor(math.log10(120 / metre))
        metres = max(power * step for step in (1, 2, 5) if power * step * metre <= 120.001)
        right, y = self._size[0] - 14, self._size[1] - 10
        left = right - metres * metre
        yield f'<path d="M{left:.1f} {y - 5}V{y}H{right}V{y - 5}"/>'
        yield f'<text x="{(left + right) / 2:.1f}" y="{y - 5}">{metres:g} m</text>'


def groups(layers: Mapping[str, Iterable[str]]) -> str:
    """Each layer as a group with its name for a class, by which the page's switches hide it."""
    return "".join(f'<g class="{name}">{"".join(parts)}</g>' for name, parts in layers.items())


def fading(here: bool) -> str:
    """The attribute that makes something faint if it is on another storey."""
    return "" if here else ' class="elsewhere"'
