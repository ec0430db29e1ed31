"""Many changes to obstacles in one frame are carved together, and no game can tell."""

import math
import random

import numpy as np
import pytest
import shapely
from walking import TICK, room, walker

import lurker
from lurker.navigation._editor import Editor

JUMPER = lurker.Profile(movement={"jump_height": 1.5, "jump_distance": 3, "drop_height": 3})


def yard(kind):
    """A world with twelve crates and some walkers, and what makes its points."""
    if kind == "2D":
        world, at, profile = lurker.World(room(30, 30)), lambda x, y: (x, y), walker()
        world.add_link((2, 2), (5, 27))
    else:
        solid = np.zeros((30, 30, 5), bool)
        solid[14:16, :, :1] = True
        world, at, profile = (
            lurker.World(lurker.Level.from_voxels(solid)),
            lambda x, y: (x, y, 0),
            JUMPER,
        )
    for n in range(12):
        world.add_obstacle([at(x + 2 * n, y) for x, y in ((2, 8), (3, 8), (3, 9), (2, 9))])
    for n in range(10):
        world.spawn(profile, at(3, 3 + 2.5 * n)).go_to(at(27, 27 - 2.5 * n))
    return world, at, profile


def shuffle(world, at, frame, between=lambda: None):
    for n, crate in enumerate(world.obstacles):
        turn = frame / 20 + n
        crate.position = at(15 + 9 * math.cos(turn), 3 + 2 * n + math.sin(turn))
        between()


@pytest.fixture
def carvings(monkeypatch):
    calls, recarve = [], Editor.recarve
    monkeypatch.setattr(Editor, "recarve", lambda *args: calls.append(1) or recarve(*args))
    return calls


def test_many_moves_take_few_carvings(carvings):
    world, at, _ = yard("2D")
    world.step(TICK)
    for asks in (False, True):
        carvings.clear()
        shuffle(world, at, asks)
        if asks:
            world.path((1, 1), (29, 29))
        world.step(TICK)
        assert len(carvings) == 3


def test_a_level_full_of_obstacles_leaves_little_for_its_first_step(carvings):
    world = lurker.World(room(60, 60))
    world.prepare(walker())
    for n in range(400):
        world.add_obstacle((2 + 2.8 * (n % 20), 2 + 2.8 * (n // 20), 0.5, 0.5))
    assert 20 < len(carvings) < 30


def test_each_change_shows_in_the_next_query():
    world = lurker.World(room(20, 20))
    guard = world.spawn(walker(), (2, 10))
    wall = []
    for n in range(10):
        assert guard.can_reach((18, 10))
        wall.append(world.add_obstacle((10, 2 * n, 1, 2)))
        line = shapely.LineString(world.path((2, 1), (18, 1)).points)
        assert line.distance(shapely.box(10, 0, 11, 2 * n + 2)) > 0.29
    assert not guard.can_reach((18, 10))
    wall[4].position = (4, 4)
    assert world.path((2, 9), (18, 9)).length == pytest.approx(16)
    wall[4].position = (10.5, 9)
    assert not world.path((2, 9), (18, 9)).complete
    guard.go_to((18, 10))
    world.run(8)
    assert guard.position[0] < 9.71


@pytest.mark.parametrize("kind", ["2D", "3D"])
def test_questions_and_saves_in_mid_batch_change_nothing(kind, tmp_path):
    (quiet, at, profile), (asked, *_), chance = yard(kind), yard(kind), random.Random(1)
    loaded = None

    def ask():
        if chance.random() < 0.15:
            asked.path(at(1, 1), at(28, 28), profile)
            assert asked.enemies[0].path is not None

    for frame in range(150):
        worlds = [quiet, asked, *filter(None, [loaded])]
        for world in worlds:
            shuffle(world, at, frame, ask if world is asked else lambda: None)
        if frame % 3 == 0:
            asked.path(at(1, 1), at(28, 28), profile)
        if frame % 50 == 10:
            quiet.save(tmp_path / "quiet")
            asked.save(tmp_path / "asked")
            assert (tmp_path / "quiet").read_bytes() == (tmp_path / "asked").read_bytes()
            worlds[2:] = [loaded := lurker.World.load(tmp_path / "asked")]
        for world in worlds:
            if frame % 2 == 0:
                world.obstacles[0].position = at(20, 20 + frame / 50)
            if frame % 7 == 0:
                world.enemies[1].warp(at(10, 3 + frame / 10))
            world.step(2 * TICK)
        assert all((world.positions == quiet.positions).all() for world in worlds)
    assert len({world.fingerprint() for world in worlds}) == 1


def test_a_recording_of_batches_replays(tmp_path):
    world, at, _ = yard("2D")
    with lurker.debug.record(world, tmp_path / "game.rec"):
        for frame in range(60):
            shuffle(world, at, frame, lambda: world.path((1, 1), (29, 29)))
            world.step(TICK)
    replay = lurker.debug.replay(tmp_path / "game.rec")
    assert replay.matched
    assert replay.world.fingerprint() == world.fingerprint()


def test_no_body_is_left_inside_a_crate():
    world, at, _ = yard("2D")
    for frame in range(240):
        shuffle(world, at, frame / 10)
        world.step(TICK)
        crates = shapely.union_all([shapely.Polygon(each.outline) for each in world.obstacles])
        assert shapely.distance(shapely.points(world.positions), crates).min() > 0.25
