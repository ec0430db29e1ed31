"""The game's own links, with arcs and gates, and its moving platforms."""

import math

import numpy as np
import pytest
from jumping import FLOOR, banks, deck, goes_on_alike, is_clear, jumper, of_type, run, world_of

import lurker
from lurker import debug

WALKER = jumper()
SHAFT = [(8.05, 5, 0), (10.05, 5, 0), (10.05, 7, 0), (8.05, 7, 0)]


def test_a_link_with_an_arc_clears_the_building_both_ways():
    world = world_of(FLOOR, deck(3))
    world.add_link((7.5, 6, 3), (9.8, 6, 0), arc=True)
    enemy = world.spawn(WALKER, (2, 6, 3))
    for goal in ((15, 6, 0), (2, 6, 3)):
        enemy.go_to(goal)
        tracks, _ = run(world, [enemy])
        assert enemy.move_status == "arrived"
        assert is_clear([FLOOR, deck(3)], tracks)
        assert not ((tracks[:, 0, 0] < 8) & (tracks[:, 0, 2] < 2.95)).any()


def test_an_arc_can_be_given_a_height():
    world = world_of(*banks(3))
    world.add_link((7.5, 3, 0), (11.5, 3, 0), arc=2)
    enemy = world.spawn(WALKER, (2, 3, 0))
    enemy.go_to((15, 3, 0))
    tracks, _ = run(world, [enemy])
    assert tracks[:, 0, 2].max() == pytest.approx(2, abs=0.01)
    with pytest.raises(lurker.BadValueError, match="arc"):
        world.add_link((7.5, 3, 0), (11.5, 3, 0), arc=-1)


def test_a_link_can_be_switched_off(tmp_path):
    world = world_of(*banks(3))
    link, enemy = world.add_link((7.5, 3, 0), (11.5, 3, 0)), world.spawn(WALKER, (2, 3, 0))
    enemy.go_to((15, 3, 0))
    world.run(0.5)
    link.enabled = False
    assert goes_on_alike(world, tmp_path)
    assert enemy.move_status == "blocked"
    link.enabled = True
    world.run(5)
    assert enemy.move_status == "arrived"


def test_a_link_can_hold_one_body_at_a_time(tmp_path):
    world = world_of(FLOOR, deck(4))
    world.add_link((8.4, 6, 0), (7.6, 6, 4), kind="ladder", one_at_a_time=True)
    ends = [((12, y, 0), (3, y, 4)) for y in (4, 6, 8)] + [((3, 2, 4), (12, 2, 0))]
    enemies = [world.spawn(WALKER, start) for start, _ in ends]
    for enemy, (_, goal) in zip(enemies, ends, strict=True):
        enemy.go_to(goal)
    counts = []
    run(world, enemies, 2, each_tick=lambda: counts.append(sum(bool(e.link) for e in enemies)))
    assert goes_on_alike(world, tmp_path, 1)
    run(world, enemies, each_tick=lambda: counts.append(sum(bool(e.link) for e in enemies)))
    assert max(counts) == 1
    assert {enemy.move_status for enemy in enemies} == {"arrived"}


def test_enemies_wait_for_a_lift_ride_it_and_step_off(tmp_path):
    world = world_of(FLOOR, deck(5))
    lift = world.add_platform(SHAFT, to=(9.05, 6, 5), speed=2)
    world.run(2)
    enemies = [world.spawn(WALKER, (14, y, 0)) for y in (4, 6, 8)]
    for enemy in enemies:
        enemy.go_to((2, enemy.position[1], 5))
    run(world, enemies, until=lambda: 2 < enemies[1].position[2] < 3)
    assert enemies[1].position[2] == pytest.approx(lift.position[2])
    assert enemies[1].link.kind == "platform"
    assert (enemies[1].airborne, enemies[1].activity) == (False, "idle")
    assert goes_on_alike(world, tmp_path, 0.5)
    tracks, _ = run(world, enemies, 30)
    assert {enemy.move_status for enemy in enemies} == {"arrived"}
    assert is_clear([FLOOR, deck(5)], tracks)
    assert np.linalg.norm(np.diff(tracks, axis=0), axis=2).max() < 0.15


@pytest.mark.parametrize("ferry", [False, True])
def test_enemies_learn_a_platform_that_the_game_moves(ferry):
    world = world_of(*banks(8, width=12)) if ferry else world_of(FLOOR, deck(5))
    platform, enemy = world.add_platform(SHAFT), world.spawn(WALKER, (2, 6, 0 if ferry else 5))

    def move():
        share = 0.5 - 0.5 * math.cos(world.time)
        platform.position = (9.05 + 5.9 * share, 6, 0) if ferry else (9.05, 6, 5 * share)

    enemy.go_to((18, 6, 0))
    tracks, _ = run(world, [enemy], 25, lambda: enemy.move_status == "arrived", move)
    assert enemy.move_status == "arrived"
    assert np.linalg.norm(np.diff(tracks, axis=0), axis=2).max() < 0.2


