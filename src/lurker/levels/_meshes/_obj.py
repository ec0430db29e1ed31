"""Wavefront OBJ files."""

from __future__ import annotations

import re
import reprlib
from typing import NamedTuple

import numpy as np

from lurker._errors import BadValueError, warn
from lurker._jit import Floats2
from lurker.levels._files import damaged
from lurker.levels._marker import Marker
from lurker.levels._meshes._faces import triangulate
from lurker.levels._meshes._scene import Scene, centre_of
from lurker.levels._parts import Layer, Piece

OBJ_VERTEX = re.compile(r"^[ \t]*v[ \t]+[-+.]*(?:\d|nan|inf)\S*[ \t]+[-+.\dni]", re.M | re.I)

_COMMENT_LINE = re.compile(r"^[ \t]*#.*", re.M)
# Modellers number things with this sign, as in "Material #25".
_COMMENT_AFTER_NAME = re.compile(r"\s#(?!\d).*")
_FIELDS = {"o": "object", "g": "group", "usemtl": "material"}


class _Part(NamedTuple):
    object: str = ""
    group: str = ""
    material: str = ""


def read_obj(text: str) -> Scene:
    """Objects and groups become named nodes. Materials are names only, so no .mtl is needed."""
    points: list[tuple[float, float, float]] = []
    corners: list[int] = []
    sizes: list[int] = []
    face_parts: list[int] = []
    part = _Part()
    parts = {part: 0}
    if "\\\n" in text:
        text = _COMMENT_LINE.sub("", text).replace("\\\n", " ")
    lines = text.rstrip().split("\n")
    for number, line in enumerate(lines, 1):
        keyword, *words = line.partition("#")[0].split() or [""]
        try:
            if keyword == "v":
                points.append((float(words[0]), float(words[1]), float(words[2])))
            elif keyword == "f":
                face = [int(word.partition("/")[0]) for word in words]
                # Exporters write loose edges as faces, but one at the end was cut short.
                if (len(face) < 3 and number == len(lines)) or max(map(abs, face)) >= 2**31:
                    raise ValueError
                corners += [index + len(points) if index < 0 else index - 1 for index in face]
                sizes.append(len(face))
                face_parts.append(parts[part])
            elif keyword in _FIELDS:
                part = _Part(material=part.material) if keyword == "o" else part
                name = " ".join(_COMMENT_AFTER_NAME.sub("", line).split()[1:])
                part = part._replace(**{_FIELDS[keyword]: name})
                parts.setdefault(part, len(parts))
        except (ValueError, IndexError):
            raise _bad_line(number, line) from None

    if "\nsurf" in text:
        warn(
            "The OBJ file has free-form surfaces (surf), which Lurker leaves out. "
            "Export it again with them converted to polygons."
        )
    vertices = np.array(points, dtype=np.float64).reshape(-1, 3)
    triangles, faces = triangulate(vertices, np.array(corners, int), np.array(sizes, int))
    owners = np.array(face_parts, int)[faces]
    ends = np.cumsum(np.bincount(owners, minlength=len(parts)))
    scene = Scene("OBJ mesh")
    named: dict[tuple[str, str], list[Floats2]] = {}
    for part, own in zip(
        parts, np.split(triangles[np.argsort(owners, kind="stable")], ends[:-1]), strict=True
    ):
        if len(own):
            used, renumbered = np.unique(own, return_inverse=True)
            name, parent = (part.group, part.object) if part.group else (part.object, "")
            piece = Piece(
                form="mesh",
                layer=Layer(parent),
                name=name,
                kind=part.material,
                aliases=tuple(part.group.split()),
                count=len(own),
            )
            scene.meshes[piece] = vertices[used], renumbered.reshape(-1, 3).astype(np.int32)
            for key in ((parent, ""), (name, parent)):
                named.setdefault(key, []).append(vertices[used])
    scene.markers = [
        Marker(name=name, layer=parent, position=centre_of(np.concatenate(found)))
        for (name, parent), found in named.items()
        if name
    ]
    return scene


def _bad_line(number: int, line: str) -> BadValueError:
    if re.search(r"\d,\d", line):
        return BadValueError(
            f"Line {number} has commas in its numbers: {reprlib.repr(line)}. "
            "Export it again with decimal points, and spaces between the numbers."
        )
    return damaged(f"line {number} is {reprlib.repr(line)}, which is not a whole vertex or face")
