"""The archer, the charger, the boss and the companion can be read, and beaten by skill."""

import math

import pytest
from dodging import TICK, arena, arrows_that_hit, damage_taken
from stages import box, built_of, cuboid, field
from support import only

import lurker
from lurker import debug


@pytest.mark.parametrize("seed", range(2))
def test_an_archer_hits_a_steady_runner_and_misses_one_who_reverses(seed):
    arrows, hits, lost = arrows_that_hit(seed, reverses=False)
    assert (arrows >= 25, hits >= 0.8 * arrows, lost) == (True, True, 0), (arrows, hits)
    arrows, hits, lost = arrows_that_hit(seed, reverses=True)
    assert (arrows >= 25, hits < 0.3 * arrows, lost) == (True, True, 0), (arrows, hits)


def test_an_archer_backs_away_without_losing_sight_and_keeps_its_range():
    world, archer, player = arena(1, "archer", player=(53, 50))
    events, ways = [], []
    for _ in range(20 * 60):
        offset = [a - b for a, b in zip(archer.position, player.position, strict=True)]
        player.slide([1.5 * TICK * part / math.hypot(*offset) for part in offset])
        events += world.step(TICK)
        ways.append(math.hypot(*offset))
    assert not only(events, lurker.Lost)
    assert 5 < min(ways[240:]) < max(ways[240:]) < 12
    assert len(only(events, lurker.Hit)) >= 8


def test_an_archer_moves_for_a_clear_line_past_a_friend():
    world, _, _ = arena(1, "archer", player=(59, 50))
    world.spawn(lurker.Profile(body={"radius": 0.5}), (54, 50))
    (first, *_) = only(world.run(4), lurker.Attacked)
    assert abs(first.origin[1] - 50) > 0.8


@pytest.mark.parametrize("kind", ["charger", "boss"])
@pytest.mark.parametrize("seed", range(2))
def test_reacting_to_warnings_spares_two_thirds_of_the_damage(kind, seed):
    standing, dodging = (damage_taken(seed, kind, dodges) for dodges in (False, True))
    assert standing > 200
    assert dodging < standing / 3


def test_a_charger_stands_for_its_wind_up_and_a_wall_stuns_it():
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 10, 20)))
    player, charger = world.add_target((8, 10)), world.spawn("charger", (2, 10))
    while not charger.attacking:
        world.step(TICK)
    player.warp((8, 12))
    world.run(0.75)
    assert charger.position == pytest.approx((2, 10), abs=0.2)
    (bump,) = only(world.run(1), lurker.Bumped)
    assert (bump.body, charger.stunned) == (None, True)
    assert charger.position == pytest.approx((9.7, 10), abs=0.01)


@pytest.mark.parametrize("named", [False, True])
def test_a_charger_goes_round_a_wall_that_it_sees_over(named):
    floor, wall = cuboid((0, 0, -1), (30, 12, 0)), cuboid((14, 2, 0), (14.5, 10, 0.9))
    world, profile = lurker.World(built_of(floor, wall)), lurker.Profile.preset("charger")
    if named:
        profile = profile.replace(attacks={"gore": {"reach": 7, "dash_speed": 14}})
    player = world.add_target((17, 6, 0))
    charger = world.spawn(profile, (10, 6, 0), facing=(1, 0, 0))
    (why,) = charger.explain(player).attacks.values()
    assert why == "blocked by something that it cannot run past"
    bumps = only(world.run(10), lurker.Bumped)
    assert {each.body for each in bumps} == {player}


@pytest.mark.parametrize("named", [False, True])
def test_a_charger_with_a_least_range_tries_another_side(named):
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 40, 30)))
    world.add_obstacle([(20, 11), (20.2, 19)], blocks="movement")
    gore = {"min_range": 2, "reach": 7, "dash_speed": 14}
    keys = {"attacks": {"gore": gore}} if named else {"attack": gore}
    player = world.add_target((20.4, 15.9))  # against the fence, so no charge can run along that
    world.spawn(lurker.Profile.preset("charger").replace(**keys), (14.5, 16.4), facing=(1, 0))
    assert {each.victim for each in only(world.run(15), lurker.Hit)} == {player}


