"""Ready actions that follow a route round a threat: fleeing and flanking."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from lurker import tactics
from lurker._jit import prepare
from lurker.brains import FAILURE, RUNNING, SUCCESS, Node, Run, Status
from lurker.brains._leaves import Action
from lurker.enemies._squads import expect_flanker, front_of, share_sighting
from lurker.geometry._frame import Point
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.systems.tactics._routes import LEAST_FLANK
from lurker.simulation.systems.tactics._system import ROUTE_KERNELS

ROUTE_WORK = 16.0
"""What planning a route costs, in searches for cover."""

_BEAT = 0.2  # seconds between looks at its route
_LOOK_AHEAD, _LOOK_AHEAD_SECONDS = 2.0, 0.4  # metres at the least, and else by its speed
_NEWS, _NEWS_SHARE = (
    0.6,
    0.2,
)  # a threat that moves this many metres, or this share of the way to it
_PATIENCE = 0.3  # seconds that it will wait for a plan before it just runs
_BOLT, _BOLT_DRAWS = 8.0, 6  # metres
_IN_RANGE = 0.9  # of its reach, so that a small step does not escape it
_NEAREST = 4.0  # metres
_STALE_FLANK = 6.0  # metres that the target may move


class _Tactic(Action):
    """An action whose kernels are loaded when a brain with it starts, and so never in a step."""

    kernels: tuple[Callable[..., Any], ...] = ()

    def prepare(self) -> None:
        prepare(*self.kernels)


def _stand_up(enemy: Enemy, run: Run) -> None:
    if run.data.pop("crouching", False) and enemy.alive:
        enemy.stance = "stand"


def tactic(*kernels: Callable[..., Any]) -> Callable[[Callable[[Enemy, Run], Status]], Node]:
    """Make a leaf that sets its own timers, and does not leave its enemy crouching."""

    def make(function: Callable[[Enemy, Run], Status]) -> Node:
        def act(enemy: Enemy, run: Run) -> Status:
            if (status := function(enemy, run)) is not RUNNING:
                _stand_up(enemy, run)
            return status

        act.__doc__ = function.__doc__
        leaf = _Tactic(act, None, _stand_up, function.__name__, False)
        leaf.kernels = kernels
        return leaf

    return make


def firing_range(enemy: Enemy) -> tuple[float, float]:
    """The least and the most metres from which it likes to shoot."""
    profile = enemy.profile
    reach = max(each.reach for each in profile.attacks.values() or (profile.attack,))
    most = _IN_RANGE * min(reach, enemy.sight_range / enemy.world.level.units_per_metre)
    return min(_NEAREST, most / 2), most


def run_along(enemy: Enemy, way: list[Point]) -> bool:
    """Head for the first waypoint that is some way off, and say whether there is farther to go."""
    speed, here = enemy.profile.movement.run_speed, enemy.position
    ahead = max(_LOOK_AHEAD, _LOOK_AHEAD_SECONDS * speed) * enemy.world.level.units_per_metre
    while len(way) > 1 and math.dist(way[0], here) < ahead:
        del way[0]
    goal = enemy.destination
    if goal is None or math.dist(goal, way[0]) > 1e-3 * ahead:
        enemy.go_to(way[0], run=True, brake=len(way) == 1)
        return True
    return enemy.move_status == "moving"


@tactic(*ROUTE_KERNELS)
def flee(enemy: Enemy, run: Run) -> Status:
    """Run from whatever it last knew of, keeping out of dead ends, and then watch the way it came.

    It runs again when that comes nearer, and doubles back past it if it must. It fails once the
    threat is forgotten.
    """
    if (threat := enemy.last_known) is None:
        return FAILURE
    data = run.data
    if data and not run.due:
        return RUNNING
    metre, wait = enemy.world.level.units_per_metre, 0.0
    news = max(_NEWS * metre, _NEWS_SHARE * math.dist(enemy.position, threat))
    if "from" not in data or math.dist(threat, data["from"]) > news:
        wait = tactics.wait_for_turn(enemy, ROUTE_WORK)
        if not wait:
            _plan_escape(enemy, run, threat)
        elif wait > _PATIENCE and not data.get("way"):
            data["way"] = _bolt(enemy, threat)
    if data.setdefault("way", []) and not run_along(enemy, data["way"]):
        if enemy.move_status != "arrived" or data.get("blind"):
            data.pop("from", None)
        data["way"] = []
    if not data["way"]:
        enemy.face(threat if enemy.sees() else data.get("behind", threat))
    run.wake_in(min(wait or _BEAT, _BEAT))
    return RUNNING


def _plan_escape(enemy: Enemy, run: Run, threat: Point) -> None:
    route = tactics.escape_route(enemy)
    run.data.update({"from": threat, "blind": route is None})
    if route is None:
        run.data["way"] = _bolt(enemy, threat)
        return
    run.data["way"] = list(route.points)
    run.data["behind"] = route.points[-4] if len(route.points) > 4 else threat
    enemy.claim(route.points[-1])


def _bolt(enemy: Enemy, threat: Point) -> list[Point]:
    """With no mesh or no time to plan on, the farthest from the threat of a few places."""
    reach = _BOLT * enemy.world.level.units_per_metre
    spots = filter(None, (enemy.random_point(reach) for _ in range(_BOLT_DRAWS)))
    return [max((enemy.position, *spots), key=lambda each: math.dist(each, threat))]


def is_on_a_flank(enemy: Enemy, threat: Point) -> bool:
    """Whether it is as far round from the rest of its squad as `flank` would have to take it."""
    across = 2 if enemy.world.level.up == "y" else 1
    own, front = (
        math.atan2(at[across] - threat[across], at[0] - threat[0])
        for at in (enemy.position, front_of(enemy))
    )
    return abs(math.remainder(own - front, math.tau)) >= LEAST_FLANK


def plan_flank(enemy: Enemy) -> tactics.Route | None:
    """The way round to the side of its target, as its squad faces that."""
    least, most = firing_range(enemy)
    return tactics.flank_route(enemy, min(1.5 * least, 0.6 * most), most, front=front_of)


@tactic(*ROUTE_KERNELS)
def flank(enemy: Enemy, run: Run) -> Status:
    """Go round, out of the target's view where it can, to see it from another side than its squad.

    It barks ``"flanking"``, attacks if it gets the chance, and succeeds on getting there. It fails
    if there is no such place, or if the target moves far meanwhile.
    """
    if (threat := enemy.last_known) is None:
        return FAILURE
    data, metre = run.data, enemy.world.level.units_per_metre
    if "way" not in data:
        if not (way := enemy.blackboard.pop("flank_way", None)):
            if wait := tactics.wait_for_turn(enemy, ROUTE_WORK):
                run.wake_in(wait)
                return RUNNING
            if (route := plan_flank(enemy)) is None:
                return FAILURE
            way = route.points
        data.update(way=list(way), target_was=threat)
        enemy.claim(way[-1])
        enemy.bark("flanking")
    if math.dist(threat, data["target_was"]) > _STALE_FLANK * metre:
        return FAILURE
    if not run_along(enemy, data["way"]):
        return SUCCESS if enemy.move_status == "arrived" else FAILURE
    # It comes round the last corner with its eyes on the target.
    sees = enemy.sees()
    enemy.look_at(threat if sees or len(data["way"]) == 1 else None)
    expect_flanker(enemy, run.now)
    if sees:
        share_sighting(enemy, run.now)
        enemy.attack()
    run.wake_in(_BEAT)
    return RUNNING
