import numpy as np
import pytest
import shapely
from level_files import (
    assert_walls,
    corners,
    object_layer,
    properties,
    rectangle,
    tile,
    tile_layer,
    tileset,
    write_map,
)

import lurker
from lurker import load_level


@pytest.fixture
def file(tmp_path):
    return tmp_path / "map.tmx"


def at(column, name, gid=1, **more):
    """A layer with one tile, in the top row."""
    return tile_layer(name, np.eye(1, 48, column, dtype=int).reshape(6, 8) * gid, **more)


def block(column, **more):
    return rectangle(16 * column, 0, 16, 16, **more)


def assert_columns(level, *columns):
    assert_walls(level, [shapely.box(16 * x, 0, 16 * x + 16, 16) for x in columns])


@pytest.mark.parametrize(
    "name",
    [
        *("Walls", "WALL", "wALLs", "wall_2", "StoneWalls", "walllayer", "Collision Layer"),
        *("colliders", "OBSTACLES", "trees_blocking", "Solid", "enemy collisions", "Platforms"),
        *("impassable", "non-walkable", "Walls (non-iso)"),
    ],
)
def test_layers_named_like_walls(file, name):
    assert_columns(load_level(write_map(file, at(0, "Ground"), at(2, name))), 2)


@pytest.mark.parametrize(
    "name",
    [
        *("decor_nonblocking", "Non-Blocking", "NoCollision", "not solid", "wallpaper", "swallows"),
        *("Wall shadows", "wall_torches", "collision triggers", "Platforms", "walkable"),
    ],
)
def test_layers_that_only_sound_like_walls(file, name):
    assert_columns(load_level(write_map(file, at(0, "Walls"), at(2, name))), 0)


def test_classes_and_properties_mark_walls_and_the_innermost_wins(file):
    solid, not_solid = properties(Solid=True), properties(solid=False)
    layers = [
        at(0, "A", properties=solid),
        at(1, "B", **{"class": "Collision"}),
        at(2, "C", gid=2),
        at(3, "Walls", gid=3),
        at(4, "Walls", properties=not_solid),
        {"type": "group", "name": "Walls", "layers": [at(5, "North"), at(4, "Shadows")]},
        object_layer(
            "D", block(6, type="Wall"), block(7, properties=properties(bodyType="static"))
        ),
        object_layer("E", block(4, name="wall", properties=not_solid)),
    ]
    tiles = tileset(tile(1, properties=properties(collides=True)), tile(2, properties=not_solid))
    assert_columns(load_level(write_map(file, *layers, tilesets=[tiles])), 0, 1, 2, 5, 6, 7)


@pytest.mark.parametrize("walls", [None, "Obstacles", "WALL"])
@pytest.mark.parametrize("name", ["wall", "WALL"])
def test_a_wall_layer_may_hold_spawn_points(file, walls, name):
    others = ["player", "zombie", "shotgun"]
    objects = [block(2 + index, name=other) for index, other in enumerate(others)]
    level = load_level(
        write_map(file, object_layer("Obstacles", block(0, name=name), *objects)), walls=walls
    )
    assert_columns(level, 0)
    assert [marker.name for marker in level.markers] == others


def test_furniture_in_a_wall_layer_is_solid_but_actors_points_and_routes_are_not(file):
    route = {"x": 8, "y": 40, "name": "patrol 1", "polyline": corners((0, 0), (90, 0))}
    objects = (
        block(0),
        block(1, name="table"),
        block(2, name="PlayerStart"),
        route,
        {"x": 9, "y": 70},
    )
    level = load_level(write_map(file, object_layer("Collisions", *objects)))
    assert_columns(level, 0, 1)
    assert [marker.name for marker in level.markers] == ["PlayerStart", "patrol 1", ""]


def test_collision_shapes_are_walls_unless_they_are_hit_boxes(file):
    tiles = tileset(tile(0, block(0)), tile(1, block(0), type="Collectable"))
    sprites = [
        block(column, gid=1, name=name) | {"y": 16} for column, name in ((4, ""), (5, "orc"))
    ]
    layers = at(0, "Floor"), at(1, "Coins"), at(2, "A", 2), at(3, "b_nonblocking")
    level = load_level(write_map(file, *layers, object_layer("C", *sprites), tilesets=[tiles]))
    assert_columns(level, 0, 4)


