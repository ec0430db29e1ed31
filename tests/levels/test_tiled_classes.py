"""Classes whose default properties are in a Tiled project file."""

import json

import pytest
import shapely
from level_files import (
    assert_walls,
    object_layer,
    properties,
    rectangle,
    tile,
    tile_layer,
    tileset,
    write_map,
    write_tiled,
)

import lurker
from lurker import load_level

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=["cellar.tmx", "cellar.tmj"])
def file(request, tmp_path):
    return tmp_path / "game" / "maps" / request.param


def custom(name, *uses, members=(), **defaults):
    listed = [*properties(**defaults), *members]
    return {"type": "class", "name": name, "members": listed} | ({"useAs": uses} if uses else {})


def write_project(folder, *classes, name="game", **more):
    folder.mkdir(parents=True, exist_ok=True)
    colours = {"type": "enum", "name": "Colour", "storageType": "string", "values": ["red"]}
    document = {"folders": ["."], "propertyTypes": [colours, *classes]} | more
    (folder / f"{name}.tiled-project").write_text(json.dumps(document), encoding="utf-8-sig")


def block(column, **more):
    return rectangle(16 * column, 0, 16, 16, **more)


def row(name, *gids, **more):
    return tile_layer(name, [[*gids, *[0] * (8 - len(gids))], *[[0] * 8] * 5], **more)


def assert_columns(level, *columns):
    assert_walls(level, [shapely.box(16 * x, 0, 16 * x + 16, 16) for x in columns])


def sentry(file):
    write_map(file, object_layer("Things", block(0, name="ann", type="Sentry")))
    return dict(load_level(file, walls=[]).marker("ann").properties)


def test_objects_take_the_defaults_that_they_do_not_override(file):
    write_project(
        file.parent, custom("Barrel", "object", solid=True), custom("Sentry", profile="guard", hp=3)
    )
    things = [
        block(0, type="Barrel"),
        block(2, type="Barrel", properties=properties(solid=False)),
        block(3, type="Barrel", properties=properties(walkable=True)),
        block(4, name="ann", type="Sentry", properties=properties(hp=9)),
    ]
    level = load_level(write_map(file, object_layer("Things", *things)))
    assert_columns(level, 0)
    assert level.marker("ann").properties == {"profile": "guard", "hp": 9}


def test_layers_tiles_tilesets_and_collision_shapes_have_classes_too(file):
    classes = [custom(use.title(), use, solid=True) for use in ("layer", "tile", "tileset")]
    write_project(file.parent, *classes, custom("Mist", "object", solid=False))
    tiles = tileset(
        {"id": 1, "type": "Tile"}, tile(2, block(0, type="Mist")), tile(3, type="Layer")
    )
    rocks = tileset(firstgid=9, **{"class": "Tileset"})
    placed = object_layer("C", block(6, gid=2) | {"y": 16})
    layers = row("A", 1, **{"class": "Layer"}), row("B", 0, 1, 2, 3, 4, 9), placed
    assert_columns(load_level(write_map(file, *layers, tilesets=[tiles, rocks])), 0, 2, 5, 6)


def test_the_object_beats_its_template_which_beats_its_tile_which_beats_its_class(file):
    write_project(file.parent, custom("Bat", a="class", b="class", c="class", d="class"))
    tiles = tileset(
        {"id": 0, "type": "Bat", "properties": properties(a="tile", b="tile", c="tile")}
    )
    write_tiled(file.parent / "bats.tsx", "tileset", tiles)
    reference = {"firstgid": 1, "source": "bats.tsx"}
    template = block(0, gid=1, properties=properties(a="template", b="template"))
    write_tiled(file.parent / "bat.tx", "template", {"tileset": reference, "object": template})
    bat = {"template": "bat.tx", "x": 9, "y": 30, "properties": properties(a="own")}
    level = load_level(write_map(file, object_layer("A", bat), tilesets=[reference]), walls=[])
    assert level.marker("Bat").properties == {
        "a": "own",
        "b": "template",
        "c": "tile",
        "d": "class",
    }


