"""Bodies that Lurker moves in a side view."""

import itertools
import math

import pytest
from platformer_search import Physics
from platformers import Platformer, profile_for

import lurker
from lurker import BadValueError, Level, Profile, World
from lurker.apps._demo._platformer_body import PlayerBody

JUMPER = Profile.preset("jumper")
PUPPET = JUMPER.replace(brain=None)


def world_of(*rows, **given):
    return World(Level.from_grid(rows, side_view=True, **({"y_up": True} | given)))


def track(enemy, seconds):
    """Its position and whether it is airborne, at each tick."""
    found = []
    for _ in range(round(seconds * 60)):
        enemy.world.step(1 / 60)
        found.append((*enemy.position, enemy.airborne))
    return found


def goes(enemy, goal, seconds=8):
    enemy.go_to(goal, run=True)
    found = track(enemy, seconds)
    assert enemy.move_status == "arrived"
    assert enemy.position == pytest.approx(goal, abs=0.02)
    return found


def of_kind(events, kind):
    return [each for each in events if isinstance(each, kind)]


@pytest.mark.parametrize("y_up", [True, False])
def test_it_passes_up_through_a_one_way_platform_and_drops_when_it_wants_to(y_up):
    world = world_of(".....", ".....", "-----", ".....", "#####", y_up=y_up)
    low, high = (1, 3) if y_up else (4, 2)
    enemy = world.spawn(PUPPET, (2.5, low))
    goes(enemy, (2.5, high), 2)
    assert {y for _, y, _ in goes(enemy, (1, high), 1)} == {high}
    enemy.go_to((1, low))
    (landed,) = of_kind(world.run(3), lurker.Landed)
    assert landed.fall == pytest.approx(2)
    assert enemy.position == pytest.approx((1, low), abs=0.02)


def test_it_walks_over_slopes():
    enemy = world_of("........", ".../\\...", "../##\\..", "########").spawn(PUPPET, (0.5, 1))
    way = goes(enemy, (7.5, 1), 3)
    assert not any(airborne for *_, airborne in way)
    assert max(y for _, y, _ in way) == pytest.approx(3)


def test_it_steps_off_a_ladders_top_and_climbs_down_again():
    world = world_of(".....", "##H##", "..H..", "..H..", "..H..", "#####")
    guard = world.spawn(Profile.preset("guard").replace(brain=None), (0.5, 1))
    way = goes(guard, (4.5, 5), 4) + goes(guard, (0.5, 1), 4)
    assert all(x == 2.5 for x, y, airborne in way if 1 < y < 5 and not airborne)


def widest_gap(physics):
    """By a game's own steps: off with its last pixel, and on with its first."""
    x, y, rising = physics.width, 0.0, physics.jump
    while y >= 0:
        rising -= physics.gravity / 60
        x, y = x + physics.run / 60, y + rising / 60
    return x


@pytest.mark.parametrize(
    "physics", [Physics(34, 60, 1300, 900, 200), Physics(40, 56, 3600, 1200, 300)]
)
@pytest.mark.parametrize("spare", [-1, 6])
def test_a_gap_one_pixel_too_wide_is_not_tried(physics, spare):
    gap = widest_gap(physics) - spare
    ground = [[(x, 0), (x + 300, 0), (x + 300, 64), (x, 64)] for x in (0, 300 + gap)]
    box = [(0, 0), (600 + gap, 0), (600 + gap, 640), (0, 640)]
    level = Level.from_polygons(box, ground, side_view=True, y_up=True, units_per_metre=64)
    enemy = World(level).spawn(profile_for(physics).replace(brain=None), (100, 64))
    enemy.go_to((450 + gap, 64), run=True)
    assert any(airborne for *_, airborne in track(enemy, 5)) == (spare > 0)
    assert enemy.move_status == ("arrived" if spare > 0 else "unreachable")


@pytest.mark.parametrize(("height", "reached"), [(3.0, True), (2.97, False)])
def test_it_gets_on_to_a_ledge_as_high_as_its_jump(height, reached):
    world = world_of(".....", ".....", "...##", "...##", "...##", "#####")
    enemy = world.spawn(PUPPET.replace(movement={"jump_height": height}), (1, 1))
    assert enemy.can_reach((4, 4)) == reached


def test_it_keeps_a_jump_low_under_spikes_and_never_touches_a_hazard():
    level = Level.from_grid(
        ["^^^^^^^^", *["........"] * 2, "...^....", "########"], side_view=True, y_up=True
    )
    game = Platformer(level, Physics(38, 56, 1920, 900, 320))
    assert game.missed_alone([((32, 64), (480, 64))]) == ([], 0)


