"""Rays against bodies, which are upright cylinders."""

from __future__ import annotations

import math

from lurker._jit import Bools, Ints, Table, helper, kernel
from lurker.geometry._vectors import Vec2, Vec3, dot
from lurker.navigation.crowd import Agent
from lurker.senses._bins import Bins, fill, in_row, line_of
from lurker.senses._tables import Probes, Question, Scene


@helper
def cylinder_entry(feet: Vec3, radius: float, height: float, start: Vec3, end: Vec3) -> float:
    """The share of the way at which a ray enters a body. Infinite if it misses, or starts in it."""
    along = Vec2(end.x - start.x, end.y - start.y)
    offset = Vec2(start.x - feet.x, start.y - feet.y)
    square, half = dot(along, along), dot(offset, along)
    outside = dot(offset, offset) - radius * radius
    enter, leave = -math.inf, math.inf
    if square > 0.0:
        root = half * half - square * outside
        if root < 0.0:
            return math.inf
        enter, leave = (-half - math.sqrt(root)) / square, (-half + math.sqrt(root)) / square
    elif outside > 0.0:
        return math.inf

    rise, below = end.z - start.z, feet.z - start.z
    if rise != 0.0:
        sole, crown = below / rise, (below + height) / rise
        enter, leave = max(enter, min(sole, crown)), min(leave, max(sole, crown))
    elif below > 0.0 or below + height < 0.0:
        return math.inf
    return enter if 0.0 <= enter <= min(leave, 1.0) else math.inf


@kernel
def first_body(
    agents: Table[Agent], slots: Ints, ignored: Ints, start: Vec3, end: Vec3, shown: float
) -> tuple[int, float]:
    """The first of the bodies that a ray hits (or -1), and at what share of its length.

    Bodies are taken where the game draws them: ``shown`` of the way through the last tick.
    """
    first, nearest = -1, math.inf
    for slot in slots:
        agent = agents[slot]
        feet = Vec3(
            agent.last_x + (agent.x - agent.last_x) * shown,
            agent.last_y + (agent.y - agent.last_y) * shown,
            agent.last_z + (agent.z - agent.last_z) * shown,
        )
        share = cylinder_entry(feet, agent.radius, agent.height, start, end)
        if share < nearest:
            counts = True
            for other in ignored:
                counts = counts and other != slot
            if counts:
                first, nearest = slot, share
    return first, nearest


@kernel
def block_by_bodies(scene: Scene, bins: Bins, probes: Probes, clear: Bools, flat: bool) -> None:
    """Cut the lines of sight that pass through an enemy, for those whose profiles ask for it."""
    spread = fill(bins, scene.agents)
    for index in range(len(clear)):
        probe = probes.rows[index]
        looking = probe.question <= Question.GLANCE
        if not (looking and clear[index] and scene.parameters[probe.slot].blocked_by_bodies):
            continue
        a, b = probes.starts[index], probes.ends[index]
        start, end = (
            Vec3(a[0], a[1], 0.0 if flat else a[2]),
            Vec3(b[0], b[1], 0.0 if flat else b[2]),
        )
        left, right = min(start.x, end.x) - spread.widest, max(start.x, end.x) + spread.widest
        low = line_of(spread, min(start.y, end.y) - spread.widest - spread.y)
        high = line_of(spread, max(start.y, end.y) + spread.widest - spread.y)
        for row in range(low, high + 1):
            first, last = in_row(bins, spread, row, left, right)
            for slot in bins.binned[first:last]:
                agent = scene.agents[slot]
                if slot != probe.who and slot != probe.slot:
                    feet = Vec3(agent.x, agent.y, agent.z)
                    if cylinder_entry(feet, agent.radius, agent.height, start, end) <= 1.0:
                        clear[index] = False
