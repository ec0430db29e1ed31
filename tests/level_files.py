"""Writers of small level files, and a check of a level's walls against shapely."""

import base64
import gzip
import json
import struct
import zlib
from xml.etree import ElementTree

import numpy as np
import shapely
import zstandard

PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


def assert_walls(level, expected, margin=0.02):
    """Sight is blocked inside the expected shapes and nowhere else, right up to their corners."""
    walls = shapely.union_all(expected)
    low, high = level.bounds
    beside = [shapely.get_coordinates(walls.buffer(side * 2 * margin, 1)) for side in (1, -1)]
    points = np.concatenate([np.random.default_rng(1).uniform(low, high, (3000, 2)), *beside])
    points = points[((points > low) & (points < high)).all(axis=1)]
    if not walls.is_empty:
        points = points[shapely.distance(walls.boundary, shapely.points(points)) > margin]
    wrong = level.lines_of_sight(points, points) == shapely.contains_xy(walls, *points.T)
    assert not wrong.any(), f"{wrong.sum()} points differ, such as {points[wrong][0]}"


def cell_boxes(cells, size=1, corner=(0, 0)):
    """A square for each true cell."""
    starts = np.argwhere(cells)[:, ::-1] * size + corner
    return [shapely.box(*start, *(start + size)) for start in starts]


def tile_layer(name, gids, *, encoding="csv", compression="", chunk=None, first=(0, 0), **more):
    """A layer in Tiled's JSON form. With ``chunk``, it is cut into squares of that size."""
    gids = np.array(gids, dtype="<u4")

    def data(block):
        if encoding != "base64":
            return block.ravel().tolist()
        return base64.b64encode(PACKERS[compression](block.tobytes())).decode()

    layer = {"type": "tilelayer", "name": name, "height": len(gids), "width": gids.shape[1]}
    layer |= {"encoding": encoding, "compression": compression} | more
    if chunk is None:
        return layer | {"data": data(gids)}
    padded = np.pad(gids, [(0, -side % chunk) for side in gids.shape])
    square = {"width": chunk, "height": chunk}
    return layer | {
        "chunks": [
            {"x": first[0] + x, "y": first[1] + y, "data": data(padded[y:, x:][:chunk, :chunk])}
            | square
            for y in range(0, padded.shape[0], chunk)
            for x in range(0, padded.shape[1], chunk)
        ]
    }


def object_layer(name, *objects, **more):
    return {"type": "objectgroup", "name": name, "objects": list(objects)} | more


def rectangle(x, y, width, height, **more):
    return {"x": x, "y": y, "width": width, "height": height} | more


def corners(*points):
    return [{"x": x, "y": y} for x, y in points]


