import itertools
import math

import numpy as np
import pytest
import shapely
from level_files import (
    assert_walls,
    cell_boxes,
    corners,
    object_layer,
    properties,
    rectangle,
    tile,
    tile_layer,
    tileset,
    write_map,
    write_tiled,
)
from shapely import affinity

from lurker import BadFileError, Profile, World, load_level
from lurker.levels._level import geometry_of

FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28
LOPSIDED = [(1, 2), (13, 3), (3, 7)]
LOPSIDED_TILE = tile(0, {"x": 1, "y": 2, "polygon": corners((0, 0), (12, 1), (2, 5))})
ENCODINGS = [("csv", ""), ("xml", ""), *(("base64", c) for c in ("", "zlib", "gzip", "zstd"))]


@pytest.fixture(params=["map.tmx", "map.tmj"])
def file(request, tmp_path):
    return tmp_path / request.param


def one_tile(gid, at=(2, 3), **more):
    gids = np.zeros((6, 8), np.uint32)
    gids[at[1], at[0]] = gid
    return tile_layer(more.pop("name", "Things"), gids, **more)


@pytest.mark.parametrize(("encoding", "compression"), ENCODINGS)
@pytest.mark.parametrize("chunk", [None, 4])
def test_one_map_saved_in_every_way_has_the_same_walls_and_markers(
    file, encoding, compression, chunk
):
    cells = np.random.default_rng(2).random((6, 8)) < 0.3
    encoding = encoding.replace("xml", "xml" if file.suffix == ".tmx" else "csv")
    stored = {"encoding": encoding, "compression": compression, "chunk": chunk}
    walls = tile_layer("Walls", cells * np.uint32(3 | FLIP_X), offsetx=-2, offsety=1, **stored)
    spawns = object_layer("Spawns", rectangle(10, 20, 4, 6, name="hero", id=7), offsetx=100)
    group = {"type": "group", "name": "All", "offsetx": 7, "offsety": 2, "layers": [walls, spawns]}
    level = load_level(write_map(file, group, infinite=bool(chunk)))
    assert_walls(level, cell_boxes(cells, 16, (5, 3)))
    assert level.bounds == ((0, 0), (133, 99))
    assert [(m.name, m.position, m.layer, m.id) for m in level.markers] == [
        ("hero", (119, 25), "Spawns", 7)
    ]


def test_an_infinite_map_reaches_as_far_as_its_tiles_and_markers(file):
    cells = np.eye(6, 8, dtype=bool)
    far = object_layer("Spawns", {"x": 300, "y": 10, "point": True})
    level = load_level(
        write_map(file, tile_layer("Walls", cells, chunk=4, first=(-4, -4)), far, infinite=True)
    )
    assert level.bounds == ((-64, -64), (304, 96))
    assert_walls(level, cell_boxes(cells, 16, (-64, -64)))


@pytest.mark.parametrize(("x", "y", "diagonal"), list(itertools.product([0, 1], repeat=3)))
@pytest.mark.parametrize("size", [(16, 16), (16, 40)])
def test_a_lopsided_collider_under_all_eight_flips(file, x, y, diagonal, size):
    gid = 1 | x * FLIP_X | y * FLIP_Y | diagonal * FLIP_DIAGONAL
    level = load_level(write_map(file, one_tile(gid), tilesets=[tileset(LOPSIDED_TILE, size=size)]))
    points, (width, height) = LOPSIDED, size
    if diagonal:
        points, width, height = [(v, u) for u, v in points], height, width
    points = [(width - u if x else u, height - v if y else v) for u, v in points]
    assert_walls(level, [shapely.Polygon(np.add(points, (32, 64 - height)))])


