"""Questions, whose answers are checked where shapely can give them too."""

import contextlib
import inspect
import math

import lurker
from random_play.sites import SHOTS, SIGHT
from random_play.turn import call


@call(4)
def ask_the_way(turn):
    enemy, goal = turn.enemy(), turn.busy_point()
    if enemy.link is None and enemy.profile.movement.navmesh:
        path = turn.world.path(enemy.position, goal, enemy.profile)
        if path.complete:
            turn.check_placed("a goal", enemy, goal, path.points[-1])
        assert path.complete or not enemy.can_reach(goal), f"{enemy} has no path to {goal}"


@call(2)
def ask_something(turn):
    world, enemy, a, b = turn.world, turn.enemy(), turn.point(), turn.point()
    world.line_of_sight(a, b), world.raycast(a, b), world.enemies_within(a, 5), world.light_at(a)
    world.light_levels([a, b]), world.find(enemy.id), enemy.view_polygon(), enemy.brain_text()
    enemy.random_point(8.0), enemy.random.random(), enemy.notice_rates([a, b])
    target = turn.target()
    enemy.sees(target), enemy.is_near(target), enemy.memory_of(target), str(enemy.explain(target))
    enemy.awareness(target), enemy.alertness(target), enemy.can_attack(target), enemy.rounds()
    for belief in world.beliefs:
        assert belief.chance_within(a, 3) <= 1 + 1e-6


@call(2)
def cast_a_ray_and_a_sphere(turn):
    world, a = turn.world, turn.busy_point()
    b, radius = turn.point(a, 8), turn.chance.uniform(0.05, 0.6)
    ray = world.raycast(a, b, bodies=False)
    sphere = world.sphere_cast(a, b, radius, bodies=False)
    if turn.is_in_the_open(a) and a != b:
        assert bool(ray) == bool(turn.referee.crossed(a, b, SHOTS)), f"a ray from {a} to {b}"
        assert world.line_of_sight(a, b) == (not turn.referee.crossed(a, b, SIGHT)), (a, b)
        assert not ray or sphere.distance <= ray.distance + 1e-6, f"a sphere from {a} to {b}"


@call(0.3)
def ask_what_a_building_would_do(turn):
    world, outline, start, goal = turn.world, turn.outline(), turn.point(), turn.point()
    walker = turn.profile().replace(name="one who opens no door", movement={"flies": False})
    blocks = world.would_block(outline, start, goal, walker)
    built = world.add_obstacle(outline)
    try:
        turn.referee.note_fixtures()
        if turn.is_in_the_open(start, goal):
            assert blocks != world.path(start, goal, walker).complete, (
                f"{outline} from {start} to {goal}"
            )
    finally:
        built.remove()


@call(3)
def animate(turn):
    world, enemy = turn.world, turn.pick(turn.world.enemies)
    row, enemy.user_data = world.enemies.index(enemy), object()
    assert (world.ids[row], world.states[row]) == (enemy.id, enemy.state)
    assert world.activities[row] == enemy.activity
    assert math.dist(world.facings[row], enemy.facing) < 1e-9
    assert math.dist(world.velocities[row], enemy.velocity) < 1e-9
    assert 0 <= enemy.direction(8) < 8


@call(2)
def read_every_property(turn):
    world = turn.world
    others = [*world.targets, *world.pools, *world.doors, *world.obstacles, *world.lights]
    others += [*world.areas, *world.hiding_places, *world.platforms, *world.directors]
    for thing in (world, turn.pick(world.enemies), turn.pick([*others, *world.links])):
        for name, _ in inspect.getmembers(type(thing), inspect.isdatadescriptor):
            if not name.startswith("_"):
                with contextlib.suppress(lurker.BadValueError):  # Some are for side views only.
                    getattr(thing, name)


@call(0.3)
def use_the_tools(turn):
    """They must change nothing, or a loaded game, which lacks them, would go another way."""
    turn.world.watch_files(enabled=turn.chance.random() < 0.5)
    lurker.debug.note(turn.body(), "hm")
    turn.enemy().break_at("chase", call=turn.pick([None, lambda enemy: None]))