def test_classes_within_classes_are_filled_in(tmp_path):
    def member(name, kind, **value):
        return {"name": name, "type": "class", "propertyType": kind, "value": value}

    eyes = custom("Eyes", "property", range=5, angle=90, members=[member("spare", "Eyes")])
    write_project(tmp_path, eyes, custom("Sentry", members=[member("eyes", "Eyes", range=8)]))
    file = tmp_path / "map.tmj"
    assert sentry(file) == {"eyes": {"range": 8, "angle": 90, "spare": {}}}
    own = [{"name": "scope", "type": "class", "propertytype": "Eyes", "value": {"angle": 10}}]
    level = load_level(write_map(file, object_layer("A", block(0, properties=own))), walls=[])
    assert level.markers[0].properties == {"scope": {"range": 5, "angle": 10, "spare": {}}}


def test_classes_that_multiply_without_end_are_refused(file):
    def holding(depth):
        inner = {"type": "class", "propertyType": f"C{depth + 1}", "value": {}}
        return [inner | {"name": str(index)} for index in range(2)] + properties(
            **{f"n{index}": "" for index in range(50)}
        )

    classes = [custom(f"C{depth}", members=holding(depth)) for depth in range(1, 60)]
    write_project(file.parent, custom("Sentry", members=holding(0)), *classes)
    with pytest.raises(lurker.BadFileError, match="limit"):
        sentry(file)


def test_an_unset_member_is_no_flag(file):
    unset = [{"name": "wall", "type": "object", "value": 0}]
    write_project(file.parent, custom("Prop", collision="", bodyType="", members=unset))
    layers = (
        object_layer("Things", block(0, type="Prop")),
        object_layer("Walls", block(2, type="Prop")),
    )
    assert_columns(load_level(write_map(file, *layers)), 2)


def test_the_nearest_project_that_holds_the_map_is_used(file, tmp_path, monkeypatch):
    write_project(tmp_path, custom("Sentry", hp=1))
    assert sentry(file) == {"hp": 1}
    write_project(tmp_path / "game", custom("Sentry", hp=2), name="art", folders=["sprites"])
    assert sentry(file) == {"hp": 1}
    write_project(tmp_path / "game", custom("Sentry", hp=3), folders=["../game\\maps"])
    (tmp_path / "game" / "._game.tiled-project").write_bytes(b"\0\5\x16\7")
    monkeypatch.chdir(file.parent)
    assert sentry(file.relative_to(file.parent)) == {"hp": 3}
    write_project(tmp_path / "game", custom("Sentry", hp=4), name="old")
    with pytest.warns(lurker.LurkerWarning, match="game.tiled-project, old.tiled-project"):
        assert sentry(file) == {"hp": 3}


@pytest.mark.parametrize("text", ['{"propertyTypes": [', "[]", '{"objectTypesFile": "gone.xml"}'])
def test_a_damaged_project_is_named_and_the_map_still_loads(file, text):
    file.parent.mkdir(parents=True)
    (file.parent / "game.tiled-project").write_text(text)
    with pytest.warns(lurker.LurkerWarning, match=r"game\.tiled-project.*default properties"):
        assert sentry(file) == {}
    assert_columns(load_level(write_map(file, row("Walls", 1))), 0)


@pytest.mark.parametrize(
    "text",
    [
        '<objecttypes><objecttype name="Sentry"><property name="hp" type="int" default="4"/>'
        "</objecttype></objecttypes>",
        json.dumps([{"name": "Sentry", "properties": properties(hp=4)}]),
    ],
)
def test_an_older_project_keeps_its_classes_in_another_file(file, text):
    write_project(file.parent, objectTypesFile="types.txt")
    (file.parent / "types.txt").write_text(text)
    assert sentry(file) == {"hp": 4}
