"""The scout, the chaser, the mother and the manager that ties them together."""

import itertools
import math

import numpy as np
import pytest
from encounters import (
    DEN,
    arena,
    changes,
    film,
    stage,
    states,
    until_state,
    walk_to,
    walled,
)
from stages import until
from support import only

import lurker

FAR_HOME = (110, 110)
WATCHER = lurker.Profile.preset("scout").replace(
    movement={"walk_speed": 0, "run_speed": 0}, sight={"angle": 360}
)
"""A scout that stays where it is put."""
SLOW = lurker.Profile.preset("chaser").replace(movement={"run_speed": 1})


def test_a_scout_wanders_within_twenty_of_home_at_four():
    world, scout = stage("scout")
    frames = film(world, scout, 120)
    assert 15 < max(math.dist(frame.position, (60, 60)) for frame in frames) <= 20.1
    assert max(frame.speed for frame in frames) == pytest.approx(4, abs=0.01)


def test_a_scout_follows_harmlessly_then_searches_and_goes_home():
    world, scout = stage("scout")
    player = world.add_target(DEN, footsteps=False)
    world.run(0.5)
    player.warp(np.add(scout.position, np.multiply(scout.facing, 6)))
    events = until_state(world, scout, "chase", 1)
    events += walk_to(world, player, (100, 60), 3)
    events += walk_to(world, player, (90, 62), 3) + world.run(3)
    assert not only(events, lurker.Lost | lurker.AttackStarted | lurker.Hit)
    assert math.dist(scout.position, player.position) < 4.5
    events = walk_to(world, player, (90, 118), 12)
    events += until_state(world, scout, "wander", 40)
    assert states(events) == ["investigate", "search", "return", "wander"]
    assert math.dist(scout.position, (60, 60)) < 1


def test_a_scout_keeps_reporting_while_it_sees_and_no_longer():
    world, _ = stage(WATCHER)
    world.add_pool(SLOW, size=1, home=FAR_HOME)
    player = world.add_target((65, 60), footsteps=False)
    for place in ((65, 60), (60, 70), (50, 55)):
        player.warp(place)
        world.run(0.5)
        chaser = world.enemies[-1]
        assert (chaser.last_known, chaser.memory.source) == (pytest.approx(place), "report")
    player.warp(DEN)
    world.run(3)
    assert chaser.last_known == pytest.approx((50, 55))
    assert chaser.memory.time < 2


@pytest.mark.parametrize("scouts", [1, 4])
def test_a_sighting_releases_a_burst_then_one_each_interval_until_the_pool_is_empty(scouts):
    world = lurker.World(arena())
    for number in range(scouts):
        world.spawn(WATCHER, (60, 60 + number))
    pool = world.add_pool(SLOW, size=6, home=FAR_HOME)
    assert len(only(world.run(5), lurker.Spawned)) == scouts
    assert pool.waiting == 6
    world.add_target((65, 60))
    times = np.array([event.time for event in only(world.run(20), lurker.Spawned)])
    assert times - times[0] == pytest.approx([0, 0, 0, 3, 6, 9], abs=0.21)
    assert pool.waiting == 0


def test_only_the_kinds_in_released_by_and_an_alert_release():
    world, _ = stage(WATCHER)
    pool = world.add_pool(SLOW, size=5, home=FAR_HOME, burst=2, released_by=["mother"])
    world.add_target((65, 60))
    world.run(2)
    assert pool.waiting == 5
    world.alert((30, 30))
    assert [each.last_known for each in pool.members] == [pytest.approx((30, 30))] * 2


def test_a_chaser_runs_at_eight_to_the_report_then_chases_and_hits_hard():
    world = lurker.World(arena())
    pool = world.add_pool("chaser", size=1, home=(20, 60))
    player = world.add_target((70, 75), footsteps=False)
    world.alert((70, 60))
    (chaser,) = pool.members
    frames = film(world, chaser, 3)
    assert {(frame.state, frame.destination) for frame in frames} == {("investigate", (70, 60))}
    assert max(frame.speed for frame in frames) == pytest.approx(8, abs=0.01)
    events = world.run(80)
    assert states(events) == ["chase", "attack"]
    first = only(events, lurker.AttackStarted)[0]
    assert 1.5 < math.dist(first.origin, player.position) - 0.6 <= 2
    hits = only(events, lurker.Hit)
    assert np.diff([hit.time for hit in hits]) == pytest.approx(1.25)
    assert 10 <= min(hit.damage for hit in hits) < 13
    assert 36 < max(hit.damage for hit in hits) <= 39


