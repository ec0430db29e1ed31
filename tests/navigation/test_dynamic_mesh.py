"""Edits to a mesh, against shapely and against baking the edited level afresh."""

import math

import numpy as np
import pytest
import shapely
from mesh_oracles import (
    Sightlines,
    check_joins,
    corners_of,
    edges_in_use,
    outlines_of,
    random_level,
    random_shape,
    two_storeys,
    union_of,
)

import lurker
from lurker.levels._level import geometry_of
from lurker.navigation._dynamic_mesh import DynamicMesh
from lurker.navigation._editor import Editor

pytestmark = pytest.mark.filterwarnings("ignore:.*cuts the level apart")


def box(*bounds):
    return corners_of(shapely.box(*bounds))


class Ground:
    """A live mesh of a level with y as the game has it, in metres."""

    def __init__(self, level, radius):
        self.live = DynamicMesh(level.navmesh(radius=radius))
        self.frame = geometry_of(level).frame
        self.shift = np.array(self.frame.origin[:2])

    def at(self, *point):
        return self.frame.point_in(point, "point")

    def block(self, key, corners, bottom=0.0, top=2.0):
        floor = self.frame.origin[2]
        self.live.block(key, corners - self.shift, bottom - floor, top - floor)

    def paint(self, key, corners, area):
        self.live.paint(key, corners - self.shift, 0.0, 0.0, area)

    def path(self, start, goal, costs=None):
        return self.live.path(self.at(*start), self.at(*goal), costs)

    def shape(self):
        self.live.refresh()
        check_joins(self.live.mesh)
        return union_of([outline + self.shift for outline in outlines_of(self.live.mesh)])

    def count(self):
        self.live.refresh()
        return int((self.live.mesh.polygons["count"] > 0).sum())


def priced(**prices):
    costs = np.ones(32)
    for name, price in prices.items():
        costs[int(name.removeprefix("area"))] = price
    return costs


def room(width=30, depth=20):
    return lurker.Level.from_polygons(box(0, 0, width, depth))


@pytest.mark.parametrize(("seed", "radius"), [(0, 0.0), (1, 0.3), (2, 0.6)])
def test_random_blockers_leave_what_shapely_leaves(seed, radius):
    level, floor = random_level(seed, count=6)
    rng, ground, shapes = np.random.default_rng(seed), Ground(level, radius), {}
    for step in range(60):
        key = int(rng.integers(8))
        if rng.random() < 0.25:
            ground.live.unblock(key)
            shapes.pop(key, None)
        else:
            shapes[key] = random_shape(rng, 20)
            ground.block(key, corners_of(shapes[key]))
        if step % 3 == 0:
            free, shape = floor.difference(shapely.union_all([*shapes.values()])), ground.shape()
            assert shape.difference(free.buffer(-0.999 * radius, quad_segs=32)).area < 1e-6
            assert free.buffer(-1.04 * radius, quad_segs=32).difference(shape).area < 1e-6

    shape = ground.shape().buffer(1e-8, join_style="mitre")
    oracle = Sightlines(shape.simplify(1e-7).buffer(1e-7, join_style="mitre"))
    points = rng.uniform(0, 20, (90, 2))
    points = points[shapely.contains_xy(shape, *points.T)]
    for start, goal in zip(points[::2], points[1::2], strict=False):
        path, expected = ground.path(start, goal), oracle.distance(start, goal)
        assert path.length == pytest.approx(expected, abs=1e-4) or expected == math.inf
        assert ground.live.reachable(ground.at(*start), ground.at(*goal)) == (expected < math.inf)


