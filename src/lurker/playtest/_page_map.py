"""One storey of the audit's page, as SVG."""

from __future__ import annotations

import base64
import io
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from lurker.debug._backdrop import backdrop
from lurker.debug._view import View
from lurker.geometry._frame import Point
from lurker.playtest._heat_picture import heat_pictures
from lurker.playtest._safest import Way, evenly
from lurker.playtest._setup import Spawn
from lurker.playtest._sheet import escaped
from lurker.playtest._storeys import Storey
from lurker.simulation.api._handle import core_of

if TYPE_CHECKING:
    from lurker.playtest._audit import Audit

_WIDTH, _DEEPEST, _SHALLOWEST = 1000, 800, 240
_SHARP = 2  # pixels of a picture for each unit of the SVG
_BORDER = 3.0  # metres shown round the ground
_MOST_NAMED = 16
_LONGEST_NAME = 24


class Map:
    """Draws in the units of its own ``viewBox``."""

    def __init__(self, audit: Audit, storey: Storey) -> None:
        self._audit, self._storey, self._setup = audit, storey, audit.scenario._given
        level = self._setup.level
        plain = View(level, y_up=self._setup.y_up, storey=storey.height)
        faults = [np.clip(fault.position, *level.bounds) for fault in audit.faults]
        pixels = plain.to_pixels([*audit.points, *faults])
        border, bounds = _BORDER * level.units_per_metre, plain.to_pixels(level.bounds)
        low = np.maximum(pixels.min(axis=0) - border, bounds.min(axis=0) - border / 6)
        high = np.minimum(pixels.max(axis=0) + border, bounds.max(axis=0) + border / 6)
        zoom = float(np.min((_WIDTH, _DEEPEST) / (high - low)))
        self._size = (_WIDTH, max(round(zoom * (high - low)[1]), _SHALLOWEST))
        left, top = (low + high) / 2 * zoom - np.divide(self._size, 2)
        self._view, self._fine = (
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
        return bool(
            self._storey.shown[
                self._audit._spots.at(core_of(self._audit._world).space.place_in(point))
            ]
        )

    def unfitness(self, point: Point) -> tuple[bool, float]:
        """Least for the storey on which a point is best seen."""
        up, height = self._setup.level.up, self._storey.height or 0.0
        return not self.shows(point), abs(point["xyz".index(up)] - height) if up else 0.0

    def svg(self, number: int) -> str:
        """Each layer is a group with a class, which the page's switches hide."""
        audit, (width, depth) = self._audit, self._size
        fine = (width * _SHARP, depth * _SHARP)
        watched, blind = heat_pictures(audit._spots, audit.heat, self._storey, self._fine, fine)
        layers = {
            "level": [self._image(backdrop(self._fine, fine))],
            "heat": [self._image(watched)],
            "blind": [self._image(blind)],
            "fixtures": self._fixtures(),
            "routes": [part for spawn in self._setup.spawns for part in self._route(spawn)],
            "shortest": self._way(audit.shortest),
            "safest": self._way(audit.safest),
            "enemies": map(self._enemy, self._setup.spawns),
            "ends": [
                self._end(audit.scenario.start, "Start"),
                self._end(audit.scenario.goal, "Goal"),
            ],
            "faults": self._faults(),
            "scale": self._scale(),
        }
        groups = "".join(
            f'<g class="{name}">{"".join(parts)}</g>' for name, parts in layers.items()
        )
        return (
            f'<svg class="map" data-storey="{number}" viewBox="0 0 {width} {depth}" role="img" '
            f'aria-label="Map of how often each spot is watched">{groups}'
            '<circle class="pointer" r="16"/></svg>'
        )

    def readings(self) -> dict[str, object]:
        """What the page needs to say how watched the spot under the pointer is."""
        audit, shown = self._audit, self._storey.shown
        pixels = self._view.to_pixels(audit.points[shown])
        return {
            "reach": audit.spacing * self._view.zoom,
            "pixels": pixels.round(1).ravel().tolist(),
            "points": audit.points[shown].round(1).ravel().tolist(),
            "heat": np.ceil(audit.heat[shown] * 1000).astype(int).tolist(),
        }

    def at(self, point: Point) -> tuple[float, float]:
        """A point's place, kept within the picture."""
        x, y = (
            np.clip(self._view.to_pixel(point), 12, np.subtract(self._size, 12)).round(1).tolist()
        )
        return x, y

    def _image(self, image: Image.Image) -> str:
        stream = io.BytesIO()
        image.save(stream, "PNG", compress_level=6)
        source = "data:image/png;base64," + base64.b64encode(stream.getvalue()).decode()
        return f'<image width="{self._size[0]}" height="{self._size[1]}" href="{source}"/>'

    def _points(self, points: Sequence[Point]) -> str:
        return " ".join(f"{x:.1f},{y:.1f}" for x, y in self._view.to_pixels(points).tolist())

    def _line(self, points: Sequence[Point]) -> Iterator[str]:
        """The parts that are on another storey are drawn faintly."""
        frame = self._setup.level._frame
        if frame.up is None:
            yield f'<polyline points="{self._points(points)}"/>'
            return
        line = [points[0]]
        for leg in itertools.pairwise(points):
            between = evenly(frame.points_in(leg, "leg"), 2 * self._audit._spots.spacing)[0]
            line += [*(frame.point_out(*at) for at in between), leg[1]]
        last: list[Point] = []
        for here, run in itertools.groupby(line, self.shows):
            last = [*last[-1:], *run]
            yield f'<polyline{_fading(here)} points="{self._points(last)}"/>'

    def _way(self, way: Way | None) -> list[str]:
        lines = "".join(self._line(way.points)) if way else ""
        return [f'<g class="casing">{lines}</g>', lines]

    def _route(self, spawn: Spawn) -> Iterator[str]:
        (points, neighbours), world, profile = spawn.route, self._audit._world, spawn.profile
        legs: Iterable[tuple[Point, Point]]
        if neighbours:
            legs = [(points[a], points[b]) for a, to in enumerate(neighbours) for b in to if a < b]
        else:
            loops = profile.patrol.mode == "loop" and len(points) > 2
            legs = itertools.pairwise((*points, *points[:loops]))
        for a, b in legs:
            walked = world.path(a, b, profile).on_ground() if profile.movement.navmesh else (a, b)
            yield from self._line(walked)
        for point in points:
            x, y = self.at(point)
            yield f'<circle{_fading(self.shows(point))} cx="{x}" cy="{y}" r="2.5"/>'

    def _fixtures(self) -> Iterator[str]:
        world = self._audit._world
        kinds = [("open" if door.open else "door", door) for door in world.doors]
        for kind, shape in (*kinds, *(("obstacle", each) for each in world.obstacles)):
            if self.shows(shape.outline[0]):
                yield f'<polygon class="{kind}" points="{self._points(shape.outline)}"/>'
        for light in world.lights:
            if light.on and light.bearer is None and self.shows(light.position):
                x, y = self.at(light.position)
                yield f'<circle class="light" cx="{x}" cy="{y}" r="4"><title>Light</title></circle>'

    def _enemy(self, spawn: Spawn) -> str:
        x, y = self.at(spawn.at)
        title = f"<title>{escaped(spawn.name)} ({escaped(spawn.profile.name)})</title>"
        mark = f'<circle cx="{x}" cy="{y}" r="6">{title}</circle>'
        if len(self._setup.spawns) <= _MOST_NAMED:
            cut = len(spawn.name) > _LONGEST_NAME
            mark += self._label(x, y, spawn.name[:_LONGEST_NAME] + "…" * cut)
        return f"<g{_fading(self.shows(spawn.at))}>{mark}</g>"

    def _end(self, point: Point, name: str) -> str:
        x, y = self.at(point)
        mark = f'<circle class="{name.lower()}" cx="{x}" cy="{y}" r="8"/>'
        return f"<g{_fading(self.shows(point))}>{mark}{self._label(x, y, name)}</g>"

    def _label(self, x: float, y: float, words: str) -> str:
        half = 4 * len(words)
        x, y = min(max(x, half), self._size[0] - half), y - 14 if y > 32 else y + 24
        return f'<text x="{x}" y="{y:.1f}">{escaped(words)}</text>'

    def _faults(self) -> Iterator[str]:
        for number, fault in enumerate(self._audit.faults, 1):
            x, y = self.at(fault.position)
            yield (
                f"<g{_fading(self.shows(fault.position))}><title>{escaped(fault.message)}</title>"
                f'<circle cx="{x}" cy="{y}" r="11"/><text x="{x}" y="{y}">{number}</text></g>'
            )

    def _scale(self) -> Iterator[str]:
        metre = self._view.zoom * self._setup.level.units_per_metre
        power = 10 ** math.floor(math.log10(120 / metre))
        metres = max(power * step for step in (1, 2, 5) if power * step * metre <= 120.001)
        right, y = self._size[0] - 14, self._size[1] - 10
        left = right - metres * metre
        yield f'<path d="M{left:.1f} {y - 5}V{y}H{right}V{y - 5}"/>'
        yield f'<text x="{(left + right) / 2:.1f}" y="{y - 5}">{metres:g} m</text>'


def _fading(here: bool) -> str:
    return "" if here else ' class="elsewhere"'