def test_hugging_a_wall_does_not_keep_a_charger_off():
    world = lurker.World(built_of(cuboid((0, 0, -1), (40, 30, 0))))
    world.add_obstacle([(20, 11, 0), (20.2, 19, 0)], height=0.9)
    world.add_target((20.37, 14.8, 0))
    world.spawn("charger", (17.5, 16.7, 0), facing=(1, 0, 0))
    assert only(world.run(15), lurker.Hit)


@pytest.mark.parametrize("kind", ["boss", "ogre"])
@pytest.mark.parametrize(("half", "height"), [(2.3, 1), (0.4, 5), (0.6, 2.5)])
def test_too_near_to_throw_at_a_perch_it_steps_back_and_throws(kind, half, height):
    perch = cuboid((20 - half, 15 - half, 0), (20 + half, 15 + half, height))
    world = lurker.World(built_of(cuboid((0, 0, -1), (40, 30, 0)), perch))
    profile = lurker.Profile.preset("boss")
    if kind == "ogre":
        rock = {"min_range": 4, "reach": 14, "projectile_speed": 12, "cooldown": 3}
        profile = lurker.Profile.preset("charger").replace(attacks={"bite": {}, "rock": rock})
    world.add_target((20, 15, height))
    world.spawn(profile, (15.5, 15, 0), facing=(1, 0, 0))
    world.run(15)
    assert len(only(world.run(20), lurker.Hit)) >= 3


def test_a_charger_gives_up_under_a_perch_and_comes_again_when_the_player_is_down():
    world = lurker.World(
        built_of(cuboid((0, 0, -1), (40, 30, 0)), cuboid((19, 14, 0), (21, 16, 3)))
    )
    player = world.add_target((19.2, 15, 3))
    charger = world.spawn("charger", (9, 15, 0), facing=(1, 0, 0))
    assert not only(world.run(5), lurker.AttackStarted)
    assert charger.position[0] > 14
    world.run(25)
    assert charger.position == pytest.approx((9, 15, 0), abs=0.6)
    assert not only(world.run(10), lurker.StateChanged)
    player.warp((16, 15, 0))
    assert only(world.run(6), lurker.Hit)


def test_a_warp_ends_a_charge():
    world = lurker.World(built_of(cuboid((0, 0, -1), (40, 30, 0))))
    world.add_target((16, 15, 0))
    charger = world.spawn("charger", (9, 15, 0), facing=(1, 0, 0))
    while charger.activity != "dash" and world.time < 10:
        world.step(1 / 60)
    assert charger.activity == "dash"
    charger.warp((5, 28, 0))
    world.run(0.1)
    assert charger.activity != "dash"
    assert charger.position == pytest.approx((5, 28, 0), abs=0.3)


def test_a_lobber_with_a_least_range_goes_round_a_wall_that_it_only_sees_over():
    floor, wall = cuboid((0, 0, -1), (40, 30, 0)), cuboid((20, 9, 0), (20.1, 21, 1.3))
    world = lurker.World(built_of(floor, wall))
    lob = {"min_range": 4, "reach": 10, "projectile_speed": 12, "projectile_gravity": 9.8}
    world.add_target((22.5, 15, 0))
    world.spawn(lurker.Profile.preset("guard").replace(attack=lob), (16, 15, 0), facing=(1, 0, 0))
    assert only(world.run(25), lurker.Hit)


def test_a_lobber_closes_in_on_a_target_too_high_for_its_throw():
    floor, tower = cuboid((0, 0, -1), (40, 12, 0)), cuboid((30, 5.7, 0), (30.6, 6.3, 5))
    world = lurker.World(built_of(floor, tower))
    lob = {"reach": 14, "projectile_speed": 12, "projectile_gravity": 9.8}
    profile = lurker.Profile.preset("guard").replace(attack=lob, sight={"range": 25})
    player = world.add_target((30.3, 6, 5))
    lobber = world.spawn(profile, (17, 6, 0), facing=(1, 0, 0))
    assert lobber.explain(player).attacks == {"attack": "too far"}
    assert only(world.run(10), lurker.Hit)


