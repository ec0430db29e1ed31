"""Projectiles: swept against walls and moving bodies, led, lobbed, fanned and burst."""

import dataclasses
import math
import random
import warnings

import numpy as np
import pytest
import shapely
from stages import blocks, box, built_of, cuboid, field
from support import only

import lurker

TICK = 1 / 60


def shooter(world, at=(50, 50), **attack):
    keys = {"reach": 30, "projectile_speed": 20, "wind_up": 0} | attack
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*(lobs only|fall short)")  # Some are meant to.
        return world.spawn(lurker.Profile(attack=keys), at)


def test_a_thin_wall_stops_a_fast_projectile():
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 99, 9), [box(20, 1, 20.02, 8)]))
    world.add_target((20.4, 5))
    id = world.shoot((1, 5), (500, 0), damage=1)
    (event,) = world.run(0.5)
    assert (event.projectile, event.position, event.normal) == (id, pytest.approx((20, 5)), (-1, 0))
    assert len(world.projectiles) == 0


def test_a_step_that_ends_exactly_on_a_wall_does_not_pass_it():
    sheet = ([(20, 0, 0), (20, 40, 0), (20, 0, 40)], np.array([(0, 1, 2)]))
    world = lurker.World(built_of(cuboid((0, 0, -1), (40, 20, 0)), sheet))
    world.shoot((10, 5, 1), (60, 0, 0), damage=1)
    assert world.run(0.5)[0].position == pytest.approx((20, 5, 1))


@pytest.mark.parametrize("warps", [False, True])
def test_a_thin_target_that_crosses_its_path_within_a_tick_is_hit_once(warps):
    world = lurker.World(field())
    player = world.add_target((50, 49.5), radius=0.02)
    world.shoot((50 - 500 * TICK / 2, 50), (500, 0), damage=7)
    player.warp((50, 50.5)) if warps else setattr(player, "position", (50, 50.5))
    assert [each.damage for each in only(world.run(1), lurker.Hit)] == ([] if warps else [7])


@pytest.mark.parametrize("speeds", [(30, 900), (8, 12), (8, 50)])
@pytest.mark.parametrize("seed", range(3))
def test_each_projectile_ends_on_the_first_thing_in_its_way(seed, speeds):
    chance = random.Random(seed)
    walls = [box(x, y, x + 0.05, y + 6) for x, y in ((10, 3), (25, 20), (31, 8))]
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 40, 40), walls))
    bodies = [world.add_target((chance.uniform(1, 39), chance.uniform(1, 39))) for _ in range(60)]
    shapes = {body: shapely.Point(body.position).buffer(0.3, 64) for body in bodies}
    shapes[None] = shapely.Polygon(box(0, 0, 40, 40), walls).boundary
    expected = {}
    for _ in range(200):
        turn, speed, start = chance.uniform(0, math.tau), chance.uniform(*speeds), (20, 15)
        way = np.array([math.cos(turn), math.sin(turn)])
        line = shapely.LineString([start, start + 99 * way])
        met = {
            key: line.intersection(shape) for key, shape in shapes.items() if line.intersects(shape)
        }
        id = world.shoot(start, way * speed, damage=0)
        expected[id] = min(met, key=lambda key: met[key].distance(shapely.Point(start)))
    events = world.run(4)
    assert len(events) == 200
    assert {each.projectile: getattr(each, "victim", None) for each in events} == expected


def test_they_are_drawn_smoothly_in_the_games_units_and_are_spent_at_their_range():
    world = lurker.World(lurker.Level.from_grid(["." * 30] * 5, cell=32))
    id = world.shoot((40, 50), (300, 0), damage=1, name="bolt", range=600)
    for frame in range(1, 20):
        world.step(1 / 144)
        shown = world.projectiles
        assert shown.positions.tolist() == [pytest.approx((40 + 300 * frame / 144, 50))]
    assert (shown.ids.tolist(), shown.velocities.tolist(), shown.names) == (
        [id],
        [[300, 0]],
        ["bolt"],
    )
    (spent,) = world.run(3)
    assert (spent.position, spent.normal) == (pytest.approx((640, 50)), None)


