"""No body and no goal is ever moved through a wall, a shut door or an obstacle."""

import math

import numpy as np
import pytest
import shapely
from support import only
from walking import TICK, box, room, slab, surface, walker

import lurker

pytestmark = pytest.mark.filterwarnings("ignore:.*cuts the level apart")

BRUTE = walker(radius=0.8)


def field(columns=14, rows=10):
    return lurker.World(lurker.Level.from_grid(["." * columns] * rows))


def corridor():
    """One cell wide, with a shut door at x = 8."""
    world = lurker.World(lurker.Level.from_grid(["#" * 14, "." * 14, "#" * 14]))
    return world, world.add_door([(8, 1), (8, 2)])


def upright(corners, height=3.0, z=0.0):
    """The faces of a prism over anticlockwise corners, wound outwards."""
    sides = zip(corners, [*corners[1:], corners[0]], strict=True)
    faces = [[(*a, z), (*b, z), (*b, z + height), (*a, z + height)] for a, b in sides]
    return [*faces, [(*corner, z + height) for corner in corners]]


def level_of(walls, dimensions):
    """A floor 30 m square with four-cornered walls, and what to add to a point of the plan."""
    if dimensions == 2:
        return room(30, 30, *walls), ()
    rings = [shapely.orient_polygons(shapely.Polygon(wall)).exterior.coords[:4] for wall in walls]
    return surface(slab(0, 0, 30, 30, 0), *(face for ring in rings for face in upright(ring))), (0,)


def wedge(degrees, dimensions, turn=0.4):
    """Two walls 4 cm thick that meet at (10, 10), and the floor between them."""
    ends = [
        (10 + 14 * math.cos(turn + side), 10 + 14 * math.sin(turn + side))
        for side in (-math.radians(degrees) / 2, math.radians(degrees) / 2)
    ]
    walls = [shapely.LineString([(10, 10), end]).buffer(0.02, cap_style="square") for end in ends]
    level, z = level_of(
        [wall.minimum_rotated_rectangle.exterior.coords[:4] for wall in walls], dimensions
    )

    def along(distance):
        return (10 + distance * math.cos(turn), 10 + distance * math.sin(turn), *z)

    return level, shapely.Polygon([(10, 10), *ends]), along


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("shut", ["door", "obstacle", "wall"])
def test_a_crate_beside_a_thin_barrier_evicts_to_the_near_side(shut, dimensions):
    fence = box(14.97, 0, 15.03, 30)
    level, z = level_of([fence] * (shut == "wall"), dimensions)
    world = lurker.World(level)
    if shut != "wall":
        getattr(world, f"add_{shut}")([(*corner, *z) for corner in fence])
    enemy = world.spawn(walker(), (14.55, 15, *z))
    world.add_obstacle([(*corner, *z) for corner in box(12, 12, 14.9, 18)])
    world.step(TICK)
    assert enemy.position[:2] == pytest.approx((11.7, 15), abs=0.01)


def test_a_body_is_not_evicted_through_a_crack():
    world = field()
    for y in np.arange(0, 10, 0.4):
        world.add_obstacle((7, y + 0.1, 0.1, 0.2))
    enemy = world.spawn(walker(), (6.65, 4.8))
    world.add_obstacle((4, 2, 2.9, 6))
    world.step(TICK)
    assert enemy.position[0] < 7


def test_with_no_room_a_body_stays_and_goes_on_when_there_is():
    world, door = corridor()
    enemy = world.spawn(walker(), (7.6, 1.5))
    enemy.go_to((1, 1.5))
    crate = world.add_obstacle((6.5, 1.05, 1, 0.9))
    world.run(1)
    assert enemy.position == (7.6, 1.5)
    assert enemy.move_status == "blocked"
    assert not enemy.can_reach((1, 1.5))
    assert not enemy.can_reach((10, 1.5))
    enemy.position = (7.61, 1.5)
    assert enemy.position[0] < 7.7

    crate.remove()
    assert only(world.run(4), lurker.Arrived)
    assert not door.open


