import itertools
import math
from collections import Counter

import numpy as np
import pytest
from encounters import (
    DEN,
    arena,
    changes,
    film,
    spells,
    stage,
    states,
    turned,
    until_state,
    walk_to,
    walled,
)
from support import only

import lurker

STUD = 0.28


def test_a_roamer_idles_turning_and_wanders_by_turns():
    world, roamer = stage("roamer")
    frames = film(world, roamer, 300)
    first, *rests = (len(spell) * 0.05 for spell in spells(frames, "idle")[:-1])
    assert first == pytest.approx(2, abs=0.051)
    assert 0.95 <= min(rests) < 1.3
    assert 2.2 < max(rests) <= 2.55
    assert turned(frames[:21]) == pytest.approx(100, abs=1)

    legs = [np.subtract(leg[0].destination, leg[0].position) for leg in spells(frames, "wander")]
    lengths = np.hypot(*np.transpose(legs))
    assert 4.9 <= lengths.min() < 12
    assert 22 < lengths.max() <= 25.1
    assert len({(x > 0, y > 0) for x, y in legs}) == 4
    assert max(frame.speed for frame in frames) == pytest.approx(2, abs=0.01)


def test_a_roamer_in_a_small_room_still_wanders():
    world, roamer = stage("roamer", DEN)
    assert len({frame.position for frame in film(world, roamer, 10)}) > 10


@pytest.mark.parametrize(
    ("preset", "reach", "angle"),
    [
        ("guard", 12, 110),
        ("roamer", 25, 90),
        ("zombie", 70 * STUD, 360),
        ("scout", 15, 50),
        ("chaser", 25, 360),
        ("mother", 35, 360),
    ],
)
def test_each_preset_sees_as_far_and_as_wide_as_it_should(preset, reach, angle):
    world, enemy = stage(preset)
    enemy.brain_enabled = False
    player = world.add_target(DEN)

    def sees(distance, degrees):
        turn = math.radians(degrees)
        player.warp(DEN)
        world.run(0.25)
        player.warp((60 + distance * math.cos(turn), 60 + distance * math.sin(turn)))
        world.run(0.25)
        return enemy.sees(player)

    assert sees(reach - 0.1, 0)
    assert not sees(reach + 0.1, 0)
    assert sees(8, angle / 2 - 1)
    assert sees(8, angle / 2 + 1) == (angle == 360)


def test_a_roamer_closes_and_attacks_then_looks_where_it_lost_you_and_wanders_on():
    world, roamer = stage("roamer")
    player = world.add_target((80, 60), footsteps=False)
    assert max(frame.speed for frame in film(world, roamer, 3)) == pytest.approx(3, abs=0.01)
    world.noise((60, 70), 50)
    events = world.run(5)
    assert states(events) == ["attack"]
    assert only(events, lurker.Hit)

    player.warp((90, 60))
    world.run(0.6)
    player.warp(DEN)
    until_state(world, roamer, "search", 5)
    assert math.dist(roamer.position, (90, 60)) < 1
    frames = film(world, roamer, 4)
    assert turned(spells(frames, "search")[0]) > 330
    assert roamer.state == "wander"


def test_a_roamer_comes_to_footsteps_through_a_wall():
    world, roamer = stage("roamer", (28, 30), level=walled(), facing=(-1, 0))
    player = world.add_target((33, 27))
    assert "investigate" in states(walk_to(world, player, (33, 34), 5))
    player.footsteps = False
    heard = roamer.last_known
    assert heard[0] == pytest.approx(33)
    player.alive = False
    world.noise(heard, 10)
    until_state(world, roamer, "search", 30)
    assert math.dist(roamer.position, heard) < 1


def goals(frames):
    """When each goal was picked, and its offset from where the zombie stood."""
    return [
        (now.time, np.subtract(now.destination, before.position))
        for before, now in itertools.pairwise(frames)
        if now.destination not in (None, before.destination)
    ]


def test_a_zombie_swaps_when_bored_and_picks_a_goal_every_two_seconds():
    world, zombie = stage("zombie")
    assert [(event.time, event.new) for event in changes(world.run(41))] == [
        (10, "wander"),
        (20, "idle"),
        (30, "wander"),
        (40, "idle"),
    ]
    picks = goals(film(world, zombie, 200, dt=1 / 60))
    gaps = Counter(round(b - a, 2) for (a, _), (b, _) in itertools.pairwise(picks))
    assert gaps == {2: 40, 12: 9}
    steps = np.array([step for _, step in picks]) / STUD
    assert 5 - 1e-6 <= abs(steps).min() < 5.5
    assert 9.5 < abs(steps).max() <= 10 + 1e-6
    assert len({(x > 0, y > 0) for x, y in steps}) == 4


