"""The demo's own levels. One unit is one metre."""

from __future__ import annotations

import math
import random

from lurker import Level, Marker

Spot = tuple[float, float]

# Hedges (~) block only sight, and water (=) only movement.
_MANOR = """
############################################
#.......#...............#..........#.......#
#.......#...............#..........#.......#
#..##...#..#...#...#....#..######..#.......#
#..##...................#..................#
#.......................#..................#
#.......#..#...#...#.......######..#.......#
#.......#..........................#...##..#
#.......#...............#..........#...##..#
###..#########...##########..#######.......#
#..................................####..###
#..................................#.......#
#...~~~~~~..~~~~......~~~~..~~~~...#.......#
#...~..........................~...#..#....#
#...~.........========.........~......#....#
#........~~...===##===...~~...........#....#
#........~~...===##===...~~........#..#....#
#...~.........========.........~...#.......#
#...~..........................~...#.......#
#...~~~~..~~~~~~......~~~~~~..~~...####..###
#..................................#.......#
#######...##.........##............#..##...#
#.........##.........##...............##...#
#..........................................#
#.....#............................#.......#
############################################
"""

_DEPOT = """
################################################
#..........#...............#...................#
#..........#...............#...................#
#...##.....#..####..####...#...##...##...##....#
#...##.........................##...##...##....#
#..............................................#
#..........#..####..####...#...................#
#..........#...............#...##...##...##....#
#####..#####...............#...##...##...##....#
#..........#######..########...................#
#..........................#######..#######..###
#..............................................#
#...###.......##......###......................#
#...###.......##......###.....##.......####....#
#.............................##.......####....#
#.......##.....................................#
#.......##.........####............##..........#
#..................####.....#......##.......#..#
#...........................#...............#..#
######..######...........####..#####...######..#
#............#..##.......#.........#...#.......#
#............#..##.............................#
#...##...................#.........#...........#
#...##...................#...###...#...#.......#
#............#.....##....#.........#...#.......#
################################################
"""

_ARENA = """
##################################################
#.......#..............#........#................#
#.......#..............#........#................#
#.......#...##.........#..##....#...##......##...#
#.......#...##....===.....##....#...##......##...#
#.......#.........===...........#................#
#.......#.........===...........#................#
#.......#..............#........#................#
#.......#..............#.....##..................#
#.......#......##......#.....##..................#
#.......#......##......#.........................#
#.......#..............#.........................#
#.......#..............#..##....#................#
#.................##...#..##....#................#
#.................##...#........#...##......##...#
#......................#........#...##......##...#
#.......#..............#........#................#
#.......#..............#........#................#
##################################################
"""


def _at(kind: str, *points: Spot) -> Marker:
    return Marker(kind=kind, position=points[0], points=points)


def _block(x: float, y: float, width: float, depth: float, turn: float = 0.0) -> list[Spot]:
    """A rectangle round a centre, turned by some degrees."""
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    halves = [(across * width / 2, down * depth / 2) for across, down in _CORNERS]
    return [(x + u * cos - v * sin, y + u * sin + v * cos) for u, v in halves]


_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))


def _lump(chance: random.Random, x: float, y: float, radius: float) -> list[Spot]:
    """A rough circle: a rock, a bush or a pond."""
    sides = 7 + int(radius * 2)
    spokes = [(math.tau * n / sides, radius * (0.8 + 0.3 * chance.random())) for n in range(sides)]
    return [(x + math.cos(turn) * out, y + math.sin(turn) * out) for turn, out in spokes]


def _ruin(x: float, y: float, width: float, depth: float, turn: float) -> list[list[Spot]]:
    """The walls of a house, with gaps at the front and the back."""
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    stub = (width - 2.2) / 2
    walls = [(side * width / 2, 0.0, 0.6, depth + 0.6) for side in (-1, 1)]
    walls += [(u * (width - stub) / 2, v * depth / 2, stub, 0.6) for u, v in _CORNERS]
    return [
        _block(x + u * cos - v * sin, y + u * sin + v * cos, w, d, turn) for u, v, w, d in walls
    ]


