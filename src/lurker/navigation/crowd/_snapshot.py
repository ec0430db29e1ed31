"""The first phase of a tick: noting where everyone is, for their neighbours to read."""

from __future__ import annotations

import numpy as np

from lurker._jit import Ints, helper, inline, kernel, prefetch, table
from lurker.geometry._neighbours import LEFT_OUT, cell_of, find_near, new_neighbours, sort_by_cell
from lurker.geometry._vectors import Vec2, distance
from lurker.navigation._mesh import NONE
from lurker.navigation.crowd._agent import Agent
from lurker.navigation.crowd._state import (
    AHEAD,
    CACHE_LINE,
    ON_LINK,
    TRAVELLING,
    UNYIELDING,
    WHOLE_ROW,
    Bodies,
    GridSummary,
    Neighbour,
    Snapshot,
    Walker,
    place_of,
)

LONGEST_STEP = 0.5
"""Metres in a tick, shoves included. A body that is faster may enter a target for that tick."""

_MOST_OVERSIZED = 16  # every search lists them all, so any more go in the grid
_RADII_IN_A_CELL = 5.0  # so that a search for contacts reads about four cells


def new_snapshot(slots: int) -> Snapshot:
    """An empty snapshot with room for so many bodies."""
    return Snapshot(
        new_neighbours(slots),
        table(Neighbour, slots),
        table(GridSummary, 1),
        np.zeros(slots, np.int32),
    )


def cell_width(mean_radius: float) -> float:
    """A width that suits most bodies. It is a power of two, so that dividing by it is exact."""
    width = 0.5
    while width < _RADII_IN_A_CELL * mean_radius:
        width *= 2.0
    return width


@inline
def level_with(agent: Agent, other: Neighbour) -> bool:
    """Whether two bodies are on one storey."""
    return other.z < agent.z + agent.height and agent.z < other.top


@inline
def is_hidden(agent: Agent, walker: Walker, other: Neighbour) -> bool:
    """Whether a neighbour is a target that a body cannot know about until they touch."""
    return other.target and other.slot != agent.minds and other.slot != walker.leader


@inline
def is_walking(other: Neighbour) -> bool:
    return other.head_x != 0.0 or other.head_y != 0.0


@helper
def find_neighbours(snapshot: Snapshot, centre: Vec2, reach: float, found: Ints) -> int:
    """List the bodies whose edges may be within ``reach``, and all that are oversized."""
    summary = snapshot.summary[0]
    count = find_near(snapshot.grid, summary.width, centre, reach + summary.widest, found)
    for index in range(summary.oversized):
        found[count + index] = summary.count + index
    return count + summary.oversized


@inline
def _record(other: Neighbour, agent: Agent, walker: Walker) -> None:
    other.x, other.y, other.z = agent.x, agent.y, agent.z
    other.top, other.radius = agent.z + agent.height, agent.radius
    other.vx, other.vy = agent.vx, agent.vy
    other.head_x, other.head_y = walker.head_x, walker.head_y
    other.squeeze, other.pinch, other.space = walker.squeeze, walker.pinch, walker.space
    other.stall = walker.stall
    other.rank, other.target = walker.rank, walker.target
    other.settled = walker.phase != TRAVELLING


@inline
def _fetch_ahead(bodies: Bodies, slot: int) -> None:
    prefetch(bodies.agents, slot + 2 * AHEAD, CACHE_LINE)
    prefetch(bodies.walkers, slot + 2 * AHEAD, CACHE_LINE)


@inline
def _sort_into_grid(bodies: Bodies, snapshot: Snapshot, places: Ints, found: Ints) -> None:
    """Give each solid body its place in the snapshot, and each follower its leader's position."""
    summary, grid = snapshot.summary[0], snapshot.grid
    summary.widest, summary.count, summary.oversized = 0.0, 0, 0
    for slot in range(len(places)):
        _fetch_ahead(bodies, slot)
        agent, walker = bodies.agents[slot], bodies.walkers[slot]
        places[slot] = LEFT_OUT
        if walker.solid and walker.leader != NONE:
            leader = bodies.agents[walker.leader]
            agent.goal_x, agent.goal_y, agent.goal_z = leader.x, leader.y, leader.z
        if not walker.solid or walker.mode == ON_LINK:
            continue
        # A few large bodies stay out of the grid, so that they do not widen every search.
        large = agent.radius > 0.5 * summary.width or walker.rank == UNYIELDING
        if large and summary.oversized < _MOST_OVERSIZED:
            found[summary.oversized] = slot
            summary.oversized += 1
        else:
            places[slot] = cell_of(grid.side, summary.width, place_of(agent))
            summary.widest = max(summary.widest, agent.radius)
            summary.count += 1
    sort_by_cell(grid.starts, places)
    for index in range(summary.oversized):
        places[found[index]] = summary.count + index


@inline
def _flag_bumped(bodies: Bodies, snapshot: Snapshot, target: Neighbour, found: Ints) -> None:
    """Flag those that a step could take into a target, which spares the rest a search for it."""
    centre = Vec2(target.x, target.y)
    for index in range(find_neighbours(snapshot, centre, target.radius + LONGEST_STEP, found)):
        other = snapshot.neighbours[found[index]]
        near = (
            distance(centre, Vec2(other.x, other.y)) < target.radius + other.radius + LONGEST_STEP
        )
        if near and not other.target and level_with(bodies.agents[other.slot], target):
            bodies.walkers[other.slot].bumped = True


@kernel
def take_snapshot(bodies: Bodies, snapshot: Snapshot, places: Ints, found: Ints) -> None:
    """Copy the solid bodies into the snapshot. ``places`` has a row for each slot in use."""
    _sort_into_grid(bodies, snapshot, places, found)
    summary, grid = snapshot.summary[0], snapshot.grid
    unsorted, targets = summary.count + summary.oversized, 0
    for slot in range(len(places)):
        _fetch_ahead(bodies, slot)
        prefetch(snapshot.neighbours, places[min(slot + AHEAD, len(places) - 1)], WHOLE_ROW)
        agent, walker, place = bodies.agents[slot], bodies.walkers[slot], places[slot]
        if place == LEFT_OUT:
            snapshot.slots[unsorted] = slot
            unsorted += 1
            continue
        grid.points[place, 0], grid.points[place, 1] = agent.x, agent.y
        snapshot.neighbours[place].slot = snapshot.slots[place] = slot
        _record(snapshot.neighbours[place], agent, walker)
        if walker.target:
            places[targets] = place  # that row has been read already
            targets += 1
    for row in range(targets):
        _flag_bumped(bodies, snapshot, snapshot.neighbours[places[row]], found)
