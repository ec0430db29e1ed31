import json
import pickle

import numpy as np
import pytest
import shapely
from level_files import assert_walls, cell_boxes

import lurker
from lurker import Level, Marker
from lurker.geometry._tracing import trace
from lurker.levels._level import geometry_of, level_from_data, level_to_data

SQUARE = [(0, 0), (10, 0), (10, 10), (0, 10)]
FLOOR = [(0, 0, 0), (0, 0, 10), (10, 0, 10), (10, 0, 0)], [(0, 1, 2), (0, 2, 3)]


def test_tracing_equals_a_union_of_single_cells():
    random = np.random.default_rng(3)
    for _ in range(150):
        cells = random.random(random.integers(1, 12, 2)) < random.uniform(0.3, 0.9)
        traced = trace(cells)
        assert traced.is_valid
        assert traced.symmetric_difference(shapely.union_all(cell_boxes(cells))).is_empty


def test_tracing_leaves_no_corner_on_a_straight_wall():
    assert shapely.get_num_coordinates(trace(np.ones((30, 40), bool))) == 5


@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize(
    "form",
    [
        lambda cells, rows: cells,
        lambda cells, rows: cells.astype(int).tolist(),
        lambda cells, rows: np.asfortranarray(cells),
        lambda cells, rows: rows,
        lambda cells, rows: [list(row) for row in rows],
        lambda cells, rows: "\n" + "".join(f"    {row}\n" for row in rows) + "    ",
    ],
)
def test_every_form_of_grid_gives_the_same_walls(form, y_up):
    cells = np.random.default_rng(5).random((7, 11)) < 0.4
    rows = ["".join(".#"[int(wall)] for wall in row) for row in cells]
    level = Level.from_grid(form(cells, rows), cell=32, y_up=y_up)
    assert (level.bounds, level.units_per_metre) == (((0, 0), (352, 224)), 32)
    assert_walls(level, cell_boxes(cells[::-1] if y_up else cells, 32))


def test_a_level_keeps_its_own_copy_of_an_array():
    cells = np.zeros((3, 3), bool)
    level = Level.from_grid(cells)
    cells[:] = True
    assert_walls(level, [])
    assert not geometry_of(level).shape.cells.solid.any()


def test_letters_become_markers():
    level = Level.from_grid(["P.g", "#~G"], cell=10, y_up=True)
    assert [(m.name, m.position) for m in level.markers] == [
        ("P", (5, 15)),
        ("g", (25, 15)),
        ("G", (25, 5)),
    ]
    assert level.marker("G").position == (25, 5)
    assert level.marker("p").points == ((5, 15),)
    assert len(set(level.markers)) == 3
    with pytest.raises(lurker.BadValueError, match="no marker 'boss'"):
        level.marker("boss")


def test_cover_blocks_only_sight_and_barriers_only_movement():
    wall = [[(4, -1), (5, -1), (5, 11), (4, 11)]]
    rows = ["....x....."] * 10
    for role in ("cover", "barriers"):
        for level in (
            Level.from_grid(rows, **{role: "x"}),
            Level.from_polygons(SQUARE, **{role: wall}),
        ):
            assert level.line_of_sight((1, 5), (9, 5)) == (role == "barriers")
            assert level.navmesh().path((1, 5), (9, 5)).complete == (role == "cover")
            assert not level.markers


def test_polygons_may_overlap_cross_themselves_and_leave_the_outline():
    bow = [(1, 1), (3, 3), (3, 1), (1, 3)]
    boxes = [shapely.box(5, 5, 8, 8), shapely.box(7, 7, 12, 9, ccw=False)]
    level = Level.from_polygons(SQUARE, [bow, *(box.exterior.coords for box in boxes)])
    halves = [shapely.Polygon([(x, 1), (2, 2), (x, 3)]) for x in (1, 3)]
    assert_walls(level, boxes + halves)


def test_a_level_moved_by_a_million_is_the_same_inside():
    shape = np.array([(2.25, 2), (7, 3.5), (4, 8)])
    near, far = (Level.from_polygons(np.add(SQUARE, by), [shape + by]) for by in (0, 1e6))
    assert far.bounds == ((1e6, 1e6), (1e6 + 10, 1e6 + 10))
    assert geometry_of(far).shape.floor.equals_exact(geometry_of(near).shape.floor, 0)


@pytest.mark.parametrize("up", ["y", "z"])
def test_a_height_map_faces_up_and_has_holes_where_it_is_masked(up):
    heights = np.ma.masked_array(np.tile(np.arange(6.0), (5, 1)), mask=False)
    heights[2, 4] = np.ma.masked
    level = Level.from_heightmap(heights, cell=2, height=0.5, up=up)

    def point(x, along, rise):
        return (x, rise, along) if up == "y" else (x, along, rise)

    assert level.bounds == (point(0, 0, 0), point(10, 8, 2.5))
    assert level.line_of_sight(point(3, 1, 9), point(3, 1, 0.76))
    assert not level.line_of_sight(point(3, 1, 9), point(3, 1, 0.74))
    assert level.line_of_sight(point(8.1, 4.2, 9), point(8.1, 4.2, -9))
    a, b, c = geometry_of(level).shape.vertices[geometry_of(level).shape.triangles.T]
    assert (np.cross(b - a, c - a)[:, 2] > 0).all()


@pytest.mark.parametrize("choice", [[1], [False, True]])
def test_triangles_can_be_barriers(choice):
    level = Level.from_triangles(*FLOOR, barriers=choice)
    seen = level.lines_of_sight([(1, 1, 9), (9, 1, 1)], [(1, -1, 9), (9, -1, 1)])
    assert seen.tolist() == [False, True]


