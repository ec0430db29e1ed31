"""Jumps, launches, platforms and side views."""

import shapely

from random_play.sites import DECK
from random_play.turn import call

_LIFT = 2.0  # metres across


@call(3)
def launch(turn):
    x, y, *z = turn.site.vector(turn.chance, 14.0)
    turn.enemy().launch((x, y, *(turn.chance.uniform(-3, 9) for _ in z)))


@call(2)
def send_a_jumper_or_a_flier(turn):
    """To the other storey, or into the air, which few other orders ask for."""
    moves = [(each, each.profile.movement) for each in turn.world.enemies if each.alive]
    enemy = turn.pick(each for each, it in moves if it.jump_height or it.flies)
    x, y, *z = turn.point(enemy.position, 6)
    heights = [turn.chance.uniform(0, 6) if enemy.profile.movement.flies else DECK - up for up in z]
    enemy.go_to((x, y, *heights), run=True)


@call(0.7)
def add_platform(turn):
    """A platform is stopped by nothing, so each is given a track that is clear of the walls."""
    world, site = turn.world, turn.site
    turn.make_room(world.platforms * 4)
    x, y = turn.point()[:2]
    if site.up:
        to = (x + turn.chance.uniform(-5, 5), y + turn.chance.uniform(-4, 4))
        outline = [(x - 1, y), (x + 1, y), (x + 1, y - 0.2 * site.up), (x - 1, y - 0.2 * site.up)]
        track = shapely.LineString([(x, y), to]).buffer(1.0)
    else:
        x = site.size / 2 - _LIFT / 2 - 0.05
        track, to = shapely.Point(x, y).buffer(_LIFT / 2, cap_style="square"), (x, y, DECK)
        outline = [(*corner, 0.0) for corner in track.exterior.coords[:-1]]
    if site.is_top_down or turn.referee.is_clear_of_walls(track):
        world.add_platform(outline, to=to, speed=turn.pick([1.0, 3.0]))


@call(0.5)
def work_a_lift(turn):
    platform = turn.pick(turn.world.platforms)
    x, y, *z = platform.position
    platform.position = (
        x,
        y,
        *(min(max(up + turn.chance.uniform(-0.1, 0.1), 0), DECK) for up in z),
    )


@call(1)
def read_the_controls(turn):
    controls = turn.enemy().controls
    assert abs(controls.move) <= 1
    assert abs(controls.climb) <= 1