@pytest.mark.parametrize(
    ("settings", "scale", "corner"),
    [
        ({"tileoffset": {"x": 3, "y": -5}}, (1, 1), (35, 43)),
        ({"size": (32, 8), "tilerendersize": "grid"}, (0.5, 2), (32, 48)),
        (
            {"size": (32, 8), "tilerendersize": "grid", "fillmode": "preserve-aspect-fit"},
            (0.5, 0.5),
            (32, 54),
        ),
    ],
)
def test_colliders_follow_how_their_tileset_is_drawn(file, settings, scale, corner):
    level = load_level(write_map(file, one_tile(1), tilesets=[tileset(LOPSIDED_TILE, **settings)]))
    assert_walls(level, [shapely.Polygon(np.multiply(LOPSIDED, scale) + corner)])


@pytest.mark.parametrize("degrees", [0, 30, 90, -135])
@pytest.mark.parametrize(
    ("shape", "unturned", "margin"),
    [
        (rectangle(60, 40, 30, 10), shapely.box(60, 40, 90, 50), 0.02),
        (rectangle(60, 40, 30, 10, gid=2), shapely.box(60, 30, 90, 40), 0.02),
        (
            rectangle(60, 40, 32, 16, gid=1 | FLIP_X),
            shapely.Polygon([(90, 26), (66, 27), (86, 31)]),
            0.02,
        ),
        (
            {"x": 60, "y": 40, "polygon": corners(*LOPSIDED)},
            shapely.Polygon(np.add(LOPSIDED, (60, 40))),
            0.02,
        ),
        (
            {"x": 60, "y": 40, "polyline": corners((0, 0), (20, 0))},
            shapely.box(59.5, 39.5, 80.5, 40.5),
            0.02,
        ),
        (
            rectangle(60, 40, 30, 10, ellipse=True),
            affinity.scale(shapely.Point(75, 45).buffer(5), 3),
            0.1,
        ),
        (
            rectangle(60, 40, 30, 10, capsule=True),
            shapely.LineString([(65, 45), (85, 45)]).buffer(5),
            0.1,
        ),
    ],
)
def test_objects_turn_clockwise_about_their_position(file, shape, unturned, margin, degrees):
    layer = object_layer("Collisions", shape | {"rotation": degrees})
    level = load_level(write_map(file, layer, tilesets=[tileset(LOPSIDED_TILE)]))
    assert_walls(level, [affinity.rotate(unturned, degrees, origin=(60, 40))], margin)


@pytest.mark.parametrize(
    ("alignment", "centre"),
    [("unspecified", (70, 35)), ("topleft", (70, 45)), ("center", (60, 40)), ("right", (50, 40))],
)
def test_a_tile_object_hangs_from_its_tilesets_alignment(file, alignment, centre):
    layer = object_layer("Spawns", rectangle(60, 40, 20, 10, gid=1, name="hero"))
    write_map(file, layer, tilesets=[tileset(objectalignment=alignment)])
    assert load_level(file, walls=[]).marker("hero").position == centre


def test_markers_keep_their_points_and_typed_properties(file):
    fields = properties(speed=1.5, loops=True, lives=3, says="<b>&")
    line = {"x": 8, "y": 8, "name": "round", "class": "patrol", "properties": fields}
    layer = object_layer("AI", line | {"polyline": corners((0, 0), (40, 0), (40, 20))})
    write_map(file, one_tile(1, name="Walls"), layer)
    marker = load_level(file).marker("patrol")
    assert marker.points == ((8, 8), (48, 8), (48, 28))
    assert (marker.position, marker.closed) == ((28, 18), False)
    assert marker.properties == {"speed": 1.5, "loops": True, "lives": 3, "says": "<b>&"}
    flipped = load_level(file, y_up=True)
    assert flipped.marker("round").points == ((8, 88), (48, 88), (48, 68))
    assert_walls(flipped, [shapely.box(32, 32, 48, 48)])


