"""The random calls. Each gets a ``Turn``, and must decide only by that and by its world.

``@call(weight)`` adds one. It may be refused with a ``BadValueError``. A call that teleports a
body says so to ``turn.referee``.
"""

import collections
import functools
import inspect
import math
import random
from typing import NamedTuple

import lurker
from random_play.referee import Referee
from random_play.sites import Site

CALLS, WEIGHTS = [], []
PRESETS = ["guard", "guard_tree", "roamer", "zombie", "scout", "chaser", "stalker", None]
PRESETS += ["archer", "charger", "boss", "companion", "drone"]
RADII = (0.2, 0.3, 0.3, 0.3, 0.45, 0.8)
TEAMS = ("player", "player", "rebels", "enemies")
OPENERS = ((), "guard", ("enemy", "stalker", "zombie"), ("enemy", *filter(None, PRESETS)))
GROUPS = (None, None, "red", "blue")
# The share of a level's area that may be of each sort of fixture, so that it never silts up.
_SQUARE_METRES_FOR_EACH = 50


class NobodyError(Exception):
    """There is nothing to make this call on."""


class Turn(NamedTuple):
    world: lurker.World
    site: Site
    referee: Referee
    chance: random.Random

    def pick(self, things):
        if not (things := list(things)):
            raise NobodyError
        return self.chance.choice(things)

    def enemy(self):
        return self.pick(each for each in self.world.enemies if each.alive)

    def target(self):
        return self.pick(each for each in self.world.targets if each.alive)

    def body(self):
        return self.enemy() if self.chance.random() < 0.7 else self.target()

    def point(self, near=None, spread=3.0):
        return self.site.point(self.chance, near, spread)

    def busy_point(self):
        """A point on top of a body, beside a door, or anywhere: most faults need two things."""
        roll = self.chance.random()
        if roll < 0.5 and self.world.enemies and self.world.targets:
            return self.point(self.pick(self.world.enemies + self.world.targets * 8).position, 0.8)
        if roll < 0.7 and self.world.doors:
            return self.point(self.pick(self.world.doors).outline[0], 1.0)
        return self.point()

    def outline(self):
        """A box at any angle, or now and then a thin wall."""
        (x, y, *z), chance = self.busy_point(), self.chance
        turn = chance.choice([0.0, math.pi / 2, chance.uniform(0, math.tau)])
        long, wide = chance.uniform(0.2, 2.0), chance.uniform(0.05, 0.9)
        corners = [(-long, -wide), (long, -wide), (long, wide), (-long, wide)]
        if chance.random() < 0.35:
            corners = [(-1.5 * long, 0), (1.5 * long, 0)]
        cos, sin = math.cos(turn), math.sin(turn)
        return [(x + a * cos - b * sin, y + a * sin + b * cos, *z) for a, b in corners]

    def profile(self):
        pick = self.chance.choice
        return _profile(
            pick(PRESETS), pick(RADII), pick(["enemies"] * 5 + ["rebels"]), pick(range(4))
        )

    def make_room(self, fixtures):
        """Remove one of these if there are many."""
        if len(fixtures) * _SQUARE_METRES_FOR_EACH >= self.site.size**2:
            self.pick(fixtures).remove()

    def check_placed(self, what, enemy, point, placed):
        """A point with a side must have been put on a walker's mesh on that side."""
        if not (enemy.profile.movement.flies or self.referee.is_in_wall(point)):
            self.referee.check(what, point, placed)


@functools.cache
def _profile(preset, radius, team, taste):
    profile = lurker.Profile.preset(preset) if preset else lurker.Profile()
    movement = [{}, {}, {"area_costs": {"mud": 4}}, {"banned_areas": ["water", "vault"]}][taste]
    return profile.replace(body={"radius": radius}, team=team, movement=movement)


def call(weight):
    def add(function):
        CALLS.append(function)
        WEIGHTS.append(weight)
        return function

    return add


# Bodies come and go.


@call(3)
def spawn(turn):
    at, chance = turn.busy_point(), turn.chance
    enemy = turn.world.spawn(
        turn.profile(),
        at,
        route=[turn.point() for _ in range(chance.choice([0, 0, 3]))],
        target=turn.target() if turn.world.targets and chance.random() < 0.2 else None,
        group=chance.choice(GROUPS),
    )
    turn.check_placed("a spawn", enemy, at, enemy.position)


@call(0.1)
def spawn_a_giant(turn):
    if all(each.profile.movement.navmesh for each in turn.world.enemies):
        turn.world.spawn("mother", turn.point(), route=[turn.point(), turn.point()])


@call(1)
def add_target(turn):
    if len(turn.world.targets) > 3:
        turn.world.despawn(turn.pick(turn.world.targets))
    at, chance = turn.point(), turn.chance
    if not turn.referee.is_in_wall(at):
        health, team = chance.choice([None, 500]), chance.choice(TEAMS)
        turn.world.add_target(at, radius=chance.choice(RADII[:3]), health=health, team=team)


