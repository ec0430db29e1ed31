from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
import trimesh
from level_files import assert_walls

import lurker
from lurker import load_level
from lurker.levels._level import geometry_of

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("name", "wall_cells"),
    [
        ("tiled/community-rpg/maps/dungeon_lvl_three_maze.json", 4468),
        ("tiled/excalibur/formats/example-city-zstd.tmx", 851),
        ("ldtk/Typical_TopDown_example.ldtk", 200),
        ("ldtk/Entities.ldtk", 1069),
        ("ldtk/SeparateLevelFiles.ldtk", 18),
        ("ldtk/SeparateLevelFiles/World_Level_0.ldtkl", 18),
        ("grids/arena.map", 347),
    ],
)
def test_maps_of_whole_cells(data, name, wall_cells):
    level = load_level(data / name)
    step = level.units_per_metre
    centres = (
        np.mgrid[tuple(slice(step / 2, end, step) for end in level.bounds[1])].reshape(2, -1).T
    )
    assert (~level.lines_of_sight(centres, centres)).sum() == wall_cells


@pytest.mark.parametrize(
    ("name", "wall", "floor"),
    [
        ("arcade/map_with_ladders.json", (1400, 960), (2284, 1770)),
        ("bevy_ecs_tiled/maps/orthogonal/group_layers.tmx", (255, 100), (180, 110)),
        ("excalibur/isometric/isometric.tmx", (80, 72), (79, 27)),
        ("sticker-knight/map/sandbox.tmx", (100, 1040), (109, 900)),
    ],
)
def test_maps_of_shapes(data, name, wall, floor):
    level = load_level(data / "tiled" / name)
    assert level.lines_of_sight([wall, floor], [wall, floor]).tolist() == [False, True]


def test_every_zombie_has_a_path_to_the_player(data):
    file = data / "tiled/kidscancode/level1.tmx"
    level = load_level(file)
    rectangles = [
        [float(found.get(key)) for key in ("x", "y", "width", "height")]
        for found in ElementTree.parse(file).findall(".//object[@name='wall']")
    ]
    assert_walls(level, [shapely.box(x, y, x + w, y + h) for x, y, w, h in rectangles])
    zombies = [marker.position for marker in level.markers if marker.name == "zombie"]
    assert len(zombies) == 30
    nav = level.navmesh()
    for zombie in zombies:
        assert nav.contains(zombie)
        assert nav.path(zombie, level.marker("player").position).complete


def test_twins_in_xml_and_json_are_one_level(data):
    folder = data / "tiled/excalibur/orthogonal-infinite"
    one, other = (load_level(folder / f"orthogonal-infinite.{kind}") for kind in ("tmx", "tmj"))
    assert one.bounds == other.bounds
    assert (
        geometry_of(one).shape.floor.symmetric_difference(geometry_of(other).shape.floor).area
        < 1e-4
    )
    positions = [[marker.position for marker in level.markers] for level in (one, other)]
    np.testing.assert_allclose(*positions, atol=1e-3)


def test_a_map_that_marks_no_walls_needs_them_named(data):
    file = data / "tiled/pytiled_parser/hexagonal/map.tmx"
    with pytest.raises(lurker.BadFileError, match=r"'Tile Layer 1'.*walls="):
        load_level(file)
    hexagon = 14 * 9
    assert load_level(file, walls=[5, 7]).navmesh(radius=0).area == pytest.approx(78 * hexagon)


@pytest.mark.parametrize(
    "name", ["dungeon.obj", "nav_test.obj", "undulating.obj", "level.glb", "zdm2.glb"]
)
def test_meshes_agree_with_trimesh(data, name):
    level = load_level(data / "meshes" / name)
    theirs = trimesh.load(data / "meshes" / name, force="mesh", process=False)
    np.testing.assert_allclose(level.bounds, theirs.bounds, atol=1e-4)
    ours = trimesh.Trimesh(
        geometry_of(level).shape.vertices, geometry_of(level).shape.triangles, process=False
    )
    assert len(ours.faces) == len(theirs.faces)
    # trimesh splits concave faces wrongly, so an OBJ's area comes from its polygons themselves.
    area = area_of_faces(data / "meshes" / name) if name.endswith(".obj") else theirs.area
    assert ours.area == pytest.approx(area, rel=1e-3)


def area_of_faces(file):
    lines = [line.split() for line in file.read_text().splitlines() if line.strip()]
    points = np.array([words[1:4] for words in lines if words[0] == "v"], float)
    faces = [[int(w.split("/")[0]) - 1 for w in words[1:]] for words in lines if words[0] == "f"]
    rings = (points[face] - points[face[0]] for face in faces)
    return sum(np.linalg.norm(np.cross(ring[:-1], ring[1:]).sum(axis=0)) / 2 for ring in rings)
