"""Orders, settings and news."""

import collections

from random_play.turn import GROUPS, call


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
            enemy.reload,
            lambda: enemy.bark("hm"),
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
            (enemy, "leader", turn.pick([None, turn.body()])),
            (enemy, "team", chance.choice(["enemies", "rebels"])),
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