@call(0.3)
def add_or_switch_a_pool(turn):
    if len(turn.world.pools) < 2:
        home = turn.enemy() if turn.chance.random() < 0.3 else turn.point()
        turn.world.add_pool("chaser", size=3, home=home, burst=2, interval=1.0)
    else:
        turn.pick(turn.world.pools).enabled = turn.chance.random() < 0.7


@call(1)
def despawn(turn):
    turn.world.despawn(turn.pick(turn.world.enemies))


@call(2)
def hurt_or_heal(turn):
    body = turn.body()
    if turn.chance.random() < 0.7:
        body.damage(turn.chance.choice([5, 30, 1e6]), by=turn.body())
    else:
        body.health = turn.chance.uniform(1, 100)


@call(1)
def kill_or_revive(turn):
    turn.pick(turn.world.targets).alive = turn.chance.random() < 0.85


@call(3)
def change_profile(turn):
    enemy = turn.enemy()
    if not enemy.profile.movement.navmesh or enemy.profile.movement.flies or enemy.link:
        turn.referee.excuse(enemy)
    enemy.profile = turn.profile()


@call(0.3)
def prepare_or_reload(turn):
    turn.world.prepare(turn.profile(), turn.target())
    turn.world.reload_profiles()


# The game moves them.


@call(10)
def slide(turn):
    target = turn.target()
    has_a_side = turn.referee.cells is not None or not turn.referee.is_in_wall(target.position)
    # Getting back on to the mesh is one straight move, and the slide is another.
    for offset in (
        [0.0] * turn.world.level.dimensions,
        turn.site.vector(turn.chance, target.radius),
    ):
        start = target.position
        target.slide(offset)
        if has_a_side:
            turn.referee.check(target, start, target.position)
    turn.referee.excuse(target)


@call(1)
def put_a_target(turn):
    target, at = turn.target(), turn.busy_point()
    if not turn.referee.is_in_wall(at):
        turn.referee.excuse(target)
        if turn.chance.random() < 0.5:
            target.warp(at)
        else:
            target.position = at


@call(2)
def warp(turn):
    enemy, at = turn.enemy(), turn.busy_point()
    turn.referee.excuse(enemy)
    enemy.warp(at)
    turn.check_placed("a warp", enemy, at, enemy.position)


@call(4)
def write_a_position(turn):
    """As a game's physics would: a short way, so never from the mesh to the mesh past a wall."""
    enemy = turn.enemy()
    step = turn.site.vector(turn.chance, enemy.radius * 1.5)
    enemy.position = [a + b for a, b in zip(enemy.position, step, strict=True)]


@call(3)
def push(turn):
    turn.enemy().push(turn.site.vector(turn.chance, 8.0))


# Orders.


@call(6)
def go_to(turn):
    within, run = turn.chance.choice([0, 0, 0.5, 3]), turn.chance.random() < 0.5
    turn.enemy().go_to(turn.busy_point(), run=run, within=within, brake=within > 0 or not run)


@call(1)
def follow(turn):
    turn.enemy().follow(turn.body(), within=turn.chance.choice([None, 2.0]))


@call(4)
def stop(turn):
    turn.enemy().stop()


@call(6)
def other_order(turn):
    enemy, chance = turn.enemy(), turn.chance
    chance.choice(
        [
            enemy.pursue,
            enemy.go_home,
            enemy.surround,
            enemy.attack,
            enemy.forget,
            enemy.report,
            enemy.search_spot,
            enemy.tell_squad,
            lambda: enemy.find_cover(turn.point()),
            lambda: enemy.claim(turn.point()),
            lambda: enemy.shout(8.0),
            lambda: enemy.face(turn.point()),
            lambda: enemy.spin(chance.uniform(-200, 200)),
            lambda: enemy.stun(chance.uniform(0, 1)),
            lambda: enemy.send("signal"),
        ]
    )()


@call(3)
def set_something(turn):
    enemy, chance = turn.enemy(), turn.chance
    thing, name, value = chance.choice(
        [
            (enemy, "facing", turn.site.vector(chance, 1.0)),
            (enemy, "home", turn.point()),
            (enemy, "route", [turn.point(), turn.point()]),
            (enemy, "group", chance.choice(GROUPS)),
            (enemy, "brain_enabled", chance.random() < 0.8),
            (turn.target(), "height", chance.choice([0.9, 1.8])),
            (turn.target(), "footsteps", chance.random() < 0.7),
            (turn.world, "ambient_light", chance.random()),
        ]
    )
    setattr(thing, name, value)


@call(1)
def write_to_a_blackboard(turn):
    board = turn.pick([turn.enemy().blackboard, turn.world.blackboard("red")])
    values = [turn.point(), turn.body(), {"seen": [1, 2.5]}, None, collections.Counter("aab")]
    board[turn.pick("abc")] = turn.pick(values)


