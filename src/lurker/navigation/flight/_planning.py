"""Planning one flight: a straight line if that is clear, else a search; then smoothing."""

from __future__ import annotations

from typing import NamedTuple

from lurker._jit import Floats2, helper, kernel
from lurker.geometry._space import apart, point_at, set_point
from lurker.geometry._sweeps import Solids, ball_passes
from lurker.geometry._vectors import Vec3
from lurker.navigation.flight._fitting import Hull, glide, settle, slide_to
from lurker.navigation.flight._roadmap import NO_NODE, Roadmap
from lurker.navigation.flight._search import Quest, Search, find_way, place_of, work_of
from lurker.navigation.flight._smoothing import keep_height, pull_taut, round_off

# What the rest of a plan costs beside the search, in nodes expanded.
_WORK_OF_A_PLAN, _WORK_OF_A_POINT = 40, 40


class Wish(NamedTuple):
    """What to plan: from one centre to another, at a height above the ground if that is not 0."""

    quest: Quest
    height: float
    smooth: bool


class Outcome(NamedTuple):
    """How many points a path has, whether it ends at the goal, and what it cost to find."""

    points: int
    complete: bool
    work: int


@helper
def _trace(
    solids: Solids, search: Search, quest: Quest, node: int, path: Floats2, spare: Floats2
) -> tuple[int, bool]:
    """Write the way to a node, and from there as near to the goal as sliding gets."""
    set_point(spare, 0, quest.goal)
    nodes = 0 if node == len(search.visits) - 1 else 1
    while search.visits[node].parent != NO_NODE:
        set_point(spare, nodes, place_of(search.visits[node]))
        nodes, node = nodes + 1, search.visits[node].parent + 0
    count, there = 1, True
    for index in range(nodes - 1, -1, -1):
        before = count
        count, there = slide_to(solids, quest.hull, point_at(spare, index), path, count)
        if not there:
            for row in range(before - 1, count):  # It stops where the slide came nearest.
                if apart(point_at(path, row), quest.goal) < apart(
                    point_at(path, before - 1), quest.goal
                ):
                    before = row + 1
            return before, False
    return count, quest.fits


@kernel
def plan_flight(
    solids: Solids, roadmap: Roadmap, search: Search, wish: Wish, path: Floats2, spare: Floats2
) -> Outcome:
    """Write the centres of a path to the goal, or to as near it as the ball can get."""
    quest, hull = wish.quest, wish.quest.hull
    set_point(path, 0, quest.start)
    set_point(path, 1, quest.goal)
    count, complete, work = 2, True, _WORK_OF_A_PLAN
    if not (quest.fits and ball_passes(solids, quest.start, quest.goal, hull.ball, hull.mask)):
        node = find_way(solids, roadmap, search, quest)
        count, complete = _trace(solids, search, quest, node, path, spare)
        work += work_of(search) + _WORK_OF_A_POINT * count
        if wish.smooth:
            count = pull_taut(solids, hull, path, count, spare)
    if wish.smooth and count > 1:
        if wish.height > 0.0:
            count = keep_height(solids, hull, path, count, spare, wish.height)
        count = round_off(solids, hull, path, count, spare)
        work += _WORK_OF_A_POINT * (count - 2) // 2
    return Outcome(count, complete, work)


@kernel
def place_ball(
    solids: Solids, hull: Hull, feet: Vec3, side: Vec3, hover: float, below: float
) -> tuple[Vec3, bool]:
    """``settle``, from Python."""
    return settle(solids, hull, feet, side, hover, below)


@kernel
def glide_ball(solids: Solids, hull: Hull, at: Vec3, step: Vec3) -> Vec3:
    """``glide``, from Python."""
    return glide(solids, hull, at, step)
