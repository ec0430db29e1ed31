"""Bodies come and go, and the game moves them."""

from random_play.turn import GROUPS, RADII, TEAMS, call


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
    if turn.site.up:  # There the game's word is final, even if that is inside a wall.
        turn.referee.excuse(enemy)
    enemy.position = [a + b for a, b in zip(enemy.position, step, strict=True)]


@call(3)
def push(turn):
    turn.enemy().push(turn.site.vector(turn.chance, 8.0))
