import math

import numpy as np
import pytest
import shapely
from stages import TICK, box, built_of, cuboid, divided, field, storeys, watcher
from support import only

import lurker


def sighting(profile, offset, level=None, at=(50, 50)):
    world = lurker.World(level or field())
    enemy = world.spawn(profile, at, facing=(1, 0))
    target = world.add_target(np.add(at, offset))
    world.run(0.25)
    return enemy.sees(target)


def polar(distance, degrees):
    return distance * math.cos(math.radians(degrees)), distance * math.sin(math.radians(degrees))


@pytest.mark.parametrize(
    ("distance", "degrees", "seen"),
    [
        (11.99, 0, 1),
        (12.01, 0, 0),
        (5, 44.9, 1),
        (5, -44.9, 1),
        (5, 45.1, 0),
        (5, 180, 0),
        (0, 0, 1),
    ],
)
def test_range_and_full_angle(distance, degrees, seen):
    assert sighting(watcher(), polar(distance, degrees)) == bool(seen)


def test_all_round_sight_covers_exactly_behind():
    assert sighting(watcher(sight={"angle": 360}), (-5, 0))


def test_no_range_means_ten_body_widths():
    wide = lurker.Profile(body={"radius": 0.25})
    assert sighting(wide, (4.9, 0))
    assert not sighting(wide, (5.1, 0))


def test_sight_turns_false_behind_a_wall_and_each_change_is_announced_once():
    world = lurker.World(divided())
    enemy = world.spawn(watcher(), (14, 5))
    target = world.add_target((18, 5))
    (spotted,) = only(world.run(1), lurker.Spotted)
    assert (spotted.enemy, spotted.target, spotted.position) == (enemy, target, (18, 5))
    target.warp((22, 5))
    (lost,) = only(world.run(1), lurker.Lost)
    assert lost.position == enemy.last_known == (18, 5)
    assert not enemy.sees(target)
    assert (enemy.memory.source, enemy.memory.target) == ("sight", target)


def test_scans_come_every_fifth_of_a_second_and_are_staggered():
    world = lurker.World(field())
    target = world.add_target((50, 50))
    enemies = [world.spawn(watcher(), (42, 44 + row)) for row in range(12)]
    times = {enemy: set() for enemy in enemies}
    for _ in range(60):
        world.step(TICK)
        for enemy in enemies:
            if enemy.sees(target):
                times[enemy].add(enemy.memory.time)
    for scans in times.values():
        assert np.diff(sorted(scans)) == pytest.approx([0.2] * 4)
    assert len({min(scans) for scans in times.values()}) == 12


def test_a_wider_angle_holds_only_while_chasing():
    world = lurker.World(field())
    enemy = world.spawn(watcher(sight={"chase_angle": 360}), (50, 50))
    target = world.add_target((45, 50))
    for place, seen in [
        ((45, 50), False),
        ((55, 50), True),
        ((45, 50), True),
        ((5, 5), False),
        ((45, 50), False),
    ]:
        target.warp(place)
        world.run(0.25)
        assert enemy.sees(target) == seen


def test_it_takes_the_nearest_and_does_not_flicker():
    world = lurker.World(field())
    enemy = world.spawn(watcher(), (50, 50))
    far, near = world.add_target((58, 51)), world.add_target((57.5, 49))
    world.run(0.25)
    assert enemy.target is near
    assert set(enemy.visible) == {far, near}
    for x in (57, 58, 57, 58):
        far.warp((x, 51))
        world.run(0.25)
        assert enemy.target is near
    far.warp((53, 51))
    world.run(0.25)
    assert enemy.target is far


def test_more_targets_in_sight_than_memory_holds():
    world = lurker.World(field())
    enemy = world.spawn(watcher(), (50, 50))
    targets = [world.add_target((61 - 0.4 * index, 50)) for index in range(24)]
    behind = world.add_target((40, 50))
    world.run(0.5)
    assert all(map(enemy.sees, targets))
    assert not enemy.sees(behind)
    assert enemy.target is targets[-1]
    assert not only(world.run(2), lurker.Spotted | lurker.Lost)


def test_layers_choose_targets_and_blockers():
    level = lurker.Level.from_grid(["....~....=...."], cover="~", barriers="=")
    assert not sighting(watcher(), (4, 0), level, (2, 0.5))
    assert sighting(watcher(sight={"blocked_by": ["walls"]}), (4, 0), level, (2, 0.5))
    assert sighting(watcher(), (4, 0), level, (7, 0.5))
    assert not sighting(watcher(sight={"targets": ["deer"]}), (4, 0))
    assert not sighting(watcher(team="player"), (4, 0))


@pytest.mark.parametrize(("blockers", "seen"), [(["walls"], True), (["walls", "enemies"], False)])
def test_enemies_block_sight_only_on_request(blockers, seen):
    world = lurker.World(field())
    enemy = world.spawn(watcher(sight={"blocked_by": blockers}), (50, 50))
    world.spawn(watcher(), (53, 50))
    ahead, aside = world.add_target((56, 50)), world.add_target((56, 52))
    world.run(0.25)
    assert (enemy.sees(ahead), enemy.sees(aside)) == (seen, True)


