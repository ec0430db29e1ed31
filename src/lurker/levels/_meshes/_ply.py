"""PLY files: text, and binary of either byte order."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lurker._errors import BadValueError
from lurker.levels._files import damaged
from lurker.levels._meshes._faces import triangulate
from lurker.levels._meshes._scene import Scene
from lurker.levels._parts import Layer, Piece

_END_OF_HEADER = re.compile(rb"[\r\n][ \t]*end_header[ \t]*(?:\r\n|\n|\r)")
_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_OLD_TYPES = {
    "char": "int8",
    "uchar": "uint8",
    "short": "int16",
    "ushort": "uint16",
    "int": "int32",
    "uint": "uint32",
    "float": "float32",
    "double": "float64",
}


class _Property(NamedTuple):
    name: str
    type: np.dtype[Any]
    length_type: np.dtype[Any] | None


class _Column(NamedTuple):
    """A property's values end to end, and how many of them each row has."""

    values: NDArray[Any]
    lengths: NDArray[np.int64]


@dataclass
class _Element:
    name: str
    count: int
    properties: list[_Property] = field(default_factory=list)


def read_ply(data: bytes) -> Scene:
    """Read a PLY file as one unnamed mesh."""
    end = _END_OF_HEADER.search(data)
    if end is None:
        raise damaged("its header has no end")
    found: dict[str, dict[str, _Column]] = {}
    try:
        is_text, elements = _header(data[: end.start()].decode(errors="replace"))
        body, offset = data[end.end() :], 0
        if is_text:
            # As doubles, text can be read by the same code as binary.
            body = np.array(body.strip(b"\x1a").split(), dtype=np.float64).tobytes()
        for element in elements:
            found[element.name], offset = _rows(body, offset, element)
    except (ValueError, IndexError, KeyError, OverflowError) as error:
        raise damaged(f"its data does not match its header: {str(error)[:100]}") from None

    columns = found.get("face", {})
    faces = columns.get("vertex_indices") or columns.get("vertex_index")
    if faces is None and (strips := found.get("tristrips", {}).get("vertex_indices")):
        faces = _from_strips(strips)
    if faces is None or not len(faces.values):
        raise BadValueError("The mesh is empty: it has no faces. A point cloud is not a level.")
    axes = [found.get("vertex", {}).get(axis) for axis in "xyz"]
    if not all(axis and (axis.lengths == 1).all() for axis in axes):
        raise damaged("its vertices lack an x, a y or a z")
    with np.errstate(invalid="ignore"):
        vertices = np.column_stack([axis.values for axis in axes if axis]).astype(np.float64)
        triangles, _ = triangulate(vertices, faces.values.astype(np.int64), faces.lengths)
    piece = Piece(form="mesh", layer=Layer(""), count=len(triangles))
    return Scene("PLY mesh", {piece: (vertices, triangles.astype(np.int32))})


def _from_strips(strips: _Column) -> _Column:
    """The triangles of strips, each of which ends with its row or at a -1."""
    with np.errstate(invalid="ignore"):
        order = np.insert(strips.values.astype(np.int64), np.cumsum(strips.lengths), -1)
    places = np.arange(len(order))
    odd = (places - np.maximum.accumulate(np.where(order < 0, places + 1, 0))) % 2 == 1
    triangles = np.column_stack([order[:-2], order[1:-1], order[2:]])
    triangles = np.where(odd[:-2, None], triangles[:, ::-1], triangles)[triangles.min(axis=1) >= 0]
    return _Column(triangles.ravel(), np.full(len(triangles), 3))


def _header(text: str) -> tuple[bool, list[_Element]]:
    form = "ascii"
    elements: list[_Element] = []

    def type_of(name: str) -> np.dtype[Any]:
        if name not in (*_OLD_TYPES, *_OLD_TYPES.values()):
            raise ValueError(f"unknown type {name!r}")
        stored = "float64" if form == "ascii" else _OLD_TYPES.get(name, name)
        return np.dtype(np.dtype(stored).str.replace("<", _ORDERS[form]))

    for keyword, *words in filter(None, map(str.split, text.splitlines())):
        if keyword == "format":
            form = words[0]
        elif keyword == "element":
            elements.append(_Element(words[0], max(int(words[1]), 0)))
        elif keyword == "property":
            length_type = type_of(words[1]) if words[0] == "list" else None
            elements[-1].properties.append(_Property(words[-1], type_of(words[-2]), length_type))
    return form == "ascii", elements


def _rows(body: bytes, offset: int, element: _Element) -> tuple[dict[str, _Column], int]:
    """An element's columns, and where it ends. Runs of rows of one layout are read at once."""
    runs: list[NDArray[Any]] = []
    left, reach = element.count if element.properties else 0, element.count
    while left:
        layout = _layout(body, offset, element)
        room = (len(body) - offset) // layout.itemsize
        if not room:
            raise ValueError(f"it ends {left:,} rows short in {element.name!r}")
        rows = np.frombuffer(body, layout, min(left, reach, room), offset)
        for name in layout.names or ():
            if name.endswith(" length") and (differs := rows[name] != rows[name][0]).any():
                rows = rows[: differs.argmax()]
        runs.append(rows)
        left, offset, reach = left - len(rows), offset + rows.nbytes, 2 * len(rows) + 8
    columns = {
        name: _Column(
            np.concatenate([run[name].ravel() for run in runs]),
            np.repeat([run[name][0].size for run in runs], [len(run) for run in runs]),
        )
        for name, _, _ in (element.properties if runs else ())
    }
    return columns, offset


def _layout(body: bytes, offset: int, element: _Element) -> np.dtype[Any]:
    """The layout of the row at an offset, which depends on the lengths of its lists."""
    fields: list[tuple[Any, ...]] = []
    for name, value_type, length_type in element.properties:
        length = 1
        if length_type is not None:
            length = int(np.frombuffer(body, length_type, 1, offset)[0])
            fields.append((f"{name} length", length_type))
            offset += length_type.itemsize
        fields.append((name, value_type, (length,)))
        offset += length * value_type.itemsize
    return np.dtype(fields)
