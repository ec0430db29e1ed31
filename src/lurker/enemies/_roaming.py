"""Ready actions for an enemy at ease."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from lurker.brains import FAILURE, RUNNING, SUCCESS, Run, Status, action

if TYPE_CHECKING:
    from lurker.geometry._frame import Point
    from lurker.simulation.api._enemy import Enemy

_DRAWS = 8  # tries at a shambling goal
_AT_HOME = 0.5  # metres
_FAR_SHORT = 2.0  # metres from home
_PATIENCE = 3.0  # seconds to wait for a way home to open
_SHORTEST_LEG = 0.25  # seconds; else a route with nowhere to go would be run through every tick
_SHARPEST_TURN = -0.2  # the cosine of the sharpest turn at a waypoint that it takes without braking
_ELDERS = 16  # how many ids back an enemy looks for one of its own kind
_GOLDEN = 0.6180339887  # Multiples of this spread evenly between 0 and 1, however many are taken.


def _lead_on_others(enemy: Enemy) -> float:
    """Its share of ``idle.stagger``. The first of a batch has none, so a lone one keeps time."""
    for id in range(enemy.id - 1, max(enemy.id - _ELDERS, 0) - 1, -1):
        other = enemy.world.find(id)
        if isinstance(other, type(enemy)) and other.profile.brain == enemy.profile.brain:
            return enemy.id * _GOLDEN % 1.0
    return 0.0


def _begin_rest(enemy: Enemy, run: Run) -> None:
    settings = enemy.profile.idle
    rested = enemy.blackboard.get("rested")
    enemy.blackboard["rested"] = True
    seconds = enemy.random.uniform(*settings.duration) if rested else settings.first
    if (
        settings.stagger
        and seconds
        and not (rested and settings.duration[0] < settings.duration[1])
    ):
        seconds -= min(settings.stagger, seconds) * _lead_on_others(enemy)
    run.wake_in(seconds)
    if not run.due:
        enemy.spin(settings.turn_speed * enemy.random.choice((-1, 1)))


@action(start=_begin_rest, poll=False)
def idle(enemy: Enemy, run: Run) -> Status:
    """Rest for the profile's time, turning on the spot at its rate."""
    if not run.due:
        return RUNNING
    enemy.stop()
    return SUCCESS


def _note_facing(enemy: Enemy, run: Run) -> None:
    still_turning_back = run.elapsed * enemy.profile.movement.turn_speed < 180
    if not (still_turning_back and "post_facing" in enemy.blackboard):
        enemy.blackboard["post_facing"] = enemy.facing


@action(halt=_note_facing, poll=False)
def stand_watch(enemy: Enemy, run: Run) -> Status:
    """Stand for ever. After an interruption, `go_home` turns the enemy the same way again.

    If `go_home` has left it far short, as at a shut door, this fails once there is a way.
    """
    if run.due and enemy.can_reach(enemy.home):
        return FAILURE
    if enemy.blackboard.pop("short_of_home", False) or run.due:
        run.wake_in(_PATIENCE)
    return RUNNING


@action(poll=False)
def wander(enemy: Enemy, run: Run) -> Status:
    """Walk to one random reachable point at the profile's distance, or nearer if there is none."""
    if run.data:
        return RUNNING if enemy.move_status == "moving" else SUCCESS
    settings, metre = enemy.profile.wander, enemy.world.level.units_per_metre
    least, most = settings.distance[0] * metre, settings.distance[1] * metre
    around = enemy.home if settings.from_home else None
    goal = enemy.random_point(most, least=least, around=around) or enemy.random_point(most)
    if goal is None:
        return FAILURE
    run.data["goal"] = goal
    enemy.go_to(goal)
    return RUNNING


def _shambling_goal(enemy: Enemy) -> Point | None:
    settings, level, chance = enemy.profile.wander, enemy.world.level, enemy.random
    here, metre = enemy.position, level.units_per_metre
    up = 1 if level.side_view else {"y": 1, "z": 2}.get(level.up or "")
    rises = (0.0,) if level.up is None else (0.0, settings.rise / 2, settings.rise)
    for _ in range(_DRAWS):
        steps = [
            0.0 if axis == up else chance.uniform(*settings.distance) * chance.choice((-1, 1))
            for axis in range(len(here))
        ]
        for rise in rises:
            if up is not None:
                steps[up] = rise
            goal = tuple(at + step * metre for at, step in zip(here, steps, strict=True))
            if enemy.can_reach(goal, exactly=True):
                return goal
    return None


@action(poll=False)
def shamble(enemy: Enemy, run: Run) -> Status:
    """Lurch towards a new goal at every interval, until bored.

    Each goal is the profile's distance away on each ground axis, with independent signs.
    """
    settings = enemy.profile.wander
    left = settings.duration - run.elapsed
    if left <= 1e-6:
        enemy.stop()
        return SUCCESS
    if run.due or not run.data:
        run.data["begun"] = True
        run.wake_in(min(settings.interval, left))
        if (goal := _shambling_goal(enemy)) is not None:
            enemy.go_to(goal)
    return RUNNING


