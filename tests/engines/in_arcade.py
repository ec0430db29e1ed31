"""Run by test_windows.py."""

import functools
import json

import arcade
import numpy as np
import pytest
import shapely
from drawing_checks import BEHIND, DIRECTIONS, SHAPES, check_cone, check_shapes, guarded
from level_files import assert_walls
from PIL import Image
from sync_checks import check_sync

import lurker
from lurker import debug
from lurker.engines.arcade import (
    draw,
    draw_shapes,
    heading,
    level_from_sprites,
    level_from_tile_map,
    sync,
)

window = arcade.Window(640, 480, antialiasing=False)
CAMERAS = {
    "plain": {},
    "turned": {"up": (0.28, 0.96)},
    "split": {"viewport": arcade.LBWH(100, 60, 540, 420)},
}


def screen(paint, **options):
    """Draw a frame. Returns the colour at a point, as Arcade's own camera projects it."""
    camera = arcade.Camera2D(position=(10, 5), zoom=25, **options)
    window.clear()
    with camera.activate():
        paint()
    image = arcade.get_image().convert("RGB")
    ratio = image.width / window.width

    def colour_at(point):
        x, y = camera.project(point)
        return image.getpixel((int(x * ratio), int(image.height - y * ratio)))

    return colour_at


@pytest.mark.parametrize("camera", CAMERAS)
def test_drawing_follows_the_camera(camera):
    check_cone(screen(lambda: draw(guarded(), layers=["cones"]), **CAMERAS[camera]))
    check_shapes(screen(lambda: draw_shapes(SHAPES), **CAMERAS[camera]))


def test_every_layer_and_arcade_draws_on_afterwards():
    def paint():
        draw(guarded(), layers=debug.LAYERS)
        arcade.draw_circle_filled(*BEHIND, 0.5, (255, 0, 0))

    colour_at = screen(paint)
    assert colour_at(BEHIND) == (255, 0, 0)
    assert colour_at((18, 9)) > colour_at((9, 6.5)) > (0, 0, 0)


@pytest.mark.parametrize("facing", DIRECTIONS)
def test_heading(facing):
    sprite = arcade.SpriteSolidColor(2, 2, angle=heading(facing))
    sprite.forward(1)
    assert sprite.position == pytest.approx(facing, abs=1e-9)


def test_a_level_has_the_sprites_hit_boxes():
    random, walls = np.random.default_rng(2), arcade.SpriteList()
    for x, y, angle in random.uniform(50, 350, (8, 3)):
        walls.append(arcade.SpriteSolidColor(90, 30, x, y, angle=angle))
    bush = arcade.SpriteCircle(30, (0, 99, 0))
    bush.position = 450, 200
    level = level_from_sprites(
        [walls], cover=[bush], bounds=arcade.LRBT(0, 500, 0, 400), units_per_metre=32
    )
    assert level.bounds == ((0, 0), (500, 400))
    floor = level.navmesh(radius=0)
    for point in map(tuple, random.uniform(1, 399, (500, 2))):
        assert floor.contains(point) == (not arcade.get_sprites_at_point(point, walls))
    assert floor.contains((450, 200))
    assert not level.line_of_sight((450, 100), (450, 300))


def test_scaled_tiles_leave_no_cracks():
    side = 128 * 0.37
    walls = [arcade.SpriteSolidColor(128, 128, (x + 0.5) * side, 99) for x in range(20)]
    for wall in walls:
        wall.scale = 0.37
    level = level_from_sprites(walls, bounds=(0, 0, 20 * side, 200), units_per_metre=side)
    assert not level.navmesh(radius=0).path((9, 9), (9, 190)).complete


@pytest.fixture
def map_file(tmp_path):
    Image.new("RGB", (16, 16), "grey").save(tmp_path / "tile.png")
    place = {"opacity": 1, "visible": True, "x": 0, "y": 0}
    tiles = {"type": "tilelayer", "name": "Walls", "width": 4, "height": 3, "id": 1}
    spawn = {"id": 1, "name": "player", "point": True, "width": 0, "height": 0, "rotation": 0}
    objects = {"type": "objectgroup", "name": "Things", "draworder": "topdown", "id": 2}
    sizes = {"tilewidth": 16, "tileheight": 16}
    picture = {"image": "tile.png", "imagewidth": 16, "imageheight": 16, "margin": 0, "spacing": 0}
    document = sizes | {
        "type": "map",
        "version": "1.10",
        "tiledversion": "1.10.2",
        "infinite": False,
        "orientation": "orthogonal",
        "renderorder": "right-down",
        "width": 4,
        "height": 3,
        "nextlayerid": 3,
        "nextobjectid": 2,
        "tilesets": [sizes | picture | {"firstgid": 1, "name": "t", "tilecount": 1, "columns": 1}],
        "layers": [
            place | tiles | {"data": [1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1]},
            place | objects | {"objects": [place | spawn | {"x": 40, "y": 8, "type": ""}]},
        ],
    }
    (tmp_path / "map.json").write_text(json.dumps(document))
    return tmp_path / "map.json"


