import subprocess
import sys

import numpy as np
import pytest
from flying import TICK, clearance, flier, fly, reloaded, room, run, wall, world_of
from ray_levels import box

import lurker

HOUSE = room() + wall((6, 3), 1.2)
SMALL = {"radius": 0.3, "height": 0.6}


def winged(preset, **sections):
    movement = {"flies": True, "fly_height": 2}
    return lurker.Profile.preset(preset).replace(body=SMALL, movement=movement, **sections)


def busy_world():
    world = world_of(*HOUSE, seed=4)
    world.add_obstacle([(4, 4, 0), (6, 4, 0), (6, 6, 0), (4, 6, 0)], height=4)
    world.add_area([(12, 1, 0), (19, 1, 0), (19, 5, 0), (12, 5, 0)], "water")
    world.add_target((15, 9, 0))
    for y in range(1, 11):
        world.spawn(winged("roamer"), at=(8, y, 0))
    world.spawn(winged("roamer").replace(movement={"keep_to": "water"}), at=(14, 2, 1))
    world.spawn("roamer", at=(2, 2, 0))
    return world


def play(world, ticks):
    for tick in ticks:
        world.targets[0].position = (15 + 3 * np.sin(tick / 40), 9, 0)
        if tick % 50 == 0:
            world.obstacles[0].position = (5, 3 + tick % 7, 0)
        if tick == 130:
            world.enemies[2].damage(1000)
            world.enemies[3].push((3, 1, 4))
            world.despawn(world.enemies[4])
        world.step(TICK)


def test_a_game_saved_at_any_tick_goes_on_the_same(tmp_path):
    world, saves = busy_world(), {}
    for tick in range(420):
        if tick % 67 == 1:
            saves[tick] = reloaded(world, tmp_path)
        play(world, [tick])
    for tick, loaded in saves.items():
        play(loaded, range(tick, 420))
        assert loaded.fingerprint() == world.fingerprint()


def test_questions_and_drawing_change_nothing():
    quiet, asked = busy_world(), busy_world()
    for tick in range(0, 300, 10):
        for world in (quiet, asked):
            play(world, range(tick, tick + 10))
        lurker.debug.shapes(asked)
        asked.path((1, 1, 1), (19, 9, 1), flier(0.2, banned_areas=["water"]))
        for enemy in asked.enemies:
            str(enemy.explain())
    assert asked.fingerprint() == quiet.fingerprint()


def test_a_recording_replays_and_draws_fliers(tmp_path):
    world = busy_world()
    with lurker.debug.record(world, tmp_path / "flight.lurk"):
        play(world, range(300))
    recording = lurker.debug.Recording(tmp_path / "flight.lurk")
    assert lurker.debug.replay(tmp_path / "flight.lurk").world.fingerprint() == world.fingerprint()
    bare = recording.picture(4.0, layers=[]).tobytes()
    for layer in ("altitudes", "airspace"):
        assert recording.picture(4.0, layers=[layer]).tobytes() != bare
        assert lurker.debug.shapes(world, layers=[layer])


def test_the_frame_rate_changes_nothing():
    worlds = busy_world(), busy_world()
    for world, rate in zip(worlds, (30, 120), strict=True):
        for _ in range(4 * rate):
            world.step(1 / rate)
    assert worlds[0].positions == pytest.approx(worlds[1].positions, abs=1e-9)


def test_a_hidden_targets_position_changes_nothing():
    tracks = []
    for y in (5.3, 11):
        world = world_of(*room())
        world.add_target((10, y, 0))
        enemy = world.spawn(flier().replace(sight={"range": 0}), at=(2, 6, 1))
        enemy.go_to((18, 6, 1))
        tracks.append(fly(world, enemy)[0].tolist())
    assert tracks[0] == tracks[1]


@pytest.mark.parametrize("preset", ["guard", "guard_tree", "roamer", "zombie", "stalker"])
def test_a_preset_with_wings_comes_through_a_window_to_a_noise_and_strikes(preset):
    world = world_of(*HOUSE)
    enemy, target = world.spawn(winged(preset), at=(6, 3, 2)), world.add_target((13, 2, 0))
    world.step(0.1)
    world.noise(target.position, 20)
    events, track = [], []
    while world.time < 20 and not any(isinstance(event, lurker.Hit) for event in events):
        events = world.step(TICK)
        track.append(enemy.position)
    assert world.time < 20
    assert clearance(HOUSE, track, enemy) > 1


