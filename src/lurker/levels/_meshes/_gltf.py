"""glTF and GLB files: their node trees, flattened."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lurker._errors import BadValueError, warn
from lurker._jit import Floats2, Floats3
from lurker.levels import _limits
from lurker.levels._files import damaged, shaped
from lurker.levels._marker import Marker
from lurker.levels._meshes._gltf_data import Arrays, Gltf, Named, Node, Primitive, item
from lurker.levels._meshes._scene import Scene, centre_of
from lurker.levels._parts import Layer, Piece
from lurker.levels._triangles import Triangles

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_DRACO = "KHR_draco_mesh_compression"
_COMPRESSIONS = {
    _DRACO: "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
}
_SUPPORTED = ("KHR_mesh_quantization", "EXT_mesh_gpu_instancing")
# Extensions are named VENDOR_scope_feature. These scopes leave the triangles as they are.
_NOT_GEOMETRY = re.compile(
    r"[A-Z0-9]+_(?:materials?|textures?|image|packing|techniques?|blend|lights?|audio|xmp"
    r"|animation|interactivity|node_hoverability|node_selectability)(?:_(?!.*displace).*)?"
)


def read_gltf(file: Path, document: Any, attached: bytes = b"") -> Scene:
    """The default scene. Each named node becomes a marker, with its extras as properties."""
    gltf = shaped(document, Gltf, "glTF 2 file")
    for extension in gltf.extensions_required:
        if extension in _COMPRESSIONS:
            raise _compressed(extension)
    _warn_of_unknown_extensions(file, gltf)
    flattener = _Flattener(gltf, Arrays(file, gltf, attached))
    # NaN is reported once, with its cause, when the meshes are joined.
    with np.errstate(all="ignore"):
        flattener.run()
    return flattener.scene


def _warn_of_unknown_extensions(file: Path, gltf: Gltf) -> None:
    unknown = [
        name
        for name in gltf.extensions_required
        if name not in _SUPPORTED and not _NOT_GEOMETRY.fullmatch(name)
    ]
    if unknown:
        warn(
            f"{file} requires {', '.join(unknown)}, which Lurker does not read, so the level may "
            "differ from the model. Check it with lurker info --image, or export it again without."
        )


class _Flattener:
    """Walks the node tree, and adds each mesh to ``scene`` with its transforms applied."""

    def __init__(self, gltf: Gltf, arrays: Arrays) -> None:
        self._gltf, self._arrays = gltf, arrays
        self._meshes: dict[int, list[tuple[str, Triangles]]] = {}
        self._triangles = 0
        self.scene = Scene("glTF scene")

    def run(self) -> None:
        """Visit the nodes depth first, in the file's order."""
        nodes = self._gltf.nodes
        if not nodes:
            nodes = tuple(Node(mesh=index) for index in range(len(self._gltf.meshes)))
        if self._gltf.scenes and self._gltf.scene is not None:
            roots = list(item(self._gltf.scenes, self._gltf.scene, "scene").nodes)
        elif filled := [scene for scene in self._gltf.scenes if scene.nodes]:
            roots = list(filled[0].nodes)
        else:
            roots = sorted(set(range(len(nodes))) - {c for node in nodes for c in node.children})
        waiting = [(index, np.eye(4), Layer(""), frozenset[int]()) for index in reversed(roots)]
        visits = 0
        while waiting:
            index, outer, parent, above = waiting.pop()
            if index in above:
                raise damaged(f"node {index} is its own ancestor")
            visits += 1
            _limits.check_count(visits, _limits.MARKERS, "nodes")
            _limits.check_count(len(above), _limits.NESTING, "nodes within nodes")
            node = item(nodes, index, "node")
            matrix = outer @ _own_matrix(node)
            self._add(node, matrix, parent)
            layer = Layer(node.name or "", properties=_extras(node), parent=parent)
            waiting += [(c, matrix, layer, above | {index}) for c in reversed(node.children)]

    def _add(self, node: Node, matrix: Floats2, parent: Layer) -> None:
        if not np.isfinite(matrix).all():
            raise BadValueError(f"The transform of node {node.name or ''!r} holds NaN or infinity.")
        placed = []
        if node.mesh is not None:
            mesh = item(self._gltf.meshes, node.mesh, "mesh")
            matrices = matrix @ self._instances(node)
            for material, shape in self._primitives(node.mesh):
                self._triangles += max(len(shape[1]), len(shape[0]) // 3) * len(matrices)
                _limits.check_count(self._triangles, _limits.TRIANGLES, "triangles")
                vertices, triangles = _copies(shape, matrices)
                piece = Piece(
                    form="mesh",
                    layer=parent,
                    name=node.name or mesh.name or "",
                    kind=material,
                    properties=_extras(mesh) | _extras(node),
                    aliases=(mesh.name or "",),
                    count=len(triangles),
                )
                if len(triangles):
                    self.scene.meshes[piece] = vertices, triangles
                    placed.append(vertices)
        if node.name:
            extras = _extras(node)
            kinds = [extras.get(key) for key in ("kind", "type", "class")]
            self.scene.markers.append(
                Marker(
                    name=node.name,
                    kind=next((kind for kind in kinds if isinstance(kind, str)), ""),
                    position=centre_of(np.concatenate(placed or [matrix[None, :3, 3]])),
                    properties=extras,
                    layer=parent.name,
                )
            )

    def _instances(self, node: Node) -> Floats3:
        listed = node.extensions.instances.attributes if node.extensions.instances else {}
        usual = {"TRANSLATION": (0, 0, 0), "ROTATION": (0, 0, 0, 1), "SCALE": (1, 1, 1)}
        parts = [
            self._arrays.read(listed[name], len(value)) if name in listed else np.array([value])
            for name, value in usual.items()
        ]
        if len({len(part) for part in parts} - {1}) > 1:
            raise damaged(f"the instances of node {node.name!r} differ in number")
        _limits.check_count(max(map(len, parts)), _limits.SHAPES, "instances")
        return _matrices(*parts)

    def _primitives(self, index: int) -> list[tuple[str, Triangles]]:
        if index not in self._meshes:
            self._meshes[index] = [
                (self._material(primitive), self._shape(primitive))
                for primitive in self._gltf.meshes[index].primitives
                if primitive.mode in (_TRIANGLES, _STRIP, _FAN)
                and "POSITION" in primitive.attributes
            ]
        return self._meshes[index]

    def _material(self, primitive: Primitive) -> str:
        known = primitive.material is not None and primitive.material < len(self._gltf.materials)
        return (self._gltf.materials[primitive.material or 0].name or "") if known else ""

    def _shape(self, primitive: Primitive) -> Triangles:
        position = primitive.attributes["POSITION"]
        is_packed = item(self._gltf.accessors, position, "accessor").buffer_view is None
        if _DRACO in primitive.extensions and is_packed:
            raise _compressed(_DRACO)
        vertices = self._arrays.read(position, 3).astype(np.float64)
        if primitive.indices is None:
            order = np.arange(len(vertices))
        else:
            order = self._arrays.read(primitive.indices, 1).ravel().astype(np.int64)
        if len(order) and not 0 <= order.min() <= order.max() < len(vertices):
            raise damaged(f"a triangle uses a vertex past the {len(vertices):,} of its mesh")
        if primitive.mode == _TRIANGLES or len(order) < 3:
            triangles = order[: len(order) // 3 * 3].reshape(-1, 3)
        else:
            triangles = np.column_stack([order[:-2], order[1:-1], order[2:]])
            if primitive.mode == _FAN:
                triangles[:, 0] = order[0]
            else:
                triangles[1::2] = triangles[1::2, ::-1]
        return vertices, triangles.astype(np.int32)


def _copies(shape: Triangles, matrices: Floats3) -> Triangles:
    """A transformed copy of the mesh for each matrix. Mirrored copies get their winding fixed."""
    vertices, triangles = shape
    linear = matrices[:, :3, :3]
    moved = vertices @ linear.transpose(0, 2, 1) + matrices[:, None, :3, 3]
    mirrored = (np.linalg.det(linear) < 0)[:, None, None]
    firsts = np.arange(len(matrices), dtype=np.int32)[:, None, None] * len(vertices)
    wound = np.where(mirrored, triangles[:, ::-1], triangles) + firsts
    return moved.reshape(-1, 3), wound.reshape(-1, 3)


def _own_matrix(node: Node) -> Floats2:
    if node.matrix is None:
        return np.asarray(_matrices([node.translation], [node.rotation], [node.scale])[0])
    if len(node.matrix) != 16:
        raise damaged(f"the matrix of node {node.name!r} does not have 16 numbers")
    return np.array(node.matrix).reshape(4, 4).T


def _matrices(translations: ArrayLike, rotations: ArrayLike, scales: ArrayLike) -> Floats3:
    """Matrices that scale, then turn by a quaternion, then move."""
    quaternions = np.asarray(rotations, dtype=np.float64)
    lengths = np.linalg.norm(quaternions, axis=1, keepdims=True)
    x, y, z, w = (quaternions / np.where(lengths == 0, 1, lengths)).T
    turns = np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
        ]
    ).transpose(2, 0, 1)
    linear, moves = turns * np.asarray(scales)[:, None, :], np.asarray(translations)
    matrices = np.tile(np.eye(4), (np.broadcast_shapes(len(linear), len(moves))[0], 1, 1))
    matrices[:, :3, :3], matrices[:, :3, 3] = linear, moves
    return matrices


def _extras(holder: Named) -> dict[str, Any]:
    return holder.extras if isinstance(holder.extras, dict) else {}


def _compressed(extension: str) -> BadValueError:
    return BadValueError(
        f"The mesh is {_COMPRESSIONS[extension]}-compressed ({extension}), which Lurker cannot "
        "read. Export it again with compression turned off."
    )
