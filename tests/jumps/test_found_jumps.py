"""Jumps and drops that are found for a body, and the arcs along which it takes them."""

import itertools
import math

import numpy as np
import pytest
from jumping import (
    FLOOR,
    TICK,
    banks,
    deck,
    goes_on_alike,
    is_clear,
    jumper,
    of_type,
    run,
    world_of,
)
from ray_levels import box

import lurker


def walk(meshes, profile, start, goal):
    world = world_of(*meshes)
    enemy = world.spawn(profile, start)
    foreseen = enemy.can_reach(goal)
    assert world.path(start, goal, profile).complete == foreseen
    enemy.go_to(goal)
    tracks, events = run(world, [enemy])
    assert is_clear(meshes, tracks)
    assert enemy.move_status == ("arrived" if foreseen else "unreachable")
    return enemy, tracks[:, 0], events


@pytest.mark.parametrize(("drop", "goes"), [(0, False), (4.8, False), (5, True)])
def test_a_drop_is_taken_up_to_its_height(drop, goes):
    enemy, track, events = walk([FLOOR, deck(5)], jumper(drop=drop), (2, 6, 5), (15, 6, 0))
    assert (enemy.move_status == "arrived") == goes
    if goes:
        (started,), (landed,) = of_type(events, lurker.LinkStarted), of_type(events, lurker.Landed)
        assert (started.link.kind, started.height) == ("drop", 0)
        assert landed.fall == pytest.approx(5, abs=0.05)
        assert landed.time - started.time == pytest.approx(started.duration)
        assert track[:, 2].max() < 5.05
        assert not ((track[:, 0] < 8) & (track[:, 2] < 4.95)).any()


@pytest.mark.parametrize(("ledge", "goes"), [(0.8, True), (1.5, True), (1.7, False)])
def test_a_ledge_is_jumped_up_to_its_height(ledge, goes):
    enemy, *_ = walk([FLOOR, deck(ledge)], jumper(1.5), (15, 6, 0), (2, 6, ledge))
    assert (enemy.move_status == "arrived") == goes


@pytest.mark.parametrize(("gap", "goes"), [(0.6, True), (2.9, True), (3.3, False)])
def test_a_gap_is_jumped_up_to_its_width(gap, goes):
    enemy, *_ = walk(banks(gap), jumper(1, 3), (2, 3, 0), (18, 3, 0))
    assert (enemy.move_status == "arrived") == goes


@pytest.mark.parametrize("gravity", [9.8, 25])
def test_an_arc_is_ballistic_and_its_event_describes_it(gravity):
    _, track, events = walk(banks(2), jumper(1, 3, gravity=gravity), (2, 3, 0), (18, 3, 0))
    (started,) = of_type(events, lurker.LinkStarted)
    aloft = track[track[:, 2] > 0.01]
    assert np.diff(aloft[:, 2], 2) / TICK**2 == pytest.approx(-gravity)
    assert np.diff(aloft[:, 0], 2) == pytest.approx(0, abs=1e-9)
    assert aloft[:, 2].max() == pytest.approx(started.height, abs=0.01)
    apex_at = track[:, 2].argmax() * TICK - started.time - TICK
    assert apex_at == pytest.approx(started.apex_time, abs=TICK)
    assert of_type(events, lurker.LinkFinished)[0].position == pytest.approx(started.end)


@pytest.mark.parametrize(("ceiling", "goes"), [(1.9, False), (2.25, True)])
def test_a_low_ceiling_flattens_a_jump_or_forbids_it(ceiling, goes):
    roof = box((-2, -2, ceiling), (22, 8, ceiling + 0.2))
    enemy, *_ = walk([*banks(2), roof], jumper(1, 3), (2, 3, 0), (18, 3, 0))
    assert (enemy.move_status == "arrived") == goes


@pytest.mark.parametrize(("rail", "goes"), [(0.9, True), (1.25, False)])
def test_a_railing_is_cleared_or_not_tried(rail, goes):
    railing = box((10, -1, 0), (10.1, 13, rail))
    enemy, *_ = walk([FLOOR, railing], jumper(1.2, 2), (2, 6, 0), (18, 6, 0))
    assert (enemy.move_status == "arrived") == goes


