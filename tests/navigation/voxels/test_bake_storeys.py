"""Stairs, ramps, storeys, solids and dirty triangles."""

import numpy as np
import pytest
from bake_levels import (
    bake,
    box,
    flipped,
    house,
    placed,
    quad,
    rolling,
    sheet,
    stairs,
    terrain,
    village,
    wall,
)

GROUND = sheet(0, 0, 20, 20)


def shuffled(part, seed=0):
    turned = np.random.default_rng(seed).random(len(part)) < 0.5
    return np.where(turned[:, None, None], flipped(part), part)


WINDINGS = pytest.mark.parametrize("wind", [np.array, flipped, shuffled])


@WINDINGS
def test_a_target_overhead_is_reached_by_the_ramp(wind):
    nav = bake(wind(np.concatenate([GROUND, sheet(12, 0, 20, 20, 3), sheet(4, 0, 12, 3, 0, 3)])))
    path = nav.path((16, 15, 0), (16, 15, 3))
    assert path.complete
    assert path.points[-1] == pytest.approx((16, 15, 3), abs=1e-3)
    assert min(x for x, _, _ in path.points) < 5.5


@pytest.mark.parametrize("turn", [0, 30, 45])
@pytest.mark.parametrize(
    ("rise", "tread", "climb", "climbed"),
    [
        (0.18, 0.28, 0.4, True),
        (0.25, 0.25, 0.25, True),
        (0.4, 0.4, 0.4, True),
        (0.45, 1, 0.4, False),
    ],
)
def test_stairs_are_climbed_if_each_step_can_be(rise, tread, climb, climbed, turn):
    end, top = 3 + 8 * tread, 8 * rise
    parts = (
        GROUND,
        stairs(3, 5, 6.2, 0, steps=8, rise=rise, tread=tread),
        box(end, 3, 0, end + 4, 8, top),
    )
    nav = bake(*(placed(part, turn) for part in parts), climb=climb)
    assert nav.path(*placed([(1, 1, 0), (end + 2, 5, top)], turn)).complete == climbed


@pytest.mark.parametrize("climb", [0, 0.4])
@pytest.mark.parametrize(
    ("degrees", "slope", "climbed"),
    [(44, 45, True), (45, 45, True), (47, 45, False), (25, 20, False), (70, 75, True)],
)
def test_the_slope_limit_holds(degrees, slope, climbed, climb):
    top = 4 * np.tan(np.radians(degrees))
    parts = sheet(0, 0, 4, 4), sheet(4, 0, 8, 4, 0, top), sheet(8, 0, 12, 4, top)
    nav = bake(*(placed(part, 20) for part in parts), slope=slope, climb=climb)
    assert nav.path(*placed([(1, 2, 0), (11, 2, top)], 20)).complete == climbed


@pytest.mark.filterwarnings("ignore:.*cuts the level apart")
@pytest.mark.parametrize(("headroom", "passed"), [(1.8, True), (1.75, False)])
def test_a_beam_is_passed_under_if_the_body_fits(headroom, passed):
    nav = bake(GROUND, box(9, -1, headroom, 10, 21, 2.2))
    assert nav.path((2, 5, 0), (18, 5, 0)).complete == passed


def test_a_spiral_ramp_passes_over_itself():
    def at(radius, n):
        return (radius * np.cos(n * np.pi / 12), radius * np.sin(n * np.pi / 12), n / 8)

    nav = bake(*(quad(at(2, n), at(5, n), at(5, n + 1), at(2, n + 1)) for n in range(96)))
    path = nav.path(at(3.5, 2), at(3.5, 94))
    line = np.array(path.on_ground())
    angles = np.unwrap(np.arctan2(line[:, 1], line[:, 0]))
    assert path.complete
    assert line[:, 2] == pytest.approx(angles * 12 / np.pi / 8, abs=0.08)


def hump_and_trench(x, y):
    return np.interp(x, [5, 8, 11, 14, 17, 20], [0, 2, 0, 0, -1.5, 0]) + 0 * y


@pytest.mark.parametrize(
    ("height", "size", "step", "within"),
    [(hump_and_trench, 25, 1, 0.06), (rolling, 120, 0.5, 0.025)],
)
def test_feet_are_on_the_ground_everywhere(height, size, step, within):
    nav = bake(terrain(height, size, size, step))
    x, y, z = nav.random_points(5000, seed=1).T
    assert z == pytest.approx(height(x, y), abs=within)
    line = np.array(nav.path((1, 2, height(1, 2)), (24, 20, height(24, 20))).on_ground())
    x, y, z = np.concatenate([line, (line[1:] + line[:-1]) / 2]).T
    assert z == pytest.approx(height(x, y), abs=2 * within)


SOLIDS = {
    "closed": box(6, 6, 0, 14, 14, 4),
    "bottomless": box(6, 6, 0, 14, 14, 4, bottom=False),
    "sunk": box(6, 6, -1, 14, 14, 4),
    "in a corner": box(0, 0, 0, 14, 14, 4),
    "over the edge": box(6, 6, 0, 25, 14, 4, bottom=False),
    "stacked": np.concatenate([box(6, 6, 0, 14, 14, 3), box(6, 6, 3, 14, 14, 6)]),
    "doubled": np.concatenate([box(6, 6, 0, 14, 14, 4)] * 2),
}


