"""What a game adds to a level while it runs: doors, obstacles, areas and links."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

from lurker._errors import BadValueError, GoneError, suggest
from lurker.geometry import _layers
from lurker.geometry._frame import Point, PointLike
from lurker.levels._marker import Marker
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.simulation._body import Handle
from lurker.simulation._prism import prism_of
from lurker.simulation._route import checked_point

if TYPE_CHECKING:
    from lurker.simulation._world import World

Outline = Iterable[PointLike] | Iterable[float] | Marker
Blocks = Literal["all", "sight", "movement"]

_LAYERS = {"all": _layers.OBSTACLE, "sight": _layers.COVER, "movement": _layers.BARRIER}


class Fixture(Handle):
    """Something added to one world's level."""

    __slots__ = ("__weakref__", "_id", "_world")  # So that a misspelt setting is an error.
    _carves = True  # whether it may change the ground

    def __init__(self, world: World) -> None:
        self._world = world
        self._id = 0

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._id}>"

    @property
    def id(self) -> int:
        """A number that survives saving; see ``world.find``."""
        return self._id

    @property
    def in_play(self) -> bool:
        """False once it has been removed."""
        return self._world._terrain.fixtures.get(self._id) is self

    def remove(self) -> None:
        """Take it out of the level."""
        self._need_in_play()
        self._world._terrain.remove(self)

    def _need_in_play(self) -> None:
        if not self.in_play:
            raise GoneError(f"{self!r} has been removed, so its handle can only be read.")

    def _settings(self) -> dict[str, Any]:
        """The arguments that would make it again as it is now."""
        raise NotImplementedError

    def _lay(self, ground: DynamicMesh) -> None:
        """Bring one mesh into line with it."""

    def _lift(self, ground: DynamicMesh) -> None:
        """Take it off one mesh."""

    def _show(self) -> None:
        """Bring the scenery into line with it."""

    def _hide(self) -> None:
        """Take it out of the scenery."""
        self._world._terrain.scenery.drop(self._id)


class _Outlined(Fixture):
    __slots__ = ("_prism",)

    def __init__(self, world: World, outline: Outline, height: float | None) -> None:
        super().__init__(world)
        self._prism = prism_of(world._frame, outline, height)

    @property
    def outline(self) -> tuple[Point, ...]:
        """Its corners, as they were given."""
        return self._prism.outline

    def _settings(self) -> dict[str, Any]:
        return {"outline": self._prism.outline, "height": self._prism.height}


class _Blocker(_Outlined):
    __slots__ = ("_layer",)
    _layer: int

    def _lay(self, ground: DynamicMesh) -> None:
        if self._layer & _layers.IMPASSABLE:
            ground.block(self._id, *self._prism[:3])
        else:
            self._lift(ground)

    def _lift(self, ground: DynamicMesh) -> None:
        ground.unblock(self._id)

    def _show(self) -> None:
        scenery = self._world._terrain.scenery
        if self._layer:
            scenery.put(self._id, *self._prism[:3], self._layer)
        else:
            scenery.drop(self._id)


class Door(_Blocker):
    """Blocks movement, sight and sound while it is shut. Made by ``world.add_door``."""

    __slots__ = ()

    def __init__(self, world: World, outline: Outline, height: float | None, open: bool) -> None:
        super().__init__(world, outline, height)
        self._layer = 0 if open else _layers.DOOR

    @property
    def open(self) -> bool:
        """Whether it is open. Walkers reroute when it changes."""
        return not self._layer

    @open.setter
    def open(self, open: bool) -> None:
        self._need_in_play()
        if bool(open) != self.open:
            self._layer = 0 if open else _layers.DOOR
            self._world._terrain.update(self)

    def _settings(self) -> dict[str, Any]:
        return super()._settings() | {"open": self.open}