def test_a_crate_slid_up_to_a_door_never_pushes_a_body_through():
    world, _ = corridor()
    enemy, player = world.spawn(walker(), (6.5, 1.5)), world.add_target((7.4, 1.5))
    crate = world.add_obstacle((3, 1.1, 0.7, 0.8))
    for x in np.arange(3.4, 7.6, 0.03):
        crate.position = (x, 1.5)
        player.slide((0.02, 0))
        world.step(TICK)
        assert max(enemy.position[0], player.position[0]) < 8


@pytest.mark.parametrize("saved", [False, True])
def test_cells_built_over_a_body_let_it_out_but_older_ones_do_not(saved, tmp_path):
    world = field()
    enemy, player = world.spawn(walker(), (7.6, 5.5)), world.add_target((7.6, 4.5))
    world.set_cells([(8, row) for row in range(10)], solid=True)
    world.set_cells([(column, row) for column in range(5, 8) for row in range(1, 9)], solid=True)
    if saved:
        world.save(tmp_path / "game.sav")
        world = lurker.World.load(tmp_path / "game.sav")
    world.step(TICK)
    assert world.find(enemy.id).position == pytest.approx((4.7, 5.5))
    assert world.find(player.id).slide((0, 0)) == pytest.approx((4.7, 4.5))


def test_a_body_gets_out_of_a_block_that_is_built_a_cell_at_a_time():
    world = field()
    enemy = world.spawn(walker(), (6.5, 5.5))
    for column in (5, 6, 7):
        for row in (4, 5, 6):
            world.set_cells([(column, row)], solid=True)
    world.step(TICK)
    assert math.dist(enemy.position, (6.5, 5.5)) == pytest.approx(1.8)


def test_a_body_in_a_sealed_cell_stays_there():
    world = lurker.World(lurker.Level.from_grid(["######", "#.#...", "######"]))
    enemy = world.spawn(walker(), (1.5, 1.5))
    world.add_obstacle((1.2, 1.2, 0.6, 0.6))
    world.run(0.1)
    assert enemy.position == (1.5, 1.5)


def test_eviction_keeps_to_the_storey():
    world = lurker.World(surface(slab(0, 0, 20, 20, 0), slab(2, 9, 18, 11, 2.2)))
    enemy = world.spawn(walker(), (10, 10, 2.2))
    world.add_obstacle([(*corner, 2.2) for corner in box(7, 8, 14, 12)])
    world.step(TICK)
    assert enemy.position == pytest.approx((6.7, 10, 2.2), abs=0.01)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("corner", [(10.04, 10.04), (10, 10)])
def test_a_point_in_a_corner_is_placed_in_its_own_room(corner, dimensions):
    level, z = level_of([box(9.92, 9.92, 20, 10), box(9.92, 9.92, 10, 20)], dimensions)
    world, corner = lurker.World(level), (*corner, *z)
    inside = pytest.approx((10.8, 10.8, *z), abs=1e-6 if dimensions == 2 else 0.25)
    assert level.navmesh(BRUTE).path((15, 15, *z), corner).points[-1] == inside
    assert level.navmesh(BRUTE).slide(corner, corner) == inside
    enemy = world.spawn(BRUTE, corner)
    assert enemy.position == inside
    enemy.warp((25, 5, *z))
    enemy.warp(corner)
    assert enemy.position == inside
    enemy.warp((25, 5, *z))
    enemy.position = corner
    assert enemy.position == inside
    enemy.warp((13, 13, *z))
    enemy.go_to(corner)
    assert only(world.run(3), lurker.Arrived)
    assert enemy.position == inside


