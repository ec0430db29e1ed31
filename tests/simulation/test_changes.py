"""Doors, obstacles, digging, areas and links, as a game meets them."""

import math

import numpy as np
import pytest
import shapely
from stages import DOORWAY, TICK, box, divided, field, storeys, two_rooms, until, watcher
from support import only

import lurker


def track(world, enemy, seconds):
    points = [enemy.position]
    for _ in range(round(seconds / TICK)):
        world.step(TICK)
        points.append(enemy.position)
    return shapely.LineString(points)


def test_a_door_shuts_ahead_of_a_walker_then_opens():
    world = lurker.World(two_rooms())
    door = world.add_door(DOORWAY, open=True)
    enemy, target = world.spawn(watcher(), (5, 5)), world.add_target((16, 5))
    enemy.follow(target, run=False)
    world.run(1)
    assert enemy.sees(target)
    door.open = False
    assert track(world, enemy, 8).distance(shapely.Polygon(DOORWAY)) > 0.28
    assert (enemy.move_status, enemy.sees(target)) == ("unreachable", False)
    assert not world.path((5, 5), (16, 5), "guard").complete
    assert not world.line_of_sight((5, 5), (16, 5))
    assert world.level.line_of_sight((5, 5), (16, 5))
    door.open = True
    until(world, lambda: enemy.move_status == "arrived", 8)
    assert enemy.sees(target)


def test_a_door_belongs_to_one_world_and_reaches_meshes_baked_later():
    world, other = lurker.World(two_rooms()), lurker.World(two_rooms())
    world.add_door([(10.5, 4), (10.5, 6)])
    thin = watcher(body={"radius": 0.11})
    assert not world.path((5, 5), (16, 5), thin).complete
    assert other.path((5, 5), (16, 5), thin).complete


def test_an_obstacle_is_walked_round_moved_and_removed():
    world = lurker.World(field())
    enemy = world.spawn(watcher(), (40, 50))
    enemy.go_to((60, 50), run=True)
    world.run(0.5)
    crate = world.add_obstacle(box(48, 47, 52, 53))
    assert track(world, enemy, 8).distance(shapely.Polygon(crate.outline)) > 0.28
    assert enemy.move_status == "arrived"
    assert world.raycast((40, 50), (55, 50)).point == pytest.approx((48, 50))
    crate.position = (50, 70)
    assert world.path((40, 50), (60, 50)).length == pytest.approx(20)
    assert world.path((40, 70), (60, 70)).length > 21
    crate.remove()
    assert world.path((40, 70), (60, 70)).length == pytest.approx(20)
    assert world.obstacles == []
    with pytest.raises(lurker.GoneError):
        crate.position = (1, 1)


@pytest.mark.parametrize(
    ("blocks", "clear", "straight"), [("sight", False, True), ("movement", True, False)]
)
def test_an_obstacle_may_block_one_thing_only(blocks, clear, straight):
    world = lurker.World(field())
    world.add_obstacle(box(48, 47, 52, 53), blocks=blocks)
    assert world.line_of_sight((40, 50), (60, 50)) == clear
    assert (len(world.path((40, 50), (60, 50)).points) == 2) == straight


def test_an_obstacle_keeps_to_its_storey():
    world = lurker.World(storeys())
    world.add_obstacle([(x, y, 0) for x, y in box(5, 5, 7, 12)])
    assert world.path((2, 9, 3), (10, 9, 3)).length == pytest.approx(8, abs=0.01)
    assert world.path((2, 9, 0), (10, 9, 0)).length > 10
    assert world.line_of_sight((2, 9, 4), (10, 9, 4))
    assert not world.line_of_sight((2, 9, 1), (10, 9, 1))


def test_walls_are_dug_out_and_built():
    world = lurker.World(two_rooms())
    enemy = world.spawn(watcher(), (5, 0.5))
    world.set_cells([(10, 4), (10, 5)], solid=True)
    assert not world.path((5, 5), (16, 5)).complete
    assert not world.line_of_sight((5, 5), (16, 5))
    world.set_cells(np.array([(10, 0)]), solid=False)
    assert world.line_of_sight((5, 0.5), (16, 0.5))
    enemy.go_to((16, 0.5))
    assert track(world, enemy, 9).length == pytest.approx(11, abs=0.05)
    with pytest.raises(lurker.BadValueError, match="outside this grid"):
        world.set_cells([(1, 1), (21, 0)], solid=True)
    assert world.line_of_sight((0.5, 1.5), (3, 1.5))


def test_areas_are_priced_or_banned_by_profile():
    world = lurker.World(field())
    pond = shapely.Polygon(world.add_area(box(45, 46, 55, 54), "water").outline)
    for movement, wades in [
        ({}, True),
        ({"area_costs": {"water": 5}}, False),
        ({"banned_areas": ["water"]}, False),
    ]:
        enemy = world.spawn(watcher(movement=movement), (40, 50))
        enemy.go_to((60, 50), run=True)
        assert (track(world, enemy, 8).intersection(pond.buffer(-0.1)).length > 1) == wades
        assert enemy.move_status == "arrived"
        world.despawn(enemy)


def test_a_one_way_link_is_taken_and_announced():
    world = lurker.World(storeys())
    drop = world.add_link((11.5, 9, 3), (13.5, 9, 0), two_way=False, kind="drop")
    enemy = world.spawn(watcher(), (9, 9, 3))
    enemy.go_to((16, 9, 0))
    events = until(world, lambda: enemy.move_status == "arrived", 6)
    (started,), (finished,) = only(events, lurker.LinkStarted), only(events, lurker.LinkFinished)
    assert started.link is finished.link is drop
    assert math.dist(started.end, (13.5, 9, 0)) < 0.1
    assert finished.time - started.time == pytest.approx(started.duration, abs=0.04)
    assert world.path((16, 9, 0), (9, 9, 3)).length > 15
    cautious = watcher(movement={"banned_areas": ["drop"]})
    assert world.path((9, 9, 3), (16, 9, 0), cautious).length > 15
    drop.remove()
    assert world.path((9, 9, 3), (16, 9, 0)).length > 15


def test_a_link_works_both_ways_in_2d():
    world = lurker.World(divided())
    world.add_link((19, 2), (21, 2), kind="vault")
    assert (
        world.path((15, 2), (25, 2)).length
        == world.path((25, 2), (15, 2)).length
        == pytest.approx(10)
    )


@pytest.mark.parametrize("make", [tuple, np.array, iter])
def test_a_rectangle_is_an_outline_in_2d(make):
    world = lurker.World(lurker.Level.from_grid(["." * 10] * 10))
    crate = world.add_obstacle(make([4, 2, 1, 3]))
    assert crate.outline == ((4, 2), (5, 2), (5, 5), (4, 5))
    assert not world.line_of_sight((1, 4.9), (9, 4.9))
    assert world.line_of_sight((1, 5.1), (9, 5.1))


def test_a_misspelt_setting_is_an_error():
    world, square = lurker.World(lurker.Level.from_grid(["." * 10] * 10)), (1, 1, 1, 1)
    for handle in (
        *(world.add_door(square), world.add_obstacle(square), world.add_area(square, "mud")),
        *(world.add_link((4, 4), (6, 6)), world.add_light((5, 5), 3)),
        *(world.add_hiding_place(square), world.add_pool("chaser", size=1, home=(8, 8))),
    ):
        with pytest.raises(AttributeError):
            handle.opened = True