@pytest.mark.parametrize(
    "movement", [{"acceleration": 8}, {"air_control": 0}, {"max_fall_speed": 4}]
)
def test_a_long_jump_works_with_any_physics(movement):
    world = world_of(*["." * 15] * 4, "######...######")
    enemy = world.spawn(PUPPET.replace(movement=movement), (5.9, 1))
    goes(enemy, (12, 1))


def test_a_pit_with_no_way_back_is_only_for_a_goal_that_is_down_there():
    world = world_of("..........", "###.......", *["###......."] * 4, "########.#", "########.#")
    enemy = world.spawn(PUPPET, (1, 7))
    assert {enemy.random_point(20)[1] for _ in range(50)} == {7}
    enemy.go_to((9.5, 30))
    assert not any(airborne for *_, airborne in track(enemy, 3)) or enemy.position[1] == 2
    enemy.warp((1, 7))
    goes(enemy, (5, 2))


def test_a_long_drop_and_banned_links_are_left_alone():
    world = world_of("......", *["##...."] * 5, "######")
    assert world.path((1, 6), (4, 1), PUPPET).complete
    assert not world.path((1, 6), (4, 1), PUPPET.replace(movement={"drop_height": 4})).complete
    assert not world.path((1, 6), (4, 1), "walker").complete


def test_five_at_one_jump_take_turns():
    world = world_of(*["." * 12] * 4, "#####..#####")
    enemies = [world.spawn(PUPPET, (1, 1)) for _ in range(5)]
    for enemy in enemies:
        enemy.go_to((10, 1), run=True)
    times = [each.time for each in of_kind(world.run(5), lurker.Landed)]
    assert len(times) == 5
    assert min(b - a for a, b in itertools.pairwise(times)) > 0.15


def test_it_follows_doors_obstacles_and_digging():
    world = world_of("#########", ".........", "#########", ".........", "#########")
    enemy, goal = world.spawn(PUPPET, (0.5, 3)), (8, 3)
    door = world.add_door((4, 3, 0.2, 1))
    enemy.go_to(goal, run=True)
    assert max(x for x, *_ in track(enemy, 2)) <= 3.7 + 1e-6
    assert enemy.move_status == "unreachable"
    world.set_cells([(2, 2), (6, 2)], solid=False)
    assert min(y for _, y, _ in track(enemy, 6)) == 1
    assert enemy.move_status == "arrived"
    door.open = True
    crate = world.add_obstacle((7.5, 3, 1, 1))
    assert not 7.2 < enemy.position[0] < 8.8 or enemy.position[1] != 3
    crate.remove()
    goes(enemy, (4, 3))
    world.set_cells([(3, 2), (4, 2)], solid=False)
    assert track(enemy, 1)[-1][1] in (1, 3)
    assert enemy.position != (4, 3)


def test_a_changed_level_has_the_ways_of_one_that_was_made_so():
    rows = ["." * 40] * 3 + [
        "..##...--...###....#" * 2,
        "." * 40,
        "." * 40,
        "######..############" * 2,
    ]
    world = world_of(*rows)
    world.prepare(PUPPET)
    world.set_cells([(12, 3), (13, 3)], solid=False)
    world.set_cells([(30, 5), (30, 4)], solid=True)
    for column, row, sign in ((12, 3, "."), (13, 3, "."), (30, 5, "#"), (30, 4, "#")):
        rows[row] = rows[row][:column] + sign + rows[row][column + 1 :]
    fresh = world_of(*rows)
    for goal in ((14.5, 4), (33, 4), (39, 1), (19.5, 4)):
        assert world.path((1, 1), goal, PUPPET).points == fresh.path((1, 1), goal, PUPPET).points


def test_knockback_falls_and_falling_out():
    world = world_of(*["........"] * 4, "#####...")
    enemy = world.spawn(PUPPET, (1, 1))
    enemy.push((4, 0))
    assert track(enemy, 2)[-1] == pytest.approx((2, 1, False), abs=0.03)
    enemy.launch((1, 9))
    assert enemy.airborne
    (landed,) = of_kind(world.run(1), lurker.Landed)
    assert landed.fall == pytest.approx(9**2 / 60, abs=0.1)
    assert enemy.position[0] == pytest.approx(2.6, abs=0.05)
    enemy.push((14, 0))
    events = world.run(8)
    kinds = [type(each).__name__ for each in events]
    assert [each for each in kinds if each != "StateChanged"] == ["FellOut", "Died", "Despawned"]
    assert events[0].position[1] > -2


def test_one_that_is_knocked_among_spikes_gets_out():
    enemy = world_of(*["........"] * 4, "...^^...", "########").spawn(PUPPET, (1.5, 1))
    enemy.launch((4, 8))
    x, y, _ = track(enemy, 3)[-1]
    assert y == 1
    assert not 2.7 < x < 5.3


