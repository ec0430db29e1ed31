import math

import numpy as np
import pytest
import shapely
from ray_levels import box, level_of

import lurker
from lurker import debug

ROWS = ["." * 20] * 4 + ["........#..........."] * 3 + ["." * 20] * 4
RED = (255, 0, 0, 255)


def scene(player_at=(200, 48)):
    """A guard facing along the top of a level in pixels, and a player."""
    world = lurker.World(lurker.Level.from_grid(ROWS, cell=32))
    profile = lurker.Profile().replace(sight={"range": 10, "angle": 90})
    enemy = world.spawn(profile, at=(48, 48), facing=(1, 0), route=[(48, 48), (48, 300)])
    player = world.add_target(at=player_at)
    world.run(0.5)
    return world, enemy, player


def of(kind, world, layer, **options):
    return [s for s in debug.shapes(world, layers=[layer], **options) if isinstance(s, kind)]


def two_storeys():
    return level_of(box((0, 0, -0.2), (20, 10, 0)), box((0, 0, 3.8), (10, 10, 4)))


def test_the_cone_is_the_view_polygon_and_the_range_is_a_white_circle():
    world, enemy, _ = scene()
    (cone,) = of(debug.Fan, world, "cones")
    assert np.array_equal(cone.points, enemy.view_polygon())
    assert cone.colour[:3] == debug.state_colour(enemy.state)[:3]
    circle, edges = of(debug.Line, world, "ranges")
    assert circle.colour[:3] == edges.colour[:3] == (255, 255, 255)
    assert np.linalg.norm(circle.points - (48, 48), axis=1) == pytest.approx(320)
    far = 320 / math.sqrt(2)
    assert edges.points == pytest.approx(np.array([(far, -far), (0, 0), (far, far)]) + 48)


def test_a_red_line_goes_only_to_a_visible_target_and_a_ray_stops_at_the_wall():
    world, enemy, player = scene()
    (line,) = of(debug.Line, world, "sightings")
    assert list(line.points) == [enemy.eye, player.position]
    assert line.colour[0] > 2 * max(line.colour[1:3])
    player.warp((304, 176))
    world.run(0.5)
    assert of(debug.Line, world, "sightings") == []
    assert of(debug.Dot, world, "rays")[0].position == pytest.approx((256, 152))
    assert of(debug.Dot, world, "memory")[0].position == pytest.approx((200, 48))
    player.warp((40, 200))
    assert of(debug.Line, world, "rays") == []


def test_path_route_noise_and_state():
    world, enemy, player = scene()
    enemy.go_to((400, 176))
    for _ in range(30):
        player.slide((2, 0))
        world.step(1 / 60)
    (path,) = of(debug.Line, world, "paths")
    assert path.points[-1] == pytest.approx((400, 176))
    assert not shapely.LineString(path.points).intersects(shapely.box(256, 128, 288, 224))
    assert [dot.position for dot in of(debug.Dot, world, "routes")] == [(48, 48), (48, 300)]
    (ring,) = of(debug.Line, world, "noise")
    radii = np.linalg.norm(ring.points - player.position, axis=1)
    assert radii == pytest.approx(player.noise_radius)
    assert [label.text for label in of(debug.Label, world, "states")] == [enemy.state]


def test_the_navmesh_and_a_concave_obstacle_are_covered_exactly():
    world, enemy, _ = scene()

    def area(layer):
        return sum(
            shapely.Polygon([fan.points[0], a, b]).area
            for fan in of(debug.Fan, world, layer)
            for a, b in zip(fan.points[1:], fan.points[2:], strict=False)
        )

    whole = area("navmesh")
    assert whole == pytest.approx(world.level.navmesh(enemy.profile).area)
    hook = [(500, 100), (500, 120), (420, 120), (420, 200), (400, 200), (400, 100)]
    world.add_obstacle(hook)
    world.step(1 / 60)
    assert area("fixtures") == pytest.approx(shapely.Polygon(hook).area)
    assert area("navmesh") < whole - area("fixtures")


def test_drawing_changes_nothing_in_the_world():
    prints = []
    for drawn in (False, True):
        world, _, _ = scene()
        world.spawn("guard", at=(600, 300), route=[(600, 300), (300, 48)])
        for frame in range(120):
            if frame == 40:
                world.add_door([(400, 0), (410, 0), (410, 250), (400, 250)])
            if drawn:
                debug.shapes(world, layers=debug.LAYERS)
            world.step(1 / 45)
        prints.append(world.fingerprint())
    assert prints[0] == prints[1]


