"""Obstacles whose tops are ground, and platforms that stop rays."""

import random

import numpy as np
import pytest
import trimesh
from jumping import FLOOR, banks, crossings, deck, jumper, of_type, run, world_of
from ray_levels import box

import lurker
from lurker import debug


def corners(x, y, far_x, far_y, z=0):
    return [(x, y, z), (far_x, y, z), (far_x, far_y, z), (x, far_y, z)]


def crate(world, x, y, far_x, far_y, height, z=0):
    return world.add_obstacle(corners(x, y, far_x, far_y, z), height=height, walkable=True)


def walk(world, profile, start, goal):
    enemy = world.spawn(profile, start)
    enemy.go_to(goal)
    tracks, events = run(world, [enemy])
    return enemy, tracks[:, 0], of_type(events, lurker.LinkStarted)


@pytest.mark.parametrize(("height", "goes"), [(0.1, True), (0.4, True), (0.5, False)])
def test_a_pallet_is_walked_over_up_to_the_bodys_climb(height, goes):
    world = world_of(FLOOR)
    crate(world, 8, -1, 11, 13, height)
    enemy, track, links = walk(world, jumper(), (2, 6, 0), (18, 6, 0))
    assert (enemy.move_status == "arrived", links) == (goes, [])
    over = (track[:, 0] > 8.05) & (track[:, 0] < 10.95)
    assert over.any() == goes
    assert track[over, 2] == pytest.approx(height)


def test_crates_make_stairs_to_a_roof():
    world = world_of(FLOOR, deck(1.4))
    for step in range(3):
        crate(world, 8 + step, 4, 9 + step, 6, 1.05 - 0.35 * step)
    enemy, track, links = walk(world, jumper(), (15, 9, 0), (3, 9, 1.4))
    assert links == []
    assert np.abs(np.diff(track[:, 2])).max() < 0.36
    assert enemy.move_status == "arrived"


@pytest.mark.parametrize(("start", "end", "z"), [(7, 12, 0), (7.9, 11.1, 0), (8, 11, -0.1)])
def test_a_plank_bridges_a_gap_and_nobody_walks_on_its_edge(start, end, z):
    world = world_of(*banks(3))
    plank = crate(world, start, 2, end, 3, 0.1, z)
    enemy, track, _ = walk(world, jumper(), (2, 5, 0), (18, 5, 0))
    assert enemy.move_status == "arrived"
    assert np.abs(track[(track[:, 0] > 8.2) & (track[:, 0] < 10.8), 1] - 2.5).max() <= 0.21
    plank.remove()
    assert not enemy.can_reach((2, 5, 0))


@pytest.mark.parametrize("walkable", [True, False])
def test_a_crate_is_a_stepping_stone_for_a_jumper(walkable):
    meshes = FLOOR, deck(2.4)
    world = world_of(*meshes)
    world.add_obstacle(corners(8, 5, 10, 7), height=1.2, walkable=walkable)
    assert not world.spawn(jumper(), (18, 1, 0)).can_reach((9, 6, 1.2))
    enemy, track, links = walk(world, jumper(1.5, 2), (16, 6, 0), (3, 6, 2.4))
    assert [round(link.end[2], 1) for link in links] == ([1.2, 2.4] if walkable else [])
    assert (enemy.move_status == "arrived") == walkable
    solid = trimesh.util.concatenate([*meshes, box((8, 5, 0), (10, 7, 1.2))])
    assert not len(crossings(solid, track[:-1], track[1:]))


def test_a_top_is_ground_only_where_the_body_fits():
    world = world_of(FLOOR, box((0, 0, 2.5), (10, 12, 2.7)), box((12, 0, 0), (12.2, 6, 5)))
    crate(world, 6, 2, 15, 5, 1)
    enemy = world.spawn(jumper(1.2, 2), (11, 8, 0))
    assert enemy.can_reach((11, 3.5, 1))
    assert not enemy.can_reach((7.5, 3.5, 1))  # under the ceiling
    assert world.path((11, 3.5, 1), (14, 3.5, 1), enemy.profile).length > 5  # round the wall


def test_crates_side_by_side_make_one_floor_and_storeys_stay_apart():
    world = world_of(FLOOR, box((0, 0, 2.8), (20, 12, 3)))
    for z in (0, 3):
        crate(world, 2, 2, 4, 4, 0.3, z)
    for x in (8, 9, 10.005):
        crate(world, x, 5, x + 1, 6, 1, 3)
    enemy, _, _ = walk(world, jumper(), (8.5, 5.5, 4), (10.5, 5.5, 4))
    assert enemy.move_status == "arrived"
    assert not world.spawn(jumper(), (3, 6, 0)).can_reach((3, 6, 3))


@pytest.mark.parametrize("change", ["remove", "aside", "down"])
def test_one_who_is_left_in_the_air_falls(change):
    world = world_of(FLOOR)
    top = crate(world, 8, 5, 10, 7, 1.5)
    enemy = world.spawn(jumper(), (9, 6, 1.5))
    world.run(0.2)
    assert enemy.position == pytest.approx((9, 6, 1.5))
    if change == "remove":
        top.remove()
    else:
        top.position = (14, 6, 0) if change == "aside" else (9, 6, -0.8)
    (landed,) = of_type(world.run(2), lurker.Landed)
    assert landed.position == pytest.approx((9, 6, 0.7 if change == "down" else 0), abs=0.01)