class Obstacle(_Blocker):
    """A crate, a car or a cloud of smoke, which can be moved. Made by ``world.add_obstacle``."""

    __slots__ = ("_blocks",)

    def __init__(
        self, world: World, outline: Outline, height: float | None, blocks: Blocks
    ) -> None:
        if not isinstance(blocks, str) or blocks not in _LAYERS:
            raise BadValueError(f"blocks cannot be {blocks!r}. {suggest(blocks, _LAYERS)}")
        super().__init__(world, outline, height)
        self._blocks = blocks
        self._layer = _LAYERS[blocks]

    @property
    def blocks(self) -> Blocks:
        """What it stops."""
        return self._blocks

    @property
    def outline(self) -> tuple[Point, ...]:
        """Its corners. Set them to turn or reshape it."""
        return self._prism.outline

    @outline.setter
    def outline(self, outline: Outline) -> None:
        self._need_in_play()
        prism = prism_of(self._world._frame, outline, self._prism.height)
        if prism.outline != self._prism.outline:
            self._prism = prism
            self._world._terrain.update(self)

    @property
    def position(self) -> Point:
        """The centre of its corners' bounding box. Set it to move the obstacle."""
        return tuple((min(axis) + max(axis)) / 2 for axis in zip(*self.outline, strict=True))

    @position.setter
    def position(self, point: PointLike) -> None:
        point = checked_point(self._world._frame, point, "position")
        shift = [new - old for new, old in zip(point, self.position, strict=True)]
        if any(abs(step) > 1e-9 * self._world._frame.units_per_metre for step in shift):
            self.outline = [tuple(map(sum, zip(each, shift, strict=True))) for each in self.outline]

    def _settings(self) -> dict[str, Any]:
        return super()._settings() | {"blocks": self._blocks}


class Area(_Outlined):
    """Ground that a profile can price or ban by name. Made by ``world.add_area``."""

    __slots__ = ("_area", "_name")

    def __init__(self, world: World, outline: Outline, height: float | None, name: str) -> None:
        super().__init__(world, outline, height)
        self._name = name
        self._area = world._terrain.area_number(name, "name")

    @property
    def name(self) -> str:
        """Its name in a profile's ``area_costs`` and ``banned_areas``."""
        return self._name

    def _lay(self, ground: DynamicMesh) -> None:
        ground.paint(self._id, *self._prism[:3], self._area)

    def _lift(self, ground: DynamicMesh) -> None:
        ground.unpaint(self._id)

    def _settings(self) -> dict[str, Any]:
        return super()._settings() | {"name": self._name}


class Link(Fixture):
    """A jump, a drop or a ladder between two places on the floor. Made by ``world.add_link``."""

    __slots__ = ("_area", "_end", "_ends", "_kind", "_start", "_two_way")

    def __init__(
        self, world: World, start: PointLike, end: PointLike, two_way: bool, kind: str
    ) -> None:
        super().__init__(world)
        self._start = checked_point(world._frame, start, "start")
        self._end = checked_point(world._frame, end, "end")
        self._ends = world._frame.point_in(self._start, ""), world._frame.point_in(self._end, "")
        if self._start == self._end:
            raise BadValueError("A link's start and end must be different points.")
        self._two_way = bool(two_way)
        self._kind = kind
        self._area = world._terrain.area_number(kind, "kind")

    @property
    def start(self) -> Point:
        """Where it starts."""
        return self._start

    @property
    def end(self) -> Point:
        """Where it ends."""
        return self._end

    @property
    def two_way(self) -> bool:
        """Whether it can also be taken from its end to its start."""
        return self._two_way

    @property
    def kind(self) -> str:
        """Its name for the game's animation, and in ``area_costs`` and ``banned_areas``."""
        return self._kind

    def _lay(self, ground: DynamicMesh) -> None:
        ground.link(self._id, *self._ends, self._two_way, self._area)

    def _lift(self, ground: DynamicMesh) -> None:
        ground.unlink(self._id)

    def _settings(self) -> dict[str, Any]:
        return {
            "start": self._start,
            "end": self._end,
            "two_way": self._two_way,
            "kind": self._kind,
        }
