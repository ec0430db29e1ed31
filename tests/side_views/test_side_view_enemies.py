"""Senses, brains, saves and drawing in a side view."""

import itertools
import math

import pytest

import lurker
from lurker import Level, Profile, World, debug
from lurker._jit import dtype_of
from lurker.navigation.platforms import _saving
from lurker.navigation.platforms._arcs import Link
from lurker.navigation.platforms._state import Runner, Usage

ROWS = [
    "................",
    "................",
    "................",
    "..###.....---...",
    "................",
    "......##.....H##",
    ".............H..",
    "....^........H..",
    "########..######",
]


def world_of(*rows, y_up=True):
    return World(Level.from_grid(rows, side_view=True, y_up=y_up), seed=3)


def hits(events):
    return [each for each in events if isinstance(each, lurker.Hit)]


@pytest.mark.parametrize(
    ("rows", "low", "high"),
    [
        (["..........", "..........", "..######.."], 2, 8),
        (["..........", ".#......#.", "##########"], 2.3, 7.7),
        (["..........", ".^......^.", "##########"], 2.3, 7.7),
    ],
)
def test_a_walker_turns_at_a_ledge_a_wall_or_a_hazard(rows, low, high):
    world = world_of(*rows)
    enemy, xs, turns, facing = world.spawn("walker", (5, 1)), [], 0, 1
    for _ in range(900):
        world.step(1 / 60)
        xs.append(enemy.position[0])
        turns, facing = turns + (enemy.facing[0] != facing), enemy.facing[0]
        assert enemy.position[1] == 1
    assert low - 1e-6 <= min(xs) < low + 0.2
    assert high - 0.2 < max(xs) <= high + 1e-6
    assert turns in (3, 4)


def test_a_walker_hurts_what_it_meets():
    world = world_of("......", "......", "######")
    world.spawn("walker", (1, 1))
    world.add_target((4, 1))
    assert hits(world.run(4))


@pytest.mark.parametrize("y_up", [True, False])
@pytest.mark.parametrize("at", [(3, 6), (7, 4), (11, 6), (15, 4), (15, 1), (13.5, 2.5), (0.5, 1)])
def test_a_jumper_catches_a_player_anywhere_that_it_can_reach(at, y_up):
    world = world_of(*ROWS, y_up=y_up)
    start, at = [(x, y if y_up else 9 - y) for x, y in ((2, 1), at)]
    world.spawn("jumper", start, target=world.add_target(at))
    assert hits(world.run(10))


@pytest.mark.parametrize("floor", ["-", "#"])
def test_a_jumper_does_not_hop_about_under_a_player_out_of_reach(floor):
    world = world_of(
        "." * 12, "." * 12, f".....{floor * 3}....", *["." * 12] * 5, "..#......#..", "#" * 12
    )
    enemy = world.spawn("jumper", (4, 1), target=world.add_target((6.5, 8)))
    events = world.run(30)
    assert len([each for each in events if isinstance(each, lurker.Landed)]) <= 1
    assert not hits(events)
    assert enemy.alive


def test_a_player_who_hops_on_the_spot_or_over_a_pit_draws_nobody_off_the_floor():
    world = world_of(*["." * 14] * 4, "########..####", *["########..####"] * 5, "#" * 14)
    player = world.add_target((6, 7))
    enemy = world.spawn(Profile.preset("jumper").replace(attack={"reach": 0}), (1, 7))
    for frame in range(240):
        player.position = (6, 7 + 2 * abs(math.sin(frame / 15)))
        world.step(1 / 60)
        assert not enemy.airborne
    for frame in range(180):
        share = min(frame / 50, 1)
        player.position = (6 + 6 * share, 7 + 2.5 * math.sin(math.pi * share))
        world.step(1 / 60)
    assert enemy.position == pytest.approx((11.4, 7), abs=0.3)


def test_a_mob_queues_instead_of_piling_up():
    world = world_of("." * 12, "." * 12, "#" * 12)
    player = world.add_target((11, 1))
    mob = [world.spawn("jumper", (1, 1), target=player) for _ in range(4)]
    world.run(6)
    xs = sorted(each.position[0] for each in mob)
    assert min(b - a for a, b in itertools.pairwise(xs)) > 0.2


def test_a_cone_faces_left_or_right_and_lies_in_the_picture():
    world = world_of(*["." * 21] * 12, "#" * 21)
    guard = world.spawn(Profile.preset("guard").replace(brain=None), (10, 1), facing=(-1, 0))
    player = world.add_target((0, 0), footsteps=False)
    for at, seen in (
        ((5, 1), True),
        ((15, 1), False),
        ((5, 6), True),
        ((9, 8), False),
        ((1, 11), False),
    ):
        player.warp(at)
        world.run(0.5)
        assert guard.sees() == seen, at
    fan = guard.view_polygon()
    assert max(x for x, _ in fan) == pytest.approx(10)
    assert min(y for _, y in fan) == pytest.approx(1)
    assert max(y for _, y in fan) > 10


@pytest.mark.parametrize("y_up", [True, False])
def test_rays_and_circles_meet_the_ground_and_upright_bodies(y_up):
    world = world_of(*["." * 8] * 4, "#" * 8, y_up=y_up)
    floor, up = (1, 1) if y_up else (4, -1)
    player = world.add_target((6, floor))
    for hit in (
        world.raycast((2, floor + 2 * up), (2, floor - up)),
        world.sphere_cast((2, floor + 2 * up), (2, floor - up), 0.5),
    ):
        assert hit.point == pytest.approx((2, floor), abs=1e-3)
        assert hit.normal == pytest.approx((0, up))
    assert world.raycast((1, floor + up), (8, floor + up)).body is player
    assert world.raycast((1, floor + 2 * up), (7.5, floor + 2 * up)) is None