def floors_at(nav, x, y):
    return [z for z in np.arange(-3, 8) if nav.contains((x, y, z))]


@WINDINGS
@pytest.mark.parametrize("name", SOLIDS)
def test_there_is_no_floor_inside_a_box(name, wind):
    nav = bake(GROUND, wind(SOLIDS[name]))
    assert nav.contains((17, 17, 0))
    assert not nav.contains((10, 10, 0))
    if wind is np.array:
        assert floors_at(nav, 10, 10) == [SOLIDS[name][:, :, 2].max()]


def test_there_is_no_floor_inside_boxes_that_overlap_or_under_a_roof():
    pair = box(4, 4, 0, 12, 12, 4), box(8, 8, 0, 16, 16, 5)
    nav = bake(GROUND, *pair)
    assert [floors_at(nav, at, at) for at in (6, 10, 14)] == [[4], [5], [5]]
    room = flipped(box(0, 0, 0, 20, 20, 7))
    nav = bake(room, box(3, 3, 0, 8, 8, 3), box(12, 12, 0, 17, 17, 7, top=False, bottom=False))
    assert [floors_at(nav, at, at) for at in (5, 10, 15)] == [[3], [0], []]


def test_there_is_no_floor_inside_a_thick_slab():
    nav = bake(box(0, 0, -3, 20, 20, 0), box(2, 2, 0, 4, 4, 1))
    assert floors_at(nav, 10, 10) == [0]


@WINDINGS
@pytest.mark.parametrize("turn", [0, 30])
def test_a_closed_room_keeps_its_floor(wind, turn):
    assert bake(wind(placed(flipped(box(-5, -5, 0, 5, 5, 3)), turn))).contains((0, 0, 0))


def test_closed_rooms_seen_from_inside_have_no_floor_on_their_ceilings():
    nav = bake(flipped(box(0, 0, 0, 10, 10, 3)), flipped(box(10, 0, 0, 16, 6, 5)))
    assert [floors_at(nav, 5, 5), floors_at(nav, 13, 3)] == [[0], [0]]


def test_a_sealed_room_with_thick_walls_keeps_its_floor():
    walls = [box(5, 5, 0, 15, 5.2, 3), box(5, 14.8, 0, 15, 15, 3)]
    walls += [box(5, 5, 0, 5.2, 15, 3), box(14.8, 5, 0, 15, 15, 3)]
    assert floors_at(bake(GROUND, *walls, box(5, 5, 2.8, 15, 15, 3)), 10, 10) == [0, 3]


@WINDINGS
@pytest.mark.parametrize("lid", [box(5, 5, 3, 15, 15, 3.2), sheet(5, 5, 15, 15, 3)])
@pytest.mark.parametrize("thick", [0.2, 1.0])
def test_thick_walls_make_a_room_however_they_are_wound(wind, lid, thick):
    walls = [box(5, 5, 0, 15, 5 + thick, 3), box(5, 15 - thick, 0, 15, 15, 3)]
    walls += [box(5, 5, 0, 5 + thick, 15, 3), box(15 - thick, 5, 0, 15, 15, 3)]
    assert bake(GROUND, wind(np.concatenate([*walls, lid]))).contains((10, 10, 0))


