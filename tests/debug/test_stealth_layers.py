"""The layers for light, awareness and belief."""

import numpy as np
import shapely
from stages import divided, watcher

import lurker
from lurker import debug


def painted(world, layer):
    fans = [each for each in debug.shapes(world, layers=layer) if isinstance(each, debug.Fan)]
    return shapely.union_all([shapely.Polygon(fan.points).buffer(0) for fan in fans])


def test_light_is_drawn_only_where_it_falls():
    world = lurker.World(divided())
    world.ambient_light = 0
    lamp = world.add_light((17, 13), 9)
    points = np.random.default_rng(0).uniform((0, 0), (40, 20), (2000, 2))
    drawn, levels = shapely.contains_xy(painted(world, "light"), points), world.light_levels(points)
    assert drawn.sum() > 200
    assert (levels[drawn] > 0).all()
    assert drawn[levels > 0.25].all()
    lamp.on = False
    assert painted(world, "light").is_empty


def test_belief_is_drawn_where_the_chance_is():
    world = lurker.World(divided())
    target = world.add_target((30, 8))
    enemy = world.spawn(watcher(search={"belief": True}), (5, 5), target=target)
    world.run(3)
    belief, ground = enemy.belief, painted(world, "belief")
    assert belief.chances[shapely.contains_xy(ground, belief.points)].sum() > 0.9
    assert shapely.Point(30, 8).buffer(8).contains(ground)


def test_a_meter_shows_once_an_enemy_begins_to_notice():
    world = lurker.World(divided())
    world.spawn("stalker", (5, 5))
    world.add_target((15, 5))
    assert not debug.shapes(world, layers="awareness")
    world.run(0.5)
    ring, filled = debug.shapes(world, layers="awareness")
    assert 1 < len(filled.points) < len(ring.points) / 2
