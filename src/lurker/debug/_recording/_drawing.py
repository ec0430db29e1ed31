"""A recorded moment as shapes. Cones are cut afresh, by the level and the doors of that moment."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from lurker._errors import BadValueError, suggest
from lurker._jit import Floats2
from lurker.debug import _layers
from lurker.debug._palette import GREEN, GREY, faded, state_colour
from lurker.debug._recording._moment import Moment, RecordedBody, RecordedEnemy, TracedMoment
from lurker.debug._scope import DrawnBody, DrawnEnemy, DrawnLight, Scope
from lurker.debug._shapes import Fan, Line, Shape
from lurker.debug._view import Elevation, View
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Point
from lurker.levels._level import Level, geometry_of
from lurker.senses._tables import CHEST

_SHARED = tuple(name for name in _layers.LAYERS if name not in ("level", "navmesh", "rays"))
LAYERS = (*_SHARED, "notes")
DEFAULT_LAYERS = tuple(name for name in LAYERS if name not in ("airspace", "markers", "ranges"))

_Facts = Mapping[str, Any]


class Sketcher:
    """Keeps a copy of the collision world in line with whichever moment it is asked to draw."""

    def __init__(self, level: Level) -> None:
        self._level, self._frame = level, geometry_of(level).frame
        self._collision: CollisionWorld | None = None
        self._prisms: dict[int, object] = {}
        self._cells: dict[tuple[int, int], bool] = {}

    @staticmethod
    def checked(layers: Iterable[str]) -> list[str]:
        """The layers in the order of drawing. The level is always drawn."""
        is_list = isinstance(layers, Iterable) and not isinstance(layers, str)
        chosen = list(layers) if is_list else [layers]
        for name in chosen:
            if name not in (*LAYERS, "level"):
                given = reprlib.repr(name)
                raise BadValueError(f"A recording has no layer {given}. {suggest(name, LAYERS)}")
        return [name for name in LAYERS if name in chosen]

    def shapes(
        self, moment: Moment, names: list[str], view: View, size: tuple[int, int] | None
    ) -> list[Shape]:
        """The shapes on a view's storey; with a ``size``, only those that might show."""
        assert isinstance(moment, TracedMoment)
        scope = Scope(
            self._level, storey=view.storey, facts=moment.facts[0], beliefs=moment.beliefs
        )
        if size:
            around, radius = view.covering(size)
            scope.centre = self._frame.point_in(around, "around")
            scope.radius = radius / self._frame.units_per_metre
        enemies = scope.among(moment.enemies.values(), _feet, lambda each: each.sight_range)
        scope.enemies = [_enemy(each, moment) for each in enemies]
        scope.targets = [
            DrawnBody(**_pose(each, moment)) for each in scope.among(moment.targets.values(), _feet)
        ]
        scope.fixtures = [moment.facts[id] for id in moment.fixtures]
        scope.lights = [self._light(moment, it) for it in moment.fixtures.values() if it.get("on")]
        scope.collision = self._arrange(moment)
        layers = ["level", *(name for name in names if name in _SHARED)]
        if not (isinstance(view, Elevation) and "bodies" in layers):
            return _layers.drawn(scope, layers)
        over = layers.index("bodies") + 1
        under, above = _layers.drawn(scope, layers[:over]), _layers.drawn(scope, layers[over:])
        return [*under, *_standing(moment, view), *above]

    def _arrange(self, moment: TracedMoment) -> CollisionWorld:
        collision = self._collision = (
            self._collision or geometry_of(self._level).prepared_collision_world.fork()
        )
        prisms: dict[int, Any] = {
            id: (*facts["prism"], facts["layer"])
            for id in moment.fixtures
            if (facts := moment.facts[id]).get("layer")
        }
        for id in self._prisms.keys() - prisms.keys():
            collision.drop(id)
        for id, (footprint, *rest) in prisms.items():
            if self._prisms.get(id) != prisms[id]:
                collision.put(id, np.array(footprint, np.float64), *rest)
        cells = {(column, row): solid for column, row, solid in moment.facts[0]["cells"]}
        undone = {cell: not solid for cell, solid in self._cells.items() if cell not in cells}
        edits = [*undone.items(), *(cells.items() - self._cells.items())]
        for solid in (False, True):
            if chosen := [cell for cell, state in edits if state == solid]:
                collision.set_cells(np.array(chosen, np.int32), solid)
        self._prisms, self._cells = prisms, cells
        return collision

    def _light(self, moment: Moment, settings: _Facts) -> DrawnLight:
        at, direction = tuple(settings["position"]), settings["direction"]
        bearer = body_in(moment, settings["bearer"])
        if isinstance(bearer, RecordedEnemy):
            at, direction = bearer.eye, direction or bearer.facing
        elif bearer:
            x, y, z = self._frame.point_in(bearer.position, "position")
            at = self._frame.point_out(
                x, y, z + CHEST * bearer.height / self._frame.units_per_metre
            )
        beam = settings["range"], settings["angle"], settings["intensity"]
        return DrawnLight(at, bearer.position if bearer else at, direction, *beam)


def body_in(moment: Moment, id: int | None) -> RecordedBody | None:
    """The enemy or the target with an id, if it is in play."""
    return None if id is None else moment.enemies.get(id) or moment.targets.get(id)


def upright(view: Elevation, body: RecordedBody, margin: float = 0.0) -> Floats2:
    """A body's outline from the side."""
    across, up = (
        np.subtract(view.to_point(pixel), view.to_point((0, 0))) * view.zoom
        for pixel in ((1, 0), (0, -1))
    )
    half, low, high = body.radius + margin, -margin, body.height + margin
    corners = np.array([(-half, low), (half, low), (half, high), (-half, high), (-half, low)])
    outline: Floats2 = body.position + corners @ np.array([across, up])
    return outline


def _standing(moment: Moment, view: Elevation) -> Iterator[Shape]:
    for body in (*moment.targets.values(), *moment.enemies.values()):
        if isinstance(body, RecordedEnemy):
            colour = state_colour(body.state)
        else:
            colour = GREEN if body.alive else GREY
        outline = upright(view, body)
        yield Fan(outline, faded(colour, 0.7))
        yield Line(outline, colour)


def _feet(body: RecordedBody) -> Point:
    return body.position


def _pose(body: RecordedBody, moment: TracedMoment) -> dict[str, Any]:
    names = ("id", "position", "radius", "noise_radius")
    return {name: getattr(body, name) for name in names} | {"facts": moment.facts[body.id]}


def _enemy(enemy: RecordedEnemy, moment: TracedMoment) -> DrawnEnemy:
    return DrawnEnemy(
        **_pose(enemy, moment),
        facing=enemy.facing,
        eye=enemy.eye,
        awareness=enemy.awareness,
        last_known=enemy.last_known,
        sightings=[body.position for id in enemy.visible if (body := body_in(moment, id))],
        path=enemy.path if enemy.move_status == "moving" else (),
    )
