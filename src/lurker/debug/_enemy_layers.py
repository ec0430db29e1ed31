"""Layers for what enemies sense and intend."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from lurker._jit import Floats2
from lurker.debug._flight_layers import ground_under
from lurker.debug._ground import arc
from lurker.debug._palette import AMBER, BLUE, GREEN, GREY, RED, WHITE, faded, state_colour
from lurker.debug._scope import DrawnBody, DrawnEnemy, Scope
from lurker.debug._shapes import Colour, Dot, Fan, Label, Line, Shape
from lurker.geometry._frame import Point
from lurker.simulation.systems.combat._ballistics import turned

_BOX = np.array([(-1.0, 0.0), (1.0, 0.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, 0.0)])


def routes(scope: Scope) -> Iterator[Shape]:
    """Waypoints, and the ways between them."""
    colour = faded(GREY, 0.55)
    plans = {
        (tuple(map(tuple, points)), tuple(map(tuple, graph)), mode): None
        for points, graph, mode in (each.facts["route"] for each in scope.living)
    }
    for points, graph, mode in plans:
        if not graph and len(points) > 1:
            yield Line(points, colour, closed=mode == "loop" and len(points) > 2)
        for index, others in enumerate(graph):
            yield from (Line((points[index], points[to]), colour) for to in others if to > index)
        yield from (Dot(point, colour, size=5) for point in points)


def cones(scope: Scope) -> Iterator[Shape]:
    """Each view polygon, tinted by state. One that goes all round is fainter, and has no rim.

    In the dark it is as short as the enemy's sight, with a faint rim where it would see the lit.
    """
    fans, rims = [], []
    for enemy in scope.living:
        full, angle, *_ = enemy.facts["sight"]
        dark = enemy.facts.get("dark_range")
        dimming = 0.0 if dark is None else 1 - scope.facts.get("ambient_light", 1.0)
        reach = full - dimming * max(full - (dark or 0.0), 0.0)
        outline, colour = _cone(scope, enemy, reach), state_colour(enemy.facts["state"])
        if angle < 360:
            fans.append(Fan(outline, faded(colour, 0.2)))
            rims.append(Line(outline, faded(colour, 0.45), closed=True))
        else:
            fans.append(Fan(outline, faded(colour, 0.1)))
        if reach < full and scope.has_lights:
            rims.append(Line(_cone(scope, enemy, full), faded(colour, 0.16), closed=angle < 360))
    # Side by side, fans of one colour merge, so that a crowd does not wash the picture out.
    yield from sorted(fans, key=lambda fan: fan.colour)
    yield from rims


def ranges(scope: Scope) -> Iterator[Shape]:
    """The range circle and the cone's edges, walls aside."""
    for enemy in scope.living:
        metres, angle, *_ = enemy.facts["sight"]
        eye, reach = enemy.eye, metres * scope.level.units_per_metre
        yield Line(arc(scope.level, eye, reach), faded(WHITE, 0.25))
        if angle < 360:
            rim = arc(scope.level, eye, reach, _gaze(scope, enemy), angle)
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
        if len(enemy.path) > 1:
            yield Line(enemy.path, BLUE, width=2)
            yield Dot(enemy.path[-1], BLUE)


def memory(scope: Scope) -> Iterator[Shape]:
    """The last known position of what an enemy is after and cannot see."""
    for enemy in scope.living:
        if (place := enemy.last_known) and not enemy.sightings:
            yield Line((enemy.position, place), faded(AMBER, 0.35))
            yield Line(arc(scope.level, place, 0.4 * scope.level.units_per_metre), AMBER)
            yield Dot(place, AMBER, size=5)


def rays(scope: Scope) -> Iterator[Shape]:
    """The sight ray to each target in range and in view, as far as what blocks it."""
    for enemy in scope.living:
        for end, blocked in enemy.rays:
            yield Line((enemy.eye, end), faded(WHITE, 0.5))
            if blocked:
                yield Dot(end, WHITE, size=5)


def sightings(scope: Scope) -> Iterator[Shape]:
    """A line to each target that an enemy sees."""
    for enemy in scope.living:
        yield from (Line((enemy.eye, place), RED, width=2) for place in enemy.sightings)


def bodies(scope: Scope) -> Iterator[Shape]:
    """Each body at its true size, and which way enemies face."""
    for target in scope.targets:
        yield from _body(scope, target, GREEN if target.facts["alive"] else GREY)
    for enemy in scope.enemies:
        yield from _body(scope, enemy, state_colour(enemy.facts["state"]))
        start = enemy.eye if scope.frame.side else enemy.position
        nose = np.add(start, np.multiply(enemy.facing, 1.5 * enemy.radius))
        yield Line(np.array([start, nose]), WHITE, width=2)


def states(scope: Scope) -> Iterator[Shape]:
    """The name of each enemy's state."""
    for enemy in scope.enemies:
        yield Label(enemy.eye, enemy.facts["state"], state_colour(enemy.facts["state"]))


def _cone(scope: Scope, enemy: DrawnEnemy, reach: float) -> Floats2:
    """It is cut at the height of the eye, and laid on the ground, out of a first-person view."""
    _, angle, _, mask = enemy.facts["sight"]
    outline = scope.fan(enemy.eye, _gaze(scope, enemy), angle, reach, mask)
    return scope.frame.points_out(scope.laid(outline, ground_under(scope, enemy) or enemy.position))


def _gaze(scope: Scope, enemy: DrawnEnemy) -> Point:
    """Its facing, turned as its head is."""
    turns = (degrees for id, degrees in scope.facts.get("heads", ()) if id == enemy.id)
    if not (turn := math.radians(next(turns, 0))):
        return enemy.facing
    return scope.frame.direction_out(
        *turned(scope.frame.vector_in(enemy.facing, "facing"), turn, False)
    )


def _body(scope: Scope, body: DrawnBody, colour: Colour) -> Iterator[Shape]:
    ring = arc(scope.level, body.position, body.radius)
    if side := scope.frame.side:
        up = side * body.facts["height"] * scope.level.units_per_metre
        ring = body.position + _BOX * (body.radius, up)
    yield Fan(ring, faded(colour, 0.7))
    yield Line(ring, colour)
    yield Dot(body.position, colour, size=4)