def test_below_half_health_a_boss_gains_an_attack_and_speed_and_calls_its_pool():
    world, boss, player = arena(2, "boss")
    pool = world.add_pool("zombie", size=3, home=(20, 20), released_by="boss")

    def attacks_used():
        names = set()
        for away in (9, 2, 9, 2):
            player.warp((boss.position[0] + away, boss.position[1]))
            names |= {
                each.name for each in only(world.run(8), lurker.AttackStarted) if each.enemy is boss
            }
        return names

    assert (attacks_used(), boss.speed_factor, pool.waiting) == ({"swipe", "slam", "fan"}, 1, 3)
    boss.damage(310, by=player)
    assert (attacks_used(), boss.speed_factor, pool.waiting) == (
        {"swipe", "slam", "fan", "ring"},
        1.4,
        0,
    )


def test_a_companion_follows_and_steps_out_of_the_way():
    world = lurker.World(field())
    player = world.add_target((50, 50))
    friend = world.spawn("companion", (40, 50), target=player)
    world.run(4)
    assert (friend.leader, friend.state) == (player, "follow")
    assert math.dist(friend.position, player.position) < 2.5
    for _ in range(240):
        player.slide((-2 * TICK, 0))
        world.step(TICK)
        assert math.dist(friend.position, player.position) > 0.62
    assert math.dist(friend.position, player.position) < 3.5


def test_a_companion_fights_what_threatens_its_leader_until_the_leash_runs_out():
    world = lurker.World(field())
    player = world.add_target((50, 50))
    friend = world.spawn("companion", (48, 50), target=player)
    foe = world.spawn(lurker.Profile(body={"max_health": 999}), (56, 50))
    assert {each.victim for each in only(world.run(3), lurker.Hit)} == {foe}
    foe.go_to((90, 50), speed=3)
    farthest = 0
    for _ in range(15 * 60):
        world.step(TICK)
        farthest = max(farthest, math.dist(friend.position, player.position))
    assert 11 < farthest < 14
    assert math.dist(friend.position, player.position) < 2.5


def brawl():
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 30, 30), [box(12, 12, 14, 14)]))
    player = world.add_target((20, 20))
    for number, kind in enumerate(("archer", "charger", "boss", "companion")):
        world.spawn(kind, (12 + 4 * number, 26), target=player)
    world.enemies[2].health = 200
    return world


def play(world, frames):
    for _ in range(frames):
        world.targets[0].slide((0.05 * math.cos(world.time), 0.05 * math.sin(world.time)))
        world.step(TICK)


def test_a_fight_saved_at_any_moment_goes_on_alike_and_replays(tmp_path):
    world = brawl()
    with debug.record(world, tmp_path / "fight.rec"):
        for _ in range(25):
            world.save(tmp_path / "save")
            loaded = lurker.World.load(tmp_path / "save")
            for each in (world, loaded):
                play(each, 23)
            assert loaded.fingerprint() == world.fingerprint()
    assert debug.replay(tmp_path / "fight.rec").matched


def test_warnings_and_projectiles_are_drawn_live_and_from_a_recording(tmp_path):
    world, layers, live = brawl(), ["attacks", "projectiles"], {}
    with debug.record(world, tmp_path / "fight.rec"):
        for _ in range(20):
            play(world, 15)
            live[world.time] = debug.shapes(world, layers=layers)
    recording = debug.Recording(tmp_path / "fight.rec")
    assert {type(shape) for shapes in live.values() for shape in shapes} == {
        debug.Dot,
        debug.Fan,
        debug.Line,
    }
    for time, shapes in live.items():
        played = recording._playback.shapes(recording.at(time), layers, debug.View(world.level))
        assert list(map(type, played)) == list(map(type, shapes)), time
