"""Fixtures: what a game adds to a level while it runs."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, ClassVar, Literal

from lurker._checks import number
from lurker._errors import BadValueError, suggest
from lurker.geometry import _layers
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._frame import PointLike
from lurker.levels._marker import Marker
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.simulation.core._entities import Entity
from lurker.simulation.core._route import checked_point
from lurker.simulation.core._space import Space
from lurker.simulation.core._system import Facts
from lurker.simulation.profiles._profile import Kinds, kinds_in
from lurker.simulation.systems.terrain._areas import AreaNames
from lurker.simulation.systems.terrain._prism import prism_of

Outline = Iterable[PointLike] | Iterable[float] | Marker
Blocks = Literal["all", "sight", "movement"]

OPEN_TIME = 0.5
"""The seconds that an enemy takes to open a door, unless the game says otherwise."""

_LAYERS = {"all": _layers.OBSTACLE, "sight": _layers.COVER, "movement": _layers.BARRIER}


class FixtureState(Entity):
    """The base of doors, obstacles, areas and links, and of other systems' fixtures.

    Attributes:
        stored_as: Its type's name in saves and recordings.
        carves: Whether it may change the meshes.
    """

    stored_as: ClassVar[str]
    carves: ClassVar[bool] = True

    def settings(self) -> dict[str, Any]:
        """The arguments that would make it again as it is now. The keys are stored names."""
        raise NotImplementedError

    def record(self) -> dict[str, Any]:
        return {"id": self.id, "type": self.stored_as, "settings": self.settings()}

    def snapshot(self) -> Facts:
        return {"type": self.stored_as, "settings": self.settings()}

    def lay(self, mesh: DynamicMesh) -> None:
        """Bring one mesh into line with it."""

    def lift(self, mesh: DynamicMesh) -> None:
        """Take it off one mesh."""

    def show(self, collision: CollisionWorld) -> None:
        """Bring the collision world into line with it."""


class OutlinedState(FixtureState):
    """A fixture in the shape of an upright prism.

    Attributes:
        layer: What it blocks, as a bit of `geometry._layers`, or 0.
    """

    def __init__(self, space: Space, outline: Outline, height: float | None) -> None:
        super().__init__(space)
        self.prism = prism_of(space.frame, outline, height)
        self.layer = 0

    def settings(self) -> dict[str, Any]:
        return {"outline": self.prism.outline, "height": self.prism.height}

    def snapshot(self) -> Facts:
        footprint, bottom, top, *_ = self.prism
        return super().snapshot() | {
            "prism": (footprint.tolist(), bottom, top),
            "layer": self.layer,
        }


class _Blocker(OutlinedState):
    def lay(self, mesh: DynamicMesh) -> None:
        if self.layer & (_layers.SOLID if mesh.size.flies else _layers.IMPASSABLE):
            mesh.block(self.id, *self.prism[:3])
        else:
            self.lift(mesh)

    def lift(self, mesh: DynamicMesh) -> None:
        mesh.unblock(self.id)

    def show(self, collision: CollisionWorld) -> None:
        if self.layer:
            collision.put(self.id, *self.prism[:3], self.layer)
        else:
            collision.drop(self.id)


class DoorState(_Blocker):
    """A door. ``opened_by`` holds the names of the profiles that open it."""

    stored_as = "door"

    def __init__(
        self,
        space: Space,
        outline: Outline,
        height: float | None,
        open: bool,
        opened_by: Kinds = (),
        open_time: float = OPEN_TIME,
    ) -> None:
        super().__init__(space, outline, height)
        self.open = open
        self.opened_by = self.checked_openers(opened_by)
        self.open_time = number(open_time, "open_time", least=0, most=1e6)

    def checked_openers(self, profiles: Kinds) -> tuple[str, ...]:
        """The names for ``opened_by``."""
        if names := kinds_in(profiles, "opened_by"):
            self.space.refuse_in_side_view("opened_by", "set door.open as an enemy comes near")
        return names

    @property
    def open(self) -> bool:
        """Whether it is open."""
        return not self.layer

    @open.setter
    def open(self, open: bool) -> None:
        self.layer = 0 if open else _layers.DOOR

    def settings(self) -> dict[str, Any]:
        settings = super().settings() | {"open": self.open}
        if self.opened_by or self.open_time != OPEN_TIME:
            settings |= {"opened_by": list(self.opened_by), "open_time": self.open_time}
        return settings

    def lay(self, mesh: DynamicMesh) -> None:
        super().lay(mesh)
        if not self.open:
            mesh.doorways.add(self.id)


class ObstacleState(_Blocker):
    """Something that can be moved. ``has_top`` is whether its top is ground on the meshes."""

    stored_as = "obstacle"

    def __init__(
        self,
        space: Space,
        outline: Outline,
        height: float | None,
        blocks: Blocks,
        walkable: bool = False,
    ) -> None:
        if not isinstance(blocks, str) or blocks not in _LAYERS:
            raise BadValueError(f"blocks cannot be {blocks!r}. {suggest(blocks, _LAYERS)}")
        super().__init__(space, outline, height)
        self.blocks = blocks
        self.layer = _LAYERS[blocks]
        self.walkable = bool(walkable)
        self.has_top = self.walkable and not space.frame.side  # There every solid is stood on.
        if self.walkable and blocks == "sight":
            raise BadValueError("An obstacle that blocks only sight cannot be walkable.")
        if self.has_top and space.frame.up is None:
            raise BadValueError(
                "walkable is for 3D levels and side views. From above, mark what can be walked "
                "over with add_area."
            )

    def lay(self, mesh: DynamicMesh) -> None:
        if self.has_top:
            mesh.block_with_top(self.id, *self.prism[:3])
        else:
            super().lay(mesh)

    def settings(self) -> dict[str, Any]:
        settings = super().settings() | {"blocks": self.blocks}
        return settings | {"walkable": True} if self.walkable else settings


class AreaState(OutlinedState):
    """Named ground."""

    stored_as = "area"

    def __init__(
        self, space: Space, areas: AreaNames, outline: Outline, height: float | None, name: str
    ) -> None:
        super().__init__(space, outline, height)
        self.name = name
        self.area = areas.number(name, "name")

    def lay(self, mesh: DynamicMesh) -> None:
        mesh.paint(self.id, *self.prism[:3], self.area)

    def lift(self, mesh: DynamicMesh) -> None:
        mesh.unpaint(self.id)

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"name": self.name}


class LinkState(FixtureState):
    """An off-mesh link. ``start`` and ``end`` are the game's points, and ``ends`` inner ones."""

    stored_as = "link"

    def __init__(
        self,
        space: Space,
        areas: AreaNames,
        start: PointLike,
        end: PointLike,
        two_way: bool,
        kind: str,
        arc: bool | float = False,
        one_at_a_time: bool = False,
        enabled: bool = True,
    ) -> None:
        super().__init__(space)
        self.start = checked_point(space.frame, start, "start")
        self.end = checked_point(space.frame, end, "end")
        self.ends = space.place_in(self.start), space.place_in(self.end)
        if self.start == self.end:
            raise BadValueError("A link's start and end must be different points.")
        self.two_way = bool(two_way)
        self.arc = arc if isinstance(arc, bool) else number(arc, "arc", least=0, most=1e9)
        self.one_at_a_time, self.enabled = bool(one_at_a_time), bool(enabled)
        self.kind = kind
        self.area = areas.number(kind, "kind")

    def lay(self, mesh: DynamicMesh) -> None:
        if self.enabled:
            mesh.link(self.id, *self.ends, self.two_way, self.area)
        else:
            self.lift(mesh)

    def lift(self, mesh: DynamicMesh) -> None:
        mesh.unlink(self.id)

    def settings(self) -> dict[str, Any]:
        given = {"start": self.start, "end": self.end, "two_way": self.two_way, "kind": self.kind}
        return given | {
            name: getattr(self, name)
            for name, usual in (("arc", False), ("one_at_a_time", False), ("enabled", True))
            if getattr(self, name) is not usual
        }
