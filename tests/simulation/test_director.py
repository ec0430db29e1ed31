"""The director: where it spawns, how it paces, its hunter and its waves."""

import itertools
import math

import numpy as np
import pytest
import shapely
from directing import STRONG, WEAK, directed
from stages import box, built_of, cuboid

import lurker
from lurker import debug
from lurker.playtest import Scenario

BLOCKS = [box(x, y, x + 5, y + 5) for x in range(4, 70, 9) for y in range(4, 70, 9)]
POST = lurker.Profile(name="post", sight={"range": 0})


def town():
    return lurker.Level.from_polygons(box(0, 0, 76, 76), BLOCKS)


def of(kind, events):
    return [each for each in events if isinstance(each, kind)]


def test_enemies_appear_out_of_every_targets_view_within_the_distances_and_the_cap():
    world, walls = lurker.World(town()), shapely.union_all([*map(shapely.Polygon, BLOCKS)])
    eyes = [world.add_target(at).position for at in ((38, 38), (20, 41))]
    director = world.add_director(POST, rate=5, max_alive=25)
    places = [each.position for each in of(lurker.Spawned, world.run(20))]
    assert len(places) == len(director.members) == 25
    for place in places:
        rim = shapely.Point(place).buffer(0.3, 2).exterior.coords
        assert all(walls.intersects(shapely.LineString([eye, at])) for eye in eyes for at in rim)
        assert 12 <= min(math.dist(place, eye) for eye in eyes) <= 30


def test_nothing_appears_on_open_ground_or_where_it_could_not_come_from():
    cell = [box(20, 0, 21, 40)]
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 40, 40), cell))
    world.add_target((10, 5))
    blind, foggy = world.add_director(POST, rate=5), world.add_director(POST, rate=5, view_range=20)
    world.run(5)
    assert not blind.members
    assert foggy.members
    assert all(it.position[0] < 20 < math.dist(it.position, (10, 5)) for it in foggy.members)


def test_a_director_with_nowhere_to_spawn_warns_once():
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 40, 40)))
    world.add_target((10, 5))
    world.add_director(POST, rate=5)
    with pytest.warns(lurker.LurkerWarning, match="view_range") as caught:
        world.run(35)
    assert len(caught) == 1


def test_waves_that_name_their_enemies_need_no_profiles(tmp_path):
    text = "level.outline = [[0, 0], [60, 0], [60, 9], [0, 9]]\nenemies = []\n[director]\n"
    text += 'waves = [["guard", "archer"], "boss"]\nrate = 9\nspawn_points = [[2, 2], [9, 2]]\n'
    (tmp_path / "siege.toml").write_text(text, "utf-8")
    filed = Scenario.load(tmp_path / "siege.toml").vary({"archer:sight.range": 1}).world()
    coded = lurker.World(town())
    coded.add_director(waves=[["guard", "archer"], "boss"], rate=9, spawn_points=[(2, 2)])
    for world in (filed, coded):
        world.run(1)
        assert [each.profile.name for each in world.enemies] == ["guard", "archer"]
    assert [each.profile.sight.range for each in filed.enemies] == [12, 1]


def test_in_3d_a_wall_must_hide_the_whole_body():
    for height, hides in ((1.2, False), (3, True)):
        level = built_of(cuboid((0, 0, -1), (40, 20, 0)), cuboid((8, 2, 0), (9, 18, height)))
        world = lurker.World(level)
        world.add_target((4, 10, 0))
        director = world.add_director(POST, rate=5)
        world.run(3)
        assert bool(director.members) == hides


@pytest.mark.parametrize(("behind", "sign"), [(1, -1), (0, 1)])
def test_a_mob_comes_together_from_the_side_asked_for(behind, sign):
    world = lurker.World(town())
    player = world.add_target((30, 38))
    director = world.add_director(POST, rate=0, mob_size=8, mob_interval=4, behind=behind)
    for _ in range(6 * 60):
        player.position = (min(player.position[0] + 0.04, 38), 38)
        world.step(1 / 60)
    first, *rest = (each.position for each in director.members)
    assert len(rest) == 7
    assert sign * (first[0] - 38) > 0
    assert all(math.dist(first, each) < 4.5 for each in rest)


def test_stress_comes_from_wounds_deaths_and_hunters_and_settles():
    world = lurker.World(town())
    player, other = world.add_target((38, 38), health=200), world.add_target((2, 2))
    director = world.add_director(POST, max_alive=0)
    player.damage(20)
    assert director.intensity == pytest.approx(0.2)
    world.spawn(POST, (38, 44)).damage(1e3)
    assert director.intensity == pytest.approx(0.25)
    world.spawn(lurker.Profile(), (38, 43), facing=(0, -1))
    world.run(10)
    assert director.stress(player) == pytest.approx(0.25 + 10 * 0.04 * (1 - 5 / 15), abs=0.03)
    assert director.stress(other) == 0
    player.warp((2, 70))
    world.run(21)
    assert director.intensity == 0


