"""From a level's shape to its navigation mesh, for one size of body."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from lurker._errors import BadValueError, warn
from lurker._jit import Floats, prepare
from lurker.geometry._frame import Frame
from lurker.geometry._shapes import Plan, Soup
from lurker.navigation import _assemble, _merge
from lurker.navigation._baked import BakedMesh
from lurker.navigation._flat import bake_floor
from lurker.navigation._mesh import BodySize
from lurker.navigation._navmesh import NavMesh
from lurker.navigation._ready import ready_surface

Warn = Callable[[str], None]

KERNELS = (*_merge.KERNELS, *_assemble.KERNELS)

# Smaller places than these, in square metres and as a share of the level, are only crannies.
_ROOM_AREA = 1.0
_ROOM_SHARE = 0.01
_FEW_LEFT_SHARE = 0.05


def bake(shape: Plan | Soup, frame: Frame, size: BodySize, warn: Warn = warn) -> NavMesh:
    """The mesh on which a body of one size can walk. ``warn`` is told of gaps too narrow for it."""
    prepare(*KERNELS)
    if isinstance(shape, Plan):
        return _bake_plan(shape, frame, size, warn)
    if shape.ready is not None:
        return NavMesh(BakedMesh(ready_surface(*shape.ready, size.climb), frame, size, shape))
    from lurker.navigation.voxels import bake_surface

    surface, cut_off = bake_surface(shape, size)
    if len(cut_off):
        warn(_gaps(frame, size, len(cut_off), cut_off[0]))
    return NavMesh(BakedMesh(surface, frame, size, shape))


def _bake_plan(plan: Plan, frame: Frame, size: BodySize, warn: Warn) -> NavMesh:
    if size.flies:
        plan = dataclasses.replace(plan, barriers=shapely.Polygon())
    floor = plan.floor if plan.barriers.is_empty else plan.floor.difference(plan.barriers)
    surface = bake_floor(floor, size.radius)
    if floor.is_empty:
        raise BadValueError("Barriers cover all of the level's floor. Check what barriers= names.")
    if not len(surface.corners):
        raise BadValueError(f"{_body(frame, size)} fits nowhere in the level. {_advice(frame)}")
    baked = BakedMesh(surface, frame, size, plan)
    _warn_if_cut_apart(baked, floor, warn)
    return NavMesh(baked)


def _warn_if_cut_apart(baked: BakedMesh, floor: BaseGeometry, warn: Warn) -> None:
    """Warn if rooms that the floor joins are not joined for this body."""
    polygons, (vertices, corners, starts, _) = baked.mesh.polygons, baked.surface
    areas = np.bincount(polygons["island"], polygons["size"])
    rooms = np.flatnonzero(areas >= _ROOM_AREA)
    body, advice = _body(baked.frame, baked.size), _advice(baked.frame)
    if len(areas) > 1 and areas.sum() < _FEW_LEFT_SHARE * floor.area:
        warn(f"{body} cuts the level apart: it fits in only a few separate places. {advice}")
    elif len(rooms) > 1 and baked.size.radius > 0.0:
        rooms = rooms[np.argsort(-areas[rooms], kind="stable")]
        members = np.unique(polygons["island"], return_index=True)[1][rooms]
        places = vertices[corners[starts[members]]]
        tree = shapely.STRtree(np.asarray(shapely.points(places[:, :2])))
        part, room = tree.query(shapely.get_parts(floor), "intersects")
        order = np.lexsort([room, part])
        cut_off = room[order][1:][np.diff(part[order]) == 0]
        if areas[rooms[cut_off]].sum() >= _ROOM_SHARE * areas.sum():
            warn(_gaps(baked.frame, baked.size, len(cut_off), places[cut_off.min()]))


def _gaps(frame: Frame, size: BodySize, parts: int, place: Floats) -> str:
    where = ", ".join(f"{value:.6g}" for value in frame.point_out(*place))
    return (
        f"{_body(frame, size)} cuts the level apart: gaps are too narrow for it, so that {parts} "
        f"part(s) cannot be reached, such as the one at ({where}). {_advice(frame)}"
    )


def _body(frame: Frame, size: BodySize) -> str:
    return f"A body of radius {size.radius:g} m ({size.radius * frame.units_per_metre:g} units)"


def _advice(frame: Frame) -> str:
    return f"Give a smaller radius, or check units_per_metre (now {frame.units_per_metre:g})."
