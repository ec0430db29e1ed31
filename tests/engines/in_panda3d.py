"""Run by test_windows.py."""

import functools

import pytest
from direct.showbase.ShowBase import ShowBase
from drawing_checks import BEHIND, LIT, SHAPES, check_cone, check_shapes, guarded, panda_screen
from panda3d import core
from stages import storeys
from sync_checks import check_sync, flat_world

import lurker
from lurker import debug
from lurker.engines.panda3d import draw, draw_shapes, heading, level_from_node, sync

core.load_prc_file_data("", "audio-library-name null\nwin-size 640 480\nbackground-color 0 0 0")
base = ShowBase()
base.disable_mouse()
base.camera.set_pos(10, -6, 32)
base.camera.look_at(10, 5, 0)


@pytest.fixture
def scene():
    node = base.render.attach_new_node("scene")
    yield node
    node.remove_node()


def screen(height=0.0):
    return panda_screen(base, lambda x, y: (x, y, height))


def card(parent, height):
    maker = core.CardMaker("card")
    maker.set_frame(0, 20, 0, 11)
    node = parent.attach_new_node(maker.generate())
    node.set_pos_hpr(0, 0, height, 0, -90, 0)
    node.set_color(0, 0, 0, 1)
    return node


def test_each_drawing_replaces_the_last(scene):
    world = guarded()
    for _ in range(5):
        draw(scene, world, layers=["cones"])
    check_cone(screen())
    assert scene.get_num_children() == 1
    draw(scene, world, layers=())
    assert screen()(LIT) == (0, 0, 0)
    draw(scene, world).remove_node()
    draw(scene, world, layers=["cones"])
    check_cone(screen())


def test_shapes_keep_their_colours_whatever_the_scene_is_lit_with(scene):
    scene.set_light(scene.attach_new_node(core.PointLight("lamp")))
    fog = core.Fog("fog")
    fog.exp_density = 0.5
    scene.set_fog(fog)
    scene.set_color_scale(0.2, 0.2, 0.2, 1)
    scene.set_color(1, 0, 1, 1)
    draw_shapes(scene, SHAPES)
    check_shapes(screen())


def test_a_roof_hides_the_drawing_but_the_floor_does_not(scene):
    card(scene, 0)
    draw(scene, guarded(), layers=["cones"])
    check_cone(screen())
    card(scene, 3)
    assert screen()(LIT) == (0, 0, 0)
    draw(scene, guarded(), layers=["cones"], on_top=True)
    check_cone(screen())


def test_the_level_layer(scene):
    draw(scene, guarded(), layers=["level"])
    assert screen()(BEHIND) > screen()((9, 5.5)) > (0, 0, 0)


def test_every_layer_in_3d_and_the_drawing_is_no_part_of_a_level(scene):
    card(scene, 0)
    level = level_from_node(scene)
    world = lurker.World(level)
    guard = world.spawn("guard", at=(3.5, 5.5, 0), facing=(1, 0, 0))
    world.add_target(at=(9, 8, 0))
    draw(scene, world, layers=["cones"])
    assert screen(guard.eye[2])(LIT) > screen(guard.eye[2])(BEHIND) == (0, 0, 0)
    world.run(1)
    draw(scene, world, layers=debug.LAYERS)
    assert level_from_node(scene).bounds == level.bounds


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: draw(guarded(), base.render), "parent must be a NodePath"),
        (lambda: draw(core.NodePath(), guarded()), "empty"),
        (lambda: draw(base.render, guarded(), plane="yz"), "plane"),
        (lambda: draw_shapes(base.render, [(1, 2)]), "Shapes are"),
        (lambda: draw_shapes(base.render, [debug.Dot((1, 2), (255, 0, 0))]), "opacity"),
        (lambda: draw_shapes(base.render, [debug.Line([1, 2], (0, 0, 0, 0))]), "2 or 3"),
    ],
)
def test_mistakes_are_named(call, words):
    with pytest.raises(lurker.BadValueError, match=words):
        call()


def test_sync(scene):
    check_sync(
        functools.partial(sync, scene),
        lambda: core.NodePath("model"),
        lambda node: (node.get_x(), node.get_y(), node.get_h()),
        lambda node: not node.is_empty() and node.get_parent() == scene,
        heading,
    )


def test_sync_in_a_level_with_y_up(scene):
    corners = [(0, 0, 0), (0, 0, 9), (9, 0, 9), (9, 0, 0)]
    world = lurker.World(lurker.Level.from_triangles(corners, [(0, 1, 2), (0, 2, 3)], up="y"))
    enemy = world.spawn("guard", (5, 0, 6), facing=(0.6, 0, 0.8))
    node = sync(scene, world, lambda enemy: core.NodePath("model"))[enemy]
    assert tuple(node.get_quat().get_forward()) == pytest.approx(enemy.facing, abs=1e-5)
    assert tuple(node.get_quat().get_up()) == pytest.approx((0, 1, 0), abs=1e-5)
    left = tuple(-node.get_quat().get_right())
    sync(scene, world, lambda enemy: None, turn=90)
    assert tuple(node.get_quat().get_forward()) == pytest.approx(left, abs=1e-5)


def test_sync_in_3d_and_in_an_upright_plane(scene):
    world = lurker.World(storeys())
    enemy = world.spawn("guard", (5, 6, 3), facing=(1, 1, 0))
    node = sync(scene, world, lambda enemy: core.NodePath("model"))[enemy]
    assert tuple(node.get_pos()) == pytest.approx(enemy.position)
    assert tuple(node.get_quat().get_forward()) == pytest.approx(enemy.facing, abs=1e-5)
    world = flat_world()
    enemy = world.spawn("guard", (5, 6), facing=(0.6, -0.8))
    card = core.NodePath("card")
    card.set_y(2)
    sync(scene, world, lambda enemy: card, plane="xz")
    assert (node.is_empty(), tuple(card.get_pos())) == (True, (5, 2, 6))
    assert tuple(card.get_quat().get_up()) == pytest.approx((0.6, 0, -0.8), abs=1e-5)