def test_a_solid_layer_that_fills_the_map_blocks_only_with_its_collision_shapes(file):
    ground = tile_layer(
        "Ground", 1 + np.eye(1, 48, 3).reshape(6, 8), properties=properties(solid=True)
    )
    assert_columns(load_level(write_map(file, ground, tilesets=[tileset(tile(1, block(0)))])), 3)
    with pytest.warns(lurker.LurkerWarning, match="no floor"):
        level = load_level(write_map(file, ground), walls="Ground")
    assert not level.line_of_sight((8, 8), (9, 9))
    with pytest.raises(lurker.BadValueError, match="no floor"):
        level.navmesh()


@pytest.mark.parametrize(("covered", "walls"), [(4, range(4)), (2, range(5))])
def test_tiles_that_only_picture_wall_objects_are_left_out(file, covered, walls):
    tiles = tile_layer("walls", (np.arange(48) < 5).reshape(6, 8))
    objects = object_layer("Things", rectangle(0, 0, 16 * covered, 16, name="wall"))
    assert_columns(load_level(write_map(file, tiles, objects)), *walls)
    assert_columns(load_level(file, walls=["walls", "wall"]), *range(5))


@pytest.mark.parametrize(
    ("walls", "columns"),
    [
        ("trees", [1]),
        (["Trees", "crate"], [1, 3]),
        (iter(["Trees", "Prop"]), [1, 3, 4]),
        ("t*", [1, 3, 4]),
        (7, [2]),
        ("Outside/Rocks [big]", [2]),
        ([], []),
        (lambda part: part.properties.get("weight", 0) > 5 or part.layer == "Walls", [0, 4]),
    ],
)
def test_walls_replaces_detection(file, walls, columns):
    heavy = properties(weight=9)
    things = object_layer(
        "Things", block(3, name="crate", type="prop"), block(4, type="prop", properties=heavy)
    )
    group = {"type": "group", "name": "Outside", "layers": [at(2, "Rocks [big]", 7)]}
    write_map(file, at(0, "Walls"), at(1, "Trees"), group, things)
    assert_columns(load_level(file, walls=walls), *columns)


def test_cover_and_barriers_override_walls(file):
    write_map(
        file, at(0, "Walls"), at(2, "Hedge walls"), object_layer("Walls", block(4, name="glass"))
    )
    level = load_level(file, cover="Hedge walls", barriers="glass")
    assert_columns(level, 0, 2)
    nav = level.navmesh(radius=0)
    assert [nav.contains((x, 8)) for x in (8, 40, 72)] == [False, True, False]


def test_no_walls_recognised_lists_the_layers_and_shows_the_way(file):
    write_map(file, at(0, "Ground"), object_layer("Things"))
    with pytest.raises(lurker.BadFileError, match=r"map.tmx: No walls.*'Ground', 'Things'.*walls="):
        load_level(file)
    with pytest.raises(lurker.BadFileError, match=r"'Grond'.*Did you mean 'Ground'"):
        load_level(file, walls="Grond")
    assert_columns(load_level(write_map(file, object_layer("Walls"))))


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    ("name", "is_wall"),
    [
        *((name, True) for name in ("WallObjects", "BlockingLayer", "MapCollision", "SolidTiles")),
        *((name, False) for name in ("SecretWalls", "BackgroundWalls", "CollisionTriggers")),
    ],
)
def test_words_that_are_run_together_mean_the_same_in_any_case(file, name, is_wall, case):
    level = load_level(write_map(file, at(0, "Walls"), at(2, case(name))))
    assert_columns(level, 0, *[2] * is_wall)


def test_a_property_with_no_value_is_a_flag(file):
    tiles = tileset(tile(1, properties=properties(blocked="")))
    assert_columns(load_level(write_map(file, at(0, "A"), at(2, "B", 2), tilesets=[tiles])), 2)


