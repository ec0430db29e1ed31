"""Routes that mind a threat: fleeing, flanking and keeping out of view."""

import math

import pytest
from firefights import chase, yard

import lurker
from lurker import tactics
from lurker.enemies import flank, flee

RUNNER = lurker.Profile(
    brain="it",
    movement={"run_speed": 6},
    sight={"range": 25, "angle": 360},
    attack={"ranged": True, "reach": 15},
)


def carved(width, depth, *rooms):
    rows = [["#"] * width for _ in range(depth)]
    for x, y, across, down in rooms:
        for row in range(y, y + down):
            rows[row][x : x + across] = "." * across
    return lurker.Level.from_grid(["".join(row) for row in rows])


def playing(level, leaf, at, threat, profile=RUNNER):
    world = lurker.World(level, brains={"it": leaf})
    return world, world.spawn(profile, at), world.add_target(threat)


@pytest.mark.parametrize("depth", [12, 70])
def test_fleeing_with_a_dead_end_ahead_it_takes_the_way_out(depth):
    level = carved(90, 40, (1, 1, 14 + depth, 2), (13, 1, 2, 12), (5, 13, 20, 20))
    world, enemy, _ = playing(level, flee, (9, 2), (3, 2))
    for _ in range(60):
        world.step(0.1)
        assert enemy.position[0] < 16 or enemy.position[1] > 4
    assert enemy.position[1] > 20


@pytest.mark.parametrize(
    "level", [yard(24, 24, (4, 4, 16, 16)), yard(20, 20)], ids=["loop", "room"]
)
def test_a_slower_pursuer_never_catches_it(level):
    world, enemy, player = playing(level, flee, (8, 2), (2, 2))
    assert chase(world, player, enemy, 4, 25) > 1


def test_with_no_mesh_it_still_runs_away():
    ghost = RUNNER.replace(movement={"navmesh": False})
    world, enemy, player = playing(yard(60, 60), flee, (30, 30), (27, 30), ghost)
    world.run(3)
    assert math.dist(enemy.position, player.position) > 10


def test_a_covert_route_goes_behind_the_wall():
    world, enemy, _ = playing(
        yard(40, 30, (8, 18, 24, 1)), flee, (6, 17), (20, 3), RUNNER.replace(brain=None)
    )
    world.run(0.3)
    route = tactics.covert_route(enemy, (34, 17))
    assert route.points[0] == enemy.position
    assert route.points[-1] == pytest.approx((34, 17))
    assert route.exposed < 8
    assert world.path((6, 17), (34, 17)).length < route.length < 40
    assert all(y > 19 for x, y in route.points if 10 < x < 30)


def test_it_flanks_by_the_hidden_way():
    world, enemy, player = playing(
        yard(40, 40, (12, 12, 6, 1), (12, 12, 1, 12)), flank, (20, 11), (20, 24)
    )
    barks, seen = [], 0
    for _ in range(100):
        barks += [it.line for it in world.step(0.1) if isinstance(it, lurker.Barked)]
        if len(barks) > 1:
            break
        seen += world.line_of_sight(player.position, enemy.position)
    assert barks[0] == "flanking"
    assert enemy.position[0] < 13
    assert enemy.position[1] > 22
    assert seen <= 12