def _scatter(chance: random.Random, spots: list[Spot], radius: float) -> list[list[Spot]]:
    return [_lump(chance, x, y, radius * (0.7 + 0.6 * chance.random())) for x, y in spots]


def manor() -> Level:
    """A house round a hedged garden."""
    markers = [
        _at("player", (2.5, 23.0)),
        _at("goal", (40.5, 2.5)),
        _at("guard", (33.5, 20.5), (33.5, 10.9), (2.5, 10.9), (2.5, 19.5), (13.5, 20.5)),
        _at("guard", (12.5, 13.7), (23.5, 13.7), (23.5, 18.3), (12.5, 18.3)),
        _at("guard", (21.5, 1.9), (9.9, 1.9), (9.9, 7.9), (21.5, 7.9)),
        _at("guard", (25.9, 1.9), (33.9, 1.9), (33.9, 7.9), (25.9, 7.9)),
        _at("guard", (41.0, 12.0), (41.0, 23.5), (29.0, 23.5), (41.0, 23.5)),
    ]
    return Level.from_grid(_MANOR.split(), cover="~", barriers="=", markers=markers)


def ruins() -> Level:
    """Open ground with fallen houses, rocks and bushes."""
    chance = random.Random(1)
    houses = [(14, 9, 9, 6, 12), (33, 27, 10, 7, -18), (49, 10, 8, 7, 35), (13, 26, 7, 6, -8)]
    walls = [wall for house in houses for wall in _ruin(*house)]
    walls += [_block(28, 7, 0.7, 8, 20), _block(52, 28, 9, 0.7, 25), _block(23, 18, 7, 0.7, -30)]
    walls += _scatter(chance, [(6, 17), (23, 32), (39, 15), (43, 21), (37, 4), (57, 19)], 1.6)
    bushes = _scatter(chance, [(8, 32), (21, 24), (22, 4), (44, 32), (50, 20), (15, 17)], 1.8)
    markers = [_at("player", (3.5, 33)), _at("goal", (58, 4))]
    markers += [_at("roamer", spot) for spot in [(20, 13), (40, 9), (46, 26), (34, 21), (55, 14)]]
    outline = [(0, 3), (5, 0), (59, 0), (62, 4), (62, 32), (57, 36), (2, 36), (0, 34)]
    pond = _lump(chance, 32, 14, 3)
    return Level.from_polygons(outline, walls, cover=bushes, barriers=[pond], markers=markers)


def streets() -> Level:
    """City blocks with alleys and abandoned cars."""
    chance = random.Random(2)
    walls, markers = [], [_at("player", (1.8, 38)), _at("goal", (64, 2))]
    for row, y in enumerate((8, 20, 32)):
        for column, x in enumerate((9, 25, 41, 57)):
            if (row + column) % 2:
                walls += _ruin(x, y, 10, 7, 0)
            else:
                walls += [_block(x - 3.2, y, 4.4, 7.6), _block(x + 3.2, y, 4.4, 7.6)]
            walls.append(
                _block(x + 6 * chance.random(), y + 6, 3.2, 1.4, 50 * chance.random() - 25)
            )
            if column or row < 2:
                crowd = [
                    (x + 6.2 + 2.5 * chance.random(), y - 5 + 4 * (n + chance.random()))
                    for n in (0, 1)
                ]
                markers += [_at("zombie", spot) for spot in crowd]
    return Level.from_polygons(_block(33.5, 20.5, 67, 41), walls, markers=markers)