def test_a_tile_map_lies_where_arcade_draws_it(map_file, tmp_path):
    tile_map = arcade.load_tilemap(map_file, scaling=2.5, offset=arcade.Vec2(100.5, -30))
    level = level_from_tile_map(tile_map)
    assert level.units_per_metre == 40
    assert level.marker("player").position == tile_map.object_lists["Things"][0].shape
    floor, walls = level.navmesh(radius=0), tile_map.sprite_lists["Walls"]
    for point in map(tuple, np.random.default_rng(3).uniform(*level.bounds, (200, 2))):
        assert floor.contains(point) == (not arcade.get_sprites_at_point(point, walls))
    lurker.World(level).save(tmp_path / "saved")
    assert lurker.World.load(tmp_path / "saved").level.bounds == ((100.5, -30), (260.5, 90))
    assert level_from_tile_map(tile_map, units_per_metre=20).units_per_metre == 20


def drawn_map(folder, layer, tileset="", picture=(16, 16), settings=""):
    """A map of 8 x 6 tiles of 16 pixels, with one kind of tile."""
    Image.new("RGB", picture, "grey").save(folder / "tile.png")
    (folder / "map.tmx").write_text(
        '<map version="1.10" tiledversion="1.10.2" orientation="orthogonal" infinite="0"'
        ' renderorder="right-down" width="8" height="6" tilewidth="16" tileheight="16"'
        ' nextlayerid="9" nextobjectid="9">'
        f'<tileset firstgid="1" name="t" tilewidth="{picture[0]}" tileheight="{picture[1]}"'
        f' tilecount="1" columns="1" {settings}>'
        f'<image source="tile.png" width="{picture[0]}" height="{picture[1]}"/>{tileset}</tileset>'
        f"{layer}</map>"
    )
    return folder / "map.tmx"


PAINTED = (
    '<layer id="1" name="Walls" width="8" height="6" offsetx="9" offsety="-5">'
    f'<data encoding="csv">{",".join("01"[n in (18, 37)] for n in range(48))}</data></layer>'
)
PLACED = (
    '<objectgroup id="1" name="Walls" offsetx="9" offsety="-5">'
    '<object id="1" gid="1" x="20" y="40" width="24" height="12"/>'
    '<object id="2" gid="1" x="70" y="50" width="16" height="16" rotation="30"/></objectgroup>'
)
SHAPED = (
    '<tileoffset x="6" y="3"/><tile id="0"><objectgroup id="2" draworder="index">'
    '<object id="1" x="2" y="5" width="9" height="7"/></objectgroup></tile>'
)


@pytest.mark.parametrize(
    "layer",
    [PAINTED, PLACED, f'<group id="5" name="All" offsetx="4" offsety="20">{PAINTED}</group>'],
    ids=["painted", "placed", "grouped"],
)
@pytest.mark.parametrize(
    "tiles",
    [
        {"tileset": '<tileoffset x="6" y="3"/>', "settings": 'objectalignment="center"'},
        {"tileset": SHAPED, "settings": 'fillmode="preserve-aspect-fit"'},
        {"picture": (24, 32), "settings": 'tilerendersize="grid"'},
    ],
    ids=["plain", "shaped", "large"],
)
@pytest.mark.parametrize("options", [{}, {"offset": arcade.Vec2(31, 12)}], ids=["", "moved"])
def test_walls_follow_arcade_where_it_differs_from_tiled(tmp_path, layer, tiles, options):
    tile_map = arcade.load_tilemap(
        drawn_map(tmp_path, layer, **tiles),
        scaling=2,
        offset=arcade.Vec2(10, 4),
        layer_options={"Walls": options},
    )
    sprites = tile_map.sprite_lists["Walls"]
    boxes = [shapely.Polygon(sprite.hit_box.get_adjusted_points()) for sprite in sprites]
    assert_walls(level_from_tile_map(tile_map), boxes)


@pytest.mark.parametrize("options", [{}, {"offset": arcade.Vec2(31, 12)}], ids=["", "moved"])
def test_markers_lie_where_arcade_lists_them(tmp_path, options):
    layer = (
        '<objectgroup id="1" name="Things" offsetx="9" offsety="-5">'
        '<object id="1" x="5" y="5"><polyline points="0,0 9,9 20,0"/></object>'
        '<object id="2" name="hero" x="20" y="40"><point/></object></objectgroup>'
    )
    file = drawn_map(tmp_path, layer)
    tile_map = arcade.load_tilemap(file, scaling=2, layer_options={"Things": options})
    level = level_from_tile_map(tile_map, walls=[])
    assert level.marker("hero").position == tile_map.object_lists["Things"][1].shape


def test_a_sprite_that_the_game_has_removed_moves_no_wall(tmp_path):
    tile_map = arcade.load_tilemap(drawn_map(tmp_path, PAINTED))
    tile_map.sprite_lists["Walls"].pop(0)
    walls = [shapely.box(32, 48, 48, 64), shapely.box(80, 16, 96, 32)]
    assert_walls(level_from_tile_map(tile_map), walls)


def test_mistakes_are_named():
    with pytest.raises(lurker.BadValueError, match="level_from_sprites"):
        level_from_tile_map(arcade.SpriteList())
    with pytest.raises(lurker.BadValueError, match=r"walls\[0\]"):
        level_from_sprites([None], units_per_metre=32)


def test_sync():
    sprites = arcade.SpriteList()
    check_sync(
        functools.partial(sync, sprites),
        lambda: arcade.SpriteSolidColor(10, 20),
        lambda sprite: (*sprite.position, sprite.angle),
        lambda sprite: sprite in sprites,
        heading,
    )