@call(3)
def make_news(turn):
    world, at = turn.world, turn.busy_point()
    turn.chance.choice(
        [
            lambda: world.noise(at, 10),
            lambda: world.noise(at, 15, source=turn.body()),
            lambda: world.alert(at, radius=10, target=turn.target()),
            lambda: world.send("signal", group="red"),
        ]
    )()


# The level changes.


@call(3)
def add_door(turn):
    turn.make_room(turn.world.doors)
    opened_by, open_time = turn.pick(OPENERS), turn.pick([0, 0.3, 2])
    is_open = turn.chance.random() < 0.2
    turn.world.add_door(turn.outline(), open=is_open, opened_by=opened_by, open_time=open_time)


@call(1)
def lock_or_unlock_a_door(turn):
    turn.pick(turn.world.doors).opened_by = turn.pick(OPENERS)


@call(4)
def swing_a_door(turn):
    door = turn.pick(turn.world.doors)
    door.open = not door.open


@call(5)
def add_obstacle(turn):
    turn.make_room(turn.world.obstacles)
    blocks = turn.pick(["all", "all", "all", "movement", "sight"])
    turn.world.add_obstacle(turn.outline(), blocks=blocks)


@call(6)
def move_an_obstacle(turn):
    obstacle, roll = turn.pick(turn.world.obstacles), turn.chance.random()
    if roll < 0.2:
        obstacle.outline = turn.outline()
    else:
        obstacle.position = turn.busy_point() if roll < 0.5 else turn.point(obstacle.position, 0.3)


@call(4)
def dig_or_build(turn):
    if turn.site.cells is None:
        return
    (x, y), size = map(int, turn.busy_point()), turn.site.size
    columns, rows = (
        range(max(at - turn.pick([0, 1]), 0), min(at + turn.pick([1, 2]), size)) for at in (x, y)
    )
    cells = [(column, row) for column in columns for row in rows]
    solid = turn.chance.random() > 2.5 * turn.referee.cells.mean()
    turn.world.set_cells(cells, solid=solid)
    turn.referee.note_cells(cells, solid)


@call(1)
def add_area(turn):
    turn.make_room(turn.world.areas * 3)
    turn.world.add_area(turn.outline(), turn.pick(["mud", "water"]))


@call(1)
def add_link(turn):
    turn.make_room(turn.world.links * 3)
    start, kind = turn.point(), turn.pick(["jump", "vault"])
    turn.world.add_link(start, turn.point(start), two_way=turn.chance.random() < 0.6, kind=kind)


@call(0.5)
def add_hiding_place(turn):
    turn.make_room(turn.world.hiding_places * 4)
    turn.world.add_hiding_place(turn.outline())


@call(1)
def add_or_change_a_light(turn):
    world, chance = turn.world, turn.chance
    lamps = [light for light in world.lights if not isinstance(light.bearer, lurker.Enemy)]
    if len(lamps) < 3:
        world.add_light(turn.target() if chance.random() < 0.3 else turn.point(), 6.0)
    elif (lamp := turn.pick(lamps)).bearer or chance.random() < 0.3:
        lamp.remove()
    else:
        lamp.position, lamp.range = turn.point(), chance.uniform(2, 9)
        lamp.on, lamp.intensity = chance.random() < 0.8, chance.random()
        lamp.direction, lamp.angle = turn.site.vector(chance, 1.0), chance.uniform(20, 200)


# Questions.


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
    enemy.awareness(target), enemy.alertness(target)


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
    for thing in (world, turn.pick(world.enemies), turn.pick([*others, *world.links])):
        for name, _ in inspect.getmembers(type(thing), inspect.isdatadescriptor):
            if not name.startswith("_"):
                getattr(thing, name)


# Fighting.


@call(2)
def look_at(turn):
    turn.enemy().look_at(turn.pick([None, turn.point(), turn.target()]))


@call(2)
def dash(turn):
    enemy = turn.enemy()
    way = [to - at for to, at in zip(turn.point(), enemy.position, strict=True)]
    enemy.dash(way, speed=turn.chance.choice([3, 12, 30]), distance=turn.chance.uniform(0, 8))


@call(1)
def change_stance_and_speed(turn):
    enemy = turn.enemy()
    enemy.stance, enemy.speed_factor = turn.pick(["stand", "crouch"]), turn.pick([0, 0.5, 1, 2])


@call(2)
def shoot(turn):
    by, (x, y, *z) = turn.body(), turn.busy_point()
    velocity = (turn.chance.uniform(-40, 40), turn.chance.uniform(-40, 40), *(0 for _ in z))
    options = {"blast_radius": turn.pick([0, 2]), "knockback": turn.pick([0, 9])}
    turn.world.shoot((x, y, *(up + 1 for up in z)), velocity, damage=30, by=by, **options)
