"""The stalker, and the group sense that any profile can turn on."""

import itertools

import numpy as np
import pytest
from stages import DOORWAY, TICK, box, divided, field, two_rooms, until, walk, watcher

import lurker

GUARD = lurker.Profile.preset("guard")
STALKER = lurker.Profile.preset("stalker")


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


def test_it_peers_at_a_glimpse_walks_over_and_soon_gives_up():
    world = lurker.World(divided())
    enemy, target = world.spawn("stalker", (3, 5)), world.add_target((16, 5), footsteps=False)
    until(world, lambda: enemy.state == "investigate", 5)
    target.warp((39, 1))
    assert "since it glimpsed something" in str(enemy.explain(target))
    events = world.run(0.8)
    assert enemy.position == (3, 5)
    events += world.run(2)
    assert np.hypot(*enemy.velocity) == pytest.approx(STALKER.movement.walk_speed)
    events += until(world, lambda: enemy.state == "return", 25)
    assert [e.new for e in of(lurker.StateChanged, events)] == ["search", "return"]
    assert not of(lurker.Spotted, events)


def test_it_notices_chases_loses_searches_and_finds():
    world = lurker.World(divided())
    enemy, target = world.spawn("stalker", (8, 14)), world.add_target((16, 17), footsteps=False)
    events = until(world, lambda: enemy.state == "chase", 5)
    events += walk(world, target, (7, 0), 1) + walk(world, target, (0, -7), 2)
    target.warp((38, 2))
    events += until(world, lambda: enemy.state == "attack", 60)
    states = [event.new for event in of(lurker.StateChanged, events)]
    assert states[:2] == ["investigate", "chase"]
    assert "search" in states


def test_shouts_carry_round_corners_but_not_through_a_shut_door():
    for is_open in (True, False):
        world = lurker.World(two_rooms())
        world.add_door(DOORWAY, open=is_open)
        crier = world.spawn(watcher(group={"shout": 20}), (8, 8), facing=(-1, 0))
        mate = world.spawn(watcher(), (14, 8))
        stranger = world.spawn(watcher(team="other"), (14, 1))
        target = world.add_target((2, 8))
        (shout,) = of(lurker.Shouted, world.run(0.5))
        assert (shout.enemy, shout.target, shout.position) == (crier, target, (2, 8))
        assert (mate.target, mate.last_known) == ((target, (2, 8)) if is_open else (None, None))
        assert stranger.memory_of(target) is None
        assert len(of(lurker.Shouted, world.run(6))) == 2


def test_a_body_raises_the_alarm_once_and_only_if_it_can_be_seen():
    world = lurker.World(field())
    world.ambient_light = 0
    finder = world.spawn("stalker", (50, 50), group="a")
    mate = world.spawn("stalker", (40, 50), facing=(-1, 0), group="a")
    victim = world.spawn("stalker", (60, 50))
    victim.health = 0
    assert not of(lurker.BodyFound, world.run(2))
    world.add_light((60, 52), 8)
    events = world.run(1)
    assert finder.memory.source == "body"
    assert (mate.state, mate.last_known, mate.jumpy) == ("investigate", (60, 50), True)
    (found,) = of(lurker.BodyFound, events + world.run(10))
    assert (found.enemy, found.body) == (finder, victim)
    assert finder.belief.searchers in ((finder, mate), (mate, finder))


def test_a_body_does_not_draw_it_off_a_fresh_trail():
    world = lurker.World(field())
    target = world.add_target((90, 50))
    enemy = world.spawn("stalker", (50, 50), target=target)
    world.spawn("stalker", (58, 53)).health = 0
    assert of(lurker.BodyFound, world.run(1))
    assert enemy.last_known == (90, 50)


@pytest.mark.parametrize(
    "profile", [STALKER, GUARD.replace(group={"surround": True, "attackers": 2})]
)
def test_attackers_spread_round_and_take_turns(profile):
    world = lurker.World(field())
    target = world.add_target((50, 50))
    pack = [world.spawn(profile, (42 - n % 2, 48 + n), target=target) for n in range(6)]
    world.run(8)
    starts = of(lurker.AttackStarted, world.run(12))
    bearings = np.sort([np.arctan2(*np.subtract(each.position, 50)) for each in pack])
    assert np.degrees(np.diff(bearings, append=bearings[0] + 2 * np.pi)) == pytest.approx(
        60, abs=25
    )
    times = [event.time for event in starts]
    assert min(np.subtract(times[2:], times[:-2])) >= profile.attack.cooldown - 1e-6
    assert min(sum(event.enemy is each for event in starts) for each in pack) >= 3


