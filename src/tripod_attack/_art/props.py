"""Furniture and the things that stand about a village. Each stands on the origin and faces +y."""

from __future__ import annotations

import functools
import random
from collections.abc import Callable

import numpy as np

from tripod_attack._art.model import (
    Model,
    ball,
    box,
    card,
    curve,
    lathe,
    quads,
    sheet,
    together,
    tube,
)
from tripod_attack._village.masonry import CHARRED, OAK, PAINT, PINE
from tripod_attack._village.slabs import Finish

IRON = Finish("rock", (0.42, 0.43, 0.46))
BRASS = Finish("plain", (0.62, 0.48, 0.2))
STONE = Finish("rock", (1.1, 1.1, 1.05))
CHINA = Finish("plain", (0.75, 0.78, 0.82))
WAX = Finish("plain", (0.9, 0.78, 0.55))
POLISHED = Finish("wood", (0.75, 0.55, 0.45))


def _legs(length: float, width: float, height: float) -> Model:
    leg = lathe(
        POLISHED, [(0.02, 0), (0.04, height * 0.6), (0.025, height * 0.7), (0.04, height)], 4
    )
    return together(leg.at(x * length / 2, y * width / 2, 0) for x in (-1, 1) for y in (-1, 1))


def _table() -> Model:
    top = box(PINE, (1.6, 0.9, 0.05), (0, 0, 0.74)) + box(POLISHED, (1.4, 0.7, 0.1), (0, 0, 0.64))
    jug = lathe(CHINA, [(0.05, 0), (0.08, 0.08), (0.04, 0.18), (0.055, 0.22)], 7)
    return top + _legs(1.36, 0.66, 0.7) + jug.at(0.6, -0.25, 0.79)


@functools.cache
def door_leaf(width: float, height: float) -> Model:
    """Planks, ledges and a ring: half of a door."""
    green, plank = Finish("wood", (0.55, 0.8, 0.66)), width / 4
    parts = [
        box(green, (plank - 0.012, 0.05, height), ((index - 1.5) * plank, 0, 0))
        for index in range(4)
    ]
    parts += [box(OAK, (width - 0.04, 0.09, 0.14), (0, 0, height * up)) for up in (0.15, 0.8)]
    return together(
        [*parts, box(OAK, (width, 0.02, height)), box(OAK, (0.1, 0.12, 0.1), (0, 0, 1))]
    )


def _curtain() -> Model:
    """A heavy drape in folds, with two sides."""
    along, up = np.meshgrid(np.linspace(-0.54, 0.54, 25), np.linspace(0.1, 2.3, 3))
    grid = np.stack([along, 0.045 * np.sin(along * 35) * (1.3 - up / 3), up], axis=-1)
    cloth, uvs = Finish("plaster", (0.36, 0.44, 0.62)), np.stack([along, up], axis=-1) / 2
    return sheet(cloth, grid, uvs) + sheet(cloth, grid[:, ::-1], uvs)


def _chair() -> Model:
    back = [box(POLISHED, (0.04, 0.04, 0.55), (x, -0.19, 0.45)) for x in (-0.19, 0.19)]
    back += [box(POLISHED, (0.38, 0.025, 0.07), (0, -0.19, z)) for z in (0.68, 0.9)]
    return together([_legs(0.36, 0.36, 0.44), box(PINE, (0.44, 0.44, 0.04), (0, 0, 0.43)), *back])