def _next_waypoint(enemy: Enemy, at: int, came_from: int | None) -> int:
    route, last = enemy.route, len(enemy.route) - 1
    if graph := enemy.route_graph:
        onward = [other for other in graph[at] if other != came_from]
        return enemy.random.choice(onward or graph[at] or [at])
    if enemy.profile.patrol.mode == "loop" or last == 0:
        # A loop is often drawn closed, and the copy of its first point is no second stop.
        closed = at == last and last > 1 and route[last] == route[0]
        return 1 if closed else at + 1 if at < last else 0
    backwards = at == last or (at > 0 and came_from == at + 1)
    return at - 1 if backwards else at + 1


def _flows_through(enemy: Enemy, at: int) -> bool:
    """Whether to keep its speed at a waypoint: not if it pauses there, or doubles back."""
    if enemy.profile.patrol.pause > 0:
        return False
    if graph := enemy.route_graph:
        return len(graph[at]) > 1
    route = enemy.route
    onward = route[_next_waypoint(enemy, at, enemy.blackboard["last_waypoint"])]
    here, point = enemy.position, route[at]
    legs = math.dist(here, point) * math.dist(point, onward)
    along = sum((b - a) * (c - b) for a, b, c in zip(here, point, onward, strict=True))
    return along > _SHARPEST_TURN * legs


def _present_waypoint(enemy: Enemy) -> int:
    """The one that it was making for. On a new route, the first; on a new graph, the nearest."""
    route, board = enemy.route, enemy.blackboard
    at: int = board.get("waypoint", len(route))
    if at >= len(route) or route[at] != board.get("waypoint_position"):
        here = enemy.position
        places = range(len(route) if enemy.route_graph else 1)
        at = min(places, key=lambda place: math.dist(route[place], here))
        board.update(waypoint=at, waypoint_position=route[at], last_waypoint=None)
    return at


@action(poll=False)
def patrol(enemy: Enemy, run: Run) -> Status:
    """Walk the route for ever, resuming where it left off. It fails if there is no route.

    On a graph it picks a neighbour at random, and turns back only at a dead end. It keeps
    its speed through a waypoint, unless it is to pause there.
    """
    route, board = enemy.route, enemy.blackboard
    if not route:
        return FAILURE
    if "set_off" in run.data:
        if enemy.move_status == "moving":
            return RUNNING
        at = _present_waypoint(enemy)
        onward = _next_waypoint(enemy, at, board["last_waypoint"])
        if onward == at:
            return RUNNING
        board.update(waypoint=onward, waypoint_position=route[onward], last_waypoint=at)
        took = run.now - run.data.pop("set_off")
        flowing = run.data.pop("flows", False) and enemy.move_status == "arrived"
        moving = flowing and any(enemy.velocity)
        if (pause := max(enemy.profile.patrol.pause, 0 if moving else _SHORTEST_LEG - took)) > 0:
            run.data["pausing"] = True
            run.wake_in(pause)
    if run.due or not run.data:
        at = _present_waypoint(enemy)
        run.data = {"set_off": run.now, "flows": _flows_through(enemy, at)}
        enemy.go_to(route[at], brake=not run.data["flows"])
    return RUNNING


@action(poll=False)
def go_home(enemy: Enemy, run: Run) -> Status:
    """Go back to ``enemy.home``, and succeed as near as it can get.

    A pool's member runs, and follows a home that moves.
    """
    if not run.data:
        enemy.blackboard.pop("short_of_home", None)
        near = _AT_HOME * enemy.world.level.units_per_metre
        if enemy.pool is None and math.dist(enemy.position, enemy.home) <= near:
            return _settle_at_home(enemy) if enemy.blackboard.get("post_facing") else SUCCESS
        run.data["stuck"] = False
    elif enemy.move_status == "moving":
        run.data["stuck"] = False
        return RUNNING
    elif enemy.move_status != "none":
        if enemy.move_status == "arrived" or enemy.pool is None or (run.data["stuck"] and run.due):
            return _settle_at_home(enemy)
        if not run.data["stuck"]:
            run.data["stuck"] = True
            run.wake_in(_PATIENCE)
        return RUNNING
    enemy.go_home(run=enemy.pool is not None)  # Again, if the one that it followed has gone.
    return RUNNING


def _settle_at_home(enemy: Enemy) -> Status:
    far = _FAR_SHORT * enemy.world.level.units_per_metre
    if enemy.move_status != "arrived" and math.dist(enemy.position, enemy.home) > far:
        enemy.blackboard["short_of_home"] = True
    enemy.stop()
    if facing := enemy.blackboard.get("post_facing"):
        enemy.face([at + step for at, step in zip(enemy.position, facing, strict=True)])
    return SUCCESS


@action(poll=False)
def rejoin_pool(enemy: Enemy) -> Status:
    """Leave play, back into the pool that it came from. It fails if there is none."""
    if enemy.pool is None:
        return FAILURE
    enemy.world.despawn(enemy)
    return RUNNING  # So that nothing more is asked of an enemy that has gone.