@pytest.mark.parametrize(("template", "tiles"), [("t.tx", "s.tsx"), ("t.tj", "s.tsj")])
def test_templates_supply_what_an_object_leaves_out(file, template, tiles):
    write_tiled(file.parent / "art" / tiles, "tileset", tileset(LOPSIDED_TILE))
    base = {"gid": 5, "name": "wall", "width": 16, "height": 16, "properties": properties(a=1, b=2)}
    source = {"firstgid": 5, "source": f"../art/{tiles}"}
    write_tiled(file.parent / "kit" / template, "template", {"tileset": source, "object": base})
    use = {"template": f"kit/{template}", "x": 32, "y": 64}
    chest = use | {"name": "chest", "width": 32, "properties": properties(b=3)}
    level = load_level(write_map(file, object_layer("Things", use, chest)))
    assert_walls(level, [shapely.Polygon(np.add(LOPSIDED, (32, 48)))])
    assert [(m.name, m.position, m.properties) for m in level.markers] == [
        ("chest", (48, 56), {"a": 1, "b": 3})
    ]


def test_nested_and_listed_properties_in_xml(tmp_path):
    (tmp_path / "a.tmx").write_text(
        """<map width="2" height="2" tilewidth="8" tileheight="8"><objectgroup name="Walls">
        <object name="Zoe&#769;" x="1" y="1"><properties>
          <property name="stats" type="class"><properties>
            <property name="hp" type="int" value="3"/></properties></property>
          <property name="routes" type="list"><item type="object" value="7"/></property>
          <property name="says">two&#10;lines</property>
        </properties></object></objectgroup></map>"""
    )
    found = load_level(tmp_path / "a.tmx", walls=[]).marker("zo\u00e9").properties
    assert found == {"stats": {"hp": 3}, "routes": [7], "says": "two\nlines"}


def test_the_oldest_json_keeps_tiles_and_properties_in_tables(tmp_path):
    old = tileset() | {"tiles": {"0": LOPSIDED_TILE}, "tileproperties": {"1": {"solid": "true"}}}
    spawn = object_layer("Spawns", {"x": 16, "y": 32, "gid": 3, "properties": {"hp": 5}})
    file = write_map(tmp_path / "old.json", one_tile(1), one_tile(2, (0, 0)), spawn, tilesets=[old])
    level = load_level(file)
    assert_walls(level, [shapely.Polygon(np.add(LOPSIDED, (32, 48))), shapely.box(0, 0, 16, 16)])
    assert (level.markers[0].position, level.markers[0].properties) == ((24, 24), {"hp": 5})


def outside(level, ground):
    return shapely.box(*level.bounds[0], *level.bounds[1]).difference(ground)


def test_an_isometric_map_is_in_the_pixels_of_the_screen(file):
    things = object_layer(
        "Things",
        rectangle(80, 16, 32, 16, name="wall"),
        {"x": 8, "y": 8, "point": True, "name": "first cell"},
        rectangle(16, 16, 20, 30, gid=1, name="hero"),
    )
    level = load_level(
        write_map(file, one_tile(1, name="Walls"), things, orientation="isometric", cell=(32, 16))
    )
    ground = shapely.Polygon([(96, 0), (224, 64), (128, 112), (0, 48)])
    cell = shapely.Polygon([(80, 40), (96, 48), (80, 56), (64, 48)])
    block = shapely.Polygon([(160, 48), (192, 64), (176, 72), (144, 56)])
    assert_walls(level, [outside(level, ground), cell, block])
    assert [m.position for m in level.markers] == [(96, 8), (96, 1)]


def test_an_isometric_tileset_projects_its_colliders(file):
    grid = {"orientation": "isometric", "width": 32, "height": 16}
    tiles = tileset(tile(0, rectangle(0, 0, 16, 8)), size=(32, 40), grid=grid)
    level = load_level(
        write_map(file, one_tile(1), tilesets=[tiles], orientation="isometric", cell=(32, 16))
    )
    ground = shapely.Polygon([(96, 0), (224, 64), (128, 112), (0, 48)])
    half_cell = shapely.Polygon([(80, 40), (96, 48), (88, 52), (72, 44)])
    assert_walls(level, [outside(level, ground), half_cell])


