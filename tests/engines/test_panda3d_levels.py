import math

import numpy as np
import pytest
from drawing_checks import DIRECTIONS, volume

import lurker

core = pytest.importorskip("panda3d.core")
engine = pytest.importorskip("lurker.engines.panda3d")


def cube(parent, name="cube"):
    """A visible cube of side 1, made of triangle strips."""
    node, card = parent.attach_new_node(name), core.CardMaker("side")
    card.set_frame(-0.5, 0.5, -0.5, 0.5)
    for h, p in [(0, 0), (90, 0), (180, 0), (270, 0), (0, 90), (0, -90)]:
        side = node.attach_new_node(card.generate())
        side.set_hpr(h, p, 0)
        side.set_y(side, -0.5)
    return node


def solid(parent, shape):
    node = core.CollisionNode("solid")
    node.add_solid(shape)
    return parent.attach_new_node(node)


@pytest.fixture
def scene():
    return core.NodePath("scene")


@pytest.mark.parametrize(("x", "y"), DIRECTIONS)
def test_heading(scene, x, y):
    scene.set_h(engine.heading((x, y, 0)))
    assert tuple(scene.get_quat().get_forward()) == pytest.approx((x, y, 0), abs=1e-6)


@pytest.mark.parametrize("flatten", [False, True])
def test_sight_agrees_with_pandas_own_rays_through_transforms_and_instances(scene, flatten):
    random, model = np.random.default_rng(4), cube(core.NodePath("models"))
    group = scene.attach_new_node("group")
    group.set_pos_hpr_scale((1, 2, 3), (30, 0, 0), (1.5, 1.5, 1.5))
    for _ in range(12):
        holder = group.attach_new_node("holder")
        pose = (random.uniform(-5, 5, 3), random.uniform(0, 90, 3), random.uniform(1, 3, 3))
        holder.set_pos_hpr_scale(*map(tuple, pose))
        model.instance_to(holder)
    if flatten:
        group.flatten_strong()
    level = engine.level_from_node(group)
    segment, hits, rays = (
        core.CollisionSegment(),
        core.CollisionHandlerQueue(),
        core.CollisionTraverser(),
    )
    probe = solid(scene, segment)
    probe.node().set_from_collide_mask(core.GeomNode.get_default_collide_mask())
    rays.add_collider(probe, hits)
    clear = 0
    for start, end in random.uniform(-9, 9, (200, 2, 3)):
        start[0], end[0] = -25, 25
        probe.node().set_solid(0, core.CollisionSegment(*start, *end))
        rays.traverse(scene)
        assert level.line_of_sight(start, end) == (not hits.get_num_entries())
        clear += not hits.get_num_entries()
    assert 20 < clear < 180


@pytest.mark.parametrize("mirror", [1, -1])
@pytest.mark.parametrize(
    ("make", "expected", "error"),
    [
        (cube, 1, 1e-5),
        (lambda scene: solid(scene, core.CollisionBox((1, 2, 3), 1, 2, 3)), 48, 1e-5),
        (lambda scene: solid(scene, core.CollisionSphere(5, 0, 0, 2)), 32 / 3 * math.pi, 0.08),
        (
            lambda scene: solid(scene, core.CollisionCapsule(0, 0, 0, 3, 4, 0, 1)),
            19 / 3 * math.pi,
            0.05,
        ),
    ],
)
def test_solids_have_their_volume_and_face_outwards(scene, make, expected, error, mirror):
    make(scene).set_pos_hpr_scale((4, 5, 6), (20, 30, 40), (2 * mirror, 1, 1))
    assert volume(engine.level_from_node(scene)) == pytest.approx(2 * expected, rel=error)


