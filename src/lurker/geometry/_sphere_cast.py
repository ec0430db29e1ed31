"""Sphere casts through a collision world, and its tables as the sweeping kernels read them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from lurker._jit import Table, dtype_of
from lurker.geometry._collision_world import CollisionWorld, RayHit
from lurker.geometry._frame import Inner
from lurker.geometry._plan_index import PlanIndex
from lurker.geometry._plan_sweeps import cast_in_plan
from lurker.geometry._prisms import Prisms
from lurker.geometry._soup_index import SoupIndex
from lurker.geometry._sweeps import Ball, Solids, Triangle, cast_in_space
from lurker.geometry._upright import UprightWorld
from lurker.geometry._vectors import Vec3

THINNEST = 1e-5
"""Metres of radius below which a sphere is cast as a ray."""


def solids_of(index: SoupIndex, prisms: Prisms | None = None) -> Solids:
    """A 3D level and its prisms, for one thread. Ask again once a prism has changed."""
    triangles = index.corners.reshape(-1).view(dtype_of(Triangle))
    rows, corners, _ = (prisms or Prisms(flat=False)).sorted()
    stack = np.empty(index.stack_size, np.int32)
    return Solids(*index.surfaces, cast("Table[Triangle]", triangles), rows, corners, stack)


def sphere_kernel(world: CollisionWorld) -> Callable[..., Any]:
    """The kernel that ``sphere_cast`` needs here, for ``prepare``."""
    return cast_in_plan if isinstance(world.fixed, PlanIndex) else cast_in_space


def sphere_cast(
    world: CollisionWorld, a: Inner, b: Inner, radius: float, mask: int
) -> RayHit | None:
    """The first thing that a sphere, or in 2D a circle, meets as its centre goes from a to b."""
    if radius < THINNEST:
        return world.cast(a, b, mask)
    if isinstance(world, UprightWorld):
        hit = sphere_cast(world.lying, world.flat(a), world.flat(b), radius, mask)
        return hit and hit._replace(normal=world.upright(hit.normal))
    start, end = Vec3(*map(float, a)), Vec3(*map(float, b))
    if isinstance(world.fixed, PlanIndex):
        prisms, corners, _ = world.prisms.sorted()
        met = cast_in_plan(world.fixed.walls, prisms, corners, start, end, radius, mask)
    else:
        solids = solids_of(world.fixed, world.prisms)
        met = cast_in_space(solids, start, end, Ball(radius, radius), mask)
    if not met.layer:
        return None
    x, y, z = met.normal if any(met.normal) else (1.0, 0.0, 0.0)
    return RayHit(met.share, (x + 0.0, y + 0.0, z + 0.0), met.layer)
