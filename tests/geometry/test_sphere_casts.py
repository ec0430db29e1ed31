import numpy as np
import pytest
import shapely
import trimesh
from ray_levels import blob, box, level_of, random_grid, random_polygons

from lurker import Level
from lurker.geometry._layers import DOOR, IMPASSABLE, OPAQUE, WALL
from lurker.geometry._sphere_cast import solids_of, sphere_cast
from lurker.geometry._sweeps import Ball, cast_in_space
from lurker.geometry._vectors import Vec3
from lurker.levels._level import geometry_of

STEPS = np.linspace(0, 1, 60)[:, None]


def distances(corners, points):
    """From each point to the nearest triangle, by trimesh."""
    every = np.repeat(points, len(corners), axis=0)
    near = trimesh.triangles.closest_point(np.tile(corners, (len(points), 1, 1)), every)
    return np.linalg.norm(near - every, axis=1).reshape(len(points), -1).min(axis=1)


def check_casts(random, cast, gaps, low, high):
    """A cast ends where the gap to the walls first falls to one size. Returns how many hit."""
    hits = 0
    for _ in range(120):
        a, b = random.uniform(low, high, (2, 3))
        if gaps(a[None])[0] <= 1:
            continue
        share = cast(a, b)
        along = gaps(a + (b - a) * STEPS * (1 if share is None else share))
        assert along.min() > 1 - 1e-6
        if share is not None:
            hits += 1
            assert along[-1] == pytest.approx(1, abs=1e-6)
    return hits


@pytest.mark.parametrize("ball", [Ball(0.4, 0.4), Ball(0.3, 0.9), Ball(0.8, 0.1)])
def test_a_ball_stops_where_it_first_touches_a_triangle(ball):
    random = np.random.default_rng(1)
    corners = random.uniform(0, 10, (25, 1, 3)) + random.normal(size=(25, 3, 3))
    level = Level.from_triangles(corners.reshape(-1, 3), np.arange(75), up="z")
    geometry = geometry_of(level)
    solids, corners = solids_of(geometry.collision_world.fixed), corners - geometry.frame.origin
    size = np.array([ball.radius, ball.radius, ball.half_height])

    def cast(a, b):
        met = cast_in_space(solids, Vec3(*a), Vec3(*b), ball, WALL)
        return met.share if met.layer else None

    assert check_casts(random, cast, lambda at: distances(corners / size, at / size), 0, 12) > 10


def test_a_sphere_stops_at_the_sides_and_ends_of_prisms():
    random = np.random.default_rng(2)
    world = geometry_of(level_of(box([0, 0, 0], [1, 1, 1]))).collision_world.fork()
    prisms = [(blob(random, random.uniform(2, 8, 2), 2), low, low + 2) for low in range(2, 8)]
    for key, prism in enumerate(prisms):
        world.put(key, *prism, DOOR)

    def gaps(at):
        each = [
            np.hypot(
                shapely.distance(shapely.Polygon(outline), shapely.points(at[:, :2])),
                at[:, 2] - at[:, 2].clip(low, high),
            )
            for outline, low, high in prisms
        ]
        return np.min(each, axis=0) / 0.5

    def cast(a, b):
        hit = sphere_cast(world, tuple(a), tuple(b), 0.5, DOOR)
        return hit and hit.share

    assert check_casts(random, cast, gaps, 0, 10) > 20


@pytest.mark.parametrize("make", [random_grid, random_polygons])
def test_a_circle_stops_where_it_first_touches_a_2d_wall_or_door(make):
    random = np.random.default_rng(3)
    level, walls = make(random)
    geometry, door = geometry_of(level), blob(random, 10, 3)
    world, origin = geometry.collision_world.fork(), np.array(geometry.frame.origin)
    world.put(0, door - origin[:2], 0, 1, DOOR)
    walls = walls.union(shapely.Polygon(door))

    def cast(a, b):
        hit = sphere_cast(world, tuple(a - origin), tuple(b - origin), 0.3, OPAQUE)
        return hit and hit.share

    def gaps(at):
        return shapely.distance(walls, shapely.points(at[:, :2])) / 0.3

    assert check_casts(random, cast, gaps, 0, 20) > 20


def test_a_sphere_in_contact_may_slide_or_leave_but_not_go_deeper():
    world = geometry_of(level_of(box([0, 0, 0], [9, 9, 1]))).collision_world
    assert sphere_cast(world, (1, 2, 1.5), (8, 3, 1.5), 0.5, IMPASSABLE) is None
    assert sphere_cast(world, (1, 4, 1.2), (1, 4, 5.0), 0.5, IMPASSABLE) is None
    assert sphere_cast(world, (1, 4, 1.2), (1, 4, -5.0), 0.5, IMPASSABLE) == (0, (0, 0, 1), WALL)
