"""Stage 3: measure how far each floor is from the nearest wall or ledge.

Columns only say where the ground ends. The obstacle there is cut from the real triangles, so
distances are good to a small part of a cell, and a doorway's width does not depend on its angle.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from lurker._jit import U8, Ints, Record, Table, inline, kernel
from lurker.geometry._vectors import Vec2, cross, dot, minus
from lurker.navigation._mesh import NONE
from lurker.navigation.voxels._facets import FORBIDDEN, GENTLE
from lurker.navigation.voxels._floors import Floor, Floors
from lurker.navigation.voxels._lattice import (
    SLACK,
    Body,
    X,
    Y,
    Z,
    place_of,
    step_x,
    step_y,
    within,
)
from lurker.navigation.voxels._raster import Source, cut_row, first_fragment, trim
from lurker.navigation.voxels._solids import BEHIND_WALL, BY_LEDGE, BY_WALL, ODD_COVER, OPEN_BEYOND
from lurker.navigation.voxels._strokes import Stroke, squared_to, stroke

_TIE = 1e-4


class Obstacle(Record):
    """The face that a wall or ledge shows to one floor: a line from right to tip to left."""

    right_x: float
    right_y: float
    tip_x: float
    tip_y: float
    left_x: float
    left_y: float
    clues: U8


class Survey(NamedTuple):
    """The obstacles of a tile, and scratch for finding them."""

    obstacles: Table[Obstacle]
    queue: Ints


@inline
def centre_of(floor: Floor) -> Vec2:
    return Vec2(floor.column + 0.5, floor.row + 0.5)


@inline
def arms_of(obstacle: Obstacle) -> tuple[Stroke, Stroke]:
    tip = Vec2(obstacle.tip_x, obstacle.tip_y)
    right, left = Vec2(obstacle.right_x, obstacle.right_y), Vec2(obstacle.left_x, obstacle.left_y)
    return stroke(tip, right), stroke(tip, left)


@inline
def squared_gap(arms: tuple[Stroke, Stroke], point: Vec2) -> float:
    return min(squared_to(arms[0], point), squared_to(arms[1], point))


@inline
def _shape(obstacle: Obstacle, right: Vec2, tip: Vec2, left: Vec2) -> None:
    obstacle.right_x, obstacle.right_y = right
    obstacle.tip_x, obstacle.tip_y = tip
    obstacle.left_x, obstacle.left_y = left


@inline
def _lesser(score: float, point: Vec2, other_score: float, other: Vec2) -> tuple[float, Vec2]:
    return (other_score, other) if other_score < score else (score, point)


@inline
def _trace(source: Source, floor: Floor, ahead: Vec2, height: float, obstacle: Obstacle) -> bool:
    """Outline what stands in a body's way in the next column. False if nothing does."""
    facets, raster, shard = source
    column, row = floor.column + int(ahead.x), floor.row + int(ahead.y)
    centre, head = centre_of(floor), first_fragment(raster, column, row)
    nearest, rightmost, leftmost, nearest_wall = math.inf, math.inf, math.inf, math.inf
    right, tip, left, obstacle.clues = centre, centre, centre, BY_LEDGE
    while head != NONE:
        fragment = raster.fragments[head]
        head = fragment.next
        low, high = float(floor.top + floor.step), floor.top + height
        if fragment.kind == FORBIDDEN and fragment.facing != 0:
            low = floor.top - floor.step
        if fragment.high < low or fragment.low > high:
            continue
        facet, points, spare = facets[fragment.triangle], shard.points, shard.spare
        count = cut_row(facet, row, points)
        if facet.west < column or facet.east > column + 1:
            count, points, spare = trim(points, count, spare, X, column, column + 1), spare, points
        if fragment.low < low or fragment.high > high:
            count, points = trim(points, count, spare, Z, low, high), spare
        front, closest = math.inf, centre
        for corner in range(count):
            point = Vec2(points[corner, X], points[corner, Y])
            depth, across = dot(ahead, minus(point, centre)), cross(ahead, minus(point, centre))
            front, closest = _lesser(front, closest, depth, point)
            rightmost, right = _lesser(rightmost, right, depth * _TIE + across, point)
            leftmost, left = _lesser(leftmost, left, depth * _TIE - across, point)
        nearest, tip = _lesser(nearest, tip, front, closest)
        if facet.kind != GENTLE and front < nearest_wall:
            behind = dot(Vec2(facet.normal_x, facet.normal_y), minus(closest, centre)) > 0
            nearest_wall, obstacle.clues = (
                front,
                BY_WALL + BEHIND_WALL * (behind and not facet.shell),
            )
    _shape(obstacle, right, tip, left)
    return nearest < math.inf


