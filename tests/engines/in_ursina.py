"""Run by test_windows.py."""

import functools

import numpy as np
import pytest
from drawing_checks import (
    DIRECTIONS,
    SHAPES,
    check_cone,
    check_shapes,
    guarded,
    panda_screen,
    volume,
)
from panda3d.core import load_prc_file_data
from sync_checks import check_sync, flat_world
from ursina import Entity, Ursina, Vec3, camera, color, raycast, scene, window

import lurker
from lurker.engines.ursina import draw, draw_shapes, heading, level_from_entities, sync

load_prc_file_data("", "audio-library-name null")
app = Ursina(size=(640, 480))
window.color = color.black


@pytest.fixture(autouse=True)
def empty_scene():
    yield
    draw(guarded(), layers=())
    draw_shapes([])
    scene.clear()


def test_a_flat_game_faces_the_camera():
    camera.position, camera.rotation_x = (10, 5, -40), 0
    Entity(model="quad", scale=99, color=color.black)
    draw(guarded(), layers=["cones"])
    check_cone(panda_screen(app, lambda x, y: (x, y, 0)))
    draw(guarded(), layers=())
    draw_shapes(SHAPES, on_top=True)
    check_shapes(panda_screen(app, lambda x, y: (x, y, 0)))


def test_a_2d_level_on_the_ground():
    camera.position, camera.rotation_x = (10, 40, -5), 76
    Entity(model="plane", scale=99, color=color.black)
    draw(guarded(), layers=["cones"], plane="xz")
    check_cone(panda_screen(app, lambda x, z: (x, 0, z)))


@pytest.mark.parametrize(("x", "y"), DIRECTIONS)
def test_heading(x, y):
    assert tuple(Entity(rotation_y=heading((x, 0, y))).forward) == pytest.approx(
        (x, 0, y), abs=1e-5
    )
    assert tuple(Entity(rotation_z=heading((x, y))).up) == pytest.approx((x, y, 0), abs=1e-5)


def test_sight_agrees_with_ursinas_own_rays():
    random = np.random.default_rng(1)
    group = Entity(position=(1, 2, 3), rotation_y=30, scale=1.5)
    for _ in range(12):
        place, turn, size = (
            random.uniform(-5, 5, 3),
            random.uniform(0, 90, 3),
            random.uniform(1, 3, 3),
        )
        pose = {"position": Vec3(*place), "rotation": Vec3(*turn), "scale": Vec3(*size)}
        Entity(parent=group, model="cube", origin_y=-0.5, collider="box", **pose)
    Entity(model="cube", scale=9)
    Entity(model="cube", scale=9, collider="box", enabled=False)
    level, answers = level_from_entities(), []
    for _ in range(150):
        start, end = (Vec3(*random.normal(size=3)).normalized() * 25 for _ in range(2))
        end = end * 0.3 - start
        hit = raycast(start, (end - start).normalized(), (end - start).length()).hit
        answers.append((level.line_of_sight(start, end), not hit))
    assert all(ours == theirs for ours, theirs in answers)
    assert 20 < sum(ours for ours, _ in answers) < 130


@pytest.mark.parametrize("collider", [None, "box"])
def test_an_entity_counts_once_and_faces_outwards(collider):
    crate = Entity(model="cube", scale=(2, 3, 4), collider=collider)
    assert volume(level_from_entities(crate)) == pytest.approx(24, rel=1e-4)


def test_roles_and_a_walk_round_a_wall():
    Entity(model="plane", scale=(20, 1, 20), collider="box")
    Entity(model="cube", position=(0, 1, 0), scale=(1, 2, 6), collider="box", visible=False)
    bush = Entity(model="sphere", position=(0, 1, 6), scale=2)
    glass = Entity(model="cube", position=(0, 1, -6), scale=(1, 2, 6), collider="box")
    player = Entity(model="cube", position=(0, 1, 9), scale=2, collider="box")
    level = level_from_entities(cover=bush, barriers=[glass], ignore=[player])
    clear = [level.line_of_sight((-5, 1, z), (5, 1, z)) for z in (0, 6, -6, 9)]
    assert clear == [False, False, True, True]
    path = level.navmesh().path((-5, 0, -2), (5, 0, -2))
    assert path.complete
    assert 3 < max(z for _, _, z in path.points) < 4


def test_a_flat_level_from_quads():
    walls = [Entity(model="quad", position=(x, 2), scale=(1, 2), z=x) for x in (3, 4)]
    level = level_from_entities(walls, plane="xy", bounds=(0, 0, 10, 6))
    assert level.navmesh(radius=0).area == pytest.approx(56)
    assert not level.line_of_sight((3.5, 0.5), (3.5, 5))


def test_a_scene_with_no_colliders_says_so():
    Entity(model="cube")
    with pytest.raises(lurker.BadValueError, match="collider='box'"):
        level_from_entities()


@pytest.mark.parametrize(("plane", "angle"), [("xy", "rotation_z"), ("xz", "rotation_y")])
def test_sync(plane, angle):
    check_sync(
        functools.partial(sync, plane=plane),
        lambda: Entity(model="cube"),
        lambda entity: (entity.x, getattr(entity, plane[1]), getattr(entity, angle)),
        lambda entity: any(each is entity for each in scene.children),
        heading,
    )


def test_sync_in_a_level_with_z_up():
    corners = [(0, 0, 0), (9, 0, 0), (9, 9, 0), (0, 9, 0)]
    world = lurker.World(lurker.Level.from_triangles(corners, [(0, 1, 2), (0, 2, 3)], up="z"))
    enemy = world.spawn("guard", (5, 6, 0), facing=(0.6, 0.8, 0))
    entity = sync(world, lambda enemy: Entity())[enemy]
    assert tuple(entity.forward) == pytest.approx(enemy.facing, abs=1e-5)
    assert tuple(entity.up) == pytest.approx((0, 0, 1), abs=1e-5)
    right = tuple(entity.right)
    sync(world, lambda enemy: None, turn=90)
    assert tuple(entity.forward) == pytest.approx(right, abs=1e-5)


def test_sync_in_3d_and_after_the_scene_is_cleared():
    world = lurker.World(level_from_entities(Entity(model="cube", y=-0.5, scale=(20, 1, 20))))
    enemy = world.spawn("guard", (5, 0, 6), facing=(0.6, 0, -0.8))
    entity = sync(world, lambda enemy: Entity())[enemy]
    assert tuple(entity.position) == pytest.approx(enemy.position, abs=1e-5)
    assert tuple(entity.forward) == pytest.approx(enemy.facing, abs=1e-5)
    scene.clear()
    sync(world, lambda enemy: Entity())
    assert sync(flat_world(), lambda enemy: Entity()) == {}
