"""STL files, binary and text."""

from __future__ import annotations

import re

import numpy as np

from lurker._jit import Floats2
from lurker.levels._files import damaged
from lurker.levels._meshes._scene import Scene
from lurker.levels._parts import Layer, Piece

STL_TEXT = re.compile(r"\s*solid\b[^\n]*\s+(?:facet|endsolid)", re.I)

_HEADER = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attributes", "<u2")])


def is_binary_stl(data: bytes) -> bool:
    """Whether the file's length matches its count of triangles. Binary STL has no signature."""
    return len(data) == _HEADER + _FACET.itemsize * _count(data)


def read_binary_stl(data: bytes) -> Scene:
    """Read a binary STL file as one unnamed mesh."""
    if len(data) < _HEADER + _FACET.itemsize * _count(data):
        raise damaged(f"it is too short for the {_count(data):,} triangles that it promises")
    scene = Scene("STL mesh")
    # A program that streams its triangles may never go back to fill in their count.
    count = _count(data) or (len(data) - _HEADER) // _FACET.itemsize
    corners = np.frombuffer(data, _FACET, count, _HEADER)["corners"]
    with np.errstate(invalid="ignore"):
        _add(scene, "", corners.reshape(-1, 3).astype(np.float64))
    return scene


def read_text_stl(text: str) -> Scene:
    """Read a text STL file, as a mesh for each ``solid``."""
    scene = Scene("STL mesh")
    _, *solids = re.split(r"^[ \t]*solid\b", text, flags=re.M | re.I)
    for solid in solids:
        name, _, body = solid.partition("\n")
        found = re.findall(r"vertex\s+(\S+)\s+(\S+)\s+(\S+)", body, flags=re.I)
        if len(found) % 3 or not re.search(r"end ?solid", body, flags=re.I):
            raise damaged("a solid stops before its 'endsolid', or a facet lacks a vertex")
        try:
            _add(scene, name.strip(), np.array(found, dtype=np.float64).reshape(-1, 3))
        except ValueError as error:
            raise damaged(f"a vertex is not three numbers: {str(error)[:100]}") from None
    return scene


def _count(data: bytes) -> int:
    return int.from_bytes(data[_HEADER - 4 : _HEADER], "little")


def _add(scene: Scene, name: str, corners: Floats2) -> None:
    if len(corners):
        triangles = np.arange(len(corners), dtype=np.int32).reshape(-1, 3)
        piece = Piece(form="mesh", layer=Layer(""), name=name, count=len(triangles))
        scene.meshes[piece] = corners, triangles
