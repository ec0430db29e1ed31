"""One body: corners, speed, arrival, facing, and being moved by the game."""

import math

import numpy as np
import pytest
import shapely
from support import only
from walking import TICK, box, divided, film, room, send, walker

import lurker

WALL_TOLERANCE = 0.01


def zigzag():
    return room(
        30, 10, *[box(4 * n + 4, 2 - n % 2 * 2, 4 * n + 4.5, 10 - n % 2 * 2) for n in range(6)]
    )


def clearance(tracks, outline, *obstacles):
    floor = shapely.Polygon(outline).difference(
        shapely.union_all([*map(shapely.Polygon, obstacles)])
    )
    points = shapely.points(tracks.reshape(-1, 2))
    assert shapely.covers(floor, points).all()
    return shapely.distance(floor.boundary, points).min()


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("speed", [1.5, 9.0])
def test_it_rounds_a_tight_bend_without_touching_the_walls(way, speed):
    outline = [(0, 0), (8, 0), (8, 8), (6.8, 8), (6.8, 1.2), (0, 1.2)]
    start, goal = [(0.6, 0.6), (7.4, 7.4)][::way]
    world = lurker.World(lurker.Level.from_polygons(outline))
    (enemy,) = send(world, [(start, goal)], walker(0.5, speed))
    seen = film(world, 14 / speed + 1, dt=0.007)
    assert enemy.position == pytest.approx(goal)
    assert clearance(seen.tracks, outline) > 0.5 - WALL_TOLERANCE


@pytest.mark.parametrize("degrees", [30, 60, 90])
@pytest.mark.parametrize("way", [1, -1])
def test_it_rounds_a_sharp_tip(degrees, way):
    half = 6 * math.tan(math.radians(degrees / 2))
    tip = [(10 - half, 0), (10 + half, 0), (10, 6)]
    start, goal = [(9 - half, 1), (11 + half, 1)][::way]
    world = lurker.World(room(20, 10, tip))
    (enemy,) = send(world, [(start, goal)], walker(0.5))
    seen = film(world, 9)
    assert enemy.position == pytest.approx(goal)
    assert clearance(seen.tracks, box(0, 0, 20, 10), tip) > 0.5 - WALL_TOLERANCE


def test_each_size_takes_the_gap_that_it_fits():
    level = room(20, 20, box(9.5, 0, 10.5, 2.5), box(9.5, 3.5, 10.5, 15), box(9.5, 18, 10.5, 20))
    world = lurker.World(level)
    (small,) = send(world, [((3, 2), (17, 2))], walker(0.3))
    (large,) = send(world, [((3, 5), (17, 5))], walker(0.8))
    tracks = film(world, 12).tracks
    assert small.move_status == large.move_status == "arrived"
    assert tracks[:, 0, 1].max() < 4 < 15 < tracks[:, 1, 1].max()


@pytest.mark.filterwarnings("ignore:.*cuts the level apart")
@pytest.mark.parametrize("degrees", [0, 17, 45, 111])
@pytest.mark.parametrize(("gap", "status"), [(1.0, "arrived"), (0.7, "unreachable")])
def test_a_doorway_at_any_angle_passes_only_those_who_fit(degrees, gap, status):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    turn = np.array([[cos, sin], [-sin, cos]])
    walls = [box(9.9, -1, 10.1, 6 - gap / 2) @ turn, box(9.9, 6 + gap / 2, 10.1, 13) @ turn]
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 20, 12) @ turn, walls))
    (enemy,) = send(world, [((8, 1) @ turn, (12, 2) @ turn)], walker(0.4))
    world.run(8)
    assert enemy.move_status == status


@pytest.mark.parametrize("speed", [0.7, 7, 50, 400])
@pytest.mark.parametrize("acceleration", [None, 5.0, 1e5])
def test_it_arrives_once_and_exactly_at_any_speed(speed, acceleration):
    world = lurker.World(zigzag())
    (enemy,) = send(world, [((1, 5), (29, 5))], walker(0.3, speed, acceleration=acceleration))
    arrivals = only(film(world, 30 + 52 / speed, dt=0.1).events, lurker.Arrived)
    assert [each.position for each in arrivals] == [pytest.approx((29, 5), abs=1e-6)]
    after = film(world, 1)
    assert not after.events
    assert (after.tracks == after.tracks[0]).all()
    assert enemy.velocity == enemy.desired_velocity == (0, 0)


