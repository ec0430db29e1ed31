"""On a large mesh, a crowd's shared flow field is flooded over several ticks."""

import numpy as np
import pytest

import lurker
from lurker.simulation.api._handle import systems_of
from lurker.simulation.core._entities import entity_of

TICK = 1 / 60
GOAL = (100.5, 100.5)


@pytest.fixture(scope="module")
def level():
    solid = np.random.default_rng(1).random((200, 200)) < 0.03
    solid[98:103, 98:103] = False
    return lurker.Level.from_grid(solid)


def stints_left(world):
    grounds = systems_of(world).movement.crowd._grounds.values()
    return sum(int(each.flow_fields["stints"].sum()) for each in grounds)


def unrouted(world):
    routed = systems_of(world).movement.crowd.bodies.walkers["routed"]
    return sum(not routed[entity_of(each).slot] for each in world.enemies)


def crowd(level):
    world = lurker.World(level)
    for place in level.navmesh().random_points(400, seed=1):
        world.spawn(lurker.Profile(), place)
    return world


def flooding(level, before=None):
    """A crowd sent to a goal whose field has just been begun, perhaps on its way to another."""
    world = crowd(level)
    if before:
        for enemy in world.enemies:
            enemy.go_to(before, run=True)
        world.run(1)
    for enemy in world.enemies:
        enemy.go_to(GOAL, run=True)
    for _ in range(30):
        world.step(TICK)
        if stints_left(world):
            return world
    pytest.fail("no flood was begun")


def test_the_flood_takes_several_ticks_and_then_all_have_near_shortest_routes(level):
    world = flooding(level)
    ticks, before = stints_left(world), unrouted(world)
    assert ticks >= 4
    world.run((ticks - 1) * TICK)
    assert unrouted(world) > before / 2 > 50
    world.run(4 * TICK)
    assert unrouted(world) == 0
    shortest = sum(level.navmesh().path(each.position, GOAL).length for each in world.enemies)
    assert sum(each.remaining_distance for each in world.enemies) == pytest.approx(shortest, 0.01)


@pytest.mark.parametrize("ticks", [0, 1, 2, 3, 4, 8])
def test_a_save_in_the_middle_of_a_flood_goes_on_alike(level, ticks, tmp_path):
    world = flooding(level, before=(190.5, 100.5))
    world.run(ticks * TICK)
    world.save(tmp_path / "flood.lurker")
    loaded = lurker.World.load(tmp_path / "flood.lurker")
    for _ in range(15):
        for each in (world, loaded):
            each.step(TICK)
        assert loaded.fingerprint() == world.fingerprint()


def test_those_who_wait_for_a_field_keep_their_old_corridors(level):
    world = flooding(level, before=(190.5, 100.5))
    bodies = systems_of(world).movement.crowd.bodies
    corridors, old = bodies.corridors.copy(), bodies.walkers.copy()
    world.step(TICK)
    waiting = np.flatnonzero((bodies.walkers["aimed_x"] == 190.5) & old["routed"])
    assert len(waiting) > 100
    for slot in waiting:
        ahead = slice(old["first"][slot] + 1, old["last"][slot])
        assert (bodies.corridors[slot, ahead] == corridors[slot, ahead]).all()


@pytest.mark.parametrize("every", [1, 6])
def test_a_crowd_that_is_sent_again_and_again_to_a_moving_place_soon_has_routes(level, every):
    world = crowd(level)
    for tick in range(12 + 8):  # what it takes with every flood done at once, and the most stints
        for enemy in world.enemies if tick % every == 0 else ():
            enemy.go_to((GOAL[0] + 0.05 * tick, GOAL[1]), run=True)
        world.step(TICK)
    assert unrouted(world) == 0


def test_other_searches_do_not_disturb_a_flood(level):
    quiet, busy = flooding(level), flooding(level)
    for _ in range(15):
        assert busy.path((5.5, 5.5), GOAL).complete
        for each in (quiet, busy):
            each.step(TICK)
    assert busy.fingerprint() == quiet.fingerprint()


def test_edits_that_keep_coming_do_not_keep_a_crowd_from_its_routes(level):
    world = flooding(level)
    for number in range(5):
        world.add_obstacle((10 + 3 * number, 10, 0.5, 0.5))
        world.run(2 * TICK)
    assert unrouted(world) == 0