def test_floors_made_of_polygons_meshes_and_endless_planes(scene):
    corners = [core.Point3(x, y, 2) for x, y in [(0, 0), (4, 0), (4, 4), (0, 4)]]
    solid(scene, core.CollisionPolygon(*corners))
    mesh = core.CollisionFloorMesh()
    for corner in corners:
        mesh.add_vertex(corner + core.Vec3(6, 6, 1))
    mesh.add_triangle(0, 1, 2)
    solid(scene, mesh)
    solid(scene, core.CollisionPlane(core.Plane((0, 0, 1), (0, 0, 0)))).set_z(-1)
    level = engine.level_from_node(scene)
    assert level.bounds == ((0, 0, -1), (10, 10, 3))
    for x, y, z in [(1, 3, 2), (9, 7, 3), (1, 9, -1)]:
        assert not level.line_of_sight((x, y, z + 0.1), (x, y, z - 0.1))


def test_what_counts(scene):
    def at(node, x):
        node.set_x(x)
        return node

    def box():
        return core.CollisionBox((0, 0, 0), 0.5, 0.5, 0.5)

    at(cube(scene), 0)
    at(solid(scene, box()), 2)
    at(cube(scene), 4).hide()
    at(cube(scene), 6).stash()
    trigger = box()
    trigger.tangible = False
    at(solid(scene, trigger), 8)
    at(solid(scene, box()), 10).node().set_into_collide_mask(0)
    at(cube(scene.attach_new_node(core.Character("actor"))), 12)
    detail = scene.attach_new_node(core.LODNode("detail"))
    for x, switch in ((14, (900, 50)), (16, (50, 0))):
        detail.node().add_switch(*switch)
        at(cube(detail), x)
    sky = at(cube(scene), 18)

    def blocked(**options):
        level = engine.level_from_node(scene, ignore=sky, **options)
        return [x for x in range(0, 20, 2) if not level.line_of_sight((x, -2, 0), (x, 2, 0))]

    assert blocked() == [0, 2, 16]
    assert blocked(geometry="visible") == [0, 16]
    assert blocked(geometry="collision") == [2]


def test_cover_barriers_and_markers(scene):
    cube(scene).set_pos_hpr_scale((0, 0, -0.5), (0, 0, 0), (20, 20, 1))
    cube(scene, "bush.001").set_pos_hpr_scale((0, 5, 1), (0, 0, 0), (2, 2, 2))
    glass = cube(scene)
    glass.set_pos_hpr_scale((0, -5, 1), (0, 0, 0), (2, 2, 2))
    post = scene.attach_new_node("posts").attach_new_node("gate")
    post.parent.set_x(3)
    post.set_y(4)
    post.set_tag("kind", "guard")
    level = engine.level_from_node(
        scene.children, cover=scene.find_all_matches("**/bush*"), barriers=glass
    )
    assert [level.line_of_sight((-5, y, 1), (5, y, 1)) for y in (5, -5)] == [False, True]
    lengths = [level.navmesh().path((-5, y, 0), (5, y, 0)).length for y in (5, -5)]
    assert lengths[0] == pytest.approx(10, abs=0.01)
    assert lengths[1] > 10.3
    assert [(m.name, m.kind, m.position, m.layer) for m in level.markers] == [
        ("gate", "guard", (3, 4, 0), "posts")
    ]


def test_a_flat_level(scene):
    cube(scene).set_pos_hpr_scale((5, 5, 7), (45, 0, 0), (2, 3, 9))
    level = engine.level_from_node(scene, plane="xy", bounds=(0, 0, 10, 10))
    assert level.navmesh(radius=0).area == pytest.approx(94, abs=0.01)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"node": "town.bam"}, "NodePath"),
        ({"geometry": "colision"}, "Did you mean 'collision'"),
        ({"geometry": "collision"}, "no triangles"),
        ({"cover": core.NodePath()}, "cover must be a NodePath"),
        ({"bounds": (0, 0, 9, 9)}, "plane="),
    ],
)
def test_mistakes_are_named(scene, options, words):
    cube(scene)
    with pytest.raises(lurker.BadValueError, match=words):
        engine.level_from_node(**{"node": scene} | options)