@pytest.mark.parametrize("indoors", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_there_is_no_floor_inside_a_heap_of_boxes(seed, indoors):
    random = np.random.default_rng(seed)
    lows = np.column_stack([random.uniform(1, 11, (12, 2)), np.zeros(12)])
    highs = lows + random.uniform(1, 8, (12, 3))
    boxes = [box(*low, *high) for low, high in zip(lows, highs, strict=True)]
    hall = [flipped(box(0, 0, 0, 20, 20, 11)), flipped(box(22, 0, 0, 26, 4, 3))]
    nav = bake(*(hall if indoors else [GROUND]), *boxes)
    waists = np.array([np.mean(polygon, axis=0) for polygon in nav.polygons])[:, None] + (0, 0, 0.9)
    assert nav.contains((0.5, 0.5, 0))
    assert not ((lows < waists) & (waists < highs)).all(axis=2).any()


@WINDINGS
def test_a_closed_hall_of_any_outline_keeps_its_floor(wind):
    ring = [(0, 0), (12, 0), (12, 12), (7, 12), (7, 5), (0, 5)]
    walls = [wall(ring[n - 1], ring[n]) for n in range(6)]
    floor, lid = ([sheet(0, 0, 12, 5, z), sheet(7, 5, 12, 12, z)] for z in (0, 3))
    nav = bake(*floor, wind(np.concatenate([*walls, *lid])), box(8, 1, 0, 11, 4, 2.5))
    assert nav.contains((2, 2, 0))
    assert not nav.contains((9.5, 2.5, 0))


@pytest.mark.parametrize("lid", [sheet(0, 0, 20, 20, 3), box(0, 0, 3, 20, 20, 3.2)])
def test_a_roofed_maze_of_blocks_has_floor_only_between_them(lid):
    solid = np.pad(np.random.default_rng(0).random((8, 8)) < 0.3, 1, constant_values=True)
    blocks = [box(x, y, 0, x + 2, y + 2, 3) for x, y in 2 * np.argwhere(solid)]
    nav = bake(GROUND, lid, *blocks)
    found = [[nav.contains((2 * x + 1, 2 * y + 1, 0)) for y in range(10)] for x in range(10)]
    assert np.array_equal(found, ~solid)


def test_an_intricate_ceiling_does_not_make_a_level_seem_backwards():
    panes = [(x, y) for x in range(0, 22, 2) for y in range(0, 22, 2) if not (x % 4 and y % 4)]
    ceiling = [flipped(sheet(x, y, x + 2, y + 2, 4)) for x, y in panes]
    nav = bake(flipped(box(0, 0, 0, 22, 22, 4, top=False)), *ceiling)
    assert floors_at(nav, 9, 9) == [0]


def test_a_large_bare_hall_on_a_field_keeps_its_floor():
    assert floors_at(bake(GROUND, flipped(box(1, 1, 0, 19, 19, 4))), 10, 10) == [0]


def test_a_deck_that_faces_down_is_no_ceiling_if_there_are_no_walls():
    assert floors_at(bake(GROUND, flipped(sheet(5, 5, 15, 15, 3))), 10, 10) == [0, 3]


def test_a_furnished_hall_on_a_field_keeps_its_floor():
    nav = bake(GROUND, flipped(box(3, 3, 0, 17, 17, 4, bottom=False)), box(6, 6, 0, 8, 8, 1))
    assert floors_at(nav, 12, 12) == [0]


def test_floors_that_nothing_joins_are_all_kept():
    nav = bake(GROUND, sheet(0, 0, 20, 20, 3), sheet(0, 0, 20, 20, 6), wall((0, 0), (0, 20), 0, 7))
    assert floors_at(nav, 10, 10) == [0, 3, 6]


def test_cracks_overlaps_and_degenerate_triangles_change_nothing():
    random = np.random.default_rng(5)
    clean = np.concatenate([terrain(lambda x, y: 0 * x - 1, 24, 24, 1) - (12, 12, 0), house()])
    cracked = clean + random.uniform(-0.01, 0.01, clean.shape)
    needles = random.uniform(-9, 9, (50, 3, 3))[:, [0, 1, 1]]
    nav, dirty = bake(clean), bake(cracked, cracked[::3], needles, needles[:, [0, 0, 0]])
    assert dirty.islands[0].area == pytest.approx(nav.islands[0].area, rel=0.01)
    trip = (10, 10, -1), (0, 0, 3)
    assert dirty.path(*trip).complete
    assert dirty.path(*trip).length == pytest.approx(nav.path(*trip).length, rel=0.02)


def test_a_bridge_of_planks_is_crossed():
    planks = [box(4 + n * 0.3, 1, -0.05, 4.2 + n * 0.3, 3, 0) for n in range(20)]
    nav = bake(*(placed(part, 25) for part in (sheet(0, 0, 4, 4), sheet(10, 0, 14, 4), *planks)))
    assert nav.path(*placed([(1, 2, 0), (13, 2, 0)], 25)).length == pytest.approx(12, abs=1e-3)


def test_a_level_far_from_the_origin_bakes_the_same():
    parts = np.concatenate([sheet(-12, -12, 12, 12, -1), house()])
    near, far = bake(parts), bake(parts + 1e6)
    assert far.area == pytest.approx(near.area, rel=1e-3)
    there = far.path(np.add((10, 10, -1), 1e6), np.add((0, 0, 3), 1e6))
    assert there.length == pytest.approx(near.path((10, 10, -1), (0, 0, 3)).length, rel=1e-3)


def test_every_bedroom_of_a_village_can_be_reached():
    triangles, bedrooms = village(200, 250)
    nav = bake(triangles)
    paths = nav.paths([(1, 1, rolling(1, 1))] * len(bedrooms), bedrooms)
    assert paths.complete.all()
    assert np.array([path.points[-1] for path in paths]) == pytest.approx(bedrooms, abs=0.03)
    assert len(nav.polygons) < 60 * len(bedrooms)


@pytest.mark.parametrize("uphill", [(0.1, 0), (0, 0.15), (0.12, 0.12)])
def test_there_is_no_floor_inside_overlapping_boxes_on_a_hillside(uphill):
    hill = terrain(lambda x, y: uphill[0] * x + uphill[1] * y, 36, 36, 6)
    pair = box(2, 2, -1, 8, 8, 6), box(6, 6, -1, 12, 12, 7)
    farther_up = box(20, 4, 0, 24, 10, 9), box(4, 20, 0, 10, 24, 9)
    assert floors_at(bake(hill, *pair, *farther_up), 7, 7) == [7]