def _dresser() -> Model:
    parts = [box(POLISHED, (1.5, 0.5, 0.85)), box(PINE, (1.5, 0.04, 1.15), (0, -0.22, 0.85))]
    parts += [box(POLISHED, (1.52, 0.26, 0.04), (0, -0.1, z)) for z in (1.25, 1.62, 1.98)]
    parts += [box(POLISHED, (0.04, 0.24, 1.15), (x, -0.1, 0.85)) for x in (-0.73, 0.73)]
    parts += [box(OAK, (0.6, 0.03, 0.6), (x, 0.25, 0.13)) for x in (-0.35, 0.35)]
    plate = lathe(CHINA, [(0.12, 0.02), (0.07, 0), (0, 0)], 9).turned(x=-80)
    places = ((-0.5, 1.41), (-0.2, 1.41), (0.45, 1.41), (-0.4, 1.78), (0.15, 1.78), (0.45, 1.78))
    return together(parts + [plate.at(x, -0.14, z) for x, z in places])


def _clock() -> Model:
    case = box(POLISHED, (0.5, 0.35, 0.5)) + box(POLISHED, (0.36, 0.28, 1.1), (0, 0, 0.5))
    face = card(Finish("clock_face"), 0.4, 0.4).at(0, 0.215, 1.65)
    return case + box(POLISHED, (0.5, 0.35, 0.5), (0, 0, 1.6)) + face


def _bed() -> Model:
    parts = [box(Finish("rug", (0.8, 0.9, 1)), (1.9, 1.05, 0.26), (0, 0, 0.3))]
    parts.append(ball(PAINT, 0.2).scaled((1, 1.9, 0.45)).at(-0.7, 0, 0.6))
    for x, top in ((-0.97, 1.2), (0.97, 0.9)):
        hoop = curve((x, -0.5, 0), (x, -0.6, top * 1.35), (x, 0.6, top * 1.35), (x, 0.5, 0))
        parts.append(tube(BRASS, hoop, 0.025, 4))
        parts += [tube(BRASS, [(x, y, 0.3), (x, y, top * 0.9)], 0.012, 3) for y in (-0.2, 0, 0.2)]
    return together(parts)


def _rug() -> Model:
    points = np.array([[(-1.0, -1.3, 0.06), (1, -1.3, 0.06), (1, 1.3, 0.06), (-1, 1.3, 0.06)]])
    return quads("rug", points, (1, 1, 1))


def _candle() -> Model:
    stick = lathe(BRASS, [(0.07, 0), (0.015, 0.03), (0.02, 0.1), (0.035, 0.12)], 6)
    return stick + lathe(WAX, [(0.018, 0.12), (0.018, 0.29), (0, 0.29)], 5).glowing(0.35)


def _candelabrum() -> Model:
    stand = lathe(
        BRASS, [(0.2, 0), (0.03, 0.12), (0.02, 0.7), (0.05, 0.75), (0.02, 0.8), (0.02, 1.35)], 6
    )
    arms = tube(BRASS, curve((-0.25, 0, 1.25), (0, 0, 0.85), (0.25, 0, 1.25), steps=5), 0.015, 4)
    stubs = together(_candle().scaled(0.7).at(x, 0, 1.25) for x in (-0.25, 0.25))
    return stand + arms + stubs + _candle().at(0, 0, 1.32)


def _cage(size: float) -> Model:
    bar = tube(IRON, [(0.3, 0, 0), (0.5, 0, 1)], 0.04, 3).around(4)
    cap = lathe(IRON, [(0.62, 1), (0.2, 1.35), (0.05, 1.7)], 4)
    return (bar + cap + lathe(IRON, [(0.05, -0.2), (0.36, 0), (0, 0.02)], 4)).scaled(size)


def _lamp() -> Model:
    post = lathe(IRON, [(0.16, -0.2), (0.13, 0.7), (0.06, 0.9), (0.045, 2.95)], 6)
    return post + tube(IRON, [(-0.35, 0, 2.65), (0.35, 0, 2.65)], 0.02, 4) + _cage(0.5).at(0, 0, 3)


def _heap(finish: Finish, piece: Model, count: int) -> Model:
    uniform = random.Random(3).uniform
    parts = [lathe(finish, [(1.2, -0.05), (0.7, 0.16), (0, 0.3)], 7)]
    for _ in range(count):
        out = uniform(0, 1.4)
        tumbled = piece.scaled(uniform(0.7, 1.3)).turned(uniform(0, 360), x=uniform(-40, 40))
        parts.append(tumbled.at(out, 0, max(0.0, 0.27 - out * 0.24)).turned(uniform(0, 360)))
    return together(parts)


