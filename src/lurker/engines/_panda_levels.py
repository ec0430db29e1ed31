"""Levels from a Panda3D scene graph. Ursina uses the same graph."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal

import numpy as np
from panda3d import core

from lurker._errors import BadValueError
from lurker._jit import Floats2, Floats3
from lurker.engines._flat_levels import box, flat_level
from lurker.engines._panda_overlay import TAG, Plane, checked_node, checked_plane
from lurker.engines._panda_solids import facing, fan, geom_triangles, solid_triangles
from lurker.levels._level import Level
from lurker.levels._marker import Marker

Role = Literal["walls", "cover", "barriers", "ignore"]

_ROLES: tuple[Role, ...] = ("walls", "cover", "barriers")


def nodes_of(given: Any, name: str) -> list[Any]:
    """One NodePath or many, as a list."""
    if isinstance(given, str) or not isinstance(given, Iterable | core.NodePathCollection):
        return [checked_node(given, name)]
    return [checked_node(node, f"{name}[{index}]") for index, node in enumerate(given)]


class Survey:
    """Gathers a scene's triangles in world space. Children inherit their parent's role."""

    def __init__(
        self,
        walls: list[Any],
        cover: Any,
        barriers: Any,
        ignore: Any,
        wanted: Callable[[Any], bool],
    ) -> None:
        """``wanted`` says whether a GeomNode or a CollisionNode counts."""
        chosen: dict[Role, list[Any]] = {
            "walls": walls,
            "cover": nodes_of(cover, "cover"),
            "barriers": nodes_of(barriers, "barriers"),
            "ignore": nodes_of(ignore, "ignore"),
        }
        self._roles = {node: role for role, nodes in chosen.items() for node in nodes}
        self._faces: dict[Role, list[Floats3]] = {role: [np.empty((0, 3, 3))] for role in _ROLES}
        self._planes: list[tuple[Role, Any]] = []
        self._geoms: dict[Any, Floats3] = {}
        self.places: list[Any] = []
        """The named nodes that are empty or have tags. They become markers."""
        for path, role in self._walk():
            node = path.node()
            if isinstance(node, core.GeomNode | core.CollisionNode) and wanted(path):
                self._add(path, role)
            is_empty = type(node) in (core.PandaNode, core.ModelNode) and not node.children
            if node.name and (is_empty or node.has_tags()):
                self.places.append(path)

    def level(
        self, *, plane: Plane | None, bounds: Any, units_per_metre: float, markers: Iterable[Marker]
    ) -> Level:
        """A 3D level, or with ``plane`` a 2D one, from the triangles projected onto it."""
        if plane is not None:
            walls, cover, barriers = (self._shadows(role, plane) for role in _ROLES)
            return flat_level(
                walls,
                cover,
                barriers,
                bounds=bounds,
                units_per_metre=units_per_metre,
                markers=markers,
            )
        if bounds is not None:
            raise BadValueError("bounds is for a 2D level. Give plane= too, or leave it out.")
        self._lay_planes()
        faces = [np.concatenate(self._faces[role]) for role in _ROLES]
        roles = np.repeat(_ROLES, [len(each) for each in faces])
        vertices = np.concatenate(faces).reshape(-1, 3)
        return Level.from_triangles(
            vertices,
            np.arange(len(vertices)),
            up="z" if core.Vec3.up().z else "y",
            units_per_metre=units_per_metre,
            cover=roles == "cover",
            barriers=roles == "barriers",
            markers=markers,
        )

    @property
    def is_empty(self) -> bool:
        """Whether no triangle was found."""
        return not any(len(faces) for found in self._faces.values() for faces in found)

    def _walk(self) -> Iterator[tuple[Any, Role]]:
        waiting = [(path, self._role_of(path)) for path in self._roles if not path.is_stashed()]
        waiting.reverse()
        seen = set()
        while waiting:
            path, role = waiting.pop()
            if path in seen or role == "ignore" or _is_no_scenery(path.node()):
                continue
            seen.add(path)
            yield path, role
            waiting += [(child, role) for child in _shown(path)[::-1] if child not in self._roles]

    def _role_of(self, path: Any) -> Role:
        """A node's role. An ancestor that is cover, a barrier or ignored overrules "walls"."""
        roles = (self._roles.get(each, "walls") for each in path.get_ancestors())
        return next((role for role in roles if role != "walls"), "walls")

    def _add(self, path: Any, role: Role) -> None:
        node, matrix = path.node(), path.get_net_transform().get_mat()
        if isinstance(node, core.GeomNode):
            if node not in self._geoms:  # Instances share a node.
                found = [geom_triangles(geom) for geom in node.get_geoms()]
                self._geoms[node] = np.concatenate([np.empty((0, 3, 3)), *found])
            parts = [self._geoms[node]]
        else:
            solids = [solid for solid in node.solids if solid.tangible]
            parts = [solid_triangles(solid) for solid in solids]
            planes = [solid.plane for solid in solids if type(solid) is core.CollisionPlane]
            self._planes += [(role, plane * matrix) for plane in planes]
        rows = np.array(matrix, np.float64)
        turn = -1 if np.linalg.det(rows[:3, :3]) < 0 else 1
        self._faces[role] += [(part @ rows[:3, :3] + rows[3, :3])[:, ::turn] for part in parts]

    def _lay_planes(self) -> None:
        """Turn each infinite collision plane into a quad as large as the rest of the scene."""
        points = np.concatenate([faces for role in _ROLES for faces in self._faces[role]])
        low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
        for role, plane in self._planes:
            normal = np.array(plane.get_normal(), np.float64)
            steepest = int(np.abs(normal).argmax())
            others = [axis for axis in range(3) if axis != steepest]
            corners = np.zeros((4, 3))
            corners[:, others] = box((low[others], (high - low)[others]), "bounds")
            corners[:, steepest] = -(plane[3] + corners @ normal) / normal[steepest]
            self._faces[role].append(facing(fan(corners), normal))

    def _shadows(self, role: Role, plane: Plane) -> list[Floats2]:
        return list(np.concatenate(self._faces[role])[:, :, plane_axes(plane)])


def plane_axes(plane: Plane | None) -> list[int]:
    """Which of the engine's three numbers a level's points have."""
    return [0, 1, 2] if plane is None else [0, 1 if checked_plane(plane) == "xy" else 2]


def marker_of(path: Any, plane: Plane | None) -> Marker:
    """A node as a marker at its origin, with its tags as properties."""
    origin, tags = path.get_net_transform().get_mat().get_row3(3), dict(path.tags)
    return Marker(
        name=path.name,
        kind=next((tags[key] for key in ("kind", "type", "class") if key in tags), ""),
        position=tuple(origin[axis] for axis in plane_axes(plane)),
        properties=tags,
        layer=path.get_parent().name if path.has_parent() else "",
    )


def _is_no_scenery(node: Any) -> bool:
    return isinstance(node, core.Character) or bool(node.has_python_tag(TAG))


def _shown(path: Any) -> list[Any]:
    """A node's children. Of a LOD, switch or sequence node, only the finest or current one."""
    node, children = path.node(), list(path.get_children())
    if isinstance(node, core.LODNode) and node.get_num_switches():
        index = node.get_highest_switch()
    elif isinstance(node, core.SwitchNode):
        index = node.get_visible_child()
    elif isinstance(node, core.SequenceNode):
        index = node.get_frame()
    else:
        return children
    return children[index : index + 1]
