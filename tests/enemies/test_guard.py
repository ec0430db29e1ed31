import itertools
import math
import random

import pytest
from encounters import (
    DEN,
    changes,
    film,
    stage,
    states,
    until_state,
    walk_to,
    walled,
)
from stages import DOORWAY, two_rooms, until
from support import only

import lurker

ROUTE = [(60, 60), (66, 60), (66, 66)]
both = pytest.mark.parametrize("preset", ["guard", "guard_tree"])


def visits(events):
    return [tuple(map(round, event.position)) for event in only(events, lurker.Arrived)]


@both
@pytest.mark.parametrize(
    ("mode", "order"), [("loop", [0, 1, 2, 0, 1, 2]), ("back_and_forth", [0, 1, 2, 1, 0, 1])]
)
def test_it_idles_briefly_then_patrols(preset, mode, order):
    world, _ = stage(lurker.Profile.preset(preset).replace(patrol={"mode": mode}), route=ROUTE)
    events = world.run(30)
    assert [(event.new, event.time) for event in changes(events)] == [("patrol", 1)]
    assert visits(events)[:6] == [ROUTE[place] for place in order]


@both
def test_it_chases_attacks_investigates_searches_and_resumes_its_route(preset):
    world, guard = stage(preset, route=ROUTE)
    until(world, lambda: guard.position[1] > 61, 10)
    player = world.add_target((66, 70), footsteps=False)
    events = until_state(world, guard, "attack", 5)
    events += world.run(0.5)
    assert [hit.victim for hit in only(events, lurker.Hit)] == [player]
    player.warp((66, 77))
    events += world.run(0.5)
    player.warp(DEN)
    events += until_state(world, guard, "search", 5)
    assert math.dist(guard.position, (66, 77)) < 1
    began = world.time
    events += until_state(world, guard, "patrol", 10)
    assert world.time - began == pytest.approx(8, abs=0.1)
    assert states(events) == ["chase", "attack", "chase", "investigate", "search", "patrol"]
    assert guard.last_known is None
    assert visits(world.run(20))[0] == ROUTE[2]


@both
def test_with_no_route_it_stands_watch_and_goes_back_to_its_post(preset):
    world, guard = stage(preset, facing=(0, -1))
    assert {(frame.state, frame.position) for frame in film(world, guard, 5)} == {
        ("idle", (60, 60))
    }
    world.noise((50, 60), 15)
    assert states(world.run(30)) == ["investigate", "search", "return", "idle"]
    assert guard.position == pytest.approx((60, 60), abs=0.5)
    assert guard.facing == pytest.approx((0, -1), abs=0.01)


@both
def test_shut_out_from_its_post_it_goes_back_when_the_door_opens(preset):
    world, guard = stage(preset, (2, 2), level=two_rooms(), facing=(0, 1))
    door = world.add_door(DOORWAY, open=True)
    world.run(0.1)
    world.alert((19, 8))
    until_state(world, guard, "search", 10)
    door.open = False
    assert states(world.run(40)) == ["return", "idle"]
    door.open = True
    assert states(world.run(20)) == ["return", "idle"]
    assert guard.position == pytest.approx((2, 2), abs=0.5)
    assert guard.facing == pytest.approx((0, 1), abs=0.01)


@both
def test_news_during_a_search_sends_it_to_the_newer_place(preset):
    world, guard = stage(preset)
    world.noise((65, 60), 15)
    until_state(world, guard, "search", 10)
    world.noise((65, 50), 25)
    assert states(world.run(0.1) + until_state(world, guard, "search", 15)) == [
        "investigate",
        "search",
    ]
    assert math.dist(guard.position, (65, 50)) < 1


def test_it_hits_a_target_that_strolls_away_but_not_one_that_sprints_from_the_wind_up():
    world, guard = stage("guard")
    player = world.add_target((64, 60), footsteps=False)
    assert len(only(walk_to(world, player, (73, 60), 1.5), lurker.Hit)) >= 3
    world.run(2)
    until(world, lambda: not guard.attacking, 1)
    until(world, lambda: guard.attacking, 2)
    events = walk_to(world, player, (77, 60), 6)
    assert only(events, lurker.Attacked)
    assert not only(events, lurker.Hit)


def test_it_keeps_facing_a_target_that_circles_it():
    world, guard = stage("guard")
    player = world.add_target((61.2, 60), footsteps=False)
    events = world.run(0.5)
    for step in range(200):
        x, y = guard.position
        player.position = (x + 1.1 * math.cos(step / 12), y + 1.1 * math.sin(step / 12))
        events += world.step(0.05)
    assert not only(events, lurker.Lost)


def test_it_goes_round_a_fence_that_it_can_see_over():
    world, guard = stage("guard")
    world.add_obstacle([(62, 57), (62.05, 57), (62.05, 63), (62, 63)], blocks="movement")
    guard.profile = guard.profile.replace(sight={"angle": 360}, attack={"reach": 3})
    world.add_target((62.5, 60))
    assert only(world.run(6), lurker.Hit)


@pytest.mark.parametrize("route", [[(60, 60)], [(60, 60), (60, 60)], [DEN, (3, 3)]])
def test_a_route_with_nowhere_to_go_costs_little(route):
    world, guard = stage("guard", (60, 60) if route[0] != DEN else (6, 3), route=route)
    world.run(10)
    assert guard.state == "patrol"
    assert world.stats.thinks < 100


def test_a_new_route_starts_from_its_first_waypoint():
    world, guard = stage("guard", route=ROUTE)
    world.run(8)
    guard.route = [(70, 60), (70, 55), (75, 55)]
    assert visits(world.run(12))[:2] == [(70, 60), (70, 55)]


def encounter(preset, seed):
    """Every change of state among twelve guards, in a script of sightings, noises and wounds."""
    script, world = random.Random(seed), lurker.World(walled(), seed=seed)
    posts = list(itertools.product((8, 25, 45), (8, 22, 36, 50)))
    guards = [
        world.spawn(preset, (x, y), route=[(x, y), (x + 3, y + 6)] if number % 3 else None)
        for number, (x, y) in enumerate(posts)
    ]
    player, events = world.add_target((58, 58)), []
    for _ in range(40):
        guard = script.choice(guards)
        near = [min(max(at + script.uniform(-5, 5), 1), 59) for at in guard.position]
        match script.randrange(7):
            case 0 | 1:
                player.warp(near)
            case 2:
                events += walk_to(world, player, near, script.uniform(5, 9))
            case 3:
                player.warp((58, 58))
            case 4:
                world.noise(near, 20)
            case 5:
                guard.damage(1, by=script.choice([player, None]))
            case 6:
                player.alive = not player.alive
        events += world.run(script.choice([0.1, 0.7, 3, 9]))
    story = [(event.time, event.enemy.id, event.new) for event in changes(events)]
    return story, world.positions.tolist()


@pytest.mark.parametrize("seed", range(2))
def test_the_machine_and_the_tree_go_through_the_same_states(seed):
    story, ends = encounter("guard", seed)
    assert encounter("guard_tree", seed) == (story, ends)
    seen = {state for *_, state in story}
    assert seen == {"idle", "patrol", "chase", "attack", "investigate", "search", "return"}