def test_phases_keep_their_order_and_their_lengths_and_no_enemy_is_seen_to_appear():
    game = directed(town(), 240, max_alive=12)
    times, phases = zip((0, "build_up"), *game.phases, strict=True)
    assert len(phases) > 5
    assert phases == (("build_up", "peak", "fade", "relax") * 9)[: len(phases)]
    limits = {"build_up": (15, 240), "peak": (3, 5.3), "fade": (0, 240), "relax": (30, 45.3)}
    for phase, (start, end) in zip(phases, itertools.pairwise(times), strict=False):
        assert limits[phase][0] - 0.3 <= end - start <= limits[phase][1]
    assert (game.seen_appearing, game.most_alive <= 12) == (0, True)


def test_a_strong_player_is_sent_more_than_a_weak_one():
    weak, strong = (directed(town(), 200, kills_every=pace).spawned for pace in (WEAK, STRONG))
    assert strong > weak > 0


def paced(peaks_after, high_for, **options):
    """Five cycles, for a player who is stressed so long into each build-up, and for so long."""
    world = lurker.World(town())
    player = world.add_target((38, 38), health=100)
    director = world.add_director(POST, mob_size=0, max_alive=1000, **options)
    began, rests, sent = 0.0, [], [0]
    while director.wave <= 5:
        if 0 <= world.time - began - peaks_after < high_for:
            player.damage(50)
            player.health = 100
        for event in world.run(1):
            sent[-1] += isinstance(event, lurker.Spawned) and world.time - began < 10
            if isinstance(event, lurker.PhaseChanged) and event.new == "relax":
                rests.append(-event.time)
            elif isinstance(event, lurker.PhaseChanged) and event.new == "build_up":
                began, rests[-1] = event.time, rests[-1] + event.time
                sent.append(0)
    return director.pressure, sum(rests[2:]) / 3, sent[4]


def test_it_presses_a_player_who_copes_harder_and_sooner_and_eases_off_for_one_who_does_not():
    (high, short, many), (low, long, few) = paced(50, 1), paced(15, 30)
    assert (high, low) == (4, 0.25)
    assert 30 <= short < 34 < 41 < long <= 45.3
    assert few <= 1 < 10 <= many


def test_one_number_fixes_the_pressure():
    assert paced(15, 30, pressure=2, relax=1)[0] == 2


def test_a_death_halves_the_pressure_but_leaving_does_not():
    world = lurker.World(town())
    player, guest = world.add_target((38, 38), health=100), world.add_target((2, 2), health=100)
    director = world.add_director(POST)
    world.run(1)
    world.despawn(guest)
    assert director.pressure == 1
    player.damage(100)
    assert director.pressure == 0.5


def test_those_left_far_behind_are_taken_back_but_never_in_view():
    world = lurker.World(town())
    player = world.add_target((2, 2))
    director = world.add_director(POST, rate=5, max_alive=6)
    world.run(6)
    watched, *left = director.members
    watched.warp((2, 74))
    player.warp((74, 74))
    world.run(6)
    assert watched.in_play
    assert not any(each.in_play for each in left)
    assert len(director.members) == 6


def test_a_hunter_is_sent_near_but_not_to_the_spot_and_drawn_off_and_explain_says_so():
    world = lurker.World(town())
    player = world.add_target((38, 38), health=100)
    director = world.add_director(POST, max_alive=0, build_up=0, peak=0)
    director.hunter = hunter = world.spawn(POST, (2, 2))
    world.run(1)
    assert 5 <= math.dist(hunter.last_known, player.position) <= 10
    assert hunter.target is None
    assert "director sent it near" in str(hunter.explain(player))
    player.damage(50)
    world.run(2)
    assert math.dist(hunter.last_known, player.position) >= 15
    assert "director drew it off" in str(hunter.explain(player))


def test_waves_come_in_turn_each_when_the_last_is_dead():
    world = lurker.World(town())
    waves, gates = [2, ["zombie", POST, POST]], [(2, 2), (74, 74)]
    director = world.add_director(POST, waves=waves, rate=2, relax=3, spawn_points=gates)
    for wave, names in enumerate((["post"] * 2, ["zombie", "post", "post"]), start=1):
        world.run(6)
        assert (director.wave, director.phase, director.finished) == (wave, "fade", False)
        assert [each.profile.name for each in director.members] == names
        assert math.dist(director.members[1].position, gates[1]) < 2
        for each in director.members:
            each.damage(1e3)
        assert not of(lurker.Spawned, world.run(2.5))
    assert not of(lurker.Spawned, world.run(9))
    assert director.finished