def test_a_turn_passes_on_when_its_holder_dies():
    world = lurker.World(field())
    target = world.add_target((50, 50))
    profile = watcher(group={"attackers": 1})
    first, second = world.spawn(profile, (49, 50)), world.spawn(profile, (51, 50))
    assert (first.attack(target), second.attack(target)) == (True, False)
    first.health = 0
    assert second.attack(target)


def night_hunt():
    """Three stalkers in two groups, in the dark, with every part in play."""
    pillars = [box(x, y, x + 3, y + 3) for x, y in itertools.product((8, 20, 32), (6, 18))]
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 44, 28), pillars), seed=3)
    world.ambient_light = 0.2
    world.add_light((14, 13), 10)
    world.add_hiding_place(box(38, 22, 42, 26), found_within=1)
    door = world.add_door(box(21, 9, 21.3, 18), open=True)
    target = world.add_target((13, 13), footsteps=False)
    world.add_light(target, 8, direction=(1, 0), on=False)
    profile = STALKER.replace(searchlight={"range": 12})
    for at, group in (((4, 13), "a"), ((3, 11), "a"), ((2, 25), None)):
        world.spawn(profile, at, group=group)
    world.spawn(profile, (16, 3)).health = 0
    return world, target, door


def test_it_does_not_cheat():
    traces = []
    for side in (-1, 1):
        world = lurker.World(lurker.Level.from_grid(["." * 20 + "#" + "." * 20] * 30))
        world.ambient_light = 0.5
        target = world.add_target((15, 15), footsteps=False)
        world.add_light(target, 10, direction=(0, side))
        pack = [world.spawn("stalker", (5, y), group="a") for y in (14, 16, 25)]
        until(world, lambda pack=pack: pack[0].state == "chase", 5)
        target.warp((30, 15))
        target.height = 1.8 if side > 0 else 1.0
        trace = []
        for _ in range(100):
            walk(world, target, (0, side * 0.5), 0.2)
            trace += [(e.position, e.facing, e.state, e.awareness(target)) for e in pack]
        traces.append(trace)
    assert traces[0] == traces[1]
    assert any(state == "search" for _, _, state, _ in traces[0])


def play(world, first, last):
    """The same script for any copy of the night hunt. Returns the events, as text."""
    (target,), (door,), events = world.targets, world.doors, []
    for frame in range(first, last):
        if 70 <= frame < 160:
            target.slide((0.3, 0.0) if frame < 130 else (0.3, 0.35))
        if frame == 105:
            door.open = False
        if frame == 260:
            world.noise((20, 3), 30)
        if frame == 400:
            world.lights[1].on = True
            target.warp(np.add(world.enemies[0].position, world.enemies[0].facing))
        events += world.step(3 * TICK)
    return list(map(repr, events))


def test_saving_stays_exact(tmp_path):
    world, _, _ = night_hunt()
    cuts, prints, events = (0, 20, 62, 100, 106, 150, 261, 330, 440, 520), [], []
    for first, last in itertools.pairwise(cuts):
        world.save(tmp_path / f"{first}.lurker")
        events.append(play(world, first, last))
        prints.append(world.fingerprint())
    for kind in ("AwarenessChanged", "Shouted", "BodyFound", "new='search'", "AttackStarted"):
        assert any(kind in event for part in events for event in part)
    for number, (first, last) in enumerate(itertools.pairwise(cuts)):
        loaded = lurker.World.load(tmp_path / f"{first}.lurker")
        assert play(loaded, first, last) == events[number]
        assert loaded.fingerprint() == prints[number]


def test_the_fingerprint_covers_light():
    world, _, _ = night_hunt()
    prints = {world.fingerprint()}
    for owner, name, value in ((world, "ambient_light", 0.3), (world.lights[0], "on", False)):
        setattr(owner, name, value)
        prints.add(world.fingerprint())
    assert len(prints) == 3