@pytest.mark.parametrize(("radius", "y_up"), [(0.0, False), (0.35, True), (0.8, False)])
def test_digging_and_building_match_a_fresh_bake(radius, y_up):
    rng = np.random.default_rng(3)
    solid = rng.random((21, 26)) < 0.12
    ground = Ground(lurker.Level.from_grid(solid, y_up=y_up), radius)
    original, first_count = solid.copy(), ground.count()
    for _ in range(15):
        cells, fill = rng.integers(0, (26, 21), (8, 2), np.int32), bool(rng.integers(2))
        if not fill:
            cells = np.argwhere(solid)[rng.integers(0, solid.sum(), 8), ::-1].astype(np.int32)
        ground.live.set_cells(cells, fill)
        solid[cells[:, 1], cells[:, 0]] = fill
        fresh = lurker.Level.from_grid(solid, y_up=y_up).navmesh(radius=radius)
        ground.live.refresh()
        for start, goal in rng.uniform(0, 21, (25, 2, 2)):
            if fresh.contains(start) and fresh.contains(goal):
                ours, theirs = ground.path(start, goal), fresh.path(start, goal)
                assert ours.complete == theirs.complete
                assert not ours.complete or ours.length == pytest.approx(theirs.length, abs=1e-5)
        if radius:
            assert ground.shape().symmetric_difference(union_of(fresh.polygons)).area < 1e-4
    for fill in (True, False):
        ground.live.set_cells(np.argwhere(original == fill)[:, ::-1], fill)
    assert ground.count() == first_count


def test_a_level_with_no_grid_cannot_be_dug():
    with pytest.raises(lurker.LurkerError, match="grid"):
        Ground(room(), 0.3).live.set_cells(np.zeros((1, 2), np.int32), True)


def test_a_door_parts_and_joins_islands_and_the_mesh_does_not_wear():
    level = lurker.Level.from_grid(["....#....", ".........", "....#...."])
    ground, sizes = Ground(level, 0.3), []
    first_count = ground.count()
    for cycle in range(300):
        ground.block(1, box(4.4, 1, 4.6, 2))
        ground.block(2, box(1, 0, 1.5, 0.5) + np.array([cycle % 7 / 5, 0]))
        shut = ground.path((0.5, 1.5), (8, 1.5))
        assert not shut.complete
        assert shut.points[-1] == pytest.approx((4.1, 1.5))
        ground.live.unblock(1)
        ground.live.unblock(2)
        assert ground.path((0.5, 1.5), (8, 1.5)).length == pytest.approx(7.5)
        assert ground.count() == first_count
        sizes.append([len(rows) for rows in ground.live.mesh[:4]])
    assert sizes[-1] == sizes[0]
    assert level.navmesh(radius=0.3).path((0.5, 1.5), (8, 1.5)).complete


def test_moving_an_obstacle_leaves_far_polygons_alone():
    ground = Ground(room(200, 200), 0.4)
    for key in range(100):
        ground.block(key, box(10, 10, 11, 11) + 19 * np.array(divmod(key, 10)))
    ground.live.refresh()
    before = ground.live.revision
    ground.block(55, box(105.2, 105, 106.2, 106))
    assert ground.shape().area == pytest.approx(199.2**2 - 100 * 3.1145, rel=1e-4)
    assert 0 < (ground.live.mesh.polygons["born"] > before).sum() < 40


def test_a_door_with_no_thickness_still_blocks_a_point():
    ground = Ground(room(), 0.0)
    ground.block(1, np.array([(10.0, -1), (10, 21)]))
    assert not ground.path((1, 1), (20, 1)).complete


def test_a_mesh_that_is_wholly_blocked_still_answers():
    ground = Ground(room(), 0.3)
    ground.block(1, box(-1, -1, 31, 21))
    here = ground.at(5, 5)
    assert ground.live.nearest(here, math.inf) is None
    assert ground.live.random_point(here, 0.0, 5.0, 1) is None
    assert ground.live.slide(here, ground.at(6, 6)) == here
    assert not ground.path((5, 5), (9, 9)).complete
    assert not ground.live.reachable(here, here)
    ground.live.unblock(1)
    assert ground.path((5, 5), (9, 8)).length == pytest.approx(5)