def _embers() -> Model:
    log = tube(CHARRED, [(0.95, 0.1, 0), (-0.1, -0.1, 0.5)], (0.13, 0.08))
    coals = lathe(Finish("rock", (1.6, 0.6, 0.15)), [(0.7, -0.05), (0.4, 0.12), (0, 0.2)], 7)
    return log.around(5) + coals.glowing(0.8)


def _wheel(radius: float) -> Model:
    inner = radius - 0.08
    outline = [(inner, -0.04), (radius, -0.04), (radius, 0.04), (inner, 0.04), (inner, -0.04)]
    spokes = tube(PINE, [(0, 0, 0), (inner, 0, 0)], 0.025, 3).around(10)
    return (lathe(OAK, outline, 14) + spokes + ball(IRON, 0.11, 6)).turned(x=90)


def _cart() -> Model:
    parts = [box(PINE, (2.6, 1.4, 0.08))]
    for y in (-0.7, 0.7):
        parts += [
            box(Finish("wood", (0.6, 0.75, 0.85)), (2.6, 0.05, 0.17), (0, y, z))
            for z in (0.1, 0.34)
        ]
        parts += [box(OAK, (0.07, 0.09, 0.66), (x, y, 0)) for x in (-1.2, -0.4, 0.4, 1.2)]
        parts.append(tube(PINE, [(1, y * 0.7, 0), (3.1, y * 0.6, 0)], 0.045))
    sack = ball(Finish("plaster", (0.75, 0.65, 0.48)), 0.3).scaled((1.5, 1, 0.8))
    parts += [sack.turned(x * 50).at(x, y, 0.3) for x, y in ((0.7, 0.2), (0.4, -0.3), (-0.4, 0.1))]
    wheels = together(_wheel(0.68).at(-0.2, y, 0.66) for y in (-0.85, 0.85))
    return together(parts).turned(y=13).at(0, 0, 0.72) + wheels


def _gun() -> Model:
    steel = Finish("metal", (0.55, 0.62, 0.52))
    barrel = lathe(
        steel, [(0, -0.6), (0.17, -0.55), (0.13, 0.5), (0.08, 1.7), (0.11, 1.75), (0, 1.7)], 8
    )
    trail = tube(steel, [(0, 0, 0.75), (-2.0, 0, 0.05)], (0.16, 0.08), 4)
    wheels = together(_wheel(0.7).at(0, y, 0.68) for y in (-0.78, 0.78))
    shield = box(steel, (0.04, 1.3, 0.8), (0.25, 0, 0.5))
    return barrel.turned(y=62).at(0, 0, 1) + trail + wheels + shield


def _cross(height: float) -> Model:
    arm = height * 0.09
    return box(STONE, (arm, arm, height)) + box(
        STONE, (arm * 5, arm * 0.9, arm), (0, 0, height * 0.7)
    )


def _market_cross() -> Model:
    steps = [
        box(Finish("stone"), (w, w, 0.6), (0, 0, z)) for w, z in ((2.5, -0.2), (1.7, 0.2), (1, 0.6))
    ]
    return together(steps) + _cross(3.6).at(0, 0, 1.2)


def _grave() -> Model:
    head = lathe(STONE, [(0, -0.068), (0.3, -0.068), (0.3, 0.068), (0, 0.068)], 10).turned(x=90)
    return (box(STONE, (0.6, 0.14, 0.9), (0, 0, -0.2)) + head.at(0, 0, 0.68)).turned(x=7, y=3)