def test_a_chaser_jumps_up_to_a_player_on_a_crate():
    world = world_of(FLOOR)
    crate(world, 7, 3, 13, 9, 1.2)
    player = world.add_target((10, 6, 1.2), health=100)
    zombie = lurker.Profile.preset("zombie").replace(
        movement={"jump_height": 1.5}, memory={"relentless": True}
    )
    world.spawn(zombie, (2, 2, 0), target=player)
    assert of_type(world.run(15), lurker.Hit)


def shuffle(world, seed, rounds):
    """Move, add and remove crates among roaming bodies."""
    chance = random.Random(seed)
    for _ in range(rounds):
        x, y = chance.uniform(8, 17), chance.uniform(0, 10)
        if len(world.obstacles) < 6:
            outline = corners(x, y, x + chance.uniform(0.5, 3), y + chance.uniform(0.5, 3))
            height, walkable = chance.choice([0.3, 0.6, 1.2]), chance.random() < 0.8
            world.add_obstacle(outline, height=height, walkable=walkable)
        elif chance.random() < 0.3:
            chance.choice(world.obstacles).remove()
        else:
            chance.choice(world.obstacles).position = (x, y, 0)
        for enemy in world.enemies:
            enemy.go_to((chance.uniform(1, 19), chance.uniform(1, 11), chance.choice([0, 1.2, 2])))
        world.run(0.7)


@pytest.mark.parametrize("seed", range(3))
def test_they_are_saved_and_replayed_and_leave_no_trace(seed, tmp_path):
    world = world_of(FLOOR, deck(2))
    with debug.record(world, tmp_path / "crates.lurkrec"):
        for n in range(6):
            world.spawn(jumper(1.5, 2, 3) if n % 3 else jumper(), (18, 1 + 2 * n, 0))
        shuffle(world, seed, 14)
        world.save(tmp_path / "crates.lurker")
        loaded = lurker.World.load(tmp_path / "crates.lurker")
        for each in (world, loaded):
            shuffle(each, seed + 10, 10)
    assert np.array_equal(world.positions, loaded.positions)
    assert debug.replay(tmp_path / "crates.lurkrec").world.fingerprint() == world.fingerprint()
    fresh, trip = world_of(FLOOR, deck(2)), ((19, 1, 0), (9, 11, 0), jumper(1.5, 2, 3))
    for each in world.obstacles:
        each.remove()
    assert world.path(*trip).length == pytest.approx(fresh.path(*trip).length)


def test_what_cannot_be_stood_on_is_refused():
    with pytest.raises(lurker.BadValueError, match="blocks only sight"):
        world_of(FLOOR).add_obstacle(corners(1, 1, 2, 2), blocks="sight", walkable=True)
    with pytest.raises(lurker.BadValueError, match="3D levels and side views"):
        lurker.World(lurker.Level.from_grid(["..", ".."])).add_obstacle((0, 0, 1, 1), walkable=True)


def test_a_platform_stops_sight_and_shots_wherever_it_is():
    world = world_of(FLOOR)
    lift = world.add_platform(corners(8, 4, 12, 8, 3), to=(16, 6, 3), speed=6)
    assert not world.line_of_sight((10, 6, 1), (10, 6, 4))
    assert world.line_of_sight((9, 6, 3.01), (11, 6, 4))
    world.run(3)
    assert world.line_of_sight((10, 6, 1), (10, 6, 4))
    assert world.raycast((16, 6, 6), (16, 6, 1)).point[2] == pytest.approx(3, abs=0.03)
    lift.position = (4, 6, 3)
    assert not world.line_of_sight((4, 6, 1), (4, 6, 4))
    lift.remove()
    assert world.line_of_sight((4, 6, 1), (4, 6, 4))


@pytest.mark.parametrize("name", ["dungeon.obj", "nav_test.obj"])
def test_on_a_real_level_turned_crates_are_reached_and_nothing_is_touched(data, name):
    mesh = trimesh.load(data / "meshes" / name, force="mesh", process=False)
    world = lurker.World(lurker.Level.from_triangles(mesh.vertices, mesh.faces))
    chance, cat, tops = random.Random(1), jumper(1.5, 2, 3), []
    for x, y, z in world.level.navmesh(lurker.Profile(body={"radius": 1.6})).random_points(
        8, seed=1
    ):
        turns = chance.uniform(0, 2) + np.arange(4) * np.pi / 2
        outline = [(x + 1.2 * np.cos(turn), y, z + 1.2 * np.sin(turn)) for turn in turns]
        world.add_obstacle(outline, height=(height := chance.choice([0.25, 1])), walkable=True)
        tops.append((x, y + height, z))
    enemies = [world.spawn(cat, top) for top in tops]
    for enemy, top in zip(enemies, tops[1:] + tops[:1], strict=True):
        enemy.go_to(top)
    tracks, _ = run(world, enemies, 60)
    assert np.abs(tracks[-1] - np.roll(tops, -1, axis=0)).max() < 0.1
    steps = tracks[:-1].reshape(-1, 3), tracks[1:].reshape(-1, 3)
    assert np.linalg.norm(steps[1] - steps[0], axis=1).max() < 0.5