@pytest.mark.parametrize("by_game", [False, True])
def test_it_waits_for_a_ferry_and_rides_it(by_game):
    world = world_of(*["." * 26] * 5, "###" + "." * 20 + "###", "." * 26)
    ferry = world.add_platform(
        (3, 1.8, 2, 0.2), **({} if by_game else {"to": (22, 1.9), "speed": 3})
    )
    enemy, ridden = world.spawn(PUPPET, (24, 2)), 0
    enemy.go_to((1, 2), run=True)
    while enemy.move_status != "arrived" and world.time < 40:
        if by_game:
            ferry.position = (22 - abs(18 - (3 * world.time) % 36), 1.9)
        world.step(1 / 60)
        if not enemy.airborne and 4 < enemy.position[0] < 22:
            ridden += 1
            assert abs(enemy.position[0] - ferry.position[0]) < 1.4
    assert enemy.move_status == "arrived"
    assert ridden > 60


def test_it_takes_a_lift_and_falls_when_that_is_removed():
    world = world_of("." * 8, "." * 8, "......##", *["." * 8] * 10, "#" * 8)
    lift = world.add_platform((3, 1.5, 2, 0.2), to=(4, 11), speed=2)
    enemy = world.spawn(PUPPET, (1, 1))
    goes(enemy, (7, 12), 20)
    enemy.stop()
    enemy.warp((4, lift.position[1] + 0.1))
    assert track(enemy, 1)[-1][1] == pytest.approx(lift.position[1] + 0.1)
    lift.remove()
    assert track(enemy, 2)[-1][1] == 1
    assert world.platforms == []


def test_a_path_follows_the_arcs():
    world = world_of(*["." * 12] * 4, "#####..#####")
    enemy = world.spawn(PUPPET, (1, 1))
    enemy.go_to((10, 1), run=True)
    path = enemy.path
    assert path.complete
    assert path.points[-1] == pytest.approx((10, 1))
    way = track(enemy, 3)
    assert max(min(math.dist(point, at[:2]) for at in way) for point in path.points) < 0.1


def test_what_makes_no_sense_is_refused_with_the_reason():
    world = world_of("......", "......", "######")
    player = world.add_target((1, 1))
    for call in (
        lambda: world.add_area((0, 0, 1, 1), "mud"),
        lambda: world.add_link((1, 1), (4, 1)),
        lambda: world.add_hiding_place((0, 0, 1, 1)),
        lambda: world.spawn("stalker", (3, 1)),
        lambda: player.slide((1, 0)),
        lambda: world.spawn("soldier", (3, 1)).find_cover(player),
    ):
        with pytest.raises(BadValueError, match="does not work in a side view: "):
            call()
    with pytest.raises(BadValueError, match="which way y runs"):
        world.spawn("jumper", (3, -20))
    with pytest.raises(BadValueError, match="far outside the level"):
        world.add_platform((1, 2, 1, 1), to=(1e6, 2), speed=1)
    above = World(Level.from_grid(["...", "..."]))
    with pytest.raises(BadValueError, match="side_view=True"):
        _ = above.spawn("guard", (1, 1)).controls


def test_a_follower_that_the_game_holds_up_is_blocked_and_later_goes_on():
    world = world_of(*["." * 12] * 5, "#" * 12)
    enemy, seen = world.spawn(PUPPET, (1, 1)), set()
    enemy.follow(world.add_target((10, 1)))
    for frame in range(720):
        world.step(1 / 60)
        x = enemy.position[0] + enemy.controls.move * 5 / 60
        enemy.position = (min(x, 3) if frame < 420 else x, 1)
        seen.add(enemy.move_status)
    assert seen == {"moving", "blocked", "arrived"}
    assert enemy.position[0] > 9


def test_one_that_the_game_moves_rides_a_platform_that_the_game_moves():
    world = world_of(*["." * 26] * 5, "###" + "." * 20 + "###", "." * 26)
    ferry = world.add_platform((3, 1.8, 2, 0.2), to=(22, 1.9), speed=3)
    profile = PUPPET.replace(movement={"acceleration": 1000})
    enemy, body, x = world.spawn(profile, (24, 2)), PlayerBody(world.level, profile), 4
    body.put(enemy.position)
    enemy.go_to((1, 2), run=True)
    while enemy.move_status == "moving" and world.time < 40:
        was, x = x, 22 - abs(18 - (3 * world.time) % 36)
        ferry.position = (x, 1.9)
        body.press(enemy.controls, 1 / 60, [((x - 1, x + 1, 2.0), x - was)])
        enemy.position = body.position
        world.step(1 / 60)
    assert enemy.move_status == "arrived"


def test_a_level_with_nothing_to_stand_on_refuses_a_spawn():
    world = world_of("....", "....")
    assert not world.path((1, 1), (2, 1), PUPPET).complete
    with pytest.raises(BadValueError, match="no surface"):
        world.spawn(PUPPET, (1, 1))
