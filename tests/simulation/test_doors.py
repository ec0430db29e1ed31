"""Doors that enemies open, and waiting at those that they cannot."""

import math

import numpy as np
import pytest
import shapely
from stages import DOORWAY, TICK, box, built_of, cuboid, two_rooms, until
from support import only

import lurker

KEYHOLDER, STRANGER = lurker.Profile(name="keyholder"), lurker.Profile(name="stranger")
NORTH, SOUTH = [(10.5, 1), (10.5, 2)], [(10.5, 18), (10.5, 19)]


def hall():
    """Two rooms, 20 m deep, with a doorway of 1 m at each end of the wall between them."""
    rows = ["." * 10 + ("." if y in (1, 18) else "#") + "." * 10 for y in range(20)]
    return lurker.World(lurker.Level.from_grid(rows))


def rooms(**door):
    world = lurker.World(two_rooms())
    return world, world.add_door(DOORWAY, **door)


def gap(enemy, door):
    outline = shapely.MultiPoint([point[:2] for point in door.outline]).convex_hull
    return outline.distance(shapely.Point(enemy.position[:2])) - enemy.radius


def arrive(world, enemy, seconds=30):
    """The events on the way, all of which it spends ``moving``."""
    events = until(world, lambda: enemy.move_status != "moving", seconds)
    assert enemy.move_status == "arrived"
    return events


@pytest.mark.parametrize("open_time", [0, 0.5, 3])
@pytest.mark.parametrize("follows", [False, True])
def test_it_walks_up_opens_the_door_in_its_time_and_goes_on(open_time, follows):
    world, door = rooms(opened_by=KEYHOLDER, open_time=open_time)
    enemy = world.spawn(KEYHOLDER, (8, 9))
    enemy.follow(world.add_target((13, 9))) if follows else enemy.go_to((13, 9), run=True)
    events = until(world, lambda: door.opening or door.open, 5)
    began = world.time
    assert 0 <= gap(enemy, door) < 0.45
    events += arrive(world, enemy)
    (opened,) = only(events, lurker.DoorOpened)
    assert (opened.enemy, opened.door, door.open, door.opening) == (enemy, door, True, False)
    assert opened.time - began == pytest.approx(open_time, abs=2.1 * TICK)
    assert len(only(events, lurker.Arrived)) == 1


@pytest.mark.parametrize("follows", [False, True])
def test_one_that_cannot_open_it_waits_at_the_door_and_not_at_the_wall(follows):
    world, door = rooms(opened_by="keyholder")
    enemy = world.spawn(STRANGER, (8, 9))
    enemy.follow(world.add_target((13, 9))) if follows else enemy.go_to((13, 9), run=True)
    assert math.dist(enemy.path.points[-1], (10, 5)) < 0.1
    assert not only(world.run(6), lurker.DoorOpened)
    assert (enemy.move_status, enemy.destination) == ("unreachable", (13, 9))
    assert gap(enemy, door) < 0.05
    door.open = True
    world.step(TICK)
    arrive(world, enemy)


def test_two_open_one_door_once_and_again_when_the_game_shuts_it():
    world, door = rooms(opened_by="keyholder", open_time=1)
    pair = [world.spawn(KEYHOLDER, (7, y)) for y in (3, 7)]
    for x in (16, 4, 16):
        door.open = False
        for enemy, y in zip(pair, (3, 7), strict=True):
            enemy.go_to((x, y), run=True)
        events = until(world, lambda: all(each.move_status != "moving" for each in pair), 12)
        assert len(only(events, lurker.DoorOpened)) == 1
        assert [each.move_status for each in pair] == ["arrived"] * 2


@pytest.mark.parametrize("shut_behind", [False, True])
def test_a_zombie_follows_a_guard_only_while_the_door_is_open(shut_behind):
    world, door = rooms(opened_by=["guard"])
    guard, zombie = world.spawn("guard", (8, 5)), world.spawn("zombie", (1, 5))
    guard.brain_enabled = False
    guard.go_to((18, 8))
    zombie.follow(guard, speed=1.0)
    until(world, lambda: guard.position[0] > 11.5, 10)
    door.open = not shut_behind
    assert not only(world.run(15), lurker.DoorOpened)
    assert (zombie.position[0] < 10.3) == shut_behind
    assert not shut_behind or gap(zombie, door) < 0.1


