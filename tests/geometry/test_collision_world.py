"""Casts, layers, edits and outlines, asked more densely and more exactly than a World can."""

import math

import numpy as np
import pytest
import shapely
import trimesh
from ray_levels import (
    blob,
    box,
    first_crossings,
    level_of,
    lines,
    random_grid,
    random_polygons,
    walls_of,
)

import lurker
from lurker.geometry._layers import BARRIER, COVER, DOOR, OBSTACLE, OPAQUE, WALL
from lurker.levels._level import geometry_of

SQUARE = np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)])


def scenery_of(level):
    """A level's own scenery, and the offset that takes its points inside."""
    return geometry_of(level).collision_world.fork(), -np.array(geometry_of(level).frame.origin)


def flat(points):
    return np.column_stack([points, np.zeros(len(points))])


@pytest.mark.parametrize("make", [random_grid, random_polygons])
def test_a_cast_stops_at_the_first_wall_and_faces_back(make):
    random = np.random.default_rng(2)
    level, opaque = make(random)
    scenery, shift = scenery_of(level)
    door = blob(random, 10, 3)
    scenery.put(1, door + shift[:2], 0, 2, DOOR)
    opaque = opaque.union(shapely.Polygon(door))
    for a, b in random.uniform(0, 20, (300, 2, 2)):
        hit = scenery.cast(*map(tuple, flat([a, b]) + shift), OPAQUE)
        blocked = opaque.intersection(shapely.LineString([a, b]))
        assert (hit is None) == blocked.is_empty
        if hit:
            assert hit.share * math.dist(a, b) == pytest.approx(blocked.distance(shapely.Point(a)))
        if hit and hit.share:
            lifted = shapely.Point(a + (b - a) * hit.share + np.array(hit.normal[:2]) * 1e-5)
            assert opaque.distance(lifted) == pytest.approx(1e-5, rel=1e-3)


def test_a_cast_at_the_seam_of_two_tiles_has_the_normal_of_their_face():
    scenery, shift = scenery_of(lurker.Level.from_grid([".....", "..##.", "..##.", "....."]))
    for y in (1.5, 2, 2.5):
        hit = scenery.cast(*map(tuple, flat([(1, y), (3, 4 - y)]) + shift), WALL)
        assert hit == (0.5, (-1, 0, 0), WALL)


def test_each_ray_minds_only_its_own_layers():
    strips = [SQUARE * (1, 9) + (x, 0) for x in (2, 4, 6)]
    level = lurker.Level.from_polygons(
        SQUARE * 20, strips[:1], cover=strips[1:2], barriers=strips[2:]
    )
    scenery, shift = scenery_of(level)
    scenery.put(1, SQUARE + np.add((8, 0.5), shift[:2]), 0, 1, DOOR)
    scenery.put(2, SQUARE + np.add((10, 0.5), shift[:2]), 0, 1, OBSTACLE)
    masks = np.arange(32, dtype=np.uint8)
    for index, layer in enumerate([WALL, COVER, BARRIER, DOOR, OBSTACLE]):
        a, b = flat([(1.5 + 2 * index, 1), (3.5 + 2 * index, 1)]) + shift
        clear = scenery.clear(np.tile(a, (32, 1)), np.tile(b, (32, 1)), masks)
        assert (clear == (masks & layer == 0)).all()
        assert scenery.cast(tuple(a), tuple(b), 31).layer == layer
        within = tuple((a + b) / 2)
        assert not scenery.is_clear(within, within, layer)
        assert scenery.is_clear(within, within, 31 - layer)