def _well() -> Model:
    ring = lathe(
        Finish("stone"),
        [(0.92, -0.2), (0.9, 0.85), (0.88, 0.9), (0.65, 0.9), (0.62, 0.1), (0, 0.1)],
    )
    posts = together(box(OAK, (0.1, 0.1, 1.4), (x, 0, 0.8)) for x in (-0.78, 0.78))
    pitch = box(Finish("slate"), (2, 0.95, 0.05), (0, 0.45, 0)).turned(x=-38).at(0, 0, 2.55)
    return ring + posts + pitch.around(2) + tube(PINE, [(-0.9, 0, 1.5), (0.9, 0, 1.5)], 0.07)


def _crate() -> Model:
    bands = together(box(OAK, (0.07, 0.73, 0.855), (x, 0, -0.21)) for x in (-0.36, 0.36))
    return box(PINE, (0.9, 0.7, 0.84), (0, 0, -0.2)) + bands


def _barrel() -> Model:
    staves = lathe(
        PINE, [(0.28, -0.1), (0.36, 0.3), (0.36, 0.65), (0.29, 0.95), (0.28, 0.92), (0, 0.92)]
    )
    return staves + together(lathe(IRON, [(0.365, z), (0.365, z + 0.05)]) for z in (0.27, 0.62))


def _pew() -> Model:
    ends = together(box(OAK, (0.07, 0.55, 0.98), (x, 0, 0)) for x in (-1.5, 1.5))
    seat = box(POLISHED, (3, 0.45, 0.05), (0, 0, 0.42))
    return ends + seat + box(POLISHED, (3, 0.05, 0.42), (0, -0.23, 0.5))


def _altar() -> Model:
    cloth = box(PAINT, (2.25, 0.95, 0.2), (0, 0, 0.86))
    front = card(Finish("rug"), 1.0, 0.85).at(0, 0.49, 0.15)
    return box(STONE, (2.1, 0.85, 1)) + cloth + front + _cross(0.8).at(0, -0.2, 1.05)


def _organ() -> Model:
    pipe = lathe(BRASS, [(0.02, 0), (0.09, 0.2), (0.09, 1)], 6)
    pipes = [pipe.scaled((1, 1, 2.6 - abs(i) * 0.2)).at(i * 0.21, 0.1, 1.2) for i in range(-7, 8)]
    keys = box(PAINT, (1.3, 0.25, 0.05), (0, 0.5, 0.78))
    return together([box(POLISHED, (3.2, 0.8, 1.25)), keys, *pipes])


def _pole() -> Model:
    pots = together(ball(CHINA, 0.06, 4).at(x, 0, 6.62) for x in (-0.6, 0, 0.6))
    arms = together(box(OAK, (1.5, 0.09, 0.09), (0, 0.1, z)) for z in (5.9, 6.45))
    return tube(OAK, [(0, 0, -0.3), (0, 0, 7)], (0.13, 0.09), 6) + arms + pots


def _signpost() -> Model:
    finger = box(PAINT, (0.9, 0.03, 0.18), (0.45, 0, 0))
    fingers = together(
        finger.turned(turn).at(0, 0, z) for turn, z in ((0, 2.3), (170, 2.1), (85, 1.9))
    )
    return lathe(PAINT, [(0.07, -0.2), (0.06, 2.5), (0.1, 2.56), (0, 2.7)], 6) + fingers