def test_a_navmesh_is_baked_once_for_each_size_in_the_games_units():
    level = Level.from_grid(["....."] * 4, cell=32)
    assert level.navmesh(radius=16).area == pytest.approx(128 * 96, rel=1e-3)
    assert level.navmesh(radius=0).area == pytest.approx(160 * 128)
    wide = lurker.Profile().replace(body={"radius": 0.5})
    assert level.navmesh(wide) is level.navmesh(radius=16, height=3)
    assert level.navmesh() is level.navmesh(lurker.Profile())


def test_a_scale_that_looks_wrong_gets_a_warning():
    screen = np.multiply(SQUARE, 60), [np.multiply(SQUARE, 4) + 100]
    with pytest.warns(lurker.LurkerWarning, match="smaller than a pixel.*units_per_metre"):
        Level.from_polygons(*screen).navmesh()
    with pytest.warns(lurker.LurkerWarning, match="far beyond"):
        geometry_of(Level.from_polygons(SQUARE)).check_scale(0.3, 400)
    with pytest.warns(lurker.LurkerWarning, match="only 0.01 m across"):
        Level.from_triangles(*FLOOR, units_per_metre=1000)


@pytest.mark.filterwarnings("error")
def test_a_sound_scale_gets_no_warning():
    screen = np.multiply(SQUARE, 60), [np.multiply(SQUARE, 4) + 100]
    assert Level.from_polygons(*screen, units_per_metre=32).navmesh().area > 0
    assert Level.from_polygons(screen[0], [np.multiply(SQUARE, 0.4) + 100]).navmesh().area > 0


@pytest.mark.parametrize(
    "level",
    [
        Level.from_grid(["P#~", "..="], cell=0.7, y_up=True, cover="~", barriers="="),
        Level.from_polygons(SQUARE, markers=[Marker(position=(1, 2), properties={"a": [1]}, id=3)]),
        Level.from_triangles(*FLOOR, cover=[0], navmesh=FLOOR, units_per_metre=3),
    ],
    ids=repr,
)
def test_a_level_survives_saving_exactly(level):
    meta, arrays = level_to_data(level)
    for copy in (
        level_from_data(json.loads(json.dumps(meta)), arrays),
        pickle.loads(pickle.dumps(level)),
    ):
        again, again_arrays = level_to_data(copy)
        assert (again, copy.markers, copy.bounds) == (meta, level.markers, level.bounds)
        np.testing.assert_equal(again_arrays, arrays)
    for lost in arrays.keys() - {"ready_vertices"}:
        with pytest.raises(lurker.BadValueError, match="damaged"):
            level_from_data(meta, {name: arrays[name] for name in arrays if name != lost})


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Level.from_grid([]), "empty"),
        (lambda: Level.from_grid(None), "list of strings"),
        (lambda: Level.from_grid("level.txt"), "load_level"),
        (lambda: Level.from_grid(["...", ".."]), "row 1 has 2 cells"),
        (lambda: Level.from_grid(["##"]), "no floor"),
        (lambda: Level.from_grid([".."], cell=0), "cell"),
        (lambda: Level.from_grid([".."], units_per_metre=np.nan), "units_per_metre"),
        (lambda: Level.from_grid(np.zeros((2, 2, 2))), "2D array"),
        (lambda: Level.from_grid([[0, np.nan]]), "NaN"),
        (lambda: Level.from_grid(np.broadcast_to(False, (10**5, 10**5))), "limit"),
        (lambda: Level.from_grid([".."], cover=[[True]]), "cover has the shape"),
        (lambda: Level.from_grid([".."], markers=["P"]), "Marker"),
        (lambda: Level.from_polygons(SQUARE[:2]), "at least 3"),
        (lambda: Level.from_polygons(SQUARE, SQUARE), r"obstacles\[0\]"),
        (lambda: Level.from_polygons(SQUARE, [[(0, 0), (1, 1), (2, 2)]]), "no area"),
        (lambda: Level.from_polygons([*SQUARE, (np.nan, 0)]), "finite"),
        (lambda: Level.from_polygons(np.multiply(SQUARE, 1e7)), "units_per_metre"),
        (lambda: Level.from_triangles([], []), "empty"),
        (lambda: Level.from_triangles(FLOOR[0], [(0, 1, 4)]), "vertex 4"),
        (lambda: Level.from_triangles(FLOOR[0], [(0, 1, 2, 3)]), "shape"),
        (lambda: Level.from_triangles(np.multiply(FLOOR[0], np.nan), FLOOR[1]), "NaN"),
        (lambda: Level.from_triangles(np.multiply(FLOOR[0], 1000), FLOOR[1]), "too large.*=1000"),
        (lambda: Level.from_triangles(*FLOOR, up="x"), "up must be"),
        (lambda: Level.from_triangles(*FLOOR, cover=[2]), "cover"),
        (lambda: Level.from_heightmap([[0, 1], [np.nan, 1]]), r"NaN.*\[1, 0\]"),
        (lambda: Level.from_grid([".."]).navmesh(0.5), "radius="),
        (lambda: Level.from_grid([".."]).navmesh(radius=-1), "radius"),
        (lambda: Level.from_grid([".."]).line_of_sight((0, 0, 0), (1, 1)), "2D"),
        (lambda: Level.from_grid([".."]).lines_of_sight([(0, 0)], []), "as many"),
    ],
)
def test_bad_arguments_are_named(make, message):
    with pytest.raises(lurker.BadValueError, match=message):
        make()
