"""Fighting."""

from random_play.turn import call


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