def test_a_body_that_grows_stays_in_its_room_or_is_refused():
    closet = [
        box(4, 4, 4.1, 5.2),
        box(5.1, 4, 5.2, 5.2),
        box(4, 4, 5.2, 4.1),
        box(4, 5.1, 5.2, 5.2),
    ]
    world = lurker.World(room(30, 30, *closet, box(9.9, 9.9, 20, 10), box(9.9, 9.9, 10, 20)))
    free, shut_in = (world.spawn(walker(radius=0.05), at) for at in ((10.06, 10.06), (4.6, 4.6)))
    free.profile = BRUTE
    assert free.position == pytest.approx((10.8, 10.8))
    with pytest.raises(lurker.BadValueError, match="no room"):
        shut_in.profile = BRUTE
    assert (shut_in.position, shut_in.radius) == ((4.6, 4.6), 0.05)
    with pytest.raises(lurker.BadValueError, match="no room"):
        world.spawn(BRUTE, (4.6, 4.6))


def test_a_body_that_grows_taller_is_not_put_on_the_roof():
    world = lurker.World(surface(slab(0, 0, 20, 20, 0), slab(8, 8, 11, 11, 1.0)))
    enemy = world.spawn(lurker.Profile(body={"height": 0.6}), (9.6, 9.5, 0))
    enemy.profile = lurker.Profile()
    assert enemy.position[2] == pytest.approx(0, abs=0.01)


def test_a_point_in_a_solid_or_under_the_floor_has_no_side():
    level, _ = level_of([box(10, 10, 12, 12)], 3)
    world = lurker.World(level)
    assert world.spawn(walker(), (10.4, 11, 0)).position == pytest.approx((9.7, 11, 0), abs=0.1)
    assert world.spawn(walker(), (5, 5, -1)).position == pytest.approx((5, 5, 0), abs=0.01)


@pytest.mark.parametrize("x", [7.9, 7.99, 8.04, 8.2])
def test_physics_cannot_press_a_body_through_a_door(x):
    world, _ = corridor()
    enemy = world.spawn(walker(), (7.6, 1.5))
    enemy.position = (x, 1.6)
    assert enemy.position == pytest.approx((7.65, 1.6))
    enemy.position = (9, 1.5)  # A place on the mesh is the game's own decision.
    assert enemy.position == (9, 1.5)


def test_a_link_starts_on_its_own_side_of_a_wall():
    world = lurker.World(room(30, 30, box(9.9, 9.9, 30, 10), box(9.9, 9.9, 10, 30)))
    world.add_link((10.02, 10.02), (5, 5))
    assert world.path((15, 15), (3, 3), BRUTE).complete


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("degrees", [25, 45, 70])
def test_a_player_backed_into_a_sharp_corner_is_reached(degrees, dimensions):
    level, inside, along = wedge(degrees, dimensions)
    world, back = lurker.World(level), 0.13 / math.sin(math.radians(degrees) / 2)
    player = world.add_target(along(back), radius=0.1, health=1000)
    guard = lurker.Profile.preset("guard").replace(attack={"reach": 1.5})
    enemy = world.spawn(guard, along(9), target=player)
    assert enemy.can_reach(player.position)
    assert world.path(enemy.position, player.position, guard).complete
    assert only(world.run(8), lurker.Hit)
    assert inside.contains(shapely.Point(enemy.position[:2]))


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_walk_a_path_and_can_reach_agree(dimensions):
    walls = [box(10, 5, 13, 25), box(13.4, 5, 14, 25), box(20, 0, 20.05, 30), box(5, 5, 10, 5.05)]
    level, z = level_of(walls, dimensions)
    world, outcomes = lurker.World(level), []
    goals = [(x, 15) for x in np.arange(9.6, 10.4, 0.037)] + [(9.99, 5.06), (20.1, 9), (20.03, 9)]
    for goal in [*goals, *((13.2, y) for y in np.arange(4.7, 6.5, 0.13))]:
        enemy, goal = world.spawn(walker(speed=12), (8, 3, *z)), (*goal, *z)
        enemy.go_to(goal)
        answers = {enemy.can_reach(goal), enemy.path.complete}
        answers |= {world.path(enemy.position, goal).complete}
        answers |= {level.navmesh().path(enemy.position, goal).complete}
        world.run(3)
        assert answers == {enemy.move_status == "arrived"}, goal
        assert enemy.can_reach(goal, exactly=True) == (goal[0] < 9.7 or goal[1] < 4.75) or z
        outcomes += answers
        world.despawn(enemy)
    assert 10 < sum(outcomes) < len(outcomes) - 10


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("goal", [(15, 15), (14.3, 15.4), (13.9, 15)])
def test_within_is_measured_to_the_goal_from_every_side(goal, dimensions):
    level, z = level_of([box(14, 14, 16, 16)], dimensions)
    world = lurker.World(level)
    turns = np.linspace(0, math.tau, 9)[:-1] if goal[0] > 14 else np.linspace(1.7, 4.6, 5)
    for turn in turns:
        enemy = world.spawn(walker(speed=6), (15 + 9 * math.cos(turn), 15 + 9 * math.sin(turn), *z))
        enemy.go_to((*goal, *z), within=3)
        assert enemy.path.complete
        assert only(world.run(3), lurker.Arrived)
        assert math.dist(enemy.position[:2], goal) == pytest.approx(3, abs=0.01)
        world.despawn(enemy)


