import numpy as np
import pytest

from lurker._jit import Floats2, Ints, kernel
from lurker.geometry._neighbours import Neighbours, cell_of, find_near, new_neighbours, sort_by_cell
from lurker.geometry._vectors import Vec2


@kernel
def search(grid: Neighbours, points: Floats2, places: Ints, reach: float, found: Ints) -> int:
    for row in range(len(points)):
        places[row] = cell_of(grid.side, 2.0, Vec2(points[row, 0], points[row, 1]))
    sort_by_cell(grid.starts, places)
    for row in range(len(points)):
        grid.points[places[row], 0], grid.points[places[row], 1] = points[row, 0], points[row, 1]
    return find_near(grid, 2.0, Vec2(points[0, 0], points[0, 1]), reach, found)


def near_the_first(points, reach, capacity):
    places, found = np.zeros(len(points), np.int32), np.zeros(capacity + 1, np.int32)
    count = search(new_neighbours(capacity), points, places, reach, found)
    return np.argsort(places)[found[:count]].tolist()


@pytest.mark.parametrize("spread", [0.0, 3.0, 40.0, 500.0])
@pytest.mark.parametrize("reach", [0.0, 1.5, 9.0, 2000.0])
def test_it_finds_what_brute_force_finds_and_each_once(spread, reach):
    for seed in range(10):
        points = np.random.default_rng(seed).uniform(-spread, spread, (300, 2))
        expected = np.flatnonzero(np.linalg.norm(points - points[0], axis=1) <= reach)
        assert sorted(near_the_first(points, reach, 300)) == expected.tolist()


def test_the_order_depends_on_neither_far_points_nor_the_size_of_the_grid():
    points = np.random.default_rng(1).uniform(-6, 6, (60, 2))
    more = np.vstack([points, np.random.default_rng(2).uniform(30, 900, (200, 2))])
    assert near_the_first(points, 5.0, 60) == near_the_first(more, 5.0, 5000)
