"""Levels that are seen from the side."""

import json
import pickle

import pytest
import shapely

import lurker
from lurker import BadValueError, Level
from lurker.levels._level import geometry_of
from lurker.levels._load import read_level
from lurker.levels._reading import Options

ROWS = [
    "..--..H.",
    "..--..H.",
    "P./#\\^H.",
    "########",
]


def parts(level):
    """The area of each kind of part, in square metres."""
    plan = geometry_of(level).shape
    areas = (plan.outline - plan.floor, plan.side.one_way, plan.side.ladders, plan.side.hazards)
    return [round(area.area, 3) for area in areas]


def tiled(tmp_path, *layers, **header):
    """A map of 4 x 3 tiles. A layer is its name and its cells or objects."""
    made = []
    for name, content in layers:
        if isinstance(content[0], dict):
            objects = [{"id": n + 1, **each} for n, each in enumerate(content)]
            made.append({"type": "objectgroup", "name": name, "objects": objects})
        else:
            data = [int(n in content) for n in range(12)]
            made.append({"type": "tilelayer", "name": name, "width": 4, "height": 3, "data": data})
    tileset = {"firstgid": 1, "name": "t", "tilewidth": 16, "tileheight": 16, "tilecount": 1}
    size = {"width": 4, "height": 3, "tilewidth": 16, "tileheight": 16}
    whole = {"type": "map", "orientation": "orthogonal", "tilesets": [tileset], "layers": made}
    (tmp_path / "map.tmj").write_text(json.dumps(whole | size | header))
    return tmp_path / "map.tmj"


def listed(**values):
    return [{"name": name, "value": value} for name, value in values.items()]


@pytest.mark.parametrize("y_up", [False, True])
def test_a_grid_has_each_kind_of_part(y_up):
    level = Level.from_grid(ROWS, side_view=True, y_up=y_up, cell=16)
    assert level.side_view
    assert level.dimensions == 2
    assert parts(level) == [10, 4, 3, 1]
    assert level.bounds == ((0, 0), (128, 64))
    assert [marker.name for marker in level.markers] == ["P"]
    assert parts(pickle.loads(pickle.dumps(level))) == parts(level)


@pytest.mark.parametrize("y_up", [False, True])
def test_sight_passes_all_but_solids_and_the_sky_is_open(y_up):
    level = Level.from_grid(ROWS, side_view=True, y_up=y_up)

    def sees(*points):
        return level.line_of_sight(*[(x, 4 - y if y_up else y) for x, y in points])

    assert sees((0.5, 0.5), (7.5, 1.5))
    assert not sees((0.5, 2.5), (7.5, 2.5))
    assert sees((2.1, 2.5), (2.6, 2.1))
    assert not sees((2.1, 2.5), (2.9, 2.5))
    assert sees((0.5, 2.5), (0.5, -3))


def test_a_text_map_reads_as_its_grid(tmp_path):
    (tmp_path / "map.txt").write_text("\n".join(ROWS))
    assert parts(lurker.load_level(tmp_path / "map.txt", side_view=True)) == [10, 4, 3, 1]
    other = lurker.load_level(tmp_path / "map.txt", side_view=True, hazards="-", one_way=[])
    assert parts(other) == [10, 0, 3, 4]


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((name, 1) for name in ("OneWay", "one_way platforms", "Jump-through", "SemiSolids")),
        *((name, 2) for name in ("Ladders", "climbable")),
        *((name, 3) for name in ("Spikes", "Lava", "Don't Touch", "DeathZones", "hazard_tiles")),
    ],
)
def test_layers_are_known_by_their_usual_names(tmp_path, name, kind):
    file = tiled(tmp_path, ("Ground", [8, 9, 10]), (name, [5]), (f"{name} background", [0]))
    assert parts(lurker.load_level(file, side_view=True)) == [3, *(n == kind for n in (1, 2, 3))]


def test_objects_are_known_by_their_properties(tmp_path):
    box = {"x": 0, "y": 0, "width": 16, "height": 16}
    things = [
        box | {"properties": listed(**{key: True})} for key in ("oneWay", "is_ladder", "deadly")
    ]
    spike = box | {"x": 32, "name": "Spike"}
    file = tiled(tmp_path, ("Walls", [8]), ("Things", things), ("Enemies", [spike]))
    assert parts(lurker.load_level(file, side_view=True)) == [1, 1, 1, 1]


def test_platforms_are_one_way_beside_other_ground_and_the_arguments_decide(tmp_path):
    def read(*layers, **given):
        found = read_level(tiled(tmp_path, *layers), Options(side_view=True, **given))
        return parts(found.level)[:2], " ".join(found.notes)

    both = ("Terrain", [8, 9]), ("Platforms", [5])
    assert read(*both)[0] == [2, 1]
    assert "'Platforms' is taken as one-way" in read(*both)[1]
    assert read(both[1])[0] == [1, 0]
    assert "'Platforms' is taken as solid" in read(both[1])[1]
    assert read(*both, one_way=[])[0] == [3, 0]
    assert read(*both, walls=["Terrain", "Platforms"]) == ([3, 0], "")
    assert read(both[1], one_way="Platforms") == ([0, 1], "")


