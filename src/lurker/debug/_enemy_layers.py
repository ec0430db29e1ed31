"""Layers for what enemies sense and intend."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from lurker.debug._ground import arc, ground_axes
from lurker.debug._palette import AMBER, BLUE, GREEN, GREY, RED, WHITE, faded, state_colour
from lurker.debug._scope import Scope
from lurker.debug._shapes import Colour, Dot, Fan, Label, Line, Shape
from lurker.senses._tables import CHEST

if TYPE_CHECKING:
    from lurker.simulation._body import Body
    from lurker.simulation._enemy import Enemy


def routes(scope: Scope) -> Iterator[Shape]:
    """Waypoints, and the ways between them."""
    colour = faded(GREY, 0.55)
    plans = {
        (each.route, each.route_graph, each.profile.patrol.mode): None for each in scope.living
    }
    for points, graph, mode in plans:
        if not graph and len(points) > 1:
            yield Line(points, colour, closed=mode == "loop" and len(points) > 2)
        for index, others in enumerate(graph):
            yield from (Line((points[index], points[to]), colour) for to in others if to > index)
        yield from (Dot(point, colour, size=5) for point in points)


def cones(scope: Scope) -> Iterator[Shape]:
    """Each view polygon, tinted by state. One that goes all round is fainter, and has no rim."""
    fans, rims = [], []
    for enemy in scope.living:
        outline, colour = enemy.view_polygon(), state_colour(enemy.state)
        if enemy.sight_angle < 360:
            fans.append(Fan(outline, faded(colour, 0.2)))
            rims.append(Line(outline, faded(colour, 0.45), closed=True))
        else:
            fans.append(Fan(outline, faded(colour, 0.1)))
    # Side by side, fans of one colour merge, so that a crowd does not wash the picture out.
    yield from sorted(fans, key=lambda fan: fan.colour)
    yield from rims


def ranges(scope: Scope) -> Iterator[Shape]:
    """The range circle and the cone's edges, walls aside."""
    for enemy in scope.living:
        eye, reach = enemy.eye, enemy.sight_range
        yield Line(arc(scope.level, eye, reach), faded(WHITE, 0.25))
        if enemy.sight_angle < 360:
            rim = arc(scope.level, eye, reach, enemy.facing, enemy.sight_angle)
            yield Line(np.array([rim[0], eye, rim[-1]]), faded(WHITE, 0.6))


def noise(scope: Scope) -> Iterator[Shape]:
    """How far each target's footsteps carry."""
    for target in scope.targets:
        if target.noise_radius:
            ring = arc(scope.level, target.position, target.noise_radius)
            yield Line(ring, faded(GREEN, 0.8))


def paths(scope: Scope) -> Iterator[Shape]:
    """The way to each destination."""
    for enemy in scope.living:
        if (path := enemy.path) and len(points := path.on_ground()) > 1:
            yield Line(points, BLUE, width=2)
            yield Dot(points[-1], BLUE)


def memory(scope: Scope) -> Iterator[Shape]:
    """The last known position of what an enemy is after and cannot see."""
    for enemy in scope.living:
        if (place := enemy.last_known) and not enemy.sees():
            yield Line((enemy.position, place), faded(AMBER, 0.35))
            yield Line(arc(scope.level, place, 0.4 * scope.level.units_per_metre), AMBER)
            yield Dot(place, AMBER, size=5)


def rays(scope: Scope) -> Iterator[Shape]:
    """The sight ray to each target in range and in view, as far as what blocks it."""
    frame = scope.level._frame
    for enemy in scope.living:
        world, eye = enemy.world, frame.point_in(enemy.eye, "eye")
        for target in world.targets:
            if not (world._kinds.hunts(enemy._kind, target.team) and _in_cone(enemy, target)):
                continue
            x, y, z = target._place()
            chest = (x, y, z + CHEST * target._height)
            hit = world._terrain.scenery.cast(eye, chest, enemy._kind.sight_mask)
            reached = np.add(eye, np.subtract(chest, eye) * (hit.share if hit else 1.0))
            end = frame.point_out(*reached.tolist())
            yield Line((enemy.eye, end), faded(WHITE, 0.5))
            if hit:
                yield Dot(end, WHITE, size=5)


def sightings(scope: Scope) -> Iterator[Shape]:
    """A line to each target that an enemy sees."""
    for enemy in scope.living:
        yield from (Line((enemy.eye, body.position), RED, width=2) for body in enemy.visible)


def bodies(scope: Scope) -> Iterator[Shape]:
    """Each body at its true size, and which way enemies face."""
    for target in scope.targets:
        yield from _body(scope, target, GREEN if target.alive else GREY)
    for enemy in scope.enemies:
        yield from _body(scope, enemy, state_colour(enemy.state))
        nose = np.add(enemy.position, np.multiply(enemy.facing, 1.5 * enemy.radius))
        yield Line(np.array([enemy.position, nose]), WHITE, width=2)


def states(scope: Scope) -> Iterator[Shape]:
    """The name of each enemy's state."""
    for enemy in scope.enemies:
        yield Label(enemy.eye, enemy.state, state_colour(enemy.state))


def _in_cone(enemy: Enemy, target: Body) -> bool:
    if not enemy.is_near(target):
        return False
    axes = ground_axes(enemy.world.level)
    way = complex(*np.subtract(target.position, enemy.position)[axes])
    turn = np.angle(way / complex(*np.take(enemy.facing, axes)), deg=True)
    return bool(2 * abs(turn) <= enemy.sight_angle)


def _body(scope: Scope, body: Body, colour: Colour) -> Iterator[Shape]:
    ring = arc(scope.level, body.position, body.radius)
    yield Fan(ring, faded(colour, 0.7))
    yield Line(ring, colour)
    yield Dot(body.position, colour, size=4)
