"""Paths on flat levels, against published lengths and brute force."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import shapely
from mesh_oracles import Sightlines, corners_of, flooded, random_level, read_grid, union_of
from shapely import affinity

import lurker

pytestmark = pytest.mark.filterwarnings("ignore:.*cuts the level apart")


def room_with(*walls, size=(20, 20), shift=0.0):
    outline = corners_of(shapely.box(0, 0, *size)) + shift
    return lurker.Level.from_polygons(outline, [corners_of(wall) + shift for wall in walls])


@pytest.mark.parametrize(
    ("name", "precision"), [("arena", 1e-4), ("AR0500SR", 1e-6), ("den520d", 1e-6)]
)
def test_published_lengths(data, name, precision):
    nav = lurker.Level.from_grid(read_grid(data / "grids" / f"{name}.map")).navmesh(radius=0)
    rows = np.loadtxt(data / "grids" / f"{name}.tsv", skiprows=1)
    for sx, sy, gx, gy, length in rows:
        path = nav.path((sx, sy), (gx, gy))
        assert path.complete
        assert path.length == pytest.approx(length, abs=precision)
    quick = nav.paths(rows[:, :2], rows[:, 2:4], exact=False)
    assert quick.complete.all()
    assert (quick.lengths >= rows[:, 4] - precision).all()
    assert quick.lengths.sum() < 1.005 * rows[:, 4].sum()


@pytest.mark.parametrize(("seed", "radius"), [(0, 0), (1, 0), (2, 0), (3, 0.3), (4, 0.7)])
def test_random_levels_match_brute_force(seed, radius):
    level, floor = random_level(seed, count=12 if radius else 30)
    nav = level.navmesh(radius=radius)
    oracle = Sightlines(union_of(nav.polygons) if radius else floor)
    points = np.random.default_rng(seed).uniform(0, 20, (120, 2))
    points = points[shapely.contains_xy(oracle.ground, *points.T)]
    for start, goal in zip(points[::2], points[1::2], strict=False):
        shortest = oracle.distance(start, goal)
        for exact in (True, False):
            path = nav.path(start, goal, exact=exact)
            line = shapely.LineString(path.points)
            assert oracle.ground.covers(line)
            assert path.length == pytest.approx(line.length)
            assert path.complete == (shortest < math.inf)
            if path.complete:
                assert shortest - 1e-6 <= path.length <= shortest * (1 if exact else 1.2) + 1e-6


def corner_distances(solid):
    """Between all corners of a grid, by brute force. Walls that touch diagonally are sealed."""
    walls = np.pad(solid, 1, constant_values=True)
    a, b, c, d = walls[:-1, :-1], walls[:-1, 1:], walls[1:, :-1], walls[1:, 1:]
    pinched = (a == d) & (b == c) & (a != b)
    corners = np.argwhere(~pinched & ~(a & b & c & d))[:, ::-1].astype(float)
    rows, columns = np.nonzero(~solid)
    ground = shapely.union_all(shapely.box(columns, rows, columns + 1, rows + 1))
    seals = shapely.multipoints(np.argwhere(pinched)[:, ::-1])
    lines = shapely.linestrings(np.stack(np.broadcast_arrays(corners[:, None], corners), axis=2))
    shapely.prepare([ground, seals])
    clear = shapely.covers(ground, lines) & ~shapely.intersects(seals, lines)
    table = np.where(clear | np.eye(len(corners), dtype=bool), shapely.length(lines), math.inf)
    for via in range(len(corners)):
        table = np.minimum(table, table[:, via, None] + table[via])
    return corners, table


@pytest.mark.parametrize("seed", range(6))
def test_all_pairs_of_corners_on_cluttered_grids(seed):
    solid = np.random.default_rng(seed).random((11, 11)) < 0.1 + 0.05 * seed
    corners, table = corner_distances(solid)
    starts, goals = np.repeat(corners, len(corners), axis=0), np.tile(corners, (len(corners), 1))
    nav, joined = lurker.Level.from_grid(solid).navmesh(radius=0), np.isfinite(table.ravel())
    exact, quick = nav.paths(starts, goals), nav.paths(starts, goals, exact=False)
    assert np.array_equal(exact.complete, joined)
    assert np.array_equal(quick.complete, joined)
    assert exact.lengths[joined] == pytest.approx(table.ravel()[joined], abs=1e-9)
    assert (quick.lengths[joined] >= table.ravel()[joined] - 1e-9).all()


def test_a_field_of_pillars_with_countless_equal_ways_is_searched():
    def shortest(side):
        """A knight's move at each end, and between them a diagonal that grazes the pillars."""
        return 2 * math.sqrt(5) + (side - 3) * math.sqrt(2)

    solid = np.zeros((121, 121), bool)
    solid[1::2, 1::2] = True
    assert corner_distances(solid[:9, :9])[1][0, -1] == pytest.approx(shortest(9), abs=1e-9)
    path = lurker.Level.from_grid(solid).navmesh(radius=0).path((0, 0), (121, 121))
    assert path.complete
    assert path.length == pytest.approx(shortest(121), abs=1e-9)