def _cylinder() -> Model:
    hull = Finish("metal", (0.6, 0.5, 0.42))
    outline = [(0.0, -9.0), (2.6, -8), (3.3, -5), (3.3, 4.6)]
    outline += [(3.25 - 0.22 * (i % 2), 4.8 + 0.25 * i) for i in range(8)] + [(2.6, 6.6), (2.6, 3)]
    light = Finish("plain", (0.35, 1.0, 0.6))
    core = lathe(Finish("sinew", (0.25, 0.5, 0.35)), [(2.6, 5.2), (0.9, 3.2), (0, 3)], 18).glowing(
        0.3
    )
    core += (
        ball(light, 0.13, 4).at(2.3, 0, 5.1).around(12) + ball(light, 0.55).at(0, 0, 3.3)
    ).glowing()
    core += tube(
        hull, curve((2.6, 0, 6.4), (1.9, 0, 6.6), (1.2, 0.5, 5.6), steps=4), (0.3, 0)
    ).around(9)
    bands = together(
        lathe(hull, [(3.3, z), (3.55, z + 0.2), (3.3, z + 0.6)], 18) for z in (-4, -0.5, 3)
    )
    lid = (
        lathe(hull, [(3.1, -0.3), (3.1, 0.3), (2.4, 0.8), (0, 1.2)], 18).turned(x=16).at(-3, 7, 0.6)
    )
    return (lathe(hull, outline, 18) + core + bands).turned(y=-68).at(0, 0, 2.3) + lid


def _haystack() -> Model:
    outline = [(1.6, -0.4), (1.85, 1.5), (2.0, 1.6), (1.2, 2.8), (0.15, 3.7), (0, 4.1)]
    return lathe(Finish("thatch", (1.15, 1.1, 0.95)), outline, 11)


_BUILDERS: dict[str, Callable[[], Model]] = {
    "altar": _altar,
    "barrel": _barrel,
    "bed": _bed,
    "bell": lambda: lathe(BRASS, [(0.75, 0), (0.5, 0.35), (0.4, 1), (0.05, 1.2), (0.05, 3.5)]),
    "bricks": lambda: _heap(
        Finish("brick"), box(Finish("rock", (1.1, 0.65, 0.5)), (0.3, 0.14, 0.1)), 20
    ),
    "candelabrum": _candelabrum,
    "candle": _candle,
    "cart": _cart,
    "chair": _chair,
    "chimney_pot": lambda: lathe(
        Finish("rock", (1.2, 0.7, 0.5)), [(0.18, 0), (0.12, 0.55), (0.16, 0.6)], 5
    ),
    "clock": _clock,
    "clock_face": lambda: card(Finish("clock_face"), 2.2, 2.2).glowing(0.1),
    "crate": _crate,
    "cross": _market_cross,
    "curtain": _curtain,
    "cylinder": _cylinder,
    "dresser": _dresser,
    "embers": _embers,
    "fallen_chair": lambda: _chair().turned(x=88).at(0, 0, 0.25),
    "grave": _grave,
    "grave_cross": lambda: _cross(1.6).turned(x=-6, y=8).at(0, 0, -0.2),
    "gun": _gun,
    "haystack": _haystack,
    "lamp": _lamp,
    "lantern": lambda: _cage(0.22).at(0, 0, 0.04),
    "organ": _organ,
    "pew": _pew,
    "picture": lambda: (
        box(BRASS, (0.9, 0.04, 0.66), (0, 0, -0.33)).turned(y=6)
        + card(Finish("painting"), 0.78, 0.54).at(0, 0.025, -0.27).turned(y=6)
    ),
    "pole": _pole,
    "rubble": lambda: _heap(Finish("rock", (0.7, 0.7, 0.7)), box(STONE, (0.36, 0.24, 0.16)), 14),
    "rug": _rug,
    "signpost": _signpost,
    "spire": lambda: lathe(Finish("slate"), [(2.9, 0), (2.0, 1.6), (0.1, 11), (0, 12)], 8),
    "stained_glass": lambda: card(Finish("stained_glass"), 3.2, 6.2).glowing(0.55),
    "table": _table,
    "well": _well,
}

LANDMARKS = frozenset(
    {"bell", "chimney_pot", "clock_face", "cross", "cylinder", "haystack", "lamp", "pole", "spire"}
    | {"stained_glass"}
)
"""Props that are drawn however far away they are."""


@functools.cache
def prop_model(kind: str) -> Model:
    """The model of one kind of prop."""
    return _BUILDERS[kind]().merged()