@pytest.mark.parametrize("place", [(60, 60), DEN])
def test_the_search_lasts_thirty_seconds_from_arriving_or_finding_no_way(place):
    world = lurker.World(arena())
    pool = world.add_pool("chaser", size=1, home=(30, 30))
    world.alert(place)
    (chaser,) = pool.members
    until_state(world, chaser, "search", 10)
    assert math.dist(chaser.position, place) < (1 if place != DEN else 4)
    frames = film(world, chaser, 29.9)
    assert {frame.state for frame in frames} == {"search"}
    assert 4 < max(math.dist(frame.position, frames[0].position) for frame in frames) < 11
    assert states(world.run(0.2)) == ["return"]
    until(world, lambda: pool.waiting == 1, 10)


@pytest.mark.parametrize("place", [(60, 60), (70, 60)])
def test_a_new_report_resets_the_clock_and_recalls_a_returning_chaser(place):
    world = lurker.World(arena())
    pool = world.add_pool("chaser", size=1, home=(10, 60))
    world.alert((60, 60))
    (chaser,) = pool.members
    world.run(30)
    world.alert(place)
    until_state(world, chaser, "return", 35)
    assert world.time > 60
    world.run(2)
    world.alert(place)
    assert states(world.run(10)) == ["investigate", "search"]


def test_constant_reports_of_a_place_out_of_reach_do_not_make_a_chaser_flicker():
    world = lurker.World(arena())
    world.add_pool("chaser", size=1, home=(10, 10))
    events = []
    for _ in range(200):
        world.alert(DEN)
        events += world.run(0.2)
    assert states(events) == ["investigate", "search"]


def test_a_chaser_goes_back_in_when_its_mother_has_gone_or_cannot_be_reached():
    for gone in (True, False):
        world, mother = stage("mother", (20, 20))
        pool = world.add_pool("chaser", size=1, home=mother)
        world.alert((60, 60))
        (chaser,) = pool.members
        until_state(world, chaser, "return", 45)
        world.despawn(mother) if gone else mother.warp((1.2, 1.2))
        world.run(20)
        assert pool.waiting == 1


def test_a_report_reaches_only_living_members_in_play():
    world = lurker.World(arena())
    pool = world.add_pool("chaser", size=3, home=(10, 60), interval=1000)
    world.alert((60, 60))
    dead, pooled, wounded = pool.members
    dead.damage(1000)
    wounded.damage(30)
    world.despawn(pooled)
    world.run(0.5)
    world.alert((10, 100))
    world.run(0.5)
    assert (dead.state, dead.last_known, pooled.last_known) == ("dead", None, None)
    assert (wounded.destination, wounded.health) == (pytest.approx((10, 100)), 70)
    assert pool.waiting == 1


def test_a_chaser_recycled_a_hundred_times_is_as_good_as_new():
    world = lurker.World(arena())
    pool = world.add_pool("chaser", size=1, home=(60, 60), interval=0.1)
    player, lives = world.add_target(DEN), []
    for _ in range(100):
        world.alert((70, 60))
        (chaser,) = pool.members
        assert (chaser.health, chaser.blackboard, chaser.target) == (100, {}, None)
        assert chaser.attack_ready
        player.warp((62, 60))
        world.run(0.3)
        chaser.blackboard["scar"] = True
        chaser.damage(60)
        chaser.stun(50)
        world.despawn(chaser)
        player.warp(DEN)
        world.run(1)
        lives.append(chaser)
    assert len(set(lives)) == len({life.id for life in lives}) == 100
    assert not lives[0].alive
    with pytest.raises(lurker.GoneError):
        lives[0].go_to((1, 1))


def test_the_mother_strides_over_walls_at_her_pace_and_pauses_at_each_waypoint():
    world, mother = stage("mother", (20, 30), level=walled(), route=[(42, 30), (20, 30)])
    frames = film(world, mother, 26)
    assert {round(frame.position[1], 6) for frame in frames} == {30}
    assert max(frame.speed for frame in frames) == pytest.approx(5.5, abs=0.01)
    rests = [list(run) for still, run in itertools.groupby(frames, lambda f: f.speed == 0) if still]
    assert [rest[0].position[0] for rest in rests[:2]] == pytest.approx([42, 20])
    assert [len(rest) * 0.05 for rest in rests[:2]] == pytest.approx([5, 5], abs=0.1)


def test_the_mother_keeps_to_the_edges_of_a_graph():
    hub, spokes = (60, 60), [(70, 60), (60, 70), (50, 60)]
    world, _ = stage("mother", (69, 60), route={hub: spokes, spokes[0]: [spokes[1]]})
    stops = [tuple(map(round, event.position)) for event in only(world.run(400), lurker.Arrived)]
    edges = {frozenset((hub, spoke)) for spoke in spokes} | {frozenset(spokes[:2])}
    assert stops[0] == spokes[0]
    assert {frozenset(pair) for pair in itertools.pairwise(stops)} == edges


