"""How soon enemies would notice something at each of many points."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from lurker._jit import (
    Bools,
    Floats,
    Floats2,
    Ints,
    Record,
    Table,
    kernel,
    prepare,
    table,
    unchecked,
)
from lurker.geometry._collision_world import CollisionWorld
from lurker.geometry._vectors import Vec3
from lurker.senses._beams import Beams, beams, point_at, put_beam, traced
from lurker.senses._exposure import Wits, by_angle, by_distance, by_light, range_in
from lurker.senses._hideouts import hideout_at
from lurker.senses._light import Lighting
from lurker.senses._noticing import Noticing
from lurker.senses._sight import eye_of, glimpse_at, passes
from lurker.senses._tables import CHEST, NOBODY, Scene


class Silhouette(NamedTuple):
    """What is looked for."""

    height: float
    radius: float
    still: bool
    rummage: float = -1.0
    """The gap at which a hiding place that never gives anyone away counts as looked into."""


class Sighting(Record):
    """A point in an enemy's cone. The rate is 0 if it could not be seen after all."""

    slot: int
    point: int
    distance: float
    cosine: float
    rate: float


class Sightings(NamedTuple):
    """Room for sightings, each with its ray."""

    rows: Table[Sighting]
    rays: Beams


@kernel
def survey(scene: Scene, slots: Ints, feet: Floats2, height: float, out: Sightings) -> int:
    """Write the points in each enemy's cone, and return their number, even if it is too many."""
    count = 0
    for slot in slots:
        agent, params, chasing = (
            scene.agents[slot],
            scene.parameters[slot],
            scene.watchers[slot].seeing,
        )
        eye, reach = eye_of(agent, params), params.range + 1e-6
        for point in range(len(feet)):
            x, y = feet[point, 0], feet[point, 1]
            if abs(y - eye.y) > reach or abs(x - eye.x) > reach:
                continue
            chest = Vec3(x, y, feet[point, 2] + CHEST * height)
            view = glimpse_at(agent, params, chasing, chest)
            if passes(view):
                if count < len(out.rows):
                    row = out.rows[count]
                    row.slot, row.point = slot, point
                    row.distance, row.cosine = view.distance, view.cosine
                    put_beam(out.rays, count, eye, chest, params.sight_mask)
                count += 1
    return count


@kernel
def weigh(
    scene: Scene, wits: Wits, found: Sightings, clear: Bools, light: Floats, figure: Silhouette
) -> None:
    """Give each sighting its rate, which is infinite for an enemy that notices at once."""
    for index in range(len(clear)):
        row = found.rows[index]
        params, keen = scene.parameters[row.slot], wits.keenness[row.slot]
        row.rate = 0.0
        if not clear[index] or row.distance > range_in(light[index], params, keen) + 1e-9:
            continue
        chest = point_at(found.rays.ends, index)
        feet = Vec3(chest.x, chest.y, chest.z - CHEST * figure.height)
        gap = max(row.distance - scene.agents[row.slot].radius - figure.radius, 0.0)
        hideout = hideout_at(wits.hideouts, feet, figure.height)
        if hideout != NOBODY:
            within = wits.hideouts.rows[hideout].found_within
            if gap > (within if within >= 0.0 else figure.rummage):
                continue
        row.rate = math.inf
        if keen.gradual and gap >= keen.instant_within:
            row.rate = by_distance(row.distance, params, keen) * by_angle(row.cosine, params, keen)
            row.rate *= by_light(light[index], keen) * (keen.still if figure.still else 1.0)


KERNELS = (survey, weigh)


class Lookout:
    """Runs the tests of sight on points, in place of bodies."""

    def __init__(self, collision: CollisionWorld, lighting: Lighting, noticing: Noticing) -> None:
        prepare(*KERNELS)
        self._collision = collision
        self._lighting = lighting
        self._noticing = noticing
        self._found = Sightings(table(Sighting, 0), beams(0))

    def scan(self, scene: Scene, slots: Ints, feet: Floats2, figure: Silhouette) -> Table[Sighting]:
        """The sightings last until the next call.

        Targets' torches are left out, since where one shines would tell where its bearer is.
        """
        slots, feet = np.ascontiguousarray(slots, np.int32), np.ascontiguousarray(feet, np.float64)
        count = unchecked(survey)(scene, slots, feet, figure.height, self._found)
        if count > len(self._found.rows):
            self._found = Sightings(table(Sighting, 2 * count), beams(2 * count))
            unchecked(survey)(scene, slots, feet, figure.height, self._found)
        if count:
            rays = self._found.rays
            clear, light = traced(self._collision, rays, count), np.ones(count)
            if self._lighting.ambient < 1.0:
                light[clear] = self._lighting.at(scene, rays.ends[:count][clear], torches=False)
            unchecked(weigh)(scene, self._noticing.wits, self._found, clear, light, figure)
        return self._found.rows[:count]