def test_a_guard_patrols_and_hunts_through_doors():
    world, door = rooms(opened_by="guard")
    guard = world.spawn("guard", (3, 8), route=[(3, 8), (17, 8)])
    until(world, lambda: guard.position[0] > 16.5, 30)
    door.open = False
    player = world.add_target((8, 1), health=1000)
    world.alert(player.position, target=player)
    assert len(only(until(world, lambda: player.health < 1000, 15), lurker.DoorOpened)) == 1


@pytest.mark.parametrize(("open_time", "opens"), [(0.5, True), (20, False)])
def test_a_door_is_a_short_cut_only_if_it_is_quicker(open_time, opens):
    world = hall()
    door = world.add_door(NORTH, opened_by="keyholder", open_time=open_time)
    enemy, other = world.spawn(KEYHOLDER, (8, 3)), world.spawn(STRANGER, (5, 3))
    enemy.go_to((13, 3), run=True)
    other.go_to((15, 3), run=True)
    assert (enemy.path.length < 10, other.path.length < 30) == (opens, False)
    arrive(world, enemy)
    assert door.open == opens


def test_it_takes_the_nearer_door_or_else_the_one_that_it_can_open():
    world = hall()
    north, south = (world.add_door(each, opened_by="keyholder") for each in (NORTH, SOUTH))
    enemy = world.spawn(KEYHOLDER, (8, 14))
    enemy.go_to((13, 14), run=True)
    until(world, lambda: south.opening, 5)
    south.opened_by = ()
    assert [event.door for event in only(arrive(world, enemy), lurker.DoorOpened)] == [north]


def test_a_waiter_keeps_to_the_door_that_stopped_it_until_it_is_given_the_key():
    world = hall()
    north, south = world.add_door(NORTH), world.add_door(SOUTH)
    enemy, target = world.spawn(STRANGER, (8, 3)), world.add_target((13, 3))
    enemy.follow(target)
    world.run(3)
    target.position = (13, 18)
    world.run(3)
    assert gap(enemy, north) < 0.15  # a follower does not stir for less
    south.opened_by = STRANGER
    assert only(world.run(12), lurker.DoorOpened)[0].door is south
    assert enemy.move_status == "arrived"


