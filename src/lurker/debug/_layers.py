"""The table of layers, and the shapes that a choice of them gives."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterable

from lurker._checks import number
from lurker._errors import BadValueError, suggest
from lurker.debug import (
    _combat_layers,
    _director_layer,
    _enemy_layers,
    _flight_layers,
    _jump_layers,
    _level_layers,
    _live,
    _stealth_layers,
    _tactics_layers,
)
from lurker.debug._scope import Scope
from lurker.debug._shapes import Shape
from lurker.debug._view import View
from lurker.geometry._frame import PointLike
from lurker.levels._level import Level
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.api._world import World

# From the bottom up.
_TABLE: dict[str, Callable[[Scope], Iterable[Shape]]] = {
    "level": _level_layers.changed_cells,
    "navmesh": _level_layers.navmesh,
    "airspace": _flight_layers.airspace,
    "markers": _level_layers.markers,
    "light": _stealth_layers.light,
    "belief": _stealth_layers.belief,
    "fixtures": _level_layers.fixtures,
    "routes": _enemy_layers.routes,
    "cones": _enemy_layers.cones,
    "ranges": _enemy_layers.ranges,
    "noise": _enemy_layers.noise,
    "queries": _tactics_layers.queries,
    "claims": _tactics_layers.claims,
    "paths": _enemy_layers.paths,
    "altitudes": _flight_layers.altitudes,
    "arcs": _jump_layers.arcs,
    "memory": _enemy_layers.memory,
    "rays": _enemy_layers.rays,
    "sightings": _enemy_layers.sightings,
    "attacks": _combat_layers.attacks,
    "bodies": _enemy_layers.bodies,
    "projectiles": _combat_layers.projectiles,
    "awareness": _stealth_layers.awareness,
    "states": _enemy_layers.states,
    "director": _director_layer.director,
}

LAYERS = tuple(_TABLE)
"""The name of every layer, in the order of drawing."""

_ON_REQUEST = ("level", "navmesh", "airspace", "markers", "queries")
DEFAULT_LAYERS = tuple(name for name in LAYERS if name not in _ON_REQUEST)
"""The layers that are drawn unless others are chosen."""


def shapes(
    subject: World | Level,
    *,
    layers: Iterable[str] = DEFAULT_LAYERS,
    enemies: Iterable[Enemy] | None = None,
    around: PointLike | None = None,
    radius: float | None = None,
    storey: float | None = None,
) -> list[Shape]:
    """What to draw, from the bottom up. Asking changes nothing in the world.

    ``enemies`` narrows it to some enemies. ``around`` and ``radius`` leave out what is far from
    the camera, and ``storey`` what stands on another floor than the one at that height.
    """
    names, level = checked_layers(layers), level_of(subject)
    scope = Scope(level, storey=None if storey is None else number(storey, "storey"))
    if (around is None) != (radius is None):
        raise BadValueError("around and radius go together: give both, or neither.")
    if around is not None:
        scope.centre = scope.frame.point_in(around, "around")
        scope.radius = number(radius, "radius", least=0) / level.units_per_metre
    if not isinstance(subject, Level):
        chosen = subject.enemies if enemies is None else _checked_enemies(subject, enemies)
        _live.fill(scope, subject, chosen, names)
    return drawn(scope, names)


def drawn(scope: Scope, names: Iterable[str]) -> list[Shape]:
    """The shapes of some layers."""
    return [shape for name in names for shape in _TABLE[name](scope)]


def shapes_in(
    subject: World | Level,
    view: View,
    size: tuple[int, int],
    layers: Iterable[str],
    enemies: Iterable[Enemy] | None = None,
) -> list[Shape]:
    """The shapes that a picture of ``size`` pixels could show."""
    around, radius = view.covering(size)
    return shapes(
        subject, layers=layers, enemies=enemies, around=around, radius=radius, storey=view.storey
    )


def checked_layers(layers: Iterable[str]) -> list[str]:
    """The layers in the order of drawing. One name may be given bare."""
    chosen = (
        list(layers) if isinstance(layers, Iterable) and not isinstance(layers, str) else [layers]
    )
    for name in chosen:
        if name not in LAYERS:
            raise BadValueError(f"There is no layer {reprlib.repr(name)}. {suggest(name, LAYERS)}")
    return [name for name in LAYERS if name in chosen]


def _checked_enemies(world: World, enemies: Iterable[Enemy]) -> list[Enemy]:
    given = list(enemies) if isinstance(enemies, Iterable) else [enemies]
    for each in given:
        if not isinstance(each, Enemy) or each.world is not world:
            raise BadValueError(f"enemies must be this world's, and {reprlib.repr(each)} is not.")
    return [each for each in given if each.in_play]


def level_of(subject: World | Level) -> Level:
    """The level of a world, or the level itself."""
    level = getattr(subject, "level", subject)
    if not isinstance(level, Level):
        raise BadValueError(f"Only a World or a Level can be drawn, not {reprlib.repr(subject)}.")
    return level