def test_a_platformer_that_is_read_from_above_gets_a_hint(tmp_path):
    assert "side_view=True" in read_level(tiled(tmp_path, ("Platforms", [8])), Options()).notes[0]
    assert not read_level(tiled(tmp_path, ("Walls", [8])), Options()).notes


def test_moving_platforms_are_read_from_a_track_a_line_or_arcades_bounds(tmp_path):
    rail = {"x": 0, "y": 12, "width": 48, "height": 8}
    line = {"x": 8, "y": 8, "name": "lift", "polyline": [{"x": 0, "y": 0}, {"x": 0, "y": 32}]}
    bounds = listed(change_y=1, boundary_bottom=0, boundary_top=40)
    things = [
        rail | {"properties": listed(platform=True, speed=32)},
        rail | {"name": "saw", "properties": listed(platform=False, speed=32)},
        line | {"properties": listed(speed=16, width=32)},
    ]
    sprite = {"x": 16, "y": 24, "width": 16, "height": 8, "properties": bounds}
    file = tiled(
        tmp_path, ("Ground", [8]), ("Moving Objects", things), ("Moving Platforms", [sprite])
    )
    level = lurker.load_level(file, side_view=True, y_up=True)
    assert parts(level) == [1, 0, 0, 0]
    assert geometry_of(pickle.loads(pickle.dumps(level))).shape.side.tracks == (
        ((0, 2), (3, 2), 1.5, 2, 0),
        ((0.5, 2.5), (0.5, 0.5), 2, 1, 0),
        ((1.5, 0.5), (1.5, 2.5), 1, 3.75, 0.5),
    )


def test_rects_make_a_side_view_with_air_above_it():
    pytest.importorskip("pygame")
    from lurker.engines.pygame import level_from_rects

    level = level_from_rects(
        [(0, 90, 100, 10)],
        units_per_metre=10,
        side_view=True,
        one_way=[(10, 60, 20, 5)],
        ladders=[(50, 50, 10, 40)],
        hazards=[(80, 80, 10, 10)],
    )
    assert parts(level) == [10, 1, 4, 1]
    assert level.bounds == ((0, 10), (100, 100))


def test_what_makes_no_sense_is_refused(tmp_path):
    with pytest.raises(BadValueError, match="ladders= is for platformers"):
        Level.from_grid(ROWS, ladders="H")
    with pytest.raises(BadValueError, match="hazards= is for platformers"):
        lurker.load_level(tiled(tmp_path, ("Walls", [8])), hazards="Walls")
    with pytest.raises(lurker.LurkerError, match="isometric, so it cannot be a side view"):
        lurker.load_level(tiled(tmp_path, ("Walls", [8]), orientation="isometric"), side_view=True)
    with pytest.raises(lurker.LurkerError, match="ladders= names 'Vines'"):
        lurker.load_level(tiled(tmp_path, ("Walls", [8])), side_view=True, ladders="Vines")
    with pytest.raises(BadValueError, match="no navmesh"):
        Level.from_grid(ROWS, side_view=True).navmesh()


def test_real_platformers(data):
    def load(name):
        return lurker.load_level(data / "platformers" / name, side_view=True)

    pirate = load("pirate/levels/0.tmx")
    assert parts(pirate)[:3] == [208, 10, 0]
    assert len(geometry_of(pirate).shape.side.tracks) == 3
    assert parts(load("arcade/map2_level_1.json"))[1:] == [0, 0, 4]
    cave = load("Typical_2D_platformer_example.ldtk")
    assert parts(cave) == [636, 0, 21, 0]
    assert len(shapely.get_parts(geometry_of(cave).shape.side.ladders)) == 3


def test_arcades_tile_map_and_its_sprites_agree():
    arcade = pytest.importorskip("arcade", exc_type=ImportError)
    from lurker.engines.arcade import level_from_sprites, level_from_tile_map

    file = arcade.resources.resolve(":resources:tiled_maps/map_with_ladders.json")
    tile_map = arcade.load_tilemap(file, scaling=0.5, lazy=True)
    lists = tile_map.sprite_lists
    by_sprites = level_from_sprites(
        lists["Platforms"],
        ladders=lists["Ladders"],
        platforms=lists["Moving Platforms"],
        side_view=True,
        units_per_metre=64,
    )
    for level in (level_from_tile_map(tile_map, side_view=True), by_sprites):
        (track,) = geometry_of(level).shape.side.tracks
        top = geometry_of(level).frame.flat.point_out(*track.b, 0)[1]
        assert (top, track.speed) == pytest.approx((580, 60 / 64))
        assert 4 < parts(level)[2] <= 6
