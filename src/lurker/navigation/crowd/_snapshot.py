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
    UNYIELDING,
    WHOLE_ROW,
    Bodies,
    Census,
    Figure,
    Snapshot,
    Walker,
    place_of,
)

_MOST_GIANTS = 16
_RADII_IN_A_CELL = 5.0


def new_snapshot(slots: int) -> Snapshot:
    """An empty snapshot with room for so many bodies."""
    return Snapshot(
        new_neighbours(slots), table(Figure, slots), table(Census, 1), np.zeros(slots, np.int32)
    )


def cell_width(mean_radius: float) -> float:
    """A width that suits most bodies. It is a power of two, so that dividing by it is exact."""
    width = 0.5
    while width < _RADII_IN_A_CELL * mean_radius:
        width *= 2.0
    return width


@inline
def level_with(agent: Agent, other: Figure) -> bool:
    """Whether two bodies are on one storey."""
    return other.z < agent.z + agent.height and agent.z < other.top


@inline
def is_hidden(agent: Agent, walker: Walker, other: Figure) -> bool:
    """Whether a figure is a target that a body cannot know about until they touch."""
    return other.target and other.slot != agent.minds and other.slot != walker.leader


@inline
def is_walking(figure: Figure) -> bool:
    return figure.head_x != 0.0 or figure.head_y != 0.0


@helper
def find_figures(snapshot: Snapshot, centre: Vec2, reach: float, found: Ints) -> int:
    """List the figures whose edges may be within ``reach``, and all giants."""
    census = snapshot.census[0]
    count = find_near(snapshot.grid, census.width, centre, reach + census.widest, found)
    for giant in range(census.giants):
        found[count + giant] = census.count + giant
    return count + census.giants


@inline
def _portray(figure: Figure, agent: Agent, walker: Walker) -> None:
    figure.x, figure.y, figure.z = agent.x, agent.y, agent.z
    figure.top, figure.radius = agent.z + agent.height, agent.radius
    figure.vx, figure.vy = agent.vx, agent.vy
    figure.head_x, figure.head_y = walker.head_x, walker.head_y
    figure.squeeze, figure.space = walker.squeeze, walker.space
    figure.rank, figure.target = walker.rank, walker.target
    figure.settled = walker.resting or walker.waiting


@inline
def _fetch_ahead(bodies: Bodies, slot: int) -> None:
    prefetch(bodies.agents, slot + 2 * AHEAD, 64)
    prefetch(bodies.walkers, slot + 2 * AHEAD, 64)


@kernel
def take_snapshot(bodies: Bodies, snapshot: Snapshot, places: Ints, found: Ints) -> None:
    """Sort the solid bodies into the grid, and give followers their leaders' positions.

    ``places`` has a row for each slot up to the last in use.
    """
    census, grid = snapshot.census[0], snapshot.grid
    census.widest, census.count, census.giants = 0.0, 0, 0
    for slot in range(len(places)):
        _fetch_ahead(bodies, slot)
        agent, walker = bodies.agents[slot], bodies.walkers[slot]
        places[slot] = LEFT_OUT
        if walker.solid and walker.leader != NONE:
            leader = bodies.agents[walker.leader]
            agent.goal_x, agent.goal_y, agent.goal_z = leader.x, leader.y, leader.z
        if not walker.solid or walker.crossing:
            continue
        # Everyone looks at giants, so that a few of them do not widen every search.
        large = agent.radius > 0.5 * census.width or walker.rank == UNYIELDING
        if large and census.giants < _MOST_GIANTS:
            found[census.giants] = slot
            census.giants += 1
        else:
            places[slot] = cell_of(grid.side, census.width, place_of(agent))
            census.widest = max(census.widest, agent.radius)
            census.count += 1
    sort_by_cell(grid.starts, places)
    for giant in range(census.giants):
        places[found[giant]] = census.count + giant

    unsorted, targets = census.count + census.giants, 0
    for slot in range(len(places)):
        _fetch_ahead(bodies, slot)
        prefetch(snapshot.figures, places[min(slot + AHEAD, len(places) - 1)], WHOLE_ROW)
        agent, walker, place = bodies.agents[slot], bodies.walkers[slot], places[slot]
        if place == LEFT_OUT:
            snapshot.slots[unsorted] = slot
            unsorted += 1
            continue
        grid.points[place, 0], grid.points[place, 1] = agent.x, agent.y
        snapshot.figures[place].slot = snapshot.slots[place] = slot
        _portray(snapshot.figures[place], agent, walker)
        if walker.target:
            places[targets] = place  # that row has been read already
            targets += 1

    # A body is told of a target's touch, since even looking out for one could change its track.
    for row in range(targets):
        target = snapshot.figures[places[row]]
        centre = Vec2(target.x, target.y)
        for index in range(find_figures(snapshot, centre, target.radius, found)):
            other = snapshot.figures[found[index]]
            near = distance(centre, Vec2(other.x, other.y)) < target.radius + other.radius
            if near and not other.target and level_with(bodies.agents[other.slot], target):
                bodies.walkers[other.slot].bumped = True