@pytest.mark.parametrize("friendly_fire", [False, True])
def test_it_passes_through_its_shooter_and_its_shooters_team(friendly_fire):
    world = lurker.World(field())
    player, friend = world.add_target((10, 50)), world.add_target((12, 50))
    enemy = world.spawn(lurker.Profile(), (14, 50))
    world.shoot(player.position, (40, 0), damage=5, by=player, friendly_fire=friendly_fire)
    (hit,) = only(world.run(1), lurker.Hit)
    assert (hit.victim, hit.attacker) == (friend if friendly_fire else enemy, player)


def test_nothing_appears_beyond_a_wall_that_the_shooter_stands_against():
    world = lurker.World(field())
    player, enemy = world.add_target((55, 50)), shooter(world, wind_up=0.3)
    assert enemy.attack(player)
    world.add_door(((50.36, 45), (50.36, 55)))
    for _ in range(60):
        assert not only(world.step(TICK), lurker.Hit)
        assert (world.projectiles.positions[:, 0] < 50.36).all()


def test_it_holds_fire_when_a_friend_steps_into_the_line():
    world = lurker.World(field())
    player, enemy = world.add_target((60, 50)), shooter(world, wind_up=0.3)
    assert enemy.attack(player)
    world.spawn(lurker.Profile(), (55, 50))
    assert not only(world.run(2), lurker.Attacked)
    assert not enemy.attack(player)


@pytest.mark.parametrize("gravity", [0, 9.8])
@pytest.mark.parametrize(("lead", "speed", "hit"), [(1, 5, True), (0, 5, False), (1, 11.9, None)])
def test_lead_meets_a_runner_and_one_that_outruns_it_gets_a_sensible_aim(gravity, lead, speed, hit):
    world = lurker.World(field())
    player = world.add_target((57, 48))
    enemy = shooter(world, lead=lead, projectile_speed=11.5, projectile_gravity=gravity)
    events = []
    for frame in range(150):
        player.position = (57, 48 + speed * frame * TICK)
        if frame == 10:
            assert enemy.attack(player)
        events += world.step(TICK)
    (fired,) = only(events, lurker.Attacked)
    assert math.hypot(*fired.aim) == pytest.approx(1)
    assert fired.aim[0] > 0.5
    assert hit is None or bool(only(events, lurker.Hit)) == hit


def test_a_lob_that_cannot_reach_is_not_thrown():
    world = lurker.World(field())
    player, enemy = (
        world.add_target((70, 50)),
        shooter(world, projectile_speed=8, projectile_gravity=9.8),
    )
    assert not enemy.attack(player)
    assert enemy.explain(player).attacks == {"attack": "too far"}


def test_a_lob_follows_a_parabola_and_its_blast_stays_on_its_side_of_a_wall():
    world = lurker.World(blocks(((0, 0, -1), (40, 20, 0)), ((20, 0, 0), (20.02, 20, 9))))
    near, _ = world.add_target((19, 11, 0)), world.add_target((20.5, 10, 0))
    world.shoot((10, 10, 1), (10, 0, 5), gravity=10, damage=9, blast_radius=3)
    world.run(0.5)
    assert world.projectiles.positions[0] == pytest.approx((15, 10, 2.25))
    events = world.run(1)
    assert only(events, lurker.ProjectileStopped)[0].position == pytest.approx(
        (20, 10, 1), abs=0.01
    )
    assert [each.victim for each in only(events, lurker.Hit)] == [near]


@pytest.mark.parametrize(("spread", "angles"), [(60, [-30, -10, 10, 30]), (360, [0, 90, 180, -90])])
def test_fans_and_rings(spread, angles):
    world = lurker.World(field())
    shooter(world, count=4, spread=spread).attack(world.add_target((70, 50)))
    world.run(0.1)
    x, y = world.projectiles.velocities.T
    assert np.degrees(np.arctan2(y, x)) == pytest.approx(angles)
    assert np.hypot(x, y) == pytest.approx([20] * 4)


def test_an_arrow_lands_and_names_its_shooter_after_the_shooter_has_gone(tmp_path):
    world = lurker.World(field())
    enemy = shooter(world)
    enemy.attack(world.add_target((70, 50)))
    world.run(0.1)
    world.despawn(enemy)
    world.spawn(lurker.Profile(), (5, 5))
    world.save(tmp_path / "save")
    loaded = lurker.World.load(tmp_path / "save")
    for each in (world, loaded):
        (hit,) = only(each.run(2), lurker.Hit)
        assert (hit.attacker.id, hit.attacker.in_play) == (enemy.id, False)
    assert loaded.fingerprint() == world.fingerprint()