@pytest.mark.parametrize(("start", "goal"), [((2, 6, 5), (14, 6, 0)), ((14, 6, 0), (2, 6, 5))])
@pytest.mark.parametrize("shuts_at", [0, 0.1])
def test_a_lifts_gate_holds_those_who_would_step_on_or_off(start, goal, shuts_at):
    world = world_of(FLOOR, deck(5))
    world.add_platform(SHAFT, to=(9.05, 6, 5), speed=4)
    gate, enemy = world.add_door([(7.95, 0, 5), (7.95, 12, 5)]), world.spawn(WALKER, start)
    gate.open = bool(shuts_at)
    enemy.go_to(goal)
    if shuts_at:  # in its face, as it makes for the gap
        run(world, [enemy], until=lambda: enemy.link and math.dist(enemy.position, (8, 6, 5)) < 0.8)
        gate.open = False
    side = enemy.position[0] < 7.95
    tracks, _ = run(world, [enemy], 12, lambda: False)
    assert ((tracks[:, 0, 0] < 7.95) == side).all()
    gate.open = True
    run(world, [enemy], 20, lambda: enemy.move_status == "arrived")
    assert enemy.position == pytest.approx(goal, abs=0.1)


def test_a_shut_door_across_the_track_sweeps_a_rider_off():
    world = world_of(FLOOR)
    world.add_platform([(x, y, 1) for x, y, _ in SHAFT], to=(17, 6, 1), speed=4)
    world.add_door([(13, 0, 0), (13, 12, 0)], height=4)
    enemy = world.spawn(WALKER, (9, 6, 1))
    tracks, events = run(world, [enemy], 4, lambda: False)
    assert 12 < tracks[:, 0, 0].max() < 13
    assert of_type(events, lurker.Landed)[0].position[2] == pytest.approx(0, abs=0.1)


@pytest.mark.parametrize("blocks", ["all", "movement"])
def test_a_lift_does_not_lower_a_rider_into_a_crate(blocks):
    world = world_of(FLOOR)
    world.add_platform([(x, y, 4) for x, y, _ in SHAFT], to=(9.05, 6, 0), speed=4)
    world.add_obstacle(SHAFT, height=2, blocks=blocks)
    enemy = world.spawn(WALKER, (9, 6, 4))
    tracks, _ = run(world, [enemy], 3.5, lambda: False)
    over_it = (np.abs(tracks[:, 0, :2] - (9.05, 6)) < 1).all(axis=1)
    assert 1.9 < tracks[over_it, 0, 2].min() < 2.1


def test_a_rider_is_carried_and_falls_when_its_floor_goes():
    world = world_of(FLOOR, deck(5))
    lift, enemy = world.add_platform(SHAFT), world.spawn(WALKER, (9, 6, 0))
    for step in range(1, 121):
        lift.position = (9.05 + step / 60, 6, step / 40)
        world.step(1 / 60)
    assert enemy.position == pytest.approx((11, 6, 3), abs=0.02)
    enemy.go_to((11.5, 6.5, 3))
    assert of_type(world.run(1), lurker.Arrived)
    other = world.spawn(WALKER, (10.5, 5.5, 3))
    other.launch((0, 0, 3))
    assert of_type(world.run(1), lurker.Landed)[0].position == pytest.approx((10.5, 5.5, 3))
    lift.remove()
    assert enemy.airborne
    assert [round(event.fall) for event in of_type(world.run(2), lurker.Landed)] == [3, 3]


def test_a_chaser_follows_a_target_on_to_a_ferry_and_off_it():
    world = world_of(*banks(10, width=12))
    raft = [(8.05, 4, 0), (12.05, 4, 0), (12.05, 8, 0), (8.05, 8, 0)]
    ferry, player = (
        world.add_platform(raft, to=(15.95, 6, 0), speed=3),
        world.add_target((10, 6, 0)),
    )
    enemy = world.spawn(WALKER, (6, 6, 0))
    enemy.follow(player)
    run(world, [enemy], 3.5, lambda: False, lambda: setattr(player, "position", ferry.position))
    assert math.dist(enemy.position, player.position) < 1
    player.position = (19.5, 2, 0)
    world.run(2)
    assert math.dist(enemy.position, player.position) < 1


def test_a_carried_target_makes_no_footsteps():
    world = world_of(*banks(8, width=12))
    ferry, player = (
        world.add_platform(SHAFT, to=(15, 6, 0), speed=3),
        world.add_target((9.05, 6, 0)),
    )
    for _ in range(200):
        world.step(1 / 60)
        player.position = ferry.position
        assert player.noise_radius == 0
    assert player.position[0] > 14
    for step in range(20):
        world.step(1 / 60)
        player.position = np.add(ferry.position, (0, step / 25, 0))
    assert player.noise_radius > 0


def test_jumps_falls_and_rides_are_replayed_and_drawn(tmp_path):
    world, drawn = world_of(FLOOR, deck(5)), set()
    with debug.record(world, path := tmp_path / "game.rec"):
        lift = world.add_platform(SHAFT)
        rider, dropper = world.spawn(WALKER, (9, 6, 0)), world.spawn(jumper(drop=5), (6, 2, 5))
        dropper.go_to((15, 2, 0))
        for step in range(120):
            lift.position = (9.05, 6, step / 40)
            world.step(1 / 60)
            drawn |= {name for name in ("arcs", "fixtures") if debug.shapes(world, layers=[name])}
        rider.launch((3, 0, 2))
        world.run(2)
    assert drawn == {"arcs", "fixtures"}
    assert debug.replay(path).world.fingerprint() == world.fingerprint()
