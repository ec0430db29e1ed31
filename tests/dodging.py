"""Players for the fighting presets, shared by their tests and their benchmark."""

import cmath
import math

from stages import box

import lurker

TICK = 1 / 60
RUN = 5.0
REACTION = 0.25


def arena(seed, kind, at=(50, 50), player=(58, 50)):
    world = lurker.World(lurker.Level.from_polygons(box(0, 0, 100, 100)), seed=seed)
    target = world.add_target(player, footsteps=False)
    return world, world.spawn(kind, at, target=target), target


def arrows_that_hit(seed, reverses, seconds=60):
    """A runner circles an archer at 10 m. Returns the arrows, the hits and the losses of sight."""
    world, archer, player = arena(seed, "archer", player=(60, 50))
    way, events = 1, []
    for _ in range(round(seconds / TICK)):
        offset = complex(*player.position) - complex(*archer.position)
        step = (1j * way + min(max(10 - abs(offset), -1), 1)) * offset / abs(offset)
        step *= 4 * TICK / abs(step)
        player.slide((step.real, step.imag))
        events += (new := world.step(TICK))
        if reverses and any(isinstance(each, lurker.Attacked) for each in new):
            way = -way
    kinds = (lurker.Attacked, lurker.Hit, lurker.Lost)
    return [sum(isinstance(each, kind) for each in events) for kind in kinds]


def damage_taken(seed, kind, dodges, seconds=40):
    """The player stands until, a moment after each warning, it runs from where the blow will fall.

    It goes by the event alone: aside from a line of attack, and away from a sweep or a blast.
    """
    world, enemy, player = arena(seed, kind)
    taken, flight = 0.0, (math.inf, math.inf, 0j)
    for frame in range(round(seconds / TICK)):
        if kind == "boss" and frame == round(seconds / TICK / 2):
            enemy.health = enemy.max_health * 0.4
        if dodges and flight[0] <= world.time < flight[1]:
            player.slide((flight[2].real * RUN * TICK, flight[2].imag * RUN * TICK))
        for event in world.step(TICK):
            if isinstance(event, lurker.AttackStarted):
                aim, began = complex(*event.aim), event.time + REACTION
                inwards = (50 + 50j - complex(*player.position)) / aim
                aside = aim * cmath.rect(1, math.copysign(math.pi / 2, inwards.imag))
                flight = (began, began + 1.0, aim if event.name in ("swipe", "slam") else aside)
            elif isinstance(event, lurker.Hit):
                taken += event.damage
    return taken
