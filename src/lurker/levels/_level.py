"""The fixed geometry of a game's level."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lurker import _presets
from lurker._checks import number, text
from lurker._errors import BadValueError, suggest
from lurker.geometry._frame import Frame, Point, PointLike
from lurker.geometry._layers import OPAQUE
from lurker.geometry._shapes import Plan, Soup
from lurker.levels import _grids, _heightmap, _polygons, _saving, _triangles, _voxels
from lurker.levels._drawing import make_plan, side_of
from lurker.levels._geometry import LevelGeometry
from lurker.levels._marker import Marker, checked_markers, folded
from lurker.levels._side_view_grids import ROLES, draw_side_view, need_side_view

if TYPE_CHECKING:
    from lurker.navigation._navmesh import NavMesh

Outline = Iterable[PointLike]

_STANDARD_BODY = {"radius": 0.3, "height": 1.8, "climb": 0.4, "slope": 45.0}
_PIXELS_IN_A_SMALL_TILE = 8


class _HasBody(Protocol):
    @property
    def body(self) -> Any: ...


class Level:
    """Walls, floors and markers. A level never changes, so many worlds can share one.

    Make one with ``lurker.load_level``, or with one of the ``from_`` methods:

    >>> level = Level.from_grid(["....", ".##.", "...."])
    >>> level.line_of_sight((0.5, 1.5), (3.5, 1.5))
    False
    """

    def __init__(
        self,
        shape: Plan | Soup,
        frame: Frame,
        markers: Iterable[Marker] = (),
        *,
        in_pixels: bool = False,
    ) -> None:
        self._geometry = LevelGeometry(shape, frame, in_pixels)
        self._frame = frame
        self._markers = checked_markers(markers, frame)

    @classmethod
    def from_grid(
        cls,
        rows: Sequence[str] | ArrayLike,
        *,
        cell: float = 1.0,
        y_up: bool = False,
        units_per_metre: float | None = None,
        cover: str | ArrayLike | None = None,
        barriers: str | ArrayLike | None = None,
        markers: Iterable[Marker] = (),
        side_view: bool = False,
        one_way: str | ArrayLike | None = None,
        ladders: str | ArrayLike | None = None,
        hazards: str | ArrayLike | None = None,
    ) -> Level:
        """A 2D level from strings with ``#`` for wall, or an array ``[y, x]`` with True for wall.

        Cell (x, y) covers x to x + 1 and y to y + 1 cells, each ``cell`` units wide and by default
        a metre. The outside is solid. With ``y_up``, the last row is at y = 0. Letters, digits and
        ``@`` become markers. ``cover`` blocks only sight and ``barriers`` only movement: each is a
        string of characters, or an array like ``rows``.

        With ``side_view`` it is a platformer's level, with its first row at the top and open air
        above and below. Unless others are given, ``-`` is a one-way platform, ``H`` a ladder and
        ``^`` a hazard. A slash either way is a slope.
        """
        cell = number(cell, "cell", least=1e-9, most=1e9)
        cells = _grids.grid_cells(rows)
        is_text = cells.dtype != np.bool_
        walls = _grids.chosen_cells(cells, "#" if is_text else cells, "rows")
        hides = _grids.chosen_cells(cells, cover, "cover")
        bars = _grids.chosen_cells(cells, barriers, "barriers")
        drawing = _grids.draw_grid(walls, hides, bars, cell, y_up)
        parts = {"one_way": one_way, "ladders": ladders, "hazards": hazards}
        need_side_view(side_view, parts)
        taken = hides | bars | (draw_side_view(drawing, cells, parts) if side_view else False)
        scale = cell if units_per_metre is None else units_per_metre
        plan, frame = make_plan(drawing, scale, side=side_of(side_view, y_up))
        found = list(checked_markers(markers, frame))
        if is_text:
            found += _grids.letter_markers(cells.astype(np.uint32), taken, cell, y_up)
        return cls(plan, frame, found, in_pixels=cell >= _PIXELS_IN_A_SMALL_TILE)

    @classmethod
    def from_polygons(
        cls,
        outline: Outline,
        obstacles: Iterable[Outline] = (),
        *,
        units_per_metre: float = 1.0,
        cover: Iterable[Outline] = (),
        barriers: Iterable[Outline] = (),
        markers: Iterable[Marker] = (),
        side_view: bool = False,
        y_up: bool = False,
        one_way: Iterable[Outline] | None = None,
        ladders: Iterable[Outline] | None = None,
        hazards: Iterable[Outline] | None = None,
    ) -> Level:
        """A 2D level from point lists: the floor is ``outline`` less the ``obstacles``.

        Points may go either way round, and shapes may be concave, overlap or cross the outline.
        ``cover`` blocks only sight, and ``barriers`` block only movement. With ``side_view`` it is
        a platformer's level, with the obstacles as its ground, and y runs down unless ``y_up``.
        """
        drawing = _polygons.draw_polygons(outline, obstacles, cover, barriers)
        parts = {"one_way": one_way, "ladders": ladders, "hazards": hazards}
        need_side_view(side_view, parts)
        for name, shapes in parts.items():
            if shapes is not None:
                drawing.add(ROLES[name], _polygons.areas(shapes, name))
        plan, frame = make_plan(drawing, units_per_metre, side=side_of(side_view, y_up))
        return cls(plan, frame, markers, in_pixels=_polygons.looks_like_pixels(drawing))

    @classmethod
    def from_triangles(
        cls,
        vertices: ArrayLike,
        triangles: ArrayLike,
        *,
        up: Literal["y", "z"] = "y",
        units_per_metre: float = 1.0,
        cover: ArrayLike | None = None,
        barriers: ArrayLike | None = None,
        navmesh: tuple[ArrayLike, ArrayLike] | None = None,
        markers: Iterable[Marker] = (),
    ) -> Level:
        """A 3D level from vertices of shape (n, 3), and triangles of three indices from 0.

        ``cover`` and ``barriers`` pick the triangles that block only sight or only movement, by
        index or with a boolean for each. ``navmesh`` is the vertices and triangles of a navmesh
        made elsewhere, which is then used for every body in place of a bake.
        """
        mesh = _triangles.checked_triangles(vertices, triangles)
        layers = _triangles.chosen_layers(len(mesh[1]), cover, barriers)
        ready = None
        if navmesh is not None:
            if not isinstance(navmesh, tuple | list) or len(navmesh) != 2:
                raise BadValueError("navmesh must be a pair: (vertices, triangles).")
            ready = _triangles.checked_triangles(*navmesh, "The navmesh")
        return cls(*_triangles.make_soup(mesh, layers, ready, up, units_per_metre), markers)

    @classmethod
    def from_heightmap(
        cls,
        heights: ArrayLike,
        *,
        cell: float = 1.0,
        height: float = 1.0,
        up: Literal["y", "z"] = "y",
        units_per_metre: float = 1.0,
        markers: Iterable[Marker] = (),
    ) -> Level:
        """3D terrain from a 2D array. Samples are ``cell`` apart, and are multiplied by ``height``.

        ``heights[row, column]`` stands at x = column * cell, with rows running along the other
        level axis. The masked samples of a ``numpy.ma`` array are holes.
        """
        cell, height = number(cell, "cell", above=0), number(height, "height")
        mesh = _heightmap.terrain(heights, cell, height, _triangles.checked_up(up))
        return cls.from_triangles(*mesh, up=up, units_per_metre=units_per_metre, markers=markers)

    @classmethod
    def from_voxels(
        cls,
        solid: ArrayLike,
        *,
        cell: float = 1.0,
        up: Literal["y", "z"] = "z",
        units_per_metre: float = 1.0,
        markers: Iterable[Marker] = (),
    ) -> Level:
        """A 3D level from an array indexed ``[x, y, z]``, with True for a solid voxel.

        Voxel (x, y, z) covers x to x + 1 cells, and likewise on the other axes, each ``cell``
        units wide. The outside is solid.
        """
        mesh = _voxels.voxel_faces(solid, number(cell, "cell", least=1e-9, most=1e9))
        return cls.from_triangles(*mesh, up=up, units_per_metre=units_per_metre, markers=markers)

    @property
    def markers(self) -> tuple[Marker, ...]:
        """The file's named things, in the file's order."""
        return self._markers

    @property
    def units_per_metre(self) -> float:
        """How many of the game's units make a metre, the unit of profiles."""
        return self._frame.units_per_metre

    @property
    def dimensions(self) -> int:
        """How many numbers a point has: 2 or 3."""
        return self._frame.dimensions

    @property
    def up(self) -> Literal["y", "z"] | None:
        """The axis that points up in a 3D level. None in 2D."""
        return self._frame.up

    @property
    def side_view(self) -> bool:
        """Whether it is a platformer's level, in which bodies stand, jump and fall."""
        return self._frame.side != 0

    @property
    def bounds(self) -> tuple[Point, Point]:
        """The least and the greatest corner of the box round the level."""
        corners = self._frame.points_out(self._geometry.box)
        return tuple(corners.min(axis=0).tolist()), tuple(corners.max(axis=0).tolist())

    def marker(self, name: str) -> Marker:
        """The first marker of this name, or else of this kind. Exact case is preferred."""
        text(name, "name")
        for spell in (str, folded):
            for field in ("name", "kind"):
                for marker in self._markers:
                    if spell(getattr(marker, field)) == spell(name):
                        return marker
        words = {word for marker in self._markers for word in (marker.name, marker.kind) if word}
        raise BadValueError(f"The level has no marker {name!r}. {suggest(name, words)}")

    def line_of_sight(self, a: PointLike, b: PointLike) -> bool:
        """Whether no wall or cover lies between two points. A World's version knows doors too."""
        start, end = self._frame.point_in(a, "a"), self._frame.point_in(b, "b")
        return self._geometry.prepared_collision_world.is_clear(start, end, OPAQUE)

    def lines_of_sight(self, starts: ArrayLike, ends: ArrayLike) -> NDArray[np.bool_]:
        """``line_of_sight`` for many pairs at once."""
        first, last = self._frame.points_in(starts, "starts"), self._frame.points_in(ends, "ends")
        if len(first) != len(last):
            raise BadValueError(
                f"starts has {len(first)} points and ends has {len(last)}. Give as many of each."
            )
        return self._geometry.prepared_collision_world.clear(first, last, OPAQUE)

    def navmesh(
        self,
        profile: _HasBody | str | None = None,
        *,
        radius: float | None = None,
        height: float | None = None,
        climb: float | None = None,
        slope: float | None = None,
    ) -> NavMesh:
        """Where a body of one size can walk. It is baked at the first call, and then kept.

        Give a Profile or a preset's name, or sizes in the game's units with ``slope`` in degrees.
        Sizes override the profile's. The default body is 0.3 m in radius and 1.8 m tall, climbs
        steps of 0.4 m and walks up slopes of 45 degrees. Only the radius matters in 2D.
        """
        from lurker.navigation._mesh import BodySize

        if self.side_view:
            raise BadValueError(
                "A side view has no navmesh, since its bodies jump between surfaces. "
                "Ask world.path or enemy.can_reach instead."
            )
        size, scale = _body_of(profile), self.units_per_metre
        if radius is None:
            self._geometry.check_scale(size["radius"])
        else:
            size["radius"] = number(radius, "radius", least=0) / scale
        if height is not None:
            size["height"] = number(height, "height", above=0) / scale
        if climb is not None:
            size["climb"] = number(climb, "climb", least=0) / scale
        if slope is not None:
            size["slope"] = number(slope, "slope", least=0, most=90)
        if self.dimensions == 3 and size["radius"] == 0:
            raise BadValueError("radius must be more than 0 in a 3D level.")
        return self._geometry.navmesh(BodySize(**size))

    def __repr__(self) -> str:
        size = " x ".join(f"{high - low:g}" for low, high in zip(*self.bounds, strict=True))
        return f"<Level {self.dimensions}D, {size} units, {len(self._markers)} markers>"

    def __reduce__(self) -> tuple[Callable[..., Level], tuple[Any, ...]]:
        return Level._from_data, level_to_data(self)

    @classmethod
    def _from_data(cls, meta: _saving.Meta, arrays: _saving.Arrays) -> Level:
        """Pickled levels name this method, so it must stay."""
        return level_from_data(meta, arrays)


def geometry_of(level: Level) -> LevelGeometry:
    """A level's internals, for Lurker's other packages. A function, so that users never see it."""
    return level._geometry  # noqa: SLF001


def level_to_data(level: Level) -> tuple[_saving.Meta, _saving.Arrays]:
    """A level as JSON-like values and arrays, for saves and recordings."""
    geometry = geometry_of(level)
    return _saving.to_data(geometry.shape, geometry.frame, level.markers)


def level_from_data(meta: _saving.Meta, arrays: _saving.Arrays) -> Level:
    """The reverse of ``level_to_data``."""
    try:
        return Level(*_saving.from_data(meta, arrays))
    except (KeyError, TypeError, ValueError) as error:
        raise BadValueError(f"The saved level is damaged: {error}.") from error


def _body_of(profile: _HasBody | str | None) -> dict[str, float]:
    if profile is None:
        return dict(_STANDARD_BODY)
    if isinstance(profile, str):
        profile = _presets.profile(profile)
    try:
        return {name: float(getattr(profile.body, name)) for name in _STANDARD_BODY}
    except AttributeError:
        raise BadValueError(
            f"profile must be a Profile or a preset's name, not {reprlib.repr(profile)}. "
            "To give a size, write navmesh(radius=...)."
        ) from None