@pytest.mark.parametrize(("orientation", "side"), [("hexagonal", 8), ("staggered", 0)])
@pytest.mark.parametrize("axis", ["x", "y"])
@pytest.mark.parametrize("index", ["odd", "even"])
def test_hexagonal_and_staggered_cells(file, orientation, side, axis, index):
    cells = np.random.default_rng(4).random((6, 8)) < 0.3
    stagger = {"staggeraxis": axis, "staggerindex": index, "hexsidelength": 8}
    level = load_level(
        write_map(file, tile_layer("Walls", cells), orientation=orientation, **stagger)
    )
    pointed = np.array(
        [(0, -8), (8, -side / 2), (8, side / 2), (0, 8), (-8, side / 2), (-8, -side / 2)]
    )
    floor = []
    for row, column in np.argwhere(~cells):
        line, place = (row, column) if axis == "y" else (column, row)
        shift = 8 * (line % 2 == (index == "odd"))
        shape = pointed + np.array([8 + 16 * place + shift, 8 + (8 + side / 2) * line])
        floor.append(shapely.Polygon(shape if axis == "y" else shape[:, ::-1]))
    assert_walls(level, [outside(level, shapely.union_all(floor))])


@pytest.mark.parametrize(("bits", "degrees"), [(FLIP_DIAGONAL, 60), (TURN_120, 120)])
def test_hexagonal_tiles_turn_in_sixths(file, bits, degrees):
    settings = {
        "orientation": "hexagonal",
        "hexsidelength": 8,
        "tilesets": [tileset(LOPSIDED_TILE)],
    }
    level = load_level(write_map(file, one_tile(1 | bits), **settings))
    shape = affinity.rotate(shapely.Polygon(np.add(LOPSIDED, (40, 36))), degrees, origin=(48, 44))
    points = np.random.default_rng(0).uniform((38, 34), (58, 54), (2000, 2))
    assert (level.lines_of_sight(points, points) != shapely.contains_xy(shape, *points.T)).all()


def test_turned_rectangles_that_meet_leave_no_crack(file):
    x, y = 20 + 30 * math.cos(math.radians(30)), 20 + 30 * math.sin(math.radians(30))
    pair = [rectangle(20, 20, 30, 10, rotation=30), rectangle(x, y, 30, 10, rotation=30)]
    level = load_level(write_map(file, object_layer("Walls", *pair)))
    assert not level.navmesh(radius=0).path((x + 1, y - 2), (x - 6, y + 11)).length < 30


@pytest.mark.parametrize("y_up", [False, True])
def test_whole_tiles_are_cells_and_other_walls_are_not(file, y_up):
    tiles = tileset(LOPSIDED_TILE, tile(1, rectangle(0, 0, 16, 16)))
    layers = one_tile(1), one_tile(2, (5, 1)), one_tile(3, (0, 4), name="Walls")
    cells = geometry_of(
        load_level(write_map(file, *layers, tilesets=[tiles]), y_up=y_up)
    ).shape.cells
    assert np.argwhere(cells.solid).tolist() == [[1, 5], [4, 0]]
    assert (cells.corner, cells.step) == (((0, 6), (1, -1)) if y_up else ((0, 0), (1, 1)))
    assert cells.rest.area == pytest.approx(shapely.Polygon(LOPSIDED).area / 256)


@pytest.mark.parametrize(("y_up", "y"), [(False, 24), (True, 72)])
def test_a_world_can_dig_through_a_tile(file, y_up, y):
    write_map(file, tile_layer("Walls", np.tile(np.arange(8) == 3, (6, 1))))
    world = World(load_level(file, y_up=y_up))
    assert not world.line_of_sight((8, y), (120, y))
    world.set_cells([(3, 1)], solid=False)
    assert world.line_of_sight((8, y), (120, y))
    assert world.path((8, y), (120, y), Profile()).length == pytest.approx(112)