def test_a_flier_opens_the_doors_that_it_may_and_goes_round_the_others(tmp_path):
    spans = [(0, 2, 0), (4, 8, 0), (10, 12, 0), (0, 12, 2.5)]
    world = world_of(*room(), *(box((10, a, low), (10.2, b, 6)) for a, b, low in spans))
    locked = world.add_door([(10.1, 2, 0), (10.1, 4, 0)], opened_by=["guard"])
    bees = [world.spawn(flier().replace(name="bee"), at=(3, y, 1)) for y in (2, 3)]
    door = world.add_door([(10.1, 8, 0), (10.1, 10, 0)], opened_by=["bee"], open_time=1)
    assert bees[0].can_reach((17, 3, 1))
    assert not world.path((3, 3, 1), (17, 3, 1), flier()).complete
    for bee in bees:
        bee.go_to((17, bee.position[1], 1))
    while not door.opening:
        world.step(TICK)
        assert world.time < 5
    began, loaded = world.time, reloaded(world, tmp_path)
    (opened,) = (event for event in world.run(8) if isinstance(event, lurker.DoorOpened))
    assert (opened.door, opened.time - began) == (door, pytest.approx(1, abs=0.06))
    assert [bee.move_status for bee in bees] == ["arrived"] * 2
    assert not locked.open
    loaded.run(8)
    assert loaded.fingerprint() == world.fingerprint()


def test_sound_comes_by_the_window_and_not_through_the_wall():
    for meshes, heard in ((HOUSE, True), ([*room(), box((10, 0, 0), (10.2, 12, 6))], False)):
        world = world_of(*meshes)
        enemy = world.spawn(flier(), at=(8, 2, 2))
        world.noise((12, 2, 0), 7)
        world.step(0.3)
        assert enemy.memory is None
        world.noise((12, 2, 0), 12)
        world.step(0.3)
        assert (enemy.memory is not None) == heard


def test_a_guard_patrols_in_the_air_and_a_pool_releases_fliers():
    world, route = world_of(*HOUSE), [(2, 2, 4), (17, 9, 1), (4, 10, 0)]
    guard = world.spawn(winged("guard"), at=route[0], route=route)
    track = run(world, [guard], 40)[120:, 0]
    for point in [*route[:2], (4, 10, 2)]:
        assert np.linalg.norm(track - point, axis=1).min() < 0.1
    world.add_pool(winged("chaser"), size=3, home=(5, 5, 3))
    world.alert((16, 3, 0))
    run(world, [], 8)
    assert sum(each.position[0] > 10 for each in world.enemies if each.pool) >= 2


def test_an_enemy_takes_to_the_air_and_comes_down_with_its_order_kept():
    world = world_of(*HOUSE)
    enemy = world.spawn(lurker.Profile(body=SMALL), at=(2, 6, 0))
    walking = enemy.profile
    enemy.go_to((18, 6, 0), speed=4)
    world.step(0.2)
    enemy.profile = flier()
    while enemy.position[0] < 16:
        world.step(TICK)
        assert world.time < 10
    enemy.warp((16, 6, 5))
    enemy.profile = walking
    assert enemy.position == pytest.approx((16, 6, 0), abs=0.05)
    assert fly(world, enemy)[0][-1] == pytest.approx((18, 6, 0), abs=0.05)


def test_the_games_own_physics_can_move_it_and_a_warp_keeps_its_order():
    world = world_of(*HOUSE)
    enemy, place = world.spawn(flier(), at=(2, 2, 1)), np.array((2.0, 2, 1))
    enemy.go_to((18, 2, 1))
    while enemy.position[0] < 12:
        world.step(TICK)
        enemy.position = place = place + np.multiply(enemy.desired_velocity, TICK)
        assert world.time < 10
    enemy.warp((3, 9, 4))
    assert fly(world, enemy)[0][-1] == pytest.approx((18, 2, 1), abs=0.01)
    with pytest.raises(lurker.BadValueError, match="from any room to fly in the level"):
        enemy.warp((300, 9, 4))