def test_it_opens_what_it_can_and_waits_at_the_rest():
    rows = [
        "".join("#" if x % 5 == 4 and y != x // 5 * 2 else "." for x in range(19)) for y in range(7)
    ]
    world = lurker.World(lurker.Level.from_grid(rows))
    doors = [world.add_door((4 + 5 * n, 2 * n, 1, 1), opened_by="keyholder") for n in range(3)]
    enemy = world.spawn(KEYHOLDER, (1, 6))
    assert enemy.can_reach((17, 0.5))
    doors[2].opened_by = ()
    assert not enemy.can_reach((17, 0.5))
    enemy.go_to((17, 0.5), run=True)
    events = until(world, lambda: enemy.move_status != "moving", 20)
    assert [event.door for event in only(events, lurker.DoorOpened)] == doors[:2]
    assert (enemy.move_status, gap(enemy, doors[2]) < 0.05) == ("unreachable", True)
    doors[2].opened_by = "keyholder"
    world.step(TICK)
    arrive(world, enemy)


def test_paths_go_through_a_door_for_those_that_open_it():
    world, door = rooms(opened_by="keyholder")
    through, short = (world.path((3, 9), (18, 9), each) for each in (KEYHOLDER, STRANGER))
    assert (through.complete, short.complete) == (True, False)
    assert math.dist(short.points[-1], (10, 5)) < 0.1
    enemy = world.spawn(KEYHOLDER, (3, 9))
    enemy.go_to((18, 9))
    world.run(1)
    assert enemy.path.complete
    assert enemy.remaining_distance == pytest.approx(through.length - 1.4, abs=0.3)
    door.open = True
    assert 0 <= through.length - world.path((3, 9), (18, 9), KEYHOLDER).length < 1


@pytest.mark.filterwarnings("ignore:.*cuts the level apart")
def test_a_door_that_it_would_not_fit_through_is_left_alone():
    world = hall()
    door = world.add_door((9.6, 0.5, 1.8, 2), opened_by="keyholder")
    world.add_door(SOUTH)
    ogre = world.spawn(KEYHOLDER.replace(body={"radius": 0.7}), (5, 5))
    assert not ogre.can_reach((15, 5))
    ogre.go_to((15, 5), run=True)
    world.run(6)
    assert (door.open, ogre.move_status) == (False, "unreachable")


@pytest.mark.parametrize(
    "outlines",
    [
        [box(10.3, 4, 10.7, 5), box(10.3, 5, 10.7, 6)],  # two leaves, both of which it needs
        [box(10, 4, 10.5, 6), box(10.5, 4, 11, 6)],  # one behind the other
        [[(10.1, 3.9), (10.9, 6.1)]],  # askew
    ],
)
def test_doors_of_awkward_kinds(outlines):
    world = lurker.World(two_rooms())
    doors = [world.add_door(each, opened_by="keyholder") for each in outlines]
    enemy = world.spawn(KEYHOLDER.replace(body={"radius": 0.6}), (3, 8))
    enemy.go_to((18, 8), run=True)
    arrive(world, enemy)
    assert all(door.open for door in doors)


def test_a_door_in_a_hole_that_was_dug():
    world, _ = rooms()
    world.set_cells([(10, 8)], solid=False)
    door = world.add_door((10, 8, 1, 1), opened_by="keyholder")
    enemy = world.spawn(KEYHOLDER, (3, 2))
    enemy.go_to((18, 2), run=True)
    arrive(world, enemy)
    assert door.open


@pytest.mark.parametrize("how", ["stop", "stun", "kill", "despawn", "warp", "profile", "remove"])
def test_an_opening_can_be_cut_short(how):
    world, door = rooms(opened_by="keyholder", open_time=1)
    enemy = world.spawn(KEYHOLDER, (8, 5))
    enemy.go_to((13, 5))
    until(world, lambda: door.opening, 5)
    {
        "stop": enemy.stop,
        "stun": lambda: enemy.stun(2),
        "kill": lambda: enemy.damage(1e6),
        "despawn": lambda: world.despawn(enemy),
        "warp": lambda: enemy.warp((5, 5)),
        "profile": lambda: setattr(enemy, "profile", STRANGER),
        "remove": door.remove,
    }[how]()
    assert not only(world.run(2), lurker.DoorOpened)
    assert (door.open, door.opening) == (False, False)
    if how in ("stun", "warp", "remove"):
        until(world, lambda: enemy.move_status == "arrived", 8)


def test_a_shut_door_holds_one_who_could_open_it():
    world, door = rooms(opened_by="keyholder")
    enemy = world.spawn(KEYHOLDER, (9.5, 5))
    enemy.push((80, 0))
    world.run(1)
    assert (enemy.position[0] < 10.01, door.open) == (True, False)


def test_a_mob_opens_a_door_once_and_nobody_gives_up():
    world, _ = rooms(opened_by="keyholder", open_time=3)
    mob = [world.spawn(KEYHOLDER, (1 + n % 6, 1 + n // 6 * 1.5)) for n in range(36)]
    goals = [(13 + n % 6 * 1.3, 1 + n // 6 * 1.5) for n in range(36)]
    for enemy, goal in zip(mob, goals, strict=True):
        enemy.go_to(goal, run=True)
    events = []
    while not only(events, lurker.DoorOpened):
        assert world.time < 8
        assert {enemy.move_status for enemy in mob} == {"moving"}
        events = world.step(TICK)
    assert not only(world.run(25), lurker.DoorOpened)
    assert (world.positions[:, 0] > 11).all()


def test_a_guard_gets_at_a_door_that_zombies_crowd():
    world, door = rooms(opened_by="keyholder")
    target = world.add_target((16, 9))
    for n in range(10):
        world.spawn(STRANGER, (2 + n % 5, 4 + n // 5)).follow(target)
    world.run(6)
    assert np.linalg.norm(world.positions - (10, 5), axis=1).max() < 3
    world.spawn(KEYHOLDER, (2, 5)).follow(target)
    until(world, lambda: door.open, 12)


def test_a_door_in_3d_keeps_to_its_storey():
    level = built_of(
        cuboid((0, 0, -0.2), (20, 10, 0)),
        cuboid((0, 0, 3), (20, 10, 3.2)),
        cuboid((9.9, 0, 0), (10.1, 4, 3)),
        cuboid((9.9, 5.5, 0), (10.1, 10, 3)),
    )
    world = lurker.World(level)
    door = world.add_door([(10, 4, 0), (10, 5.5, 0)], opened_by="keyholder")
    above, waiter = world.spawn(KEYHOLDER, (8, 5, 3.2)), world.spawn(STRANGER, (8, 9, 0))
    above.go_to((12, 5, 3.2))
    waiter.go_to((12, 9, 0))
    world.run(6)
    assert (above.move_status, door.open, gap(waiter, door) < 0.15) == ("arrived", False, True)
    enemy = world.spawn(KEYHOLDER, (12, 1, 0))
    enemy.go_to((8, 1, 0))
    arrive(world, enemy)
    until(world, lambda: waiter.move_status == "arrived", 10)


@pytest.mark.parametrize("seconds", [0, 0.5, 1.7, 2.5])
def test_a_save_on_the_way_or_in_mid_opening_goes_on_alike(tmp_path, seconds):
    world, door = rooms(opened_by=[KEYHOLDER], open_time=1)
    for profile, y in ((KEYHOLDER, 8), (STRANGER, 2), (KEYHOLDER, 1)):
        world.spawn(profile, (7, y)).go_to((15, y), run=True)
    world.run(seconds)
    world.save(tmp_path / "save")
    loaded = lurker.World.load(tmp_path / "save")
    (twin,) = loaded.doors
    assert (twin.opened_by, twin.open_time, twin.opening) == (("keyholder",), 1, door.opening)
    for each in (world, loaded):
        each.run(3)
    assert (twin.open, loaded.fingerprint()) == (True, world.fingerprint())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"opened_by": 3}, "Each of opened_by"),
        ({"opened_by": [None]}, "Each of opened_by"),
        ({"open_time": -1}, "open_time"),
        ({"open_time": "slow"}, "open_time"),
    ],
)
def test_bad_arguments_are_named(arguments, words):
    with pytest.raises(lurker.BadValueError, match=words):
        rooms(**arguments)


def test_a_side_view_refuses_openers():
    world = lurker.World(lurker.Level.from_grid(["....", "....", "####"], side_view=True))
    with pytest.raises(lurker.BadValueError, match="opened_by does not work in a side view"):
        world.add_door((2, 0, 0.2, 2), opened_by="guard")


@pytest.mark.parametrize("seed", range(4))
def test_in_a_maze_of_doors_it_goes_nearly_as_if_those_that_it_opens_were_open(seed):
    chance, size = np.random.default_rng(seed), 25
    rows = [["." if x % 5 and y % 5 else "#" for x in range(size + 1)] for y in range(size + 1)]
    gaps = [(a, b + chance.integers(1, 5)) for a in range(5, size, 5) for b in range(0, size, 5)]
    gaps += [(b + chance.integers(1, 5), a) for a in range(5, size, 5) for b in range(0, size, 5)]
    for x, y in gaps:
        rows[y][x] = "."
    level = lurker.Level.from_grid(map("".join, rows))
    world, unlocked = lurker.World(level), lurker.World(level)
    for x, y in gaps:
        if (roll := chance.random()) < 0.4:
            for each in (world, unlocked):
                each.add_door((x, y, 1, 1))
        elif roll < 0.85:
            world.add_door((x, y, 1, 1), opened_by=KEYHOLDER, open_time=0)
    trips = chance.integers(0, 5, (12, 2, 2)) * 5 + chance.uniform(2, 4, (12, 2, 2))
    best = [unlocked.path(start, goal, KEYHOLDER) for start, goal in trips]
    for (start, goal), ideal in zip(trips, best, strict=True):
        path = world.path(start, goal, KEYHOLDER)
        assert path.complete == ideal.complete
        assert not path.complete or 0.999 <= path.length / ideal.length < 1.25
        world.spawn(KEYHOLDER, start).go_to(goal, run=True)
    world.run(40)
    for enemy, ideal in zip(world.enemies, best, strict=True):
        assert (enemy.move_status == "arrived") == ideal.complete
        assert ideal.complete or min(gap(enemy, it) for it in world.doors if not it.open) < 1