@pytest.mark.parametrize(("width", "goes"), [(0.8, True), (0.4, False)])
def test_a_ledge_must_be_as_wide_as_the_body(width, goes):
    meshes = [FLOOR, deck(8, x=2), box((2, 0, 0), (2 + width, 12, 1.2))]
    enemy, *_ = walk(meshes, jumper(1.5), (9, 6, 0), (2 + width / 2, 6, 1.2))
    assert (enemy.position[2] > 1) == goes


def test_a_drop_is_a_short_cut_all_along_its_edge():
    steps = [box((8, 10, 0), (18 - 0.5 * n, 12, 0.25 * (n + 1))) for n in range(20)]
    world = world_of(FLOOR, deck(5), *steps)
    for y in (1, 3.5, 6):
        ends = (6, y, 5), (11, y, 0)
        assert world.path(*ends).length > 20
        assert world.path(*ends, jumper(drop=5)).length < 9
        assert world.path(*ends, jumper(drop=5, banned_areas=["drop"])).length > 20


PIT = [*banks(6), box((8, 0, -3.5), (14, 6, -3))]


def test_a_pit_is_entered_for_a_goal_that_is_in_it():
    enemy, *_ = walk(PIT, jumper(drop=4), (2, 3, 0), (12, 3, -3))
    assert enemy.move_status == "arrived"


def test_a_pit_is_not_entered_to_be_nearer_to_a_goal_beyond_it():
    enemy, track, _ = walk(PIT, jumper(drop=4), (2, 3, 0), (15, 3, 0))
    assert enemy.move_status == "unreachable"
    assert track[:, 2].min() > -0.1
    enemy.follow(enemy.world.add_target((15, 3, 0)))
    enemy.world.run(2)
    assert enemy.move_status == "unreachable"
    assert enemy.position[2] > -0.1


def test_nobody_wanders_into_a_pit():
    enemy = world_of(*PIT).spawn(jumper(drop=4), (7, 3, 0))
    points = [enemy.random_point(8) for _ in range(60)]
    assert min(point[2] for point in points) > -0.1


def test_five_at_one_jump_take_turns():
    meshes = [*banks(2, width=1), box((0, -3, -0.5), (5, 0, 0)), box((13, -3, -0.5), (20, 0, 0))]
    world = world_of(*meshes)
    five = [world.spawn(jumper(1, 3), (4, 0.5 - 0.7 * n, 0)) for n in range(5)]
    for n, enemy in enumerate(five):
        enemy.go_to((18, 0.5 - 0.7 * n, 0))
    tracks, _ = run(world, five)
    assert {enemy.move_status for enemy in five} == {"arrived"}
    for a, b in itertools.combinations(range(5), 2):
        aloft = (tracks[:, [a, b], 2] > 0.01).any(axis=1)
        assert np.linalg.norm(tracks[aloft, a] - tracks[aloft, b], axis=1).min() > 0.5


def test_one_gets_its_turn_at_a_jump_against_a_stream_that_never_ends(tmp_path):
    world = world_of(*banks(2, width=1))

    def play(world, ticks):
        for _ in range(ticks):
            if round(world.time * 60) % 24 == 0:
                world.spawn(jumper(1, 3), (1, 0.5, 0)).go_to((19, 0.5, 0))
            for event in of_type(world.step(1 / 60), lurker.Arrived):
                world.despawn(event.enemy)

    play(world, 150)
    lone = world.spawn(jumper(1, 3), (10.35, 0.5, 0))
    lone.go_to((1, 0.5, 0))
    play(world, 30)
    assert lone.position[0] > 10
    world.save(tmp_path / "queue.lurker")
    loaded = lurker.World.load(tmp_path / "queue.lurker")
    play(world, 180)
    play(loaded, 180)
    assert lone.position[0] < 8
    assert np.array_equal(world.positions, loaded.positions)


@pytest.mark.parametrize("x", [8.35, 9, 12])
def test_a_player_who_hops_on_the_spot_is_chased_on_the_ground(x):
    world = world_of(FLOOR, deck(1.2))
    player, enemy = world.add_target((x, 6, 0)), world.spawn(jumper(1.5, 2), (18, 6, 0))
    enemy.follow(player)

    def hop():
        player.position = (x, 6, 1.3 * abs(math.sin(3 * world.time)))

    tracks, events = run(world, [enemy], 6, until=lambda: False, each_tick=hop)
    assert not of_type(events, lurker.LinkStarted)
    assert np.abs(tracks[-120:, 0] - (x + 0.8, 6, 0)).max() < 0.35


