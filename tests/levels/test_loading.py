import base64
import contextlib
import json
import unicodedata

import numpy as np
import pytest
import shapely
import trimesh
from level_files import (
    PACKERS,
    assert_walls,
    corners,
    gltf_of,
    ldtk_layer,
    ldtk_level,
    object_layer,
    properties,
    rectangle,
    tile,
    tile_layer,
    tileset,
    write_gltf,
    write_ldtk,
    write_map,
    write_tiled,
)
from PIL import Image

import lurker
from lurker import load_level
from lurker.levels._level import level_to_data

CELLS = np.eye(6, 8, dtype=int)
TEXT = ["tmx", "tmj", "ldtk", "txt", "map", "obj", "gltf", "text.stl", "text.ply"]
BINARY = ["glb", "stl", "ply", "png"]


def sample(folder, kind):
    file = folder / f"level.{kind}"
    box = trimesh.creation.box((4, 2, 6))
    if kind in ("tmx", "tmj"):
        line = {"name": "café", "polyline": corners((1, 2), (3, 4)), "properties": properties(a=1)}
        things = object_layer("Things", line, rectangle(9, 9, 9, 9, gid=1, rotation=5))
        walls = tile_layer("Walls", CELLS, encoding="base64", compression="zlib", chunk=8)
        tiles = [tileset(tile(0, rectangle(1, 1, 9, 9)))]
        write_map(file, walls, things, tilesets=tiles, infinite=True)
    elif kind == "ldtk":
        route = {"__identifier": "a", "__type": "Array<Point>", "__value": [{"cx": 1, "cy": 2}]}
        guard = {"__identifier": "G", "px": [1, 2], "width": 4, "fieldInstances": [route]}
        layers = ldtk_layer("Map", values=CELLS[:2, :2]), ldtk_layer("Things", entities=[guard])
        write_ldtk(file, ldtk_level("A", *layers), names={"Map": ["walls"]})
    elif kind in ("gltf", "glb"):
        nodes = [{"name": "A", "children": [1], "scale": [1, 2, 1]}, {"mesh": 0}]
        write_gltf(file, *gltf_of([(box.vertices, box.faces)], nodes))
    elif kind == "png":
        Image.fromarray(CELLS.astype(np.uint8)).save(file)
    elif kind in ("txt", "map"):
        text = "#..é\n.#..\n" if kind == "txt" else "type octile\nheight 2\nwidth 2\nmap\n.@\n..\n"
        file.write_text(text, encoding="utf-8")
    else:
        text_forms = {"text.stl": {"file_type": "stl_ascii"}, "text.ply": {"encoding": "ascii"}}
        box.export(file, **text_forms.get(kind, {}))
    return file


@pytest.mark.parametrize("kind", TEXT)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: ("\n" + text.replace("\n", " \n") + "\n\n").encode(),
        lambda text: text.rstrip().encode(),
    ],
    ids=["mark", "crlf", "cr", "utf-16", "cp1252", "spaces", "no last newline"],
)
def test_however_text_is_saved_and_named_it_is_the_same_level(tmp_path, kind, save):
    file = sample(tmp_path, kind)
    copy = tmp_path / "Niveau d'été [2].DAT"
    copy.write_bytes(save(file.read_text(encoding="utf-8")))
    np.testing.assert_equal(level_to_data(load_level(str(copy))), level_to_data(load_level(file)))


@pytest.mark.parametrize(
    "source",
    [
        "Tile Sets/Forêt.tsx",
        "TILE SETS\\forêt.TSX",
        unicodedata.normalize("NFD", "tile sets/forêt.tsx"),
    ],
)
def test_a_tileset_is_found_however_its_path_is_spelt(tmp_path, source):
    write_tiled(
        tmp_path / "Tile Sets/Forêt.tsx", "tileset", tileset(tile(0, rectangle(0, 0, 4, 8)))
    )
    tiles = [{"firstgid": 1, "source": f"../{source}"}]
    file = write_map(tmp_path / "maps/a.tmx", tile_layer("A", [[1]]), tilesets=tiles)
    assert_walls(load_level(file), [shapely.box(0, 0, 4, 8)])


def test_a_missing_or_damaged_tileset_is_named(tmp_path):
    file = write_map(tmp_path / "a.tmx", tilesets=[{"firstgid": 1, "source": "art/lost.tsx"}])
    with pytest.raises(lurker.BadFileError, match=r"a.tmx: The tileset 'art/lost.tsx' is missing"):
        load_level(file)
    tiles = write_tiled(tmp_path / "art/lost.tsx", "tileset", tileset())
    with pytest.raises(lurker.BadFileError, match="a Tiled tileset, not a map"):
        load_level(tiles)
    tiles.write_text("<tileset")
    with pytest.raises(lurker.BadFileError, match=r"lost.tsx: The file is truncated"):
        load_level(file)


@pytest.mark.parametrize("kind", sorted({*TEXT, *BINARY} - {"txt", "obj"}))
@pytest.mark.parametrize("share", [0.2, 0.6])
def test_a_truncated_file_says_so(tmp_path, kind, share):
    file = sample(tmp_path, kind)
    data = file.read_bytes()
    file.write_bytes(data[: int(len(data) * share)])
    with pytest.raises(lurker.BadFileError, match=f"level.{kind}: .*truncated"):
        load_level(file)


