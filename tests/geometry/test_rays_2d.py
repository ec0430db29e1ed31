import itertools

import numpy as np
import pytest
import shapely
from ray_levels import blob, lines, random_grid, random_polygons, walls_of

from lurker import Level, World


def both_ways(level, starts, ends):
    there = level.lines_of_sight(starts, ends)
    assert (there == level.lines_of_sight(ends, starts)).all()
    return there


@pytest.mark.parametrize("make", [random_grid, random_polygons])
@pytest.mark.parametrize("seed", range(6))
def test_sight_equals_shapely(make, seed):
    random = np.random.default_rng(seed)
    level, opaque = make(random)
    starts = random.uniform(-2, 22, (4000, 2))
    ends = starts + random.normal(size=(4000, 2)) * random.choice([0.3, 3, 30], (4000, 1))
    shapely.prepare(opaque)
    expected = ~shapely.intersects(opaque, lines(starts, ends))
    assert 0.05 < expected.mean() < 0.9
    assert (both_ways(level, starts, ends) == expected).all()
    singly = [level.line_of_sight(a, b) for a, b in zip(starts[:100], ends[:100], strict=True)]
    assert singly == expected[:100].tolist()


@pytest.mark.parametrize("as_polygons", [False, True])
@pytest.mark.parametrize(
    ("cell", "scale", "offset"), [(1, 1, 0), (32, 32, 0), (0.1, 0.37, 0), (48, 7, 1e6)]
)
def test_lines_through_corners_and_along_faces_follow_the_rule(as_polygons, cell, scale, offset):
    random = np.random.default_rng(1)
    solid = random.random((8, 8)) < 0.25
    if as_polygons:
        square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        tiles = [(square + spot[::-1]) * cell + offset for spot in np.argwhere(solid)]
        level = Level.from_polygons(square * 8 * cell + offset, tiles, units_per_metre=scale)
    else:
        level, offset = Level.from_grid(solid, cell=cell, units_per_metre=scale), 0
    starts, ends = random.integers(0, 17, (2, 20_000, 2)) / 2
    apart = (starts != ends).any(axis=1)
    starts, ends = starts[apart], ends[apart]
    trim, walls = (ends - starts) * 1e-4, walls_of(solid)
    shapely.prepare(walls)
    expected = ~shapely.dwithin(walls, lines(starts + trim, ends - trim), 1e-10)
    assert (both_ways(level, starts * cell + offset, ends * cell + offset) == expected).all()


@pytest.mark.parametrize("y_up", [False, True])
def test_diagonal_tiles_do_not_leak(y_up):
    level = Level.from_grid(["#.", ".#"][:: -1 if y_up else 1], y_up=y_up)
    offsets = np.random.default_rng(0).uniform(0.01, 0.99, (2000, 2)) * (1, -1)
    assert not both_ways(level, 1 + offsets, 1 - offsets).any()
    assert level.line_of_sight((1.1, 0.1), (1.9, 0.9))


@pytest.mark.parametrize("seed", range(5))
def test_a_room_of_slabs_that_share_only_corners_does_not_leak(seed):
    corners = blob(np.random.default_rng(seed), 0, 5)
    slabs = [(a, b, (a + b) * 0.6) for a, b in zip(corners, np.roll(corners, 1, 0), strict=True)]
    level = Level.from_polygons([(-99, -99), (99, -99), (99, 99), (-99, 99)], slabs)
    assert both_ways(level, corners * 0.01, corners * 0.99).all()
    assert not both_ways(level, corners * 0.01, corners * 3).any()


FIELD = [(0, 0), (5, 0), (5, 5), (0, 5)]
BLOCK = [(1, 1), (4, 1), (4, 4), (1, 4)]
ROWS = [".....", ".###.", ".###.", ".###.", "....."]


def world_with(add):
    world = World(Level.from_polygons(FIELD))
    add(world)
    return world


WALLS = {
    "door": lambda: world_with(lambda world: world.add_door(BLOCK)),
    "obstacle": lambda: world_with(lambda world: world.add_obstacle(BLOCK)),
    "smoke": lambda: world_with(lambda world: world.add_obstacle(BLOCK, blocks="sight")),
    "tiles": lambda: Level.from_grid(ROWS),
    "polygon": lambda: Level.from_polygons(FIELD, [BLOCK]),
    "cover": lambda: Level.from_polygons(FIELD, cover=[BLOCK]),
    "cover tiles": lambda: Level.from_grid([row.replace("#", "~") for row in ROWS], cover="~"),
}


@pytest.mark.parametrize("kind", WALLS)
def test_an_eye_in_a_wall_sees_nothing_and_is_seen_by_nothing(kind):
    level = WALLS[kind]()
    buried = [(2.5, 2.5), (2.6, 2.5), (2, 2), (1.001, 3), (-3, 2), (-3, 3), (1e9, -1e9)]
    for eye, other in itertools.product(buried, [*buried, (0.5, 0.5), (0.5, 3)]):
        assert not level.line_of_sight(eye, other)
        assert not level.line_of_sight(other, eye)
    assert level.line_of_sight((0.5, 0.5), (0.5, 0.5))


@pytest.mark.parametrize("kind", WALLS)
def test_a_point_on_a_face_sees_only_away_from_it(kind):
    level = WALLS[kind]()
    others = [(0.5, 2), (0, 0), (0.9, 5), (1.5, 2.5), (4, 2.5), (1, 2.7)]
    for other, expected in zip(others, [True] * 3 + [False] * 3, strict=True):
        assert level.line_of_sight((1, 2.5), other) == expected
        assert level.line_of_sight(other, (1, 2.5)) == expected


def test_no_rays():
    assert Level.from_grid(ROWS).lines_of_sight([], []).shape == (0,)
