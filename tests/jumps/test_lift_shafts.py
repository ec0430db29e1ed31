"""Lifts in walled shafts, with narrow doorways and gates."""

import pytest
from jumping import goes_on_alike, is_clear, jumper, of_type, run, world_of
from ray_levels import box

import lurker

WALKER = jumper()


def shaft(size, middle):
    """Floors at 0 and 4, each with a doorway 0.9 wide in the wall at x = 7.9."""
    near, far, left, right = 5 - size / 2, 5 + size / 2, middle - 0.45, middle + 0.45
    return [
        *(box((0, 0, z - 0.3), (8, 10, z)) for z in (0, 4)),
        *(box((7.8, left, z + 2.2), (8, right, z + 3.7)) for z in (0, 4)),
        box((7.8, 0, 0), (8, left, 8)),
        box((7.8, right, 0), (8, 10, 8)),
        *(box((8, y, 0), (8 + size, y + 0.2, 8)) for y in (near - 0.2, far)),
        box((8 + size, near, 0), (8.2 + size, far, 8)),
    ]


def add_lift(world, size, speed=2):
    half, x = size / 2 - 0.05, 8 + size / 2
    corners = [(x + a * half, 5 + b * half, 0) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    world.add_platform(corners, to=(x, 5, 4), speed=speed)


def add_gates(world, **options):
    return [world.add_door([(7.9, 4, z), (7.9, 6, z)], **options) for z in (0, 4)]


def send(world, floors):
    enemies = [world.spawn(WALKER, (5, 2 + row, z)) for row, z in enumerate(floors)]
    for enemy, z in zip(enemies, floors, strict=True):
        enemy.go_to((2, enemy.position[1], 4 - z))
    return enemies


@pytest.mark.parametrize(("size", "middle"), [(2.4, 5), (2.4, 5.7), (4, 5), (6, 2.6)])
@pytest.mark.parametrize("tick_rate", [30, 60])
def test_riders_find_a_narrow_doorway_wherever_it_is(size, middle, tick_rate):
    walls = shaft(size, middle)
    world = world_of(*walls, tick_rate=tick_rate)
    add_lift(world, size)
    enemies = send(world, (0, 4, 0, 4, 0, 4))
    tracks, events = run(world, enemies, 60)
    assert {enemy.move_status for enemy in enemies} == {"arrived"}
    assert not of_type(events, lurker.Landed)
    assert is_clear(walls, tracks)


def test_gates_that_were_shut_before_the_lift_came_do_not_hide_its_docks():
    world = world_of(*shaft(2.4, 5))
    gates = add_gates(world)
    add_lift(world, 2.4)
    (enemy,) = send(world, [0])
    assert not of_type(world.run(10), lurker.DoorOpened)
    assert enemy.position[0] < 7.9
    for gate in gates:
        gate.open = True
    world.run(20)
    assert enemy.move_status == "arrived"


@pytest.mark.parametrize(("size", "speed", "open_time"), [(2.4, 2, 0.5), (6, 6, 2)])
def test_a_rider_opens_its_gates_from_outside_and_from_inside(size, speed, open_time, tmp_path):
    world = world_of(*shaft(size, 5))
    add_lift(world, size, speed)
    lower, upper = add_gates(world, opened_by=WALKER, open_time=open_time)
    (enemy,) = send(world, [0])
    _, events = run(world, [enemy], 40, lambda: upper.opening)
    assert [event.door for event in of_type(events, lurker.DoorOpened)] == [lower]
    assert enemy.position[0] > 8
    assert goes_on_alike(world, tmp_path)
    assert upper.open
    run(world, [enemy])
    assert enemy.move_status == "arrived"


def test_a_rider_that_is_warped_away_leaves_the_gate_shut():
    world = world_of(*shaft(2.4, 5))
    add_lift(world, 2.4)
    _, upper = add_gates(world, opened_by=WALKER)
    (enemy,) = send(world, [0])
    run(world, [enemy], 40, lambda: upper.opening)
    assert upper.opening
    enemy.warp((2, 2, 4))
    world.run(2)
    assert (upper.open, upper.opening) == (False, False)


def test_nobody_boards_too_late_to_get_through_the_doorway():
    walls = shaft(2.4, 5.7)
    for wait in range(12):
        world = world_of(*walls)
        add_lift(world, 2.4, speed=6)
        world.run(wait / 10)
        enemy = world.spawn(WALKER, (6, 4, 0))
        enemy.go_to((2, 5, 4))
        tracks, events = run(world, [enemy])
        assert enemy.move_status == "arrived"
        assert not of_type(events, lurker.Landed)
        assert is_clear(walls, tracks)


def test_one_who_is_stunned_in_the_doorway_is_left_behind():
    world = world_of(*shaft(2.4, 5))
    add_lift(world, 2.4)
    enemy = world.spawn(WALKER, (6.5, 5, 0))
    enemy.go_to((2, 5, 4))
    run(world, [enemy], until=lambda: enemy.position[0] > 7.7)
    enemy.stun(4)
    tracks, _ = run(world, [enemy], 3.9, lambda: False)
    assert tracks[:, 0, 2].max() < 0.3
    run(world, [enemy], 30)
    assert enemy.move_status == "arrived"