def test_a_zombie_with_no_room_for_a_goal_stays_put():
    world, zombie = stage("zombie", DEN)
    assert {frame.position for frame in film(world, zombie, 25)} == {DEN}


@pytest.mark.parametrize("up", ["y", "z"])
def test_a_zombie_tries_higher_for_a_goal_up_a_slope(up):
    corners = [(x, y, 0.5 * x) for x, y in ((0, 0), (40, 0), (40, 40), (0, 40))]
    start = (10, 20, 5)
    if up == "y":
        corners, start = [(x, z, -y) for x, y, z in corners], (10, 5, -20)
    level = lurker.Level.from_triangles(corners, [(0, 1, 2), (0, 2, 3)], up=up)
    world = lurker.World(level)
    zombie = world.spawn("zombie", start)
    world.run(20)
    assert zombie.position[0] > 14


def test_a_zombie_hunts_the_last_known_position_for_fifteen_seconds():
    world, zombie = stage("zombie")
    player = world.add_target((45, 60), footsteps=False)
    world.run(1)
    assert zombie.state == "chase"
    player.warp(DEN)
    events = world.run(20)
    assert states(events) == ["investigate", "search", "idle"]
    assert changes(events)[-1].time - 1 == pytest.approx(15, abs=0.25)


def test_a_relentless_zombie_keeps_on_until_its_target_dies():
    relentless = lurker.Profile.preset("zombie").replace(memory={"relentless": True})
    world, zombie = stage(relentless, (20, 30), level=walled())
    player = world.add_target((10, 30), health=25, footsteps=False)
    world.run(0.5)
    player.warp((50, 30))
    events = world.run(30)
    assert states(events)[:2] == ["attack", "idle"]
    assert [event.killer for event in only(events, lurker.Died)] == [zombie]


@pytest.mark.parametrize(
    "distract",
    [
        lambda world, player: world.noise((15, 30), 50),
        lambda world, player: world.noise((15, 30), 50, source=player),
        lambda world, player: world.alert((15, 30)),
        lambda world, player: world.alert((15, 30), target=player),
    ],
)
def test_no_news_throws_a_relentless_zombie_off_a_target_that_it_was_told_of(distract):
    world = lurker.World(walled())
    player = world.add_target((55, 30))
    relentless = lurker.Profile.preset("zombie").replace(memory={"relentless": True})
    zombie = world.spawn(relentless, (20, 30), target=player)
    world.run(0.5)
    distract(world, player)
    player.warp((55, 40))
    assert not states(world.run(1))
    assert (zombie.state, zombie.last_known) == ("chase", (55, 40))

    zombie.profile = "zombie"
    world.run(0.5)
    world.alert((5, 5))
    assert zombie.last_known == (5, 5)


def test_a_zombie_strikes_for_ten_each_second_within_three_studs():
    world, zombie = stage(lurker.Profile.preset("zombie").replace(movement={"run_speed": 0}))
    player = world.add_target((60.6 + 3.1 * STUD, 60))
    assert not only(world.run(2), lurker.AttackStarted)
    player.warp((60.6 + 2.9 * STUD, 60))
    hits = only(world.run(4), lurker.Hit)
    assert {(hit.damage, hit.attacker) for hit in hits} == {(10, zombie)}
    assert np.diff([hit.time for hit in hits]) == pytest.approx([1, 1, 1])


def parting(apart, seconds):
    """How far apart two thin zombies end up."""
    thin = lurker.Profile.preset("zombie").replace(body={"radius": 0.05})
    world = lurker.World(arena())
    pair = [world.spawn(thin, (60 + x, 60)) for x in (0, apart)]
    world.run(seconds)
    return math.dist(*(zombie.position for zombie in pair))


def test_zombies_closer_than_two_and_a_half_studs_push_apart_harder_when_nearer():
    assert parting(2.6 * STUD, 3) == pytest.approx(2.6 * STUD)
    assert parting(STUD, 5) == pytest.approx(2.5 * STUD, abs=0.1)
    assert parting(STUD, 0.1) - STUD > parting(2 * STUD, 0.1) - 2 * STUD > 0


def test_zombies_never_push_each_other_through_a_wall():
    world = lurker.World(arena())
    for number in range(25):
        world.spawn("zombie", (2 + number % 5 / 4, 2 + number // 5 / 4))
    for _ in range(100):
        world.step(0.05)
        assert abs(world.positions - DEN).max() < 1.5
