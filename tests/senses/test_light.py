"""Light, and hiding places."""

import numpy as np
import pytest
import shapely
from stages import DOORWAY, box, divided, field, storeys, two_rooms, walk, watcher

import lurker


def night(level=None):
    world = lurker.World(level or field())
    world.ambient_light = 0
    return world


def owl(**changes):
    return watcher(sight={"dark_range": 3}).replace(**changes)


def test_lights_add_up_fade_and_cast_shadows():
    random = np.random.default_rng(1)
    pillars = [box(x, y, x + 2, y + 1) for x, y in random.uniform(2, 36, (15, 2))]
    world = night(lurker.Level.from_polygons(box(0, 0, 40, 40), pillars))
    world.ambient_light = 0.1
    walls, points = shapely.union_all(shapely.polygons(pillars)), random.uniform(0, 40, (600, 2))
    expected = np.full(len(points), 0.1)
    for at in random.uniform(0, 40, (6, 2)):
        world.add_light(at, 15, intensity=0.7)
        clear = [not walls.intersects(shapely.LineString([at, point])) for point in points]
        expected += clear * (0.7 * np.maximum(1 - ((points - at) ** 2).sum(axis=1) / 225, 0))
    assert world.light_levels(points) == pytest.approx(np.minimum(expected, 1))


def test_a_spotlight_can_be_turned_moved_and_switched():
    world = night()
    light = world.add_light((50, 50), 10, direction=(2, 0), angle=60)
    assert light.direction == (1, 0)
    assert world.light_at((55, 50)) == pytest.approx(0.75)
    assert world.light_at((55, 53)) == world.light_at((45, 50)) == 0
    light.direction = (-1, 0)
    assert world.light_at((45, 50)) > world.light_at((55, 50)) == 0
    light.position = (60, 50)
    assert world.light_at((55, 50)) > 0
    light.on = False
    assert world.light_at((55, 50)) == 0
    light.on = True
    light.remove()
    assert (world.lights, world.light_at((55, 50))) == ([], 0)
    with pytest.raises(lurker.GoneError):
        light.on = False


def test_doors_and_floors_stop_light():
    world = night(two_rooms())
    world.add_light((8, 5), 10)
    door = world.add_door(DOORWAY)
    assert world.light_at((13, 5)) == 0
    door.open = True
    assert world.light_at((13, 5)) > 0.5
    world = night(storeys())
    world.add_light((6, 6, 2), 8)
    assert world.light_at((6, 6, 1)) > 0.9
    assert world.light_at((6, 6, 4)) == 0


def test_range_grows_with_light_and_other_enemies_do_not_care():
    world = night()
    enemy, plain = world.spawn(owl(), (50, 50)), world.spawn(watcher(), (50, 52))
    target = world.add_target((57, 50))
    for level, seen in ((0, False), (0.4, False), (0.5, True), (0.1, False)):
        world.ambient_light = level
        world.run(0.2)
        assert (enemy.sees(target), plain.sees(target)) == (seen, True)


def test_a_torch_gives_its_bearer_away_whichever_way_it_points():
    world = night()
    enemy, target = world.spawn(owl(), (50, 50)), world.add_target((58, 50))
    torch = world.add_light(target, 10, direction=(1, 0), on=False)
    world.run(0.2)
    assert not enemy.sees(target)
    torch.on = True
    target.warp((61, 50))
    world.run(0.2)
    assert enemy.sees(target)
    assert (torch.position, world.light_at(target)) == ((61, 50), 1)
    assert world.light_at((66, 50)) > 0.5
    world.despawn(target)
    assert not torch.in_play
    assert world.light_at((66, 50)) == 0


def test_a_searchlight_lights_what_its_bearer_looks_at():
    world = night()
    enemy = world.spawn(owl(searchlight={"range": 20, "angle": 30}), (50, 50))
    target = world.add_target((56, 54))
    world.run(0.4)
    assert not enemy.sees(target)
    enemy.facing = (6, 4)
    world.run(0.2)
    enemy.facing = (1, 0)
    world.run(0.4)
    assert enemy.sees(target)
    assert enemy.searchlight.direction == pytest.approx(np.divide((6, 4), np.hypot(6, 4)))
    enemy.health = 0
    assert world.light_at(target) == 0
    world.run(4)
    assert world.lights == []


def test_a_high_searchlight_meets_the_ground():
    world = night(storeys())
    tall = owl(body={"height": 1, "eye_height": 10}, searchlight={"range": 20, "angle": 20})
    world.spawn(tall, (14, 8, 0))
    assert world.light_at((26, 8, 0.1)) > 0.3


def test_a_new_profile_changes_the_searchlight():
    world = night()
    enemy = world.spawn(owl(), (50, 50))
    enemy.profile = owl(searchlight={"range": 9})
    assert world.lights == [enemy.searchlight]
    enemy.profile = owl()
    assert (world.lights, enemy.searchlight) == ([], None)


@pytest.mark.parametrize(
    ("settings", "word"),
    [
        ({"range": -1}, "range"),
        ({"angle": 40}, "needs a direction"),
        ({"direction": (0, 0)}, "zero"),
        ({"direction": (1, 0), "angle": 400}, "angle"),
        ({"intensity": float("nan")}, "intensity"),
    ],
)
def test_a_bad_light_is_refused_and_changes_nothing(settings, word):
    world = night()
    before = world.fingerprint()
    with pytest.raises(lurker.BadValueError, match=word):
        world.add_light((1, 1), **{"range": 5} | settings)
    assert world.fingerprint() == before


def test_a_hiding_place_conceals_from_all_but_those_who_saw_it_go_in():
    world = lurker.World(divided())
    world.add_hiding_place(box(14, 9, 16, 11))
    witness = world.spawn(watcher(), (8, 10))
    other = world.spawn(watcher(), (8, 12), facing=(-1, 0))
    target = world.add_target((12, 10), footsteps=False)
    walk(world, target, (2, 0), 1.5)
    other.facing = (1, 0)
    world.run(1)
    assert witness.sees(target)
    assert not other.sees(target)
    assert other.explain(target).concealed

    witness.facing = (-1, 0)
    world.run(1)
    world.noise(target.position, 20, source=target)
    world.run(1)
    witness.facing = (1, 0)
    world.run(0.2)
    assert witness.sees(target)
    assert not other.sees(target)
    walk(world, target, (0, 2), 1)
    assert other.sees(target)


def test_grass_hides_only_those_who_crouch_with_no_torch_and_not_underfoot():
    world = lurker.World(field())
    grass = world.add_hiding_place(box(55, 45, 65, 55), height=1.2, found_within=1)
    target = world.add_target((58, 50))
    torch = world.add_light(target, 5, on=False)

    def seen_from(x):
        enemy = world.spawn(watcher(), (x, 50))
        world.run(0.2)
        return enemy.sees(target)

    assert seen_from(48)
    target.height = 1
    assert not seen_from(49)
    assert seen_from(56.6)
    torch.on = True
    assert seen_from(50)
    torch.on = False
    grass.remove()
    assert seen_from(51)