def common() -> Level:
    """A village green, wide enough for a tripod."""
    chance = random.Random(3)
    houses = [(12, 12, 9, 7, 8), (14, 44, 10, 7, -12), (40, 56, 9, 6, 4), (36, 7, 10, 6, -6)]
    houses += [(66, 54, 9, 7, 22), (88, 40, 8, 7, 80), (70, 8, 10, 7, 10), (90, 12, 7, 6, -30)]
    walls = [wall for house in houses for wall in _ruin(*house)]
    walls += _scatter(chance, [(26, 28), (52, 31), (78, 27), (27, 52), (54, 10), (8, 28)], 1.8)
    rows = [(24, 39, 10, 1.4, 60), (53, 51, 10, 1.4, -10), (79, 48, 9, 1.4, -40)]
    rows += [(23, 16, 9, 1.4, -55), (80, 17, 9, 1.4, 65), (44, 33, 6, 1.4, 80)]
    hedges = [_block(*row) for row in rows]
    markers = [_at("player", (4, 58)), _at("goal", (96, 4))]
    markers.append(_at("mother", (62, 20), (38, 20), (36, 42), (66, 42), (72, 30)))
    markers += [_at("scout", spot) for spot in [(20, 30), (34, 46), (50, 16), (62, 46), (82, 24)]]
    crater = _lump(chance, 60, 31, 4)
    outline = _block(50, 31, 100, 62)
    return Level.from_polygons(outline, walls, cover=hedges, barriers=[crater], markers=markers)


def depot() -> Level:
    """Sheds round a yard, with a few lamps and dark corners."""
    markers = [
        _at("player", (2.5, 23.5)),
        _at("goal", (45.0, 2.0)),
        _at("stalker", (27.0, 15.5), (12.0, 14.8), (11.0, 10.9), (27.0, 11.0)),
        _at("stalker", (25.0, 5.0), (13.0, 5.0), (8.0, 5.0), (13.0, 5.0)),
        _at("stalker", (45.0, 11.8), (33.5, 11.8), (32.5, 18.0), (42.0, 17.5)),
        _at("stalker", (29.5, 5.9), (45.0, 5.9), (45.0, 9.3), (29.5, 9.3)),
    ]
    lamps = [(7, 18.5), (19, 10.5), (19, 1.5), (22, 21), (35, 11.5), (39.5, 5.9), (37.5, 21.5)]
    markers += [_at("lamp", spot) for spot in lamps]
    nooks = [(2, 10), (15, 24), (26, 8), (10, 2), (27, 24), (46, 24), (29, 2), (27, 18)]
    markers += [
        Marker(kind="hiding place", position=spot, points=tuple(_block(*spot, 2, 2)), closed=True)
        for spot in nooks
    ]
    return Level.from_grid(_DEPOT.split(), markers=markers)


def arena() -> Level:
    """Three halls in a row, with pillars to hide behind and to run a charger into."""
    markers = [_at("player", (3.5, 3.5)), _at("goal", (43.0, 9.5))]
    markers += [
        _at("enemy", spot) for spot in [(21.5, 9.5), (11.5, 1.8), (14.5, 1.8), (26.5, 16.0)]
    ]
    return Level.from_grid(_ARENA.split(), barriers="=", markers=markers)


def compound() -> Level:
    """A walled yard with sheds and crates, which leave many ways round."""
    walls = [*_ruin(24, 6, 9, 6, 0), *_ruin(25, 25, 10, 6, 0), _block(9, 15, 0.8, 7)]
    walls += [_block(40, 15, 0.8, 6), _block(14, 25, 5, 0.8), _block(35, 5, 4, 0.8)]
    crates = [
        (15, 11, 10),
        (16, 19, -15),
        (21, 15.5, 0),
        (27, 13, 30),
        (29, 18.5, 0),
        (34, 11, -10),
    ]
    crates += [(35, 20, 20), (12, 5, 0), (38, 26, 35), (44, 8, 0), (44, 22, 10), (5, 25, 25)]
    walls += [_block(x, y, 1.8, 1.8, turn) for x, y, turn in crates]
    markers = [_at("player", (3.0, 15.0)), _at("goal", (46.0, 15.0))]
    markers += [_at("enemy", (42.5, 11.0), (37.0, 9.0), (31.5, 15.5), (37.5, 22.5), (43.0, 18.5))]
    markers += [_at("enemy", spot) for spot in [(44.0, 12.0), (45.0, 10.5), (46.0, 12.5)]]
    hedges = [_block(20, 20.3, 4, 1), _block(6, 7, 1, 5)]
    return Level.from_polygons(_block(24, 15, 48, 30), walls, cover=hedges, markers=markers)