@pytest.mark.parametrize("radius", [0, 0.3])
def test_a_huge_maze_has_a_path_exactly_when_a_flood_fill_says_so(radius):
    rng = np.random.default_rng(1)
    solid = rng.random((215, 215)) < 0.38
    solid[99:102] = False
    nav, reached = lurker.Level.from_grid(solid).navmesh(radius=radius), flooded(solid, (100, 100))
    assert len(nav.polygons) > 10_000
    cells = rng.permutation(np.argwhere(~solid)[:, ::-1])[:120]
    expected = [tuple(cell) in reached for cell in cells.tolist()]
    assert 0 < sum(expected) < len(expected)
    for exact in (True, False):
        paths = nav.paths(np.full((len(cells), 2), 100.5), cells + 0.5, exact=exact)
        assert paths.complete.tolist() == expected


@pytest.mark.parametrize("tip", [30, 60, 90])
def test_a_path_keeps_its_radius_from_a_tip_and_little_more(tip):
    half = 9 * math.tan(math.radians(tip / 2))
    spike = shapely.Polygon([(15 - half, 0), (15 + half, 0), (15, 9)])
    path = room_with(spike, size=(30, 20)).navmesh(radius=0.5).path((2, 1), (28, 1))
    assert path.complete
    assert 0.5 - 1e-6 <= shapely.LineString(path.points).distance(spike) <= 0.5 * 1.036


def test_a_narrow_bent_corridor_is_passed_both_ways():
    corridor = shapely.Polygon([(0, 0), (6, 0), (6, 6), (4.8, 6), (4.8, 1.2), (0, 1.2)])
    nav = lurker.Level.from_polygons(corners_of(corridor)).navmesh(radius=0.5)
    there, back = nav.path((0.6, 0.6), (5.4, 5.4)), nav.path((5.4, 5.4), (0.6, 0.6))
    assert there.complete
    assert np.allclose(there.points, back.points[::-1])
    assert shapely.LineString(there.points).distance(corridor.exterior) >= 0.5 - 1e-6


def test_each_body_takes_the_nearest_gap_that_it_fits():
    level = room_with(shapely.box(9, 0, 10, 2), shapely.box(9, 3, 10, 17))
    assert level.navmesh(radius=0.3).path((2, 2.5), (18, 2.5)).length == pytest.approx(16)
    wide = level.navmesh(radius=0.8).path((2, 2.5), (18, 2.5))
    assert wide.complete
    assert max(y for _, y in wide.points) == pytest.approx(17.8, abs=0.03)


