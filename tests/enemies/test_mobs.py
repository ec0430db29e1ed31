"""Presets in numbers: mobs that settle, contact enemies, patrols that flow, and lockstep."""

import math
from collections import Counter

import numpy as np
import pytest
from support import only
from walking import TICK, film, room

import lurker

TOUCHING = 0.6


def preset(name, **changes):
    return lurker.Profile.preset(name).replace(**changes)


def mob(profile, count, at=(13, 8)):
    world = lurker.World(room(26, 16), seed=5)
    player = world.add_target(at)
    for start in np.random.default_rng(count).uniform((1, 1), (7, 15), (count, 2)):
        world.spawn(profile, start, target=player)
    return world, player


@pytest.mark.parametrize(
    ("name", "changes", "count", "at"),
    [
        ("zombie", {}, 12, (13, 8)),
        ("zombie", {}, 100, (13, 8)),
        ("zombie", {"attack": {"reach": 0}}, 100, (13, 8)),
        ("zombie", {"movement": {"personal_space": 1.3}}, 25, (13, 8)),
        ("guard", {}, 40, (13, 8)),
        ("chaser", {}, 40, (25.6, 15.6)),
    ],
)
def test_a_mob_comes_to_rest_outside_the_player_and_lands_its_blows(name, changes, count, at):
    world, _ = mob(preset(name, **changes), count, at)
    coming, there = film(world, 18), film(world, 5)
    for seen in (coming, there):
        assert np.linalg.norm(seen.tracks - at, axis=2).min() > TOUCHING * 0.97
    assert np.linalg.norm(np.diff(there.tracks, axis=0), axis=2).sum(axis=0).max() < 0.2
    assert len(only(there.events, lurker.Hit)) == len(only(there.events, lurker.Attacked)) >= 10


def test_a_mob_at_rest_follows_the_player_and_fills_the_places_of_its_dead():
    world, player = mob("zombie", 30)
    world.run(12)
    player.warp((21, 4))
    front = {hit.attacker for hit in only(world.run(12), lurker.Hit)}
    assert np.linalg.norm(world.positions - (21, 4), axis=1).max() < 4.5
    for zombie in front:
        world.despawn(zombie)
    assert len({hit.attacker for hit in only(world.run(5), lurker.Hit)}) >= 4


def test_a_mob_in_mid_blow_goes_on_alike_once_saved(tmp_path):
    world, _ = mob("zombie", 20)
    world.run(4.1)
    world.save(tmp_path / "mob.save")
    copy = lurker.World.load(tmp_path / "mob.save")
    for each in (world, copy):
        each.run(4)
    assert copy.fingerprint() == world.fingerprint()


@pytest.mark.parametrize("knock", [0.04, 0.08, 0.12, 0.2])
@pytest.mark.parametrize(("reach", "gap"), [(0, None), (0.12, None), (1, 0.93)])
def test_no_small_step_back_leaves_an_enemy_standing_out_of_reach(knock, reach, gap):
    world = lurker.World(room(20, 6))
    player = world.add_target((5, 3))
    movement = {} if gap is None else {"chase_gap": gap}
    world.spawn(preset("zombie", attack={"reach": reach, "wind_up": 0}, movement=movement), (3, 3))
    world.run(2)
    for _ in range(6):
        player.position = player.position[0] + knock, 3
        world.run(0.4)
        assert only(world.run(1.3), lurker.Hit)


def patroller(route, speed=4, pause=0, mode="loop", **movement):
    world = lurker.World(room(60, 30))
    movement |= {"walk_speed": speed}
    profile = preset("guard", movement=movement, patrol={"pause": pause, "mode": mode})
    world.spawn(profile, route[0], route=route)
    world.run(2)
    return world


CIRCLE = [
    (15 + 6 * math.cos(n * math.tau / 20), 15 + 6 * math.sin(n * math.tau / 20)) for n in range(20)
]


@pytest.mark.parametrize("navmesh", [True, False])
@pytest.mark.parametrize(
    "route",
    [[(2 + 0.7 * n, 5) for n in range(80)], CIRCLE, [*CIRCLE, CIRCLE[0]]],
    ids=["line", "loop", "closed loop"],
)
def test_a_patrol_keeps_its_speed_through_every_waypoint(route, navmesh):
    seen = film(patroller(route, navmesh=navmesh), 11)
    assert 3.4 < seen.speeds().min() <= seen.speeds().max() < 4.001
    visits = [event.position for event in only(seen.events, lurker.Arrived)]
    assert len(visits) > 20
    assert all(min(math.dist(visit, point) for point in route) < 1e-6 for visit in visits)


def test_a_patrol_brakes_where_it_turns_back():
    seen = film(patroller([(5, 5), (8, 5), (11, 5)], mode="back_and_forth", acceleration=4), 15)
    assert (seen.tracks[..., 0].min(), seen.tracks[..., 0].max()) == pytest.approx((5, 11))


def test_a_patrol_that_is_told_to_pause_stands_at_each_waypoint():
    seen = film(patroller(CIRCLE, pause=0.5), 10)
    stops = len(only(seen.events, lurker.Arrived))
    assert (seen.speeds() == 0).sum() * TICK == pytest.approx(0.5 * stops, abs=0.5)
    assert stops > 5


@pytest.mark.parametrize("name", ["zombie", "roamer", "guard", "stalker"])
def test_those_spawned_together_do_not_start_and_stop_together(name):
    world = lurker.World(room(100, 100), seed=2)
    for x, y in np.ndindex(6, 4):
        at = 10 + 15 * x, 10 + 20 * y
        world.spawn(name, at, route=[at, (at[0], at[1] + 9)])
    world.step(TICK)
    changes = only(world.run(45), lurker.StateChanged)
    assert len(changes) >= 24
    assert max(Counter(round(event.time, 1) for event in changes).values()) <= 5


def test_zombies_that_give_up_together_wander_off_one_by_one():
    world, player = mob("zombie", 20)
    world.run(12)
    player.alive = False
    changes = only(world.run(12), lurker.StateChanged)
    starts = Counter(round(event.time, 1) for event in changes if event.new == "wander")
    assert starts.total() == 20
    assert max(starts.values()) <= 3