@pytest.mark.parametrize("name", ["a.ldtk", "a.json", "a.tmx"])
def test_an_editors_file_with_a_line_above_it_is_not_taken_for_a_text_map(tmp_path, name):
    text = '<map backgroundcolor="#112233"/>' if name == "a.tmx" else '{"bgColor": "#112233"}'
    (tmp_path / name).write_text(f"// level one\n{text}\n")
    with pytest.raises(lurker.BadFileError, match="does not begin as"):
        load_level(tmp_path / name)


@pytest.mark.filterwarnings("ignore::lurker.LurkerWarning", "error::RuntimeWarning")
@pytest.mark.parametrize("kind", TEXT + BINARY)
def test_damaged_bytes_raise_only_our_own_errors(tmp_path, kind):
    file = sample(tmp_path, kind)
    data, random = file.read_bytes(), np.random.default_rng(8)
    for _ in range(60):
        start, length = random.integers(len(data)), random.integers(3)
        junk = random.choice([b"", b"-", b"9999", b"0", b"e99", b"\xff\xff", b"\n", b"\x00"])
        file.write_bytes(data[:start] + junk + data[start + length :])
        with contextlib.suppress(lurker.BadFileError):
            assert np.isfinite(load_level(file).bounds).all()


def with_one_value_replaced(values, junk):
    yield junk
    if isinstance(values, dict | list):
        for key in values if isinstance(values, dict) else range(len(values)):
            for changed in with_one_value_replaced(values[key], junk):
                copy = values.copy()
                copy[key] = changed
                yield copy


@pytest.mark.filterwarnings("ignore::lurker.LurkerWarning", "error::RuntimeWarning")
@pytest.mark.parametrize("kind", ["tmj", "ldtk", "gltf"])
@pytest.mark.parametrize("junk", [None, -1, 0, 10**9, np.nan, "x", [], {}], ids=repr)
def test_any_wrong_value_in_json_gives_a_finite_level_or_our_own_error(tmp_path, kind, junk):
    file = sample(tmp_path, kind)
    for document in with_one_value_replaced(json.loads(file.read_text()), junk):
        file.write_text(json.dumps(document))
        with contextlib.suppress(lurker.BadFileError):
            assert np.isfinite(load_level(file).bounds).all()


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
def test_data_that_unpacks_too_far_is_refused(tmp_path, compression):
    bomb = base64.b64encode(PACKERS[compression](bytes(1 << 22))).decode()
    layer = tile_layer("Walls", CELLS, encoding="base64", compression=compression) | {"data": bomb}
    with pytest.raises(lurker.BadFileError, match=r"'Walls' unpacks to more than.*limit"):
        load_level(write_map(tmp_path / "a.tmx", layer))


def test_the_limits_on_size(tmp_path):
    file = tmp_path / "a.tmx"
    with pytest.raises(lurker.BadFileError, match=r"100,000 x 100,000 cells, and the limit"):
        load_level(write_map(file, size=(10**5, 10**5)))
    apart = [tile_layer("Walls", CELLS, chunk=8, first=(at, at)) for at in (0, 10**6)]
    with pytest.raises(lurker.BadFileError, match="cells, and the limit"):
        load_level(write_map(file, *apart, infinite=True))
    blank = tile_layer(
        "Walls", np.zeros((4096, 4096), np.uint32), encoding="base64", compression="zstd"
    )
    with pytest.raises(lurker.BadFileError, match="limit of 256 MB"):
        load_level(write_map(file, *[blank] * 5, size=(4096, 4096)))
    with file.open("wb") as stream:
        stream.truncate(65 << 20)
    with pytest.raises(lurker.BadFileError, match="the limit is 64 MB"):
        load_level(file)


@pytest.mark.parametrize("entity", ['"Walls"', 'SYSTEM "name.txt"'])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_xml_entities_are_never_expanded(tmp_path, entity, encoding):
    file = sample(tmp_path, "tmx")
    (tmp_path / "name.txt").write_text("Walls")
    text = file.read_text(encoding="utf-8")
    file.write_text(text.replace("<map", '<!DOCTYPE map SYSTEM "map.dtd"><map'), encoding=encoding)
    assert load_level(file).markers
    text = text.replace("<map", f"<!DOCTYPE map [<!ENTITY a {entity}>]><map")
    file.write_text(text.replace("Walls", "&a;"), encoding=encoding)
    with pytest.raises(lurker.BadFileError, match="entities are never expanded"):
        load_level(file)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"PK\x03\x04", "binary data"),
        (b'{"propertyTypes": []}', "Tiled project, not a map"),
        (b"<html></html>", "<html>"),
        (b'{"name": 1}', "JSON of another kind"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b'{"a":' * 200_000, "nested too deeply"),
        (b"<map>" + b"<group>" * 5000 + b"</group>" * 5000 + b"</map>", "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_are_not_levels(tmp_path, content, message):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(lurker.BadFileError, match=message):
        load_level(tmp_path / "a")


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("tmx", {"up": "z"}, "up= does not apply"),
        ("tmx", {"level": 0}, "level= does not apply"),
        ("obj", {"y_up": True}, "y_up= does not apply"),
        ("obj", {"up": "x"}, "up must be"),
        ("obj", {"walls": []}, "empty"),
        ("tmx", {"walls": 1.5}, "walls must be"),
        ("tmx", {"units_per_metre": 0}, "units_per_metre must be"),
    ],
)
def test_bad_options_are_named(tmp_path, kind, options, message):
    with pytest.raises(lurker.LurkerError, match=message):
        load_level(sample(tmp_path, kind), **options)


def test_an_error_in_a_users_function_is_their_own(tmp_path):
    with pytest.raises(KeyError, match="weight"):
        load_level(sample(tmp_path, "tmx"), walls=lambda part: part.properties["weight"])