def test_a_tileset_can_call_its_tiles_solid(file):
    tiles = tileset(tile(1, properties=properties(solid=False)), properties=properties(solid=True))
    assert_columns(load_level(write_map(file, at(0, "A"), at(2, "B", 2), tilesets=[tiles])), 0)


def test_an_old_image_layer_may_lie_between_pixels(tmp_path):
    sky = {"type": "imagelayer", "name": "Sky", "x": 10.5, "y": 3.25}
    assert_columns(load_level(write_map(tmp_path / "map.json", sky, at(2, "Walls"))), 2)


@pytest.mark.parametrize("layer", ["Things", "Obstacles"])
def test_a_class_outweighs_a_word_in_a_name(file, layer):
    route = {"x": 8, "y": 40, "polyline": corners((0, 0), (90, 0))}
    objects = [
        block(0, name="Wall 2", type="Stone"),
        block(1, name="exit door", type="wall"),
        route | {"name": "East wall", "type": "patrol"},
        block(3, name="Wall crawler", type="Spider"),
        block(4, name="wall", type="Spawn"),
    ]
    level = load_level(write_map(file, object_layer(layer, *objects)))
    assert_columns(level, 0, 1)
    assert [marker.kind for marker in level.markers] == ["patrol", "Spider", "Spawn"]


def test_a_neutral_class_leaves_a_wall_in_its_wall_layer(file):
    walls = block(0, name="wall"), block(2, name="East wall", type="Stone")
    routes = object_layer("Along the wall", block(4), **{"class": "Patrols"})
    assert_columns(load_level(write_map(file, object_layer("Walls", *walls), routes)), 0, 2)


def test_a_solid_tileset_is_solid_painted_or_placed(file):
    tiles = tileset(
        tile(1, properties=properties(walkable=True)), properties=properties(solid=True)
    )
    placed = [
        block(2, gid=1),
        block(3, gid=1, name="boulder"),
        block(4, gid=2),
        block(5, gid=1, properties=properties(solid=False)),
    ]
    props = object_layer("Props", *(each | {"y": 16} for each in placed))
    level = load_level(write_map(file, at(0, "A"), at(1, "B", 2), props, tilesets=[tiles]))
    assert_columns(level, 0, 2, 3)


@pytest.mark.parametrize("suffix", [".tmx", ".tmj"])
@pytest.mark.parametrize(
    ("kind", "value"), [("object", 1), ("object", 0), ("file", ""), ("color", "")]
)
def test_references_paths_and_colours_are_not_booleans(file, suffix, kind, value):
    said = [{"name": "wall", "type": kind, "value": value}]
    lever = object_layer("Things", block(2, name="lever", properties=said))
    walls = object_layer("Walls", block(0, id=1, properties=said))
    level = load_level(write_map(file.with_suffix(suffix), lever, walls))
    assert_columns(level, 0)
    assert level.marker("lever").properties == {"wall": value}


@pytest.mark.parametrize(
    ("shape", "blocks"),
    [
        *(
            ({"type": kind}, False)
            for kind in ("trigger", "DamageSensor", "ladder", "wall trigger")
        ),
        ({"name": "TriggerZone"}, False),
        ({"properties": properties(isSensor=True)}, False),
        ({"properties": properties(sensor=False)}, True),
        ({"type": "trigger", "properties": properties(solid=True)}, True),
        ({"type": "Body", "name": "light"}, True),
        *(({"type": kind}, True) for kind in ("floor", "door", "hitbox", "light blocker")),
    ],
)
def test_collision_shapes_that_are_triggers_block_nothing(file, shape, blocks):
    beside = tile(1, block(0), block(1, **shape))
    placed = object_layer("Props", block(6, gid=1) | {"y": 16})
    layers = at(0, "Ground"), at(2, "Ground", 2), placed
    level = load_level(
        write_map(file, *layers, tilesets=[tileset(tile(0, block(0, **shape)), beside)])
    )
    assert_columns(level, *([0, 2, 3, 6] if blocks else [2]))


def test_an_empty_wall_layer_changes_nothing(file):
    assert_columns(load_level(write_map(file, at(0, "Walls", 0), at(2, "Platforms"))), 2)