def test_units_and_axes_are_the_games():
    solid = np.zeros((12, 6, 8), bool)
    solid[6, :4] = True
    world = lurker.World(lurker.Level.from_voxels(solid, cell=100, up="y", units_per_metre=100))
    enemy = world.spawn(flier(fly_height=1), at=(150, 0, 400))
    enemy.go_to((1050, 0, 400))
    track, _ = fly(world, enemy)
    assert track[:, 1].max() > 400
    assert track[-1] == pytest.approx((1050, 100, 400), abs=2)


def test_in_a_top_down_level_a_bat_crosses_pits_and_not_walls(tmp_path):
    rows = ["..~~..#..", "..~~..#..", "..~~..#.."]
    world = lurker.World(lurker.Level.from_grid(rows, barriers="~"))
    world.add_obstacle((4.2, 0, 0.4, 3), blocks="movement")
    bat, rat = world.spawn(flier(), at=(0.5, 0.5)), world.spawn(lurker.Profile(), at=(0.5, 2.5))
    for enemy in (bat, rat):
        enemy.go_to((8.5, enemy.position[1]))
    run(world, [], 4)
    assert (bat.position[0], rat.position[0]) == pytest.approx((5.7, 1.7), abs=0.05)
    world = reloaded(world, tmp_path)
    world.set_cells([(6, 0)], solid=False)
    assert run(world, world.enemies, 3)[-1, :, 0] == pytest.approx((8.5, 1.7), abs=0.05)


def test_in_a_top_down_level_a_fish_keeps_to_its_pond():
    world = lurker.World(lurker.Level.from_grid(["..~~~~.."] * 3, barriers="~"))
    world.add_area((2, 0, 4, 3), "pond")
    fish = world.spawn(flier(keep_to="pond"), at=(3, 1.5))
    fish.go_to((7.5, 1.5))
    assert fly(world, fish)[0][-1] == pytest.approx((6, 1.5), abs=0.35)
    assert fish.move_status == "unreachable"


def test_a_game_with_no_fliers_imports_nothing_of_flight():
    code = (
        "import sys, lurker; world = lurker.World(lurker.Level.from_grid(['...']));"
        "world.spawn('guard', at=(1, 0.5)); world.step(0.1); world.fingerprint();"
        "assert not [name for name in sys.modules if 'navigation.flight' in name]"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_sphere_cast_meets_walls_barriers_and_bodies():
    world = world_of(*HOUSE)
    assert world.raycast((2, 6.4, 3), (18, 6.4, 3)) is None
    assert world.sphere_cast((2, 6, 3), (18, 6, 3), 0.59) is None
    hit = world.sphere_cast((2, 6.3, 3), (18, 6.3, 3), 0.5)
    assert (*hit.point, hit.distance) == pytest.approx((10, 6.6, 3, 7.6))
    assert (hit.normal, hit.body) == (pytest.approx((-0.8, -0.6, 0)), None)

    target = world.add_target((5, 2, 0), radius=0.3, height=2)
    hit = world.sphere_cast((1, 2, 2.3), (9, 2, 2.3), 0.5)
    assert (hit.point, hit.body) == (pytest.approx((4.7, 2, 2)), target)
    assert world.sphere_cast((1, 2, 2.6), (9, 2, 2.6), 0.5) is None
    assert world.sphere_cast((1, 2, 1), (9, 2, 1), 0.5, ignore=target) is None
    assert world.sphere_cast((1, 2, 1), (9, 2, 1), 0.5, bodies=False) is None
    with pytest.raises(lurker.BadValueError, match="radius"):
        world.sphere_cast((1, 2, 1), (9, 2, 1), -1)

    world = lurker.World(lurker.Level.from_grid(["..~.#"], cell=32, barriers="~"))
    assert world.sphere_cast((16, 16), (150, 16), 8).distance == pytest.approx(40)
    assert world.sphere_cast((16, 16), (150, 16), 8, barriers=False).point == (128, 16)