def test_others_keep_clear_of_the_mother_and_she_yields_to_none():
    route = [(80, 60), (40, 60)]
    world, mother = stage("mother", (40, 60), route=route)
    alone = film(world, mother, 8)
    world, mother = stage("mother", (40, 60), route=route)
    crowd = [world.spawn(lurker.Profile(), (55 + x, 59.1 + y)) for x in range(8) for y in range(3)]
    for expected in alone:
        assert film(world, mother, 0.05) == [expected]
        assert min(math.dist(each.position, mother.position) for each in crowd) > mother.radius


def test_the_mother_looks_from_ten_up():
    corners = [(0, 0, 0), (40, 0, 0), (40, 40, 0), (0, 40, 0)]
    world = lurker.World(lurker.Level.from_triangles(corners, [(0, 1, 2), (0, 2, 3)], up="z"))
    assert world.spawn("mother", (5, 5, 0)).eye == pytest.approx((5, 5, 10))


def test_on_sight_the_mother_stops_turns_and_guides_the_chasers_already_out():
    world, mother = stage("mother", route=[(110, 60)])
    pool = world.add_pool(SLOW, size=5, home=FAR_HOME, burst=1)
    world.alert((110, 10))
    world.run(1)
    player = world.add_target((65, 40), footsteps=False)
    world.run(3)
    assert mother.velocity == (0, 0)
    towards = np.subtract(player.position, mother.position)
    assert mother.facing == pytest.approx(towards / np.hypot(*towards), abs=0.01)
    assert [chaser.destination for chaser in pool.members] == [pytest.approx((65, 40))]
    player.warp(DEN)
    world.run(1)
    assert (mother.state, mother.velocity) == ("patrol", pytest.approx((5.5, 0)))


def test_the_whole_story_twice_over():
    world, mother = stage("mother", (20, 110), route=[(115, 110), (115, 70), (20, 110)])
    scout = world.spawn("scout", (60, 25))
    pool = world.add_pool("chaser", size=5, home=mother)
    player = world.add_target(DEN, footsteps=False)
    lives = set()
    for _ in range(2):
        until(world, lambda: scout.state == "wander" and 30 < mother.position[0] < 60, 120)
        assert any(mother.velocity)
        assert pool.waiting == 5
        while not scout.sees(player):
            player.warp(np.add(scout.position, np.multiply(scout.facing, 6)))
            events = world.step(1 / 60)
        sighting = player.position
        born = only(events, lurker.Spawned)
        assert len(born) == 3
        assert all(math.dist(event.position, mother.position) < 2 for event in born)

        events += world.run(1)
        player.warp(DEN)
        chasers = pool.members
        assert lives.isdisjoint(chasers)
        lives.update(chasers)
        while pool.waiting < 5:
            assert world.time < 400
            events += (step := world.step(0.05))
            for event in changes(step):
                if event.new == "search" and event.enemy in chasers:
                    assert math.dist(event.enemy.position, sighting) < 4
            for event in only(step, lurker.Despawned):
                assert math.dist(event.position, mother.position) < 3.5
        for chaser in chasers:
            assert states(events, chaser) == ["investigate", "search", "return"]
        assert world.enemies == [mother, scout]


@pytest.mark.parametrize("by_scout", [False, True])
def test_a_pool_with_everyone_back_in_bursts_again_however_long_its_interval(by_scout):
    world = lurker.World(arena())
    pool = world.add_pool(SLOW, size=5, home=FAR_HOME, interval=1000)
    world.spawn(WATCHER, (60, 60))
    player = world.add_target(DEN)
    for _ in range(3):
        if by_scout:
            player.warp((65, 60))
            world.run(0.5)
            player.warp(DEN)
            world.run(1.5)
        else:
            world.alert((60, 60))
            world.alert((60, 60))
        assert len(pool.members) == 3
        for chaser in pool.members:
            world.despawn(chaser)


def test_a_pools_new_profile_goes_to_those_still_inside():
    world = lurker.World(lurker.Level.from_grid(["." * 30] * 10))
    pool = world.add_pool("chaser", size=2, home=(5, 5), burst=1)
    world.alert((25, 5))
    pool.profile = "zombie"
    with pytest.raises(lurker.LurkerError, match="no_such_brain"):
        pool.profile = pool.profile.replace(brain="no_such_brain")
    world.run(4)
    world.alert((25, 5))
    assert [each.profile.name for each in pool.members] == ["chaser", "zombie"]
