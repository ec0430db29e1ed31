import json

import numpy as np
import pytest
import shapely
from level_files import assert_walls, cell_boxes, ldtk_layer, ldtk_level, write_ldtk

import lurker
from lurker import load_level
from lurker.levels._level import geometry_of

VALUES = np.random.default_rng(6).integers(0, 4, (6, 8))


@pytest.fixture
def file(tmp_path):
    return tmp_path / "game.ldtk"


def entity(pivot=(0, 0), **fields):
    listed = [{"__identifier": k, "__type": t, "__value": v} for k, (t, v) in fields.items()]
    box = {"px": [64, 48], "width": 20, "height": 10, "__pivot": pivot}
    return {"__identifier": "Guard", "iid": "a-1", "fieldInstances": listed} | box


@pytest.mark.parametrize(
    ("pivot", "centre"),
    [((0, 0), (74, 53)), ((0.5, 0.5), (64, 48)), ((0.5, 1), (64, 43)), ((1, 1), (54, 43))],
)
def test_entities_are_where_the_editor_shows_them(file, pivot, centre):
    write_ldtk(
        file, ldtk_level("A", ldtk_layer("Things", entities=[entity(pivot)], offset=(3, -2)))
    )
    (marker,) = load_level(file, walls=[]).markers
    assert (marker.name, marker.id, marker.layer) == ("Guard", "a-1", "Things")
    assert marker.position == (centre[0] + 3, centre[1] - 2)
    assert marker.points[0] == (centre[0] - 7, centre[1] - 7)


@pytest.mark.parametrize("y_up", [False, True])
def test_point_fields_are_in_pixels_and_a_list_of_them_is_a_route(file, y_up):
    cells = [{"cx": 1, "cy": 0}, {"cx": 2, "cy": 4}]
    guard = entity(
        (0.5, 0.5), life=("Int", 3), home=("Point", cells[1]), patrol=("Array<Point>", cells)
    )
    write_ldtk(file, ldtk_level("A", ldtk_layer("Things", entities=[guard])))
    marker = load_level(file, walls=[], y_up=y_up).marker("guard")
    first, second = ((24, 88), (40, 24)) if y_up else ((24, 8), (40, 72))
    assert marker.points == ((64, 48), first, second)
    assert marker.properties == {"life": 3, "home": [*second], "patrol": [[*first], [*second]]}


@pytest.mark.parametrize(
    ("layer", "names", "walls", "solid"),
    [
        ("Map", ["grass", "Walls", "water"], None, [2]),
        ("Collisions", ["dirt", "ladder", "stone"], None, [1, 3]),
        ("Collisions", ["walls", "water", None], None, [1, 3]),
        ("IntGrid", [None, None, None], None, [1]),
        ("Map", ["grass", "walls", "water"], ["WATER", 1], [1, 3]),
        ("Map", ["grass", "rock", "water"], "map", [1, 2, 3]),
        ("Map", ["grass", "rock", "water"], lambda part: part.number > 1, [2, 3]),
    ],
)
def test_which_values_are_walls(file, layer, names, walls, solid):
    write_ldtk(file, ldtk_level("A", ldtk_layer(layer, values=VALUES)), names={layer: names})
    level = load_level(file, walls=walls)
    assert_walls(level, cell_boxes(np.isin(VALUES, solid), 16))
    assert (geometry_of(level).shape.cells.solid == np.isin(VALUES, solid)).all()
    assert level.units_per_metre == 16


def test_the_oldest_files_list_only_filled_cells(file):
    listed = [{"coordId": int(index), "v": 0} for index in np.flatnonzero(VALUES == 1)]
    layer = ldtk_layer("Walls", values=VALUES, offset=(4, 8)) | {"intGrid": listed}
    del layer["intGridCsv"]
    level = load_level(write_ldtk(file, ldtk_level("A", layer)))
    assert_walls(level, cell_boxes(VALUES == 1, 16, (4, 8)))


@pytest.mark.parametrize("layout", ["within", "separate", "worlds"])
def test_choosing_among_levels(file, layout):
    levels = [
        ldtk_level(name, ldtk_layer("Map", values=(n == VALUES) * 1)) for n, name in enumerate("AB")
    ]
    names = {"Map": ["walls"]}
    if layout == "separate":
        (file.parent / "game").mkdir()
        for level in levels:
            path = f"game/{level['identifier']}.ldtkl"
            (file.parent / path).write_text(json.dumps(level))
            level |= {"layerInstances": None, "externalRelPath": path}
    if layout == "worlds":
        write_ldtk(file, names=names, worlds=[{"levels": [level]} for level in levels])
    else:
        write_ldtk(file, *levels, names=names)
    for choice, value in ((None, 0), ("b", 1), (1, 1)):
        assert_walls(load_level(file, level=choice), cell_boxes(value == VALUES, 16))
    with pytest.raises(lurker.BadFileError, match=r"no level 'Cellar'.*A, B"):
        load_level(file, level="Cellar")
    if layout == "separate":
        assert_walls(load_level(file.parent / "game/B.ldtkl"), cell_boxes(VALUES == 1, 16))
        (file.parent / "game/B.ldtkl").unlink()
        with pytest.raises(lurker.BadFileError, match=r"B.ldtkl' is missing"):
            load_level(file, level="B")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("layer", "names", "solid"),
    [("Collisions", ["dirt", "ladder", "stone"], [1, 3]), ("IntGrid", [None] * 3, [1])],
)
def test_an_unused_value_named_like_a_wall_changes_nothing(file, layer, names, solid):
    level = ldtk_level("A", ldtk_layer(layer, values=VALUES))
    write_ldtk(file, level, names={layer: [*names, "cracked_wall"]})
    assert_walls(load_level(file), cell_boxes(np.isin(VALUES, solid), 16))


def test_an_empty_int_grid_leaves_a_tile_layer_its_walls(file):
    tiles = ldtk_layer("Walls", values=VALUES) | {
        "__type": "Tiles",
        "gridTiles": [{"px": [32, 16]}],
    }
    write_ldtk(file, ldtk_level("A", ldtk_layer("Collisions", values=VALUES * 0), tiles))
    assert_walls(load_level(file), [shapely.box(32, 16, 48, 32)])


def test_a_level_that_never_uses_its_wall_value_gets_a_warning(file):
    names = {"Map": ["grass", "rock", "water", "wall"]}
    write_ldtk(file, ldtk_level("A", ldtk_layer("Map", values=VALUES)), names=names)
    with pytest.warns(lurker.LurkerWarning, match=r"no walls.*'wall'.*'rock'"):
        assert_walls(load_level(file), [])
