"""What comes and goes leaves no trace in a save, and what is saved comes back as it was."""

import collections
import enum
import math
import random
import sys
import warnings

import numpy as np
import pytest
from stages import DOORWAY, box, field, two_rooms

import lurker
from lurker import debug
from lurker.brains import RUNNING, action
from lurker.simulation.api._handle import systems_of

ZOMBIE = lurker.Profile.preset("zombie")


def again(world, tmp_path, **options):
    world.save(tmp_path / "save")
    return lurker.World.load(tmp_path / "save", **options)


def meshes(world):
    return systems_of(world).terrain.meshes.in_use()


def test_a_team_that_has_gone_changes_neither_a_save_nor_a_replay(tmp_path):
    world = lurker.World(lurker.Level.from_grid(["." * 40] * 40))
    world.despawn(world.spawn(ZOMBIE.replace(team="player"), (1, 1)))
    for corner in (10, 30):
        world.add_target((corner, corner))
    for number in range(36):
        world.spawn(ZOMBIE, (3 + number % 6 * 6.5, 3 + number // 6 * 6.5))
    loaded = again(world, tmp_path)
    with debug.record(world, tmp_path / "game.rec"):
        for frame in range(300):
            for each in (world, loaded):
                for target in each.targets:
                    target.slide((0.06 * math.cos(frame / 40), 0.06 * math.sin(frame / 40)))
                each.step(1 / 60)
    assert loaded.fingerprint() == world.fingerprint()
    assert debug.replay(tmp_path / "game.rec").matched


def test_teams_that_have_gone_make_room_for_others():
    world = lurker.World(field())
    watcher = world.spawn(lurker.Profile(sight={"targets": ["team 150"]}), (2, 5))
    for number in range(200):
        visitor = world.spawn(lurker.Profile(team=f"team {number}"), (5, 5))
        world.run(0.2)
        assert watcher.sees(visitor) == (number == 150)
        world.despawn(visitor)


def test_meshes_of_bodies_that_have_left_are_not_saved(tmp_path):
    world = lurker.World(two_rooms())
    world.add_door(DOORWAY)
    world.save(tmp_path / "before")
    for millimetres in range(100, 450, 25):
        world.despawn(world.spawn(ZOMBIE.replace(body={"radius": millimetres / 1000}), (5, 5)))
    world.step(0)
    world.save(tmp_path / "after")
    assert meshes(world) == []
    assert (tmp_path / "after").stat().st_size < (tmp_path / "before").stat().st_size + 200


def test_meshes_are_kept_for_pools_sliding_targets_and_prepared_profiles(tmp_path):
    world = lurker.World(two_rooms())
    world.prepare(ZOMBIE.replace(body={"radius": 0.1}))
    world.add_pool(ZOMBIE.replace(body={"radius": 0.15}), size=1, home=(5, 5))
    world.add_target((5, 5), radius=0.2).slide((0, 0))
    for each in (world, again(world, tmp_path)):
        each.add_door(DOORWAY)
        assert [mesh.size.radius for mesh in meshes(each)] == [0.1, 0.15, 0.2]
        assert each.targets[0].slide((12, 0))[0] < 10.5


@pytest.mark.parametrize("seed", range(4))
def test_a_game_goes_the_same_way_whichever_unused_meshes_were_kept(tmp_path, seed):
    chance, world = random.Random(seed), lurker.World(two_rooms())
    world.add_target((16, 5))
    world.add_obstacle(box(4, 4, 5, 5))
    worlds = [world, world]
    for _ in range(40):
        move, radius, y = chance.random(), chance.choice((0.2, 0.3, 0.4)), chance.uniform(2, 8)
        profile, worlds[1] = ZOMBIE.replace(body={"radius": radius}), again(world, tmp_path)
        world.path((2, 2), (18, 8), ZOMBIE.replace(body={"radius": chance.choice((0.2, 0.4))}))
        for each in worlds:
            if move < 0.4 and each.enemies:
                each.despawn(each.enemies[0])
            if 0.3 < move < 0.7:
                each.obstacles[0].position = (7, y)
            if move > 0.6 or move < 0.1:
                each.spawn(profile, (2, y), target=each.targets[0])
            each.run(0.3)
        assert worlds[1].fingerprint() == world.fingerprint()


def test_paths_for_a_size_with_no_body_follow_edits_on_one_mesh(tmp_path):
    world, made = lurker.World(two_rooms()), set()
    door = world.add_door(DOORWAY)
    world.save(tmp_path / "before")
    for turn in range(9):
        door.open = bool(turn % 2)
        assert world.path((2, 2), (18, 8), ZOMBIE).complete == door.open
        made.update(systems_of(world).terrain.meshes)
    assert len(made) == 1
    world.save(tmp_path / "after")
    assert (tmp_path / "after").read_bytes() == (tmp_path / "before").read_bytes()
    world.spawn(ZOMBIE, (2, 2))
    assert made.isdisjoint(meshes(world))


def test_random_sizes_share_meshes_and_keep_their_distance_from_walls():
    chance, world = random.Random(1), lurker.World(lurker.Level.from_grid(["." * 9]))
    for _ in range(100):
        radius = chance.uniform(0.4, 0.4995)
        enemy = world.spawn(lurker.Profile(body={"radius": radius}), (1, 0))
        assert radius <= enemy.position[1] <= 1.05 * radius
        assert enemy.can_reach((8, 0.5))
    assert len(meshes(world)) <= 8


def holding(value):
    world = lurker.World(field())
    world.spawn(lurker.Profile(), (5, 5)).blackboard["loot"] = {"bag": value}
    return world


@pytest.mark.parametrize(
    "value",
    [
        collections.defaultdict(list, {(1, 2): [3]}),
        collections.defaultdict(collections.Counter, a=collections.Counter("abb")),
        collections.OrderedDict(b=1, a=2),
        collections.deque([1.0, 2.0], maxlen=5),
        {1, 2, 3},
        {frozenset({4}): {"$set": 1}},
        np.float32(0.1),
        lurker.MoveStatus.BLOCKED,
    ],
    ids=repr,
)
def test_common_containers_come_back_as_they_were(tmp_path, value):
    with warnings.catch_warnings(action="error"):
        loaded = again(holding(value), tmp_path)
    assert repr(loaded.enemies[0].blackboard["loot"]["bag"]) == repr(value)


@pytest.mark.parametrize(
    ("value", "plain"),
    [
        (collections.namedtuple("Spot", "x y")(1, 2), (1, 2)),
        (enum.IntEnum("Mood", "angry").angry, 1),
        ({enum.StrEnum("Side", "left").left: 1}, {"left": 1}),
        (collections.defaultdict(lambda: 7, a=1), {"a": 1}),
    ],
)
def test_what_would_change_type_gets_a_warning_that_names_the_key(tmp_path, value, plain):
    world = holding(value)
    with warnings.catch_warnings(action="error"):
        world.fingerprint()
    with pytest.warns(lurker.LurkerWarning, match=r"\['loot'\]\['bag'\] holds a"):
        loaded = again(world, tmp_path)
    assert repr(loaded.enemies[0].blackboard["loot"]["bag"]) == repr(plain)


def nested(depth):
    return [nested(depth - 1)] if depth else []


@pytest.mark.parametrize(
    "make", [lambda: np.ma.array([1, 2], mask=[0, 1]), lambda: 10**5000, lambda: nested(300)]
)
def test_what_could_not_be_loaded_is_refused(tmp_path, make):
    with pytest.raises(lurker.BadValueError, match=r"blackboard.*cannot be saved"):
        holding(make()).save(tmp_path / "save")
    assert not (tmp_path / "save").exists()


@pytest.mark.parametrize("kind", [KeyboardInterrupt, SystemExit])
def test_an_interruption_in_a_brain_finishes_the_tick_and_the_world_goes_on(kind):
    @action
    def quit_once(enemy):
        if not enemy.blackboard.setdefault("quit", enemy.world.time < 0.5):
            enemy.blackboard["quit"] = True
            raise kind
        return RUNNING

    worlds = [lurker.World(field()), lurker.World(field())]
    for world, brain in zip(worlds, (quit_once, None), strict=True):
        world.spawn(lurker.Profile(), (1, 1), brain=brain)
        world.spawn("roamer", (8, 5), target=world.add_target((15, 8)))
        world.run(0.6)
    worlds[0].enemies[0].blackboard.clear()
    with pytest.raises(kind):
        worlds[0].run(1)
    for world in worlds:
        world.run(2 - world.time)
    assert worlds[0].enemies[1].position == worlds[1].enemies[1].position


def test_an_interruption_at_any_line_leaves_a_world_that_is_right_or_says_that_it_is_not():
    def game():
        world = lurker.World(field())
        enemy = world.spawn(lurker.Profile(), (8, 5))
        enemy.follow(player := world.add_target((9, 5), health=50))
        enemy.attack(player)
        world.run(0.2)
        return world

    (right := game()).run(1 - right.time)
    refusals = []
    for line in range(1, 400, 5):
        world, lines = game(), iter(range(1, 10**9))

        def interrupt(frame, event, argument, lines=lines, line=line):
            if event == "line" and next(lines) == line:
                raise KeyboardInterrupt
            return interrupt

        def run(world=world, interrupt=interrupt):
            sys.settrace(interrupt)  # It switches itself off by raising.
            world.run(0.5)

        with pytest.raises(KeyboardInterrupt):
            run()
        try:
            world.run(1 - world.time)
        except lurker.LurkerError as error:
            refusals.append(str(error))
        else:
            assert world.fingerprint() == right.fingerprint(), line
    assert 0 < len(refusals) < 80
    assert all("was interrupted in the middle" in each for each in refusals)