@pytest.mark.parametrize(
    ("options", "words"),
    [({"velocity": (0, 0)}, "zero"), ({"damage": -1}, "damage"), ({"gravity": 9}, "top-down")],
)
def test_a_bad_shot_is_refused(options, words):
    with pytest.raises(lurker.BadValueError, match=words):
        lurker.World(field()).shoot((5, 5), **{"velocity": (1, 0), "damage": 1} | options)


def test_a_door_that_shuts_ahead_of_a_projectile_stops_it():
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 30, 10)))
    door = world.add_door([(8, 0), (8, 10)], open=True)
    world.shoot((2, 5), (10, 0), damage=1)
    world.run(0.3)
    door.open = False
    (stop,) = [each for each in world.run(1) if isinstance(each, lurker.ProjectileStopped)]
    assert stop.position[0] == pytest.approx(8, abs=0.2)


def test_events_are_their_own_frozen_classes():
    world = lurker.World(field())
    player = world.add_target((55, 50))
    world.spawn("archer", (48, 50))
    world.shoot((1, 1), (-9, 0), damage=1, by=player)
    events = world.run(4)
    assert {lurker.Hit, lurker.ProjectileStopped, lurker.StateChanged} <= {*map(type, events)}
    for event in events:
        assert type(event) is getattr(lurker, type(event).__name__)
        assert dataclasses.replace(event) == event
        with pytest.raises(dataclasses.FrozenInstanceError):
            event.time = 0


@pytest.mark.parametrize(("most", "flown"), [(4, 4), (30, None), (None, None)])
def test_a_lob_is_spent_after_its_range_over_the_ground(most, flown):
    world = lurker.World(field())
    player = world.add_target((60, 50))
    enemy = shooter(world, projectile_speed=12, projectile_gravity=9.8, projectile_range=most)
    assert enemy.attack(player)
    events = world.run(3)
    ends = [each.position[0] - 50 for each in only(events, lurker.ProjectileStopped)]
    assert ends == ([pytest.approx(flown, abs=0.25)] if flown else [])
    assert len(only(events, lurker.Hit)) == (not flown)


@pytest.mark.parametrize("key", ["count", "spread"])
def test_a_fan_needs_a_projectile_unless_the_game_fires_its_own(key):
    with pytest.raises(lurker.BadValueError, match=rf"attacks\.fan\.{key} .* projectile_speed"):
        lurker.Profile(attacks={"fan": {key: 5, "ranged": True}})
    assert getattr(lurker.Profile(attack={key: 5, "hits": False}).attack, key) == 5


def test_each_victim_of_a_volley_learns_of_its_own_attacker():
    world = lurker.World(field())
    players = [world.add_target((10, y), footsteps=False) for y in (40, 60)]
    enemies = [world.spawn(lurker.Profile(), (80, 10 + 5 * row)) for row in range(7)]
    for row, enemy in enumerate(enemies):
        origin = (78, enemy.position[1])
        world.shoot(origin, (20, 0), damage=1e6 if row == 3 else 1, by=players[row % 2])
    assert len({each.time for each in only(world.run(0.2), lurker.Hit)}) == 1
    known = [each.last_known for each in enemies]
    assert known == [(10, 40), (10, 60), (10, 40), None, (10, 40), (10, 60), (10, 40)]


@pytest.mark.parametrize("delay", [0.05, 1, 3])
def test_a_level_that_has_long_been_still_can_change_in_mid_flight(delay):
    world = lurker.World(field())
    door = world.add_door([(40, 0), (40, 20)], open=True)
    world.run(5)
    world.shoot((5, 10), (10, 0), damage=1)
    world.run(delay)
    door.open = False
    (stopped,) = only(world.run(4), lurker.ProjectileStopped)
    assert stopped.position == pytest.approx((39.95, 10))