def test_costs_and_bans_steer_paths():
    ground = Ground(room(), 0.0)
    ground.paint(1, box(10, 0, 20, 14), 3)
    start, goal, detour = (5, 10), (25, 10), 10 + 2 * math.hypot(5, 4)
    assert ground.path(start, goal).length == pytest.approx(20)
    assert ground.path(start, goal, priced(area3=1.05)).length == pytest.approx(20, rel=0.01)
    assert ground.path(start, goal, priced(area3=4)).length == pytest.approx(detour)
    assert ground.path(start, goal, priced(area3=math.inf)).length == pytest.approx(detour)
    assert ground.path((15, 5), goal, priced(area3=math.inf)).complete
    stopped = ground.path(start, (12, 5), priced(area3=math.inf))
    assert not stopped.complete
    assert stopped.points[-1] == pytest.approx((10, 5))

    ground.paint(2, box(9, 9, 21, 11), 0)
    assert ground.path(start, goal, priced(area3=math.inf)).length == pytest.approx(20)


def test_random_points_keep_to_the_near_side_of_a_ban():
    ground = Ground(room(), 0.3)
    ground.paint(1, box(14, 0, 16, 20), 1)
    centre, costs = ground.at(12, 10), priced(area1=math.inf)
    points = [ground.live.random_point(centre, 2.0, 9.0, seed, costs) for seed in range(200)]
    assert all(2 <= math.dist(point, centre) <= 9 for point in points)
    assert max(ground.frame.point_out(*point)[0] for point in points) <= 14


def test_links_join_islands_one_way_or_both():
    ground = Ground(lurker.Level.from_grid(["....#...."] * 5), 0.25)
    west, east = (0.5, 2.5), (8.5, 2.5)
    ground.live.link(7, ground.at(3.5, 0.5), ground.at(5.5, 0.5), False, 2)
    over = ground.path(west, east)
    assert over.complete
    assert np.allclose(over.points, [west, (3.5, 0.5), (5.5, 0.5), east])
    assert not ground.path(east, west).complete
    assert not ground.path(west, east, priced(area2=math.inf)).complete

    ground.live.link(7, ground.at(3.5, 0.5), ground.at(5.5, 0.5), True, 2)
    assert ground.path(east, west).length == pytest.approx(over.length)
    ground.block(1, box(5, 0, 6, 1))
    assert not ground.path(east, west).complete
    ground.live.unblock(1)
    assert ground.path(east, west).complete
    ground.live.unlink(7)
    assert not ground.path(east, west).complete


def test_distances_go_round_walls_and_stop_at_their_limit():
    ground = Ground(lurker.Level.from_grid(["..#..#.", "..#..#.", ".....#."]), 0.0)
    starts = np.array([ground.at(1, 1)] * 3)
    ends = np.array([ground.at(4, 1), ground.at(4, 1), ground.at(6.5, 1)])
    found = ground.live.distances(starts, ends, np.array([4.0, 3.5, 50.0]))
    assert found == pytest.approx([1 + 2 * math.sqrt(2), math.inf, math.inf])


@pytest.mark.parametrize("ready_made", [True, False])
def test_a_blocker_keeps_to_its_storey(ready_made):
    ground = Ground(two_storeys(ready_made), 0.3)
    below, above = ((1, 2, 0), (9, 2, 0)), ((1, 2, 3), (9, 2, 3))
    for bottom, shut, clear in ((0.0, below, above), (3.0, above, below)):
        ground.block(1, box(4.9, 0, 5.1, 3), bottom, bottom + 3)
        assert ground.path(*shut).length > 8.3
        assert ground.path(*clear).length == pytest.approx(8)
        assert ground.path(below[0], above[0]).length > 28


