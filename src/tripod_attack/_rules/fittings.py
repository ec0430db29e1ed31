"""Tells a world what the village holds beside its triangles: lights, hiding places and rooms."""

from __future__ import annotations

import lurker
from tripod_attack._rules.profiles import INDOORS
from tripod_attack._village import church, houses, plan
from tripod_attack._village.slabs import Flame, Role, corners
from tripod_attack._village.village import BRACKEN_HEIGHT, village

_MOONLIGHT = 0.1
_STREET_LIGHT = 10.0  # the reach above which a flame is a street lamp or a blaze
_CANDLE, _CANDLE_POWER = 0.15, 0.5  # the size below which a flame is a candle, and its light
_BRUSHED = 0.4  # how near a machine comes to someone hidden before it finds them


def fit_outdoors(world: lurker.World) -> None:
    """Moonlight, street lamps, blazes and bracken."""
    world.ambient_light = _MOONLIGHT
    for flame in village().flames:
        if flame.reach > _STREET_LIGHT:
            _light(world, flame)
    patches = [slab for slab in village().slabs if slab.role is Role.COVER]
    for patch in corners(patches):
        outline = [village().ground.under(x, y) for x, y, _ in patch[[0, 1, 3, 2]]]
        fall = max(z for *_, z in outline) - min(z for *_, z in outline)
        world.add_hiding_place(outline, height=BRACKEN_HEIGHT + fall / 2, found_within=_BRUSHED)


def fit_indoors(world: lurker.World) -> None:
    """Hearths, candles, curtained alcoves, and the rooms that scouts keep out of."""
    for flame in village().flames:
        if flame.reach <= _STREET_LIGHT:
            _light(world, flame)
    for alcove in village().alcoves:
        world.add_hiding_place(alcove, found_within=_BRUSHED)
    for plot in plan.BUILDINGS:
        floor, end, side = village().ground.height(plot.x, plot.y), plot.width / 2, plot.depth / 2
        spots = (-end, -side), (end, -side), (end, side), (-end, side)
        height = church.EAVES if plot is plan.CHURCH else houses.CEILING
        world.add_area([(*plot.spot(*spot), floor) for spot in spots], INDOORS, height=height)


def _light(world: lurker.World, flame: Flame) -> None:
    (x, y, z), size, reach = flame
    power = _CANDLE_POWER if size < _CANDLE else 1.0
    world.add_light((x, y, z + 0.5 + size / 2), reach * 0.65, intensity=power)