@pytest.mark.parametrize("y_up", [True, False])
def test_sound_goes_round_a_floor(y_up):
    world = world_of(*["." * 12] * 3, "#########...", *["." * 12] * 3, "#" * 12, y_up=y_up)
    low, high = (1, 5) if y_up else (7, 3)
    guard = world.spawn(Profile.preset("guard").replace(brain=None), (2, low))
    for radius, heard in ((8, False), (17, True)):
        world.noise((2, high), radius)
        world.run(0.1)
        assert (guard.memory is not None) == heard


@pytest.mark.parametrize("preset", ["guard", "guard_tree", "roamer", "zombie", "chaser"])
def test_the_other_presets_fight_there(preset):
    world = world_of(*["." * 14] * 4, "####H#########", *["....H........."] * 3, "#" * 14)
    world.spawn(preset, (10, 1), target=world.add_target((10, 5)))
    assert hits(world.run(15))


@pytest.mark.parametrize("y_up", [True, False])
def test_a_flier_goes_round_walls_and_falls_when_it_dies(y_up):
    world = world_of(*["." * 9] * 3, *["....#...."] * 4, "#" * 9, y_up=y_up)
    floor, way = (1, 1) if y_up else (7, -1)
    bat = Profile.preset("jumper").replace(movement={"flies": True}, body={"height": 0.5})
    enemy = world.spawn(bat, (1, floor + way), target=world.add_target((8, floor)))
    events = []
    for _ in range(360):
        events += world.step(1 / 60)
        x, y = enemy.position
        assert not (3.7 < x < 5.3 and (y - floor) * way < 4)
    assert hits(events)
    enemy.go_to((7, floor + 4 * way))
    while enemy.move_status == "moving":
        world.step(1 / 60)
    assert enemy.position == pytest.approx((7, floor + 4 * way), abs=0.1)
    enemy.damage(1e6)
    world.run(1)
    assert enemy.position[1] == pytest.approx(floor)


def busy_world():
    world = world_of(*ROWS)
    player = world.add_target((11, 6))
    world.add_platform((7, 1, 1.5, 0.2), to=(10, 3), speed=2)
    for profile in (
        "jumper",
        "walker",
        "guard",
        Profile.preset("jumper").replace(movement={"flies": True}),
    ):
        world.spawn(profile, (1, 1), target=player)
    return world


def play(world, frames):
    for _ in range(frames):
        frame = round(world.time * 60)
        if frame == 70:
            world.add_door((9, 4, 0.3, 2))
        if frame == 100:
            world.enemies[0].launch((-3, 6))
            world.platforms[0].position = (8, 2)
        if frame == 130:
            world.targets[0].warp((15, 1))
            world.platforms[0].remove()
        if frame > 20:
            x, y = world.enemies[2].position
            world.enemies[2].position = (x + world.enemies[2].controls.move / 20, y)
        world.step(1 / 60)


def test_a_save_at_any_tick_goes_on_alike(tmp_path):
    world, copies = busy_world(), []
    for _ in range(12):
        world.save(tmp_path / "game.lurker")
        copies.append(World.load(tmp_path / "game.lurker"))
        for each in (world, *copies):
            play(each, 17)
        assert {each.fingerprint() for each in copies} == {world.fingerprint()}


def test_a_recording_replays_and_draws(tmp_path):
    world = busy_world()
    with debug.record(world, tmp_path / "game.rec"):
        play(world, 200)
    recording = debug.Recording(tmp_path / "game.rec")
    replayed = debug.replay(tmp_path / "game.rec")
    assert replayed.matched
    assert replayed.world.fingerprint() == world.fingerprint()
    bare, arcs = (recording.picture(1.0, layers=each, size=300) for each in ([], ["paths"]))
    assert bare.tobytes() != arcs.tobytes()
    assert len(debug.shapes(world, layers="navmesh")) > 20
    assert debug.picture(world, layers=debug.LAYERS, size=300).size == (300, 169)


def test_the_frame_rate_and_questions_change_nothing():
    worlds = [busy_world() for _ in range(3)]
    for world, fps in zip(worlds, (30, 60, 144), strict=True):
        for _ in range(3 * fps):
            world.step(1 / fps)
            if fps == 30:
                debug.shapes(world, layers=debug.LAYERS)
                world.enemies[0].can_reach((3, 6))
    for world in worlds[1:]:
        assert world.positions == pytest.approx(worlds[0].positions, abs=1e-6)


def test_every_field_of_a_runner_has_a_stored_name():
    for names, record in ((_saving.RUNNER, Runner), (_saving.ARC, Link), (_saving.USAGE, Usage)):
        assert set(names.values()) == set(dtype_of(record).names)


def test_a_save_goes_on_alike_whichever_size_of_body_came_first(tmp_path):
    world = World(Level.from_grid(["." * 30] * 4 + ["#" * 30], side_view=True, y_up=True))
    small, large = (Profile(body={"radius": radius}) for radius in (0.2, 0.6))
    first, leader = world.spawn(small, (1, 1)), world.spawn(large, (8, 1))
    follower = world.spawn(small, (3, 1))
    world.despawn(first)
    leader.go_to((28, 1))
    follower.follow(leader)
    world.run(0.5)
    world.save(tmp_path / "game.lurker")
    loaded = World.load(tmp_path / "game.lurker")
    world.run(1)
    loaded.run(1)
    assert loaded.fingerprint() == world.fingerprint()