def test_it_speeds_up_and_brakes_as_its_profile_says():
    world = lurker.World(room(30, 4))
    send(world, [((1, 2), (21, 2))], walker(speed=4, acceleration=2))
    speeds = film(world, 8).speeds()
    assert speeds[59] == pytest.approx(2)
    assert speeds.max() == pytest.approx(4)
    assert np.abs(np.diff(speeds)).max() <= 2 * TICK * 1.01
    assert np.count_nonzero(speeds) * TICK == pytest.approx(20 / 4 + 4 / 2, abs=0.05)


def test_it_walks_straight_across_a_room_of_many_polygons():
    ring = [
        (10 + 9 * math.cos(n / 40 * math.tau), 10 + 9 * math.sin(n / 40 * math.tau))
        for n in range(40)
    ]
    world = lurker.World(lurker.Level.from_polygons(ring, [box(9, 3, 10, 4), box(9, 15, 11, 16)]))
    send(world, [((3, 8), (17, 12))])
    track = film(world, 6).tracks[:, 0]
    assert (
        shapely.distance(shapely.LineString([(3, 8), (17, 12)]), shapely.points(track)).max() < 1e-6
    )


def test_it_turns_no_faster_than_its_turning_speed():
    world = lurker.World(room(30, 4))
    enemy = world.spawn(walker(turn_speed=90), (28, 2), facing=(1, 0))
    enemy.go_to((2, 2))
    world.run(1)
    assert enemy.facing[0] == pytest.approx(0, abs=1e-6)
    world.run(1.1)
    assert enemy.facing == pytest.approx((-1, 0))


def test_it_faces_and_spins_on_the_spot():
    world = lurker.World(room(10, 10))
    enemy = world.spawn(walker(), (5, 5), facing=(1, 0))
    enemy.face((5, 9))
    world.run(1)
    assert enemy.facing == pytest.approx((0, 1))
    enemy.spin(100)
    world.run(0.9)
    assert enemy.facing == pytest.approx((-1, 0), abs=1e-6)
    assert enemy.position == (5, 5)


def test_it_stops_short_when_told_to():
    world = lurker.World(room(20, 4))
    enemy = world.spawn(walker(), (1, 2))
    enemy.go_to((15, 2), within=4)
    assert len(only(world.run(6), lurker.Arrived)) == 1
    assert enemy.position == pytest.approx((11, 2))


def test_near_through_a_wall_is_not_near():
    world = lurker.World(divided(2))
    enemy = world.spawn(walker(), (9, 1))
    enemy.go_to((11, 1), within=3)
    world.run(6)
    assert enemy.move_status == "arrived"
    assert enemy.position[0] > 10


@pytest.mark.parametrize(
    ("goal", "status", "end"),
    [
        ((15, 6), "unreachable", (9.7, 6)),
        ((-3, 6), "unreachable", (0.3, 6)),
        ((-1e6, 6), "unreachable", (0.3, 6)),
        ((0.1, 6), "arrived", (0.3, 6)),
        ((0.01, 0.01), "arrived", (0.3, 0.3)),
    ],
)
def test_a_goal_off_its_ground_ends_at_the_nearest_point(goal, status, end):
    world = lurker.World(room(20, 12, box(10, 0, 11, 12)))
    (enemy,) = send(world, [((5, 3), goal)])
    assert len(only(world.run(4), lurker.Arrived)) == (status == "arrived")
    assert enemy.move_status == status
    assert enemy.position == pytest.approx(end, abs=0.01)
    for _ in range(60):
        assert not world.step(TICK)
        assert enemy.move_status == status
        assert not world._systems.movement.crowd._bodies.asks.any(), "it is searching again"


def test_it_follows_a_maze_far_longer_than_the_route_that_it_keeps():
    rows = [
        "." * 12 if y % 2 == 0 else ("#" * 11 + ".")[:: 1 if y % 4 == 1 else -1] for y in range(121)
    ]
    level = lurker.Level.from_grid(rows)
    world, profile = lurker.World(level), walker(speed=12)
    (enemy,) = send(world, [((0.5, 0.5), (6, 120.5))], profile)
    length = level.navmesh(profile).path((0.5, 0.5), (6, 120.5)).length
    assert enemy.remaining_distance == pytest.approx(length, rel=0.01)
    world.run(1)
    assert length - 12 < enemy.remaining_distance < length - 8
    assert len(only(world.run(1.4 * length / 12), lurker.Arrived)) == 1


