"""Layers for the things that stand still."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from lurker._jit import Floats2
from lurker.debug import _jump_layers, _palette
from lurker.debug._ground import filled
from lurker.debug._palette import AMBER, GREEN, GREY, TEAL, VIOLET, WHITE, faded
from lurker.debug._scope import Scope
from lurker.debug._shapes import Colour, Dot, Fan, Label, Line, Shape
from lurker.geometry._frame import Point
from lurker.geometry._shapes import Plan
from lurker.levels._level import geometry_of
from lurker.navigation._navmesh import baked_of
from lurker.simulation.core._archetype import size_of
from lurker.simulation.profiles._profile import Profile

_STANDARD = size_of(Profile())
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_LOWEST_FIRST = ("area", "hiding_place", "obstacle", "door")
_OBSTACLES = {"sight": _palette.COVER, "movement": _palette.BARRIER}


def changed_cells(scope: Scope) -> Iterator[Shape]:
    """Cells that a world has dug out or built on. Painters draw the rest of the level."""
    if isinstance(shape := geometry_of(scope.level).shape, Plan) and (grid := shape.cells):
        for *cell, solid in sorted(scope.facts.get("cells", ()), key=lambda each: each[2]):
            corners = scope.frame.flat.points_out((_SQUARE + cell) * grid.step + grid.corner)
            yield Fan(corners, _palette.WALL if solid else _palette.FLOOR)
            yield Line(corners, _palette.RIM if solid else _palette.FLOOR, closed=True)


def navmesh(scope: Scope) -> Iterator[Shape]:
    """The polygons of the smallest body's mesh, as doors and obstacles have left them."""
    if scope.frame.side:
        from lurker.debug._side_view_layers import surfaces  # Other games need not load it.

        yield from surfaces(scope)
        return
    mesh = scope.mesh or baked_of(geometry_of(scope.level).navmesh(_STANDARD, quiet=True)).mesh
    used = mesh.polygons["count"] > 0
    first, counts = mesh.polygons["first"][used], mesh.polygons["count"][used]
    if not len(counts):
        return
    starts = np.cumsum(counts) - counts
    rows = np.repeat(first - starts, counts) + np.arange(counts.sum())
    inner = np.column_stack([mesh.edges[name][rows] for name in ("ax", "ay", "az")])
    corners = scope.frame.points_out(inner)
    centres = np.add.reduceat(corners, starts) / counts[:, None]
    spokes = np.linalg.norm(corners - np.repeat(centres, counts, axis=0), axis=1)
    held = scope.holds(centres, np.maximum.reduceat(spokes, starts))
    outlines = [corners[a : a + n] for a, n in zip(starts[held], counts[held], strict=True)]
    yield from (Fan(outline, faded(TEAL, 0.1)) for outline in outlines)
    yield from (Line(outline, faded(TEAL, 0.45), closed=True) for outline in outlines)


def markers(scope: Scope) -> Iterator[Shape]:
    """The level's named things. A row of one name, such as spikes, is labelled only once."""
    seen: set[tuple[str, tuple[int, ...]]] = set()
    for marker in scope.among(scope.level.markers, lambda marker: marker.position):
        yield Line(marker.points, faded(AMBER, 0.7), closed=marker.closed)
        yield Dot(marker.position, AMBER)
        name = marker.name or marker.kind
        cell = tuple(int(part // scope.level.units_per_metre) for part in marker.position)
        around = itertools.product(*((part - 1, part, part + 1) for part in cell))
        if seen.isdisjoint((name, each) for each in around):
            yield Label(marker.position, name, WHITE)
        seen.add((name, cell))


def fixtures(scope: Scope) -> Iterator[Shape]:
    """Platforms, areas, hiding places, obstacles, doors and links. An open door is hollow."""
    for x, z, half in scope.facts.get("platforms", ()):
        ends = [scope.frame.point_out(x + way, 0.0, z) for way in (-half, half)]
        yield Line(ends, AMBER, width=4)
    yield from _jump_layers.platforms(scope)
    for kind in _LOWEST_FIRST:
        for each in scope.fixtures:
            if each["type"] == kind:
                outline = each["settings"]["outline"]
                yield from _footprint(
                    scope, each["prism"][0], outline, *_look(kind, each["settings"])
                )
    for settings in (each["settings"] for each in scope.fixtures if each["type"] == "link"):
        yield from _link(
            scope, tuple(settings["start"]), tuple(settings["end"]), settings["two_way"]
        )


def _look(kind: str, settings: Mapping[str, Any]) -> tuple[Colour, float]:
    if kind == "door":
        return _palette.DOOR, 0.0 if settings["open"] else 0.9
    if kind == "obstacle":
        return _OBSTACLES.get(settings["blocks"], GREY), 0.7
    return VIOLET if kind == "area" else GREEN, 0.2


def _link(scope: Scope, start: Point, end: Point, two_way: bool) -> Iterator[Shape]:
    """A line, with a large dot wherever it can end."""
    if scope.holds([start, end], np.inf).any():
        yield Line((start, end), VIOLET, width=2)
        yield Dot(start, VIOLET, size=9 if two_way else 4)
        yield Dot(end, VIOLET, size=9)


def _footprint(
    scope: Scope, plan: Floats2, outline: Iterable[Point], colour: Colour, opacity: float
) -> Iterator[Shape]:
    """An inner plan, laid at the height of the game's outline that made it."""
    frame = scope.frame.flat
    floor = frame.points_in(outline, "outline")[:, 2].min()
    corners = frame.points_out(np.column_stack([plan, np.full(len(plan), floor)]))
    if scope.holds([corners.mean(axis=0)], np.ptp(corners, axis=0).max())[0]:
        if opacity:
            yield from filled(scope.level, corners, faded(colour, opacity))
        yield Line(corners, colour, closed=True)
