"""The first body in the way of a dash."""

from __future__ import annotations

import math

from lurker._jit import Ints, Table, kernel
from lurker.geometry._vectors import Vec3
from lurker.navigation.crowd import Agent
from lurker.senses._bodies import cylinder_entry


@kernel
def first_contact(
    agents: Table[Agent], slots: Ints, slot: int, start: Vec3, end: Vec3
) -> tuple[int, float]:
    """Whom a body meets first as its feet go from start to end (or -1), and at what share."""
    mover, first, nearest = agents[slot], -1, math.inf
    for who in slots:
        other = agents[who]
        east, north = other.x - start.x, other.y - start.y
        feet, radius = Vec3(other.x, other.y, other.z - mover.height), other.radius + mover.radius
        height = other.height + mover.height
        share = cylinder_entry(feet, radius, height, start, end)
        if math.hypot(east, north) <= radius and 0.0 < start.z - feet.z < height:
            # Already touching, it may leave but not push on.
            closing = east * (end.x - start.x) + north * (end.y - start.y) > 0.0
            share = 0.0 if closing else math.inf
        if share < nearest and who != slot:
            first, nearest = who, share
    return first, nearest