def test_keys_that_can_have_no_effect_are_warned_of(tmp_path):
    with pytest.warns(lurker.LurkerWarning, match=r"attack\.lead has no effect until"):
        lurker.Profile(attack={"lead": 1, "ranged": True})
    with pytest.warns(lurker.LurkerWarning, match="named attacks replace it"):
        lurker.Profile.preset("boss").replace(attack={"damage": 99})
    (file := tmp_path / "king.toml").write_text('extends = "boss"\n[attack]\ndamage = 99')
    with pytest.warns(lurker.LurkerWarning, match=r"king\.toml: attack has no effect"):
        lurker.Profile.load(file)
    with pytest.warns(lurker.LurkerWarning, match=r"wall_stun has no effect until attack\.dash"):
        lurker.Profile(attack={"wall_stun": 1})
    file.write_text('extends = "boss"')
    world = lurker.World(field())
    world.spawn(lurker.Profile.load(file), (50, 50))
    world.watch_files()
    file.write_text('extends = "boss"\nattack.reach = 9')
    with pytest.warns(lurker.LurkerWarning, match=r"king\.toml: attack has no effect"):
        world.run(0.5)
    with warnings.catch_warnings(action="error"):
        file.write_text(lurker.Profile.preset("boss").to_toml(), "utf-8")
        lurker.Profile.load(file)
        lurker.Profile.preset("archer").replace(attack={"projectile_speed": 0})


@pytest.mark.parametrize("up", "yz")
def test_an_ending_is_in_the_games_units_and_axes(up):
    solid = np.zeros((9, 9, 9), bool)
    solid[:, :, 7] = solid[:, 7] = True
    world = lurker.World(lurker.Level.from_voxels(solid, cell=50, up=up, units_per_metre=25))
    for velocity in ((0, 500, 0), (0, 0, 500)):
        world.shoot((60, 70, 80), velocity, damage=1)
    ends = [(*each.position, *each.normal) for each in world.run(1)]
    assert np.allclose(ends, [(60, 70, 350, 0, 0, -1), (60, 350, 80, 0, -1, 0)])


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ({"attack": {"projectile_speed": 12}}, r"within 1 m\. Raise attack\.reach"),
        (
            {"attacks": {"spit": {"projectile_speed": 12, "reach": 9, "projectile_range": 4}}},
            r"attacks\.spit\.projectile_range \(4\) is less than its reach",
        ),
        (
            {"attack": {"projectile_speed": 8, "projectile_gravity": 10, "reach": 25}},
            r"lobs only 6\.4 m.*projectile_speed to 16",
        ),
        ({"attack": {"reload": 3}}, r"reload has no effect until attack\.magazine"),
        ({"movement": {"fly_height": 3}}, r"fly_height has no effect until movement\.flies"),
    ],
)
def test_keys_that_would_not_do_as_they_seem_to_are_warned_of(keys, says):
    with pytest.warns(lurker.LurkerWarning, match=says):
        lurker.Profile.preset("guard").replace(**keys)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("level", "here", "there", "velocity", "chest"),
    [
        (field, (2, 3), (8, 3), (30, 0), (2, 3)),
        (
            lambda: lurker.Level.from_grid(["." * 10] * 3 + ["#" * 10], side_view=True),
            *((2, 3), (8, 3), (30, 0), (2, 3 - 0.7 * 1.8)),
        ),
        (
            lambda: built_of(cuboid((0, 0, -1), (10, 10, 0))),
            *((2, 3, 0), (8, 3, 0), (30, 0, 0), (2, 3, 0.7 * 1.8)),
        ),
    ],
)
def test_a_body_fires_from_its_chest(level, here, there, velocity, chest):
    world = lurker.World(level())
    player, enemy = world.add_target(here), world.spawn(lurker.Profile(), there)
    world.shoot(player, velocity, damage=10)
    assert world.projectiles.positions[0] == pytest.approx(chest)
    (hit,) = only(world.run(1), lurker.Hit)
    assert (hit.victim, hit.attacker, hit.part) == (enemy, player, "body")


def test_a_shot_along_the_floor_is_warned_of():
    world = lurker.World(lurker.Level.from_grid(["." * 10] * 3 + ["#" * 10], side_view=True))
    player = world.add_target((2, 3))
    with pytest.warns(lurker.LurkerWarning, match=r"feet.*world\.shoot\(player,"):
        world.shoot(player.position, (30, 0), damage=10, by=player)
