"""The level changes."""

import lurker
from random_play.turn import OPENERS, call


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
    if turn.world.level.up and blocks != "sight" and turn.chance.random() < 0.3:
        height = turn.pick([0.3, 0.6, 1.2])
        crate = turn.world.add_obstacle(turn.outline(), blocks=blocks, height=height, walkable=True)
        turn.referee.tops[crate.id] = height
    else:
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
    rows_down = [(column, size - 1 - row if turn.site.up > 0 else row) for column, row in cells]
    turn.world.set_cells(rows_down, solid=solid)
    turn.referee.note_cells(cells, solid)


@call(1)
def add_area(turn):
    turn.make_room(turn.world.areas * 3)
    turn.world.add_area(turn.outline(), turn.pick(["mud", "water"]))


@call(1)
def add_link(turn):
    turn.make_room(turn.world.links * 3)
    start, kind = turn.point(), turn.pick(["leap", "vault"])
    options = {"arc": turn.pick([False, True, 1.0]), "one_at_a_time": turn.chance.random() < 0.3}
    two_way = turn.chance.random() < 0.6
    turn.world.add_link(start, turn.point(start), two_way=two_way, kind=kind, **options)


@call(0.5)
def switch_a_link(turn):
    turn.pick(turn.world.links).enabled = turn.chance.random() < 0.7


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