@pytest.mark.parametrize("size", [12, 3000])
@pytest.mark.parametrize("width", [1.0, 0.7])
def test_a_doorway_at_any_angle_is_open_only_if_wide_enough(size, width):
    rng = np.random.default_rng(size)
    for angle in [0, 45, 90, *rng.uniform(0, 360, 12)]:
        middle, thickness = size / 2 + rng.uniform(-1, 1, 2), rng.choice([0.02, 0.3, 1])
        parts = [
            shapely.box(0, width / 2, thickness, size),
            shapely.box(0, -size, thickness, -width / 2),
            shapely.MultiPoint([(-3, 2), (3, 2)]),
        ]
        *walls, ends = [
            affinity.translate(affinity.rotate(part, angle, origin=(0, 0)), *middle)
            for part in parts
        ]
        nav = room_with(*walls, size=(size, size)).navmesh(radius=0.4)
        assert nav.path(*shapely.get_coordinates(ends)).complete == (width == 1.0)


@pytest.mark.parametrize("exact", [True, False])
def test_an_open_room_is_crossed_in_a_straight_line(exact):
    rng = np.random.default_rng(0)
    angles = np.linspace(0, math.tau, 200, endpoint=False)
    outline = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(10, 11, (200, 1))
    nav = lurker.Level.from_polygons(outline).navmesh(radius=0)
    starts, goals = rng.uniform(-7, 7, (2, 200, 2))
    assert {len(path.points) for path in nav.paths(starts, goals, exact=exact)} == {2}


@pytest.mark.parametrize("exact", [True, False])
def test_goals_that_cannot_be_stood_on(exact):
    nav = lurker.Level.from_grid(["....#..", "....#..", "....#.."]).navmesh(radius=0.25)
    for goal, end, complete in [
        ((6, 1), (3.75, 1), False),
        ((4.4, 1), (3.75, 1), False),
        ((3.9, 1), (3.75, 1), True),
        ((4, 3), (3.75, 2.75), True),
        ((-1e6, 1), (0.25, 1), False),
        ((1, 1), (1, 1), True),
    ]:
        path = nav.path((1, 1), goal, exact=exact)
        assert path.complete == complete
        assert path.points[0] == pytest.approx((1, 1))
        assert path.points[-1] == pytest.approx(end)


def test_a_level_moved_by_a_million_has_the_same_paths():
    walls = shapely.box(5, 0, 6, 14), shapely.box(12, 6, 13, 20)
    near = room_with(*walls).navmesh(radius=0.4).path((1, 1), (19, 19))
    far = room_with(*walls, shift=1e6).navmesh(radius=0.4).path((1e6 + 1,) * 2, (1e6 + 19,) * 2)
    assert np.array(far.points) - 1e6 == pytest.approx(np.array(near.points), abs=1e-6)


def test_lengths_are_in_the_units_of_the_game():
    nav = lurker.Level.from_grid(["...", ".#.", ".#."], cell=32).navmesh(radius=0)
    path = nav.path((32, 96), (64, 96))
    assert path.points == path.on_ground() == ((32, 96), (32, 32), (64, 32), (64, 96))
    assert path.length == nav.paths([(32, 96)], [(64, 96)]).lengths[0] == 160


def test_a_batch_and_threads_give_the_single_paths():
    nav = random_level(7)[0].navmesh(radius=0.3)
    starts, goals = np.random.default_rng(7).uniform(0, 20, (2, 400, 2))
    singly, batch = list(map(nav.path, starts, goals)), nav.paths(starts, goals)
    assert list(batch) == singly
    assert (batch[-1], batch[3:9]) == (singly[-1], singly[3:9])
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(nav.path, starts, goals)) == singly
    assert len(nav.paths([], [])) == 0


def test_bad_points_are_refused():
    nav = room_with().navmesh()
    with pytest.raises(lurker.LurkerError, match="goal"):
        nav.path((1, 1), (math.nan, 1))
    with pytest.raises(lurker.LurkerError, match="start"):
        nav.path((1, 1, 1), (1, 1))
    with pytest.raises(lurker.LurkerError, match="2 starts but 1 goals"):
        nav.paths([(1, 1), (2, 2)], [(3, 3)])