@pytest.mark.parametrize("saved_at", [0, 7, 8, 19])
def test_a_restored_mesh_goes_on_with_the_same_numbers(saved_at):
    solid = np.random.default_rng(5).random((20, 20)) < 0.1
    level = lurker.Level.from_grid(solid)
    rng, edits = np.random.default_rng(6), []
    for _ in range(30):
        key, corners = int(rng.integers(4)), corners_of(random_shape(rng, 16))
        ends = [(*point, 0.0) for point in rng.uniform(2, 18, (2, 2))]
        edits.append(
            [
                ("block", key, corners, 0.0, 2.0),
                ("unblock", key),
                ("paint", key, corners, 0.0, 0.0, key),
                ("link", key, *ends, True, 0),
                ("set_cells", rng.integers(0, 20, (3, 2), np.int32), key > 1),
            ][rng.integers(5)]
        )

    def play(live, first, stop, refresh):
        for step in range(first, stop):
            getattr(live, edits[step][0])(*edits[step][1:])
            if refresh and step % 2:
                live.refresh()
        return live

    def data_of(live):
        meta, arrays = live.to_data()
        return meta, arrays()

    straight = play(Ground(level, 0.3).live, 0, 30, True)
    saved = data_of(play(Ground(level, 0.3).live, 0, saved_at, True))
    loaded = play(Ground(level, 0.3).live, 0, saved_at, False)
    assert loaded.restore(*saved)
    np.testing.assert_equal(data_of(loaded), saved)
    np.testing.assert_equal(data_of(play(loaded, saved_at, 30, True)), data_of(straight))
    assert np.array_equal(loaded.mesh.links, straight.mesh.links)

    other = play(Ground(level, 0.25).live, 0, saved_at, False)
    assert not other.restore(*saved)
    check_joins(other.mesh)


@pytest.mark.parametrize("jitter", [0, 1e-9, 2e-7])
@pytest.mark.parametrize("radius", [0, 0.25])
def test_edits_that_all_but_coincide_leave_a_sound_mesh(radius, jitter):
    rng = np.random.default_rng(18)
    ground = Ground(lurker.Level.from_grid(rng.random((14, 14)) < 0.08), radius)
    for _ in range(16):
        key, low = int(rng.integers(8)), rng.integers(0, 26, 2) / 2
        corners = box(*low, *low + rng.integers(1, 8, 2) / 2) + rng.normal(0, jitter, (4, 2))
        if key < 3:
            ground.paint(key, corners, key + 1)
        else:
            ground.block(key, corners)
    ground.live.refresh()
    outlines = [outline + ground.shift for outline in outlines_of(ground.live.mesh)]
    inside = shapely.union_all([shapely.Polygon(outline).buffer(1e-5) for outline in outlines])
    for start, goal in rng.integers(0, 56, (150, 2, 2)) / 4 + 0.01:
        path, ends = ground.path(start, goal), np.array([[ground.at(*start)], [ground.at(*goal)]])
        assert inside.covers(shapely.LineString(path.points))
        if ground.live.reachable(ground.at(*start), ground.at(*goal)):
            assert path.complete
            assert path.length <= ground.live.distances(*ends, np.array([99.0]))[0] + 1e-6


@pytest.mark.parametrize(("price", "by_road"), [(0.97, False), (0.4, True)])
def test_a_road_is_taken_if_it_is_cheap_enough(price, by_road):
    ground = Ground(room(60, 30), 0.3)
    ground.paint(1, box(0, 20, 60, 23), 1)
    line = shapely.LineString(ground.path((3, 14), (57, 14), priced(area1=price)).points)
    assert (line.intersection(shapely.box(0, 19.999, 60, 23)).length > 35) == by_road