@inline
def _trace_ledge(source: Source, floor: Floor, ahead: Vec2, obstacle: Obstacle) -> None:
    """Outline the farthest that a floor's own triangles reach towards the next column."""
    facets, raster, shard = source
    centre, head = centre_of(floor), first_fragment(raster, floor.column, floor.row)
    right, left, rightmost, leftmost = centre, centre, math.inf, math.inf
    while head != NONE:
        fragment = raster.fragments[head]
        head = fragment.next
        underfoot = -SLACK <= floor.top - fragment.high <= floor.step
        if underfoot and fragment.kind == GENTLE:
            count = cut_row(facets[fragment.triangle], floor.row, shard.points)
            count = trim(shard.points, count, shard.spare, X, floor.column, floor.column + 1)
            for corner in range(count):
                point = Vec2(shard.spare[corner, X], shard.spare[corner, Y])
                depth, across = dot(ahead, minus(point, centre)), cross(ahead, minus(point, centre))
                rightmost, right = _lesser(rightmost, right, across * _TIE - depth, point)
                leftmost, left = _lesser(leftmost, left, -across * _TIE - depth, point)
    _shape(obstacle, right, right, left)


@inline
def _open_beyond(found: Floors, floor: Floor, direction: int) -> bool:
    """Whether the same ground lies in the open, just past a thin wall."""
    column, row = floor.column + 3 * step_x(direction), floor.row + 3 * step_y(direction)
    if within(found.window, column, row):
        place = place_of(found.window, column, row)
        for index in range(found.starts[place], found.starts[place + 1]):
            other = found.floors[index]
            if abs(other.top - floor.top) <= floor.step and not other.clues & ODD_COVER:
                return True
    return False


@inline
def _spread(found: Floors, survey: Survey, start: int, number: int, radius: float) -> None:
    """Measure from an obstacle to the floors near it. Going by links keeps to its own storey."""
    arms, queue = arms_of(survey.obstacles[number]), survey.queue
    queue[0], found.floors[start].visitor = start, number
    taken, count = 0, 1
    while taken < count:
        index = queue[taken]
        taken += 1
        floor = found.floors[index]
        gap = squared_gap(arms, centre_of(floor))
        floor.obstacle = number if gap < floor.clearance else floor.obstacle
        floor.clearance = min(floor.clearance, gap)
        if gap > radius * radius:
            continue
        for direction in range(4):
            # Written without branches, which would be mispredicted half the time.
            link = found.links[index, direction]
            queue[count] = other = link if link != NONE else index
            count += found.floors[other].visitor != number
            found.floors[other].visitor = number


@kernel
def measure_clearance(source: Source, body: Body, found: Floors, survey: Survey) -> None:
    """Give floors their clearance. ``survey`` needs an obstacle for each missing link."""
    count = 0
    for index in range(len(found.floors)):
        floor = found.floors[index]
        for direction in range(4):
            if found.links[index, direction] != NONE:
                continue
            # Nobody fits on a strip this thin, and where it meets wider ground, that has edges too.
            behind = found.links[index, direction ^ 2]
            if behind == NONE or found.links[behind, direction ^ 2] == NONE:
                continue
            dx, dy = step_x(direction), step_y(direction)
            if not within(found.window, floor.column + dx, floor.row + dy):
                continue
            obstacle, ahead = survey.obstacles[count], Vec2(float(dx), float(dy))
            if not _trace(source, floor, ahead, body.height, obstacle):
                _trace_ledge(source, floor, ahead, obstacle)
            elif _open_beyond(found, floor, direction):
                obstacle.clues |= OPEN_BEYOND
            _spread(found, survey, index, count, body.radius)
            count += 1
    for index in range(len(found.floors)):
        floor = found.floors[index]
        if floor.obstacle != NONE:
            floor.clues |= survey.obstacles[floor.obstacle].clues
