"""A finished bake in inner units: what a ``NavMesh`` shows, and a dynamic mesh starts from."""

from __future__ import annotations

import threading
from typing import Any

import numpy as np

from lurker.geometry._frame import Frame
from lurker.geometry._shapes import Plan, Soup
from lurker.navigation._assemble import assemble, is_flat
from lurker.navigation._build_order import BuildOrder
from lurker.navigation._mesh import BodySize, Surface
from lurker.navigation._obstructions import Obstructions
from lurker.navigation._path import PathContext
from lurker.navigation._placement import Placer
from lurker.navigation._queries import Queries
from lurker.navigation._reach import tolerances_for


class BakedMesh:
    """The mesh of one level for one size of body. It never changes, and any thread may use it.

    Attributes:
        shape: The level that it was baked from.
        flat: Whether all the ground is at one height.
    """

    def __init__(self, surface: Surface, frame: Frame, size: BodySize, shape: Plan | Soup) -> None:
        self.surface, self.frame, self.size, self.shape = surface, frame, size, shape
        self.plan = plan = shape if isinstance(shape, Plan) else None
        eroded = isinstance(shape, Plan) or shape.ready is None
        self.tolerances = tolerances_for(size, flat=plan is not None, eroded=eroded)
        extent = None if plan is None else np.reshape(plan.outline.bounds, (2, 2))
        self.mesh, self.flat = assemble(surface, extent), is_flat(surface)
        self.context = PathContext(frame, None if self.flat else self.mesh)
        self._local = threading.local()

    def queries(self) -> Queries:
        """This thread's scratch for asking about the mesh."""
        try:
            queries: Queries = self._local.queries
        except AttributeError:
            walls = Obstructions(self.shape, self.size, BuildOrder())
            placer = Placer(self.mesh, self.tolerances, walls)
            queries = self._local.queries = Queries(placer, self.context)
        return queries

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_local": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _local=threading.local())
