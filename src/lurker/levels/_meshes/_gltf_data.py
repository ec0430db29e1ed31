"""The parts of the glTF format that Lurker uses, and the arrays in a file's buffers."""

from __future__ import annotations

import base64
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from lurker._errors import BadValueError
from lurker._storage import decode_text, read_bytes
from lurker.levels import _limits
from lurker.levels._files import Budget, Count, damaged, find_beside, parse_json

T = TypeVar("T")

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}


class Buffer(Struct, rename="camel"):
    uri: str | None = None


class View(Struct, rename="camel"):
    buffer: Count
    byte_length: Count
    byte_offset: Count = 0
    byte_stride: Count = 0


class Stored(Struct, rename="camel"):
    buffer_view: Count | None = None
    byte_offset: Count = 0
    component_type: int = 5126

    @property
    def component(self) -> np.dtype[Any]:
        if self.component_type not in _COMPONENTS:
            raise damaged(f"an accessor has the unknown component type {self.component_type}")
        return np.dtype(_COMPONENTS[self.component_type])


class Sparse(Struct):
    count: Count
    indices: Stored
    values: Stored


class Accessor(Stored, rename="camel"):
    count: Count = 0
    type: str = "SCALAR"
    normalized: bool = False
    sparse: Sparse | None = None


class Primitive(Struct):
    attributes: dict[str, Count]
    indices: Count | None = None
    material: Count | None = None
    mode: int = 4
    extensions: dict[str, Any] = field(default_factory=dict)


class Named(Struct):
    name: str | None = None
    extras: Any = None


class Mesh(Named):
    primitives: tuple[Primitive, ...] = ()


class Instances(Struct):
    attributes: dict[str, Count]


class NodeExtensions(Struct):
    instances: Instances | None = field(name="EXT_mesh_gpu_instancing", default=None)


class Node(Named):
    mesh: Count | None = None
    children: tuple[Count, ...] = ()
    matrix: tuple[float, ...] | None = None
    translation: tuple[float, float, float] = (0.0, 0.0, 0.0)
    rotation: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 1.0)
    scale: tuple[float, float, float] = (1.0, 1.0, 1.0)
    extensions: NodeExtensions = field(default_factory=NodeExtensions)


class Roots(Struct):
    nodes: tuple[Count, ...] = ()


class Gltf(Struct, rename="camel"):
    scene: Count | None = None
    scenes: tuple[Roots, ...] = ()
    nodes: tuple[Node, ...] = ()
    meshes: tuple[Mesh, ...] = ()
    materials: tuple[Named, ...] = ()
    accessors: tuple[Accessor, ...] = ()
    buffer_views: tuple[View, ...] = ()
    buffers: tuple[Buffer, ...] = ()
    extensions_required: tuple[str, ...] = ()


def item(items: Sequence[T], index: int, what: str) -> T:
    """The entry that a file refers to by number."""
    if index >= len(items):
        raise damaged(f"it refers to {what} {index}, but has only {len(items)}")
    return items[index]


def split_glb(data: bytes) -> tuple[Any, bytes]:
    """The JSON of a binary glTF file, and the buffer that follows it."""
    if len(data) < 20:
        raise damaged("it ends within its header")
    _, version, length, text_length = struct.unpack_from("<4I", data)
    if version != 2:
        raise BadValueError(f"This is glTF version {version}. Export it as glTF 2.")
    if length > len(data):
        raise damaged(f"it has {len(data):,} of the {length:,} bytes that its header promises")
    text = decode_text(data[20 : 20 + text_length]).rstrip("\0")
    return parse_json(text), data[28 + text_length : length]


class Arrays:
    """Reads accessors. Buffers are opened when needed, so those of textures need not exist."""

    def __init__(self, file: Path, gltf: Gltf, attached: bytes) -> None:
        self._file, self._gltf, self._attached = file, gltf, attached
        self._buffers: dict[int, bytes] = {}
        self._budget = Budget()

    def read(self, index: int, width: int) -> NDArray[Any]:
        """An accessor's values, as an array of shape (count, width)."""
        accessor = item(self._gltf.accessors, index, "accessor")
        if _WIDTHS.get(accessor.type) != width:
            raise damaged(f"accessor {index} is a {accessor.type}, not {width} numbers")
        component = accessor.component
        self._budget.spend(accessor.count * width * component.itemsize)
        values = self._stored(accessor, component, (accessor.count, width))
        if (sparse := accessor.sparse) is not None:
            kind = sparse.indices.component
            if kind.kind != "u" or sparse.count > accessor.count:
                raise damaged(f"accessor {index} has impossible sparse values")
            rows = self._stored(sparse.indices, kind, (sparse.count, 1)).ravel()
            if (rows >= accessor.count).any():
                raise damaged(f"accessor {index} has sparse values past its end")
            values[rows] = self._stored(sparse.values, component, (sparse.count, width))
        if accessor.normalized and component.kind != "f":
            return np.asarray(np.maximum(values / np.iinfo(component).max, -1.0))
        return values

    def _stored(self, where: Stored, kind: np.dtype[Any], shape: tuple[int, int]) -> NDArray[Any]:
        if where.buffer_view is None or not shape[0]:
            return np.zeros(shape, kind)
        view = item(self._gltf.buffer_views, where.buffer_view, "buffer view")
        data = memoryview(self._buffer(view.buffer))[view.byte_offset :][: view.byte_length]
        row = shape[1] * kind.itemsize
        stride = view.byte_stride or row
        if where.byte_offset + (shape[0] - 1) * stride + row > len(data):
            raise damaged(f"buffer {view.buffer} is too short for the data said to be in it")
        return np.ndarray(shape, kind, data, where.byte_offset, (stride, kind.itemsize)).copy()

    def _buffer(self, index: int) -> bytes:
        if index not in self._buffers:
            self._buffers[index] = self._fetched(item(self._gltf.buffers, index, "buffer").uri)
        return self._buffers[index]

    def _fetched(self, uri: str | None) -> bytes:
        if uri is None:
            return self._attached
        if uri.startswith("data:"):
            try:
                return base64.b64decode(uri.partition(",")[2])
            except ValueError:
                raise damaged("a buffer is not valid base64") from None
        data = read_bytes(find_beside(self._file, unquote(uri), "buffer"), _limits.FILE_BYTES)
        self._budget.spend(len(data))
        return data