@pytest.mark.parametrize("gap", [0, 0.4, 0.9, 2])
def test_would_block_agrees_with_building_it(gap):
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 20, 6)))
    world.add_obstacle(box(9, -1, 11, 2))
    tower, before = box(9, 2 + gap, 11, 7), world.fingerprint()
    assert world.would_block(tower, (1, 3), (19, 3)) == (gap < 0.6)
    assert world.fingerprint() == before
    world.add_obstacle(tower)
    assert world.path((1, 3), (19, 3)).complete == (gap > 0.6)


def test_a_directed_game_saves_replays_and_draws(tmp_path):
    world = lurker.World(town(), seed=4)
    world.add_target((38, 38), health=1e3)
    with debug.record(world, tmp_path / "game.rec"):
        director = world.add_director(["zombie", "guard"], rate=1, mob_interval=5, relax=2)
        director.hunter = world.spawn("stalker", (2, 2))
        for _ in range(4):
            world.run(5.1)
            world.save(tmp_path / "game.save")
            twin = lurker.World.load(tmp_path / "game.save")
            world.run(3), twin.run(3)
            assert twin.fingerprint() == world.fingerprint()
            assert twin.directors[0].intensity == director.intensity
            assert twin.directors[0].pressure == director.pressure
    assert debug.replay(tmp_path / "game.rec").matched
    *rings, label = debug.shapes(world, layers=["director"])
    assert [round(math.dist(ring.points[0], (38, 38))) for ring in rings] == [12, 30]
    assert label.text.startswith(f"{director.phase} {director.intensity:.0%}, pressure")
    assert label.text.endswith(f"{len(director.members)}/30 alive")


def test_waves_are_drawn_at_their_gate_with_no_target():
    world = lurker.World(town())
    world.add_director(POST, waves=[2, 3], rate=9, spawn_points=[(2, 2)])
    world.run(1)
    gate, label = debug.shapes(world, layers=["director"])
    assert (gate.position, label.text) == ((2, 2), "fade, wave 1/2, 2/30 alive")


def test_a_scenario_sets_and_varies_it(tmp_path):
    text = "level.outline = [[0, 0], [60, 0], [60, 9], [0, 9]]\nenemies = []\n[director]\n"
    text += 'profiles = ["guard"]\nview_range = 10\nrate = 9\nmax_alive = 2\n'
    (tmp_path / "night.toml").write_text(text, "utf-8")
    scenario = Scenario.load(tmp_path / "night.toml")
    world = scenario.vary({"director.max_alive": 5, "guard:sight.range": 1}).world()
    world.add_target((2, 4))
    world.run(3)
    assert [each.profile.sight.range for each in world.enemies] == [1] * 5


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"profiles": []}, "at least one profile"),
        ({"profiles": "zombi"}, "Did you mean 'zombie'"),
        ({"relax": (9, 3)}, "The most of relax"),
        ({"distance": (1, 2, 3)}, r"distance must be a number or \(least, most\)"),
        ({"profiles": None, "waves": ["boss", 3]}, "Give profiles"),
        ({"pressure": 0}, "pressure must be"),
        ({"view_range": ""}, "view_range"),
        ({"spawn_points": (1, 2)}, r"spawn_points\[0\] must be 2 numbers"),
        ({"waves": [3], "rate": 0}, "rate must be above 0"),
        ({"waves": [3], "max_alive": 0}, "max_alive must be above 0"),
        ({"waves": 3}, "waves must be a list"),
        ({"waves": [3, 10**9]}, r"waves\[1\]"),
        ({"spawn_points": [(500, 500)]}, r"spawn_points\[0\]"),
    ],
)
def test_bad_settings_are_refused_and_add_nothing(options, words):
    world = lurker.World(town())
    with pytest.raises(lurker.BadValueError, match=words):
        world.add_director(**{"profiles": "zombie"} | options)
    assert not world.directors


def test_a_charmed_enemy_does_not_hold_up_a_wave():
    world = lurker.World(town())
    siege = world.add_director(POST, waves=[1], spawn_points=[(2, 2)])
    world.run(1)
    (charmed,) = siege.members
    charmed.team = "player"
    world.run(1)
    assert siege.finished
    assert charmed.alive


