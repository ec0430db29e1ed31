"""The triangles of Panda3D's geoms and collision solids, in their node's own space.

Whichever the engine's handedness, ``(b - a) x (c - a)`` points outwards for each triangle.
"""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from panda3d import core

from lurker._jit import Floats2, Floats3

_NONE = np.empty((0, 3, 3))
_BOX_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
_MERIDIANS = 16
_PARALLELS = 4


def geom_triangles(geom: Any) -> Floats3:
    """The faces of a geom, of shape (n, 3, 3). Lines and points have none."""
    if geom.get_primitive_type() != core.Geom.PT_polygons:
        return _NONE
    # Panda3D does the unpacking, from whatever layout the vertices have.
    data = geom.get_vertex_data().convert_to(core.GeomVertexFormat.get_v3())
    vertices = np.frombuffer(data.get_array(0).get_handle().get_data(), np.float32).reshape(-1, 3)
    faces = [_NONE]
    for primitive in geom.get_primitives():
        triangles = primitive.decompose().make_copy()
        if triangles.get_num_vertices():
            triangles.make_indexed()
            triangles.set_index_type(core.Geom.NT_uint32)
            corners = np.frombuffer(triangles.get_vertices().get_handle().get_data(), np.uint32)
            each = triangles.get_num_vertices_per_primitive()
            # With adjacency, every other vertex belongs to a neighbour.
            faces.append(vertices[corners.reshape(-1, each)[:, :: each // 3]].astype(np.float64))
    return _as_wound(np.concatenate(faces))


def solid_triangles(solid: Any) -> Floats3:
    """The surface of a collision solid. Rays, segments and endless planes have none."""
    if isinstance(solid, core.CollisionPolygon):
        faces = fan(np.array([tuple(point) for point in solid.points]))
        return facing(faces, np.array(solid.get_normal()))
    if isinstance(solid, core.CollisionBox):
        corners = np.array([tuple(solid.get_point(index)) for index in range(8)])
        return _outwards(np.concatenate([fan(corners[[*face]]) for face in _BOX_FACES]))
    if isinstance(solid, core.CollisionCapsule):
        return _capsule(np.array(solid.point_a), np.array(solid.point_b), solid.radius)
    if isinstance(solid, core.CollisionSphere) and not isinstance(solid, core.CollisionInvSphere):
        return _capsule(np.array(solid.center), np.array(solid.center), solid.radius)
    if isinstance(solid, core.CollisionFloorMesh) and solid.get_num_triangles():
        vertices = np.array([tuple(point) for point in solid.get_vertices()])
        faces = vertices[[tuple(map(int, corners)) for corners in solid.get_triangles()], :]
        return facing(faces, np.array(core.Vec3.up()))
    return _NONE


def fan(corners: Floats2) -> Floats3:
    """The triangles of a convex polygon."""
    if len(corners) < 3:
        return _NONE
    return np.stack(np.broadcast_arrays(corners[0], corners[1:-1], corners[2:]), axis=1)


def facing(faces: Floats3, way: Floats2) -> Floats3:
    """The triangles, each turned over if it faces against a direction."""
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    return np.where(((normals * way).sum(axis=1) < 0)[:, None, None], faces[:, ::-1], faces)


def _outwards(convex: Floats3) -> Floats3:
    return facing(convex, convex.mean(axis=1) - convex.mean(axis=(0, 1)))


def _as_wound(faces: Floats3) -> Floats3:
    left_handed = core.Vec3.right().cross(core.Vec3.forward()) != core.Vec3.up()
    return faces[:, ::-1] if left_handed else faces


def _capsule(start: Floats2, end: Floats2, radius: float) -> Floats3:
    length = np.linalg.norm(end - start)
    axis = (end - start) / length if length else np.array(core.Vec3.up())
    aside = np.cross(axis, np.eye(3)[np.abs(axis).argmin()])
    aside /= np.linalg.norm(aside)
    rings = _hemispheres() @ np.array([aside, np.cross(axis, aside), axis]) * radius
    rings[: _PARALLELS + 1] += start
    rings[_PARALLELS + 1 :] += end
    turned = np.roll(rings, 1, axis=1)
    lower = np.stack([rings[:-1], turned[:-1], turned[1:]], axis=2)[1:]
    upper = np.stack([rings[:-1], turned[1:], rings[1:]], axis=2)[:-1]
    return _outwards(np.concatenate([lower, upper]).reshape(-1, 3, 3))


@functools.cache
def _hemispheres() -> Floats3:
    """Rings round a unit sphere from pole to pole, with the equator twice."""
    quarter = np.linspace(0, np.pi / 2, _PARALLELS + 1)
    latitudes = np.concatenate([quarter - np.pi / 2, quarter])[:, None]
    longitudes = np.arange(_MERIDIANS) * (2 * np.pi / _MERIDIANS)
    across = np.cos(latitudes)
    parts = (across * np.cos(longitudes), across * np.sin(longitudes), np.sin(latitudes))
    return np.stack(np.broadcast_arrays(*parts), axis=2)