def test_jumps_follow_doors_and_obstacles():
    world = world_of(*banks(2))
    enemy, goal = world.spawn(jumper(1, 3), (2, 3, 0)), (18, 3, 0)
    door = world.add_door([(9, -1, 0), (9, 7, 0)])
    assert not enemy.can_reach(goal)
    door.open = True
    assert enemy.can_reach(goal)
    crate = world.add_obstacle([(10, -1, 0), (14, -1, 0), (14, 7, 0), (10, 7, 0)])
    assert not enemy.can_reach(goal)
    enemy.go_to(goal)
    world.run(3)
    crate.remove()
    world.run(6)
    assert enemy.move_status == "arrived"


def test_a_door_that_shuts_in_mid_jump_stops_the_jumper():
    world = world_of(*banks(2.5))
    enemy = world.spawn(jumper(1, 3), (6, 3, 0))
    door = world.add_door([(9.8, -1, -3), (9.8, 7, -3)], open=True, height=8)
    enemy.go_to((18, 3, 0))
    run(world, [enemy], until=lambda: enemy.airborne)
    door.open = False
    tracks, events = run(world, [enemy], until=lambda: not enemy.alive)
    assert tracks[tracks[:, 0, 2] > -3, 0, 0].max() < 9.6
    assert of_type(events, lurker.LinkFinished)


def test_from_above_a_jumper_leaps_narrow_barriers_but_not_walls():
    rows = ["..~..~~~~..#..", "..~..~~~~..#..", "..~..~~~~..#.."]
    world = lurker.World(lurker.Level.from_grid(rows, barriers="~"))
    enemy = world.spawn(jumper(distance=2), (0.5, 1.5))
    assert not enemy.can_reach((10, 1.5))
    assert not world.path((10, 1.5), (13, 1.5), enemy.profile).complete
    enemy.go_to((4.5, 1.5))
    tracks, events = run(world, [enemy])
    assert enemy.move_status == "arrived"
    assert of_type(events, lurker.LinkStarted)[0].height > 0
    assert np.linalg.norm(np.diff(tracks[:, 0], axis=0), axis=1).max() < 0.1
    world.set_cells([(2, row) for row in range(3)], solid=True)
    assert not enemy.can_reach((0.5, 1.5))


def test_a_jump_is_saved_in_mid_air(tmp_path):
    world = world_of(*banks(2))
    enemy = world.spawn(jumper(1, 3), (6, 3, 0))
    world.add_obstacle([(8.5, 4, 0), (9.5, 4, 0), (9.5, 6, 0), (8.5, 6, 0)])
    enemy.go_to((14, 3, 0))
    run(world, [enemy], until=lambda: enemy.airborne)
    assert enemy.link.kind == "jump"
    assert world.activities == [enemy.activity] == ["jump"]
    assert not world.links
    assert goes_on_alike(world, tmp_path)
    assert enemy.move_status == "arrived"


@pytest.mark.parametrize("change", ["warp", "profile", "flier", "death", "despawn"])
def test_a_jump_ends_cleanly_whatever_happens_in_mid_air(change):
    world = world_of(*banks(2))
    enemy = world.spawn(jumper(1, 3), (6, 3, 0))
    enemy.go_to((14, 3, 0))
    run(world, [enemy], until=lambda: enemy.airborne)
    if change == "warp":
        enemy.warp((2, 3, 0))
    elif change == "profile":
        enemy.profile = lurker.Profile(body={"radius": 0.4})
    elif change == "flier":
        enemy.profile = lurker.Profile(movement={"navmesh": False})
    elif change == "death":
        enemy.health = 0
    else:
        world.despawn(enemy)
        enemy = world.spawn(jumper(1, 3), (6, 3, 0))
        enemy.go_to((14, 3, 0))
    world.run(2.5 if change == "death" else 8)
    assert (enemy.airborne, enemy.link) == (False, None)
    assert enemy.position[0] > 10
    assert enemy.move_status == ("none" if change == "death" else "arrived")


def test_a_file_of_jumpers_spreads_along_an_edge():
    world = world_of(*banks(2))
    five = [world.spawn(jumper(1, 3), (6 - 0.7 * n, 3, 0)) for n in range(5)]
    for n, enemy in enumerate(five):
        enemy.go_to((18 - 0.7 * n, 3, 0))
    _, events = run(world, five)
    assert {enemy.move_status for enemy in five} == {"arrived"}
    assert len({event.link.start for event in of_type(events, lurker.LinkStarted)}) > 1