def test_hundreds_of_prisms_come_go_and_move():
    random = np.random.default_rng(4)
    level = lurker.Level.from_polygons(SQUARE * 100)
    scenery, shift = scenery_of(level)
    present = {}
    for _ in range(12):
        for key in random.integers(400, size=120).tolist():
            if random.random() < 0.25:
                scenery.drop(key)
                present.pop(key, None)
            else:
                present[key] = blob(random, random.uniform(0, 100, 2), random.choice([1, 1, 4]))
                scenery.put(key, present[key] + shift[:2], 5, 6, OBSTACLE)
        starts = flat(random.uniform(10, 90, (1000, 2)))
        ends = starts + random.uniform(-9, 9, (1000, 3))
        tree = shapely.STRtree([shapely.Polygon(each) for each in present.values()])
        blocked = np.unique(tree.query(lines(starts, ends), "intersects")[0])
        clear = scenery.clear(starts + shift, ends + shift, OPAQUE)
        assert np.flatnonzero(~clear).tolist() == blocked.tolist()
    assert level.lines_of_sight(starts[:, :2], ends[:, :2]).all()


def test_prisms_in_3d_equal_boxes_of_triangles():
    random = np.random.default_rng(5)
    floor = box((0, 0, -1), (10, 10, 0))
    scenery, shift = scenery_of(level_of(floor))
    lows = random.uniform(0, 8, (12, 3))
    highs = lows + random.uniform(0.5, 2, (12, 3))
    for key, (low, high) in enumerate(zip(lows + shift, highs + shift, strict=True)):
        scenery.put(key, low[:2] + SQUARE * (high - low)[:2], low[2], high[2], OBSTACLE)
    corners = trimesh.util.concatenate([floor, *map(box, lows, highs)]).triangles
    starts, ends = random.uniform(0, 10, (500, 3)), random.uniform(-1, 10, (500, 3))
    expected = first_crossings(corners, starts, ends)
    expected[((starts[:, None] > lows) & (starts[:, None] < highs)).all(axis=2).any(axis=1)] = 0
    hits = [
        scenery.cast(tuple(a), tuple(b), OPAQUE)
        for a, b in zip(starts + shift, ends + shift, strict=True)
    ]
    assert [hit.share if hit else math.inf for hit in hits] == pytest.approx(expected, abs=1e-6)


def test_a_prism_has_a_top_and_can_be_looked_over():
    scenery, _ = scenery_of(level_of(box((-9, -9, -9), (9, 9, -8))))
    scenery.put(1, SQUARE, 20, 22, OBSTACLE)
    hit = scenery.cast((0.5, 0.5, 24), (0.5, 0.5, 20), OPAQUE)
    assert (hit.share, *hit.normal) == pytest.approx((0.5, 0, 0, 1))
    assert scenery.is_clear((0.5, 0.5, 22), (3, 3, 23), OPAQUE)
    assert scenery.is_clear((-1, 0.5, 22.1), (2, 0.5, 22.1), OPAQUE)
    assert not scenery.is_clear((-1, 0.5, 20), (2, 0.5, 20), OPAQUE)


def test_digging_and_building_change_only_the_fork():
    random = np.random.default_rng(6)
    solid = random.random((12, 16)) < 0.3
    level = lurker.Level.from_grid(solid)
    scenery, shift = scenery_of(level)
    starts = flat(random.uniform(0, 12, (2000, 2)))
    ends = starts + random.uniform(-3, 3, (2000, 3))
    before = level.lines_of_sight(starts[:, :2], ends[:, :2])
    for build in (False, True, False):
        cells = random.integers((16, 12), size=(60, 2)).astype(np.int32)
        scenery.set_cells(cells, build)
        solid[cells[:, 1], cells[:, 0]] = build
        expected = ~shapely.intersects(walls_of(solid), lines(starts, ends))
        assert (scenery.clear(starts + shift, ends + shift, WALL) == expected).all()
    assert (level.lines_of_sight(starts[:, :2], ends[:, :2]) == before).all()