@pytest.mark.parametrize("axis", ["x", "y"])
@pytest.mark.parametrize(
    ("orientation", "long", "wide", "side", "pitch", "drawn"),
    [
        ("hexagonal", 35, 30, 19, 27, (35, 30)),
        ("hexagonal", 35, 31, 18, 26, (34, 30)),
        ("hexagonal", 36, 30, 19, 27, (35, 30)),
        ("staggered", 35, 31, 19, 17, (34, 30)),
    ],
)
def test_cells_of_odd_sizes_do_not_drift(file, axis, orientation, long, wide, side, pitch, drawn):
    turned = slice(None, None, 1 if axis == "y" else -1)
    gids = np.zeros((50, 4), int)
    gids[46, 1], gids[20, 1] = 2, 1
    level = load_level(
        write_map(
            file,
            tile_layer("Walls", gids if axis == "y" else gids.T),
            size=(4, 50)[turned],
            cell=(wide, long)[turned],
            tilesets=[tileset(tile(0, rectangle(8, 4, 4, 4)))],
            orientation=orientation,
            hexsidelength=side,
            staggeraxis=axis,
        )
    )
    assert level.bounds[1][turned] == (4.5 * drawn[1], 49 * pitch + drawn[0])
    top = 46 * pitch
    tips = [
        (45, y)[turned] for y in (top - 0.3, top + 0.3, top + drawn[0] - 0.3, top + drawn[0] + 0.3)
    ]
    assert level.lines_of_sight(tips, tips).tolist() == [True, False, False, True]
    # A tile's picture stands on the bottom of its cell as drawn.
    x, bottom = (30, 20 * pitch + drawn[0]) if axis == "y" else (20 * pitch, 30 + drawn[1])
    edges = [(x + 10, bottom - 8.3), (x + 10, bottom - 7.7)]
    assert level.lines_of_sight(edges, edges).tolist() == [False, True]


@pytest.mark.parametrize("skew", [(6, 0), (-5, 0), (0, 4), (3, -7)])
@pytest.mark.parametrize("chunk", [None, 2])
def test_an_oblique_map_shears_cells_and_shapes_but_not_pictures(file, skew, chunk):
    def sheared(shape):
        return affinity.affine_transform(shape, [1, skew[0] / 12, skew[1] / 16, 1, 0, 0])

    gids = np.zeros((6, 8), int)
    gids[1, 1], gids[4, 2] = 2, 1
    objects = object_layer(
        "Walls",
        rectangle(70, 10, 20, 8),
        rectangle(80, 60, 16, 16, gid=2),
        {"name": "hero", "x": 48, "y": 24, "point": True},
    )
    settings = {"orientation": "oblique", "skewx": skew[0], "skewy": skew[1], "cell": (16, 12)}
    layer = tile_layer("Walls", gids, chunk=chunk)
    tilesets = [tileset(LOPSIDED_TILE)]
    write_map(file, layer, objects, tilesets=tilesets, infinite=bool(chunk), **settings)
    level = load_level(file)
    ground = sheared(shapely.box(0, 0, 128, 72))
    (x, y), (left, bottom) = sheared(shapely.LineString([(32, 60), (80, 60)])).coords
    walls = [
        sheared(shapely.box(16, 12, 32, 24)),
        sheared(shapely.box(70, 10, 90, 18)),
        shapely.Polygon(np.add(LOPSIDED, (x, y - 16))),
        shapely.box(left, bottom - 16, left + 16, bottom),
    ]
    assert np.ravel(level.bounds) == pytest.approx(ground.bounds)
    assert_walls(level, [outside(level, ground), *walls])
    assert level.marker("hero").position == sheared(shapely.Point(48, 24)).coords[0]


def test_a_skew_that_leaves_no_area_is_refused(file):
    write_map(file, one_tile(1), orientation="oblique", skewx=16, skewy=16)
    with pytest.raises(BadFileError, match="skew of 16 by 16"):
        load_level(file)
