"""A directed game with a bot in it, shared by the director's tests and its benchmark."""

import itertools
import math
from typing import NamedTuple

import lurker

FRAME = 1 / 20
HIGH = 0.7
WEAK, STRONG = 3.0, 0.5  # seconds between a bot's kills
_EYE = 1.6
_SPEED, _REACH = 2.5, 8.0  # metres a second; metres


class Outcome(NamedTuple):
    phases: list
    spawned: int
    seen_appearing: int
    most_alive: int
    stressed: float


def directed(level, seconds, *, seed=0, kills_every=STRONG, fixed_rate=None, **options):
    """A bot that cannot die roams, and at its own pace kills the nearest enemy that it sees.

    With ``fixed_rate``, enemies come as one endless wave at that rate, whatever the stress.
    """
    world, metre, nav = lurker.World(level, seed=seed), level.units_per_metre, level.navmesh()
    places = map(tuple, nav.random_points(2000, seed=seed).tolist())
    start = max((next(places) for _ in range(8)), key=lambda at: _room_round(nav, at))
    player = world.add_target(start, health=100)
    if fixed_rate:
        options |= {"waves": [100_000], "rate": fixed_rate}
    director = world.add_director("zombie", **options)
    way, phases, spawned, seen, most, stressed, loaded_at = [], [], 0, 0, 0, 0, 0.0
    for _ in range(frames := round(seconds / FRAME)):
        while not way:
            path = nav.path(player.position, next(places))
            way = list(path.points[:0:-1]) if path.complete else []
        _walk(player, way, _SPEED * metre * FRAME)
        player.health, player.alive = 100, True
        for event in world.step(FRAME):
            if isinstance(event, lurker.PhaseChanged):
                phases.append((event.time, event.new))
            elif isinstance(event, lurker.Spawned):
                spawned += 1
                eye = _above(level, player.position, _EYE)
                seen += any(world.line_of_sight(eye, at) for at in _outline(level, event.enemy))
        if world.time >= loaded_at:
            near = world.enemies_within(player.position, _REACH * metre)
            if foes := [each for each in near if each.alive and each.sees(player)]:
                min(foes, key=lambda it: math.dist(it.position, player.position)).damage(
                    1e3, by=player
                )
                loaded_at = world.time + kills_every
        most = max(most, sum(each.alive for each in world.enemies))
        stressed += director.intensity >= HIGH
    return Outcome(phases, spawned, seen, most, stressed / frames)


def _room_round(nav, place):
    return sum(nav.path(place, other).complete for other in nav.random_points(10, seed=1))


def _outline(level, enemy):
    """Points all round a body, at its shins, its waist and its eyes."""
    across = [index for index, axis in enumerate("xyz") if axis != level.up][:2]
    for turn, metres in itertools.product(range(8), (0.2, 0.9, _EYE)):
        at = _above(level, enemy.position, metres)
        for index, part in zip(across, (math.cos, math.sin), strict=True):
            at[index] += enemy.radius * part(turn * math.tau / 8)
        yield at


def _above(level, feet, metres):
    rise = metres * level.units_per_metre
    return [at + rise * (axis == level.up) for axis, at in zip("xyz", feet, strict=False)]


def _walk(player, way, stride):
    here, away = player.position, math.dist(player.position, way[-1])
    share = min(stride / away, 1) if away else 1
    player.position = [at + (to - at) * share for at, to in zip(here, way[-1], strict=True)]
    if share == 1:
        way.pop()
