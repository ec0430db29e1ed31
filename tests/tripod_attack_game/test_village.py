"""The village, and walking about in it."""

import math
import random

import pytest
import shapely
from night import play, press, put, quiet_game

from tripod_attack._art.plants import hedge
from tripod_attack._rules.player import CRAWL, SPRINT, WALK, bearing
from tripod_attack._rules.profiles import CHASER, SCOUT
from tripod_attack._rules.solids import RADIUS
from tripod_attack._village import plan
from tripod_attack._village.church import GALLERY, GALLERY_EDGE, STAIR_FOOT
from tripod_attack._village.village import HEDGE_WIDTH, village

NEAR_PLANE = 0.12
FIELD = (50.0, -116.0)  # open ground, far from the mother


def test_ground_heights_agree_with_the_triangles_that_rays_meet():
    game, uniform = quiet_game(), random.Random(1).uniform
    agreed = 0
    for _ in range(300):
        x, y, z = village().ground.under(uniform(-95, 95), uniform(-120, 120))
        hit = game.world.raycast((x, y, z + 0.03), (x, y, z - 1), bodies=False)
        agreed += abs(hit.point[2] - z) < 1e-4
    assert agreed == 300


def test_chasers_can_enter_every_building_and_scouts_none():
    world, ground = quiet_game().world, village().ground
    start = ground.under(*plan.START)
    for plot in plan.BUILDINGS:
        inside = ground.under(*plot.spot(-1.5, 0.5))
        assert math.dist(world.path(start, inside, CHASER).points[-1], inside) < 0.6, plot
        x, y, z = world.path(start, inside, SCOUT).points[-1]
        assert plot.gap(x, y) > 0 or z - inside[2] > 2.8, plot
        assert z > ground.height(x, y) - 0.1, plot


def test_no_hedge_is_drawn_where_the_camera_can_be():
    slabs = [slab for slab in village().slabs if slab.width == HEDGE_WIDTH and not slab.finish]
    solid = shapely.union_all(
        [shapely.LineString(slab[:2]).buffer(HEDGE_WIDTH / 2, cap_style="flat") for slab in slabs]
    )
    for seed, line in enumerate(village().hedges):
        body = hedge(line, seed).meshes[0].points
        assert shapely.distance(solid, shapely.points(body[:, :2])).max() < RADIUS - NEAR_PLANE


def test_the_player_climbs_the_church_stair_and_drops_through_the_broken_rail():
    game, church = quiet_game(), plan.CHURCH
    floor = village().ground.height(church.x, church.y)

    def walk_to(along, out):
        goal = church.spot(along, out)
        heading = bearing(game.player.at, goal)
        play(game, 6, lambda: math.dist(game.player.at[:2], goal) < 0.3, forward=1, heading=heading)

    put(game, *church.spot(STAIR_FOOT - 1, -4.2))
    walk_to(GALLERY_EDGE + 2, -4.2)
    assert game.player.at[2] == pytest.approx(floor + GALLERY)
    walk_to(GALLERY_EDGE + 2, 0)
    walk_to(GALLERY_EDGE - 2, 0)
    assert game.player.at[2] == pytest.approx(floor + GALLERY), "the rail holds"
    walk_to(GALLERY_EDGE + 1, 4.4)
    walk_to(GALLERY_EDGE - 2, 4.4)
    play(game, 1)
    assert game.player.at[2] == pytest.approx(floor, abs=0.01)


@pytest.mark.parametrize("step", [1 / 10, 1 / 60])
def test_nobody_runs_or_jumps_through_anything_solid(step):
    """Lurker's rays, which know nothing of the player's collision, are the judge."""
    game, dice = quiet_game(), random.Random(2)
    game.target.health = 1e9
    game.world.pools[0].enabled = False
    for plot in (*plan.HOUSES[:6], plan.CHURCH):
        put(game, *plot.spot(-1.5, 0.5))
        for _ in range(12):
            held = {"heading": dice.uniform(0, 360), "jump": dice.random() < 0.4}
            held["crouch"], game.player.stamina = dice.random() < 0.2, 1.0
            for _ in range(round(0.8 / step)):
                x, y, z = game.player.at
                play(game, step, step=step, forward=1, sprint=True, **held)
                after = game.player.at
                waists = (x, y, z + 0.9), (after[0], after[1], after[2] + 0.9)
                assert game.world.raycast(*waists, bodies=False) is None, (plot, waists)
                assert after[2] >= village().ground.height(*after[:2]) - 1e-6


def test_the_boundary_holds():
    game = quiet_game()
    put(game, *FIELD)
    play(game, 6, forward=1, heading=180, sprint=True, jump=True)
    assert -plan.HALF_LENGTH < game.player.at[1] < -122


@pytest.mark.parametrize(
    ("held", "speed", "noise"),
    [({"crouch": True}, CRAWL, 1.5), ({}, WALK, 8), ({"sprint": True}, SPRINT, 22)],
)
def test_each_gait_has_its_speed_and_its_noise(held, speed, noise):
    game = quiet_game()
    game.martians.mother.brain_enabled = False
    put(game, 3, -74)
    play(game, 2, forward=1, heading=0, **held)
    before = game.player.at
    play(game, 1, forward=1, heading=0, **held)
    assert math.dist(before[:2], game.player.at[:2]) == pytest.approx(speed, rel=0.02)
    assert game.target.noise_radius == pytest.approx(noise, rel=0.05)


def test_sprinting_runs_out_and_comes_back():
    game = quiet_game()
    put(game, 95, -118)
    play(game, 12, lambda: game.player.winded, forward=1, sprint=True, heading=90)
    assert game.world.time == pytest.approx(11, abs=0.2)
    play(game, 1, forward=1, sprint=True)
    assert game.player.speed < WALK + 0.1
    play(game, 9)
    assert game.player.stamina == 1


def test_a_jump_leaves_the_ground_and_lands():
    game = quiet_game()
    ground = game.player.at[2]
    press(game, jump=True)
    play(game, 0.3)
    assert game.player.at[2] - ground == pytest.approx(0.9, abs=0.05)
    play(game, 0.5)
    assert game.player.at[2] == pytest.approx(ground)