def test_nothing_appears_on_a_ledge_with_the_near_side_of_its_head_showing():
    world = lurker.World(built_of(cuboid((0, 0, -1), (30, 2, 0)), cuboid((10, 0, 3), (30, 2, 6))))
    world.add_target((0.5, 1, 0))
    world.add_link((9, 1, 0), (10.6, 1, 6))
    world.add_director(POST, rate=20, max_alive=60, distance=(5, 17))
    places = [each.position for each in of(lurker.Spawned, world.run(20))]
    assert len(places) >= 30
    for x, y, z in places:
        assert not world.line_of_sight((0.5, 1, 1.62), (x - 0.3, y, z + 1.8))


def test_would_block_knows_the_ground_that_a_profile_is_banned_from():
    world = lurker.World(lurker.Level.from_grid(["." * 30] * 6))
    world.add_area((9, 3, 3, 3), "water")
    tower, ends = (10, 0, 1, 3), ((1, 2), (29, 2))
    assert not world.would_block(tower, *ends)
    assert world.would_block(tower, *ends, lurker.Profile(movement={"banned_areas": ["water"]}))


@pytest.mark.parametrize("player_is_up", [False, True])
def test_enemies_come_down_from_a_ledge_but_do_not_appear_under_one_they_cannot_climb(player_is_up):
    """Only the other storey is far enough from the player."""
    level = built_of(cuboid((0, 0, -1), (30, 8, 0)), cuboid((0, 0, 0), (15, 8, 3)))
    world, dropper = lurker.World(level), POST.replace(movement={"drop_height": 5})
    world.add_target((7, 4, 3) if player_is_up else (23, 4, 0))
    director = world.add_director(dropper, rate=5, view_range=5)
    world.run(8)
    assert {round(each.position[2]) for each in director.members} == (
        set() if player_is_up else {3}
    )


@pytest.mark.parametrize("inwards", [False, True])
def test_enemies_appear_beyond_a_one_way_link_only_if_it_leads_in(inwards):
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 50, 5), [box(10, 0, 11, 5)]))
    world.add_link(*[(9, 2), (12, 2)][:: -1 if inwards else 1], two_way=False)
    world.add_target((2, 2))
    director = world.add_director(POST, rate=5)
    world.run(8)
    assert bool(director.members) == inwards


@pytest.mark.parametrize("opens", [False, True])
def test_a_shut_door_is_no_refuge_from_enemies_that_open_it(opens):
    walls = [box(8, 0, 9, 3), box(8, 5, 9, 8)]
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 40, 8), walls))
    world.add_door([(8.5, 3), (8.5, 5)], opened_by=["zombie" if opens else "guard"])
    player = world.add_target((3, 4), health=1e6)
    director = world.add_director("zombie", rate=1)
    world.run(14)
    assert bool(director.members) == opens
    if opens:
        world.run(15)
        assert player.health < 1e6


@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize("player_is_up", [False, True])
def test_in_a_side_view_enemies_appear_only_where_they_can_come_from(player_is_up, y_up):
    rows = ["." * 30] * 4 + ["#" * 15 + "." * 15] * 9 + ["#" * 30]
    world = lurker.World(lurker.Level.from_grid(rows, side_view=True, y_up=y_up))
    top, bottom = (10, 1) if y_up else (4, 13)
    world.add_target((7, top) if player_is_up else (23, bottom))
    director = world.add_director("jumper", rate=5, view_range=5)
    places = [each.position for each in of(lurker.Spawned, world.run(8))]
    assert {round(y) for _, y in places} == (set() if player_is_up else {top})
    assert len(places) == len(director.members)


def test_would_block_goes_through_a_shut_door_only_for_those_that_open_it():
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 30, 5), [box(20, 0, 21, 3)]))
    world.add_door([(20.5, 3), (20.5, 5)], opened_by=["guard"])
    ends = (1, 2.5), (29, 2.5)
    for profile in ("guard", "zombie"):
        assert world.would_block(box(3, 0, 4, 1), *ends, profile) == (profile == "zombie")
        assert world.path(*ends, profile).complete == (profile == "guard")
        assert world.would_block(box(3, 0, 4, 5), *ends, profile)


def test_nothing_appears_where_it_would_show_through_a_chink():
    """No more than a hairline, which is the limit of the director's rays."""
    fence = [box(10, y, 10.1, y + 0.97) for y in range(1, 19)]
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 40, 20), fence))
    eye, walls = world.add_target((2, 10.3)).position, shapely.union_all(shapely.polygons(fence))
    world.add_director(POST, rate=50, max_alive=100)
    spawned = of(lurker.Spawned, world.run(10))
    assert len(spawned) > 50
    for each in spawned:
        sight = shapely.LineString([eye, each.position])
        sides = [sight.offset_curve(way * each.enemy.radius).coords[-1] for way in (-1, 1)]
        rays = shapely.linestrings([(eye, at) for at in np.linspace(*sides, 400)])
        assert np.mean(~shapely.intersects(walls, rays)) < 1 / 40