def test_nearness_ignores_walls_and_facing():
    world = lurker.World(divided())
    enemy = world.spawn(watcher(), (23, 5))
    target = world.add_target((17, 5))
    assert enemy.is_near()
    assert enemy.is_near(target, within=6.1)
    assert not enemy.is_near(within=5.9)


def test_memory_starts_empty_and_expires():
    world = lurker.World(field())
    enemy = world.spawn(watcher(memory={"duration": 3}), (50, 50))
    assert enemy.last_known is enemy.memory is enemy.target is None
    target = world.add_target((55, 50))
    world.run(0.25)
    target.warp((5, 5))
    world.run(2.5)
    assert enemy.last_known == (55, 50)
    world.run(1)
    assert enemy.last_known is None


def test_sight_beats_news_then_the_newest_wins_and_a_report_beats_a_noise():
    world = lurker.World(field())
    enemy = world.spawn(watcher(), (50, 50))
    target = world.add_target((55, 50))
    world.run(0.25)
    world.noise((45, 50), 20)
    world.alert((40, 40))
    world.run(0.5)
    assert enemy.last_known == (55, 50)
    target.warp((5, 5))
    world.run(0.5)
    assert enemy.last_known == (55, 50)
    world.noise((44, 50), 20)
    world.run(0.5)
    assert (enemy.last_known, enemy.memory.source) == ((44, 50), "noise")
    world.alert((30, 30))
    world.noise((43, 50), 20)
    world.run(0.5)
    assert (enemy.last_known, enemy.memory.source) == ((30, 30), "report")
    enemy.forget()
    assert enemy.last_known is None


def test_the_floor_hides_and_the_vertical_limit_is_separate():
    def seen(at, target_at, **sight):
        world = lurker.World(storeys())
        enemy = world.spawn(watcher(sight={"angle": 360} | sight), at)
        target = world.add_target(target_at)
        world.run(0.25)
        return enemy.sees(target)

    assert not seen((5, 8, 0), (5, 8, 3))
    assert seen((11.5, 8, 3), (23.4, 8, 0))
    assert not seen((11.5, 8, 3), (23.4, 8, 0), vertical_range=2)


@pytest.mark.parametrize("seed", range(6))
def test_sight_equals_brute_force_and_the_view_polygon_agrees(seed):
    random = np.random.default_rng(seed)
    blocks = [
        shapely.Polygon(box(x, y, x + w, y + h))
        for (x, y), (w, h) in zip(
            random.uniform(0, 36, (25, 2)), random.uniform(0.2, 4, (25, 2)), strict=True
        )
    ]
    walls = shapely.union_all(blocks)
    level = lurker.Level.from_polygons(box(0, 0, 40, 40), [b.exterior.coords for b in blocks])
    world = lurker.World(level)
    spots = [p for p in random.uniform(1, 39, (400, 2)) if walls.distance(shapely.Point(p)) > 0.5]
    angle = random.uniform(30, 340)
    enemies = [
        world.spawn(watcher(sight={"angle": angle}), p, facing=random.normal(size=2))
        for p in spots[:6]
    ]
    apart = [p for p in spots[6:] if min(math.dist(p, e.position) for e in enemies) > 1]
    targets = [world.add_target(p, radius=0.01) for p in apart[:120]]
    world.run(1)
    for enemy in enemies:
        fan = shapely.make_valid(shapely.Polygon(enemy.view_polygon()))
        for target in targets:
            offset = np.subtract(target.position, enemy.position)
            way = np.linalg.norm(offset)
            off_axis = math.degrees(math.acos(np.clip(offset @ enemy.facing / way, -1, 1)))
            clear = not walls.intersects(shapely.LineString([enemy.position, target.position]))
            assert enemy.sees(target) == (way <= 12 and off_axis <= angle / 2 and clear)
            if abs(way - 12) > 0.05:
                assert fan.covers(shapely.Point(target.position)) == enemy.sees(target)


def test_a_level_moved_by_a_million_gives_the_same_sightings():
    def story(shift):
        level = lurker.Level.from_polygons(
            np.add(box(0, 0, 40, 20), shift), [np.add(box(19.5, -1, 20.5, 16), shift)]
        )
        world = lurker.World(level, seed=3)
        world.spawn("guard", np.add((30, 5), shift), route=np.add([(30, 5), (10, 5)], shift))
        world.add_target(np.add((8, 10), shift))
        return [(type(event), event.time) for event in world.run(25)], world.positions - shift

    (events, ends), (far_events, far_ends) = story(0), story(1e6)
    assert any(kind is lurker.Spotted for kind, _ in events)
    assert far_events == events
    assert far_ends == pytest.approx(ends, abs=1e-6)


def test_in_3d_the_view_polygon_is_the_cut_at_a_chosen_height():
    level = built_of(cuboid((0, 0, -0.2), (30, 30, 0)), cuboid((10, 0, 0), (11, 30, 1)))
    enemy = lurker.World(level).spawn(watcher(), (5, 15, 0), facing=(1, 0, 0))
    low, high = enemy.view_polygon(height=0.5), enemy.view_polygon()
    assert (low[:, 0].max(), high[:, 0].max()) == pytest.approx((10, 17), abs=0.05)
    assert low[:, 2] == pytest.approx(enemy.position[2] + 0.5)
    assert high[:, 2] == pytest.approx(enemy.eye[2])