def check_outline(scenery, random, eye, reach):
    """Assert that a view holds just the points that rays reach, and return its area."""
    heading = random.choice([0, math.pi / 4, math.pi, random.uniform(-4, 4)])
    angle = random.choice([math.tau, math.pi, math.pi / 2, random.uniform(0.1, 6)])
    fan = scenery.view_outline(
        tuple(eye), (math.cos(heading), math.sin(heading)), angle, reach, OPAQUE
    )
    assert (fan[0] == eye).all()
    assert (fan[:, 2] == eye[2]).all()
    offsets = flat(random.uniform(-1, 1, (1500, 2)) * random.choice([reach, 2], (1500, 1)))
    away = offsets[:, 0] + 1j * offsets[:, 1]
    seen = (abs(away) <= reach) & (abs(np.angle(away / np.exp(1j * heading))) <= angle / 2)
    seen &= scenery.clear(np.full_like(offsets, eye), eye + offsets, OPAQUE)
    view = shapely.Polygon(fan[:, :2])
    held = shapely.contains_xy(view, *(eye + offsets)[:, :2].T)
    on_the_arc = abs(abs(away) / reach - 1) < 2e-4
    assert (held == seen)[~on_the_arc].all()
    spokes = (fan[1:, 0] - eye[0]) + 1j * (fan[1:, 1] - eye[1])
    assert ((spokes[1:] * spokes[:-1].conj()).imag > -1e-3).all(), "it must draw as a fan"
    return view.area


@pytest.mark.parametrize("make", [random_grid, random_polygons])
@pytest.mark.parametrize("seed", range(4))
def test_the_outline_agrees_with_rays(make, seed):
    random = np.random.default_rng(seed)
    scenery, shift = scenery_of(make(random)[0])
    for key in range(8):
        scenery.put(key, blob(random, random.uniform(0, 20, 2), 1.5) + shift[:2], 0, 1, DOOR)
    # Half of the eyes are at the centres, sides and corners of cells.
    eyes = [*random.uniform(0, 20, (30, 2)), *random.integers(0, 41, (30, 2)) / 2]
    areas = [
        check_outline(scenery, random, eye, random.uniform(2, 30)) for eye in flat(eyes) + shift
    ]
    assert np.count_nonzero(areas) > 10


def test_the_outline_in_3d_agrees_with_rays(data):
    random = np.random.default_rng(7)
    mesh = trimesh.load(data / "meshes" / "dungeon.obj", force="mesh")
    level = lurker.Level.from_triangles(mesh.vertices, mesh.faces)
    floors = random.choice(np.flatnonzero(mesh.face_normals[:, 1] > 0.9), 40)
    eyes = geometry_of(level).frame.points_in(mesh.triangles_center[floors] + (0, 1.6, 0), "eyes")
    assert all(
        check_outline(geometry_of(level).collision_world, random, eye, 25) > 0 for eye in eyes
    )


@pytest.mark.parametrize("height", [0.5, 1, 1.5, 2, 2.5])
def test_the_outline_in_3d_is_cut_at_the_eye(height):
    random = np.random.default_rng(8)
    level = level_of(box((2, -1, 0), (3, 1, 1)), box((-3, -1, 1), (-2, 1, 2)))
    scenery, shift = scenery_of(level)
    scenery.put(1, SQUARE + np.add((0, 2), shift[:2]), shift[2], shift[2] + 1.5, DOOR)
    for _ in range(5):
        assert check_outline(scenery, random, np.add((0, 0, height), shift), 6) > 0


def test_an_outline_has_the_exact_corners_and_no_others():
    scenery, shift = scenery_of(
        lurker.Level.from_grid(["." * 8] * 3 + ["....#..."] + ["." * 8] * 3)
    )
    fan = scenery.view_outline(
        tuple(np.add((2, 3.5, 0), shift)), (1, 0), 2 * math.atan(0.5), 50, WALL
    )
    expected = [(2, 3.5), (8, 0.5), (8, 2), (4, 3), (4, 4), (8, 5), (8, 6.5)]
    assert (fan - shift)[:, :2] == pytest.approx(np.array(expected))


def test_an_outline_of_very_many_corners():
    turns = np.linspace(0, math.tau, 800, endpoint=False)
    posts = [SQUARE * 0.02 + (9 * math.cos(turn), 9 * math.sin(turn)) for turn in turns]
    scenery, shift = scenery_of(lurker.Level.from_polygons(SQUARE * 40 - 20, posts))
    assert len(scenery.view_outline(tuple(shift), (1, 0), math.tau, 15, WALL)) > 3200
    assert check_outline(scenery, np.random.default_rng(1), shift, 15) > 0
