"""A recorded moment as shapes. Cones are cut afresh, by the level and the doors of that moment."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from types import SimpleNamespace
from typing import Any, cast

import numpy as np

from lurker._errors import BadValueError, suggest
from lurker._jit import Floats2
from lurker.debug import _level_layers, _palette
from lurker.debug._layers import _TABLE
from lurker.debug._palette import BLUE, GREEN, GREY, VIOLET
from lurker.debug._recording._moment import Moment, RecordedBody, RecordedEnemy
from lurker.debug._scope import Scope
from lurker.debug._shapes import Dot, Line, Shape
from lurker.debug._view import View
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import Point
from lurker.levels._level import Level
from lurker.senses._tables import CHEST

LAYERS = (
    *("markers", "light", "belief", "fixtures", "routes", "cones", "ranges", "noise", "paths"),
    *("memory", "sightings", "bodies", "awareness", "states"),
)
DEFAULT_LAYERS = tuple(name for name in LAYERS if name not in ("markers", "ranges"))

_Facts = Mapping[str, Any]


class _StandIn:
    """Answers the debug layers as a live enemy would, so that both are drawn by the same code."""

    def __init__(self, enemy: RecordedEnemy, moment: Moment, sketcher: Sketcher) -> None:
        self._enemy, self._sketcher = enemy, sketcher
        self._facts = moment._facts[enemy.id]
        _, neighbours, mode = self._facts["route"]
        self.route_graph = tuple(map(tuple, neighbours))
        self.profile = SimpleNamespace(
            patrol=SimpleNamespace(mode=mode),
            awareness=SimpleNamespace(gradual=self._facts["gradual"]),
        )
        self.visible = [body for id in enemy.visible if (body := body_in(moment, id))]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._enemy, name)

    def awareness(self) -> float:
        return self._enemy.awareness

    def sees(self) -> bool:
        return bool(self.visible)

    def view_polygon(self) -> Floats2:
        reach, angle, _, mask = self._facts["sight"]
        return self._sketcher.fan(self._enemy.eye, self._enemy.facing, angle, reach, mask)


class Sketcher:
    """Keeps a copy of the level's scenery in line with whichever moment it is asked to draw."""

    def __init__(self, level: Level) -> None:
        self._level, self._frame = level, level._frame
        self._scenery: CollisionWorld | None = None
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
        self._arrange(moment)
        scope = Scope(self._level, None, storey=view.storey)
        if size:
            around, radius = view.covering(size)
            scope.centre = self._frame.point_in(around, "around")
            scope.radius = radius / self._frame.units_per_metre
        enemies = scope.among(moment.enemies.values(), _feet, lambda each: each.sight_range)
        stand_ins = {each.id: _StandIn(each, moment, self) for each in enemies}
        scope.enemies = cast(Any, list(stand_ins.values()))
        scope.targets = cast(Any, scope.among(moment.targets.values(), _feet))
        world = SimpleNamespace(
            _terrain=SimpleNamespace(scenery=self._scenery),
            lights=[self._light(moment, each) for each in moment.fixtures.values() if "on" in each],
            beliefs=[
                each._replace(searchers=list(map(stand_ins.get, each.searchers)))
                for each in moment._beliefs
            ],
        )
        scope.world = cast(Any, world)
        shapes = list(_level_layers.cells(self._level, self._cells))
        own = {"fixtures": self._fixtures(scope, moment), "paths": _paths(enemies)}
        for name in names:
            shapes += own[name] if name in own else _TABLE[name](scope)
        return shapes

    def fan(self, eye: Point, facing: Point, angle: float, reach: float, mask: int) -> Floats2:
        """What shows from a point. ``reach`` is in metres."""
        assert self._scenery
        x, y, _ = self._frame.vector_in(facing, "facing")
        place = self._frame.point_in(eye, "eye")
        outline = self._scenery.view_outline(place, (x, y), math.radians(angle), reach, mask)
        return self._frame.points_out(outline)

    def _arrange(self, moment: Moment) -> None:
        scenery = self._scenery = self._scenery or self._level._prepared_scenery.fork()
        prisms: dict[int, Any] = {
            id: (*facts["prism"], facts["layer"])
            for id in moment.fixtures
            if (facts := moment._facts[id]).get("layer")
        }
        for id in self._prisms.keys() - prisms.keys():
            scenery.drop(id)
        for id, (footprint, *rest) in prisms.items():
            if self._prisms.get(id) != prisms[id]:
                scenery.put(id, np.array(footprint, np.float64), *rest)
        cells = {(column, row): solid for column, row, solid in moment._facts[0]["cells"]}
        undone = {cell: not solid for cell, solid in self._cells.items() if cell not in cells}
        edits = [*undone.items(), *(cells.items() - self._cells.items())]
        for solid in (False, True):
            if chosen := [cell for cell, state in edits if state == solid]:
                scenery.set_cells(np.array(chosen, np.int32), solid)
        self._prisms, self._cells = prisms, cells

    def _fixtures(self, scope: Scope, moment: Moment) -> Iterator[Shape]:
        for id, settings in moment.fixtures.items():
            if prism := moment._facts[id].get("prism"):
                look = _look(settings)
                yield from _level_layers.footprint(scope, prism[0], settings["outline"], *look)
            elif settings["type"] == "link":
                ends = tuple(settings["start"]), tuple(settings["end"])
                yield from _level_layers.link(scope, *ends, settings["two_way"])

    def _light(self, moment: Moment, settings: _Facts) -> SimpleNamespace:
        light = SimpleNamespace(**settings)
        light.bearer = bearer = body_in(moment, light.bearer)
        if isinstance(bearer, RecordedEnemy):
            light.position, light.direction = bearer.eye, light.direction or bearer.facing
        elif bearer:
            x, y, z = self._frame.point_in(bearer.position, "position")
            chest = CHEST * bearer.height / self._frame.units_per_metre
            light.position = self._frame.point_out(x, y, z + chest)
        return light


def body_in(moment: Moment, id: int | None) -> RecordedBody | None:
    """The enemy or the target with an id, if it is in play."""
    return None if id is None else moment.enemies.get(id) or moment.targets.get(id)


def _feet(body: RecordedBody) -> Point:
    return body.position


def _look(settings: _Facts) -> tuple[Any, float]:
    if settings["type"] == "door":
        return _palette.DOOR, 0.0 if settings["open"] else 0.9
    if settings["type"] == "obstacle":
        return _level_layers.OBSTACLES.get(settings["blocks"], GREY), 0.7
    return VIOLET if settings["type"] == "area" else GREEN, 0.2


def _paths(enemies: list[RecordedEnemy]) -> Iterator[Shape]:
    for enemy in enemies:
        if len(enemy.path) > 1 and enemy.move_status == "moving":
            yield Line(enemy.path, BLUE, width=2)
            yield Dot(enemy.path[-1], BLUE)