def properties(**values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string"}
    return [{"name": k, "type": kinds[type(v)], "value": v} for k, v in values.items()]


def tileset(*tiles, size=(16, 16), **more):
    sizes = {"tilewidth": size[0], "tileheight": size[1]}
    return {"firstgid": 1, "image": "absent.png", "tiles": list(tiles)} | sizes | more


def tile(number, *shapes, **more):
    return {"id": number, "objectgroup": object_layer("", *shapes)} | more


def write_map(file, *layers, size=(8, 6), cell=(16, 16), tilesets=None, **more):
    """Write a Tiled map, as XML if the file's name ends in .tmx and otherwise as JSON."""
    values = {"type": "map", "orientation": "orthogonal", "width": size[0], "height": size[1]}
    values |= {"tilewidth": cell[0], "tileheight": cell[1], "layers": list(layers)} | more
    return write_tiled(file, "map", values | {"tilesets": tilesets or [tileset()]})


def write_tiled(file, tag, values):
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.suffix.lower() in (".tmx", ".tsx", ".tx"):
        root = _element(tag, values)
        ElementTree.indent(root)
        file.write_bytes(ElementTree.tostring(root, "UTF-8", xml_declaration=True))
    else:
        file.write_text(json.dumps(values, indent=1), encoding="utf-8")
    return file


def _element(tag, values):
    element = ElementTree.Element(tag)
    plurals = {"tilesets": "tileset", "tiles": "tile", "objects": "object"}
    for key, value in values.items():
        if key in plurals:
            element.extend(_element(plurals[key], child) for child in value)
        elif key == "layers":
            element.extend(_element(c["type"].replace("tilelayer", "layer"), c) for c in value)
        elif key == "properties":
            ElementTree.SubElement(element, key).extend(_element("property", c) for c in value)
        elif key in ("polygon", "polyline"):
            ElementTree.SubElement(
                element, key, points=" ".join(f"{p['x']},{p['y']}" for p in value)
            )
        elif key in ("point", "ellipse", "capsule"):
            ElementTree.SubElement(element, key)
        elif key in ("data", "chunks"):
            element.append(_data_element(values))
        elif isinstance(value, dict):
            element.append(_element(key, value))
        elif key not in ("encoding", "compression") and (key != "type" or "layer" not in tag):
            element.set(key, str(value).lower() if isinstance(value, bool) else str(value))
    return element


def _data_element(layer):
    stated = {key: layer[key] for key in ("encoding", "compression") if layer[key] not in "xml"}
    element = ElementTree.Element("data", stated)
    for block in layer.get("chunks", [layer]):
        holder = element
        if block is not layer:
            holder = _element("chunk", {k: v for k, v in block.items() if k != "data"})
            element.append(holder)
        if layer["encoding"] == "xml":
            holder.extend(_element("tile", {"gid": gid} if gid else {}) for gid in block["data"])
        else:
            is_text = isinstance(block["data"], str)
            holder.text = block["data"] if is_text else ",".join(map(str, block["data"]))
    return element


def ldtk_layer(name, *, values=None, entities=None, offset=(0, 0)):
    rows, columns = np.shape(values) if values is not None else (6, 8)
    return {
        "__identifier": name,
        "__type": "Entities" if values is None else "IntGrid",
        "__cWid": columns,
        "__cHei": rows,
        "__gridSize": 16,
        "__pxTotalOffsetX": offset[0],
        "__pxTotalOffsetY": offset[1],
        "intGridCsv": [] if values is None else np.ravel(values).tolist(),
        "entityInstances": entities or [],
    }


def ldtk_level(name, *layers):
    return {"identifier": name, "pxWid": 128, "pxHei": 96, "layerInstances": list(layers)}


def write_ldtk(file, *levels, names=None, **more):
    """``names`` gives, for each IntGrid layer, the names of its values from 1."""
    layers = [
        {
            "identifier": layer,
            "intGridValues": [{"value": n, "identifier": v} for n, v in enumerate(values, 1)],
        }
        for layer, values in (names or {}).items()
    ]
    project = {"jsonVersion": "1.5.3", "defs": {"layers": layers}, "levels": list(levels)} | more
    file.write_text(json.dumps(project, indent=1), encoding="utf-8")
    return file


def gltf_of(meshes, nodes, **more):
    """The JSON and the buffer of a glTF file, from (vertices, indices) pairs."""
    document = {"asset": {"version": "2.0"}, "nodes": nodes}
    document |= {"meshes": [], "accessors": [], "bufferViews": []}
    buffer = b""
    for vertices, indices in meshes:
        first = len(document["accessors"])
        primitive = {"attributes": {"POSITION": first}, "indices": first + 1}
        document["meshes"].append({"primitives": [primitive]})
        for array, kind, component in (
            (np.array(vertices, "<f4"), "VEC3", 5126),
            (np.array(indices, "<u4").ravel(), "SCALAR", 5125),
        ):
            view = {"buffer": 0, "byteOffset": len(buffer), "byteLength": array.nbytes}
            accessor = {"type": kind, "componentType": component, "count": len(array)}
            document["accessors"].append(accessor | {"bufferView": len(document["bufferViews"])})
            document["bufferViews"].append(view)
            buffer += array.tobytes()
    return document | {"buffers": [{"byteLength": len(buffer)}]} | more, buffer


def write_gltf(file, document, buffer):
    """Write a .glb, or a .gltf that holds its buffer unless it already names a file."""
    if file.suffix == ".glb":
        text = json.dumps(document).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(buffer), b"BIN\0") + buffer
        file.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
    else:
        uri = "data:application/octet-stream;base64," + base64.b64encode(buffer).decode()
        file.write_text(json.dumps(document | {"buffers": [{"uri": uri} | document["buffers"][0]]}))
    return file
