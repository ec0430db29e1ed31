"""Read a level from a file of any supported format."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any, Literal

from lurker._checks import number
from lurker._errors import BadValueError
from lurker._storage import MEGABYTE, AnyPath, as_path, decode_text, read_bytes
from lurker.levels import _limits, _text
from lurker.levels._choosing import listed
from lurker.levels._files import blaming, damaged, parse_json, parse_xml
from lurker.levels._ldtk import read_ldtk
from lurker.levels._level import Level
from lurker.levels._meshes import _gltf, _gltf_data, _image, _obj, _ply, _stl
from lurker.levels._meshes._scene import Scene, scene_level
from lurker.levels._parts import Choice
from lurker.levels._reading import Options, Reading
from lurker.levels._side_view_grids import SIGNS, need_side_view
from lurker.levels._tiled._reader import read_tiled
from lurker.levels._tiled._xml import from_xml
from lurker.levels._triangles import checked_up

_FORMATS = (
    "Lurker reads Tiled and LDtk maps, Moving AI and text maps, OBJ, glTF, GLB, PLY and STL "
    "meshes, and height map images."
)
_MESH_SUFFIXES = (".obj", ".gltf", ".glb", ".ply", ".stl")
_MAP_SUFFIXES = (".tmx", ".tmj", ".json", ".ldtk", ".ldtkl")
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0e-\x19]")


def load_level(
    path: AnyPath,
    *,
    walls: Choice | None = None,
    cover: Choice | None = None,
    barriers: Choice | None = None,
    up: Literal["y", "z"] | None = None,
    y_up: bool = False,
    units_per_metre: float | None = None,
    level: str | int | None = None,
    navmesh: AnyPath | None = None,
    cell: float | None = None,
    height: float | None = None,
    side_view: bool = False,
    one_way: Choice | None = None,
    ladders: Choice | None = None,
    hazards: Choice | None = None,
) -> Level:
    """Read a level. The format is found from the file's content, and no images are needed.

    ``lurker info FILE --image out.png`` shows what was understood.

    Args:
        path: A Tiled or LDtk map, a Moving AI or text map, an OBJ, glTF, GLB, PLY or STL mesh,
            or a height map image.
        walls: What is solid, in place of the usual conventions: the names of layers, classes,
            objects, nodes or materials (``*`` is a wildcard), tile numbers, IntGrid values, a
            text map's characters, or a function of a ``LevelPart``. ``[]`` means nothing is.
        cover: What blocks only sight, such as a hedge. Chosen in the same way.
        barriers: What blocks only movement, such as glass or a pit. Chosen in the same way.
        up: The axis that points up in a 3D level. The default is "y".
        y_up: Flip a 2D map so that y runs upwards from its bottom edge, as Arcade does.
        units_per_metre: By default a tile, a cell or a mesh's unit is a metre.
        level: Which level of an LDtk project, by name or by number from 0. The default is 0.
        navmesh: A mesh file, or a node of this one, to use in place of a bake.
        cell: The size of a text map's cells or a height map's pixels, in the game's units.
        height: How high white is in a height map. The default is a tenth of its width.
        side_view: A 2D map is a platformer's, seen from the side, with ``walls`` as its ground.
        one_way: Its platforms that a body jumps up through. Chosen as ``walls`` are.
        ladders: What a body climbs. Chosen in the same way.
        hazards: What a body never touches, such as spikes. Chosen in the same way.
    """
    options = Options(
        walls=walls,
        cover=cover,
        barriers=barriers,
        up=up,
        y_up=bool(y_up),
        units_per_metre=units_per_metre,
        level=level,
        navmesh=navmesh,
        cell=cell,
        height=height,
        side_view=bool(side_view),
        one_way=one_way,
        ladders=ladders,
        hazards=hazards,
    )
    return read_level(path, options).level


def read_level(path: AnyPath, options: Options) -> Reading:
    """A level, with an account of how its file was understood."""
    file, options = as_path(path), _checked(options)
    with blaming(file):
        found = _read(file, options)
        if isinstance(found, Reading):
            return found
        options.allow("a 3D mesh", "walls", "cover", "barriers", "up", "navmesh")
        return scene_level(found, options, _navmesh_file(file, options.navmesh))


def _checked(options: Options) -> Options:
    """Check the arguments before reading, so that their errors do not name the file."""
    values = dict(vars(options))
    need_side_view(options.side_view, {name: values[name] for name in SIGNS})
    for name in ("walls", "cover", "barriers", *SIGNS):
        if values[name] is not None and not callable(values[name]):
            values[name] = listed(values[name], name)
    for name in ("units_per_metre", "cell", "height"):
        if values[name] is not None:
            values[name] = number(values[name], name, above=0, most=1e9)
    if options.up is not None:
        values["up"] = checked_up(options.up)
    if options.navmesh is not None:
        as_path(options.navmesh, "navmesh")
    return Options(**values)


def _navmesh_file(beside: Path, navmesh: AnyPath | None) -> Scene | None:
    """Read the file that ``navmesh=`` names. None if it names a node instead."""
    if navmesh is None:
        return None
    file = Path(navmesh)
    if not os.path.isfile(file) and os.path.isfile(beside.parent / file):
        file = beside.parent / file
    is_path = not isinstance(navmesh, str) or file.suffix.lower() in _MESH_SUFFIXES
    if not is_path and not (file.suffix and os.path.isfile(file)):
        return None
    with blaming(file):
        found = _read(file, Options())
        if not isinstance(found, Scene):
            raise BadValueError("A navmesh must be an OBJ, glTF, GLB, PLY or STL mesh.")
    return found


def _read(file: Path, options: Options) -> Reading | Scene:
    suffix = file.suffix.lower()
    is_map = suffix in (*_MAP_SUFFIXES, ".map", ".txt")
    data = read_bytes(file, _limits.MAP_FILE_BYTES if is_map else _limits.FILE_BYTES)
    if data.startswith(b"glTF"):
        return _gltf.read_gltf(file, *_gltf_data.split_glb(data))
    if _image.IMAGE.match(data):
        return _image.read_image(data, options)
    if _stl.is_binary_stl(data):
        return _stl.read_binary_stl(data)
    if re.match(rb"ply\s", data):
        return _ply.read_ply(data)
    text = decode_text(data).lstrip("\ufeff")
    if _CONTROL_CHARACTERS.search(text[:4096]):
        if suffix == ".stl":
            return _stl.read_binary_stl(data)
        raise BadValueError(f"This is not a level: it is binary data of another kind. {_FORMATS}")
    if not text.strip():
        raise BadValueError("The file is empty. Save or export the level again.")
    return _read_text(file, text, options)


def _read_text(file: Path, text: str, options: Options) -> Reading | Scene:
    suffix = file.suffix.lower()
    if suffix == ".toml":
        raise BadValueError(
            "This is not a level: TOML holds scenarios and profiles. Name the level's own file, "
            "or open a scenario with lurker audit, lurker demo or lurker.playtest.Scenario.load."
        )
    if re.match(r"\s*<[?!a-zA-Z]", text):
        _check_map_size(text)
        root = parse_xml(text)
        if root.tag != "map":
            raise _not_a_map(root.tag, f"XML with the root <{root.tag}>")
        return read_tiled(file, from_xml(root), options)
    if re.match(r'\s*\{\s*["}]', text):
        return _read_json(file, text, options)
    if _text.MOVING_AI.match(text) or re.match(r"\s*type o", text):
        return _text.read_moving_ai(text, options)
    if re.match(r"\s*ply\s", text):
        return _ply.read_ply(text.encode())
    if _stl.STL_TEXT.match(text):
        return _stl.read_text_stl(text)
    if text.startswith("version https://git-lfs"):
        raise BadValueError("This is a Git LFS pointer, not the level itself. Run: git lfs pull")
    if suffix == ".obj" or _obj.OBJ_VERTEX.search(text):
        return _obj.read_obj(text)
    # Editors' files have colours in them, so a "#" alone does not make one a map of characters.
    foreign = "#" not in text or re.search(r'"\s*:|="', text)
    if suffix in (*_MESH_SUFFIXES, *_MAP_SUFFIXES) and foreign:
        raise damaged(f"it does not begin as a {suffix} file does")
    _check_map_size(text)
    return _text.read_ascii(text, options)


def _read_json(file: Path, text: str, options: Options) -> Reading | Scene:
    document: dict[str, Any] = parse_json(text)
    if "asset" in document:
        return _gltf.read_gltf(file, document)
    _check_map_size(text)
    if document.keys() & {"levels", "worlds", "layerInstances"}:
        return read_ldtk(file, document, options)
    if document.get("type") == "map" or ("layers" in document and "tilewidth" in document):
        return read_tiled(file, document, options)
    kind = "tileset" if "tilecount" in document else str(document.get("type"))
    if document.keys() & {"propertyTypes", "automappingRulesFile"}:
        kind = "project"
    raise _not_a_map(kind, "JSON of another kind")


def _check_map_size(text: str) -> None:
    if len(text) > _limits.MAP_FILE_BYTES:
        limit = _limits.MAP_FILE_BYTES // MEGABYTE
        raise BadValueError(f"The file is larger than the limit for a 2D map, {limit} MB.")


def _not_a_map(kind: str, otherwise: str) -> BadValueError:
    if kind in ("tileset", "template", "world", "project"):
        return BadValueError(f"This is a Tiled {kind}, not a map. Load a map that belongs with it.")
    return BadValueError(f"This is not a level: it is {otherwise}. {_FORMATS}")
