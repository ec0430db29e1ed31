"""What the mesh readers find, and the level made from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from lurker._errors import BadValueError, warn
from lurker._jit import Floats2
from lurker.geometry._layers import BARRIER, COVER, WALL
from lurker.levels import _conventions, _limits
from lurker.levels._choosing import choose, picked, summary
from lurker.levels._level import Level
from lurker.levels._marker import Marker
from lurker.levels._parts import Piece
from lurker.levels._reading import Options, Reading
from lurker.levels._triangles import Triangles, checked_triangles, make_soup


@dataclass
class Scene:
    """Meshes in the file's own units and axes, with every node's transform applied."""

    format: str
    meshes: dict[Piece, Triangles] = field(default_factory=dict)
    markers: list[Marker] = field(default_factory=list)

    def joined(self, pieces: Sequence[Piece], what: str) -> Triangles:
        """Some of the meshes as one, checked."""
        meshes = [self.meshes[piece] for piece in pieces]
        if not meshes:
            raise BadValueError(f"{what} is empty: it has no triangles. Export it with its faces.")
        firsts = np.cumsum([0, *(len(vertices) for vertices, _ in meshes)])
        triangles = [mesh[1] + first for mesh, first in zip(meshes, firsts, strict=False)]
        vertices = np.concatenate([vertices for vertices, _ in meshes])
        return checked_triangles(vertices, np.concatenate(triangles), what)


def centre_of(vertices: Floats2) -> tuple[float, ...]:
    """The middle of the box round some vertices."""
    return tuple((vertices.min(axis=0) / 2 + vertices.max(axis=0) / 2).tolist())


def scene_level(scene: Scene, options: Options, navmesh_file: Scene | None) -> Reading:
    """The level in which each mesh has the role that the options give it."""
    pieces = list(scene.meshes)
    _limits.check_count(sum(piece.count for piece in pieces), _limits.TRIANGLES, "triangles")
    if not pieces:
        scene.joined(pieces, "The mesh")
    roles = choose(pieces, options, _detect)
    ready, notes = None, []
    if navmesh_file is not None:
        ready = navmesh_file.joined(list(navmesh_file.meshes), "The navmesh")
    elif options.navmesh is not None:
        named = picked(pieces, str(options.navmesh), "navmesh")
        ready = scene.joined(
            [p for p, is_it in zip(pieces, named, strict=True) if is_it], "navmesh"
        )
        if not all(named):
            roles = [0 if is_it else role for role, is_it in zip(roles, named, strict=True)]
    if ready is not None:
        notes.append(f"The ready-made navmesh has {len(ready[1]):,} triangles.")

    kept = {piece: role for piece, role in zip(pieces, roles, strict=True) if role}
    mesh = scene.joined(list(kept), "The mesh" if kept else "With these walls=, the mesh")
    each = [WALL if role == COVER | BARRIER else role for role in kept.values()]
    layers = np.repeat(np.array(each, dtype=np.uint8), [piece.count for piece in kept])
    soup, frame = make_soup(mesh, layers, ready, options.up or "y", options.scale(1.0))
    if options.up is None and _looks_z_up(mesh):
        warn('This mesh was read with y up, but it lies flat with z up. Give up="z" or up="y".')
    description = f"{scene.format}, {len(mesh[1]):,} triangles"
    return Reading(Level(soup, frame, scene.markers), description, summary(pieces, roles), notes)


def _detect(pieces: Sequence[Piece]) -> list[bool]:
    """Every mesh is solid, unless its properties or those of a parent say that it is not."""
    said = [
        (_conventions.stated(p.properties), _conventions.stated_by_layers(p.layer)) for p in pieces
    ]
    return [own if own is not None else parents is not False for own, parents in said]


def _looks_z_up(mesh: Triangles) -> bool:
    vertices, triangles = mesh
    _, height, depth = np.ptp(vertices, axis=0)
    if height < 2 * depth:
        return False
    a, b, c = vertices[triangles.T]
    _, facing_y, facing_z = np.abs(np.cross(b - a, c - a)).sum(axis=0)
    return bool(facing_z > 2 * facing_y)