@pytest.mark.parametrize("name", ["dungeon.obj", "undulating.obj"])
def test_cutting_up_a_real_level_opens_and_shuts_no_way(data, name):
    level = lurker.load_level(data / "meshes" / name)
    live = DynamicMesh(level.navmesh())
    places = geometry_of(level).frame.points_in(live.nav.random_points(40, seed=1), "places")

    def walls():
        live.refresh()
        edges = live.mesh.edges[edges_in_use(live.mesh)]
        edges = edges[edges["neighbour"] < 0]
        return np.hypot(edges["ax"] - edges["bx"], edges["ay"] - edges["by"]).sum()

    before = walls()
    for key, (x, y, z) in enumerate(places):
        live.paint(key, box(x - 2, y - 2, x + 2, y + 2), z, z + 1, 1)
        assert walls() == pytest.approx(before)
    for key, (x, y, z) in enumerate(places):
        live.unpaint(key)
        live.block(key, box(x - 0.3, y - 0.3, x + 0.3, y + 0.3), z, z + 1)
        assert live.nearest((x, y, z), 0.55) is None
    for key in range(len(places)):
        live.unblock(key)
    assert walls() == pytest.approx(before)
    assert len(outlines_of(live.mesh)) == len(live.nav.polygons)


@pytest.mark.parametrize("seed", range(3))
def test_islands_stay_right_through_many_small_edits(seed):
    rng = np.random.default_rng(seed)
    ground = Ground(lurker.Level.from_grid(rng.random((16, 16)) < 0.2), 0.3)
    live, places = ground.live, rng.uniform(0, 16, (8, 2))
    for step in range(150):
        for key in rng.integers(8, size=rng.integers(1, 3)).tolist():
            places[key] = rng.uniform(0, 16, 2) if step % 5 == 0 else places[key] + 0.05
            ground.block(key, box(0, 0, 0.6, 0.6) + places[key])
        if step % 25 == 0:
            live.link(step % 3, *(ground.at(*end) for end in rng.uniform(0, 16, (2, 2))), True, 0)
        live.refresh()
        mesh = live.mesh
        joins = mesh.edges[edges_in_use(mesh)][["polygon", "neighbour"]].tolist()
        joins += mesh.links[mesh.links["open"]][["polygon", "neighbour"]].tolist()
        a, b = np.array([pair for pair in joins if pair[1] >= 0]).T
        lowest = np.arange(len(mesh.polygons))
        while (lowest[a] != lowest[b]).any():
            np.minimum.at(lowest, a, lowest[b])
        used = mesh.polygons["count"] > 0
        true, ours = lowest[used].tolist(), mesh.polygons["island"][used].tolist()
        assert len(set(true)) == len(set(ours)) == len(set(zip(true, ours, strict=True)))


@pytest.mark.parametrize("seed", range(3))
def test_edits_one_at_a_time_leave_the_same_polygons_as_all_at_once(seed):
    rng, level, final = np.random.default_rng(seed), room(90, 60), {}
    stepwise, at_once = Ground(level, 0.3), Ground(level, 0.3)

    def put(ground, key, corners):
        ground.paint(key, corners, 1) if key % 5 == 0 else ground.block(key, corners)

    for key in rng.integers(0, 40, 150).tolist():
        if rng.random() < 0.2:
            stepwise.live.unblock(key), stepwise.live.unpaint(key), final.pop(key, None)
        else:
            final[key] = corners_of(random_shape(rng, 60)) + np.array([rng.uniform(0, 30), 0])
            put(stepwise, key, final[key])
        stepwise.live.refresh()
    for key, corners in final.items():
        put(at_once, key, corners)
    assert stepwise.shape().area == pytest.approx(at_once.shape().area)
    polygons = (ground.live.mesh.polygons for ground in (stepwise, at_once))
    one, other = (sorted(rows["mark"][rows["count"] > 0]) for rows in polygons)
    assert one == other


def test_an_edit_carves_only_its_own_surroundings(monkeypatch):
    ground, carved = Ground(room(200, 200), 0.3), []
    for key in range(400):
        ground.block(key, box(5, 5, 5.5, 5.5) + 9.7 * np.array(divmod(key, 20)))
    ground.live.refresh()
    carve = Editor._carve
    monkeypatch.setattr(Editor, "_carve", lambda *args: carved.append(carve(*args)) or carved[-1])
    ground.block(400, box(100, 100, 100.5, 100.5))
    assert ground.count() > 5000
    assert 0 < len(carved[0][0].polygons) < 100
