"""Touch, and the noises that are no lead: a team-mate's, and one that keeps repeating."""

import math

import pytest
from stages import blocks, field
from support import only

import lurker

LISTENER = lurker.Profile(sight={"range": 0}, hearing={"through_walls": True})


def rectangle(x0, y0, x1, y1):
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


@pytest.mark.parametrize("hidden_by", ["hedge", "back", "dark", "locker", "blindness"])
@pytest.mark.parametrize(("gap", "felt"), [(0.05, True), (0.4, False)])
def test_an_enemy_knows_of_what_it_touches_whatever_hides_it(hidden_by, gap, felt):
    row = "...~~~..." if hidden_by == "hedge" else "........."
    world = lurker.World(lurker.Level.from_grid([row] * 3, cover="~"))
    sight = {"dark": {"dark_range": 0}, "blindness": {"range": 0}}.get(hidden_by, {})
    world.ambient_light = 0
    player = world.add_target((4.6 + gap, 1.5), footsteps=False)
    if hidden_by == "locker":
        world.add_hiding_place((4.4, 1, 1, 1))
    facing = (-1, 0) if hidden_by == "back" else (1, 0)
    enemy = world.spawn(lurker.Profile(sight=sight), (4, 1.5), facing=facing)
    world.run(0.3)
    assert not enemy.sees()
    assert (enemy.target is player, enemy.in_reach) == (felt, felt)
    if felt:
        assert (enemy.memory.source, enemy.last_known) == ("touch", player.position)
        assert "touched" in str(enemy.explain())


def test_nothing_is_felt_through_a_thin_wall():
    level = lurker.Level.from_polygons(rectangle(0, 0, 9, 3), [rectangle(4.3, 0, 4.32, 3)])
    world = lurker.World(level)
    world.add_target((4.63, 1.5), footsteps=False)
    enemy = world.spawn(lurker.Profile(), (4, 1.5))
    world.run(0.5)
    assert enemy.memory is None


def test_a_guard_strikes_a_player_that_it_walks_into_and_stops_when_they_step_away():
    world = lurker.World(lurker.Level.from_grid(["....~~~~~~~~...."], cover="~"))
    player = world.add_target((6, 0.5), footsteps=False)
    guard = world.spawn("guard", (1, 0.5), route=[(1, 0.5), (15, 0.5)])
    assert only(world.run(8), lurker.Hit)
    player.warp((11, 0.5))
    world.run(0.25)
    assert not guard.in_reach


@pytest.mark.parametrize(("team", "lead"), [("enemy", False), ("deer", True), ("player", True)])
def test_a_team_mates_noise_is_heard_but_is_no_lead(team, lead):
    world = lurker.World(field())
    source = world.add_target((5, 5), team=team)
    enemy = world.spawn(LISTENER.replace(sight={"targets": ["player"]}), (10, 5))
    world.noise((5, 5), 20, source=source)
    assert len(only(world.run(0.1), lurker.Heard)) == 1
    assert (enemy.memory is not None) == lead


def clank(world, places, seconds, radius=30):
    events = []
    for place in places:
        world.noise(place, radius)
        events += world.run(seconds)
    return only(events, lurker.Heard)


def test_noises_that_repeat_in_their_places_are_news_once_to_each_enemy(tmp_path):
    world = lurker.World(field())
    first = world.spawn(LISTENER, (10, 5))
    machines = [(2, 2), (15, 8), (2.4, 2.3), (15, 7.5)]
    assert len(clank(world, machines * 3, 0.5)) == 12
    assert (first.last_known, first.memory.time) == ((15, 8), 0.5)
    first.forget()
    world.save(tmp_path / "save")
    for each in (world, lurker.World.load(tmp_path / "save")):
        late = each.spawn(LISTENER, (10, 7))
        clank(each, machines * 8, 0.5)
        assert each.enemies[0].memory is None
        assert (late.last_known, late.memory.time) == ((15, 8), 6.5)


@pytest.mark.parametrize(
    ("place", "pause", "radius"), [((5, 2), 1, 15), ((2, 2), 11, 15), ((2, 2), 1, 40)]
)
def test_a_noise_elsewhere_after_a_silence_or_much_louder_is_news(place, pause, radius):
    world = lurker.World(field())
    enemy = world.spawn(LISTENER, (10, 5))
    clank(world, [(2, 2)], pause, 15)
    clank(world, [place], 0.1, radius)
    assert enemy.memory.time == pause


@pytest.mark.parametrize("at", [(14, 7, 1), (12.4, 8.5, 1.4), (15.5, 6, 1), (17, 8, 4.5)])
def test_a_sound_from_off_the_floor_goes_round_a_corner(at):
    floor, wall = ((0, 0, -0.2), (22, 16, 0)), ((10, 0, 0), (10.3, 10, 6))
    world = lurker.World(blocks(floor, wall, ((12.5, 5.5, 0), (16, 9, 1))))
    world.spawn(lurker.Profile(), (8, 8, 0))
    (heard,) = clank(world, [at], 0.1, 20)
    round_the_end = math.dist((8, 8), (10.15, 10)) + math.dist((10.15, 10), at[:2])
    assert round_the_end - 0.5 < 20 * (1 - heard.loudness) < round_the_end + 5


def test_a_sound_over_a_pit_goes_round_a_corner_but_not_out_of_a_sealed_room():
    rows = ["....#......#####", "....#.ooooo#...#", "....#.oo.oo#...#", "......ooooo#####"]
    world = lurker.World(lurker.Level.from_grid(rows, barriers="o"))
    world.spawn(lurker.Profile(), (2.5, 0.5))
    assert clank(world, [(8.5, 2.5)], 0.1, 15)
    assert not clank(world, [(12.5, 1.5)], 0.1, 40)