def test_choosing_enemies_and_leaving_out_what_is_far():
    world, enemy, _ = scene()
    other = world.spawn(lurker.Profile().replace(sight={"range": 2}), at=(600, 300))
    assert len(of(debug.Label, world, "states")) == 2
    assert of(debug.Label, world, "states", enemies=[other])[0].position == other.eye
    (near,) = of(debug.Label, world, "states", around=(300, 48), radius=10)
    assert near.position == enemy.eye
    world.despawn(other)
    assert of(debug.Label, world, "states", enemies=[other]) == []


def test_a_storey_shows_what_stands_on_it_and_what_nothing_hides():
    world = lurker.World(two_storeys())
    for at in [(5, 5, 0), (6, 5, 4), (15, 5, 0)]:
        world.spawn(lurker.Profile(), at=at)

    def shown(storey):
        return [
            round(label.position[0]) for label in of(debug.Label, world, "states", storey=storey)
        ]

    assert (shown(None), shown(0), shown(4)) == ([5, 6, 15], [5, 15], [6, 15])


def test_a_picture_of_a_storey_leaves_out_the_floor_above():
    level = two_storeys()
    view = debug.View(level).fitted((200, 100))
    under, beside = (view.to_pixel(point) for point in [(5, 5, 0), (15, 5, 0)])
    below, above = (debug.picture(level, size=(200, 100), storey=each) for each in (0, 4))
    assert below.getpixel(under) == below.getpixel(beside)
    assert sum(above.getpixel(under)) > sum(above.getpixel(beside))


@pytest.mark.parametrize("y_up", [False, True])
def test_a_picture_shows_walls_and_shapes_where_the_view_says(y_up):
    world = lurker.World(lurker.Level.from_grid(["#...", "....", "...."], cell=32, y_up=y_up))
    view = debug.View(world.level, y_up=y_up).fitted((400, 300))
    spot = debug.Dot((80, 48), RED, size=10)
    image = debug.picture(world, size=400, y_up=y_up, extra=[spot])
    assert image.size == (400, 300)
    assert image.getpixel(view.to_pixel(spot.position)) == RED[:3]
    assert sum(image.getpixel((55, 55))) < sum(image.getpixel((55, 245))) / 2
    world.set_cells([(0, 0)], solid=False)
    assert debug.picture(world, size=400, y_up=y_up).getpixel((55, 55)) == image.getpixel((55, 245))


@pytest.mark.parametrize(("up", "pixel"), [("y", (-8, -14)), ("z", (-8, -24))])
def test_a_view_of_a_3d_level_is_not_mirrored(up, pixel):
    level = lurker.Level.from_triangles(np.eye(3), [(0, 1, 2)], up=up)
    view = debug.View(level, zoom=2, offset=(10, 20), storey=2 if up == "y" else 3)
    assert view.to_pixel((1, 2, 3)) == pixel
    assert view.to_pixels([(1, 2, 3)]).tolist() == [list(pixel)]
    assert view.to_point(pixel) == (1, 2, 3)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda world: debug.shapes(world, layers=["cone"]), "Did you mean 'cones'"),
        (lambda world: debug.shapes("level.tmx"), "World or a Level"),
        (lambda world: debug.shapes(world, radius=3), "go together"),
        (lambda world: debug.shapes(world, enemies=world.targets), "enemies must be"),
        (lambda world: debug.picture(world, size=10**6), "size must be at most"),
        (lambda world: debug.picture(world, extra=[(1, 2)]), "Line, Fan, Dot or Label"),
        (lambda world: debug.View(world.level, zoom=0), "zoom"),
        (lambda world: debug.View(world.level, offset=3), "offset"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(lurker.LurkerError, match=words):
        call(scene()[0])


def test_a_row_of_markers_of_one_name_is_labelled_once():
    level = lurker.Level.from_grid(["SSSS.S", "G....."], cell=32)
    labels = [it for it in debug.shapes(level, layers=["markers"]) if isinstance(it, debug.Label)]
    assert sorted(label.text for label in labels) == ["G", "S", "S"]
