"""In a side view too, no body changes sides when something comes down on it."""

import pytest

from lurker import Level, Profile, World

SHORT = Profile(body={"height": 0.9})
TWO_FLOORS = ["." * 12, "#" * 12, *["." * 12] * 3, "#" * 12]
both_ways = pytest.mark.parametrize("y_up", [True, False])


def made(rows, y_up):
    """A world, and a function that gives the point at a height above the level's bottom."""
    world = World(Level.from_grid(rows, side_view=True, y_up=y_up))
    return world, lambda x, up: (x, up if y_up else len(rows) - up)


@both_ways
def test_cells_built_over_a_body_do_not_lift_it_through_the_ceiling(y_up):
    world, at = made(TWO_FLOORS, y_up)
    enemy = world.spawn(SHORT, at(5.4, 1))
    world.set_cells([(column, row) for column in range(1, 11) for row in (2, 3, 4)], solid=True)
    world.run(1)
    assert enemy.position == pytest.approx(at(0.7, 1), abs=1e-3)


@both_ways
def test_a_crate_does_not_push_a_body_through_a_shut_door(y_up):
    world, at = made(TWO_FLOORS, y_up)
    world.add_door([at(4, 1), at(4, 4)])
    enemy = world.spawn(SHORT, at(4.4, 1))
    world.add_obstacle([at(4.05, 1), at(8, 1), at(8, 4), at(4.05, 4)])
    world.run(1)
    assert enemy.position == pytest.approx(at(8.3, 1), abs=1e-3)


@both_ways
def test_with_no_way_out_a_body_stays_until_there_is_one(y_up):
    world, at = made(["." * 5, "#" * 5, "#...#", "#" * 5], y_up)
    enemy = world.spawn(SHORT, at(2.5, 1))
    crate = world.add_obstacle([at(1, 1), at(4, 1), at(4, 2), at(1, 2)])
    enemy.launch((3, 0))
    world.run(1)
    assert enemy.position == pytest.approx(at(2.5, 1))
    crate.remove()
    world.run(0.2)
    enemy.go_to(at(1.5, 1))
    world.run(2)
    assert enemy.position == pytest.approx(at(1.5, 1), abs=0.1)


@both_ways
def test_a_body_that_the_game_left_sunk_in_the_floor_comes_up_and_does_not_fall_through(y_up):
    world, at = made(TWO_FLOORS, y_up)
    enemy = world.spawn(SHORT, at(5, 5))
    enemy.position = at(5, 4.7)
    enemy.launch((0, -4 if y_up else 4))
    world.run(1)
    assert enemy.position == pytest.approx(at(5, 5), abs=1e-3)


@both_ways
def test_a_body_that_has_fallen_out_is_not_lifted_back_by_a_crate(y_up):
    world, at = made(["." * 6, "." * 6, "##..##"], y_up)
    enemy = world.spawn(SHORT, at(1, 1))
    enemy.launch((3, 3 if y_up else -3))
    world.run(3)
    x, y = fallen = enemy.position
    assert (y if y_up else 3 - y) < 0
    world.add_obstacle([(x - 0.2, y), (x + 0.2, y), at(x + 0.2, 0.5), at(x - 0.2, 0.5)])
    world.run(0.1)
    assert enemy.position == fallen