def test_the_path_is_there_before_the_first_step_and_asking_changes_nothing():
    asked, left_alone = lurker.World(zigzag()), lurker.World(zigzag())
    (enemy,) = send(asked, [((1, 5), (29, 5))])
    send(left_alone, [((1, 5), (29, 5))])
    for _ in range(5):
        assert tuple(enemy.path.points[0]) == pytest.approx(enemy.position)
        assert tuple(enemy.path.points[-1]) == pytest.approx((29, 5))
        assert enemy.remaining_distance == pytest.approx(enemy.path.length, rel=0.01)
        assert asked.fingerprint() == left_alone.fingerprint()
        asked.run(1)
        left_alone.run(1)


def test_an_old_order_is_never_reported_for_a_new_one():
    for ticks in range(25, 45):
        world = lurker.World(room(20, 4))
        (enemy,) = send(world, [((1, 2), (2, 2))])
        world.run(ticks * TICK)
        enemy.go_to((9, 2))
        assert enemy.move_status == "moving"
        arrivals = only(world.run(4), lurker.Arrived)
        assert [each.position for each in arrivals] == [pytest.approx((9, 2))]


def test_repeating_an_order_every_frame_does_not_slow_it():
    world = lurker.World(zigzag())
    (enemy,) = send(world, [((1, 5), (29, 5))])
    for _ in range(18 * 60):
        enemy.go_to((29, 5))
        world.step(TICK)
    assert enemy.position == pytest.approx((29, 5))


def test_a_level_moved_by_a_million_is_walked_alike():
    tracks = []
    for shift in (0, 1e6):
        walls = [np.add(box(5, 0, 6, 8), shift)]
        world = lurker.World(lurker.Level.from_polygons(np.add(box(0, 0, 12, 12), shift), walls))
        send(world, [(np.add((1, 1), shift), np.add((11, 1), shift))])
        tracks.append(film(world, 7).tracks - shift)
    assert tracks[1] == pytest.approx(tracks[0], abs=1e-6)


def test_it_keeps_up_with_a_target_that_moves_round_walls():
    world = lurker.World(zigzag())
    target, enemy = world.add_target((2, 7)), world.spawn(walker(speed=5), (1, 2))
    enemy.follow(target)
    way = shapely.LineString(world.path((2, 7), (29, 5), walker(0.5)).points)
    for tick in range(round(way.length / 3 * 60) + 1):
        target.position = way.interpolate(3 * tick * TICK).coords[0]
        world.step(TICK)
        assert tick < 180 or math.dist(enemy.position, target.position) < 1.5
    world.run(1)
    assert enemy.move_status == "arrived"
    assert 0.6 <= math.dist(enemy.position, target.position) < 1.0
    target.warp((1, 1))
    world.run(0.3)
    assert enemy.move_status == "moving"


def test_knockback_dies_away_and_stops_at_walls():
    world = lurker.World(divided(2, thickness=0.05))
    free, pinned = world.spawn(walker(), (2, 2)), world.spawn(walker(), (9, 10))
    free.push((8, 0))
    pinned.push((900, 0))
    world.run(3)
    assert free.position == pytest.approx((4, 2), abs=0.02)
    assert pinned.position == pytest.approx((9.675, 10), abs=0.01)
    assert free.velocity == (0, 0)


def test_a_stun_and_a_warp_keep_the_order():
    world = lurker.World(divided(2))
    (enemy,) = send(world, [((1, 1), (19, 1))])
    enemy.stun(1)
    world.run(0.9)
    assert enemy.position == (1, 1)
    world.run(1)
    enemy.warp((2, 11))
    assert len(only(world.run(9), lurker.Arrived)) == 1
    assert enemy.position == pytest.approx((19, 1))


@pytest.mark.parametrize("rate", [30, 60, 144])
@pytest.mark.parametrize("grip", [1.0, 0.6])
def test_a_game_with_its_own_physics_steers_by_the_desired_velocity(rate, grip):
    world = lurker.World(zigzag())
    (enemy,) = send(world, [((1, 5), (29, 5))])
    place, events = np.array([1.0, 5.0]), []
    for _ in range(round(20 / grip * rate)):
        events += world.step(1 / rate)
        enemy.position = place + np.multiply(enemy.desired_velocity, grip / rate)
        place = np.array(enemy.position)
    assert len(only(events, lurker.Arrived)) == 1
    assert place == pytest.approx((29, 5), abs=0.1)


def test_a_body_that_the_game_holds_back_says_that_it_is_blocked():
    world = lurker.World(room(20, 4))
    (enemy,) = send(world, [((1, 2), (19, 2))])
    for _ in range(7 * 60):
        world.step(TICK)
        enemy.position = (1, 2)
    assert enemy.move_status == "blocked"