def test_within_does_not_reach_through_another_wall():
    world = lurker.World(room(30, 30, box(14, 14, 16, 16), box(17.5, 8, 17.6, 22)))
    enemy = world.spawn(walker(speed=6), (25, 15))
    enemy.go_to((15, 15), within=4)
    assert only(world.run(8), lurker.Arrived)
    assert enemy.position[0] < 17.5


def test_a_moving_crate_disturbs_nobody_far_from_it():
    level = lurker.Level.from_grid(np.random.default_rng(5).random((120, 120)) < 0.1)
    goal, (x, y), *starts = level.navmesh().random_points(402, seed=5)
    world = lurker.World(level)
    crate, horde = world.add_obstacle((x, y, 1, 1)), [world.spawn(walker(), at) for at in starts]
    for enemy in horde:
        enemy.go_to(goal)
    standing = []
    for frame in range(90):
        crate.position = (x + frame / 60, y)
        world.step(TICK)
        standing.append(sum(enemy.velocity == (0, 0) for enemy in horde))
    assert max(standing[20:]) < 8


def test_an_edit_that_changes_no_ground_leaves_routes_working():
    world = lurker.World(room(20, 10, box(8, 2, 12, 10)))
    enemy = world.spawn(walker(speed=6), (2, 8))
    world.step(TICK)
    world.add_obstacle((9.5, 5, 1, 1))  # inside the wall
    enemy.go_to((18, 8))
    assert only(world.run(6), lurker.Arrived)


@pytest.mark.parametrize("ticks", range(6))
def test_a_link_that_is_taken_in_a_jam_is_still_announced(ticks):
    world = lurker.World(room(12, 8, box(7, 0, 7.1, 8)))
    world.add_link((6.6, 4), (7.5, 4))
    enemy = world.spawn(walker(speed=1e-9), (6.2, 4))
    enemy.go_to((10, 4))
    walkers = world._systems.movement.crowd.bodies.walkers
    for _ in range(ticks + 1):
        world.step(TICK)
    walkers["stall"] = 100  # so that it gives up just as it is let onto the link
    assert only(world.run(1), lurker.LinkStarted)


def test_a_target_that_is_hemmed_in_on_a_rim_is_not_flung_along_it():
    world = lurker.World(surface(slab(0, 0, 20, 20, 0), slab(10, 0, 20, 20, 2)))
    player = world.add_target((10.1, 10, 2))
    world.add_obstacle([(*corner, 2) for corner in box(10.33, 7.7, 11, 12.3)])
    assert player.slide((0, 0, 0)) == pytest.approx((10.1, 10, 2))


def test_a_target_on_the_rim_of_a_deck_is_not_put_on_the_floor_below():
    world = lurker.World(surface(slab(0, 0, 20, 20, 0), slab(10, 0, 20, 20, 2)))
    player = world.add_target((10.02, 10, 2))
    world.add_obstacle([(*corner, 2) for corner in box(10.1, 5, 14, 15)])
    assert player.slide((0, 0.1, 0))[2] == pytest.approx(2, abs=0.01)
